// Reads the command line, and describes it for --help.
#include "driver/tool.h"

#include "support/spelling.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

// What getopt returns for an argument that is no flag, and for the first known flag.
enum { POSITIONAL = 1, FIRST_FLAG = 256 };

void th_tool_add_flag(th_tool *tool, th_flag flag, bool is_pass) {
  TH_PUSH(&tool->context->arena, &tool->known, (th_known_flag){flag, is_pass});
}

// "name", for "--name=value".
static th_text name_in(const char *argument) {
  argument += argument[1] == '-' ? 2 : 1;
  return (th_text){argument, strcspn(argument, "=")};
}

static bool reject_unknown(th_tool *tool, const char *argument) {
  th_spelling spelling = {.typed = name_in(argument)};
  for (int i = 0; i < tool->known.count; i++)
    th_spelling_offer(&spelling, tool->known.at[i].flag.name);
  int size = (int)strcspn(argument, "=");
  if (!spelling.nearest)
    return th_tool_usage_error(tool, "unknown flag or pass '%.*s'; see --help", size, argument);
  return th_tool_usage_error(tool, "unknown flag or pass '%.*s'; did you mean '--%s'?", size,
                             argument, spelling.nearest);
}

static bool take_flag(th_tool *tool, th_known_flag known, const char *value) {
  if (!known.is_pass && !known.flag.value && value) {
    bool is_on = !strcmp(value, "true") || !strcmp(value, "1");
    if (!is_on && strcmp(value, "false") != 0 && strcmp(value, "0") != 0)
      return th_tool_usage_error(tool, "--%s must be true or false, not '%s'", known.flag.name,
                                 value);
    value = is_on ? "" : NULL;
  } else if (!value) {
    value = "";
  }
  TH_PUSH(&tool->context->arena, &tool->given, (th_given_flag){known, value});
  return true;
}

static bool take_input(th_tool *tool, const char *path) {
  if (tool->input_path)
    return th_tool_usage_error(tool, "expected one input file, but got '%s' and '%s'",
                               tool->input_path, path);
  tool->input_path = path;
  return true;
}

// Whether getopt found the flag under its full name. An abbreviation would stop working, or change
// its meaning, with the next pass that is added.
static bool is_spelled_out(th_tool *tool, int code, const char *argument) {
  return code >= FIRST_FLAG &&
         name_in(argument).size == strlen(tool->known.at[code - FIRST_FLAG].flag.name);
}

static bool take_argument(th_tool *tool, int code, const char *argument) {
  if (code == POSITIONAL)
    return take_input(tool, argument);
  if (code == ':')
    return th_tool_usage_error(tool, "%s needs a value", argument);
  return is_spelled_out(tool, code, argument)
             ? take_flag(tool, tool->known.at[code - FIRST_FLAG], optarg)
             : reject_unknown(tool, argument);
}

bool th_tool_read_flags(th_tool *tool, bool is_lenient) {
  struct option *options =
      TH_NEW_ARRAY(&tool->context->arena, struct option, tool->known.count + 1);
  for (int i = 0; i < tool->known.count; i++) {
    const th_flag *flag = &tool->known.at[i].flag;
    options[i] = (struct option){flag->name, flag->value ? required_argument : optional_argument,
                                 NULL, FIRST_FLAG + i};
  }
  tool->given.count = 0;
  optind = 0;
  for (int at = 1, code;
       (code = getopt_long_only(tool->argc, tool->argv, "-:", options, NULL)) != -1; at = optind) {
    if (is_lenient && !is_spelled_out(tool, code, tool->argv[at]))
      continue;
    if (!take_argument(tool, code, tool->argv[at]))
      return false;
  }
  for (int at = optind; !is_lenient && at < tool->argc; at++)
    if (!take_input(tool, tool->argv[at]))
      return false;
  return true;
}

// ---- Values

static bool is_named(const th_given_flag *given, const char *name) {
  return !given->known.is_pass && strcmp(given->known.flag.name, name) == 0;
}

const char *th_tool_flag(th_tool *tool, const char *name) {
  for (int i = tool->given.count - 1; i >= 0; i--)
    if (is_named(&tool->given.at[i], name))
      return tool->given.at[i].value;
  return NULL;
}

const char *th_tool_flag_at(th_tool *tool, const char *name, int index) {
  for (int i = 0; i < tool->given.count; i++)
    if (is_named(&tool->given.at[i], name) && index-- == 0)
      return tool->given.at[i].value;
  return NULL;
}

bool th_tool_flag_int(th_tool *tool, const char *name, int64_t least, int64_t most,
                      int64_t *value) {
  const char *text = th_tool_flag(tool, name);
  if (!text)
    return true;
  char *end;
  errno = 0;
  int64_t number = strtoll(text, &end, 10);
  if (end == text || *end || errno || number < least || number > most)
    return th_tool_usage_error(tool,
                               "--%s must be an integer from %" PRId64 " to %" PRId64 ", not '%s'",
                               name, least, most, text);
  *value = number;
  return true;
}

// ---- Help

static void print_flags(th_tool *tool, const char *heading, bool passes) {
  for (int i = 0; i < tool->known.count; i++) {
    const th_flag *flag = &tool->known.at[i].flag;
    if (tool->known.at[i].is_pass != passes || !flag->summary)
      continue;
    bool is_letter = !flag->name[1];
    const char *joint = is_letter ? " " : "=";
    const char *usage =
        th_context_format(tool->context, "%s%s%s%s", is_letter ? "-" : "--", flag->name,
                          flag->value ? joint : "", flag->value ? flag->value : "");
    th_tool_print(tool, "%s  %-34s  %s\n", heading, usage, flag->summary);
    heading = "";
  }
}

void th_tool_print_help(th_tool *tool) {
  th_tool_print(tool,
                "Usage: %s [flags] [FILE]\n\n%s\nReads standard input if FILE is - or absent.\n",
                tool->def->name, tool->def->summary);
  print_flags(tool, "\nFlags:\n", false);
  print_flags(tool, "\nPasses, which run in the order given (--list-passes shows their options):\n",
              true);
}
