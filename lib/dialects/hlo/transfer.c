// The ops that move tensors to or from a host or another process, or that do so asynchronously.
#include "dialects/hlo/family.h"

// ---- infeed, send and recv

// The results are tensors, then a token.
static bool check_received(th_op *op, const char *rule) {
  int count = th_op_results(op).count;
  bool fits = count > 0;
  for (int i = 0; i < count; i++)
    fits &= th_hlo_is_token(th_op_result_type(op, i)) == (i == count - 1);
  th_context *context = th_op_context(op);
  return fits || th_hlo_fail(op, rule, "must give tensors and then one token, not %s",
                             th_types_str(context, th_values_types(context, th_op_results(op))));
}

static bool is_integer_array(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_ARRAY) &&
         th_attr_ints(attr).count == th_attr_elements(attr).count;
}

static bool verify_infeed(th_op *op) {
  th_attr *layout = th_op_attr(op, "layout");
  if (!check_received(op, "infeed_c3"))
    return false;
  if (!layout)
    return true;
  th_attrs layouts = th_attr_elements(layout);
  int count = th_op_results(op).count - 1;
  bool fits = layouts.count == count;
  for (int i = 0; fits && i < count; i++)
    fits = is_integer_array(layouts.at[i]);
  return fits || th_op_error(op, "layout must hold %d arrays of integers, but is %s", count,
                             th_attr_str(layout));
}

enum { DEVICE_TO_DEVICE = 1, DEVICE_TO_HOST, HOST_TO_DEVICE };

static bool check_channel_type(th_op *op, const char *rule, int host_type) {
  bool has_host = th_op_int(op, "is_host_transfer", 0);
  int64_t type = th_hlo_int_field(th_op_attr(op, "channel_handle"), "type");
  int wanted = has_host ? host_type : DEVICE_TO_DEVICE;
  return type == wanted ||
         th_hlo_fail(op, rule, "the channel's type must be %d where is_host_transfer is %s, not %s",
                     wanted, has_host ? "true" : "false", th_hlo_number(op, type));
}

static bool verify_send(th_op *op) {
  return th_hlo_check_pairs(op, "send_c2", "send_c3") &&
         check_channel_type(op, "send_c5", DEVICE_TO_HOST);
}

static bool verify_recv(th_op *op) {
  return th_hlo_check_pairs(op, "recv_c2", "recv_c3") &&
         check_channel_type(op, "recv_c5", HOST_TO_DEVICE) && check_received(op, NULL);
}

// ---- async_start and async_done

static bool may_be_async(int kind) {
  switch (kind) {
  case TH_HLO_ALL_GATHER:
  case TH_HLO_ALL_REDUCE:
  case TH_HLO_ALL_TO_ALL:
  case TH_HLO_COLLECTIVE_BROADCAST:
  case TH_HLO_COLLECTIVE_PERMUTE:
  case TH_HLO_REDUCE_SCATTER:
  case TH_HLO_DYNAMIC_SLICE:
  case TH_HLO_DYNAMIC_UPDATE_SLICE:
  case TH_HLO_SLICE: return true;
  default: return false;
  }
}

static bool infer_start(th_op *op, th_inferred *results) {
  th_values returned = {0};
  if (!th_hlo_region_results(op, 0, &returned))
    return false;
  th_block *body = th_op_body(op, 0);
  th_op *inner = th_block_first(body);
  if (th_op_next(inner) != th_block_last(body) || returned.count != 1)
    return th_hlo_fail(op, "async_start_c1", "its body must be one op and a return of one value");
  if (!may_be_async(th_op_kind(inner)))
    return th_hlo_fail(op, "async_start_c2", "runs a collective or a slice, not '%s'",
                       th_op_name(inner));
  return th_hlo_check_types(op, "async_start_c3", "the body's arguments", th_block_arguments(body),
                            th_values_types(th_op_context(op), th_op_operands(op))) &&
         th_inferred_add(results,
                         th_hlo_future_type(th_op_dialect(op), th_value_type(returned.at[0])));
}

static bool infer_done(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_hlo_future_value(th_op_operand_type(op, 0)));
}

#define SENDS                                                                                      \
  .operands = "inputs*:any_tensor token:token", .results = "result:token",                         \
  .infer = th_hlo_infer_token
#define RECEIVES .operands = "token:token", .results = "results*:any_tensor_or_token"
#define CHANNEL "channel_handle:channel is_host_transfer?:bool source_target_pairs?:pairs"

static const th_op_def ops[] = {
    {"async_done", TH_HLO_ASYNC_DONE, 0, .operands = "operand:future", .results = "result:value",
     .infer = infer_done},
    {"async_start", TH_HLO_ASYNC_START, TH_SINGLE_BLOCK | TH_VERBATIM_REGIONS,
     .operands = "operands*:tensor", .results = "result:future", .regions = "body",
     .infer = infer_start},
    {"infeed", TH_HLO_INFEED, 0, RECEIVES, .attributes = "infeed_config?:string layout?:array",
     .verify = verify_infeed},
    {"outfeed", TH_HLO_OUTFEED, 0, SENDS, .attributes = "outfeed_config?:string"},
    {"recv", TH_HLO_RECV, 0, RECEIVES, .attributes = CHANNEL, .verify = verify_recv},
    {"send", TH_HLO_SEND, 0, SENDS, .attributes = CHANNEL, .verify = verify_send},
};

void th_hlo_add_transfer_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
