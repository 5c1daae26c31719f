// Types as nodes:
//
//   integer   variant: signedness   ints: width
//   float     variant: kind
//   complex                                            children: part
//   shaped    variant: is unranked  ints: dimensions   children: element, encoding or layout, space
//   tuple                                              children: elements
//   function                                           children: tuples of inputs and results
//   dialect's                       ints: dialect, def children: parameters
//   opaque                                             children: text
#include "ir/type.h"

#include "ir/node.h"
#include "ir/number.h"
#include "support/ints.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/dialect.h"

#define GET_TYPE(context, kind, ...)                                                               \
  ((th_type *)th_node_intern(context, &(th_node_key){.tag = TH_NODE_TYPE + (kind), __VA_ARGS__}))

th_type_class th_type_kind(th_type *type) { return th_node_of(type)->tag - TH_NODE_TYPE; }
th_context *th_type_context(th_type *type) { return th_node_of(type)->context; }

// ---- Scalars

th_type *th_type_get_none(th_context *context) { return GET_TYPE(context, TH_TYPE_NONE, ); }
th_type *th_type_get_index(th_context *context) { return GET_TYPE(context, TH_TYPE_INDEX, ); }

th_type *th_type_get_int(th_context *context, int width) {
  return th_type_get_integer(context, width, TH_SIGNLESS);
}

th_type *th_type_get_integer(th_context *context, int width, th_signedness signedness) {
  return GET_TYPE(context, TH_TYPE_INTEGER, .variant = signedness, .ints = TH_INTS(width));
}

th_type *th_type_get_float(th_context *context, th_float_kind kind) {
  return GET_TYPE(context, TH_TYPE_FLOAT, .variant = kind);
}

th_type *th_type_get_complex(th_type *part) {
  return GET_TYPE(th_type_context(part), TH_TYPE_COMPLEX, TH_CHILDREN(part));
}

th_signedness th_type_signedness(th_type *integer) { return th_node_of(integer)->variant; }
th_float_kind th_type_float_kind(th_type *float_type) { return th_node_of(float_type)->variant; }
th_type *th_type_complex_part(th_type *complex_type) { return th_node_child(complex_type, 0); }

bool th_type_is_int(th_type *type, int width) {
  return th_type_kind(type) == TH_TYPE_INTEGER && th_type_signedness(type) == TH_SIGNLESS &&
         th_type_width(type) == width;
}

bool th_type_is_unsigned(th_type *type) {
  return th_type_kind(type) == TH_TYPE_INTEGER && th_type_signedness(type) == TH_UNSIGNED;
}

bool th_type_is_float(th_type *type, th_float_kind kind) {
  return th_type_kind(type) == TH_TYPE_FLOAT && th_type_float_kind(type) == kind;
}

int th_type_width(th_type *type) {
  switch (th_type_kind(type)) {
  case TH_TYPE_INDEX: return 64;
  case TH_TYPE_INTEGER: return (int)th_node_of(type)->ints[0];
  case TH_TYPE_FLOAT: return th_float_infos[th_type_float_kind(type)].width;
  case TH_TYPE_COMPLEX: return 2 * th_type_width(th_type_complex_part(type));
  default: return 0;
  }
}

int th_type_size(th_type *type) {
  if (th_type_kind(type) == TH_TYPE_COMPLEX)
    return 2 * th_type_size(th_type_complex_part(type));
  int width = th_type_width(type), size = width > 0;
  while (8 * size < width)
    size *= 2;
  return size;
}

// ---- Shaped types

static th_type *get_shaped(th_type_class kind, bool is_unranked, th_ints shape, th_type *element,
                           th_attr *layout, th_attr *space) {
  return GET_TYPE(th_type_context(element), kind, .variant = is_unranked, .ints = shape,
                  TH_CHILDREN(element, layout, space));
}

th_type *th_type_get_tensor(th_ints shape, th_type *element) {
  return get_shaped(TH_TYPE_TENSOR, false, shape, element, NULL, NULL);
}

th_type *th_type_get_encoded_tensor(th_ints shape, th_type *element, th_attr *encoding) {
  return get_shaped(TH_TYPE_TENSOR, false, shape, element, encoding, NULL);
}

th_type *th_type_get_unranked_tensor(th_type *element) {
  return get_shaped(TH_TYPE_TENSOR, true, (th_ints){0}, element, NULL, NULL);
}

static bool is_identity_map(th_attr *layout, int rank) {
  if (!th_attr_is(layout, TH_ATTR_AFFINE_MAP) || th_affine_map_dims(layout) != rank)
    return false;
  th_affines results = th_affine_map_results(layout);
  for (int i = 0; i < results.count; i++)
    if (results.at[i] != th_affine_get_dim(th_attr_context(layout), i))
      return false;
  return results.count == rank;
}

// The default layout and memory space have one spelling each: NULL.
static th_attr *plain_space(th_attr *space) {
  return th_attr_is(space, TH_ATTR_INTEGER) && th_attr_integer(space) == 0 ? NULL : space;
}

th_type *th_type_get_memref(th_ints shape, th_type *element, th_attr *layout, th_attr *space) {
  return get_shaped(TH_TYPE_MEMREF, false, shape, element,
                    is_identity_map(layout, shape.count) ? NULL : layout, plain_space(space));
}

th_type *th_type_get_unranked_memref(th_type *element, th_attr *space) {
  return get_shaped(TH_TYPE_MEMREF, true, (th_ints){0}, element, NULL, plain_space(space));
}

th_type *th_type_get_scalable_vector(th_ints shape, th_type *element, th_ints scalable) {
  th_attr *dims = scalable.count ? th_attr_get_ints(th_type_context(element), scalable) : NULL;
  return get_shaped(TH_TYPE_VECTOR, false, shape, element, dims, NULL);
}

th_type *th_type_get_vector(th_ints shape, th_type *element) {
  return th_type_get_scalable_vector(shape, element, (th_ints){0});
}

th_ints th_type_scalable_dims(th_type *type) {
  return th_type_kind(type) == TH_TYPE_VECTOR ? th_attr_ints(th_node_child(type, 1)) : (th_ints){0};
}

th_type *th_type_with_element(th_type *type, th_type *element) {
  if (!th_type_is_shaped(type))
    return element;
  return get_shaped(th_type_kind(type), th_type_rank(type) < 0, th_type_shape(type), element,
                    th_node_child(type, 1), th_node_child(type, 2));
}

th_type *th_type_with_shape(th_type *shaped, th_ints shape) {
  return get_shaped(th_type_kind(shaped), false, shape, th_type_element(shaped), NULL,
                    th_node_child(shaped, 2));
}

bool th_type_is_shaped(th_type *type) {
  return th_type_kind(type) >= TH_TYPE_TENSOR && th_type_kind(type) <= TH_TYPE_VECTOR;
}

th_type *th_type_element(th_type *type) {
  return th_type_is_shaped(type) ? th_node_child(type, 0) : type;
}

int th_type_rank(th_type *type) {
  return th_type_is_shaped(type) && !th_node_of(type)->variant ? th_node_of(type)->int_count : -1;
}

th_ints th_type_shape(th_type *type) {
  return (th_ints){th_node_of(type)->ints,
                   th_type_is_shaped(type) ? th_node_of(type)->int_count : 0};
}

bool th_type_is_static(th_type *type) {
  return th_type_rank(type) >= 0 && th_ints_find(th_type_shape(type), TH_DYNAMIC) < 0;
}

int64_t th_type_count(th_type *type) {
  return th_type_rank(type) < 0 ? -1 : th_ints_product(th_type_shape(type));
}

int64_t th_type_dim(th_type *shaped, int dimension) { return th_node_of(shaped)->ints[dimension]; }
th_attr *th_type_encoding(th_type *tensor) { return th_node_child(tensor, 1); }
th_attr *th_type_layout(th_type *memref) { return th_node_child(memref, 1); }
th_attr *th_type_memory_space(th_type *memref) { return th_node_child(memref, 2); }

bool th_shapes_compatible(th_type *a, th_type *b) {
  if (th_type_is_shaped(a) != th_type_is_shaped(b))
    return false;
  if (th_type_rank(a) < 0 || th_type_rank(b) < 0)
    return true;
  th_ints left = th_type_shape(a), right = th_type_shape(b);
  for (int i = 0; left.count == right.count && i < left.count; i++)
    if (left.at[i] != right.at[i] && left.at[i] != TH_DYNAMIC && right.at[i] != TH_DYNAMIC)
      return false;
  return left.count == right.count &&
         th_ints_equal(th_type_scalable_dims(a), th_type_scalable_dims(b));
}

bool th_types_compatible(th_type *a, th_type *b) {
  if (a == b || th_type_kind(a) != th_type_kind(b))
    return a == b;
  if (th_type_kind(a) != TH_TYPE_TUPLE)
    return th_type_element(a) == th_type_element(b) && th_shapes_compatible(a, b);
  th_types left = th_type_tuple_elements(a), right = th_type_tuple_elements(b);
  for (int i = 0; left.count == right.count && i < left.count; i++)
    if (!th_types_compatible(left.at[i], right.at[i]))
      return false;
  return left.count == right.count;
}

// ---- Tuples and functions

th_type *th_type_get_tuple(th_context *context, th_types elements) {
  return GET_TYPE(context, TH_TYPE_TUPLE, .children = elements.at, .child_count = elements.count);
}

th_types th_type_tuple_elements(th_type *tuple) {
  return (th_types){th_node_children(tuple), th_node_of(tuple)->child_count};
}

typedef TH_VECTOR(th_type *) type_list;

static void add_leaves(th_arena *arena, type_list *leaves, th_types types) {
  for (int i = 0; i < types.count; i++) {
    if (th_type_kind(types.at[i]) == TH_TYPE_TUPLE)
      add_leaves(arena, leaves, th_type_tuple_elements(types.at[i]));
    else
      TH_PUSH(arena, leaves, types.at[i]);
  }
}

th_types th_types_flatten(th_arena *arena, th_types types) {
  type_list leaves = {0};
  add_leaves(arena, &leaves, types);
  return (th_types){leaves.at, leaves.count};
}

th_type *th_type_get_function(th_context *context, th_types inputs, th_types results) {
  return GET_TYPE(
      context, TH_TYPE_FUNCTION,
      TH_CHILDREN(th_type_get_tuple(context, inputs), th_type_get_tuple(context, results)));
}

th_types th_type_inputs(th_type *function) {
  return th_type_tuple_elements(th_node_child(function, 0));
}

th_types th_type_results(th_type *function) {
  return th_type_tuple_elements(th_node_child(function, 1));
}

// ---- Dialects' types

th_type *th_type_get_dialect(th_dialect *dialect, const th_type_def *def, th_attr *parameters) {
  return GET_TYPE(th_dialect_context(dialect), TH_TYPE_DIALECT,
                  .ints = TH_INTS((intptr_t)dialect, (intptr_t)def), TH_CHILDREN(parameters));
}

th_dialect *th_type_dialect(th_type *type) {
  return th_type_kind(type) == TH_TYPE_DIALECT ? (th_dialect *)th_node_of(type)->ints[0] : NULL;
}

const th_type_def *th_type_definition(th_type *type) {
  return th_type_dialect(type) ? (const th_type_def *)th_node_of(type)->ints[1] : NULL;
}

th_attr *th_type_parameters(th_type *type) {
  return th_type_dialect(type) ? th_node_child(type, 0) : NULL;
}

th_type *th_type_get_opaque(th_context *context, th_text text) {
  return GET_TYPE(context, TH_TYPE_OPAQUE, TH_CHILDREN(th_attr_get_text(context, text)));
}

th_text th_type_opaque_text(th_type *opaque) { return th_attr_text(th_node_child(opaque, 0)); }
