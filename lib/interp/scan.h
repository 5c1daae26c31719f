#ifndef TINYHLO_INTERP_SCAN_H
#define TINYHLO_INTERP_SCAN_H

#include "dialects/hlo/scan.h"
#include "interp/step.h"

// Fills in the results of a reduce_window that has this form.
void th_step_scan(th_step *step, const th_hlo_scan *form);

#endif
