// Serves a custom call with a handler of XLA's FFI. The call's frame is built when it is compiled,
// and only its buffers' addresses are filled in when it runs.
#include "ffi.h"

typedef struct {
  void *stages[FFI_STAGES];
  pjrt_ffi_context context;
  pjrt_ffi_attrs attrs;
  int argument_count, count; // of buffers: the arguments and then the results, with tokens
  pjrt_ffi_buffer *buffers;
  int *kinds;
  int *places;   // among those of the th_call, or -1 for a token
  int *aliases;  // for a result, the argument whose memory it is; or -1
  size_t *sizes; // in bytes
} binding;

#define NEW(type, count) ((type *)pjrt_allocate(executable, (size_t)(count), sizeof(type)))

// 0 if the FFI has none. XLA packs narrow elements, and tinyhlo does not.
static int ffi_code(th_type *type) {
  const pjrt_element *element = pjrt_element_of(pjrt_element_code(type));
  return element && element->width % 8 == 0 ? element->ffi_code : 0;
}

// ---- Attributes

static bool convert_dictionary(pjrt_executable *executable, th_op *op, th_attr *dictionary,
                               pjrt_ffi_attrs *attrs);

static void *convert_number(pjrt_executable *executable, th_attr *number) {
  uint64_t bits = th_attr_is(number, TH_ATTR_FLOAT) ? th_attr_float_bits(number)
                                                    : (uint64_t)th_attr_integer(number);
  pjrt_ffi_scalar scalar = {ffi_code(th_attr_type(number)),
                            pjrt_keep(executable, &bits, sizeof bits)};
  return scalar.element ? pjrt_keep(executable, &scalar, sizeof scalar) : NULL;
}

static void *convert_array(pjrt_executable *executable, th_attr *dense) {
  th_type *element = th_type_element(th_attr_type(dense));
  size_t count = (size_t)th_attr_count(dense), size = (size_t)th_type_size(element);
  th_text stored = th_attr_data(dense);
  char *data = pjrt_allocate(executable, count, size);
  for (size_t at = 0; at < count * size; at += stored.size) // a splat stores one element
    memcpy(data + at, stored.at, stored.size);
  pjrt_ffi_array array = {ffi_code(element), count, data};
  return array.element ? pjrt_keep(executable, &array, sizeof array) : NULL;
}

static th_text *convert_text(pjrt_executable *executable, th_attr *string) {
  th_text text = th_attr_text(string);
  text.at = pjrt_keep(executable, text.at, text.size);
  return pjrt_keep(executable, &text, sizeof text);
}

static void *convert_attr(pjrt_executable *executable, th_op *op, th_attr *attr, int *kind) {
  switch (th_attr_kind(attr)) {
  case TH_ATTR_INTEGER:
  case TH_ATTR_FLOAT: *kind = FFI_SCALAR; return convert_number(executable, attr);
  case TH_ATTR_DENSE:
  case TH_ATTR_DENSE_ARRAY: *kind = FFI_ARRAY; return convert_array(executable, attr);
  case TH_ATTR_STRING: *kind = FFI_STRING; return convert_text(executable, attr);
  case TH_ATTR_DICTIONARY: {
    *kind = FFI_DICTIONARY;
    pjrt_ffi_attrs *nested = NEW(pjrt_ffi_attrs, 1);
    return convert_dictionary(executable, op, attr, nested) ? nested : NULL;
  }
  default: return NULL;
  }
}

// Both keep their entries sorted by name.
static bool convert_dictionary(pjrt_executable *executable, th_op *op, th_attr *dictionary,
                               pjrt_ffi_attrs *attrs) {
  th_named_attrs entries = th_attr_entries(dictionary);
  *attrs = (pjrt_ffi_attrs){sizeof *attrs,
                            NULL,
                            entries.count,
                            NEW(int, entries.count),
                            NEW(th_text *, entries.count),
                            NEW(void *, entries.count)};
  for (int i = 0; i < entries.count; i++) {
    attrs->names[i] = convert_text(executable, entries.at[i].name);
    if (!(attrs->values[i] = convert_attr(executable, op, entries.at[i].value, &attrs->kinds[i])))
      return th_op_error(op, "cannot pass the attribute '%s' through XLA's FFI",
                         attrs->names[i]->at);
  }
  return true;
}

// ---- Buffers

static bool describe_buffers(pjrt_executable *executable, th_op *op, binding *bound) {
  bound->argument_count = th_op_operands(op).count;
  int count = bound->count = bound->argument_count + th_op_results(op).count;
  bound->buffers = NEW(pjrt_ffi_buffer, count);
  bound->kinds = NEW(int, count);
  bound->places = NEW(int, count);
  bound->aliases = NEW(int, count);
  bound->sizes = NEW(size_t, count);
  for (int i = 0, place = 0; i < count; i++) {
    th_type *type = i < bound->argument_count ? th_op_operand_type(op, i)
                                              : th_op_result_type(op, i - bound->argument_count);
    bool is_token = pjrt_element_code(type) == PJRT_TOKEN;
    if (!ffi_code(type) || (!is_token && th_type_count(type) < 0))
      return th_op_error(op, "cannot pass %s through XLA's FFI", th_type_str(type));
    th_ints shape = th_type_shape(type);
    bound->buffers[i] =
        (pjrt_ffi_buffer){sizeof(pjrt_ffi_buffer),
                          NULL,
                          ffi_code(type),
                          NULL,
                          shape.count,
                          pjrt_keep(executable, shape.at, (size_t)shape.count * sizeof(int64_t))};
    bound->kinds[i] = FFI_BUFFER;
    bound->places[i] = is_token ? -1 : place++;
    bound->aliases[i] = -1;
    bound->sizes[i] =
        is_token ? 0 : (size_t)th_type_count(type) * (size_t)th_type_size(th_type_element(type));
  }
  return true;
}

static void find_aliases(th_op *op, binding *bound) {
  th_attr *list = th_op_attr(op, "output_operand_aliases");
  th_attrs aliases = list ? th_attr_elements(list) : (th_attrs){0};
  for (int i = 0; i < aliases.count; i++) {
    th_attr *fields = th_attr_parameters(aliases.at[i]),
            *operand = th_attr_lookup(fields, "operand_index");
    th_ints path = th_attr_ints(th_attr_lookup(fields, "output_tuple_indices"));
    bound->aliases[bound->argument_count + (path.count ? path.at[0] : 0)] =
        operand ? (int)th_attr_integer(operand) : 0;
  }
}

static pjrt_ffi_frame frame_of(const binding *bound, pjrt_ffi_buffer *buffers, void **pointers) {
  for (int i = 0; i < bound->count; i++)
    pointers[i] = &buffers[i];
  int split = bound->argument_count;
  return (pjrt_ffi_frame){
      .arguments = {sizeof(pjrt_ffi_buffers), NULL, split, bound->kinds, pointers},
      .results = {sizeof(pjrt_ffi_buffers), NULL, bound->count - split, bound->kinds,
                  pointers + split},
      .attrs = bound->attrs};
}

// ---- Calling

static void destroy_state(void *state) {
  pjrt_ffi_owned *owned = state;
  if (owned->destroy)
    owned->destroy(owned->data);
}

static const char *call_handler(const th_call *call, void *data) {
  const binding *bound = data;
  size_t count = (size_t)bound->count;
  pjrt_ffi_buffer *buffers = malloc((count + 1) * (sizeof *buffers + sizeof(void *)));
  if (!buffers)
    return "out of memory";
  for (size_t i = 0; i < count; i++) {
    buffers[i] = bound->buffers[i];
    buffers[i].data = bound->places[i] < 0 ? NULL : th_call_buffer(call, bound->places[i]);
    // The handler expects to update an aliased argument in place.
    pjrt_ffi_buffer *aliased = bound->aliases[i] < 0 ? NULL : &buffers[bound->aliases[i]];
    if (aliased && bound->sizes[i] && aliased->data != buffers[i].data)
      aliased->data = memcpy(buffers[i].data, aliased->data, bound->sizes[i]);
  }
  pjrt_ffi_frame frame = frame_of(bound, buffers, (void **)(buffers + count));
  pjrt_ffi_context context = bound->context;
  const char *message = NULL;
  for (int stage = FFI_PREPARE; stage < FFI_STAGES && !message; stage++)
    message = pjrt_ffi_run(bound->stages[stage], stage, frame, &context);
  for (int stage = FFI_PREPARE; stage < FFI_STAGES; stage++)
    destroy_state(&context.states[stage]);
  free(buffers);
  return message;
}

bool pjrt_bind_ffi(pjrt_executable *executable, th_op *op, const pjrt_target *handler, int number,
                   th_options *options) {
  enum { TYPED_FFI = 4 };
  th_context *context = th_op_context(op);
  const char *name = th_attr_string(th_op_attr(op, "call_target_name"));
  th_attr *config = th_op_attr(op, "mhlo.backend_config");
  if (!config && th_op_int(op, "api_version", 1) != TYPED_FFI)
    return th_op_error(
        op, "calls '%s' by a convention older than XLA's FFI, which is not supported", name);
  config = config ? config : th_op_attr(op, "backend_config");

  binding *bound = NEW(binding, 1);
  pjrt_on_release(executable, destroy_state, &bound->context.states[FFI_INSTANTIATE]);
  memcpy(bound->stages, handler->stages, sizeof bound->stages);
  if (!convert_dictionary(executable, op, th_attr_is(config, TH_ATTR_DICTIONARY) ? config : NULL,
                          &bound->attrs) ||
      !describe_buffers(executable, op, bound))
    return false;
  find_aliases(op, bound);
  const char *message =
      pjrt_ffi_run(bound->stages[FFI_INSTANTIATE], FFI_INSTANTIATE,
                   frame_of(bound, bound->buffers, NEW(void *, bound->count)), &bound->context);
  if (message)
    return th_op_error(op, "cannot instantiate '%s': %s", name, message);

  name = th_context_format(context, "%s #%d", name, number);
  th_op_set_attr(op, "call_target_name", th_attr_get_string(context, name));
  th_options_add_target(options, name, call_handler, bound);
  return true;
}
