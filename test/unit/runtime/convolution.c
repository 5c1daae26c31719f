#include "runtime/convolution.h"

#include "strided_arrays.h"

// Before any shuffling of strides, the spatial dimensions come first, then the batch (in rhs, the
// input features) and the features.
typedef struct {
  array lhs, rhs, result;
  epilogue epilogue;
  th_rt_convolution_descriptor descriptor;
} problem;

static th_rt_convolution_descriptor pick_shape(uint64_t *seed, int64_t type) {
  for (;;) {
    int64_t groups = one_in(seed, 2) ? 1 : pick(seed, 2, 35);
    bool of_batch = one_in(seed, 3), narrow = groups > 1 && !one_in(seed, 4);
    th_rt_convolution_descriptor d = {
        .type = type,
        .feature_groups = of_batch ? 1 : groups,
        .batch_groups = of_batch ? groups : 1,
        .batch = pick(seed, !one_in(seed, 10), 3),
        .input_features = one_in(seed, narrow ? 1 + one_in(seed, 3) : 4) ? 1 : pick(seed, 0, 70),
        .output_features =
            groups * (one_in(seed, narrow ? 2 : 8) ? 1 : pick(seed, 0, narrow ? 5 : 140)),
        .spatial_rank = one_in(seed, 2) ? 2 : pick(seed, 0, TH_RT_CONVOLUTION_MAX_SPATIAL_RANK)};
    double taps = (double)d.input_features + 1, results = (double)(d.output_features + 1),
           inputs = taps * (double)groups;
    for (int64_t i = 0; i < d.spatial_rank; i++) {
      th_rt_window_dimension w =
          make_window(seed, pick(seed, 0, d.spatial_rank > 2 ? 5 : 40), true);
      d.spatial[i] = (th_rt_convolution_dimension){w, 0, one_in(seed, 3)};
      taps *= (double)w.window_size;
      results *= (double)(w.result_size + 1);
      inputs *= (double)(w.input_size + 1);
    }
    if (taps * results < 1.5e6 && inputs < 1e5)
      return d;
  }
}

static problem pick_problem(uint64_t *seed, int64_t type) {
  th_rt_convolution_descriptor d = pick_shape(seed, type);
  int64_t rank = d.spatial_rank, lhs[ARRAY_MAX_RANK], rhs[ARRAY_MAX_RANK], result[ARRAY_MAX_RANK];
  for (int64_t i = 0; i < rank; i++) {
    lhs[i] = d.spatial[i].window.input_size;
    rhs[i] = d.spatial[i].window.window_size;
    result[i] = d.spatial[i].window.result_size;
  }
  lhs[rank] = d.batch * d.batch_groups;
  lhs[rank + 1] = d.input_features * d.feature_groups;
  rhs[rank] = d.input_features;
  result[rank] = d.batch;
  rhs[rank + 1] = result[rank + 1] = d.output_features;
  bool plain = one_in(seed, 3);
  problem p = {.lhs = make_array(seed, type, rank + 2, lhs, plain),
               .rhs = make_array(seed, type, rank + 2, rhs, plain),
               .result = make_array(seed, type, rank + 2, result, plain)};
  if (type <= TH_RT_NUMBER_F64 && p.rhs.length && one_in(seed, 8))
    set(&p.rhs, 0, INFINITY);
  p.epilogue = make_epilogue(seed, &p.result, -1, d.output_features);
  for (int64_t i = 0; i < rank; i++) {
    d.spatial[i].window.input_stride = p.lhs.strides[i];
    d.spatial[i].rhs_stride = p.rhs.strides[i];
    d.spatial[i].window.result_stride = p.result.strides[i];
  }
  d.lhs_batch_stride = p.lhs.strides[rank];
  d.lhs_feature_stride = p.lhs.strides[rank + 1];
  d.rhs_input_stride = p.rhs.strides[rank];
  d.rhs_output_stride = p.rhs.strides[rank + 1];
  d.result_batch_stride = p.result.strides[rank];
  d.result_feature_stride = p.result.strides[rank + 1];
  d.epilogue = p.epilogue.steps;
  p.descriptor = d;
  return p;
}

static double sum_window(const problem *p, const int64_t *at) {
  const th_rt_convolution_descriptor *d = &p->descriptor;
  int64_t rank = d->spatial_rank, feature = at[rank + 1], tap[ARRAY_MAX_RANK] = {0};
  int64_t group = feature / (d->output_features / (d->feature_groups * d->batch_groups));
  int64_t batch = at[rank] + (d->batch_groups > 1 ? group * d->batch : 0);
  int64_t first_input = d->feature_groups > 1 ? group * d->input_features : 0;
  double sum = 0;
  for (int64_t left = count_indices(rank, p->rhs.sizes); left; left--) {
    int64_t lhs = batch * d->lhs_batch_stride + first_input * d->lhs_feature_stride;
    int64_t rhs = feature * d->rhs_output_stride;
    bool inside = true;
    for (int64_t i = 0; i < rank; i++) {
      const th_rt_window_dimension *w = &d->spatial[i].window;
      int64_t index =
          window_index(w, at[i], d->spatial[i].reversed ? w->window_size - 1 - tap[i] : tap[i]);
      inside &= index >= 0;
      lhs += index * w->input_stride;
      rhs += tap[i] * d->spatial[i].rhs_stride;
    }
    for (int64_t i = 0; i < d->input_features; i++)
      sum += (inside ? get(&p->lhs, lhs + i * d->lhs_feature_stride) : 0) *
             get(&p->rhs, rhs + i * d->rhs_input_stride);
    next_index(rank, p->rhs.sizes, tap);
  }
  return sum;
}

static array by_plain_loops(const problem *p) {
  array expected = copy_array(&p->result);
  int64_t at[ARRAY_MAX_RANK] = {0}, rank = expected.rank;
  for (int64_t left = count_indices(rank, expected.sizes); left; left--) {
    int64_t offset = offset_of(&expected, at);
    set(&expected, offset,
        apply_epilogue(&p->epilogue, sum_window(p, at), 0, at[rank - 1], offset));
    next_index(rank, expected.sizes, at);
  }
  return expected;
}

// Packs rhs ahead if asked to and if the convolution allows it.
static array by_kernel(int isa, th_rt_env env, const problem *p, bool pack) {
  array got = copy_array(&p->result);
  th_rt_convolution_descriptor descriptor = p->descriptor;
  int64_t size = pack ? th_rt_convolution_packed_size(&descriptor) : 0;
  void *packed = size ? malloc(size * th_rt_number_bytes(got.type)) : NULL;
  if (packed)
    KERNEL(isa, th_rt_convolution_pack)(&env, &descriptor, packed, element(&p->rhs, 0));
  descriptor.rhs_packed = packed != NULL;
  KERNEL(isa, th_rt_convolution)
  (&env, &descriptor, element(&got, 0), element(&p->lhs, 0), packed ? packed : element(&p->rhs, 0),
   EPILOGUE_BUFFERS(p->epilogue));
  free(packed);
  return got;
}

ISA_TEST(convolution_agrees_with_plain_loops) {
  th_rt_pool *pool = th_rt_pool_create(2);
  uint64_t seed = 3;
  for (int trial = 0; trial < 1200; trial++) {
    problem p = pick_problem(&seed, one_in(&seed, 2) ? TH_RT_NUMBER_F32 : trial % 4);
    array expected = by_plain_loops(&p);
    for (int run = 0; run < 3; run++) {
      array got = by_kernel(_i, threaded_env(pool, 1 + (run + trial) % 2), &p, run == 2);
      assert_same(&got, &expected, trial);
      free(got.storage);
    }
    free(expected.storage);
    free(p.lhs.storage);
    free(p.rhs.storage);
    free(p.result.storage);
    free_epilogue(&p.epilogue);
  }
  th_rt_pool_destroy(pool);
}
