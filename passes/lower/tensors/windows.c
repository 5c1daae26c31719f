// Reading and writing the elements that an update writes.
#include "lower/tensors/windows.h"

#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"

static bool only_adds_borders(th_op *pad) {
  th_ints low = th_op_ints(pad, "edge_padding_low"), high = th_op_ints(pad, "edge_padding_high");
  for (int i = 0; i < low.count; i++)
    if (low.at[i] < 0 || high.at[i] < 0)
      return false;
  return th_ints_all(th_op_ints(pad, "interior_padding"), 0);
}

bool th_has_window(th_op *op) {
  int kind = th_op_kind(op);
  if (kind != TH_HLO_DYNAMIC_UPDATE_SLICE && kind != TH_HLO_SCATTER && kind != TH_HLO_PAD)
    return false;
  if (op->result_count != 1 || th_type_count(op->results[0]->type) <= 0 ||
      th_type_count(th_window_type(op)) <= 0)
    return false;
  return kind == TH_HLO_PAD ? only_adds_borders(op)
                            : op->operands[0]->type == op->results[0]->type && th_op_is_pure(op);
}

th_value *th_window_contents(th_op *update) {
  int kind = th_op_kind(update);
  return update->operands[kind == TH_HLO_PAD ? 0 : kind == TH_HLO_SCATTER ? 2 : 1];
}

th_type *th_window_type(th_op *update) { return th_window_contents(update)->type; }

static th_values starts_of(th_builder *builder, th_op *update, th_value **room) {
  if (th_op_kind(update) != TH_HLO_PAD)
    return (th_values){update->operands + 2, update->operand_count - 2};
  th_ints low = th_op_ints(update, "edge_padding_low");
  th_type *type = th_type_get_tensor((th_ints){0}, th_type_get_int(th_op_context(update), 64));
  for (int i = 0; i < low.count; i++)
    room[i] = th_hlo_splat(builder, type, (double)low.at[i]);
  return (th_values){room, low.count};
}

th_dims th_scatter_window_sizes(th_op *scatter) {
  th_dims sizes = th_window_dimensions(scatter);
  for (int i = 0; i < sizes.count; i++)
    sizes.at[i] = sizes.at[i] < 0 ? 1 : th_type_dim(th_window_type(scatter), (int)sizes.at[i]);
  return sizes;
}

// Where a scatter drops a window, a gather reads another. Writing that back drops it again.
static th_value *gather_window(th_builder *builder, th_op *scatter, th_value *tensor) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(scatter);
  th_dims sizes = th_scatter_window_sizes(scatter);
  return th_hlo_gather(builder, tensor, scatter->operands[1], &dims, th_dims_ints(&sizes));
}

th_value *th_read_window(th_builder *builder, th_op *update, th_value *tensor) {
  th_value *room[TH_MAX_RANK];
  if (th_op_kind(update) == TH_HLO_SCATTER)
    return gather_window(builder, update, tensor);
  return th_hlo_dynamic_slice(builder, tensor, starts_of(builder, update, room),
                              th_type_shape(th_window_type(update)));
}

th_value *th_write_window(th_builder *builder, th_op *update, th_value *tensor,
                          th_value *contents) {
  th_value *room[TH_MAX_RANK];
  if (th_op_kind(update) != TH_HLO_SCATTER)
    return th_hlo_dynamic_update_slice(builder, tensor, contents, starts_of(builder, update, room));
  th_context *context = th_op_context(update);
  th_type *scalar = th_type_with_shape(tensor->type, (th_ints){0});
  th_block *body = th_block_create(context, TH_TYPES(scalar, scalar));
  th_place place = th_builder_set_place(builder, th_at_end(body));
  th_hlo_return(builder, TH_VALUES(body->arguments.at[1]));
  th_builder_set_place(builder, place);
  return TH_BUILD(builder, .name = th_op_name(update), .attrs = th_op_attrs(update),
                  .operands = TH_VALUES(tensor, update->operands[1], contents),
                  .results = TH_TYPES(tensor->type),
                  .regions = TH_REGIONS(th_region_create(context, body)));
}

th_value *th_repeat_update(th_builder *builder, th_op *update, th_value *tensor) {
  if (th_op_kind(update) == TH_HLO_PAD)
    return th_write_window(builder, update, tensor, update->operands[0]);
  th_op *repeated = th_op_clone(builder, update, NULL);
  th_op_set_operand(repeated, 0, tensor);
  return repeated->results[0];
}
