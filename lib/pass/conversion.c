// The conversion driver. It tries the patterns on illegal ops alone, again whenever an op's
// operands change, and then names each illegal op that is left.
#include "pass/types.h"

typedef struct {
  th_op *root;
  th_pattern_set *set;
  th_legality *is_legal;
  const th_type_converter *converter; // or NULL
} request;

static void report_illegal(th_rewriter *rewriter, th_op *op) {
  th_buffer why = th_context_buffer(rewriter->context);
  for (th_reason *reason = th_map_get(&rewriter->reasons, op); reason; reason = reason->next)
    th_buffer_format(&why, "%s%s", why.size ? "; " : "", reason->text);
  th_error(th_op_report_loc(op), "failed to legalize operation '%s': %s", th_op_name(op),
           why.size ? th_buffer_string(&why) : "no pattern converts it");
  th_buffer_free(&why);
}

static bool convert(void *data) {
  request *call = data;
  th_rewriter rewriter;
  th_rewriter_start(&rewriter, call->root, call->set, true);
  if (call->converter)
    th_types_start(&rewriter, call->converter);
  for (th_op *op; (op = th_rewriter_next(&rewriter));) {
    if (th_types_is_bridge(&rewriter, op))
      continue;
    if (!call->is_legal(op, call->set->data))
      th_rewriter_try_set(&rewriter, op);
    else if (call->converter)
      th_types_visit_legal(&rewriter, op);
  }

  th_context *context = rewriter.context;
  if (th_rewriter_stop(&rewriter))
    TH_EACH_NESTED_OP (op, call->root)
      if (!th_types_is_bridge(&rewriter, op) && !call->is_legal(op, call->set->data))
        report_illegal(&rewriter, op);
  if (call->converter && context->error_count == rewriter.error_count)
    th_types_finish(&rewriter);
  th_rewriter_free(&rewriter);
  return context->error_count == rewriter.error_count;
}

bool th_convert_types(th_op *root, th_pattern_set *set, th_legality *is_legal,
                      const th_type_converter *converter) {
  return th_context_guard(th_op_context(root), convert, &(request){root, set, is_legal, converter});
}

bool th_convert(th_op *root, th_pattern_set *set, th_legality *is_legal) {
  return th_convert_types(root, set, is_legal, NULL);
}
