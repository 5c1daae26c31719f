#include "kernels.h"

#include "runtime/matmul.h"

// This fails if a list of rows is not sorted.
TEST(finds_every_row_by_its_name) {
  for (int id = 0; id < TH_RT_KERNEL_COUNT; id++)
    ck_assert_msg(th_rt_find_kernel(th_rt_kernels[id].name) == &th_rt_kernels[id],
                  "%s is out of order", th_rt_kernels[id].name);
  ck_assert_ptr_null(th_rt_find_kernel("th_rt_strip_add"));
}

TEST(finds_strips_by_operation_and_type) {
  ck_assert_str_eq(th_rt_find_strip(TH_RT_OP_add, TH_RT_TYPE_f32)->name, "th_rt_strip_add_f32");
  ck_assert_str_eq(th_rt_find_pair(TH_RT_OP_reduce_rows, TH_RT_OP_or, TH_RT_TYPE_i8)->name,
                   "th_rt_strip_reduce_rows_or_i8");
  ck_assert_str_eq(th_rt_find_conversion(TH_RT_TYPE_bool, TH_RT_TYPE_f64)->name,
                   "th_rt_strip_convert_bool_f64");
  ck_assert_ptr_null(th_rt_find_strip(TH_RT_OP_xor, TH_RT_TYPE_f32));
  ck_assert_ptr_null(th_rt_find_strip(TH_RT_OP_add, TH_RT_NO_TYPE));
  ck_assert_ptr_null(th_rt_find_pair(TH_RT_OP_add, TH_RT_NO_OP, TH_RT_TYPE_f32));
  ck_assert_ptr_null(th_rt_find_conversion(TH_RT_TYPE_f32, TH_RT_NO_TYPE));
}

TEST(describes_parameters) {
  const th_rt_kernel *matmul = TH_RT_ROW(matmul);
  ck_assert_int_eq(th_rt_hidden_count(matmul), 1);
  ck_assert_int_eq(matmul->parameters[2].kind, TH_RT_IS_OUTPUT);
  ck_assert_uint_eq(th_rt_descriptor_size(matmul), sizeof(th_rt_matmul_descriptor));
  ck_assert(th_rt_works_on(matmul, TH_RT_TYPE_i32) && !th_rt_works_on(matmul, TH_RT_TYPE_c64));
  ck_assert(th_rt_can_fail(TH_RT_ROW(check)) && !th_rt_can_fail(TH_RT_ROW(profile_begin)));
  ck_assert_int_eq(th_rt_hidden_count(TH_RT_ROW(profile_begin)), 2);
}
