// --pack-operands: rearranges an operand once where its kernel would gather the same elements again
// and again.
//
// - A product's right operand is packed now if it is a constant, and else ahead of the loops that
//   repeat the product without changing it.
// - A small input of a loop over tiles is transposed so that it runs along the tile's columns.
#include "ir/context.h"
#include "lower/kernels/product.h"
#include "lower/kernels/tiles.h"
#include "lower/passes.h"

typedef struct {
  th_arena arena;
  th_map written; // for each loop that has been asked about, the set of buffers that it writes
} packer;

// ---- Products

static const th_map *buffers_written_by(packer *pack, th_op *loop) {
  th_map *written = th_map_get(&pack->written, loop);
  if (written)
    return written;
  written = TH_NEW(&pack->arena, th_map);
  th_map_put(&pack->arena, &pack->written, loop, written);
  TH_EACH_NESTED_OP (op, loop) {
    int kind = th_op_kind(op);
    th_values targets = kind == TH_TINYHLO_FUSION ? th_fusion_outputs(op)
                        : kind == TH_TINYHLO_COPY || kind == TH_TINYHLO_STORE
                            ? (th_values){op->operands + 1, 1}
                            : (th_values){0};
    for (int i = 0; i < targets.count; i++)
      th_map_put_number(&pack->arena, written, th_view_buffer((th_view){.base = targets.at[i]}),
                        true);
  }
  return written;
}

// The outermost loop that repeats `op` in every round while the view stays the same, or NULL.
static th_op *outermost_loop(packer *pack, th_op *op, th_view view) {
  th_op *loop = NULL;
  for (th_op *parent; th_op_kind(parent = th_op_parent(op)) == TH_HLO_WHILE; op = loop = parent)
    if (op->block == th_value_block(view.base) ||
        th_map_get_number(buffers_written_by(pack, parent), th_view_buffer(view)))
      break;
  return loop;
}

static th_value *build_packed(packer *pack, th_layout *layout, const th_product *product) {
  th_builder *builder = layout->builder;
  th_view rhs = th_product_operand(&layout->kernel, 1);
  th_reach reach = th_view_reach(rhs);
  // Packing a broadcast would write it out.
  if (!product->packed_count || product->packed_count > 2 * (reach.highest - reach.lowest))
    return NULL;
  th_type *type = th_type_get_memref(TH_INTS(product->packed_count), rhs.element, NULL, NULL);
  if (th_view_is_of_constant(rhs))
    return th_derive_constant(builder, &(th_constant_job){product->pack, &product->packing, rhs,
                                                          TH_INTS(product->packed_count)});
  th_op *loop = product->packs_in_loops ? outermost_loop(pack, layout->kernel.fusion, rhs) : NULL;
  if (!loop)
    return NULL;
  th_builder_set_place(builder, th_before(loop));
  return TH_BUILD(builder, .kind = TH_TINYHLO_PACK,
                  .operands = TH_VALUES(th_view_build(builder, rhs)), .results = TH_TYPES(type));
}

static bool pack_product(packer *pack, th_layout *layout) {
  th_op *fusion = layout->kernel.fusion;
  const th_kernel_rule *rule = th_kernel_rule_of(&layout->kernel);
  th_product product;
  if (!rule || !rule->describe_product || !rule->describe_product(&layout->kernel, &product))
    return rule;
  th_value *packed = build_packed(pack, layout, &product);
  if (!packed)
    return true;
  th_value **operands = TH_NEW_ARRAY(&pack->arena, th_value *, fusion->operand_count + 1);
  memcpy(operands, fusion->operands, sizeof *operands * fusion->operand_count);
  operands[fusion->operand_count] = packed;
  th_op_set_operands(fusion, (th_values){operands, fusion->operand_count + 1});
  return true;
}

// ---- Tiles

static void transpose_input(th_layout *layout, const th_space *space, int index) {
  th_arena *arena = layout->kernel.arena;
  th_view view = layout->kernel.inputs.at[index];
  th_dims along = th_space_strides(space, view);
  if (along.at[space->cols] == 0 || along.at[space->cols] == 1 ||
      th_op_kind(th_value_op(view.base)) == TH_TINYHLO_IOTA)
    return;
  // A row value lacks axis 0.
  int first_axis = view.count < space->size.full_count;
  th_dims shape = {0}, strides = {0}, order = {0};
  int64_t distinct = 1;
  for (int i = space->axis_count - 1; i >= first_axis; i--) {
    if (i != space->cols)
      th_dims_add(&order, shape.count);
    th_dims_add(&shape, space->axes[i].size);
    th_dims_add(&strides, along.at[i]);
    distinct *= along.at[i] ? space->axes[i].size : 1;
  }
  if (distinct > view.count / TH_LEAST_REPEATS)
    return;
  th_dims_add(&order, space->axis_count - 1 - space->cols);
  th_dims back = th_dims_invert(th_dims_ints(&order));
  view = th_view_window(arena, view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
  view =
      th_view_compact(layout->builder, arena, th_view_transpose(arena, view, th_dims_ints(&order)),
                      shape.count, "copy along a tile");
  th_layout_replace(layout, index, th_view_transpose(arena, view, th_dims_ints(&back)));
}

static bool pack_kernel(th_layout *layout, void *data) {
  const th_kernel *kernel = &layout->kernel;
  if (th_is_product(kernel->op))
    return th_fusion_packed(kernel->fusion) || pack_product(data, layout);
  if (th_op_ints(kernel->fusion, "axes").count < 2)
    return true;
  th_space space;
  th_space_read(kernel->arena, kernel->fusion, &space);
  for (int i = 0; i < kernel->inputs.count; i++)
    transpose_input(layout, &space, i);
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  packer pack = {.arena = th_context_scratch(th_pass_context(pass))};
  bool is_done = th_visit_kernels(function, pack_kernel, &pack);
  th_arena_free(&pack.arena);
  return is_done;
}

const th_pass_def th_pack_operands_pass = {"pack-operands",
                                           "Rearrange operands that kernels read again and again",
                                           .run = run, .anchor = "func.func"};
