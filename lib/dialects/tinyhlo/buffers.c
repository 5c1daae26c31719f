// Views in the IR: reading them from memrefs, building them, and checking the ops that make and
// copy them.
#include "dialects/tinyhlo/buffers.h"

#include "dialects/memref/memref.h"
#include "dialects/tinyhlo/fusion.h"
#include "dialects/tinyhlo/view.h"
#include "ir/context.h"
#include "ir/op.h"

#include <assert.h>
#include <math.h>

// ---- Reading

static th_view all_of(th_arena *arena, th_value *value) {
  th_type *type = th_value_type(value), *element = th_type_element(type);
  th_attr *layout = th_type_kind(type) == TH_TYPE_MEMREF ? th_type_layout(type) : NULL;
  if (!layout)
    return th_view_dense(arena, value, element, th_type_shape(type));
  return th_view_window(arena, (th_view){value, .element = element}, th_type_shape(type),
                        th_attr_strides(layout), 0);
}

th_view th_view_of(th_arena *arena, th_value *value) {
  th_view view = all_of(arena, value);
  th_op *op = th_value_op(value);
  if (th_op_kind(op) == TH_TINYHLO_VIEW) {
    view.base = th_op_operand(op, 0);
    view.offset = th_op_int(op, "offset", 0);
  }
  return view;
}

th_views th_views_of(th_arena *arena, th_values values) {
  th_views views = {TH_NEW_ARRAY(arena, th_view, values.count), values.count};
  for (int i = 0; i < values.count; i++)
    views.at[i] = th_view_of(arena, values.at[i]);
  return views;
}

th_value *th_view_buffer(th_view view) {
  th_value *buffer = view.base;
  for (th_op *op; th_op_kind(op = th_value_op(buffer)) == TH_TINYHLO_VIEW ||
                  th_op_kind(op) == TH_TINYHLO_DYNAMIC_VIEW;)
    buffer = th_op_operand(op, 0);
  return buffer;
}

const char *th_view_constant_element(th_view view) {
  th_op *op = th_value_op(view.base);
  if (th_op_kind(op) != TH_TINYHLO_CONSTANT || !th_view_is_splat(view))
    return NULL;
  return th_attr_data(th_op_attr(op, "value")).at + view.offset * th_type_size(view.element);
}

// ---- Building

th_type *th_view_type(th_view view) {
  th_attr *layout = th_view_is_row_major(view) ? NULL
                                               : th_attr_get_strided(th_type_context(view.element),
                                                                     th_view_strides(view), 0);
  return th_type_get_memref(view.shape, view.element, layout, NULL);
}

th_value *th_view_build(th_builder *builder, th_view view) {
  assert(th_op_kind(th_value_op(view.base)) != TH_TINYHLO_VIEW);
  th_type *type = th_view_type(view);
  if (!view.offset && type == th_value_type(view.base))
    return view.base;
  th_named_attr offset = {0};
  if (view.offset && view.count)
    offset = th_named("offset", th_attr_get_i64(th_builder_context(builder), view.offset));
  return TH_BUILD(builder, .kind = TH_TINYHLO_VIEW, .operands = TH_VALUES(view.base),
                  .results = TH_TYPES(type), .attrs = {&offset, offset.value != NULL});
}

th_view th_view_allocate(th_builder *builder, th_arena *arena, th_type *element, th_ints shape) {
  th_type *type = th_type_get_memref(shape, element, NULL, NULL);
  th_value *buffer = th_memref_allocate(builder, TH_MEMREF_ALLOC, type, (th_values){0}, 0);
  return th_view_dense(arena, buffer, element, shape);
}

void th_view_copy(th_builder *builder, th_view source, th_view target, const char *reason) {
  assert(th_ints_equal(source.shape, target.shape));
  if (!source.count)
    return;
  th_value *from = th_view_build(builder, source), *to = th_view_build(builder, target);
  th_attr *text = th_attr_get_string(th_builder_context(builder), reason);
  TH_BUILD_OP(builder, .kind = TH_TINYHLO_COPY, .operands = TH_VALUES(from, to),
              .attrs = TH_NAMED_ATTRS(th_named("reason", text)));
}

th_view th_view_compact(th_builder *builder, th_arena *arena, th_view view, int outer,
                        const char *reason) {
  th_dims shape = th_dims_from(view.shape);
  for (int i = 0; i < outer; i++)
    shape.at[i] = view.strides[i] ? shape.at[i] : 1;
  th_view distinct = th_view_window(arena, view, th_dims_ints(&shape), th_view_strides(view), 0);
  th_view copy = th_view_allocate(builder, arena, view.element, distinct.shape);
  th_view_copy(builder, distinct, copy, reason);
  return th_view_window(arena, copy, view.shape, th_view_strides(copy), 0);
}

// ---- Verifying

// So that no position in bytes can overflow.
#define LARGEST_REACH 0x1p56

bool th_is_buffer_type(th_type *type) {
  if (th_type_kind(type) != TH_TYPE_MEMREF || th_type_count(type) < 0 ||
      !th_type_size(th_type_element(type)) || th_type_memory_space(type))
    return false;
  th_attr *layout = th_type_layout(type);
  if (layout && (!th_attr_is(layout, TH_ATTR_STRIDED) || th_attr_offset(layout)))
    return false;
  double count = 1, reach = 0;
  for (int i = 0; i < th_type_rank(type); i++) {
    double size = (double)th_max(th_type_dim(type, i), 1);
    count *= size;
    reach += layout ? fabs((double)th_attr_strides(layout).at[i]) * size : 0;
  }
  return count <= LARGEST_REACH && reach <= LARGEST_REACH;
}

// The stride of a dimension of such a type, or 0 if the dimension has one element.
static int64_t stride_of(th_type *type, int dimension) {
  if (th_type_dim(type, dimension) <= 1)
    return 0;
  return th_type_layout(type) ? th_attr_strides(th_type_layout(type)).at[dimension]
                              : th_dims_strides(th_type_shape(type)).at[dimension];
}

// The bytes that it touches, from `lowest` up to `highest`.
static th_reach bytes_of(th_type *type, int64_t offset) {
  th_dims strides = {0};
  for (int i = 0; i < th_type_rank(type); i++)
    th_dims_add(&strides, stride_of(type, i));
  th_reach reach = th_view_reach((th_view){.shape = th_type_shape(type), .strides = strides.at});
  int64_t size = th_type_count(type) ? th_type_size(th_type_element(type)) : 0;
  return (th_reach){(offset + reach.lowest) * size, (offset + reach.highest + 1) * size};
}

static bool check_same_tensor(th_op *op, th_type *a, th_type *b) {
  return (th_type_element(a) == th_type_element(b) && th_type_rank(a) == th_type_rank(b) &&
          th_ints_equal(th_type_shape(a), th_type_shape(b))) ||
         th_op_error(op, "needs %s and %s to have one shape and element type", th_type_str(a),
                     th_type_str(b));
}

bool th_verify_writable(th_op *op, th_value *memref) {
  th_type *type = th_value_type(memref);
  int kind = th_op_kind(th_value_op(th_view_buffer((th_view){.base = memref})));
  if (kind == TH_TINYHLO_CONSTANT || kind == TH_TINYHLO_IOTA || kind == TH_TINYHLO_TO_BUFFER)
    return th_op_error(op, "cannot write to a constant");
  for (int i = 0; i < th_type_rank(type) && th_type_count(type); i++)
    if (th_type_dim(type, i) > 1 && !stride_of(type, i))
      return th_op_error(op, "cannot write to the broadcast %s", th_type_str(type));
  return true;
}

bool th_verify_buffer_constant(th_op *op) {
  th_attr *value = th_op_attr(op, "value");
  th_type *type = th_op_result_type(op, 0);
  if (!th_attr_is(value, TH_ATTR_DENSE))
    return th_op_error(op, "needs the elements of its value");
  if (!check_same_tensor(op, th_attr_type(value), type))
    return false;
  bool fits = th_attr_is_splat(value)
                  ? bytes_of(type, 0).lowest == 0 &&
                        bytes_of(type, 0).highest <= (int64_t)th_attr_data(value).size
                  : !th_type_layout(type);
  return fits || th_op_error(op, "must be row-major, or have strides of 0 for a splat");
}

bool th_verify_buffer_iota(th_op *op) {
  th_type *type = th_op_result_type(op, 0), *element = th_type_element(type);
  return (th_type_rank(type) == 1 && !th_type_layout(type) &&
          th_type_kind(element) == TH_TYPE_INTEGER &&
          (th_type_width(element) == 32 || th_type_width(element) == 64)) ||
         th_op_error(op, "must be a dense vector of 32- or 64-bit integers");
}

bool th_verify_view(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  int source = th_op_kind(th_value_op(th_op_operand(op, 0)));
  if (source == TH_TINYHLO_VIEW)
    return th_op_error(op, "must view the source of another view, not that view");
  if (th_type_element(from) != th_type_element(to) &&
      (source == TH_TINYHLO_DYNAMIC_VIEW || source == TH_TINYHLO_IOTA))
    return th_op_error(op, "can change the element type only of a whole, stored buffer");
  int64_t offset = th_op_int(op, "offset", 0);
  if (!th_type_count(to) && !offset)
    return true;
  bool is_inside = th_type_count(to) && fabs((double)offset) <= LARGEST_REACH &&
                   bytes_of(to, offset).lowest >= bytes_of(from, 0).lowest &&
                   bytes_of(to, offset).highest <= bytes_of(from, 0).highest;
  return is_inside || th_op_error(op, "reaches outside its source");
}

bool th_verify_dynamic_view(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  int rank = th_type_rank(from);
  if (th_type_rank(to) != rank || th_op_operands(op).count != 1 + rank)
    return th_op_error(op, "needs a start and a size for each of its source's %d dimensions", rank);
  bool fits = th_type_element(from) == th_type_element(to);
  for (int i = 0; i < rank; i++) {
    th_type *start = th_op_operand_type(op, 1 + i);
    if (th_type_rank(start) != 0 || th_type_kind(th_type_element(start)) != TH_TYPE_INTEGER)
      return th_op_error(op, "needs integer starts of rank 0, not %s", th_type_str(start));
    fits &=
        th_type_dim(to, i) <= th_type_dim(from, i) &&
        (th_type_dim(to, i) <= 1 || !th_type_count(to) || stride_of(to, i) == stride_of(from, i));
  }
  return fits ||
         th_op_error(op, "gives %s, which is no window of %s", th_type_str(to), th_type_str(from));
}

bool th_verify_copy(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_operand_type(op, 1);
  if (th_op_attr(op, "unless_same") && (th_type_layout(from) || th_type_layout(to)))
    return th_op_error(op, "can compare the addresses only of row-major buffers");
  return check_same_tensor(op, from, to) && th_verify_writable(op, th_op_operand(op, 1));
}

static bool check_tiny(th_op *op, th_type *tensor, th_type *memref) {
  return check_same_tensor(op, tensor, memref) &&
         (th_is_tiny(tensor) || th_op_error(op, "moves at most %d elements", TH_TINY_COUNT));
}

bool th_verify_to_buffer(th_op *op) {
  return check_tiny(op, th_op_operand_type(op, 0), th_op_result_type(op, 0)) &&
         (!th_type_layout(th_op_result_type(op, 0)) || th_op_error(op, "must be row-major"));
}

bool th_verify_load(th_op *op) {
  return check_tiny(op, th_op_result_type(op, 0), th_op_operand_type(op, 0));
}

bool th_verify_store(th_op *op) {
  return check_tiny(op, th_op_operand_type(op, 0), th_op_operand_type(op, 1)) &&
         th_verify_writable(op, th_op_operand(op, 1));
}

bool th_verify_pack(th_op *op) {
  return th_op_kind(th_value_only_user(th_op_result(op, 0))) == TH_TINYHLO_FUSION ||
         th_op_error(op, "must have one user, a fusion");
}
