// Types, attributes and affine expressions are all nodes: a tag, some integers, some pointers, and
// for a string some bytes. One table interns them all.
#ifndef TINYHLO_IR_NODE_H
#define TINYHLO_IR_NODE_H

#include "tinyhlo/base.h"

// A tag is one of these plus the th_type_class, th_attr_class or th_affine_class.
enum { TH_NODE_TYPE = 0, TH_NODE_ATTR = 32, TH_NODE_AFFINE = 64 };

typedef struct {
  th_context *context;
  int16_t tag;
  int16_t variant; // a float's kind, an integer's signedness, a location's class
  int32_t depth;   // the longest chain of nodes below this one
  int32_t int_count, child_count;
  int64_t ints[]; // then the children, then the bytes
} th_node;

// What to intern. Children are nodes or NULL; a pointer to anything else goes among the integers.
typedef struct {
  int tag, variant;
  th_ints ints;
  const void *children; // an array of pointers to nodes
  int child_count;
  th_text bytes; // if there are any, the only integer is their number
} th_node_key;

#define TH_CHILDREN(...)                                                                           \
  .children = (void *[]){__VA_ARGS__}, .child_count = TH_COUNT(((void *[]){__VA_ARGS__}))

void *th_node_intern(th_context *context, const th_node_key *key);
// A node that is equal to no other, for a caller who knows that it would be new.
void *th_node_create(th_context *context, const th_node_key *key);

// These take a type, an attribute or an affine expression.
static inline const th_node *th_node_of(const void *handle) { return handle; }
static inline th_ints th_node_ints(const void *handle) {
  return (th_ints){th_node_of(handle)->ints, th_node_of(handle)->int_count};
}
static inline const void *th_node_children(const void *handle) {
  return th_node_of(handle)->ints + th_node_of(handle)->int_count;
}
static inline void *th_node_child(const void *handle, int index) {
  return ((void *const *)th_node_children(handle))[index];
}

#endif
