// Binds an entry function's arguments to weights by name. Names and keys are compared as paths
// whose steps are joined by dots:
//
//   params['layers'][0].w  ->  params.layers.0.w        layers/0/w  ->  layers.0.w
//
// The first step of an argument's path is its root: the Python parameter that it is a part of. A
// key may leave the root out. Arguments with one root are weights either all or none.
#include "tensor/weights.h"

#include "entry.h"
#include "ir/op.h"
#include "legalize/expand/expand.h"
#include "legalize/expand/quantized.h"
#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/func.h"
#include "tinyhlo/hlo.h"
#include "tinyhlo/registry.h"
#include "tinyhlo/type.h"

// The paths are interned strings.
typedef struct {
  const char *name; // or NULL, and then all else is too
  th_attr *path, *root;
  th_attr *rest;           // what follows the root, or NULL
  const th_weight *weight; // or NULL
  th_attr *value;          // of the weight
} argument;

typedef struct {
  th_op *entry;
  const th_weights *weights;
  th_context *context;
  th_attr *location;
  th_arena arena;
  argument *arguments;
  int count;
} binding;

// ---- Paths

static void add_step_char(th_buffer *path, char c) { th_buffer_add_char(path, c == '/' ? '.' : c); }

// Adds what stands in the brackets that `at` opens, without any quotes. Returns what follows them.
static const char *add_subscript(th_buffer *path, const char *at) {
  bool is_quoted = at[1] == '\'' || at[1] == '"';
  char end = is_quoted ? at[1] : ']';
  for (at += 1 + is_quoted; *at && *at != end; at++) {
    at += *at == '\\' && at[1];
    add_step_char(path, *at);
  }
  at += is_quoted && *at;
  return at + (*at == ']');
}

// In a function of *args and **kwargs, the items of those two are the parameters.
static size_t root_size(const char *path) {
  size_t size = strcspn(path, ".");
  bool is_variadic = th_starts_with(path, "args.") || th_starts_with(path, "kwargs.");
  return is_variadic ? size + 1 + strcspn(path + size + 1, ".") : size;
}

static argument parse_name(th_context *context, const char *name) {
  th_buffer text = th_context_buffer(context);
  for (const char *at = name; *at;) {
    add_step_char(&text, *at == '[' ? '.' : *at);
    at = *at == '[' ? add_subscript(&text, at) : at + 1;
  }
  const char *path = th_buffer_string(&text);
  size_t size = root_size(path);
  argument parsed = {name, th_attr_get_string(context, path),
                     th_attr_get_text(context, (th_text){path, size}),
                     .rest = path[size] ? th_attr_get_string(context, path + size + 1) : NULL};
  th_buffer_free(&text);
  return parsed;
}

static th_attr *path_of_key(th_context *context, const char *key) {
  th_buffer text = th_context_buffer(context);
  for (; *key; key++)
    add_step_char(&text, *key);
  th_attr *path = th_attr_get_string(context, th_buffer_string(&text));
  th_buffer_free(&text);
  return path;
}

// ---- Matching

// The first two arguments that a path stands for.
typedef struct {
  argument *first, *second;
} candidates;

static void add_candidate(binding *job, th_map *by_path, th_attr *path, argument *argument) {
  candidates *found = th_map_get(by_path, path);
  if (!found)
    th_map_put(&job->arena, by_path, path, found = TH_NEW(&job->arena, candidates));
  if (!found->second)
    *(found->first ? &found->second : &found->first) = argument;
}

static bool read_names(binding *job, th_map *by_path) {
  for (int i = 0; i < job->count; i++) {
    th_attr *name = th_entry_argument_name(job->entry, i);
    if (!name || th_type_kind(th_value_type(th_func_argument(job->entry, i))) != TH_TYPE_TENSOR)
      continue;
    argument *argument = &job->arguments[i];
    *argument = parse_name(job->context, th_attr_string(name));
    add_candidate(job, by_path, argument->path, argument);
    if (argument->rest)
      add_candidate(job, by_path, argument->rest, argument);
  }
  return by_path->count ||
         th_error(job->location,
                  "the function has no tensor argument with a name, so no weight of '%s' can be "
                  "bound; JAX writes the names in an export, or with as_text(debug_info=True)",
                  job->weights->path);
}

static bool match(binding *job, const th_map *by_path) {
  for (int i = 0; i < job->weights->all.count; i++) {
    const th_weight *weight = &job->weights->all.at[i];
    const candidates *found = th_map_get(by_path, path_of_key(job->context, weight->key));
    if (!found)
      continue;
    if (found->second)
      return th_error(job->location,
                      "the weight '%s' in '%s' is ambiguous: it matches both %s and %s",
                      weight->key, weight->path, found->first->name, found->second->name);
    if (found->first->weight)
      return th_error(job->location, "the weight for %s is ambiguous: '%s' has both '%s' and '%s'",
                      found->first->name, job->weights->path, found->first->weight->key,
                      weight->key);
    found->first->weight = weight;
  }
  return true;
}

static bool refuse_unmatched(const binding *job) {
  const argument *named = job->arguments;
  while (!named->name)
    named++;
  if (!job->weights->all.count)
    return th_error(job->location, "'%s' holds no weights", job->weights->path);
  return th_error(job->location,
                  "no weight in '%s' matches an argument: the weights have names such as '%s', and "
                  "the arguments such as %s",
                  job->weights->path, job->weights->all.at[0].key, named->name);
}

static bool check_complete(binding *job) {
  th_map bound_roots = {0};
  for (int i = 0; i < job->count; i++)
    if (job->arguments[i].weight)
      th_map_put_number(&job->arena, &bound_roots, job->arguments[i].root, true);
  if (!bound_roots.count)
    return refuse_unmatched(job);
  const argument *first = NULL;
  int missing = 0;
  for (const argument *at = job->arguments; at < job->arguments + job->count; at++)
    if (at->name && !at->weight && th_map_get_number(&bound_roots, at->root) && !missing++)
      first = at;
  if (!first)
    return true;
  return th_error(
      job->location, "the weight '%s' for %s is missing from '%s'%s",
      th_attr_string(first->rest ? first->rest : first->path), first->name, job->weights->path,
      missing > 1 ? th_context_format(job->context, ", with %d more", missing - 1) : "");
}

// ---- Binding

static bool make_values(const binding *job) {
  for (int i = 0; i < job->count; i++) {
    argument *argument = &job->arguments[i];
    if (!argument->weight)
      continue;
    th_type *type = th_storage_type(th_value_type(th_func_argument(job->entry, i)));
    argument->value = th_weight_to_attr(argument->weight, type, job->location);
    if (!argument->value) {
      th_report(TH_NOTE, job->context->unknown_location, "it is for argument %d, %s", i,
                argument->name);
      return false;
    }
  }
  return true;
}

// A weight may be narrower than its argument, whose shape may be dynamic or unranked.
static void replace_arguments(binding *job) {
  th_builder *builder = th_builder_create(job->context);
  th_builder_set_place(builder, th_at_start(th_op_body(job->entry, 0)));
  th_builder_set_loc(builder, job->location);
  bool *is_bound = TH_NEW_ARRAY(&job->arena, bool, job->count);
  for (int i = 0; i < job->count; i++) {
    is_bound[i] = job->arguments[i].value;
    if (!is_bound[i])
      continue;
    th_value *argument = th_func_argument(job->entry, i);
    th_value *value = th_hlo_constant(builder, job->arguments[i].value);
    th_type *element = th_value_element(argument);
    value = th_storage_type(element) == element ? th_expand_convert(builder, value, element)
                                                : th_hlo_bitcast_convert(builder, value, element);
    value = th_expand_cast(builder, value, th_value_type(argument));
    th_value_replace_uses(argument, value);
  }
  th_builder_destroy(builder);
  th_entry_erase_arguments(job->entry, is_bound);
}

static bool bind_weights(void *data) {
  binding *job = data;
  job->location = th_op_report_loc(job->entry);
  th_op *module = th_op_parent(job->entry);
  th_op *caller = module ? th_symbol_next_user(job->entry, module, NULL) : NULL;
  if (caller)
    return th_op_error(caller, "refers to the function whose arguments are to be bound to weights");
  job->count = th_block_arguments(th_op_body(job->entry, 0)).count;
  job->arguments = TH_NEW_ARRAY(&job->arena, argument, job->count);
  th_map by_path = {0};
  bool is_matched = th_register_compiler(job->context) && read_names(job, &by_path) &&
                    match(job, &by_path) && check_complete(job) && make_values(job);
  if (is_matched)
    replace_arguments(job);
  th_arena_free(&job->arena);
  return is_matched;
}

bool th_entry_bind_weights(th_op *entry, const th_weights *weights) {
  th_context *context = th_op_context(entry);
  return th_context_guard(
      context, bind_weights,
      &(binding){entry, weights, context, .arena = th_context_scratch(context)});
}
