// Each routine's arguments, in LAPACK's order.
#include "runtime/lapack_routines.h"

#include <math.h>

// Fortran takes the length of each character argument after all the others. Every such length is 1,
// so each routine is called with its own arguments and then as many ones as fill this many places.
enum { TH_RT_FORTRAN_PLACES = 17 };

static void th_rt_call_fortran(const th_rt_lapack_job *job, void *const *arguments, size_t count) {
  typedef uintptr_t word;
  typedef void routine(word, word, word, word, word, word, word, word, word, word, word, word, word,
                       word, word, word, word);
  word w[TH_RT_FORTRAN_PLACES];
  for (size_t i = 0; i < TH_RT_FORTRAN_PLACES; i++)
    w[i] = i < count ? (word)arguments[i] : 1;
  ((routine *)job->routine)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                            w[11], w[12], w[13], w[14], w[15], w[16]);
}

#define TH_RT_FORTRAN(...)                                                                         \
  do {                                                                                             \
    void *arguments[] = {__VA_ARGS__};                                                             \
    th_rt_call_fortran(job, arguments, sizeof arguments / sizeof *arguments);                      \
  } while (0)
#define TH_RT_WORK job->work, &job->work_count

static size_t th_rt_matrix_bytes(const th_rt_lapack_job *job) {
  return (size_t)job->m * job->n * job->part_bytes * (1 + job->is_complex);
}

// The iterative routines print a complaint, or never end, on a matrix that is not finite.
static int th_rt_rejects_matrix(th_rt_lapack_job *job) {
  for (size_t i = 0; i < th_rt_matrix_bytes(job) / job->part_bytes; i++)
    if (!isfinite(job->part_bytes == 4 ? ((float *)job->in[0])[i] : ((double *)job->in[0])[i]))
      job->info = -4;
  return job->info;
}

// ---- Factors and solves

static void th_rt_potrf(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(job->options, &job->n, job->out[0], &job->rows, &job->info);
}

static void th_rt_getrf(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(&job->m, &job->n, job->out[0], &job->rows, job->out[1], &job->info);
}

static void th_rt_trsm(th_rt_lapack_job *job) {
  float single_one[2] = {1, 0};
  double double_one[2] = {1, 0};
  void *one = job->part_bytes == 4 ? (void *)single_one : double_one;
  int order = (int)th_rt_max(job->options[0] == 'L' ? job->m : job->n, 1);
  TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->options[2], &job->options[3], &job->m,
                &job->n, one, job->in[0], &order, job->out[0], &job->rows);
}

// The first element of the lower diagonal is not part of the matrix.
static void th_rt_gtsv(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(&job->m, &job->n, job->out[0] + job->part_bytes * (1 + job->is_complex),
                job->out[1], job->out[2], job->out[3], &job->rows, &job->info);
}

static void th_rt_geqrf(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(&job->m, &job->n, job->out[0], &job->rows, job->out[1], TH_RT_WORK, &job->info);
}

static void th_rt_geqp3(th_rt_lapack_job *job) {
  if (job->is_complex)
    TH_RT_FORTRAN(&job->m, &job->n, job->out[0], &job->rows, job->out[1], job->out[2], TH_RT_WORK,
                  job->real_work, &job->info);
  else
    TH_RT_FORTRAN(&job->m, &job->n, job->out[0], &job->rows, job->out[1], job->out[2], TH_RT_WORK,
                  &job->info);
}

static void th_rt_orgqr(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(&job->m, &job->n, &job->p, job->out[0], &job->rows, job->in[1], TH_RT_WORK,
                &job->info);
}

// ---- Reductions to condensed forms

static void th_rt_gehrd(th_rt_lapack_job *job) {
  int first = 1;
  TH_RT_FORTRAN(&job->n, &first, &job->n, job->out[0], &job->rows, job->out[1], TH_RT_WORK,
                &job->info);
}

static void th_rt_sytrd(th_rt_lapack_job *job) {
  TH_RT_FORTRAN(job->options, &job->n, job->out[0], &job->rows, job->out[1], job->out[2],
                job->out[3], TH_RT_WORK, &job->info);
}

static void th_rt_gees(th_rt_lapack_job *job) {
  if (th_rt_rejects_matrix(job))
    return;
  if (job->is_complex)
    TH_RT_FORTRAN(&job->options[0], &job->options[1], NULL, &job->n, job->out[0], &job->rows,
                  job->out[3], job->out[2], job->out[1], &job->rows, TH_RT_WORK, job->real_work,
                  job->integer_work, &job->info);
  else
    TH_RT_FORTRAN(&job->options[0], &job->options[1], NULL, &job->n, job->out[0], &job->rows,
                  job->out[4], job->out[2], job->out[3], job->out[1], &job->rows, TH_RT_WORK,
                  job->integer_work, &job->info);
}

// ---- Eigenvalues and singular values

static void th_rt_syevd(th_rt_lapack_job *job) {
  int integer_count = 3 + 5 * job->n, real_count = 1 + 5 * job->n + 2 * job->n * job->n;
  if (job->is_complex)
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, job->out[0], &job->rows, job->out[1],
                  TH_RT_WORK, job->real_work, &real_count, job->integer_work, &integer_count,
                  &job->info);
  else
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, job->out[0], &job->rows, job->out[1],
                  TH_RT_WORK, job->integer_work, &integer_count, &job->info);
}

// Real geev stores a conjugate pair of vectors as their real part and then their imaginary part.
static void th_rt_unpack_eigenvectors(const th_rt_lapack_job *job, char *out, const char *packed) {
  size_t n = (size_t)job->n, size = (size_t)job->part_bytes;
  for (size_t j = 0; j < n; j++) {
    double imaginary = size == 4 ? ((float *)job->out[1])[j] : ((double *)job->out[1])[j];
    const char *first = packed + (imaginary < 0 ? j - 1 : j) * n * size;
    for (size_t i = 0; i < n; i++, out += 2 * size) {
      memcpy(out, first + i * size, size);
      if (imaginary != 0)
        memcpy(out + size, first + (n + i) * size, size);
      if (imaginary < 0)
        ((unsigned char *)out)[2 * size - 1] ^= 0x80; // the sign
    }
  }
}

// The matrix, which geev destroys, and the packed vectors take three squares of the work.
static void th_rt_geev(th_rt_lapack_job *job) {
  if (th_rt_rejects_matrix(job))
    return;
  size_t square = th_rt_matrix_bytes(job);
  char *matrix = memcpy(job->work, job->in[0], square), *packed = matrix + square;
  int work_count = job->work_count - 3 * job->n * job->n;
  if (job->is_complex) {
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, matrix, &job->rows, job->out[0],
                  job->out[1], &job->rows, job->out[2], &job->rows, matrix + 3 * square,
                  &work_count, job->real_work, &job->info);
    return;
  }
  TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, matrix, &job->rows, job->out[0],
                job->out[1], packed, &job->rows, packed + square, &job->rows, matrix + 3 * square,
                &work_count, &job->info);
  for (int side = 0; side < 2 && job->info == 0; side++)
    if (job->options[side] == 'V')
      th_rt_unpack_eigenvectors(job, job->out[2 + side], packed + side * square);
}

static int th_rt_rows_of_v(const th_rt_lapack_job *job) {
  return (int)th_rt_max(job->options[0] == 'A' ? job->n : job->k, 1);
}

static void th_rt_gesdd(th_rt_lapack_job *job) {
  int v_rows = th_rt_rows_of_v(job);
  if (th_rt_rejects_matrix(job))
    return;
  if (job->is_complex)
    TH_RT_FORTRAN(job->options, &job->m, &job->n, job->out[0], &job->rows, job->out[1], job->out[2],
                  &job->rows, job->out[3], &v_rows, TH_RT_WORK, job->real_work, job->integer_work,
                  &job->info);
  else
    TH_RT_FORTRAN(job->options, &job->m, &job->n, job->out[0], &job->rows, job->out[1], job->out[2],
                  &job->rows, job->out[3], &v_rows, TH_RT_WORK, job->integer_work, &job->info);
}

static void th_rt_gesvd(th_rt_lapack_job *job) {
  int v_rows = th_rt_rows_of_v(job);
  if (th_rt_rejects_matrix(job))
    return;
  if (job->is_complex)
    TH_RT_FORTRAN(job->options, job->options, &job->m, &job->n, job->out[0], &job->rows,
                  job->out[1], job->out[2], &job->rows, job->out[3], &v_rows, TH_RT_WORK,
                  job->real_work, &job->info);
  else
    TH_RT_FORTRAN(job->options, job->options, &job->m, &job->n, job->out[0], &job->rows,
                  job->out[1], job->out[2], &job->rows, job->out[3], &v_rows, TH_RT_WORK,
                  &job->info);
}

// ---- The table

// clang-format off
static const th_rt_lapack_routine th_rt_lapack_routines[] = {
  {"potrf", "sdcz", "Tss > Tss0 I", {"uplo=LU"}, TH_RT_NO_WORK, th_rt_potrf},
  {"getrf", "sdcz", "Tmn > Tmn0 Ik I", {0}, TH_RT_NO_WORK, th_rt_getrf},
  {"trsm", "sdcz", "Taa Tmn > Tmn1", {"side=LR", "uplo=LU", "trans_x=NTC", "diag=NU"},
   TH_RT_NO_WORK, th_rt_trsm},
  {"gtsv", "sdcz", "Tm Tm Tm Tmn > Tm0 Tm1 Tm2 Tmn3 I", {0}, TH_RT_NO_WORK, th_rt_gtsv},
  {"geqrf", "sdcz", "Tmn > Tmn0 Tk", {0}, TH_RT_PANELS_OF_WORK, th_rt_geqrf},
  {"geqp3", "sdcz", "Tmn In > Tmn0 In1 Tk", {0}, TH_RT_PANELS_OF_WORK, th_rt_geqp3},
  {"orgqr", "sd", "Tmn Tp > Tmk0", {0}, TH_RT_PANELS_OF_WORK, th_rt_orgqr},
  {"ungqr", "cz", "Tmn Tp > Tmk0", {0}, TH_RT_PANELS_OF_WORK, th_rt_orgqr},
  {"gehrd", "sdcz", "Tss > Tss0 Tj I", {0}, TH_RT_PANELS_OF_WORK, th_rt_gehrd},
  {"sytrd", "sd", "Tss > Tss0 Rn Rj Tj I", {"uplo=LU"}, TH_RT_PANELS_OF_WORK, th_rt_sytrd},
  {"hetrd", "cz", "Tss > Tss0 Rn Rj Tj I", {"uplo=LU"}, TH_RT_PANELS_OF_WORK, th_rt_sytrd},
  {"gees", "sd", "Tss > Tss0 Tss Tn Tn I I", {"mode=NV", "sort=N"}, TH_RT_PANELS_OF_WORK,
   th_rt_gees},
  {"gees", "cz", "Tss > Tss0 Tss Tn I I", {"mode=NV", "sort=N"}, TH_RT_PANELS_OF_WORK, th_rt_gees},
  {"syevd", "sd", "Tss > Tss0 Rn I", {"mode=NV", "uplo=LU"}, TH_RT_SQUARES_OF_WORK, th_rt_syevd},
  {"heevd", "cz", "Tss > Tss0 Rn I", {"mode=NV", "uplo=LU"}, TH_RT_SQUARES_OF_WORK, th_rt_syevd},
  {"geev", "sd", "Tss > Tn Tn Css Css I", {"compute_left=NV", "compute_right=NV"},
   TH_RT_SQUARES_OF_WORK, th_rt_geev},
  {"geev", "cz", "Tss > Tn Tss Tss I", {"compute_left=NV", "compute_right=NV"},
   TH_RT_SQUARES_OF_WORK, th_rt_geev},
  {"gesdd", "sdcz", "Tmn > Tmn0 Rk Tmu Tvn I", {"mode=NSA"}, TH_RT_SQUARES_OF_WORK, th_rt_gesdd},
  {"gesvd", "sdcz", "Tmn > Tmn0 Rk Tmu Tvn I", {"mode=NSA"}, TH_RT_SQUARES_OF_WORK, th_rt_gesvd},
};
// clang-format on

TH_RT_KERNEL const th_rt_lapack_routine *th_rt_find_lapack_routine(const char *name,
                                                                   size_t length) {
  for (size_t i = 0; i < sizeof th_rt_lapack_routines / sizeof *th_rt_lapack_routines; i++) {
    const th_rt_lapack_routine *routine = &th_rt_lapack_routines[i];
    if (1 + strlen(routine->name) == length && strchr(routine->types, name[0]) &&
        memcmp(routine->name, name + 1, length - 1) == 0)
      return routine;
  }
  return NULL;
}
