// Writes allocated instructions as bytes, as Intel's manual has them (volume 2, chapter 2), between
// a prologue and an epilogue that follow the System V ABI.
#include "x86/code.h"

enum { RAX, RCX, RDX, RSP = 4, R15 = 15, NONE = -1 };

// A real register, or with `is_memory` the address `base + index * scale + offset`.
typedef struct {
  bool is_memory;
  int base, index, scale, offset;
} operand;

typedef struct {
  int at, label;
} jump;

typedef struct {
  const th_x86_code *code;
  th_buffer *out;
  bool has_wide_vectors;
} encoder;

static operand in_register(int number) { return (operand){.base = number, .index = NONE}; }

static char *put_word(char *at, uint32_t word) {
  memcpy(at, &word, sizeof word);
  return at + sizeof word;
}

// ---- One real instruction

static char *put_prefix(char *at, bool is_evex, const th_x86_instruction *instruction, int reg,
                        int v, operand rm) {
  static const char prefixes[] = {0, 0x66, (char)0xf3, (char)0xf2};
  uint32_t opcode = instruction->opcode;
  int bytes = instruction->bytes, map = (int)(opcode >> 8 & 3), prefix = (int)(opcode >> 10 & 3);
  int w = opcode & X86_W || (is_evex && opcode & X86_EVEX_W) || bytes == 8;
  int x = !rm.is_memory ? rm.base >> 4 : rm.index >= 8;
  int rxb = (reg >> 3 & 1) << 2 | x << 1 | (rm.base >> 3 & 1);
  if (is_evex) {
    int mask = instruction->mask ? instruction->mask - X86_K1 + 1 : 0;
    bool zeroes = instruction->mask == X86_K2 && !(opcode & X86_STORES);
    *at++ = 0x62;
    *at++ = (char)((~rxb & 7) << 5 | (~reg & 16) | map);
    *at++ = (char)(w << 7 | (~v & 15) << 3 | 4 | prefix);
    *at++ = (char)(zeroes << 7 | bytes / 32 << 5 | (~v & 16) >> 1 | mask);
  } else if (opcode & (X86_VEX | X86_VECTOR)) {
    *at++ = (char)0xc4;
    *at++ = (char)((~rxb & 7) << 5 | map);
    *at++ = (char)(w << 7 | (~v & 15) << 3 | bytes / 32 << 2 | prefix);
  } else {
    if (prefix || bytes == 2)
      *at++ = prefixes[prefix ? prefix : 1];
    *at++ = (char)(0x40 | w << 3 | rxb);
    if (map)
      *at++ = 0x0f;
  }
  return at;
}

// EVEX would scale an offset of one byte, by a factor that differs with the instruction.
static char *put_operands(char *at, bool is_evex, int reg, operand rm) {
  if (!rm.is_memory) {
    *at++ = (char)(0xc0 | (reg & 7) << 3 | (rm.base & 7));
    return at;
  }
  bool is_short = is_evex ? !rm.offset : rm.offset == (int8_t)rm.offset;
  bool has_sib = rm.index != NONE || (rm.base & 7) == RSP;
  *at++ = (char)((is_short ? 0x40 : 0x80) | (reg & 7) << 3 | (has_sib ? RSP : rm.base & 7));
  if (has_sib)
    *at++ =
        (char)((rm.index == NONE ? RSP << 3 : __builtin_ctz(rm.scale) << 6 | (rm.index & 7) << 3) |
               (rm.base & 7));
  if (!is_short)
    return put_word(at, (uint32_t)rm.offset);
  *at++ = (char)rm.offset;
  return at;
}

static void put(encoder *encode, const th_x86_instruction *instruction, int reg, int v,
                operand rm) {
  enum { LONGEST = 15 };
  bool is_evex = encode->code->has_avx512 && instruction->opcode & X86_VECTOR;
  char *at = put_prefix(th_buffer_extend(encode->out, LONGEST), is_evex, instruction, reg, v, rm);
  *at++ = (char)instruction->opcode;
  at = put_operands(at, is_evex, reg, rm);
  if (instruction->opcode & X86_IMMEDIATE)
    *at++ = (char)instruction->immediate;
  encode->out->size = (size_t)(at - encode->out->at);
}

// ---- Registers that live in memory

static operand home_of(const encoder *encode, th_reg reg) {
  const th_x86_register *virtual = &encode->code->registers.at[reg];
  if (virtual->home == X86_IN_REGISTER)
    return in_register(virtual->place);
  return (operand){true, virtual->home == X86_IN_POOL ? R15 : RSP, NONE, 1, virtual->place};
}

// Between a real register and the home of `reg`.
static void transfer(encoder *encode, int real, th_reg reg, bool is_store) {
  operand home = home_of(encode, reg);
  int bytes = encode->code->registers.at[reg].bytes;
  uint32_t opcode = bytes > 8 ? X86_VECTOR | X86_0F | (0x10 + is_store) : is_store ? 0x89 : 0x8b;
  if (home.is_memory || home.base != real)
    put(encode, &(th_x86_instruction){opcode, .bytes = bytes}, real, 0, home);
}

// The real register of `reg`, or else `spare`.
static int real_of(encoder *encode, th_reg reg, int spare, bool is_read) {
  operand home = home_of(encode, reg);
  if (home.is_memory && is_read)
    transfer(encode, spare, reg, false);
  return home.is_memory ? spare : home.base;
}

static void encode_ordinary(encoder *encode, const th_x86_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  const th_x86_address *address = &instruction->address;
  bool writes_reg = !(opcode & (X86_STORES | X86_TESTS));
  int reg = instruction->reg
                ? real_of(encode, instruction->reg, RAX, !writes_reg || opcode & X86_UPDATES)
                : (int)(opcode / X86_DIGIT & 7);
  int v = instruction->v ? real_of(encode, instruction->v, RCX, true) : 0;
  operand rm = home_of(encode, instruction->rm);
  if (address->base) {
    int base = real_of(encode, address->base, RDX, true);
    int index = address->index ? real_of(encode, address->index, RCX, true) : NONE;
    rm = (operand){true, base, index, address->scale, address->offset};
  } else if (opcode & X86_STORES) {
    rm = in_register(real_of(encode, instruction->rm, RDX, false));
  }
  put(encode, instruction, reg, v, rm);
  if (writes_reg)
    transfer(encode, reg, instruction->reg, true);
  else if (opcode & X86_STORES && instruction->rm)
    transfer(encode, rm.base, instruction->rm, true);
}

static void encode_move(encoder *encode, th_reg target, th_reg source) {
  operand home = home_of(encode, target);
  if (home.is_memory)
    transfer(encode, real_of(encode, source, RAX, true), target, true);
  else
    transfer(encode, home.base, source, false);
}

// ---- The function

#define ADD_BYTES(encode, text) th_buffer_add_bytes((encode)->out, text, sizeof(text) - 1)

// SSE code is slow while the upper halves of the vector registers are in use.
static void clear_upper_halves(encoder *encode) {
  if (encode->has_wide_vectors)
    ADD_BYTES(encode, "\xc5\xf8\x77");
}

static void encode_prologue(encoder *encode, const void *pool) {
  ADD_BYTES(encode, "\x55\x48\x89\xe5"                     // push rbp; mov rbp, rsp
                    "\x53\x41\x54\x41\x55\x41\x56\x41\x57" // push rbx, r12, r13, r14 and r15
                    "\x48\x81\xec");                       // sub rsp, ...
  put_word(th_buffer_extend(encode->out, 4), (uint32_t)encode->code->frame_size);
  ADD_BYTES(encode, "\x48\x83\xe4\xc0\x49\xbf"); // and rsp, -64; mov r15, ...
  th_buffer_add_bytes(encode->out, &(uint64_t){(uintptr_t)pool}, 8);
}

static void encode_epilogue(encoder *encode) {
  clear_upper_halves(encode);
  ADD_BYTES(encode, "\x48\x8d\x65\xd8"                     // lea rsp, [rbp - 40]
                    "\x41\x5f\x41\x5e\x41\x5d\x41\x5c\x5b" // pop r15, r14, r13, r12 and rbx
                    "\x5d\xc3");                           // pop rbp; ret
}

static void encode_jump(encoder *encode, th_x86_condition condition) {
  if (condition != X86_ALWAYS)
    th_buffer_add_char(encode->out, 0x0f);
  th_buffer_add_char(encode->out, (char)(condition == X86_ALWAYS ? 0xe9 : 0x80 + condition));
  th_buffer_extend(encode->out, 4);
}

void th_x86_encode(th_x86_code *code, const void *pool, th_buffer *out) {
  encoder encode = {code, .out = out};
  for (int i = 0; i < code->registers.count; i++)
    encode.has_wide_vectors |= code->registers.at[i].bytes > 16;
  int *labels = TH_NEW_ARRAY(&code->arena, int, code->label_count);
  TH_VECTOR(jump) jumps = {0};
  encode_prologue(&encode, pool);
  for (int i = 0; i < code->instructions.count; i++) {
    const th_x86_instruction *instruction = &code->instructions.at[i];
    if (instruction->opcode == X86_CALL)
      clear_upper_halves(&encode);
    if (instruction->opcode == X86_LABEL) {
      labels[instruction->immediate] = (int)out->size;
    } else if (instruction->opcode & X86_JUMP) {
      encode_jump(&encode, instruction->opcode & ~X86_JUMP);
      TH_PUSH(&code->arena, &jumps, (jump){(int)out->size, instruction->immediate});
    } else if (instruction->opcode == X86_MOVE) {
      encode_move(&encode, instruction->reg, instruction->rm);
    } else if (instruction->opcode) {
      encode_ordinary(&encode, instruction);
    }
  }
  encode_epilogue(&encode);
  for (int i = 0; i < jumps.count; i++)
    put_word(out->at + jumps.at[i].at - 4, (uint32_t)(labels[jumps.at[i].label] - jumps.at[i].at));
}
