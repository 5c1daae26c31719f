// --hlo-check-runnable refuses what no back end runs. It comes before anything is optimised away,
// so the back end and its options make no difference to what is refused.
#include "legalize/runnable.h"

#include "dialects/func/func.h"
#include "dialects/hlo/hlo.h"
#include "dialects/kinds.h"
#include "interp/interp.h"
#include "ir/dialect.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

#include <inttypes.h>
#include <math.h>

// So that no sum of a program's buffers can overflow.
#define LARGEST_TENSOR_BYTES (INT64_C(1) << 40)
// So that no offset into a padded, dilated or strided tensor can.
#define LARGEST_REACH_BYTES 0x1p61

static bool holds_tensors(th_types types) {
  for (int i = 0; i < types.count; i++)
    if (th_type_kind(types.at[i]) == TH_TYPE_TENSOR || th_type_kind(types.at[i]) == TH_TYPE_TUPLE ||
        th_hlo_is_token(types.at[i]))
      return true;
  return false;
}

bool th_is_tensor_function(th_op *op) {
  if (th_op_kind(op) != TH_FUNC_FUNC || !th_op_body(op, 0))
    return false;
  if (holds_tensors(th_type_inputs(th_func_type(op))) ||
      holds_tensors(th_type_results(th_func_type(op))))
    return true;
  TH_EACH_OP (inner, th_op_body(op, 0))
    if (th_op_kind(inner) >= TH_KINDS_HLO && th_op_kind(inner) < TH_KINDS_USER)
      return true;
  return false;
}

// ---- Types

// An empty dimension counts as 1, since the strides of an empty tensor must not overflow either.
static int64_t bytes_of(th_type *tensor) {
  th_ints shape = th_type_shape(tensor);
  int64_t bytes = th_type_size(th_type_element(tensor));
  for (int i = 0; i < shape.count; i++)
    if (!th_checked_multiply(bytes, th_max(shape.at[i], 1), &bytes))
      return INT64_MAX;
  return bytes;
}

static const char *objection_to_type(th_type *type) {
  th_type *element = th_type_element(type);
  if (th_type_kind(type) != TH_TYPE_TENSOR)
    return "it is not a tensor";
  if (!th_type_is_static(type))
    return "its shape is not known at compile time";
  if (!th_type_size(element) || th_type_kind(element) == TH_TYPE_INDEX ||
      th_type_is_float(element, TH_TF32) ||
      (th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) > 64))
    return "there is no arithmetic on its elements";
  return bytes_of(type) > LARGEST_TENSOR_BYTES ? "a tensor may have at most 2^40 bytes" : NULL;
}

static bool check_type(th_op *op, th_type *type) {
  if (th_type_kind(type) == TH_TYPE_TUPLE) {
    th_types elements = th_type_tuple_elements(type);
    for (int i = 0; i < elements.count; i++)
      if (!check_type(op, elements.at[i]))
        return false;
    return true;
  }
  const char *objection = th_hlo_is_token(type) ? NULL : objection_to_type(type);
  return !objection ||
         th_op_error(op, "cannot run with a value of type %s: %s", th_type_str(type), objection);
}

static bool check_types(th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!check_type(op, th_value_type(values.at[i])))
      return false;
  return true;
}

// ---- Paddings, strides and dilations

static double magnitude(th_ints ints) {
  double sum = 0;
  for (int i = 0; i < ints.count; i++)
    sum += fabs((double)ints.at[i]);
  return sum;
}

static double window_reach(th_op *op) {
  th_hlo_window window = th_hlo_window_of(op);
  double reach = magnitude(window.strides) + magnitude(window.base_dilations) +
                 magnitude(window.padding_low) + magnitude(window.padding_high);
  for (int i = 0; i < window.sizes.count; i++)
    reach += (double)window.sizes.at[i] * (double)window.window_dilations.at[i];
  return th_ints_product(window.sizes) < 0 ? INFINITY : reach;
}

// No index that the op forms lies further out than this many times its tensors' sizes.
static double reach_of(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_CONVOLUTION:
  case TH_HLO_REDUCE_WINDOW:
  case TH_HLO_SELECT_AND_SCATTER: return window_reach(op);
  case TH_HLO_PAD:
    return magnitude(th_op_ints(op, "edge_padding_low")) +
           magnitude(th_op_ints(op, "edge_padding_high")) +
           magnitude(th_op_ints(op, "interior_padding"));
  case TH_HLO_SLICE: return magnitude(th_op_ints(op, "strides"));
  default: return 0;
  }
}

static bool check_reach(th_op *op) {
  double reach = reach_of(op);
  int64_t bytes =
      reach ? th_max(bytes_of(th_op_operand_type(op, 0)), bytes_of(th_op_result_type(op, 0))) : 0;
  return reach * (double)bytes <= LARGEST_REACH_BYTES ||
         th_op_error(
             op,
             "cannot run: its window, paddings, strides and dilations come to %.3g, and that "
             "times the %" PRId64 " bytes of its tensor may be at most 2^61",
             reach, bytes);
}

// ---- Ops

// All calls that can be inlined have been.
static bool refuse_call(th_op *call) {
  th_attr *name = th_op_attr(call, "callee");
  th_op *callee = th_symbol_lookup(call, name);
  th_block *body = callee ? th_op_body(callee, 0) : NULL;
  return th_op_error(call, "cannot run: %s %s", th_attr_str(name),
                     !body                 ? "has no body"
                     : th_block_next(body) ? "has several blocks"
                                           : "is recursive, and only while loops may repeat");
}

static bool check_op(th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_FUNC_CALL)
    return refuse_call(op);
  const char *objection =
      th_hlo_is_xla_only(kind) ? "only XLA defines what it does" : th_interp_objection(op);
  if (objection)
    return th_op_error(op, "cannot run: %s", objection);
  if (kind != TH_FUNC_RETURN && (kind < TH_KINDS_HLO || kind >= TH_KINDS_USER ||
                                 kind - kind % TH_KINDS_EACH == TH_KINDS_TENSOR ||
                                 kind - kind % TH_KINDS_EACH == TH_KINDS_SHAPE))
    return th_op_error(op, "cannot run: a function on tensors may hold only HLO and check ops");
  return check_types(op, th_op_results(op)) && check_reach(op);
}

bool th_check_runnable(th_op *function) {
  th_block *body = th_op_body(function, 0);
  if (th_block_next(body))
    return th_op_error(function, "cannot run: it has several blocks");
  if (!check_types(function, th_block_arguments(body)))
    return false;
  TH_EACH_NESTED_OP (op, function)
    if (!check_op(op))
      return false;
  return true;
}

static bool run(th_pass *pass, th_op *module) {
  (void)pass;
  TH_EACH_OP (op, th_op_body(module, 0))
    if (th_is_tensor_function(op) && !th_check_runnable(op))
      return false;
  return true;
}

const th_pass_def th_check_runnable_pass = {"hlo-check-runnable",
                                            "Refuse inlined, static HLO that no back end runs",
                                            .run = run, .anchor = "builtin.module"};
