// fft, cholesky and triangular_solve are calls of kernels on row-major tensors.
#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"
#include "runtime/fft.h"
#include "runtime/triangular.h"

static int64_t part_bytes(th_type *type) {
  return th_type_size(th_type_element(type)) / (th_type_is_complex(type) ? 2 : 1);
}

// The product of all dimensions but the last `inner`.
static int64_t batch_of(th_type *type, int inner) {
  return th_ints_product((th_ints){th_type_shape(type).at, th_type_rank(type) - inner});
}

static bool lower_fft(th_lowering *lowering, th_op *op) {
  static const int kinds[] = {[TH_HLO_FFT_FFT] = TH_RT_FFT,
                              [TH_HLO_FFT_IFFT] = TH_RT_IFFT,
                              [TH_HLO_FFT_RFFT] = TH_RT_RFFT,
                              [TH_HLO_FFT_IRFFT] = TH_RT_IRFFT};
  th_loops *loops = &lowering->loops;
  th_type *type = th_op_operand_type(op, 0);
  th_ints lengths = th_op_ints(op, "fft_length");
  th_rt_fft_descriptor fft = {kinds[th_hlo_fft_type_of(op)], part_bytes(type),
                              batch_of(type, lengths.count), .rank = lengths.count};
  // A complex transform goes by the operand's own dimensions.
  if (fft.kind == TH_RT_FFT || fft.kind == TH_RT_IFFT)
    lengths.at = th_type_shape(type).at + th_type_rank(type) - lengths.count;
  memcpy(fft.lengths, lengths.at, sizeof *lengths.at * lengths.count);
  th_value *in = th_dense_operand(lowering, op, 0);
  th_loops_call(loops, "th_rt_fft", TH_PASS_ENV,
                TH_VALUES(th_loops_descriptor(loops, &fft, sizeof fft),
                          th_address(lowering, th_allocate_result(lowering, op, 0)), in,
                          th_loops_allocate(loops, th_rt_fft_scratch_bytes(&fft))));
  return true;
}

static th_rt_triangular_descriptor describe_triangle(th_op *op) {
  th_type *type = th_op_operand_type(op, 0);
  return (th_rt_triangular_descriptor){part_bytes(type), th_type_is_complex(type),
                                       batch_of(type, 2), th_type_dim(type, th_type_rank(type) - 1),
                                       .lower = th_op_int(op, "lower", 0)};
}

static bool lower_cholesky(th_lowering *lowering, th_op *op) {
  th_rt_triangular_descriptor triangle = describe_triangle(op);
  th_value *a = th_dense_operand(lowering, op, 0);
  th_loops_call(&lowering->loops, "th_rt_cholesky", TH_PASS_ENV,
                TH_VALUES(th_loops_descriptor(&lowering->loops, &triangle, sizeof triangle),
                          th_address(lowering, th_allocate_result(lowering, op, 0)), a));
  return true;
}

static bool lower_triangular_solve(th_lowering *lowering, th_op *op) {
  th_rt_triangular_descriptor triangle = describe_triangle(op);
  th_type *type = th_op_operand_type(op, 1);
  th_hlo_transposition transposition = th_hlo_transposition_of(op);
  triangle.left_side = th_op_int(op, "left_side", 0);
  triangle.count = th_type_dim(type, th_type_rank(type) - (triangle.left_side ? 1 : 2));
  triangle.unit_diagonal = th_op_int(op, "unit_diagonal", 0);
  triangle.transpose = transposition == TH_HLO_TRANSPOSE_PLAIN     ? TH_RT_TRANSPOSE
                       : transposition == TH_HLO_TRANSPOSE_ADJOINT ? TH_RT_ADJOINT
                                                                   : TH_RT_NO_TRANSPOSE;
  th_value *a = th_dense_operand(lowering, op, 0), *b = th_dense_operand(lowering, op, 1);
  th_loops_call(&lowering->loops, "th_rt_triangular_solve", TH_PASS_ENV,
                TH_VALUES(th_loops_descriptor(&lowering->loops, &triangle, sizeof triangle),
                          th_address(lowering, th_allocate_result(lowering, op, 0)), a, b));
  return true;
}

const th_lowering_rule th_lower_linalg_rules[] = {
    {TH_HLO_FFT, lower_fft},
    {TH_HLO_CHOLESKY, lower_cholesky},
    {TH_HLO_TRIANGULAR_SOLVE, lower_triangular_solve},
    {0},
};
