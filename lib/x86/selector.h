// What the files that choose instructions share.
//
// Outside a vector loop an integer is in a general register, and a float in the low end of a vector
// register. Inside one, every value has a *lane* for each round, and all lanes are as wide as the
// loop's widest type. A narrower number lies in the low bits of its register or lane, and the rest
// is anything, unless `extension` says otherwise. So truncating is free, and only the ops that see
// the high bits pay for extending.
#ifndef TINYHLO_X86_SELECTOR_H
#define TINYHLO_X86_SELECTOR_H

#include "dialects/arith/arith.h"
#include "ir/op.h"
#include "x86/code.h"
#include "x86/x86.h"

enum { X86_ZERO_EXTENDED = 1, X86_SIGN_EXTENDED };

// A value of the loop level. A memref is the address of its first element.
typedef struct th_x86_number {
  int width; // 0 stands for failure
  bool is_float;
  int extension; // either or both

  // It is `reg` plus `offset`. Without `reg`, it is a constant or a comparison, which is put in a
  // register where it is needed: a branch or a select may do without.
  th_reg reg;
  int offset;
  uint64_t bits;
  const struct th_x86_origin *origin; // of a comparison or a shift

  // If it was spread over the lanes: the register that has its elements side by side.
  th_reg packed;
  int packed_width;
} th_x86_number;

typedef struct th_x86_origin {
  int kind, predicate;
  th_x86_number lhs, rhs;
} th_x86_origin;

typedef struct {
  th_x86_code code;
  const th_x86_host *host;
  th_arena *arena; // of `compiled`
  th_x86_loop *compiled;
  th_map numbers;               // by value
  th_x86_instructions prologue; // loads the inputs
  th_reg env, slots;
  int exit; // the label before the results are stored

  int lane;    // in bits, or 0 outside a vector loop
  int bytes;   // of a vector register: 16 outside a vector loop
  int rounds;  // that a vector does, if that is known; at least 4 where elements lie apart
  th_reg tail; // the mask of the lanes that are left in a last round, or 0
} th_x86_selector;

#define X86_FAILURE ((th_x86_number){0})

static inline bool th_x86_is_constant(th_x86_number number) {
  return !number.reg && !number.origin;
}
static inline int th_x86_container(const th_x86_selector *select) {
  return select->lane ? select->lane : 64;
}
static inline uint64_t th_x86_ones(int width) { return ~UINT64_C(0) >> (64 - width); }
// 0 for bytes, and so on up to 3 for 64 bits.
static inline int th_x86_size_class(int width) { return __builtin_ctz((unsigned)width) - 3; }

// ---- numbers.c

// Its width is 0 if no register can hold the type.
th_x86_number th_x86_number_like(th_type *type);
th_x86_number th_x86_integer(int width, uint64_t bits);
th_x86_number th_x86_float(int width, double value);
th_reg th_x86_reg(th_x86_selector *select, th_x86_number number);
// A new register of the kind that the number would be in.
th_reg th_x86_new_like(th_x86_selector *select, th_x86_number number);
// An instruction on whole vector registers.
th_reg th_x86_vector(th_x86_selector *select, uint32_t opcode, th_reg v, th_reg rm);
th_x86_number th_x86_extend(th_x86_selector *select, th_x86_number number, bool is_signed);
th_x86_number th_x86_resize(th_x86_selector *select, th_x86_number number, int width,
                            bool is_signed);
th_x86_number th_x86_bitcast(th_x86_selector *select, th_x86_number number, bool to_float);
// These two move elements of `width` bits between the lanes and the start of a register.
th_reg th_x86_pack(th_x86_selector *select, th_x86_number number, int width);
th_x86_number th_x86_spread(th_x86_selector *select, th_reg packed, int width, bool is_float);
// The last byte of the opcodes that do so.
uint32_t th_x86_resizing_opcode(int narrow, int wide);

// ---- integers.c and floats.c. They fail for an op that has no instructions, here and now.

// `kind` is that of an op of arith on two integers.
th_x86_number th_x86_binary(th_x86_selector *select, int kind, th_x86_number lhs,
                            th_x86_number rhs);
th_x86_number th_x86_with(th_x86_selector *select, int kind, th_x86_number lhs, uint64_t rhs);
th_x86_number th_x86_integer_op(th_x86_selector *select, th_op *op, const th_x86_number *operands);
th_x86_number th_x86_float_op(th_x86_selector *select, th_op *op, const th_x86_number *operands);
// For the kernels that convert f16 and bf16.
th_x86_number th_x86_convert_half(th_x86_selector *select, const th_rt_kernel *kernel,
                                  th_x86_number operand);

// ---- choices.c

th_x86_number th_x86_compare(th_x86_selector *select, int predicate, th_x86_number lhs,
                             th_x86_number rhs);
th_x86_number th_x86_select(th_x86_selector *select, th_x86_number condition, th_x86_number yes,
                            th_x86_number no);
// Puts a comparison in a register.
th_x86_number th_x86_evaluate(th_x86_selector *select, th_x86_number number);
// Sets the flags, and returns the condition under which the boolean is true.
th_x86_condition th_x86_test(th_x86_selector *select, th_x86_number boolean);
// The bits of `yes` where `mask` has ones, and of `no` elsewhere.
th_reg th_x86_blend(th_x86_selector *select, th_reg mask, th_reg yes, th_reg no);

// ---- memory.c

enum { X86_LONGEST_STRIDE = 8 };

// Of the element that a memref.load or memref.store reaches. It has no base on failure.
th_x86_address th_x86_address_of(th_x86_selector *select, th_op *access);
// In a vector loop, these take an element for each lane, `stride` elements apart.
th_x86_number th_x86_load(th_x86_selector *select, th_x86_number like, th_x86_address from,
                          int stride);
void th_x86_store(th_x86_selector *select, th_x86_number number, th_x86_address to);
// The same with a stride of `count`, and a number for each place.
void th_x86_store_fields(th_x86_selector *select, const th_x86_number *fields, int count,
                         th_x86_address to);

// ---- compute.c

// An op of arith or math, or the call of a kernel.
th_x86_number th_x86_compute(th_x86_selector *select, th_op *op, const th_x86_number *operands);
// The body of the function that it calls, or NULL for a kernel.
th_block *th_x86_callee(th_op *call);

// ---- control.c

th_x86_number th_x86_number_of(th_x86_selector *select, th_value *value);
void th_x86_bind(th_x86_selector *select, th_value *value, th_x86_number number);
bool th_x86_select_op(th_x86_selector *select, th_op *op);

// `while (counter < end) { ...; counter += step; }`
typedef struct {
  th_x86_number counter, end, step;
  int top, exit;
} th_x86_counting;

th_x86_counting th_x86_begin_counting(th_x86_selector *select, th_reg counter, th_x86_number end,
                                      th_x86_number step);
void th_x86_end_counting(th_x86_selector *select, const th_x86_counting *loop);

// ---- vectorize.c. It counts as far as it can, and leaves any other rounds to a scalar loop.

// Returns whether it has done them all.
bool th_x86_vectorize(th_x86_selector *select, th_op *loop, th_reg counter);

#endif
