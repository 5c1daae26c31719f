// Writes ops, blocks and regions, in the grammar that decode_ops.c gives. An op's inherent
// attributes go in its dictionary, so a reader needs no list of them in common with this writer.
#include "bytecode/encoder.h"
#include "tinyhlo/attr.h"

static void encode_region(th_encoder *encoder, th_region *region, int first_value,
                          th_stored_form form);

static void encode_number_of(th_encoder *encoder, const void *value_or_block) {
  th_encode_unsigned(encoder, (uint64_t)th_map_get_number(&encoder->numbers, value_or_block));
}

// Writes the op's name. Returns the form of its attributes and types.
static th_stored_form encode_name(th_encoder *encoder, th_op *op, th_attr **attrs) {
  const char *name = encoder->portable ? encoder->portable->restate(op, attrs) : th_op_name(op);
  encoder->has_failed |= !name;
  th_attr *stored = name ? th_attr_get_string(encoder->context, name) : op->info->name;
  th_encode_unsigned(encoder, (uint64_t)th_string_index(encoder, &encoder->names, stored));
  return stored == op->info->name ? TH_FORM_BUILTIN : TH_FORM_PORTABLE;
}

static void encode_op(th_encoder *encoder, th_op *op, int first_value) {
  encoder->op = op;
  th_attr *attrs = op->attrs, *properties = op->extras ? op->extras->properties : NULL;
  th_stored_form form = encode_name(encoder, op, &attrs);
  th_values results = th_op_results(op), operands = th_op_operands(op);
  th_blocks successors = th_op_successors(op);
  th_regions regions = th_op_regions(op);
  bool has_attrs = th_attr_entries(attrs).count;
  th_encode_byte(encoder, (has_attrs ? TH_PART_ATTRS : 0) | (properties ? TH_PART_PROPERTIES : 0) |
                              (results.count ? TH_PART_RESULTS : 0) |
                              (operands.count ? TH_PART_OPERANDS : 0) |
                              (successors.count ? TH_PART_SUCCESSORS : 0) |
                              (regions.count ? TH_PART_REGIONS : 0));
  th_encode_attr(encoder, th_op_loc(op), TH_FORM_BUILTIN);
  if (has_attrs)
    th_encode_attr(encoder, attrs, form == TH_FORM_PORTABLE ? TH_FORM_PORTABLE_VALUES : form);
  if (properties) {
    int index = th_attr_index(encoder, properties, TH_FORM_BUILTIN);
    th_encode_unsigned(encoder, (uint64_t)encoder->properties.count);
    TH_PUSH(&encoder->arena, &encoder->properties, index);
  }

  if (results.count)
    th_encode_unsigned(encoder, (uint64_t)results.count);
  for (int i = 0; i < results.count; i++)
    th_encode_type(encoder, th_value_type(results.at[i]), form);
  if (operands.count)
    th_encode_unsigned(encoder, (uint64_t)operands.count);
  for (int i = 0; i < operands.count; i++)
    encode_number_of(encoder, operands.at[i]);
  if (successors.count)
    th_encode_unsigned(encoder, (uint64_t)successors.count);
  for (int i = 0; i < successors.count; i++)
    encode_number_of(encoder, successors.at[i]);
  // To call the regions isolated would only let a reader put them off.
  if (regions.count)
    th_encode_flagged(encoder, (uint64_t)regions.count, false);
  for (int i = 0; i < regions.count; i++)
    encode_region(encoder, regions.at[i], first_value, form);
}

static void encode_block(th_encoder *encoder, th_block *block, int first_value,
                         th_stored_form form) {
  uint64_t op_count = 0;
  TH_EACH_OP (op, block)
    op_count++;
  th_values arguments = th_block_arguments(block);
  th_encode_flagged(encoder, op_count, arguments.count);
  if (arguments.count) {
    th_encode_unsigned(encoder, (uint64_t)arguments.count);
    for (int i = 0; i < arguments.count; i++) {
      th_value *argument = arguments.at[i];
      th_encode_flagged(encoder, (uint64_t)th_type_index(encoder, th_value_type(argument), form),
                        true);
      th_encode_attr(encoder, th_value_loc(argument), TH_FORM_BUILTIN);
    }
    th_encode_byte(encoder, 0); // their uses have no order
  }
  for (th_op *op = th_block_first(block); op && !encoder->has_failed; op = th_op_next(op))
    encode_op(encoder, op, first_value);
}

static int number_values(th_encoder *encoder, th_values values, int next) {
  for (int i = 0; i < values.count; i++)
    th_map_put_number(&encoder->arena, &encoder->numbers, values.at[i], next++);
  return next;
}

static void encode_region(th_encoder *encoder, th_region *region, int first_value,
                          th_stored_form form) {
  int block_count = 0, next = first_value;
  TH_EACH_BLOCK (block, region) {
    th_map_put_number(&encoder->arena, &encoder->numbers, block, block_count++);
    next = number_values(encoder, th_block_arguments(block), next);
    TH_EACH_OP (op, block)
      next = number_values(encoder, th_op_results(op), next);
  }
  th_encode_unsigned(encoder, (uint64_t)block_count);
  if (block_count)
    th_encode_unsigned(encoder, (uint64_t)(next - first_value));
  TH_EACH_BLOCK (block, region)
    encode_block(encoder, block, next, form);
}

void th_encode_module(th_encoder *encoder, th_op *module) {
  th_encode_flagged(encoder, 1, false); // a block of one op, without arguments
  encode_op(encoder, module, 0);
}
