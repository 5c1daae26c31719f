// What the library's own files know of attributes beyond the public header.
#ifndef TINYHLO_IR_ATTR_H
#define TINYHLO_IR_ATTR_H

#include "ir/node.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"

#define TH_GET_ATTR(context, kind, ...)                                                            \
  ((th_attr *)th_node_intern(context, &(th_node_key){.tag = TH_NODE_ATTR + (kind), __VA_ARGS__}))

// `dictionary`, which may be NULL, with the entry in place of any of its name.
th_attr *th_attr_with_entry(th_context *context, th_attr *dictionary, th_named_attr entry);

// The integers of a dense attribute that refers to shared bytes; see sharing.h. Others have none.
enum { TH_DENSE_SIZE, TH_DENSE_ADDRESS, TH_DENSE_MEMORY };

// The same dense attribute, but written as `dense_resource<name>`.
th_attr *th_attr_get_resource(th_attr *dense, th_attr *name);
// A string, or NULL if the dense attribute is not a resource.
th_attr *th_attr_resource_name(th_attr *dense);

// A place in a text that has been parsed. It is a third as large as a location.
typedef struct {
  int file; // as th_context_add_file numbers them, or 0 for no place
  int line, column;
} th_point;

int th_context_add_file(th_context *context, th_attr *name);
// The location is not interned, since nothing else starts there.
th_attr *th_loc_create_point(th_context *context, th_point point);
bool th_loc_has_position(th_attr *location);

#endif
