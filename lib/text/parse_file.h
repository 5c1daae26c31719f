// Parsing one of the parts into which a tool has split its input.
#ifndef TINYHLO_TEXT_PARSE_FILE_H
#define TINYHLO_TEXT_PARSE_FILE_H

#include "tinyhlo/text.h"

// th_parse for a part of a file, which starts at `first_line`, counting from 1.
th_op *th_parse_part(th_context *context, th_text text, const char *file, int first_line);

#endif
