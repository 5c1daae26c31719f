// Reading one of the parts into which a tool has split its input.
#ifndef TINYHLO_BYTECODE_READ_MODULE_H
#define TINYHLO_BYTECODE_READ_MODULE_H

#include "tinyhlo/text.h"

// Whether the file is bytecode, or holds some as an export of JAX does.
bool th_is_bytecode(th_text file);
// th_parse for a part of a file, which starts at `first_line`, counting from 1.
th_op *th_parse_part(th_context *context, th_text text, const char *file, int first_line);

#endif
