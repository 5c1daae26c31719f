// Options, which only remember what they are told, and the view that a custom call's target gets.
#include "exec/program.h"
#include "ir/context.h"

th_options *th_options_create(th_context *context) {
  th_options *options = th_heap_allocate(&context->heap, sizeof *options);
  *options = (th_options){.context = context};
  return options;
}

void th_options_destroy(th_options *options) { th_heap_free(options); }

static const char *copy(th_options *options, const char *string) {
  return string ? th_context_format(options->context, "%s", string) : NULL;
}

void th_options_set_backend(th_options *options, th_backend backend) { options->backend = backend; }
void th_options_set_fold(th_options *options, bool fold) { options->skips_folding = !fold; }
void th_options_set_cache(th_options *options, bool cache) { options->skips_cache = !cache; }
void th_options_set_profile(th_options *options, bool profile) { options->profiles = profile; }
void th_options_set_threads(th_options *options, int threads) { options->threads = threads; }
void th_options_set_weights_file(th_options *options, const char *name, void *output) {
  options->weights_name = copy(options, name);
  options->weights_output = output;
}

void th_options_set_main(th_options *options, bool with_main) { options->has_main = with_main; }

void th_options_set_entry(th_options *options, const char *name) {
  options->entry = copy(options, name);
}

void th_options_set_isa(th_options *options, const char *name) {
  options->isa = copy(options, name);
}

void th_options_set_prefix(th_options *options, const char *prefix) {
  options->prefix = copy(options, prefix);
}

void th_options_set_scheduler(th_options *options, th_scheduler *scheduler, void *data) {
  options->scheduler = scheduler;
  options->scheduler_data = data;
}

void th_options_set_argument_shape(th_options *options, int index, th_ints shape) {
  th_arena *arena = &options->context->arena;
  shape.at =
      th_arena_copy(arena, shape.at, shape.count > 0 ? (size_t)shape.count * sizeof *shape.at : 0);
  TH_PUSH(arena, &options->arguments, (th_argument_option){index, .shape = shape});
}

void th_options_bind_argument(th_options *options, int index, const void *data) {
  TH_PUSH(&options->context->arena, &options->arguments,
          (th_argument_option){index, true, .data = data});
}

// ---- Custom calls

typedef struct {
  th_rt_target link;
  th_target *function;
  void *data;
} user_target;

static const char *call_user_target(const th_rt_call *call) {
  const user_target *target = call->user_data;
  return target->function((const th_call *)call, target->data);
}

void th_options_add_target(th_options *options, const char *name, th_target *target, void *data) {
  user_target *added = TH_NEW(&options->context->arena, user_target);
  *added =
      (user_target){{copy(options, name), call_user_target, added, options->targets}, target, data};
  options->targets = &added->link;
}

const th_rt_target *th_targets_copy(th_context *owner, const th_rt_target *targets) {
  const th_rt_target *first = NULL, **link = &first;
  for (; targets; targets = targets->next) {
    user_target *target = th_arena_copy(&owner->arena, targets->user_data, sizeof *target);
    target->link.name = th_context_format(owner, "%s", targets->name);
    target->link.user_data = target;
    *link = &target->link;
    link = &target->link.next;
  }
  return first;
}

static const th_rt_call_descriptor *descriptor_of(const th_call *call) {
  return ((const th_rt_call *)call)->descriptor;
}

static const th_rt_buffer *buffer_of(const th_call *call, int index) {
  const th_rt_call *inner = (const th_rt_call *)call;
  int operands = th_call_operand_count(call);
  return index < operands ? &inner->operands[index] : &inner->results[index - operands];
}

int th_call_operand_count(const th_call *call) { return (int)descriptor_of(call)->operand_count; }
int th_call_result_count(const th_call *call) { return (int)descriptor_of(call)->result_count; }
void *th_call_buffer(const th_call *call, int index) { return buffer_of(call, index)->data; }

th_ints th_call_buffer_shape(const th_call *call, int index) {
  const th_rt_buffer_type *type = buffer_of(call, index)->type;
  return (th_ints){type->sizes, (int)type->rank};
}

const char *th_call_buffer_element(const th_call *call, int index) {
  return buffer_of(call, index)->type->element;
}

th_text th_call_config(const th_call *call) {
  return (th_text){th_rt_call_config(descriptor_of(call)),
                   (size_t)descriptor_of(call)->config_size};
}

const char *th_call_option(const th_call *call, const char *name) {
  return th_rt_call_option(descriptor_of(call), name);
}
