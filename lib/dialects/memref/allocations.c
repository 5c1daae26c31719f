// The ops that allocate and free buffers.
#include "dialects/memref/families.h"
#include "dialects/scf/regions.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/func.h"

#include <inttypes.h>

th_named_attr th_memref_alignment(th_context *context, int64_t alignment) {
  return th_named("alignment", alignment ? th_attr_get_i64(context, alignment) : NULL);
}

bool th_memref_verify_alignment(th_op *op) {
  int64_t alignment = th_op_int(op, "alignment", 0);
  return (alignment >= 0 && (alignment & (alignment - 1)) == 0) ||
         th_op_error(op, "needs an alignment that is a power of 2, but has %" PRId64, alignment);
}

static int count_layout_symbols(th_attr *layout) {
  if (!th_attr_is(layout, TH_ATTR_STRIDED))
    return th_attr_is(layout, TH_ATTR_AFFINE_MAP) ? th_affine_map_symbols(layout) : 0;
  th_ints strides = th_attr_strides(layout);
  int count = th_attr_offset(layout) == TH_DYNAMIC;
  for (int i = 0; i < strides.count; i++)
    count += strides.at[i] == TH_DYNAMIC;
  return count;
}

static bool verify_allocation(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  int needed = count_layout_symbols(th_type_layout(type)), given = th_op_operand_group(op, 1).count;
  if (given != needed)
    return th_op_error(op, "needs %d symbols for the layout of %s, but has %d", needed,
                       th_type_str(type), given);
  return th_verify_dynamic_sizes(op, th_op_operand_group(op, 0)) && th_memref_verify_alignment(op);
}

static bool only_writes(th_use *use) {
  int kind = th_op_kind(th_use_op(use));
  return kind == TH_MEMREF_DEALLOC || (kind == TH_MEMREF_STORE && th_use_index(use) == 1);
}

// A buffer that nothing reads needs no stores. It is dead without them.
static bool erase_unread_stores(th_op *op) {
  th_value *buffer = th_op_result(op, 0);
  TH_EACH_USE (use, buffer)
    if (!only_writes(use))
      return false;
  TH_EACH_USE (use, buffer)
    th_op_erase(th_use_op(use));
  th_op_erase(op);
  return true;
}

static bool canonicalize_allocation(th_builder *builder, th_op *op) {
  return erase_unread_stores(op) || th_fold_dynamic_sizes(builder, op, 0);
}

static bool allocates_slot(th_op *op, th_slot_access *access) {
  th_type *type = th_op_result_type(op, 0);
  *access = (th_slot_access){th_op_result(op, 0), th_type_element(type), NULL};
  return th_op_kind(op) == TH_MEMREF_ALLOCA && th_type_count(type) == 1;
}

th_value *th_memref_allocate(th_builder *builder, int kind, th_type *type, th_values dynamic_sizes,
                             int64_t alignment) {
  th_context *context = th_builder_context(builder);
  int32_t sizes[] = {dynamic_sizes.count, 0};
  return TH_BUILD(builder, .kind = kind, .operands = dynamic_sizes, .results = TH_TYPES(type),
                  .attrs = TH_NAMED_ATTRS(th_memref_alignment(context, alignment),
                                          th_operand_segments(context, sizes, 2)));
}

static bool verify_realloc(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  if (th_type_rank(source) != 1 || th_type_rank(result) != 1)
    return th_op_error(op, "needs memrefs of one dimension, but has %s and %s", th_type_str(source),
                       th_type_str(result));
  return th_memref_verify_row_major(op) && th_memref_verify_space(op) &&
         th_verify_same_elements(op, source, result) &&
         th_verify_dynamic_sizes(op, th_op_operand_group(op, 1)) && th_memref_verify_alignment(op);
}

// ---- alloca_scope

// scope ::= (`->` result-types)? region attr-dict
static bool parse_scope(th_parser *parser, th_op *op) {
  (void)op;
  if (th_parse_optional(parser, "->"))
    th_parse_add_results(parser, th_parse_result_types(parser));
  return th_parse_region(parser) &&
         th_parse_ensure_terminator(parser, "memref.alloca_scope.return") &&
         th_parse_attr_dict(parser);
}

static void print_scope(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  if (th_op_results(op).count) {
    th_print(printer, " -> (");
    th_print_value_types(printer, th_op_results(op));
    th_print(printer, ")");
  }
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_scope(th_op *op) {
  if (!th_verify_terminator(op, 0, "memref.alloca_scope.return"))
    return false;
  if (th_block_arguments(th_op_body(op, 0)).count)
    return th_op_error(op, "needs a body without arguments");
  return th_verify_same_types(op, "returned values", th_op_yielded(op, 0), "results",
                              th_op_results(op));
}

static bool may_use_stack(th_op *scope) {
  TH_EACH_NESTED_OP (op, scope)
    if (th_op_kind(op) == TH_MEMREF_ALLOCA || !th_op_kind(op) || th_op_kind(op) >= TH_KINDS_USER)
      return true;
  return false;
}

// A scope is idle if it has nothing to free, or if its function returns right after it.
static bool inline_idle_scope(th_builder *builder, th_op *op) {
  (void)builder;
  return (th_op_kind(th_op_next(op)) == TH_FUNC_RETURN || !may_use_stack(op)) &&
         th_replace_with_body(op, 0, (th_values){0}, 0);
}

static bool verify_scope_return(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_MEMREF_ALLOCA_SCOPE ||
         th_op_error(op, "must be in a 'memref.alloca_scope'");
}

#define ALLOCATION(name, kind)                                                                     \
  {                                                                                                \
    name, kind, TH_REMOVABLE | TH_OPERAND_SEGMENTS,                                                \
        .operands = "sizes*:index symbols*:index", .results = "result:ranked_memref",              \
        .attributes = "alignment?:i64",                                                            \
        .format = "`(` $sizes `)` `` (`[` $symbols^ `]`)? attr-dict `:` type($result)",            \
        TH_RESULT_NAME(name), .verify = verify_allocation,                                         \
        .canonicalize = canonicalize_allocation, .bound = th_bound_size,                           \
        .slot_access = allocates_slot                                                              \
  }

static const th_op_def ops[] = {
    ALLOCATION("alloc", TH_MEMREF_ALLOC),
    ALLOCATION("alloca", TH_MEMREF_ALLOCA),
    {"realloc", TH_MEMREF_REALLOC, 0, .operands = "source:ranked_memref size?:index",
     .results = "result:ranked_memref", .attributes = "alignment?:i64",
     .format = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)",
     .verify = verify_realloc, .bound = th_bound_size},
    {"dealloc", TH_MEMREF_DEALLOC, 0, .operands = "memref:memref",
     .format = "$memref attr-dict `:` type($memref)", .canonicalize = th_memref_uncast},
    {"alloca_scope", TH_MEMREF_ALLOCA_SCOPE, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .results = "results*", .regions = "body", .parse = parse_scope, .print = print_scope,
     .verify = verify_scope, .canonicalize = inline_idle_scope},
    {"alloca_scope.return", TH_MEMREF_ALLOCA_SCOPE_RETURN, TH_PURE | TH_TERMINATOR,
     .operands = "values*", .format = "attr-dict ($values^ `:` type($values))?",
     .verify = verify_scope_return},
};

void th_memref_add_allocations(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
