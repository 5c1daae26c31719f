// Shows diagnostics on standard error, with their line of the input and a caret.
#include "bytecode/read_module.h"
#include "driver/tool.h"

#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"

#include <stdio.h>

// A constant can fill megabytes of one line, so only this much is shown on each side of the caret.
enum { SHOWN_BYTES = 160 };

static void print_error(th_tool *tool, const char *format, va_list arguments) {
  fprintf(stderr, "%s: error: ", tool->def->name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

bool th_tool_error(th_tool *tool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_error(tool, format, arguments);
  va_end(arguments);
  return false;
}

bool th_tool_usage_error(th_tool *tool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_error(tool, format, arguments);
  va_end(arguments);
  tool->status = TH_EXIT_USAGE;
  return false;
}

int th_tool_input_line(th_tool *tool, th_attr *location) {
  th_position position = th_loc_position(location);
  bool is_input = position.file && tool->input_name &&
                  strcmp(th_attr_string(position.file), tool->input_name) == 0;
  return is_input && position.line > 0 ? position.line : 0;
}

static int count_lines(th_tool *tool) {
  const char *at = tool->input.text.at, *end = at + tool->input.text.size;
  for (bool is_first_time = !tool->line_starts.count; is_first_time && at;) {
    TH_PUSH(&tool->context->arena, &tool->line_starts, at);
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    at = newline ? newline + 1 : NULL;
  }
  return tool->line_starts.count;
}

// Without its line ending. `at` is NULL if the input has no such line.
static th_text find_line(th_tool *tool, int number) {
  if (th_is_bytecode(tool->input.text))
    return (th_text){0};
  if (number > count_lines(tool))
    return (th_text){0};
  const char *at = tool->line_starts.at[number - 1];
  const char *end = tool->input.text.at + tool->input.text.size;
  if (number < tool->line_starts.count)
    end = tool->line_starts.at[number] - 1;
  return (th_text){at, (size_t)(end - at) - (end > at && end[-1] == '\r')};
}

static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

// Columns count characters, not bytes.
static size_t offset_of_column(th_text line, int column) {
  size_t offset = 0;
  while (offset < line.size && (continues_character(line.at[offset]) || --column > 0))
    offset++;
  return offset;
}

th_attr *th_tool_loc(th_tool *tool, size_t offset) {
  const char *at = tool->part.text.at + offset;
  int line = 1, column = 1;
  for (int last = count_lines(tool); line < last;) {
    int middle = last - (last - line) / 2;
    if (tool->line_starts.at[middle - 1] <= at)
      line = middle;
    else
      last = middle - 1;
  }
  for (const char *before = tool->line_starts.at[line - 1]; before < at; before++)
    column += !continues_character(*before);
  th_attr *file = th_attr_get_string(tool->context, tool->input_name);
  return th_loc_get_file((th_position){file, line, column, line, column});
}

static void show_line(th_text line, size_t caret) {
  size_t start = caret > SHOWN_BYTES ? caret - SHOWN_BYTES : 0;
  size_t end = line.size - caret > SHOWN_BYTES ? caret + SHOWN_BYTES : line.size;
  while (start && start < caret && continues_character(line.at[start]))
    start++;
  while (end > caret && end < line.size && continues_character(line.at[end]))
    end--;

  char shown[2 * SHOWN_BYTES], indent[SHOWN_BYTES];
  int indent_size = 0;
  for (size_t i = start; i < end; i++) {
    char c = line.at[i];
    bool is_control = ((unsigned char)c < ' ' && c != '\t') || c == 0x7f;
    shown[i - start] = is_control ? '?' : c;
    if (i < caret && !continues_character(c))
      indent[indent_size++] = c == '\t' ? '\t' : ' ';
  }
  fprintf(stderr, "%s%.*s%s\n%s%.*s^\n", start ? "..." : "", (int)(end - start), shown,
          end < line.size ? "..." : "", start ? "   " : "", indent_size, indent);
}

void th_tool_show_diagnostic(void *data, th_severity severity, th_attr *location,
                             const char *message) {
  th_tool *tool = data;
  th_position position = th_loc_position(location);
  if (!position.file)
    fprintf(stderr, "%s: ", tool->def->name);
  th_stream_report(stderr, severity, location, message);
  int number = th_tool_input_line(tool, location);
  th_text line = number ? find_line(tool, number) : (th_text){0};
  if (line.at && position.column > 0)
    show_line(line, offset_of_column(line, position.column));
}
