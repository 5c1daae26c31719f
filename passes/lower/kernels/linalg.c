// fft, cholesky and triangular_solve are calls of kernels on row-major tensors.
#include "lower/kernels/kernel.h"
#include "runtime/fft.h"
#include "runtime/triangular.h"

static int64_t part_bytes(th_type *type) {
  return th_type_size(th_type_element(type)) / (th_type_is_complex(type) ? 2 : 1);
}

// The product of all dimensions but the last `inner`.
static int64_t batch_of(th_type *type, int inner) {
  return th_ints_product((th_ints){th_type_shape(type).at, th_type_rank(type) - inner});
}

static bool lower_fft(th_lowering *lowering, const th_kernel *kernel) {
  th_op *op = kernel->op;
  static const int kinds[] = {[TH_HLO_FFT_FFT] = TH_RT_FFT,
                              [TH_HLO_FFT_IFFT] = TH_RT_IFFT,
                              [TH_HLO_FFT_RFFT] = TH_RT_RFFT,
                              [TH_HLO_FFT_IRFFT] = TH_RT_IRFFT};
  th_type *type = th_op_operand_type(op, 0);
  th_ints lengths = th_op_ints(op, "fft_length");
  th_rt_fft_descriptor fft = {kinds[th_hlo_fft_type_of(op)], part_bytes(type),
                              batch_of(type, lengths.count), .rank = lengths.count};
  // A complex transform goes by the operand's own dimensions.
  if (fft.kind == TH_RT_FFT || fft.kind == TH_RT_IFFT)
    lengths.at = th_type_shape(type).at + th_type_rank(type) - lengths.count;
  memcpy(fft.lengths, lengths.at, sizeof *lengths.at * lengths.count);
  th_view scratch = th_allocate_bytes(lowering, th_rt_fft_scratch_bytes(&fft));
  th_call_kernel(lowering, TH_RT_ROW(fft), &fft, sizeof fft,
                 TH_VIEWS(kernel->outputs.at[0], kernel->inputs.at[0], scratch));
  return true;
}

static th_rt_triangular_descriptor describe_triangle(th_op *op) {
  th_type *type = th_op_operand_type(op, 0);
  return (th_rt_triangular_descriptor){part_bytes(type), th_type_is_complex(type),
                                       batch_of(type, 2), th_type_dim(type, th_type_rank(type) - 1),
                                       .lower = th_op_int(op, "lower", 0)};
}

static bool lower_cholesky(th_lowering *lowering, const th_kernel *kernel) {
  th_op *op = kernel->op;
  th_rt_triangular_descriptor triangle = describe_triangle(op);
  th_call_kernel(lowering, TH_RT_ROW(cholesky), &triangle, sizeof triangle,
                 TH_VIEWS(kernel->outputs.at[0], kernel->inputs.at[0]));
  return true;
}

static bool lower_triangular_solve(th_lowering *lowering, const th_kernel *kernel) {
  th_op *op = kernel->op;
  th_rt_triangular_descriptor triangle = describe_triangle(op);
  th_type *type = th_op_operand_type(op, 1);
  th_hlo_transposition transposition = th_hlo_transposition_of(op);
  triangle.left_side = th_op_int(op, "left_side", 0);
  triangle.count = th_type_dim(type, th_type_rank(type) - (triangle.left_side ? 1 : 2));
  triangle.unit_diagonal = th_op_int(op, "unit_diagonal", 0);
  triangle.transpose = transposition == TH_HLO_TRANSPOSE_PLAIN     ? TH_RT_TRANSPOSE
                       : transposition == TH_HLO_TRANSPOSE_ADJOINT ? TH_RT_ADJOINT
                                                                   : TH_RT_NO_TRANSPOSE;
  th_call_kernel(lowering, TH_RT_ROW(triangular_solve), &triangle, sizeof triangle,
                 TH_VIEWS(kernel->outputs.at[0], kernel->inputs.at[0], kernel->inputs.at[1]));
  return true;
}

const th_kernel_rule th_linalg_kernels[] = {
    {TH_HLO_CHOLESKY, TH_CALLS(cholesky), lower_cholesky, .lay_out = th_lay_out_all_row_major},
    {TH_HLO_FFT, TH_CALLS(fft), lower_fft, .lay_out = th_lay_out_all_row_major},
    {TH_HLO_TRIANGULAR_SOLVE, TH_CALLS(triangular_solve), lower_triangular_solve,
     .lay_out = th_lay_out_all_row_major},
    {0},
};
