// Matches a call's buffers against its routine's signature, finds the routine in the system's
// library, and runs it on each matrix of the batch.
#include "runtime/lapack.h"

#include "runtime/check.h"
#include "runtime/lapack_routines.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// ---- The library

#ifdef TH_RT_STANDALONE

// clang-format off
#define TH_RT_REAL_TYPES(X, name) X(s##name##_) X(d##name##_)
#define TH_RT_COMPLEX_TYPES(X, name) X(c##name##_) X(z##name##_)
#define TH_RT_ALL_TYPES(X, name) TH_RT_REAL_TYPES(X, name) TH_RT_COMPLEX_TYPES(X, name)
#define TH_RT_LAPACK_SYMBOLS(X) \
  TH_RT_ALL_TYPES(X, potrf) TH_RT_ALL_TYPES(X, getrf) TH_RT_ALL_TYPES(X, trsm) \
  TH_RT_ALL_TYPES(X, gtsv) TH_RT_ALL_TYPES(X, geqrf) TH_RT_ALL_TYPES(X, geqp3) \
  TH_RT_ALL_TYPES(X, gehrd) TH_RT_ALL_TYPES(X, gees) TH_RT_ALL_TYPES(X, geev) \
  TH_RT_ALL_TYPES(X, gesdd) TH_RT_ALL_TYPES(X, gesvd) \
  TH_RT_REAL_TYPES(X, orgqr) TH_RT_REAL_TYPES(X, sytrd) TH_RT_REAL_TYPES(X, syevd) \
  TH_RT_COMPLEX_TYPES(X, ungqr) TH_RT_COMPLEX_TYPES(X, hetrd) TH_RT_COMPLEX_TYPES(X, heevd)
#define TH_RT_DECLARE_FORTRAN(name) th_rt_function name;
#define TH_RT_LIST_FORTRAN(name) {#name, name},
TH_RT_LAPACK_SYMBOLS(TH_RT_DECLARE_FORTRAN)
// clang-format on

static th_rt_function *th_rt_load_lapack(const char *symbol) {
  static const struct th_rt_fortran_routine {
    const char *name;
    th_rt_function *address;
  } linked[] = {TH_RT_LAPACK_SYMBOLS(TH_RT_LIST_FORTRAN){NULL, NULL}};
  const struct th_rt_fortran_routine *entry = linked;
  while (entry->name && strcmp(entry->name, symbol) != 0)
    entry++;
  return entry->address;
}

#else

#include <dlfcn.h>

// The library stays loaded, so opening it again only looks it up.
static th_rt_function *th_rt_load_lapack(const char *symbol) {
  void *library = dlopen("liblapack.so.3", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    return NULL;
  th_rt_function *routine;
  void *address = dlsym(library, symbol);
  memcpy(&routine, &address, sizeof routine);
  dlclose(library);
  return routine;
}

#endif

// ---- Understanding a call

typedef struct th_rt_lapack_plan {
  const th_rt_lapack_routine *routine;
  th_rt_lapack_job job;
  int64_t batch_rank, batch;
  int64_t steps[TH_RT_LAPACK_MAX_BUFFERS]; // the bytes of each buffer that one matrix has
  int copy_of[TH_RT_LAPACK_MAX_BUFFERS];   // an operand's number, or -1
  int64_t work_bytes, real_work_bytes, integer_work_bytes;
} th_rt_lapack_plan;

// The "spotrf" of "lapack_spotrf_ffi".
static const char *th_rt_lapack_stem(const char *target) { return target + strlen("lapack_"); }

static const th_rt_lapack_routine *th_rt_routine_of_target(const char *target) {
  if (strncmp(target, "lapack_", strlen("lapack_")) != 0)
    return NULL;
  const char *stem = th_rt_lapack_stem(target), *end = strchr(stem, '_');
  return end && strcmp(end, "_ffi") == 0 ? th_rt_find_lapack_routine(stem, (size_t)(end - stem))
                                         : NULL;
}

TH_RT_KERNEL int th_rt_is_lapack_target(const char *name) {
  return th_rt_routine_of_target(name) != NULL;
}

static int th_rt_read_lapack_options(th_rt_lapack_plan *plan,
                                     const th_rt_call_descriptor *descriptor) {
  for (int i = 0; i < TH_RT_LAPACK_MAX_OPTIONS && plan->routine->options[i]; i++) {
    const char *option = plan->routine->options[i], *choices = strchr(option, '=') + 1;
    char name[16] = {0};
    memcpy(name, option, (size_t)(choices - 1 - option));
    const char *value = th_rt_call_option(descriptor, name);
    long code = value ? strtol(value, NULL, 10) : 0;
    if (code < 'A' || code > 'Z' || !strchr(choices, (int)code))
      return 0;
    plan->job.options[i] = (char)code;
  }
  return 1;
}

// Takes m, n and p from the operands, whose sizes are checked afterwards.
static void th_rt_read_lapack_sizes(th_rt_lapack_plan *plan, const th_rt_buffer *buffers,
                                    int64_t operand_count) {
  th_rt_lapack_job *job = &plan->job;
  const char *letter = plan->routine->signature;
  plan->batch_rank = buffers[0].type->rank - (int64_t)(strcspn(letter, " ") - 1);
  for (int64_t i = 0; i < operand_count && *letter != '>' && plan->batch_rank >= 0; i++, letter++)
    for (int64_t d = plan->batch_rank; *++letter != ' '; d++) {
      int size = d < buffers[i].type->rank ? (int)th_rt_min(buffers[i].type->sizes[d], INT_MAX) : 0;
      job->m = *letter == 'm' || *letter == 's' ? size : job->m;
      job->n = *letter == 'n' || *letter == 's' ? size : job->n;
      job->p = *letter == 'p' ? size : job->p;
    }
  job->k = (int)th_rt_min(job->m, job->n);
  job->rows = (int)th_rt_max(job->m, 1);
}

static int th_rt_is_lapack_size(const th_rt_lapack_job *job, char letter, int64_t size) {
  char option = job->options[0];
  switch (letter) {
  case 'm': return size == job->m;
  case 'k': return size == job->k;
  case 'j': return size == th_rt_max(job->n - 1, 0);
  case 'p': return size <= job->k;
  case 'a': return size == (option == 'L' ? job->m : job->n);
  case 'u': return option == 'N' || size == (option == 'A' ? job->m : job->k);
  case 'v': return option == 'N' || size == (option == 'A' ? job->n : job->k);
  default: return size == job->n;
  }
}

// Matches buffer `index` against one entry of the signature.
static int th_rt_match_lapack_buffer(th_rt_lapack_plan *plan, const th_rt_buffer *buffers,
                                     int index, const char *entry) {
  static const char *const FLOATS[2][2] = {{"f32", "f64"}, {"complex<f32>", "complex<f64>"}};
  const th_rt_buffer_type *type = buffers[index].type;
  int is_complex = *entry == 'C' || (*entry == 'T' && plan->job.is_complex);
  const char *element = *entry == 'I' ? "i32" : FLOATS[is_complex][plan->job.part_bytes == 8];
  int64_t rank = plan->batch_rank + (int64_t)strcspn(entry + 1, " 0123456789");
  if (strcmp(type->element, element) != 0 || type->rank != rank ||
      memcmp(type->sizes, buffers[0].type->sizes, (size_t)plan->batch_rank * sizeof(int64_t)) != 0)
    return 0;
  uint64_t step = *entry++ == 'I' ? 4 : (uint64_t)plan->job.part_bytes << is_complex;
  for (int64_t d = plan->batch_rank; d < rank; step *= (uint64_t)type->sizes[d++])
    if (!th_rt_is_lapack_size(&plan->job, *entry++, type->sizes[d]))
      return 0;
  plan->steps[index] = (int64_t)step;
  plan->copy_of[index] = *entry >= '0' && *entry <= '9' ? *entry - '0' : -1;
  return 1;
}

// Enough for the blocked form of every routine, and within the reach of LAPACK's integers.
static int th_rt_size_lapack_work(th_rt_lapack_plan *plan) {
  enum { BLOCK = 64 };
  th_rt_lapack_job *job = &plan->job;
  if (plan->routine->work == TH_RT_NO_WORK)
    return 1;
  int64_t k = plan->routine->work == TH_RT_SQUARES_OF_WORK ? job->k : 0;
  int64_t edges = (int64_t)job->m + job->n, panels = (edges + 2 * BLOCK) * BLOCK;
  if (k > INT_MAX / 8 || panels + 4 * k * k > INT_MAX)
    return 0;
  job->work_count = (int)(panels + 4 * k * k);
  plan->work_bytes = (int64_t)job->work_count * job->part_bytes << job->is_complex;
  plan->real_work_bytes = job->is_complex * (8 * edges + 8 + 3 * k * edges) * job->part_bytes;
  plan->integer_work_bytes = (8 * (int64_t)job->k + 8) * 4;
  return 1;
}

static int th_rt_plan_lapack(th_rt_lapack_plan *plan, const th_rt_call_descriptor *descriptor,
                             const th_rt_buffer *buffers) {
  memset(plan, 0, sizeof *plan);
  plan->routine = th_rt_routine_of_target(descriptor->text);
  if (!plan->routine || !descriptor->operand_count || !th_rt_read_lapack_options(plan, descriptor))
    return 0;
  char letter = *th_rt_lapack_stem(descriptor->text);
  plan->job.is_complex = letter == 'c' || letter == 'z';
  plan->job.part_bytes = letter == 'd' || letter == 'z' ? 8 : 4;
  th_rt_read_lapack_sizes(plan, buffers, descriptor->operand_count);
  if (plan->batch_rank < 0)
    return 0;

  int index = 0, count = (int)(descriptor->operand_count + descriptor->result_count);
  for (const char *entry = plan->routine->signature; *entry; entry += *entry == ' ') {
    if (*entry == '>' ? index != descriptor->operand_count
                      : index == count || !th_rt_match_lapack_buffer(plan, buffers, index++, entry))
      return 0;
    entry += strcspn(entry, " ");
  }
  for (int i = 0; i < index; i++)
    if (plan->copy_of[i] >= 0 && plan->steps[i] != plan->steps[plan->copy_of[i]])
      return 0;
  uint64_t batch = 1; // may wrap only if the buffers are empty
  for (int64_t d = 0; d < plan->batch_rank; d++)
    batch *= (uint64_t)buffers[0].type->sizes[d];
  plan->batch = (int64_t)batch;
  return index == count && th_rt_size_lapack_work(plan);
}

TH_RT_KERNEL int64_t th_rt_lapack_scratch_bytes(const th_rt_call_descriptor *descriptor,
                                                const th_rt_buffer *buffers) {
  th_rt_lapack_plan plan;
  if (!th_rt_plan_lapack(&plan, descriptor, buffers))
    return -1;
  return plan.work_bytes + plan.real_work_bytes + plan.integer_work_bytes;
}

// ---- Running it

static void th_rt_run_lapack_job(th_rt_lapack_plan *plan, const th_rt_call_descriptor *descriptor,
                                 const th_rt_buffer *buffers, int64_t matrix) {
  th_rt_lapack_job *job = &plan->job;
  for (int i = 0; i < descriptor->operand_count; i++)
    job->in[i] = (char *)buffers[i].data + matrix * plan->steps[i];
  for (int i = 0; i < descriptor->result_count; i++) {
    int64_t index = descriptor->operand_count + i, step = plan->steps[index];
    job->out[i] = (char *)buffers[index].data + matrix * step;
    if (step && plan->copy_of[index] >= 0)
      memmove(job->out[i], job->in[plan->copy_of[index]], (size_t)step);
    else if (step)
      memset(job->out[i], 0, (size_t)step);
  }
  job->info = 0;
  plan->routine->call(job);
  const char *signature = plan->routine->signature;
  if (signature[strlen(signature) - 1] == 'I')
    memcpy(job->out[descriptor->result_count - 1], &job->info, sizeof job->info);
}

TH_RT_KERNEL void th_rt_lapack(th_rt_env *env, int64_t site,
                               const th_rt_call_descriptor *descriptor, const th_rt_buffer *buffers,
                               void *scratch) {
  th_rt_lapack_plan plan;
  if (env->failed_site || !th_rt_plan_lapack(&plan, descriptor, buffers))
    return;
  char symbol[16] = {0};
  const char *stem = th_rt_lapack_stem(descriptor->text);
  memcpy(symbol, stem, strcspn(stem, "_") + 1);
  plan.job.routine = th_rt_load_lapack(symbol);
  if (!plan.job.routine) {
    char message[sizeof env->failure];
    snprintf(message, sizeof message,
             "custom call '%s' needs %s from LAPACK (liblapack.so.3), which could not be loaded; "
             "install it, on Debian or Ubuntu with: apt install libopenblas0",
             descriptor->text, symbol);
    th_rt_fail(env, site, message);
    return;
  }
  plan.job.work = scratch;
  plan.job.real_work = plan.job.work + plan.work_bytes;
  plan.job.integer_work = plan.job.real_work + plan.real_work_bytes;
  for (int64_t matrix = 0; matrix < plan.batch; matrix++)
    th_rt_run_lapack_job(&plan, descriptor, buffers, matrix);
}
