// Each routine's arguments, in LAPACK's order, and the work arrays that it needs.
#include "runtime/lapack_routines.h"

#include "runtime/tridiagonal.h"

#include <math.h>

#define TH_RT_FORTRAN(...)                                                                         \
  do {                                                                                             \
    void *arguments[] = {__VA_ARGS__};                                                             \
    th_rt_call_fortran(&job->blas, job->fortran, arguments, sizeof arguments / sizeof *arguments); \
  } while (0)
#define TH_RT_WORK job->work, &job->work_count

static size_t th_rt_element_bytes(const th_rt_lapack_job *job) {
  return (size_t)job->part_bytes << job->is_complex;
}

static size_t th_rt_matrix_bytes(const th_rt_lapack_job *job) {
  return (size_t)job->m * job->n * th_rt_element_bytes(job);
}

// The iterative routines may never end on a matrix that is not finite.
static int th_rt_rejects_matrix(th_rt_lapack_job *job) {
  for (size_t i = 0; i < th_rt_matrix_bytes(job) / job->part_bytes; i++)
    if (!isfinite(job->part_bytes == 4 ? ((float *)job->in[0])[i] : ((double *)job->in[0])[i]))
      job->info = -4;
  return job->info;
}

// ---- Factors and solves, which need no LAPACK

static th_rt_submatrix th_rt_first_result(th_rt_lapack_job *job) {
  return th_rt_column_major(&job->blas, job->out[0], job->m, job->n, job->rows);
}

// The transpose of the upper factor is the lower factor of the transpose.
static void th_rt_potrf(th_rt_lapack_job *job) {
  th_rt_submatrix a = th_rt_first_result(job);
  job->info = th_rt_factor_cholesky(&job->blas, job->options[0] == 'L' ? a : th_rt_transposed(a));
}

static void th_rt_getrf(th_rt_lapack_job *job) {
  job->info = th_rt_factor_lu(&job->blas, th_rt_first_result(job), (int32_t *)job->out[1]);
}

static void th_rt_trsm(th_rt_lapack_job *job) {
  int order = job->options[0] == 'L' ? job->m : job->n;
  th_rt_apply_triangle(&job->blas, job->options,
                       th_rt_column_major(&job->blas, job->in[0], order, order, order),
                       th_rt_first_result(job), 1);
}

static void th_rt_gtsv(th_rt_lapack_job *job) {
  th_rt_tridiagonal_system system = {job->part_bytes, job->is_complex, job->m,
                                     job->n,          job->out[0],     job->out[1],
                                     job->out[2],     job->out[3],     0};
  job->info = th_rt_solve_tridiagonal(&system);
}

static void th_rt_gtsv_perturbed(th_rt_lapack_job *job) {
  size_t size = (size_t)job->m * th_rt_element_bytes(job);
  for (size_t i = 0; i < 3 && size; i++)
    memcpy(job->work + i * size, job->in[i], size);
  th_rt_tridiagonal_system system = {
      job->part_bytes,  job->is_complex,      job->m,      job->n, job->work,
      job->work + size, job->work + 2 * size, job->out[0], 1};
  th_rt_solve_tridiagonal(&system);
}

static th_rt_lapack_work th_rt_diagonals_work(const th_rt_lapack_job *job) {
  return (th_rt_lapack_work){3 * (int64_t)job->m, 0, 0};
}

// ---- QR

// LAPACK applies reflectors in blocks of 32 if there are more than that, to which it adds the
// block's triangular factor. With less work than this it is slower, but still right.
static int64_t th_rt_reflector_work(int64_t reflectors, int64_t vectors) {
  enum { BLOCK = 32, FACTOR = 65 * 64 };
  return reflectors > BLOCK ? BLOCK * vectors + FACTOR : vectors;
}

static th_rt_lapack_work th_rt_qr_work(const th_rt_lapack_job *job) {
  return (th_rt_lapack_work){th_rt_reflector_work(job->k, job->n), 0, 0};
}

// It also keeps two norms of each column.
static th_rt_lapack_work th_rt_pivoted_qr_work(const th_rt_lapack_job *job) {
  int64_t n = job->n;
  return (th_rt_lapack_work){2 * n + th_rt_reflector_work(job->k, n + 1), 2 * n, 0};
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

// It writes to the reflectors while it applies them, so it gets a copy.
static void th_rt_ormqr(th_rt_lapack_job *job) {
  int length = job->options[0] == 'L' ? job->m : job->n, leading = (int)th_rt_max(length, 1);
  size_t size = (size_t)length * job->p * th_rt_element_bytes(job);
  int work_count = job->work_count - length * job->p;
  if (size)
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->m, &job->n, &job->p,
                  memcpy(job->work, job->in[0], size), &leading, job->in[1], job->out[0],
                  &job->rows, job->work + size, &work_count, &job->info);
}

static th_rt_lapack_work th_rt_ormqr_work(const th_rt_lapack_job *job) {
  int is_left = job->options[0] == 'L';
  int64_t length = is_left ? job->m : job->n, vectors = is_left ? job->n : job->m;
  return (th_rt_lapack_work){length * job->p + th_rt_reflector_work(job->p, vectors), 0, 0};
}

// ---- Reductions to condensed forms

// Enough for the vectors, panels and deflation windows of any routine on a square matrix.
static th_rt_lapack_work th_rt_square_work(const th_rt_lapack_job *job) {
  int64_t n = job->n;
  return (th_rt_lapack_work){8 * n + th_rt_reflector_work(n, 3 * n), 2 * n, 1};
}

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
  if (job->is_complex)
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, job->out[0], &job->rows, job->out[1],
                  TH_RT_WORK, job->real_work, &job->real_work_count, job->integer_work,
                  &job->integer_work_count, &job->info);
  else
    TH_RT_FORTRAN(&job->options[0], &job->options[1], &job->n, job->out[0], &job->rows, job->out[1],
                  TH_RT_WORK, job->integer_work, &job->integer_work_count, &job->info);
}

// Divide and conquer keeps the vectors of the halves, and their product.
static th_rt_lapack_work th_rt_syevd_work(const th_rt_lapack_job *job) {
  int64_t n = job->n, square = job->options[0] == 'V' ? n * n : 0;
  return (th_rt_lapack_work){(2 - job->is_complex) * square + 6 * n + th_rt_reflector_work(n, n),
                             2 * square + 5 * n, 5 * n + 3};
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

static th_rt_lapack_work th_rt_geev_work(const th_rt_lapack_job *job) {
  th_rt_lapack_work work = th_rt_square_work(job);
  work.numbers += 3 * (int64_t)job->n * job->n;
  return work;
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

// An oblong matrix is first brought to a square by QR, so only the whole of U or V takes panels
// along its long side. Divide and conquer takes up to four squares more, and a complex matrix has
// most of them in reals.
static th_rt_lapack_work th_rt_svd_work(const th_rt_lapack_job *job) {
  int64_t k = job->k, longer = th_rt_max(job->m, job->n);
  int64_t square = job->options[0] == 'N' ? 0 : k * k;
  int64_t vectors = k + (job->options[0] == 'A' ? longer : th_rt_min(longer, 2 * k));
  return (th_rt_lapack_work){(job->is_complex ? 1 : 4) * square + 10 * k + longer +
                                 th_rt_reflector_work(k, vectors),
                             7 * square + 7 * k, 8 * k};
}

// ---- The table

// clang-format off
#define TH_RT_OWN(call) call, TH_RT_NO_FORTRAN
#define TH_RT_LINKED(name) th_rt_##name, TH_RT_FORTRAN_##name
static const th_rt_lapack_routine th_rt_lapack_routines[] = {
  {"potrf", "sdcz", "Tss > Tss0 I", {"uplo=LU"}, TH_RT_OWN(th_rt_potrf), NULL},
  {"getrf", "sdcz", "Tmn > Tmn0 Ik I", {0}, TH_RT_OWN(th_rt_getrf), NULL},
  {"trsm", "sdcz", "Taa Tmn > Tmn1", {"side=LR", "uplo=LU", "trans_x=NTC", "diag=NU"},
   TH_RT_OWN(th_rt_trsm), NULL},
  {"gtsv", "sdcz", "Tm Tm Tm Tmn > Tm0 Tm1 Tm2 Tmn3 I", {0}, TH_RT_OWN(th_rt_gtsv), NULL},
  {"tridiagonal_solve_perturbed", NULL, "Tm Tm Tm Tmn > Tmn3", {0},
   TH_RT_OWN(th_rt_gtsv_perturbed), th_rt_diagonals_work},
  {"geqrf", "sdcz", "Tmn > Tmn0 Tk", {0}, TH_RT_LINKED(geqrf), th_rt_qr_work},
  {"geqp3", "sdcz", "Tmn In > Tmn0 In1 Tk", {0}, TH_RT_LINKED(geqp3), th_rt_pivoted_qr_work},
  {"orgqr", "sd", "Tmn Tp > Tmk0", {0}, TH_RT_LINKED(orgqr), th_rt_qr_work},
  {"ungqr", "cz", "Tmn Tp > Tmk0", {0}, TH_RT_LINKED(orgqr), th_rt_qr_work},
  {"ormqr", "sd", "Taq Tr Tmn > Tmn2", {"left?LR", "transpose?TN"}, TH_RT_LINKED(ormqr),
   th_rt_ormqr_work},
  {"unmqr", "cz", "Taq Tr Tmn > Tmn2", {"left?LR", "transpose?CN"}, TH_RT_LINKED(ormqr),
   th_rt_ormqr_work},
  {"gehrd", "sdcz", "Tss > Tss0 Tj I", {0}, TH_RT_LINKED(gehrd), th_rt_qr_work},
  {"sytrd", "sd", "Tss > Tss0 Rn Rj Tj I", {"uplo=LU"}, TH_RT_LINKED(sytrd), th_rt_qr_work},
  {"hetrd", "cz", "Tss > Tss0 Rn Rj Tj I", {"uplo=LU"}, TH_RT_LINKED(sytrd), th_rt_qr_work},
  {"gees", "sd", "Tss > Tss0 Tss Tn Tn I I", {"mode=NV", "sort=N"}, TH_RT_LINKED(gees),
   th_rt_square_work},
  {"gees", "cz", "Tss > Tss0 Tss Tn I I", {"mode=NV", "sort=N"}, TH_RT_LINKED(gees),
   th_rt_square_work},
  {"syevd", "sd", "Tss > Tss0 Rn I", {"mode=NV", "uplo=LU"}, TH_RT_LINKED(syevd), th_rt_syevd_work},
  {"heevd", "cz", "Tss > Tss0 Rn I", {"mode=NV", "uplo=LU"}, TH_RT_LINKED(syevd), th_rt_syevd_work},
  {"geev", "sd", "Tss > Tn Tn Css Css I", {"compute_left=NV", "compute_right=NV"},
   TH_RT_LINKED(geev), th_rt_geev_work},
  {"geev", "cz", "Tss > Tn Tss Tss I", {"compute_left=NV", "compute_right=NV"},
   TH_RT_LINKED(geev), th_rt_geev_work},
  {"gesdd", "sdcz", "Tmn > Tmn0 Rk Tmu Tvn I", {"mode=NSA"}, TH_RT_LINKED(gesdd), th_rt_svd_work},
  {"gesvd", "sdcz", "Tmn > Tmn0 Rk Tmu Tvn I", {"mode=NSA"}, TH_RT_LINKED(gesvd), th_rt_svd_work},
};
// clang-format on

TH_RT_KERNEL const th_rt_lapack_routine *th_rt_find_lapack_routine(const char *target,
                                                                   char *letter) {
  size_t prefix = strlen("lapack_");
  *letter = strncmp(target, "lapack_", prefix) == 0 ? target[prefix] : 0;
  const char *name = *letter ? target + prefix + 1 : target, *suffix = strrchr(name, '_');
  if (!suffix || strcmp(suffix, "_ffi") != 0)
    return NULL;
  size_t length = (size_t)(suffix - name);
  for (size_t i = 0; i < sizeof th_rt_lapack_routines / sizeof *th_rt_lapack_routines; i++) {
    const th_rt_lapack_routine *routine = &th_rt_lapack_routines[i];
    if (strncmp(routine->name, name, length) == 0 && !routine->name[length] &&
        (routine->types ? *letter && strchr(routine->types, *letter) : !*letter))
      return routine;
  }
  return NULL;
}
