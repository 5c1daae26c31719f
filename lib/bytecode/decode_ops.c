// Reads ops, blocks and regions. A region numbers its values after those of the regions around it,
// or from 0 if its op is isolated. A use before the definition gets a placeholder.
#include "bytecode/decoder.h"
#include "text/syntax.h"
#include "tinyhlo/location.h"
#include "tinyhlo/type.h"

typedef struct {
  th_op *parent;
  th_blocks blocks;
  int next_value, end_value;
} region_state;

static void decode_region(th_decoder *decoder, th_op *op);

// ---- Values

static void define_values(th_decoder *decoder, region_state *region, th_values values) {
  // The ops at the top of the file are in no region, and their results have no numbers.
  if (!region->parent)
    return;
  if (values.count > region->end_value - region->next_value) {
    th_decode_damaged(decoder, "a region has more values than it says");
    return;
  }
  for (int i = 0; i < values.count; i++) {
    th_value **slot = &decoder->values.at[region->next_value++];
    if (*slot)
      th_value_replace_uses(*slot, values.at[i]);
    *slot = values.at[i];
  }
}

static th_value *decode_use(th_decoder *decoder) {
  uint64_t index = th_decode_unsigned(decoder);
  if (!th_decode_check_index(decoder, index, decoder->values.count - decoder->first_value))
    return NULL;
  th_value **slot = &decoder->values.at[decoder->first_value + (int)index];
  if (!*slot)
    *slot = th_value_create_placeholder(th_type_get_none(decoder->context));
  return *slot;
}

// Uses have no order here.
static void skip_use_orders(th_decoder *decoder, int value_count) {
  for (int left = value_count > 1 ? th_decode_count(decoder) : 1; left > 0; left--) {
    if (value_count > 1)
      th_decode_unsigned(decoder);
    bool has_pairs;
    for (int i = th_decode_check_count(decoder, th_decode_flagged(decoder, &has_pairs)); i > 0; i--)
      th_decode_unsigned(decoder);
  }
}

// ---- Ops

static th_attr *merge(th_context *context, th_attr *attrs, th_attr *properties) {
  th_named_attrs others = th_attr_entries(properties);
  for (int i = 0; attrs && i < others.count; i++)
    attrs = th_attr_with_entry(context, attrs, others.at[i]);
  return attrs ? attrs : properties;
}

// An op that has only its location and its attributes, or NULL.
static th_op *decode_head(th_decoder *decoder, th_op *parent, int *parts) {
  uint64_t index = th_decode_unsigned(decoder);
  if (!th_decode_check_index(decoder, index, decoder->names.count))
    return NULL;
  const th_stored_name *name = &decoder->names.at[index];
  const th_codec *codec = name->dialect.codec;
  bool is_translated = codec && codec->translate;
  th_op_info *info = name->info;
  if (!is_translated && !th_op_info_is_allowed(info) && !decoder->has_failed) {
    th_op_info_refuse(info, th_loc_create_point(decoder->context, decoder->origin));
    return th_decode_abandon(decoder);
  }

  *parts = th_decode_byte(decoder);
  th_attr *location = th_decode_attr_of(decoder, TH_ATTR_LOCATION);
  th_attr *attrs = *parts & TH_PART_ATTRS ? th_decode_attr_of(decoder, TH_ATTR_DICTIONARY) : NULL;
  th_attr *properties = *parts & TH_PART_PROPERTIES ? th_decode_properties(decoder, name) : NULL;
  if (decoder->has_failed)
    return NULL;
  if (is_translated || info->def) {
    attrs = merge(decoder->context, attrs, properties);
    properties = NULL;
  }
  if (is_translated && !(info = codec->translate(decoder, name->name, parent, &attrs)))
    return th_decode_newer(decoder, "the op '%s'", th_attr_string(name->info->name));

  th_op *op = th_op_allocate(info, location);
  op->origin = decoder->origin;
  th_op_set_attrs(op, attrs);
  th_syntax_drop_implied(op);
  if (properties)
    th_op_ensure_extras(op)->properties = properties;
  return op;
}

static void decode_results(th_decoder *decoder, th_op *op) {
  int count = th_decode_count(decoder);
  th_type **types = TH_NEW_ARRAY(&decoder->arena, th_type *, count);
  for (int i = 0; i < count; i++)
    types[i] = th_decode_type(decoder);
  if (!decoder->has_failed)
    th_op_add_results(op, (th_types){types, count});
}

static void decode_operands(th_decoder *decoder, th_op *op) {
  int count = th_decode_count(decoder);
  th_value **values = TH_NEW_ARRAY(&decoder->arena, th_value *, count);
  for (int i = 0; i < count; i++)
    values[i] = decode_use(decoder);
  if (!decoder->has_failed)
    th_op_set_operands(op, (th_values){values, count});
}

static void decode_successors(th_decoder *decoder, const region_state *region, th_op *op) {
  for (int left = th_decode_count(decoder); left > 0; left--) {
    uint64_t index = th_decode_unsigned(decoder);
    if (th_decode_check_index(decoder, index, region->blocks.count))
      th_op_add_successor(op, region->blocks.at[index]);
  }
}

static void decode_regions(th_decoder *decoder, th_op *op) {
  bool is_isolated;
  int count = th_decode_check_count(decoder, th_decode_flagged(decoder, &is_isolated));
  bool has_section = count && is_isolated && decoder->version >= TH_BYTECODE_REGION_SECTIONS;
  th_text outer = {0};
  if (has_section) {
    th_section which;
    outer = th_decode_enter(decoder, th_decode_section(decoder, &which));
  }
  int first_value = decoder->first_value;
  if (is_isolated)
    decoder->first_value = decoder->values.count;
  for (th_decode_descend(decoder); count > 0 && !decoder->has_failed; count--)
    decode_region(decoder, op);
  decoder->depth--;
  decoder->first_value = first_value;
  if (has_section)
    th_decode_leave(decoder, outer);
}

// op ::= name parts location attributes? properties? types? values? blocks? use-orders? regions?
static void decode_op(th_decoder *decoder, region_state *region, th_block *block) {
  int parts = 0;
  th_op *op = decode_head(decoder, region->parent, &parts);
  if (!op)
    return;
  if (parts & TH_PART_RESULTS)
    decode_results(decoder, op);
  if (parts & TH_PART_OPERANDS)
    decode_operands(decoder, op);
  if (parts & TH_PART_SUCCESSORS)
    decode_successors(decoder, region, op);
  if (parts & TH_PART_USE_ORDERS)
    skip_use_orders(decoder, op->result_count);
  define_values(decoder, region, th_op_results(op));
  if (parts & TH_PART_REGIONS)
    decode_regions(decoder, op);
  th_op_move(op, th_at_end(block));
}

// ---- Blocks and regions

static void decode_arguments(th_decoder *decoder, region_state *region, th_block *block) {
  int count = th_decode_count(decoder);
  for (int i = 0; i < count; i++) {
    bool has_location = true;
    th_type *type = decoder->version >= TH_BYTECODE_OPTIONAL_LOCATIONS
                        ? th_decode_type_at(decoder, th_decode_flagged(decoder, &has_location))
                        : th_decode_type(decoder);
    th_attr *location = has_location ? th_decode_attr_of(decoder, TH_ATTR_LOCATION)
                                     : th_loc_get_unknown(decoder->context);
    if (decoder->has_failed)
      return;
    th_block_add_argument(block, type, location);
  }
  define_values(decoder, region, th_block_arguments(block));
  if (decoder->version >= TH_BYTECODE_USE_ORDERS && th_decode_byte(decoder))
    skip_use_orders(decoder, count);
}

// block ::= op-count arguments? op*
static void decode_block(th_decoder *decoder, region_state *region, th_block *block) {
  bool has_arguments;
  int count = th_decode_check_count(decoder, th_decode_flagged(decoder, &has_arguments));
  if (has_arguments)
    decode_arguments(decoder, region, block);
  for (; count > 0 && !decoder->has_failed; count--)
    decode_op(decoder, region, block);
}

// region ::= block-count (value-count block+)?
static void decode_region(th_decoder *decoder, th_op *op) {
  th_region *region = th_region_create(decoder->context, NULL);
  th_op_add_region(op, region);
  int block_count = th_decode_count(decoder), first = decoder->values.count;
  int value_count = block_count ? th_decode_count(decoder) : 0;
  th_block **blocks = TH_NEW_ARRAY(&decoder->arena, th_block *, block_count);
  for (int i = 0; i < block_count; i++) {
    blocks[i] = th_block_create(decoder->context, (th_types){0});
    th_block_move(blocks[i], region, NULL);
  }
  for (int i = 0; i < value_count; i++)
    TH_PUSH(&decoder->arena, &decoder->values, NULL);

  region_state state = {op, {blocks, block_count}, first, decoder->values.count};
  for (int i = 0; i < block_count; i++)
    decode_block(decoder, &state, blocks[i]);
  if (state.next_value != state.end_value)
    th_decode_damaged(decoder, "a region has fewer values than it says");
  decoder->values.count = first;
}

void th_decode_ops(th_decoder *decoder, th_block *block) {
  decode_block(decoder, &(region_state){0}, block);
}
