// Runs a C compiler and loads what it makes. The files lie in a private temporary folder, which is
// gone again before either function returns, or an interrupt ends the process.
#include "exec/code.h"
#include "exec/process.h"
#include "ir/context.h"
#include "support/file.h"
#include "support/interrupts.h"
#include "tinyhlo/attr.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_OUTPUT = 2000 };

// ---- The temporary folder

typedef struct {
  th_attr *location;
  th_text contents; // the source to build, or the object to load
  const char *const *command;
  th_buffer *built;
  th_code *code;

  char *source, *object, *output;
  th_interrupts interrupts;
} job;

static bool run_in_folder(bool (*action)(void *job), job *job) {
  th_context *context = th_attr_context(job->location);
  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? parent : "/tmp";
  char *folder = (char *)th_context_format(context, "%s/tinyhlo-XXXXXX", parent);
  char *files[] = {job->source = (char *)th_context_format(context, "%s/program.c", folder),
                   job->object = (char *)th_context_format(context, "%s/program.so", folder),
                   job->output = (char *)th_context_format(context, "%s/output", folder)};
  th_interrupts_defer(&job->interrupts);
  if (!mkdtemp(folder)) {
    int error = errno;
    th_interrupts_allow(&job->interrupts);
    return th_error(job->location, "cannot make a folder in %s: %s", parent, strerror(error));
  }
  for (int i = 0; i < TH_COUNT(files); i++)
    memcpy(files[i], folder, strlen(folder)); // NOLINT(bugprone-not-null-terminated-result)
  bool succeeded = false, has_memory = th_heap_guard(&context->heap, action, job, &succeeded);
  for (int i = 0; i < TH_COUNT(files); i++)
    unlink(files[i]);
  rmdir(folder);
  th_interrupts_allow(&job->interrupts);
  if (!has_memory)
    th_heap_exhausted(&context->heap);
  return succeeded;
}

static bool create_file(const job *job, const char *path) {
  return th_write_all(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700), job->contents) ||
         th_error(job->location, "cannot write %s: %s", path, strerror(errno));
}

// ---- Building

// Returns 0 or an errno.
static int spawn(const job *job, const char *const *words, pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, job->output, O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &job->interrupts.old_mask);
  int error = posix_spawnp(child, words[0], &actions, &attributes, (char *const *)words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Returns the child's status. An interrupt is passed on to it, and then stays pending. A host that
// ignores SIGCHLD gets no status, and then only the missing object tells of failure.
static int wait_for(const job *job, pid_t child) {
  const struct timespec millisecond = {.tv_nsec = 1000000};
  int status = 0, interrupt = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    int number = sigtimedwait(&job->interrupts.deferred, NULL, &millisecond);
    if (number > 0)
      kill(child, interrupt = number);
  }
  if (interrupt)
    raise(interrupt);
  return status;
}

// After an interrupt, the compiler's failure is no news.
static bool is_interrupted(const job *job) {
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &job->interrupts.deferred);
  return !sigisemptyset(&pending);
}

static bool build(void *data) {
  const job *job = data;
  if (!create_file(job, job->source))
    return false;
  th_context *context = th_attr_context(job->location);
  const char *const files[] = {job->source, "-o", job->object, "-lm", NULL};
  size_t count = 0;
  while (job->command[count])
    count++;
  const char **words = th_context_allocate(context, count + TH_COUNT(files), sizeof *words);
  memcpy((void *)words, (const void *)job->command, count * sizeof *words);
  memcpy((void *)(words + count), (const void *)files, sizeof files);

  pid_t child;
  int error = spawn(job, words, &child);
  if (error)
    return th_error(job->location, "cannot run the C compiler %s: %s", words[0], strerror(error));
  if (!wait_for(job, child) && th_buffer_read_file(job->built, job->object))
    return true;
  if (is_interrupted(job))
    return th_error(job->location, "the C compiler %s was interrupted", words[0]);
  th_buffer output = th_context_buffer(context);
  th_buffer_read_file(&output, job->output);
  th_error(job->location, "the C compiler %s failed%s%.*s", words[0], output.size ? ":\n" : "",
           SHOWN_OUTPUT, th_buffer_string(&output));
  th_buffer_free(&output);
  return false;
}

bool th_build_shared_object(th_attr *location, const char *const *command, th_text text,
                            th_buffer *object) {
  return run_in_folder(build, &(job){location, text, command, .built = object});
}

// ---- Loading

static void unload(void *library) {
  th_process_lock();
  dlclose(library);
  th_process_unlock();
}

static void *open_library(const char *path) {
  th_process_lock();
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  th_process_unlock();
  return library;
}

// For a folder that is mounted noexec. The loader takes a path that it has seen for the same
// library, and descriptors are reused, so the file gets a name of its own through a link.
static void *open_library_in_memory(const job *job) {
  int file = th_create_memory_file(job->contents);
  if (file < 0)
    return NULL;
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  bool is_linked = unlink(job->object) == 0 && symlink(path, job->object) == 0;
  void *library = is_linked ? open_library(job->object) : NULL;
  close(file);
  return library;
}

static bool load(void *data) {
  const job *job = data;
  if (!create_file(job, job->object))
    return false;
  void *library = open_library(job->object);
  library = library ? library : open_library_in_memory(job);
  void *entry = library ? dlsym(library, TH_ENTRY_SYMBOL) : NULL;
  if (entry) {
    *job->code = (th_code){(th_entry_point *)entry, library, unload};
    return true;
  }
  th_error(job->location, "cannot load the compiled program: %s", dlerror());
  if (library)
    unload(library);
  return false;
}

bool th_load_shared_object(th_attr *location, th_text object, th_code *code) {
  return run_in_folder(load, &(job){location, object, .code = code});
}
