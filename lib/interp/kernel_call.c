// Tells custom calls apart by their targets, and fills in the runtime's descriptors.
#include "interp/kernel_call.h"

#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "ir/number.h"
#include "ir/type.h"
#include "runtime/lapack.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"

#include <inttypes.h>
#include <stdio.h>

static void copy_sizes(int64_t *sizes, th_type *type) {
  for (int d = 0; d < th_type_rank(type); d++)
    sizes[d] = th_type_dim(type, d);
}

th_rt_check_descriptor th_describe_check(const th_check *check, th_type *type) {
  static const int RULES[] = {[TH_CHECK_EXACT] = TH_RT_CHECK_EXACT,
                              [TH_CHECK_ABSOLUTE] = TH_RT_CHECK_ABSOLUTE,
                              [TH_CHECK_ULPS] = TH_RT_CHECK_ULPS};
  th_type *element = th_type_element(type);
  bool is_complex = th_type_kind(element) == TH_TYPE_COMPLEX;
  th_type *part = th_type_part(element);
  th_rt_check_descriptor descriptor = {.rule = RULES[check->rule],
                                       .tolerance = check->tolerance,
                                       .min_ulps = check->min_ulps,
                                       .max_ulps = check->max_ulps,
                                       .kind = TH_RT_CHECK_SIGNED,
                                       .bits = th_type_width(part),
                                       .bytes = th_type_size(part),
                                       .rank = th_type_rank(type)};
  if (th_type_kind(part) == TH_TYPE_FLOAT) {
    descriptor.kind = is_complex ? TH_RT_CHECK_COMPLEX : TH_RT_CHECK_REAL;
    descriptor.float_format = th_float_infos[th_type_float_kind(part)].format;
  } else if (th_type_is_unsigned(part) || th_type_is_int(part, 1)) {
    descriptor.kind = TH_RT_CHECK_UNSIGNED;
  }
  snprintf(descriptor.name, sizeof descriptor.name, "%s", check->name);
  copy_sizes(descriptor.sizes, type);
  return descriptor;
}

// ---- Random ops

static int spare_bits(th_type *element) {
  return 8 * th_type_size(element) - th_type_width(element);
}

static bool is_outside_loops(th_op *op) {
  do
    op = th_op_parent(op);
  while (th_op_kind(op) == TH_HLO_IF || th_op_kind(op) == TH_HLO_CASE ||
         th_op_kind(op) == TH_TINYHLO_FUSION);
  return op && th_op_has_trait(op, TH_FUNCTION);
}

th_rt_random_descriptor th_describe_random(th_op *rng, int64_t count) {
  th_type *element = th_type_element(th_op_result_type(rng, 0));
  th_rt_random_descriptor descriptor = {.distribution = TH_RT_UNIFORM_INTEGER,
                                        .element_bytes = th_type_size(element),
                                        .spare_bits = spare_bits(element),
                                        .count = count,
                                        .seed = th_op_int(rng, "seed", 0),
                                        .seed2 = th_op_int(rng, "seed2", 0),
                                        .runs_once = is_outside_loops(rng)};
  if (th_type_kind(element) == TH_TYPE_FLOAT) {
    bool is_normal = th_hlo_distribution_of(rng) == TH_HLO_NORMAL;
    descriptor.distribution = is_normal ? TH_RT_NORMAL_FLOAT : TH_RT_UNIFORM_FLOAT;
    if (is_normal && th_op_int(rng, "truncated", false))
      descriptor.distribution = TH_RT_TRUNCATED_NORMAL_FLOAT;
    descriptor.float_format = th_float_infos[th_type_float_kind(element)].format;
  }
  return descriptor;
}

bool th_describe_random_bits(th_op *rng_bit_generator, th_type *state,
                             th_rt_random_bits_descriptor *descriptor) {
  th_type *output = th_op_result_type(rng_bit_generator, 1), *element = th_type_element(output);
  bool is_three_fry = th_hlo_rng_algorithm_of(rng_bit_generator) == TH_HLO_THREE_FRY;
  int64_t state_bytes = th_min(th_type_count(state), 32) * th_type_size(th_type_element(state));
  if ((state_bytes != 16 && state_bytes != 24) || spare_bits(th_type_element(state)))
    return th_op_error(rng_bit_generator, "needs a state of 128 or 192 bits, not %s",
                       th_type_str(state));
  if (th_type_kind(element) == TH_TYPE_COMPLEX)
    return th_op_error(rng_bit_generator, "can make only integers and reals, not %s",
                       th_type_str(element));
  *descriptor =
      (th_rt_random_bits_descriptor){.algorithm = is_three_fry ? TH_RT_THREE_FRY : TH_RT_PHILOX,
                                     .state_words = state_bytes / 8,
                                     .element_bytes = th_type_size(element),
                                     .spare_bits = spare_bits(element),
                                     .rank = th_type_rank(output)};
  copy_sizes(descriptor->sizes, output);
  return true;
}

// ---- Custom calls

static const char *target_of(th_op *call) {
  return th_attr_string(th_op_attr(call, "call_target_name"));
}

th_target_class th_custom_call_class(th_op *custom_call) {
  const char *target = target_of(custom_call);
  if (th_check_of(custom_call, &(th_check){0}))
    return TH_TARGET_CHECK;
  if (strcmp(target, "shape_assertion") == 0 || strcmp(target, "tinyhlo.assert") == 0)
    return TH_TARGET_ASSERTION;
  return th_rt_is_lapack_target(target) ? TH_TARGET_LAPACK : TH_TARGET_HOST;
}

static bool is_assertion(th_op *call) {
  bool holds = th_op_operands(call).count && !th_op_results(call).count;
  for (int i = 0; holds && i < th_op_operands(call).count; i++) {
    th_type *type = th_op_operand_type(call, i), *element = th_type_element(type);
    holds = th_type_count(type) == 1 &&
            (i ? th_type_is_int(element, 32) || th_type_is_int(element, 64) ||
                     th_type_is_float(element, TH_F64)
               : th_type_is_int(element, 1));
  }
  return holds;
}

const char *th_custom_call_fault(th_op *custom_call) {
  th_target_class kind = th_custom_call_class(custom_call);
  const char *needs = NULL;
  if (kind == TH_TARGET_CHECK && th_op_results(custom_call).count)
    needs = "no results";
  else if (th_hlo_is_annotation(custom_call)) // --hlo-expand-ops has removed all others
    needs = "results of its operands' types, since there is only one device";
  else if (kind == TH_TARGET_ASSERTION && !is_assertion(custom_call))
    needs = "a tensor<i1>, then only scalars of i32, i64 or f64, and no results";
  return needs ? th_context_format(th_op_context(custom_call), "a call of '%s' must have %s",
                                   target_of(custom_call), needs)
               : NULL;
}

bool th_custom_call_order(th_op *custom_call, const char *attribute, int index, int rank,
                          th_dims *order) {
  th_attr *layouts = th_op_attr(custom_call, attribute);
  *order = th_dims_iota(rank);
  if (!layouts || index >= th_attr_elements(layouts).count)
    return true;
  th_ints minor_to_major = th_attr_ints(th_attr_elements(layouts).at[index]);
  if (minor_to_major.count != rank || th_dims_others(rank, minor_to_major).count)
    return th_op_error(custom_call, "has the layout %s for a tensor of rank %d",
                       th_ints_str(th_op_context(custom_call), minor_to_major), rank);
  for (int d = 0; d < rank; d++)
    order->at[d] = minor_to_major.at[rank - 1 - d];
  return true;
}

static void add_string(th_buffer *out, const char *string) {
  th_buffer_add_bytes(out, string, strlen(string) + 1);
}

static void add_options(th_buffer *out, th_attr *config) {
  th_named_attrs entries = th_attr_entries(th_attr_is(config, TH_ATTR_DICTIONARY) ? config : NULL);
  for (int i = 0; i < entries.count; i++) {
    th_attr *value = entries.at[i].value;
    add_string(out, th_attr_string(entries.at[i].name));
    if (th_attr_is(value, TH_ATTR_INTEGER))
      th_buffer_format(out, th_type_is_unsigned(th_attr_type(value)) ? "%" PRIu64 : "%" PRId64,
                       th_attr_integer(value));
    else
      th_buffer_add(out,
                    th_attr_is(value, TH_ATTR_STRING) ? th_attr_string(value) : th_attr_str(value));
    th_buffer_add_char(out, 0);
  }
}

static int leaf_count(th_context *context, th_values values) {
  return th_interp_flatten(context, th_values_types(context, values)).count;
}

th_text th_describe_custom_call(th_op *custom_call) {
  th_context *context = th_op_context(custom_call);
  bool asserts = th_custom_call_class(custom_call) == TH_TARGET_ASSERTION;
  th_attr *config = th_op_attr(custom_call, asserts ? "error_message" : "backend_config");
  th_text text = th_attr_is(config, TH_ATTR_STRING) ? th_attr_text(config) : (th_text){0};
  th_rt_call_descriptor head = {leaf_count(context, th_op_operands(custom_call)),
                                leaf_count(context, th_op_results(custom_call)),
                                (int64_t)text.size};
  th_buffer out = th_context_buffer(context);
  th_buffer_add_bytes(&out, &head, sizeof head);
  add_string(&out, target_of(custom_call));
  th_buffer_add_bytes(&out, text.at, text.size);
  th_buffer_add_char(&out, 0);
  if (th_custom_call_class(custom_call) == TH_TARGET_LAPACK) {
    add_string(&out, TH_RT_BATCH_SCRATCH_OPTION);
    add_string(&out, "16777216");
  }
  add_options(&out, config);
  add_options(&out, th_op_attr(custom_call, "mhlo.backend_config"));
  do
    th_buffer_add_char(&out, 0);
  while (out.size % sizeof(int64_t));
  th_attr *interned = th_attr_get_text(context, (th_text){out.at, out.size});
  th_buffer_free(&out);
  return th_attr_text(interned);
}

th_rt_buffer_type th_describe_buffer(th_type *type) {
  th_rt_buffer_type buffer = {.rank = th_type_rank(type)};
  snprintf(buffer.element, sizeof buffer.element, "%s", th_type_str(th_type_element(type)));
  copy_sizes(buffer.sizes, type);
  return buffer;
}

int64_t th_lapack_scratch_bytes(th_op *custom_call, const th_rt_call_descriptor *descriptor,
                                const th_rt_buffer *buffers) {
  int64_t size = th_rt_lapack_scratch_bytes(descriptor, buffers);
  th_context *context = th_op_context(custom_call);
  if (size < 0)
    th_op_error(custom_call,
                "calls '%s' with operands %s, results %s or a backend_config that the routine does "
                "not take",
                descriptor->text,
                th_types_str(context, th_values_types(context, th_op_operands(custom_call))),
                th_types_str(context, th_values_types(context, th_op_results(custom_call))));
  return size;
}
