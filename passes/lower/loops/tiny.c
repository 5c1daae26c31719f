// HLO on tiny tensors, as straight-line code on their elements. Where an op needs to know which
// element is which, it takes a view of the row-major list of them.
#include "dialects/hlo/hlo.h"
#include "lower/loops/lowering.h"

static th_view dense_view(th_lowering *lowering, th_value *tiny) {
  return th_view_dense(lowering->arena, tiny, th_value_element(tiny), th_value_shape(tiny));
}

static th_scalar pick(th_lowering *lowering, th_view view, int64_t number) {
  return th_scalars_of(lowering, view.base)[view.offset + th_view_position(view, number)];
}

static int64_t result_count(th_op *op) { return th_type_count(op->results[0]->type); }

// ---- Making and moving elements

bool th_lower_tiny_constant(th_lowering *lowering, th_op *op) {
  th_attr *value = th_dense_constant(op->results[0]);
  if (!value)
    return th_op_error(op, "cannot be compiled: its elements are missing");
  th_type *element = th_value_element(op->results[0]);
  int64_t step = th_attr_is_splat(value) ? 0 : th_type_size(element);
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < result_count(op); i++)
    elements[i] = th_scalar_constant(lowering, element, th_attr_data(value).at + i * step);
  return true;
}

bool th_lower_tiny_iota(th_lowering *lowering, th_op *op) {
  th_ints shape = th_result_shape(op);
  int64_t dimension = th_op_int(op, "iota_dimension", 0);
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < result_count(op); i++) {
    int64_t index = i / th_dims_strides(shape).at[dimension] % shape.at[dimension];
    elements[i] =
        th_scalar_convert(lowering, (th_scalar){th_loops_i64(&lowering->loops, index), NULL},
                          lowering->loops.i64, th_value_element(op->results[0]));
  }
  return true;
}

bool th_lower_tiny_view(th_lowering *lowering, th_op *op) {
  th_view view;
  th_view_through(lowering->arena, op, dense_view(lowering, op->operands[0]), &view);
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < view.count; i++)
    elements[i] = pick(lowering, view, i);
  return true;
}

bool th_lower_tiny_assembly(th_lowering *lowering, th_op *op) {
  th_views operands = th_views_of(lowering->arena, th_op_operands(op));
  th_pieces pieces =
      th_pieces_of(lowering->arena, op, operands.at, dense_view(lowering, op->results[0]));
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int i = 0; i < pieces.count; i++) {
    th_view target = pieces.at[i].target;
    for (int64_t j = 0; j < target.count; j++)
      elements[target.offset + th_view_position(target, j)] =
          pick(lowering, pieces.at[i].source, j);
  }
  return true;
}

// ---- Computing

bool th_lower_tiny_elementwise(th_lowering *lowering, th_op *op) {
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < result_count(op); i++) {
    th_scalar operands[3];
    for (int j = 0; j < op->operand_count; j++)
      operands[j] =
          th_scalars_of(lowering, op->operands[j])[th_type_rank(op->operands[j]->type) ? i : 0];
    elements[i] = th_scalar_of_op(lowering, op, operands);
    if (!elements[i].real)
      return false;
  }
  return true;
}

// The tensor with these dimensions first, and those last.
static th_view arranged(th_lowering *lowering, th_value *tiny, th_ints first, th_ints last) {
  th_dims named = th_dims_join(first, last, (th_ints){0});
  th_dims others = th_dims_others(th_type_rank(tiny->type), th_dims_ints(&named));
  th_dims order = th_dims_join(first, th_dims_ints(&others), last);
  return th_view_transpose(lowering->arena, dense_view(lowering, tiny), th_dims_ints(&order));
}

bool th_lower_tiny_reduce(th_lowering *lowering, th_op *op) {
  th_block *body = th_op_body(op, 0);
  int count = op->result_count;
  th_dims reduced = th_dims_from(th_op_ints(op, "dimensions"));
  th_ints_sort(reduced.at, (size_t)reduced.count);
  int64_t length = th_ints_product_at(th_value_shape(op->operands[0]), th_dims_ints(&reduced));
  th_view view = arranged(lowering, op->operands[0], (th_ints){0}, th_dims_ints(&reduced));
  th_scalar *sums = TH_NEW_ARRAY(lowering->arena, th_scalar, 2 * count), *terms = sums + count;
  th_scalar **results = TH_NEW_ARRAY(lowering->arena, th_scalar *, count);
  for (int i = 0; i < count; i++)
    results[i] = th_bind_scalars(lowering, op->results[i]);
  for (int64_t row = 0; row < result_count(op); row++) {
    for (int i = 0; i < count; i++)
      sums[i] = th_promote(lowering, body, i, th_value_element(op->operands[i]),
                           *th_scalars_of(lowering, op->operands[count + i]));
    for (int64_t column = 0; column < length; column++) {
      for (int i = 0; i < count; i++) {
        view.base = op->operands[i];
        terms[i] = th_promote(lowering, body, count + i, th_value_element(view.base),
                              pick(lowering, view, row * length + column));
      }
      if (!th_combine(lowering, body, sums, terms))
        return false;
    }
    for (int i = 0; i < count; i++)
      results[i][row] = sums[i];
  }
  return true;
}

bool th_lower_tiny_dot(th_lowering *lowering, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_view lhs = arranged(lowering, op->operands[0], dims.lhs_batching, dims.lhs_contracting);
  th_view rhs = arranged(lowering, op->operands[1], dims.rhs_batching, dims.rhs_contracting);
  th_ints shape = th_result_shape(op);
  int batch_rank = dims.lhs_batching.count;
  int m_rank = lhs.shape.count - batch_rank - dims.lhs_contracting.count;
  int64_t m = th_ints_product((th_ints){shape.at + batch_rank, m_rank});
  int64_t n =
      th_ints_product((th_ints){shape.at + batch_rank + m_rank, shape.count - batch_rank - m_rank});
  int64_t depth = th_ints_product_at(th_value_shape(op->operands[0]), dims.lhs_contracting);

  th_scalar *sums = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < result_count(op); i++) {
    int64_t row = i / n, column = row / m * n + i % n;
    sums[i] = th_scalar_zero(lowering, lhs.element);
    for (int64_t k = 0; k < depth; k++) {
      th_value *term = th_scalar_binary(lowering, TH_HLO_MULTIPLY, lhs.element,
                                        pick(lowering, lhs, row * depth + k).real,
                                        pick(lowering, rhs, column * depth + k).real);
      sums[i].real = th_scalar_binary(lowering, TH_HLO_ADD, lhs.element, sums[i].real, term);
    }
  }
  return true;
}
