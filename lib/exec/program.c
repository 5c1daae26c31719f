// Makes a program of a function that is ready for its back end.
#include "exec/program.h"

#include "exec/process.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "ir/op.h"
#include "tinyhlo/type.h"

#include <stdlib.h>

static bool choose_isa(th_attr *location, const char *name, th_rt_isa *isa) {
  th_rt_isa best = *isa = th_rt_best_isa();
  if (!name)
    return true;
  for (*isa = TH_RT_BASELINE; *isa <= best; ++*isa)
    if (strcmp(name, th_rt_isa_name(*isa)) == 0)
      return true;
  return th_error(location,
                  "'%s' is not an instruction set of this machine, which has baseline%s%s", name,
                  best >= TH_RT_AVX2 ? ", avx2" : "", best >= TH_RT_AVX512 ? ", avx512" : "");
}

static bool load_with_tcc(th_attr *location, th_c_source *source, bool use_cache, th_code *code) {
  (void)use_cache;
  return th_load_with_tcc(location, source, code);
}

static const struct back_end {
  const th_c_target *target;
  bool (*load)(th_attr *location, th_c_source *source, bool use_cache, th_code *code);
} back_ends[] = {
    [TH_BACKEND_TCC] = {&th_c_for_tcc, load_with_tcc},
    [TH_BACKEND_CC] = {&th_c_for_cc, th_load_with_cc},
};

const th_c_target *th_backend_target(th_backend backend) {
  return backend == TH_BACKEND_INTERP ? NULL : back_ends[backend].target;
}

static bool load_code(th_program *program, th_op *entry, const th_options *options, th_rt_isa isa) {
  const struct back_end *back_end = &back_ends[options->backend];
  th_c_source source;
  bool is_loaded =
      th_emit_loops(entry, back_end->target, isa, options->targets, &source) &&
      back_end->load(program->location, &source, !options->skips_cache, &program->code);
  program->globals_size = (size_t)source.globals_size;
  th_buffer_free(&source.text);
  program->sites = source.sites.at;
  program->site_count = source.sites.count;
  program->profiles = options->profiles;
  return is_loaded;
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

static void release(th_program *program) {
  if (program->code.unload)
    program->code.unload(program->code.handle);
  th_process_release_pool(program->pool);
}

th_program *th_program_create(th_op *entry, const th_call_signature *signature,
                              const th_options *options) {
  th_program draft = {th_op_context(entry), th_op_report_loc(entry), *signature,
                      .env.targets = options->targets};
  th_rt_isa isa;
  if (!choose_isa(draft.location, options->isa, &isa))
    return NULL;
  if (options->backend == TH_BACKEND_INTERP)
    draft.evaluated = entry;
  if (draft.evaluated ? !th_interp_check(entry) : !load_code(&draft, entry, options, isa))
    return NULL;

  th_program *program = set_up_threads(&draft, options) ? malloc(sizeof *program) : NULL;
  if (!program) {
    release(&draft);
    th_error(draft.location, "out of memory");
    return NULL;
  }
  *program = draft;
  pthread_mutex_init(&program->lock, NULL);
  return program;
}

void th_program_destroy(th_program *program) {
  if (!program)
    return;
  release(program);
  pthread_mutex_destroy(&program->lock);
  free(program);
}

static size_t size_of(th_type *tensor) {
  return (size_t)th_type_count(tensor) * (size_t)th_type_size(th_type_element(tensor));
}

int th_program_argument_count(const th_program *program) {
  return program->signature.arguments.count;
}

th_type *th_program_argument_type(const th_program *program, int index) {
  return program->signature.arguments.at[index];
}

size_t th_program_argument_size(const th_program *program, int index) {
  return size_of(th_program_argument_type(program, index));
}

int th_program_result_count(const th_program *program) { return program->signature.results.count; }

th_type *th_program_result_type(const th_program *program, int index) {
  return program->signature.results.at[index];
}

size_t th_program_result_size(const th_program *program, int index) {
  return size_of(th_program_result_type(program, index));
}

int th_program_result_donor(const th_program *program, int index) {
  return program->signature.donors[index];
}

size_t th_program_workspace_size(const th_program *program) {
  return (size_t)program->signature.workspace_size;
}
