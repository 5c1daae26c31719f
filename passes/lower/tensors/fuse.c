// --hlo-fuse: gathers ops that can run as one loop into tinyhlo.fusion ops.
//
// dialects/tinyhlo/fusion.h has the forms that a fusion may take. Softmax and layer norm are one
// fusion each.
//
// Blocks are walked backwards. An op joins the fusion of its earliest user, where a fusion stands
// at its last op. All other users then come later and can read the op's result from memory, so no
// cycle can arise. Broadcasts, slices and transposes of values from outside stay outside: kernels
// read through them at no cost. An op that can join no user joins a sibling if there is one: a
// fusion, before all its users, with the same input.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/context.h"
#include "lower/kernels/primitives.h"
#include "lower/kernels/product.h"
#include "lower/tensors/passes.h"

// tcc takes quadratic time in the number of a fusion's inputs and outputs.
enum { MOST_MEMBERS = 1024 };
// More would save few reads, and many siblings are alike: their fusions then share one function.
enum { MOST_SIBLINGS = 31 };

// A GPU's kernel may take 64 buffers. A reduction counts as several, since a kernel computes its
// operand anew.
enum { FEW_BUFFERS = 48, BUFFERS_FOR_A_REDUCTION = 4 };

typedef struct group {
  TH_VECTOR(th_op *) members; // from the last op to the first
  int64_t full_count, row_length;
  int sibling_count;      // of the members that joined as siblings
  int buffer_count;       // or more; only kept where they must be few
  bool accumulates;       // ends in a reduction that is not along rows
  struct group *overflow; // takes the siblings for which this one has no room
} group;

typedef struct {
  th_arena arena;
  th_builder *builder;
  th_map groups;      // by member
  th_map row_lengths; // of the reduction that a row value comes from, by value
  bool has_few_buffers;
} fuser;

static int64_t result_count(th_op *op) { return th_type_count(th_op_result_type(op, 0)); }
static int64_t operand_count(th_op *op) { return th_type_count(th_op_operand_type(op, 0)); }

static bool is_fusible(th_op *op) {
  if (th_op_kind(op) == TH_HLO_REDUCE)
    return operand_count(op) > TH_TINY_COUNT && th_reduction_has_primitive(op);
  return op && th_hlo_is_elementwise(op) && result_count(op) > TH_TINY_COUNT &&
         (th_op_kind(op) != TH_HLO_BITCAST_CONVERT || operand_count(op) == result_count(op));
}

static th_op *source_of_reshapes(th_op *op) {
  while (th_op_kind(op) == TH_HLO_RESHAPE)
    op = th_value_op(th_op_operand(op, 0));
  return op;
}

// Marks the values that are worked out from a reduction along rows. Only a broadcast of one of
// those is worth tying a fusion to a row length.
static void find_row_values(fuser *fuse, th_block *block) {
  TH_EACH_OP (op, block) {
    int64_t length = 0;
    if (th_op_kind(op) == TH_HLO_REDUCE && is_fusible(op) && result_count(op) > TH_TINY_COUNT)
      length = th_reduction_row_length(op);
    else if (fuse->row_lengths.count && (th_op_kind(op) == TH_HLO_RESHAPE || is_fusible(op)))
      for (int i = 0; i < th_op_operands(op).count && !length; i++)
        length = th_map_get_number(&fuse->row_lengths, th_op_operand(op, i));
    if (length)
      th_map_put_number(&fuse->arena, &fuse->row_lengths, th_op_result(op, 0), length);
  }
}

// Where the earliest user stands, or NULL if there is none. Also says whether all users are there.
static th_op *earliest_user(fuser *fuse, th_op *op, bool *has_all_users) {
  th_op *earliest_place = NULL;
  *has_all_users = true;
  TH_EACH_USE (use, th_op_result(op, 0)) {
    th_op *place = th_use_op(use);
    while (th_op_block(place) != th_op_block(op))
      place = th_op_parent(place);
    group *users = th_map_get(&fuse->groups, place);
    place = users ? users->members.at[0] : place;
    *has_all_users &= !earliest_place || place == earliest_place;
    if (!earliest_place || th_op_is_before(place, earliest_place))
      earliest_place = place;
  }
  return earliest_place;
}

// Each operand counts as an input until its own op joins.
static void count_buffers(fuser *fuse, group *joined, th_op *op) {
  bool is_output = false;
  TH_EACH_USE (use, th_op_result(op, 0)) {
    bool is_inside = th_map_get(&fuse->groups, th_use_op(use)) == joined;
    joined->buffer_count -= is_inside && !th_hlo_splat_of(th_op_result(op, 0));
    is_output |= !is_inside;
  }
  joined->buffer_count += is_output + (th_op_kind(op) == TH_HLO_REDUCE) * BUFFERS_FOR_A_REDUCTION;
  for (int i = 0; i < op->operand_count; i++)
    joined->buffer_count += !th_hlo_splat_of(op->operands[i]);
}

static void join(fuser *fuse, group *joined, th_op *op) {
  if (fuse->has_few_buffers)
    count_buffers(fuse, joined, op);
  TH_PUSH(&fuse->arena, &joined->members, op);
  th_map_put(&fuse->arena, &fuse->groups, op, joined);
}

static bool fit_rows(group *users, int64_t full_count, int64_t row_length) {
  bool fits = users->row_length == row_length && users->full_count == full_count;
  if (fits || (users->row_length == 1 && !users->accumulates && row_length > 1)) {
    users->row_length = row_length;
    users->full_count = full_count;
    return true;
  }
  return false;
}

static bool has_product(const group *fused) { return th_is_product(TH_LAST(&fused->members)); }

// The ops at the start of a fusion that the kernel of a product could apply itself.
typedef struct {
  th_op *steps[TH_RT_EPILOGUE_MAX_STEPS];
  int count;
} epilogue;

static epilogue find_epilogue(fuser *fuse, const group *users, th_op *product) {
  epilogue found = {0};
  th_value *value = th_op_result(product, 0);
  for (int buffers = 0; found.count < TH_RT_EPILOGUE_MAX_STEPS;) {
    th_op *step = th_value_only_user(value);
    if (!step || !th_is_epilogue_step(step, value) || th_map_get(&fuse->groups, step) != users)
      break;
    th_value *other = th_op_operand(step, th_op_operand(step, 0) == value);
    buffers += !th_hlo_splat_of(other);
    if (th_map_get(&fuse->groups, th_value_op(other)) == users || buffers > TH_RT_EPILOGUE_BUFFERS)
      break;
    found.steps[found.count++] = step;
    value = th_op_result(step, 0);
  }
  return found;
}

// Whether a step can leave its fusion for the product's, which stands earlier. What the step
// combines the product with must be in memory anyway, and the fusion must keep its place.
static bool may_leave(fuser *fuse, const group *users, th_op *step, th_op *previous) {
  th_op *other = th_value_op(th_op_operand(step, th_value_op(th_op_operand(step, 0)) == previous));
  return step != users->members.at[0] && !th_map_get(&fuse->groups, other) &&
         !is_fusible(source_of_reshapes(other));
}

static void leave(group *users, th_op *op) {
  int at = users->members.count - 1;
  while (users->members.at[at] != op)
    at--;
  memmove(users->members.at + at, users->members.at + at + 1,
          sizeof op * (size_t)(--users->members.count - at));
}

// A product joins a fusion that is all epilogue. From any other it takes the first steps, and
// returns a new group of those, or NULL.
static group *take_epilogue(fuser *fuse, group *users, th_op *product) {
  if (has_product(users) || !th_product_takes_epilogue(product))
    return NULL;
  epilogue found = find_epilogue(fuse, users, product);
  if (found.count == users->members.count) {
    join(fuse, users, product);
    return NULL;
  }
  int count = 0;
  while (count < found.count &&
         may_leave(fuse, users, found.steps[count], count ? found.steps[count - 1] : product))
    count++;
  if (!count)
    return NULL;
  group *taken = TH_NEW(&fuse->arena, group);
  *taken = (group){.full_count = result_count(product), .row_length = 1};
  while (count--) {
    leave(users, found.steps[count]);
    join(fuse, taken, found.steps[count]);
  }
  join(fuse, taken, product);
  return taken;
}

static bool has_room(const group *fused) {
  return fused->members.count < MOST_MEMBERS && fused->buffer_count < FEW_BUFFERS;
}

static bool may_join(fuser *fuse, group *users, th_op *op, bool has_all_users) {
  if (has_product(users) || !has_room(users))
    return false;
  switch (th_op_kind(op)) {
  case TH_HLO_RESHAPE:
    return has_all_users && result_count(op) > TH_TINY_COUNT && is_fusible(source_of_reshapes(op));
  case TH_HLO_BROADCAST_IN_DIM: {
    int64_t length = th_map_get_number(&fuse->row_lengths, th_op_operand(op, 0));
    return has_all_users && length && length == th_broadcast_row_length(op) &&
           result_count(op) == users->full_count && fit_rows(users, result_count(op), length);
  }
  case TH_HLO_REDUCE:
    return is_fusible(op) && result_count(op) > TH_TINY_COUNT &&
           fit_rows(users, operand_count(op), th_reduction_row_length(op));
  default: return is_fusible(op);
  }
}

// Whether the op and at most `*budget` others make its result from broadcasts alone.
static bool grows_from_broadcasts(th_op *op, int *budget) {
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_op *source = th_value_op(th_op_operand(op, i));
    int kind = th_op_kind(source);
    if (kind != TH_HLO_BROADCAST_IN_DIM && kind != TH_HLO_IOTA &&
        !th_hlo_splat_of(th_op_operand(op, i)) &&
        !(kind != TH_HLO_REDUCE && is_fusible(source) && --*budget >= 0 &&
          grows_from_broadcasts(source, budget)))
      return false;
  }
  return true;
}

// One cheap op on broadcasts, such as the differences of all pairs, is computed again wherever it
// is used: that costs less than storing and loading its result. So is a longer formula, if its
// result would take far more memory than its inputs, and more than a cache has.
static bool is_worth_repeating(th_op *op) {
  enum { LARGE_COUNT = 1 << 21, LONGEST_FORMULA = 32 };
  int kind = th_op_kind(op), budget = result_count(op) >= LARGE_COUNT ? LONGEST_FORMULA : 0;
  bool is_cheap = kind == TH_HLO_ADD || kind == TH_HLO_SUBTRACT || kind == TH_HLO_MULTIPLY ||
                  kind == TH_HLO_COMPARE || kind == TH_HLO_CONVERT;
  return (is_cheap || (budget && th_hlo_is_elementwise(op))) && grows_from_broadcasts(op, &budget);
}

static void repeat_for_other_groups(fuser *fuse, th_op *op, const group *own) {
  th_map copies = {0};
  th_builder_set_place(fuse->builder, th_after(op));
  TH_EACH_USE (use, th_op_result(op, 0)) {
    group *users = th_map_get(&fuse->groups, th_use_op(use));
    if (!users || users == own || has_product(users) ||
        th_op_block(th_use_op(use)) != th_op_block(op))
      continue;
    th_map_slot *copy = th_map_entry(&fuse->arena, &copies, users);
    if (!copy->pointer) {
      copy->pointer = th_op_clone(fuse->builder, op, NULL);
      join(fuse, users, copy->pointer);
    }
    th_op_set_operand(th_use_op(use), th_use_index(use), th_op_result(copy->pointer, 0));
  }
}

static group *start_group(fuser *fuse, th_op *op) {
  group *started = TH_NEW(&fuse->arena, group);
  *started = (group){.full_count = result_count(op), .row_length = 1};
  if (th_op_kind(op) == TH_HLO_REDUCE) {
    int64_t length = th_reduction_row_length(op);
    *started = (group){
        .full_count = operand_count(op), .row_length = th_max(length, 1), .accumulates = !length};
  }
  join(fuse, started, op);
  return started;
}

// A fusion before `limit` that goes over as many elements as `op` makes and reads `value`, or what
// `value` is made from in up to `depth` ops; or NULL. Only a few uses are tried, to stay linear.
static group *find_sibling(fuser *fuse, th_op *op, th_op *limit, th_value *value, int depth) {
  th_op *definer = th_value_op(value);
  if (th_type_count(th_value_type(value)) != result_count(op) ||
      th_op_kind(definer) == TH_HLO_BROADCAST_IN_DIM || th_op_kind(definer) == TH_HLO_CONSTANT)
    return NULL;
  int tries = 8;
  TH_EACH_USE (use, value) {
    group *users = th_map_get(&fuse->groups, th_use_op(use));
    while (users && users->overflow)
      users = users->overflow;
    if (users && users->full_count == result_count(op) && users->row_length == 1 &&
        !users->accumulates && !has_product(users) &&
        th_op_block(users->members.at[0]) == th_op_block(op) &&
        th_op_is_before(users->members.at[0], limit))
      return users;
    if (--tries == 0)
      break;
  }
  group *found = NULL;
  for (int i = 0; depth && !found && is_fusible(definer) && i < th_op_operands(definer).count; i++)
    found = find_sibling(fuse, op, limit, th_op_operand(definer, i), depth - 1);
  return found;
}

// ---- Making the fusion op

static bool is_used_outside(th_value *value, th_block *body) {
  TH_EACH_USE (use, value)
    if (th_op_block(th_use_op(use)) != body)
      return true;
  return false;
}

static void build_fusion(fuser *fuse, const group *fused) {
  th_context *context = th_builder_context(fuse->builder);
  th_block *body = th_block_create(context, (th_types){0});
  th_builder_stand_in(fuse->builder, fused->members.at[0]);
  th_builder_set_place(fuse->builder, th_after(fused->members.at[0]));

  TH_VECTOR(th_value *) inputs = {0}, outputs = {0};
  th_map arguments = {0};
  for (int i = fused->members.count - 1; i >= 0; i--) {
    th_op *member = fused->members.at[i];
    th_op_move(member, th_at_end(body));
    for (int j = 0; j < th_op_operands(member).count; j++) {
      th_value *operand = th_op_operand(member, j);
      if (th_value_block(operand) == body)
        continue;
      th_map_slot *argument = th_map_entry(&fuse->arena, &arguments, operand);
      if (!argument->pointer) {
        argument->pointer = th_block_add_argument(body, th_value_type(operand), NULL);
        TH_PUSH(&fuse->arena, &inputs, operand);
      }
      th_op_set_operand(member, j, argument->pointer);
    }
  }
  TH_EACH_OP (member, body)
    if (!th_op_next(member) || is_used_outside(th_op_result(member, 0), body))
      TH_PUSH(&fuse->arena, &outputs, th_op_result(member, 0));

  th_values yielded = {outputs.at, outputs.count};
  th_op *fusion =
      TH_BUILD_OP(fuse->builder, .kind = TH_TINYHLO_FUSION, .operands = {inputs.at, inputs.count},
                  .results = th_values_types(context, yielded),
                  .regions = TH_REGIONS(th_region_create(context, body)));
  for (int i = 0; i < outputs.count; i++)
    TH_EACH_USE (use, outputs.at[i])
      if (th_op_block(th_use_op(use)) != body)
        th_op_set_operand(th_use_op(use), th_use_index(use), th_op_result(fusion, i));
  th_builder_set_place(fuse->builder, th_at_end(body));
  TH_BUILD_OP(fuse->builder, .kind = TH_TINYHLO_YIELD, .operands = yielded);
}

static void fuse_regions(fuser *fuse, th_op *parent);

// Other passes may have changed the fusions of an earlier run, so they are made anew.
static void dissolve_fusions(fuser *fuse, th_block *block) {
  TH_EACH_OP_SAFE (op, block) {
    if (th_op_kind(op) != TH_TINYHLO_FUSION)
      continue;
    th_builder_stand_in(fuse->builder, op);
    th_op_replace(op, th_block_inline_copy(fuse->builder, th_op_body(op, 0), th_op_operands(op)));
  }
}

static void fuse_block(fuser *fuse, th_block *block) {
  dissolve_fusions(fuse, block);
  find_row_values(fuse, block);
  TH_VECTOR(group *) groups = {0};
  TH_EACH_OP_REVERSE (op, block) {
    fuse_regions(fuse, op);
    if (th_op_results(op).count != 1 || result_count(op) < 0)
      continue;
    bool has_all_users;
    th_op *user = groups.count ? earliest_user(fuse, op, &has_all_users) : NULL;
    group *users = user ? th_map_get(&fuse->groups, user) : NULL;
    if (users && th_is_product(op)) {
      group *taken = take_epilogue(fuse, users, op);
      if (taken)
        TH_PUSH(&fuse->arena, &groups, taken);
    } else if (users && may_join(fuse, users, op, has_all_users)) {
      join(fuse, users, op);
      if (!has_all_users && is_worth_repeating(op))
        repeat_for_other_groups(fuse, op, users);
    } else if (is_fusible(op)) {
      group *sibling = user && th_op_kind(op) != TH_HLO_REDUCE
                           ? find_sibling(fuse, op, user, th_op_result(op, 0), 3)
                           : NULL;
      if (sibling && has_room(sibling) && sibling->sibling_count < MOST_SIBLINGS) {
        sibling->sibling_count++;
        join(fuse, sibling, op);
        continue;
      }
      TH_PUSH(&fuse->arena, &groups, start_group(fuse, op));
      if (sibling)
        sibling->overflow = TH_LAST(&groups);
    }
  }
  for (int i = 0; i < groups.count; i++)
    build_fusion(fuse, groups.at[i]);
}

static void fuse_regions(fuser *fuse, th_op *parent) {
  th_regions regions = th_op_regions(parent);
  for (int i = 0; i < regions.count; i++)
    if (th_region_first(regions.at[i]) && !th_block_next(th_region_first(regions.at[i])))
      fuse_block(fuse, th_region_first(regions.at[i]));
}

static bool run(th_pass *pass, th_op *function) {
  th_context *context = th_pass_context(pass);
  fuser fuse = {.arena = th_context_scratch(context),
                th_builder_create(context),
                .has_few_buffers = th_pass_bool(pass, "few-buffers")};
  fuse_regions(&fuse, function);
  th_builder_destroy(fuse.builder);
  th_arena_free(&fuse.arena);
  return true;
}

static const th_pass_option options[] = {
    {"few-buffers", TH_OPTION_BOOL, "false",
     "Keep a fusion's inputs and outputs few enough for a GPU"},
    {0},
};

const th_pass_def th_hlo_fuse_pass = {"hlo-fuse",
                                      "Gather ops that can run as one loop into fusions",
                                      .run = run, .options = options, .anchor = "func.func"};
