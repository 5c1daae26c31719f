// Compiles with the system's C compiler, and keeps the result under a key that holds all that it
// depends on: the command, the files of the programs that it names, the processor and the source.
#include "exec/code.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const flags[] = {
    "-O3",
    "-march=native",
#ifdef __x86_64__
    "-mprefer-vector-width=512",
#endif
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-strict-aliasing",
    "-std=c11",
    "-fPIC",
    "-shared",
    "-nostartfiles", // whose unloading takes a lock that a fork may hold
    NULL};

typedef TH_VECTOR(const char *) word_list;

// $CC is split at blanks, as make's shell would, unless all of it names a file.
static word_list find_command(th_context *context) {
  const char *compiler = getenv("CC");
  compiler = compiler && compiler[strspn(compiler, " \t")] ? compiler : "cc";
  const char *blanks = strchr(compiler, '/') && access(compiler, X_OK) == 0 ? "" : " \t";
  word_list words = {0};
  for (size_t length; *(compiler += strspn(compiler, blanks)); compiler += length) {
    length = strcspn(compiler, blanks);
    const char *word = th_context_format(context, "%.*s", (int)length, compiler);
    TH_PUSH(&context->arena, &words, word);
  }
  for (int i = 0; i < TH_COUNT(flags); i++)
    TH_PUSH(&context->arena, &words, flags[i]);
  return words;
}

static bool describe_file(th_buffer *key, const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
    return false;
  th_buffer_format(key, "%s %lld %lld\n", path, (long long)file.st_size, (long long)file.st_mtime);
  return true;
}

static void describe_word(th_context *context, th_buffer *key, const char *word) {
  th_buffer_format(key, "%s\n", word);
  if (word[0] == '-' || (strchr(word, '/') && describe_file(key, word)))
    return;
  for (const char *folders = getenv("PATH"); folders; folders = strchr(folders, ':')) {
    folders += *folders == ':';
    int length = (int)strcspn(folders, ":");
    if (describe_file(key, th_context_format(context, "%.*s/%s", length, folders, word)))
      return;
  }
}

// The lines about the first processor that -march=native depends on. Without them nothing is
// cached.
static bool describe_processor(th_buffer *key) {
  static const char *const fields[] = {"vendor_id", "cpu family", "model", "flags", // x86-64
                                       "Features",  "CPU "};                        // aarch64
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file)
    return false;
  size_t size = key->size;
  char line[8192];
  while (fgets(line, sizeof line, file) && line[0] != '\n')
    for (int i = 0; i < TH_COUNT(fields); i++)
      if (strncmp(line, fields[i], strlen(fields[i])) == 0)
        th_buffer_add(key, line);
  fclose(file);
  return key->size > size;
}

static bool obtain_object(th_attr *location, th_text text, bool use_cache, th_buffer *object) {
  th_context *context = th_attr_context(location);
  word_list command = find_command(context);
  th_buffer key = th_context_buffer(context);
  use_cache = use_cache && describe_processor(&key);
  if (use_cache) {
    for (int i = 0; command.at[i]; i++)
      describe_word(context, &key, command.at[i]);
    th_buffer_add_bytes(&key, text.at, text.size);
  }
  bool is_cached = use_cache && th_cache_fetch(context, th_buffer_text(&key), object);
  bool is_built = !is_cached && th_build_shared_object(location, command.at, text, object);
  if (is_built && use_cache)
    th_cache_store(context, th_buffer_text(&key), th_buffer_text(object));
  th_buffer_free(&key);
  return is_cached || is_built;
}

bool th_load_with_cc(th_attr *location, th_c_source *source, bool use_cache, th_code *code) {
  th_buffer object = th_context_buffer(th_attr_context(location));
  bool is_loaded = obtain_object(location, th_buffer_text(&source->text), use_cache, &object) &&
                   th_load_shared_object(location, th_buffer_text(&object), code);
  th_buffer_free(&object);
  if (is_loaded)
    ((th_linker *)dlsym(code->handle, TH_LINK_SYMBOL))(source->addresses.at);
  return is_loaded;
}
