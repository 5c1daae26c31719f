// A tool's run: read the flags, read the input, process each of its parts, and close the outputs.
#include "driver/tool.h"

#include "bytecode/read_module.h"
#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const char split_marker[] = "// -----";

static const th_flag common_flags[] = {
    {"o", "FILE", "Write to FILE, which is replaced only if all goes well"},
    {"split-input-file", NULL, "Treat the parts between lines of `// -----` as separate inputs"},
    {"verify-diagnostics", NULL, "Succeed if the diagnostics are those that comments expect"},
    {"allow-unregistered-dialect", NULL, "Accept ops of unknown dialects"},
    {"explain", NULL, "Have passes say, in remarks, why they decline a rewrite"},
    {"trace-patterns", NULL, "Say in remarks which pattern rewrote an op, or why it declined"},
    {"help", NULL, "Show this text"},
    {"version", NULL, "Show the version"},
    {0},
};

th_context *th_tool_context(th_tool *tool) { return tool->context; }
void *th_tool_data(th_tool *tool) { return tool->def->data; }

th_op *th_tool_parse(th_tool *tool) {
  return th_parse_part(tool->context, tool->part.text, tool->input_name, tool->part.first_line);
}

th_text th_tool_text(th_tool *tool) {
  th_text text = tool->part.text;
  char *copy = th_context_allocate(tool->context, text.size + 1, 1);
  if (text.size)
    memcpy(copy, text.at, text.size);
  return (th_text){copy, text.size};
}

// ---- The input

static bool read_input(th_tool *tool) {
  bool is_stdin = !tool->input_path || strcmp(tool->input_path, "-") == 0;
  tool->input_name = is_stdin ? "<stdin>" : tool->input_path;
  th_buffer text = th_context_buffer(tool->context);
  if (!(is_stdin ? th_buffer_read(&text, STDIN_FILENO)
                 : th_buffer_read_file(&text, tool->input_path)))
    return th_tool_error(tool, "cannot read %s: %s", tool->input_name, strerror(errno));
  size_t byte_order_mark =
      th_text_starts_with((th_text){text.at, text.size}, "\xef\xbb\xbf") ? 3 : 0;
  tool->input = (th_source){{text.at + byte_order_mark, text.size - byte_order_mark}, 1};
  return true;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

static bool is_split_marker(const char *at, const char *end) {
  while (at < end && is_blank(*at))
    at++;
  while (at < end && is_blank(end[-1]))
    end--;
  return th_text_is((th_text){at, (size_t)(end - at)}, split_marker);
}

// Takes the first part off `rest`. Returns whether a marker ended it, so that another follows.
static bool take_part(th_source *rest, th_source *part) {
  const char *at = rest->text.at, *end = at + rest->text.size;
  *part = *rest;
  for (int line = rest->first_line; at < end; line++) {
    const char *newline = memchr(at, '\n', (size_t)(end - at)), *next = newline ? newline + 1 : end;
    if (is_split_marker(at, next)) {
      part->text.size = (size_t)(at - part->text.at);
      *rest = (th_source){{next, (size_t)(end - next)}, line + 1};
      return true;
    }
    at = next;
  }
  return false;
}

// ---- The run

static bool process_part(th_tool *tool) {
  if (!th_tool_flag(tool, "verify-diagnostics"))
    return tool->def->process(tool);
  th_expectations_start(tool);
  return th_expectations_finish(tool, tool->def->process(tool));
}

static bool process_input(th_tool *tool) {
  tool->part = tool->input;
  if (!th_tool_flag(tool, "split-input-file") || th_is_bytecode(tool->input.text))
    return process_part(tool);
  bool succeeded = true;
  th_source rest = tool->input;
  for (bool has_more = true; has_more && tool->status != TH_EXIT_USAGE;) {
    has_more = take_part(&rest, &tool->part);
    succeeded &= process_part(tool);
    if (has_more)
      th_tool_print(tool, "%s\n", split_marker);
  }
  return succeeded;
}

typedef struct {
  th_tool *tool;
  bool (*add_flags)(th_tool *tool);
} request;

static void add_flag_list(th_tool *tool, const th_flag *flags) {
  for (; flags && flags->name; flags++)
    th_tool_add_flag(tool, *flags, false);
}

static bool run(void *data) {
  request *call = data;
  th_tool *tool = call->tool;
  const th_tool_def *def = tool->def;
  add_flag_list(tool, def->flags);
  add_flag_list(tool, common_flags);
  if ((def->registration && !def->registration(tool->context)) ||
      (call->add_flags && !call->add_flags(tool)) || !th_tool_read_flags(tool, false))
    return false;

  tool->is_finished = th_tool_flag(tool, "help") || th_tool_flag(tool, "version");
  if (th_tool_flag(tool, "help"))
    th_tool_print_help(tool);
  else if (tool->is_finished)
    th_tool_print(tool, "%s %s\n", def->name, th_version());
  th_context_set_allow_unregistered(tool->context,
                                    th_tool_flag(tool, "allow-unregistered-dialect"));
  th_context_set_explain(tool->context, th_tool_flag(tool, "explain"));
  th_context_set_trace_patterns(tool->context, th_tool_flag(tool, "trace-patterns"));
  if (!tool->is_finished && def->start && !def->start(tool))
    return false;
  if (tool->is_finished)
    return true;
  // The file that -o names is made even if nothing is written to it.
  return read_input(tool) && th_tool_output(tool) && process_input(tool);
}

int th_tool_run(int argc, char **argv, const th_tool_def *def, bool (*add_flags)(th_tool *tool)) {
  // These become failed writes, after which the temporary files can be removed.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  th_tool tool = {def, th_context_create(), argc, argv, .status = TH_EXIT_SUCCESS};
  if (!tool.context) {
    th_tool_error(&tool, "out of memory");
    return TH_EXIT_FAILURE;
  }
  th_context_set_handler(tool.context, th_tool_show_diagnostic, &tool);
  bool succeeded =
      th_context_guard(tool.context, run, &(request){&tool, add_flags}) && !tool.status;
  succeeded &= th_tool_close_outputs(&tool, succeeded);
  th_context_destroy(tool.context);
  return succeeded || tool.status ? tool.status : TH_EXIT_FAILURE;
}

int th_tool_main(int argc, char **argv, const th_tool_def *def) {
  return th_tool_run(argc, argv, def, NULL);
}
