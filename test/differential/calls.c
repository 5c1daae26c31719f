// Steps with custom calls: of a target of our own, in any layouts, and of the checks.
#include "generator.h"

const char *call_text(generator *g, const char *target, const char *attributes) {
  return FORMAT(g, "{call_target_name = \"%s\"%s}", target, attributes);
}

// Each result is its operand backwards, as they lie in memory. The config is an element's size.
static const char *mirror(const th_call *call, void *data) {
  (void)data;
  int count = th_call_operand_count(call);
  for (int i = 0; i < count; i++) {
    int64_t size = th_call_config(call).at[i] - 'A';
    int64_t elements = th_ints_product(th_call_buffer_shape(call, i));
    char *from = th_call_buffer(call, i), *to = th_call_buffer(call, count + i);
    for (int64_t at = 0; at < elements; at++)
      memcpy(to + at * size, from + (elements - 1 - at) * size, (size_t)size);
  }
  return NULL;
}

void add_targets(th_options *options) { th_options_add_target(options, "mirror", mirror, NULL); }

static const char *random_layouts(generator *g, values tensors) {
  const char *text = "";
  for (int i = 0; i < tensors.count; i++) {
    th_dims order = random_permutation(g, tensors.at[i]->shape.count);
    text = FORMAT(g, "%s%sdense<%s> : tensor<%dxindex>", text, i ? ", " : "",
                  order.count ? list_text(g, order) : "", order.count);
  }
  return text;
}

static value *host_step(generator *g) {
  value *operands[3], *results[3];
  char sizes[4] = "";
  if (g->recipe->is_for_gpu)
    return NULL;
  int count = (int)between(g, 1, 3);
  for (int i = 0; i < count; i++) {
    value *x = operands[i] = pick(g, ANY, 0);
    results[i] = new_value(g, x->element,
                           pick_dims(x->shape, random_permutation(g, x->shape.count)), x->facts);
    sizes[i] = (char)('A' + th_type_size(x->element));
  }
  const char *attributes = FORMAT(g, ", backend_config = \"%s\"", sizes);
  if (chance(g, 70)) {
    const char *given = random_layouts(g, (values){operands, count});
    attributes = FORMAT(g, "%s, operand_layouts = [%s], result_layouts = [%s]", attributes, given,
                        random_layouts(g, (values){results, count}));
  } else if (count == 1 && results[0]->shape.count && wants_twin(g)) {
    value *plain = write_value(g, "custom_call", VALUES(operands[0]),
                               call_text(g, "mirror", attributes), results[0]);
    attributes = FORMAT(g, "%s, indices_of_shape_operands = dense<1> : tensor<1xi64>", attributes);
    return write_shorthand(g, plain, "custom_call",
                           VALUES(operands[0], sizes_operand(g, plain->shape)),
                           call_text(g, "mirror", attributes));
  }
  write_op(g, "custom_call", (values){operands, count}, call_text(g, "mirror", attributes),
           (values){results, count});
  for (int i = 0; i < count; i++)
    offer(g, results[i]);
  return NULL;
}

static value *check_step(generator *g) {
  value *x = pick(g, ANY, 0);
  value *y = reshape(g, reshape(g, x, (th_dims){{x->count}, 1}), x->shape);
  write_op(g, "custom_call", VALUES(x, y),
           call_text(g, "check.expect_eq", ", has_side_effect = true"), (values){0});
  return NULL;
}

const step call_steps[] = {{host_step, .weight = 8}, {check_step, .weight = 1}, {0}};
