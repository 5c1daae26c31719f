// The dataflow solver, on an analysis of its own: the largest value that a number can have.
#include "lang.h"

static void add_limits(th_op *op, th_attr *const *operands, th_attr **results, void *data) {
  (void)data;
  if (th_op_has_trait(op, TH_CONSTANT))
    results[0] = th_attr_get_i64(th_op_context(op), th_op_int(op, "value", 0));
  else if (!strcmp(th_op_name(op), "lang.add") && operands[0] && operands[1])
    results[0] = th_attr_get_i64(th_op_context(op),
                                 th_attr_integer(operands[0]) + th_attr_integer(operands[1]));
}

static th_attr *larger(th_attr *a, th_attr *b, void *data) {
  (void)data;
  return th_attr_integer(a) > th_attr_integer(b) ? a : b;
}

// Only 0 is both the largest and the least.
static th_attr *zero_alone(th_attr *fact, void *data) {
  (void)data;
  return th_attr_integer(fact) ? NULL : fact;
}

static const char program[] =
    "lang.func @main(%p: i1, %x: i32) {\n"
    "  %two = lang.constant 2 : i32\n"
    "  %five = lang.constant 5 : i32\n"
    "  %never = lang.constant false\n"
    "  lang.branch %p, ^join(%two : i32), ^join(%five : i32)\n"
    "^join(%either: i32):\n"
    "  %a = lang.add %either, %two {joined} : i32\n"
    "  %b = lang.call @twice(%either) {called} : (i32) -> i32\n"
    "  %c = lang.call @open(%two) {escaped} : (i32) -> i32\n"
    "  %d = lang.add %x, %two {unknown} : i32\n"
    "  %e = lang.repeat %two {settled} : i32 { ^bb0(%s: i32): lang.next %five : i32 }\n"
    "  %f = lang.repeat %two {growing} : i32 {\n"
    "  ^bb0(%s: i32):\n"
    "    %t = lang.add %s, %two : i32\n"
    "    lang.next %t : i32\n"
    "  }\n"
    "  lang.branch %never, ^dead, ^end\n"
    "^dead:\n"
    "  %g = lang.call @twice(%x) {dead} : (i32) -> i32\n"
    "  lang.goto ^end\n"
    "^end:\n"
    "  lang.return {end}\n"
    "}\n"
    "lang.func private @twice(%x: i32) -> i32 {\n"
    "  %y = lang.add %x, %x : i32\n"
    "  lang.return %y : i32\n"
    "}\n"
    "lang.func private @open(%x: i32) -> i32 { lang.return %x : i32 }\n"
    "lang.here {address = @open}";

TEST(facts_pass_through_branches_loops_and_calls) {
  static const struct {
    const char *mark;
    int limit; // -1 for none
  } expected[] = {{"joined", 7},  {"called", 10},  {"escaped", -1}, {"unknown", -1},
                  {"settled", 5}, {"growing", -1}, {"dead", -1}};
  fixture self;
  set_up_lang(&self);
  th_op *module = parse_valid(&self, program);
  th_dataflow *solution =
      th_dataflow_create(module, &(th_analysis){add_limits, larger, .constant = zero_alone});
  for (int i = 0; i < TH_COUNT(expected); i++) {
    th_attr *fact = th_dataflow_fact(solution, th_op_result(marked(module, expected[i].mark), 0));
    int limit = fact ? (int)th_attr_integer(fact) : -1;
    ck_assert_msg(limit == expected[i].limit, "%s has the limit %d", expected[i].mark, limit);
  }
  ck_assert(th_dataflow_reaches(solution, th_op_block(marked(module, "end"))));
  ck_assert(!th_dataflow_reaches(solution, th_op_block(marked(module, "dead"))));
  th_dataflow_destroy(solution);
  th_context_destroy(self.context);
}
