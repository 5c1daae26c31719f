// The dialects and passes of the tensor compiler. registry_bounds.c adds the rest of the library's.
#include "tinyhlo/registry.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/check/check.h"
#include "dialects/chlo/chlo.h"
#include "dialects/hlo/hlo.h"
#include "dialects/index/index.h"
#include "dialects/math/math.h"
#include "dialects/memref/memref.h"
#include "dialects/quant/quant.h"
#include "dialects/scf/scf.h"
#include "dialects/sdy/sdy.h"
#include "dialects/shape/shape.h"
#include "dialects/tensor/tensor.h"
#include "dialects/test/test.h"
#include "dialects/tf/tf.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "dialects/vhlo/vhlo.h"
#include "distribute/distribute.h"
#include "legalize/chlo/chlo.h"
#include "legalize/expand/accumulators.h"
#include "legalize/expand/expand.h"
#include "legalize/expand/quantized.h"
#include "legalize/hlo_to_stablehlo.h"
#include "legalize/refine/refine_shapes.h"
#include "legalize/runnable.h"
#include "legalize/shape_to_stablehlo.h"
#include "legalize/tf/passes.h"
#include "loops/passes.h"
#include "lower/bufferize/pass.h"
#include "lower/gpu/pass.h"
#include "lower/passes.h"
#include "lower/tensors/passes.h"
#include "pipelines.h"
#include "simplify/simplify.h"
#include "tinyhlo/context.h"
#include "tinyhlo/dialect.h"
#include "tinyhlo/pass.h"

// Of the three spellings of HLO, the first is the default.
static const th_dialect_def *const dialects[] = {
    &th_stablehlo_dialect, &th_mhlo_dialect,        &th_xla_hlo_dialect, &th_chlo_dialect,
    &th_check_dialect,     &th_interpreter_dialect, &th_quant_dialect,   &th_sdy_dialect,
    &th_tf_dialect,        &th_affine_dialect,      &th_arith_dialect,   &th_cf_dialect,
    &th_index_dialect,     &th_math_dialect,        &th_memref_dialect,  &th_scf_dialect,
    &th_tensor_dialect,    &th_test_dialect,        &th_tinyhlo_dialect, &th_tf_executor_dialect,
    &th_shape_dialect,
};

static const th_pass_def *const passes[] = {
    &th_affine_loop_unroll_pass,
    &th_check_runnable_pass,
    &th_chlo_legalize_pass,
    &th_convert_scf_to_cf_pass,
    &th_distribute_pipeline,
    &th_expand_run_parallel_pass,
    &th_partition_pass,
    &th_lower_collectives_pass,
    &th_expand_complex_pass,
    &th_expand_quantized_pass,
    &th_expand_ops_pass,
    &th_expand_top_k_pass,
    &th_refine_shapes_pass,
    &th_shape_to_stablehlo_pass,
    &th_algebraic_simplify_pass,
    &th_hlo_to_stablehlo_pass,
    &th_assign_layouts_pass,
    &th_hlo_bufferize_pass,
    &th_hlo_unroll_short_axes_pass,
    &th_hlo_merge_short_axes_pass,
    &th_hlo_channels_last_pass,
    &th_hlo_expand_scans_pass,
    &th_hlo_keep_narrow_pass,
    &th_hlo_tile_attention_pass,
    &th_hlo_extract_sort_keys_pass,
    &th_hlo_fuse_pass,
    &th_hlo_hoist_invariants_pass,
    &th_hlo_localize_updates_pass,
    &th_hlo_slice_scatters_pass,
    &th_hlo_lower_to_loops_pipeline,
    &th_hlo_order_reads_pass,
    &th_hlo_split_reductions_pass,
    &th_hlo_to_gpu_pipeline,
    &th_hlo_to_loops_pipeline,
    &th_hlo_unroll_pass,
    &th_hlo_widen_pass,
    &th_int_range_optimizations_pass,
    &th_kernels_to_gpu_pass,
    &th_kernels_to_loops_pass,
    &th_legalize_tf_pass,
    &th_pack_operands_pass,
    &th_lower_affine_pass,
    &th_plan_buffers_pass,
    &th_prepare_hlo_pipeline,
    &th_select_kernels_pass,
    &th_select_strips_pass,
    &th_strip_tf_attributes_pass,
    &th_tile_fusions_pass,
    &th_time_kernels_pass,
    &th_tf_to_stablehlo_pass,
    &th_widen_accumulators_pass,
};

static const th_codec *const codecs[] = {&th_vhlo_codec, &th_stablehlo_codec, &th_chlo_codec,
                                         &th_sdy_codec, NULL};

static bool register_dialects(th_context *context) {
  context->codecs = codecs;
  for (int i = 0; i < TH_COUNT(dialects); i++)
    if (!th_dialect_register(context, dialects[i]))
      return false;
  return true;
}

static bool register_passes(th_context *context) {
  for (int i = 0; i < TH_COUNT(passes); i++)
    if (!th_pass_register(context, passes[i]))
      return false;
  return th_register_cleanup_passes(context);
}

static bool register_compiler(void *context) {
  return register_dialects(context) && register_passes(context);
}

bool th_register_compiler(th_context *context) {
  return th_context_guard(context, register_compiler, context);
}
