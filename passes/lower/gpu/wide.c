// Real and complex arithmetic in f64, for FFTs, triangular matrices and long sums.
#include "dialects/math/math.h"
#include "lower/gpu/gpu.h"

static th_type *wide_type(th_gpu *gpu, th_type *element) {
  th_type *f64 = th_gpu_loops(gpu)->f64;
  return th_type_is_complex(element) ? th_type_get_complex(f64) : f64;
}

th_scalar th_wide_from(th_gpu *gpu, th_scalar scalar, th_type *element) {
  return th_scalar_convert(&gpu->lowering, scalar, element, wide_type(gpu, element));
}

th_scalar th_wide_to(th_gpu *gpu, th_scalar wide, th_type *element) {
  th_type *f64 = th_gpu_loops(gpu)->f64;
  return th_scalar_convert(&gpu->lowering, wide, wide.imag ? th_type_get_complex(f64) : f64,
                           element);
}

// Each part of `a` with one real number.
static th_scalar with_real(th_loops *loops, int kind, th_scalar a, th_value *b) {
  th_value *real = th_loops_binary(loops, kind, a.real, b);
  return (th_scalar){real, a.imag ? th_loops_binary(loops, kind, a.imag, b) : NULL};
}

th_scalar th_wide_sum(th_gpu *gpu, int kind, th_scalar a, th_scalar b) {
  th_value *real = th_loops_binary(th_gpu_loops(gpu), kind, a.real, b.real);
  return (th_scalar){real,
                     a.imag ? th_loops_binary(th_gpu_loops(gpu), kind, a.imag, b.imag) : NULL};
}

th_scalar th_wide_conjugate(th_gpu *gpu, th_scalar a) {
  return (th_scalar){a.real,
                     a.imag ? th_loops_unary(th_gpu_loops(gpu), TH_ARITH_NEGF, a.imag) : NULL};
}

th_scalar th_wide_times(th_gpu *gpu, th_scalar a, th_scalar b) {
  th_loops *loops = th_gpu_loops(gpu);
  th_scalar by_real = with_real(loops, TH_ARITH_MULF, a, b.real);
  if (!b.imag)
    return by_real;
  th_scalar by_imag = with_real(loops, TH_ARITH_MULF, a, b.imag);
  th_value *real = th_loops_binary(loops, TH_ARITH_SUBF, by_real.real, by_imag.imag);
  return (th_scalar){real, th_loops_binary(loops, TH_ARITH_ADDF, by_real.imag, by_imag.real)};
}

// The divisor is scaled first, so that its squares neither overflow nor vanish.
th_scalar th_wide_over(th_gpu *gpu, th_scalar a, th_scalar b) {
  th_loops *loops = th_gpu_loops(gpu);
  th_scalar by_real = with_real(loops, TH_ARITH_DIVF, a, b.real);
  if (!b.imag)
    return by_real;
  th_value *size = th_loops_unary(loops, TH_MATH_ABSF, b.real);
  size =
      th_loops_binary(loops, TH_ARITH_MAXIMUMF, size, th_loops_unary(loops, TH_MATH_ABSF, b.imag));
  th_scalar mirrored = th_wide_conjugate(gpu, with_real(loops, TH_ARITH_DIVF, b, size));
  th_value *norm = th_wide_times(gpu, b, mirrored).real;
  th_scalar quotient = with_real(loops, TH_ARITH_DIVF, th_wide_times(gpu, a, mirrored), norm);
  th_value *is_real =
      th_loops_compare(loops, TH_CMPF_OEQ, b.imag, th_loops_float(loops, loops->f64, 0));
  return th_scalar_select(&gpu->lowering, is_real, by_real, quotient);
}
