// Interning, the order of ops, their uses, and copies of them.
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

TEST(a_cloned_region_branches_among_its_own_blocks) {
  fixture self;
  set_up(&self);
  th_op *module = parse(&self, "\"a.loop\"() ({ \"a.go\"()[^one] : () -> ()\n"
                               "^one: \"a.go\"()[^two] : () -> ()\n"
                               "^two: \"a.stop\"() : () -> () }) : () -> ()");
  th_op *loop = th_block_first(th_op_body(module, 0));
  th_region *original = th_op_regions(loop).at[0], *copy = th_region_clone(original, NULL);
  ck_assert(th_region_parent(original) == loop && !th_region_parent(copy));
  th_op *first = th_block_first(th_region_first(copy));
  th_block *one = th_block_next(th_region_first(copy));
  ck_assert_ptr_eq(th_op_successors(first).at[0], one);

  th_op_set_successor(th_block_first(th_op_body(loop, 0)), 0, one);
  ck_assert(!th_op_verify(module));
  ASSERT_CONTAINS(self.error, "branches to a block of another region");
  th_context_destroy(self.context);
}
END_TEST

TEST(an_error_goes_to_the_text_unless_the_location_names_a_file) {
  fixture self;
  th_context *context = set_up(&self);
  th_op *op = th_block_first(th_op_body(parse(&self, "\n  \"a.op\"() : () -> ()"), 0));
  th_position read = th_loc_position(th_op_loc(op));
  ck_assert(read.line == 2 && read.column == 3);
  ck_assert_str_eq(th_attr_string(read.file), "test.mlir");

  th_attr *name = th_loc_get_name(th_attr_get_string(context, "relu"), NULL);
  th_op_set_loc(op, name);
  th_op_error(op, "is wrong");
  ck_assert_str_eq(self.error, "2:3: 'a.op' op is wrong");

  th_attr *file = th_loc_get_file((th_position){th_attr_get_string(context, "f.py"), 7, 1, 7, 1});
  th_op_set_loc(op,
                th_loc_get_fused(context, TH_ATTRS(name, th_loc_get_call_site(name, file)), NULL));
  self.error[0] = '\0';
  th_op_error(op, "is wrong");
  ck_assert_str_eq(self.error, "7:1: 'a.op' op is wrong");
  th_context_destroy(context);
}
END_TEST

static bool mark(th_pass *pass, th_op *op) {
  th_op_set_attr(op, th_pass_definition(pass)->data, th_attr_get_unit(th_pass_context(pass)));
  return true;
}

TEST(a_pass_reads_the_data_of_its_row) {
  static const th_pass_def marker = {"mark", "Mark the op", .run = mark, .data = "a.seen"};
  fixture self;
  ck_assert(th_pass_register(set_up(&self), &marker));
  th_op *module = parse(&self, caller);
  ck_assert(th_run_pipeline(module, "mark") && th_op_attr(module, "a.seen"));
  th_context_destroy(self.context);
}
END_TEST
