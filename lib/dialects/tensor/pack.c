// pack and unpack, which go between a plain tensor and one cut into tiles. The packed side has an
// outer dimension for each plain one, perhaps permuted, and then the dimensions of a tile.
#include "dialects/tensor/families.h"

enum { SOURCE, DESTINATION, PADDING };

static bool packs(th_op *op) { return th_op_kind(op) == TH_TENSOR_PACK; }
static int tiles_group(th_op *op) { return 2 + packs(op); }
static int plain_operand(th_op *op) { return packs(op) ? SOURCE : DESTINATION; }
static int packed_operand(th_op *op) { return packs(op) ? DESTINATION : SOURCE; }
static th_type *plain_type(th_op *op) { return th_op_operand_type(op, plain_operand(op)); }
static th_type *packed_type(th_op *op) { return th_op_operand_type(op, packed_operand(op)); }

static th_value *padding_of(th_op *op) {
  return packs(op) && th_op_operand_group(op, PADDING).count ? th_op_operand(op, PADDING) : NULL;
}

static th_mixed_list tiles_of(th_op *op) {
  return th_op_mixed(op, "static_inner_tiles", tiles_group(op));
}

// For each plain dimension, its outer dimension.
static th_dims outer_dims(th_op *op) {
  th_ints permutation = th_op_ints(op, "outer_dims_perm");
  return permutation.count ? th_dims_invert(permutation)
                           : th_dims_iota(th_type_rank(plain_type(op)));
}

// ---- Syntax

static bool parse_list(th_parser *parser, th_op *op, const char *name) {
  th_parse_token(parser, name);
  th_parse_token(parser, "=");
  th_op_set_attr(op, name, th_parse_ints(parser));
  return !th_parser_failed(parser);
}

// pack ::= value (`padding_value` `(` value `:` type `)`)? (`outer_dims_perm` `=` ints)?
//          `inner_dims_pos` `=` ints `inner_tiles` `=` mixed-list `into` value attr-dict
//          `:` type `->` type
static bool parse_pack(th_parser *parser, th_op *op) {
  th_parse_operand(parser, SOURCE);
  if (packs(op) && th_parse_optional(parser, "padding_value") &&
      !(th_parse_token(parser, "(") && th_parse_operand(parser, PADDING) &&
        th_parse_token(parser, ":") &&
        th_parse_set_operand_type(parser, PADDING, th_parse_type(parser)) &&
        th_parse_token(parser, ")")))
    return false;
  if (th_parse_peek(parser, "outer_dims_perm"))
    parse_list(parser, op, "outer_dims_perm");
  return parse_list(parser, op, "inner_dims_pos") && th_parse_token(parser, "inner_tiles") &&
         th_parse_token(parser, "=") &&
         th_parse_mixed(parser, op, "static_inner_tiles", tiles_group(op)) &&
         th_parse_token(parser, "into") && th_parse_operand(parser, DESTINATION) &&
         th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, SOURCE, th_parse_type(parser)) &&
         th_parse_token(parser, "->") &&
         th_parse_set_operand_type(parser, DESTINATION, th_parse_type(parser)) &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_type_get_index(th_op_context(op)));
}

static void print_pack(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, SOURCE));
  if (padding_of(op)) {
    th_print(printer, " padding_value(");
    th_print_value(printer, padding_of(op));
    th_print(printer, " : ");
    th_print_type(printer, th_value_type(padding_of(op)));
    th_print(printer, ")");
  }
  if (th_op_ints(op, "outer_dims_perm").count) {
    th_print(printer, " outer_dims_perm = ");
    th_print_ints(printer, th_op_ints(op, "outer_dims_perm"));
  }
  th_print(printer, " inner_dims_pos = ");
  th_print_ints(printer, th_op_ints(op, "inner_dims_pos"));
  th_print(printer, " inner_tiles = ");
  th_print_mixed(printer, op, "static_inner_tiles", tiles_group(op));
  th_print(printer, " into ");
  th_print_value(printer, th_op_operand(op, DESTINATION));
  th_print_attr_dict(printer, op, "outer_dims_perm inner_dims_pos static_inner_tiles");
  th_print_conversion(printer, op, "->");
}

// ---- Rules

static bool verify_dimensions(th_op *op, const char *name, bool needs_all) {
  th_ints list = th_op_ints(op, name);
  int rank = th_type_rank(plain_type(op));
  bool fits = !needs_all || !list.count || list.count == rank;
  for (int i = 0; fits && i < list.count; i++)
    fits = list.at[i] >= 0 && list.at[i] < rank && th_ints_find(list, list.at[i]) == i;
  return fits || th_op_error(op, "needs '%s' to have %s dimensions of %s once each, but it is %s",
                             name, needs_all ? "all" : "some", th_type_str(plain_type(op)),
                             th_ints_str(th_op_context(op), list));
}

static bool verify_tile(th_op *op, int index, int dimension, int outer_dimension) {
  th_type *plain = plain_type(op), *packed = packed_type(op);
  th_mixed stated = tiles_of(op).at[index];
  int64_t tile = th_mixed_fold(stated).constant, size = th_type_dim(plain, dimension);
  int64_t inner = th_type_dim(packed, th_type_rank(plain) + index);
  int64_t outer = th_type_dim(packed, outer_dimension);
  if ((!stated.value && tile < 1) || (inner != TH_DYNAMIC && inner != tile))
    return th_op_error(op, "needs tile size #%d to be positive, and the one in %s", index,
                       th_type_str(packed));
  if (size == TH_DYNAMIC)
    return true;
  if (!stated.value && outer != TH_DYNAMIC && outer < th_ceil_div(size, tile))
    return th_op_error(op, "has too few tiles in %s for dimension %d of %s", th_type_str(packed),
                       dimension, th_type_str(plain));
  int64_t divisor = stated.value ? outer : tile;
  return !packs(op) || padding_of(op) || divisor < 1 || size % divisor == 0 ||
         th_op_error(op, "needs a padding value, since its tiles do not divide dimension %d of %s",
                     dimension, th_type_str(plain));
}

static bool infer_pack(th_op *op, th_inferred *results) {
  th_type *plain = plain_type(op), *packed = packed_type(op);
  th_ints tiled = th_op_ints(op, "inner_dims_pos");
  if (!verify_dimensions(op, "inner_dims_pos", false) ||
      !verify_dimensions(op, "outer_dims_perm", true) ||
      !th_verify_mixed(op, "static_inner_tiles", tiles_group(op), tiled.count) ||
      !th_verify_same_elements(op, plain, packed) ||
      (padding_of(op) && !th_verify_element(op, th_value_type(padding_of(op)), plain)))
    return false;
  if (th_type_rank(packed) != th_type_rank(plain) + tiled.count)
    return th_op_error(op, "needs %s to have %d more dimensions than %s", th_type_str(packed),
                       tiled.count, th_type_str(plain));
  th_dims outer = outer_dims(op);
  for (int i = 0; i < outer.count; i++) {
    int index = th_ints_find(tiled, i);
    int64_t room = th_type_dim(packed, (int)outer.at[i]);
    if (index >= 0 && !verify_tile(op, index, i, (int)outer.at[i]))
      return false;
    if (index < 0 && room != TH_DYNAMIC && room < th_type_dim(plain, i))
      return th_op_error(op, "has no room in %s for dimension %d of %s", th_type_str(packed), i,
                         th_type_str(plain));
  }
  return th_inferred_add(results, th_op_operand_type(op, DESTINATION));
}

// ---- Rewriting

static bool tile_alike(th_op *a, th_op *b) {
  th_dims a_outer = outer_dims(a), b_outer = outer_dims(b);
  th_mixed_list a_tiles = tiles_of(a), b_tiles = tiles_of(b);
  return th_op_attr(a, "inner_dims_pos") == th_op_attr(b, "inner_dims_pos") &&
         th_ints_equal(th_dims_ints(&a_outer), th_dims_ints(&b_outer)) &&
         th_mixed_lists_equal(&a_tiles, &b_tiles);
}

// An unpack may leave off the end of the last tiles, so only its sizes show that it drops nothing.
static bool restores_sizes(th_op *unpack, th_value *original) {
  th_mixed size;
  for (int i = 0; i < th_type_rank(plain_type(unpack)); i++)
    if (!th_known_size(th_op_operand(unpack, DESTINATION), i, &size) ||
        !th_is_size_of(size, original, i))
      return false;
  return true;
}

static bool fold_pack(th_op *op, th_folded *result) {
  th_value *source = th_op_operand(op, SOURCE), *padding = padding_of(op);
  th_op *inner = th_value_op(source);
  if (th_op_kind(inner) != (packs(op) ? TH_TENSOR_UNPACK : TH_TENSOR_PACK))
    return (!padding || th_tensor_is_splat_of(source, padding)) && th_tensor_fold_splat(op, result);
  th_value *original = th_op_operand(inner, SOURCE);
  return th_value_type(original) == th_op_result_type(op, 0) && tile_alike(op, inner) &&
         (packs(op) ? !padding : restores_sizes(op, original)) &&
         th_fold_to_value(result, original);
}

static bool drop_unused_padding(th_op *op) {
  th_ints tiled = th_op_ints(op, "inner_dims_pos"), tiles = th_op_ints(op, "static_inner_tiles");
  th_type *plain = plain_type(op);
  if (!padding_of(op) || th_type_count(plain) < 1 ||
      th_type_count(plain) != th_type_count(packed_type(op)))
    return false;
  for (int i = 0; i < tiled.count; i++)
    if (tiles.at[i] == TH_DYNAMIC || th_type_dim(plain, (int)tiled.at[i]) % tiles.at[i])
      return false;
  th_op_set_operand_group(op, PADDING, (th_values){0});
  return true;
}

static bool refine_operand(th_builder *builder, th_op *op, int index, const th_dims *shape) {
  th_value *operand = th_op_operand(op, index);
  th_type *type = th_type_refine(th_value_type(operand), th_dims_ints(shape));
  if (type == th_value_type(operand))
    return false;
  th_op_set_operand(op, index, th_cast_to(builder, operand, type));
  return index == SOURCE || th_refine_result(builder, op, type);
}

// A dimension that is not tiled has one size on both sides.
static bool share_sizes(th_builder *builder, th_op *op) {
  th_dims plain = th_dims_from(th_type_shape(plain_type(op))), outer = outer_dims(op);
  th_dims packed = th_dims_from(th_type_shape(packed_type(op)));
  for (int i = 0; i < plain.count; i++) {
    int64_t *size = &packed.at[outer.at[i]];
    if (th_ints_find(th_op_ints(op, "inner_dims_pos"), i) < 0 &&
        (*size == TH_DYNAMIC || plain.at[i] == TH_DYNAMIC))
      *size = plain.at[i] = th_max(*size, plain.at[i]);
  }
  return refine_operand(builder, op, plain_operand(op), &plain) ||
         refine_operand(builder, op, packed_operand(op), &packed);
}

static bool canonicalize_pack(th_builder *builder, th_op *op) {
  return drop_unused_padding(op) || share_sizes(builder, op);
}

#define PACK(name, kind, traits, padding)                                                          \
  {                                                                                                \
    name, kind, TH_PURE | (traits),                                                                \
        .operands = "source:ranked_tensor destination:ranked_tensor " padding "tiles*:index",      \
        .results = "result",                                                                       \
        .attributes = "outer_dims_perm?:ints inner_dims_pos:ints static_inner_tiles:ints",         \
        .parse = parse_pack, .print = print_pack, TH_RESULT_NAME(name), .infer = infer_pack,       \
        .fold = fold_pack, .canonicalize = canonicalize_pack, .bound = th_bound_size               \
  }

static const th_op_def ops[] = {
    PACK("pack", TH_TENSOR_PACK, TH_OPERAND_SEGMENTS, "padding? "),
    PACK("unpack", TH_TENSOR_UNPACK, 0, ""),
};

void th_tensor_add_pack(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
