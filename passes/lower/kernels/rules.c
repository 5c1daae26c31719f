// Finding the rule for a fusion, and walking the fusions of a function.
#include "ir/context.h"
#include "lower/kernels/kernel.h"
#include "runtime/contraction.h"

static const th_kernel_rule *const families[] = {
    th_contraction_kernels, th_indexing_kernels, th_reduction_kernels,   th_convolution_kernels,
    th_window_kernels,      th_sort_kernels,     th_custom_call_kernels, th_linalg_kernels,
    th_random_kernels,      th_bitcast_kernels,  th_check_kernels,       th_narrow_dot_kernels,
};

th_kernel th_kernel_of(th_arena *arena, th_op *fusion) {
  return (th_kernel){arena, fusion, th_fusion_root(fusion),
                     th_views_of(arena, th_fusion_inputs(fusion)),
                     th_views_of(arena, th_fusion_outputs(fusion))};
}

th_views th_kernel_input_group(const th_kernel *kernel, int group) {
  th_values operands = th_op_operand_group(kernel->op, group);
  return (th_views){kernel->inputs.at + (operands.at - kernel->op->operands), operands.count};
}

// The first of the rules for a kind, which lie side by side; or NULL.
static const th_kernel_rule *first_rule(int kind) {
  for (int i = 0; i < TH_COUNT(families); i++)
    for (const th_kernel_rule *rule = families[i]; rule->lower; rule++)
      if (rule->kind == kind)
        return rule;
  return NULL;
}

bool th_has_kernel_rule(int kind) { return first_rule(kind); }

static bool suits(const th_kernel_rule *rule, const th_kernel *kernel, const char *name) {
  return (!name || strcmp(rule->name, name) == 0) && (!rule->suits || rule->suits(kernel));
}

// `name` may be NULL for any.
static const th_kernel_rule *find_rule(const th_kernel *kernel, const char *name,
                                       bool small_loops) {
  if (suits(&th_tiles_rule, kernel, name))
    return &th_tiles_rule;
  if (th_fusion_form_of(kernel->fusion) == TH_FUSION_LOOP)
    return NULL;
  int kind = th_op_kind(kernel->op);
  for (const th_kernel_rule *rule = first_rule(kind); rule && rule->kind == kind; rule++)
    if ((small_loops || !rule->is_small_loop) && suits(rule, kernel, name))
      return rule;
  return NULL;
}

const th_kernel_rule *th_choose_kernel_rule(const th_kernel *kernel, bool small_loops) {
  const th_kernel_rule *rule = find_rule(kernel, NULL, small_loops);
  if (rule)
    return rule;
  if (th_fusion_form_of(kernel->fusion) != TH_FUSION_LOOP && !first_rule(th_op_kind(kernel->op)))
    th_op_error(kernel->op, "cannot be compiled");
  else
    th_op_error(kernel->op, "has no kernel for its types or its fusion; run --hlo-widen and then "
                            "--hlo-fuse first");
  return NULL;
}

const th_kernel_rule *th_kernel_rule_of(const th_kernel *kernel) {
  th_attr *name = th_op_attr(kernel->fusion, "kernel");
  const th_kernel_rule *rule = name ? find_rule(kernel, th_attr_text(name).at, true) : NULL;
  if (!name)
    th_op_error(kernel->fusion, "has no kernel; run --select-kernels first");
  else if (!rule)
    th_op_error(kernel->fusion, "cannot run as the kernel %s", th_attr_str(name));
  return rule;
}

// ---- Walking

typedef struct {
  th_arena arena;
  th_builder *builder;
  th_kernel_visitor *visit;
  void *data;
} walker;

// The body of a sort or the like may hold fusions too.
static bool visit_within(walker *walk, th_op *parent) {
  for (int i = 0; parent->extras && i < th_op_regions(parent).count; i++) {
    TH_EACH_OP (op, th_op_body(parent, i)) {
      bool is_fusion = th_op_kind(op) == TH_TINYHLO_FUSION;
      if (!visit_within(walk, is_fusion ? th_fusion_root(op) : op))
        return false;
      if (!is_fusion)
        continue;
      th_builder_stand_in(walk->builder, op);
      th_layout layout = {th_kernel_of(&walk->arena, op), .builder = walk->builder};
      if (!walk->visit(&layout, walk->data))
        return false;
    }
  }
  return true;
}

bool th_visit_kernels(th_op *function, th_kernel_visitor *visit, void *data) {
  if (!th_is_kernel_function(function))
    return true;
  th_context *context = th_op_context(function);
  walker walk = {th_context_scratch(context), th_builder_create(context), visit, data};
  bool is_done = visit_within(&walk, function);
  th_builder_destroy(walk.builder);
  th_arena_free(&walk.arena);
  return is_done;
}

// ---- The runtime's names for types and ops

int th_kernel_number_type(th_type *type) {
  th_type *element = th_type_element(type);
  int width = th_type_width(element);
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return width == 32 ? TH_RT_NUMBER_F32 : width == 64 ? TH_RT_NUMBER_F64 : -1;
  if (th_type_kind(element) == TH_TYPE_INTEGER)
    return width == 32 ? TH_RT_NUMBER_I32 : width == 64 ? TH_RT_NUMBER_I64 : -1;
  return -1;
}

int th_kernel_combine(int kind) {
  switch (kind) {
  case TH_HLO_ADD: return TH_RT_COMBINE_ADD;
  case TH_HLO_MULTIPLY: return TH_RT_COMBINE_MULTIPLY;
  case TH_HLO_MAXIMUM: return TH_RT_COMBINE_MAXIMUM;
  case TH_HLO_MINIMUM: return TH_RT_COMBINE_MINIMUM;
  default: return -1;
  }
}
