// The main() of a standalone program. It reads a .npy file for each argument, and prints the
// results or saves them, as tinyhlo-run does. The program ends soon after, so nothing is freed.
#ifndef TINYHLO_RUNTIME_NPY_MAIN_H
#define TINYHLO_RUNTIME_NPY_MAIN_H

#include "runtime/kernel.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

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
} th_rt_npy_program;

enum { TH_RT_NPY_ALIGNMENT = 64, TH_RT_NPY_MAX_HEADER = 1 << 16 };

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
static void th_rt_npy_arrange(const char *header, const th_rt_npy_array *array, const char *stored,
                              char *data) {
  int is_fortran = *th_rt_npy_field(header, "fortran_order") == 'T';
  int swap = *th_rt_npy_field(header, "descr") == '>' ? th_rt_npy_word(array) - 1 : 0;
  for (size_t i = 0, count = th_rt_npy_count(array); i < count; i++) {
    char *element = data + (is_fortran ? th_rt_npy_transposed(array, i) : i) * array->bytes;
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
  size_t size = th_rt_npy_count(array) * array->bytes;
  char *stored = th_rt_npy_allocate(size), *data = th_rt_npy_allocate(size);
  if (fread(stored, 1, size, file) != size)
    th_rt_npy_exit(1, "%s is truncated: its elements should take %zu bytes", path, size);
  fclose(file);
  th_rt_npy_arrange(header, array, stored, data);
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

// Each file gets its name only when all are whole.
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
  for (int i = 0; i < count && !error; i++) {
    sprintf(draft, "%s/.result%d.part", folder, i);
    error = th_rt_npy_write(draft, &arrays[i], buffers[i]) ? 0 : errno;
  }
  for (int i = 0; i < count; i++) {
    sprintf(draft, "%s/.result%d.part", folder, i);
    sprintf(path, "%s/result%d.npy", folder, i);
    if (!error && rename(draft, path) != 0)
      error = errno;
    remove(draft);
  }
  if (error)
    th_rt_npy_exit(1, "cannot write the results to %s: %s", folder, strerror(error));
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

static int th_rt_npy_main(int argc, char **argv, const th_rt_npy_program *program) {
  static const char usage[] = "usage: %s [--input=]FILE.npy... [--output-dir=DIR] [--seed=N]";
  int inputs = program->argument_count, count = inputs + program->result_count, given = 0;
  void **buffers = th_rt_npy_allocate((size_t)count * sizeof *buffers);
  const char *folder = NULL, *seed = "0";
  for (int i = 1; i < argc; i++) {
    const char *path = argv[i][0] == '-' ? th_rt_npy_flag(argv, &i, "input") : argv[i];
    const char *new_folder = path ? NULL : th_rt_npy_flag(argv, &i, "output-dir");
    folder = new_folder ? new_folder : folder;
    seed = path || new_folder ? seed : th_rt_npy_flag(argv, &i, "seed");
    if (!seed || !*seed || seed[strspn(seed, "-0123456789")])
      th_rt_npy_exit(2, usage, argv[0]);
    if (path && given < inputs)
      buffers[given] = th_rt_npy_read(path, &program->arrays[given]);
    given += path != NULL;
  }
  if (given != inputs)
    th_rt_npy_exit(1, "the program takes %d arguments, but was given %d", inputs, given);

  const th_rt_npy_array *arrays = program->arrays;
  for (int i = inputs; i < count; i++)
    buffers[i] = th_rt_npy_allocate(th_rt_npy_count(&arrays[i]) * arrays[i].bytes);
  const char *failure =
      program->call(buffers, th_rt_npy_allocate(program->workspace_size), strtoull(seed, NULL, 10));
  if (failure)
    th_rt_npy_exit(1, "%s", failure);
  if (folder)
    th_rt_npy_save(*folder ? folder : ".", arrays + inputs, buffers + inputs, count - inputs);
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
