// The pass that takes functions on tensors to the kernel level.
#ifndef TINYHLO_LOWER_BUFFERIZE_PASS_H
#define TINYHLO_LOWER_BUFFERIZE_PASS_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_hlo_bufferize_pass;

#endif
