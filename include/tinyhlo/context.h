// A context owns all the IR made in it, and receives the diagnostics about it. One thread uses a
// context at a time; different contexts need no locks between them.
#ifndef TINYHLO_CONTEXT_H
#define TINYHLO_CONTEXT_H

#include "base.h"

TH_BEGIN_API

// The library's version, such as "0.1.0".
const char *th_version(void);

// A context that knows the builtin and func dialects, or NULL if there is no memory for one.
th_context *th_context_create(void);
// Frees the context and everything in it. Programs that were compiled in it live on.
void th_context_destroy(th_context *context);

// Whether ops of unknown dialects may be parsed and created. Off at first.
void th_context_set_allow_unregistered(th_context *context, bool allow);
// Whether th_decline reports its reason as a remark. Off at first.
void th_context_set_explain(th_context *context, bool explain);
// Whether a remark reports each pattern that rewrites an op or declines it. Off at first.
void th_context_set_trace_patterns(th_context *context, bool trace);

// Zeroed memory for `count` items, which lasts as long as the context.
void *th_context_allocate(th_context *context, size_t count, size_t item_size);
// Formats a string that lasts as long as the context.
const char *th_context_format(th_context *context, const char *format, ...) TH_PRINTF(2);

// Returns `action(data)`. If the context runs out of memory meanwhile, the action is abandoned,
// an error is reported, and the result is false; the context is then good only for destroying.
// Parsing, running passes and compiling guard themselves in this way. Unguarded code that builds
// IR by hand aborts when memory runs out. The manual's page on embedding has every case.
//
// The action, and so every pass, pattern and hook, runs in the default floating-point mode.
// Handlers and writers get the caller's own.
bool th_context_guard(th_context *context, bool (*action)(void *data), void *data);

// ---- Diagnostics

// A note belongs to the diagnostic before it.
typedef enum { TH_ERROR, TH_WARNING, TH_REMARK, TH_NOTE } th_severity;
// "error", "warning", "remark" or "note".
const char *th_severity_name(th_severity severity);

// `location` is never NULL; th_loc_position finds its file, line and column. `message` lasts only
// until the handler returns.
typedef void th_diagnostic_handler(void *data, th_severity severity, th_attr *location,
                                   const char *message);

// Without a handler, diagnostics are dropped.
void th_context_set_handler(th_context *context, th_diagnostic_handler *handler, void *data);

// A th_diagnostic_handler and a th_writer whose data is a FILE *, such as stderr. A diagnostic
// reads `file:line:column: error: message`.
void th_stream_report(void *stream, th_severity severity, th_attr *location, const char *message);
void th_stream_write(void *stream, const char *text, size_t size);

void th_report(th_severity severity, th_attr *location, const char *format, ...) TH_PRINTF(3);
// Reports an error and returns false, so that a check can end in `return th_error(...)`.
bool th_error(th_attr *location, const char *format, ...) TH_PRINTF(2);
// The same at an op, whose name starts the message: "'func.call' op ...".
bool th_op_error(th_op *op, const char *format, ...) TH_PRINTF(2);
// Says why a rewrite leaves `op` alone, and returns false. The reason is a remark if the context
// explains, and is part of the error if a conversion needed the rewrite.
bool th_decline(th_op *op, const char *format, ...) TH_PRINTF(2);

// Text for messages. It lasts as long as the context.
const char *th_type_str(th_type *type);
const char *th_attr_str(th_attr *attr);
const char *th_types_str(th_context *context, th_types types); // (f32, index)
const char *th_ints_str(th_context *context, th_ints ints);    // [2, ?, 4]

TH_END_API

#endif
