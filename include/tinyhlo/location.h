// Locations: attributes that say where an op came from. A place that the parser has noted by itself
// is not interned, so compare locations through th_loc_position.
#ifndef TINYHLO_LOCATION_H
#define TINYHLO_LOCATION_H

#include "base.h"

TH_BEGIN_API

typedef enum {
  TH_LOC_UNKNOWN,
  TH_LOC_FILE,      // "model.py":3:8, or a range
  TH_LOC_NAME,      // "relu"(child)
  TH_LOC_CALL_SITE, // callsite(callee at caller)
  TH_LOC_FUSED,     // fused<metadata>[a, b]
} th_loc_class;

// Lines and columns count from 1. A point ends where it starts.
typedef struct {
  th_attr *file; // a string
  int line, column, end_line, end_column;
} th_position;

th_attr *th_loc_get_unknown(th_context *context);
th_attr *th_loc_get_file(th_position position);
// `child` and `metadata` may be NULL.
th_attr *th_loc_get_name(th_attr *name, th_attr *child);
th_attr *th_loc_get_call_site(th_attr *callee, th_attr *caller);
th_attr *th_loc_get_fused(th_context *context, th_attrs locations, th_attr *metadata);

th_loc_class th_loc_kind(th_attr *location);
// The locations inside: a name's child if it has one, callee and caller, or all that are fused.
th_attrs th_loc_children(th_attr *location);
// The name of a name location or the metadata of a fused one, else NULL.
th_attr *th_loc_label(th_attr *location);
// The first place in a file that the location holds. Its `file` is NULL if there is none. This only
// reads, so a handler may call it on any thread.
th_position th_loc_position(th_attr *location);

TH_END_API

#endif
