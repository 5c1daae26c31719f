// Building modules and functions without text.
#include "fixture.h"

typedef struct {
  fixture base;
  th_builder *builder;
  th_op *module, *function;
} built;

// Leaves the builder inside @swap(i1, index).
static void start(built *self) {
  th_context *context = set_up(&self->base);
  self->builder = th_builder_create(context);
  self->module = th_module_create(context);
  self->function =
      th_func_create(self->builder, self->module, "swap",
                     TH_TYPES(th_type_get_int(context, 1), th_type_get_index(context)));
}

TEST(a_return_decides_the_result_types) {
  built self;
  start(&self);
  th_value *first = th_func_argument(self.function, 0),
           *second = th_func_argument(self.function, 1);
  ck_assert(th_func_return(self.builder, TH_VALUES(second, first)));
  ck_assert(th_op_verify(self.module));
  ASSERT_CONTAINS(printed(self.module, 0), "@swap(%arg0: i1, %arg1: index) -> (index, i1) {\n"
                                           "    return %arg1, %arg0 : index, i1");
  th_context_destroy(self.base.context);
}

TEST(argument_attributes_are_added_replaced_and_removed) {
  built self;
  start(&self);
  th_context *context = self.base.context;
  th_func_return(self.builder, (th_values){0});
  th_func_set_argument_attr(self.function, 0, "my.gone", th_attr_get_unit(context));
  th_func_set_argument_attr(self.function, 1, "my.b", th_attr_get_i64(context, 1));
  th_func_set_argument_attr(self.function, 1, "my.a", th_attr_get_unit(context));
  th_func_set_argument_attr(self.function, 1, "my.b", th_attr_get_i64(context, 2));
  th_func_set_argument_attr(self.function, 0, "my.gone", NULL);
  ck_assert(th_op_verify(self.module));
  ASSERT_CONTAINS(printed(self.module, 0), "(%arg0: i1, %arg1: index {my.a, my.b = 2 : i64})");
  th_context_destroy(context);
}

TEST(a_return_needs_values_and_a_function) {
  built self;
  start(&self);
  ck_assert_ptr_null(th_func_return(self.builder, TH_VALUES(NULL)));
  ASSERT_CONTAINS(self.base.error, "cannot build 'func.return': operand #0 is NULL");
  self.base.error[0] = '\0';
  th_builder_set_place(self.builder, th_after(self.function));
  ck_assert_ptr_null(th_func_return(self.builder, (th_values){0}));
  ASSERT_CONTAINS(self.base.error, "the builder is not directly in a function");
  th_context_destroy(self.base.context);
}

TEST(verifying_notices_a_change_since_the_last_time) {
  built self;
  start(&self);
  th_op *end = th_func_return(self.builder, (th_values){0});
  ck_assert(th_op_verify(self.module) && th_op_verify(self.module));
  th_op_erase(end);
  ck_assert(!th_op_verify(self.module) && !th_op_verify(self.module));
  th_context_destroy(self.base.context);
}
