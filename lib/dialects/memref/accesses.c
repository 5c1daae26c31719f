// The ops that read and write the elements of buffers.
#include "dialects/arith/flags.h"
#include "dialects/memref/families.h"
#include "dialects/scf/regions.h"

#include <inttypes.h>

bool th_memref_uncast(th_builder *builder, th_op *op) {
  (void)builder;
  return th_uncast_operand(op, 0);
}

static bool uncast_second(th_builder *builder, th_op *op) {
  (void)builder;
  return th_uncast_operand(op, 1);
}

// value `[` indices `]`, from the operand group `memref` on
static bool parse_element(th_parser *parser, int memref) {
  return th_parse_operand(parser, memref) && th_parse_token(parser, "[") &&
         th_parse_operands(parser, memref + 1) && th_parse_token(parser, "]") &&
         th_parse_set_operand_type(parser, memref + 1,
                                   th_type_get_index(th_parser_context(parser)));
}

static void print_element(th_printer *printer, th_op *op, int memref) {
  th_print(printer, " ");
  th_print_values(printer, (th_values){th_op_operands(op).at, memref + 1});
  th_print(printer, "[");
  th_print_values(printer, th_values_after(th_op_operands(op), memref + 1));
  th_print(printer, "]");
}

static void print_memref_type(th_printer *printer, th_op *op, int memref) {
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, memref));
}

// ---- load, store and copy

// As the format would, but that only the generic form shows `nontemporal = false`.
static void print_access(th_printer *printer, th_op *op) {
  int memref = th_op_kind(op) == TH_MEMREF_STORE;
  print_element(printer, op, memref);
  th_print_attr_dict(printer, op, th_op_int(op, "nontemporal", 1) ? NULL : "nontemporal");
  print_memref_type(printer, op, memref);
}

static bool verify_store(th_op *op) {
  return th_verify_element(op, th_op_operand_type(op, 0), th_op_operand_type(op, 1)) &&
         th_verify_indices(op, 1);
}

static bool accesses_slot(th_op *op, th_slot_access *access) {
  bool is_store = th_op_kind(op) == TH_MEMREF_STORE;
  th_type *type = th_op_operand_type(op, is_store);
  *access = (th_slot_access){th_op_operand(op, is_store), th_type_element(type),
                             is_store ? th_op_operand(op, 0) : NULL};
  return th_type_count(type) == 1;
}

static bool verify_copy(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *target = th_op_operand_type(op, 1);
  return (th_type_element(source) == th_type_element(target) &&
          th_shapes_compatible(source, target)) ||
         th_op_error(op, "cannot copy %s to %s, whose elements or static sizes differ",
                     th_type_str(source), th_type_str(target));
}

static bool canonicalize_copy(th_builder *builder, th_op *op) {
  (void)builder;
  th_value *source = th_uncast(th_op_operand(op, 0)), *target = th_uncast(th_op_operand(op, 1));
  if (source == target || !th_type_count(th_value_type(source)) ||
      !th_type_count(th_value_type(target))) {
    th_op_erase(op);
    return true;
  }
  return th_shapes_compatible(th_value_type(source), th_value_type(target)) &&
         (th_uncast_operand(op, 0) || th_uncast_operand(op, 1));
}

// Puts `indices` after the first `count` of `operands`.
static th_values with_indices(th_value **operands, int count, th_values indices) {
  for (int i = 0; i < indices.count; i++)
    operands[count++] = indices.at[i];
  return (th_values){operands, count};
}

th_value *th_memref_load(th_builder *builder, th_value *memref, th_values indices) {
  th_value *operands[1 + TH_MAX_RANK];
  operands[0] = memref;
  return TH_BUILD(builder, .kind = TH_MEMREF_LOAD, .operands = with_indices(operands, 1, indices),
                  .results = TH_TYPES(th_type_element(th_value_type(memref))));
}

th_op *th_memref_store(th_builder *builder, th_value *value, th_value *memref, th_values indices) {
  th_value *operands[2 + TH_MAX_RANK];
  operands[0] = value;
  operands[1] = memref;
  return TH_BUILD_OP(builder, .kind = TH_MEMREF_STORE,
                     .operands = with_indices(operands, 2, indices));
}

// ---- Hints

static bool verify_assumption(th_op *op) {
  return th_op_int(op, "alignment", 0) ? th_memref_verify_alignment(op)
                                       : th_op_error(op, "needs an alignment other than 0");
}

static const char *const directions[] = {"read", "write"}, *const caches[] = {"instr", "data"};

// prefetch ::= value `[` indices `]` `,` (`read` | `write`) `,` `locality` `<` integer `>` `,`
//              (`instr` | `data`) attr-dict `:` type
static bool parse_prefetch(th_parser *parser, th_op *op) {
  th_context *context = th_op_context(op);
  parse_element(parser, 0);
  th_parse_token(parser, ",");
  th_op_set_attr(op, "isWrite", th_attr_get_bool(context, th_parse_choice(parser, directions, 2)));
  if (!th_parse_token(parser, ",") || !th_parse_token(parser, "locality") ||
      !th_parse_token(parser, "<"))
    return false;
  th_op_set_attr(op, "localityHint", th_parse_untyped_attr(parser, th_type_get_int(context, 32)));
  th_parse_token(parser, ">");
  th_parse_token(parser, ",");
  th_op_set_attr(op, "isDataCache", th_attr_get_bool(context, th_parse_choice(parser, caches, 2)));
  return th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, 0, th_parse_type(parser));
}

static void print_prefetch(th_printer *printer, th_op *op) {
  print_element(printer, op, 0);
  th_print(printer, ", ");
  th_print(printer, directions[th_op_int(op, "isWrite", 0)]);
  th_print(printer, ", locality<");
  th_print_int(printer, th_op_int(op, "localityHint", 0));
  th_print(printer, ">, ");
  th_print(printer, caches[th_op_int(op, "isDataCache", 0)]);
  th_print_attr_dict(printer, op, "isWrite localityHint isDataCache");
  print_memref_type(printer, op, 0);
}

static bool verify_prefetch(th_op *op) {
  int64_t locality = th_op_int(op, "localityHint", 0);
  if (locality < 0 || locality > 3)
    return th_op_error(op, "needs a locality from 0 to 3, but has %" PRId64, locality);
  return th_verify_indices(op, 0);
}

// ---- Atomics

// Both are in the order of the attribute `kind`.
static const char *const atomic_names[] = {"addf", "addi",     "assign", "maximumf", "maxs",
                                           "maxu", "minimumf", "mins",   "minu",     "mulf",
                                           "muli", "ori",      "andi",   "maxnumf",  "minnumf"};
static const int atomic_kinds[] = {TH_ARITH_ADDF,     TH_ARITH_ADDI,    0,
                                   TH_ARITH_MAXIMUMF, TH_ARITH_MAXSI,   TH_ARITH_MAXUI,
                                   TH_ARITH_MINIMUMF, TH_ARITH_MINSI,   TH_ARITH_MINUI,
                                   TH_ARITH_MULF,     TH_ARITH_MULI,    TH_ARITH_ORI,
                                   TH_ARITH_ANDI,     TH_ARITH_MAXNUMF, TH_ARITH_MINNUMF};

int th_memref_atomic_kind(th_op *atomic_rmw) {
  return atomic_kinds[th_op_int(atomic_rmw, "kind", 0)];
}

static bool is_atomic_kind(th_attr *attr) { return th_is_case(attr, TH_COUNT(atomic_names)); }

static th_attr *parse_atomic_kind(th_parser *parser, th_op *op) {
  int kind = th_parse_case(parser, atomic_names, TH_COUNT(atomic_names));
  return kind < 0 ? NULL : th_attr_get_i64(th_op_context(op), kind);
}

static void print_atomic_kind(th_printer *printer, th_op *op, th_attr *kind) {
  (void)op;
  th_print(printer, atomic_names[th_attr_integer(kind)]);
}

static bool infer_atomic(th_op *op, th_inferred *results) {
  int memref = th_op_kind(op) == TH_MEMREF_ATOMIC_RMW;
  th_type *element = th_type_element(th_op_operand_type(op, memref));
  if (th_type_kind(element) != TH_TYPE_FLOAT && !th_type_is_int(element, th_type_width(element)))
    return th_op_error(op, "needs floats or signless integers, but has %s", th_type_str(element));
  return th_verify_indices(op, memref) && th_inferred_add(results, element);
}

static bool verify_atomic(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  int kind = th_memref_atomic_kind(op);
  if (kind && (kind >= TH_ARITH_NEGF) != (th_type_kind(type) == TH_TYPE_FLOAT))
    return th_op_error(op, "cannot apply '%s' to %s", atomic_names[th_op_int(op, "kind", 0)],
                       th_type_str(type));
  return verify_store(op);
}

// generic-atomic ::= value `[` indices `]` `:` type region attr-dict
static bool parse_generic_atomic(th_parser *parser, th_op *op) {
  (void)op;
  return parse_element(parser, 0) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, 0, th_parse_type(parser)) && th_parse_region(parser) &&
         th_parse_attr_dict(parser);
}

static void print_generic_atomic(th_printer *printer, th_op *op) {
  print_element(printer, op, 0);
  print_memref_type(printer, op, 0);
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_generic_atomic(th_op *op) {
  th_values result = th_op_results(op);
  if (!th_verify_terminator(op, 0, "memref.atomic_yield") ||
      !th_verify_same_types(op, "body's arguments", th_block_arguments(th_op_body(op, 0)), "result",
                            result))
    return false;
  TH_EACH_OP (inner, th_op_body(op, 0))
    if (!th_op_is_pure(inner))
      return th_op_error(inner, "has effects, but the body of a '%s' may run more than once",
                         th_op_name(op));
  return true;
}

static bool verify_atomic_yield(th_op *op) {
  th_op *parent = th_op_parent(op);
  if (th_op_kind(parent) != TH_MEMREF_GENERIC_ATOMIC_RMW)
    return th_op_error(op, "must be in a 'memref.generic_atomic_rmw'");
  return th_verify_element(op, th_op_operand_type(op, 0), th_op_operand_type(parent, 0));
}

static const th_constraint constraints[] = {
    {"atomic_kind", "an i64 from 0 to 14", .accepts_attr = is_atomic_kind,
     .parse = parse_atomic_kind, .print = print_atomic_kind},
};

#define ELEMENT "memref:ranked_memref indices*:index"

static const th_op_def ops[] = {
    {"load", TH_MEMREF_LOAD, TH_REMOVABLE, .operands = ELEMENT, .results = "result",
     .attributes = "nontemporal?:bool",
     .format = "$memref `[` $indices `]` attr-dict `:` type($memref)", .print = print_access,
     .infer = th_infer_element, .canonicalize = th_memref_uncast, .slot_access = accesses_slot},
    {"store", TH_MEMREF_STORE, 0, .operands = "value " ELEMENT, .attributes = "nontemporal?:bool",
     .format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
     .print = print_access, .verify = verify_store, .canonicalize = uncast_second,
     .slot_access = accesses_slot},
    {"copy", TH_MEMREF_COPY, 0, .operands = "source:memref target:memref",
     .format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
     .verify = verify_copy, .canonicalize = canonicalize_copy},
    {"assume_alignment", TH_MEMREF_ASSUME_ALIGNMENT, 0, .operands = "memref:ranked_memref",
     .attributes = "alignment:i32", .format = "$memref `,` $alignment attr-dict `:` type($memref)",
     .verify = verify_assumption},
    {"prefetch", TH_MEMREF_PREFETCH, 0, .operands = ELEMENT,
     .attributes = "isWrite:bool localityHint:i32 isDataCache:bool", .parse = parse_prefetch,
     .print = print_prefetch, .verify = verify_prefetch, .canonicalize = th_memref_uncast},
    {"atomic_rmw", TH_MEMREF_ATOMIC_RMW, 0, .operands = "value " ELEMENT, .results = "result",
     .attributes = "kind:atomic_kind",
     .format = "$kind $value `,` $memref `[` $indices `]` attr-dict "
               "`:` `(` type($value) `,` type($memref) `)` `->` type($result)",
     .infer = infer_atomic, .verify = verify_atomic, .canonicalize = uncast_second},
    {"generic_atomic_rmw", TH_MEMREF_GENERIC_ATOMIC_RMW, TH_SINGLE_BLOCK, .operands = ELEMENT,
     .results = "result", .regions = "body", .parse = parse_generic_atomic,
     .print = print_generic_atomic, .infer = infer_atomic, .verify = verify_generic_atomic,
     .canonicalize = th_memref_uncast},
    {"atomic_yield", TH_MEMREF_ATOMIC_YIELD, TH_PURE | TH_TERMINATOR, .operands = "value",
     .format = "$value attr-dict `:` type($value)", .verify = verify_atomic_yield},
};

void th_memref_add_accesses(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
