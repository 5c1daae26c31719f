// Compiling a module, and calling the result:
//
//   th_program *program = th_compile(module, NULL);
//   th_instance *instance = th_instance_create(program, NULL);
//   th_instance_call(instance, (void *[]){x, y}, (void *[]){sum});
//   th_instance_destroy(instance);
//   th_program_destroy(program);
//
// Arguments and results are numbered with tuples flattened and tokens left out. Each is a buffer of
// the caller's, laid out as tensor.h describes. A function of the loop level takes and returns
// numbers as tensors of rank 0, and memrefs as tensors of their shape. The platform index of a JAX
// export is bound to the CPU's, unless the options bind it, so calls ignore that entry.
#ifndef TINYHLO_PROGRAM_H
#define TINYHLO_PROGRAM_H

#include "base.h"

TH_BEGIN_API

typedef struct th_options th_options;
typedef struct th_program th_program;
typedef struct th_instance th_instance;
typedef struct th_call th_call;

// ---- Entry functions

// The function called `name`; or for NULL, `main`, or else the only public one.
th_op *th_entry_find(th_op *module, const char *name);
// The tensor types that its arguments must fit, which may be dynamic.
th_types th_entry_argument_types(th_op *entry);
// Their names as JAX or TensorFlow wrote them: for each a string, or NULL.
th_attrs th_entry_argument_names(th_op *entry);
// A line for each argument and each result, with its number, its type and any name.
bool th_entry_print_signature(th_op *entry, th_writer *writer, void *data);

// ---- Options. Setters copy what they are given, and th_compile reports any that makes no sense.

th_options *th_options_create(th_context *context);
// Programs do not need their options.
void th_options_destroy(th_options *options);

typedef enum {
  TH_BACKEND_TCC,    // libtcc, the default: compiles in milliseconds
  TH_BACKEND_CC,     // the system's C compiler, or $CC: compiles slowly; runs some programs faster
  TH_BACKEND_INTERP, // the reference evaluator, which allocates as it runs
  TH_BACKEND_CUDA,   // an NVIDIA GPU; see device.h
  TH_BACKEND_OPENCL, // any device of OpenCL's
} th_backend;

void th_options_set_backend(th_options *options, th_backend backend);
// As for th_entry_find.
void th_options_set_entry(th_options *options, const char *name);
// Every argument whose type is dynamic needs a shape.
void th_options_set_argument_shape(th_options *options, int index, th_ints shape);
// Makes the argument a constant, so that work on it alone, such as packing weights, is done once.
// The data must last until th_compile returns, which copies what it needs. Calls then ignore this
// entry of their arguments.
void th_options_bind_argument(th_options *options, int index, const void *data);
// Whether to evaluate at compile time more than what decides a shape. On at first.
void th_options_set_fold(th_options *options, bool fold);
// Whether TH_BACKEND_CC and TH_BACKEND_CUDA keep what they build under $XDG_CACHE_HOME/tinyhlo. On
// at first.
void th_options_set_cache(th_options *options, bool cache);
// "baseline", "avx2" or "avx512" for the kernels; or NULL, as at first, for the machine's best.
void th_options_set_isa(th_options *options, const char *name);
// Whether instances time each fusion and kernel, for th_instance_print_profile. Off at first.
void th_options_set_profile(th_options *options, bool profile);

// Gives the program a pool of its own with this many threads, the caller included. With 0, as at
// first, it uses the pool that all programs of the process share, which has a thread for each
// processor that the process may use. Results never depend on it.
void th_options_set_threads(th_options *options, int threads);

// Does the tasks from `begin` up to `end`.
typedef void th_tasks(void *closure, int64_t begin, int64_t end);
// Has each task from 0 up to `count` done once, on any threads, and returns when all are done.
typedef void th_scheduler(void *data, th_tasks *tasks, void *closure, int64_t count);
// Replaces the pool. The number of threads then says how finely to split work.
void th_options_set_scheduler(th_options *options, th_scheduler *scheduler, void *data);

// ---- Custom calls

// Returns NULL, or a message that says why the call failed, which is copied at once.
typedef const char *th_target(const th_call *call, void *data);
// Has `target` serve each custom_call of this name, and at the loop level each call of a function
// of this name that has no body. It takes the place of any earlier one. `data`, like a scheduler's,
// must last as long as the program.
void th_options_add_target(th_options *options, const char *name, th_target *target, void *data);

// A call's buffers are its operands and then its results, each in the layout that the op asks for.
int th_call_operand_count(const th_call *call);
int th_call_result_count(const th_call *call);
void *th_call_buffer(const th_call *call, int index);
th_ints th_call_buffer_shape(const th_call *call, int index);
// As the text writes it: "f32", "ui8", "complex<f64>".
const char *th_call_buffer_element(const th_call *call, int index);
// A backend_config that is a string.
th_text th_call_config(const th_call *call);
// An entry of a backend_config that is a dictionary, as text, or NULL.
const char *th_call_option(const th_call *call, const char *name);

// ---- Programs. They never change, so any number of threads may share one.

// Verifies `module`, and lowers it in place. `options` may be NULL. The program owns all that it
// needs, so the module's context may be destroyed at any time, even while other threads call.
th_program *th_compile(th_op *module, const th_options *options);
// Its instances must be destroyed first.
void th_program_destroy(th_program *program);

// Types are static tensors, and sizes are in bytes. While the module's context lives the types are
// its own, and go with it. Afterwards these functions return types of a context that the program
// owns: it has no handler, lasts as long as the program, and is for one thread at a time.
int th_program_argument_count(const th_program *program);
th_type *th_program_argument_type(const th_program *program, int index);
size_t th_program_argument_size(const th_program *program, int index);
int th_program_result_count(const th_program *program);
th_type *th_program_result_type(const th_program *program, int index);
size_t th_program_result_size(const th_program *program, int index);
// The argument that is donated to this result (by `tf.aliasing_output` or `jax.buffer_donor`), or
// -1. It has the result's element type and size.
int th_program_result_donor(const th_program *program, int index);
size_t th_program_workspace_size(const th_program *program);

// ---- Instances: a workspace and a random state. One thread uses an instance at a time.

#define TH_WORKSPACE_ALIGNMENT 64

// `workspace` is th_program_workspace_size bytes, aligned to TH_WORKSPACE_ALIGNMENT, which hold
// nothing between calls; or NULL for the instance to have its own, as it always does on a GPU. The
// first instance starts the pool's threads. Returns NULL if `workspace` is misaligned or memory
// runs out, and tells the context's handler which, if the context still lives.
th_instance *th_instance_create(th_program *program, void *workspace);
void th_instance_destroy(th_instance *instance);
// Starts the random ops afresh. Without this, the system seeds each instance, and does so again in
// the child of a fork.
void th_instance_set_seed(th_instance *instance, uint64_t seed);

// Runs the program, and allocates nothing. Each buffer is aligned for its elements. A result
// overlaps no other buffer, except that it may be the very buffer of its donor. Only donated
// arguments and memrefs are ever written.
//
// The program runs in the default floating-point mode. Targets and schedulers get the caller's.
//
// A failure leaves the results meaningless, and affects no other call. th_instance_error tells of
// it. While the context lives its handler does too, on the calling thread; th_context_destroy waits
// for such a handler to return. Other threads may use the context meanwhile.
bool th_instance_call(th_instance *instance, void *const *arguments, void *const *results);

// Where and why the latest call failed, as in "model.mlir:3:8: ...", or NULL if it did not. The
// text lasts until the next call.
const char *th_instance_error(const th_instance *instance);
// Makes the running call fail, at the next round of any loop that could be endless. If no call is
// running, the next one fails. Any thread, and any signal handler, may call this.
void th_instance_cancel(th_instance *instance);

// A table of the mean time that each fusion and kernel has taken.
void th_instance_print_profile(th_instance *instance, th_writer *writer, void *data);

// ---- C source. Both functions lower `module` in place, and write nothing if they fail.

// The program alone, with declarations of the kernels that it calls.
bool th_emit_c(th_op *module, const th_options *options, th_writer *writer, void *data);

// The identifier that starts each name that standalone C exports. It is "model" at first.
void th_options_set_prefix(th_options *options, const char *prefix);
// Whether standalone C gets a main() that reads and writes .npy files. Off at first.
void th_options_set_main(th_options *options, bool with_main);
// Has standalone C take its large constants from a file, which a main() looks for under this name
// beside the program. th_emit_standalone's writer gets the file's bytes with `output` as its data.
void th_options_set_weights_file(th_options *options, const char *name, void *output);
// A source file that carries its kernels and needs only libm, and its header. `writer` gets
// `source` or `header` as its data. The source does not include the header, but repeats it.
bool th_emit_standalone(th_op *module, const th_options *options, th_writer *writer, void *source,
                        void *header);

TH_END_API

#endif
