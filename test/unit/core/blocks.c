// Edges, dominance, splitting blocks, and the uses of symbols.
#include "lang.h"

static const char diamond[] = "lang.func @f(%p: i1, %x: i32) -> i32 {\n"
                              "  lang.branch %p, ^left, ^join(%x : i32) {entry}\n"
                              "^left:\n"
                              "  %y = lang.add %x, %x {left} : i32\n"
                              "  lang.goto ^join(%y : i32) {jump}\n"
                              "^dead:\n"
                              "  lang.goto ^join(%x : i32) {dead}\n"
                              "^join(%z: i32):\n"
                              "  lang.return {join} %z : i32\n"
                              "}";

static int count_edges(th_block *block) {
  int count = 0;
  TH_EACH_PREDECESSOR (edge, block) {
    ck_assert_ptr_eq(th_op_successors(edge.op).at[edge.index], block);
    count++;
  }
  return count;
}

TEST(edges_follow_changes_to_branches) {
  fixture self;
  set_up_lang(&self);
  th_op *module = parse_valid(&self, diamond), *entry = marked(module, "entry");
  th_block *left = th_op_block(marked(module, "left")), *join = th_op_block(marked(module, "join"));
  ck_assert_int_eq(count_edges(th_op_block(entry)), 0);
  ck_assert_int_eq(count_edges(join), 3);
  th_block_erase(th_op_block(marked(module, "dead")));
  ck_assert_int_eq(count_edges(join), 2);

  th_op_set_successor(entry, 0, join);
  th_op_set_successor_operands(entry, 0, th_op_successor_operands(entry, 1));
  ck_assert_int_eq(count_edges(left), 0);
  ck_assert_int_eq(count_edges(join), 3);
  ck_assert(th_op_verify(module));
  ASSERT_CONTAINS(printed(module, 0), "lang.branch %arg0, ^bb2(%arg1 : i32), ^bb2(%arg1 : i32)");
  th_context_destroy(self.context);
}

TEST(only_what_lies_on_every_way_dominates) {
  fixture self;
  th_dominance *dominance = th_dominance_create(set_up_lang(&self));
  th_op *module = parse_valid(&self, diamond), *sum = marked(module, "left");
  th_block *entry = th_op_block(marked(module, "entry")), *left = th_op_block(sum);
  th_block *join = th_op_block(marked(module, "join")), *dead = th_op_block(marked(module, "dead"));
  ck_assert(th_block_dominates(dominance, entry, join) &&
            th_block_dominates(dominance, join, join));
  ck_assert(!th_block_dominates(dominance, left, join));
  ck_assert_ptr_eq(th_block_dominator(dominance, join), entry);
  ck_assert(!th_block_dominator(dominance, entry) && !th_block_dominator(dominance, dead));
  ck_assert(th_block_is_reachable(dominance, left) && !th_block_is_reachable(dominance, dead));
  ck_assert(th_value_dominates(dominance, th_op_result(sum, 0), marked(module, "jump")));
  ck_assert(!th_value_dominates(dominance, th_op_result(sum, 0), sum));
  ck_assert(!th_value_dominates(dominance, th_op_result(sum, 0), marked(module, "join")));
  th_dominance_destroy(dominance);
  th_context_destroy(self.context);
}

TEST(splitting_a_block_moves_its_tail) {
  fixture self;
  th_builder *builder = th_builder_create(set_up_lang(&self));
  th_op *module = parse_valid(&self, diamond), *sum = marked(module, "left");
  th_block *tail = th_block_split(th_after(sum));
  ck_assert_ptr_eq(th_block_next(th_op_block(sum)), tail);
  ck_assert_ptr_eq(th_block_first(tail), marked(module, "jump"));
  ck_assert(!th_op_verify(module));
  th_builder_set_place(builder, th_after(sum));
  TH_BUILD_OP(builder, .name = "lang.goto", .successors = {&tail, 1});
  ck_assert(th_op_verify(module));
  th_context_destroy(self.context);
}

TEST(references_are_found_and_renamed_at_any_depth) {
  fixture self;
  th_context *context = set_up_lang(&self);
  th_op *module = parse_valid(&self, "module @m attributes {outer} {\n"
                                     "  lang.func private @f() attributes {inner}\n"
                                     "  lang.call @f() {first} : () -> ()\n"
                                     "}\n"
                                     "lang.func private @f()\n"
                                     "lang.call @f() : () -> ()\n"
                                     "lang.here {second = [{deep = @m::@f}]}");
  th_op *symbol = marked(module, "inner"), *user = th_symbol_next_user(symbol, module, NULL);
  ck_assert_ptr_eq(user, marked(module, "first"));
  user = th_symbol_next_user(symbol, module, user);
  ck_assert_ptr_eq(user, marked(module, "second"));
  ck_assert_ptr_null(th_symbol_next_user(symbol, module, user));

  th_symbol_replace_uses(symbol, module, th_attr_get_string(context, "g"));
  th_op_set_attr(symbol, "sym_name", th_attr_get_string(context, "g"));
  th_symbol_replace_uses(marked(module, "outer"), module, th_attr_get_string(context, "n"));
  ck_assert(th_op_verify(module));
  ASSERT_CONTAINS(printed(module, 0), "lang.call @g() {first}");
  ASSERT_CONTAINS(printed(module, 0), "lang.call @f() :");
  ASSERT_CONTAINS(printed(module, 0), "deep = @n::@g");
  th_context_destroy(context);
}
