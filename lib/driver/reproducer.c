// A reproducer is the input of a pipeline that failed, with that pipeline in a resource at its end,
// as MLIR writes it. Its text is made before the passes run, so a signal handler has only to write
// it.
#include "driver/opt.h"
#include "pass/pass.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

// A signal handler has no other way to get at this.
static struct {
  const char *path;
  th_text text;
  struct sigaction outer[TH_COUNT(crashes)];
} pending;

static bool write_all(int file, th_text text) {
  while (text.size) {
    ssize_t count = write(file, text.at, text.size);
    if (count <= 0)
      return false;
    text = (th_text){text.at + count, text.size - (size_t)count};
  }
  return true;
}

static bool write_pending(void) {
  int file = open(pending.path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0)
    return false;
  bool is_written = write_all(file, pending.text);
  return close(file) == 0 && is_written;
}

static void restore_handlers(void) {
  for (int i = 0; i < TH_COUNT(crashes); i++)
    sigaction(crashes[i], &pending.outer[i], NULL);
}

static void on_crash(int number) {
  static const char message[] = "a pass crashed; the reproducer is written\n";
  if (write_pending())
    write_all(STDERR_FILENO, (th_text){message, sizeof message - 1});
  restore_handlers();
  raise(number);
}

// The handler has a stack of its own, since the crash may be that the pass has used up the other.
static bool run_watched(th_pass_manager *manager, th_op *module) {
  static char room[64 << 10];
  stack_t outer;
  sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, &outer);
  for (int i = 0; i < TH_COUNT(crashes); i++)
    sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK},
              &pending.outer[i]);
  bool succeeded = th_pass_manager_run(manager, module);
  restore_handlers();
  sigaltstack(&outer, NULL);
  return succeeded;
}

bool th_opt_run_with_reproducer(th_tool *tool, th_pass_manager *manager, th_op *module,
                                const char *path) {
  th_buffer text = th_context_buffer(tool->context);
  th_pipeline_print(manager, false, &text);
  const char *pipeline = th_attr_str(th_attr_get_text(tool->context, th_buffer_text(&text)));
  text.size = 0;
  th_opt_print(module, TH_PRINT_LOCATIONS, &text);
  th_buffer_format(&text,
                   "\n{-#\n  external_resources: {\n    mlir_reproducer: {\n"
                   "      pipeline: %s,\n      verify_each: %s\n    }\n  }\n#-}\n",
                   pipeline, manager->verifies_each ? "true" : "false");
  pending.path = path;
  pending.text = th_buffer_text(&text);
  bool succeeded = run_watched(manager, module);
  if (!succeeded && write_pending())
    th_report(TH_NOTE, tool->context->unknown_location,
              "wrote a reproducer to %s; run it with --run-reproducer", path);
  else if (!succeeded)
    th_tool_error(tool, "cannot write %s: %s", path, strerror(errno));
  th_buffer_free(&text);
  return succeeded;
}

// What follows the first `key` in the text, or nothing.
static th_text after(th_text text, const char *key) {
  const char *at = text.size ? memmem(text.at, text.size, key, strlen(key)) : NULL;
  return at ? (th_text){at + strlen(key), text.size - (size_t)(at - text.at) - strlen(key)}
            : (th_text){0};
}

const char *th_opt_reproducer_pipeline(th_tool *tool) {
  th_text rest = after(after(after(tool->part.text, "mlir_reproducer:"), "pipeline:"), "\"");
  size_t size = 0;
  while (size < rest.size && rest.at[size] != '"')
    size += rest.at[size] == '\\' ? 2 : 1;
  if (size >= rest.size) {
    th_tool_error(tool, "%s is no reproducer: it names no pipeline", tool->input_name);
    return NULL;
  }
  th_attr *string = th_attr_parse(tool->context, (th_text){rest.at - 1, size + 2}, "<pipeline>");
  return string ? th_attr_string(string) : NULL;
}
