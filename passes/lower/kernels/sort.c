// A sort first finds the order of each row, then permutes the operands whose results are used. A
// kernel finds the order if the comparator only compares keys; else a merge sort written as loops.
#include "runtime/sort.h"

#include "dialects/arith/arith.h"
#include "lower/kernels/kernel.h"
#include "lower/kernels/sort_keys.h"

// For keys of this type. The tensor counts as [outer, length, inner].
static th_rt_sort_descriptor describe(th_type *type, int64_t dimension) {
  th_ints shape = th_type_shape(type);
  th_type *element = th_type_element(type);
  return (th_rt_sort_descriptor){
      .outer = th_ints_product((th_ints){shape.at, (int)dimension}),
      .length = shape.at[dimension],
      .inner =
          th_ints_product((th_ints){shape.at + dimension + 1, shape.count - (int)dimension - 1}),
      .element_bytes = th_type_size(element),
      .key_kind = th_type_kind(element) == TH_TYPE_FLOAT ? TH_RT_KEY_FLOAT
                  : th_is_unsigned_or_bool(element)      ? TH_RT_KEY_UNSIGNED
                                                         : TH_RT_KEY_SIGNED};
}

static bool check_length(th_op *op, int64_t length) {
  return length <= INT32_MAX ||
         th_op_error(op, "cannot be compiled for rows of 2^31 elements or more");
}

static int64_t dimension_of(th_op *sort) {
  return th_floor_mod(th_op_int(sort, "dimension", -1), th_type_rank(sort->operands[0]->type));
}

// Whether the comparator only compares operands, which the kernel then sorts by.
static bool has_keys(const th_kernel *kernel) {
  th_sort_keys keys = th_sort_keys_of(kernel->op);
  for (int i = 0; i < keys.count; i++)
    if (th_sort_key_operand(kernel->op, keys.values[i]) < 0)
      return false;
  return keys.count > 0;
}

static bool sort_by_keys(th_lowering *lowering, const th_kernel *kernel, th_view order) {
  th_op *op = kernel->op;
  th_sort_keys keys = th_sort_keys_of(op);
  for (int i = keys.count - 1; i >= 0; i--) {
    int operand = th_sort_key_operand(op, keys.values[i]);
    th_rt_sort_descriptor sort = describe(op->operands[operand]->type, dimension_of(op));
    sort.descending = keys.descends[i];
    sort.refines = i < keys.count - 1;
    th_view scratch = th_allocate_bytes(lowering, th_rt_sort_scratch_bytes(&sort));
    th_call_kernel(lowering, TH_RT_ROW(sort), &sort, sizeof sort,
                   TH_VIEWS(order, kernel->inputs.at[operand], scratch));
  }
  return true;
}

// ---- The merge sort

typedef struct {
  th_lowering *lowering;
  th_op *op;
  th_views operands;
  int64_t dimension, length;
  th_nest row;
  th_view positions; // [2, length]: each pass reads one half and writes the other
} merger;

static th_value *position_at(const merger *merge, th_value *half, th_value *index) {
  index = th_loops_with(&merge->lowering->loops, TH_ARITH_MINSI, index, merge->length - 1);
  return th_load(merge->lowering, merge->positions, (th_value *[]){half, index}).real;
}

// Whether the element at position `a` of the row must come before the one at `b`; NULL on failure.
static th_value *comes_before(merger *merge, th_value *a, th_value *b) {
  th_lowering *lowering = merge->lowering;
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, 2 * merge->operands.count),
            result;
  for (int side = 0; side < 2; side++) {
    merge->row.indices[merge->dimension] =
        th_loops_resize(&lowering->loops, side ? b : a, lowering->loops.index, false);
    for (int i = 0; i < merge->operands.count; i++)
      arguments[2 * i + side] = th_load(lowering, merge->operands.at[i], merge->row.indices);
  }
  return th_lower_scalar_body(lowering, th_op_body(merge->op, 0), arguments, &result) ? result.real
                                                                                      : NULL;
}

// Merges the two runs of `width` positions from `start`. Ties go to the left, so the sort is
// stable.
static bool merge_runs(merger *merge, th_value *from, th_value *start, th_value *width) {
  th_loops *loops = &merge->lowering->loops;
  th_value *middle = th_loops_binary(loops, TH_ARITH_ADDI, start, width);
  middle = th_loops_with(loops, TH_ARITH_MINSI, middle, merge->length);
  th_value *end = th_loops_binary(loops, TH_ARITH_ADDI, middle, width);
  end = th_loops_with(loops, TH_ARITH_MINSI, end, merge->length);

  th_op *loop = th_loops_begin_for(loops, th_loops_binary(loops, TH_ARITH_SUBI, end, start),
                                   TH_VALUES(start, middle));
  th_value *left = th_loops_carried(loop).at[0], *right = th_loops_carried(loop).at[1];
  th_value *left_position = position_at(merge, from, left);
  th_value *right_position = position_at(merge, from, right);
  th_value *takes_right = comes_before(merge, right_position, left_position);
  if (!takes_right)
    return false;
  takes_right = th_loops_binary(loops, TH_ARITH_ORI, takes_right,
                                th_loops_compare(loops, TH_CMPI_SGE, left, middle));
  takes_right = th_loops_both(loops, takes_right, th_loops_compare(loops, TH_CMPI_SLT, right, end));

  th_value *to[] = {th_loops_with(loops, TH_ARITH_XORI, from, 1),
                    th_loops_binary(loops, TH_ARITH_ADDI, start, th_loops_counter(loop))};
  th_value *taken = th_loops_select(loops, takes_right, right_position, left_position);
  th_store(merge->lowering, (th_scalar){taken, NULL}, merge->positions, to);
  left = th_loops_select(loops, takes_right, left, th_loops_linear(loops, left, 1, 1));
  right = th_loops_select(loops, takes_right, th_loops_linear(loops, right, 1, 1), right);
  th_loops_end(loops, TH_VALUES(left, right));
  return true;
}

static bool sort_by_merging(th_lowering *lowering, const th_kernel *kernel, th_view order) {
  th_loops *loops = &lowering->loops;
  int64_t dimension = dimension_of(kernel->op);
  th_dims rows = th_dims_from(order.shape);
  merger merge = {lowering, kernel->op, kernel->inputs, dimension, .length = rows.at[dimension]};
  merge.positions = th_allocate_scratch(lowering, loops->i32, TH_INTS(2, merge.length));
  rows.at[dimension] = 1;
  int passes = 0;
  while (INT64_C(1) << passes < merge.length)
    passes++;

  merge.row = th_loops_begin_nest(loops, th_dims_ints(&rows), (th_values){0});
  th_value *length = th_loops_index(loops, merge.length);
  th_value *index = th_loops_counter(th_loops_begin_for(loops, length, (th_values){0}));
  th_store(lowering, (th_scalar){th_loops_resize(loops, index, loops->i32, false), NULL},
           merge.positions, (th_value *[]){loops->function.zero, index});
  th_loops_end(loops, (th_values){0});

  th_value *pass =
      th_loops_counter(th_loops_begin_for(loops, th_loops_index(loops, passes), (th_values){0}));
  th_value *width = th_loops_binary(loops, TH_ARITH_SHLI, th_loops_index(loops, 1), pass);
  th_value *pair_width = th_loops_linear(loops, width, 2, 0);
  th_value *pairs = th_loops_binary(loops, TH_ARITH_CEILDIVUI, length, pair_width);
  th_value *pair = th_loops_counter(th_loops_begin_for(loops, pairs, (th_values){0}));
  if (!merge_runs(&merge, th_loops_with(loops, TH_ARITH_ANDI, pass, 1),
                  th_loops_binary(loops, TH_ARITH_MULI, pair, pair_width), width))
    return false;
  th_loops_end(loops, (th_values){0});
  th_loops_end(loops, (th_values){0});

  index = merge.row.indices[dimension] =
      th_loops_counter(th_loops_begin_for(loops, length, (th_values){0}));
  th_value *position = position_at(&merge, th_loops_index(loops, passes % 2), index);
  th_store(lowering, (th_scalar){position, NULL}, order, merge.row.indices);
  th_loops_end(loops, (th_values){0});
  th_loops_end_nest(loops, &merge.row, (th_values){0});
  return true;
}

// ---- The ops

// Which operand an output is the permutation of.
static int operand_of(const th_kernel *kernel, int output) {
  return th_fusion_yielded(kernel->fusion).at[output]->index;
}

// The output of an argsort that is the order itself, since its operand counts along the rows; or
// -1.
static int find_order_output(const th_kernel *kernel) {
  for (int i = 0; i < kernel->outputs.count; i++) {
    th_view view = kernel->inputs.at[operand_of(kernel, i)];
    th_dims counting = th_dims_filled(view.shape.count, 0);
    counting.at[dimension_of(kernel->op)] = 1;
    if (th_op_kind(th_value_op(view.base)) == TH_TINYHLO_IOTA && !view.offset &&
        th_type_width(view.element) == 32 &&
        th_ints_equal(th_view_strides(view), th_dims_ints(&counting)))
      return i;
  }
  return -1;
}

static bool lay_out_permuted(th_layout *layout) {
  int order = find_order_output(&layout->kernel);
  for (int i = 0; i < layout->kernel.outputs.count; i++)
    if (i != order)
      th_layout_row_major(layout, operand_of(&layout->kernel, i));
  return true;
}

static bool lay_out_keys(th_layout *layout) {
  th_sort_keys keys = th_sort_keys_of(layout->kernel.op);
  for (int i = 0; i < keys.count; i++)
    th_layout_row_major(layout, th_sort_key_operand(layout->kernel.op, keys.values[i]));
  return lay_out_permuted(layout);
}

static bool lower_sort(th_lowering *lowering, const th_kernel *kernel,
                       bool (*find_order)(th_lowering *, const th_kernel *, th_view)) {
  th_op *op = kernel->op;
  th_ints shape = kernel->inputs.at[0].shape;
  if (!check_length(op, shape.at[dimension_of(op)]))
    return false;
  int order_output = find_order_output(kernel);
  th_view order = order_output < 0 ? th_allocate_scratch(lowering, lowering->loops.i32, shape)
                                   : kernel->outputs.at[order_output];
  if (!find_order(lowering, kernel, order))
    return false;
  for (int i = 0; i < kernel->outputs.count; i++) {
    int operand = operand_of(kernel, i);
    th_rt_sort_descriptor sort = describe(op->operands[operand]->type, dimension_of(op));
    if (i != order_output)
      th_call_kernel(lowering, TH_RT_ROW(permute), &sort, sizeof sort,
                     TH_VIEWS(kernel->outputs.at[i], kernel->inputs.at[operand], order));
  }
  return true;
}

static bool call_sort(th_lowering *lowering, const th_kernel *kernel) {
  return lower_sort(lowering, kernel, sort_by_keys);
}

static bool write_sort_loops(th_lowering *lowering, const th_kernel *kernel) {
  return lower_sort(lowering, kernel, sort_by_merging);
}

static bool call_top_k(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_op *op = kernel->op;
  th_type *type = op->operands[0]->type;
  th_rt_sort_descriptor sort = describe(type, th_type_rank(type) - 1);
  sort.descending = true;
  if (th_type_is_complex(type))
    return th_op_error(op, "cannot be compiled for complex elements");
  if (!check_length(op, sort.length))
    return false;
  th_value *arguments[6];
  arguments[0] = th_loops_descriptor(loops, &sort, sizeof sort);
  arguments[1] = th_loops_i64(loops, th_op_int(op, "k", 0));
  arguments[2] = th_address(lowering, kernel->outputs.at[0]);
  arguments[3] = th_address(lowering, kernel->outputs.at[1]);
  arguments[4] = th_address(lowering, kernel->inputs.at[0]);
  arguments[5] = th_loops_allocate(loops, th_rt_sort_scratch_bytes(&sort));
  th_loops_call(loops, TH_RT_ROW(top_k), (th_values){arguments, TH_COUNT(arguments)});
  return true;
}

const th_kernel_rule th_sort_kernels[] = {
    {TH_HLO_SORT, TH_CALLS(sort), call_sort, has_keys, .lay_out = lay_out_keys},
    {TH_HLO_SORT, "loops", write_sort_loops, .lay_out = lay_out_permuted},
    {TH_CHLO_TOP_K, TH_CALLS(top_k), call_top_k, .lay_out = th_lay_out_all_row_major},
    {0},
};
