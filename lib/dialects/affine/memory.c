// The accesses to a memref at the indices that a map gives: loads, stores and prefetches.
#include "dialects/affine/families.h"
#include "dialects/memref/memref.h"

static bool is_vector(th_op *op) {
  return th_op_kind(op) == TH_AFFINE_VECTOR_LOAD || th_op_kind(op) == TH_AFFINE_VECTOR_STORE;
}

// The position of the memref, which the map's operands follow. A store has its value before it.
static int memref_position(th_op *op) { return th_affine_count_leading(op) - 1; }

th_value *th_affine_memref(th_op *access) { return th_op_operand(access, memref_position(access)); }

// What is loaded or stored.
static th_type *accessed_type(th_op *op) {
  return memref_position(op) ? th_op_operand_type(op, 0) : th_op_result_type(op, 0);
}

// ---- Syntax

static const char *const directions[] = {"read", "write"}, *const caches[] = {"instr", "data"};

// hints ::= `,` (`read` | `write`) `, locality<` integer `>,` (`data` | `instr`)
static void parse_hints(th_parser *parser, th_op *op) {
  th_context *context = th_op_context(op);
  th_parse_token(parser, ",");
  th_op_set_attr(op, "isWrite", th_attr_get_bool(context, th_parse_choice(parser, directions, 2)));
  th_parse_token(parser, ",");
  th_parse_token(parser, "locality");
  th_parse_token(parser, "<");
  th_op_set_attr(op, "localityHint", th_parse_untyped_attr(parser, th_type_get_int(context, 32)));
  th_parse_token(parser, ">");
  th_parse_token(parser, ",");
  th_op_set_attr(op, "isDataCache", th_attr_get_bool(context, th_parse_choice(parser, caches, 2)));
}

// access ::= (value `,`)? value `[` affine-operands `]` hints? attr-dict `:` type (`,` type)?
static bool parse_access(th_parser *parser, th_op *op) {
  int memref = memref_position(op);
  bool is_prefetch = th_op_kind(op) == TH_AFFINE_PREFETCH;
  if (memref) {
    th_parse_operand(parser, 0);
    th_parse_token(parser, ",");
  }
  th_parse_operand(parser, memref);
  th_parse_token(parser, "[");
  th_op_set_attr(op, "map", th_parse_affine_operands(parser, memref + 1, "]"));
  if (is_prefetch)
    parse_hints(parser, op);
  th_parse_attr_dict(parser);
  th_parse_token(parser, ":");
  th_type *type = th_parse_type(parser);
  if (!th_parse_set_operand_type(parser, memref, type))
    return false;
  type =
      is_vector(op) && th_parse_token(parser, ",") ? th_parse_type(parser) : th_type_element(type);
  return is_prefetch ||
         (memref ? th_parse_set_operand_type(parser, 0, type) : th_parse_add_result(parser, type));
}

static void print_access(th_printer *printer, th_op *op) {
  th_affine_use use = th_affine_op_map(op);
  bool is_prefetch = th_op_kind(op) == TH_AFFINE_PREFETCH;
  th_print(printer, " ");
  th_print_values(printer, (th_values){th_op_operands(op).at, memref_position(op) + 1});
  th_print(printer, "[");
  th_print_affine_operands(printer, use.map, use.operands);
  th_print(printer, "]");
  if (is_prefetch)
    th_print(printer, th_context_format(th_op_context(op), ", %s, locality<%d>, %s",
                                        directions[th_op_int(op, "isWrite", 0)],
                                        (int)th_op_int(op, "localityHint", 0),
                                        caches[th_op_int(op, "isDataCache", 0)]));
  th_print_attr_dict(printer, op, is_prefetch ? "map isWrite localityHint isDataCache" : "map");
  th_print(printer, " : ");
  th_print_type(printer, th_value_type(th_affine_memref(op)));
  if (is_vector(op)) {
    th_print(printer, ", ");
    th_print_type(printer, accessed_type(op));
  }
}

// ---- Rules

// Unlike a loop, an access may take any dimension for a symbol.
static bool verify_indices(th_op *op) {
  th_affine_use use = th_affine_op_map(op);
  th_type *memref = th_value_type(th_affine_memref(op));
  int indices = th_affine_map_results(use.map).count;
  if (indices != th_type_rank(memref))
    return th_op_error(op, "needs an index for each dimension of %s, but has %d",
                       th_type_str(memref), indices);
  for (int i = 0; i < use.operands.count; i++)
    if (!th_verify_affine_operand(op, use.operands.at[i], false))
      return false;
  return th_verify_map_operands(op, use.map, use.operands);
}

static bool verify_access(th_op *op) {
  th_type *memref = th_value_type(th_affine_memref(op)), *type = accessed_type(op);
  bool fits = is_vector(op) ? th_type_kind(type) == TH_TYPE_VECTOR &&
                                  th_type_element(type) == th_type_element(memref)
                            : type == th_type_element(memref);
  if (!fits)
    return th_op_error(op, "needs %s of %s, but has %s",
                       is_vector(op) ? "a vector of elements" : "an element", th_type_str(memref),
                       th_type_str(type));
  return verify_indices(op);
}

static bool verify_prefetch(th_op *op) {
  int64_t locality = th_op_int(op, "localityHint", 0);
  if (locality < 0 || locality > 3)
    return th_op_error(op, "needs a locality from 0 to 3, but has %d", (int)locality);
  return verify_indices(op);
}

// ---- Simplifying

// An element of a constant global, if all are equal or the indices are constant.
static bool fold_load(th_op *op, th_folded *result) {
  th_op *source = th_value_op(th_affine_memref(op));
  if (th_op_kind(source) != TH_MEMREF_GET_GLOBAL)
    return false;
  th_op *global = th_symbol_lookup(source, th_op_attr(source, "name"));
  th_attr *data =
      global && th_op_attr(global, "constant") ? th_op_attr(global, "initial_value") : NULL;
  th_type *type = accessed_type(op);
  if (!th_attr_is(data, TH_ATTR_DENSE) || !th_attr_count(data) || th_type_width(type) > 64 ||
      th_type_layout(th_op_result_type(source, 0)))
    return false;
  th_affines indices = th_affine_map_results(th_op_attr(op, "map"));
  int64_t position = 0;
  for (int i = 0; i < indices.count && !th_attr_is_splat(data); i++) {
    int64_t index = th_affine_value(indices.at[i]), size = th_type_dim(th_attr_type(data), i);
    if (th_affine_kind(indices.at[i]) != TH_AFFINE_CONSTANT || index < 0 || index >= size)
      return false;
    position = position * size + index;
  }
  uint64_t bits = 0;
  memcpy(&bits, th_attr_data(data).at + position * th_type_size(type), th_type_size(type));
  if (th_type_kind(type) == TH_TYPE_FLOAT)
    result->constant = th_attr_get_float_bits(type, bits);
  else if (th_type_kind(type) != TH_TYPE_COMPLEX)
    result->constant = th_attr_get_integer(type, (int64_t)bits);
  return result->constant;
}

static bool canonicalize_access(th_builder *builder, th_op *op) {
  th_op *cast = th_value_op(th_affine_memref(op));
  if (th_op_kind(cast) != TH_MEMREF_CAST || th_type_rank(th_op_operand_type(cast, 0)) < 0)
    return th_affine_simplify_op(builder, op);
  th_op_set_operand(op, memref_position(op), th_op_operand(cast, 0));
  return true;
}

#define ACCESS .parse = parse_access, .print = print_access, .canonicalize = canonicalize_access
#define LOAD                                                                                       \
  .operands = "memref:memref indices*:index", .results = "result", .attributes = "map:affine_map", \
  .verify = verify_access, ACCESS
#define STORE                                                                                      \
  .operands = "value memref:memref indices*:index", .attributes = "map:affine_map",                \
  .verify = verify_access, ACCESS

static const th_op_def ops[] = {
    {"load", TH_AFFINE_LOAD, TH_REMOVABLE, LOAD, .fold = fold_load},
    {"store", TH_AFFINE_STORE, 0, STORE},
    {"vector_load", TH_AFFINE_VECTOR_LOAD, TH_REMOVABLE, LOAD},
    {"vector_store", TH_AFFINE_VECTOR_STORE, 0, STORE},
    {"prefetch", TH_AFFINE_PREFETCH, 0, .operands = "memref:memref indices*:index",
     .attributes = "map:affine_map isWrite:bool localityHint:i32 isDataCache:bool",
     .verify = verify_prefetch, ACCESS},
};

void th_affine_add_memory(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
