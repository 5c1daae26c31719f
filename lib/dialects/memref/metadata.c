// The ops that take a memref apart into its buffer, offset, sizes and strides, and
// reinterpret_cast, which puts one together.
#include "analysis/facts.h"
#include "dialects/memref/families.h"

// The results of extract_strided_metadata. The strides follow the sizes.
enum { BUFFER, OFFSET, FIRST_SIZE };

// What a strided type says of one of those results but the first, or TH_DYNAMIC.
static int64_t static_part(th_type *type, int index) {
  th_dims strides;
  int64_t offset;
  int rank = th_type_rank(type);
  th_memref_strides(type, &strides, &offset);
  return index == OFFSET             ? offset
         : index < FIRST_SIZE + rank ? th_type_dim(type, index - FIRST_SIZE)
                                     : strides.at[index - FIRST_SIZE - rank];
}

// The same part among the lists of a reinterpret_cast.
static th_mixed given_part(const th_slice *parts, int index) {
  int rank = parts->sizes.count;
  return index == OFFSET             ? parts->offsets.at[0]
         : index < FIRST_SIZE + rank ? parts->sizes.at[index - FIRST_SIZE]
                                     : parts->strides.at[index - FIRST_SIZE - rank];
}

static int count_parts(th_type *type) { return FIRST_SIZE + 2 * th_type_rank(type); }

// ---- extract_strided_metadata

static bool infer_metadata(th_op *op, th_inferred *results) {
  th_type *source = th_op_operand_type(op, 0);
  th_inferred_add(results, th_type_with_shape(source, (th_ints){0}));
  for (int i = OFFSET; i < count_parts(source); i++)
    th_inferred_add(results, th_type_get_index(th_op_context(op)));
  return true;
}

static const char *name_metadata(th_op *op, int index) {
  if (index <= FIRST_SIZE)
    return index == BUFFER ? "base_buffer" : index == OFFSET ? "offset" : "sizes";
  return index == FIRST_SIZE + th_type_rank(th_op_operand_type(op, 0)) ? "strides" : NULL;
}

static bool use_static_parts(th_builder *builder, th_op *op) {
  th_type *source = th_op_operand_type(op, 0);
  bool has_changed = false;
  for (int i = OFFSET; i < count_parts(source); i++) {
    if (th_value_is_used(th_op_result(op, i)) && static_part(source, i) != TH_DYNAMIC) {
      th_value_replace_uses(th_op_result(op, i), th_arith_index(builder, static_part(source, i)));
      has_changed = true;
    }
  }
  return has_changed || th_uncast_operand(op, 0);
}

static void bound_metadata(th_bounds *bounds, th_value *value, int dimension) {
  th_value *source = th_op_operand(th_value_op(value), 0);
  th_type *type = th_value_type(source);
  th_affine *part = th_bounds_get(bounds, value, dimension);
  int index = th_value_index(value);
  if (index >= FIRST_SIZE && index < FIRST_SIZE + th_type_rank(type))
    th_bounds_state(bounds, part, TH_EQUAL, th_bounds_get(bounds, source, index - FIRST_SIZE));
  else if (index != BUFFER && static_part(type, index) != TH_DYNAMIC)
    th_bounds_state_number(bounds, part, TH_EQUAL, static_part(type, index));
}

// ---- reinterpret_cast

static const struct {
  const char *keyword, *attribute;
} lists[] = {
    {"offset", "static_offsets"}, {"sizes", "static_sizes"}, {"strides", "static_strides"}};

// reinterpret ::= value `to` `offset` `:` mixed-list `,` `sizes` `:` mixed-list `,`
//                 `strides` `:` mixed-list attr-dict `:` type `to` type
static bool parse_reinterpret(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  for (int i = 0; i < TH_COUNT(lists); i++) {
    th_parse_token(parser, i ? "," : "to");
    th_parse_token(parser, lists[i].keyword);
    th_parse_token(parser, ":");
    th_parse_mixed(parser, op, lists[i].attribute, 1 + i);
  }
  return th_parse_conversion(parser, "to");
}

static void print_reinterpret(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  for (int i = 0; i < TH_COUNT(lists); i++) {
    th_print(printer, i ? ", " : " to ");
    th_print(printer, lists[i].keyword);
    th_print(printer, ": ");
    th_print_mixed(printer, op, lists[i].attribute, 1 + i);
  }
  th_print_attr_dict(printer, op, "static_offsets static_sizes static_strides");
  th_print_conversion(printer, op, "to");
}

static bool verify_reinterpret(th_op *op) {
  th_type *result = th_op_result_type(op, 0);
  for (int i = 0; i < TH_COUNT(lists); i++)
    if (!th_verify_mixed(op, lists[i].attribute, 1 + i, i ? th_type_rank(result) : 1))
      return false;
  th_slice parts = th_op_slice(op);
  for (int i = OFFSET; i < count_parts(result); i++) {
    int64_t given = given_part(&parts, i).constant, stated = static_part(result, i);
    if (given == TH_DYNAMIC)
      continue;
    if (given < 0 && i < FIRST_SIZE + th_type_rank(result))
      return th_op_error(op, "has a negative offset or size");
    if (stated != TH_DYNAMIC && stated != given)
      return th_op_error(op, "has an offset, sizes or strides that differ from those of %s",
                         th_type_str(result));
  }
  return th_verify_same_elements(op, th_op_operand_type(op, 0), result) &&
         th_memref_verify_space(op);
}

// Whether the op gives `original` the parts that it has. `metadata` took it apart, or is NULL.
static bool restores(th_op *op, th_value *original, th_op *metadata) {
  th_type *type = th_value_type(original);
  th_slice parts = th_op_slice(op);
  th_dims strides;
  int64_t offset;
  if (th_type_rank(type) != parts.sizes.count || !th_memref_strides(type, &strides, &offset) ||
      !th_memref_can_cast(type, th_op_result_type(op, 0)))
    return false;
  for (int i = OFFSET; i < count_parts(type); i++) {
    th_mixed given = given_part(&parts, i);
    if (!(metadata && given.value == th_op_result(metadata, i)) &&
        (static_part(type, i) == TH_DYNAMIC || !th_mixed_is(given, static_part(type, i))))
      return false;
  }
  return true;
}

// Only the buffer of the source counts, so another view of it will do.
static bool canonicalize_reinterpret(th_builder *builder, th_op *op) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  int kind = th_op_kind(definer);
  if (kind == TH_MEMREF_CAST || kind == TH_MEMREF_SUBVIEW || kind == TH_MEMREF_REINTERPRET_CAST) {
    th_op_set_operand(op, 0, th_op_operand(definer, 0));
    return true;
  }
  th_op *metadata = kind == TH_MEMREF_EXTRACT_STRIDED_METADATA ? definer : NULL;
  th_value *original = th_op_operand(metadata ? metadata : op, 0);
  return restores(op, original, metadata) &&
         th_replace(op, th_cast_to(builder, original, th_op_result_type(op, 0)));
}

#define EXTRACTION "$source `:` type($source) `->` type(results) attr-dict"

static const th_op_def ops[] = {
    {"extract_strided_metadata", TH_MEMREF_EXTRACT_STRIDED_METADATA, TH_PURE,
     .operands = "source:strided", .results = "buffer offset sizes* strides*", .format = EXTRACTION,
     .name_result = name_metadata, .infer = infer_metadata, .canonicalize = use_static_parts,
     .bound = bound_metadata},
    {"extract_aligned_pointer_as_index", TH_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, TH_PURE,
     .operands = "source:memref", .results = "result:index", .format = EXTRACTION,
     TH_RESULT_NAME("intptr")},
    {"reinterpret_cast", TH_MEMREF_REINTERPRET_CAST, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:memref " TH_SLICE_LISTS, .results = "result:strided",
     .attributes = TH_SLICE_ATTRIBUTES, .parse = parse_reinterpret, .print = print_reinterpret,
     TH_RESULT_NAME("reinterpret_cast"), .verify = verify_reinterpret,
     .canonicalize = canonicalize_reinterpret, .bound = th_bound_size},
};

void th_memref_add_metadata(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
