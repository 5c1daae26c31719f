// --hlo-split-reductions: rewrites one reduction as two that run faster or round less.
#include "dialects/hlo/hlo.h"
#include "lower/kernels/kernel.h"
#include "lower/kernels/primitives.h"
#include "lower/kernels/window.h"
#include "lower/tensors/passes.h"
#include "runtime/contraction.h"

// ---- argmax and argmin
//
//   reduce(x, iota) { the greater, or the earlier of two equals; NaN wins }
//     =>  min(select(x == max(x) or x != x, iota, largest))

// Where `x` is the extremum, or NaN.
static th_value *is_extreme(th_builder *builder, th_value *x, th_value *extremum) {
  th_value *is_equal = th_hlo_compare(builder, TH_HLO_EQ, x, extremum);
  if (th_type_kind(th_value_element(x)) != TH_TYPE_FLOAT)
    return is_equal;
  return th_hlo_binary(builder, TH_HLO_OR, is_equal, th_hlo_compare(builder, TH_HLO_NE, x, x));
}

static bool split_arg_extremum(th_builder *builder, th_op *op) {
  th_value *x = th_op_operand(op, 0), *positions = th_op_operand(op, 1);
  th_value *init = th_op_operand(op, 2), *init_position = th_op_operand(op, 3);
  th_ints dimensions = th_op_ints(op, "dimensions"), shape = th_value_shape(x);
  th_op *iota = th_value_op(positions);
  th_type *position_type = th_op_result_type(op, 1);
  int kind = th_hlo_extremum_of(th_op_body(op, 0));
  // Which of two zeros is the extremum depends on their order, so that result must be unused.
  if (!kind || th_value_is_used(th_op_result(op, 0)) || th_op_kind(iota) != TH_HLO_IOTA ||
      dimensions.count != 1 || th_op_int(iota, "iota_dimension", 0) != dimensions.at[0] ||
      shape.at[dimensions.at[0]] > INT32_MAX ||
      th_value_element(x) != th_type_element(th_op_result_type(op, 0)) ||
      th_value_element(positions) != th_type_element(position_type) ||
      th_type_width(th_type_element(position_type)) < 32)
    return false;

  th_dims kept = th_dims_others(shape.count, dimensions);
  th_ints result_shape = th_type_shape(position_type), none = {0};
  th_value *extremum = th_hlo_reduce(builder, kind, x, init, dimensions);
  th_value *everywhere = th_hlo_broadcast_in_dim(builder, extremum, shape, th_dims_ints(&kept));
  th_value *last = th_hlo_splat(builder, th_value_type(init_position), INT32_MAX);
  th_value *candidates = th_hlo_select(builder, is_extreme(builder, x, everywhere), positions,
                                       th_hlo_broadcast_in_dim(builder, last, shape, none));
  th_value *first = th_hlo_reduce(builder, TH_HLO_MINIMUM, candidates, last, dimensions);

  // The initial value takes part too, at its own position.
  th_value *init_wins =
      is_extreme(builder, th_hlo_broadcast_in_dim(builder, init, result_shape, none), extremum);
  th_value *with_init =
      th_hlo_binary(builder, TH_HLO_MINIMUM, first,
                    th_hlo_broadcast_in_dim(builder, init_position, result_shape, none));
  th_op_replace(op, TH_VALUES(extremum, th_hlo_select(builder, init_wins, with_init, first)));
  return true;
}

// What the first of two reductions starts from. A sum would notice `init` in each of its parts.
static th_value *first_init(th_builder *builder, int kind, th_value *init) {
  if (kind != TH_HLO_ADD && kind != TH_HLO_MULTIPLY)
    return init;
  return th_hlo_splat(builder, th_value_type(init), kind == TH_HLO_ADD ? -0.0 : 1);
}

// ---- Short rows together with outer dimensions, as in group norm. Those go first, on whole
// vectors.
//
//   reduce(x : [n, g, 8], {0, 2})  =>  reduce(reduce(x, {0}), {1})

enum { SHORT_ROW = 64, WORTH_TWO_PASSES = 1 << 12 };

static bool split_off_short_rows(th_builder *builder, th_op *op) {
  th_value *x = th_op_operand(op, 0), *init = th_op_operand(op, 1);
  th_ints dimensions = th_op_ints(op, "dimensions"), shape = th_value_shape(x);
  int inner = shape.count;
  int64_t row = 1, count = th_type_count(th_value_type(x));
  for (; inner > 0 && (shape.at[inner - 1] == 1 || th_ints_find(dimensions, inner - 1) >= 0);
       inner--)
    row *= shape.at[inner - 1];
  if (row == 1 || row >= SHORT_ROW || count < WORTH_TWO_PASSES || th_reduction_row_length(op) ||
      !th_reduction_has_primitive(op))
    return false;
  th_dims first = {0}, second = {0};
  for (int i = 0; i < shape.count; i++)
    if (th_ints_find(dimensions, i) >= 0)
      th_dims_add(i < inner ? &first : &second, i < inner ? i : i - first.count);
  int kind = th_hlo_region_kind(th_op_regions(op).at[0]);
  th_value *rows =
      th_hlo_reduce(builder, kind, x, first_init(builder, kind, init), th_dims_ints(&first));
  th_op_replace(op, TH_VALUES(th_hlo_reduce(builder, kind, rows, init, th_dims_ints(&second))));
  return true;
}

// ---- Long sums with few results, which would leave all but one thread idle
//
//   reduce(x : [n])  =>  reduce(reduce(x : [parts, n / parts]))

enum { LONG_REDUCTION = 1 << 18, FEW_RESULTS = 4096, MOST_PARTS = 32 };

static bool split_long_reduction(th_builder *builder, th_op *op) {
  th_value *x = th_op_operand(op, 0), *init = th_op_operand(op, 1);
  th_ints dimensions = th_op_ints(op, "dimensions");
  th_dims shape = th_dims_from(th_value_shape(x));
  int first = 0;
  while (first < shape.count && shape.at[first] == 1)
    first++;
  if (th_type_count(th_value_type(x)) < LONG_REDUCTION || th_ints_find(dimensions, first) < 0 ||
      th_type_count(th_op_result_type(op, 0)) > FEW_RESULTS || shape.count == TH_MAX_RANK ||
      !th_reduction_has_primitive(op))
    return false;
  int64_t parts = th_min(MOST_PARTS, shape.at[first] / 8);
  while (parts > 1 && shape.at[first] % parts)
    parts--;
  int kind = th_hlo_region_kind(th_op_regions(op).at[0]);
  if (parts < 2)
    return false;

  th_dims divided = {{parts}, 1}, inner = {0};
  shape.at[first] /= parts;
  for (int i = 0; i < shape.count; i++)
    th_dims_add(&divided, shape.at[i]);
  for (int i = 0; i < dimensions.count; i++)
    th_dims_add(&inner, dimensions.at[i] + 1);
  th_value *start = first_init(builder, kind, init);
  th_value *partial =
      th_hlo_reduce(builder, kind, th_hlo_reshape(builder, x, th_dims_ints(&divided)), start,
                    th_dims_ints(&inner));
  th_op_replace(op, TH_VALUES(th_hlo_reduce(builder, kind, partial, init, TH_INTS(0))));
  return true;
}

// ---- Sums of so many floats that, added one after another, they would drift
//
//   reduce(x : [n, c], {0})  =>  reduce(reduce(x : [n / 1024, 1024, c], {1}), {0})

// A row of this many neighbours is summed by itself before it joins the total.
enum { LONG_ROW = 64 };

// How many terms a block of the sum should have, or 0 if the sum is short enough.
static int64_t block_terms(th_op *op) {
  th_type *type = th_op_operand_type(op, 0), *element = th_type_element(type);
  th_ints dimensions = th_op_ints(op, "dimensions"), shape = th_type_shape(type);
  if (th_hlo_region_kind(th_op_regions(op).at[0]) != TH_HLO_ADD ||
      th_type_kind(element) != TH_TYPE_FLOAT || th_type_width(element) < 32 ||
      element != th_type_element(th_op_result_type(op, 0)) || shape.count == TH_MAX_RANK)
    return 0;
  int64_t row = 1;
  for (int i = shape.count - 1; i >= 0 && (shape.at[i] == 1 || th_ints_find(dimensions, i) >= 0);
       i--)
    row *= shape.at[i];
  int64_t limit = TH_RT_LONGEST_SERIAL_SUM * (int64_t)(row >= LONG_ROW ? LONG_ROW : 1);
  return th_type_count(type) / th_type_count(th_op_result_type(op, 0)) > limit ? limit / 4 : 0;
}

static th_value *sum_of_slice(th_builder *builder, th_op *op, int dimension, int64_t start,
                              int64_t limit, th_value *init) {
  th_value *x = th_op_operand(op, 0);
  th_dims limits = th_dims_from(th_value_shape(x)), starts = th_dims_filled(limits.count, 0);
  starts.at[dimension] = start;
  limits.at[dimension] = limit;
  x = th_hlo_slice(builder, x, th_dims_ints(&starts), th_dims_ints(&limits), (th_ints){0});
  return th_hlo_reduce(builder, TH_HLO_ADD, x, init, th_op_ints(op, "dimensions"));
}

// A block spans the last few reduced dimensions and a part of the one before. Where no part of a
// fitting size divides that, what would be left over is first made a sum of its own.
static bool split_into_blocks(th_builder *builder, th_op *op) {
  int64_t wanted = block_terms(op), inner = 1;
  if (!wanted)
    return false;
  th_value *x = th_op_operand(op, 0), *init = th_op_operand(op, 1);
  th_dims shape = th_dims_from(th_value_shape(x)),
          reduced = th_dims_from(th_op_ints(op, "dimensions"));
  th_ints_sort(reduced.at, reduced.count);
  int at = reduced.count - 1;
  while (inner * shape.at[reduced.at[at]] <= wanted)
    inner *= shape.at[reduced.at[at--]];
  int cut = (int)reduced.at[at];
  int64_t size = shape.at[cut], part = th_min(size, 2 * wanted / inner);
  while (size % part && part * inner >= wanted / 64)
    part--;
  th_value *zero = first_init(builder, TH_HLO_ADD, init);
  if (size % part) {
    int64_t whole = size - size % (wanted / inner);
    th_value *most = sum_of_slice(builder, op, cut, 0, whole, init);
    th_value *rest = sum_of_slice(builder, op, cut, whole, size, zero);
    th_op_replace(op, TH_VALUES(th_hlo_binary(builder, TH_HLO_ADD, most, rest)));
    return true;
  }

  shape.at[cut] = part;
  shape = th_dims_insert(shape, cut, size / part);
  th_dims within = {0};
  for (int i = at; i < reduced.count; i++)
    th_dims_add(&within, reduced.at[i] + 1);
  x = th_hlo_reshape(builder, x, th_dims_ints(&shape));
  th_value *blocks = th_hlo_reduce(builder, TH_HLO_ADD, x, zero, th_dims_ints(&within));
  th_op_replace(op, TH_VALUES(th_hlo_reduce(builder, TH_HLO_ADD, blocks, init,
                                            (th_ints){reduced.at, at + 1})));
  return true;
}

// ---- Small windows with any body, whose loop is vectorised only if it has no padding
//
//   reduce_window(x, padding)  =>  reduce_window(pad(x))

static void split_off_padding(th_builder *builder, th_op *op) {
  if (!th_op_attr(op, "padding") || th_window_has_kernel(op) || !th_has_small_windows(op))
    return;
  th_hlo_window window = th_hlo_window_of(op);
  th_dims none = th_dims_filled(window.sizes.count, 0);
  if (th_ints_equal(window.padding_low, th_dims_ints(&none)) &&
      th_ints_equal(window.padding_high, th_dims_ints(&none)))
    return;
  for (int i = 0; i < op->result_count; i++)
    th_op_set_operand(op, i,
                      th_hlo_pad(builder, op->operands[i], op->operands[op->result_count + i],
                                 window.padding_low, window.padding_high, th_dims_ints(&none)));
  th_op_set_attr(op, "padding", NULL);
}

// ---- The pass

static bool is_large_reduce(th_op *op) {
  return th_op_kind(op) == TH_HLO_REDUCE &&
         th_type_count(th_op_operand_type(op, 0)) > TH_TINY_COUNT;
}

// What a split makes is looked at in turn.
static void split_long_sums(th_builder *builder, th_op *function) {
  for (th_op *op = th_op_next_nested(function, function); op;) {
    th_op *previous = th_op_previous(op);
    th_block *block = th_op_block(op);
    th_builder_stand_in(builder, op);
    if (is_large_reduce(op) && split_into_blocks(builder, op))
      op = previous ? th_op_next(previous) : th_block_first(block);
    else
      op = th_op_next_nested(op, function);
  }
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    th_builder_stand_in(builder, op);
    if (th_op_kind(op) == TH_HLO_REDUCE_WINDOW)
      split_off_padding(builder, op);
    if (!is_large_reduce(op))
      continue;
    th_op *next = th_op_next(op);
    int count = th_op_results(op).count;
    if ((count == 1 && (split_off_short_rows(builder, op) || split_long_reduction(builder, op))) ||
        (count == 2 && split_arg_extremum(builder, op)))
      op = th_op_previous(next);
  }
  split_long_sums(builder, function);
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_split_reductions_pass = {
    "hlo-split-reductions",
    "Rewrite argmax, argmin, awkward and long reductions as two simple ones", .run = run,
    .anchor = "func.func"};
