// --hlo-expand-scans: rewrites a cumulative op that the window kernel cannot scan, such as
// cumlogsumexp, as loops of elementwise ops. Their work is linear, and they fuse.
//
// The elements are cut into short blocks, and one loop scans all blocks side by side. The blocks'
// totals are scanned in the same way, and each block is then combined with the total before it. The
// order of the elements is kept, so the body must be associative but need not commute.
#include "dialects/hlo/scan.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "legalize/expand/expand.h"
#include "lower/tensors/passes.h"
#include "runtime/pooling.h"

#include <math.h>

enum { LONGEST_BLOCK = 32 };

// A *bundle* is an array with a value for each of the op's operands.
typedef th_value **bundle;

typedef struct {
  th_builder *builder;
  th_arena arena;
  th_op *op;
  int count;
  bundle inits;    // in the body's types
  bool is_reverse; // so the earlier element is the body's second argument
} scanner;

static bundle new_bundle(scanner *scan) {
  return TH_NEW_ARRAY(&scan->arena, th_value *, scan->count);
}

static bundle filled_with_inits(scanner *scan, th_ints shape) {
  bundle filled = new_bundle(scan);
  for (int i = 0; i < scan->count; i++)
    filled[i] = th_hlo_broadcast_in_dim(scan->builder, scan->inits[i], shape, (th_ints){0});
  return filled;
}

// Pads one dimension with `fill`, or cuts it where an amount is negative.
static th_value *pad(scanner *scan, th_value *x, th_value *fill, int dimension, int64_t low,
                     int64_t high) {
  th_dims lows = th_dims_filled(th_value_shape(x).count, 0), highs = lows;
  if (!low && !high)
    return x;
  if (low <= 0 && high <= 0) {
    highs = th_dims_from(th_value_shape(x));
    lows.at[dimension] = -low;
    highs.at[dimension] += high;
    return th_hlo_slice(scan->builder, x, th_dims_ints(&lows), th_dims_ints(&highs), (th_ints){0});
  }
  lows.at[dimension] = low;
  highs.at[dimension] = high;
  return th_hlo_pad(scan->builder, x, fill, th_dims_ints(&lows), th_dims_ints(&highs),
                    (th_ints){0});
}

// ---- The body, on whole tensors

static bool is_elementwise(th_block *body) {
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (op->result_count != 1 || th_type_rank(op->results[0]->type) != 0 ||
        !(th_hlo_is_elementwise(op) || th_op_has_trait(op, TH_CONSTANT)))
      return false;
  return true;
}

// Constants and values from outside the body are still scalars.
static th_value *spread(th_builder *builder, th_value *value, th_ints shape) {
  return th_value_shape(value).count ? value
                                     : th_hlo_broadcast_in_dim(builder, value, shape, (th_ints){0});
}

static void copy_body(scanner *scan, th_values arguments, bundle results) {
  th_builder *builder = scan->builder;
  th_block *body = th_op_body(scan->op, 0);
  th_ints shape = th_value_shape(arguments.at[0]);
  th_mapping *mapping = th_mapping_create(th_builder_context(builder));
  for (int i = 0; i < arguments.count; i++)
    th_mapping_set(mapping, th_block_argument(body, i), arguments.at[i]);
  for (th_op *op = body->first; op != body->last; op = op->next) {
    for (int i = 0; i < op->operand_count; i++)
      th_mapping_set(mapping, op->operands[i],
                     spread(builder, th_mapping_lookup(mapping, op->operands[i]), shape));
    th_value *result = th_op_clone(builder, op, mapping)->results[0];
    if (op->operand_count)
      th_value_set_type(result, th_type_with_shape(result->type, shape));
  }
  for (int i = 0; i < scan->count; i++)
    results[i] = spread(builder, th_mapping_lookup(mapping, body->last->operands[i]), shape);
  th_mapping_destroy(mapping);
}

static void map_body(scanner *scan, th_values arguments, bundle results) {
  th_dims all = th_dims_iota(th_value_shape(arguments.at[0]).count);
  th_named_attr dimensions =
      th_named("dimensions", th_hlo_ints_attr(scan->builder, th_dims_ints(&all)));
  for (int i = 0; i < scan->count; i++) {
    th_region *body = th_region_clone(th_op_regions(scan->op).at[0], NULL);
    th_op *end = th_region_first(body)->last;
    th_op_set_operands(end, TH_VALUES(end->operands[i]));
    results[i] = TH_BUILD(scan->builder, .kind = TH_HLO_MAP, .operands = arguments,
                          .results = TH_TYPES(arguments.at[i]->type), .attrs = {&dimensions, 1},
                          .regions = {&body, 1});
  }
}

static bundle combine(scanner *scan, th_value *const *earlier, th_value *const *later) {
  th_value **arguments = TH_NEW_ARRAY(&scan->arena, th_value *, 2 * scan->count);
  for (int i = 0; i < scan->count; i++) {
    arguments[i] = scan->is_reverse ? later[i] : earlier[i];
    arguments[scan->count + i] = scan->is_reverse ? earlier[i] : later[i];
  }
  bundle results = new_bundle(scan);
  (is_elementwise(th_op_body(scan->op, 0)) ? copy_body : map_body)(
      scan, (th_values){arguments, 2 * scan->count}, results);
  return results;
}

// ---- Scans

// The loop's state is a counter, the totals so far, and the matrices.
static void build_step(scanner *scan, th_block *step, th_value *zero, th_value *one) {
  th_builder *builder = scan->builder;
  th_value *const *state = th_block_arguments(step).at, *const *matrices = state + 1 + scan->count;
  th_value **next = TH_NEW_ARRAY(&scan->arena, th_value *, 1 + 2 * scan->count);
  th_values start = TH_VALUES(state[0], zero);
  bundle rows = new_bundle(scan);
  th_builder_set_place(builder, th_at_end(step));
  for (int i = 0; i < scan->count; i++)
    rows[i] = th_hlo_dynamic_slice(builder, matrices[i], start, th_value_shape(state[1]));
  rows = combine(scan, state + 1, rows);
  for (int i = 0; i < scan->count; i++) {
    next[1 + i] = rows[i];
    next[1 + scan->count + i] = th_hlo_dynamic_update_slice(builder, matrices[i], rows[i], start);
  }
  next[0] = th_hlo_binary(builder, TH_HLO_ADD, state[0], one);
  th_hlo_return(builder, (th_values){next, 1 + 2 * scan->count});
}

// Replaces the matrices by the scans of their columns, and returns their last rows.
static bundle scan_columns(scanner *scan, bundle matrices, bool starts_from_init) {
  th_builder *builder = scan->builder;
  th_context *context = th_builder_context(builder);
  th_type *index = th_type_get_int(context, 32);
  th_ints shape = th_value_shape(matrices[0]);
  th_value *zero = th_expand_scalar(builder, index, 0), *one = th_expand_scalar(builder, index, 1);
  th_value *end = th_expand_scalar(builder, index, (double)shape.at[0]);
  int count = 1 + 2 * scan->count;
  th_value **state = TH_NEW_ARRAY(&scan->arena, th_value *, count);
  bundle inits = starts_from_init ? filled_with_inits(scan, TH_INTS(1, shape.at[1])) : NULL;
  state[0] = inits ? zero : one;
  for (int i = 0; i < scan->count; i++) {
    state[1 + i] = inits ? inits[i] : pad(scan, matrices[i], NULL, 0, 0, 1 - shape.at[0]);
    state[1 + scan->count + i] = matrices[i];
  }

  th_types types = th_values_types(context, (th_values){state, count});
  th_block *test = th_block_create(context, types), *step = th_block_create(context, types);
  th_op *loop = TH_BUILD_OP(
      builder, .kind = TH_HLO_WHILE, .operands = {state, count}, .results = types,
      .regions = TH_REGIONS(th_region_create(context, test), th_region_create(context, step)));
  th_place place = th_builder_set_place(builder, th_at_end(test));
  th_hlo_return(builder,
                TH_VALUES(th_hlo_compare(builder, TH_HLO_LT, th_block_argument(test, 0), end)));
  build_step(scan, step, zero, one);
  th_builder_set_place(builder, place);

  bundle totals = new_bundle(scan);
  for (int i = 0; i < scan->count; i++) {
    totals[i] = loop->results[1 + i];
    matrices[i] = loop->results[1 + scan->count + i];
  }
  return totals;
}

// About the same at every level, which makes for the fewest rounds, and if it can be, a divisor.
static int64_t block_length(int64_t length) {
  int levels = 1;
  for (int64_t left = length; left > LONGEST_BLOCK; left = th_ceil_div(left, LONGEST_BLOCK))
    levels++;
  if (levels == 1)
    return length;
  int64_t even = th_min((int64_t)ceil(pow((double)length, 1.0 / levels)), LONGEST_BLOCK);
  for (int64_t block = even; block <= LONGEST_BLOCK; block++)
    if (length % block == 0)
      return block;
  return even;
}

// Scans tensors of rank 3 along their middle dimension, starting from the init values.
static bundle scan_middle(scanner *scan, bundle inputs) {
  th_builder *builder = scan->builder;
  th_ints shape = th_value_shape(inputs[0]);
  int64_t outer = shape.at[0], length = shape.at[1], inner = shape.at[2];
  int64_t block = block_length(length), blocks = th_ceil_div(length, block);
  int64_t spare = blocks * block - length, columns = outer * blocks * inner;
  bundle scanned = new_bundle(scan);
  for (int i = 0; i < scan->count; i++) {
    th_value *x = pad(scan, inputs[i], scan->inits[i], 1, 0, spare);
    x = th_hlo_reshape(builder, x, TH_INTS(outer, blocks, block, inner));
    x = th_hlo_transpose(builder, x, TH_INTS(2, 0, 1, 3));
    scanned[i] = th_hlo_reshape(builder, x, TH_INTS(block, columns));
  }
  bundle totals = scan_columns(scan, scanned, blocks == 1);

  if (blocks > 1) {
    for (int i = 0; i < scan->count; i++)
      totals[i] = th_hlo_reshape(builder, totals[i], TH_INTS(outer, blocks, inner));
    bundle before = scan_middle(scan, totals);
    for (int i = 0; i < scan->count; i++) {
      th_value *shifted = pad(scan, before[i], scan->inits[i], 1, 1, -1);
      before[i] =
          th_hlo_broadcast_in_dim(builder, th_hlo_reshape(builder, shifted, TH_INTS(columns)),
                                  TH_INTS(block, columns), TH_INTS(1));
    }
    scanned = combine(scan, before, scanned);
  }
  for (int i = 0; i < scan->count; i++) {
    th_value *x = th_hlo_reshape(builder, scanned[i], TH_INTS(block, outer, blocks, inner));
    x = th_hlo_transpose(builder, x, TH_INTS(1, 2, 0, 3));
    x = th_hlo_reshape(builder, x, TH_INTS(outer, blocks * block, inner));
    scanned[i] = pad(scan, x, NULL, 1, 0, -spare);
  }
  return scanned;
}

// ---- The init values

// Whether the init values are known to give themselves when combined with themselves.
static bool inits_are_idempotent(scanner *scan) {
  th_op *op = scan->op;
  int kind = th_hlo_region_kind(th_op_regions(op).at[0]), count = scan->count;
  if (kind == TH_HLO_MAXIMUM || kind == TH_HLO_MINIMUM || kind == TH_HLO_AND || kind == TH_HLO_OR)
    return true;
  th_attr **constants = TH_NEW_ARRAY(&scan->arena, th_attr *, 3 * count);
  th_attr **folded = constants + count + count;
  for (int i = 0; i < count; i++) {
    th_attr *splat = th_hlo_splat_of(scan->inits[i]);
    if (!splat)
      return false;
    constants[i] = constants[count + i] = th_attr_with_type(splat, scan->inits[i]->type);
  }
  enum { FOLD_LIMIT = 1024 };
  th_values inits = {scan->inits, count};
  th_op *twice = th_hlo_reduce_with(scan->builder, th_region_clone(th_op_regions(op).at[0], NULL),
                                    inits, inits, (th_ints){0});
  bool is_folded = th_interp_fold(twice, (th_attrs){constants, 2 * count}, FOLD_LIMIT, folded);
  th_op_erase(twice);
  for (int i = 0; is_folded && i < count; i++)
    if (folded[i] != constants[i])
      return false;
  return is_folded;
}

// Each window but the last also holds padding, of which a scan of the init values gives the totals.
static bundle with_padding(scanner *scan, bundle scanned) {
  th_builder *builder = scan->builder;
  th_ints shape = th_value_shape(scanned[0]);
  int64_t padded = shape.at[1] - 1;
  bundle totals = scan_middle(scan, filled_with_inits(scan, TH_INTS(1, padded, 1)));
  bundle windows = new_bundle(scan);
  for (int i = 0; i < scan->count; i++) {
    th_value *x = pad(scan, totals[i], scan->inits[i], 1, 1, -1);
    x = th_hlo_reverse(builder, th_hlo_reshape(builder, x, TH_INTS(padded)), TH_INTS(0));
    totals[i] =
        th_hlo_broadcast_in_dim(builder, x, TH_INTS(shape.at[0], padded, shape.at[2]), TH_INTS(1));
    windows[i] = pad(scan, scanned[i], NULL, 1, 0, -1);
  }
  windows = combine(scan, totals, windows);
  for (int i = 0; i < scan->count; i++)
    windows[i] = th_hlo_concatenate(
        builder, TH_VALUES(windows[i], pad(scan, scanned[i], NULL, 1, -padded, 0)), 1);
  return windows;
}

// ---- The pass

// Whether the window kernel scans the op, once --hlo-widen has given it one of its types.
static bool suits_kernel(th_op *op, const th_hlo_scan *form) {
  int kind = th_hlo_region_kind(th_op_regions(op).at[0]);
  th_type *element = th_value_element(op->results[0]);
  bool orders = kind == TH_HLO_MAXIMUM || kind == TH_HLO_MINIMUM;
  bool is_u64 = th_type_is_unsigned(element) && th_type_width(element) == 64;
  return (kind == TH_HLO_ADD || kind == TH_HLO_MULTIPLY || (orders && !is_u64)) &&
         !th_type_is_complex(element) && element == th_value_element(op->operands[0]) &&
         (orders || !th_is_narrow_float(element)) && !form->low && !form->high &&
         form->count == form->length &&
         th_type_rank(op->results[0]->type) <= TH_RT_POOLING_MAX_RANK;
}

static bool expand(scanner *scan, const th_hlo_scan *form) {
  th_builder *builder = scan->builder;
  th_op *op = scan->op;
  scan->inits = new_bundle(scan);
  for (int i = 0; i < scan->count; i++)
    scan->inits[i] =
        th_expand_convert(builder, op->operands[scan->count + i], th_value_element(op->results[i]));
  bool is_idempotent = inits_are_idempotent(scan);
  if (is_idempotent && suits_kernel(op, form))
    return false;

  th_ints shape = th_value_shape(op->results[0]);
  int64_t outer = th_ints_product((th_ints){shape.at, form->dimension});
  int64_t inner = th_dims_strides(shape).at[form->dimension];
  bundle values = new_bundle(scan);
  for (int i = 0; i < scan->count; i++) {
    th_value *x = th_expand_convert(builder, op->operands[i], th_value_element(op->results[i]));
    x = pad(scan, x, scan->inits[i], form->dimension, form->low, form->high);
    x = th_hlo_reshape(builder, x, TH_INTS(outer, form->length, inner));
    values[i] = form->is_reverse ? th_hlo_reverse(builder, x, TH_INTS(1)) : x;
  }
  values = scan_middle(scan, values);
  for (int i = 0; i < scan->count; i++)
    values[i] = pad(scan, values[i], NULL, 1, form->count - form->length, 0);
  values = is_idempotent ? values : with_padding(scan, values);
  for (int i = 0; i < scan->count; i++)
    values[i] = th_hlo_reshape(
        builder, form->is_reverse ? th_hlo_reverse(builder, values[i], TH_INTS(1)) : values[i],
        shape);
  th_op_replace(op, (th_values){values, scan->count});
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  th_context *context = th_pass_context(pass);
  th_builder *builder = th_builder_create(context);
  TH_EACH_NESTED_OP (op, function) {
    if (th_op_kind(op) != TH_HLO_REDUCE_WINDOW || !th_type_is_static(op->operands[0]->type) ||
        !th_type_is_static(op->results[0]->type) || !th_op_is_pure(op))
      continue;
    th_hlo_window window = th_hlo_window_of(op);
    th_hlo_scan form;
    if (!th_hlo_find_scan(&window, th_value_shape(op->results[0]), &form))
      continue;
    th_op *next = th_op_next(op);
    th_builder_stand_in(builder, op);
    scanner scan = {builder, th_context_scratch(context), op, op->result_count,
                    .is_reverse = form.is_reverse};
    if (expand(&scan, &form))
      op = th_op_previous(next);
    th_arena_free(&scan.arena);
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_expand_scans_pass = {
    "hlo-expand-scans", "Rewrite cumulative ops that have no kernel as loops of elementwise ops",
    .run = run, .anchor = "func.func"};
