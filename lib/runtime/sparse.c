// Each row of the result is a task, and is summed in the order of its stored values.
#include "runtime/sparse.h"

enum {
  TH_RT_SPARSE_VALUES,
  TH_RT_SPARSE_STARTS,
  TH_RT_SPARSE_COLUMNS,
  TH_RT_SPARSE_DENSE,
  TH_RT_SPARSE_RESULT
};

typedef struct {
  const th_rt_blas_kernels *kernels; // NULL for integers
  const char *values, *starts, *columns, *dense;
  char *result;
  int64_t stored, depth, width; // the dense operand is depth by width
  int64_t index_bytes, bytes;
} th_rt_sparse_job;

// 0 for another type.
static int64_t th_rt_sparse_integer_bytes(const th_rt_buffer_type *type) {
  return strcmp(type->element, "i32") == 0 ? 4 : strcmp(type->element, "i64") == 0 ? 8 : 0;
}

TH_RT_KERNEL int th_rt_is_sparse_product(const th_rt_call_descriptor *descriptor,
                                         const th_rt_buffer *buffers) {
  if (descriptor->operand_count != TH_RT_SPARSE_RESULT || descriptor->result_count != 1)
    return 0;
  const th_rt_buffer_type *values = buffers[TH_RT_SPARSE_VALUES].type;
  const th_rt_buffer_type *starts = buffers[TH_RT_SPARSE_STARTS].type;
  const th_rt_buffer_type *columns = buffers[TH_RT_SPARSE_COLUMNS].type;
  const th_rt_buffer_type *dense = buffers[TH_RT_SPARSE_DENSE].type;
  const th_rt_buffer_type *result = buffers[TH_RT_SPARSE_RESULT].type;
  return (th_rt_sparse_integer_bytes(values) || th_rt_blas_type_named(values->element) >= 0) &&
         strcmp(values->element, dense->element) == 0 &&
         strcmp(values->element, result->element) == 0 && th_rt_sparse_integer_bytes(starts) &&
         strcmp(starts->element, columns->element) == 0 && values->rank == 1 && starts->rank == 1 &&
         columns->rank == 1 && dense->rank == result->rank &&
         (dense->rank == 1 || (dense->rank == 2 && dense->sizes[1] == result->sizes[1])) &&
         values->sizes[0] == columns->sizes[0] && starts->sizes[0] == result->sizes[0] + 1;
}

TH_RT_INLINE int64_t th_rt_sparse_integer(const char *array, int64_t i, int64_t bytes) {
  return bytes == 4 ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

// The row of the dense operand that stored value `i` multiplies, or -1.
TH_RT_INLINE int64_t th_rt_sparse_column(const th_rt_sparse_job *job, int64_t i) {
  int64_t column = th_rt_sparse_integer(job->columns, i, job->index_bytes);
  return (uint64_t)column < (uint64_t)job->depth ? column : -1;
}

static void th_rt_sparse_integer_row(const th_rt_sparse_job *job, char *out, int64_t first,
                                     int64_t end) {
  for (int64_t j = 0; j < job->width; j++) {
    uint64_t sum = 0;
    for (int64_t i = first; i < end; i++) {
      int64_t column = th_rt_sparse_column(job, i);
      if (column >= 0)
        sum += (uint64_t)th_rt_sparse_integer(job->values, i, job->bytes) *
               (uint64_t)th_rt_sparse_integer(job->dense, column * job->width + j, job->bytes);
    }
    if (job->bytes == 4)
      ((uint32_t *)out)[j] = (uint32_t)sum;
    else
      ((uint64_t *)out)[j] = sum;
  }
}

enum { TH_RT_SPARSE_BLOCK = 2048 }; // terms that are summed one after another

// One element of the result, in f64 and by blocks.
TH_RT_INLINE void th_rt_sparse_dot(const th_rt_sparse_job *job, char *out, int64_t j, int64_t first,
                                   int64_t end, int64_t part_bytes, int is_complex) {
  th_rt_complex total = {0, 0};
  for (; first < end; first += TH_RT_SPARSE_BLOCK) {
    th_rt_complex sum = {0, 0};
    for (int64_t i = first; i < th_rt_min(first + TH_RT_SPARSE_BLOCK, end); i++) {
      int64_t column = th_rt_sparse_column(job, i);
      if (column < 0)
        continue;
      th_rt_complex a = th_rt_get_number(job->values, i, part_bytes, is_complex);
      th_rt_complex x =
          th_rt_get_number(job->dense, column * job->width + j, part_bytes, is_complex);
      sum = th_rt_plus(sum, is_complex ? th_rt_times(a, x) : (th_rt_complex){a.re * x.re, 0});
    }
    total = th_rt_plus(total, sum);
  }
  th_rt_set_number(out, j, part_bytes, is_complex, total);
}

// A wide row is a sum of rows of the dense operand, in vectors. A narrow one would leave them
// empty, and one of many terms would drift in f32.
static void th_rt_sparse_float_row(const th_rt_sparse_job *job, char *out, int64_t first,
                                   int64_t end) {
  enum { WIDE = 4 };
  const th_rt_blas_kernels *kernels = job->kernels;
  if (job->width >= WIDE && end - first <= TH_RT_SPARSE_BLOCK) {
    memset(out, 0, (size_t)(job->width * job->bytes));
    for (int64_t i = first; i < end; i++) {
      int64_t column = th_rt_sparse_column(job, i);
      if (column >= 0)
        kernels->add_multiple(
            out, th_rt_get_number(job->values, i, kernels->part_bytes, kernels->is_complex),
            job->dense + column * job->width * job->bytes, job->bytes, job->width);
    }
    return;
  }
  for (int64_t j = 0; j < job->width; j++)
    if (kernels->is_complex)
      th_rt_sparse_dot(job, out, j, first, end, kernels->part_bytes, 1);
    else if (kernels->part_bytes == 4)
      th_rt_sparse_dot(job, out, j, first, end, 4, 0);
    else
      th_rt_sparse_dot(job, out, j, first, end, 8, 0);
}

static void th_rt_sparse_rows(void *closure, int64_t begin, int64_t end) {
  const th_rt_sparse_job *job = closure;
  for (int64_t row = begin; row < end; row++) {
    int64_t first = th_rt_max(th_rt_sparse_integer(job->starts, row, job->index_bytes), 0);
    int64_t last =
        th_rt_min(th_rt_sparse_integer(job->starts, row + 1, job->index_bytes), job->stored);
    char *out = job->result + row * job->width * job->bytes;
    (job->kernels ? th_rt_sparse_float_row : th_rt_sparse_integer_row)(job, out, first,
                                                                       th_rt_max(first, last));
  }
}

TH_RT_KERNEL void th_rt_sparse_product(const th_rt_blas_kernels *kernels, th_rt_env *env,
                                       const th_rt_buffer *buffers) {
  const th_rt_buffer_type *dense = buffers[TH_RT_SPARSE_DENSE].type;
  int type = th_rt_blas_type_named(dense->element);
  th_rt_sparse_job job = {type < 0 ? NULL : &kernels[type],
                          buffers[TH_RT_SPARSE_VALUES].data,
                          buffers[TH_RT_SPARSE_STARTS].data,
                          buffers[TH_RT_SPARSE_COLUMNS].data,
                          buffers[TH_RT_SPARSE_DENSE].data,
                          buffers[TH_RT_SPARSE_RESULT].data,
                          buffers[TH_RT_SPARSE_VALUES].type->sizes[0],
                          dense->sizes[0],
                          dense->rank == 2 ? dense->sizes[1] : 1,
                          th_rt_sparse_integer_bytes(buffers[TH_RT_SPARSE_STARTS].type),
                          type < 0 ? th_rt_sparse_integer_bytes(dense) : kernels[type].bytes};
  int64_t rows = job.width ? buffers[TH_RT_SPARSE_RESULT].type->sizes[0] : 0;
  th_rt_parallel_if_costly(env, th_rt_sparse_rows, &job, rows,
                           (job.stored + rows) * th_rt_min(2 + job.width / 4, 1024));
}
