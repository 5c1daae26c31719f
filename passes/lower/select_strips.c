// --select-strips: replaces the elementwise ops of each loop over tiles by calls of strip
// primitives. What is left of HLO becomes scalar loops.
//
//   %p = multiply %a, %b
//   %y = add %p, %c        =>   %y = tinyhlo.strip "th_rt_strip_multiply_add_f32"(%a, %b, %c)
//
// A pass over a tile is bound by its loads and stores, so a primitive that does two or three ops
// takes little longer than one that does one. In order, each op tries to take over the strips that
// make its operands. The kernel table lists such a primitive by the two ops that it does; rotations
// and round trips, which need more than that to match, are named here.
#include "ir/context.h"
#include "ir/number.h"
#include "lower/kernels/tiles.h"
#include "lower/passes.h"

typedef enum { STRIPS, CHAINS, LOOPS, FORM_COUNT } fusion_form;

typedef struct {
  fusion_form form;
  th_arena arena;
  const th_kernel *kernel;
  th_map strips;      // the th_strip that makes each value
  th_map conversions; // the latest op that converts each value
  th_map attrs;       // of a tinyhlo.strip, by its primitive
} selector;

// The strip of one op on two operands that makes `value` for one reader alone, or NULL.
static th_strip *private_strip(selector *select, th_value *value) {
  th_strip *strip = th_map_get(&select->strips, value);
  return strip && strip->operand_count == 2 && strip->primitive->operation != TH_RT_OP_copy &&
                 th_value_only_user(value)
             ? strip
             : NULL;
}

static void become(th_strip *strip, const th_rt_kernel *primitive, th_values operands) {
  strip->primitive = primitive;
  strip->operand_count = operands.count;
  for (int i = 0; i < operands.count; i++)
    strip->operands[i] = operands.at[i];
}

// op(inner(a, b), c, d), where `d` may be NULL
static bool take_over(th_strip *strip, th_strip *inner, th_rt_operation operation, th_value *c,
                      th_value *d) {
  const th_rt_kernel *primitive =
      th_rt_find_pair(inner->primitive->operation, operation, inner->primitive->type);
  if (!primitive)
    return false;
  th_value *operands[] = {inner->operands[0], inner->operands[1], c, d};
  become(strip, primitive, (th_values){operands, d ? 4 : 3});
  return true;
}

// The constant by which a strip shifts elements of 32 bits, or -1.
static int64_t shift_amount(const th_kernel *kernel, const th_strip *shift) {
  th_value *amount = shift->operands[1];
  const char *bytes =
      th_value_op(amount) ? NULL : th_view_constant_element(th_kernel_input(kernel, amount));
  return bytes ? (int64_t)th_load_bits(bytes, 4) : -1;
}

static bool does(const th_strip *strip, th_rt_operation operation) {
  return strip && strip->primitive->operation == operation;
}

// x << n | x >> (32 - n)
static bool is_rotation(const th_kernel *kernel, th_op *op, const th_strip *left,
                        const th_strip *right) {
  if (th_op_kind(op) != TH_HLO_OR || !does(left, TH_RT_OP_shift_left) ||
      !does(right, TH_RT_OP_shift_right_logical) || left->primitive->type != TH_RT_TYPE_i32)
    return false;
  int64_t up = shift_amount(kernel, left), down = shift_amount(kernel, right);
  return left->operands[0] == right->operands[0] && up > 0 && down > 0 && up + down == 32;
}

static void combine_binary(selector *select, th_op *op, th_strip *strip) {
  th_strip *inner[2] = {0};
  for (int i = 0; i < 2; i++) {
    inner[i] = private_strip(select, strip->operands[i]);
    if (inner[i] && inner[i]->primitive->type != strip->primitive->type)
      inner[i] = NULL;
  }
  th_strip *left = inner[0], *right = inner[1];
  if (is_rotation(select->kernel, op, left, right)) {
    become(strip, TH_RT_ROW(strip_rotate_left_i32), (th_values){left->operands, 2});
    return;
  }
  int kind = th_op_kind(op);
  bool subtracts = kind == TH_HLO_SUBTRACT;
  if (left && does(right, TH_RT_OP_multiply) && (subtracts || kind == TH_HLO_ADD) &&
      take_over(strip, left, subtracts ? TH_RT_OP_multiply_subtract : TH_RT_OP_multiply_add,
                right->operands[0], right->operands[1]))
    return;
  if (left && take_over(strip, left, strip->primitive->operation, strip->operands[1], NULL))
    return;
  if (right && (subtracts || th_op_has_trait(op, TH_COMMUTATIVE)))
    take_over(strip, right, subtracts ? TH_RT_OP_subtract_from : strip->primitive->operation,
              strip->operands[0], NULL);
}

static void combine_select(selector *select, th_op *op, th_strip *strip) {
  th_strip *comparison = private_strip(select, strip->operands[0]);
  if (comparison && th_type_size(th_value_element(comparison->operands[0])) ==
                        th_type_size(th_type_element(th_op_result_type(op, 0))))
    take_over(strip, comparison, TH_RT_OP_select, strip->operands[1], strip->operands[2]);
}

// convert(convert(x : f32) : narrow) : f32, as between any two ops on a narrow float
static void combine_conversions(th_op *op, th_strip *strip) {
  th_value *narrow = strip->operands[0];
  th_type *element = th_value_element(narrow), *wide = th_type_element(th_op_result_type(op, 0));
  th_op *rounding = th_value_op(narrow);
  bool is_half = th_type_is_float(element, TH_F16);
  if (th_op_kind(rounding) != TH_HLO_CONVERT || !th_type_is_float(wide, TH_F32) ||
      th_value_element(th_op_operand(rounding, 0)) != wide ||
      !(is_half || th_type_is_float(element, TH_BF16)))
    return;
  become(strip,
         is_half ? TH_RT_ROW(strip_round_trip_f16_f32) : TH_RT_ROW(strip_round_trip_bf16_f32),
         th_op_operands(rounding));
}

static bool is_yielded(th_value *value) {
  TH_EACH_USE (use, value)
    if (th_op_kind(use->op) == TH_TINYHLO_YIELD)
      return true;
  return false;
}

// --hlo-widen converts a value anew for each reader, and in one fusion the first will do for all.
static bool share_conversion(selector *select, th_op *op, const th_strip *strip) {
  th_value *result = op->results[0];
  if (is_yielded(result))
    return false;
  th_map_slot *latest = th_map_entry(&select->arena, &select->conversions, strip->operands[0]);
  th_value *twin = latest->pointer;
  if (!twin || twin->type != result->type ||
      ((th_strip *)th_map_get(&select->strips, twin))->primitive != strip->primitive) {
    latest->pointer = result;
    return false;
  }
  th_value_replace_uses(result, twin);
  return true;
}

static void choose_strip(selector *select, th_op *op) {
  th_strip strip = th_strip_for(op);
  if (!strip.primitive)
    return;
  if (th_op_kind(op) == TH_HLO_SELECT)
    combine_select(select, op, &strip);
  else if (th_op_kind(op) == TH_HLO_CONVERT)
    combine_conversions(op, &strip);
  else if (strip.operand_count == 2 && strip.primitive->operation != TH_RT_OP_copy)
    combine_binary(select, op, &strip);
  if (th_op_kind(op) != TH_HLO_CONVERT || !share_conversion(select, op, &strip))
    th_map_put(&select->arena, &select->strips, op->results[0],
               th_arena_copy(&select->arena, &strip, sizeof strip));
}

static void build_strip(selector *select, th_builder *builder, th_op *op, const th_strip *strip) {
  th_context *context = th_op_context(op);
  th_map_slot *attrs = th_map_entry(&select->arena, &select->attrs, strip->primitive);
  if (!attrs->pointer)
    attrs->pointer = th_attr_get_dictionary(
        context,
        TH_NAMED_ATTRS(th_named("primitive", th_attr_get_string(context, strip->primitive->name))));
  th_builder_stand_in(builder, op);
  th_op *built = TH_BUILD_OP(
      builder, .kind = TH_TINYHLO_STRIP, .operands = {strip->operands, strip->operand_count},
      .results = TH_TYPES(op->results[0]->type), .attrs = th_attr_entries(attrs->pointer));
  if (th_op_kind(op) == TH_HLO_IMAG)
    th_op_set_attr(built, "imaginary", th_attr_get_unit(context));
  th_op_replace(op, th_op_results(built));
}

static bool wants_strip(const selector *select, th_op *op) {
  return select->form == STRIPS || !th_takes_few_instructions(op) ||
         (select->form == LOOPS && th_primitive_beats_compiler(op));
}

static bool select_strips(th_layout *layout, void *data) {
  selector *select = data;
  if (!th_fusion_has_tiles(layout->kernel.fusion))
    return true;
  select->kernel = &layout->kernel;
  select->strips = select->conversions = (th_map){0};
  th_block *body = th_op_body(layout->kernel.fusion, 0);
  TH_EACH_OP (op, body)
    if (th_hlo_is_elementwise(op) && wants_strip(select, op))
      choose_strip(select, op);
  // Backwards, so that an op whose work others have taken over is unused when its turn comes.
  TH_EACH_OP_REVERSE (op, body) {
    const th_strip *strip = op->result_count ? th_map_get(&select->strips, op->results[0]) : NULL;
    if (op->result_count && !th_value_is_used(op->results[0]) && th_hlo_is_elementwise(op))
      th_op_erase(op);
    else if (strip)
      build_strip(select, layout->builder, op, strip);
  }
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  const char *fusions = th_pass_string(pass, "fusions");
  static const char *const names[FORM_COUNT] = {"strips", "chains", "loops"};
  selector select = {.arena = th_context_scratch(th_pass_context(pass))};
  while (select.form < FORM_COUNT && strcmp(fusions, names[select.form]) != 0)
    select.form++;
  if (select.form == FORM_COUNT)
    return th_error(th_op_loc(function),
                    "the option 'fusions' is 'strips', 'chains' or 'loops', not '%s'", fusions);
  bool is_done = th_visit_kernels(function, select_strips, &select);
  th_arena_free(&select.arena);
  return is_done;
}

static const th_pass_option options[] = {
    {"fusions", TH_OPTION_STRING, "chains",
     "'strips' calls a SIMD primitive for each op, and 'chains' for each long one; 'loops' suits "
     "an optimising C compiler"},
    {0},
};

const th_pass_def th_select_strips_pass = {
    "select-strips", "Replace the elementwise ops of fusions by SIMD primitives", .run = run,
    .options = options, .anchor = "func.func"};
