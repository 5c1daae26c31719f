// The passes that prepare static HLO for bufferization, in the order in which they run.
#ifndef TINYHLO_LOWER_TENSORS_PASSES_H
#define TINYHLO_LOWER_TENSORS_PASSES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_hlo_unroll_pass, th_hlo_unroll_short_axes_pass,
    th_hlo_merge_short_axes_pass, th_hlo_localize_updates_pass, th_hlo_slice_scatters_pass,
    th_hlo_expand_scans_pass, th_hlo_split_reductions_pass, th_hlo_tile_attention_pass,
    th_hlo_channels_last_pass, th_hlo_widen_pass, th_hlo_keep_narrow_pass,
    th_hlo_extract_sort_keys_pass, th_hlo_hoist_invariants_pass, th_hlo_fuse_pass,
    th_hlo_order_reads_pass;

#endif
