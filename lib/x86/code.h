// x86-64 instructions on virtual registers.
//
// An instruction names its operands by the fields of the encoding: `reg`, which it writes, and `v`
// and `rm`, which it reads. Any operand may be any register, since the encoder loads those that
// live in memory. A constant is a register that lives in the *pool*, so there are no immediates.
#ifndef TINYHLO_X86_CODE_H
#define TINYHLO_X86_CODE_H

#include "support/buffer.h"
#include "support/map.h"

// An opcode is its last byte, and any of these.
enum {
  X86_0F = 1 << 8,
  X86_0F38 = 2 << 8,
  X86_0F3A = 3 << 8,
  X86_66 = 1 << 10,
  X86_F3 = 2 << 10,
  X86_F2 = 3 << 10,
  X86_DIGIT = 1 << 12, // times 0 to 7, in place of `reg`
  X86_W = 1 << 15,
  X86_EVEX_W = 1 << 16, // W, but only under EVEX
  X86_VEX = 1 << 17,
  X86_VECTOR = 1 << 18, // EVEX with AVX-512, and else VEX
  X86_AVX512_ONLY = 1 << 19,
  X86_IMMEDIATE = 1 << 20,

  X86_UPDATES = 1 << 21, // it reads `reg` too
  X86_STORES = 1 << 22,  // it reads `reg`, and writes `rm`
  X86_TESTS = 1 << 23,   // it only reads them

  X86_MOVE = 1 << 24,
  X86_CALL = 1 << 25 | X86_TESTS | 2 * X86_DIGIT | 0xff,
  X86_LABEL = 1 << 26,
  X86_JUMP = 1 << 27, // plus a condition
};

// Each has its opposite beside it.
typedef enum {
  X86_BELOW = 2,
  X86_NOT_BELOW,
  X86_EQUAL,
  X86_NOT_EQUAL,
  X86_NOT_ABOVE,
  X86_ABOVE,
  X86_LESS = 12,
  X86_NOT_LESS,
  X86_NOT_GREATER,
  X86_GREATER,
  X86_ALWAYS,
} th_x86_condition;

// A register's number, or 0 for none. The first ones are real. RAX, RCX, RDX and the three XMM are
// never allocated, so they hold a value only from one instruction to the next.
typedef int th_reg;
enum { X86_RAX = 1, X86_RCX, X86_RDX, X86_RSP = 5, X86_RSI = 7, X86_RDI, X86_R8, X86_R9 };
enum { X86_XMM0 = 17, X86_K1 = 20, X86_K2, X86_FIRST_VIRTUAL };

// The stack frame starts with room for the arguments of calls.
enum { X86_MOST_ARGUMENTS = 16, X86_LARGEST_FRAME = 256 << 10 };

typedef struct {
  th_reg base, index;
  int scale, offset;
} th_x86_address;

typedef struct {
  uint32_t opcode;
  int bytes; // of the operands, or of the vector
  th_reg reg, v, rm;
  th_x86_address address; // in place of `rm`
  int immediate;          // or the label
  th_reg mask;            // X86_K1 or X86_K2; a load under a mask zeroes the other lanes
} th_x86_instruction;

typedef struct {
  int bytes; // 8 for a general register
  enum { X86_IN_REGISTER, X86_IN_FRAME, X86_IN_POOL } home;
  int place; // the real register's number, or an offset
} th_x86_register;

typedef TH_VECTOR(th_x86_instruction) th_x86_instructions;

typedef struct {
  th_arena arena;
  bool has_avx512;
  th_x86_instructions instructions;
  TH_VECTOR(th_x86_register) registers;
  int label_count;
  int64_t frame_size;
  th_buffer pool;
  th_map constants; // their registers, by a hash of their bytes
} th_x86_code;

// ---- code.c

void th_x86_start(th_x86_code *code);
th_reg th_x86_new(th_x86_code *code, int bytes);
th_reg th_x86_constant(th_x86_code *code, const void *data, int bytes);
// Returns the offset of new room in the frame, which is aligned as a vector of that size needs.
int th_x86_reserve(th_x86_code *code, int64_t bytes);

// Returns `reg`.
th_reg th_x86_add(th_x86_code *code, th_x86_instruction instruction);
#define X86(code, ...) th_x86_add(code, (th_x86_instruction){.opcode = __VA_ARGS__})
th_reg th_x86_move(th_x86_code *code, th_reg target, th_reg source);
th_reg th_x86_copy(th_x86_code *code, th_reg source);

static inline int th_x86_new_label(th_x86_code *code) { return code->label_count++; }
static inline void th_x86_place_label(th_x86_code *code, int label) {
  X86(code, X86_LABEL, .immediate = label);
}
static inline void th_x86_jump(th_x86_code *code, th_x86_condition condition, int label) {
  X86(code, X86_JUMP | condition, .immediate = label);
}

// ---- allocate.c. It leaves the opcode 0 in instructions whose results nothing needs.

void th_x86_allocate(th_x86_code *code);

// ---- encode.c. `pool` is where a copy of the pool lies, aligned to 64.

void th_x86_encode(th_x86_code *code, const void *pool, th_buffer *out);

#endif
