// Parsing a whole text.
#ifndef TINYHLO_TEXT_PARSE_FILE_H
#define TINYHLO_TEXT_PARSE_FILE_H

#include "ir/op.h"

// A module that is yet to be verified, or NULL. The text starts at `first_line`, counting from 1.
th_op *th_parse_text(th_context *context, th_text text, const char *file, int first_line);
// The block's one op if that is a module, else a new module around the block.
th_op *th_module_of_block(th_context *context, th_block *block, th_point origin);

#endif
