// Functions, scalars and control flow at the loop level.
#include "lower/loops/builder.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

th_loops th_loops_create(th_op *module, th_arena *arena) {
  th_context *context = th_op_context(module);
  th_type *i8 = th_type_get_int(context, 8);
  return (th_loops){
      .context = context,
      .arena = arena,
      .builder = th_builder_create(context),
      .module = module,
      .index = th_type_get_index(context),
      .bytes = th_type_get_memref(TH_INTS(TH_DYNAMIC), i8, NULL, NULL),
      .i1 = th_type_get_int(context, 1),
      .i8 = i8,
      .i32 = th_type_get_int(context, 32),
      .i64 = th_type_get_int(context, 64),
      .f32 = th_type_get_float(context, TH_F32),
      .f64 = th_type_get_float(context, TH_F64),
  };
}

void th_loops_destroy(th_loops *loops) { th_builder_destroy(loops->builder); }

th_attr *th_loops_new_name(th_loops *loops, const char *stem) {
  th_buffer name = th_context_buffer(loops->context);
  th_buffer_add(&name, stem);
  th_buffer_add_char(&name, '_');
  th_buffer_add_int(&name, loops->symbol_count++);
  th_attr *unique = th_symbol_unique_name(loops->module, th_buffer_string(&name));
  th_buffer_free(&name);
  return unique;
}

th_op *th_loops_begin_function(th_loops *loops, th_attr *name, int buffer_count, bool is_public) {
  th_context *context = loops->context;
  th_type **types = TH_NEW_ARRAY(loops->arena, th_type *, buffer_count);
  for (int i = 0; i < buffer_count; i++)
    types[i] = loops->bytes;
  th_types inputs = {types, buffer_count};
  th_block *entry = th_block_create(context, inputs);
  th_type *type = th_type_get_function(context, inputs, (th_types){0});

  th_builder_set_place(loops->builder, loops->symbols_place);
  th_op *function = TH_BUILD_OP(
      loops->builder, .kind = TH_FUNC_FUNC, .regions = TH_REGIONS(th_region_create(context, entry)),
      .attrs = TH_NAMED_ATTRS(
          th_named("function_type", th_attr_get_type(type)), th_named("sym_name", name),
          th_named("sym_visibility", is_public ? NULL : th_attr_get_string(context, "private"))));
  th_builder_set_place(loops->builder, th_at_end(entry));
  loops->function = (th_function_state){.entry = entry};
  loops->function.zero = th_loops_index(loops, 0);
  return function;
}

void th_loops_end_function(th_loops *loops) { TH_BUILD_OP(loops->builder, .kind = TH_FUNC_RETURN); }

// ---- Scalars

th_value *th_loops_constant(th_loops *loops, th_attr *number) {
  th_map_slot *slot = th_map_entry(loops->arena, &loops->function.constants, number);
  if (!slot->pointer) {
    th_place place = th_builder_set_place(loops->builder, th_at_start(loops->function.entry));
    slot->pointer = th_arith_constant(loops->builder, number);
    th_builder_set_place(loops->builder, place);
  }
  return slot->pointer;
}

th_value *th_loops_integer(th_loops *loops, th_type *type, int64_t value) {
  return th_loops_constant(loops, th_attr_get_integer(type, value));
}

th_value *th_loops_float(th_loops *loops, th_type *type, double value) {
  return th_loops_constant(loops, th_attr_get_float(type, value));
}

th_value *th_loops_index(th_loops *loops, int64_t value) {
  return th_loops_integer(loops, loops->index, value);
}

th_value *th_loops_i64(th_loops *loops, int64_t value) {
  return th_loops_integer(loops, loops->i64, value);
}

th_value *th_loops_unary(th_loops *loops, int kind, th_value *operand) {
  return th_arith_unary(loops->builder, kind, operand);
}

th_value *th_loops_binary(th_loops *loops, int kind, th_value *lhs, th_value *rhs) {
  return th_arith_binary(loops->builder, kind, lhs, rhs);
}

th_value *th_loops_with(th_loops *loops, int kind, th_value *lhs, int64_t rhs) {
  return th_loops_binary(loops, kind, lhs, th_loops_integer(loops, th_value_type(lhs), rhs));
}

th_value *th_loops_cast(th_loops *loops, int kind, th_value *value, th_type *type) {
  return th_value_type(value) == type ? value : th_arith_cast(loops->builder, kind, value, type);
}

th_value *th_loops_resize(th_loops *loops, th_value *value, th_type *type, bool is_unsigned) {
  th_type *from = th_value_type(value);
  int64_t constant;
  if (th_arith_match_int(value, &constant) && (constant >= 0 || !is_unsigned) && from != loops->i1)
    return th_loops_integer(loops, type, constant);
  int kind = is_unsigned ? TH_ARITH_EXTUI : TH_ARITH_EXTSI;
  if (from == loops->index || type == loops->index)
    kind = is_unsigned ? TH_ARITH_INDEX_CASTUI : TH_ARITH_INDEX_CAST;
  else if (th_type_width(type) < th_type_width(from))
    kind = TH_ARITH_TRUNCI;
  return th_loops_cast(loops, kind, value, type);
}

th_value *th_loops_compare(th_loops *loops, int predicate, th_value *lhs, th_value *rhs) {
  if (th_type_kind(th_value_type(lhs)) == TH_TYPE_FLOAT)
    return th_arith_cmpf(loops->builder, predicate, lhs, rhs);
  return th_arith_cmpi(loops->builder, predicate, lhs, rhs);
}

th_value *th_loops_compare_with(th_loops *loops, int predicate, th_value *lhs, int64_t rhs) {
  return th_loops_compare(loops, predicate, lhs, th_loops_integer(loops, th_value_type(lhs), rhs));
}

th_value *th_loops_select(th_loops *loops, th_value *condition, th_value *yes, th_value *no) {
  return th_arith_select(loops->builder, condition, yes, no);
}

th_value *th_loops_both(th_loops *loops, th_value *a, th_value *b) {
  return a && b ? th_loops_binary(loops, TH_ARITH_ANDI, a, b) : a ? a : b;
}

void th_sum_add(th_sum *sum, th_value *value, int64_t factor) {
  int64_t constant;
  if (!value || !factor)
    return;
  if (th_arith_match_int(value, &constant)) {
    sum->constant += constant * factor;
    return;
  }
  sum->values[sum->count] = value;
  sum->factors[sum->count++] = factor;
}

th_value *th_loops_sum(th_loops *loops, const th_sum *sum) {
  if (!sum->count)
    return th_loops_index(loops, sum->constant);
  if (sum->count == 1 && sum->factors[0] == 1 && !sum->constant)
    return sum->values[0];
  th_affine *total = NULL;
  for (int i = 0; i < sum->count; i++) {
    th_affine *term = th_affine_get_binary(TH_AFFINE_MUL, th_affine_get_dim(loops->context, i),
                                           th_affine_get_constant(loops->context, sum->factors[i]));
    total = total ? th_affine_get_binary(TH_AFFINE_ADD, total, term) : term;
  }
  total = th_affine_get_binary(TH_AFFINE_ADD, total,
                               th_affine_get_constant(loops->context, sum->constant));
  return th_affine_apply(loops->builder, total, (th_values){sum->values, sum->count});
}

th_value *th_loops_linear(th_loops *loops, th_value *value, int64_t factor, int64_t constant) {
  th_sum sum = {.constant = constant};
  th_sum_add(&sum, value, factor);
  return th_loops_sum(loops, &sum);
}

// ---- Control

static th_op *entered(th_loops *loops, th_op *op) {
  th_scf_enter(loops->builder, op, 0);
  return op;
}

th_op *th_loops_begin_for(th_loops *loops, th_value *count, th_values carried) {
  th_value *one = th_loops_index(loops, 1);
  return entered(loops, th_scf_for(loops->builder, loops->function.zero, count, one, carried));
}

th_op *th_loops_begin_parallel(th_loops *loops, int64_t count) {
  th_value *end = th_loops_index(loops, count), *one = th_loops_index(loops, 1);
  return entered(loops, th_scf_parallel(loops->builder, TH_VALUES(loops->function.zero),
                                        TH_VALUES(end), TH_VALUES(one)));
}

th_op *th_loops_begin_if(th_loops *loops, th_value *condition, th_types results) {
  return entered(loops, th_scf_if(loops->builder, condition, results, true));
}

void th_loops_begin_else(th_loops *loops, th_op *branch, th_values yielded_by_then) {
  th_loops_end(loops, yielded_by_then);
  th_scf_enter(loops->builder, branch, 1);
}

void th_loops_end(th_loops *loops, th_values yielded) { th_scf_leave(loops->builder, yielded); }

th_value *th_loops_counter(th_op *loop) { return th_block_argument(th_op_body(loop, 0), 0); }

th_values th_loops_carried(th_op *loop) {
  th_values arguments = th_block_arguments(th_op_body(loop, 0));
  return (th_values){arguments.at + 1, arguments.count - 1};
}

th_nest th_loops_begin_nest(th_loops *loops, th_ints shape, th_values carried) {
  th_nest nest = {.rank = shape.count, .carried = carried};
  for (int i = 0; i < shape.count; i++) {
    nest.indices[i] = loops->function.zero;
    if (shape.at[i] == 1)
      continue;
    nest.loops[i] = th_loops_begin_for(loops, th_loops_index(loops, shape.at[i]), nest.carried);
    nest.indices[i] = th_loops_counter(nest.loops[i]);
    nest.carried = th_loops_carried(nest.loops[i]);
  }
  return nest;
}

th_nest th_loops_begin_independent(th_loops *loops, th_ints shape) {
  th_nest nest = th_loops_begin_nest(loops, shape, (th_values){0});
  int innermost = shape.count - 1;
  while (innermost >= 0 && !nest.loops[innermost])
    innermost--;
  if (innermost >= 0)
    th_op_set_attr(nest.loops[innermost], "tinyhlo.independent", th_attr_get_unit(loops->context));
  return nest;
}

th_values th_loops_end_nest(th_loops *loops, const th_nest *nest, th_values yielded) {
  for (int i = nest->rank - 1; i >= 0; i--) {
    if (nest->loops[i]) {
      th_loops_end(loops, yielded);
      yielded = th_op_results(nest->loops[i]);
    }
  }
  return yielded;
}
