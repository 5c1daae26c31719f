// What a client may ask about an executable.
#include "plugin.h"

static pjrt_signature *arguments_of(void *self) { return &((pjrt_executable *)self)->arguments; }
static pjrt_signature *results_of(void *self) { return &((pjrt_executable *)self)->results; }

pjrt_error *pjrt_share_executable(pjrt_get_pointer *args) {
  ((pjrt_executable *)args->self)->references++;
  args->value = args->self;
  return NULL;
}

pjrt_error *pjrt_delete_executable(pjrt_handle *args) {
  ((pjrt_executable *)args->self)->is_deleted = true;
  return NULL;
}

pjrt_error *pjrt_executable_is_deleted(pjrt_get_bool *args) {
  args->value = ((pjrt_executable *)args->self)->is_deleted;
  return NULL;
}

pjrt_error *pjrt_executable_name(pjrt_get_list *args) {
  th_text name = ((pjrt_executable *)args->self)->name;
  return pjrt_give_list(args, name.at, name.size);
}

// The client asks once for the size, and again for the bytes.
pjrt_error *pjrt_executable_source(pjrt_get_program *args) {
  th_text source = args->executable->shown;
  pjrt_program *program = args->program;
  program->format = "mlir";
  program->format_size = strlen(program->format);
  if (program->code && program->size < source.size)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the program needs %zu bytes", source.size);
  if (program->code)
    memcpy(program->code, source.at, source.size);
  program->size = source.size;
  return NULL;
}

pjrt_error *pjrt_executable_stats(pjrt_memory_stats *args) {
  const pjrt_executable *executable = args->executable;
  *args = (pjrt_memory_stats){args->struct_size, args->extension, args->executable,
                              .temporary = (int64_t)th_program_workspace_size(executable->program)};
  for (size_t i = 0; i < executable->arguments.count; i++)
    args->arguments += (int64_t)executable->arguments.shapes[i].size;
  for (size_t i = 0; i < executable->results.count; i++) {
    int64_t size = (int64_t)executable->results.shapes[i].size;
    args->results += size;
    args->aliased += executable->donors[i] >= 0 ? size : 0;
  }
  args->peak = args->total = args->arguments + args->results - args->aliased + args->temporary;
  return NULL;
}

// ---- Devices

pjrt_error *pjrt_replica_count(pjrt_get_size *args) {
  args->value = (size_t)((pjrt_executable *)args->self)->replicas;
  return NULL;
}

pjrt_error *pjrt_partition_count(pjrt_get_size *args) {
  args->value = (size_t)((pjrt_executable *)args->self)->partitions;
  return NULL;
}

pjrt_error *pjrt_executable_devices(pjrt_get_list *args) {
  const pjrt_executable *executable = args->self;
  return pjrt_give_list(args, executable->devices, (size_t)executable->device_count);
}

pjrt_error *pjrt_logical_ids(pjrt_get_list *args) {
  const pjrt_executable *executable = args->self;
  return pjrt_give_list(args, executable->logical_ids, (size_t)executable->device_count);
}

pjrt_error *pjrt_device_assignment(pjrt_get_owned *args) {
  th_text assignment = ((pjrt_executable *)args->self)->assignment;
  return pjrt_lend_list(args, assignment.at, assignment.size);
}

// ---- Arguments and results

pjrt_error *pjrt_result_count(pjrt_get_size *args) {
  args->value = results_of(args->self)->count;
  return NULL;
}

pjrt_error *pjrt_result_elements(pjrt_get_list *args) {
  return pjrt_give_list(args, results_of(args->self)->elements, results_of(args->self)->count);
}

static pjrt_error *give_lists(pjrt_get_lists *args, size_t count, const void *at,
                              const size_t *sizes) {
  args->count = count;
  args->at = at;
  args->sizes = sizes;
  return NULL;
}

static pjrt_error *give_shardings(pjrt_get_lists *args, const pjrt_signature *signature) {
  return give_lists(args, signature->shardings ? signature->count : 0, signature->shardings,
                    signature->sharding_sizes);
}

pjrt_error *pjrt_argument_shardings(pjrt_get_lists *args) {
  return give_shardings(args, arguments_of(args->self));
}
pjrt_error *pjrt_result_shardings(pjrt_get_lists *args) {
  return give_shardings(args, results_of(args->self));
}

pjrt_error *pjrt_result_shapes(pjrt_get_lists *args) {
  const pjrt_signature *results = results_of(args->self);
  return give_lists(args, results->count, results->dims, results->ranks);
}

static pjrt_error *give_memories(pjrt_get_lists *args, const pjrt_signature *signature) {
  return give_lists(args, signature->count, signature->memory_names, signature->memory_name_sizes);
}

pjrt_error *pjrt_argument_memories(pjrt_get_lists *args) {
  return give_memories(args, arguments_of(args->self));
}
pjrt_error *pjrt_result_memories(pjrt_get_lists *args) {
  return give_memories(args, results_of(args->self));
}

static pjrt_error *give_layouts(pjrt_get_counted *args, const pjrt_signature *signature) {
  args->count = signature->count;
  args->at = signature->layouts;
  return NULL;
}

pjrt_error *pjrt_argument_layouts(pjrt_get_counted *args) {
  return give_layouts(args, arguments_of(args->self));
}
pjrt_error *pjrt_result_layouts(pjrt_get_counted *args) {
  return give_layouts(args, results_of(args->self));
}
