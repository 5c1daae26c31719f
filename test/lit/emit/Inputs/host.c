#include "standalone_host.h"

#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = MODEL_ARGUMENT0_SIZE / 4 };

static model_state state;
static int target_saw_mode;

static void set_mode(void) {
  fesetround(FE_UPWARD);
#if defined(__x86_64__) && defined(__GNUC__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static int rounds_upwards(void) {
  volatile float one = 1, tiny = 1e-20F;
  return one + tiny > one && fegetround() == FE_UPWARD;
}

const char *model_custom_call(const char *target, const char *config, size_t config_size,
                              const char *options, const model_buffer *buffers, int operand_count,
                              int result_count) {
  (void)target, (void)config, (void)config_size, (void)options, (void)buffers;
  (void)operand_count, (void)result_count;
  target_saw_mode = rounds_upwards();
  return NULL;
}

static void interrupt(int number) {
  (void)number;
  state.cancel = 1;
}

// The bits of floats: 4 of the least subnormal steps, whose third is nearest to 1.
static uint32_t x[COUNT], y[COUNT];

static int call(int64_t rounds) {
  static char memory[MODEL_WORKSPACE_SIZE + MODEL_WORKSPACE_ALIGNMENT];
  char *workspace = memory + -(uintptr_t)memory % MODEL_WORKSPACE_ALIGNMENT;
  int64_t done;
  return model_call((void *[]){x, &rounds}, (void *[]){y, &done}, workspace, &state);
}

int main(void) {
#ifdef _OPENMP
#pragma omp parallel
#endif
  set_mode();
  for (int i = 0; i < COUNT; i++)
    x[i] = 4;
  int status = call(1), wrong = 0;
  for (int i = 0; i < COUNT; i++)
    wrong += y[i] != 1;
  printf("status %d, wrong elements %d, target in the host's mode %d, mode restored %d\n", status,
         wrong, target_saw_mode, rounds_upwards());

  signal(SIGALRM, interrupt);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
  status = call(INT64_MAX);
  printf("status %d: %s\n", status, state.error);
  status = call(1);
  printf("status %d, cancel %d\n", status, state.cancel);

  if (fork() == 0)
    _exit(call(1));
  wait(&status);
  printf("status %d in a child\n", status);
  return 0;
}
