// From a module to a program or to C text: specialise the entry, run the pipeline that the target
// needs, and hand the result to lib/exec or lib/emit.
#include "distribute/distribute.h"
#include "emit/standalone.h"
#include "emit/target.h"
#include "entry.h"
#include "exec/process.h"
#include "gpu/languages.h"
#include "gpu/schedule.h"
#include "ir/context.h"
#include "ir/derived.h"
#include "ir/op.h"
#include "legalize/expand/quantized.h"
#include "platform.h"
#include "prepare_loops.h"
#include "runtime/pool.h"
#include "support/ints.h"
#include "targets.h"
#include "tinyhlo/pass.h"
#include "tinyhlo/registry.h"
#include "tinyhlo/type.h"

typedef enum { PROGRAM, PLAIN_C, STANDALONE_C, GPU_KERNELS } product;

typedef struct {
  product product;
  th_op *module;
  const th_options *options;
  th_writer *writer;
  void *source, *header;

  const th_c_target *target; // NULL for the evaluator
  const th_gpu_driver *gpu;  // or NULL
  th_op *entry;
  th_call_signature signature;
  th_program *program;
} job;

static const th_c_target *choose_target(const job *job) {
  if (job->gpu)
    return job->gpu->language;
  if (job->product == PROGRAM)
    return job->options->backend == TH_BACKEND_INTERP ? NULL : th_backend_target(job->options);
  return job->product == PLAIN_C ? &th_c_plain : &th_c_standalone;
}

static bool is_evaluated(const job *job) { return !job->target; }

static const char *choose_pipeline(const job *job) {
  th_context *context = th_op_context(job->module);
  const th_options *options = job->options;
  const char *fold = options->skips_folding ? "false" : "true";
  if (is_evaluated(job))
    return "prepare-hlo";
  if (job->gpu)
    return th_context_format(context, "hlo-to-gpu{fold=%s}", fold);
  return th_context_format(context, "hlo-to-loops{fold=%s fusions=%s profile=%s}", fold,
                           job->target->fusions,
                           job->target->can_profile && options->profiles ? "true" : "false");
}

static bool check_buffers(const job *job, th_types types, const char *role) {
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    int64_t size = th_type_size(th_type_element(type));
    const char *problem = NULL;
    if (th_type_kind(type) != TH_TYPE_TENSOR || !size)
      problem = "is not a tensor of numbers";
    else if (!th_type_is_static(type))
      problem = "does not get a static shape from the shapes of the arguments";
    else if (th_type_count(type) < 0 || !th_checked_multiply(th_type_count(type), size, &size))
      problem = "fits in no memory";
    if (problem)
      return th_error(th_op_report_loc(job->entry), "%s %d, a %s, %s", role, i, th_type_str(type),
                      problem);
  }
  return true;
}

static bool check_options(const job *job) {
  const th_options *options = job->options;
  th_attr *location = th_op_report_loc(job->module);
  if (options->context && options->context != th_op_context(job->module))
    return th_error(location, "the options belong to another context than the module");
  if ((unsigned)options->backend > TH_BACKEND_OPENCL)
    return th_error(location, "there is no back end %d", options->backend);
  if (options->device && options->device->backend != options->backend)
    return th_error(location, "the device belongs to another back end than the one that is set");
  if (job->product == GPU_KERNELS && !job->gpu)
    return th_error(location, "only the back ends cuda and opencl have kernels to write");
  if (options->threads < 0)
    return th_error(location, "the number of threads cannot be %d", options->threads);
  return true;
}

static bool refuse_loop_level(const job *job) {
  return th_error(th_op_report_loc(job->entry),
                  "%s runs functions on tensors, not those of the loop level",
                  job->gpu ? "a GPU" : "the evaluator");
}

static bool distribute(const job *job) {
  if (th_needs_distributing(job->module) && !th_run_pipeline(job->module, "hlo-distribute"))
    return false;
  return !th_op_attr(job->module, "tinyhlo.devices") || (job->product == PROGRAM && !job->gpu) ||
         th_error(th_op_report_loc(job->entry), "a program for several devices %s",
                  job->gpu ? "runs only on the CPU" : "cannot become C");
}

static bool lower(job *job) {
  job->target = choose_target(job);
  job->entry = th_entry_find(job->module, job->options->entry);
  if (!job->entry || !th_expand_quantized(job->module))
    return false;
  bool is_loop_level = th_entry_is_loop_level(job->entry);
  if (is_loop_level && (is_evaluated(job) || job->gpu))
    return refuse_loop_level(job);
  if (is_loop_level && !(job->entry = th_prepare_loops(job->entry)))
    return false;
  bool keeps_signature = is_loop_level && job->target->keeps_signature;
  if (!th_entry_specialize(job->entry, job->options, keeps_signature))
    return false;

  if (!is_loop_level) {
    th_attr *name = th_symbol_name(job->entry);
    th_entry_isolate(job->entry);
    if (!th_select_cpu_platform(job->entry, job->options) || !distribute(job))
      return false;
    if (job->product == STANDALONE_C && job->options->has_main)
      th_erase_platform_index(job->entry);
    // C source gets its custom calls only when it is linked.
    if (job->product == PROGRAM && !job->gpu && !th_check_targets(job->module, name, job->options))
      return false;
    if (!th_run_pipeline(job->module, choose_pipeline(job)))
      return false;
    job->entry = th_symbol_lookup(job->module, name);
    // The pipeline passes over an entry that turns out to have no tensors.
    if (job->gpu && !th_is_lowered(job->entry) && th_op_body(job->entry, 0)->first->next)
      return refuse_loop_level(job);
    if (!is_evaluated(job) && !th_is_lowered(job->entry) &&
        !(job->entry = th_prepare_loops(job->entry)))
      return false;
  }
  if (is_evaluated(job))
    job->signature = th_entry_signature(job->entry);
  else if (!th_loops_signature(job->entry, &job->signature))
    return false;
  return keeps_signature || (check_buffers(job, job->signature.arguments, "argument") &&
                             check_buffers(job, job->signature.results, "result"));
}

// Where C text goes.
typedef struct {
  const job *job;
  void *data;
} destination;

static void write_to_host(void *data, const char *text, size_t size) {
  const destination *to = data;
  th_context_write(th_op_context(to->job->module), to->job->writer, to->data,
                   (th_text){text, size});
}

static bool write_plain_c(const job *job) {
  th_c_source source;
  bool is_emitted =
      job->gpu ? th_gpu_emit(job->module, job->target, &source.text)
               : th_emit_loops(job->entry, job->target, TH_RT_BASELINE, NULL, NULL, &source);
  if (is_emitted)
    write_to_host(&(destination){job, job->source}, source.text.at, source.text.size);
  th_buffer_free(&source.text);
  return is_emitted;
}

static bool run_job(void *data) {
  job *job = data;
  const th_options *options = job->options;
  if (!check_options(job) || !th_op_verify(job->module) ||
      !th_register_compiler(th_op_context(job->module)))
    return false;
  bool is_lowered = lower(job);
  th_end_borrowing(job->module);
  if (!is_lowered)
    return false;
  if (job->product == PLAIN_C || job->product == GPU_KERNELS)
    return write_plain_c(job);
  if (job->product == STANDALONE_C)
    return th_write_standalone(
        job->entry, &job->signature,
        &(th_standalone_form){options->prefix ? options->prefix : "model", options->has_main,
                              options->weights_name, write_to_host,
                              &(destination){job, job->source}, &(destination){job, job->header},
                              &(destination){job, options->weights_output}});
  job->program = th_program_create(job->gpu            ? &th_gpu_engine
                                   : is_evaluated(job) ? &th_evaluation_engine
                                                       : &th_code_engine,
                                   job->entry, &job->signature, options);
  return job->program;
}

static bool run_guarded(job *job) {
  static const th_options defaults = {0};
  if (!job->options)
    job->options = &defaults;
  if (job->product == PROGRAM || job->product == GPU_KERNELS)
    job->gpu = th_gpu_driver_of(job->options->backend);
  // Packing may use the threads that the program will have, unless those are the host's.
  th_context *context = th_op_context(job->module);
  int threads = job->options->threads;
  context->pool = job->options->scheduler || threads < 0 || threads == 1
                      ? NULL
                      : th_process_acquire_pool(threads);
  context->run_on_pool = th_rt_pool_run;
  bool is_done = th_context_guard(context, run_job, job);
  th_process_release_pool(context->pool);
  context->pool = NULL;
  return is_done;
}

th_program *th_compile(th_op *module, const th_options *options) {
  job job = {PROGRAM, module, .options = options};
  return run_guarded(&job) ? job.program : NULL;
}

bool th_emit_c(th_op *module, const th_options *options, th_writer *writer, void *data) {
  return run_guarded(&(job){PLAIN_C, module, options, writer, .source = data});
}

bool th_emit_kernels(th_op *module, const th_options *options, th_writer *writer, void *data) {
  return run_guarded(&(job){GPU_KERNELS, module, options, writer, .source = data});
}

bool th_emit_standalone(th_op *module, const th_options *options, th_writer *writer, void *source,
                        void *header) {
  return run_guarded(&(job){STANDALONE_C, module, options, writer, source, .header = header});
}
