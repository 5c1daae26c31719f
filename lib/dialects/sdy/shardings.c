// Each reader moves `*at` past what it reads.
#include "dialects/sdy/shardings.h"

#include "support/hash.h"
#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/op.h"

#include <stdlib.h>

enum { LARGEST_MESH = 1 << 20 };

// ---- Words

static bool take(const char **at, const char *word) {
  const char *start = *at + strspn(*at, " \t\r\n");
  bool is_there = th_starts_with(start, word);
  *at = is_there ? start + strlen(word) : *at;
  return is_there;
}

static bool take_number(const char **at, int64_t *number) {
  char *end;
  *number = strtoll(*at, &end, 10);
  bool is_valid = end != *at && *number >= 0 && *number <= LARGEST_MESH;
  *at = end;
  return is_valid;
}

static bool take_name(const char **at, th_text *name) {
  if (!take(at, "\""))
    return false;
  const char *start = *at - 1;
  while (**at && **at != '"')
    *at += **at == '\\' && (*at)[1] ? 2 : 1;
  *name = (th_text){start, (size_t)(*at + 1 - start)};
  return take(at, "\"");
}

static bool is_same(th_text a, th_text b) {
  return a.size == b.size && !memcmp(a.at, b.at, a.size);
}

static const char *text_of(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_OPAQUE) ? th_attr_opaque_text(attr).at : "";
}

// ---- Meshes

// A mesh of one device may name any.
static bool take_device_ids(const char **at, th_mesh *mesh) {
  int64_t count = 0, id;
  uint64_t sum = 0, expected = 0;
  mesh->device_ids = mesh->size > 1 ? *at : NULL;
  for (; !take(at, "]"); take(at, ",")) {
    if (!take_number(at, &id) || (mesh->size > 1 && id >= mesh->size))
      return false;
    sum += th_hash_word(0, (uint64_t)id); // the sums agree for a permutation
    expected += th_hash_word(0, (uint64_t)count++);
  }
  return mesh->size == 1 || (count == mesh->size && sum == expected);
}

// mesh ::= `<` `[` (name `=` size),* `]` (`,` `device_ids` `=` `[` number,* `]`)? `>`
static bool take_mesh(const char **at, th_mesh *mesh) {
  *mesh = (th_mesh){.size = 1};
  if (!take(at, "<") || !take(at, "["))
    return false;
  for (int64_t size; !take(at, "]"); take(at, ",")) {
    if (mesh->sizes.count == TH_MAX_RANK || !take_name(at, &mesh->names[mesh->sizes.count]) ||
        !take(at, "=") || !take_number(at, &size) || !size || (mesh->size *= size) > LARGEST_MESH)
      return false;
    th_dims_add(&mesh->sizes, size);
  }
  return (!take(at, ",") || (take(at, "device_ids") && take(at, "=") && take(at, "[") &&
                             take_device_ids(at, mesh))) &&
         take(at, ">");
}

bool th_read_mesh(th_attr *attr, th_mesh *mesh) {
  const char *at = text_of(attr);
  return take(&at, "#sdy.mesh") && take_mesh(&at, mesh);
}

static bool take_mesh_or_symbol(const char **at, th_op *from, th_mesh *mesh) {
  if (!take(at, "@"))
    return take(at, "mesh") && take_mesh(at, mesh);
  th_text name;
  if (take_name(at, &name)) {
    name = (th_text){name.at + 1, name.size - 2};
  } else {
    name = (th_text){*at, strcspn(*at, ", ")};
    *at += name.size;
  }
  th_op *definition = th_symbol_lookup(from, th_attr_get_text(th_op_context(from), name));
  return definition && th_read_mesh(th_op_attr(definition, "mesh"), mesh);
}

// ---- Axes

static bool is_clear_of(const th_axes *axes, int64_t stride, int64_t size) {
  for (int i = 0; i < axes->count; i++)
    if (axes->at[i].stride % (stride * size) && stride % (axes->at[i].stride * axes->at[i].size))
      return false;
  return true;
}

static bool add_axis(th_axes *axes, const th_mesh *mesh, th_text name, th_ints part) {
  int index = 0;
  while (index < mesh->sizes.count && !is_same(mesh->names[index], name))
    index++;
  if (index == mesh->sizes.count || (part.count && part.count != 2))
    return false;
  int64_t whole = mesh->sizes.at[index], before = part.count ? part.at[0] : 1,
          size = part.count ? part.at[1] : whole;
  if (before < 1 || size < 1 || whole % before || whole / before % size)
    return false;
  int64_t stride = th_dims_strides(th_dims_ints(&mesh->sizes)).at[index] * (whole / before / size);
  if (size == 1)
    return true;
  if (!is_clear_of(axes, stride, size))
    return false;
  axes->at[axes->count].stride = stride;
  axes->at[axes->count++].size = size;
  return true;
}

bool th_add_axis(th_axes *axes, const th_mesh *mesh, const char *name, th_ints part) {
  return add_axis(axes, mesh, th_text_of(name), part);
}

static bool is_listed(th_attr *manual_axes, th_text name) {
  const char *at = text_of(manual_axes);
  th_text listed;
  for (at += strcspn(at, "\""); take_name(&at, &listed); take(&at, ","))
    if (is_same(listed, name))
      return true;
  return false;
}

// axes ::= `{` (name (`:(` size `)` size)? | `?`),* `}`
static bool take_axes(const char **at, const th_mesh *mesh, th_attr *manual_axes, th_axes *axes) {
  if (!take(at, "{"))
    return false;
  for (; !take(at, "}"); take(at, ",")) {
    th_text name;
    int64_t part[2];
    if (take(at, "?"))
      continue;
    if (!take_name(at, &name))
      return false;
    bool is_part = take(at, ":");
    if (is_part &&
        !(take(at, "(") && take_number(at, part) && take(at, ")") && take_number(at, part + 1)))
      return false;
    if ((!manual_axes || is_listed(manual_axes, name)) &&
        !add_axis(axes, mesh, name, (th_ints){part, is_part ? 2 : 0}))
      return false;
  }
  return true;
}

int th_axes_size(const th_axes *axes) {
  int64_t size = 1;
  for (int i = 0; i < axes->count; i++)
    size *= axes->at[i].size;
  return (int)size;
}

int32_t *th_mesh_groups(th_context *context, const th_mesh *mesh, const th_axes *axes) {
  int32_t *groups = th_context_allocate(context, (size_t)mesh->size, sizeof *groups);
  int32_t *rows = th_context_allocate(context, (size_t)mesh->size, sizeof *rows),
          row_count = 0; // by their first place
  const char *at = mesh->device_ids;
  for (int64_t place = 0, id; place < mesh->size; place++) {
    int64_t first = place, column = 0;
    for (int i = 0; i < axes->count; i++) {
      int64_t coordinate = place / axes->at[i].stride % axes->at[i].size;
      first -= coordinate * axes->at[i].stride;
      column = column * axes->at[i].size + coordinate;
    }
    rows[place] = first == place ? row_count++ : rows[first];
    if (at && take_number(&at, &id))
      take(&at, ",");
    groups[rows[place] * th_axes_size(axes) + column] = (int32_t)(at ? id : place);
  }
  return groups;
}

// ---- Shardings

// sharding ::= `<` mesh `,` `[` (axes priority?),* `]` (`, replicated=` axes)? (`, unreduced=`
// axes)? `>`
static bool take_sharding(const char **at, th_op *from, th_attr *manual_axes,
                          th_sharding *sharding) {
  const th_mesh *mesh = &sharding->mesh;
  sharding->axes.count = sharding->tiles.count = sharding->unreduced.count = 0;
  if (!take(at, "<") || !take_mesh_or_symbol(at, from, &sharding->mesh) || !take(at, ",") ||
      !take(at, "["))
    return false;
  for (int64_t priority; !take(at, "]"); take(at, ",")) {
    int before = th_axes_size(&sharding->axes);
    if (sharding->tiles.count == TH_MAX_RANK ||
        !take_axes(at, mesh, manual_axes, &sharding->axes) ||
        (take(at, "p") && !take_number(at, &priority)))
      return false;
    th_dims_add(&sharding->tiles, th_axes_size(&sharding->axes) / before);
  }
  while (take(at, ",")) {
    bool is_unreduced = take(at, "unreduced");
    if ((!is_unreduced && !take(at, "replicated")) || !take(at, "=") ||
        !take_axes(at, mesh, manual_axes, is_unreduced ? &sharding->unreduced : &(th_axes){0}))
      return false;
  }
  for (int i = 0; i < sharding->unreduced.count; i++)
    if (!is_clear_of(&sharding->axes, sharding->unreduced.at[i].stride,
                     sharding->unreduced.at[i].size))
      return false;
  return take(at, ">");
}

// Moves past a sharding, without reading it.
static bool skip_sharding(const char **at) {
  th_text name;
  for (int depth = 0; **at;) {
    if (take_name(at, &name))
      continue;
    depth += (**at == '<') - (**at == '>');
    if (*(*at)++ == '>' && !depth)
      return true;
  }
  return false;
}

bool th_read_sharding(th_op *from, th_attr *attr, int index, th_attr *manual_axes,
                      th_sharding *sharding) {
  const char *at = text_of(attr);
  if (!take(&at, "#sdy.sharding") ||
      (take(&at, "_per_value") && !(take(&at, "<") && take(&at, "["))))
    return false;
  while (index--)
    if (!skip_sharding(&at) || !take(&at, ","))
      return false;
  return take_sharding(&at, from, manual_axes, sharding);
}
