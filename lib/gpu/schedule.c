// Compiles a module's kernels, and reads the host's function into steps.
#include "gpu/schedule.h"

#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "gpu/languages.h"
#include "ir/op.h"
#include "tensor/tensor.h"

typedef struct {
  th_gpu_schedule *schedule;
  th_arena *arena; // the program's
  th_arena scratch;
  th_site_list *sites;
  th_map loaded; // what the device has for each kernel and each global
} loader;

static bool fail_at(th_op *op) {
  return th_error(th_op_report_loc(op), "cannot run on this device: %s", th_device_error());
}

// ---- Operands

static th_op *global_of(th_value *buffer) {
  while (th_op_kind(th_value_op(buffer)) == TH_MEMREF_CAST)
    buffer = th_op_operand(th_value_op(buffer), 0);
  th_op *get = th_value_op(buffer);
  return th_symbol_lookup(get, th_op_attr(get, "name"));
}

// The global's bytes, in `arena` if a splat has to be written out.
static th_text bytes_of_global(th_op *global, th_arena *arena) {
  th_attr *data = th_op_attr(global, "initial_value");
  size_t size = (size_t)th_type_count(th_memref_global_type(global));
  if (th_attr_data(data).size == size)
    return th_attr_data(data);
  char *bytes = th_arena_reserve(arena, size);
  th_dense_expand(data, bytes, size);
  return (th_text){bytes, size};
}

static const th_device_buffer *upload(loader *load, th_op *global) {
  th_gpu_schedule *schedule = load->schedule;
  th_device_buffer *buffer = th_map_get(&load->loaded, global);
  if (buffer)
    return buffer;
  th_text bytes = bytes_of_global(global, &load->scratch);
  TH_PUSH(load->arena, &schedule->constants, NULL); // first, since this may run out of memory
  buffer = TH_LAST(&schedule->constants) = th_device_buffer_create(schedule->device, bytes.size);
  th_map_put(&load->scratch, &load->loaded, global, buffer);
  return buffer && th_device_buffer_write(buffer, bytes.at) ? buffer : NULL;
}

static bool add_operand(loader *load, th_gpu_step *step, th_value *value) {
  th_gpu_operand operand = {.slot = -1};
  for (int64_t offset; th_op_kind(th_value_op(value)) == TH_MEMREF_VIEW;
       value = th_op_operand(th_value_op(value), 0))
    if (th_arith_match_int(th_op_operand(th_value_op(value), 1), &offset))
      operand.address.offset += offset;
  if (!th_value_op(value))
    load->schedule->is_used[operand.slot = th_value_index(value)] = true;
  else if (!th_arith_match_int(value, &operand.address.offset) &&
           !(operand.address.buffer = upload(load, global_of(value))))
    return false;
  TH_PUSH(load->arena, &step->operands, operand);
  load->schedule->most_operands = (int)th_max(load->schedule->most_operands, step->operands.count);
  return true;
}

// For a number that the host loads from the start of a buffer.
static bool add_steering(loader *load, th_gpu_step *step, th_value *number) {
  while (th_op_kind(th_value_op(number)) != TH_MEMREF_LOAD)
    number = th_op_operand(th_value_op(number), 0);
  step->number = th_type_size(th_value_type(number));
  return add_operand(load, step, th_op_operand(th_value_op(number), 0));
}

// ---- Steps

static bool find_kernel(loader *load, th_gpu_step *step, th_op *function) {
  th_gpu_schedule *schedule = load->schedule;
  step->form =
      (th_gpu_kernel_form){th_gpu_grid(function).at[0], .threads = th_gpu_grid(function).at[1]};
  th_types parameters = th_type_inputs(th_func_type(function));
  for (int i = 0; i < parameters.count; i++)
    ++*(th_type_rank(parameters.at[i]) > 0 ? &step->form.buffer_count : &step->form.number_count);
  if (step->form.groups > INT32_MAX)
    return th_gpu_fail("its kernel needs 2^31 groups of threads or more");
  if ((step->kernel = th_map_get(&load->loaded, function)))
    return true;
  TH_PUSH(load->arena, &schedule->kernels, NULL);
  step->kernel = TH_LAST(&schedule->kernels) = schedule->device->driver->find(
      schedule->device, schedule->module, th_attr_string(th_symbol_name(function)), step->form);
  th_map_put(&load->scratch, &load->loaded, function, step->kernel);
  return step->kernel;
}

static th_op *callee_of(th_op *call) { return th_symbol_lookup(call, th_op_attr(call, "callee")); }

// The th_gpu_function that the op calls, or -1.
static int64_t host_function_of(th_op *op) {
  th_op *callee = th_op_kind(op) == TH_FUNC_CALL ? callee_of(op) : NULL;
  if (!callee || th_gpu_grid(callee).count)
    return -1;
  th_attr *import = th_op_attr(callee, "tinyhlo.import");
  return th_gpu_find_function(th_attr_string(import ? import : th_symbol_name(callee))) -
         th_gpu_functions;
}

static bool read_call(loader *load, th_gpu_step *step, th_op *call) {
  th_op *callee = callee_of(call);
  int described = 0;
  if (th_gpu_grid(callee).count) {
    step->kind = TH_STEP_LAUNCH;
    step->is_needless_in_place = th_op_attr(call, "tinyhlo.unless_same");
    if (!find_kernel(load, step, callee))
      return false;
  } else {
    step->kind = TH_STEP_HOST;
    step->number = host_function_of(call);
    for (; described < (step->number == TH_GPU_ASSERT ? 2 : 1); described++) {
      th_text bytes = bytes_of_global(global_of(call->operands[described]), &load->scratch);
      step->descriptors[described] = th_arena_copy(load->arena, bytes.at, bytes.size);
    }
  }
  for (int i = described; i < call->operand_count; i++)
    if (!add_operand(load, step, call->operands[i]))
      return false;
  return true;
}

static bool read_step(loader *load, th_gpu_step *step, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_FUNC_CALL: return read_call(load, step, op);
  case TH_SCF_FOR:
    step->kind = TH_STEP_REPEAT;
    return th_arith_match_int(op->operands[1], &step->number);
  case TH_SCF_WHILE:
    step->kind = TH_STEP_WHILE;
    return add_steering(load, step, th_op_body(op, 0)->last->operands[0]);
  default: step->kind = TH_STEP_SWITCH; return add_steering(load, step, op->operands[0]);
  }
}

static bool read_block(loader *load, th_gpu_steps *steps, th_block *block) {
  TH_EACH_OP (op, block) {
    int region_count = th_op_regions(op).count;
    if (th_op_kind(op) != TH_FUNC_CALL && !region_count)
      continue;
    TH_PUSH(&th_op_context(op)->arena, load->sites, (th_site){.location = th_op_report_loc(op)});
    th_gpu_step step = {.site = load->sites->count};
    if (!read_step(load, &step, op))
      return fail_at(op);
    for (int i = 0; i < region_count; i++) {
      TH_PUSH(load->arena, &step.blocks, (th_gpu_steps){0});
      if (!read_block(load, &TH_LAST(&step.blocks), th_op_body(op, i)))
        return false;
    }
    TH_PUSH(load->arena, steps, step);
  }
  return true;
}

// ---- Graphs

static bool suits_graph(const th_gpu_step *step) {
  return step->kind == TH_STEP_LAUNCH && !step->is_needless_in_place;
}

// Makes one step of each run of launches.
static void form_graphs(th_gpu_schedule *schedule, th_arena *arena, th_gpu_steps *steps) {
  enum { FEWEST_LAUNCHES = 3 };
  th_gpu_steps formed = {0};
  for (int first = 0, count; first < steps->count; first += count) {
    th_gpu_step step = steps->at[first];
    for (count = 0; first + count < steps->count && suits_graph(&steps->at[first + count]);)
      count++;
    if (count >= FEWEST_LAUNCHES) {
      step = (th_gpu_step){TH_STEP_GRAPH, step.site, .number = schedule->graph_count++};
      TH_PUSH(arena, &step.blocks, (th_gpu_steps){.at = steps->at + first, .count = count});
    } else {
      count = 1;
      for (int i = 0; i < step.blocks.count; i++)
        form_graphs(schedule, arena, &step.blocks.at[i]);
    }
    TH_PUSH(arena, &formed, step);
  }
  *steps = formed;
}

// ---- The program

// Keeps either each product for the device's BLAS, or the launch that does its work.
static bool choose_products(th_device *device, th_op *entry) {
  const th_gpu_blas *unopened = device->driver->blas;
  bool has_blas = false;
  for (th_op *op = entry, *next; op; op = next) {
    next = th_op_next_nested(op, entry);
    if (host_function_of(op) != TH_GPU_GEMM)
      continue;
    if (unopened && !unopened->open(device, &has_blas))
      return fail_at(op);
    unopened = NULL;
    while (th_op_kind(next) != TH_FUNC_CALL)
      next = next->next;
    th_op *launch = next;
    next = launch->next;
    th_op_erase(has_blas ? launch : op);
  }
  return true;
}

// Returns whether any are left.
static bool erase_unused_kernels(th_op *entry) {
  th_arena arena = th_context_scratch(th_op_context(entry));
  th_map used = {0};
  TH_EACH_NESTED_OP (op, entry)
    if (th_op_kind(op) == TH_FUNC_CALL && th_gpu_grid(callee_of(op)).count)
      th_map_put(&arena, &used, callee_of(op), op);
  TH_EACH_OP_SAFE (op, entry->block)
    if (th_gpu_grid(op).count && !th_map_get(&used, op))
      th_op_erase(op);
  th_arena_free(&arena);
  return used.count;
}

static bool compile_kernels(th_gpu_schedule *schedule, th_op *entry, bool use_cache) {
  const th_gpu_driver *driver = schedule->device->driver;
  th_buffer text;
  bool is_emitted = th_gpu_emit(th_op_parent(entry), driver->language, &text);
  if (is_emitted)
    schedule->module =
        driver->load(schedule->device, th_op_context(entry), th_buffer_string(&text), use_cache);
  th_buffer_free(&text);
  return is_emitted && (schedule->module || fail_at(entry));
}

bool th_gpu_load(th_program *program, th_op *entry, const th_options *options,
                 th_site_list *sites) {
  th_arena *arena = &program->context->arena;
  th_gpu_schedule *schedule = program->loaded = TH_NEW(arena, th_gpu_schedule);
  schedule->device =
      options->device ? th_device_retain(options->device) : th_device_create(options->backend, 0);
  if (!schedule->device || !th_device_is_usable(schedule->device))
    return th_error(th_op_report_loc(entry), "%s", th_device_error());
  if (!choose_products(schedule->device, entry) ||
      (erase_unused_kernels(entry) && !compile_kernels(schedule, entry, !options->skips_cache)))
    return false;
  schedule->is_used = TH_NEW_ARRAY(arena, bool, th_op_body(entry, 0)->arguments.count);
  loader load = {schedule, arena, th_context_scratch(th_op_context(entry)), .sites = sites};
  bool is_read = read_block(&load, &schedule->steps, th_op_body(entry, 0));
  th_arena_free(&load.scratch);
  if (schedule->device->driver->graphs)
    form_graphs(schedule, arena, &schedule->steps);
  return is_read;
}

void th_gpu_unload(th_program *program) {
  th_gpu_schedule *schedule = program->loaded;
  if (!schedule)
    return;
  th_device *device = schedule->device;
  for (int i = 0; i < schedule->constants.count; i++)
    th_device_buffer_destroy(schedule->constants.at[i]);
  if (schedule->module && th_device_is_usable(device)) {
    for (int i = 0; device->driver->forget && i < schedule->kernels.count; i++)
      if (schedule->kernels.at[i])
        device->driver->forget(device, schedule->kernels.at[i]);
    device->driver->unload(device, schedule->module);
  }
  th_device_destroy(device);
}
