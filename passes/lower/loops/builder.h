// Writing the loop level: constants, index arithmetic, loops, globals and calls of kernels. Nothing
// here knows HLO.
//
// Every buffer is a memref<?xi8>, and is given a type only where it is loaded from or stored to.
#ifndef TINYHLO_LOWER_LOOPS_BUILDER_H
#define TINYHLO_LOWER_LOOPS_BUILDER_H

#include "runtime/table.h"
#include "support/map.h"
#include "tinyhlo/builder.h"

// Of every buffer that the lowering makes: a cache line.
enum { TH_BUFFER_ALIGNMENT = 64 };

// The function being written. Its constants stand at its start, each once.
typedef struct {
  th_block *entry;
  th_value *zero;   // the index 0, which is the last of the constants
  th_map constants; // numbers and the addresses of globals, by attribute
} th_function_state;

typedef struct {
  th_context *context;
  th_arena *arena;
  th_builder *builder;
  th_op *module;
  th_type *index, *bytes, *i1, *i8, *i32, *i64, *f32, *f64;

  th_function_state function;
  th_place symbols_place; // where new functions and globals go
  th_map symbols;         // each global, by its value
  th_map call_attrs;      // the attributes of a call, by the callee's name
  th_map declared;        // the symbol of each kernel
  int64_t symbol_count;
} th_loops;

th_loops th_loops_create(th_op *module, th_arena *arena);
void th_loops_destroy(th_loops *loops);

// Starts a function that takes buffers and returns nothing, and moves the builder into it.
th_op *th_loops_begin_function(th_loops *loops, th_attr *name, int buffer_count, bool is_public);
// Adds its `return`.
void th_loops_end_function(th_loops *loops);
// A symbol name that the module does not use, such as "fusion_3".
th_attr *th_loops_new_name(th_loops *loops, const char *stem);

// ---- Scalars

th_value *th_loops_constant(th_loops *loops, th_attr *number);
th_value *th_loops_integer(th_loops *loops, th_type *type, int64_t value);
th_value *th_loops_float(th_loops *loops, th_type *type, double value);
th_value *th_loops_index(th_loops *loops, int64_t value);
// The i64 that kernels take.
th_value *th_loops_i64(th_loops *loops, int64_t value);

// An arith or math op whose result has the type of its first operand.
th_value *th_loops_unary(th_loops *loops, int kind, th_value *operand);
th_value *th_loops_binary(th_loops *loops, int kind, th_value *lhs, th_value *rhs);
// The same, with a constant of the integer or index type of `lhs` on the right.
th_value *th_loops_with(th_loops *loops, int kind, th_value *lhs, int64_t rhs);
// One of arith's casts, or `value` itself if it has the type.
th_value *th_loops_cast(th_loops *loops, int kind, th_value *value, th_type *type);
// Between integer and index types of any widths.
th_value *th_loops_resize(th_loops *loops, th_value *value, th_type *type, bool is_unsigned);
// `predicate` is arith.cmpi's or arith.cmpf's, as the operands' type says.
th_value *th_loops_compare(th_loops *loops, int predicate, th_value *lhs, th_value *rhs);
th_value *th_loops_compare_with(th_loops *loops, int predicate, th_value *lhs, int64_t rhs);
th_value *th_loops_select(th_loops *loops, th_value *condition, th_value *yes, th_value *no);
// The conjunction of two conditions, either of which may be NULL for true.
th_value *th_loops_both(th_loops *loops, th_value *a, th_value *b);

// constant + values[0] * factors[0] + ..., an index. Start with {0}.
typedef struct {
  int64_t constant;
  int count;
  th_value *values[TH_MAX_RANK + 2];
  int64_t factors[TH_MAX_RANK + 2];
} th_sum;

// `value` may be NULL, which counts as 0.
void th_sum_add(th_sum *sum, th_value *value, int64_t factor);
th_value *th_loops_sum(th_loops *loops, const th_sum *sum);
// value * factor + constant
th_value *th_loops_linear(th_loops *loops, th_value *value, int64_t factor, int64_t constant);

// ---- Control. `begin` moves the builder into the op, and th_loops_end out of it.

// for (counter = 0; counter < count; counter++), which carries values from one round to the next.
th_op *th_loops_begin_for(th_loops *loops, th_value *count, th_values carried);
th_op *th_loops_begin_parallel(th_loops *loops, int64_t count);
th_op *th_loops_begin_if(th_loops *loops, th_value *condition, th_types results);
void th_loops_begin_else(th_loops *loops, th_op *branch, th_values yielded_by_then);
void th_loops_end(th_loops *loops, th_values yielded);
th_value *th_loops_counter(th_op *loop);
th_values th_loops_carried(th_op *loop);

// A loop for each dimension of a shape, but for those of size 1.
typedef struct {
  th_value *indices[TH_MAX_RANK];
  th_op *loops[TH_MAX_RANK];
  int rank;
  th_values carried; // as the innermost body sees them
} th_nest;

th_nest th_loops_begin_nest(th_loops *loops, th_ints shape, th_values carried);
// Returns the carried values after the last round.
// The rounds of its innermost loop may be vectorised.
th_nest th_loops_begin_independent(th_loops *loops, th_ints shape);
th_values th_loops_end_nest(th_loops *loops, const th_nest *nest, th_values yielded);

// ---- Memory

// A buffer that --plan-buffers will place in the workspace.
th_value *th_loops_allocate(th_loops *loops, int64_t size);
// A buffer on the stack of the thread that runs it.
th_value *th_loops_allocate_on_stack(th_loops *loops, int64_t size);
// `size` bytes of a buffer, from the index `offset`.
th_value *th_loops_offset(th_loops *loops, th_value *buffer, th_value *offset, int64_t size);
// A memref of `count` scalars at the start of a buffer, for loads and stores.
th_value *th_loops_typed(th_loops *loops, th_value *buffer, th_type *scalar, int64_t count);
th_value *th_loops_load(th_loops *loops, th_value *typed, th_value *index);
void th_loops_store(th_loops *loops, th_value *value, th_value *typed, th_value *index);

// A constant buffer with the stored bytes of a dense attribute.
th_value *th_loops_global(th_loops *loops, th_attr *dense);
// A kernel's descriptor: `size` bytes of int64_t fields.
th_value *th_loops_descriptor(th_loops *loops, const void *fields, size_t size);

// ---- Calls

// Calls a kernel of the runtime, and declares it if this is the first call. The arguments leave out
// those that the emitter passes.
th_op *th_loops_call(th_loops *loops, const th_rt_kernel *kernel, th_values arguments);
// The same for a function of scalars, of the runtime or of libm.
th_value *th_loops_call_scalar(th_loops *loops, const th_rt_kernel *kernel, th_values arguments,
                               th_type *result);
// Calls a function that the module has.
th_op *th_loops_call_function(th_loops *loops, th_attr *name, th_values arguments);

#endif
