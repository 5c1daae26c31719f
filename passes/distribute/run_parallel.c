// --hlo-expand-run-parallel: every device runs the function around an interpreter.run_parallel.
// There each calls its own program, and then shares that program's results with the others.
//
//   run_parallel(a, b) {programs = [[@f], [@g]]}  =>  case (device) { f(a), 0 } { 0, g(b) }
//
// The op stands for the programs' host. What one of them sends to the host goes to the first that
// receives on that channel, and each reads the infeed's queue from its start.
#include "dialects/func/func.h"
#include "distribute/distribute.h"
#include "distribute/exchanges.h"
#include "tinyhlo/parallel.h"

static bool are_static(th_types types) {
  for (int i = 0; i < types.count; i++)
    if (!th_hlo_is_token(types.at[i]) &&
        !(th_type_kind(types.at[i]) == TH_TYPE_TENSOR && th_type_is_static(types.at[i])))
      return false;
  return true;
}

// Calls the function with the first of `arguments`, which it takes off the list.
static th_op *call(th_builder *builder, th_op *op, th_attr *name, th_values *arguments) {
  th_op *function = th_attr_is(name, TH_ATTR_SYMBOL_REF) ? th_symbol_lookup(op, name) : NULL;
  if (th_op_kind(function) != TH_FUNC_FUNC) {
    th_op_error(op, "names %s, which is no function", th_attr_str(name));
    return NULL;
  }
  th_type *type = th_func_type(function);
  th_values taken = {arguments->at, (int)th_min(arguments->count, th_type_inputs(type).count)};
  *arguments =
      (th_values){taken.count ? taken.at + taken.count : taken.at, arguments->count - taken.count};
  th_op *made = TH_BUILD_OP(builder, .kind = TH_FUNC_CALL, .operands = taken,
                            .results = th_type_results(type),
                            .attrs = TH_NAMED_ATTRS(th_named("callee", name)));
  return made && th_op_verify(made) ? made : NULL;
}

// The queue becomes messages from the device to itself.
static bool fill_infeed(th_builder *builder, th_op *op, int device) {
  th_attr *queue = th_op_attr(op, "infeed");
  if (queue && !th_attr_is(queue, TH_ATTR_ARRAY))
    return th_op_error(op, "needs its infeed to be a list of functions");
  for (int i = 0; queue && i < th_attr_elements(queue).count; i++) {
    th_op *source = call(builder, op, th_attr_elements(queue).at[i], &(th_values){0});
    if (!source)
      return false;
    for (int k = 0; k < source->result_count; k++)
      th_build_exchange(builder, TH_SEND, source->results[k], NULL,
                        (th_table){(int32_t[]){device, device}, 1, 2}, TH_INFEED_CHANNEL, NULL);
  }
  return true;
}

static th_attr *program_of(th_op *op, th_grid grid, int device) {
  th_attr *replica = th_attr_elements(th_op_attr(op, "programs")).at[device / grid.partitions];
  bool fits =
      th_attr_is(replica, TH_ATTR_ARRAY) && th_attr_elements(replica).count == grid.partitions;
  return fits ? th_attr_elements(replica).at[device % grid.partitions] : replica;
}

static bool expand(th_builder *builder, th_op *op, int device_count) {
  th_context *context = th_op_context(op);
  th_grid grid = th_grid_of(op);
  int count = grid.replicas * grid.partitions, next = 0;
  th_types types = th_values_types(context, th_op_results(op));
  if (!are_static(types))
    return th_op_error(op, "can only give tokens and static tensors");
  th_builder_stand_in(builder, op);
  th_op *choice = th_build_case(builder, count + (count < device_count), types);
  th_op_set_attr(choice, "tinyhlo.grid",
                 th_attr_get_ints(context, TH_INTS(grid.replicas, grid.partitions)));
  th_values arguments = th_op_operands(op);
  th_value **shared = th_context_allocate(context, (size_t)types.count, sizeof *shared);
  for (int device = 0; device < count; device++) {
    th_op *yield = th_op_body(choice, device)->last, *program;
    th_builder_set_place(builder, th_before(yield));
    if (!fill_infeed(builder, op, device) ||
        !(program = call(builder, op, program_of(op, grid, device), &arguments)))
      return false;
    th_builder_set_place(builder, th_before(op));
    for (int i = 0; i < program->result_count; i++, next++) {
      if (next == types.count || types.at[next] != program->results[i]->type)
        return th_op_error(op, "must give the results of its programs, in order");
      th_op_set_operand(yield, next, program->results[i]);
      shared[next] = th_build_shared(builder, choice->results[next], device, device_count);
    }
  }
  if (next < types.count || arguments.count)
    return th_op_error(op, "has more operands or results than its programs");
  th_op_replace(op, (th_values){shared, types.count});
  return true;
}

static bool run(th_pass *pass, th_op *module) {
  th_context *context = th_pass_context(pass);
  int count = th_module_device_count(module);
  if (count > TH_MOST_DEVICES)
    return th_op_error(module, "must be for 1 to %d devices", TH_MOST_DEVICES);
  th_op_set_attr(module, "tinyhlo.devices", th_attr_get_i64(context, count));
  th_builder *builder = th_builder_create(context);
  bool succeeded = true;
  for (th_op *op = module, *next; op && succeeded; op = next) {
    bool expands = th_is_run_parallel(op);
    next = expands ? op->next : th_op_next_nested(op, module);
    succeeded = !expands || expand(builder, op, count);
  }
  th_builder_destroy(builder);
  return succeeded;
}

const th_pass_def th_expand_run_parallel_pass = {
    "hlo-expand-run-parallel", "Have each device call its program of an interpreter.run_parallel",
    .run = run, .anchor = "builtin.module"};
