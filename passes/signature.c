// The names of an entry function's arguments and results, as frameworks write them.
#include "entry.h"

#include "interp/interp.h"
#include "ir/context.h"
#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/func.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

// `list` is "arg_attrs" or "res_attrs". NULL unless the attribute is a string with some text.
static th_attr *string_attr(th_op *entry, const char *list, int index, const char *name) {
  th_attr *dictionaries = th_op_attr(entry, list);
  th_attr *value =
      dictionaries ? th_attr_lookup(th_attr_elements(dictionaries).at[index], name) : NULL;
  return th_attr_is(value, TH_ATTR_STRING) && th_attr_text(value).size ? value : NULL;
}

static th_attr *own_name(th_op *function, int index) {
  th_attr *location = th_value_loc(th_func_argument(function, index));
  if (th_loc_kind(location) == TH_LOC_NAME)
    return th_loc_label(location);
  th_attr *name = string_attr(function, "arg_attrs", index, "jax.global_constant");
  return name ? name : string_attr(function, "arg_attrs", index, "tf._user_specified_name");
}

// An export with symbolic shapes has a nameless main, which hands its arguments to the real one.
th_attr *th_entry_argument_name(th_op *entry, int index) {
  th_attr *name = own_name(entry, index);
  TH_EACH_USE (use, th_func_argument(entry, index)) {
    th_op *call = th_use_op(use);
    if (name || th_op_kind(call) != TH_FUNC_CALL)
      continue;
    th_op *callee = th_symbol_lookup(call, th_op_attr(call, "callee"));
    if (th_starts_with(th_attr_string(th_symbol_name(callee)), "_wrapped_jax_export_main") &&
        th_op_body(callee, 0))
      name = own_name(callee, th_use_index(use));
  }
  return name;
}

static th_attr *result_name(th_op *entry, int index) {
  return string_attr(entry, "res_attrs", index, "jax.result_info");
}

// `count` names, one for each tensor that the `declared` types hold. Those in a tuple get none.
static th_attrs flatten_names(th_op *entry, th_types declared, int count,
                              th_attr *(*name_of)(th_op *entry, int index)) {
  th_context *context = th_op_context(entry);
  th_attr **names = th_context_allocate(context, count, sizeof *names);
  for (int i = 0, next = 0; i < declared.count && next < count; i++) {
    int tensors = th_interp_flatten(context, TH_TYPES(declared.at[i])).count;
    if (tensors && th_type_kind(declared.at[i]) != TH_TYPE_TUPLE)
      names[next] = name_of(entry, i);
    next += tensors;
  }
  return (th_attrs){names, count};
}

th_attrs th_entry_argument_names(th_op *entry) {
  return flatten_names(entry, th_type_inputs(th_func_type(entry)),
                       th_entry_argument_types(entry).count, th_entry_argument_name);
}

// ---- Printing

typedef struct {
  th_op *entry;
  th_writer *writer;
  void *data;
} printing;

static void add_lines(th_buffer *out, const char *role, th_types types, th_attrs names) {
  for (int i = 0; i < types.count; i++)
    th_buffer_format(out, "%s %d: %s%s%s\n", role, i, th_type_str(types.at[i]),
                     names.at[i] ? " " : "", names.at[i] ? th_attr_string(names.at[i]) : "");
}

static bool print_signature(void *data) {
  const printing *job = data;
  th_op *entry = job->entry;
  th_context *context = th_op_context(entry);
  th_types declared = th_type_results(th_func_type(entry));
  th_call_signature signature = {.results = th_interp_flatten(context, declared)};
  if (th_entry_is_loop_level(entry) && !th_loops_signature(entry, &signature))
    return false;
  th_buffer out = th_context_buffer(context);
  add_lines(&out, "argument", th_entry_argument_types(entry), th_entry_argument_names(entry));
  add_lines(&out, "result", signature.results,
            flatten_names(entry, declared, signature.results.count, result_name));
  if (out.size)
    th_context_write(context, job->writer, job->data, th_buffer_text(&out));
  th_buffer_free(&out);
  return true;
}

bool th_entry_print_signature(th_op *entry, th_writer *writer, void *data) {
  return th_context_guard(th_op_context(entry), print_signature, &(printing){entry, writer, data});
}
