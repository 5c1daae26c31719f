#include "runtime/narrow_matmul.h"

#include "buffers.h"
#include "kernels.h"
#include "runtime/float_format.h"
#include "runtime/matmul.h"

#include <math.h>
#include <stdlib.h>

#define BF16 TH_RT_FLOAT_FORMAT(8, 7, 127, TH_RT_IEEE)
#define F16 TH_RT_FLOAT_FORMAT(5, 10, 15, TH_RT_IEEE)

static const int small_floats[] = {TH_RT_FLOAT_FORMAT(4, 3, 7, TH_RT_NAN_ALL_ONES),
                                   TH_RT_FLOAT_FORMAT(5, 2, 15, TH_RT_IEEE),
                                   TH_RT_FLOAT_FORMAT(4, 3, 8, TH_RT_NAN_NEGATIVE_ZERO),
                                   TH_RT_FLOAT_FORMAT(2, 1, 1, TH_RT_FINITE),
                                   TH_RT_FLOAT_FORMAT(3, 2, 3, TH_RT_FINITE),
                                   TH_RT_FLOAT_FORMAT(8, 0, 127, TH_RT_POWERS_OF_TWO)};

// Its last element ends where the memory does.
typedef struct {
  th_rt_narrow_matrix layout;
  char *data;
} matrix;

static int64_t one_of(uint64_t *seed, const int64_t *choices, int count) {
  return choices[random_between(seed, 0, count - 1)];
}
#define ONE_OF(seed, ...)                                                                          \
  one_of(seed, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

static int format_of(const th_rt_narrow_matrix *layout) {
  return layout->kind == TH_RT_NARROW_BF16  ? BF16
         : layout->kind == TH_RT_NARROW_F16 ? F16
                                            : (int)layout->float_format;
}

// Floats lie between a half and two, so that they can divide.
static matrix make_matrix(uint64_t *seed, char *end, int64_t kind, int64_t values, int64_t batch,
                          int64_t n, int64_t k) {
  int64_t bytes = values > 1 ? values / 2 : th_rt_max(4 / th_rt_values_per_word(kind), 1),
          gap = ONE_OF(seed, 1, 1, 1, 2);
  k /= values;
  bool along_k = ONE_OF(seed, 0, 1);
  matrix made = {{kind, small_floats[random_between(seed, 0, 2)], bytes, values, n * k * gap,
                  (along_k ? k : 1) * gap, (along_k ? 1 : n) * gap},
                 end - (batch * n * k * gap - gap + 1) * bytes};
  random_fill(seed, made.data, end - made.data);
  for (char *at = made.data; at < end && (kind <= TH_RT_NARROW_F16 || kind == TH_RT_NARROW_F8);
       at += bytes) {
    float value = (float)(1.25 + 0.75 * random_real(seed));
    uint32_t bits = kind ? th_rt_encode_float(format_of(&made.layout), value) : 0;
    memcpy(at, kind ? (void *)&bits : (void *)&value, bytes);
  }
  return made;
}

static float value_at(const matrix *from, int64_t batch, int64_t n, int64_t k) {
  const th_rt_narrow_matrix *layout = &from->layout;
  union {
    uint32_t bits;
    float number;
  } element = {0};
  memcpy(&element,
         from->data + (batch * layout->batch_stride + n * layout->n_stride +
                       k / layout->element_values * layout->k_stride) *
                          layout->element_bytes,
         layout->element_bytes);
  int nibble = (int)(element.bits >> k % layout->element_values * 4 & 15);
  switch (layout->kind) {
  case TH_RT_NARROW_F32: return element.number;
  case TH_RT_NARROW_I8: return (int8_t)element.bits;
  case TH_RT_NARROW_U8: return (float)element.bits;
  case TH_RT_NARROW_I4: return (float)((nibble ^ 8) - 8);
  case TH_RT_NARROW_U4: return (float)nibble;
  default: return th_rt_decode_f32(format_of(layout), element.bits);
  }
}

static float weight_at(const th_rt_narrow_matmul_descriptor *d, const matrix *matrices,
                       int64_t batch, int64_t n, int64_t k) {
  float value = value_at(matrices++, batch, n, k);
  for (int i = 0; i < d->step_count; i++) {
    float operand =
        d->steps[i] <= TH_RT_STEP_DIVIDE ? value_at(matrices++, batch, n, k / d->group) : 0;
    int format = d->steps[i] == TH_RT_STEP_ROUND_TO_BF16 ? BF16 : F16;
    value = d->steps[i] == TH_RT_STEP_ADD        ? value + operand
            : d->steps[i] == TH_RT_STEP_SUBTRACT ? value - operand
            : d->steps[i] == TH_RT_STEP_MULTIPLY ? value * operand
            : d->steps[i] == TH_RT_STEP_DIVIDE
                ? value / operand
                : th_rt_decode_f32(format, th_rt_encode_float(format, value));
  }
  return value;
}

static void multiply(int isa, th_rt_env env, th_rt_narrow_matmul_descriptor d,
                     const matrix *matrices, const float *lhs, float *result) {
  void *packed = malloc(th_rt_narrow_packed_size(&d));
  if (d.rhs_packed)
    KERNEL(isa, th_rt_narrow_matmul_pack)(&env, &d, packed, matrices[0].data);
  KERNEL(isa, th_rt_narrow_matmul)
  (&env, &d, result, lhs, d.rhs_packed ? packed : matrices[0].data, NULL, NULL, NULL, NULL,
   matrices[1].data, matrices[2].data, matrices[3].data);
  free(packed);
}

enum { ROOM = 4 << 20 };

static th_rt_narrow_matmul_descriptor pick_product(uint64_t *seed, char *const *ends,
                                                   matrix *matrices) {
  static const int64_t recipes[][4] = {
      {0},
      {1, TH_RT_STEP_MULTIPLY},
      {2, TH_RT_STEP_SUBTRACT, TH_RT_STEP_MULTIPLY},
      {1, TH_RT_STEP_SUBTRACT},
      {2, TH_RT_STEP_MULTIPLY, TH_RT_STEP_ROUND_TO_BF16},
      {3, TH_RT_STEP_DIVIDE, TH_RT_STEP_ROUND_TO_F16, TH_RT_STEP_ADD}};
  int64_t kind = random_between(seed, TH_RT_NARROW_BF16, TH_RT_NARROW_U4);
  int64_t values = kind >= TH_RT_NARROW_I4 ? ONE_OF(seed, 1, 2, 8) : 1;
  th_rt_narrow_matmul_descriptor d = {ONE_OF(seed, 0, 1), ONE_OF(seed, 1, 1, 2),
                                      ONE_OF(seed, 1, 1, 1, 5, 19), ONE_OF(seed, 1, 9, 16, 70, 130),
                                      .group = values * ONE_OF(seed, 1, 3, 8, 32, 601)};
  d.k = d.group * th_rt_min(ONE_OF(seed, 1, 2, 19, 70), 2400 / d.group + 1);
  d.n = d.k > 2500 ? th_rt_min(d.n, 20) : d.n;
  d.lhs_k_stride = ONE_OF(seed, 1, d.m);
  d.lhs_m_stride = d.lhs_k_stride == 1 ? d.k : 1;
  d.lhs_batch_stride = d.m * d.k;
  matrices[0] = make_matrix(seed, ends[0], kind, values, d.batch, d.n, d.k);
  d.weights = matrices[0].layout;
  const int64_t *recipe = recipes[random_between(seed, 0, COUNT_OF(recipes) - 1)];
  for (int count = 0; d.step_count < recipe[0]; d.step_count++) {
    int64_t step = d.steps[d.step_count] = recipe[1 + d.step_count];
    if (step > TH_RT_STEP_DIVIDE)
      continue;
    kind = random_between(seed, 0, step == TH_RT_STEP_DIVIDE ? TH_RT_NARROW_F16 : TH_RT_NARROW_U4);
    matrices[1 + count] = make_matrix(seed, ends[1 + count], kind, 1, d.batch, d.n, d.k / d.group);
    d.operands[count] = matrices[1 + count].layout;
    count++;
  }
  return d;
}

ISA_TEST(narrow_matmul_agrees_with_widening_first) {
  char *ends[] = {guarded_end(ROOM), guarded_end(ROOM), guarded_end(ROOM), guarded_end(ROOM),
                  guarded_end(ROOM)};
  uint64_t seed = 1;
  for (int trial = 0; trial < 400; trial++) {
    matrix matrices[4] = {0};
    th_rt_narrow_matmul_descriptor d = pick_product(&seed, ends, matrices);
    int64_t count = d.batch * d.m * d.n;
    float *lhs = (float *)ends[3] - d.batch * d.m * d.k, *result = (float *)ends[4] - count,
          *again = result - count;
    for (int64_t i = 0; i < d.batch * d.m * d.k; i++)
      lhs[i] = (float)random_real(&seed);
    multiply(_i, BACKWARDS_ENV, d, matrices, lhs, result);
    multiply(_i, (th_rt_env){.threads = 1}, d, matrices, lhs, again);
    REQUIRE(memcmp(result, again, count * sizeof *result) == 0, "trial %d depends on the threads",
            trial);
    for (int64_t i = 0; i < count; i += 1 + count / 300) {
      int64_t batch = i / d.n / d.m;
      double sum = 0, size = 0;
      for (int64_t k = 0; k < d.k; k++) {
        double term = (double)lhs[batch * d.lhs_batch_stride + i / d.n % d.m * d.lhs_m_stride +
                                  k * d.lhs_k_stride] *
                      weight_at(&d, matrices, batch, i % d.n, k);
        sum += term;
        size += fabs(term);
      }
      REQUIRE(fabs(result[i] - sum) <= 1e-6 * size, "trial %d: element %lld is %g, not %g", trial,
              (long long)i, result[i], sum);
    }
  }
}

ISA_TEST(narrow_matmul_reads_every_small_float) {
  uint8_t codes[256];
  float one = 1, result[256];
  for (int i = 0; i < 256; i++)
    codes[i] = (uint8_t)i;
  for (int f = 0; f < COUNT_OF(small_floats); f++) {
    matrix matrices[4] = {{{TH_RT_NARROW_F8, small_floats[f], 1, 1, 0, 1, 0}, (char *)codes}};
    th_rt_narrow_matmul_descriptor d = {0, 1, 1, 256, 1, .weights = matrices[0].layout, .group = 1};
    multiply(_i, (th_rt_env){.threads = 1}, d, matrices, &one, result);
    for (int i = 0; i < 256; i++) {
      float expected = th_rt_decode_f32(small_floats[f], i);
      REQUIRE(isnan(expected) ? isnan(result[i]) : result[i] == expected,
              "format %d: %d is %g, not %g", f, i, result[i], expected);
    }
  }
}

ISA_TEST(matmul_multiplies_bytes_of_either_sort) {
  char *ends[] = {guarded_end(ROOM), guarded_end(ROOM), guarded_end(ROOM)};
  uint64_t seed = 2;
  for (int trial = 0; trial < 120; trial++) {
    int64_t m = ONE_OF(&seed, 1, 5, 8, 31), n = ONE_OF(&seed, 1, 7, 64, 100),
            k = ONE_OF(&seed, 1, 18, 700);
    bool along_m = trial % 3 == 0;
    uint8_t *lhs = (uint8_t *)ends[0] - 4 * m * k, *rhs = (uint8_t *)ends[1] - 4 * n * k;
    int32_t *result = (int32_t *)ends[2] - m * n;
    random_fill(&seed, lhs, 4 * m * k);
    random_fill(&seed, rhs, 4 * n * k);
    th_rt_matmul_descriptor d = {TH_RT_NUMBER_WORDS + trial % 4, .depth_rank = 1,
                                 .m = {m, k, 0, along_m ? 1 : n}, .n = {n, 0, k, along_m ? m : 1},
                                 .k = {{k, 1, 1, 0}}};
    KERNEL(_i, th_rt_matmul)(&BACKWARDS_ENV, &d, result, lhs, rhs, NULL, NULL, NULL, NULL);
    for (int64_t i = 0; i < m * n; i++) {
      int32_t sum = 0;
      for (int64_t j = 0; j < 4 * k; j++) {
        uint8_t a = lhs[i / n * 4 * k + j], b = rhs[i % n * 4 * k + j];
        sum += (d.type & TH_RT_LHS_IS_SIGNED ? (int8_t)a : a) *
               (d.type & TH_RT_RHS_IS_SIGNED ? (int8_t)b : b);
      }
      REQUIRE(result[i / n * d.m.result_stride + i % n * d.n.result_stride] == sum,
              "trial %d: element %lld", trial, (long long)i);
    }
  }
}
