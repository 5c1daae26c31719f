// Types as XLA shapes.
#include "../core/fixture.h"

static const char *const CASES[][2] = {
    {"i1", "pred[]"},
    {"ui4", "u4[]"},
    {"complex<f64>", "c128[]"},
    {"vector<2x4xbf16>", "bf16[2,4]{1,0}"},
    {"tensor<0xf8E4M3FN>", "f8e4m3fn[0]{0}"},
    {"tuple<i8, tuple<>>", "(s8[], ())"},
    {"memref<2x3x4xf32, strided<[3, 1, 6], offset: 9>>", "f32[2,3,4]{1,0,2}"},
    {"memref<2x1x3xf32, strided<[3, 100, 1]>>", "f32[2,1,3]{2,0,1}"},
    {"memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", "f32[2,3]{0,1}"},
    {"memref<2x3xf32, affine_map<(i, j)[s] -> (i + j * 2 + s)>>", "f32[2,3]{0,1}"},
    {"memref<2x3xvector<4xi8>, strided<[1, 2]>>", "s8[2,3,4]{2,0,1}"},

    {"index", "index is not one of XLA's primitive types"},
    {"tuple<tensor<2xcomplex<f16>>>", "tensor<2xcomplex<f16>> has no XLA shape"},
    {"tensor<*xf32>", "it has no rank"},
    {"memref<3x?xf32>", "dimension 1 has no static size"},
    {"memref<2x3xf32, strided<[4, 1]>>", "dimension 0 has stride 4"},
    {"memref<2x3xf32, strided<[?, 1]>>", "dimension 0 has no static stride"},
    {"memref<4xf32, affine_map<(i) -> (i floordiv 2)>>", "constant stride"},
    {"() -> ()", "only numbers"},
};

LOOP_TEST(finds_the_shape_or_says_why_not, TH_COUNT(CASES)) {
  fixture state;
  th_type *type = th_type_parse(set_up(&state), text_of(CASES[_i][0]), "type");
  th_xla_shape *shape = th_xla_shape_from_type(type, NULL, NULL, NULL);
  if (shape)
    ck_assert_str_eq(th_xla_shape_str(shape), CASES[_i][1]);
  else
    ASSERT_CONTAINS(state.error, CASES[_i][1]);
  th_context_destroy(state.context);
}

static th_xla_shape *column_major(void *calls, th_xla_shape *array) {
  ++*(int *)calls;
  return th_xla_shape_create_array(th_xla_shape_element(array), th_xla_shape_dimensions(array),
                                   TH_INTS(0, 1));
}

TEST(a_hook_chooses_each_array) {
  fixture state;
  int calls = 0;
  th_type *type =
      th_type_parse(set_up(&state), text_of("tuple<tensor<2x3xf32>, vector<4x5xi1>>"), "type");
  th_xla_shape *shape = th_xla_shape_from_type(type, NULL, column_major, &calls);
  ck_assert_str_eq(th_xla_shape_str(shape), "(f32[2,3]{0,1}, pred[4,5]{0,1})");
  ck_assert_int_eq(calls, 2);
  ck_assert(th_xla_shape_kind(shape) == TH_XLA_TUPLE && th_xla_shape_member_count(shape) == 2);
  th_xla_shape *second = th_xla_shape_member(shape, 1);
  ck_assert(th_xla_shape_kind(second) == TH_XLA_ARRAY);
  ck_assert_str_eq(th_ints_str(state.context, th_xla_shape_minor_to_major(second)), "[0, 1]");

  type = th_type_parse(state.context, text_of("tensor<2xf32>"), "type");
  ck_assert_ptr_null(th_xla_shape_from_type(type, NULL, column_major, &calls));
  ASSERT_CONTAINS(state.error, "the layout [0, 1]");
  th_context_destroy(state.context);
}
