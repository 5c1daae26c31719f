// --plan-buffers: gives every buffer of a lowered function a place in one workspace, which becomes
// the function's last argument.
//
//   %a = memref.alloc(%size)   =>   %a = memref.view %workspace[%offset][%size]
//
// A buffer lives from the first op of its block that uses it to the last, through any views; a loop
// that uses it is one such op. The buffers are placed in the order in which they start to live,
// each in the smallest gap that holds it.
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "ir/context.h"
#include "lower/loops/builder.h"
#include "lower/passes.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

#include <stdlib.h>

// Beyond this many the smallest gap is given up, so that placing a buffer takes bounded time.
enum { MAX_GAPS = 64 };

typedef struct {
  th_op *alloc;
  int depth;           // of its block
  int64_t size;        // rounded up to the alignment
  int64_t first, last; // the times of its uses; `first` is 0 until there is one
  int64_t offset;
} buffer;

typedef struct {
  int64_t time;
  bool is_end;
  int number; // of the buffer
} event;

typedef struct {
  int64_t offset, size;
} gap;

// The op that is being visited at one depth of nesting, and the buffers of its block that it uses.
typedef struct {
  int64_t start;
  TH_VECTOR(buffer *) used;
} level;

typedef struct {
  th_arena arena;
  th_type *bytes; // memref<?xi8>
  TH_VECTOR(buffer *) buffers;
  int64_t total;   // of their sizes
  th_map by_value; // the buffer that an allocation or a view stands for
  TH_VECTOR(level) levels;
  int64_t time;
  TH_VECTOR(gap) gaps; // by offset
  int64_t size;        // of the workspace
} planner;

// ---- Lifetimes

// Any other allocation than one of a possible number of bytes is left to happen at run time.
static void add_buffer(planner *plan, th_op *alloc, int depth) {
  int64_t size;
  if (th_op_result_type(alloc, 0) != plan->bytes ||
      !th_arith_match_int(th_op_operand(alloc, 0), &size) || size < 0 ||
      size > INT64_MAX / 2 - plan->total)
    return;
  plan->total += size;
  buffer *added = TH_NEW(&plan->arena, buffer);
  size = th_ceil_div(size, TH_BUFFER_ALIGNMENT) * TH_BUFFER_ALIGNMENT;
  *added = (buffer){alloc, depth, .size = size};
  TH_PUSH(&plan->arena, &plan->buffers, added);
  th_map_put(&plan->arena, &plan->by_value, th_op_result(alloc, 0), added);
}

static void note_uses(planner *plan, th_op *op) {
  th_values operands = th_op_operands(op);
  for (int i = 0; i < operands.count; i++) {
    if (th_type_kind(th_value_type(operands.at[i])) != TH_TYPE_MEMREF)
      continue;
    buffer *used = th_map_get(&plan->by_value, operands.at[i]);
    if (used && th_op_kind(op) == TH_MEMREF_VIEW) {
      th_map_put(&plan->arena, &plan->by_value, th_op_result(op, 0), used);
    } else if (used) {
      level *owner = &plan->levels.at[used->depth];
      used->first = used->first ? used->first : owner->start;
      TH_PUSH(&plan->arena, &owner->used, used);
    }
  }
}

static void find_lifetimes(planner *plan, th_block *block, int depth) {
  if (depth == plan->levels.count)
    TH_PUSH(&plan->arena, &plan->levels, (level){0});
  TH_EACH_OP (op, block) {
    plan->levels.at[depth].start = ++plan->time;
    if (th_op_kind(op) == TH_MEMREF_ALLOC)
      add_buffer(plan, op, depth);
    note_uses(plan, op);
    th_regions regions = th_op_regions(op);
    for (int i = 0; i < regions.count; i++)
      TH_EACH_BLOCK (inner, regions.at[i])
        find_lifetimes(plan, inner, depth + 1);
    for (level *here = &plan->levels.at[depth]; here->used.count;)
      TH_POP(&here->used)->last = plan->time;
  }
}

// ---- Placing

static void remove_gap(planner *plan, int index) {
  gap *gaps = plan->gaps.at;
  memmove(&gaps[index], &gaps[index + 1], sizeof *gaps * (--plan->gaps.count - index));
}

static int64_t take(planner *plan, int64_t size) {
  int best = -1;
  for (int i = 0; i < plan->gaps.count && (best < 0 || plan->gaps.at[best].size > size); i++)
    if (plan->gaps.at[i].size >= size &&
        (best < 0 || plan->gaps.at[i].size < plan->gaps.at[best].size))
      best = i;
  if (best >= 0) {
    gap *chosen = &plan->gaps.at[best];
    int64_t offset = chosen->offset;
    *chosen = (gap){offset + size, chosen->size - size};
    if (!chosen->size)
      remove_gap(plan, best);
    return offset;
  }
  int64_t offset = plan->size;
  if (plan->gaps.count && TH_LAST(&plan->gaps).offset + TH_LAST(&plan->gaps).size == plan->size)
    offset = TH_POP(&plan->gaps).offset;
  plan->size = offset + size;
  return offset;
}

static void give_back(planner *plan, gap freed) {
  TH_PUSH(&plan->arena, &plan->gaps, freed);
  gap *gaps = plan->gaps.at;
  int at = plan->gaps.count - 1;
  for (; at > 0 && gaps[at - 1].offset > freed.offset; at--)
    gaps[at] = gaps[at - 1];
  gaps[at] = freed;
  for (int i = at + 1; i >= at && i > 0; i--) {
    if (i < plan->gaps.count && gaps[i - 1].offset + gaps[i - 1].size == gaps[i].offset) {
      gaps[i - 1].size += gaps[i].size;
      remove_gap(plan, i);
    }
  }
  if (plan->gaps.count > MAX_GAPS) {
    int smallest = 0;
    for (int i = 1; i < plan->gaps.count; i++)
      smallest = gaps[i].size <= gaps[smallest].size ? i : smallest;
    remove_gap(plan, smallest);
  }
}

// At one time, buffers start before any ends, since one op uses them all.
static int compare_events(const void *a, const void *b) {
  const event *left = a, *right = b;
  if (left->time != right->time)
    return left->time < right->time ? -1 : 1;
  return left->is_end != right->is_end ? left->is_end - right->is_end
                                       : left->number - right->number;
}

static void place_buffers(planner *plan) {
  event *events = TH_NEW_ARRAY(&plan->arena, event, 2 * plan->buffers.count);
  size_t count = 0;
  for (int i = 0; i < plan->buffers.count; i++) {
    if (plan->buffers.at[i]->first && plan->buffers.at[i]->size) {
      events[count++] = (event){plan->buffers.at[i]->first, false, i};
      events[count++] = (event){plan->buffers.at[i]->last, true, i};
    }
  }
  qsort(events, count, sizeof *events, compare_events);
  for (size_t i = 0; i < count; i++) {
    buffer *current = plan->buffers.at[events[i].number];
    if (events[i].is_end)
      give_back(plan, (gap){current->offset, current->size});
    else
      current->offset = take(plan, current->size);
  }
}

// ---- Rewriting

static th_value *add_workspace(planner *plan, th_op *function) {
  th_context *context = th_op_context(function);
  th_block *body = th_op_body(function, 0);
  th_value *workspace = th_block_add_argument(body, plan->bytes, NULL);
  th_types inputs = th_values_types(context, th_block_arguments(body));
  th_func_set_type(function,
                   th_type_get_function(context, inputs, th_type_results(th_func_type(function))));

  th_attr *old = th_op_attr(function, "arg_attrs");
  th_attr **attrs = TH_NEW_ARRAY(&plan->arena, th_attr *, inputs.count);
  for (int i = 0; i < inputs.count - 1; i++)
    attrs[i] =
        old ? th_attr_elements(old).at[i] : th_attr_get_dictionary(context, (th_named_attrs){0});
  attrs[inputs.count - 1] = th_attr_get_dictionary(
      context, TH_NAMED_ATTRS(th_named("tinyhlo.workspace", th_attr_get_i64(context, plan->size))));
  th_op_set_attr(function, "arg_attrs",
                 th_attr_get_array(context, (th_attrs){attrs, inputs.count}));
  return workspace;
}

static bool run(th_pass *pass, th_op *function) {
  if (!th_op_attr(function, "tinyhlo.lowered") || !th_op_body(function, 0))
    return true;
  th_op_set_attr(function, "tinyhlo.lowered", NULL);
  th_context *context = th_op_context(function);
  planner plan = {
      th_context_scratch(context),
      .bytes = th_type_get_memref(TH_INTS(TH_DYNAMIC), th_type_get_int(context, 8), NULL, NULL)};
  find_lifetimes(&plan, th_op_body(function, 0), 0);
  place_buffers(&plan);

  th_value *workspace = add_workspace(&plan, function);
  th_builder *builder = th_builder_create(context);
  for (int i = 0; i < plan.buffers.count; i++) {
    th_op *alloc = plan.buffers.at[i]->alloc;
    th_builder_stand_in(builder, alloc);
    th_value *offset = th_arith_index(builder, plan.buffers.at[i]->offset);
    th_value *view = TH_BUILD(builder, .kind = TH_MEMREF_VIEW,
                              .operands = TH_VALUES(workspace, offset, th_op_operand(alloc, 0)),
                              .results = TH_TYPES(th_op_result_type(alloc, 0)));
    th_op_replace(alloc, TH_VALUES(view));
  }
  th_pass_count(pass, "workspace bytes", plan.size);
  th_builder_destroy(builder);
  th_arena_free(&plan.arena);
  return true;
}

const th_pass_def th_plan_buffers_pass = {"plan-buffers",
                                          "Place the buffers of lowered functions in one workspace",
                                          .run = run, .anchor = "func.func"};
