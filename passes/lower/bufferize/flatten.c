// Removes from a function all that exists only while compiling: tuples give way to the tensors in
// them, tokens go, and so do the ops that only regroup or pass on values. Ops keep their order, so
// nothing needs a token.
#include "interp/kernel_call.h"
#include "lower/bufferize/bufferize.h"
#include "tinyhlo/func.h"

typedef TH_VECTOR(th_value *) value_list;

typedef struct {
  th_arena *arena;
  th_context *context;
  th_map leaves;     // the th_values of each tuple and token
  th_map old_counts; // of the arguments of each widened block
  TH_VECTOR(th_op *) replaced;
  TH_VECTOR(th_block *) widened; // they have both their old and their new arguments
} flattener;

static bool is_tensor(th_type *type) { return th_type_kind(type) == TH_TYPE_TENSOR; }

static bool are_tensors(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!is_tensor(values.at[i]->type))
      return false;
  return true;
}

static th_types tensors_in(th_arena *arena, th_types types) {
  th_types all = th_types_flatten(arena, types);
  th_type **tensors = TH_NEW_ARRAY(arena, th_type *, all.count);
  int count = 0;
  for (int i = 0; i < all.count; i++)
    if (is_tensor(all.at[i]))
      tensors[count++] = all.at[i];
  return (th_types){tensors, count};
}

static th_types types_of(flattener *flat, th_values values) {
  return th_values_types(flat->context, values);
}

static th_values leaves_of(flattener *flat, th_values values) {
  value_list all = {0};
  for (int i = 0; i < values.count; i++) {
    const th_values *leaves = th_map_get(&flat->leaves, values.at[i]);
    for (int j = 0; j < (leaves ? leaves->count : 1); j++)
      TH_PUSH(flat->arena, &all, leaves ? leaves->at[j] : values.at[i]);
  }
  return (th_values){all.at, all.count};
}

// Has the tensors from `first` on stand for the values.
static void bind(flattener *flat, th_values values, th_values tensors, int first) {
  for (int i = 0; i < values.count; i++) {
    if (is_tensor(values.at[i]->type)) {
      th_value_replace_uses(values.at[i], tensors.at[first++]);
      continue;
    }
    th_values *leaves = TH_NEW(flat->arena, th_values);
    leaves->count = tensors_in(flat->arena, TH_TYPES(values.at[i]->type)).count;
    if (leaves->count)
      leaves->at = th_arena_copy(flat->arena, tensors.at + first, sizeof(void *) * leaves->count);
    first += leaves->count;
    th_map_put(flat->arena, &flat->leaves, values.at[i], leaves);
  }
}

static void flatten_arguments(flattener *flat, th_block *block) {
  if (are_tensors(th_block_arguments(block)))
    return;
  int count = block->arguments.count;
  th_types types = tensors_in(flat->arena, types_of(flat, th_block_arguments(block)));
  for (int i = 0; i < types.count; i++)
    th_block_add_argument(block, types.at[i], NULL);
  bind(flat, (th_values){block->arguments.at, count}, th_block_arguments(block), count);
  TH_PUSH(flat->arena, &flat->widened, block);
  th_map_put_number(flat->arena, &flat->old_counts, block, count);
}

// A custom call has a layout for each token too.
static void drop_token_layouts(flattener *flat, th_op *call, const char *name, th_values values) {
  th_attr *layouts = th_op_attr(call, name);
  th_types types = th_types_flatten(flat->arena, types_of(flat, values));
  TH_VECTOR(th_attr *) kept = {0};
  for (int i = 0; layouts && i < th_attr_elements(layouts).count && i < types.count; i++)
    if (is_tensor(types.at[i]))
      TH_PUSH(flat->arena, &kept, th_attr_elements(layouts).at[i]);
  if (layouts)
    th_op_set_attr(call, name,
                   th_attr_get_array(th_op_context(call), (th_attrs){kept.at, kept.count}));
}

static bool flatten_block(flattener *flat, th_block *block);

static th_values rebuild(flattener *flat, th_op *op, th_values operands) {
  if (th_op_kind(op) == TH_HLO_CUSTOM_CALL) {
    drop_token_layouts(flat, op, "operand_layouts", th_op_operands(op));
    drop_token_layouts(flat, op, "result_layouts", th_op_results(op));
    th_op_set_attr(op, "output_operand_aliases", NULL);
    th_op_set_attr(op, "has_side_effect", th_attr_get_bool(flat->context, true));
  }
  th_types results = tensors_in(flat->arena, types_of(flat, th_op_results(op)));
  return th_op_results(th_rebuild_op(op, operands, results));
}

bool th_only_regroups(int kind) {
  return kind == TH_HLO_AFTER_ALL || kind == TH_HLO_COPY || kind == TH_HLO_CREATE_TOKEN ||
         kind == TH_HLO_GET_TUPLE_ELEMENT || kind == TH_HLO_OPTIMIZATION_BARRIER ||
         kind == TH_HLO_TUPLE;
}

static bool flatten_op(flattener *flat, th_op *op) {
  int kind = th_op_kind(op);
  for (int i = 0; kind != TH_TINYHLO_FUSION && i < th_op_regions(op).count; i++)
    if (!flatten_block(flat, th_op_body(op, i)))
      return false;
  if (!th_only_regroups(kind) && are_tensors(th_op_operands(op)) && are_tensors(th_op_results(op)))
    return true;
  th_values tensors = leaves_of(flat, th_op_operands(op));
  int first = 0;
  if (th_op_has_trait(op, TH_TERMINATOR)) {
    th_op_set_operands(op, tensors);
    return true;
  }
  if (kind == TH_HLO_GET_TUPLE_ELEMENT) {
    th_types before = {th_type_tuple_elements(op->operands[0]->type).at,
                       (int)th_op_int(op, "index", 0)};
    first = tensors_in(flat->arena, before).count;
  } else if (kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE ||
             (kind == TH_HLO_CUSTOM_CALL && th_custom_call_class(op) != TH_TARGET_CHECK)) {
    tensors = rebuild(flat, op, tensors);
  } else if (!th_only_regroups(kind)) {
    return th_op_error(op, "cannot be compiled with a tuple or a token");
  }
  bind(flat, th_op_results(op), tensors, first);
  TH_PUSH(flat->arena, &flat->replaced, op);
  return true;
}

static bool flatten_block(flattener *flat, th_block *block) {
  flatten_arguments(flat, block);
  TH_EACH_OP (op, block)
    if (!flatten_op(flat, op))
      return false;
  return true;
}

bool th_flatten_values(th_arena *arena, th_op *function) {
  th_context *context = th_op_context(function);
  flattener flat = {arena, .context = context};
  if (!flatten_block(&flat, th_op_body(function, 0)))
    return false;
  while (flat.replaced.count)
    th_op_erase(TH_POP(&flat.replaced));
  for (int i = 0; i < flat.widened.count; i++) {
    th_block *block = flat.widened.at[i];
    bool *is_old = TH_NEW_ARRAY(arena, bool, block->arguments.count);
    memset(is_old, true, (size_t)th_map_get_number(&flat.old_counts, block));
    th_block_erase_arguments(block, is_old);
  }
  th_type *type = th_func_type(function);
  if (flat.leaves.count) {
    th_func_set_type(function,
                     th_type_get_function(context, tensors_in(arena, th_type_inputs(type)),
                                          tensors_in(arena, th_type_results(type))));
    th_op_set_attr(function, "arg_attrs", NULL);
    th_op_set_attr(function, "res_attrs", NULL);
  }
  return true;
}

// th_op_create would infer the results where there are none, from regions that are being changed.
th_op *th_rebuild_op(th_op *op, th_values operands, th_types results) {
  th_regions regions = th_op_regions(op);
  th_op *rebuilt = th_op_allocate(op->info, op->location);
  rebuilt->origin = op->origin;
  th_op_set_operands(rebuilt, operands);
  th_op_set_attrs(rebuilt, op->attrs);
  for (int i = 0; i < regions.count; i++)
    th_op_add_region(rebuilt, th_region_take(regions.at[i]));
  th_op_add_results(rebuilt, results);
  th_op_move(rebuilt, th_before(op));
  return rebuilt;
}
