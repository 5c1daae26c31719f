// Between f16 and f32 on lanes of 32 bits, with the machine's instructions where it has them.
#ifndef TINYHLO_RUNTIME_HALF_LANES_H
#define TINYHLO_RUNTIME_HALF_LANES_H

#include "runtime/math_lanes.h"

#if TH_RT_VECTOR_BYTES > 16 && defined(__F16C__)
typedef long long th_rt_half_register __attribute__((vector_size(TH_RT_VECTOR_BYTES / 2)));

TH_RT_INLINE th_rt_vf32 th_rt_widen_f16(th_rt_vu32 a) {
  th_rt_vu8 packed = th_rt_narrow((th_rt_vu8)a, 2);
  return TH_RT_X86(cvtph_ps)((th_rt_half_register)TH_RT_X86_LOW_FLOATS(packed));
}

TH_RT_INLINE th_rt_vu32 th_rt_narrow_f16(th_rt_vf32 a) {
  return (th_rt_vu32)TH_RT_X86(cvtepu16_epi32)(TH_RT_X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT));
}

TH_RT_INLINE th_rt_vf32 th_rt_round_trip_f16(th_rt_vf32 a) {
  return TH_RT_X86(cvtph_ps)(TH_RT_X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT));
}
#else
#define th_rt_widen_f16 th_rt_f16_to_vf32
#define th_rt_narrow_f16 th_rt_f16_from_vf32
#define th_rt_round_trip_f16(a) th_rt_f16_to_vf32(th_rt_f16_from_vf32(a))
#endif

#endif
