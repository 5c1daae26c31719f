// A context's life, its memory, and the guard that catches running out of that.
#include "ir/context.h"

#include "ir/node.h"
#include "ir/sharing.h"
#include "support/file.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"

#include <errno.h>
#include <stdlib.h>

const char *th_version(void) { return TH_VERSION; }

static bool set_up(void *data) {
  th_context *context = data;
  context->unknown_location = th_node_intern(
      context, &(th_node_key){.tag = TH_NODE_ATTR + TH_ATTR_LOCATION, .variant = TH_LOC_UNKNOWN});
  return true;
}

th_context *th_context_create_bare(th_describer describer) {
  th_context *context = calloc(1, sizeof *context);
  if (!context)
    return NULL;
  context->arena = th_context_scratch(context);
  context->describer = describer;
  if (th_context_guard(context, set_up, context))
    return context;
  th_context_destroy(context);
  return NULL;
}

void th_context_destroy(th_context *context) {
  if (!context)
    return;
  th_context_release_shared(context);
  th_heap_free_all(&context->heap);
  free(context);
}

void th_context_set_allow_unregistered(th_context *context, bool allow) {
  context->allows_unregistered = allow;
}

void th_context_set_explain(th_context *context, bool explain) { context->explains = explain; }

void th_context_set_trace_patterns(th_context *context, bool trace) {
  context->traces_patterns = trace;
}

void *th_context_allocate(th_context *context, size_t count, size_t item_size) {
  return th_arena_allocate_array(&context->arena, count, item_size);
}

const char *th_context_keep(th_context *context, th_buffer *buffer) {
  const char *kept = th_arena_copy(&context->arena, th_buffer_string(buffer), buffer->size + 1);
  th_buffer_free(buffer);
  return kept;
}

bool th_context_read_file(th_context *context, const char *path, th_buffer *contents) {
  return th_buffer_read_file(contents, path) ||
         th_error(context->unknown_location, "cannot read %s: %s", path, strerror(errno));
}

const char *th_context_format(th_context *context, const char *format, ...) {
  th_buffer text = th_context_buffer(context);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&text, format, arguments);
  va_end(arguments);
  return th_context_keep(context, &text);
}

// Outside a guard the mode is the host's already.
static th_rt_float_mode enter_host(const th_context *context) {
  return context->is_guarded ? th_rt_swap_float_mode(context->host_mode) : TH_RT_DEFAULT_FLOAT_MODE;
}

static void leave_host(th_context *context, th_rt_float_mode mode) {
  if (context->is_guarded)
    context->host_mode = th_rt_swap_float_mode(mode);
}

void th_context_write(th_context *context, th_writer *writer, void *data, th_text text) {
  th_rt_float_mode mode = enter_host(context);
  writer(data, text.at, text.size);
  leave_host(context, mode);
}

void th_context_call_handler(th_context *context, th_severity severity, th_attr *location,
                             const char *message) {
  th_rt_float_mode mode = enter_host(context);
  context->handler(context->handler_data, severity, location, message);
  leave_host(context, mode);
}

bool th_context_guard(th_context *context, bool (*action)(void *data), void *data) {
  th_rt_float_mode mode = th_rt_swap_float_mode(TH_RT_DEFAULT_FLOAT_MODE);
  bool result;
  // The outermost guard catches, so that no code in between goes on with half-made IR.
  if (context->heap.guard) {
    result = action(data);
    th_rt_swap_float_mode(mode);
    return result;
  }
  th_diagnostic_handler *handler = context->handler;
  void *handler_data = context->handler_data;
  context->host_mode = mode;
  context->is_guarded = true;
  bool has_memory = th_heap_guard(&context->heap, action, data, &result);
  context->is_guarded = false;
  th_rt_swap_float_mode(context->host_mode);
  if (has_memory)
    return result;

  // These may point into the abandoned stack frames.
  context->listener = NULL;
  context->decline_reason = NULL;
  th_context_set_handler(context, handler, handler_data);
  context->error_count++;
  if (handler)
    handler(handler_data, TH_ERROR, context->unknown_location, "out of memory");
  return false;
}
