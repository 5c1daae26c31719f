// Erasing the types of the kernel level: what every op's lowering to loops works with.
//
// Ops are lowered one by one, in order, into a new function, and nothing is left to decide. A tiny
// tensor becomes a scalar for each element, and the ops on it straight-line code. A memref becomes
// a *pointer* into untyped bytes; its strides end up in index arithmetic and in descriptors.
#ifndef TINYHLO_LOWER_LOOPS_LOWERING_H
#define TINYHLO_LOWER_LOOPS_LOWERING_H

#include "dialects/tinyhlo/tinyhlo.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"
#include "lower/loops/builder.h"

// One element. Integers are signless, and a float narrower than f32 is the integer of its bits.
typedef struct {
  th_value *real, *imag; // `imag` is NULL unless the element is complex
} th_scalar;

// An allocation, an argument, a constant, an iota or a tiny tensor. The last two are written to
// memory only if their address is needed.
typedef struct {
  th_value *bytes;   // NULL while it is not in memory
  int64_t size;      // in bytes
  th_attr *constant; // or NULL
  bool is_iota;
  th_value *tiny;  // or NULL
  th_op *previous; // the op after which it may be written; NULL at the start of `block`
  th_block *block;
  th_value *typed; // the latest view made of `bytes` for loads and stores
} th_storage;

// It points `offset + moving_offset` elements into the storage.
typedef struct {
  th_storage *storage;
  int64_t offset;
  th_value *moving_offset; // an index, or NULL
} th_pointer;

typedef struct th_lowering th_lowering;
// Lowers one op, and binds each of its results. Reports why if it cannot.
typedef bool th_lower_op(th_lowering *lowering, th_op *op);

struct th_lowering {
  th_loops loops;
  th_arena *arena;
  th_lower_op *lower_kernel; // for a fusion or a pack
  // Binds a memref or a tiny tensor when it is first asked for, if lowering its op has not; or
  // NULL.
  void (*import)(th_lowering *lowering, th_value *value);
  bool small_loops; // a small copy in a while is a loop, and no call
  th_map scalars;   // the elements of each tiny tensor, in row-major order
  th_map pointers;  // by the base of a view
  th_map functions; // the name of the function for each distinct loop over tiles
};

// ---- Blocks: driver.c

// Lowers all ops but the terminator.
typedef bool th_lower_body(th_lowering *lowering, th_block *block);

// Replaces each function of the kernel level by one that takes bytes.
bool th_lower_functions(th_lowering *lowering, th_lower_body *lower_body);
th_lower_body th_lower_block;
th_lower_op th_lower_one_op;
// Lowers a body whose arguments and results have rank 0, for use inside a loop.
bool th_lower_scalar_body(th_lowering *lowering, th_block *body, const th_scalar *arguments,
                          th_scalar *results);

const th_scalar *th_scalars_of(th_lowering *lowering, th_value *tiny);
// Makes room for the elements of a tiny tensor, for the caller to fill in.
th_scalar *th_bind_scalars(th_lowering *lowering, th_value *tiny);

// control.c
// Whether the op is or lies in a while of either level.
bool th_is_in_while(th_op *op);
th_lower_op th_lower_while, th_lower_branches;
// tiny.c
th_lower_op th_lower_tiny_constant, th_lower_tiny_iota, th_lower_tiny_view, th_lower_tiny_assembly,
    th_lower_tiny_elementwise, th_lower_tiny_reduce, th_lower_tiny_dot;
// buffers.c: an op that makes or views a memref, or copies, loads or stores
th_lower_op th_lower_buffer_op;

// ---- Reading and writing through views: access.c

// Has the memref stand for all of a new storage.
th_storage *th_bind_storage(th_lowering *lowering, th_value *memref, th_storage storage);
// Where the view's first element is.
th_pointer th_pointer_of(th_lowering *lowering, th_view view);
// A row-major tensor in a buffer that only the loop level has.
th_view th_allocate_scratch(th_lowering *lowering, th_type *element, th_ints shape);
// The same for so many bytes, which a kernel works in.
th_view th_allocate_bytes(th_lowering *lowering, int64_t size);
// The address of the view's first element.
th_value *th_address(th_lowering *lowering, th_view view);
// Calls a kernel with `size` bytes of a descriptor, and then the addresses of the views.
void th_call_kernel(th_lowering *lowering, const th_rt_kernel *kernel, const void *descriptor,
                    size_t size, th_views views);

// The type of an element's `real` and `imag`.
th_type *th_scalar_type(th_lowering *lowering, th_type *element);
// What each takes up in memory: a whole number of bytes.
th_type *th_type_in_memory(th_lowering *lowering, th_type *element);
// The element that is stored as these bytes.
th_scalar th_scalar_constant(th_lowering *lowering, th_type *element, const char *bytes);
th_scalar th_load_from(th_lowering *lowering, th_value *typed, th_type *element, th_value *index);
void th_store_to(th_lowering *lowering, th_scalar scalar, th_value *typed, th_type *element,
                 th_value *index);
// A buffer, typed for those two.
th_value *th_typed_buffer(th_lowering *lowering, th_value *buffer, th_type *element, int64_t count);

// `indices` has an index for each dimension.
th_scalar th_load(th_lowering *lowering, th_view view, th_value *const *indices);
void th_store(th_lowering *lowering, th_scalar scalar, th_view view, th_value *const *indices);
// The element that is `number`th in row-major order.
th_scalar th_load_nth(th_lowering *lowering, th_view view, int64_t number);
void th_store_nth(th_lowering *lowering, th_scalar scalar, th_view view, int64_t number);

// ---- Copies: buffers.c

// The strip primitives that copy such elements, and that count in them.
const th_rt_kernel *th_copy_primitive(th_type *element);
const th_rt_kernel *th_iota_primitive(th_type *element);
// The views have one shape, and do not overlap.
void th_lower_copy(th_lowering *lowering, th_view source, th_view target);

// ---- Bodies that combine elements: bodies.c

// The scalar in the element type of the body's argument `index`, which may be wider than `from`.
th_scalar th_promote(th_lowering *lowering, th_block *body, int index, th_type *from,
                     th_scalar scalar);
// Whether its code is straight-line, and uses no memory.
bool th_body_is_elementwise(th_block *body);
// Sets `sums` to what the body makes of them and of `terms`.
bool th_combine(th_lowering *lowering, th_block *body, th_scalar *sums, const th_scalar *terms);
// The parts of `count` scalars as a run of values, and the reverse, with `like` as the pattern.
th_values th_scalars_values(th_lowering *lowering, const th_scalar *scalars, int count);
th_scalar *th_values_scalars(th_lowering *lowering, th_values values, const th_scalar *like,
                             int count);

// ---- The meaning of elementwise ops on one element: elementwise.c, conversion.c

// `op` is elementwise. Returns a scalar whose `real` is NULL, after an error, if it is unsupported.
th_scalar th_scalar_of_op(th_lowering *lowering, th_op *op, const th_scalar *operands);
// An HLO binary op on real elements that have arithmetic at the loop level.
th_value *th_scalar_binary(th_lowering *lowering, int kind, th_type *element, th_value *lhs,
                           th_value *rhs);
th_scalar th_scalar_select(th_lowering *lowering, th_value *condition, th_scalar yes, th_scalar no);
th_scalar th_scalar_zero(th_lowering *lowering, th_type *element);
bool th_is_unsigned_or_bool(th_type *element);
// The integer with the bits of a float.
th_value *th_scalar_bits(th_lowering *lowering, th_value *value);
th_scalar th_scalar_bitcast(th_lowering *lowering, th_scalar scalar, th_type *from, th_type *to);
th_scalar th_scalar_convert(th_lowering *lowering, th_scalar scalar, th_type *from, th_type *to);
th_value *th_scalar_reduce_precision(th_lowering *lowering, th_op *op, th_value *operand);
th_value *th_scalar_next_after(th_lowering *lowering, th_type *element, th_value *from,
                               th_value *toward);
// small_floats.c. The bits are an i32, and the other side an f32.
th_value *th_decode_small_float(th_loops *loops, int format, th_value *bits);
th_value *th_encode_small_float(th_loops *loops, int format, th_value *real);
// An integer of any type as an index, clamped to lie from 0 to `highest`.
th_value *th_scalar_clamped_index(th_lowering *lowering, th_value *integer, th_type *element,
                                  int64_t highest);

#endif
