// Dense linear algebra on one matrix, in f32, f64 and their complex types: the products that LAPACK
// spends its time in, and the factorizations that need no LAPACK.
//
// Large problems are cut into products, which run on the env's threads. How a result is summed
// depends on the shapes alone, never on the threads. Nothing is allocated.
#ifndef TINYHLO_RUNTIME_BLAS_H
#define TINYHLO_RUNTIME_BLAS_H

#include "runtime/complex.h"
#include "runtime/env.h"

// A view of a matrix. Unless it is a single row or column, one stride is that of an element.
typedef struct th_rt_submatrix {
  char *data;
  int64_t rows, columns;
  int64_t down, across; // in bytes
  int is_conjugated;    // only for one that is read
} th_rt_submatrix;

TH_RT_INLINE char *th_rt_entry(th_rt_submatrix a, int64_t row, int64_t column) {
  return a.data + row * a.down + column * a.across;
}

TH_RT_INLINE th_rt_submatrix th_rt_take_block(th_rt_submatrix a, int64_t row, int64_t column,
                                              int64_t rows, int64_t columns) {
  return (th_rt_submatrix){
      th_rt_entry(a, row, column), rows, columns, a.down, a.across, a.is_conjugated};
}

TH_RT_INLINE th_rt_submatrix th_rt_take_rows(th_rt_submatrix a, int64_t first, int64_t count) {
  return th_rt_take_block(a, first, 0, count, a.columns);
}

TH_RT_INLINE th_rt_submatrix th_rt_take_columns(th_rt_submatrix a, int64_t first, int64_t count) {
  return th_rt_take_block(a, 0, first, a.rows, count);
}

TH_RT_INLINE th_rt_submatrix th_rt_transposed(th_rt_submatrix a) {
  return (th_rt_submatrix){a.data, a.columns, a.rows, a.across, a.down, a.is_conjugated};
}

TH_RT_INLINE th_rt_submatrix th_rt_adjoint(th_rt_submatrix a) {
  return (th_rt_submatrix){a.data, a.columns, a.rows, a.across, a.down, !a.is_conjugated};
}

// BLAS's `trans`: 'N', 'T' or 'C'.
TH_RT_INLINE th_rt_submatrix th_rt_oriented(th_rt_submatrix a, char trans) {
  return trans == 'N' ? a : trans == 'T' ? th_rt_transposed(a) : th_rt_adjoint(a);
}

// One triangle of a square matrix. The rest is never read.
typedef struct th_rt_triangle {
  th_rt_submatrix matrix;
  int is_lower, has_unit_diagonal;
} th_rt_triangle;

// ---- The SIMD kernels, which work on pieces that fit a cache

enum {
  TH_RT_BLAS_SMALL = 32,        // the largest side of a triangle that is not split
  TH_RT_BLAS_BLOCK_BYTES = 512, // of a column of `c` in `add_block_product`
  TH_RT_BLAS_VECTOR_ROWS = 256, // of `y` in `add_vector_product`
};

typedef struct th_rt_blas_kernels {
  int64_t part_bytes, is_complex, bytes;
  // y += alpha * x, for `count` elements that lie `stride` bytes apart in both.
  void (*add_multiple)(char *y, th_rt_complex alpha, const char *x, int64_t stride, int64_t count);
  // c += alpha * a * b. The columns of `c` are contiguous.
  void (*add_block_product)(const th_rt_submatrix *c, th_rt_complex alpha, const th_rt_submatrix *a,
                            const th_rt_submatrix *b);
  // y += alpha * a * x, where `y` and `x` are columns.
  void (*add_vector_product)(const th_rt_submatrix *y, th_rt_complex alpha,
                             const th_rt_submatrix *a, const th_rt_submatrix *x);
  // Adds to `y` what columns `first` up to `end` of a triangle, and their mirror image, contribute
  // to the product of a Hermitian matrix and `x`. Both vectors and the columns are contiguous.
  void (*add_hermitian_columns)(char *y, const th_rt_triangle *a, int64_t first, int64_t end,
                                const char *x);
  // b = a * b, or the solution x of a * x = b, for a small `a`.
  void (*apply_triangle)(const th_rt_triangle *a, const th_rt_submatrix *b, int solves);
  // As th_rt_factor_cholesky and th_rt_factor_lu, a column at a time.
  int (*cholesky)(const th_rt_submatrix *a);
  int (*lu)(const th_rt_submatrix *a, int32_t *pivots);
} th_rt_blas_kernels;

// The order of LAPACK's letters s, d, c and z.
enum { TH_RT_BLAS_F32, TH_RT_BLAS_F64, TH_RT_BLAS_C64, TH_RT_BLAS_C128, TH_RT_BLAS_TYPES };

// The element type as the text writes it.
static inline const char *th_rt_blas_type_name(int type) {
  static const char *const names[] = {"f32", "f64", "complex<f32>", "complex<f64>"};
  return names[type];
}

// -1 if it is none of the four.
static inline int th_rt_blas_type_named(const char *name) {
  int type = TH_RT_BLAS_TYPES - 1;
  while (type >= 0 && strcmp(name, th_rt_blas_type_name(type)) != 0)
    type--;
  return type;
}

// ---- Whole matrices. One that is written overlaps no other.

typedef struct th_rt_blas {
  th_rt_env *env;
  const th_rt_blas_kernels *kernels; // of the matrices' type, in an array of all four
} th_rt_blas;

TH_RT_INLINE int th_rt_blas_type(const th_rt_blas *blas) {
  return (int)(2 * blas->kernels->is_complex + (blas->kernels->part_bytes == 8));
}

TH_RT_INLINE th_rt_submatrix th_rt_column_major(const th_rt_blas *blas, void *data, int64_t rows,
                                                int64_t columns, int64_t leading_dimension) {
  int64_t bytes = blas->kernels->bytes;
  return (th_rt_submatrix){data, rows, columns, bytes, leading_dimension * bytes, 0};
}

// c += alpha * a * b
TH_RT_KERNEL void th_rt_add_product(const th_rt_blas *blas, th_rt_submatrix c, th_rt_complex alpha,
                                    th_rt_submatrix a, th_rt_submatrix b);
// The same, in one triangle of `c`.
TH_RT_KERNEL void th_rt_add_product_to_triangle(const th_rt_blas *blas, th_rt_triangle c,
                                                th_rt_complex alpha, th_rt_submatrix a,
                                                th_rt_submatrix b);
// y += alpha * a * x, for a column-major Hermitian `a` and contiguous vectors.
TH_RT_KERNEL void th_rt_add_hermitian_product(const th_rt_blas *blas, char *y, th_rt_complex alpha,
                                              th_rt_triangle a, const char *x);

// BLAS's trmm, or trsm if `solves`. `options` are their side, uplo, trans and diag.
TH_RT_KERNEL void th_rt_apply_triangle(const th_rt_blas *blas, const char options[4],
                                       th_rt_submatrix a, th_rt_submatrix b, int solves);

// These return LAPACK's `info`: 0, or the number from 1 of the column whose pivot is at fault.
//
// Replaces the lower triangle of a Hermitian matrix by its Cholesky factor.
TH_RT_KERNEL int th_rt_factor_cholesky(const th_rt_blas *blas, th_rt_submatrix a);
// As LAPACK's getrf, for a column-major matrix.
TH_RT_KERNEL int th_rt_factor_lu(const th_rt_blas *blas, th_rt_submatrix a, int32_t *pivots);

#endif
