// Runs a loop that is marked tinyhlo.independent a vector of rounds at a time.
//
// What is the same in every round, and the address of every access, is computed before the loop. A
// long body is repeated for several vectors, op by op, so that the processor has other work while
// one waits. The last vector runs under a mask, or else its rounds are left to a scalar loop.
#include "dialects/affine/affine.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "support/ints.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "x86/selector.h"

enum { MOST_COPIES = 4, MOST_OPERANDS = 3 };

// An op that differs from round to round, other than by a constant step.
typedef struct {
  th_op *op;
  th_x86_number copies[MOST_COPIES]; // its result
  th_x86_address address;            // of a load or a store, in the first round
  int stride;
  // A store with a stride takes over the next ones, which fill its gaps.
  th_op *stores[X86_LONGEST_STRIDE];
  int store_count;
} varying_op;

typedef struct {
  th_x86_selector *select;
  th_op *loop;
  th_reg counter;
  th_map strides;    // how much an index grows from round to round
  th_map varying;    // by result
  th_map broadcasts; // of the other operands of varying ops
  TH_VECTOR(varying_op *) ops;
  int lane, bytes;
  int widest, narrowest_access;
  bool has_gaps, fills_gaps; // whether any access has a stride, and any store
  bool is_counting;          // whether addresses add the counter to `first_round`
  int first_round;
  th_reg mask_bits; // of the tail
  int buffers;      // in the frame, for ops that go lane by lane
} vectorizer;

// ---- Analysis

// The step of an expression that only adds, and multiplies by constants.
static bool find_stride(vectorizer *plan, th_op *apply, th_affine *expr, int64_t *stride) {
  int64_t lhs, rhs;
  switch (th_affine_kind(expr)) {
  case TH_AFFINE_CONSTANT: *stride = 0; return true;
  case TH_AFFINE_DIM:
    *stride = th_map_get_number(&plan->strides, apply->operands[th_affine_value(expr)]);
    return true;
  case TH_AFFINE_ADD:
    return find_stride(plan, apply, th_affine_lhs(expr), &lhs) &&
           find_stride(plan, apply, th_affine_rhs(expr), &rhs) && th_checked_add(lhs, rhs, stride);
  case TH_AFFINE_MUL:
    return th_affine_kind(th_affine_rhs(expr)) == TH_AFFINE_CONSTANT &&
           find_stride(plan, apply, th_affine_lhs(expr), &lhs) &&
           th_checked_multiply(lhs, th_affine_value(th_affine_rhs(expr)), stride);
  default: return false;
  }
}

static th_affine *expression_of(th_op *apply) {
  return th_affine_map_results(th_op_attr(apply, "map")).at[0];
}

// Whether the second store writes the element after the first's, as those of a complex number do.
static bool follows(th_op *first, th_op *second) {
  th_op *one = th_value_op(first->operands[2]), *other = th_value_op(second->operands[2]);
  if (first->operands[1] != second->operands[1] || th_op_kind(one) != TH_AFFINE_APPLY ||
      th_op_kind(other) != TH_AFFINE_APPLY || one->operand_count != other->operand_count ||
      memcmp(one->operands, other->operands, sizeof *one->operands * (size_t)one->operand_count) !=
          0)
    return false;
  th_affine *step = th_affine_get_constant(th_op_context(first), 1);
  return expression_of(other) == th_affine_get_binary(TH_AFFINE_ADD, expression_of(one), step);
}

static varying_op *add_varying(vectorizer *plan, th_op *op) {
  th_arena *arena = &plan->select->code.arena;
  varying_op *added = TH_NEW(arena, varying_op);
  added->op = op;
  TH_PUSH(arena, &plan->ops, added);
  if (op->result_count) {
    th_map_put(arena, &plan->varying, op->results[0], added);
    plan->widest = (int)th_max(plan->widest, th_x86_number_like(op->results[0]->type).width);
  }
  return added;
}

static bool analyze_access(vectorizer *plan, th_op *op) {
  bool is_store = th_op_kind(op) == TH_MEMREF_STORE;
  int64_t stride = th_map_get_number(&plan->strides, op->operands[op->operand_count - 1]);
  if (op->operand_count != 2 + is_store || th_map_get(&plan->varying, op->operands[is_store]) ||
      th_map_get(&plan->varying, op->operands[is_store + 1]) || stride < -X86_LONGEST_STRIDE ||
      stride > X86_LONGEST_STRIDE || (is_store && stride < 1))
    return false;
  if (!stride)
    return true;
  int width = th_type_width(th_value_element(op->operands[is_store]));
  plan->widest = (int)th_max(plan->widest, stride == 1 ? width : th_max(width, 32));
  plan->narrowest_access = (int)th_min(plan->narrowest_access, width);
  plan->has_gaps |= stride != 1;
  plan->fills_gaps |= stride != 1 && is_store;
  varying_op *access = plan->ops.count ? TH_LAST(&plan->ops) : NULL;
  if (!is_store || !access || !access->store_count || access->store_count == access->stride ||
      !follows(access->stores[access->store_count - 1], op))
    (access = add_varying(plan, op))->stride = (int)stride;
  if (is_store)
    access->stores[access->store_count++] = op;
  return !is_store || !th_map_get_number(&plan->strides, op->operands[0]);
}

static bool analyze_op(vectorizer *plan, th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_MEMREF_LOAD || kind == TH_MEMREF_STORE)
    return analyze_access(plan, op);
  bool has_stride = false, varies = false;
  for (int i = 0; i < op->operand_count; i++) {
    has_stride |= th_map_get_number(&plan->strides, op->operands[i]) != 0;
    varies |= th_map_get(&plan->varying, op->operands[i]) != NULL;
  }
  if (op->result_count != 1 || th_op_regions(op).count)
    return false;
  if (has_stride) {
    int64_t stride;
    if (kind != TH_AFFINE_APPLY || varies || !find_stride(plan, op, expression_of(op), &stride))
      return false;
    th_map_put_number(&plan->select->code.arena, &plan->strides, op->results[0], stride);
  } else if (varies) {
    add_varying(plan, op);
    for (int i = 0; i < op->operand_count; i++)
      plan->widest = (int)th_max(plan->widest, th_x86_number_like(op->operands[i]->type).width);
  }
  return !varies || op->operand_count <= MOST_OPERANDS;
}

static bool analyze(vectorizer *plan) {
  th_block *body = th_op_body(plan->loop, 0);
  th_map_put_number(&plan->select->code.arena, &plan->strides, th_block_argument(body, 0), 1);
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (!analyze_op(plan, op))
      return false;
  for (int i = 0; i < plan->ops.count; i++)
    if (plan->ops.at[i]->store_count && plan->ops.at[i]->store_count != plan->ops.at[i]->stride)
      return false;
  return true;
}

// As many as fit in the registers, if the body is too long for the processor to overlap its rounds.
static int choose_copies(vectorizer *plan) {
  enum { SHORT_BODY = 10 };
  th_map readers = {0};
  int live = 0, most = 1;
  for (int i = plan->ops.count - 1; i >= 0; i--) {
    th_op *op = plan->ops.at[i]->op;
    live -= op->result_count && th_map_get_number(&readers, op->results[0]);
    for (int j = 0; j < op->operand_count; j++)
      if (th_map_get(&plan->varying, op->operands[j]))
        live += !th_map_entry(&plan->select->code.arena, &readers, op->operands[j])->number++;
    most = (int)th_max(most, live);
  }
  int fitting = (plan->select->code.has_avx512 ? 28 : 12) / most;
  return plan->ops.count < SHORT_BODY || fitting < 2 ? 1 : fitting < MOST_COPIES ? 2 : MOST_COPIES;
}

// ---- Before the loop

static void enter_lanes(vectorizer *plan) {
  plan->select->lane = plan->lane;
  plan->select->bytes = plan->bytes;
}

static void leave_lanes(vectorizer *plan) {
  plan->select->lane = 0;
  plan->select->bytes = 16;
}

// `width` is that of the lanes to fill.
static th_x86_number broadcast(vectorizer *plan, th_x86_number number, int width) {
  static const uint32_t opcodes[] = {0x78, 0x79, 0x58, 0x59 | X86_EVEX_W};
  th_x86_selector *select = plan->select;
  if (th_x86_is_constant(number))
    return number;
  number = number.width == 1 ? th_x86_extend(select, number, true) : number;
  th_x86_number result = {number.width, number.is_float,
                          .extension = number.is_float ? 0 : number.extension};
  if (!number.is_float)
    number = th_x86_bitcast(select, (th_x86_number){64, .reg = th_x86_reg(select, number)}, true);
  enter_lanes(plan);
  result.reg = th_x86_vector(select,
                             X86_66 | X86_0F38 |
                                 opcodes[th_x86_size_class(result.is_float ? result.width : width)],
                             0, number.reg);
  leave_lanes(plan);
  return result;
}

static void prepare_operand(vectorizer *plan, th_value *value) {
  th_arena *arena = &plan->select->code.arena;
  if (th_map_get(&plan->varying, value) || th_map_get(&plan->broadcasts, value))
    return;
  th_x86_number number = broadcast(plan, th_x86_number_of(plan->select, value), plan->lane);
  th_map_put(arena, &plan->broadcasts, value, th_arena_copy(arena, &number, sizeof number));
}

// Runs the ops that do not vary, as in round 0.
static bool prepare(vectorizer *plan) {
  th_x86_selector *select = plan->select;
  th_block *body = th_op_body(plan->loop, 0);
  th_x86_bind(select, th_block_argument(body, 0), th_x86_integer(64, 0));
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (op->result_count && !th_map_get(&plan->varying, op->results[0]) &&
        !th_x86_select_op(select, op))
      return false;
  plan->broadcasts = (th_map){0};
  for (int i = 0; i < plan->ops.count; i++) {
    varying_op *each = plan->ops.at[i];
    for (int j = 0; j < (each->stride ? each->store_count : each->op->operand_count); j++)
      prepare_operand(plan, each->stride ? each->stores[j]->operands[0] : each->op->operands[j]);
    if (!each->stride)
      continue;
    th_x86_address *address = &each->address;
    *address = th_x86_address_of(select, each->op);
    if (!address->base)
      return false;
    if (address->index)
      *address = (th_x86_address){
          X86(&select->code, 0x8d, 8, th_x86_new(&select->code, 8), .address = *address),
          .scale = address->scale};
  }
  return true;
}

// ---- The loop

static th_x86_number operand_of(vectorizer *plan, th_value *value, int copy) {
  varying_op *maker = th_map_get(&plan->varying, value);
  return maker ? maker->copies[copy] : *(th_x86_number *)th_map_get(&plan->broadcasts, value);
}

static th_x86_address address_of(vectorizer *plan, const varying_op *access, int copy) {
  th_x86_address address = access->address;
  int step = access->stride * address.scale;
  address.offset += (plan->first_round + copy * plan->select->rounds) * step;
  address.index = plan->is_counting ? plan->counter : 0;
  address.scale = step;
  if (address.index && step != 1 && step != 2 && step != 4 && step != 8) {
    leave_lanes(plan);
    address.index = th_x86_with(plan->select, TH_ARITH_MULI,
                                (th_x86_number){64, .reg = plan->counter}, (uint64_t)step)
                        .reg;
    address.scale = 1;
    enter_lanes(plan);
  }
  return address;
}

// kmov cannot read a general register's place in the frame.
static void set_mask(vectorizer *plan) {
  th_x86_code *code = &plan->select->code;
  X86(code, X86_VEX | X86_F2 | X86_0F | 0x92, 8, X86_K2,
      .rm = th_x86_move(code, X86_RAX, plan->mask_bits));
}

// An op without a vector form runs in a scalar loop over the lanes.
static th_x86_number lane_by_lane(vectorizer *plan, th_op *op, const th_x86_number *operands) {
  th_x86_selector *select = plan->select;
  th_x86_code *code = &select->code;
  int lane = plan->lane, bytes = plan->bytes;
  th_reg tail = select->tail, at = th_x86_new(code, 8);
  select->tail = 0;
  if (!plan->buffers)
    plan->buffers = th_x86_reserve(code, (int64_t)MOST_OPERANDS * 64);
  for (int i = 0; i < op->operand_count; i++)
    th_x86_store(select, (th_x86_number){lane, .reg = th_x86_reg(select, operands[i])},
                 (th_x86_address){X86_RSP, .offset = plan->buffers + i * bytes});

  leave_lanes(plan);
  th_x86_move(code, at, th_x86_reg(select, th_x86_integer(64, 0)));
  th_x86_counting loop = th_x86_begin_counting(
      select, at, th_x86_integer(64, (uint64_t)select->rounds * (uint64_t)lane / 8),
      th_x86_integer(64, (uint64_t)lane / 8));
  th_x86_number scalars[MOST_OPERANDS];
  for (int i = 0; i < op->operand_count; i++) {
    th_x86_number like = {operands[i].is_float ? operands[i].width : lane,
                          .is_float = operands[i].is_float};
    th_x86_address place = {X86_RSP, at, 1, plan->buffers + i * bytes};
    scalars[i] =
        th_x86_is_constant(operands[i])
            ? operands[i]
            : th_x86_resize(select, th_x86_load(select, like, place, 1), operands[i].width, false);
  }
  th_x86_number result = th_x86_compute(select, op, scalars);
  if (result.width)
    th_x86_store(select,
                 (th_x86_number){result.is_float ? result.width : lane, result.is_float,
                                 .reg = th_x86_reg(select, result)},
                 (th_x86_address){X86_RSP, at, 1, plan->buffers});
  th_x86_end_counting(select, &loop);

  enter_lanes(plan);
  th_reg all = th_x86_load(select, (th_x86_number){.width = lane},
                           (th_x86_address){X86_RSP, .offset = plan->buffers}, 1)
                   .reg;
  select->tail = tail;
  if (tail == X86_K2) // a call may have changed it
    set_mask(plan);
  return (th_x86_number){result.width, result.is_float, .reg = all};
}

static bool select_copy(vectorizer *plan, varying_op *each, int copy) {
  th_x86_selector *select = plan->select;
  th_op *op = each->op;
  th_x86_number *result = &each->copies[copy], operands[X86_LONGEST_STRIDE];
  for (int i = 0; i < (each->stride ? each->store_count : op->operand_count); i++)
    operands[i] =
        operand_of(plan, each->stride ? each->stores[i]->operands[0] : op->operands[i], copy);
  if (each->store_count > 1) {
    th_x86_store_fields(select, operands, each->store_count, address_of(plan, each, copy));
  } else if (each->store_count) {
    th_x86_store(select, operands[0], address_of(plan, each, copy));
  } else if (each->stride) {
    *result = th_x86_load(select, th_x86_number_like(op->results[0]->type),
                          address_of(plan, each, copy), each->stride);
  } else {
    *result = th_x86_compute(select, op, operands);
    if (!result->width && plan->lane >= 32) // else wider lanes may have the instruction
      *result = lane_by_lane(plan, op, operands);
  }
  return each->store_count || result->width;
}

// Has the next vector do only the first `left` lanes.
static void mask_tail(vectorizer *plan, th_x86_number left) {
  static const int32_t iotas[][8] = {{0, 1, 2, 3, 4, 5, 6, 7}, {0, 0, 1, 1, 2, 2, 3, 3}};
  th_x86_selector *select = plan->select;
  th_x86_code *code = &select->code;
  th_reg count = th_x86_reg(select, left);
  if (code->has_avx512) {
    plan->mask_bits = th_x86_is_constant(left)
                          ? th_x86_reg(select, th_x86_integer(64, th_x86_ones((int)left.bits)))
                          : X86(code, X86_VEX | X86_0F38 | 0xf5, 8, th_x86_new(code, 8), count,
                                th_x86_reg(select, th_x86_integer(64, ~UINT64_C(0)))); // bzhi
    set_mask(plan);
    select->tail = X86_K2;
    return;
  }
  th_reg limit = broadcast(plan, (th_x86_number){64, .reg = count}, 32).reg;
  select->tail =
      X86(code, X86_VEX | X86_66 | X86_0F | 0x66, 32, th_x86_new(code, 32), limit, // vpcmpgtd
          th_x86_constant(code, iotas[plan->lane == 64], 32));
}

static bool select_vectors(vectorizer *plan, int copies, int rounds) {
  bool succeeded = true;
  plan->select->rounds = rounds;
  enter_lanes(plan);
  for (int i = 0; i < plan->ops.count; i++)
    for (int copy = 0; copy < copies && succeeded; copy++)
      succeeded = select_copy(plan, plan->ops.at[i], copy);
  leave_lanes(plan);
  plan->select->tail = 0;
  return succeeded;
}

// Counts on while `copies` whole vectors are left, or with a mask while anything is.
static bool select_loop(vectorizer *plan, th_x86_number end, int copies, bool is_masked) {
  th_x86_selector *select = plan->select;
  int count = 8 * plan->bytes / plan->lane;
  uint64_t step = (uint64_t)count * (uint64_t)copies;
  th_x86_counting loop = th_x86_begin_counting(
      select, plan->counter, is_masked ? end : th_x86_with(select, TH_ARITH_ADDI, end, 1 - step),
      th_x86_integer(64, step));
  if (is_masked)
    mask_tail(plan, th_x86_binary(select, TH_ARITH_SUBI, end, loop.counter));
  plan->is_counting = true;
  plan->first_round = 0;
  bool succeeded = select_vectors(plan, copies, count);
  th_x86_end_counting(select, &loop);
  return succeeded;
}

// `left` is the number of lanes, or 0 if that is not known.
static bool may_mask(const vectorizer *plan, int64_t left) {
  return (!plan->has_gaps || (left >= 4 && !plan->fills_gaps)) &&
         (plan->select->code.has_avx512 ||
          (plan->lane >= 32 && plan->narrowest_access == plan->lane));
}

// What is left of a known number of rounds after whole passes of the loop is written out.
static bool select_known_rounds(vectorizer *plan, int64_t rounds, int copies, bool *is_complete) {
  int count = 8 * plan->bytes / plan->lane, step = count * copies, rest = (int)(rounds % count);
  int64_t done = rounds < 2 * (int64_t)step ? 0 : rounds - rounds % step;
  if (done && !select_loop(plan, th_x86_integer(64, (uint64_t)done), copies, false))
    return false;
  plan->is_counting = done;
  plan->first_round = 0;
  for (int vectors = (int)((rounds - done) / count), now; vectors; vectors -= now) {
    if (!select_vectors(plan, now = (int)th_min(vectors, copies), count))
      return false;
    plan->first_round += now * count;
  }
  *is_complete = !rest || may_mask(plan, rest);
  if (!*is_complete)
    th_x86_move(&plan->select->code, plan->counter,
                th_x86_reg(plan->select, th_x86_integer(64, (uint64_t)(rounds - rest))));
  if (!rest || !*is_complete)
    return true;
  mask_tail(plan, th_x86_integer(64, (uint64_t)rest));
  return select_vectors(plan, 1, rest);
}

static bool select_loops(vectorizer *plan, bool *is_complete) {
  th_x86_number end = th_x86_number_of(plan->select, plan->loop->operands[1]);
  int64_t rounds = th_x86_is_constant(end) ? th_max((int64_t)end.bits, 0) : INT64_MAX;
  int copies = choose_copies(plan);
  plan->bytes = plan->select->code.has_avx512 && rounds > 256 / plan->lane ? 64 : 32;
  if (!prepare(plan))
    return false;
  if (th_x86_is_constant(end))
    return select_known_rounds(plan, rounds, copies, is_complete);
  *is_complete = may_mask(plan, 0);
  return select_loop(plan, end, copies, false) &&
         ((copies == 1 && !*is_complete) || select_loop(plan, end, 1, *is_complete));
}

bool th_x86_vectorize(th_x86_selector *select, th_op *loop, th_reg counter) {
  vectorizer plan = {select, loop, counter, .lane = 8, .narrowest_access = 64};
  int64_t lower, step;
  if (!th_op_attr(loop, "tinyhlo.independent") || loop->result_count ||
      !th_arith_match_int(loop->operands[0], &lower) || lower != 0 ||
      !th_arith_match_int(loop->operands[2], &step) || step != 1 || !analyze(&plan))
    return false;
  int start = select->code.instructions.count;
  while (plan.lane < plan.widest)
    plan.lane *= 2;
  for (bool is_complete;; plan.lane *= 2) {
    if (select_loops(&plan, &is_complete))
      return is_complete;
    select->code.instructions.count = start;
    if (plan.lane >= 32)
      return false;
  }
}
