// Runs a kernel on a constant while compiling.
#include "ir/derived.h"
#include "lower/kernels/kernel.h"
#include "runtime/symbols.h"

typedef struct {
  const th_constant_job *job;
  th_attr *source;
  const char *first;
} derivation;

static void derive(void *data, char *bytes) {
  typedef void pack_kernel(th_rt_env *, const void *, void *, const void *);
  typedef void copy_kernel(th_rt_env *, const void *, void *, int64_t, const void *, int64_t);
  const derivation *call = data;
  const th_constant_job *job = call->job;
  th_rt_env env = {.host_mode = TH_RT_DEFAULT_FLOAT_MODE,
                   .scheduler = th_attr_run_tasks,
                   .scheduler_state = call->source,
                   .threads = 1};
  th_rt_function *kernel = job->kernel->addresses[th_rt_best_isa()];
  if (job->kernel == TH_RT_ROW(copy))
    ((copy_kernel *)kernel)(&env, job->descriptor, bytes, 0, call->first, 0);
  else
    ((pack_kernel *)kernel)(&env, job->descriptor, bytes, call->first);
}

bool th_view_is_of_constant(th_view view) {
  th_op *op = th_value_op(view.base);
  return th_op_kind(op) == TH_TINYHLO_CONSTANT && !th_attr_is_splat(th_op_attr(op, "value"));
}

th_value *th_derive_constant(th_builder *builder, const th_constant_job *job) {
  th_view view = job->source;
  th_attr *source = th_op_attr(th_value_op(view.base), "value");
  th_buffer recipe = th_context_buffer(th_builder_context(builder));
  th_buffer_add_bytes(&recipe, &job->kernel, sizeof(const th_rt_kernel *));
  th_buffer_add_bytes(&recipe, &view.offset, sizeof view.offset);
  th_buffer_add_bytes(&recipe, job->descriptor, th_rt_descriptor_size(job->kernel));
  derivation call = {job, source,
                     th_attr_data(source).at + view.offset * th_type_size(view.element)};
  th_attr *value = th_attr_get_derived(source, (th_text){recipe.at, recipe.size},
                                       th_type_get_tensor(job->shape, view.element), derive, &call);
  th_buffer_free(&recipe);
  if (th_attr_is_splat(value))
    return NULL;
  return TH_BUILD(builder, .kind = TH_TINYHLO_CONSTANT,
                  .results = TH_TYPES(th_type_get_memref(job->shape, view.element, NULL, NULL)),
                  .attrs = TH_NAMED_ATTRS(th_named("value", value)));
}
