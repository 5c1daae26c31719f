// Reads the buffers that a call takes from the type and attributes of a loop-level function.
#include "dialects/func/func.h"
#include "emit/emit.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

static th_attrs argument_attrs(th_op *function) {
  th_attr *list = th_op_attr(function, "arg_attrs");
  return list ? th_attr_elements(list) : (th_attrs){0};
}

bool th_is_lowered(th_op *function) {
  th_attrs attrs = argument_attrs(function);
  return attrs.count && (th_attr_lookup(attrs.at[0], "tinyhlo.argument") ||
                         th_attr_lookup(attrs.at[0], "tinyhlo.result") ||
                         th_attr_lookup(attrs.at[0], "tinyhlo.workspace"));
}

// The static tensor type under `name`, or NULL.
static th_type *buffer_type(th_attr *dictionary, const char *name) {
  th_attr *attr = th_attr_lookup(dictionary, name);
  th_type *type = th_attr_is(attr, TH_ATTR_TYPE) ? th_attr_type(attr) : NULL;
  return type && th_type_kind(type) == TH_TYPE_TENSOR && th_type_is_static(type) ? type : NULL;
}

static int64_t integer_or(th_attr *attr, int64_t otherwise) {
  return th_attr_is(attr, TH_ATTR_INTEGER) ? th_attr_integer(attr) : otherwise;
}

static bool read_lowered(th_op *function, th_call_signature *signature) {
  th_attrs attrs = argument_attrs(function);
  th_types inputs = th_type_inputs(th_func_type(function));
  th_type **types = th_context_allocate(th_op_context(function), attrs.count, sizeof *types);
  int *donors = th_context_allocate(th_op_context(function), attrs.count, sizeof *donors);
  th_types argument_types = th_loops_argument_types(function);
  int arguments = argument_types.count, next = arguments;
  while (next < attrs.count && (types[next] = buffer_type(attrs.at[next], "tinyhlo.result"))) {
    int64_t donor = integer_or(th_attr_lookup(attrs.at[next], "tinyhlo.donor"), -1);
    donors[next++ - arguments] = donor >= 0 && donor < arguments ? (int)donor : -1;
  }
  *signature = (th_call_signature){
      argument_types, {types + arguments, next - arguments}, donors, .is_lowered = true};
  if (next < attrs.count)
    signature->workspace_size =
        integer_or(th_attr_lookup(attrs.at[next++], "tinyhlo.workspace"), -1);

  bool is_valid = next == attrs.count && signature->workspace_size >= 0 &&
                  !th_type_results(th_func_type(function)).count;
  for (int i = 0; i < inputs.count; i++)
    is_valid &= th_type_rank(inputs.at[i]) == 1 && !th_type_layout(inputs.at[i]);
  return is_valid ||
         th_op_error(function, "must return nothing, and take buffers that are marked "
                               "tinyhlo.argument, then tinyhlo.result, then tinyhlo.workspace");
}

// Numbers and memrefs become tensors, and other types stay.
static th_types as_tensors(th_op *function, th_types types) {
  th_type **list = th_context_allocate(th_op_context(function), types.count, sizeof *list);
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    bool is_memref = th_type_kind(type) == TH_TYPE_MEMREF && th_type_rank(type) >= 0;
    list[i] = is_memref || th_type_width(type)
                  ? th_type_get_tensor(th_type_shape(type), th_type_element(type))
                  : type;
  }
  return (th_types){list, types.count};
}

th_types th_loops_argument_types(th_op *function) {
  if (!th_is_lowered(function))
    return as_tensors(function, th_type_inputs(th_func_type(function)));
  th_attrs attrs = argument_attrs(function);
  th_type **types = th_context_allocate(th_op_context(function), attrs.count, sizeof *types);
  int count = 0;
  while (count < attrs.count && (types[count] = buffer_type(attrs.at[count], "tinyhlo.argument")))
    count++;
  return (th_types){types, count};
}

bool th_loops_signature(th_op *function, th_call_signature *signature) {
  if (th_is_lowered(function))
    return read_lowered(function, signature);
  th_types results = th_type_results(th_func_type(function));
  int *donors = th_context_allocate(th_op_context(function), results.count, sizeof *donors);
  for (int i = 0; i < results.count; i++)
    donors[i] = -1;
  *signature = (th_call_signature){th_loops_argument_types(function), as_tensors(function, results),
                                   .donors = donors};
  return true;
}
