// Output files. Each is written to a temporary file beside its destination and renamed when the run
// has succeeded, so a failure leaves whatever was there. Where it can, that file has no name until
// the end, so that a killed tool leaves nothing behind. One that has a name is removed on an
// interrupt. Devices and pipes are written directly.
#include "driver/tool.h"

#include "support/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A file without a name has to stay open.
enum { MOST_UNNAMED = 16 };

struct th_output {
  th_tool *tool;
  const char *name;                    // as the user gave it
  const char *temporary, *destination; // NULL if it is written directly
  FILE *file;                          // NULL while it is closed
  bool is_unnamed;                     // `temporary` is only the name that it will get
  int error;                           // the errno of the first failure
  th_output *earlier_named;
};

// ---- Interrupts

static th_output *volatile latest_named; // of those whose temporary file has a name

static void remove_and_end(int number) {
  for (const th_output *output = latest_named; output; output = output->earlier_named)
    unlink(output->temporary);
  raise(number);
}

// The interrupts are deferred meanwhile. The handler runs once, and so lets the signal through.
static void remove_on_interrupt(th_output *output, const th_interrupts *interrupts) {
  output->earlier_named = latest_named;
  latest_named = output;
  for (const int *number = th_interrupt_signals; *number; number++) {
    struct sigaction action;
    if (sigaction(*number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      sigaction(*number,
                &(struct sigaction){.sa_handler = remove_and_end,
                                    .sa_mask = interrupts->deferred,
                                    .sa_flags = SA_RESETHAND},
                NULL);
  }
}

// ---- Files

static void check(th_output *output, bool succeeded) {
  if (!succeeded && !output->error)
    output->error = errno ? errno : EIO;
}

static void close_file(th_output *output) {
  if (output->file)
    check(output, (output->file == stdout ? fflush(stdout) : fclose(output->file)) == 0);
  output->file = NULL;
}

// One named temporary file is open at a time, since a run may have more outputs than descriptors.
static void open_temporary(th_output *output) {
  if (output->tool->open_output)
    close_file(output->tool->open_output);
  output->tool->open_output = output;
  output->file = fopen(output->temporary, "ab");
  check(output, output->file);
}

// Returns its descriptor.
static int create_named(th_output *output) {
  th_interrupts interrupts;
  th_interrupts_defer(&interrupts);
  int descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
  check(output, descriptor >= 0);
  if (descriptor >= 0)
    remove_on_interrupt(output, &interrupts);
  th_interrupts_allow(&interrupts);
  return descriptor;
}

// `existing` is NULL for a new file.
static void create_temporary(th_output *output, const struct stat *existing) {
  th_context *context = output->tool->context;
  char resolved[PATH_MAX];
  output->destination = existing && realpath(output->name, resolved)
                            ? th_context_format(context, "%s", resolved)
                            : output->name;
  const char *slash = strrchr(output->destination, '/'), *path;
  int folder_size = slash ? (int)(slash + 1 - output->destination) : 0, descriptor = -1;
  const char *folder = th_context_format(context, "%.*s./", folder_size, output->destination);
  int number = output->tool->outputs.count;
  do
    path = th_context_format(context, "%s.tinyhlo-%d-%d", folder, (int)getpid(), number++);
  while (access(path, F_OK) == 0);
  if (output->tool->outputs.count <= MOST_UNNAMED && access("/proc/self/fd", X_OK) == 0)
    descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  output->is_unnamed = descriptor >= 0;
  output->temporary = path;
  if (!output->is_unnamed)
    descriptor = create_named(output);
  if (descriptor < 0) {
    output->temporary = NULL;
    return;
  }
  if (existing)
    check(output, fchmod(descriptor, existing->st_mode & 0777) == 0);
  output->file = output->is_unnamed ? fdopen(descriptor, "wb") : NULL;
  check(output, output->is_unnamed ? output->file != NULL : close(descriptor) == 0);
}

static void name_temporary(th_output *output) {
  char source[32];
  snprintf(source, sizeof source, "/proc/self/fd/%d", fileno(output->file));
  check(output, fflush(output->file) == 0 &&
                    linkat(AT_FDCWD, source, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0);
}

static bool is_stdout(const struct stat *file) {
  struct stat out;
  return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
         out.st_ino == file->st_ino;
}

static void open_output(th_output *output) {
  struct stat file;
  if (strcmp(output->name, "-") == 0) {
    output->name = "standard output";
    output->file = stdout;
  } else if (stat(output->name, &file) != 0) {
    check(output, errno == ENOENT && *output->name);
    if (!output->error)
      create_temporary(output, NULL);
  } else if (is_stdout(&file)) {
    output->file = stdout;
  } else if (!S_ISREG(file.st_mode)) {
    output->file = fopen(output->name, "wb");
    check(output, output->file);
  } else {
    check(output, access(output->name, W_OK) == 0);
    if (!output->error)
      create_temporary(output, &file);
  }
}

static bool report(th_output *output) {
  return !output->error ||
         th_tool_error(output->tool, "cannot write %s: %s", output->name, strerror(output->error));
}

// Its failure is reported when the run ends.
static th_output *add_output(th_tool *tool, const char *path) {
  th_output *output = TH_NEW(&tool->context->arena, th_output);
  *output = (th_output){tool, .name = th_context_format(tool->context, "%s", path)};
  TH_PUSH(&tool->context->arena, &tool->outputs, output);
  open_output(output);
  return output;
}

th_output *th_tool_create_output(th_tool *tool, const char *path) {
  th_output *output = add_output(tool, path);
  return output->error ? NULL : output;
}

th_output *th_tool_output(th_tool *tool) {
  const char *path = tool->is_finished ? NULL : th_tool_flag(tool, "o");
  if (!tool->main_output)
    tool->main_output = add_output(tool, path ? path : "-");
  return tool->main_output;
}

void th_output_write(void *output, const char *text, size_t size) {
  th_output *to = output;
  if (!to->error && !to->file)
    open_temporary(to);
  if (!to->error && size)
    check(to, fwrite(text, 1, size, to->file) == size);
}

void th_tool_print(th_tool *tool, const char *format, ...) {
  th_buffer text = th_context_buffer(tool->context);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&text, format, arguments);
  va_end(arguments);
  th_output_write(th_tool_output(tool), text.at, text.size);
  th_buffer_free(&text);
}

bool th_tool_close_outputs(th_tool *tool, bool keep) {
  // A pipe may keep this waiting. After it, all files take their places before any interrupt.
  for (int i = 0; i < tool->outputs.count; i++)
    if (!tool->outputs.at[i]->temporary)
      close_file(tool->outputs.at[i]);
  th_interrupts interrupts;
  th_interrupts_defer(&interrupts);
  bool all_written = true;
  for (int i = 0; i < tool->outputs.count; i++) {
    th_output *output = tool->outputs.at[i];
    if (keep && output->is_unnamed && !output->error)
      name_temporary(output);
    close_file(output);
    all_written &= report(output);
  }
  for (int i = 0; i < tool->outputs.count; i++) {
    th_output *output = tool->outputs.at[i];
    if (!output->temporary)
      continue;
    if (keep && all_written) {
      check(output, rename(output->temporary, output->destination) == 0);
      all_written = report(output);
    }
    if (!keep || !all_written)
      unlink(output->temporary);
  }
  latest_named = NULL;
  th_interrupts_allow(&interrupts);
  return all_written;
}
