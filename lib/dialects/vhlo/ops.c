// VHLO's ops: which StableHLO op each stands for, and the names of its properties.
#include "bytecode/decoder.h"
#include "dialects/vhlo/vhlo.h"
#include "support/text.h"

// Version 1 of any other op has no properties. Of an op's versions the first that can hold it is
// written, so that old releases read it.
const th_property_list th_vhlo_properties[] = {
    {"all_gather_v2", "all_gather_dim channel_id replica_groups use_global_device_ids"},
    {"all_gather_v1", "all_gather_dim channel_id replica_groups use_global_device_ids"},
    {"all_reduce_v2", "channel_id replica_groups use_global_device_ids"},
    {"all_reduce_v1", "channel_id replica_groups use_global_device_ids"},
    {"all_to_all_v2", "channel_id concat_dimension replica_groups split_count split_dimension"},
    {"all_to_all_v1", "channel_id concat_dimension replica_groups split_count split_dimension"},
    {"batch_norm_grad_v1", "epsilon feature_index"},
    {"batch_norm_inference_v1", "epsilon feature_index"},
    {"batch_norm_training_v1", "epsilon feature_index"},
    {"broadcast_v1", "broadcast_sizes"},
    {"broadcast_in_dim_v1", "broadcast_dimensions"},
    {"call_v1", "callee"},
    {"cbrt_v2", "result_accuracy"},
    {"cholesky_v1", "lower"},
    {"collective_broadcast_v1", "channel_id replica_groups"},
    {"collective_broadcast_v2", "channel_id has_dynamic_root replica_groups"},
    {"collective_permute_v1", "channel_id source_target_pairs"},
    {"collective_reduce_v1", "channel_id has_dynamic_root replica_groups use_global_device_ids"},
    {"compare_v1", "compare_type comparison_direction"},
    {"composite_v1", "composite_attributes decomposition name version"},
    {"composite_v2", "composite_attributes decomposition name version"},
    {"concatenate_v1", "dimension"},
    {"constant_v1", "value"},
    {"convolution_v1",
     "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
     "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
     "output_spatial_dimensions padding precision_config rhs_dilation window_reversal "
     "window_strides"},
    {"cosine_v2", "result_accuracy"},
    {"cross-replica-sum_v1", "replica_groups"},
    {"custom_call_v1", "api_version backend_config call_target_name called_computations "
                       "has_side_effect operand_layouts output_operand_aliases result_layouts"},
    {"custom_call_v2",
     "api_version backend_config call_target_name called_computations has_side_effect "
     "operand_layouts output_operand_aliases result_layouts result_tilings"},
    {"dot_v1", "precision_config"},
    {"dot_general_v1", "lhs_batching_dimensions lhs_contracting_dimensions precision_config "
                       "rhs_batching_dimensions rhs_contracting_dimensions"},
    {"dot_general_v2",
     "accumulation_type allow_imprecise_accumulation lhs_batching_dimensions lhs_component_count "
     "lhs_contracting_dimensions lhs_precision_type num_primitive_operations precision_config "
     "rhs_batching_dimensions rhs_component_count rhs_contracting_dimensions rhs_precision_type"},
    {"dot_general_v3",
     "accumulation_type allow_imprecise_accumulation block_scaling_config lhs_batching_dimensions "
     "lhs_component_count lhs_contracting_dimensions lhs_precision_type num_primitive_operations "
     "precision_config rhs_batching_dimensions rhs_component_count rhs_contracting_dimensions "
     "rhs_precision_type sparsity_config"},
    {"dynamic_broadcast_in_dim_v1",
     "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions"},
    {"dynamic_conv_v2",
     "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
     "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
     "output_spatial_dimensions precision_config rhs_dilation window_reversal window_strides"},
    {"dynamic_conv_v1",
     "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
     "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
     "output_spatial_dimensions padding precision_config rhs_dilation window_reversal "
     "window_strides"},
    {"dynamic_gather_v1",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims start_index_map"},
    {"dynamic_gather_v2", "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                          "operand_batching_dims start_index_map start_indices_batching_dims"},
    {"dynamic_iota_v1", "iota_dimension"},
    {"dynamic_slice_v1", "slice_sizes"},
    {"einsum_v1", "einsum_config"},
    {"exp2_v1", "result_accuracy"},
    {"exponential_v2", "result_accuracy"},
    {"exponential_minus_one_v2", "result_accuracy"},
    {"fft_v1", "fft_length fft_type"},
    {"func_v1", "arg_attrs function_type res_attrs sym_name sym_visibility"},
    {"gather_v1", "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                  "slice_sizes start_index_map"},
    {"gather_v2", "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
                  "operand_batching_dims slice_sizes start_index_map start_indices_batching_dims"},
    {"get_dimension_size_v1", "dimension"},
    {"get_tuple_element_v1", "index"},
    {"infeed_v1", "infeed_config layout"},
    {"iota_v1", "iota_dimension"},
    {"log_v2", "result_accuracy"},
    {"log2_v1", "result_accuracy"},
    {"log_plus_one_v2", "result_accuracy"},
    {"logistic_v2", "result_accuracy"},
    {"map_v1", "dimensions"},
    {"outfeed_v1", "outfeed_config"},
    {"pad_v1", "edge_padding_high edge_padding_low interior_padding"},
    {"recv_v1", "channel_id channel_type is_host_transfer"},
    {"recv_v2", "channel_id channel_type is_host_transfer source_target_pairs"},
    {"reduce_v1", "dimensions"},
    {"reduce_precision_v1", "exponent_bits mantissa_bits"},
    {"reduce_scatter_v1", "channel_id replica_groups scatter_dimension use_global_device_ids"},
    {"reduce_window_v1",
     "base_dilations padding window_dilations window_dimensions window_strides"},
    {"reverse_v1", "dimensions"},
    {"rng_v1", "rng_distribution"},
    {"rng_bit_generator_v1", "rng_algorithm"},
    {"rsqrt_v2", "result_accuracy"},
    {"scatter_v1", "index_vector_dim indices_are_sorted inserted_window_dims "
                   "scatter_dims_to_operand_dims unique_indices update_window_dims"},
    {"scatter_v2", "index_vector_dim indices_are_sorted input_batching_dims inserted_window_dims "
                   "scatter_dims_to_operand_dims scatter_indices_batching_dims unique_indices "
                   "update_window_dims"},
    {"select_and_scatter_v1", "padding window_dimensions window_strides"},
    {"send_v1", "channel_id channel_type is_host_transfer"},
    {"send_v2", "channel_id channel_type is_host_transfer source_target_pairs"},
    {"set_dimension_size_v1", "dimension"},
    {"sine_v2", "result_accuracy"},
    {"slice_v1", "limit_indices start_indices strides"},
    {"sort_v1", "dimension is_stable"},
    {"sqrt_v2", "result_accuracy"},
    {"tan_v2", "result_accuracy"},
    {"tanh_v2", "result_accuracy"},
    {"torch_index_select_v1", "batch_dims dim"},
    {"transpose_v1", "permutation"},
    {"triangular_solve_v1", "left_side lower transpose_a unit_diagonal"},
    {"unary_einsum_v1", "einsum_config"},
    {0},
};

enum { SUFFIX = sizeof "_v1" - 1 };

// NULL if the version is unknown.
static const char *find_names(th_text name) {
  for (const th_property_list *row = th_vhlo_properties; row->op; row++)
    if (*row->op == *name.at && th_text_is(name, row->op))
      return row->names;
  return memcmp(name.at + name.size - SUFFIX, "_v1", SUFFIX) ? NULL : "";
}

static bool is_function(th_op *op) { return op && !strcmp(th_op_name(op), "func.func"); }

th_op_info *th_vhlo_translate(th_decoder *decoder, th_text name, th_op *parent, th_attr **attrs) {
  const char *names = name.size > SUFFIX ? find_names(name) : NULL;
  if (!names)
    return NULL;
  name.size -= SUFFIX;
  bool is_of_func = th_text_is(name, "func") || th_text_is(name, "call") ||
                    (th_text_is(name, "return") && is_function(parent));
  th_buffer full = th_context_buffer(decoder->context);
  th_buffer_add(&full, is_of_func ? "func." : "stablehlo.");
  th_buffer_add_bytes(&full, name.at, name.size);
  th_op_info *info = th_op_info_get(decoder->context, th_buffer_text(&full));
  th_buffer_free(&full);
  if (info->def && *names)
    *attrs = th_vhlo_properties_to_attrs(decoder, info, names, *attrs);
  return info->def && !decoder->has_failed ? info : NULL;
}

// What the properties do not show: these versions lack regions, or several operands.
static bool is_too_old(const char *version, th_op *op) {
  return (!strcmp(version, "composite_v1") && th_op_regions(op).count) ||
         (!strcmp(version, "collective_broadcast_v1") && th_op_operands(op).count > 1);
}

static const char *restate_as(th_op *op, const char *version, const char *names, th_attr **attrs) {
  th_attr *properties = is_too_old(version, op) ? NULL : th_vhlo_attrs_to_properties(op, names);
  if (!properties)
    return NULL;
  *attrs = properties;
  return th_context_format(th_op_context(op), "vhlo.%s", version);
}

const char *th_vhlo_restate(th_op *op, th_attr **attrs) {
  static const char *const others[] = {"func.func", "func.call", "func.return"};
  const char *name = th_op_name(op), *restated = NULL;
  if (!strcmp(name, "builtin.module") || !strcmp(name, "sdy.mesh"))
    return name;
  bool is_known = th_text_starts_with(th_text_of(name), "stablehlo.");
  for (int i = 0; i < TH_COUNT(others); i++)
    is_known |= !strcmp(name, others[i]);
  if (is_known) {
    const char *first = th_context_format(th_op_context(op), "%s_v1", strchr(name, '.') + 1);
    if (!*find_names(th_text_of(first)))
      restated = restate_as(op, first, "", attrs);
    for (const th_property_list *row = th_vhlo_properties; row->op && !restated; row++)
      if (strlen(row->op) == strlen(first) && !strncmp(row->op, first, strlen(first) - 1))
        restated = restate_as(op, row->op, row->names, attrs);
  }
  if (!restated)
    th_op_error(op, "has no form in a portable artifact, which holds only functions and StableHLO");
  return restated;
}
