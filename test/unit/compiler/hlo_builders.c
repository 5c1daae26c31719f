// The typed builders, and the accessors that read back what they made, in each spelling.
#include "dialects/hlo/hlo.h"
#include "support/ints.h"
#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>

static const char *const spellings[] = {"stablehlo", "mhlo", "xla_hlo"};

typedef struct {
  th_context *context;
  th_builder *builder;
  th_type *f32;
  int error_count;
  char error[256];
} fixture;

static void record(void *data, th_severity severity, th_attr *location, const char *message) {
  (void)severity, (void)location;
  fixture *self = data;
  self->error_count++;
  snprintf(self->error, sizeof self->error, "%s", message);
}

static void start(fixture *self, int spelling) {
  *self = (fixture){.context = th_context_create()};
  ck_assert(th_register_all(self->context));
  th_context_set_handler(self->context, record, self);
  self->builder = th_builder_create(self->context);
  th_builder_set_dialect(self->builder, th_dialect_find(self->context, spellings[spelling]));
  th_builder_set_place(self->builder, th_at_end(th_block_create(self->context, (th_types){0})));
  self->f32 = th_type_get_float(self->context, TH_F32);
}

static th_value *ones(fixture *self, th_ints shape) {
  return th_hlo_splat(self->builder, th_type_get_tensor(shape, self->f32), 1);
}

static const char *type_of(th_value *value) {
  return value ? th_type_str(th_value_type(value)) : "nothing";
}

LOOP_TEST(infers_along_a_chain, TH_COUNT(spellings)) {
  fixture self;
  start(&self, _i);
  th_builder *builder = self.builder;
  th_value *scalar = ones(&self, (th_ints){0}), *x = ones(&self, TH_INTS(2, 3));
  x = th_hlo_transpose(builder, x, TH_INTS(1, 0));
  x = th_hlo_pad(builder, x, scalar, TH_INTS(1, 0), (th_ints){0}, TH_INTS(0, 2));
  ck_assert_str_eq(type_of(x), "tensor<4x4xf32>");
  x = th_hlo_slice(builder, x, TH_INTS(0, 1), TH_INTS(4, 4), (th_ints){0});
  th_hlo_dot_dims dims = {.lhs_contracting = TH_INTS(0), .rhs_contracting = TH_INTS(0)};
  x = th_hlo_dot_general(builder, x, x, &dims, th_type_get_float(self.context, TH_F64));
  ck_assert_str_eq(type_of(x), "tensor<3x3xf64>");
  ck_assert(th_ints_equal(th_hlo_dot_dims_of(th_value_op(x)).rhs_contracting, TH_INTS(0)));
  x = th_hlo_bitcast_convert(builder, x, self.f32);
  x = th_hlo_reduce(builder, TH_HLO_MAXIMUM, x, scalar, TH_INTS(1));
  ck_assert_int_eq(th_hlo_region_kind(th_op_regions(th_value_op(x)).at[0]), TH_HLO_MAXIMUM);
  x = th_hlo_compare(builder, TH_HLO_LE, x, x);
  ck_assert_str_eq(type_of(x), "tensor<3x2xi1>");
  ck_assert_int_eq(th_hlo_direction_of(th_value_op(x)), TH_HLO_LE);
  ck_assert_str_eq(th_dialect_name(th_op_dialect(th_value_op(x))), spellings[_i]);
  th_context_destroy(self.context);
}
END_TEST

LOOP_TEST(same_padding_accounts_for_dilation, TH_COUNT(spellings)) {
  fixture self;
  start(&self, _i);
  th_hlo_window window = {.sizes = TH_INTS(3, 2),
                          .strides = TH_INTS(2, 1),
                          .base_dilations = TH_INTS(1, 2),
                          .window_dilations = TH_INTS(2, 1),
                          .same_padding = true};
  th_value *pooled = th_hlo_reduce_window(self.builder, TH_HLO_ADD, ones(&self, TH_INTS(10, 4)),
                                          ones(&self, (th_ints){0}), &window);
  ck_assert_str_eq(type_of(pooled), "tensor<5x7xf32>");
  window = th_hlo_window_of(th_value_op(pooled));
  ck_assert(th_ints_equal(window.padding_low, TH_INTS(1, 0)));
  ck_assert(th_ints_equal(window.padding_high, TH_INTS(2, 1)));
  th_context_destroy(self.context);
}
END_TEST

LOOP_TEST(reads_back_a_convolution, TH_COUNT(spellings)) {
  fixture self;
  start(&self, _i);
  th_hlo_conv_dims dims = {0, 3, TH_INTS(2, 1), 2, 3, TH_INTS(0, 1), 0, 1, TH_INTS(2, 3), 2, 0};
  th_value *result = th_hlo_convolution(self.builder, ones(&self, TH_INTS(1, 9, 5, 4)),
                                        ones(&self, TH_INTS(2, 3, 2, 6)), &dims,
                                        &(th_hlo_window){.reversed = 2}, NULL);
  ck_assert_str_eq(type_of(result), "tensor<1x6x4x7xf32>");
  th_hlo_window window = th_hlo_window_of(th_value_op(result));
  ck_assert(th_ints_equal(window.sizes, TH_INTS(2, 3)));
  ck_assert(th_ints_equal(window.strides, TH_INTS(1, 1)));
  ck_assert(th_ints_equal(window.padding_high, TH_INTS(0, 0)));
  ck_assert_int_eq(window.reversed, 2);
  dims = th_hlo_conv_dims_of(th_value_op(result));
  ck_assert(th_ints_equal(dims.input_spatial, TH_INTS(2, 1)));
  ck_assert_int_eq(dims.batch_groups, 1);
  th_context_destroy(self.context);
}
END_TEST

TEST(a_failure_is_reported_once_and_leaves_its_mark) {
  fixture self;
  start(&self, 0);
  th_value *x = ones(&self, TH_INTS(2, 3)), *wrong = th_hlo_reshape(self.builder, x, TH_INTS(5));
  wrong = th_hlo_convert(self.builder, th_hlo_binary(self.builder, TH_HLO_ADD, x, wrong), self.f32);
  ck_assert_ptr_null(th_hlo_reduce(self.builder, TH_HLO_ADD, wrong, x, TH_INTS(0)));
  ck_assert_int_eq(self.error_count, 1);
  ck_assert_ptr_nonnull(strstr(self.error, "reshape_c2"));
  th_op *mark = th_op_next(th_value_op(x));
  ck_assert_str_eq(th_op_name(mark), "builtin.failed_build");
  ck_assert_ptr_null(th_op_next(mark));
  th_context_destroy(self.context);
}
END_TEST

TEST(splats_saturate_and_show_through_broadcasts) {
  static const struct {
    double given;
    int64_t stored;
  } cases[] = {{300, 127}, {-INFINITY, -128}, {-2.9, -2}, {NAN, 0}};
  fixture self;
  start(&self, 0);
  th_type *type = th_type_get_tensor((th_ints){0}, th_type_get_int(self.context, 8));
  for (int i = 0; i < TH_COUNT(cases); i++) {
    th_value *splat = th_hlo_splat(self.builder, type, cases[i].given);
    splat = th_hlo_broadcast_in_dim(self.builder, splat, TH_INTS(4), (th_ints){0});
    ck_assert_int_eq(th_attr_int_at(th_hlo_splat_of(splat), 0), cases[i].stored);
  }
  th_context_destroy(self.context);
}
END_TEST
