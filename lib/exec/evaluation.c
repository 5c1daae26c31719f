// The evaluator as a back end. It needs IR, and a context to work in. So the program keeps a copy
// of the module, which nothing changes, and each instance evaluates a copy of that in a context of
// its own. Large constants are shared among them all.
//
// In the copies each op's location is a line whose number is the op's site.
#include "exec/program.h"
#include "interp/interp.h"
#include "ir/op.h"

typedef struct {
  th_importer base;
  th_site_list *sites;
} numbering_importer;

static th_attr *number_site(th_importer *importer, th_op *op) {
  th_site_list *sites = ((numbering_importer *)importer)->sites;
  TH_PUSH(&th_op_context(op)->arena, sites, (th_site){.location = th_op_report_loc(op)});
  th_attr *file = th_attr_get_string(importer->context, "");
  return th_loc_get_file((th_position){file, sites->count, 1, sites->count, 1});
}

// A function may call others of its module.
static th_op *import_entry(th_importer *importer, th_op *entry) {
  th_import_op(importer, th_op_parent(entry));
  return th_map_get(&importer->copies, entry);
}

static bool load(th_program *program, th_op *entry, const th_options *options,
                 th_site_list *sites) {
  (void)options;
  if (!th_interp_check(entry))
    return false;
  numbering_importer importer = {
      {program->context, th_context_scratch(program->context), .locate = number_site}, sites};
  program->loaded = import_entry(&importer.base, entry);
  th_arena_free(&importer.base.arena);
  return true;
}

// ---- Calls

typedef struct {
  th_instance *instance;
  void *const *arguments, *const *results;
} call;

static void keep_error(void *data, th_severity severity, th_attr *location, const char *message) {
  if (severity == TH_ERROR)
    th_instance_fail(data, th_loc_position(location).line, message);
}

static bool take_result(const call *call, int index, th_tensor *result, th_type *declared) {
  if (th_tensor_type(result) != declared)
    return th_error(th_op_loc(call->instance->evaluated),
                    "result %d turned out as %s instead of %s", index,
                    th_type_str(th_tensor_type(result)), th_type_str(declared));
  if (th_tensor_size(result))
    memmove(call->results[index], th_tensor_data(result), th_tensor_size(result));
  return true;
}

// Returns false only if it is abandoned. Other failures reach the handler, or are a cancel.
static bool evaluate(void *data) {
  const call *call = data;
  th_instance *instance = call->instance;
  th_importer importer = {instance->context, .arena = th_context_scratch(instance->context)};
  if (!instance->evaluated)
    instance->evaluated = import_entry(&importer, instance->program->loaded);

  th_types inputs = instance->program->signature.arguments;
  th_types outputs = instance->program->signature.results;
  th_tensor **tensors = TH_NEW_ARRAY(&importer.arena, th_tensor *, inputs.count + outputs.count);
  th_tensor **results = tensors + inputs.count;
  bool succeeded = true;
  for (int i = 0; i < inputs.count && succeeded; i++) {
    tensors[i] = th_tensor_create_view(th_import_type(&importer, inputs.at[i]), call->arguments[i]);
    succeeded = tensors[i];
  }
  succeeded =
      succeeded && th_interp_call(instance->evaluated, &instance->state.env, tensors, results);
  for (int i = 0; i < outputs.count && succeeded; i++)
    succeeded = take_result(call, i, results[i], th_import_type(&importer, outputs.at[i]));
  for (int i = 0; i < inputs.count + outputs.count; i++)
    th_tensor_destroy(tensors[i]);
  th_arena_free(&importer.arena);
  return true;
}

static void run(th_instance *instance, void *const *arguments, void *const *results) {
  if (!instance->context)
    instance->context = th_context_create_bare(instance->program->context->describer);
  if (!instance->context) {
    th_instance_fail(instance, 0, "out of memory");
    return;
  }
  th_context_set_handler(instance->context, keep_error, instance);
  if (th_context_guard(instance->context, evaluate, &(call){instance, arguments, results}))
    return;
  // The next call starts afresh.
  th_context_destroy(instance->context);
  instance->context = NULL;
  instance->evaluated = NULL;
}

const th_engine th_evaluation_engine = {load, .run = run};
