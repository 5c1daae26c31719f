// The main() of a standalone program. It reads a .npy file for each argument, and prints the
// results or saves them, as tinyhlo-run does. The program ends soon after, so nothing is freed.
#ifndef TINYHLO_RUNTIME_NPY_MAIN_H
#define TINYHLO_RUNTIME_NPY_MAIN_H

#include "runtime/kernel.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct {
  const char *type; // tensor<2x3xf32>
  char kind;        // NumPy's letter for the elements
  int bytes, bits;  // of an element
  int rank;
  int64_t sizes[TH_RT_MAX_RANK];
} th_rt_npy_array;

typedef struct {
  const th_rt_npy_array *arrays; // the arguments and then the results
  int argument_count, result_count;
  size_t workspace_size;
  // Returns NULL, or why it failed.
  const char *(*call)(void *const *buffers, void *workspace, uint64_t seed);
  const char *weights_name; // of the file that lies beside the program, or NULL
  const char *(*open_weights)(const char *path);
} th_rt_npy_program;

enum { TH_RT_NPY_ALIGNMENT = 64, TH_RT_NPY_MAX_HEADER = 1 << 16, TH_RT_NPY_PIECE = 4096 };

static void th_rt_npy_exit(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  exit(status);
}

static void *th_rt_npy_allocate(size_t size) {
  char *memory = calloc(1, size + TH_RT_NPY_ALIGNMENT);
  if (!memory)
    th_rt_npy_exit(1, "there is not enough memory for %zu bytes", size);
  return memory + -(uintptr_t)memory % TH_RT_NPY_ALIGNMENT;
}

static size_t th_rt_npy_count(const th_rt_npy_array *array) {
  size_t count = 1;
  for (int d = 0; d < array->rank; d++)
    count *= (size_t)array->sizes[d];
  return count;
}

// The bytes of an element, or of each part of a complex one.
static int th_rt_npy_word(const th_rt_npy_array *array) {
  return array->kind == 'c' ? array->bytes / 2 : array->bytes;
}

static uint64_t th_rt_npy_load(const th_rt_npy_array *array, const char *at) {
  uint64_t bits = 0, sign = (uint64_t)1 << (th_rt_min(array->bits, 64) - 1);
  memcpy(&bits, at, (size_t)th_rt_npy_word(array));
  return array->kind == 'i' ? (bits ^ sign) - sign : bits;
}

// ---- Reading

// What follows a key and its colon in the header.
static const char *th_rt_npy_field(const char *header, const char *key) {
  const char *at = strstr(header, key);
  return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static int th_rt_npy_fits(const char *header, const th_rt_npy_array *array) {
  const char *descr = th_rt_npy_field(header, "descr");
  char *end, *shape = (char *)th_rt_npy_field(header, "shape");
  if (!descr[0] || !descr[1] || strtol(descr + 2, &end, 10) != array->bytes)
    return 0;
  // ml_dtypes saves its narrow integers as raw bytes, and float8_e5m2 as 'f1'.
  if (descr[1] != array->kind && !(descr[1] == 'V' && array->bits > 1 && array->bits < 8) &&
      !(descr[1] == 'f' && array->bytes == 1 && strstr(array->type, "f8E5M2>")))
    return 0;
  for (int d = 0; d < array->rank; d++, shape = end + strspn(end, "L, "))
    if (strtoll(shape, &end, 10) != array->sizes[d] || end == shape)
      return 0;
  return *shape == ')';
}

// Where the element that comes `index`th in Fortran's order belongs.
static size_t th_rt_npy_transposed(const th_rt_npy_array *array, size_t index) {
  size_t place = 0;
  for (int d = 0; d < array->rank; index /= (size_t)array->sizes[d++])
    place = place * (size_t)array->sizes[d] + index % (size_t)array->sizes[d];
  return place;
}

// From the file's order of elements and of bytes to the program's, with unused high bits zero.
// `stored` holds `count` elements, from number `first` on.
static void th_rt_npy_arrange(const char *header, const th_rt_npy_array *array, const char *stored,
                              size_t first, size_t count, char *data) {
  int is_fortran = *th_rt_npy_field(header, "fortran_order") == 'T';
  int swap = *th_rt_npy_field(header, "descr") == '>' ? th_rt_npy_word(array) - 1 : 0;
  for (size_t i = 0; i < count; i++) {
    char *element =
        data + (is_fortran ? th_rt_npy_transposed(array, first + i) : first + i) * array->bytes;
    for (int byte = 0; byte < array->bytes; byte++) {
      int bits = (int)th_rt_min(th_rt_max(array->bits - 8 * byte, 0), 8);
      element[byte] = (char)(stored[i * array->bytes + (byte ^ swap)] & ((1 << bits) - 1));
    }
  }
}

static void *th_rt_npy_read(const char *path, const th_rt_npy_array *array) {
  FILE *file = fopen(path, "rb");
  if (!file)
    th_rt_npy_exit(1, "cannot read %s: %s", path, strerror(errno));
  char start[8], *header = th_rt_npy_allocate(TH_RT_NPY_MAX_HEADER + 1);
  uint32_t length = 0;
  if (fread(start, 1, 8, file) != 8 || memcmp(start, "\x93NUMPY", 6) != 0 ||
      fread(&length, start[6] == 1 ? 2 : 4, 1, file) != 1 || length > TH_RT_NPY_MAX_HEADER ||
      fread(header, 1, length, file) != length)
    th_rt_npy_exit(1, "%s is not a .npy file", path);
  if (!th_rt_npy_fits(header, array))
    th_rt_npy_exit(1, "%s holds %.*s}, not a %s", path, (int)strcspn(header, "}"), header,
                   array->type);
  size_t total = th_rt_npy_count(array), size = total * array->bytes;
  char *stored = th_rt_npy_allocate((size_t)TH_RT_NPY_PIECE * array->bytes),
       *data = th_rt_npy_allocate(size);
  for (size_t first = 0; first < total; first += TH_RT_NPY_PIECE) {
    size_t count = total - first < TH_RT_NPY_PIECE ? total - first : TH_RT_NPY_PIECE;
    if (fread(stored, (size_t)array->bytes, count, file) != count)
      th_rt_npy_exit(1, "%s is truncated: its elements should take %zu bytes", path, size);
    th_rt_npy_arrange(header, array, stored, first, count, data);
  }
  fclose(file);
  return data;
}

// ---- Writing

static int th_rt_npy_write(const char *path, const th_rt_npy_array *array, const char *data) {
  char header[2 * TH_RT_NPY_ALIGNMENT + TH_RT_MAX_RANK * 22] = "\x93NUMPY\1";
  int size = 10;
  size += sprintf(header + size, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                  array->bytes == 1 || array->kind == 'V' ? '|' : '<', array->kind, array->bytes);
  for (int d = 0; d < array->rank; d++)
    size += sprintf(header + size, d ? ", %lld" : "%lld", (long long)array->sizes[d]);
  size += sprintf(header + size, array->rank == 1 ? ",), }" : "), }");
  while ((size + 1) % TH_RT_NPY_ALIGNMENT)
    header[size++] = ' ';
  header[size++] = '\n';
  header[8] = (char)((size - 10) & 255);
  header[9] = (char)((size - 10) >> 8);

  FILE *file = fopen(path, "wb");
  if (!file)
    return 0;
  fwrite(header, 1, (size_t)size, file);
  size_t count = th_rt_npy_count(array);
  if (array->kind != 'i' || array->bits == 8 * array->bytes) {
    fwrite(data, (size_t)array->bytes, count, file);
  } else {
    for (size_t i = 0; i < count; i++) {
      uint64_t extended = th_rt_npy_load(array, data + i * array->bytes);
      fwrite(&extended, (size_t)array->bytes, 1, file);
    }
  }
  int is_written = !ferror(file);
  return fclose(file) == 0 && is_written;
}

static volatile sig_atomic_t th_rt_npy_interrupt;

static void th_rt_npy_defer(int number) {
  th_rt_npy_interrupt = number;
  signal(number, th_rt_npy_defer); // strict C resets the handler
}

// Sets what the signals that ask a process to end do, unless they are ignored.
static void th_rt_npy_on_interrupt(void (*handler)(int)) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (signal(numbers[i], handler) == SIG_IGN)
      signal(numbers[i], SIG_IGN);
}

// Each file gets its name only when all are whole. An interrupt waits until the drafts are gone.
static void th_rt_npy_save(const char *folder, const th_rt_npy_array *arrays, void *const *buffers,
                           int count) {
  char *path = th_rt_npy_allocate(strlen(folder) + 32);
  char *draft = th_rt_npy_allocate(strlen(folder) + 32);
  for (size_t i = 0; folder[i]; i++) {
    path[i] = folder[i];
    if (!folder[i + 1] || folder[i + 1] == '/')
      mkdir(path, 0777);
  }
  int error = 0;
  th_rt_npy_on_interrupt(th_rt_npy_defer);
  signal(SIGXFSZ, SIG_IGN);
  for (int i = 0; i < count && !error; i++) {
    sprintf(draft, "%s/.result%d.part", folder, i);
    error = th_rt_npy_write(draft, &arrays[i], buffers[i]) ? 0 : errno;
    error = th_rt_npy_interrupt ? EINTR : error;
  }
  for (int i = 0; i < count; i++) {
    sprintf(draft, "%s/.result%d.part", folder, i);
    sprintf(path, "%s/result%d.npy", folder, i);
    if (!error && rename(draft, path) != 0)
      error = errno;
    remove(draft);
  }
  th_rt_npy_on_interrupt(SIG_DFL);
  if (th_rt_npy_interrupt)
    raise(th_rt_npy_interrupt);
  if (error)
    th_rt_npy_exit(1, "cannot write the results to %s: %s", folder, strerror(error));
}

static int th_rt_npy_is_among(const char *path, const char *const *others) {
  struct stat file, other;
  for (; *others && stat(path, &file) == 0; others++)
    if (stat(*others, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino)
      return 1;
  return 0;
}

// Removes the results that an earlier run had beyond `count`, but none that is among `inputs`.
static void th_rt_npy_remove_stale(const char *folder, int count, const char *const *inputs) {
  char *path = th_rt_npy_allocate(strlen(folder) + 40);
  DIR *listing = opendir(folder);
  for (struct dirent *item; listing && (item = readdir(listing));) {
    long number = strncmp(item->d_name, "result", 6) ? -1 : strtol(item->d_name + 6, NULL, 10);
    sprintf(path, "%s/result%ld.npy", folder, number);
    if (number >= count && strcmp(strrchr(path, '/') + 1, item->d_name) == 0 &&
        !th_rt_npy_is_among(path, inputs) && unlink(path) != 0 && errno != EISDIR)
      th_rt_npy_exit(1, "cannot remove %s, an earlier run's result: %s", path, strerror(errno));
  }
  if (listing)
    closedir(listing);
}

// ---- Printing. A float that C lacks, or that is not finite, appears as its bits.

static void th_rt_npy_print_number(const th_rt_npy_array *array, const char *at) {
  uint64_t bits = th_rt_npy_load(array, at);
  int bytes = th_rt_npy_word(array);
  float narrow;
  double wide;
  memcpy(&narrow, &bits, sizeof narrow);
  memcpy(&wide, &bits, sizeof wide);
  double value = bytes == 8 ? wide : narrow;
  if (array->kind == 'b')
    fputs(bits ? "true" : "false", stdout);
  else if (array->kind == 'i' || array->kind == 'u')
    printf(array->kind == 'i' ? "%lld" : "%llu", (long long)bits);
  else if (array->kind != 'V' && bytes >= 4 && isfinite(value))
    printf("%.*e", bytes == 8 ? 16 : 8, value);
  else
    printf("0x%0*llX", 2 * bytes, (unsigned long long)bits);
}

// Returns the end of what it printed.
static const char *th_rt_npy_print(const th_rt_npy_array *array, int dimension, const char *at) {
  if (dimension < array->rank) {
    for (int64_t i = 0; i < array->sizes[dimension]; i++) {
      fputs(i ? ", " : "[", stdout);
      at = th_rt_npy_print(array, dimension + 1, at);
    }
    fputs("]", stdout);
    return at;
  }
  fputs(array->kind == 'c' ? "(" : "", stdout);
  th_rt_npy_print_number(array, at);
  if (array->kind == 'c') {
    fputs(",", stdout);
    th_rt_npy_print_number(array, at + array->bytes / 2);
    fputs(")", stdout);
  }
  return at + array->bytes;
}

// ---- The command line

// The value of argv[*next] if that is this flag, with one dash or two. Else NULL.
static const char *th_rt_npy_flag(char **argv, int *next, const char *name) {
  const char *word = argv[*next];
  size_t dashes = strspn(word, "-"), length = strlen(name);
  if (!dashes || strncmp(word + dashes, name, length) != 0)
    return NULL;
  word += dashes + length;
  return *word == '=' ? word + 1 : !*word && argv[*next + 1] ? argv[++*next] : NULL;
}

static uint64_t th_rt_npy_system_seed(void) {
  uint64_t seed;
  FILE *file = fopen("/dev/urandom", "rb");
  if (!file || fread(&seed, sizeof seed, 1, file) != 1)
    seed = (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid();
  if (file)
    fclose(file);
  return seed;
}

// `path` is NULL unless the command line gave one.
static void th_rt_npy_open_weights(const th_rt_npy_program *program, const char *path,
                                   const char *self) {
  const char *slash = strrchr(self, '/');
  int folder = slash ? (int)(slash + 1 - self) : 0;
  size_t size = (size_t)folder + strlen(program->weights_name) + 1;
  char *beside = th_rt_npy_allocate(size);
  snprintf(beside, size, "%.*s%s", folder, self, program->weights_name);
  const char *failure = program->open_weights(path ? path : beside);
  if (failure)
    th_rt_npy_exit(1, "cannot use %s: %s", path ? path : beside, failure);
}

static int th_rt_npy_main(int argc, char **argv, const th_rt_npy_program *program) {
  static const char usage[] = "usage: %s [--input=]FILE.npy... [--output-dir=DIR] [--seed=N]%s";
  int inputs = program->argument_count, count = inputs + program->result_count, given = 0;
  void **buffers = th_rt_npy_allocate((size_t)count * sizeof *buffers);
  const char **paths = th_rt_npy_allocate((size_t)argc * sizeof *paths);
  const char *folder = NULL, *seed = NULL, *weights = NULL;
  for (int i = 1; i < argc; i++) {
    const char *new_weights = program->weights_name ? th_rt_npy_flag(argv, &i, "weights") : NULL;
    if (new_weights) {
      weights = new_weights;
      continue;
    }
    const char *path = argv[i][0] == '-' ? th_rt_npy_flag(argv, &i, "input") : argv[i];
    const char *new_folder = path ? NULL : th_rt_npy_flag(argv, &i, "output-dir");
    folder = new_folder ? new_folder : folder;
    seed = path || new_folder ? seed : th_rt_npy_flag(argv, &i, "seed");
    if (!path && !new_folder && (!seed || !*seed || seed[strspn(seed, "-0123456789")]))
      th_rt_npy_exit(2, usage, argv[0], program->weights_name ? " [--weights=FILE]" : "");
    if (path && given < inputs)
      buffers[given] = th_rt_npy_read(path, &program->arrays[given]);
    if (path)
      paths[given++] = path;
  }
  if (given != inputs)
    th_rt_npy_exit(1, "the program takes %d arguments, but was given %d", inputs, given);
  if (program->weights_name)
    th_rt_npy_open_weights(program, weights, argv[0]);

  const th_rt_npy_array *arrays = program->arrays;
  for (int i = inputs; i < count; i++)
    buffers[i] = th_rt_npy_allocate(th_rt_npy_count(&arrays[i]) * arrays[i].bytes);
  const char *failure = program->call(buffers, th_rt_npy_allocate(program->workspace_size),
                                      seed ? strtoull(seed, NULL, 10) : th_rt_npy_system_seed());
  if (failure)
    th_rt_npy_exit(1, "%s", failure);
  if (folder) {
    folder = *folder ? folder : ".";
    th_rt_npy_save(folder, arrays + inputs, buffers + inputs, count - inputs);
    th_rt_npy_remove_stale(folder, count - inputs, paths);
  }
  for (int i = inputs; i < count && !folder; i++) {
    fputs("dense<", stdout);
    if (th_rt_npy_count(&arrays[i]))
      th_rt_npy_print(&arrays[i], 0, buffers[i]);
    printf("> : %s\n", arrays[i].type);
  }
  if (fflush(stdout) != 0 || ferror(stdout))
    th_rt_npy_exit(1, "cannot print the results: %s", strerror(errno));
  return 0;
}

#endif
