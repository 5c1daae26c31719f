// Formats diagnostics and hands them to the context's handler.
#include "ir/context.h"
#include "ir/op.h"
#include "ir/sharing.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"
#include "tinyhlo/type.h"

const char *th_severity_name(th_severity severity) {
  static const char *const names[] = {"error", "warning", "remark", "note"};
  return names[severity];
}

void th_context_set_handler(th_context *context, th_diagnostic_handler *handler, void *data) {
  context->handler = handler;
  context->handler_data = data;
  th_context_update_link(context);
}

// `subject` is the name of the op that the message is about, or NULL.
static void report(th_severity severity, th_attr *location, const char *subject, const char *format,
                   va_list arguments) {
  th_context *context = th_attr_context(location);
  context->error_count += severity == TH_ERROR;
  if (!context->handler)
    return;
  th_buffer message = th_context_buffer(context);
  if (subject)
    th_buffer_format(&message, "'%s' op ", subject);
  th_buffer_format_list(&message, format, arguments);
  th_context_call_handler(context, severity, location, th_buffer_string(&message));
  th_buffer_free(&message);
}

void th_report(th_severity severity, th_attr *location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(severity, location, NULL, format, arguments);
  va_end(arguments);
}

bool th_error(th_attr *location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(TH_ERROR, location, NULL, format, arguments);
  va_end(arguments);
  return false;
}

bool th_op_error(th_op *op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(TH_ERROR, th_op_report_loc(op), th_op_name(op), format, arguments);
  va_end(arguments);
  return false;
}

bool th_decline(th_op *op, const char *format, ...) {
  th_context *context = th_op_context(op);
  va_list arguments;
  va_start(arguments, format);
  if (context->decline_reason) {
    context->decline_reason->size = 0;
    th_buffer_format_list(context->decline_reason, format, arguments);
  } else if (context->explains) {
    report(TH_REMARK, th_op_report_loc(op), NULL, format, arguments);
  }
  va_end(arguments);
  return false;
}

// One of `type` and `attr` is NULL.
static const char *describe(th_context *context, th_type *type, th_attr *attr) {
  const void *key = type ? (void *)type : (void *)attr;
  const char *text = th_map_get(&context->descriptions, key);
  if (text)
    return text;
  th_buffer buffer = th_context_buffer(context);
  if (type)
    context->describer.write_type(&buffer, type);
  else
    context->describer.write_attr(&buffer, attr);
  text = th_context_keep(context, &buffer);
  th_map_put(&context->arena, &context->descriptions, key, (void *)text);
  return text;
}

const char *th_type_str(th_type *type) { return describe(th_type_context(type), type, NULL); }
const char *th_attr_str(th_attr *attr) { return describe(th_attr_context(attr), NULL, attr); }

const char *th_types_str(th_context *context, th_types types) {
  th_buffer text = th_context_buffer(context);
  th_buffer_add(&text, "(");
  for (int i = 0; i < types.count; i++)
    th_buffer_format(&text, "%s%s", i ? ", " : "", th_type_str(types.at[i]));
  th_buffer_add(&text, ")");
  return th_context_keep(context, &text);
}

const char *th_ints_str(th_context *context, th_ints ints) {
  th_buffer text = th_context_buffer(context);
  th_buffer_add(&text, "[");
  for (int i = 0; i < ints.count; i++) {
    th_buffer_add(&text, i ? ", " : "");
    if (ints.at[i] == TH_DYNAMIC)
      th_buffer_add(&text, "?");
    else
      th_buffer_add_int(&text, ints.at[i]);
  }
  th_buffer_add(&text, "]");
  return th_context_keep(context, &text);
}
