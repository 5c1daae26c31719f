// --hlo-widen-accumulators: writes into the IR the precision that the numeric rules give a sum, so
// that the evaluator and every back end have it.
//
//   reduce(x, init) { add } : bf16  =>  convert(reduce(convert(x), convert(init)) { add } : f32)
//
// Narrow floats accumulate in f32. A long sum in f32 accumulates in f64, unless it has a form that
// the back ends sum in blocks. A dot_general accumulates in f64 if its algorithm needs that.
#include "legalize/expand/accumulators.h"

#include "dialects/hlo/attributes.h"
#include "dialects/hlo/scan.h"
#include "ir/context.h"
#include "ir/number.h"
#include "legalize/expand/expand.h"
#include "runtime/contraction.h"
#include "runtime/float_format.h"
#include "runtime/pooling.h"

void th_convert_operand(th_builder *builder, th_op *op, int index, th_type *element) {
  th_builder_set_place(builder, th_before(op));
  th_op_set_operand(op, index, th_expand_convert(builder, th_op_operand(op, index), element));
}

// Changes the value's element type. Its users get a conversion, which goes at `place`.
static void retype(th_builder *builder, th_value *value, th_type *element, th_place place) {
  th_type *expected = th_value_element(value);
  if (expected == element)
    return;
  th_value_set_type(value, th_type_with_element(th_value_type(value), element));
  th_builder_set_place(builder, place);
  th_value *restored = th_expand_convert(builder, value, expected);
  th_value_replace_uses(value, restored);
  th_op_set_operand(th_value_op(restored), 0, value);
}

void th_convert_result(th_builder *builder, th_op *op, int index, th_type *element) {
  retype(builder, th_op_result(op, index), element, th_after(op));
}

// ---- The ops through which a body passes its accumulator

// What a value of the body is made from.
enum { CARRIES = 1, ADDS = 2, MULTIPLIES = 4 };

static th_block *body_of(th_op *op) {
  return th_op_body(op, th_op_kind(op) == TH_HLO_SELECT_AND_SCATTER);
}

static bool is_body_argument(th_value *value, th_block *body) {
  return !th_value_op(value) && th_value_block(value) == body;
}

static int64_t flags_of(const th_map *chain, th_op *op) {
  int64_t flags = 0;
  for (int i = 0; i < op->operand_count; i++)
    flags |= th_map_get_number(chain, op->operands[i]);
  if (!flags)
    return 0;
  switch (th_op_kind(op)) {
  case TH_HLO_ADD:
  case TH_HLO_SUBTRACT: return flags | ADDS;
  case TH_HLO_MULTIPLY: return flags | MULTIPLIES;
  case TH_HLO_BROADCAST_IN_DIM:
  case TH_HLO_RESHAPE: return flags;
  case TH_HLO_SELECT: // may skip an element, or start anew from it
    for (int i = 1; i < 3; i++)
      if (!th_map_get_number(chain, op->operands[i]) && !th_hlo_splat_of(op->operands[i]) &&
          !is_body_argument(op->operands[i], th_op_block(op)))
        return 0;
    return flags;
  default: return th_hlo_region_kind(th_block_region(th_op_block(op))) ? flags : 0;
  }
}

// The flags of each value that carries accumulator `index`.
static th_map find_chain(th_arena *arena, th_block *body, int index) {
  th_map chain = {0};
  th_map_put_number(arena, &chain, th_block_argument(body, index), CARRIES);
  TH_EACH_OP (op, body) {
    int64_t flags = op->result_count == 1 ? flags_of(&chain, op) : 0;
    if (flags)
      th_map_put_number(arena, &chain, op->results[0], flags);
  }
  return chain;
}

// ---- Widening

// Skips the conversion that `retype` put after a value that is wide already.
static void widen_operand(th_builder *builder, th_op *op, int index, th_type *wide,
                          const th_map *widened) {
  th_op *definer = th_value_op(th_op_operand(op, index));
  if (th_op_kind(definer) == TH_HLO_CONVERT && th_map_get_number(widened, definer))
    th_op_set_operand(op, index, th_op_operand(definer, 0));
  else
    th_convert_operand(builder, op, index, wide);
}

static void widen_value(th_builder *builder, th_value *value, th_type *wide, th_arena *arena,
                        th_map *widened) {
  th_op *op = th_value_op(value);
  retype(builder, value, wide, op ? th_after(op) : th_at_start(th_value_block(value)));
  th_map_put_number(arena, widened, th_value_only_user(value), true);
}

// Widens two arguments, the chain that starts at the first if `accumulates`, and else a comparison
// of the two. Any other op gets them rounded.
static void widen_body(th_builder *builder, th_block *body, int index, th_type *wide,
                       bool accumulates) {
  th_type *narrow = th_value_element(th_block_argument(body, index));
  if (narrow == wide)
    return;
  th_arena arena = th_context_scratch(th_builder_context(builder));
  th_map chain = accumulates ? find_chain(&arena, body, index) : (th_map){0}, widened = {0};
  th_value *pair[] = {th_block_argument(body, index),
                      th_block_argument(body, body->arguments.count / 2 + index)};
  th_op *first = body->first;
  bool compares = !accumulates && th_op_kind(first) == TH_HLO_COMPARE &&
                  th_hlo_comparison_type_of(first) == TH_HLO_COMPARE_FLOAT &&
                  first->operands[0] == pair[0] && first->operands[1] == pair[1];
  for (int i = 0; i < 2; i++)
    widen_value(builder, pair[i], wide, &arena, &widened);
  for (int i = 0; compares && i < 2; i++)
    widen_operand(builder, first, i, wide, &widened);

  TH_EACH_OP (op, body) {
    if (op->result_count != 1 || !th_map_get_number(&chain, op->results[0]))
      continue;
    for (int i = th_op_kind(op) == TH_HLO_SELECT; i < op->operand_count; i++)
      widen_operand(builder, op, i, wide, &widened);
    widen_value(builder, op->results[0], wide, &arena, &widened);
  }
  if (accumulates)
    widen_operand(builder, body->last, index, wide, &widened);
  TH_EACH_OP_REVERSE (op, body)
    if (th_map_get_number(&widened, op) && th_op_is_dead(op))
      th_op_erase(op);
  th_arena_free(&arena);
}

void th_widen_accumulator(th_builder *builder, th_op *op, int index, th_type *wide) {
  int kind = th_op_kind(op);
  th_convert_operand(builder, op, index, wide);
  th_convert_operand(builder, op, op->result_count + (kind == TH_HLO_SCATTER) + index, wide);
  if (kind == TH_HLO_SELECT_AND_SCATTER) {
    th_convert_operand(builder, op, 2, wide);
    widen_body(builder, th_op_body(op, 0), 0, wide, false);
  }
  widen_body(builder, body_of(op), index, wide, true);
  th_convert_result(builder, op, index, wide);
}

// ---- Which type an accumulator needs

static th_type *with_part(th_type *element, th_float_kind kind) {
  th_type *part = th_type_get_float(th_type_context(element), kind);
  return th_type_is_complex(element) ? th_type_get_complex(part) : part;
}

static int64_t scatter_terms(th_op *op) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_ints shape = th_value_shape(op->operands[op->result_count]);
  int64_t windows = 1;
  for (int d = 0; d < shape.count; d++)
    if (d != dims.index_vector_dim && th_ints_find(dims.start_indices_batching_dims, d) < 0)
      windows *= shape.at[d];
  return th_op_int(op, "unique_indices", false) ? 1 : windows;
}

// The most elements that one accumulator takes.
static int64_t count_terms(th_op *op) {
  if (th_op_kind(op) == TH_HLO_SCATTER)
    return scatter_terms(op);
  if (th_op_kind(op) == TH_HLO_REDUCE)
    return th_type_count(op->operands[0]->type) / th_max(th_type_count(op->results[0]->type), 1);
  th_hlo_window window = th_hlo_window_of(op);
  th_dims sizes = th_dims_from(window.sizes);
  for (int d = 0; th_op_kind(op) == TH_HLO_SELECT_AND_SCATTER && d < sizes.count; d++)
    sizes.at[d] = th_min(th_ceil_div(sizes.at[d], window.strides.at[d]),
                         th_value_shape(op->operands[1]).at[d]);
  return th_ints_product(th_dims_ints(&sizes));
}

// Whether the back ends take the op's terms in blocks or along a tree.
static bool is_summed_in_blocks(th_op *op) {
  bool only_adds = th_hlo_region_kind(th_block_region(body_of(op))) == TH_HLO_ADD;
  th_ints shape = th_value_shape(op->results[0]);
  switch (th_op_kind(op)) {
  case TH_HLO_REDUCE: return only_adds;
  case TH_HLO_SCATTER: return only_adds && !th_type_is_complex(op->results[0]->type);
  case TH_HLO_REDUCE_WINDOW: {
    th_hlo_window window = th_hlo_window_of(op);
    return (only_adds && shape.count <= TH_RT_POOLING_MAX_RANK) ||
           th_hlo_find_scan(&window, shape, &(th_hlo_scan){0});
  }
  default: return false;
  }
}

// NULL if the op is right as it is.
static th_type *body_accumulator(th_op *op, int index) {
  th_type *element = th_value_element(op->results[index]), *part = th_type_part(element);
  if (th_type_kind(part) != TH_TYPE_FLOAT)
    return NULL;
  int64_t terms = count_terms(op);
  bool is_long = terms > TH_RT_LONGEST_SERIAL_SUM;
  if (terms <= 1 || (!is_long && !th_is_narrow_float(part)))
    return NULL;
  th_arena arena = th_context_scratch(th_op_context(op));
  th_map chain = find_chain(&arena, body_of(op), index);
  int64_t flags = th_map_get_number(&chain, body_of(op)->last->operands[index]);
  th_arena_free(&arena);
  if (!(flags & (ADDS | MULTIPLIES)))
    return NULL;
  // f8E8M0FNU has no zero, so a product that underflowed in f32 would come back as NaN.
  bool needs_f64 = th_type_width(part) == 64 || th_type_is_float(part, TH_F8E8M0FNU) ||
                   (is_long && flags & ADDS && !is_summed_in_blocks(op));
  th_type *wide = with_part(element, needs_f64 ? TH_F64 : TH_F32);
  return wide != element || wide != th_value_element(op->operands[index]) ? wide : NULL;
}

enum { F32_PRECISION = 24, F64_PRECISION = 53 };

static int64_t precision_of(th_type *element) {
  element = th_type_part(element);
  return th_type_kind(element) == TH_TYPE_FLOAT
             ? th_rt_mantissa_bits(th_float_infos[th_type_float_kind(element)].format) + 1
             : th_type_width(element);
}

static int64_t field_precision(th_attr *algorithm, const char *name) {
  return precision_of(th_attr_type(th_hlo_field(algorithm, name)));
}

// The bits that the algorithm keeps of an operand, which it may split into several components.
static int64_t operand_precision(th_op *op, int side) {
  th_attr *algorithm = th_op_attr(op, "algorithm");
  int64_t components =
      th_hlo_int_field(algorithm, side ? "rhs_component_count" : "lhs_component_count");
  return th_min(precision_of(th_value_element(op->operands[side])),
                th_min(components, F64_PRECISION) *
                    field_precision(algorithm, side ? "rhs_precision_type" : "lhs_precision_type"));
}

// A product converts its operands to its result's type, or to f32 if that is narrower, and sums in
// that. No operand is rounded further, which exceeds what an algorithm asks.
static th_type *dot_accumulator(th_op *op) {
  th_attr *algorithm = th_op_attr(op, "algorithm");
  th_type *element = th_value_element(op->results[0]);
  if (!algorithm)
    return NULL;
  int64_t precision = th_max(field_precision(algorithm, "accumulation_type"),
                             th_max(operand_precision(op, 0), operand_precision(op, 1)));
  th_type *wide = with_part(element, precision > F32_PRECISION ? TH_F64 : TH_F32);
  if (th_type_kind(element) != TH_TYPE_INTEGER)
    return precision > F32_PRECISION && wide != element ? wide : NULL;
  bool is_exact = th_type_kind(th_value_element(op->operands[0])) == TH_TYPE_INTEGER &&
                  th_type_kind(th_value_element(op->operands[1])) == TH_TYPE_INTEGER;
  return is_exact ? NULL : wide;
}

static th_type *wider_accumulator(th_op *op, int index) {
  switch (th_op_kind(op)) {
  case TH_HLO_DOT_GENERAL: return dot_accumulator(op);
  case TH_HLO_REDUCE:
  case TH_HLO_REDUCE_WINDOW:
  case TH_HLO_SCATTER:
  case TH_HLO_SELECT_AND_SCATTER:
    for (int i = 0; i < op->operand_count; i++)
      if (!th_type_is_static(op->operands[i]->type))
        return NULL;
    return th_type_is_static(op->results[0]->type) ? body_accumulator(op, index) : NULL;
  default: return NULL;
  }
}

bool th_has_narrow_accumulator(th_op *op) {
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op))
    for (int i = 0; i < inner->result_count; i++)
      if (wider_accumulator(inner, i))
        return true;
  return false;
}

// ---- The pass

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    for (int i = 0; i < op->result_count; i++) {
      th_type *wide = wider_accumulator(op, i);
      if (!wide)
        continue;
      th_builder_stand_in(builder, op);
      if (th_op_kind(op) == TH_HLO_DOT_GENERAL) {
        th_convert_operand(builder, op, 0, wide);
        th_convert_operand(builder, op, 1, wide);
        th_convert_result(builder, op, 0, wide);
        continue;
      }
      op = th_op_kind(op) == TH_HLO_SCATTER ? th_compact_scatter(builder, op) : op;
      th_widen_accumulator(builder, op, i, wide);
    }
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_widen_accumulators_pass = {
    "hlo-widen-accumulators", "Keep sums and products in as wide a type as they need", .run = run,
    .anchor = "func.func"};
