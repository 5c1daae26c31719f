// Large constants that are not copied: those that the host only lends, and those that are worked
// out from others, such as packed weights, which all programs then share.
#ifndef TINYHLO_IR_DERIVED_H
#define TINYHLO_IR_DERIVED_H

#include "ir/sharing.h"
#include "runtime/env.h"

// Writes all of a derived constant's bytes.
typedef void th_derive(void *data, char *bytes);

// A dense attribute that `derive` works out from `source`. `recipe` must tell this derivation from
// any other of the same bytes. The result is kept with those, and found again from any context.
th_attr *th_attr_get_derived(th_attr *source, th_text recipe, th_type *type, th_derive *derive,
                             void *data);

// Does tasks that read a constant, on the context's threads if it is large. A th_rt_scheduler.
void th_attr_run_tasks(void *dense, th_rt_tasks *tasks, void *closure, int64_t count);

bool th_attr_is_mapped(th_attr *dense);
// The elements of a mapped file may lie at any address. The second gives a copy of them if need be.
bool th_attr_is_aligned(th_attr *dense);
th_attr *th_attr_get_aligned(th_attr *dense);

// As th_attr_get_dense, but many bytes stay where they are. They must last until th_end_borrowing.
th_attr *th_attr_get_borrowed(th_type *type, th_text bytes);
// Gives each op within `root` its own copy of any attribute that is still borrowed.
void th_end_borrowing(th_op *root);

#endif
