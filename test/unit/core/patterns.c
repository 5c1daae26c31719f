// The pattern drivers and the pass manager, through the public API.
#include "fixture.h"

static const char chain[] = "%0 = \"toy.a\"() : () -> i32\n"
                            "%1 = \"toy.stubborn\"(%0) : (i32) -> i32\n"
                            "\"toy.use\"(%1) : (i32) -> ()";

// Replaces the op by one of the name that is the pattern's data.
static bool rename_op(th_builder *builder, th_op *op) {
  return th_replace(op, TH_BUILD(builder, .name = th_pattern_data(builder),
                                 .operands = th_op_operands(op),
                                 .results = TH_TYPES(th_op_result_type(op, 0))));
}

static bool build_and_decline(th_builder *builder, th_op *op) {
  TH_BUILD_OP(builder, .name = "toy.litter", .operands = th_op_operands(op));
  return th_decline(op, "it has %d operand", th_op_operands(op).count);
}

static bool is_legal(th_op *op, void *data) {
  (void)data;
  return !strcmp(th_op_name(op), "toy.c") || !strcmp(th_op_name(op), "toy.use");
}

static const th_pattern lowering[] = {
    {.name = "toy.a", .rewrite = rename_op, .data = "toy.b"},
    {.name = "toy.b", .rewrite = rename_op, .data = "toy.c"},
    {.name = "toy.stubborn", .rewrite = build_and_decline},
};

static th_pattern_set *set_of(th_context *context, const th_pattern *patterns, int count) {
  th_pattern_set *set = th_pattern_set_create(context, NULL);
  th_pattern_set_add(set, patterns, count);
  return set;
}

TEST(greedy_driver_follows_new_ops_and_erases_litter) {
  fixture self;
  th_pattern_set *set = set_of(set_up(&self), lowering, TH_COUNT(lowering));
  th_op *module = parse(&self, chain);
  ck_assert(th_apply_patterns(module, set, TH_APPLY_ALL));
  ASSERT_CONTAINS(printed(module, 0), "toy.c");
  ck_assert_ptr_null(strstr(printed(module, 0), "toy.litter"));
  th_context_destroy(self.context);
}

TEST(conversion_says_why_an_op_stays) {
  fixture self;
  th_pattern_set *set = set_of(set_up(&self), lowering, TH_COUNT(lowering));
  th_op *module = parse(&self, chain);
  ck_assert(!th_convert(module, set, is_legal));
  ck_assert_str_eq(self.error,
                   "2:6: failed to legalize operation 'toy.stubborn': it has 1 operand");
  ck_assert_ptr_null(strstr(printed(module, 0), "toy.litter"));

  ck_assert(!th_convert(parse(&self, "\"toy.d\"() : () -> ()"), set, is_legal));
  ASSERT_CONTAINS(self.error, "'toy.d': no pattern converts it");
  ck_assert(th_convert(parse(&self, "\"toy.a\"() : () -> i32"), set, is_legal));
  th_context_destroy(self.context);
}

TEST(patterns_that_undo_each_other_are_an_error) {
  static const th_pattern cycle[] = {{.name = "toy.a", .rewrite = rename_op, .data = "toy.b"},
                                     {.name = "toy.b", .rewrite = rename_op, .data = "toy.a"}};
  fixture self;
  th_pattern_set *set = set_of(set_up(&self), cycle, TH_COUNT(cycle));
  ck_assert(!th_apply_patterns(parse(&self, chain), set, 0));
  ASSERT_CONTAINS(self.error, "the patterns undo each other");
  th_context_destroy(self.context);
}

static bool erase_terminator(th_pass *pass, th_op *function) {
  (void)pass;
  th_op_erase(th_block_last(th_op_body(function, 0)));
  return true;
}

TEST(verify_each_catches_a_broken_pass) {
  static const th_pass_def broken = {"broken", .run = erase_terminator, .anchor = "func.func"};
  fixture self;
  ck_assert(th_pass_register(set_up(&self), &broken));
  th_pass_manager *manager = th_pass_manager_create(self.context);
  ck_assert(th_pass_manager_add(manager, "broken"));
  ck_assert(th_pass_manager_run(manager, parse(&self, "func.func @f() { return }")));
  th_pass_manager_set_verify_each(manager, true);
  ck_assert(!th_pass_manager_run(manager, parse(&self, "func.func @f() { return }")));
  ASSERT_CONTAINS(self.error, "empty block");
  th_context_destroy(self.context);
}

TEST(a_pipeline_that_names_itself_is_refused) {
  static const th_pass_def loop = {"loop", .pipeline = "loop"}, twin = {"loop", .pipeline = ""};
  fixture self;
  ck_assert(th_pass_register(set_up(&self), &loop) && th_pass_register(self.context, &loop));
  ck_assert(!th_pass_register(self.context, &twin));
  ck_assert(!th_run_pipeline(parse(&self, ""), "loop"));
  ASSERT_CONTAINS(self.error, "nested more than 100 deep");
  th_context_destroy(self.context);
}
