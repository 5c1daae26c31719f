// while, if and case become scf.while and scf.if. Of the tensors that pass into or out of a region,
// the tiny ones are the scf op's own scalar values. Each of the others has one buffer, its *home*,
// which the region is asked to make its result in.
#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "dialects/scf/scf.h"
#include "lower/lowering.h"

// The tensors that a region passes on.
typedef struct {
  th_types types;
  th_view **homes; // NULL for a tiny one
  th_types scalar_types;
} state;

static int parts_of(th_type *type) { return th_type_is_complex(type) ? 2 : 1; }

static state describe_state(th_lowering *lowering, th_op *op) {
  th_types types = th_types_flatten(lowering->arena,
                                    th_values_types(lowering->loops.context, th_op_results(op)));
  TH_VECTOR(th_type *) scalar_types = {0};
  for (int i = 0; i < types.count; i++)
    for (int j = 0;
         th_is_tiny(types.at[i]) && j < th_type_count(types.at[i]) * parts_of(types.at[i]); j++)
      TH_PUSH(lowering->arena, &scalar_types,
              th_scalar_type(lowering, th_type_element(types.at[i])));
  return (state){types,
                 TH_NEW_ARRAY(lowering->arena, th_view *, types.count),
                 {scalar_types.at, scalar_types.count}};
}

// The value among `values` that is tensor `index` of the state, or NULL if tuples are in the way.
static th_value *value_for(const state *passed, th_values values, int index) {
  bool is_flat = values.count == passed->types.count &&
                 th_value_type(values.at[index]) == passed->types.at[index];
  return is_flat ? values.at[index] : NULL;
}

static th_values scalars_of(th_lowering *lowering, const state *passed, th_views views) {
  th_value **values = TH_NEW_ARRAY(lowering->arena, th_value *, passed->scalar_types.count);
  int count = 0;
  for (int i = 0; i < views.count; i++) {
    for (int j = 0; !passed->homes[i] && j < th_view_count(views.at[i]); j++) {
      th_scalar scalar = th_load_nth(lowering, views.at[i], j);
      values[count++] = scalar.real;
      if (scalar.imag)
        values[count++] = scalar.imag;
    }
  }
  return (th_values){values, count};
}

static void bind_state(th_lowering *lowering, const state *passed, th_values values,
                       th_values scalars) {
  th_views views = {TH_NEW_ARRAY(lowering->arena, th_view *, passed->types.count), 0};
  int used = 0;
  for (; views.count < passed->types.count; views.count++) {
    th_type *type = passed->types.at[views.count];
    views.at[views.count] = passed->homes[views.count];
    if (passed->homes[views.count])
      continue;
    th_scalar *elements = TH_NEW_ARRAY(lowering->arena, th_scalar, th_max(th_type_count(type), 0));
    for (int j = 0; j < th_type_count(type); j++, used += parts_of(type))
      elements[j] =
          (th_scalar){scalars.at[used], parts_of(type) == 2 ? scalars.at[used + 1] : NULL};
    views.at[views.count] = th_view_of_scalars(lowering, elements, type);
  }
  th_bind_flat(lowering, values, views);
}

// Lowers a region that leaves the state's large tensors at home, and stores the scalars to yield.
// For as long as that takes, the homes belong to the region.
static bool lower_region(th_lowering *lowering, const state *passed, th_block *block, th_op *loop,
                         th_values arguments, th_values *yielded) {
  th_scope *scope = th_enter_scope(lowering, loop);
  th_storage *saved = TH_NEW_ARRAY(lowering->arena, th_storage, passed->types.count);
  for (int i = 0; i < passed->types.count; i++) {
    if (!passed->homes[i])
      continue;
    th_storage *home = passed->homes[i]->storage;
    saved[i] = *home;
    home->scope = scope;
    home->pending_uses = 0;
    th_value *returned = value_for(passed, th_op_operands(th_block_last(block)), i);
    if (returned && th_value_block(returned) == block)
      th_send_to(lowering, returned, home);
  }
  if (loop)
    bind_state(lowering, passed, th_block_arguments(block), arguments);

  th_views returned;
  if (!th_lower_block(lowering, block, &returned))
    return false;
  *yielded = scalars_of(lowering, passed, returned);
  th_move_all(lowering, passed->homes, returned);
  th_leave_scope(lowering, block);
  for (int i = 0; i < passed->types.count; i++)
    if (passed->homes[i])
      *passed->homes[i]->storage = saved[i];
  return true;
}

static bool lower_condition(th_lowering *lowering, const state *passed, th_block *block,
                            th_op *loop) {
  th_values scalars = th_block_arguments(th_op_body(loop, 0));
  // The homes change as the loop goes round, so nothing that reads them may move out of it.
  th_enter_scope(lowering, NULL);
  bind_state(lowering, passed, th_block_arguments(block), scalars);
  th_views returned;
  if (!th_lower_block(lowering, block, &returned))
    return false;
  th_value **operands = TH_NEW_ARRAY(lowering->arena, th_value *, scalars.count + 1);
  operands[0] = th_load_nth(lowering, returned.at[0], 0).real;
  for (int i = 0; i < scalars.count; i++)
    operands[i + 1] = scalars.at[i];
  th_loops_end(&lowering->loops, (th_values){operands, scalars.count + 1});
  th_leave_scope(lowering, block);
  return true;
}

static bool lower_while(th_lowering *lowering, th_op *op) {
  th_loops *loops = &lowering->loops;
  state passed = describe_state(lowering, op);
  th_views initial = th_views_flatten(lowering, th_views_of(lowering, th_op_operands(op)));
  for (int i = 0; i < initial.count; i++)
    if (!th_is_tiny(passed.types.at[i]))
      passed.homes[i] =
          th_take_or_copy(lowering, op, value_for(&passed, th_op_results(op), i), initial.at[i]);

  th_op *loop = th_scf_while(loops->builder, scalars_of(lowering, &passed, initial));
  th_scf_enter(loops->builder, loop, 0);
  if (!lower_condition(lowering, &passed, th_op_body(op, 0), loop))
    return false;
  th_block *after = th_scf_enter(loops->builder, loop, 1);
  th_values yielded;
  if (!lower_region(lowering, &passed, th_op_body(op, 1), loop, th_block_arguments(after),
                    &yielded))
    return false;
  th_loops_end(loops, yielded);
  bind_state(lowering, &passed, th_op_results(op), th_op_results(loop));
  return true;
}

// Lowers the regions from `first` up to `end` as a balanced tree of scf.if. `selector` is an index
// among them, or for an `if` its predicate.
static bool lower_branches(th_lowering *lowering, th_op *op, const state *passed,
                           th_value *selector, int first, int end, th_values *yielded) {
  if (end - first == 1)
    return lower_region(lowering, passed, th_op_body(op, first), NULL, (th_values){0}, yielded);
  th_loops *loops = &lowering->loops;
  int middle = (first + end) / 2;
  // Compared as unsigned, an index that is out of range selects the last branch.
  th_value *condition = th_op_kind(op) == TH_HLO_IF
                            ? selector
                            : th_loops_compare_with(loops, TH_CMPI_ULT, selector, middle);
  th_op *branch = th_loops_begin_if(loops, condition, passed->scalar_types);
  if (!lower_branches(lowering, op, passed, selector, first, middle, yielded))
    return false;
  th_loops_begin_else(loops, branch, *yielded);
  if (!lower_branches(lowering, op, passed, selector, middle, end, yielded))
    return false;
  th_loops_end(loops, *yielded);
  *yielded = th_op_results(branch);
  return true;
}

static bool lower_conditional(th_lowering *lowering, th_op *op) {
  state passed = describe_state(lowering, op);
  th_value *selector = th_load_nth(lowering, th_operand_view(lowering, op, 0), 0).real;
  for (int i = 0; i < passed.types.count; i++)
    if (!th_is_tiny(passed.types.at[i]))
      passed.homes[i] = th_allocate_for(lowering, op, value_for(&passed, th_op_results(op), i),
                                        passed.types.at[i]);
  th_values yielded;
  if (!lower_branches(lowering, op, &passed, selector, 0, th_op_regions(op).count, &yielded))
    return false;
  bind_state(lowering, &passed, th_op_results(op), yielded);
  return true;
}

const th_lowering_rule th_lower_control_rules[] = {
    {TH_HLO_WHILE, lower_while},
    {TH_HLO_IF, lower_conditional},
    {TH_HLO_CASE, lower_conditional},
    {0},
};
