// Runs a C compiler and loads what it makes. The files lie in a private temporary folder, which is
// gone again before either function returns.
#include "exec/code.h"
#include "ir/context.h"
#include "support/file.h"
#include "tinyhlo/attr.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_OUTPUT = 2000 };

bool th_write_all(int descriptor, th_text contents) {
  if (descriptor < 0)
    return false;
  for (size_t done = 0; done < contents.size;) {
    ssize_t size = write(descriptor, contents.at + done, contents.size - done);
    if (size < 0 && errno != EINTR) {
      close(descriptor);
      return false;
    }
    done += size < 0 ? 0 : (size_t)size;
  }
  return close(descriptor) == 0;
}

// ---- The temporary folder

typedef struct {
  th_attr *location;
  const char *path, *source, *object, *output;
} folder;

static bool create_folder(th_attr *location, folder *made) {
  th_context *context = th_attr_context(location);
  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? parent : "/tmp";
  char *path = (char *)th_context_format(context, "%s/tinyhlo-XXXXXX", parent);
  if (!mkdtemp(path))
    return th_error(location, "cannot make a folder in %s: %s", parent, strerror(errno));
  *made = (folder){location, path, th_context_format(context, "%s/program.c", path),
                   th_context_format(context, "%s/program.so", path),
                   th_context_format(context, "%s/output", path)};
  return true;
}

static void remove_folder(const folder *folder) {
  unlink(folder->source);
  unlink(folder->object);
  unlink(folder->output);
  rmdir(folder->path);
}

static bool create_file(const folder *folder, const char *path, th_text contents) {
  return th_write_all(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700), contents) ||
         th_error(folder->location, "cannot write %s: %s", path, strerror(errno));
}

// ---- Building

// Returns 0 or an errno.
static int run(const folder *folder, const char *const *words, int *status) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder->output, O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child;
  error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  // A host that ignores SIGCHLD gets no status, and then only the missing object tells of failure.
  while (!error && waitpid(child, status, 0) < 0 && errno == EINTR)
    continue;
  return error;
}

static bool run_compiler(const folder *folder, const char *const *command, th_buffer *object) {
  th_context *context = th_attr_context(folder->location);
  const char *const files[] = {folder->source, "-o", folder->object, "-lm", NULL};
  size_t count = 0;
  while (command[count])
    count++;
  const char **words = th_context_allocate(context, count + TH_COUNT(files), sizeof *words);
  memcpy((void *)words, (const void *)command, count * sizeof *words);
  memcpy((void *)(words + count), (const void *)files, sizeof files);

  int status = 0, error = run(folder, words, &status);
  if (error)
    return th_error(folder->location, "cannot run the C compiler %s: %s", words[0],
                    strerror(error));
  if (!status && th_buffer_read_file(object, folder->object))
    return true;
  th_buffer output = th_context_buffer(context);
  th_buffer_read_file(&output, folder->output);
  th_error(folder->location, "the C compiler %s failed%s%.*s", words[0], output.size ? ":\n" : "",
           SHOWN_OUTPUT, th_buffer_string(&output));
  th_buffer_free(&output);
  return false;
}

bool th_build_shared_object(th_attr *location, const char *const *command, th_text text,
                            th_buffer *object) {
  folder folder = {0};
  if (!create_folder(location, &folder))
    return false;
  bool is_built =
      create_file(&folder, folder.source, text) && run_compiler(&folder, command, object);
  remove_folder(&folder);
  return is_built;
}

// ---- Loading

static void unload(void *library) { dlclose(library); }

bool th_load_shared_object(th_attr *location, th_text object, th_code *code) {
  folder folder = {0};
  if (!create_folder(location, &folder))
    return false;
  bool is_written = create_file(&folder, folder.object, object);
  void *library = is_written ? dlopen(folder.object, RTLD_NOW | RTLD_LOCAL) : NULL;
  remove_folder(&folder);
  if (!is_written)
    return false;
  void *entry = library ? dlsym(library, TH_ENTRY_SYMBOL) : NULL;
  if (entry) {
    *code = (th_code){(th_entry_point *)entry, library, unload};
    return true;
  }
  th_error(location, "cannot load the compiled program: %s", dlerror());
  if (library)
    dlclose(library);
  return false;
}
