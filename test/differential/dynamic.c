// Dynamic shapes. The generator knows every size, but a dynamic program's text hides some of them,
// and hands others to ops as operands. All follow from the shapes of the arguments.
#include "generator.h"

void hide_sizes(generator *g, value *x) {
  if (!g->is_dynamic || g->is_plain || th_type_kind(x->type) != TH_TYPE_TENSOR)
    return;
  th_dims shape = x->shape;
  for (int d = 0; d < shape.count; d++)
    shape.at[d] = scramble(x->identity + d + 1) % 2 ? TH_DYNAMIC : shape.at[d];
  x->stated = th_type_get_tensor(INTS(shape), x->element);
}

bool wants_twin(generator *g) { return g->is_dynamic && chance(g, 50); }

// Asking for a size is no use of the elements, so the value can still become a result.
static value *size_of(generator *g, value *x, int dimension) {
  bool was_used = x->is_used;
  value *plain = constant(g, element_named(g, "i32"), (th_dims){0}, (double)x->shape.at[dimension]);
  value *size = write_shorthand(g, plain, "get_dimension_size", VALUES(x),
                                FORMAT(g, "{dimension = %d}", dimension));
  x->is_used = was_used;
  return size;
}

static value *size_scalar(generator *g, int64_t size) {
  th_type *element = element_named(g, "i32");
  value *model = g->pool.count > g->first_visible ? TH_LAST(&g->pool) : NULL;
  if (chance(g, 50) || !model || !model->shape.count)
    return constant(g, element, (th_dims){0}, (double)size);
  int dimension = (int)between(g, 0, model->shape.count - 1);
  value *known = size_of(g, model, dimension);
  return binary_op(g, "add", known,
                   constant_like(g, known, (double)(size - model->shape.at[dimension])));
}

// The tensors of sizes have static shapes themselves.
static value *list_operand(generator *g, th_dims sizes, th_dims shape) {
  value *parts[TH_MAX_RANK];
  g->is_dynamic = false;
  for (int i = 0; i < sizes.count; i++)
    parts[i] = reshape(g, size_scalar(g, sizes.at[i]), (th_dims){{1}, 1});
  value *list = reshape(g, concatenate(g, (values){parts, sizes.count}, 0), shape);
  g->is_dynamic = true;
  return list;
}

value *sizes_operand(generator *g, th_dims sizes) {
  return list_operand(g, sizes, (th_dims){{sizes.count}, 1});
}

value *padding_operand(generator *g, th_dims low, th_dims high) {
  th_dims pairs = {0};
  for (int d = 0; d < low.count; d++) {
    th_dims_add(&pairs, low.at[d]);
    th_dims_add(&pairs, high.at[d]);
  }
  return list_operand(g, pairs, (th_dims){{low.count, 2}, 2});
}

// ---- Steps

static value *assertion_step(generator *g) {
  value *x = pick(g, ANY, 1), *size = size_of(g, x, 0);
  value *holds = compare(g, "EQ", size, constant_like(g, size, (double)x->shape.at[0]));
  write_op(g, "custom_call", VALUES(holds, size),
           call_text(g, "shape_assertion", ", has_side_effect = true, error_message = \"{0}\""),
           (values){0});
  return size;
}

static value *cut_step(generator *g) {
  value *x = pick(g, ANY, 1);
  int dimension = (int)between(g, 0, x->shape.count - 1);
  int64_t size = between(g, 0, x->shape.at[dimension]);
  value *plain = slice_along(g, x, dimension, 0, size, 1);
  return write_shorthand(g, plain, "set_dimension_size", VALUES(x, size_scalar(g, size)),
                         FORMAT(g, "{dimension = %d}", dimension));
}

const step dynamic_steps[] = {{assertion_step, .weight = 2}, {cut_step, .weight = 2}, {0}};
