// Walks a loop's ops in order, and chooses their instructions. A value that a loop carries, or that
// a branch yields, is one virtual register, which each way there writes.
#include "dialects/affine/affine.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "x86/selector.h"

// ---- Values

void th_x86_bind(th_x86_selector *select, th_value *value, th_x86_number number) {
  th_arena *arena = &select->code.arena;
  th_map_put(arena, &select->numbers, value, th_arena_copy(arena, &number, sizeof number));
}

static th_x86_number load_input(th_x86_selector *select, th_value *value, th_x86_number like) {
  th_x86_instructions body = select->code.instructions;
  select->code.instructions = select->prologue;
  th_x86_address slot = {select->slots, .offset = 8 * select->compiled->inputs.count};
  TH_PUSH(select->arena, &select->compiled->inputs, value);
  int width = like.width;
  for (like.width = 8; like.width < width;)
    like.width *= 2;
  th_x86_number number = th_x86_load(select, like, slot, 1);
  number.width = width;
  select->prologue = select->code.instructions;
  select->code.instructions = body;
  return number;
}

// A value that has not been met is a constant, or comes from outside.
th_x86_number th_x86_number_of(th_x86_selector *select, th_value *value) {
  const th_x86_number *known = th_map_get(&select->numbers, value);
  if (known)
    return *known;
  th_x86_number number = th_x86_number_like(value->type);
  th_op *op = th_value_op(value);
  if (th_op_kind(op) != TH_ARITH_CONSTANT)
    number = load_input(select, value, number);
  else if (number.is_float)
    number.bits = th_attr_float_bits(th_op_attr(op, "value"));
  else
    number = th_x86_integer(number.width, (uint64_t)th_attr_integer(th_op_attr(op, "value")));
  th_x86_bind(select, value, number);
  return number;
}

static void bind_all(th_x86_selector *select, th_values values, th_values sources) {
  for (int i = 0; i < values.count; i++)
    th_x86_bind(select, values.at[i], th_x86_number_of(select, sources.at[i]));
}

// Gives the values new registers, which are numbered in a row from the one that it returns.
static th_reg declare(th_x86_selector *select, th_values values) {
  th_reg first = select->code.registers.count;
  for (int i = 0; i < values.count; i++) {
    th_x86_number number = th_x86_number_like(values.at[i]->type);
    number.reg = th_x86_new_like(select, number);
    th_x86_bind(select, values.at[i], number);
  }
  return first;
}

// As if all at once.
static void assign(th_x86_selector *select, th_reg first, th_values sources) {
  th_reg *regs = TH_NEW_ARRAY(&select->code.arena, th_reg, sources.count);
  for (int i = 0; i < sources.count; i++) {
    regs[i] = th_x86_reg(select, th_x86_number_of(select, sources.at[i]));
    if (regs[i] >= first && regs[i] < first + i)
      regs[i] = th_x86_copy(&select->code, regs[i]);
  }
  for (int i = 0; i < sources.count; i++)
    th_x86_move(&select->code, first + i, regs[i]);
}

// ---- Loops and branches

static bool select_block(th_x86_selector *select, th_block *block) {
  for (th_op *op = block->first; op != block->last; op = op->next)
    if (!th_x86_select_op(select, op))
      return false;
  return true;
}

static th_x86_condition test_counter(th_x86_selector *select, const th_x86_counting *loop) {
  return th_x86_test(select, th_x86_compare(select, TH_CMPI_SLT, loop->counter, loop->end));
}

th_x86_counting th_x86_begin_counting(th_x86_selector *select, th_reg counter, th_x86_number end,
                                      th_x86_number step) {
  th_x86_counting loop = {{64, .reg = counter},
                          {64, .reg = th_x86_reg(select, end)},
                          {64, .reg = th_x86_reg(select, step)},
                          .top = th_x86_new_label(&select->code)};
  loop.exit = th_x86_new_label(&select->code);
  th_x86_jump(&select->code, test_counter(select, &loop) ^ 1, loop.exit);
  th_x86_place_label(&select->code, loop.top);
  return loop;
}

void th_x86_end_counting(th_x86_selector *select, const th_x86_counting *loop) {
  X86(&select->code, X86_UPDATES | 0x03, 8, loop->counter.reg, .rm = loop->step.reg);
  th_x86_jump(&select->code, test_counter(select, loop), loop->top);
  th_x86_place_label(&select->code, loop->exit);
}

static bool select_for(th_x86_selector *select, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_values arguments = th_block_arguments(body), carried = th_values_after(arguments, 1);
  if (th_x86_number_like(arguments.at[0]->type).width != 64)
    return false;
  th_reg counter =
      th_x86_copy(&select->code, th_x86_reg(select, th_x86_number_of(select, op->operands[0])));
  if (th_x86_vectorize(select, op, counter))
    return true;
  th_x86_bind(select, arguments.at[0], (th_x86_number){64, .reg = counter});
  th_reg first = declare(select, carried);
  assign(select, first, th_values_after(th_op_operands(op), 3));
  th_x86_counting loop =
      th_x86_begin_counting(select, counter, th_x86_number_of(select, op->operands[1]),
                            th_x86_number_of(select, op->operands[2]));
  if (!select_block(select, body))
    return false;
  assign(select, first, th_op_operands(body->last));
  th_x86_end_counting(select, &loop);
  bind_all(select, th_op_results(op), carried);
  return true;
}

static void jump_unless(th_x86_selector *select, th_value *condition, int label) {
  th_x86_jump(&select->code, th_x86_test(select, th_x86_number_of(select, condition)) ^ 1, label);
}

// Each round polls the flag that the th_rt_env starts with a pointer to.
static bool select_while(th_x86_selector *select, th_op *op) {
  th_x86_code *code = &select->code;
  th_block *before = th_op_body(op, 0), *after = th_op_body(op, 1);
  th_reg first = declare(select, th_block_arguments(before));
  assign(select, first, th_op_operands(op));
  int top = th_x86_new_label(code), exit = th_x86_new_label(code);
  th_x86_place_label(code, top);
  th_x86_number flag =
      th_x86_load(select, (th_x86_number){.width = 64}, (th_x86_address){.base = select->env}, 1);
  flag = th_x86_load(select, (th_x86_number){.width = 32}, (th_x86_address){.base = flag.reg}, 1);
  th_x86_jump(code,
              th_x86_test(select, th_x86_compare(select, TH_CMPI_NE, flag, th_x86_integer(32, 0))),
              select->exit);
  select->compiled->may_stop = true;
  if (!select_block(select, before))
    return false;
  jump_unless(select, before->last->operands[0], exit);
  th_values passed = th_values_after(th_op_operands(before->last), 1);
  bind_all(select, th_block_arguments(after), passed);
  bind_all(select, th_op_results(op), passed);
  if (!select_block(select, after))
    return false;
  assign(select, first, th_op_operands(after->last));
  th_x86_jump(code, X86_ALWAYS, top);
  th_x86_place_label(code, exit);
  return true;
}

// A branch on data is often mispredicted. So where all that it guards is a store, and the
// arithmetic of its index, the store goes to a spare place instead.
static th_op *lone_store(th_op *op) {
  th_block *then = th_op_body(op, 0), *otherwise = th_op_body(op, 1);
  th_op *store = then->first;
  while (th_op_kind(store) == TH_ARITH_INDEX_CAST || th_op_kind(store) == TH_AFFINE_APPLY)
    store = store->next;
  return th_op_kind(store) == TH_MEMREF_STORE && store->next == then->last && !op->result_count &&
                 (!otherwise || otherwise->first == otherwise->last)
             ? store
             : NULL;
}

static bool select_store_if(th_x86_selector *select, th_op *store, th_value *condition) {
  th_x86_code *code = &select->code;
  for (th_op *op = store->block->first; op != store; op = op->next)
    if (!th_x86_select_op(select, op))
      return false;
  th_x86_address address = th_x86_address_of(select, store);
  if (!address.base)
    return false;
  th_x86_number place = {64, .reg = X86(code, 0x8d, 8, th_x86_new(code, 8), .address = address)};
  place = th_x86_select(select, th_x86_number_of(select, condition), place,
                        (th_x86_number){64, .reg = X86_RSP});
  th_x86_store(select, th_x86_number_of(select, store->operands[0]),
               (th_x86_address){.base = place.reg});
  return true;
}

static bool select_if(th_x86_selector *select, th_op *op) {
  th_x86_code *code = &select->code;
  if (lone_store(op))
    return select_store_if(select, lone_store(op), op->operands[0]);
  int otherwise = th_x86_new_label(code), end = th_x86_new_label(code);
  th_reg first = declare(select, th_op_results(op));
  jump_unless(select, op->operands[0], otherwise);
  for (int i = 0; i < 2; i++) {
    th_block *block = th_op_body(op, i);
    if (block && !select_block(select, block))
      return false;
    if (block)
      assign(select, first, th_op_operands(block->last));
    if (i == 0)
      th_x86_jump(code, X86_ALWAYS, end);
    th_x86_place_label(code, i ? end : otherwise);
  }
  return true;
}

// ---- Other ops

static th_x86_number evaluate_affine(th_x86_selector *select, th_op *apply, th_affine *expr) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT)
    return th_x86_integer(64, (uint64_t)th_affine_value(expr));
  if (kind == TH_AFFINE_DIM)
    return th_x86_number_of(select, apply->operands[th_affine_value(expr)]);
  if (kind != TH_AFFINE_ADD && kind != TH_AFFINE_MUL)
    return X86_FAILURE;
  th_x86_number lhs = evaluate_affine(select, apply, th_affine_lhs(expr));
  th_x86_number rhs = evaluate_affine(select, apply, th_affine_rhs(expr));
  bool swaps = th_x86_is_constant(lhs);
  return lhs.width && rhs.width
             ? th_x86_binary(select, kind == TH_AFFINE_ADD ? TH_ARITH_ADDI : TH_ARITH_MULI,
                             swaps ? rhs : lhs, swaps ? lhs : rhs)
             : X86_FAILURE;
}

static th_x86_number select_access(th_x86_selector *select, th_op *op) {
  th_x86_address address = th_x86_address_of(select, op);
  if (!address.base)
    return X86_FAILURE;
  if (op->result_count)
    return th_x86_load(select, th_x86_number_like(op->results[0]->type), address, 1);
  th_x86_number stored = th_x86_number_of(select, op->operands[0]);
  th_x86_store(select, stored, address);
  return stored;
}

static th_x86_number select_expression(th_x86_selector *select, th_op *op) {
  th_x86_number operands[X86_MOST_ARGUMENTS] = {0};
  for (int i = 0; i < op->operand_count && i < X86_MOST_ARGUMENTS; i++)
    operands[i] = th_x86_number_of(select, op->operands[i]);
  switch (th_op_kind(op)) {
  case TH_AFFINE_APPLY:
    return evaluate_affine(select, op, th_affine_map_results(th_op_attr(op, "map")).at[0]);
  case TH_MEMREF_LOAD:
  case TH_MEMREF_STORE: return select_access(select, op);
  case TH_MEMREF_CAST: return operands[0];
  case TH_MEMREF_VIEW: return th_x86_binary(select, TH_ARITH_ADDI, operands[0], operands[1]);
  case TH_MEMREF_ALLOCA: {
    th_type *type = op->results[0]->type;
    if (th_type_count(type) < 0 || th_type_count(type) > X86_LARGEST_FRAME ||
        select->code.frame_size > X86_LARGEST_FRAME)
      return X86_FAILURE;
    int64_t bytes = th_type_count(type) * th_type_size(th_type_element(type));
    return (th_x86_number){64, .reg = X86_RSP,
                           .offset = th_x86_reserve(&select->code, bytes < 64 ? 64 : bytes)};
  }
  default: return th_x86_compute(select, op, operands);
  }
}

bool th_x86_select_op(th_x86_selector *select, th_op *op) {
  int kind = th_op_kind(op);
  th_block *callee = kind == TH_FUNC_CALL ? th_x86_callee(op) : NULL;
  if (callee) {
    bind_all(select, th_block_arguments(callee), th_op_operands(op));
    return select_block(select, callee);
  }
  switch (kind) {
  case TH_ARITH_CONSTANT:
  case TH_MEMREF_GET_GLOBAL: return true; // until it is used
  case TH_SCF_FOR: return select_for(select, op);
  case TH_SCF_WHILE: return select_while(select, op);
  case TH_SCF_IF: return select_if(select, op);
  default: break;
  }
  th_x86_number result = select_expression(select, op);
  if (op->result_count)
    th_x86_bind(select, op->results[0], result);
  return result.width;
}
