// Finds the function that a program starts at, and specialises it to its arguments.
#include "entry.h"

#include "dialects/func/func.h"
#include "dialects/hlo/hlo.h"
#include "dialects/memref/memref.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "ir/derived.h"
#include "ir/op.h"
#include "legalize/donation.h"
#include "legalize/expand/quantized.h"
#include "legalize/runnable.h"
#include "legalize/tf/passes.h"
#include "tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/type.h"

enum { LISTED_NAMES = 8 };

static bool is_definition(th_op *op) { return th_op_kind(op) == TH_FUNC_FUNC && th_op_body(op, 0); }

static th_op *fail_to_find(th_op *module, const char *problem) {
  th_buffer names = th_context_buffer(th_op_context(module));
  int count = 0;
  TH_EACH_OP (op, th_op_body(module, 0))
    if (is_definition(op) && count++ < LISTED_NAMES)
      th_buffer_format(&names, "%s@%s", names.size ? ", " : "", th_attr_string(th_symbol_name(op)));
  th_error(th_op_report_loc(module), "%s; the module defines %s%s", problem,
           count ? th_buffer_string(&names) : "no function", count > LISTED_NAMES ? ", ..." : "");
  th_buffer_free(&names);
  return NULL;
}

static th_op *find_function(th_op *module, const char *name) {
  th_context *context = th_op_context(module);
  if (!th_op_has_trait(module, TH_SYMBOL_TABLE) || !th_op_body(module, 0)) {
    th_op_error(module, "is not a module, so it has no function to call");
    return NULL;
  }
  th_op *found = th_symbol_lookup(module, th_attr_get_string(context, name ? name : "main"));
  if (is_definition(found))
    return found;
  if (name)
    return fail_to_find(module, th_context_format(context, "there is no function @%s", name));
  int count = 0;
  TH_EACH_OP (op, th_op_body(module, 0))
    if (is_definition(op) && th_symbol_is_public(op)) {
      found = op;
      count++;
    }
  return count == 1 ? found
                    : fail_to_find(module, "there is no @main and no sole public function, so the "
                                           "entry must be named");
}

th_op *th_entry_find(th_op *module, const char *name) {
  th_op *entry = find_function(module, name);
  // TensorFlow exports the variables of a graph as further arguments, which no caller can give.
  return entry && th_tf_check_frozen(entry, th_block_arguments(th_op_body(entry, 0))) ? entry
                                                                                      : NULL;
}

static bool has_loop_level_type(th_types types) {
  for (int i = 0; i < types.count; i++)
    if (th_type_kind(types.at[i]) == TH_TYPE_MEMREF || th_type_width(types.at[i]))
      return true;
  return false;
}

static bool has_tensor_function(th_op *module) {
  TH_EACH_OP (op, th_op_body(module, 0))
    if (th_is_tensor_function(op))
      return true;
  return false;
}

bool th_entry_is_loop_level(th_op *entry) {
  th_types inputs = th_type_inputs(th_func_type(entry));
  th_types results = th_type_results(th_func_type(entry));
  if (!inputs.count && !results.count)
    return th_op_kind(th_block_first(th_op_body(entry, 0))) != TH_FUNC_RETURN &&
           !has_tensor_function(th_op_parent(entry));
  return has_loop_level_type(inputs) || has_loop_level_type(results);
}

th_types th_entry_argument_types(th_op *entry) {
  if (th_entry_is_loop_level(entry))
    return th_loops_argument_types(entry);
  th_context *context = th_op_context(entry);
  return th_interp_flatten(context, th_storage_types(context, th_type_inputs(th_func_type(entry))));
}

void th_entry_isolate(th_op *entry) {
  th_attr *private = th_attr_get_string(th_op_context(entry), "private");
  TH_EACH_OP (op, th_op_block(entry))
    if (op != entry && th_op_kind(op) == TH_FUNC_FUNC && th_symbol_is_public(op))
      th_op_set_attr(op, "sym_visibility", private);
  if (!th_symbol_is_public(entry))
    th_op_set_attr(entry, "sym_visibility", NULL);
}

void th_entry_erase_arguments(th_op *entry, const bool *erase) {
  th_context *context = th_op_context(entry);
  th_attr *old_attrs = th_op_attr(entry, "arg_attrs");
  if (old_attrs) {
    th_attrs old = th_attr_elements(old_attrs);
    th_attr **kept = th_context_allocate(context, old.count, sizeof *kept);
    int count = 0;
    for (int i = 0; i < old.count; i++)
      if (!erase[i])
        kept[count++] = old.at[i];
    th_op_set_attr(entry, "arg_attrs", th_attr_get_array(context, (th_attrs){kept, count}));
  }
  th_block *body = th_op_body(entry, 0);
  th_block_erase_arguments(body, erase);
  th_func_set_type(entry,
                   th_type_get_function(context, th_values_types(context, th_block_arguments(body)),
                                        th_type_results(th_func_type(entry))));
}

// ---- Specialising

// What an argument becomes, by its flattened number.
typedef struct {
  th_type *type; // a tensor
  const th_argument_option *binding;
} argument_plan;

static bool plan_shape(th_op *entry, int index, th_ints shape, argument_plan *plan) {
  bool is_valid = shape.count >= 0 && shape.count <= TH_MAX_RANK && th_ints_product(shape) >= 0;
  th_type *type = is_valid ? th_type_get_tensor(shape, th_type_element(plan->type)) : NULL;
  if (!type || !th_types_compatible(type, plan->type))
    return th_error(th_op_report_loc(entry), "argument %d is a %s, which cannot have the shape %s",
                    index, th_type_str(plan->type), th_ints_str(th_op_context(entry), shape));
  plan->type = type;
  return true;
}

static argument_plan *plan_arguments(th_op *entry, const th_options *options, bool allow_dynamic) {
  th_types declared = th_entry_argument_types(entry);
  argument_plan *plans =
      th_context_allocate(th_op_context(entry), declared.count + 1, sizeof *plans);
  for (int i = 0; i < declared.count; i++)
    plans[i].type = declared.at[i];
  for (int i = 0; i < options->arguments.count; i++) {
    const th_argument_option *option = &options->arguments.at[i];
    int index = option->index;
    if (index < 0 || index >= declared.count) {
      th_error(th_op_report_loc(entry), "there is no argument %d: the function takes %d", index,
               declared.count);
      return NULL;
    }
    if (option->is_binding) {
      plans[index].binding = option;
      continue;
    }
    plans[index].type = declared.at[index];
    if (!plan_shape(entry, index, option->shape, &plans[index]))
      return NULL;
  }
  for (int i = 0; i < declared.count; i++) {
    th_type *type = plans[i].type;
    bool is_static = th_type_is_static(type) || (allow_dynamic && th_type_is_shaped(type));
    if (!is_static || !th_type_size(th_type_element(type))) {
      th_error(th_op_report_loc(entry),
               is_static || !th_type_is_shaped(type)
                   ? "argument %d is a %s, not a tensor of numbers"
                   : "argument %d is a %s, and needs a shape",
               i, th_type_str(type));
      return NULL;
    }
  }
  return plans;
}

// Takes a plan for each tensor in the type.
static th_type *planned_type(th_type *type, argument_plan **next) {
  if (th_hlo_is_token(type))
    return type;
  if (th_type_kind(type) != TH_TYPE_TUPLE)
    return (*next)++->type;
  th_types elements = th_type_tuple_elements(type);
  th_type **planned = th_context_allocate(th_type_context(type), elements.count, sizeof *planned);
  for (int i = 0; i < elements.count; i++)
    planned[i] = planned_type(elements.at[i], next);
  return th_type_get_tuple(th_type_context(type), (th_types){planned, elements.count});
}

// The body still sees the type that it declared, through a cast.
static bool specialize_memref(th_builder *builder, th_value *argument, th_type *planned) {
  th_type *declared = th_value_type(argument);
  th_type *type = th_type_get_memref(th_type_shape(planned), th_type_element(planned), NULL,
                                     th_type_memory_space(declared));
  if (type == declared || !th_type_is_static(type))
    return true;
  th_op *cast = TH_BUILD_OP(builder, .kind = TH_MEMREF_CAST, .operands = TH_VALUES(argument),
                            .results = TH_TYPES(declared));
  th_value_replace_uses(argument, th_op_result(cast, 0));
  th_op_set_operand(cast, 0, argument);
  th_value_set_type(argument, type);
  return th_op_verify(cast);
}

static bool bind(th_builder *builder, th_value *argument, const argument_plan *plan) {
  int64_t size;
  if (th_type_kind(th_value_type(argument)) != TH_TYPE_TENSOR ||
      !th_checked_multiply(th_type_count(plan->type), th_type_size(th_type_element(plan->type)),
                           &size) ||
      size < 0 || (size && !plan->binding->data))
    return th_error(th_builder_loc(builder),
                    "cannot bind argument %d: that takes data, and a tensor outside any tuple",
                    plan->binding->index);
  th_attr *value = th_attr_get_borrowed(plan->type, (th_text){plan->binding->data, (size_t)size});
  th_value *constant =
      TH_BUILD(builder, .name = "stablehlo.constant", .results = TH_TYPES(plan->type),
               .attrs = TH_NAMED_ATTRS(th_named("value", value)));
  if (constant)
    th_value_replace_uses(argument, constant);
  return constant;
}

static bool apply_plans(th_op *entry, th_builder *builder, argument_plan *next,
                        bool allow_dynamic) {
  th_values arguments = th_block_arguments(th_op_body(entry, 0));
  bool is_loop_level = th_entry_is_loop_level(entry), is_lowered = th_is_lowered(entry);
  // The plans end with one that has no type.
  for (int i = 0; i < arguments.count && next->type; i++) {
    th_value *argument = arguments.at[i];
    argument_plan *plan = next;
    th_type *type = planned_type(th_value_type(argument), &next);
    if (!is_loop_level)
      th_value_set_type(argument, type);
    else if (!is_lowered && !allow_dynamic &&
             th_type_kind(th_value_type(argument)) == TH_TYPE_MEMREF &&
             !specialize_memref(builder, argument, type))
      return false;
    for (; plan < next; plan++)
      if (plan->binding && !bind(builder, argument, plan))
        return false;
  }
  th_context *context = th_op_context(entry);
  th_func_set_type(entry, th_type_get_function(context, th_values_types(context, arguments),
                                               th_type_results(th_func_type(entry))));
  return true;
}

bool th_entry_specialize(th_op *entry, const th_options *options, bool allow_dynamic) {
  argument_plan *plans = plan_arguments(entry, options, allow_dynamic);
  if (!plans)
    return false;
  th_builder *builder = th_builder_create(th_op_context(entry));
  th_builder_set_place(builder, th_at_start(th_op_body(entry, 0)));
  th_builder_set_loc(builder, th_op_report_loc(entry));
  bool is_applied = apply_plans(entry, builder, plans, allow_dynamic);
  th_builder_destroy(builder);
  return is_applied;
}

// ---- Signatures

th_call_signature th_entry_signature(th_op *entry) {
  th_context *context = th_op_context(entry);
  return (th_call_signature){th_interp_flatten(context, th_type_inputs(th_func_type(entry))),
                             th_interp_flatten(context, th_type_results(th_func_type(entry))),
                             .donors = th_find_donors(entry)};
}
