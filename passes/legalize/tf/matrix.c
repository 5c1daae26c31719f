// Triangular systems, and Fourier transforms.
#include "legalize/tf/rules.h"

// ---- Triangular systems

static th_value *cholesky(th_tf_op *tf) {
  th_value *factor =
      TH_BUILD(tf->builder, .kind = TH_HLO_CHOLESKY, .operands = TH_VALUES(tf->in[0]),
               .attrs = TH_NAMED_ATTRS(th_named("lower", th_attr_get_bool(tf->context, true))));
  if (!factor)
    return NULL;
  // HLO leaves the other triangle undefined.
  th_value *above = th_tf_diagonal_numbers(tf, shape_of(factor), th_type_get_int(tf->context, 32));
  return SELECT(IS(above, LE, NUMBER(above, 0)), factor, NUMBER(factor, 0));
}

static th_dims batch_of(th_value *matrices) {
  th_dims shape = shape_of(matrices);
  shape.count -= 2;
  return shape;
}

static th_value *with_batch(th_tf_op *tf, th_value *matrices, th_dims shape) {
  for (int i = rank_of(matrices) - 2; i < rank_of(matrices); i++)
    th_dims_add(&shape, shape_of(matrices).at[i]);
  return th_tf_broadcast(tf, matrices, shape);
}

static th_value *triangular_solve(th_tf_op *tf) {
  if (!th_tf_check_rank(tf, 0, 2, TH_TF_MAX_RANK) || !th_tf_check_rank(tf, 1, 2, TH_TF_MAX_RANK))
    return NULL;
  th_dims batch = batch_of(tf->in[0]);
  if (!th_tf_broadcast_shapes(tf, &batch, batch_of(tf->in[1])))
    return NULL;
  th_context *context = tf->context;
  int transposition =
      th_op_int(tf->op, "adjoint", false) ? TH_HLO_TRANSPOSE_ADJOINT : TH_HLO_TRANSPOSE_NONE;
  return TH_BUILD(
      tf->builder, .kind = TH_HLO_TRIANGULAR_SOLVE,
      .operands = TH_VALUES(with_batch(tf, tf->in[0], batch), with_batch(tf, tf->in[1], batch)),
      .attrs = TH_NAMED_ATTRS(
          th_named("left_side", th_attr_get_bool(context, true)),
          th_named("lower", th_attr_get_bool(context, th_op_int(tf->op, "lower", true))),
          th_named("unit_diagonal", th_attr_get_bool(context, false)),
          th_named("transpose_a",
                   th_hlo_enum_attr(tf->builder, TH_HLO_ENUM_TRANSPOSE, transposition))));
}

// ---- Fourier transforms. The variant is the number of dimensions to transform.

static th_value *transform(th_tf_op *tf, th_hlo_fft_type type, th_value *x, th_ints lengths) {
  return TH_BUILD(
      tf->builder, .kind = TH_HLO_FFT, .operands = TH_VALUES(x),
      .attrs = TH_NAMED_ATTRS(
          th_named("fft_type", th_hlo_enum_attr(tf->builder, TH_HLO_ENUM_FFT_TYPE, type)),
          th_named("fft_length", th_hlo_ints_attr(tf->builder, lengths))));
}

static th_value *complex_transform(th_tf_op *tf, th_hlo_fft_type type) {
  th_dims shape = shape_of(tf->in[0]);
  if (!th_tf_check_rank(tf, 0, tf->variant, TH_TF_MAX_RANK))
    return NULL;
  return transform(tf, type, tf->in[0],
                   (th_ints){shape.at + shape.count - tf->variant, tf->variant});
}

// The second operand holds the lengths of the real signal. The first is cut or padded to match.
static th_value *real_transform(th_tf_op *tf, th_hlo_fft_type type) {
  th_value *x = tf->in[0];
  th_dims shape = shape_of(x), lengths, low = th_dims_filled(shape.count, 0), high = low;
  if (!th_tf_check_rank(tf, 0, tf->variant, TH_TF_MAX_RANK) || !th_tf_sizes(tf, 1, &lengths))
    return NULL;
  if (lengths.count != tf->variant)
    return DECLINE("fft_length is %s, and needs %d entries", th_tf_show(tf, lengths), tf->variant);
  for (int i = 0, axis = shape.count - lengths.count; i < lengths.count; i++, axis++) {
    bool is_halved = type == TH_HLO_FFT_IRFFT && axis == shape.count - 1;
    high.at[axis] = (is_halved ? lengths.at[i] / 2 + 1 : lengths.at[i]) - shape.at[axis];
  }
  if (!th_ints_all(ints(&high), 0))
    x = th_hlo_pad(tf->builder, x, NUMBER(x, 0), ints(&low), ints(&high), NO_INTS);
  return transform(tf, type, x, ints(&lengths));
}

static th_value *fft(th_tf_op *tf) { return complex_transform(tf, TH_HLO_FFT_FFT); }
static th_value *ifft(th_tf_op *tf) { return complex_transform(tf, TH_HLO_FFT_IFFT); }
static th_value *rfft(th_tf_op *tf) { return real_transform(tf, TH_HLO_FFT_RFFT); }
static th_value *irfft(th_tf_op *tf) { return real_transform(tf, TH_HLO_FFT_IRFFT); }

const th_tf_rule th_tf_matrix_rules[] = {
    {"Cholesky", 1, .convert = cholesky},
    {"MatrixTriangularSolve", 2, .convert = triangular_solve},

    {"FFT", 1, fft, .variant = 1},
    {"FFT2D", 1, fft, .variant = 2},
    {"FFT3D", 1, fft, .variant = 3},
    {"IFFT", 1, ifft, .variant = 1},
    {"IFFT2D", 1, ifft, .variant = 2},
    {"IFFT3D", 1, ifft, .variant = 3},
    {"IRFFT", 2, irfft, .variant = 1},
    {"IRFFT2D", 2, irfft, .variant = 2},
    {"IRFFT3D", 2, irfft, .variant = 3},
    {"RFFT", 2, rfft, .variant = 1},
    {"RFFT2D", 2, rfft, .variant = 2},
    {"RFFT3D", 2, rfft, .variant = 3},
    {0},
};
