// --verify-diagnostics. A comment such as
//
//   // expected-error-re @below {{has {{[0-9]+}} operands}}
//
// asks for a diagnostic of that severity, on that line, whose message holds that text.
#include "driver/tool.h"

#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>

typedef struct {
  th_severity severity;
  int line;         // where it must come; 0 for a diagnostic that has no line of the input
  th_attr *comment; // the location of the comment
  const char *text;
  const char *pattern; // an extended regular expression, or NULL to look for `text`
  bool is_met;
} expectation;

struct th_expectations {
  th_tool *tool;
  TH_VECTOR(expectation) all;
  bool has_failed, has_seen_error;
};

// Stand for a line until it is known.
enum { LINE_BELOW = INT_MIN, NO_SUCH_LINE = -1 };

static void fail(th_expectations *expected, th_attr *location, const char *message) {
  th_tool_show_diagnostic(expected->tool, TH_ERROR, location, message);
  expected->has_failed = true;
}

// ---- Reading the comments

static bool accept(const char **at, const char *word) {
  bool found = th_starts_with(*at, word);
  *at += found ? strlen(word) : 0;
  return found;
}

static void skip_spaces(const char **at) { *at += strspn(*at, " \t"); }

// `text` is literal but for the regular expressions between {{ and }}.
static const char *pattern_of(th_context *context, const char *text) {
  th_buffer pattern = th_context_buffer(context);
  while (*text) {
    const char *end = th_starts_with(text, "{{") ? strstr(text, "}}") : NULL;
    if (end) {
      end += strspn(end, "}") - 2; // the expression itself may end in a brace
      th_buffer_format(&pattern, "(%.*s)", (int)(end - text - 2), text + 2);
      text = end + 2;
      continue;
    }
    if (strchr("\\^$.|?*+()[{", *text))
      th_buffer_add_char(&pattern, '\\');
    th_buffer_add_char(&pattern, *text++);
  }
  return th_context_keep(context, &pattern);
}

static bool is_valid_pattern(const char *pattern) {
  regex_t compiled;
  bool is_valid = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) == 0;
  if (is_valid)
    regfree(&compiled);
  return is_valid;
}

// place := '@' ('+' number | '-' number | 'above' | 'below' | 'unknown')
static bool read_place(const char **at, int line_above, int *line) {
  if (!accept(at, "@"))
    return true;
  skip_spaces(at);
  if (accept(at, "above")) {
    *line = line_above;
  } else if (accept(at, "below")) {
    *line = LINE_BELOW;
  } else if (accept(at, "unknown")) {
    *line = 0;
  } else {
    char *end;
    long offset = strtol(*at, &end, 10);
    if (end == *at || !strchr("+-", **at))
      return false;
    *line = offset > -*line && offset < INT_MAX - *line ? *line + (int)offset : NO_SUCH_LINE;
    *at = end;
  }
  return true;
}

// expectation := 'expected-' severity '-re'? place? '{{' text '}}'
// Returns whether the line has one, even a malformed one.
static bool read_expectation(th_expectations *expected, const char *line, int number,
                             int line_above) {
  th_context *context = expected->tool->context;
  const char *start = line, *at = NULL;
  expectation wanted = {.line = number};
  for (; !at && (start = strstr(start, "expected-")); start += !at) {
    for (th_severity severity = TH_ERROR; !at && severity <= TH_NOTE; severity++) {
      const char *rest = start + strlen("expected-");
      at = accept(&rest, th_severity_name(severity)) ? rest : NULL;
      wanted.severity = severity;
    }
  }
  if (!at)
    return false;
  bool is_pattern = accept(&at, "-re");
  skip_spaces(&at);
  if (*at != '@' && *at != '{')
    return false; // prose

  int column = (int)(start - line) + 1;
  th_attr *file = th_attr_get_string(context, expected->tool->input_name);
  wanted.comment = th_loc_get_file((th_position){file, number, column, number, column});
  bool has_place = read_place(&at, line_above, &wanted.line);
  skip_spaces(&at);
  const char *end = strrchr(at, '}');
  if (!has_place || !accept(&at, "{{") || !end || end <= at || end[-1] != '}') {
    fail(expected, wanted.comment,
         "malformed expectation: expected @+N, @-N, @above, @below or nothing, then {{text}}");
    return true;
  }
  wanted.text = th_context_format(context, "%.*s", (int)(end - 1 - at), at);
  wanted.pattern = is_pattern ? pattern_of(context, wanted.text) : NULL;
  if (is_pattern && !is_valid_pattern(wanted.pattern))
    fail(expected, wanted.comment, "the expectation has an invalid regular expression");
  else
    TH_PUSH(&context->arena, &expected->all, wanted);
  return true;
}

// @above and @below mean the nearest line that has no expectation itself.
static void read_expectations(th_expectations *expected, th_source part) {
  th_buffer line = th_context_buffer(expected->tool->context);
  const char *at = part.text.at, *end = at + part.text.size;
  int line_above = NO_SUCH_LINE, settled = 0;
  for (int number = part.first_line; at < end; number++) {
    const char *newline = memchr(at, '\n', (size_t)(end - at)), *next = newline ? newline + 1 : end;
    line.size = 0;
    th_buffer_add_bytes(&line, at, (size_t)(next - at));
    at = next;
    if (read_expectation(expected, th_buffer_string(&line), number, line_above))
      continue;
    line_above = number;
    for (; settled < expected->all.count; settled++)
      if (expected->all.at[settled].line == LINE_BELOW)
        expected->all.at[settled].line = number;
  }
  th_buffer_free(&line);
}

// ---- Checking

static bool matches(const expectation *wanted, const char *message) {
  regex_t compiled;
  if (!wanted->pattern)
    return strstr(message, wanted->text);
  if (regcomp(&compiled, wanted->pattern, REG_EXTENDED | REG_NOSUB) != 0)
    return false;
  bool found = regexec(&compiled, message, 0, NULL, 0) == 0;
  regfree(&compiled);
  return found;
}

// Each expectation is met by one diagnostic, so a repeated diagnostic is unexpected.
static void check_diagnostic(void *data, th_severity severity, th_attr *location,
                             const char *message) {
  th_expectations *expected = data;
  expected->has_seen_error |= severity == TH_ERROR;
  int line = th_tool_input_line(expected->tool, location);
  for (int i = 0; i < expected->all.count; i++) {
    expectation *wanted = &expected->all.at[i];
    if (!wanted->is_met && wanted->line == line && wanted->severity == severity &&
        matches(wanted, message)) {
      wanted->is_met = true;
      return;
    }
  }
  fail(expected, location,
       th_context_format(expected->tool->context, "unexpected %s: %s", th_severity_name(severity),
                         message));
}

void th_expectations_start(th_tool *tool) {
  tool->expectations = TH_NEW(&tool->context->arena, th_expectations);
  tool->expectations->tool = tool;
  read_expectations(tool->expectations, tool->part);
  th_context_set_handler(tool->context, check_diagnostic, tool->expectations);
}

bool th_expectations_finish(th_tool *tool, bool succeeded) {
  th_expectations *expected = tool->expectations;
  th_context_set_handler(tool->context, th_tool_show_diagnostic, tool);
  for (int i = 0; i < expected->all.count; i++) {
    const expectation *wanted = &expected->all.at[i];
    if (!wanted->is_met)
      fail(expected, wanted->comment,
           th_context_format(tool->context, "expected %s \"%s\" was not produced",
                             th_severity_name(wanted->severity), wanted->text));
  }
  return !expected->has_failed && (succeeded || expected->has_seen_error);
}
