// The lowering from HLO to loops, as its files see each other.
//
// Ops are lowered one by one, in order, into a new function. Each tensor is known by a *view*:
// where its elements are, and the strides at which to find them. So a broadcast, transpose, slice
// or reverse makes no code, only another view. A tiny tensor lives in SSA values, and the ops on it
// become straight-line code. An op that needs memory for a result takes, by preference, the buffer
// in which the result has to end up, or that of an operand that nothing will read again.
#ifndef TINYHLO_LOWER_LOWERING_H
#define TINYHLO_LOWER_LOWERING_H

#include "ir/op.h"
#include "lower/loops.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

// Up to this many elements, scalar code both compiles and runs faster than calls of kernels.
enum { TH_TINY_COUNT = 4 };

static inline bool th_is_tiny(th_type *type) { return th_type_count(type) <= TH_TINY_COUNT; }

// One element. Integers are signless, and a float narrower than f32 is the integer of its bits.
typedef struct {
  th_value *real, *imag; // `imag` is NULL unless the element is complex
} th_scalar;

// A region that is being lowered.
typedef struct th_scope {
  struct th_scope *parent;
  th_op *loop; // the scf op that repeats it, or NULL
} th_scope;

typedef struct {
  th_value *buffer;
  int64_t size;    // in bytes
  th_scope *scope; // where its contents are made; only ops directly there may overwrite them
  bool is_writable;
  bool is_destination; // of some value, so that no other had better take it
  int pending_uses;    // of the values that live in it, by ops that are not yet lowered
  th_op *claimed_by;   // the last op that took it for a result
  th_value *typed;     // the latest view made of it for loads and stores
} th_storage;

typedef enum {
  TH_IN_STORAGE,
  TH_IN_SCALARS,
  TH_IN_CONSTANT,
  TH_IN_COUNTING, // an iota: each element is its own position
  TH_IN_TUPLE,
} th_view_kind;

// Element (i, j) is at position `offset + moving_offset + i * strides[0] + j * strides[1]`. The
// stride of a dimension of size 1 is 0. A view never changes once it is made.
typedef struct th_view {
  th_type *type; // a token has no elements, as an empty tensor has none
  th_view_kind kind;
  union {
    th_storage *storage;
    const th_scalar *scalars;
    th_attr *constant;
    struct th_view **elements;
  };
  int64_t offset;
  th_value *moving_offset; // an index, or NULL
  const int64_t *strides;
} th_view;

// clang-format off
typedef struct { th_view **at; int count; } th_views;
// clang-format on

typedef struct {
  th_loops loops;
  th_arena *arena;
  bool fuses_as_loops; // for an optimising C compiler, instead of strips
  bool profiles;
  th_scope *scope;
  th_map views;        // by HLO value
  th_map destinations; // the storage in which an HLO value had best be made
  th_map wholes;       // the view of each concatenate or pad that has memory ahead of its lowering
  th_map fusions;      // the name of the function for each distinct fusion
} th_lowering;

// ---- The driver: driver.c

// Lowers one op, and binds each of its results. Reports why if it cannot.
typedef bool th_lower_op(th_lowering *lowering, th_op *op);

// A family's table ends in {0}.
typedef struct {
  int kind;
  th_lower_op *lower;
} th_lowering_rule;

// NULL if no family lowers that kind of op.
th_lower_op *th_lower_find_rule(th_op *op);

extern const th_lowering_rule th_lower_movement_rules[], th_lower_slicing_rules[],
    th_lower_control_rules[], th_lower_tuple_rules[], th_lower_fusion_rules[],
    th_lower_reduction_rules[], th_lower_window_rules[], th_lower_contraction_rules[],
    th_lower_convolution_rules[], th_lower_indexing_rules[], th_lower_sort_rules[],
    th_lower_linalg_rules[], th_lower_random_rules[], th_lower_check_rules[],
    th_lower_custom_call_rules[];

// For a check op, or a custom call that means one.
bool th_lower_check(th_lowering *lowering, th_op *op);

// The one rule for all elementwise ops that are in no fusion.
bool th_lower_elementwise(th_lowering *lowering, th_op *op);

// Binds result `index`, and returns true.
bool th_bind_result(th_lowering *lowering, th_op *op, int index, th_view *view);
// Binds values, which may be tuples, to their tensors.
void th_bind_flat(th_lowering *lowering, th_values values, th_views leaves);
th_view *th_view_of(th_lowering *lowering, th_value *value);
th_view *th_operand_view(th_lowering *lowering, th_op *op, int index);
th_views th_views_of(th_lowering *lowering, th_values values);

// A region is lowered in four steps: enter a scope, bind the arguments, lower the block, and leave
// the scope once what the block returns has been put to use. `returned` is flattened.
th_scope *th_enter_scope(th_lowering *lowering, th_op *loop);
bool th_lower_block(th_lowering *lowering, th_block *block, th_views *returned);
void th_leave_scope(th_lowering *lowering, th_block *block);
// Lowers a body whose arguments and results have rank 0, for use inside a loop.
bool th_lower_scalar_body(th_lowering *lowering, th_block *body, const th_scalar *arguments,
                          th_scalar *results);

// ---- Timing fusions and kernels: profile.c

bool th_is_worth_timing(th_op *op);
void th_begin_timing(th_lowering *lowering, th_op *op);
void th_end_timing(th_lowering *lowering, th_op *op);

// ---- Views: view.c

// A view of `type` on what `base` views, at `offset` from its first element.
th_view *th_view_restride(th_lowering *lowering, const th_view *base, th_type *type,
                          th_ints strides, int64_t offset);
// The same with a shape in place of the type.
th_view *th_view_window(th_lowering *lowering, const th_view *base, th_ints shape, th_ints strides,
                        int64_t offset);
// Dimension i is the view's dimension `order[i]`.
th_view *th_view_transpose(th_lowering *lowering, const th_view *view, th_ints order);
// The same elements in row-major order under another shape, or NULL if strides cannot say so.
th_view *th_view_reshape(th_lowering *lowering, const th_view *view, th_type *type);
// Each of these is row-major.
th_view *th_view_of_storage(th_lowering *lowering, th_storage *storage, th_type *type);
th_view *th_view_of_scalars(th_lowering *lowering, const th_scalar *scalars, th_type *type);
th_view *th_view_of_constant(th_lowering *lowering, th_attr *dense);
// The first element of `view` everywhere.
th_view *th_view_splat(th_lowering *lowering, const th_view *view, th_type *type);
// `scalar` everywhere.
th_view *th_view_of_splat(th_lowering *lowering, th_scalar scalar, th_type *type);

th_ints th_view_shape(const th_view *view);
th_ints th_view_strides(const th_view *view);
th_type *th_view_element(const th_view *view);
int64_t th_view_count(const th_view *view);
bool th_view_is_row_major(const th_view *view);
// Whether it is row-major and covers all of a storage.
bool th_view_is_whole(const th_view *view);
// The position of the `number`th element in row-major order, counted from the first element's.
int64_t th_view_position(const th_view *view, int64_t number);
// The first and the last position that it touches, counted from its first element's.
void th_view_reach(const th_view *view, int64_t *lowest, int64_t *highest);

// The tensors and tokens in `views`, out of their tuples; and the reverse, which takes from the
// front of `leaves`.
th_views th_views_flatten(th_lowering *lowering, th_views views);
th_view *th_view_unflatten(th_lowering *lowering, th_type *type, th_views *leaves);

// ---- Reading and writing through views: access.c

// The type of an element's `real` and `imag`.
th_type *th_scalar_type(th_lowering *lowering, th_type *element);
th_scalar th_load_from(th_lowering *lowering, th_value *typed, th_type *element, th_value *index);
void th_store_to(th_lowering *lowering, th_scalar scalar, th_value *typed, th_type *element,
                 th_value *index);
// A buffer, typed for those two.
th_value *th_typed_buffer(th_lowering *lowering, th_value *buffer, th_type *element, int64_t count);

// `indices` has an index for each dimension. Scalars cannot be picked at run time, so a view whose
// indices vary comes from th_indexable.
th_scalar th_load(th_lowering *lowering, const th_view *view, th_value *const *indices);
void th_store(th_lowering *lowering, th_scalar scalar, const th_view *view,
              th_value *const *indices);
// The element that is `number`th in row-major order.
th_scalar th_load_nth(th_lowering *lowering, const th_view *view, int64_t number);
// All elements of a tiny tensor.
th_scalar *th_load_all(th_lowering *lowering, const th_view *view);

// The same elements at an address: in a storage or a constant, with whatever strides.
th_view *th_in_memory(th_lowering *lowering, th_view *view);
// The same, but only for a view of several scalars.
th_view *th_indexable(th_lowering *lowering, th_view *view);
// In memory and row-major.
th_view *th_contiguous(th_lowering *lowering, th_view *view);
// The address of the first element of a view in memory.
th_value *th_address(th_lowering *lowering, const th_view *view);
// The address of operand `index`, row-major.
th_value *th_dense_operand(th_lowering *lowering, th_op *op, int index);
// The names of the strip primitives that copy such elements, and that count in them.
const char *th_copy_primitive(th_type *element);
const char *th_iota_primitive(th_type *element);
// The views have one shape, and do not overlap.
void th_copy(th_lowering *lowering, const th_view *to, th_view *from);

// ---- Choosing storage: storage.c

th_storage *th_storage_create(th_lowering *lowering, th_value *buffer, int64_t size);
// A row-major tensor in a new buffer.
th_view *th_allocate(th_lowering *lowering, th_type *type);
// Memory for `value`, a result of `op`, that overlaps nothing that is still needed.
th_view *th_allocate_for(th_lowering *lowering, th_op *op, th_value *value, th_type *type);
// The same for result `index`, which it binds.
th_view *th_allocate_result(th_lowering *lowering, th_op *op, int index);
// Whether `op` may write over `view`, which `uses` of its operands are.
bool th_may_overwrite(th_lowering *lowering, th_op *op, const th_view *view, int uses);
// The storage that `value` is headed for, or NULL.
th_storage *th_destination(th_lowering *lowering, th_value *value);
// Memory for `value` that starts out with the elements of `view`, an operand of `op`: the operand's
// own if nothing else will read it, else a copy. `value` may be NULL.
th_view *th_take_or_copy(th_lowering *lowering, th_op *op, th_value *value, th_view *view);

// Asks that `value`, and what it is made from in place, be made in `storage`.
void th_send_to(th_lowering *lowering, th_value *value, th_storage *storage);
// Copies each of `sources` to its destination, as if all at once. A destination may be NULL.
void th_move_all(th_lowering *lowering, th_view *const *destinations, th_views sources);

// ---- Making the pieces of a concatenate or pad in place: pieces.c

// The part of such an op's result in which `op` can make `value`, or NULL.
th_view *th_allocate_piece(th_lowering *lowering, th_op *op, th_value *value);

// ---- The meaning of elementwise ops on one element: ops/elementwise.c, ops/conversion.c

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
// An integer of any type as an index, clamped to lie from `lowest` to `highest`.
th_value *th_scalar_clamped_index(th_lowering *lowering, th_value *integer, th_type *element,
                                  int64_t lowest, int64_t highest);
// The parts of `count` scalars as a run of values, and the reverse, with `like` as the pattern.
th_values th_scalars_values(th_lowering *lowering, const th_scalar *scalars, int count);
th_scalar *th_values_scalars(th_lowering *lowering, th_values values, const th_scalar *like,
                             int count);

#endif
