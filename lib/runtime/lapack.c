// Matches a call's buffers against its routine's signature, and runs the routine on each matrix of
// the batch.
#include "runtime/lapack.h"

#include "runtime/check.h"
#include "runtime/lapack_routines.h"
#include "runtime/sparse.h"

#include <limits.h>
#include <stdlib.h>

// ---- Understanding a call

typedef struct th_rt_lapack_plan {
  const th_rt_lapack_routine *routine;
  th_rt_lapack_job job;
  int type; // TH_RT_BLAS_...
  int64_t batch_rank, batch;
  int64_t steps[TH_RT_LAPACK_MAX_BUFFERS]; // the bytes of each buffer that one matrix has
  int copy_of[TH_RT_LAPACK_MAX_BUFFERS];   // an operand's number, or -1
  // The scratch has a slot of work arrays for each matrix that may be worked on at once.
  int64_t work_bytes, real_work_bytes, slot_bytes, slots;
} th_rt_lapack_plan;

TH_RT_KERNEL int th_rt_is_lapack_target(const char *name) {
  char letter;
  return th_rt_find_lapack_routine(name, &letter) || strcmp(name, TH_RT_SPARSE_TARGET) == 0;
}

TH_RT_KERNEL int th_rt_target_needs_fortran(const char *name) {
  char letter;
  const th_rt_lapack_routine *routine = th_rt_find_lapack_routine(name, &letter);
  return routine && routine->fortran;
}

static int th_rt_read_lapack_options(th_rt_lapack_plan *plan,
                                     const th_rt_call_descriptor *descriptor) {
  for (int i = 0; i < TH_RT_LAPACK_MAX_OPTIONS && plan->routine->options[i]; i++) {
    const char *option = plan->routine->options[i], *mark = option + strcspn(option, "=?");
    char name[16] = {0}, *end = NULL;
    memcpy(name, option, (size_t)(mark - option));
    const char *value = th_rt_call_option(descriptor, name);
    long code = value ? strtol(value, &end, 10) : 0;
    if (value && end != value && *mark == '?')
      code = (unsigned char)mark[code ? 1 : 2];
    if (code < 'A' || code > 'Z' || !strchr(mark, (int)code))
      return 0;
    plan->job.options[i] = (char)code;
  }
  return 1;
}

// Takes m, n, p and q from the operands, whose sizes are checked afterwards.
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
      job->p = *letter == 'p' || *letter == 'r' ? size : job->p;
      job->q = *letter == 'q' ? size : job->q;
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
  case 'q': return size == job->q;
  case 'r': return size <= th_rt_min(option == 'L' ? job->m : job->n, job->q);
  case 'a': return size == (option == 'L' ? job->m : job->n);
  case 'u': return option == 'N' || size == (option == 'A' ? job->m : job->k);
  case 'v': return option == 'N' || size == (option == 'A' ? job->n : job->k);
  default: return size == job->n;
  }
}

// Matches buffer `index` against one entry of the signature.
static int th_rt_match_lapack_buffer(th_rt_lapack_plan *plan, const th_rt_buffer *buffers,
                                     int index, const char *entry) {
  const th_rt_buffer_type *type = buffers[index].type;
  int is_complex = *entry == 'C' || (*entry == 'T' && plan->job.is_complex);
  const char *element =
      *entry == 'I' ? "i32" : th_rt_blas_type_name(2 * is_complex + (plan->job.part_bytes == 8));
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

static int64_t th_rt_whole_cache_lines(int64_t bytes) { return th_rt_divide_up(bytes, 64) * 64; }

// Fails if a work array is beyond the reach of LAPACK's integers.
static int th_rt_size_lapack_work(th_rt_lapack_plan *plan,
                                  const th_rt_call_descriptor *descriptor) {
  enum { MOST_SLOTS = 64, LARGEST_SQUARE = 1 << 20 };
  th_rt_lapack_job *job = &plan->job;
  plan->slots = plan->batch;
  if (!plan->routine->work)
    return 1;
  if (job->k > LARGEST_SQUARE) // so that no count overflows
    return 0;
  th_rt_lapack_work work = plan->routine->work(job);
  int64_t numbers = work.numbers + 1, reals = job->is_complex * work.reals + 1;
  if (numbers > INT_MAX || reals > INT_MAX)
    return 0;
  job->work_count = (int)numbers;
  job->real_work_count = (int)reals;
  job->integer_work_count = (int)work.integers;
  plan->work_bytes = th_rt_whole_cache_lines(numbers * job->part_bytes << job->is_complex);
  plan->real_work_bytes = th_rt_whole_cache_lines(reals * job->part_bytes);
  plan->slot_bytes =
      plan->work_bytes + plan->real_work_bytes + th_rt_whole_cache_lines(4 * work.integers);
  const char *budget = th_rt_call_option(descriptor, TH_RT_BATCH_SCRATCH_OPTION);
  int64_t fitting = budget ? strtol(budget, NULL, 10) / plan->slot_bytes : 0;
  plan->slots = th_rt_min(th_rt_min(plan->batch, MOST_SLOTS), th_rt_max(fitting, 1));
  return 1;
}

static int th_rt_plan_lapack(th_rt_lapack_plan *plan, const th_rt_call_descriptor *descriptor,
                             const th_rt_buffer *buffers) {
  char letter;
  memset(plan, 0, sizeof *plan);
  plan->routine = th_rt_find_lapack_routine(descriptor->text, &letter);
  if (!plan->routine || !descriptor->operand_count || !th_rt_read_lapack_options(plan, descriptor))
    return 0;
  plan->type = th_rt_blas_type_named(buffers[0].type->element);
  if (plan->type < 0 || (letter && letter != "sdcz"[plan->type]))
    return 0;
  plan->job.fortran = plan->routine->fortran;
  plan->job.is_complex = plan->type >= TH_RT_BLAS_C64;
  plan->job.part_bytes = plan->type % 2 ? 8 : 4;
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
  plan->batch = th_rt_max((int64_t)batch, 0);
  return index == count && th_rt_size_lapack_work(plan, descriptor);
}

TH_RT_KERNEL int64_t th_rt_lapack_scratch_bytes(const th_rt_call_descriptor *descriptor,
                                                const th_rt_buffer *buffers) {
  th_rt_lapack_plan plan;
  if (strcmp(descriptor->text, TH_RT_SPARSE_TARGET) == 0)
    return th_rt_is_sparse_product(descriptor, buffers) ? 0 : -1;
  return th_rt_plan_lapack(&plan, descriptor, buffers) ? plan.slots * plan.slot_bytes : -1;
}

// ---- Running it

typedef struct {
  th_rt_lapack_plan plan;
  const th_rt_call_descriptor *descriptor;
  const th_rt_buffer *buffers;
  char *scratch;
} th_rt_lapack_call;

static void th_rt_run_lapack_job(const th_rt_lapack_call *call, th_rt_lapack_job *job,
                                 int64_t matrix) {
  const th_rt_lapack_plan *plan = &call->plan;
  const th_rt_call_descriptor *descriptor = call->descriptor;
  for (int i = 0; i < descriptor->operand_count; i++)
    job->in[i] = (char *)call->buffers[i].data + matrix * plan->steps[i];
  for (int i = 0; i < descriptor->result_count; i++) {
    int64_t index = descriptor->operand_count + i, step = plan->steps[index];
    job->out[i] = (char *)call->buffers[index].data + matrix * step;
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

// A task is a slot's share of the batch. Tasks that run one after another use the first one's slot.
static void th_rt_lapack_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_lapack_call *call = closure;
  const th_rt_lapack_plan *plan = &call->plan;
  th_rt_lapack_job job = plan->job;
  if (plan->slot_bytes) {
    job.work = call->scratch + begin * plan->slot_bytes;
    job.real_work = job.work + plan->work_bytes;
    job.integer_work = job.real_work + plan->real_work_bytes;
  }
  int64_t last = th_rt_share(plan->batch, plan->slots, end);
  for (int64_t matrix = th_rt_share(plan->batch, plan->slots, begin);
       matrix < last && !th_rt_is_stopping(job.blas.env); matrix++)
    th_rt_run_lapack_job(call, &job, matrix);
}

// Threads take whole matrices, unless there are too few, and each is large enough to be shared. The
// results are the same either way.
static int th_rt_shares_batch(const th_rt_lapack_plan *plan, const th_rt_env *env) {
  enum { CALL_COST = 200, SHARED_COST = 1 << 25 };
  const th_rt_lapack_job *job = &plan->job;
  double order =
      job->options[0] == 'R' ? job->n : job->m; // of a solve's or a product's other matrix
  double cost = (double)job->m * job->n * (job->fortran ? 8.0 * job->k : order / 4 + 4) + CALL_COST;
  if ((job->fortran && !TH_RT_FORTRAN_IS_PRIVATE) ||
      (plan->slots < env->threads && cost > SHARED_COST))
    return 0;
  return cost * (double)plan->batch >= TH_RT_PARALLEL_COST;
}

TH_RT_KERNEL void th_rt_run_lapack(const th_rt_blas_kernels *kernels, th_rt_env *env, int64_t site,
                                   const th_rt_call_descriptor *descriptor,
                                   const th_rt_buffer *buffers, void *scratch) {
  th_rt_lapack_call call;
  if (env->failed_site)
    return;
  if (strcmp(descriptor->text, TH_RT_SPARSE_TARGET) == 0 &&
      th_rt_is_sparse_product(descriptor, buffers)) {
    th_rt_sparse_product(kernels, env, buffers);
    return;
  }
  if (!th_rt_plan_lapack(&call.plan, descriptor, buffers) ||
      (call.plan.job.fortran && !TH_RT_HAS_FORTRAN)) {
    th_rt_fail(env, site, "this program has no routine for the call's target and operands");
    return;
  }
  call.plan.job.blas = (th_rt_blas){env, &kernels[call.plan.type]};
  call.descriptor = descriptor;
  call.buffers = buffers;
  call.scratch = scratch;
  if (th_rt_shares_batch(&call.plan, env))
    th_rt_parallel_for(env, th_rt_lapack_tasks, &call, call.plan.slots);
  else if (call.plan.slots)
    th_rt_lapack_tasks(&call, 0, call.plan.slots);
}
