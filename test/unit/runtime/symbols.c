#include "kernels.h"

#include <math.h>

ISA_TEST(finds_libm_in_both_precisions) {
  ck_assert_double_eq(KERNEL(_i, hypot)(3, 4), 5);
  ck_assert_float_eq(KERNEL(_i, floorf)(-1.5f), -2);
}

ISA_TEST(matches_whole_names_only) {
  ck_assert(th_rt_lookup(_i, "th_rt_parallel_for"));
  ck_assert(!th_rt_lookup(_i, "th_rt_parallel_fo"));
  ck_assert(!th_rt_lookup(_i, "th_rt_parallel_for_"));
  ck_assert(!th_rt_lookup(_i, ""));
}

TEST(converts_large_unsigned_numbers_for_tcc) {
  double (*to_double)(uint64_t) = (double (*)(uint64_t))th_rt_lookup(0, "__floatundidf");
  uint64_t (*from_float)(float) = (uint64_t(*)(float))th_rt_lookup(0, "__fixunssfdi");
  ck_assert_double_eq(to_double(UINT64_MAX), 0x1p64);
  ck_assert_uint_eq(from_float(0x1p63f), UINT64_C(1) << 63);
}
