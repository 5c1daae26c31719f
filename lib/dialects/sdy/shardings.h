// What sdy's meshes and shardings say. They are kept as text, which this reads.
//
//   #sdy.mesh<["x"=2, "y"=4], device_ids=[...]>
//   #sdy.sharding<@mesh, [{"x"}, {"y":(1)2, ?}], unreduced={"y":(2)2}>
#ifndef TINYHLO_DIALECTS_SDY_SHARDINGS_H
#define TINYHLO_DIALECTS_SDY_SHARDINGS_H

#include "support/ints.h"

// Its devices form a row-major grid, with a dimension for each axis.
typedef struct {
  th_text names[TH_MAX_RANK]; // in their quotes
  th_dims sizes;
  int64_t size;
  const char *device_ids; // the text of their list, or NULL for 0, 1, 2, ...
} th_mesh;

// Axes of a mesh or parts of them, from major to minor. A place in the grid has the coordinate
// place / stride % size along each. None has the size 1, and no two overlap.
typedef struct {
  struct {
    int64_t stride, size;
  } at[2 * TH_MAX_RANK];
  int count;
} th_axes;

typedef struct {
  th_mesh mesh;
  th_axes axes;  // of all dimensions, in order
  th_dims tiles; // into how many they cut each dimension
  th_axes unreduced;
} th_sharding;

// Each fails, without an error, on what it cannot read. `attr` may be NULL.
bool th_read_mesh(th_attr *attr, th_mesh *mesh);
// Sharding `index` of a #sdy.sharding_per_value, or for 0 a #sdy.sharding. Unless `manual_axes` is
// NULL, the axes that it does not list are left out. The mesh's symbol is looked up from `from`.
bool th_read_sharding(th_op *from, th_attr *attr, int index, th_attr *manual_axes,
                      th_sharding *sharding);
// `name` has its quotes. `part` is empty, or the size that comes before a sub-axis and its own.
bool th_add_axis(th_axes *axes, const th_mesh *mesh, const char *name, th_ints part);

int th_axes_size(const th_axes *axes);
// All devices, in rows that go along the axes. The list lasts as long as the context.
int32_t *th_mesh_groups(th_context *context, const th_mesh *mesh, const th_axes *axes);

#endif
