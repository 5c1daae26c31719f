// --hlo-bufferize: takes each function on tensors to the kernel level.
//
//   func.func @main(%x: tensor<8xf32>) -> tensor<8xf32>
//   func.func @main(%x: memref<8xf32> {tinyhlo.argument}, %y: memref<8xf32> {tinyhlo.result})
#include "lower/bufferize/bufferize.h"

#include "ir/context.h"
#include "legalize/donation.h"
#include "legalize/runnable.h"
#include "lower/bufferize/pass.h"

#include <inttypes.h>

// "buffer 2, live 3-5 8-9", in numbers of ops; or "" for a tensor without an allocation.
static th_attr *describe(th_alias_analysis *analysis, th_map *numbers, th_value *value) {
  th_context *context = th_type_context(value->type);
  const th_alias *alias = th_map_get(&analysis->aliases, value);
  if (!alias || !alias->allocation)
    return th_attr_get_string(context, "");
  th_allocation *allocation = th_allocation_find(alias->allocation);
  th_map_slot *number = th_map_entry(analysis->arena, numbers, allocation);
  if (!number->number)
    number->number = (int64_t)numbers->count;
  th_buffer text = th_context_buffer(context);
  th_buffer_format(&text, "%sbuffer %" PRId64 ", live", alias->is_written ? "" : "view of ",
                   number->number);
  for (int i = 0; i < allocation->live.count; i++)
    th_buffer_format(&text, " %" PRId64 "-%" PRId64, allocation->live.at[i].start / TH_OP_DURATION,
                     allocation->live.at[i].end / TH_OP_DURATION);
  return th_attr_get_string(context, th_context_keep(context, &text));
}

static void annotate(th_alias_analysis *analysis, th_op *function) {
  th_map numbers = {0};
  TH_EACH_NESTED_OP (op, function) {
    th_attr **texts = TH_NEW_ARRAY(analysis->arena, th_attr *, op->result_count);
    bool has_buffer = false;
    for (int i = 0; i < op->result_count; i++) {
      texts[i] = describe(analysis, &numbers, op->results[i]);
      has_buffer |= th_attr_text(texts[i]).size > 0;
    }
    if (has_buffer)
      th_op_set_attr(op, "tinyhlo.buffers",
                     th_attr_get_array(th_op_context(op), (th_attrs){texts, op->result_count}));
  }
}

static bool run(th_pass *pass, th_op *function) {
  if (!th_is_tensor_function(function) || th_is_kernel_function(function))
    return true;
  if (!th_check_runnable(function))
    return false;
  th_arena arena = th_context_scratch(th_pass_context(pass));
  th_alias_analysis analysis = {.arena = &arena};
  const int *donors = th_find_donors(function);
  bool is_analyzed =
      th_flatten_values(&arena, function) && th_find_aliases(&analysis, function, donors);
  if (is_analyzed) {
    th_share_buffers(&analysis);
    if (th_pass_bool(pass, "analysis-only"))
      annotate(&analysis, function);
    else
      th_rewrite_as_kernels(&analysis, function, donors);
  }
  th_arena_free(&arena);
  return is_analyzed;
}

static const th_pass_option options[] = {
    {"analysis-only", TH_OPTION_BOOL, "false",
     "Only mark each op with the buffers of its results, and their live ranges"},
    {0},
};

const th_pass_def th_hlo_bufferize_pass = {"hlo-bufferize",
                                           "Give tensors buffers, and update them in place",
                                           .run = run, .options = options, .anchor = "func.func"};
