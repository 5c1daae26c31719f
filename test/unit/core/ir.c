#include "fixture.h"

TEST(equal_types_and_attributes_are_one_pointer) {
  fixture self;
  th_context *context = set_up(&self);
  th_type *i8 = th_type_get_int(context, 8), *pair = th_type_get_tensor(TH_INTS(2), i8);
  ck_assert_ptr_eq(pair, th_type_parse(context, text_of("tensor<2xi8>"), "type"));
  ck_assert_ptr_eq(th_attr_get_integer(i8, 255), th_attr_get_integer(i8, -1));
  ck_assert_ptr_eq(th_attr_get_dense_ints(pair, TH_INTS(3, 3)),
                   th_attr_get_splat(pair, th_attr_get_integer(i8, 3)));
  th_attr *one = th_attr_get_i64(context, 1), *two = th_attr_get_i64(context, 2);
  th_named_attrs entries =
      TH_NAMED_ATTRS(th_named("b", one), th_named("a", one), th_named("b", two));
  ck_assert_str_eq(th_attr_str(th_attr_get_dictionary(context, entries)),
                   "{a = 1 : i64, b = 2 : i64}");
  th_context_destroy(context);
}
END_TEST

TEST(integer_lists_read_alike_in_every_encoding) {
  static const char *const lists[] = {"array<i64: 4, 4>", "array<i32: 4, 4>", "[4, 4]",
                                      "dense<4> : tensor<2xi64>"};
  fixture self;
  th_context *context = set_up(&self);
  for (int i = 0; i < TH_COUNT(lists); i++) {
    th_ints ints = th_attr_ints(th_attr_parse(context, text_of(lists[i]), "list"));
    ck_assert_str_eq(th_ints_str(context, ints), "[4, 4]");
  }
  th_context_destroy(context);
}
END_TEST

TEST(ops_stay_ordered_through_many_insertions) {
  fixture self;
  th_context *context = set_up(&self);
  th_block *block = th_block_create(context, (th_types){0});
  th_builder *builder = th_builder_create(context);
  th_builder_set_place(builder, th_at_end(block));
  for (int i = 0; i < 3000; i++) {
    th_op *op = TH_BUILD_OP(builder, .name = "any.op");
    th_builder_set_place(builder, i % 3 ? th_before(op) : th_after(op));
  }
  int ordered = 0;
  TH_EACH_OP (op, block)
    ordered += th_op_next(op) && th_op_is_before(op, th_op_next(op));
  ck_assert_int_eq(ordered, 2999);
  th_builder_destroy(builder);
  th_context_destroy(context);
}
END_TEST

static const char caller[] = "func.func @f(%x: i32) -> i32 {\n"
                             "  %y = call @f(%x) : (i32) -> i32\n"
                             "  return %y : i32\n"
                             "}";

TEST(replacing_an_op_moves_its_uses) {
  fixture self;
  set_up(&self);
  th_op *module = parse(&self, caller);
  th_block *body = th_op_body(th_block_first(th_op_body(module, 0)), 0);
  th_op *call = th_block_first(body);
  th_op_replace(call, th_block_arguments(body));
  ck_assert(th_op_is_erased(call) && th_op_verify(module));
  ck_assert_ptr_eq(th_value_only_user(th_block_argument(body, 0)), th_block_last(body));
  ck_assert_str_eq(printed(th_block_last(body), 0), "func.return %arg0 : i32\n");
  th_context_destroy(self.context);
}
END_TEST

TEST(a_clone_prints_alike_and_can_take_a_new_name) {
  fixture self;
  th_context *context = set_up(&self);
  th_op *module = parse(&self, caller), *function = th_block_first(th_op_body(module, 0));
  th_builder *builder = th_builder_create(context);
  th_op *copy = th_op_clone(builder, function, NULL);
  ck_assert_str_eq(printed(copy, 0), printed(function, 0));
  th_attr *name = th_symbol_unique_name(module, "f");
  th_op_set_attr(copy, "sym_name", name);
  th_op_move(copy, th_after(function));
  ck_assert(th_op_verify(module));
  ck_assert_ptr_eq(th_symbol_lookup(module, name), copy);
  th_op_erase(copy);
  ck_assert_ptr_null(th_symbol_lookup(module, name));
  th_builder_destroy(builder);
  th_context_destroy(context);
}
END_TEST
