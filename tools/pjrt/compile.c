// Compiles a program, and notes what PJRT will ask about it.
#include "plugin.h"

#include <stdalign.h>
#include <stdio.h>

// ---- The executable's memory

struct pjrt_allocation {
  pjrt_allocation *next; // an earlier one
  void (*finish)(void *data);
  void *data;
  alignas(max_align_t) char bytes[];
};

void *pjrt_allocate(pjrt_executable *executable, size_t count, size_t size) {
  pjrt_allocation *allocation = calloc(1, sizeof *allocation + count * size);
  if (!allocation)
    longjmp(*executable->on_exhaustion, 1);
  allocation->next = executable->allocations;
  executable->allocations = allocation;
  return allocation->bytes;
}

void *pjrt_keep(pjrt_executable *executable, const void *data, size_t size) {
  void *copy = pjrt_allocate(executable, size + 1, 1);
  return size ? memcpy(copy, data, size) : copy;
}

void pjrt_on_release(pjrt_executable *executable, void (*finish)(void *data), void *data) {
  pjrt_allocate(executable, 0, 0);
  executable->allocations->finish = finish;
  executable->allocations->data = data;
}

pjrt_error *pjrt_release_executable(pjrt_handle *args) {
  pjrt_executable *executable = args->self;
  if (!executable || --executable->references)
    return NULL;
  if (executable->idle)
    th_instance_destroy(executable->idle);
  if (executable->program)
    th_program_destroy(executable->program);
  for (pjrt_allocation *each = executable->allocations, *next; each; each = next) {
    next = each->next;
    if (each->finish)
      each->finish(each->data);
    free(each);
  }
  free(executable);
  return NULL;
}

// ---- The signature

#define NEW_LIST(list, count) (list) = pjrt_allocate(executable, count, sizeof *(list))

// `attrs` has a dictionary for each of the types, or is NULL.
static bool describe(pjrt_executable *executable, pjrt_signature *signature, th_op *entry,
                     th_types types, th_attr *attrs) {
  size_t count = signature->count = (size_t)types.count, dim_count = 0;
  NEW_LIST(signature->elements, count);
  for (int i = 0; i < types.count; i++) {
    int element = signature->elements[i] = pjrt_element_code(types.at[i]);
    if (!element || (element != PJRT_TOKEN && th_type_count(types.at[i]) < 0))
      return th_op_error(entry, "takes or gives %s, but PJRT needs arrays of static shape",
                         th_type_str(types.at[i]));
    dim_count += (size_t)th_type_shape(types.at[i]).count;
  }
  NEW_LIST(signature->shapes, count);
  NEW_LIST(signature->places, count);
  NEW_LIST(signature->dims, dim_count);
  NEW_LIST(signature->ranks, count);
  NEW_LIST(signature->memory_name_sizes, count);
  NEW_LIST(signature->memory_names, count);
  NEW_LIST(signature->memory_kinds, count);
  // JAX takes an empty list for the sharding of one value.
  if (count && executable->replicas * executable->partitions > 1) {
    NEW_LIST(signature->shardings, count);
    NEW_LIST(signature->sharding_sizes, count);
  }
  NEW_LIST(signature->layouts, count);

  int64_t *dims = signature->dims;
  for (int i = 0, place = 0; i < types.count; i++) {
    int element = signature->elements[i];
    th_ints shape = th_type_shape(types.at[i]);
    size_t size = (size_t)pjrt_element_of(element)->size;
    for (int k = 0; k < shape.count; k++)
      size *= (size_t)(dims[k] = shape.at[k]);
    signature->shapes[i] = (pjrt_shape){element, shape.count, dims, size};
    dims += signature->ranks[i] = (size_t)shape.count;
    signature->places[i] = element == PJRT_TOKEN ? -1 : place++;
    signature->layouts[i] = pjrt_row_major(shape.count);

    th_attr *dictionary = attrs ? th_attr_elements(attrs).at[i] : NULL;
    if (signature->shardings) {
      th_text sharding =
          pjrt_write_sharding(executable, th_attr_lookup(dictionary, "tinyhlo.tiling"));
      signature->shardings[i] = sharding.at;
      signature->sharding_sizes[i] = sharding.size;
    }
    th_attr *kind = th_attr_lookup(dictionary, "mhlo.memory_kind");
    signature->memory_kinds[i] =
        pjrt_memory_kind_named(th_attr_is(kind, TH_ATTR_STRING) ? th_attr_string(kind) : NULL);
    signature->memory_names[i] = pjrt_memory_kinds[signature->memory_kinds[i]];
    signature->memory_name_sizes[i] = strlen(signature->memory_names[i]);
  }
  return true;
}

static void find_donors(pjrt_executable *executable) {
  const pjrt_signature *arguments = &executable->arguments, *results = &executable->results;
  NEW_LIST(executable->donors, results->count);
  for (size_t i = 0; i < results->count; i++) {
    int place = results->places[i];
    int donor = place < 0 ? -1 : th_program_result_donor(executable->program, place), index = donor;
    while (donor >= 0 && arguments->places[index] != donor)
      index++;
    executable->donors[i] = index;
  }
}

// ---- Compiling

typedef struct {
  pjrt_executable *executable;
  th_context *context;
  th_text source, assignment;
  pjrt_error *error;
} job;

// The first place in a location of JAX's is the user's innermost Python line.
static void report(void *data, th_severity severity, th_attr *location, const char *message) {
  job *job = data;
  if (severity != TH_ERROR || job->error)
    return;
  th_position at = th_loc_position(location);
  job->error = at.file && at.line ? pjrt_fail(PJRT_INVALID_ARGUMENT, "%s:%d:%d: %s",
                                              th_attr_string(at.file), at.line, at.column, message)
                                  : pjrt_fail(PJRT_INVALID_ARGUMENT, "%s", message);
}

static bool bind_targets(pjrt_executable *executable, th_op *module, th_options *options) {
  int number = 0;
  TH_EACH_NESTED_OP (op, module) {
    executable->has_loop |= th_op_kind(op) == TH_HLO_WHILE;
    if (th_op_kind(op) != TH_HLO_CUSTOM_CALL || !pjrt_the_host.find_target)
      continue;
    const char *name = th_attr_string(th_op_attr(op, "call_target_name"));
    pjrt_target found = {0};
    if (!pjrt_the_host.find_target(name, &found))
      continue;
    if (found.target)
      th_options_add_target(options, name, found.target, found.data);
    else if (!pjrt_bind_ffi(executable, op, &found, ++number, options))
      return false;
  }
  return true;
}

// Without an assignment, a program takes the first devices, or if it needs one, this process's
// first.
static bool assign_devices(const job *job, th_op *module, th_options *options) {
  pjrt_executable *executable = job->executable;
  int count = th_module_device_count(module);
  int64_t replicas = th_op_int(module, "mhlo.num_replicas", 1), *ids;
  if (count > pjrt_devices.count || replicas < 1 || count % replicas)
    return th_op_error(module,
                       "is for %d devices, but tinyhlo has %d; TINYHLO_DEVICES says how many",
                       count, pjrt_devices.count);
  executable->replicas = (int)replicas;
  executable->partitions = count / executable->replicas;
  NEW_LIST(ids, (size_t)count);
  NEW_LIST(executable->devices, (size_t)count);
  NEW_LIST(executable->logical_ids, (size_t)count);
  for (int i = 0; i < count; i++)
    ids[i] = count > 1 ? i : pjrt_devices.first_own;
  if (job->assignment.size &&
      !pjrt_read_assignment(job->assignment, executable->replicas, executable->partitions, ids))
    return th_op_error(module, "is for %d devices, which its device assignment does not give",
                       count);
  for (int i = 0; i < count; i++) {
    if (ids[i] < 0 || ids[i] >= pjrt_devices.count)
      return th_op_error(module, "is assigned to device %lld, which does not exist",
                         (long long)ids[i]);
    if (!pjrt_devices.all[ids[i]]->is_own)
      continue;
    executable->logical_ids[executable->device_count][0] = i / executable->partitions;
    executable->logical_ids[executable->device_count][1] = i % executable->partitions;
    executable->devices[executable->device_count++] = pjrt_devices.all[ids[i]];
  }
  executable->assignment = pjrt_write_assignment(executable, ids);
  th_options_set_device(options, executable->device_count ? executable->devices[0]->gpu : NULL);
  if (executable->device_count && executable->device_count < count)
    th_options_set_processes(options, (th_ints){ids, count});
  return count == 1 || th_run_pipeline(module, "hlo-distribute{shards=true}");
}

// Compiling is quick, so an executable is stored as its source.
static void keep_source(pjrt_executable *executable, th_text source) {
  th_text assignment = executable->assignment;
  size_t head = sizeof assignment.size + assignment.size;
  char *stored = pjrt_allocate(executable, head + source.size + 1, 1);
  memcpy(stored, &assignment.size, sizeof assignment.size);
  memcpy(stored + sizeof assignment.size, assignment.at, assignment.size);
  executable->shown = (th_text){memcpy(stored + head, source.at, source.size), source.size};
  executable->stored = (th_text){stored, head + source.size};
}

static bool compile_module(job *job, th_op *module) {
  pjrt_executable *executable = job->executable;
  th_op *entry = th_entry_find(module, NULL);
  th_options *options = th_options_create(job->context);
  if (!entry || !assign_devices(job, module, options))
    return false;
  th_text name = th_attr_text(th_symbol_name(th_symbol_name(module) ? module : entry));
  executable->name = (th_text){pjrt_keep(executable, name.at, name.size), name.size};
  keep_source(executable, job->source);

  th_type *type = th_func_type(entry);
  if (!describe(executable, &executable->arguments, entry, th_type_inputs(type),
                th_op_attr(entry, "arg_attrs")) ||
      !describe(executable, &executable->results, entry, th_type_results(type),
                th_op_attr(entry, "res_attrs")))
    return false;
  if (executable->replicas * executable->partitions > 1)
    executable->shown = pjrt_write_outline(executable, entry);
  if (!bind_targets(executable, module, options) ||
      !(executable->program = th_compile(module, options)))
    return false;
  find_donors(executable);
  return true;
}

static bool compile_source(void *data) {
  job *job = data;
  jmp_buf on_exhaustion;
  job->executable->on_exhaustion = &on_exhaustion;
  if (setjmp(on_exhaustion))
    return false;
  th_op *module =
      th_register_compiler(job->context) ? th_parse(job->context, job->source, "program") : NULL;
  return module && compile_module(job, module);
}

static pjrt_error *compile(th_text source, th_text assignment, pjrt_executable **executable) {
  job job = {calloc(1, sizeof(pjrt_executable)), th_context_create(), source, assignment, NULL};
  bool succeeded = false;
  if (job.executable)
    job.executable->references = 1;
  if (job.context) {
    th_context_set_handler(job.context, report, &job);
    succeeded = job.executable && th_context_guard(job.context, compile_source, &job);
    th_context_destroy(job.context);
  }
  if (succeeded) {
    *executable = job.executable;
    return NULL;
  }
  pjrt_release_executable(&(pjrt_handle){.self = job.executable});
  return job.error ? job.error : pjrt_out_of_memory();
}

pjrt_error *pjrt_compile_program(pjrt_compile *args) {
  const pjrt_program *program = args->program;
  if (program->format_size != strlen("mlir") ||
      memcmp(program->format, "mlir", strlen("mlir")) != 0)
    return pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo compiles the format 'mlir', not '%.*s'",
                     (int)program->format_size, program->format);
  return compile((th_text){program->code, program->size},
                 pjrt_find_assignment((th_text){args->options, args->options_size}),
                 &args->executable);
}

pjrt_error *pjrt_serialize(pjrt_get_owned *args) {
  th_text stored = ((pjrt_executable *)args->self)->stored;
  return pjrt_lend_list(args, stored.at, stored.size);
}

pjrt_error *pjrt_compile_again(pjrt_deserialize *args) {
  size_t size = SIZE_MAX;
  if (args->size >= sizeof size)
    memcpy(&size, args->bytes, sizeof size);
  if (args->size < sizeof size || size > args->size - sizeof size)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "these bytes are no executable of tinyhlo's");
  th_text stored = {args->bytes + sizeof size, size};
  th_text given = pjrt_find_assignment((th_text){args->options, args->options_size});
  return compile((th_text){stored.at + size, args->size - sizeof size - size},
                 given.size ? given : stored, &args->executable);
}
