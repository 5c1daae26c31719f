// --hlo-lower-to-loops: rewrites each function of tensors as one of buffers.
//
//   func.func @main(%x: tensor<8xf32>) -> tensor<8xf32>
//   func.func @main(%x: memref<?xi8> {tinyhlo.argument = tensor<8xf32>},
//                   %y: memref<?xi8> {tinyhlo.result = tensor<8xf32>})
#include "dialects/func/func.h"
#include "dialects/hlo/hlo.h"
#include "ir/op.h"
#include "legalize/donation.h"
#include "legalize/runnable.h"
#include "lower/lowering.h"
#include "lower/passes.h"

// The function's tensors, which leaves out its tokens.
typedef struct {
  th_types inputs, results;
  th_view **homes; // of the results
  th_attr **attrs; // of the new function's arguments
  int count;       // of those
} boundary;

static int count_tensors(th_types types) {
  int count = 0;
  for (int i = 0; i < types.count; i++)
    count += !th_hlo_is_token(types.at[i]);
  return count;
}

// The views of the next arguments of the new function, which hold tensors of these types.
static th_views take_buffers(th_lowering *lowering, boundary *edge, th_types types,
                             const char *role) {
  th_views views = {TH_NEW_ARRAY(lowering->arena, th_view *, types.count), types.count};
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    if (th_hlo_is_token(type)) {
      views.at[i] = th_view_of_scalars(lowering, NULL, type);
      continue;
    }
    th_value *buffer = th_block_argument(lowering->loops.function.entry, edge->count);
    int64_t size = th_type_count(type) * th_type_size(th_type_element(type));
    views.at[i] = th_view_of_storage(lowering, th_storage_create(lowering, buffer, size), type);
    edge->attrs[edge->count++] = th_attr_get_dictionary(
        lowering->loops.context, TH_NAMED_ATTRS(th_named(role, th_attr_get_type(type))));
  }
  return views;
}

// A donated argument moves into its result's buffer, unless the caller passed one buffer for both.
// From then on it may be updated in place.
static void donate(th_lowering *lowering, boundary *edge, th_view **argument, th_view *home) {
  th_loops *loops = &lowering->loops;
  th_value *from = (*argument)->storage->buffer, *to = home->storage->buffer;
  th_attr **attrs = &edge->attrs[th_value_index(to)];
  *attrs = th_attr_get_dictionary(
      loops->context,
      TH_NAMED_ATTRS(
          th_attr_entries(*attrs).at[0],
          th_named("tinyhlo.donor", th_attr_get_i64(loops->context, th_value_index(from)))));
  th_loops_call(loops, "th_rt_adopt", TH_PASS_NOTHING,
                TH_VALUES(to, from, th_loops_i64(loops, home->storage->size)));
  *argument = th_view_of_storage(lowering, home->storage, (*argument)->type);
}

static bool lower_body(th_lowering *lowering, th_op *function, boundary *edge) {
  th_block *body = th_op_body(function, 0);
  th_enter_scope(lowering, NULL);
  th_views arguments = take_buffers(lowering, edge, edge->inputs, "tinyhlo.argument");
  edge->homes = take_buffers(lowering, edge, edge->results, "tinyhlo.result").at;

  th_values returned_values = th_op_operands(th_block_last(body));
  for (int i = 0; i < edge->results.count; i++) {
    if (edge->homes[i]->kind != TH_IN_STORAGE)
      edge->homes[i] = NULL;
    else if (returned_values.count == edge->results.count &&
             th_value_type(returned_values.at[i]) == edge->results.at[i])
      th_send_to(lowering, returned_values.at[i], edge->homes[i]->storage);
  }
  th_view ***tensors = TH_NEW_ARRAY(lowering->arena, th_view **, arguments.count); // no tokens
  for (int i = 0, count = 0; i < arguments.count; i++)
    if (arguments.at[i]->kind == TH_IN_STORAGE) {
      arguments.at[i]->storage->is_writable = false;
      tensors[count++] = &arguments.at[i];
    }
  const int *donor = th_find_donors(function);
  for (int i = 0; i < edge->results.count; i++)
    if (edge->homes[i] && *donor++ >= 0)
      donate(lowering, edge, tensors[donor[-1]], edge->homes[i]);
  th_bind_flat(lowering, th_block_arguments(body), arguments);

  th_views returned;
  if (!th_lower_block(lowering, body, &returned))
    return false;
  th_move_all(lowering, edge->homes, returned);
  th_leave_scope(lowering, body);
  return true;
}

static bool lower_function(th_lowering *lowering, th_op *function) {
  if (!th_check_runnable(function))
    return false;
  th_loops *loops = &lowering->loops;
  boundary edge = {
      .inputs = th_types_flatten(lowering->arena, th_type_inputs(th_func_type(function))),
      .results = th_types_flatten(lowering->arena, th_type_results(th_func_type(function)))};
  int count = count_tensors(edge.inputs) + count_tensors(edge.results);
  edge.attrs = TH_NEW_ARRAY(lowering->arena, th_attr *, count);

  th_attr *name = th_symbol_name(function);
  th_op_set_attr(function, "sym_name", NULL);
  th_builder_set_loc(loops->builder, th_op_report_loc(function));
  loops->symbols_place = th_before(function);
  th_op *lowered = th_loops_begin_function(loops, name, count, th_symbol_is_public(function));
  loops->symbols_place = th_before(lowered);
  if (!lower_body(lowering, function, &edge))
    return false;
  th_loops_end_function(loops);
  th_op_set_attr(lowered, "arg_attrs",
                 th_attr_get_array(loops->context, (th_attrs){edge.attrs, count}));
  th_op_set_attr(lowered, "tinyhlo.lowered", th_attr_get_unit(loops->context));
  th_op_erase(function);
  return true;
}

static bool run(th_pass *pass, th_op *module) {
  const char *fusions = th_pass_string(pass, "fusions");
  if (strcmp(fusions, "strips") != 0 && strcmp(fusions, "loops") != 0)
    return th_error(th_op_loc(module), "the option 'fusions' is 'strips' or 'loops', not '%s'",
                    fusions);
  th_arena arena = th_context_scratch(th_op_context(module));
  th_lowering lowering = {th_loops_create(module, &arena), &arena,
                          .fuses_as_loops = strcmp(fusions, "loops") == 0,
                          .profiles = th_pass_bool(pass, "profile")};
  bool is_done = true;
  TH_EACH_OP_SAFE (op, th_op_body(module, 0))
    if (is_done && th_is_tensor_function(op))
      is_done = lower_function(&lowering, op);
  th_loops_destroy(&lowering.loops);
  th_arena_free(&arena);
  return is_done;
}

static const th_pass_option options[] = {
    {"fusions", TH_OPTION_STRING, "strips",
     "'strips' calls a SIMD primitive for each op; 'loops' suits an optimising C compiler"},
    {"profile", TH_OPTION_BOOL, "false", "Time each fusion and kernel"},
    {0},
};

const th_pass_def th_hlo_lower_to_loops_pass = {
    "hlo-lower-to-loops", "Lower fused HLO to loops over buffers, and calls of kernels", .run = run,
    .options = options, .anchor = "builtin.module"};
