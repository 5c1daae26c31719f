// A device finds its tile through tables of all devices' starts.
#include "distribute/tiling.h"

static th_table groups_along(th_context *context, const th_mesh *mesh, const th_axes *axes) {
  int width = th_axes_size(axes);
  return (th_table){th_mesh_groups(context, mesh, axes), (int)mesh->size / width, width};
}

const th_tiling *th_tiling_of(th_context *context, const th_sharding *sharding) {
  th_axes all = sharding->axes;
  for (int i = 0; i < sharding->unreduced.count; i++)
    all.at[all.count++] = sharding->unreduced.at[i];
  if (th_axes_size(&all) == 1)
    return NULL;
  th_tiling *tiling = th_context_allocate(context, 1, sizeof *tiling);
  th_table copies = groups_along(context, &sharding->mesh, &all);
  *tiling = (th_tiling){sharding->tiles, groups_along(context, &sharding->mesh, &sharding->axes),
                        groups_along(context, &sharding->mesh, &sharding->unreduced),
                        th_table_create(context, copies.width, copies.rows)};
  for (int i = 0; i < copies.rows * copies.width; i++)
    tiling->order.ids[i % copies.width * copies.rows + i / copies.width] = copies.ids[i];
  return tiling;
}

static int device_count(const th_tiling *tiling) {
  return tiling->order.rows * tiling->order.width;
}

bool th_tilings_equal(const th_tiling *a, const th_tiling *b) {
  return a == b ||
         (a && b && th_ints_equal(th_dims_ints(&a->tiles), th_dims_ints(&b->tiles)) &&
          a->terms.width == b->terms.width && device_count(a) == device_count(b) &&
          !memcmp(a->order.ids, b->order.ids, sizeof *a->order.ids * (size_t)device_count(a)));
}

th_type *th_tile_type(const th_tiling *tiling, th_type *whole) {
  if (!tiling)
    return whole;
  if (th_type_kind(whole) != TH_TYPE_TENSOR || !th_type_is_static(whole) ||
      th_type_rank(whole) != tiling->tiles.count || th_type_rank(whole) > TH_MAX_RANK / 2 - 1)
    return NULL;
  th_dims shape = th_dims_from(th_type_shape(whole));
  for (int i = 0; i < shape.count; i++) {
    if (shape.at[i] % tiling->tiles.at[i] || shape.at[i] > INT32_MAX)
      return NULL;
    shape.at[i] /= tiling->tiles.at[i];
  }
  return th_type_with_shape(whole, th_dims_ints(&shape));
}

// Each device's place in its row, divided by `step`, modulo `count`, times `factor`.
static th_value *look_up_place(th_builder *builder, th_table groups, int64_t step, int64_t count,
                               int64_t factor) {
  int total = groups.rows * groups.width;
  th_table places = th_table_create(th_builder_context(builder), 1, total);
  for (int i = 0; i < total; i++)
    places.ids[groups.ids[i]] = (int32_t)(i % groups.width / step % count * factor);
  return th_build_lookup(builder, places.ids, total);
}

th_value *th_build_tile(th_builder *builder, const th_tiling *tiling, th_value *whole) {
  th_type *type = th_tile_type(tiling, whole->type);
  th_dims steps = th_dims_strides(th_dims_ints(&tiling->tiles));
  th_value *starts[TH_MAX_RANK], *tile = whole;
  for (int i = 0; i < steps.count; i++)
    starts[i] = look_up_place(builder, tiling->holders, steps.at[i], tiling->tiles.at[i],
                              th_type_dim(type, i));
  if (type != whole->type)
    tile =
        th_hlo_dynamic_slice(builder, whole, (th_values){starts, steps.count}, th_type_shape(type));
  if (tiling->terms.width == 1)
    return tile;
  th_value *term = look_up_place(builder, tiling->terms, 1, tiling->terms.width, 1);
  return th_hlo_select(builder, th_hlo_compare(builder, TH_HLO_EQ, term, th_build_i32(builder, 0)),
                       tile, th_build_nothing(builder, type));
}

th_value *th_build_whole(th_builder *builder, th_op *op, const th_tiling *tiling, th_value *tile) {
  if (tiling->terms.width > 1)
    tile = th_build_reduction(builder, op, TH_ALL_REDUCE, tile, NULL, tiling->terms, NULL);
  if (tiling->holders.width == 1)
    return tile;
  th_ints shape = th_value_shape(tile);
  th_dims grid = th_dims_join(th_dims_ints(&tiling->tiles), shape, (th_ints){0}), order = {0},
          whole = {0};
  for (int i = 0; i < shape.count; i++) {
    th_dims_add(&order, i);
    th_dims_add(&order, shape.count + i);
    th_dims_add(&whole, tiling->tiles.at[i] * shape.at[i]);
  }
  th_value *tiles = th_hlo_reshape(builder, th_build_all_gather(builder, tile, tiling->holders),
                                   th_dims_ints(&grid));
  return th_hlo_reshape(builder, th_hlo_transpose(builder, tiles, th_dims_ints(&order)),
                        th_dims_ints(&whole));
}

th_attr *th_tiling_attr(th_context *context, const th_tiling *tiling) {
  if (!tiling)
    return NULL;
  th_dims shape = th_dims_join(th_dims_ints(&tiling->tiles),
                               TH_INTS(tiling->terms.width, tiling->order.width), (th_ints){0});
  return th_attr_get_dense(th_type_get_tensor(th_dims_ints(&shape), th_type_get_int(context, 32)),
                           tiling->order.ids,
                           sizeof *tiling->order.ids * (size_t)device_count(tiling));
}
