// Locations as nodes. The first child is the file, the name or the metadata, or NULL; the others
// are locations. A file location's integers each pack a line and a column: the start, then the end
// if that is elsewhere. The integer of a location with others inside says whether it holds a file.
#include "ir/attr.h"
#include "ir/context.h"

static int64_t pack(int line, int column) { return (int64_t)line << 32 | (uint32_t)column; }

th_attr *th_loc_get_unknown(th_context *context) { return context->unknown_location; }

th_attr *th_loc_get_file(th_position position) {
  int64_t ends[] = {pack(position.line, position.column),
                    pack(position.end_line, position.end_column)};
  return TH_GET_ATTR(th_attr_context(position.file), TH_ATTR_LOCATION, .variant = TH_LOC_FILE,
                     .ints = {ends, ends[0] == ends[1] ? 1 : 2}, TH_CHILDREN(position.file));
}

th_attr *th_loc_create_point(th_context *context, th_point point) {
  th_node_key key = {TH_NODE_ATTR + TH_ATTR_LOCATION, TH_LOC_FILE,
                     TH_INTS(pack(point.line, point.column)),
                     TH_CHILDREN(context->files.at[point.file - 1])};
  return th_node_create(context, &key);
}

int th_context_add_file(th_context *context, th_attr *name) {
  if (!context->files.count || TH_LAST(&context->files) != name)
    TH_PUSH(&context->arena, &context->files, name);
  return context->files.count;
}

bool th_loc_has_position(th_attr *location) {
  th_loc_class kind = th_loc_kind(location);
  return kind == TH_LOC_FILE || (kind != TH_LOC_UNKNOWN && th_node_ints(location).at[0]);
}

// `parts` are the label, which may be NULL, and the locations inside.
static th_attr *get_nested(th_context *context, th_loc_class kind, th_attrs parts) {
  bool has_position = false;
  for (int i = 1; i < parts.count; i++)
    has_position |= th_loc_has_position(parts.at[i]);
  return TH_GET_ATTR(context, TH_ATTR_LOCATION, .variant = kind, .ints = TH_INTS(has_position),
                     .children = parts.at, .child_count = parts.count);
}

th_attr *th_loc_get_name(th_attr *name, th_attr *child) {
  bool has_child = child && th_loc_kind(child) != TH_LOC_UNKNOWN;
  return get_nested(th_attr_context(name), TH_LOC_NAME,
                    has_child ? TH_ATTRS(name, child) : TH_ATTRS(name));
}

th_attr *th_loc_get_call_site(th_attr *callee, th_attr *caller) {
  return get_nested(th_attr_context(callee), TH_LOC_CALL_SITE, TH_ATTRS(NULL, callee, caller));
}

th_attr *th_loc_get_fused(th_context *context, th_attrs locations, th_attr *metadata) {
  th_attr **parts = th_heap_allocate(&context->heap, sizeof *parts * (locations.count + 1));
  parts[0] = metadata;
  for (int i = 0; i < locations.count; i++)
    parts[i + 1] = locations.at[i];
  th_attr *fused = get_nested(context, TH_LOC_FUSED, (th_attrs){parts, locations.count + 1});
  th_heap_free(parts);
  return fused;
}

th_loc_class th_loc_kind(th_attr *location) { return th_node_of(location)->variant; }

th_attrs th_loc_children(th_attr *location) {
  th_attrs all = th_attr_elements(location);
  return all.count ? (th_attrs){all.at + 1, all.count - 1} : all;
}

th_attr *th_loc_label(th_attr *location) {
  return th_loc_kind(location) > TH_LOC_FILE ? th_node_child(location, 0) : NULL;
}

// This leaves the context alone, since a failing call reports from its own thread.
th_position th_loc_position(th_attr *location) {
  if (!th_loc_has_position(location))
    return (th_position){0};
  while (th_loc_kind(location) != TH_LOC_FILE) {
    th_attr *const *child = th_loc_children(location).at;
    while (!th_loc_has_position(*child))
      child++;
    location = *child;
  }
  th_ints ends = th_node_ints(location);
  int64_t start = ends.at[0], end = ends.at[ends.count - 1];
  return (th_position){th_node_child(location, 0), (int)(start >> 32), (int)start, (int)(end >> 32),
                       (int)end};
}
