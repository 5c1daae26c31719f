// The ops that take sizes as operands. Unlike --hlo-refine-shapes, these rules change no type that
// others see.
#include "simplify/rules.h"

#include "dialects/shape/shape.h"
#include "legalize/refine/dynamic_ops.h"

// The list of sizes that `value` is known to have, or NULL.
static th_value *sizes_of(th_value *value) {
  enum { MOST_STEPS = 8 };
  th_op *op = th_value_op(value);
  for (int i = 0; i < MOST_STEPS && op && th_op_has_trait(op, TH_PURE) && th_hlo_is_elementwise(op);
       i++)
    op = th_value_op(
        op->operands[th_op_kind(op) == TH_HLO_SELECT || th_op_kind(op) == TH_HLO_CLAMP]);
  int kind = th_op_kind(op);
  return kind == TH_HLO_DYNAMIC_RESHAPE || kind == TH_HLO_DYNAMIC_BROADCAST_IN_DIM ||
                 kind == TH_HLO_DYNAMIC_IOTA
             ? op->operands[op->operand_count - 1]
             : NULL;
}

static bool has_sizes(th_value *value, th_value *sizes) {
  th_op *op = th_value_op(sizes);
  return sizes_of(value) == sizes ||
         (th_op_kind(op) == TH_SHAPE_SHAPE_OF && op->operands[0] == value);
}

// shape_of(dynamic_reshape(x, s))  =>  s
static bool read_given_sizes(th_builder *builder, th_op *op) {
  (void)builder;
  return th_forward(op, sizes_of(op->operands[0]));
}

// A reshape or a broadcast to the sizes that its operand has already.
static bool drop_idle_resize(th_builder *builder, th_op *op) {
  (void)builder;
  th_value *operand = op->operands[0];
  int rank = th_type_rank(operand->type);
  th_dims in_order = th_dims_iota(rank < 0 ? 0 : rank);
  if (th_op_kind(op) == TH_HLO_DYNAMIC_RESHAPE)
    return has_sizes(operand, op->operands[1]) && th_forward(op, operand);
  return th_ints_equal(th_op_ints(op, "broadcast_dimensions"), th_dims_ints(&in_order)) &&
         (has_sizes(operand, op->operands[1]) ||
          th_op_ints(op, "known_nonexpanding_dimensions").count == rank) &&
         th_forward(op, operand);
}

// Two reshapes or two broadcasts are one.
static bool merge_resizes(th_builder *builder, th_op *op) {
  th_op *inner = th_value_op(op->operands[0]);
  if (th_op_kind(inner) != th_op_kind(op) || th_op_dialect(inner) != th_op_dialect(op))
    return false;
  if (th_op_kind(op) == TH_HLO_DYNAMIC_RESHAPE) {
    th_op_set_operand(op, 0, inner->operands[0]);
    return true;
  }
  th_dims places = th_dims_pick(th_op_ints(op, "broadcast_dimensions"),
                                th_op_ints(inner, "broadcast_dimensions"));
  th_op_set_operand(op, 0, inner->operands[0]);
  th_op_set_attr(op, "broadcast_dimensions", th_hlo_ints_attr(builder, th_dims_ints(&places)));
  th_op_set_attr(op, "known_expanding_dimensions", NULL);
  th_op_set_attr(op, "known_nonexpanding_dimensions", NULL);
  return true;
}

// dynamic_reshape(convert(x))  =>  dynamic_reshape(x), where the convert only forgets sizes
static bool look_through_cast(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *cast = th_value_op(op->operands[0]);
  if (th_op_kind(cast) != TH_HLO_CONVERT || !th_is_plain_type(cast->operands[0]->type) ||
      th_value_element(cast->operands[0]) != th_value_element(cast->results[0]))
    return false;
  th_op_set_operand(op, 0, cast->operands[0]);
  return true;
}

// Where constants decide a result's sizes, the op says so, and a convert forgets them again.
static bool state_known_sizes(th_builder *builder, th_op *op) {
  th_type *stated = op->results[0]->type;
  th_types inferred;
  if (th_type_is_static(stated) || th_type_rank(stated) < 0 || th_type_encoding(stated) ||
      !th_op_infer(op, &inferred) || !th_type_is_static(inferred.at[0]))
    return false;
  th_op *known = th_rebuild(builder, op, th_op_operands(op),
                            TH_TYPES(th_type_with_shape(stated, th_type_shape(inferred.at[0]))));
  return th_forward(op, th_expand_cast(builder, th_op_result(known, 0), stated));
}

static bool make_static(th_builder *builder, th_op *op) {
  return th_is_plain_type(op->results[0]->type) && th_refine_make_static(builder, op);
}

static bool read_static_dimension(th_builder *builder, th_op *op) {
  th_type *type = op->operands[0]->type;
  int64_t size =
      th_type_rank(type) < 0 ? TH_DYNAMIC : th_type_dim(type, (int)th_op_int(op, "dimension", 0));
  return size != TH_DYNAMIC && size <= INT32_MAX &&
         th_forward(op, th_hlo_splat(builder, op->results[0]->type, (double)size));
}

#define RULE(kind, function)                                                                       \
  { kind, TH_REWRITE(function), .flags = TH_RULE_ANY_TYPES }
#define TO_STATIC(kind) RULE(kind, state_known_sizes), RULE(kind, make_static)
#define RESIZE(kind)                                                                               \
  RULE(kind, drop_idle_resize), RULE(kind, merge_resizes), RULE(kind, look_through_cast),          \
      TO_STATIC(kind)

const th_rule th_dynamic_rules[] = {
    RESIZE(TH_HLO_DYNAMIC_BROADCAST_IN_DIM),
    RESIZE(TH_HLO_DYNAMIC_RESHAPE),
    TO_STATIC(TH_HLO_DYNAMIC_CONV),
    TO_STATIC(TH_HLO_DYNAMIC_GATHER),
    TO_STATIC(TH_HLO_DYNAMIC_IOTA),
    TO_STATIC(TH_HLO_DYNAMIC_PAD),
    TO_STATIC(TH_HLO_REAL_DYNAMIC_SLICE),
    RULE(TH_HLO_GET_DIMENSION_SIZE, read_static_dimension),
    RULE(TH_SHAPE_SHAPE_OF, read_given_sizes),
    {0},
};
