// Register allocation by linear scan (Poletto and Sarkar). A virtual register has one home for all
// its live range: a real register, or if those run out, a place in the frame. The first to lose its
// register is the one that is used least for the time that it holds it.
#include "x86/code.h"

typedef struct {
  int first, last; // instructions, counted from 1
  int readers;
  float weight; // its mentions, of which those in loops count for more
} live_range;

// The registers that an instruction mentions: the one that it writes, or 0, and then the others.
typedef struct {
  th_reg at[6];
} mentions;

static mentions mentions_of(const th_x86_instruction *instruction) {
  th_reg base = instruction->address.base, index = instruction->address.index;
  if (instruction->opcode & X86_TESTS)
    return (mentions){{0, instruction->reg, instruction->v, instruction->rm, base, index}};
  if (instruction->opcode & X86_STORES)
    return (mentions){{instruction->rm, instruction->reg, instruction->v, base, index}};
  return (mentions){{instruction->reg, instruction->v, instruction->rm, base, index}};
}

static void drop_unused(th_x86_code *code, live_range *ranges) {
  for (int i = 0; i < code->instructions.count; i++) {
    mentions regs = mentions_of(&code->instructions.at[i]);
    for (int j = 1; j < TH_COUNT(regs.at); j++)
      ranges[regs.at[j]].readers++;
  }
  for (int i = code->instructions.count - 1; i >= 0; i--) {
    mentions regs = mentions_of(&code->instructions.at[i]);
    if (regs.at[0] < X86_FIRST_VIRTUAL || ranges[regs.at[0]].readers)
      continue;
    code->instructions.at[i] = (th_x86_instruction){0};
    for (int j = 1; j < TH_COUNT(regs.at); j++)
      ranges[regs.at[j]].readers--;
  }
}

typedef struct {
  int first, last;
} loop_extent;

// A loop runs from a label to the last jump back to it. What is live on entering it is live in all
// of it.
static void find_ranges(th_x86_code *code, live_range *ranges) {
  static const float weights[] = {1, 8, 64, 512, 4096};
  int *last_jumps = TH_NEW_ARRAY(&code->arena, int, code->label_count);
  for (int i = 0; i < code->instructions.count; i++)
    if (code->instructions.at[i].opcode & X86_JUMP)
      last_jumps[code->instructions.at[i].immediate] = i + 1;

  TH_VECTOR(loop_extent) loops = {0};
  for (int at = 1; at <= code->instructions.count; at++) {
    const th_x86_instruction *instruction = &code->instructions.at[at - 1];
    while (loops.count && TH_LAST(&loops).last < at)
      loops.count--;
    if (instruction->opcode == X86_LABEL && last_jumps[instruction->immediate] > at)
      TH_PUSH(&code->arena, &loops, (loop_extent){at, last_jumps[instruction->immediate]});
    mentions regs = mentions_of(instruction);
    for (int j = 0; j < TH_COUNT(regs.at); j++) {
      if (regs.at[j] < X86_FIRST_VIRTUAL)
        continue;
      live_range *range = &ranges[regs.at[j]];
      int last = at;
      range->first = range->first ? range->first : at;
      for (int k = loops.count - 1; k >= 0 && loops.at[k].first > range->first; k--)
        last = loops.at[k].last;
      range->last = last > range->last ? last : range->last;
      range->weight +=
          weights[loops.count < TH_COUNT(weights) ? loops.count : TH_COUNT(weights) - 1];
    }
  }
}

// The general registers, or the vector ones.
typedef struct {
  uint32_t usable, kept_by_calls; // a bit for each
  th_reg holders[32];
} bank;

static float worth(const live_range *range) {
  return range->weight / (float)(range->last - range->first + 1);
}

static void spill(th_x86_code *code, th_reg reg) {
  th_x86_register *spilled = &code->registers.at[reg];
  spilled->home = X86_IN_FRAME;
  spilled->place = th_x86_reserve(code, spilled->bytes);
}

// `hint` is a real register that would save a move, or -1.
static void assign(th_x86_code *code, const live_range *ranges, bank *bank, uint32_t allowed,
                   th_reg reg, int hint) {
  const live_range *range = &ranges[reg];
  int chosen = -1;
  if (hint >= 0 && allowed >> hint & 1 && ranges[bank->holders[hint]].last <= range->first)
    chosen = hint;
  for (uint32_t rest = allowed; rest && chosen < 0; rest &= rest - 1)
    if (ranges[bank->holders[__builtin_ctz(rest)]].last <= range->first)
      chosen = __builtin_ctz(rest);
  if (chosen < 0) {
    th_reg loser = reg;
    for (uint32_t rest = allowed; rest; rest &= rest - 1)
      if (worth(&ranges[bank->holders[__builtin_ctz(rest)]]) < worth(&ranges[loser]))
        loser = bank->holders[chosen = __builtin_ctz(rest)];
    spill(code, loser);
  }
  if (chosen >= 0) {
    bank->holders[chosen] = reg;
    code->registers.at[reg].place = chosen;
  }
}

void th_x86_allocate(th_x86_code *code) {
  live_range *ranges = TH_NEW_ARRAY(&code->arena, live_range, code->registers.count);
  drop_unused(code, ranges);
  find_ranges(code, ranges);
  // RBX, RSI, RDI and R8 to R14. RBP points to the caller's frame, and R15 to the pool.
  bank general = {0x7fc8, .kept_by_calls = 0x7008};
  bank vector = {.usable = code->has_avx512 ? 0xfffffff8 : 0xfff8};
  int count = code->instructions.count, next_call = 0;
  for (int at = 1; at <= count; at++) {
    while (next_call <= at ||
           (next_call <= count && code->instructions.at[next_call - 1].opcode != X86_CALL))
      next_call++;
    const th_x86_instruction *instruction = &code->instructions.at[at - 1];
    th_reg reg = mentions_of(instruction).at[0];
    if (reg < X86_FIRST_VIRTUAL || ranges[reg].first != at)
      continue;
    bank *bank = code->registers.at[reg].bytes == 8 ? &general : &vector;
    const th_x86_register *source = &code->registers.at[instruction->rm];
    bool is_move = instruction->opcode == X86_MOVE && source->home == X86_IN_REGISTER;
    assign(code, ranges, bank, ranges[reg].last > next_call ? bank->kept_by_calls : bank->usable,
           reg, is_move ? source->place : -1);
  }
}
