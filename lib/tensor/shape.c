// Types as XLA shapes. The only work is in a memref's layout: its strides, in rising order, give
// the minor-to-major order, provided that each is the product of the dimensions before it.
#include "tinyhlo/shape.h"

#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tensor/tensor.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

#include <inttypes.h>

struct th_xla_shape {
  th_context *context;
  th_xla_shape_class kind;
  th_type *element;
  th_ints dimensions, minor_to_major;
  th_xla_shape **members;
  int member_count;
};

th_xla_shape_class th_xla_shape_kind(th_xla_shape *shape) { return shape->kind; }
th_type *th_xla_shape_element(th_xla_shape *array) { return array->element; }
th_ints th_xla_shape_dimensions(th_xla_shape *array) { return array->dimensions; }
th_ints th_xla_shape_minor_to_major(th_xla_shape *array) { return array->minor_to_major; }
int th_xla_shape_member_count(th_xla_shape *tuple) { return tuple->member_count; }
th_xla_shape *th_xla_shape_member(th_xla_shape *tuple, int index) { return tuple->members[index]; }

// ---- Primitive types

static const char *const FLOAT_NAMES[] = {
    [TH_F64] = "f64",
    [TH_F32] = "f32",
    [TH_F16] = "f16",
    [TH_BF16] = "bf16",
    [TH_F8E3M4] = "f8e3m4",
    [TH_F8E4M3] = "f8e4m3",
    [TH_F8E4M3FN] = "f8e4m3fn",
    [TH_F8E4M3FNUZ] = "f8e4m3fnuz",
    [TH_F8E4M3B11FNUZ] = "f8e4m3b11fnuz",
    [TH_F8E5M2] = "f8e5m2",
    [TH_F8E5M2FNUZ] = "f8e5m2fnuz",
    [TH_F8E8M0FNU] = "f8e8m0fnu",
    [TH_F4E2M1FN] = "f4e2m1fn",
};

static const struct {
  int width;
  const char *as_signed, *as_unsigned;
} INTEGER_NAMES[] = {
    {1, "pred", "pred"}, {2, "s2", "u2"},    {4, "s4", "u4"},    {8, "s8", "u8"},
    {16, "s16", "u16"},  {32, "s32", "u32"}, {64, "s64", "u64"},
};

const char *th_xla_primitive_name(th_type *type) {
  switch (th_type_kind(type)) {
  case TH_TYPE_FLOAT: return FLOAT_NAMES[th_type_float_kind(type)];
  case TH_TYPE_COMPLEX:
    if (th_type_is_float(th_type_complex_part(type), TH_F32))
      return "c64";
    return th_type_is_float(th_type_complex_part(type), TH_F64) ? "c128" : NULL;
  case TH_TYPE_INTEGER:
    for (int i = 0; i < TH_COUNT(INTEGER_NAMES); i++)
      if (INTEGER_NAMES[i].width == th_type_width(type))
        return th_type_is_unsigned(type) ? INTEGER_NAMES[i].as_unsigned
                                         : INTEGER_NAMES[i].as_signed;
    return NULL;
  default: return NULL;
  }
}

// ---- Making shapes

static th_xla_shape *create_shape(th_context *context, th_xla_shape_class kind) {
  th_xla_shape *shape = TH_NEW(&context->arena, th_xla_shape);
  shape->context = context;
  shape->kind = kind;
  return shape;
}

static th_ints keep(th_context *context, th_ints ints) {
  return th_attr_ints(th_attr_get_ints(context, ints));
}

// Why there is no such array, or NULL.
static const char *array_fault(th_type *element, th_ints dimensions, th_ints minor_to_major) {
  th_context *context = th_type_context(element);
  if (!th_xla_primitive_name(element))
    return th_context_format(context, "%s is not one of XLA's primitive types",
                             th_type_str(element));
  if (dimensions.count > TH_MAX_RANK)
    return th_context_format(context, "it has more than %d dimensions", TH_MAX_RANK);
  for (int d = 0; d < dimensions.count; d++) {
    if (dimensions.at[d] < 0)
      return th_context_format(context, "dimension %d has no static size", d);
  }
  bool is_permutation = minor_to_major.count == dimensions.count;
  for (int d = 0; is_permutation && d < dimensions.count; d++)
    is_permutation = th_ints_find(minor_to_major, d) >= 0;
  if (minor_to_major.count && !is_permutation)
    return th_context_format(context, "the layout %s does not list each of %d dimensions once",
                             th_ints_str(context, minor_to_major), dimensions.count);
  return NULL;
}

th_xla_shape *th_xla_shape_create_array(th_type *element, th_ints dimensions,
                                        th_ints minor_to_major) {
  th_context *context = th_type_context(element);
  const char *fault = array_fault(element, dimensions, minor_to_major);
  if (fault) {
    th_error(context->unknown_location, "cannot make an XLA shape: %s", fault);
    return NULL;
  }
  th_dims row_major = {0};
  for (int d = dimensions.count - 1; d >= 0; d--)
    th_dims_add(&row_major, d);
  th_xla_shape *array = create_shape(context, TH_XLA_ARRAY);
  array->element = element;
  array->dimensions = keep(context, dimensions);
  array->minor_to_major =
      keep(context, minor_to_major.count ? minor_to_major : th_dims_ints(&row_major));
  return array;
}

// ---- Memref layouts

// Adds `scale` times the coefficient of each dimension in `expr` to its stride. Fails unless the
// coefficients are constants.
static bool add_strides(th_affine *expr, int64_t scale, th_dims *strides) {
  if (th_affine_is_symbolic(expr))
    return true;
  switch (th_affine_kind(expr)) {
  case TH_AFFINE_DIM: {
    int64_t *stride = &strides->at[th_affine_value(expr)];
    return th_checked_add(*stride, scale, stride);
  }
  case TH_AFFINE_ADD:
    return add_strides(th_affine_lhs(expr), scale, strides) &&
           add_strides(th_affine_rhs(expr), scale, strides);
  case TH_AFFINE_MUL:
    return th_affine_kind(th_affine_rhs(expr)) == TH_AFFINE_CONSTANT &&
           th_checked_multiply(scale, th_affine_value(th_affine_rhs(expr)), &scale) &&
           add_strides(th_affine_lhs(expr), scale, strides);
  default: return false;
  }
}

// A map with one result gives an element's place; one with more must permute the dimensions.
static bool find_strides(th_attr *layout, th_ints shape, th_dims *strides) {
  if (th_attr_is(layout, TH_ATTR_STRIDED)) {
    *strides = th_dims_from(th_attr_strides(layout));
    return strides->count == shape.count;
  }
  if (!th_attr_is(layout, TH_ATTR_AFFINE_MAP) || th_affine_map_dims(layout) != shape.count)
    return false;
  th_affines results = th_affine_map_results(layout);
  *strides = th_dims_filled(shape.count, 0);
  if (results.count == 1)
    return add_strides(results.at[0], 1, strides);
  int64_t stride = 1;
  for (int i = results.count - 1; i >= 0; i--) {
    if (th_affine_kind(results.at[i]) != TH_AFFINE_DIM)
      return false;
    int64_t d = th_affine_value(results.at[i]);
    strides->at[d] = stride;
    if (!th_checked_multiply(stride, shape.at[d], &stride))
      return false;
  }
  return true;
}

// Appends the memref's dimensions from minor to major. Returns why it cannot, or NULL.
static const char *add_layout_order(th_type *memref, th_dims *order) {
  th_context *context = th_type_context(memref);
  th_ints shape = th_type_shape(memref);
  th_dims strides;
  if (!find_strides(th_type_layout(memref), shape, &strides))
    return "its layout does not give each dimension a constant stride";

  int first = order->count;
  for (int d = 0; d < shape.count; d++) {
    int place = order->count++;
    for (; place > first && strides.at[order->at[place - 1]] > strides.at[d]; place--)
      order->at[place] = order->at[place - 1];
    order->at[place] = d;
  }
  int64_t dense_stride = 1;
  for (int i = first; i < order->count && th_type_count(memref) != 0; i++) {
    int d = (int)order->at[i];
    if (shape.at[d] != 1 && strides.at[d] == TH_DYNAMIC)
      return th_context_format(context, "dimension %d has no static stride", d);
    if (shape.at[d] != 1 && strides.at[d] != dense_stride)
      return th_context_format(context,
                               "dimension %d has stride %" PRId64 ", but a layout without "
                               "gaps or overlaps needs %" PRId64,
                               d, strides.at[d], dense_stride);
    if (!th_checked_multiply(dense_stride, shape.at[d], &dense_stride))
      return "it has too many elements";
  }
  return NULL;
}

// ---- From types

typedef struct {
  th_type *element;
  th_dims dimensions, minor_to_major;
} array_parts;

// Returns why the type is no array, or NULL. A memref's vectors become its last dimensions.
static const char *take_apart(th_type *type, array_parts *parts) {
  if (!th_type_is_shaped(type) && !th_type_width(type))
    return "only numbers, vectors, tensors, memrefs, tokens and tuples have one";
  if (th_type_is_shaped(type) && th_type_rank(type) < 0)
    return "it has no rank";
  parts->element = th_type_element(type);
  parts->dimensions = th_dims_from(th_type_shape(type));
  int rank = parts->dimensions.count;
  bool is_memref = th_type_kind(type) == TH_TYPE_MEMREF;
  if (is_memref && th_type_kind(parts->element) == TH_TYPE_VECTOR) {
    th_ints lanes = th_type_shape(parts->element);
    if (rank + lanes.count > TH_MAX_RANK)
      return "with those of its vectors, it has too many dimensions";
    for (int d = 0; d < lanes.count; d++)
      th_dims_add(&parts->dimensions, lanes.at[d]);
    parts->element = th_type_element(parts->element);
  }
  const char *fault = array_fault(parts->element, th_dims_ints(&parts->dimensions), (th_ints){0});
  if (fault || !is_memref || !th_type_layout(type))
    return fault;
  for (int d = parts->dimensions.count - 1; d >= rank; d--)
    th_dims_add(&parts->minor_to_major, d);
  return add_layout_order(type, &parts->minor_to_major);
}

th_xla_shape *th_xla_shape_from_type(th_type *type, th_attr *location,
                                     th_xla_representation *choose, void *data) {
  th_context *context = th_type_context(type);
  if (th_hlo_is_token(type))
    return create_shape(context, TH_XLA_TOKEN);
  if (th_type_kind(type) == TH_TYPE_TUPLE) {
    th_types members = th_type_tuple_elements(type);
    th_xla_shape *tuple = create_shape(context, TH_XLA_TUPLE);
    tuple->members = TH_NEW_ARRAY(&context->arena, th_xla_shape *, members.count);
    tuple->member_count = members.count;
    for (int i = 0; i < members.count; i++) {
      tuple->members[i] = th_xla_shape_from_type(members.at[i], location, choose, data);
      if (!tuple->members[i])
        return NULL;
    }
    return tuple;
  }

  array_parts parts = {0};
  const char *fault = take_apart(type, &parts);
  if (!fault) {
    th_xla_shape *array = th_xla_shape_create_array(parts.element, th_dims_ints(&parts.dimensions),
                                                    th_dims_ints(&parts.minor_to_major));
    th_xla_shape *chosen = choose ? choose(data, array) : array;
    if (chosen)
      return chosen;
    fault = "the caller's hook chose no representation for it";
  }
  th_error(location ? location : context->unknown_location, "%s has no XLA shape: %s",
           th_type_str(type), fault);
  return NULL;
}

// ---- Text

static void write_list(th_buffer *out, char open, th_ints ints, char close) {
  th_buffer_add_char(out, open);
  for (int i = 0; i < ints.count; i++) {
    th_buffer_add(out, i ? "," : "");
    th_buffer_add_int(out, ints.at[i]);
  }
  th_buffer_add_char(out, close);
}

static void write_shape(th_buffer *out, th_xla_shape *shape) {
  switch (shape->kind) {
  case TH_XLA_TOKEN: th_buffer_add(out, "token[]"); break;
  case TH_XLA_ARRAY:
    th_buffer_add(out, th_xla_primitive_name(shape->element));
    write_list(out, '[', shape->dimensions, ']');
    if (shape->dimensions.count)
      write_list(out, '{', shape->minor_to_major, '}');
    break;
  case TH_XLA_TUPLE:
    th_buffer_add_char(out, '(');
    for (int i = 0; i < shape->member_count; i++) {
      th_buffer_add(out, i ? ", " : "");
      write_shape(out, shape->members[i]);
    }
    th_buffer_add_char(out, ')');
    break;
  }
}

const char *th_xla_shape_str(th_xla_shape *shape) {
  th_buffer text = th_context_buffer(shape->context);
  write_shape(&text, shape);
  return th_context_keep(shape->context, &text);
}

static bool write_types(th_buffer *out, th_op *function, th_types types) {
  th_type *tuple = th_type_get_tuple(th_op_context(function), types);
  th_xla_shape *shape = th_xla_shape_from_type(tuple, th_op_report_loc(function), NULL, NULL);
  if (shape)
    write_shape(out, shape);
  return shape != NULL;
}

static bool write_signature(th_buffer *out, th_op *function) {
  th_type *type = th_attr_type(th_op_attr(function, "function_type"));
  th_buffer_add(out, th_attr_str(th_attr_get_symbol_ref(TH_ATTRS(th_symbol_name(function)))));
  if (!write_types(out, function, th_type_inputs(type)))
    return false;
  th_buffer_add(out, " -> ");
  if (!write_types(out, function, th_type_results(type)))
    return false;
  th_buffer_add_char(out, '\n');
  return true;
}

bool th_emit_shapes(th_op *root, th_writer *writer, void *data) {
  th_buffer out = th_context_buffer(th_op_context(root));
  bool is_complete = true;
  TH_EACH_NESTED_OP (op, root) {
    if (th_op_has_trait(op, TH_FUNCTION))
      is_complete &= write_signature(&out, op);
  }
  if (is_complete && out.size)
    writer(data, out.at, out.size);
  th_buffer_free(&out);
  return is_complete;
}
