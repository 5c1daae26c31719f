#include "runtime/matmul.h"

#include "strided_arrays.h"

// The dimensions are [batch, batch, m, k, k] in lhs, [batch, batch, k, k, n] in rhs and
// [batch, batch, m, n] in the result.
typedef struct {
  array lhs, rhs, result;
  epilogue epilogue;
  th_rt_matmul_descriptor descriptor;
} problem;

static problem make_problem(uint64_t *seed, int64_t type, const int64_t *batch, int64_t m,
                            int64_t n, const int64_t *k) {
  problem p = {
      .lhs = make_array(seed, type, 5, (int64_t[]){batch[0], batch[1], m, k[0], k[1]},
                        one_in(seed, 2)),
      .rhs = make_array(seed, type, 5, (int64_t[]){batch[0], batch[1], k[0], k[1], n},
                        one_in(seed, 2)),
      .result = make_array(seed, type, 4, (int64_t[]){batch[0], batch[1], m, n}, one_in(seed, 2))};
  p.epilogue = make_epilogue(seed, &p.result, m, n);
  int64_t *lhs = p.lhs.strides, *rhs = p.rhs.strides, *result = p.result.strides;
  if (one_in(seed, 2))
    rhs[0] = rhs[1] = 0;
  if (one_in(seed, 20))
    lhs[pick(seed, 0, 4)] = 0;
  p.descriptor = (th_rt_matmul_descriptor){
      .type = type,
      .depth_rank = k[1] == 1 ? 1 : 2,
      .batch_rank = 2,
      .m = {m, lhs[2], 0, result[2]},
      .n = {n, 0, rhs[4], result[3]},
      .k = {{k[0], lhs[3], rhs[2], 0}, {k[1], lhs[4], rhs[3], 0}},
      .batch = {{batch[0], lhs[0], rhs[0], result[0]}, {batch[1], lhs[1], rhs[1], result[1]}},
      .epilogue = p.epilogue.steps};
  return p;
}

static void free_problem(problem *p) {
  free(p->lhs.storage);
  free(p->rhs.storage);
  free(p->result.storage);
  free_epilogue(&p->epilogue);
}

static array by_plain_loops(const problem *p) {
  array expected = copy_array(&p->result);
  const th_rt_matmul_axis *k = p->descriptor.k;
  int64_t at[ARRAY_MAX_RANK] = {0};
  for (int64_t left = count_indices(4, expected.sizes); left; left--) {
    int64_t lhs = offset_of(&p->lhs, (int64_t[ARRAY_MAX_RANK]){at[0], at[1], at[2]});
    int64_t rhs = offset_of(&p->rhs, (int64_t[ARRAY_MAX_RANK]){at[0], at[1], 0, 0, at[3]});
    double sum = 0;
    for (int64_t j = 0; j < k[1].size; j++)
      for (int64_t i = 0; i < k[0].size; i++)
        sum += get(&p->lhs, lhs + i * k[0].lhs_stride + j * k[1].lhs_stride) *
               get(&p->rhs, rhs + i * k[0].rhs_stride + j * k[1].rhs_stride);
    int64_t offset = offset_of(&expected, at);
    set(&expected, offset, apply_epilogue(&p->epilogue, sum, at[2], at[3], offset));
    next_index(4, expected.sizes, at);
  }
  return expected;
}

// Packs rhs ahead if asked to and if the product allows it.
static array by_kernel(int isa, th_rt_env env, const problem *p, bool pack) {
  array got = copy_array(&p->result);
  th_rt_matmul_descriptor descriptor = p->descriptor;
  int64_t size = pack ? th_rt_matmul_packed_size(&descriptor) : 0;
  void *packed = size ? malloc(size * th_rt_number_bytes(got.type)) : NULL;
  if (packed)
    KERNEL(isa, th_rt_matmul_pack)(&env, &descriptor, packed, element(&p->rhs, 0));
  descriptor.rhs_packed = packed != NULL;
  KERNEL(isa, th_rt_matmul)
  (&env, &descriptor, element(&got, 0), element(&p->lhs, 0), packed ? packed : element(&p->rhs, 0),
   EPILOGUE_BUFFERS(p->epilogue));
  free(packed);
  return got;
}

// A size beside the edge of a tile, a panel, a slice or a task.
static int64_t pick_size(uint64_t *seed) {
  static const int64_t edges[] = {1,  1,  1,  2,   4,   6,   8,    12,  16,
                                  32, 36, 64, 128, 288, 576, 1024, 4096};
  int64_t edge = edges[pick(seed, 0, sizeof edges / sizeof *edges - 1)];
  return one_in(seed, 60) ? 0 : th_rt_max(1, edge + pick(seed, -1, 1));
}

static problem pick_problem(uint64_t *seed, int64_t type, int64_t least_cost) {
  for (;;) {
    int64_t batch[] = {one_in(seed, 4) ? pick_size(seed) : 1, one_in(seed, 4) ? 3 : 1};
    int64_t k[] = {pick_size(seed), one_in(seed, 5) ? pick(seed, 2, 5) : 1};
    int64_t m = pick_size(seed), n = pick_size(seed);
    int64_t batches = batch[0] * batch[1], depth = k[0] * k[1];
    if (batches * m * n * depth >= least_cost && batches * m * n * depth <= 3000000 &&
        batches * (m * n + (m + n) * depth) <= 400000)
      return make_problem(seed, type, batch, m, n, k);
  }
}

ISA_TEST(matmul_agrees_with_plain_loops) {
  th_rt_pool *pool = th_rt_pool_create(2);
  uint64_t seed = 1;
  for (int trial = 0; trial < 800; trial++) {
    problem p = pick_problem(&seed, trial % 4, 0);
    array expected = by_plain_loops(&p);
    for (int run = 0; run < 3; run++) {
      array got = by_kernel(_i, threaded_env(pool, 1 + (run + trial) % 2), &p, run == 2);
      assert_same(&got, &expected, trial);
      free(got.storage);
    }
    free(expected.storage);
    free_problem(&p);
  }
  th_rt_pool_destroy(pool);
}

ISA_TEST(matmul_rounds_alike_on_any_number_of_threads) {
  th_rt_pool *pool = th_rt_pool_create(2);
  uint64_t seed = 2;
  for (int trial = 0; trial < 60; trial++) {
    problem p = pick_problem(&seed, trial % 2, 200000);
    for (int64_t i = 0; i < p.lhs.length; i++)
      set(&p.lhs, i - p.lhs.origin, (double)pick(&seed, -999, 999) / 997);
    array serial = by_kernel(_i, threaded_env(pool, 1), &p, false);
    array parallel = by_kernel(_i, threaded_env(pool, 2 + trial % 7), &p, false);
    assert_same(&parallel, &serial, trial);
    free(serial.storage);
    free(parallel.storage);
    free_problem(&p);
  }
  th_rt_pool_destroy(pool);
}

ISA_TEST(matmul_wraps_integers) {
  int64_t lhs[] = {INT64_MAX, 3}, rhs[] = {2, INT64_MAX}, result = 0;
  th_rt_matmul_descriptor descriptor = {.type = TH_RT_NUMBER_I64,
                                        .depth_rank = 1,
                                        .m = {.size = 1},
                                        .n = {.size = 1},
                                        .k = {{2, 1, 1, 0}}};
  KERNEL(_i, th_rt_matmul)(&(th_rt_env){0}, &descriptor, &result, lhs, rhs, NULL, NULL, NULL, NULL);
  ck_assert_int_eq(result, INT64_MAX - 4);
}

ISA_TEST(epilogue_keeps_nan_and_signed_zero_and_rounds_each_step) {
  float one = 1, rhs[] = {NAN, 2, 0, 1 + 0x1p-12F}, result[4];
  float scale[] = {1, 1, -1, 1 + 0x1p-12F}, shift[] = {0, 0, -0.0F, -1}, least[] = {0, NAN, 0, 0};
  th_rt_matmul_descriptor descriptor = {
      .type = TH_RT_NUMBER_F32,
      .depth_rank = 1,
      .m = {.size = 1},
      .n = {4, 0, 1, 1},
      .k = {{.size = 1}},
      .epilogue = {3,
                   {{TH_RT_COMBINE_MULTIPLY, TH_RT_EPILOGUE_ALONG_N, 0},
                    {TH_RT_COMBINE_ADD, TH_RT_EPILOGUE_ALONG_N, 1},
                    {TH_RT_COMBINE_MAXIMUM, TH_RT_EPILOGUE_ALONG_N, 2}}}};
  KERNEL(_i, th_rt_matmul)
  (&(th_rt_env){0}, &descriptor, result, &one, rhs, scale, shift, least, NULL);
  ck_assert(isnan(result[0]) && isnan(result[1]));
  ck_assert(result[2] == 0 && !signbit(result[2]));
  ck_assert(result[3] == 0x1p-11F);
}
