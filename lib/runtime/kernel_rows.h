// The rows of the kernel table (see table.h), but for the strip primitives. Each list is sorted by
// name. table.c gives the words in capitals their meaning.
//
//   X(name without th_rt_, how it is compiled, element types, files, result, parameters...)
//
// It is compiled in one of four ways:
//   PLAIN    once
//   SIMD     once for each instruction set
//   INLINE   once; a header defines it, so a C compiler can inline it
//   MATH     as INLINE, but simd/elementary.c has a copy for each instruction set
//
// The files are those that a standalone program must carry to call it, less what they include.
#ifndef TINYHLO_RUNTIME_KERNEL_ROWS_H
#define TINYHLO_RUNTIME_KERNEL_ROWS_H

// clang-format off
#define TH_RT_PRODUCT_FILES \
  "simd/product.c simd/product_blocks.c simd/tile.c simd/thin.c simd/panels.c simd/view.c " \
  "simd/epilogue.c"
#define TH_RT_MATMUL_FILES "simd/matmul.c " TH_RT_PRODUCT_FILES
#define TH_RT_NARROW_FILES "simd/narrow_matmul.c simd/narrow_words.c " TH_RT_PRODUCT_FILES
#define TH_RT_CONVOLUTION_FILES \
  "simd/convolution.c simd/depthwise.c window_walk.c " TH_RT_PRODUCT_FILES
#define TH_RT_LAPACK_FILES \
  "simd/blas_kernels.c simd/tile.c simd/panels.c blas.c lapack.c lapack_routines.c " \
  "tridiagonal.c sparse.c custom_call.c check.c"

#define TH_RT_KERNELS(X) \
  X(adopt, SIMD, ANY, "simd/copy.c", VOID, OUT, IN, I64) \
  X(allocate, PLAIN, ANY, "heap.c check.c", ADDRESS, STATE, SITE, I64) \
  X(allocate_in_scope, PLAIN, ANY, "heap.c check.c", ADDRESS, STATE, SITE, I64) \
  X(ascend, PLAIN, ANY, "recursion.c check.c", VOID, STATE) \
  X(assert, PLAIN, ANY, "custom_call.c check.c", \
    VOID, ENV, SITE, DESCRIPTOR(call), IN_AS(th_rt_buffer)) \
  X(bf16_from_f32, MATH, ONLY(f32), "math.h", U32, F32) \
  X(bf16_to_f32, MATH, ONLY(bf16), "math.h", F32, U32) \
  X(bind_buffer, PLAIN, ANY, "custom_call.c check.c", \
    VOID, OUT_AS(th_rt_buffer), I64, IN_AS(th_rt_buffer_type), OUT) \
  X(check, PLAIN, ANY, "check.c", VOID, ENV, SITE, DESCRIPTOR(check), IN, IN) \
  X(cholesky, PLAIN, REALS | COMPLEX, "triangular.c", VOID, ENV, DESCRIPTOR(triangular), OUT, IN) \
  X(close_scope, PLAIN, ANY, "heap.c check.c", VOID, STATE, I64) \
  X(convolution, SIMD, NUMBERS, TH_RT_CONVOLUTION_FILES, \
    VOID, ENV, DESCRIPTOR(convolution), OUT, IN, IN, IN, IN, IN, IN) \
  X(convolution_pack, SIMD, NUMBERS, TH_RT_CONVOLUTION_FILES, \
    VOID, ENV, DESCRIPTOR(convolution), OUT, IN) \
  X(copy, SIMD, ANY, "simd/copy.c", VOID, ENV, DESCRIPTOR(copy), OUT, I64, IN, I64) \
  X(cos_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(custom_call, PLAIN, ANY, "custom_call.c check.c", \
    VOID, ENV, SITE, DESCRIPTOR(call), IN_AS(th_rt_buffer)) \
  X(decode_f32, INLINE, ONLY(f32), "float_format.h", F32, INT, U32) \
  X(descend, PLAIN, ANY, "recursion.c check.c", INT, STATE, SITE, I64) \
  X(encode_f64, INLINE, ONLY(f64), "float_format.h", U32, INT, F64) \
  X(erf_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(erfc_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(exp_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(exp_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(expm1_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(expm1_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(f16_from_f32, MATH, ONLY(f32), "math.h", U32, F32) \
  X(f16_to_f32, MATH, ONLY(f16), "math.h", F32, U32) \
  X(fail, PLAIN, ANY, "check.c", VOID, ENV, SITE, IN_AS(char)) \
  X(fft, SIMD, REALS | COMPLEX, "simd/fft.c", VOID, ENV, DESCRIPTOR(fft), OUT, IN, OUT) \
  X(gather, SIMD, ANY, "simd/indexing.c", VOID, ENV, DESCRIPTOR(indexing), OUT, IN, IN) \
  X(has_failed, PLAIN, ANY, "heap.c check.c", INT, CONST_STATE) \
  X(lapack, SIMD, ANY, TH_RT_LAPACK_FILES, \
    VOID, ENV, SITE, DESCRIPTOR(call), IN_AS(th_rt_buffer), OUT) \
  X(lend, PLAIN, ANY, "host_buffers.c heap.c check.c", \
    ADDRESS, STATE, SITE, IN_AS(th_rt_buffer_type), IN_AS(int64_t), I64, OUT) \
  X(log1p_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(log1p_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(log_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(log_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(logistic_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(logistic_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(matmul, SIMD, NUMBERS, TH_RT_MATMUL_FILES, \
    VOID, ENV, DESCRIPTOR(matmul), OUT, IN, IN, IN, IN, IN, IN) \
  X(matmul_pack, SIMD, NUMBERS, TH_RT_MATMUL_FILES, VOID, ENV, DESCRIPTOR(matmul), OUT, IN) \
  X(narrow_matmul, SIMD, ONLY(f32), TH_RT_NARROW_FILES, \
    VOID, ENV, DESCRIPTOR(narrow_matmul), OUT, IN, IN, IN, IN, IN, IN, IN, IN, IN) \
  X(narrow_matmul_pack, SIMD, ONLY(f32), TH_RT_NARROW_FILES, \
    VOID, ENV, DESCRIPTOR(narrow_matmul), OUT, IN) \
  X(open_scope, PLAIN, ANY, "heap.c check.c", I64, CONST_STATE) \
  X(parallel_for, PLAIN, ANY, "env.h", VOID, ENV, TASKS, OUT, I64) \
  X(permute, PLAIN, ANY, "sort.c", VOID, ENV, DESCRIPTOR(sort), OUT, IN, IN) \
  X(pow_f32, MATH, ONLY(f32), "math.h", F32, F32, F32) \
  X(profile_begin, PLAIN, ANY, "profile.c", VOID, STATE, TIMER) \
  X(profile_end, PLAIN, ANY, "profile.c", VOID, STATE, TIMER, I64) \
  X(random, PLAIN, ANY, "random.c", VOID, ENV, DESCRIPTOR(random), OUT, IN, IN) \
  X(random_bits, PLAIN, ANY, "random.c", VOID, ENV, DESCRIPTOR(random_bits), OUT, OUT, IN) \
  X(reduce_window, SIMD, NUMBERS, "simd/pooling.c window_walk.c", \
    VOID, ENV, DESCRIPTOR(reduce_window), OUT, IN, IN) \
  X(release, PLAIN, ANY, "heap.c check.c", VOID, STATE, OUT) \
  X(rsqrt_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(scatter, SIMD, ANY, "simd/indexing.c", VOID, DESCRIPTOR(indexing), OUT, IN, IN) \
  X(select_and_scatter, SIMD, NUMBERS, "simd/pooling.c window_walk.c", \
    VOID, ENV, DESCRIPTOR(select_and_scatter), OUT, IN, IN, IN) \
  X(sin_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(sort, PLAIN, ANY, "sort.c", VOID, ENV, DESCRIPTOR(sort), OUT, IN, OUT) \
  X(take_back, PLAIN, ANY, "host_buffers.c heap.c check.c", \
    VOID, STATE, IN_AS(th_rt_buffer_type), IN_AS(int64_t), I64, OUT, OUT) \
  X(tanh_f32, MATH, ONLY(f32), "math.h", F32, F32) \
  X(tanh_f64, MATH, ONLY(f64), "math.h", F64, F64) \
  X(top_k, PLAIN, ANY, "sort.c", VOID, ENV, DESCRIPTOR(sort), I64, OUT, OUT, IN, OUT) \
  X(triangular_solve, PLAIN, REALS | COMPLEX, "triangular.c", \
    VOID, ENV, DESCRIPTOR(triangular), OUT, IN, IN) \
  X(unbind_buffer, PLAIN, ANY, "custom_call.c check.c", VOID, OUT) \
  /* end */

// What generated code may call in libm and libc: X(name, result, parameters...).
#define TH_RT_LIBRARY_FUNCTIONS(X) \
  X(acos, F64, F64) X(acosf, F32, F32) X(acosh, F64, F64) X(acoshf, F32, F32) X(asin, F64, F64) \
  X(asinf, F32, F32) X(asinh, F64, F64) X(asinhf, F32, F32) X(atan, F64, F64) \
  X(atan2, F64, F64, F64) X(atan2f, F32, F32, F32) X(atanf, F32, F32) X(atanh, F64, F64) \
  X(atanhf, F32, F32) X(cbrt, F64, F64) X(cbrtf, F32, F32) X(ceil, F64, F64) X(ceilf, F32, F32) \
  X(copysign, F64, F64, F64) X(copysignf, F32, F32, F32) X(cos, F64, F64) X(cosf, F32, F32) \
  X(cosh, F64, F64) X(coshf, F32, F32) X(erf, F64, F64) X(erfc, F64, F64) X(erfcf, F32, F32) \
  X(erff, F32, F32) X(exp, F64, F64) X(exp2, F64, F64) X(exp2f, F32, F32) X(expf, F32, F32) \
  X(expm1, F64, F64) X(expm1f, F32, F32) X(fabs, F64, F64) X(fabsf, F32, F32) X(floor, F64, F64) \
  X(floorf, F32, F32) X(fma, F64, F64, F64, F64) X(fmaf, F32, F32, F32, F32) \
  X(fmax, F64, F64, F64) X(fmaxf, F32, F32, F32) X(fmin, F64, F64, F64) X(fminf, F32, F32, F32) \
  X(fmod, F64, F64, F64) X(fmodf, F32, F32, F32) X(hypot, F64, F64, F64) X(hypotf, F32, F32, F32) \
  X(ldexp, F64, F64, INT) X(ldexpf, F32, F32, INT) X(lgamma, F64, F64) X(lgammaf, F32, F32) \
  X(log, F64, F64) X(log10, F64, F64) X(log10f, F32, F32) X(log1p, F64, F64) X(log1pf, F32, F32) \
  X(log2, F64, F64) X(log2f, F32, F32) X(logf, F32, F32) X(memcmp, INT, IN, IN, SIZE) \
  X(memcpy, ADDRESS, OUT, IN, SIZE) X(memmove, ADDRESS, OUT, IN, SIZE) \
  X(memset, ADDRESS, OUT, INT, SIZE) X(nearbyint, F64, F64) X(nearbyintf, F32, F32) \
  X(nextafter, F64, F64, F64) X(nextafterf, F32, F32, F32) X(pow, F64, F64, F64) \
  X(powf, F32, F32, F32) X(remainder, F64, F64, F64) X(remainderf, F32, F32, F32) \
  X(rint, F64, F64) X(rintf, F32, F32) X(round, F64, F64) X(roundf, F32, F32) X(sin, F64, F64) \
  X(sinf, F32, F32) X(sinh, F64, F64) X(sinhf, F32, F32) X(sqrt, F64, F64) X(sqrtf, F32, F32) \
  X(tan, F64, F64) X(tanf, F32, F32) X(tanh, F64, F64) X(tanhf, F32, F32) X(tgamma, F64, F64) \
  X(tgammaf, F32, F32) X(trunc, F64, F64) X(truncf, F32, F32) \
  /* end */
// clang-format on

#endif
