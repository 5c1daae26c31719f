// Making registers and instructions.
#include "x86/code.h"

void th_x86_start(th_x86_code *code) {
  for (th_reg reg = 0; reg < X86_FIRST_VIRTUAL; reg++) {
    bool is_vector = reg >= X86_XMM0 && reg < X86_K1;
    int number = reg - (reg >= X86_K1 ? X86_K1 - 1 : is_vector ? X86_XMM0 : X86_RAX);
    TH_PUSH(&code->arena, &code->registers, (th_x86_register){is_vector ? 16 : 8, .place = number});
  }
  code->frame_size = 8 * (int64_t)X86_MOST_ARGUMENTS;
}

th_reg th_x86_new(th_x86_code *code, int bytes) {
  TH_PUSH(&code->arena, &code->registers, (th_x86_register){.bytes = bytes});
  return code->registers.count - 1;
}

th_reg th_x86_constant(th_x86_code *code, const void *data, int bytes) {
  const void *key = (void *)(uintptr_t)(th_hash_bytes((uint64_t)bytes, data, (size_t)bytes) | 1);
  th_map_slot *known = th_map_entry(&code->arena, &code->constants, key);
  const th_x86_register *twin = &code->registers.at[known->number];
  if (known->number && twin->bytes == bytes &&
      memcmp(code->pool.at + twin->place, data, (size_t)bytes) == 0)
    return (th_reg)known->number;
  size_t padding = -code->pool.size % (size_t)bytes;
  memset(th_buffer_extend(&code->pool, padding), 0, padding);
  th_reg reg = th_x86_new(code, bytes);
  code->registers.at[reg] = (th_x86_register){bytes, X86_IN_POOL, (int)code->pool.size};
  th_buffer_add_bytes(&code->pool, data, (size_t)bytes);
  known->number = reg;
  return reg;
}

int th_x86_reserve(th_x86_code *code, int64_t bytes) {
  int64_t alignment = bytes <= 8 ? 8 : bytes <= 16 ? 16 : 64;
  code->frame_size += (-code->frame_size & (alignment - 1)) + bytes;
  return (int)(code->frame_size - bytes);
}

th_reg th_x86_add(th_x86_code *code, th_x86_instruction instruction) {
  TH_PUSH(&code->arena, &code->instructions, instruction);
  return instruction.reg;
}

th_reg th_x86_move(th_x86_code *code, th_reg target, th_reg source) {
  return X86(code, X86_MOVE, code->registers.at[target].bytes, target, .rm = source);
}

th_reg th_x86_copy(th_x86_code *code, th_reg source) {
  return th_x86_move(code, th_x86_new(code, code->registers.at[source].bytes), source);
}
