// --hlo-partition: replaces each sdy.manual_computation by its body, on this device's tiles.
//
//   y = manual_computation(x) { body }  =>  y = all_gather(body(dynamic_slice(x)))
//
// Every device computes the other ops whole, except that elementwise ops stay on tiles, and that
// the first device alone calls the host or draws random numbers. A tensor that is on tiles has a
// *stand-in*, and is gathered only if that is still used at the end.
//
// Collectives outside any manual computation make the devices differ. Each then gets the same
// arguments, and the results gain a first dimension with an entry for each.
#include "dialects/func/func.h"
#include "distribute/distribute.h"
#include "distribute/tiling.h"
#include "interp/kernel_call.h"
#include "legalize/expand/expand.h"
#include "support/text.h"
#include "tinyhlo/parallel.h"

typedef struct {
  const th_tiling *tiling;
  th_value *tile, *whole; // `whole` is NULL unless it is at hand
} spread;

typedef struct {
  th_context *context;
  th_builder *builder;
  int device_count;
  bool takes_shards, devices_differ;
  th_map spreads; // by stand-in
  TH_VECTOR(th_op *) stand_ins;
} partitioner;

// ---- Tensors on tiles

static th_value *stand_in(partitioner *part, th_type *type, spread known) {
  if (!known.tiling)
    return known.tile;
  th_op *op = TH_BUILD_OP(part->builder, .kind = TH_BUILTIN_UNREALIZED_CONVERSION_CAST,
                          .results = TH_TYPES(type));
  TH_PUSH(&part->context->arena, &part->stand_ins, op);
  th_map_put(&part->context->arena, &part->spreads, op->results[0],
             th_arena_copy(&part->context->arena, &known, sizeof known));
  return op->results[0];
}

static const th_tiling *tiling_of(const partitioner *part, th_value *value) {
  const spread *known = th_map_get(&part->spreads, value);
  return known ? known->tiling : NULL;
}

static th_value *tile_of(partitioner *part, th_value *value, const th_tiling *tiling) {
  const spread *known = th_map_get(&part->spreads, value);
  return !tiling ? value
         : known && th_tilings_equal(known->tiling, tiling)
             ? known->tile
             : th_build_tile(part->builder, tiling, value);
}

// A later one's whole may be an earlier one.
static void replace_stand_ins(partitioner *part) {
  while (part->stand_ins.count) {
    th_op *op = TH_POP(&part->stand_ins);
    const spread *known = th_map_get(&part->spreads, op->results[0]);
    th_builder_stand_in(part->builder, op);
    if (th_value_is_used(op->results[0]))
      th_value_replace_uses(op->results[0],
                            known->whole
                                ? known->whole
                                : th_build_whole(part->builder, op, known->tiling, known->tile));
    th_op_erase(op);
  }
}

// Sharding `index` of the attribute, along only the axes in `manual` unless that is NULL.
static bool read_tiling(partitioner *part, th_op *op, th_attr *shardings, int index,
                        th_attr *manual, const th_tiling **tiling) {
  th_sharding sharding;
  if (!th_read_sharding(op, shardings, index, manual, &sharding))
    return th_op_error(op, "has no sharding %d that can be read in %s", index,
                       shardings ? th_attr_str(shardings) : "its attributes");
  if (sharding.mesh.size > 1 && sharding.mesh.size != part->device_count)
    return th_op_error(op, "has a mesh of %lld devices, but the program is for %d",
                       (long long)sharding.mesh.size, part->device_count);
  *tiling = th_tiling_of(part->context, &sharding);
  return true;
}

// ---- Ops

static bool partition_block(partitioner *part, th_block *block, bool is_manual);

static bool check_tile(th_op *op, const th_tiling *tiling, th_type *whole, th_type *tile) {
  th_type *expected = th_tile_type(tiling, whole);
  if (expected && (!tile || tile == expected))
    return true;
  return expected
             ? th_op_error(op, "has %s for a tile of %s, which is a %s", th_type_str(tile),
                           th_type_str(whole), th_type_str(expected))
             : th_op_error(op, "cannot cut %s into the equal, static tiles that its sharding names",
                           th_type_str(whole));
}

static bool open_manual_computation(partitioner *part, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_attr *axes = th_op_attr(op, "manual_axes");
  const th_tiling *tiling;
  for (int i = 0; i < op->operand_count; i++) {
    if (!read_tiling(part, op, th_op_attr(op, "in_shardings"), i, axes, &tiling) ||
        !check_tile(op, tiling, op->operands[i]->type, body->arguments.at[i]->type))
      return false;
    th_value_replace_uses(body->arguments.at[i], tile_of(part, op->operands[i], tiling));
  }
  if (!partition_block(part, body, true))
    return false;
  while (body->first != body->last)
    th_op_move(body->first, th_before(op));
  th_builder_stand_in(part->builder, op);
  for (int i = 0; i < op->result_count; i++) {
    th_value *tile = body->last->operands[i];
    if (!read_tiling(part, op, th_op_attr(op, "out_shardings"), i, axes, &tiling) ||
        !check_tile(op, tiling, op->results[i]->type, tile->type))
      return false;
    th_value_replace_uses(op->results[i],
                          stand_in(part, op->results[i]->type, (spread){tiling, tile, NULL}));
  }
  th_op_erase(op);
  return true;
}

// sdy's other ops with a sharding change only where a tensor lies.
static th_attr *new_sharding_of(th_op *op) {
  if (op->operand_count != 1 || op->result_count != 1 ||
      op->operands[0]->type != op->results[0]->type || !th_starts_with(th_op_name(op), "sdy."))
    return NULL;
  return th_op_attr(op, "sharding") ? th_op_attr(op, "sharding") : th_op_attr(op, "out_sharding");
}

static bool move_to_tiles(partitioner *part, th_op *op, bool is_manual) {
  th_value *x = op->operands[0];
  const th_tiling *tiling = NULL;
  if (!is_manual && !read_tiling(part, op, new_sharding_of(op), 0, NULL, &tiling))
    return false;
  if (th_tile_type(tiling, x->type) && !is_manual && !th_tilings_equal(tiling, tiling_of(part, x)))
    x = tiling ? stand_in(part, x->type, (spread){tiling, tile_of(part, x, tiling), x})
               : th_hlo_convert(part->builder, x, th_value_element(x));
  th_op_replace(op, TH_VALUES(x));
  return true;
}

// The first operand's that has one, if the op can work on its tiles.
static const th_tiling *elementwise_tiling(const partitioner *part, th_op *op) {
  const th_tiling *tiling = NULL;
  for (int i = 0; i < op->operand_count && th_hlo_is_elementwise(op); i++) {
    const spread *known = th_map_get(&part->spreads, op->operands[i]);
    if (!th_type_is_static(op->operands[i]->type) || (known && known->tiling->terms.width > 1))
      return NULL;
    tiling = tiling || !known ? tiling : known->tiling;
  }
  return tiling && op->result_count == 1 && th_tile_type(tiling, op->results[0]->type) ? tiling
                                                                                       : NULL;
}

static void keep_on_tiles(partitioner *part, th_op *op, const th_tiling *tiling) {
  th_value *result = op->results[0];
  for (int i = 0; i < op->operand_count; i++)
    if (th_type_rank(op->operands[i]->type))
      th_op_set_operand(op, i, tile_of(part, op->operands[i], tiling));
  th_value_replace_uses(result, stand_in(part, result->type, (spread){tiling, result, NULL}));
  th_op_move(op, th_before(TH_LAST(&part->stand_ins)));
  th_value_set_type(result, th_tile_type(tiling, result->type));
}

static bool must_run_once(th_op *op) {
  int kind = th_op_kind(op);
  for (int i = 0; i < op->result_count; i++)
    if (!th_hlo_is_token(op->results[i]->type) &&
        !(th_type_kind(op->results[i]->type) == TH_TYPE_TENSOR &&
          th_type_is_static(op->results[i]->type)))
      return false;
  return kind == TH_HLO_RNG || kind == TH_HLO_RNG_NORMAL || kind == TH_HLO_RNG_UNIFORM ||
         th_is_with_host(op) ||
         (kind == TH_HLO_CUSTOM_CALL && th_custom_call_class(op) == TH_TARGET_HOST &&
          !th_expand_is_shorthand_call(op) && !th_is_exchange(op));
}

static void run_once(partitioner *part, th_op *op) {
  th_op *choice =
      th_build_case(part->builder, 2, th_values_types(part->context, th_op_results(op)));
  th_op *yield = th_op_body(choice, 0)->last;
  for (int i = 0; i < op->result_count; i++)
    th_value_replace_uses(
        op->results[i], th_build_shared(part->builder, choice->results[i], 0, part->device_count));
  th_op_move(op, th_before(yield));
  th_op_set_operands(yield, th_op_results(op));
}

static bool partition_op(partitioner *part, th_op *op, bool is_manual) {
  const th_tiling *tiling = part->spreads.count ? elementwise_tiling(part, op) : NULL;
  th_builder_stand_in(part->builder, op);
  if (th_is_manual_computation(op))
    return open_manual_computation(part, op);
  if (new_sharding_of(op))
    return move_to_tiles(part, op, is_manual);
  if (part->device_count > 1 && th_hlo_calls(op, "SPMDFullToShardShape"))
    return th_op_error(
        op, "is GSPMD's way to start a manual computation; only Shardy's runs on several devices");
  if (tiling)
    keep_on_tiles(part, op, tiling);
  else if (!is_manual && part->device_count > 1 && must_run_once(op))
    run_once(part, op);
  for (int i = 0; i < th_op_regions(op).count; i++)
    TH_EACH_BLOCK (block, th_op_regions(op).at[i])
      if (!partition_block(part, block, is_manual || th_op_attr(op, "tinyhlo.grid")))
        return false;
  return true;
}

static bool partition_block(partitioner *part, th_block *block, bool is_manual) {
  TH_EACH_OP_SAFE (op, block)
    if (!partition_op(part, op, is_manual))
      return false;
  return true;
}

// ---- Arguments and results

static th_attr *attr_at(th_op *function, const char *list, int index, const char *name) {
  th_attr *dictionaries = th_op_attr(function, list);
  return dictionaries ? th_attr_lookup(th_attr_elements(dictionaries).at[index], name) : NULL;
}

static bool read_stated(partitioner *part, th_op *function, const char *list, int index,
                        th_type *type, const th_tiling **tiling) {
  th_attr *sharding = attr_at(function, list, index, "sdy.sharding"),
          *older = attr_at(function, list, index, "mhlo.sharding");
  if (older && strstr(th_attr_str(older), "devices="))
    return th_op_error(function, "has GSPMD's sharding %s; only Shardy's run on several devices",
                       th_attr_str(older));
  return !sharding || (read_tiling(part, function, sharding, 0, NULL, tiling) &&
                       check_tile(function, *tiling, type, NULL));
}

static bool take_shards(partitioner *part, th_op *function) {
  th_block *body = th_op_body(function, 0);
  th_builder_stand_in(part->builder, body->first);
  for (int i = 0; i < body->arguments.count; i++) {
    th_value *argument = body->arguments.at[i];
    const th_tiling *tiling = NULL;
    if (!read_stated(part, function, "arg_attrs", i, argument->type, &tiling))
      return false;
    if (tiling)
      th_value_replace_uses(argument,
                            stand_in(part, argument->type, (spread){tiling, argument, NULL}));
    th_value_set_type(argument, th_tile_type(tiling, argument->type));
    th_func_set_argument_attr(function, i, "tinyhlo.tiling", th_tiling_attr(part->context, tiling));
  }
  return true;
}

// A result without a sharding stays as it lies.
static bool give_shards(partitioner *part, th_op *function, th_op *end) {
  th_attr **tilings =
      th_context_allocate(part->context, (size_t)end->operand_count, sizeof *tilings);
  for (int i = 0; i < end->operand_count; i++) {
    const th_tiling *tiling = tiling_of(part, end->operands[i]);
    if (!read_stated(part, function, "res_attrs", i, end->operands[i]->type, &tiling))
      return false;
    th_op_set_operand(end, i, tile_of(part, end->operands[i], tiling));
    th_attr *dictionaries = th_op_attr(function, "res_attrs");
    th_named_attrs old =
        th_attr_entries(dictionaries ? th_attr_elements(dictionaries).at[i] : NULL);
    th_named_attr *entries =
        th_context_allocate(part->context, (size_t)old.count + 1, sizeof *entries);
    for (int k = 0; k <= old.count; k++)
      entries[k] = k < old.count
                       ? old.at[k]
                       : th_named("tinyhlo.tiling", th_tiling_attr(part->context, tiling));
    tilings[i] = th_attr_get_dictionary(part->context, (th_named_attrs){entries, old.count + 1});
  }
  th_op_set_attr(function, "res_attrs",
                 th_attr_get_array(part->context, (th_attrs){tilings, end->operand_count}));
  return true;
}

// All devices read the same arguments, so none may be overwritten.
static bool give_wholes(partitioner *part, th_op *function, th_op *end) {
  for (int i = 0; i < th_op_body(function, 0)->arguments.count; i++) {
    th_func_set_argument_attr(function, i, "tf.aliasing_output", NULL);
    th_func_set_argument_attr(function, i, "jax.buffer_donor", NULL);
  }
  for (int i = 0; part->devices_differ && i < end->operand_count; i++) {
    th_type *type = end->operands[i]->type;
    if (th_hlo_is_token(type))
      continue;
    if (th_type_kind(type) != TH_TYPE_TENSOR || !th_type_is_static(type) ||
        th_type_rank(type) == TH_MAX_RANK)
      return th_op_error(end, "can give only static tensors from several devices, not %s",
                         th_type_str(type));
    th_op_set_operand(end, i,
                      th_build_all_gather(part->builder, end->operands[i],
                                          th_table_of_all(part->context, part->device_count)));
  }
  return true;
}

static bool has_bare_collective(th_op *parent) {
  for (int i = 0; i < th_op_regions(parent).count; i++)
    TH_EACH_BLOCK (block, th_op_regions(parent).at[i])
      TH_EACH_OP (op, block)
        if (th_is_among_devices(op) || (!th_is_manual_computation(op) &&
                                        !th_op_attr(op, "tinyhlo.grid") && has_bare_collective(op)))
          return true;
  return false;
}

static bool partition_function(partitioner *part, th_op *function) {
  th_block *body = th_op_body(function, 0);
  part->devices_differ =
      has_bare_collective(function) || (part->takes_shards && th_grid_of(function).replicas > 1);
  if ((part->takes_shards && !take_shards(part, function)) ||
      !partition_block(part, body, part->devices_differ))
    return false;
  th_builder_stand_in(part->builder, body->last);
  if (part->device_count > 1 &&
      !(part->takes_shards ? give_shards : give_wholes)(part, function, body->last))
    return false;
  replace_stand_ins(part);
  if (th_op_kind(body->last) == TH_FUNC_RETURN)
    th_func_set_type(
        function, th_type_get_function(part->context,
                                       th_values_types(part->context, th_block_arguments(body)),
                                       th_values_types(part->context, th_op_operands(body->last))));
  return true;
}

static bool run(th_pass *pass, th_op *module) {
  th_context *context = th_pass_context(pass);
  partitioner part = {context, th_builder_create(context), th_module_device_count(module),
                      .takes_shards = th_pass_bool(pass, "shards")};
  bool succeeded = true;
  if (part.takes_shards)
    th_op_set_attr(module, "tinyhlo.shards", th_attr_get_unit(context));
  TH_EACH_OP (op, th_op_body(module, 0))
    if (succeeded && th_op_kind(op) == TH_FUNC_FUNC && th_symbol_is_public(op) && th_op_body(op, 0))
      succeeded = partition_function(&part, op);
  th_builder_destroy(part.builder);
  return succeeded;
}

static const th_pass_option options[] = {
    {"shards", TH_OPTION_BOOL, "false",
     "Have each device take and give its own tiles, as tinyhlo.tiling then says"},
    {0},
};

const th_pass_def th_partition_pass = {
    "hlo-partition", "Replace manual computations by their bodies, on each device's tiles",
    .run = run, .options = options, .anchor = "builtin.module"};
