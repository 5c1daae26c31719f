// The rules that the op tables name for attributes. Each rule also says how to encode its attribute
// in a given spelling, which is all that moving an op from one spelling to another takes.
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/types.h"
#include "ir/dialect.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"

// ---- Lists

static bool has_dense_lists(th_dialect *dialect) {
  return th_hlo_spelling_of(dialect) >= TH_SPELLING_MHLO;
}

bool th_hlo_is_list(th_attr *attr, int width) {
  bool is_list = th_attr_is(attr, TH_ATTR_DENSE_ARRAY) ||
                 (th_attr_is(attr, TH_ATTR_DENSE) && th_type_rank(th_attr_type(attr)) == 1);
  return is_list && th_type_is_int(th_type_element(th_attr_type(attr)), width) &&
         th_attr_count(attr) <= TH_MAX_LIST;
}

th_attr *th_hlo_list_in(th_dialect *dialect, th_ints values) {
  th_context *context = th_dialect_context(dialect);
  if (!has_dense_lists(dialect))
    return th_attr_get_ints(context, values);
  th_type *type = th_type_get_tensor(TH_INTS(values.count), th_type_get_int(context, 64));
  return th_attr_get_dense_ints(type, values);
}

th_attr *th_hlo_flags_in(th_dialect *dialect, th_ints values) {
  th_context *context = th_dialect_context(dialect);
  th_type *i1 = th_type_get_int(context, 1);
  uint8_t *flags = th_context_allocate(context, values.count, 1);
  for (int i = 0; i < values.count; i++)
    flags[i] = values.at[i] != 0;
  if (!has_dense_lists(dialect))
    return th_attr_get_dense_array(i1, flags, values.count);
  return th_attr_get_dense(th_type_get_tensor(TH_INTS(values.count), i1), flags, values.count);
}

static bool is_list(th_attr *attr) { return th_hlo_is_list(attr, 64); }
static bool is_flags(th_attr *attr) { return th_hlo_is_list(attr, 1); }

static th_attr *parse_list(th_parser *parser, th_op *op) {
  th_attr *list = th_parse_ints(parser);
  if (!list || !has_dense_lists(th_op_dialect(op)))
    return list;
  return th_hlo_list_in(th_op_dialect(op), th_attr_ints(list));
}

static void print_list(th_printer *printer, th_op *op, th_attr *list) {
  (void)op;
  th_print_ints(printer, th_attr_ints(list));
}

static bool is_matrix(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE) && th_type_rank(th_attr_type(attr)) == 2 &&
         th_type_is_int(th_type_element(th_attr_type(attr)), 64) &&
         th_attr_count(attr) <= TH_MAX_LIST;
}

static bool is_pairs(th_attr *attr) {
  return is_matrix(attr) && th_type_dim(th_attr_type(attr), 1) == 2;
}

// ---- Enumerators and structs

// An op's syntax shows an enumerator bare, and with a space of its own before it.
static void print_enum(th_printer *printer, th_attr *attr, th_hlo_enumeration enumeration) {
  th_print(printer, " ");
  th_print(printer, th_hlo_enum_name(enumeration, th_hlo_enum_value(attr, enumeration)));
}

#define ENUMS(X)                                                                                   \
  X(direction, TH_HLO_ENUM_DIRECTION, "a comparison direction")                                    \
  X(comparison_type, TH_HLO_ENUM_COMPARISON_TYPE, "a comparison type")                             \
  X(domain_kind, TH_HLO_ENUM_DOMAIN_KIND, "a kind of domain")                                      \
  X(fusion_kind, TH_HLO_ENUM_FUSION_KIND, "a kind of fusion")                                      \
  X(fft_type, TH_HLO_ENUM_FFT_TYPE, "an FFT type")                                                 \
  X(transposition, TH_HLO_ENUM_TRANSPOSE, "a transpose option")                                    \
  X(distribution, TH_HLO_ENUM_RNG_DISTRIBUTION, "a distribution")                                  \
  X(rng_algorithm, TH_HLO_ENUM_RNG_ALGORITHM, "a random number algorithm")

#define DEFINE_ENUM_HOOKS(name, enumeration, description)                                          \
  static bool is_##name(th_attr *attr) { return th_hlo_enum_value(attr, enumeration) >= 0; }       \
  static th_attr *parse_##name(th_parser *parser, th_op *op) {                                     \
    return th_hlo_parse_enum(parser, th_op_dialect(op), enumeration);                              \
  }                                                                                                \
  static void print_##name(th_printer *printer, th_op *op, th_attr *attr) {                        \
    (void)op;                                                                                      \
    print_enum(printer, attr, enumeration);                                                        \
  }
ENUMS(DEFINE_ENUM_HOOKS)

#define STRUCTS(X)                                                                                 \
  X(channel, TH_STRUCT_CHANNEL, "a channel handle")                                                \
  X(conv_dims, TH_STRUCT_CONV, "a convolution's dimension numbers")                                \
  X(dot_dims, TH_STRUCT_DOT, "a dot's dimension numbers")                                          \
  X(dot_algorithm, TH_STRUCT_DOT_ALGORITHM, "a dot algorithm")                                     \
  X(gather_dims, TH_STRUCT_GATHER, "a gather's dimension numbers")                                 \
  X(accuracy, TH_STRUCT_RESULT_ACCURACY, "a result accuracy")                                      \
  X(scatter_dims, TH_STRUCT_SCATTER, "a scatter's dimension numbers")                              \
  X(nested_ragged_dot_dims, TH_STRUCT_NESTED_RAGGED_DOT, "a ragged dot's dimension numbers")       \
  X(ragged_dot_dims, TH_STRUCT_RAGGED_DOT, "a ragged dot's dimension numbers")

#define DEFINE_STRUCT_TEST(name, which, description)                                               \
  static bool is_##name(th_attr *attr) { return th_hlo_is_struct(attr, which); }
STRUCTS(DEFINE_STRUCT_TEST)

static bool is_groups(th_attr *attr) {
  return is_matrix(attr) || th_hlo_is_struct(attr, TH_STRUCT_MESH_AXES);
}

// ---- Arrays

static bool is_array_of(th_attr *attr, bool (*accepts)(th_attr *)) {
  if (!th_attr_is(attr, TH_ATTR_ARRAY))
    return false;
  th_attrs elements = th_attr_elements(attr);
  for (int i = 0; i < elements.count; i++)
    if (!accepts(elements.at[i]))
      return false;
  return true;
}

static bool is_precision(th_attr *attr) {
  return th_hlo_enum_value(attr, TH_HLO_ENUM_PRECISION) >= 0;
}
static bool is_alias(th_attr *attr) { return th_hlo_is_struct(attr, TH_STRUCT_OUTPUT_ALIAS); }
static bool is_symbol(th_attr *attr) { return th_attr_is(attr, TH_ATTR_SYMBOL_REF); }

static bool is_layout(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE) && th_type_rank(th_attr_type(attr)) == 1 &&
         th_hlo_element_class(th_attr_type(attr)) == TH_ELEMENT_INDEX;
}

static bool is_precisions(th_attr *attr) {
  return is_array_of(attr, is_precision) && th_attr_elements(attr).count <= 2;
}
static bool is_aliases(th_attr *attr) { return is_array_of(attr, is_alias); }
static bool is_symbols(th_attr *attr) { return is_array_of(attr, is_symbol); }
static bool is_layouts(th_attr *attr) { return is_array_of(attr, is_layout); }

th_attr *th_hlo_parse_precisions(th_parser *parser, th_op *op) {
  th_attr *precisions[2];
  int count = 0;
  th_parse_token(parser, "[");
  for (; th_parse_more(parser, count, "]"); count++) {
    if (count == TH_COUNT(precisions)) {
      th_parse_error(parser, NULL, "expected at most two precisions, one for each operand");
      return NULL;
    }
    precisions[count] = th_hlo_parse_enum(parser, th_op_dialect(op), TH_HLO_ENUM_PRECISION);
  }
  if (th_parser_failed(parser))
    return NULL;
  return th_attr_get_array(th_parser_context(parser), (th_attrs){precisions, count});
}

void th_hlo_print_precisions(th_printer *printer, th_op *op, th_attr *precisions) {
  (void)op;
  th_attrs elements = th_attr_elements(precisions);
  th_print(printer, "[");
  for (int i = 0; i < elements.count; i++) {
    int value = th_hlo_enum_value(elements.at[i], TH_HLO_ENUM_PRECISION);
    th_print(printer, i ? ", " : "");
    th_print(printer, th_hlo_enum_name(TH_HLO_ENUM_PRECISION, value));
  }
  th_print(printer, "]");
}

// ---- The table

typedef enum { SAME_IN_ALL, AS_LIST, AS_FLAGS, AS_ENUM, AS_STRUCT } encoding;

typedef struct {
  th_constraint constraint;
  encoding encoding; // of the attribute, or of its elements if it is an array
  int which;         // enumeration or struct
} rule;

#define ENUM_RULE(name, enumeration, description)                                                  \
  {{#name, description, .accepts_attr = is_##name, .parse = parse_##name, .print = print_##name},  \
   AS_ENUM,                                                                                        \
   enumeration},
#define STRUCT_RULE(name, which, description)                                                      \
  {{#name, description, .accepts_attr = is_##name}, AS_STRUCT, which},
#define PLAIN_RULE(name, description)                                                              \
  {{#name, description, .accepts_attr = is_##name}, SAME_IN_ALL, 0},

// clang-format off
static const rule rules[] = {
    {{"list", "a list of i64", .accepts_attr = is_list, .parse = parse_list, .print = print_list},
     AS_LIST, 0},
    {{"flags", "a list of i1", .accepts_attr = is_flags}, AS_FLAGS, 0},
    {{"precisions", "an array of at most two precisions", .accepts_attr = is_precisions,
      .parse = th_hlo_parse_precisions, .print = th_hlo_print_precisions},
     AS_ENUM, TH_HLO_ENUM_PRECISION},
    ENUMS(ENUM_RULE)
    STRUCTS(STRUCT_RULE)
    STRUCT_RULE(aliases, TH_STRUCT_OUTPUT_ALIAS, "an array of output-operand aliases")
    STRUCT_RULE(groups, TH_STRUCT_MESH_AXES, "a rank-2 tensor of i64, or the axes of a mesh")
    PLAIN_RULE(pairs, "a tensor<Nx2xi64>")
    PLAIN_RULE(symbols, "an array of symbols")
    PLAIN_RULE(layout, "a rank-1 index tensor")
    PLAIN_RULE(layouts, "an array of rank-1 index tensors")
};
// clang-format on

void th_hlo_add_attr_constraints(th_dialect *dialect) {
  for (int i = 0; i < TH_COUNT(rules); i++)
    th_dialect_add_constraints(dialect, &rules[i].constraint, 1);
}

// ---- Spelling

static th_attr *encode(th_dialect *dialect, const rule *how, th_attr *attr) {
  if (how->encoding != SAME_IN_ALL && th_attr_is(attr, TH_ATTR_ARRAY)) {
    th_context *context = th_dialect_context(dialect);
    th_attrs old = th_attr_elements(attr);
    th_attr **elements = th_context_allocate(context, old.count, sizeof(th_attr *));
    for (int i = 0; i < old.count; i++)
      elements[i] = encode(dialect, how, old.at[i]);
    return th_attr_get_array(context, (th_attrs){elements, old.count});
  }
  switch (how->encoding) {
  case AS_LIST: return th_hlo_list_in(dialect, th_attr_ints(attr));
  case AS_FLAGS: return th_hlo_flags_in(dialect, th_attr_ints(attr));
  case AS_ENUM: return th_hlo_enum_in(dialect, how->which, th_hlo_enum_value(attr, how->which));
  case AS_STRUCT:
    return th_hlo_is_struct(attr, how->which) ? th_hlo_struct_in(dialect, how->which, attr) : attr;
  default: return attr;
  }
}

th_op *th_hlo_create(th_builder *builder, const th_op_spec *spec) {
  th_op *op = th_op_create(builder, spec);
  if (!op || !op->info->def)
    return op;
  const th_entries *entries = &th_op_info_signature(op->info)->attributes;
  for (const th_entry *entry = entries->at; entry && entry < entries->at + entries->count; entry++)
    for (const rule *how = rules; how < rules + TH_COUNT(rules); how++) {
      if (&how->constraint != entry->constraint)
        continue;
      th_attr *attr = th_op_attr(op, th_attr_string(entry->name));
      if (attr && how->constraint.accepts_attr(attr))
        th_op_set_attr(op, th_attr_string(entry->name), encode(op->info->dialect, how, attr));
    }
  return op;
}

th_op *th_hlo_respell(th_builder *builder, th_op *op) {
  th_context *context = th_op_context(op);
  th_dialect *dialect = th_builder_dialect_for(builder, TH_KINDS_HLO);
  th_op_spec spec = {.kind = op->info->kind, .operands = th_op_operands(op)};
  bool is_old_rng = spec.kind == TH_HLO_RNG_NORMAL || spec.kind == TH_HLO_RNG_UNIFORM;
  if (is_old_rng && th_hlo_spelling_of(dialect) != TH_SPELLING_XLA_HLO)
    spec.kind = TH_HLO_RNG;
  if (!dialect->ops_by_kind[spec.kind % TH_KINDS_EACH]) {
    th_op_error(op, "has no counterpart in the dialect '%s'", th_dialect_name(dialect));
    return NULL;
  }

  th_type **results = th_context_allocate(context, op->result_count, sizeof(th_type *));
  for (int i = 0; i < op->result_count; i++)
    results[i] = th_hlo_respell_type(th_op_result_type(op, i), dialect);
  th_regions old = th_op_regions(op);
  th_region **regions = th_context_allocate(context, old.count, sizeof(th_region *));
  for (int i = 0; i < old.count; i++)
    regions[i] = th_region_take(old.at[i]);
  spec.results = (th_types){results, op->result_count};
  spec.regions = (th_regions){regions, old.count};
  spec.attrs = th_op_attrs(op);

  th_op *made = th_hlo_create(builder, &spec);
  if (made && spec.kind != op->info->kind)
    th_op_set_attr(
        made, "rng_distribution",
        th_hlo_enum_in(dialect, TH_HLO_ENUM_RNG_DISTRIBUTION, th_hlo_distribution_of(op)));
  return made;
}

// ---- Attributes for a builder

static th_dialect *spelling(th_builder *builder) {
  return th_builder_dialect_for(builder, TH_KINDS_HLO);
}

th_attr *th_hlo_ints_attr(th_builder *builder, th_ints values) {
  return th_hlo_list_in(spelling(builder), values);
}

th_attr *th_hlo_padding_attr(th_builder *builder, th_ints low, th_ints high) {
  if (th_ints_all(low, 0) && th_ints_all(high, 0))
    return NULL;
  th_context *context = th_builder_context(builder);
  int count = (int)th_max(low.count, high.count);
  int64_t(*pairs)[2] = th_context_allocate(context, count, sizeof *pairs);
  for (int i = 0; i < count; i++) {
    pairs[i][0] = i < low.count ? low.at[i] : 0;
    pairs[i][1] = i < high.count ? high.at[i] : 0;
  }
  th_type *type = th_type_get_tensor(TH_INTS(count, 2), th_type_get_int(context, 64));
  return th_attr_get_dense(type, pairs, count * sizeof *pairs);
}

th_attr *th_hlo_conv_dims_attr(th_builder *builder, const th_hlo_conv_dims *dims) {
  return th_hlo_make_struct(spelling(builder), TH_STRUCT_CONV, dims);
}

th_attr *th_hlo_dot_dims_attr(th_builder *builder, const th_hlo_dot_dims *dims) {
  return th_hlo_make_struct(spelling(builder), TH_STRUCT_DOT, dims);
}

th_attr *th_hlo_gather_dims_attr(th_builder *builder, const th_hlo_gather_dims *dims) {
  return th_hlo_make_struct(spelling(builder), TH_STRUCT_GATHER, dims);
}

th_attr *th_hlo_scatter_dims_attr(th_builder *builder, const th_hlo_scatter_dims *dims) {
  return th_hlo_make_struct(spelling(builder), TH_STRUCT_SCATTER, dims);
}
