// --hlo-slice-scatters: in a loop, a scatter of one window becomes an update of a slice, which
// takes no descriptor, and which a fusion can write. JAX writes `a.at[i].add(row)` so.
//
//   scatter(a, i, u)   =>   if (inside) { update_slice(a, slice(a, i) + u, i) } else { a }
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"
#include "lower/tensors/passes.h"
#include "lower/tensors/windows.h"
#include "tinyhlo/pattern.h"

// Fills `starts`, and returns whether a window of `sizes` that starts there is inside.
static th_value *find_starts(th_builder *builder, th_op *scatter, th_ints sizes,
                             th_value **starts) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(scatter);
  th_type *i64 = th_type_get_int(th_op_context(scatter), 64);
  th_type *scalar = th_type_get_tensor((th_ints){0}, i64);
  th_value *vector =
      th_hlo_reshape(builder, scatter->operands[1], TH_INTS(dims.start_index_map.count));
  th_value *zero = th_hlo_splat(builder, scalar, 0), *is_inside = NULL;
  for (int i = 0; i < sizes.count; i++)
    starts[i] = zero;
  for (int i = 0; i < dims.start_index_map.count; i++) {
    int dimension = (int)dims.start_index_map.at[i];
    int64_t last = th_type_dim(scatter->results[0]->type, dimension) - sizes.at[dimension];
    th_value *start = th_hlo_slice(builder, vector, TH_INTS(i), TH_INTS(i + 1), TH_INTS(1));
    start = th_hlo_convert(builder, th_hlo_reshape(builder, start, (th_ints){0}), i64);
    th_value *fits = th_hlo_binary(
        builder, TH_HLO_AND, th_hlo_compare(builder, TH_HLO_GE, start, zero),
        th_hlo_compare(builder, TH_HLO_LE, start, th_hlo_splat(builder, scalar, (double)last)));
    is_inside = is_inside ? th_hlo_binary(builder, TH_HLO_AND, is_inside, fits) : fits;
    starts[dimension] = start;
  }
  return is_inside;
}

// `combiner` is 0 to replace.
static void slice_scatter(th_builder *builder, th_op *scatter, th_ints sizes, int combiner) {
  th_context *context = th_op_context(scatter);
  th_value *tensor = scatter->operands[0], *room[TH_MAX_RANK];
  th_builder_stand_in(builder, scatter);
  th_value *is_inside = find_starts(builder, scatter, sizes, room);
  th_values starts = {room, sizes.count};

  th_block *then = th_block_create(context, (th_types){0});
  th_builder_set_place(builder, th_at_end(then));
  th_value *window = th_hlo_reshape(builder, scatter->operands[2], sizes);
  if (combiner)
    window = th_hlo_binary(builder, combiner, th_hlo_dynamic_slice(builder, tensor, starts, sizes),
                           window);
  th_hlo_return(builder, TH_VALUES(th_hlo_dynamic_update_slice(builder, tensor, window, starts)));

  th_block *otherwise = th_block_create(context, (th_types){0});
  th_builder_set_place(builder, th_at_end(otherwise));
  th_hlo_return(builder, TH_VALUES(tensor));

  th_builder_stand_in(builder, scatter);
  th_replace(scatter, TH_BUILD(builder, .kind = TH_HLO_IF, .operands = TH_VALUES(is_inside),
                               .results = TH_TYPES(tensor->type),
                               .regions = TH_REGIONS(th_region_create(context, then),
                                                     th_region_create(context, otherwise))));
}

// Scalar code makes a tiny window's updates as quickly.
static void slice_if_single(th_builder *builder, th_op *scatter) {
  if (!th_has_window(scatter) || th_is_tiny(th_window_type(scatter)))
    return;
  th_dims sizes = th_scatter_window_sizes(scatter);
  th_block *body = th_op_body(scatter, 0);
  bool replaces = body->last->operands[0] == body->arguments.at[1];
  int combiner = replaces ? 0 : th_hlo_region_kind(th_block_region(body));
  if (th_ints_product(th_dims_ints(&sizes)) == th_type_count(th_window_type(scatter)) &&
      th_hlo_gather_dims_of(scatter).start_index_map.count && (replaces || combiner) &&
      th_value_element(body->arguments.at[0]) == th_value_element(scatter->results[0]))
    slice_scatter(builder, scatter, th_dims_ints(&sizes), combiner);
}

// Elsewhere the kernel's cost is paid once, and its call compiles sooner.
static bool is_in_loop(th_op *op) {
  while (op && th_op_kind(op) != TH_HLO_WHILE)
    op = th_op_parent(op);
  return op;
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (th_op *op = th_op_next_nested(function, function), *next; op; op = next) {
    bool is_scatter = th_op_kind(op) == TH_HLO_SCATTER;
    next = is_scatter ? th_op_next(op) : th_op_next_nested(op, function);
    if (is_scatter && is_in_loop(op))
      slice_if_single(builder, op);
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_slice_scatters_pass = {
    "hlo-slice-scatters", "Turn a scatter of one window into an update of a slice", .run = run,
    .anchor = "func.func"};
