// Locations as nodes. The first child is the file, the name or the metadata, or NULL; the others
// are locations. A file location's integers each pack a line and a column: the start, then the end
// if that is elsewhere.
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

th_attr *th_loc_create_point(th_attr *file, int line, int column) {
  th_node_key key = {TH_NODE_ATTR + TH_ATTR_LOCATION, TH_LOC_FILE, TH_INTS(pack(line, column)),
                     TH_CHILDREN(file)};
  return th_node_create(th_attr_context(file), &key);
}

th_attr *th_loc_get_name(th_attr *name, th_attr *child) {
  bool has_child = child && th_loc_kind(child) != TH_LOC_UNKNOWN;
  return TH_GET_ATTR(th_attr_context(name), TH_ATTR_LOCATION, .variant = TH_LOC_NAME,
                     .children = (th_attr *[]){name, child}, .child_count = 1 + has_child);
}

th_attr *th_loc_get_call_site(th_attr *callee, th_attr *caller) {
  return TH_GET_ATTR(th_attr_context(callee), TH_ATTR_LOCATION, .variant = TH_LOC_CALL_SITE,
                     TH_CHILDREN(NULL, callee, caller));
}

th_attr *th_loc_get_fused(th_context *context, th_attrs locations, th_attr *metadata) {
  th_attr **children = th_heap_allocate(&context->heap, sizeof *children * (locations.count + 1));
  children[0] = metadata;
  for (int i = 0; i < locations.count; i++)
    children[i + 1] = locations.at[i];
  th_attr *fused = TH_GET_ATTR(context, TH_ATTR_LOCATION, .variant = TH_LOC_FUSED,
                               .children = children, .child_count = locations.count + 1);
  th_heap_free(children);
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

// Locations share their parts, so each is searched only once.
static th_attr *find_file(th_arena *arena, th_map *searched, th_attr *location) {
  if (th_loc_kind(location) == TH_LOC_FILE)
    return location;
  th_attrs children = th_loc_children(location);
  th_attr *found = NULL;
  if (children.count && !th_map_entry(arena, searched, location)->number++)
    for (int i = 0; i < children.count && !found; i++)
      found = find_file(arena, searched, children.at[i]);
  return found;
}

th_position th_loc_position(th_attr *location) {
  th_arena arena = th_context_scratch(th_attr_context(location));
  th_attr *found = find_file(&arena, &(th_map){0}, location);
  th_arena_free(&arena);
  if (!found)
    return (th_position){0};
  th_ints ends = th_node_ints(found);
  int64_t start = ends.at[0], end = ends.at[ends.count - 1];
  return (th_position){th_node_child(found, 0), (int)(start >> 32), (int)start, (int)(end >> 32),
                       (int)end};
}
