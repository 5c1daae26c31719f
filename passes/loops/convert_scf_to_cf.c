// --convert-scf-to-cf rewrites structured loops and branches as blocks.
//
//   scf.for %i = %a to %b step %s { body }
//   =>
//          cf.br ^test(%a)
//   ^test(%i):  cf.cond_br (%i < %b), ^body, ^exit
//   ^body:      body;  cf.br ^test(%i + %s)
//
// Parallel loops first become nests of scf.for. Then each op is converted, outer ones first, so
// that the region around it can hold the new blocks. A block is taken from its end, so that
// splitting it moves each op once.
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "loops/passes.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

// ---- Parallel loops

// Builds a loop for each counter, and moves the body of `op` into the innermost. There it leaves
// the builder, and it returns the values that are carried.
static th_values open_nest(th_builder *builder, th_op *op, const th_values ranges[3],
                           th_values carried) {
  th_block *body = th_op_body(op, 0);
  for (int i = 0; i < ranges[0].count; i++) {
    th_op *loop = th_scf_for(builder, ranges[TH_SCF_LOWER].at[i], ranges[TH_SCF_UPPER].at[i],
                             ranges[TH_SCF_STEP].at[i], carried);
    th_values arguments = th_block_arguments(th_scf_enter(builder, loop, 0));
    th_value_replace_uses(th_block_argument(body, i), arguments.at[0]);
    carried = th_values_after(arguments, 1);
  }
  th_move_body(body, (th_values){0}, th_builder_place(builder));
  return carried;
}

void th_serialize_loop(th_builder *builder, th_op *op) {
  bool is_forall = th_op_kind(op) == TH_SCF_FORALL;
  th_values ranges[3];
  for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP; part++)
    ranges[part] =
        is_forall ? th_scf_forall_values(builder, op, part) : th_op_operand_group(op, part);
  th_values initial = th_op_operand_group(op, TH_SCF_INITIAL);
  th_values carried = open_nest(builder, op, ranges, initial), next;

  th_op *end = th_block_last(th_op_body(op, 0));
  if (is_forall) {
    next = th_scf_forall_insert(builder, op, carried);
  } else {
    th_value **totals = th_context_allocate(th_op_context(op), carried.count, sizeof *totals);
    for (int i = 0; i < carried.count; i++) {
      th_values pair = TH_VALUES(carried.at[i], th_op_operand(end, i));
      totals[i] = th_block_inline_copy(builder, th_op_body(end, i), pair).at[0];
    }
    next = (th_values){totals, carried.count};
  }
  for (int i = 0; i < ranges[0].count; i++) {
    th_op *loop = th_block_parent(th_builder_place(builder).block);
    th_scf_leave(builder, next);
    next = th_op_results(loop);
  }
  th_op_replace(op, next);
}

// ---- Blocks. Each function leaves `op` unused, with the branch that enters its blocks after it.

static void go_to_end(th_builder *builder, th_block *block) {
  th_builder_set_place(builder, th_at_end(block));
}

// Splits the block after `op`, whose results become `values`.
static th_block *split_after(th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    th_value_replace_uses(th_op_result(op, i), values.at[i]);
  return th_block_split(th_after(op));
}

static void convert_for(th_builder *builder, th_op *op) {
  th_context *context = th_op_context(op);
  th_block *test = th_op_body(op, 0);
  th_value *counter = th_block_argument(test, 0);
  th_block *exit = split_after(op, th_values_after(th_block_arguments(test), 1));
  th_block_move(test, th_block_region(exit), exit);
  th_block *body = th_block_split(th_at_start(test));

  th_op *yield = th_block_last(body);
  go_to_end(builder, body);
  th_value *next = th_arith_binary(builder, TH_ARITH_ADDI, counter, th_op_operand(op, TH_SCF_STEP));
  th_cf_br(builder,
           (th_cf_edge){test, th_values_concat(context, TH_VALUES(next), th_op_operands(yield))});
  th_op_erase(yield);

  go_to_end(builder, test);
  th_value *goes_on = th_arith_cmpi(builder, TH_CMPI_SLT, counter, th_op_operand(op, TH_SCF_UPPER));
  th_cf_cond_br(builder, goes_on, (th_cf_edge){.target = body}, (th_cf_edge){.target = exit});

  go_to_end(builder, th_op_block(op));
  th_values start = th_values_concat(context, TH_VALUES(th_op_operand(op, TH_SCF_LOWER)),
                                     th_op_operand_group(op, TH_SCF_INITIAL));
  th_cf_br(builder, (th_cf_edge){test, start});
}

static void convert_while(th_builder *builder, th_op *op) {
  th_block *before = th_op_body(op, 0), *after = th_op_body(op, 1);
  th_op *condition = th_block_last(before), *yield = th_block_last(after);
  th_values passed = th_values_after(th_op_operands(condition), 1);
  th_block *exit = split_after(op, passed);
  th_block_move(before, th_block_region(exit), exit);
  th_block_move(after, th_block_region(exit), exit);

  go_to_end(builder, before);
  th_cf_cond_br(builder, th_op_operand(condition, 0), (th_cf_edge){after, passed},
                (th_cf_edge){.target = exit});
  th_op_erase(condition);
  go_to_end(builder, after);
  th_cf_br(builder, (th_cf_edge){before, th_op_operands(yield)});
  th_op_erase(yield);
  go_to_end(builder, th_op_block(op));
  th_cf_br(builder, (th_cf_edge){before, th_op_operands(op)});
}

// An if, a switch or an execute_region.
static void convert_choice(th_builder *builder, th_op *op) {
  th_context *context = th_op_context(op);
  th_block *exit = th_cf_split_after(op);
  th_regions regions = th_op_regions(op);
  th_cf_edge *edges = th_context_allocate(context, regions.count, sizeof *edges);
  for (int i = 0; i < regions.count; i++) {
    edges[i].target = th_op_body(op, i) ? th_op_body(op, i) : exit;
    th_cf_inline_region(builder, regions.at[i], exit, TH_SCF_YIELD);
  }
  go_to_end(builder, th_op_block(op));
  if (th_op_kind(op) == TH_SCF_IF) {
    th_cf_cond_br(builder, th_op_operand(op, 0), edges[0], edges[1]);
  } else if (th_op_kind(op) == TH_SCF_INDEX_SWITCH) {
    // All 64 bits count, or a large index would take the case of its low ones.
    th_value *flag = th_arith_cast(builder, TH_ARITH_INDEX_CAST, th_op_operand(op, 0),
                                   th_type_get_int(context, 64));
    th_cf_switch(builder, flag, th_op_ints(op, "cases"), edges);
  } else {
    th_cf_br(builder, edges[0]);
  }
}

// ---- The pass

static bool is_structured(th_op *op) {
  return th_op_kind(op) / TH_KINDS_EACH == TH_KINDS_SCF / TH_KINDS_EACH &&
         !th_op_has_trait(op, TH_TERMINATOR);
}

static bool check_parents(th_op *root) {
  TH_EACH_NESTED_OP (op, root) {
    th_op *parent = th_op_parent(op);
    bool goes_too =
        parent != root && (is_structured(parent) || th_op_kind(parent) == TH_SCF_REDUCE);
    if (is_structured(op) && !goes_too &&
        th_op_has_trait(parent, TH_SINGLE_BLOCK | TH_NO_TERMINATOR))
      return th_op_error(op,
                         "cannot become blocks inside '%s', which holds only one; lower that first",
                         th_op_name(parent));
  }
  return true;
}

static void convert_region(th_builder *builder, th_region *region) {
  TH_EACH_BLOCK (block, region) {
    for (th_op *op = th_block_last(block), *previous; op; op = previous) {
      int kind = th_op_kind(op);
      previous = th_op_previous(op);
      if (!is_structured(op))
        continue;
      th_builder_stand_in(builder, op);
      if (kind == TH_SCF_PARALLEL || kind == TH_SCF_FORALL) {
        th_op *next = th_op_next(op);
        th_serialize_loop(builder, op);
        previous = th_op_previous(next);
        continue;
      }
      (kind == TH_SCF_FOR     ? convert_for
       : kind == TH_SCF_WHILE ? convert_while
                              : convert_choice)(builder, op);
      th_op_erase(op);
    }
  }
}

static bool run(th_pass *pass, th_op *root) {
  if (!check_parents(root))
    return false;
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (th_op *op = root; op; op = th_op_next_nested(op, root))
    for (int i = 0; i < th_op_regions(op).count; i++)
      convert_region(builder, th_op_regions(op).at[i]);
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_convert_scf_to_cf_pass = {
    "convert-scf-to-cf", "Rewrite the loops and branches of scf as blocks", .run = run};
