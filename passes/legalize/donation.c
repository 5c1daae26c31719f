// JAX marks a donated argument in one of two ways. `tf.aliasing_output = N` names the result.
// `jax.buffer_donor = true` leaves the choice to the compiler, which takes a result of the same
// type if one is free, and otherwise one with as many elements of the same type.
#include "legalize/donation.h"

#include "interp/interp.h"
#include "ir/context.h"
#include "support/map.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/func.h"
#include "tinyhlo/type.h"

typedef struct {
  th_context *context;
  th_types inputs, outputs;
  th_attrs attrs;                      // of the inputs
  int *input_numbers, *output_numbers; // as at a call
  bool *is_donated;                    // for each input
  int *donors;
} matching;

static int *number_tensors(th_context *context, th_types types) {
  int *numbers = th_context_allocate(context, types.count + 1, sizeof *numbers);
  for (int i = 0; i < types.count; i++)
    numbers[i + 1] = numbers[i] + th_interp_flatten(context, (th_types){&types.at[i], 1}).count;
  return numbers;
}

// The kinds of match. Tensors match if they have the same key, which is NULL for any other type.
typedef th_type *key_function(th_type *type);

static th_type *same_type(th_type *type) {
  return th_type_kind(type) == TH_TYPE_TENSOR ? type : NULL;
}

static th_type *same_size(th_type *type) {
  int64_t count = same_type(type) && th_type_is_static(type) ? th_type_count(type) : -1;
  return count < 0 ? NULL : th_type_get_tensor((th_ints){&count, 1}, th_type_element(type));
}

static bool is_free(const matching *match, int64_t output) {
  return match->donors[match->output_numbers[output]] < 0;
}

static void donate(matching *match, int input, int64_t output) {
  match->donors[match->output_numbers[output]] = match->input_numbers[input];
  match->is_donated[input] = true;
}

static void match_named_results(matching *match) {
  for (int i = 0; i < match->attrs.count; i++) {
    th_attr *alias = th_attr_lookup(match->attrs.at[i], "tf.aliasing_output");
    int64_t output = th_attr_is(alias, TH_ATTR_INTEGER) ? th_attr_integer(alias) : -1;
    if (output >= 0 && output < match->outputs.count &&
        same_type(match->outputs.at[output]) == match->inputs.at[i] && is_free(match, output))
      donate(match, i, output);
  }
}

// Each donor takes the first free result with its key. The results of a key form a linked list.
static void match_free_donors(matching *match, key_function *key_of) {
  th_arena arena = th_context_scratch(match->context);
  th_map first = {0}; // a key to 1 more than its first free result
  int64_t *next = TH_NEW_ARRAY(&arena, int64_t, match->outputs.count);
  for (int output = match->outputs.count - 1; output >= 0; output--) {
    th_type *key = key_of(match->outputs.at[output]);
    if (key && is_free(match, output)) {
      next[output] = th_map_get_number(&first, key);
      th_map_put_number(&arena, &first, key, output + 1);
    }
  }
  for (int i = 0; i < match->attrs.count; i++) {
    th_attr *mark = th_attr_lookup(match->attrs.at[i], "jax.buffer_donor");
    bool is_donor = th_attr_is(mark, TH_ATTR_INTEGER) && th_attr_integer(mark);
    th_type *key = is_donor && !match->is_donated[i] ? key_of(match->inputs.at[i]) : NULL;
    int64_t output = key ? th_map_get_number(&first, key) - 1 : -1;
    if (output >= 0) {
      donate(match, i, output);
      th_map_put_number(&arena, &first, key, next[output]);
    }
  }
  th_arena_free(&arena);
}

const int *th_find_donors(th_op *function) {
  th_context *context = th_op_context(function);
  matching match = {context, th_type_inputs(th_func_type(function)),
                    .outputs = th_type_results(th_func_type(function))};
  match.output_numbers = number_tensors(context, match.outputs);
  int count = match.output_numbers[match.outputs.count];
  match.donors = th_context_allocate(context, count, sizeof *match.donors);
  for (int i = 0; i < count; i++)
    match.donors[i] = -1;

  th_attr *attrs = th_op_attr(function, "arg_attrs");
  if (!attrs)
    return match.donors;
  match.attrs = th_attr_elements(attrs);
  match.input_numbers = number_tensors(context, match.inputs);
  match.is_donated = th_context_allocate(context, match.inputs.count, sizeof *match.is_donated);
  match_named_results(&match);
  match_free_donors(&match, same_type);
  match_free_donors(&match, same_size);
  return match.donors;
}
