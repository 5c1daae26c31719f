// Reductions. A *team* of threads works on each result: each thread combines its share of the
// terms, and the team then combines those along a tree in shared memory. Where results are few or
// sums are long, several teams take a *part* each, and a further kernel reduces the parts.
//
// Only a body that is known to be associative is shared out. Any other, such as a sum that skips
// NaNs, gets its terms one after another on one thread.
#include "lower/gpu/gpu.h"

#include <stdlib.h>

enum {
  ENOUGH_THREADS = 1 << 16, // to keep a large GPU busy
  SHORT_SHARE = 8,          // fewer terms are not worth another thread
  LONGEST_SHARE = 2048,     // so that a sum rounds as the numeric rules have it
  WARP = 32,
  SHARED_BYTES = 16 << 10,
};

// ---- Combining

// Whether each result is a sum, a maximum or the like of its own two arguments.
static bool commutes(const th_gpu_reduction *reduction) {
  th_block *body = reduction->body;
  for (int i = 0, count = reduction->elements.count; body && i < count; i++) {
    th_op *op = th_value_op(body->last->operands[i]);
    int kind = th_op_kind(op);
    th_value *a = body->arguments.at[i], *b = body->arguments.at[count + i];
    if ((th_kernel_combine(kind) < 0 && kind != TH_HLO_AND && kind != TH_HLO_OR &&
         kind != TH_HLO_XOR) ||
        !((op->operands[0] == a && op->operands[1] == b) ||
          (op->operands[0] == b && op->operands[1] == a)))
      return false;
  }
  return true;
}

// An argmax finds the first NaN, so it needs its terms in order.
static bool is_associative(const th_gpu_reduction *reduction) {
  return commutes(reduction) || th_hlo_extremum_of(reduction->body);
}

static void combine(th_gpu *gpu, const th_gpu_reduction *reduction, th_scalar *sums,
                    const th_scalar *terms) {
  if (reduction->body)
    th_gpu_combine(gpu, reduction->body, sums, terms);
  else
    sums->real = th_scalar_binary(&gpu->lowering, TH_HLO_ADD, reduction->elements.at[0], sums->real,
                                  terms->real);
}

static th_scalar *zeros(th_gpu *gpu, th_types elements) {
  th_scalar *scalars = TH_NEW_ARRAY(gpu->lowering.arena, th_scalar, elements.count);
  for (int i = 0; i < elements.count; i++)
    scalars[i] = th_scalar_zero(&gpu->lowering, elements.at[i]);
  return scalars;
}

static th_scalar *inits_of(th_gpu *gpu, const th_gpu_reduction *reduction) {
  return reduction->body ? th_initial_values(&gpu->lowering, reduction->body, reduction->inits)
                         : zeros(gpu, reduction->elements);
}

// ---- Teams

static int64_t power_of_two_within(int64_t limit) {
  int64_t power = 1;
  while (2 * power <= limit)
    power *= 2;
  return power;
}

static int64_t choose_team_size(const th_gpu_reduction *reduction) {
  int64_t bytes = 0;
  for (int i = 0; i < reduction->elements.count; i++)
    bytes += TH_GPU_GROUP_SIZE * th_type_size(reduction->elements.at[i]);
  if (bytes > SHARED_BYTES || !is_associative(reduction))
    return 1;
  int64_t most = th_min(TH_GPU_GROUP_SIZE, reduction->terms / SHORT_SHARE);
  // Neighbouring threads should read neighbouring elements.
  if (!reduction->terms_are_neighbours)
    most = th_min(most, th_min(ENOUGH_THREADS / reduction->results,
                               TH_GPU_GROUP_SIZE / th_min(reduction->results, WARP)));
  return power_of_two_within(most);
}

static int64_t choose_parts(const th_gpu_reduction *reduction, int64_t team_size) {
  int64_t share = reduction->terms / team_size;
  int64_t for_speed =
      team_size > 1 && share > 4 * SHORT_SHARE
          ? th_min(share / (2 * SHORT_SHARE), 4 * ENOUGH_THREADS / (reduction->results * team_size))
          : 1;
  return th_max(th_max(for_speed, 1), th_ceil_div(share, LONGEST_SHARE));
}

static th_team plan_teams(const th_gpu_reduction *reduction, bool may_split) {
  int64_t size = choose_team_size(reduction);
  return (th_team){
      size, .parts = may_split && is_associative(reduction) ? choose_parts(reduction, size) : 1};
}

th_team th_gpu_begin_teams(th_gpu *gpu, const th_gpu_reduction *reduction, bool may_split) {
  th_team team = plan_teams(reduction, may_split);
  int64_t teams = th_min(TH_GPU_GROUP_SIZE / team.size, reduction->results);
  int64_t blocks = th_ceil_div(reduction->results, teams);
  bool is_along = reduction->terms_are_neighbours;
  th_gpu_begin(gpu, reduction->stem, team.parts * blocks, teams * team.size);
  th_nest group = th_gpu_unravel(gpu, gpu->group, TH_INTS(team.parts, blocks));
  th_nest thread = th_gpu_unravel(gpu, gpu->thread,
                                  is_along ? TH_INTS(teams, team.size) : TH_INTS(team.size, teams));
  team.spacing = is_along ? 1 : teams;
  team.lane = thread.indices[is_along];
  team.part = group.indices[0];
  team.result = th_gpu_mad(gpu, group.indices[1], teams, thread.indices[!is_along]);
  if (reduction->results % teams) {
    team.is_needed = th_gpu_below(gpu, team.result, reduction->results);
    team.result =
        th_loops_with(th_gpu_loops(gpu), TH_ARITH_MINUI, team.result, reduction->results - 1);
  }
  return team;
}

th_op *th_gpu_begin_share(th_gpu *gpu, const th_team *team, int64_t count, bool in_order,
                          th_scalar *state, int state_count, th_value **term) {
  th_loops *loops = th_gpu_loops(gpu);
  int64_t slots = team->parts * team->size, each = count / slots, spare = count % slots;
  th_value *slot = th_gpu_mad(gpu, team->part, team->size, team->lane),
           *rounds = th_gpu_index(gpu, each);
  if (spare)
    rounds =
        th_loops_select(loops, th_gpu_below(gpu, slot, spare), th_gpu_index(gpu, each + 1), rounds);
  if (team->is_needed)
    rounds = th_loops_select(loops, team->is_needed, rounds, loops->function.zero);
  if (in_order)
    slot = th_gpu_mad(gpu, slot, each,
                      spare ? th_loops_with(loops, TH_ARITH_MINUI, slot, spare) : NULL);
  th_op *loop = th_gpu_begin_loop(gpu, rounds, state, state_count);
  *term = th_gpu_mad(gpu, th_loops_counter(loop), in_order ? 1 : slots, slot);
  return loop;
}

void th_gpu_begin_leader(th_gpu *gpu, const th_team *team) {
  th_gpu_begin_if(
      gpu, th_loops_both(th_gpu_loops(gpu), th_gpu_below(gpu, team->lane, 1), team->is_needed));
}

static void load_shared(th_gpu *gpu, th_types elements, th_value **arrays, th_value *at,
                        th_scalar *scalars) {
  for (int i = 0; i < elements.count; i++)
    scalars[i] = th_load_from(&gpu->lowering, arrays[i], elements.at[i], at);
}

static void store_shared(th_gpu *gpu, th_types elements, th_value **arrays,
                         const th_scalar *scalars) {
  for (int i = 0; i < elements.count; i++)
    th_store_to(&gpu->lowering, scalars[i], arrays[i], elements.at[i], gpu->thread);
}

// At each level, the first lane of each run takes in the run that follows.
static void combine_lanes(th_gpu *gpu, const th_gpu_reduction *reduction, const th_team *team,
                          th_scalar *sums) {
  th_loops *loops = th_gpu_loops(gpu);
  th_types elements = reduction->elements;
  th_value **arrays = TH_NEW_ARRAY(loops->arena, th_value *, elements.count);
  for (int i = 0; i < elements.count; i++)
    arrays[i] = th_gpu_share(gpu, elements.at[i], gpu->threads);
  store_shared(gpu, elements, arrays, sums);
  th_gpu_barrier(gpu);

  th_op *levels =
      th_gpu_begin_loop(gpu, th_gpu_index(gpu, __builtin_ctzll((uint64_t)team->size)), NULL, 0);
  th_value *run =
      th_loops_binary(loops, TH_ARITH_SHLI, th_gpu_index(gpu, 1), th_loops_counter(levels));
  th_value *within =
      th_loops_binary(loops, TH_ARITH_ANDI, team->lane, th_loops_linear(loops, run, 2, -1));
  th_gpu_begin_if(gpu, th_gpu_below(gpu, within, 1));
  th_scalar *next = zeros(gpu, elements);
  load_shared(gpu, elements, arrays, gpu->thread, sums);
  load_shared(gpu, elements, arrays, th_gpu_mad(gpu, run, team->spacing, gpu->thread), next);
  combine(gpu, reduction, sums, next);
  store_shared(gpu, elements, arrays, sums);
  th_gpu_close(gpu);
  th_gpu_barrier(gpu);
  th_gpu_close(gpu);
  load_shared(gpu, elements, arrays, th_gpu_mad(gpu, team->lane, -team->spacing, gpu->thread),
              sums);
}

// The init values count once. So unless a thread is alone, it starts from its first term.
th_scalar *th_gpu_fold(th_gpu *gpu, const th_gpu_reduction *reduction, const th_team *team) {
  int count = reduction->elements.count;
  bool is_alone = team->size * team->parts == 1;
  th_scalar *sums = is_alone ? inits_of(gpu, reduction) : zeros(gpu, reduction->elements);
  th_scalar *terms = zeros(gpu, reduction->elements);
  if (!reduction->terms)
    return sums;
  th_value *term;
  th_op *loop =
      th_gpu_begin_share(gpu, team, reduction->terms, !commutes(reduction), sums, count, &term);
  reduction->load(gpu, reduction->data, team->result, term, terms);
  combine(gpu, reduction, sums, terms);
  for (int i = 0; !is_alone && i < count; i++)
    sums[i] = th_scalar_select(&gpu->lowering, th_gpu_below(gpu, th_loops_counter(loop), 1),
                               terms[i], sums[i]);
  th_gpu_end_loop(gpu, loop, sums, count);
  if (team->size > 1)
    combine_lanes(gpu, reduction, team, sums);
  if (is_alone || team->parts > 1)
    return sums;
  th_scalar *totals = inits_of(gpu, reduction);
  combine(gpu, reduction, totals, sums);
  return totals;
}

// ---- Parts

typedef struct {
  const th_gpu_reduction *whole;
  th_view *totals; // for each accumulator, [results, parts]
} parts;

static void load_part(th_gpu *gpu, void *data, th_value *result, th_value *part, th_scalar *terms) {
  const parts *split = data;
  for (int i = 0; i < split->whole->elements.count; i++)
    terms[i] = th_load(&gpu->lowering, split->totals[i], (th_value *[]){result, part});
}

static void store_whole(th_gpu *gpu, void *data, th_value *result, const th_scalar *totals) {
  const th_gpu_reduction *whole = ((parts *)data)->whole;
  whole->store(gpu, whole->data, result, totals);
}

void th_gpu_write_reduction(th_gpu *gpu, const th_gpu_reduction *reduction) {
  th_types elements = reduction->elements;
  int64_t part_count = plan_teams(reduction, true).parts;
  parts split = {reduction, TH_NEW_ARRAY(gpu->lowering.arena, th_view, elements.count)};
  for (int i = 0; part_count > 1 && i < elements.count; i++)
    split.totals[i] = th_allocate_scratch(&gpu->lowering, elements.at[i],
                                          TH_INTS(reduction->results, part_count));

  th_team team = th_gpu_begin_teams(gpu, reduction, true);
  th_scalar *totals = th_gpu_fold(gpu, reduction, &team);
  th_gpu_begin_leader(gpu, &team);
  if (part_count == 1)
    reduction->store(gpu, reduction->data, team.result, totals);
  for (int i = 0; part_count > 1 && i < elements.count; i++)
    th_store(&gpu->lowering, totals[i], split.totals[i], (th_value *[]){team.result, team.part});
  th_gpu_close(gpu);
  th_gpu_end(gpu);
  if (part_count > 1)
    th_gpu_write_reduction(gpu, &(th_gpu_reduction){"parts", reduction->results, part_count, true,
                                                    elements, reduction->body, reduction->inits,
                                                    load_part, store_whole, &split});
}

// ---- reduce

th_gpu_reduction th_gpu_reduction_with(th_gpu *gpu, th_block *body, th_views inits) {
  th_type **elements = TH_NEW_ARRAY(gpu->lowering.arena, th_type *, inits.count);
  for (int i = 0; i < inits.count; i++)
    elements[i] = th_value_element(body->arguments.at[i]);
  return (th_gpu_reduction){"reduce", .elements = {elements, inits.count}, body, inits};
}

bool th_gpu_is_innermost(th_view view, th_ints dimensions) {
  int closest = -1;
  for (int i = 0; i < view.shape.count; i++)
    if (view.strides[i] && (closest < 0 || llabs(view.strides[i]) < llabs(view.strides[closest])))
      closest = i;
  return th_ints_find(dimensions, closest) >= 0;
}

static void load_term(th_gpu *gpu, void *data, th_value *result, th_value *term, th_scalar *terms) {
  const th_kernel *kernel = data;
  for (int i = 0; i < kernel->outputs.count; i++) {
    th_view input = kernel->inputs.at[i];
    th_scalar element =
        th_gpu_load_at(gpu, input, th_gpu_term_distance(gpu, kernel->op, input, result, term));
    terms[i] = th_promote(&gpu->lowering, th_op_body(kernel->op, 0), i, input.element, element);
  }
}

th_value *th_gpu_term_distance(th_gpu *gpu, th_op *reduce, th_view operand, th_value *result,
                               th_value *term) {
  th_dims kept = th_dims_others(operand.shape.count, th_op_ints(reduce, "dimensions"));
  th_dims reduced = th_dims_others(operand.shape.count, th_dims_ints(&kept));
  th_value *start = th_gpu_distance(gpu, operand, th_dims_ints(&kept), result);
  return th_gpu_mad(gpu, th_gpu_distance(gpu, operand, th_dims_ints(&reduced), term), 1, start);
}

void th_gpu_store_results(th_gpu *gpu, void *kernel, th_value *result, const th_scalar *totals) {
  th_views outputs = ((const th_kernel *)kernel)->outputs;
  for (int i = 0; i < outputs.count; i++)
    th_gpu_set(gpu, totals[i], outputs.at[i], result);
}

void th_gpu_reduce(th_gpu *gpu, const th_kernel *kernel) {
  th_view input = kernel->inputs.at[0];
  th_gpu_reduction reduction =
      th_gpu_reduction_with(gpu, th_op_body(kernel->op, 0), th_kernel_input_group(kernel, 1));
  reduction.results = kernel->outputs.at[0].count;
  reduction.terms = input.count / reduction.results;
  reduction.terms_are_neighbours = th_gpu_is_innermost(input, th_op_ints(kernel->op, "dimensions"));
  reduction.load = load_term;
  reduction.store = th_gpu_store_results;
  reduction.data = (void *)kernel;
  th_gpu_write_reduction(gpu, &reduction);
}
