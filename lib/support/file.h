// Reading whole files. Both functions add to `contents`, and set errno if they fail.
#ifndef TINYHLO_SUPPORT_FILE_H
#define TINYHLO_SUPPORT_FILE_H

#include "support/buffer.h"

bool th_buffer_read(th_buffer *contents, int descriptor);
bool th_buffer_read_file(th_buffer *contents, const char *path);

#endif
