// Makes and changes modules and functions, for programs that are built without text.
#include "tinyhlo/func.h"

#include "ir/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

static th_region *create_body(th_context *context, th_types arguments) {
  return th_region_create(context, th_block_create(context, arguments));
}

th_op *th_module_create(th_context *context) {
  th_builder *builder = th_builder_create(context);
  th_op *module = TH_BUILD_OP(builder, .kind = TH_BUILTIN_MODULE,
                              .regions = TH_REGIONS(create_body(context, (th_types){0})));
  th_builder_destroy(builder);
  return module;
}

th_op *th_func_create(th_builder *builder, th_op *module, const char *name, th_types arguments) {
  th_context *context = th_builder_context(builder);
  th_builder_set_place(builder, th_at_end(th_op_body(module, 0)));
  th_op *function =
      TH_BUILD_OP(builder, .kind = TH_FUNC_FUNC,
                  .attrs = TH_NAMED_ATTRS(th_named("sym_name", th_attr_get_string(context, name))),
                  .regions = TH_REGIONS(create_body(context, arguments)));
  th_func_set_type(function, th_type_get_function(context, arguments, (th_types){0}));
  th_builder_set_place(builder, th_at_end(th_op_body(function, 0)));
  return function;
}

th_op *th_func_return(th_builder *builder, th_values values) {
  th_context *context = th_builder_context(builder);
  th_block *block = th_builder_place(builder).block;
  th_op *function = block ? th_block_parent(block) : NULL;
  if (th_op_kind(function) != TH_FUNC_FUNC) {
    th_error(th_builder_loc(builder), "cannot return: the builder is not directly in a function");
    return NULL;
  }
  th_op *end = TH_BUILD_OP(builder, .kind = TH_FUNC_RETURN, .operands = values);
  if (end)
    th_func_set_type(function, th_type_get_function(context, th_type_inputs(th_func_type(function)),
                                                    th_values_types(context, values)));
  return end;
}

void th_func_set_argument_attr(th_op *function, int index, const char *name, th_attr *value) {
  th_context *context = th_op_context(function);
  th_attr *old = th_op_attr(function, "arg_attrs");
  th_attr *empty = th_attr_get_dictionary(context, (th_named_attrs){0});
  int count = th_type_inputs(th_func_type(function)).count;
  th_attr **all = th_context_allocate(context, (size_t)count, sizeof(th_attr *));
  for (int i = 0; i < count; i++)
    all[i] = old ? th_attr_elements(old).at[i] : empty;
  all[index] = th_attr_with_entry(context, all[index],
                                  (th_named_attr){th_attr_get_string(context, name), value});
  th_op_set_attr(function, "arg_attrs", th_attr_get_array(context, (th_attrs){all, count}));
}

th_value *th_func_argument(th_op *function, int index) {
  return th_block_argument(th_op_body(function, 0), index);
}

th_type *th_func_type(th_op *function) {
  return th_attr_type(th_op_attr(function, "function_type"));
}

void th_func_set_type(th_op *function, th_type *type) {
  th_op_set_attr(function, "function_type", th_attr_get_type(type));
}
