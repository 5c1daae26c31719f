// --hlo-unroll-short-axes: writes out what goes over the two to four *fields* of many records, such
// as coordinates or colours. Loops then run across the records, with a lane for each.
//
//   reduce(x * y : [n, 3], {1})   =>  x[:, 0] * y[:, 0] + x[:, 1] * y[:, 1] + x[:, 2] * y[:, 2]
//   dot(x : [n, 3], w : [3])      =>  x[:, 0] * w[0] + x[:, 1] * w[1] + x[:, 2] * w[2]
//   gather(x : [h, w], (i, j))    =>  gather(x : [h * w], clamp(i) * w + clamp(j))
#include "ir/context.h"
#include "legalize/expand/expand.h"
#include "lower/tensors/parts.h"
#include "lower/tensors/passes.h"

enum { MOST_FIELDS = 4, FEWEST_RECORDS = 1024 };

typedef struct {
  th_taker taker;
  int64_t field;
} field_taker;

// What others need whole is in memory anyway.
static bool recomputes(th_taker *taker, th_op *op) {
  (void)taker;
  TH_EACH_USE (use, op->results[0])
    if (use->op != th_value_first_use(op->results[0])->op)
      return false;
  return th_hlo_is_elementwise(op);
}

static th_value *cut(th_taker *taker, th_value *value, int dimension) {
  th_dims limits = th_dims_from(th_value_shape(value)), starts = th_dims_filled(limits.count, 0);
  starts.at[dimension] = ((field_taker *)taker)->field;
  limits.at[dimension] = starts.at[dimension] + 1;
  return th_hlo_slice(taker->builder, value, th_dims_ints(&starts), th_dims_ints(&limits),
                      (th_ints){0});
}

// The result lacks the dimension.
static th_value *field_of(th_builder *builder, th_arena *arena, th_value *value, int64_t dimension,
                          int64_t field) {
  field_taker take = {{builder, arena, 1, recomputes, .cut = cut}, field};
  th_dims others = th_dims_others(th_value_shape(value).count, TH_INTS(dimension));
  th_dims shape = th_dims_pick(th_value_shape(value), th_dims_ints(&others));
  return th_hlo_reshape(builder, th_take_part(&take.taker, value, (int)dimension),
                        th_dims_ints(&shape));
}

static bool has_fields(th_value *value, th_ints dimensions) {
  int64_t fields = dimensions.count == 1 ? th_value_shape(value).at[dimensions.at[0]] : 0;
  return fields >= 2 && fields <= MOST_FIELDS &&
         th_type_count(value->type) / fields >= FEWEST_RECORDS;
}

static th_value *unroll_reduction(th_builder *builder, th_arena *arena, th_op *op) {
  th_value *x = op->operands[0];
  int kind = op->result_count == 1 ? th_hlo_region_kind(th_op_regions(op).at[0]) : 0;
  th_ints shape = th_value_shape(x), dimensions = th_op_ints(op, "dimensions");
  if (!kind || !has_fields(x, dimensions) || dimensions.at[0] != shape.count - 1 ||
      th_value_element(x) != th_value_element(op->results[0]))
    return NULL;
  th_value *total =
      th_hlo_broadcast_in_dim(builder, op->operands[1], th_result_shape(op), (th_ints){0});
  for (int64_t i = 0; i < shape.at[shape.count - 1]; i++)
    total = th_hlo_binary(builder, kind, total, field_of(builder, arena, x, shape.count - 1, i));
  return total;
}

// Where each dimension of an operand, but for the contracted one, lies in the result.
static th_dims places_in_result(int rank, th_ints batching, int64_t contracted, int first_free) {
  th_dims places = {0};
  for (int i = 0; i < rank; i++) {
    int batch = th_ints_find(batching, i);
    if (i != contracted)
      th_dims_add(&places, batch >= 0 ? batch : first_free++);
  }
  return places;
}

// Whether the operand's records each meet only a few numbers. The kernel is better where they meet
// many columns, or a matrix of their own.
static bool is_thin(th_op *op, th_value *operand, th_ints contracting, bool has_batches) {
  return has_fields(operand, contracting) &&
         th_type_count(op->results[0]->type) /
                 (th_type_count(operand->type) / th_value_shape(operand).at[contracting.at[0]]) <=
             (has_batches ? 1 : MOST_FIELDS);
}

static th_value *unroll_dot(th_builder *builder, th_arena *arena, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  th_type *element = th_value_element(op->results[0]);
  int batch_rank = dims.lhs_batching.count;
  if (!th_type_count(op->results[0]->type) || th_type_width(element) < 32 ||
      th_value_element(lhs) != element || th_value_element(rhs) != element ||
      !(is_thin(op, lhs, dims.lhs_contracting, batch_rank) ||
        is_thin(op, rhs, dims.rhs_contracting, batch_rank)))
    return NULL;
  int64_t in_lhs = dims.lhs_contracting.at[0], in_rhs = dims.rhs_contracting.at[0];
  th_dims left = places_in_result(th_value_shape(lhs).count, dims.lhs_batching, in_lhs, batch_rank);
  th_dims right =
      places_in_result(th_value_shape(rhs).count, dims.rhs_batching, in_rhs, left.count);
  th_value *total = th_hlo_splat(builder, op->results[0]->type, 0);
  for (int64_t i = 0; i < th_value_shape(lhs).at[in_lhs]; i++) {
    th_value *x = field_of(builder, arena, lhs, in_lhs, i),
             *y = field_of(builder, arena, rhs, in_rhs, i);
    x = th_hlo_broadcast_in_dim(builder, x, th_result_shape(op), th_dims_ints(&left));
    y = th_hlo_broadcast_in_dim(builder, y, th_result_shape(op), th_dims_ints(&right));
    total =
        th_hlo_binary(builder, TH_HLO_ADD, total, th_hlo_binary(builder, TH_HLO_MULTIPLY, x, y));
  }
  return total;
}

static th_value *clamped_start(th_builder *builder, th_value *index, int64_t size) {
  th_type *i32 = th_type_get_int(th_builder_context(builder), 32);
  if (th_type_width(th_value_element(index)) < 32)
    index = th_hlo_convert(builder, index, i32);
  th_value *low = th_hlo_splat(builder, index->type, 0),
           *high = th_hlo_splat(builder, index->type, (double)size - 1);
  return th_expand_convert(builder, th_hlo_clamp(builder, low, index, high), i32);
}

// The kernel is fastest with one index of 32 bits. Making the operand flat may take a copy of it.
static th_value *flatten_gather(th_builder *builder, th_arena *arena, th_op *op) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_value *operand = op->operands[0], *indices = op->operands[1];
  th_ints shape = th_value_shape(operand), map = dims.start_index_map;
  int64_t size = th_type_count(operand->type), count = th_type_count(op->results[0]->type);
  bool is_flat =
      map.count == 1 && th_value_element(indices) == th_type_get_int(th_op_context(op), 32);
  if (is_flat || !map.count || dims.operand_batching_dims.count || count < FEWEST_RECORDS ||
      !size || size > INT32_MAX || (shape.count > 1 && size > 4 * count) ||
      th_ints_product(th_op_ints(op, "slice_sizes")) != 1)
    return NULL;
  th_value *position = NULL;
  for (int i = 0; i < map.count; i++) {
    th_value *index = dims.index_vector_dim < th_value_shape(indices).count
                          ? field_of(builder, arena, indices, dims.index_vector_dim, i)
                          : indices;
    index = clamped_start(builder, index, shape.at[map.at[i]]);
    index = th_hlo_binary(
        builder, TH_HLO_MULTIPLY, index,
        th_hlo_splat(builder, index->type, (double)th_dims_strides(shape).at[map.at[i]]));
    position = position ? th_hlo_binary(builder, TH_HLO_ADD, position, index) : index;
  }
  th_hlo_gather_dims flat = {
      .collapsed_slice_dims = TH_INTS(0), .start_index_map = TH_INTS(0), .index_vector_dim = 1};
  th_value *taken =
      th_hlo_gather(builder, th_hlo_reshape(builder, operand, TH_INTS(size)),
                    th_hlo_reshape(builder, position, TH_INTS(count)), &flat, TH_INTS(1));
  return th_hlo_reshape(builder, taken, th_result_shape(op));
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  th_arena arena = th_context_scratch(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    int kind = th_op_kind(op);
    if ((kind != TH_HLO_REDUCE && kind != TH_HLO_DOT_GENERAL && kind != TH_HLO_GATHER) ||
        !th_type_is_static(op->operands[0]->type) || !th_type_is_static(op->operands[1]->type) ||
        !th_type_is_static(op->results[0]->type))
      continue;
    th_builder_stand_in(builder, op);
    th_value *value = (kind == TH_HLO_REDUCE   ? unroll_reduction
                       : kind == TH_HLO_GATHER ? flatten_gather
                                               : unroll_dot)(builder, &arena, op);
    if (value)
      th_value_replace_uses(op->results[0], value);
  }
  th_arena_free(&arena);
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_unroll_short_axes_pass = {"hlo-unroll-short-axes",
                                                   "Write out sums and indices over a few fields",
                                                   .run = run, .anchor = "func.func"};
