// Bands and diagonals of matrices. Diagonal k holds the elements whose column minus row is k.
//
// The MatrixDiag ops pack a band of diagonals as the rows of a matrix, the highest first. Shorter
// diagonals are padded to the length of the longest, on the side that `align` says. A single
// diagonal is a vector.
#include "legalize/tf/rules.h"

static th_type *index_type(th_tf_op *tf) { return th_type_get_int(tf->context, 64); }

static th_dims matrix_of(th_dims shape) {
  return th_dims_from((th_ints){shape.at + shape.count - 2, 2});
}

static th_dims batch_of(th_dims shape, int inner_rank) {
  shape.count -= inner_rank;
  return shape;
}

th_value *th_tf_diagonal_numbers(th_tf_op *tf, th_dims shape, th_type *element) {
  th_value *columns = th_tf_iota(tf, matrix_of(shape), element, 1);
  return SUB(columns, th_tf_iota(tf, matrix_of(shape), element, 0));
}

// ---- MatrixBandPart

// A negative limit is none.
static th_value *is_within(th_tf_op *tf, th_value *distance, th_value *limit) {
  return BINARY(OR, IS(limit, LT, NUMBER(limit, 0)), IS(distance, LE, limit));
}

// (matrices, diagonals to keep below, and above)
static th_value *band_part(th_tf_op *tf) {
  if (!th_tf_check_rank(tf, 0, 2, TH_TF_MAX_RANK))
    return NULL;
  th_dims matrix = matrix_of(shape_of(tf->in[0]));
  for (int i = 0; i < 2; i++)
    if (!th_tf_require_range(tf, i ? "num_upper" : "num_lower", tf->in[1 + i], NULL,
                             th_tf_index(tf, matrix.at[i] + 1)))
      return NULL;
  th_value *above = th_tf_diagonal_numbers(tf, matrix, element_of(tf->in[1]));
  th_value *is_kept =
      BINARY(AND, is_within(tf, UNARY(NEGATE, above), tf->in[1]), is_within(tf, above, tf->in[2]));
  return SELECT(is_kept, tf->in[0], NUMBER(tf->in[0], 0));
}

// ---- Packed bands

typedef struct {
  int64_t lowest, highest; // diagonals
  int64_t rows, columns;   // of the full matrices
  int64_t longest;         // the length of a packed diagonal
} band;

static bool read_band(th_tf_op *tf, int index, band *out) {
  th_ints k;
  *out = (band){0};
  if (!th_tf_ints(tf, index, &k))
    return false;
  if (k.count < 1 || k.count > 2 || k.at[0] > k.at[k.count - 1] || k.at[0] < -TH_TF_MAX_SIZE ||
      k.at[k.count - 1] > TH_TF_MAX_SIZE)
    return th_decline(tf->op, "k is %s, and must be one diagonal, or the lowest and the highest",
                      th_ints_str(tf->context, k));
  *out = (band){.lowest = k.at[0], .highest = k.at[k.count - 1]};
  return true;
}

static bool fit_band(th_tf_op *tf, th_dims matrix, band *b) {
  b->rows = matrix.at[0];
  b->columns = matrix.at[1];
  b->longest = th_min(b->rows + th_min(b->highest, 0), b->columns - th_max(b->lowest, 0));
  return ((b->lowest > -b->rows || !b->lowest) && (b->highest < b->columns || !b->highest) &&
          b->longest >= 0) ||
         th_decline(tf->op, "diagonals %" PRId64 " to %" PRId64 " are not all in a matrix of %s",
                    b->lowest, b->highest, th_tf_show(tf, matrix));
}

static th_dims packed_shape(th_dims batch, const band *b) {
  if (b->lowest != b->highest)
    th_dims_add(&batch, b->highest - b->lowest + 1);
  th_dims_add(&batch, b->longest);
  return batch;
}

static th_value *length_of(th_tf_op *tf, const band *b, th_value *k) {
  th_value *zero = NUMBER(k, 0);
  th_value *rows = ADD(BINARY(MINIMUM, k, zero), th_tf_index(tf, b->rows));
  return BINARY(MINIMUM, rows, SUB(th_tf_index(tf, b->columns), BINARY(MAXIMUM, k, zero)));
}

// The padding before each of the diagonals `k`. `align` names the side of the upper ones first.
static th_value *padding_before(th_tf_op *tf, const band *b, th_value *k) {
  const char *align = th_tf_string(tf, "align", "RIGHT_LEFT");
  th_value *zero = NUMBER(k, 0), *missing = SUB(th_tf_index(tf, b->longest), length_of(tf, b, k));
  return SELECT(IS(k, GT, zero), th_starts_with(align, "RIGHT") ? missing : zero,
                strstr(align, "_RIGHT") ? missing : zero);
}

// Gathers from `x` with all its dimensions after the batch as one.
static th_value *take_flat(th_tf_op *tf, th_value *x, th_dims batch, th_value *places) {
  th_dims shape = shape_of(x), flat = batch;
  th_dims_add(&flat, th_ints_product((th_ints){shape.at + batch.count, shape.count - batch.count}));
  return th_expand_take(tf->builder, th_tf_reshape(tf, x, flat), places, batch.count, 0);
}

// Matrices with `packed` in the band, and `rest` everywhere else.
static th_value *unpack(th_tf_op *tf, th_dims batch, const band *b, th_value *packed,
                        th_value *rest) {
  th_dims matrix = th_dims_from(TH_INTS(b->rows, b->columns)), expected = packed_shape(batch, b);
  if (!th_ints_equal(th_value_shape(packed), ints(&expected)))
    return DECLINE("the diagonals have shape %s, and need shape %s",
                   th_tf_show(tf, shape_of(packed)), th_tf_show(tf, expected));
  if (!b->lowest && !b->highest) { // a broadcast is cheaper than a gather
    th_value *k = th_tf_diagonal_numbers(tf, matrix, th_type_get_int(tf->context, 32));
    expected = th_dims_insert(expected, batch.count + (b->rows <= b->columns), 1);
    th_value *spread = th_tf_reshape(tf, packed, expected);
    return SELECT(IS(k, EQ, NUMBER(k, 0)), spread, rest);
  }
  th_value *rows = th_tf_iota(tf, matrix, index_type(tf), 0);
  th_value *columns = th_tf_iota(tf, matrix, index_type(tf), 1), *k = SUB(columns, rows);
  th_value *highest = th_tf_index(tf, b->highest), *along = BINARY(MINIMUM, rows, columns);
  th_value *start = MUL(SUB(highest, k), th_tf_index(tf, b->longest));
  th_value *spread = take_flat(tf, packed, batch, ADD(ADD(start, padding_before(tf, b, k)), along));
  return SELECT(IS(k, EQ, th_hlo_clamp(tf->builder, th_tf_index(tf, b->lowest), k, highest)),
                spread, rest);
}

// (diagonals, k, rows, columns, padding), where a size of -1 is the least that will do. If both
// are, the matrices are square.
static th_value *diagonal_matrix(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  int64_t rows, columns;
  band b;
  if (!read_band(tf, 1, &b) || !th_tf_int(tf, 2, &rows) || !th_tf_int(tf, 3, &columns))
    return NULL;
  int inner_rank = b.lowest == b.highest ? 1 : 2;
  if (!th_tf_check_rank(tf, 0, inner_rank, TH_TF_MAX_RANK))
    return NULL;
  int64_t least_rows = shape.at[shape.count - 1] - th_min(b.highest, 0);
  int64_t least_columns = shape.at[shape.count - 1] + th_max(b.lowest, 0);
  if (rows < 0 && columns < 0)
    rows = columns = th_max(least_rows, least_columns);
  th_ints matrix = TH_INTS(rows < 0 ? least_rows : th_min(rows, TH_TF_MAX_SIZE),
                           columns < 0 ? least_columns : th_min(columns, TH_TF_MAX_SIZE));
  return fit_band(tf, th_dims_from(matrix), &b)
             ? unpack(tf, batch_of(shape, inner_rank), &b, tf->in[0], tf->in[4])
             : NULL;
}

// (matrices, diagonals, k)
static th_value *set_diagonal(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  band b;
  if (!th_tf_check_rank(tf, 0, 2, TH_TF_MAX_RANK) || !read_band(tf, 2, &b) ||
      !fit_band(tf, matrix_of(shape), &b))
    return NULL;
  return unpack(tf, batch_of(shape, 2), &b, tf->in[1], tf->in[0]);
}

// In a flattened matrix, the elements of a diagonal lie a row and one apart.
static th_value *single_diagonal(th_tf_op *tf, th_dims flat, const band *b) {
  int last = flat.count;
  th_dims_add(&flat, b->rows * b->columns);
  th_dims starts = th_dims_filled(flat.count, 0), limits = flat;
  th_dims strides = th_dims_filled(flat.count, 1);
  strides.at[last] = b->columns + 1;
  starts.at[last] = b->lowest < 0 ? -b->lowest * b->columns : b->lowest;
  limits.at[last] = th_min(starts.at[last] + b->longest * strides.at[last], flat.at[last]);
  return th_hlo_slice(tf->builder, th_tf_reshape(tf, tf->in[0], flat), ints(&starts), ints(&limits),
                      ints(&strides));
}

// (matrices, k, padding)
static th_value *diagonal_part(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  band b;
  if (!th_tf_check_rank(tf, 0, 2, TH_TF_MAX_RANK) || !read_band(tf, 1, &b) ||
      !fit_band(tf, matrix_of(shape), &b))
    return NULL;
  if (b.lowest == b.highest)
    return single_diagonal(tf, batch_of(shape, 2), &b);
  th_dims packed = packed_shape((th_dims){0}, &b);
  th_value *k = th_tf_iota(tf, packed, index_type(tf), 0), *zero = NUMBER(k, 0);
  k = SUB(th_tf_index(tf, b.highest), k);
  th_value *along = th_tf_iota(tf, packed, index_type(tf), 1);
  along = SUB(along, padding_before(tf, &b, k));
  th_value *row = SUB(along, BINARY(MINIMUM, k, zero));
  th_value *places = ADD(MUL(row, th_tf_index(tf, b.columns + 1)), k);
  th_value *has_begun = IS(along, GE, zero), *has_not_ended = IS(along, LT, length_of(tf, &b, k));
  th_value *taken = take_flat(tf, tf->in[0], batch_of(shape, 2), places);
  return SELECT(BINARY(AND, has_begun, has_not_ended), taken, tf->in[2]);
}

const th_tf_rule th_tf_diagonal_rules[] = {
    {"MatrixBandPart", 3, .convert = band_part},
    {"MatrixDiagPartV3", 3, .convert = diagonal_part},
    {"MatrixDiagV3", 5, .convert = diagonal_matrix},
    {"MatrixSetDiagV3", 3, .convert = set_diagonal},
    {0},
};
