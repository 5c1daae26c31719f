// Runs a printer: over an op with its aliases and resources, or over a lone type or attribute.
#include "text/printer.h"

#include <stdio.h>

// ---- Output

static void flush(th_printer *printer) {
  if (printer->out.size && !printer->is_collecting)
    th_context_write(printer->context, printer->writer, printer->writer_data,
                     th_buffer_text(&printer->out));
  printer->out.size = 0;
}

void th_print_flush_if_full(th_printer *printer) {
  enum { FULL = 32 * 1024 };
  if (printer->out.size >= FULL)
    flush(printer);
}

void th_print(th_printer *printer, const char *text) {
  while (*text)
    th_print_char(printer, *text++);
}

void th_print_newline(th_printer *printer, int levels) {
  th_print_flush_if_full(printer);
  printer->indentation += levels;
  size_t spaces = printer->indentation > 0 ? 2 * (size_t)printer->indentation : 0;
  char *line = th_buffer_extend(&printer->out, 1 + spaces);
  *line = '\n';
  memset(line + 1, ' ', spaces);
}

void th_print_int(th_printer *printer, int64_t value) { th_buffer_add_int(&printer->out, value); }

void th_print_ints(th_printer *printer, th_ints values) {
  th_print_char(printer, '[');
  for (int i = 0; i < values.count; i++) {
    th_print_comma(printer, i);
    th_print_int(printer, values.at[i]);
  }
  th_print_char(printer, ']');
}

// ---- What there is to print

// The op whose values are all that `op` can use.
static th_op *naming_root(th_op *op) {
  while (th_op_parent(op) &&
         (!th_op_has_trait(op, TH_ISOLATED) || op->operand_count || op->result_count))
    op = th_op_parent(op);
  return op;
}

static void print_whole_op(th_printer *printer, void *subject) {
  th_op *op = subject;
  printer->default_dialect = "builtin";
  printer->lists_resources = true;
  if (!(printer->flags & TH_PRINT_LOCAL_SCOPE) && !th_op_parent(op)) {
    printer->is_collecting = true;
    th_print_op(printer, op);
    printer->is_collecting = false;
    th_aliases_number(printer);
  }
  th_names_assign(printer, naming_root(op));
  th_aliases_print_definitions(printer, false);
  th_print_op(printer, op);
  th_print_char(printer, '\n');
  th_aliases_print_definitions(printer, true);
  th_print_resources(printer);
}

static void print_lone_type(th_printer *printer, void *type) { th_print_type(printer, type); }
static void print_lone_attr(th_printer *printer, void *attr) { th_print_attr(printer, attr); }

// ---- Running

typedef struct {
  th_printer printer;
  void (*print)(th_printer *printer, void *subject);
  void *subject;
} print_job;

static th_printer make_printer(th_context *context, uint32_t flags, int64_t element_limit,
                               th_writer *writer, void *data) {
  return (th_printer){
      context,        th_context_scratch(context),   th_context_buffer(context), writer, data,
      .flags = flags, .element_limit = element_limit};
}

static bool run_job(void *data) {
  print_job *job = data;
  job->print(&job->printer, job->subject);
  flush(&job->printer);
  th_buffer_free(&job->printer.out);
  th_arena_free(&job->printer.arena);
  return true;
}

static bool run(print_job job) { return th_context_guard(job.printer.context, run_job, &job); }

bool th_op_print_elided(th_op *op, uint32_t flags, int64_t limit, th_writer *writer, void *data) {
  return run(
      (print_job){make_printer(th_op_context(op), flags, limit, writer, data), print_whole_op, op});
}

bool th_op_print(th_op *op, uint32_t flags, th_writer *writer, void *data) {
  return th_op_print_elided(op, flags, -1, writer, data);
}

// Custom syntax is only for valid ops. The check leaves no trace, as a debugger's call must not.
void th_op_dump(th_op *op) {
  th_context *context = th_op_context(op);
  th_diagnostic_handler *handler = context->handler;
  int64_t errors = context->error_count;
  context->handler = NULL;
  bool is_valid = th_op_verify(op);
  context->handler = handler;
  context->error_count = errors;
  th_op_print(op, TH_PRINT_LOCAL_SCOPE | (is_valid ? 0 : TH_PRINT_GENERIC), th_stream_write,
              stderr);
}

bool th_type_print(th_type *type, th_writer *writer, void *data) {
  return run(
      (print_job){make_printer(th_type_context(type), 0, -1, writer, data), print_lone_type, type});
}

bool th_attr_print(th_attr *attr, uint32_t flags, th_writer *writer, void *data) {
  return run((print_job){make_printer(th_attr_context(attr), flags, -1, writer, data),
                         print_lone_attr, attr});
}

// ---- Messages

static void append_to_buffer(void *buffer, const char *text, size_t size) {
  th_buffer_add_bytes(buffer, text, size);
}

static void describe_type(th_buffer *out, th_type *type) {
  th_type_print(type, append_to_buffer, out);
}

static void describe_attr(th_buffer *out, th_attr *attr) {
  enum { MOST_ELEMENTS = 100 };
  run((print_job){make_printer(th_attr_context(attr), 0, MOST_ELEMENTS, append_to_buffer, out),
                  print_lone_attr, attr});
}

const th_describer th_print_describer = {describe_type, describe_attr};
