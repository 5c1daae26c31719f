// A build that fails says why, and leaves a program that the verifier refuses.
#include "lang.h"

static const char *const errors[] = {
    "'lang.nothing'",
    "no registered dialect has an op of kind",
    "cannot build 'lang.add': operand #1 is NULL",
    "cannot build 'lang.cast': result type #0 is NULL",
    "'lang.get' op does not infer its result types; give them in `.results`",
    "region #0 belongs to another op",
};

static th_value *build_wrongly(th_builder *builder, th_op *function, int which) {
  th_value *x = th_func_argument(function, 0);
  switch (which) {
  case 0: return TH_BUILD(builder, .name = "lang.nothing");
  case 1: return TH_BUILD(builder, .kind = TH_KINDS_USER + 7);
  case 2: return TH_BUILD(builder, .name = "lang.add", .operands = TH_VALUES(x, NULL));
  case 3:
    return TH_BUILD(builder, .name = "lang.cast", .operands = TH_VALUES(x),
                    .results = TH_TYPES(NULL));
  case 4: return TH_BUILD(builder, .name = "lang.get", .operands = TH_VALUES(x));
  default:
    return TH_BUILD(builder, .name = "lang.repeat", .operands = TH_VALUES(x),
                    .regions = th_op_regions(function));
  }
}

LOOP_TEST(a_failed_build_reports_and_never_verifies, TH_COUNT(errors)) {
  fixture self;
  th_builder *builder = th_builder_create(set_up_lang(&self));
  th_op *module = parse_valid(&self, "func.func @f(%x: i32) { return {end} }");
  th_builder_set_place(builder, th_before(marked(module, "end")));
  ck_assert_ptr_null(build_wrongly(builder, marked(module, "function_type"), _i));
  ASSERT_CONTAINS(self.error, errors[_i]);
  self.error[0] = '\0';
  ck_assert(!th_op_verify(module));
  ASSERT_CONTAINS(self.error, "an op is missing here, because building it failed");
  th_context_destroy(self.context);
}
END_TEST

static bool ignore_a_failure(th_builder *builder, th_op *op) {
  TH_BUILD(builder, .name = "lang.add", .operands = TH_VALUES(NULL, NULL));
  th_op_erase(op);
  return true;
}

TEST(a_pattern_cannot_succeed_with_an_op_missing) {
  static const th_pattern pattern = {.name = "lang.here", TH_REWRITE(ignore_a_failure)};
  fixture self;
  th_pattern_set *set = th_pattern_set_create(set_up_lang(&self), NULL);
  th_pattern_set_add(set, &pattern, 1);
  ck_assert(!th_apply_patterns(parse_valid(&self, "lang.here"), set, 0));
  ASSERT_CONTAINS(self.error, "pattern 'ignore_a_failure' succeeded, but");
  th_context_destroy(self.context);
}
