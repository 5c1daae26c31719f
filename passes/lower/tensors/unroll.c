// --hlo-unroll: writes out a `while` of a few rounds of elementwise ops on large tensors, such as
// the rounds of JAX's random number generator. All rounds can then be one fusion, which passes over
// memory once instead of once a round.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/op.h"
#include "lower/tensors/passes.h"
#include "support/ints.h"

// Smaller tensors stay in the cache between rounds anyway.
enum { MOST_ROUNDS = 8, MOST_OPS = 512, FEWEST_ELEMENTS = 1 << 15 };

static bool is_worth_unrolling(th_op *loop, int64_t rounds) {
  int64_t ops = 0, largest = 0;
  TH_EACH_OP (op, th_op_body(loop, 1)) {
    int kind = th_op_kind(op);
    int64_t count = th_op_results(op).count ? th_type_count(th_op_result_type(op, 0)) : 0;
    bool fuses =
        th_hlo_is_elementwise(op) || kind == TH_HLO_BROADCAST_IN_DIM || kind == TH_HLO_CONSTANT;
    if (th_op_regions(op).count || count < 0 || (count > TH_TINY_COUNT && !fuses))
      return false;
    largest = th_max(largest, count);
    ops += rounds;
  }
  return ops <= MOST_OPS && largest >= FEWEST_ELEMENTS && th_op_is_pure(loop);
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    int64_t rounds = th_op_kind(op) == TH_HLO_WHILE ? th_hlo_count_rounds(op) : -1;
    if (rounds < 1 || rounds > MOST_ROUNDS || !is_worth_unrolling(op, rounds))
      continue;
    th_builder_stand_in(builder, op);
    th_values state = th_op_operands(op);
    while (rounds-- > 0)
      state = th_block_inline_copy(builder, th_op_body(op, 1), state);
    th_op *last = th_op_previous(op);
    th_op_replace(op, state);
    op = last;
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_unroll_pass = {"hlo-unroll",
                                        "Write out short loops of elementwise ops on large tensors",
                                        .run = run, .anchor = "func.func"};
