// Making ops: anew, or as copies. A builder remembers where new ops go and which location they get.
#ifndef TINYHLO_BUILDER_H
#define TINYHLO_BUILDER_H

#include "op.h"

TH_BEGIN_API

// A builder without a place, whose ops belong to no block.
th_builder *th_builder_create(th_context *context);
void th_builder_destroy(th_builder *builder);

th_context *th_builder_context(th_builder *builder);
th_place th_builder_place(th_builder *builder);
// Returns the place that it had.
th_place th_builder_set_place(th_builder *builder, th_place place);
th_attr *th_builder_loc(th_builder *builder);
void th_builder_set_loc(th_builder *builder, th_attr *location);
// Where several dialects spell one kind of op, new ops take this one's spelling.
void th_builder_set_dialect(th_builder *builder, th_dialect *dialect);
// Prepares to build what replaces `op`: before it, with its location and its dialect's spelling.
void th_builder_stand_in(th_builder *builder, th_op *op);

// Describes a new op. Write it with designated initialisers; what is left out is empty.
typedef struct {
  int kind;         // the op is named either by its kind,
  const char *name; // or in full
  th_values operands;
  th_types results; // if empty, the op's infer hook decides, where it has one
  th_named_attrs attrs;
  th_regions regions; // the op takes these over, and gets empty ones for the rest that it needs
  th_blocks successors;
} th_op_spec;

// Fails if the op is unknown, one of its parts is NULL, or it needs result types that are neither
// given nor inferred. A chain of calls reports its first failure, and needs only its last result
// checked. A failure also leaves the op `builtin.failed_build` at the builder's place, which the
// verifier refuses, so a program that lacks an op never compiles. The verifier checks the rest.
th_op *th_op_create(th_builder *builder, const th_op_spec *spec);
// The new op's first result. NULL if that fails, or if the op rightly has none.
th_value *th_value_create(th_builder *builder, const th_op_spec *spec);

// In C: TH_BUILD(builder, .kind = TH_HLO_ADD, .operands = TH_VALUES(a, b)).
#define TH_BUILD(builder, ...) th_value_create(builder, &(th_op_spec){__VA_ARGS__})
#define TH_BUILD_OP(builder, ...) th_op_create(builder, &(th_op_spec){__VA_ARGS__})

// ---- Copying

// Says which values stand for which in a copy. Copying adds the values that it makes.
typedef struct th_mapping th_mapping;

th_mapping *th_mapping_create(th_context *context);
void th_mapping_destroy(th_mapping *mapping);
void th_mapping_set(th_mapping *mapping, th_value *from, th_value *to);
// A value that was never set stands for itself.
th_value *th_mapping_lookup(th_mapping *mapping, th_value *from);

// `mapping` may be NULL.
th_op *th_op_clone(th_builder *builder, th_op *op, th_mapping *mapping);
th_region *th_region_clone(th_region *region, th_mapping *mapping);

// Copies all of `block` but its terminator, with `arguments` for the block's own, and returns what
// the copy of the terminator would have taken. The run lasts as long as the context. If an argument
// is missing or NULL this fails as th_op_create does, and the values in the run are NULL.
th_values th_block_inline_copy(th_builder *builder, th_block *block, th_values arguments);

TH_END_API

#endif
