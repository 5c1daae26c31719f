// How a tensor lies on the devices, and the code that cuts it up or puts it together.
#ifndef TINYHLO_PASSES_DISTRIBUTE_TILING_H
#define TINYHLO_PASSES_DISTRIBUTE_TILING_H

#include "dialects/sdy/shardings.h"
#include "distribute/exchanges.h"

// The tensor is a grid of *tiles*, of which each device has one. Where it is *unreduced*, a tile is
// the sum of several devices' terms.
typedef struct {
  th_dims tiles;    // how many along each dimension
  th_table holders; // a row for each set of devices that have all tiles, in row-major order
  th_table terms;   // a row for each set whose terms make one tile
  th_table order;   // the devices by their tile, then their term, then their copy
} th_tiling;

// NULL stands for a tensor that is whole on every device.
const th_tiling *th_tiling_of(th_context *context, const th_sharding *sharding);
bool th_tilings_equal(const th_tiling *a, const th_tiling *b);
// NULL unless the tiles divide the tensor.
th_type *th_tile_type(const th_tiling *tiling, th_type *whole);

// This device's tile, and the reverse, which needs every device.
th_value *th_build_tile(th_builder *builder, const th_tiling *tiling, th_value *whole);
th_value *th_build_whole(th_builder *builder, th_op *op, const th_tiling *tiling, th_value *tile);

// For --hlo-partition's shards: a tensor of the devices in their order, whose shape is the tiles
// and then the numbers of terms and of copies.
th_attr *th_tiling_attr(th_context *context, const th_tiling *tiling);

#endif
