// A program for a GPU: its kernels and constants on the device, and the host's function as a tree
// of steps.
#ifndef TINYHLO_GPU_SCHEDULE_H
#define TINYHLO_GPU_SCHEDULE_H

#include "exec/program.h"
#include "gpu/driver.h"
#include "gpu/functions.h"

// A call's *slots* are its arguments, its results and its workspace.
typedef struct {
  int slot;               // or -1 if the address is whole
  th_gpu_address address; // else only its offset counts
} th_gpu_operand;

typedef enum {
  TH_STEP_LAUNCH,
  TH_STEP_GRAPH,  // runs its block of launches, as the graph with its `number`
  TH_STEP_HOST,   // calls a th_gpu_function
  TH_STEP_REPEAT, // runs its block `number` times
  TH_STEP_WHILE,  // runs its first block, and if the operand is then true, the second, and again
  TH_STEP_SWITCH, // runs the block after the one that the operand numbers, or else the first
} th_gpu_step_kind;

typedef struct th_gpu_step th_gpu_step;
typedef TH_VECTOR(th_gpu_step) th_gpu_steps;

struct th_gpu_step {
  th_gpu_step_kind kind;
  int site;
  int64_t number; // of rounds; or the th_gpu_function; or the bytes of the operand that steers
  TH_VECTOR(th_gpu_operand) operands;
  TH_VECTOR(th_gpu_steps) blocks;
  const void *descriptors[2];

  void *kernel;
  th_gpu_kernel_form form;
  bool is_needless_in_place; // a copy, whose two operands may be the same
};

typedef struct {
  th_device *device;
  void *module;
  TH_VECTOR(void *) kernels;
  TH_VECTOR(th_device_buffer *) constants;
  th_gpu_steps steps;
  bool *is_used;     // for each slot
  int most_operands; // of a step
  int graph_count;
} th_gpu_schedule;

// For th_program_create. run.c defines it, with these two of schedule.c.
extern const th_engine th_gpu_engine;
bool th_gpu_load(th_program *program, th_op *entry, const th_options *options, th_site_list *sites);
void th_gpu_unload(th_program *program);

#endif
