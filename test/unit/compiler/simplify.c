// Random programs must give the same bits on the evaluator before and after --algebraic-simplify.
// Their inputs are small whole numbers, so that no order of summing rounds differently.
#include "interp/interp.h"
#include "ir/context.h"
#include "support/ints.h"
#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <stdio.h>

enum { BATCHES = 8, PROGRAMS_EACH = 250, RANK = 3, MOST_ELEMENTS = 400 };

typedef struct {
  uint64_t state;
  th_context *context;
  th_builder *builder;
  th_block *body;
} generator;

typedef th_value *step(generator *random, th_value *value);

static int64_t pick(generator *random, int64_t least, int64_t most) {
  random->state = th_hash_word(random->state, 0x2545f491);
  return least + (int64_t)((random->state >> 8) % (uint64_t)(most - least + 1));
}

static bool one_in(generator *random, int odds) { return pick(random, 1, odds) == 1; }

static th_dims pick_dims(generator *random, int count, int64_t least, int64_t most) {
  th_dims dims = {.count = count};
  for (int i = 0; i < count; i++)
    dims.at[i] = pick(random, least, most);
  return dims;
}

// Mostly `usual` throughout, since the rules decline the rest.
static th_dims pick_rarely(generator *random, int count, int64_t usual, int64_t most) {
  return pick_dims(random, count, usual, one_in(random, 6) ? most : usual);
}

static th_dims pick_edges(generator *random, int count) {
  return pick_dims(random, count, one_in(random, 5) ? -1 : 0, 2);
}

static th_dims pick_order(generator *random, int count) {
  th_dims order = th_dims_iota(count);
  for (int i = 1; i < count; i++) {
    int64_t other = pick(random, 0, i);
    order.at[i] = order.at[other];
    order.at[other] = i;
  }
  return order;
}

static th_ints shape_of(th_value *value) { return th_type_shape(th_value_type(value)); }

static th_value *argument(generator *random, th_ints shape, th_type *element) {
  return th_block_add_argument(random->body, th_type_get_tensor(shape, element), NULL);
}

static th_value *argument_like(generator *random, th_value *value, th_ints shape) {
  return argument(random, shape, th_type_element(th_value_type(value)));
}

static th_value *scalar_like(generator *random, th_value *value) {
  th_type *type = th_type_with_shape(th_value_type(value), (th_ints){0});
  return th_hlo_splat(random->builder, type, one_in(random, 5) ? 2 : 0);
}

// ---- Steps. Each keeps the rank, and returns NULL if its choices do not fit together.

static th_value *add_pad(generator *random, th_value *value) {
  th_dims low = pick_edges(random, RANK), high = pick_edges(random, RANK);
  th_dims interior = pick_rarely(random, RANK, 0, 1);
  if (!one_in(random, 4))
    low.at[0] = high.at[0] = low.at[2] = high.at[2] = 0;
  return th_hlo_pad(random->builder, value, scalar_like(random, value), th_dims_ints(&low),
                    th_dims_ints(&high), th_dims_ints(&interior));
}

static th_value *add_convert(generator *random, th_value *value) {
  th_type *elements[] = {th_type_get_float(random->context, TH_F32),
                         th_type_get_float(random->context, TH_F64),
                         th_type_get_int(random->context, 32), th_type_get_int(random->context, 8)};
  return th_hlo_convert(random->builder, value, elements[pick(random, 0, 3)]);
}

static th_value *add_transpose(generator *random, th_value *value) {
  th_dims order = pick_order(random, RANK);
  return th_hlo_transpose(random->builder, value, th_dims_ints(&order));
}

static th_value *add_reverse(generator *random, th_value *value) {
  return th_hlo_reverse(random->builder, value, TH_INTS(pick(random, 0, RANK - 1)));
}

static th_value *add_window(generator *random, th_value *value, bool is_convolution) {
  int count = is_convolution ? 1 : RANK;
  th_dims sizes = pick_dims(random, count, 1, 3), strides = pick_dims(random, count, 1, 2);
  th_dims low = pick_edges(random, count), high = pick_edges(random, count);
  th_dims base = pick_rarely(random, count, 1, 2), spread = pick_rarely(random, count, 1, 2);
  if (one_in(random, 3))
    low = high = th_dims_filled(count, 0);
  th_hlo_window window = {th_dims_ints(&sizes), th_dims_ints(&strides),
                          th_dims_ints(&low),   th_dims_ints(&high),
                          th_dims_ints(&base),  .window_dilations = th_dims_ints(&spread)};
  if (!is_convolution) {
    th_value *init = scalar_like(random, value);
    return th_hlo_reduce_window(random->builder, one_in(random, 2) ? TH_HLO_ADD : TH_HLO_MAXIMUM,
                                value, init, &window);
  }
  th_hlo_conv_dims dims = {0, 2, TH_INTS(1), 1, 2, TH_INTS(0), 0, 2, TH_INTS(1), 1, 1};
  th_value *kernel = argument_like(random, value, TH_INTS(2, sizes.at[0], shape_of(value).at[2]));
  kernel = th_hlo_transpose(random->builder, kernel, TH_INTS(1, 2, 0));
  window.sizes = (th_ints){0};
  window.reversed = one_in(random, 4);
  if (one_in(random, 3))
    kernel = add_reverse(random, kernel);
  return th_hlo_convolution(random->builder, value, kernel, &dims, &window, NULL);
}

static th_value *add_pooling(generator *random, th_value *value) {
  return add_window(random, value, false);
}

static th_value *add_convolution(generator *random, th_value *value) {
  return add_window(random, value, true);
}

static th_value *add_slice(generator *random, th_value *value) {
  th_dims starts = pick_dims(random, RANK, 0, 0), limits = th_dims_from(shape_of(value));
  th_dims strides = pick_rarely(random, RANK, 1, 3);
  for (int i = 0; i < RANK; i++) {
    if (limits.at[i] && one_in(random, 2)) {
      starts.at[i] = pick(random, 0, limits.at[i] - 1);
      limits.at[i] = pick(random, starts.at[i] + 1, limits.at[i]);
    }
  }
  return th_hlo_slice(random->builder, value, th_dims_ints(&starts), th_dims_ints(&limits),
                      th_dims_ints(&strides));
}

static th_value *add_broadcast(generator *random, th_value *value) {
  th_dims places = pick_order(random, RANK), shape = pick_dims(random, RANK, 1, 3);
  for (int i = 0; i < RANK; i++)
    if (shape_of(value).at[i] != 1)
      shape.at[places.at[i]] = shape_of(value).at[i];
  return th_hlo_broadcast_in_dim(random->builder, value, th_dims_ints(&shape),
                                 th_dims_ints(&places));
}

static th_value *add_reshape(generator *random, th_value *value) {
  th_dims order = pick_order(random, RANK);
  th_dims shape = th_dims_pick(shape_of(value), th_dims_ints(&order));
  if (one_in(random, 2)) {
    shape.at[order.at[0]] *= shape.at[order.at[1]];
    shape.at[order.at[1]] = 1;
  }
  return th_hlo_reshape(random->builder, value, th_dims_ints(&shape));
}

static th_value *add_concatenate(generator *random, th_value *value) {
  int64_t dimension = pick(random, 0, RANK - 1);
  th_dims shape = th_dims_from(shape_of(value));
  shape.at[dimension] = pick(random, 0, 2);
  th_value *other = argument_like(random, value, th_dims_ints(&shape));
  return th_hlo_concatenate(random->builder,
                            one_in(random, 2) ? TH_VALUES(value, other) : TH_VALUES(other, value),
                            dimension);
}

static th_value *add_dot(generator *random, th_value *value) {
  th_dims order = pick_order(random, RANK);
  th_ints shape = shape_of(value);
  th_value *other =
      argument_like(random, value, TH_INTS(shape.at[order.at[0]], 2, shape.at[order.at[1]]));
  th_hlo_dot_dims dims = {TH_INTS(order.at[0]), TH_INTS(0), TH_INTS(order.at[1]), TH_INTS(2)};
  return th_hlo_dot_general(random->builder, value, other, &dims, NULL);
}

static th_value *add_arithmetic(generator *random, th_value *value) {
  static const int kinds[] = {TH_HLO_ADD, TH_HLO_SUBTRACT, TH_HLO_MULTIPLY, TH_HLO_MAXIMUM};
  static const double numbers[] = {0, -0.0, 1, -1};
  int kind = kinds[pick(random, 0, 3)];
  th_value *other =
      th_hlo_splat(random->builder, th_value_type(value), numbers[pick(random, 0, 3)]);
  return one_in(random, 2) ? th_hlo_binary(random->builder, kind, value, other)
                           : th_hlo_binary(random->builder, kind, other, value);
}

// ---- Programs

static th_value *take_step(generator *random, step *next, th_value *value) {
  th_value *result = next(random, value);
  return result && th_type_count(th_value_type(result)) <= MOST_ELEMENTS ? result : value;
}

static th_value *padded_window(generator *random, th_value *value) {
  value = take_step(random, add_pad, value);
  if (one_in(random, 3))
    value = take_step(random, add_convert, value);
  return take_step(random, one_in(random, 2) ? add_pooling : add_convolution, value);
}

static th_value *any_chain(generator *random, th_value *value) {
  static step *const steps[] = {add_pad,     add_convert,     add_transpose, add_reverse,
                                add_pooling, add_convolution, add_slice,     add_broadcast,
                                add_reshape, add_concatenate, add_dot,       add_arithmetic};
  for (int i = 0; i < 5; i++)
    value = take_step(random, steps[pick(random, 0, TH_COUNT(steps) - 1)], value);
  return value;
}

static th_op *create_function(generator *random, step *program) {
  random->body = th_block_create(random->context, (th_types){0});
  th_builder_set_place(random->builder, th_at_end(random->body));
  th_dims shape = pick_dims(random, RANK, 1, 4);
  th_value *result = program(
      random, argument(random, th_dims_ints(&shape), th_type_get_float(random->context, TH_F32)));
  // The generator goes on without an op whose random attributes were refused.
  TH_EACH_OP_SAFE (op, random->body)
    if (!th_op_definition(op))
      th_op_erase(op);
  TH_BUILD_OP(random->builder, .name = "func.return", .operands = TH_VALUES(result));
  th_type *type = th_type_get_function(
      random->context, th_values_types(random->context, th_block_arguments(random->body)),
      TH_TYPES(th_value_type(result)));
  th_builder_set_place(random->builder, (th_place){0});
  return TH_BUILD_OP(
      random->builder, .name = "func.func",
      .attrs = TH_NAMED_ATTRS(th_named("sym_name", th_attr_get_string(random->context, "main")),
                              th_named("function_type", th_attr_get_type(type))),
      .regions = TH_REGIONS(th_region_create(random->context, random->body)));
}

static th_tensor *random_tensor(generator *random, th_type *type) {
  th_tensor *tensor = th_tensor_create(type);
  char *data = th_tensor_data(tensor);
  th_type *element = th_type_element(type), *one = th_type_get_tensor((th_ints){0}, element);
  for (int64_t i = 0; i < th_type_count(type); i++) {
    int64_t number = pick(random, -3, 3);
    th_attr *value = th_type_kind(element) == TH_TYPE_FLOAT
                         ? th_attr_get_float(element, (double)number)
                         : th_attr_get_integer(element, number);
    th_text bytes = th_attr_data(th_attr_get_splat(one, value));
    memcpy(data + i * bytes.size, bytes.at, bytes.size);
  }
  return tensor;
}

static th_attr *evaluate(th_op *function, th_tensor *const *arguments) {
  th_tensor *result;
  th_rt_env env = {0};
  bool has_run = th_op_verify(function) && th_interp_check(function) &&
                 th_interp_call(function, &env, arguments, &result);
  return has_run ? th_tensor_to_attr(result) : NULL;
}

static void write_to_stderr(void *data, const char *text, size_t size) {
  (void)data;
  fwrite(text, 1, size, stderr);
}

static bool has_pad(th_op *function) {
  TH_EACH_NESTED_OP (op, function)
    if (th_op_kind(op) == TH_HLO_PAD)
      return true;
  return false;
}

// Returns whether a pad is left.
static bool check_program(step *program, int seed) {
  generator random = {(uint64_t)seed, .context = th_context_create()};
  ck_assert(th_register_all(random.context));
  random.builder = th_builder_create(random.context);
  th_op *function = create_function(&random, program);
  th_op *original = th_op_clone(random.builder, function, NULL);
  th_values parameters = th_block_arguments(random.body);
  th_tensor **arguments = th_context_allocate(random.context, parameters.count, sizeof *arguments);
  for (int i = 0; i < parameters.count; i++)
    arguments[i] = random_tensor(&random, th_value_type(parameters.at[i]));

  th_attr *expected = evaluate(original, arguments);
  bool agrees = expected && th_run_pipeline(function, "algebraic-simplify") &&
                evaluate(function, arguments) == expected;
  if (!agrees) {
    th_op_print(original, 0, write_to_stderr, NULL);
    th_op_print(function, 0, write_to_stderr, NULL);
  }
  ck_assert_msg(agrees, "the program of seed %d gives another result when simplified", seed);
  bool is_padded = has_pad(function);
  th_context_destroy(random.context);
  return is_padded;
}

LOOP_TEST(padded_windows_keep_their_values, BATCHES) {
  int kept = 0;
  for (int i = 0; i < PROGRAMS_EACH; i++)
    kept += check_program(padded_window, _i * PROGRAMS_EACH + i);
  // Both outcomes must be common, or the test says little.
  ck_assert_int_gt(kept, PROGRAMS_EACH / 5);
  ck_assert_int_lt(kept, PROGRAMS_EACH * 4 / 5);
}

LOOP_TEST(chains_keep_their_values, BATCHES) {
  for (int i = 0; i < PROGRAMS_EACH; i++)
    check_program(any_chain, _i * PROGRAMS_EACH + i);
}
