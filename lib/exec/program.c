// Makes a program of a function that is ready for its back end. What the program needs of the
// function's context is copied into a context of its own, or if it is large, shared with that.
#include "exec/program.h"

#include "exec/process.h"
#include "ir/op.h"
#include "support/ints.h"

// Returns false for a name that this machine does not have.
static bool find_isa(const char *name, th_rt_isa *isa) {
  for (*isa = th_rt_best_isa(); name && strcmp(name, th_rt_isa_name(*isa)) != 0; --*isa)
    if (*isa == TH_RT_BASELINE)
      return false;
  return true;
}

static bool choose_isa(th_attr *location, const char *name, th_rt_isa *isa) {
  th_rt_isa best = th_rt_best_isa();
  return find_isa(name, isa) ||
         th_error(location,
                  "'%s' is not an instruction set of this machine, which has baseline%s%s", name,
                  best >= TH_RT_AVX2 ? ", avx2" : "", best >= TH_RT_AVX512 ? ", avx512" : "");
}

const th_c_target *th_backend_target(const th_options *options) {
  th_rt_isa isa;
  if (options->backend == TH_BACKEND_CC)
    return &th_c_for_cc;
  return find_isa(options->isa, &isa) && isa >= TH_RT_AVX2 ? &th_c_for_tcc_with_avx : &th_c_for_tcc;
}

// ---- The engine of machine code

static bool load_code(th_program *program, th_op *entry, const th_options *options,
                      th_site_list *sites) {
  th_attr *location = th_op_report_loc(entry);
  th_c_source source;
  bool is_loaded =
      th_emit_loops(entry, th_backend_target(options), program->isa, options->targets,
                    program->context, &source) &&
      (options->backend == TH_BACKEND_TCC
           ? th_load_with_tcc(location, &source, &program->code)
           : th_load_with_cc(location, &source, !options->skips_cache, &program->code));
  program->globals_size = (size_t)source.globals_size;
  th_buffer_free(&source.text);
  *sites = source.sites;
  program->profiles = options->profiles;
  return is_loaded;
}

static void run_code(th_instance *instance, void *const *arguments, void *const *results) {
  instance->program->code.entry(&instance->state, arguments, results, instance->workspace);
}

static void unload_code(th_program *program) {
  if (program->code.unload)
    program->code.unload(program->code.handle);
}

const th_engine th_code_engine = {load_code, run_code, .unload = unload_code};

// ---- Programs

typedef struct {
  const th_engine *engine;
  th_op *entry;
  th_attr *location;
  const th_call_signature *signature;
  const th_options *options;
  th_context *context; // the program's
  th_program *program;
} job;

static void copy_sites(const job *job, th_site_list sites) {
  th_context *context = job->context;
  job->program->site_count = sites.count;
  job->program->sites = TH_NEW_ARRAY(&context->arena, th_program_site, sites.count + 1);
  for (int i = 0; i <= sites.count; i++) {
    th_site site = i ? sites.at[i - 1] : (th_site){.location = job->location};
    th_position position = th_loc_position(site.location);
    if (position.file)
      position.file = th_attr_get_text(context, th_attr_text(position.file));
    job->program->sites[i] = (th_program_site){
        site.location, position, site.label ? th_context_format(context, "%s", site.label) : NULL};
  }
}

static void copy_signature(const job *job) {
  th_program *program = job->program;
  th_arena *arena = &job->context->arena;
  th_types arguments = job->signature->arguments, results = job->signature->results;
  int count = arguments.count + results.count;
  th_type **types = TH_NEW_ARRAY(arena, th_type *, count);
  program->origin_types = TH_NEW_ARRAY(arena, th_type *, count);
  th_importer importer = {job->context, .arena = th_context_scratch(job->context)};
  for (int i = 0; i < count; i++) {
    program->origin_types[i] =
        i < arguments.count ? arguments.at[i] : results.at[i - arguments.count];
    types[i] = th_import_type(&importer, program->origin_types[i]);
  }
  th_arena_free(&importer.arena);
  program->signature = *job->signature;
  program->signature.arguments.at = types;
  program->signature.results.at = types + arguments.count;
  program->signature.donors =
      th_arena_copy(arena, job->signature->donors, sizeof(int) * results.count);
}

static bool set_up_threads(th_program *program, const th_options *options) {
  program->pool = th_process_acquire_pool(options->threads);
  if (!program->pool)
    return false;
  th_rt_env *env = &program->env;
  env->threads = th_rt_pool_threads(program->pool);
  env->scheduler = options->scheduler ? options->scheduler
                   : env->threads > 1 ? th_rt_pool_run
                                      : NULL;
  env->scheduler_state = options->scheduler ? options->scheduler_data : program->pool;
  return true;
}

static bool place_devices(const job *job) {
  const th_options *options = job->options;
  th_op *module = th_op_parent(job->entry);
  th_devices *devices = &job->program->devices;
  int64_t count = th_op_int(module, "tinyhlo.devices", 0);
  if (count < 0 || count > TH_MOST_DEVICES)
    return th_error(job->location, "a program runs on 1 to %d devices", TH_MOST_DEVICES);
  if (options->processes_fault)
    return th_error(job->location, "%s", options->processes_fault);
  if (count > 1 && options->devices.count && options->devices.count != count)
    return th_error(job->location, "the program is for %d devices, but there are %d processes",
                    (int)count, options->devices.count);
  if (count > 1 && options->devices.count) {
    *devices = options->devices;
    devices->processes = th_arena_copy(&job->context->arena, devices->processes,
                                       sizeof *devices->processes * (size_t)count);
  }
  int threads = (int)job->program->env.threads;
  devices->count = (int)count;
  devices->processors = devices->processors && !options->threads
                            ? (int)th_min(devices->processors, threads)
                            : threads;
  devices->takes_shards = th_op_attr(module, "tinyhlo.shards");
  devices->exchanges = th_op_attr(module, "tinyhlo.exchanges");
  devices->has_host_scheduler = options->scheduler;
  return true;
}

static bool build(void *data) {
  job *job = data;
  th_context *origin = th_op_context(job->entry);
  job->context->heap.guard = origin->heap.guard; // one guard serves both heaps
  th_program *program = job->program = TH_NEW(&job->context->arena, th_program);
  program->context = job->context;
  program->engine = job->engine;
  th_site_list sites = {0};
  if (!choose_isa(job->location, job->options->isa, &program->isa) ||
      !job->engine->load(program, job->entry, job->options, &sites))
    return false;
  copy_sites(job, sites);
  copy_signature(job);
  program->env.targets = th_targets_copy(job->context, job->options->targets);
  program->origin = th_context_link_to(job->context, origin);
  bool is_ready = set_up_threads(program, job->options) ? place_devices(job)
                                                        : th_error(job->location, "out of memory");
  job->context->heap.guard = NULL;
  return is_ready;
}

th_program *th_program_create(const th_engine *engine, th_op *entry,
                              const th_call_signature *signature, const th_options *options) {
  th_context *origin = th_op_context(entry);
  job job = {engine,    entry,   th_op_report_loc(entry),
             signature, options, .context = th_context_create_bare(origin->describer)};
  bool is_built = false,
       has_memory = job.context && th_heap_guard(&origin->heap, build, &job, &is_built);
  if (is_built)
    return job.program;
  if (job.program)
    th_program_destroy(job.program);
  else
    th_context_destroy(job.context);
  if (!has_memory)
    th_heap_exhausted(&origin->heap);
  return NULL;
}

void th_program_destroy(th_program *program) {
  if (!program)
    return;
  if (program->engine->unload)
    program->engine->unload(program);
  th_process_release_pool(program->pool);
  th_context_destroy(program->context);
}

static size_t size_of(th_type *tensor) {
  return (size_t)th_type_count(tensor) * (size_t)th_type_size(th_type_element(tensor));
}

int th_program_argument_count(const th_program *program) {
  return program->signature.arguments.count;
}

th_type *th_program_argument_type(const th_program *program, int index) {
  return th_link_is_alive(program->origin) ? program->origin_types[index]
                                           : program->signature.arguments.at[index];
}

size_t th_program_argument_size(const th_program *program, int index) {
  return size_of(program->signature.arguments.at[index]);
}

int th_program_result_count(const th_program *program) { return program->signature.results.count; }

th_type *th_program_result_type(const th_program *program, int index) {
  return th_link_is_alive(program->origin)
             ? program->origin_types[program->signature.arguments.count + index]
             : program->signature.results.at[index];
}

size_t th_program_result_size(const th_program *program, int index) {
  return size_of(program->signature.results.at[index]);
}

int th_program_result_donor(const th_program *program, int index) {
  return program->signature.donors[index];
}

size_t th_program_workspace_size(const th_program *program) {
  return program->devices.count ? th_devices_workspace_size(program)
                                : (size_t)program->signature.workspace_size;
}
