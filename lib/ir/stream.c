// A writer and a diagnostic handler for C's streams. Neither changes anything in a context.
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/location.h"

#include <stdio.h>

void th_stream_write(void *stream, const char *text, size_t size) { fwrite(text, 1, size, stream); }

void th_stream_report(void *stream, th_severity severity, th_attr *location, const char *message) {
  th_position at = th_loc_position(location);
  if (at.file)
    fprintf(stream, "%s:%d:%d: %s: %s\n", th_attr_string(at.file), at.line, at.column,
            th_severity_name(severity), message);
  else
    fprintf(stream, "%s: %s\n", th_severity_name(severity), message);
}
