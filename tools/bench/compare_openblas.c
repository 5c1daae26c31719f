// Times the matmul kernel beside OpenBLAS on the same square matrices, on one thread and on all,
// and checks that the results agree. Each figure is the best of many calls.
#include "runtime/matmul.h"
#include "runtime/pool.h"
#include "runtime/symbols.h"

#include <cblas.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5 }; // in which the two libraries take turns
static const double ROUND_SECONDS = 0.15;

typedef struct {
  const char *name;
  bool transpose_lhs, transpose_rhs;
  int batch;
} Form;

static const Form forms[] = {{"plain", false, false, 1},
                             {"lhs transposed", true, false, 1},
                             {"rhs transposed", false, true, 1},
                             {"batch of 4", false, false, 4}};

typedef struct {
  th_rt_env env;
  __typeof__(th_rt_matmul) *matmul;
  int type, side;
  Form form;
  char *lhs, *rhs, *ours, *theirs;
} Case;

static void run_ours(Case *c) {
  int64_t side = c->side, area = side * side;
  bool lhs_turned = c->form.transpose_lhs, rhs_turned = c->form.transpose_rhs;
  th_rt_matmul_descriptor descriptor = {
      .type = c->type,
      .depth_rank = 1,
      .batch_rank = 1,
      .m = {side, lhs_turned ? 1 : side, 0, side},
      .n = {side, 0, rhs_turned ? side : 1, 1},
      .k = {{side, lhs_turned ? side : 1, rhs_turned ? 1 : side, 0}},
      .batch = {{c->form.batch, area, area, area}}};
  c->matmul(&c->env, &descriptor, c->ours, c->lhs, c->rhs, NULL, NULL, NULL, NULL);
}

static void run_theirs(Case *c) {
  int n = c->side;
  enum CBLAS_TRANSPOSE lhs = c->form.transpose_lhs ? CblasTrans : CblasNoTrans;
  enum CBLAS_TRANSPOSE rhs = c->form.transpose_rhs ? CblasTrans : CblasNoTrans;
  for (int at = 0; at < c->form.batch * n * n; at += n * n)
    if (c->type == TH_RT_NUMBER_F32)
      cblas_sgemm(CblasRowMajor, lhs, rhs, n, n, n, 1, (float *)c->lhs + at, n,
                  (float *)c->rhs + at, n, 0, (float *)c->theirs + at, n);
    else
      cblas_dgemm(CblasRowMajor, lhs, rhs, n, n, n, 1, (double *)c->lhs + at, n,
                  (double *)c->rhs + at, n, 0, (double *)c->theirs + at, n);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Lowers `best` to the seconds of the fastest call of a round.
static void time_round(void (*run)(Case *), Case *c, double *best) {
  if (c->env.threads > 1) // lets the other library's threads stop spinning
    nanosleep(&(struct timespec){.tv_nsec = 150000000}, NULL);
  for (double start = now(), before = start; before - start < ROUND_SECONDS;) {
    run(c);
    double after = now();
    if (*best == 0 || after - before < *best)
      *best = after - before;
    before = after;
  }
}

// Small positive integers, whose products sum exactly in any order.
static char *make_matrices(int type, size_t count) {
  char *data = aligned_alloc(64, count * th_rt_number_bytes(type));
  if (!data) {
    fputs("compare_openblas: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  for (size_t i = 0; i < count; i++)
    if (type == TH_RT_NUMBER_F32)
      ((float *)data)[i] = (float)(1 + rand() % 8);
    else
      ((double *)data)[i] = 1 + rand() % 8;
  return data;
}

static bool compare(Case c) {
  size_t count = (size_t)c.form.batch * c.side * c.side;
  char **buffers[] = {&c.lhs, &c.rhs, &c.ours, &c.theirs};
  for (int i = 0; i < 4; i++)
    *buffers[i] = make_matrices(c.type, count);
  double ours = 0, theirs = 0, gigaflops = 2e-9 * (double)count * c.side;
  for (int round = 0; round < ROUNDS; round++) {
    time_round(run_ours, &c, &ours);
    time_round(run_theirs, &c, &theirs);
  }
  bool same = memcmp(c.ours, c.theirs, count * th_rt_number_bytes(c.type)) == 0;
  printf("| %d | %s | %d | %s | %.1f | %.1f | %.2f |%s\n", (int)c.env.threads,
         c.type == TH_RT_NUMBER_F32 ? "f32" : "f64", c.side, c.form.name, gigaflops / ours,
         gigaflops / theirs, theirs / ours, same ? "" : " the results differ");
  for (int i = 0; i < 4; i++)
    free(*buffers[i]);
  return same;
}

static bool compare_all(th_rt_env env) {
  openblas_set_num_threads((int)env.threads);
  Case c = {.env = env,
            .matmul = (__typeof__(th_rt_matmul) *)th_rt_lookup(th_rt_best_isa(), "th_rt_matmul")};
  bool same = true;
  for (c.type = TH_RT_NUMBER_F32; c.type <= TH_RT_NUMBER_F64; c.type++)
    for (c.side = 256; c.side <= 1024; c.side *= 4)
      for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        c.form = forms[i];
        same &= compare(c);
      }
  return same;
}

int main(void) {
  printf("tinyhlo on %s, OpenBLAS on %s\n\n", th_rt_isa_name(th_rt_best_isa()),
         openblas_get_corename());
  puts("| threads | type | size | form | tinyhlo GFLOP/s | OpenBLAS GFLOP/s | ratio |\n"
       "| --- | --- | --- | --- | --- | --- | --- |");
  bool same = compare_all((th_rt_env){.threads = 1});
  th_rt_pool *pool = th_rt_pool_create(0);
  if (pool && th_rt_pool_threads(pool) > 1)
    same &= compare_all((th_rt_env){
        .scheduler = th_rt_pool_run, .scheduler_state = pool, .threads = th_rt_pool_threads(pool)});
  th_rt_pool_destroy(pool);
  return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
