// Getting a module's entry function ready for a pipeline.
#ifndef TINYHLO_PASSES_ENTRY_H
#define TINYHLO_PASSES_ENTRY_H

#include "exec/program.h"

// Whether the function takes or returns what only the loop level has: memrefs and numbers. If it
// takes and returns nothing, it is of the loop level unless it is empty or its module has tensors.
bool th_entry_is_loop_level(th_op *entry);

// Gives the arguments the shapes and the values that `options` name. Unless `allow_dynamic`, all
// must then be static, and a memref becomes row-major. The values are borrowed, so
// th_end_borrowing must follow.
bool th_entry_specialize(th_op *entry, const th_options *options, bool allow_dynamic);

// Leaves `entry` as the only public function, so that passes may drop or change the others.
void th_entry_isolate(th_op *entry);

// Removes the marked arguments, which nothing may use, and their attributes.
void th_entry_erase_arguments(th_op *entry, const bool *erase);

// By the index that the function declares, with no flattening. A string, or NULL.
th_attr *th_entry_argument_name(th_op *entry, int index);

// Of a function on tensors.
th_call_signature th_entry_signature(th_op *entry);

#endif
