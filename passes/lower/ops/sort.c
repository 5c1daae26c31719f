// A sort first finds the order of each row, then permutes the operands whose results are used. A
// kernel finds the order if the comparator only compares keys; else a merge sort written as loops.
#include "runtime/sort.h"

#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "lower/ops/kernels.h"
#include "lower/sort_keys.h"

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

static void sort_by_keys(th_lowering *lowering, th_op *op, int64_t dimension,
                         const th_sort_keys *keys, const th_view *order) {
  th_loops *loops = &lowering->loops;
  for (int i = keys->count - 1; i >= 0; i--) {
    int operand = th_sort_key_operand(op, keys->values[i]);
    th_rt_sort_descriptor sort = describe(th_op_operand_type(op, operand), dimension);
    sort.descending = keys->descends[i];
    sort.refines = i < keys->count - 1;
    th_loops_call(loops, "th_rt_sort", TH_PASS_ENV,
                  TH_VALUES(th_loops_descriptor(loops, &sort, sizeof sort),
                            th_address(lowering, order), th_dense_operand(lowering, op, operand),
                            th_loops_allocate(loops, th_rt_sort_scratch_bytes(&sort))));
  }
}

// ---- The merge sort

typedef struct {
  th_lowering *lowering;
  th_op *op;
  th_views operands;
  int64_t dimension, length;
  th_nest row;
  th_view *positions; // [2, length]: each pass reads one half and writes the other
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

static bool sort_by_merging(th_lowering *lowering, th_op *op, int64_t dimension,
                            const th_view *order) {
  th_loops *loops = &lowering->loops;
  th_dims rows = th_dims_from(th_view_shape(order));
  merger merge = {lowering, op, th_indexable_operands(lowering, op, 0), dimension,
                  .length = rows.at[dimension]};
  merge.positions = th_allocate(lowering, th_type_get_tensor(TH_INTS(2, merge.length), loops->i32));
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

// The operand of an argsort, whose result is the order itself; or -1.
static int find_positions(th_lowering *lowering, th_op *op, int64_t dimension) {
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_op *iota = th_value_op(th_op_operand(op, i));
    if (th_op_kind(iota) == TH_HLO_IOTA && th_op_int(iota, "iota_dimension", 0) == dimension &&
        th_type_element(th_op_operand_type(op, i)) == lowering->loops.i32)
      return i;
  }
  return -1;
}

static bool lower_sort(th_lowering *lowering, th_op *op) {
  th_loops *loops = &lowering->loops;
  th_type *type = th_op_operand_type(op, 0);
  int64_t dimension = th_floor_mod(th_op_int(op, "dimension", -1), th_type_rank(type));
  if (!check_length(op, th_type_dim(type, (int)dimension)))
    return false;
  int positions = find_positions(lowering, op, dimension);
  th_view *order = positions < 0 ? th_allocate(lowering, th_type_with_element(type, loops->i32))
                                 : th_allocate_result(lowering, op, positions);

  th_sort_keys keys = th_sort_keys_of(op);
  bool has_keys = keys.count > 0;
  for (int i = 0; i < keys.count; i++)
    has_keys &= th_sort_key_operand(op, keys.values[i]) >= 0;
  if (has_keys)
    sort_by_keys(lowering, op, dimension, &keys, order);
  else if (!sort_by_merging(lowering, op, dimension, order))
    return false;

  for (int i = 0; i < th_op_results(op).count; i++) {
    if (i == positions || !th_value_is_used(th_op_result(op, i)))
      continue;
    th_rt_sort_descriptor sort = describe(th_op_operand_type(op, i), dimension);
    th_value *in = th_dense_operand(lowering, op, i);
    th_loops_call(loops, "th_rt_permute", TH_PASS_ENV,
                  TH_VALUES(th_loops_descriptor(loops, &sort, sizeof sort),
                            th_address(lowering, th_allocate_result(lowering, op, i)), in,
                            th_address(lowering, order)));
  }
  return true;
}

static bool lower_top_k(th_lowering *lowering, th_op *op) {
  th_loops *loops = &lowering->loops;
  th_type *type = th_op_operand_type(op, 0);
  th_rt_sort_descriptor sort = describe(type, th_type_rank(type) - 1);
  sort.descending = true;
  if (th_type_is_complex(type))
    return th_op_error(op, "cannot be compiled for complex elements");
  if (!check_length(op, sort.length))
    return false;
  th_value *keys = th_dense_operand(lowering, op, 0);
  th_views results = th_allocate_results(lowering, op);
  th_loops_call(loops, "th_rt_top_k", TH_PASS_ENV,
                TH_VALUES(th_loops_descriptor(loops, &sort, sizeof sort),
                          th_loops_i64(loops, th_op_int(op, "k", 0)),
                          th_address(lowering, results.at[0]), th_address(lowering, results.at[1]),
                          keys, th_loops_allocate(loops, th_rt_sort_scratch_bytes(&sort))));
  return true;
}

const th_lowering_rule th_lower_sort_rules[] = {
    {TH_HLO_SORT, lower_sort},
    {TH_CHLO_TOP_K, lower_top_k},
    {0},
};
