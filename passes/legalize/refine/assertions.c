// Settles the assertions whose conditions are known at compile time.
#include "legalize/refine/assertions.h"

#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "support/buffer.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/type.h"

#include <stdlib.h>

bool th_refine_is_assertion(th_op *op) { return th_hlo_calls(op, "shape_assertion"); }

static void add_value(th_buffer *text, th_attr *value) {
  if (th_attr_ints(value).count == 1)
    th_buffer_add_int(text, th_attr_int_at(value, 0));
  else if (th_attr_is_splat(value) &&
           th_type_is_float(th_type_element(th_attr_type(value)), TH_F64))
    th_buffer_format(text, "%g", th_attr_float_at(value, 0));
  else
    th_buffer_add_char(text, '?');
}

const char *th_assertion_message(th_context *context, th_evaluation *evaluation, const char *format,
                                 th_values quoted) {
  th_buffer text = th_context_buffer(context);
  for (const char *c = format; *c; c++) {
    char *end = NULL;
    long number = c[0] == '{' && c[1] >= '0' && c[1] <= '9' ? strtol(c + 1, &end, 10) : -1;
    if (end && *end == '}' && number < quoted.count) {
      add_value(&text, th_evaluation_constant(evaluation, quoted.at[number]));
      c = end;
    } else {
      th_buffer_add_char(&text, *c);
      c += c[0] == '{' && c[1] == '{';
    }
  }
  const char *message = th_context_format(context, "%s", th_buffer_string(&text));
  th_buffer_free(&text);
  return message;
}

bool th_refine_check_assertion(th_builder *builder, th_op *op) {
  if (!th_refine_is_assertion(op))
    return false;
  th_context *context = th_op_context(op);
  th_evaluation *evaluation = th_pattern_shared_data(builder);
  th_type *boolean = th_type_get_tensor((th_ints){0}, th_type_get_int(context, 1));
  if (!op->operand_count || th_op_operand_type(op, 0) != boolean || op->result_count)
    return th_op_error(op, "to @shape_assertion must take a tensor<i1> first, and yield nothing");
  th_attr *holds = th_evaluation_constant(evaluation, op->operands[0]);
  if (!holds)
    return th_decline(op, "its condition is not constant");
  if (th_attr_int_at(holds, 0)) {
    th_op_erase(op);
    return true;
  }
  th_attr *format = th_op_attr(op, "error_message");
  return th_op_error(
      op, "@shape_assertion failed: %s",
      th_assertion_message(context, evaluation,
                           th_attr_is(format, TH_ATTR_STRING) ? th_attr_string(format) : "",
                           (th_values){op->operands + 1, op->operand_count - 1}));
}
