// Attributes with named fields, such as #stablehlo.dot<lhs_contracting_dimensions = [1], ...>. One
// table of fields drives each one's syntax, checks and accessors. The parameter of such an
// attribute is a dictionary without the empty and zero fields, so an xla_hlo dictionary reads the
// same way.
#include "dialects/hlo/attributes.h"
#include "ir/dialect.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// A FLAG is written as its name alone, a SUB_AXIS is two numbers as in (1)2, and DOT_DIMS is a
// nested struct.
typedef enum {
  LIST,
  SUB_AXIS,
  INT,
  FLOAT,
  FLAG,
  BOOL,
  COUNT,
  FLOAT_TYPE,
  MODE,
  STRING,
  SYMBOL,
  ARRAY,
  DOT_DIMS
} field_type;

typedef struct {
  const char *name;
  field_type type;
  size_t offset; // in the matching C struct, if there is one
} field;

enum { MAX_FIELDS = 9 };

typedef struct {
  bool shows_all; // whether empty and zero fields are printed too
  field fields[MAX_FIELDS + 1];
} layout;

#define CONV(member) offsetof(th_hlo_conv_dims, member)
#define DOT(member) offsetof(th_hlo_dot_dims, member)
#define GATHER(member) #member, LIST, offsetof(th_hlo_gather_dims, member)
#define SCATTER(member) #member, LIST, offsetof(th_hlo_scatter_dims, member)
#define DOT_FIELDS                                                                                 \
  {"lhs_batching_dimensions", LIST, DOT(lhs_batching)},                                            \
      {"rhs_batching_dimensions", LIST, DOT(rhs_batching)},                                        \
      {"lhs_contracting_dimensions", LIST, DOT(lhs_contracting)}, {                                \
    "rhs_contracting_dimensions", LIST, DOT(rhs_contracting)                                       \
  }

static const layout layouts[] = {
    [TH_STRUCT_AXIS_REF] = {false, {{"name", STRING, 0}, {"sub_axis_info", SUB_AXIS, 0}}},
    [TH_STRUCT_CHANNEL] = {true, {{"handle", INT, 0}, {"type", INT, 0}}},
    [TH_STRUCT_CONV] = {false,
                        {{"input_batch_dimension", INT, CONV(input_batch)},
                         {"input_feature_dimension", INT, CONV(input_feature)},
                         {"input_spatial_dimensions", LIST, CONV(input_spatial)},
                         {"kernel_input_feature_dimension", INT, CONV(kernel_input_feature)},
                         {"kernel_output_feature_dimension", INT, CONV(kernel_output_feature)},
                         {"kernel_spatial_dimensions", LIST, CONV(kernel_spatial)},
                         {"output_batch_dimension", INT, CONV(output_batch)},
                         {"output_feature_dimension", INT, CONV(output_feature)},
                         {"output_spatial_dimensions", LIST, CONV(output_spatial)}}},
    [TH_STRUCT_DOT] = {false, {DOT_FIELDS}},
    [TH_STRUCT_DOT_ALGORITHM] = {true,
                                 {{"lhs_precision_type", FLOAT_TYPE, 0},
                                  {"rhs_precision_type", FLOAT_TYPE, 0},
                                  {"accumulation_type", FLOAT_TYPE, 0},
                                  {"lhs_component_count", COUNT, 0},
                                  {"rhs_component_count", COUNT, 0},
                                  {"num_primitive_operations", COUNT, 0},
                                  {"allow_imprecise_accumulation", BOOL, 0}}},
    [TH_STRUCT_GATHER] = {false,
                          {{GATHER(offset_dims)},
                           {GATHER(collapsed_slice_dims)},
                           {GATHER(operand_batching_dims)},
                           {GATHER(start_indices_batching_dims)},
                           {GATHER(start_index_map)},
                           {"index_vector_dim", INT,
                            offsetof(th_hlo_gather_dims, index_vector_dim)}}},
    [TH_STRUCT_MESH_AXES] = {true, {{"mesh", SYMBOL, 0}, {"axes", ARRAY, 0}}},
    [TH_STRUCT_OUTPUT_ALIAS] = {true,
                                {{"output_tuple_indices", LIST, 0},
                                 {"operand_index", INT, 0},
                                 {"operand_tuple_indices", LIST, 0}}},
    [TH_STRUCT_RESULT_ACCURACY] =
        {false, {{"atol", FLOAT, 0}, {"rtol", FLOAT, 0}, {"ulps", INT, 0}, {"mode", MODE, 0}}},
    [TH_STRUCT_SCATTER] = {false,
                           {{SCATTER(update_window_dims)},
                            {SCATTER(inserted_window_dims)},
                            {SCATTER(input_batching_dims)},
                            {SCATTER(scatter_indices_batching_dims)},
                            {SCATTER(scatter_dims_to_operand_dims)},
                            {"index_vector_dim", INT,
                             offsetof(th_hlo_scatter_dims, index_vector_dim)}}},
    [TH_STRUCT_NESTED_RAGGED_DOT] = {false,
                                     {{"dot_dimension_numbers", DOT_DIMS, 0},
                                      {"lhs_ragged_dimensions", LIST, 0},
                                      {"rhs_group_dimensions", LIST, 0}}},
    [TH_STRUCT_RESULT_ALIAS] =
        {false, {{"tuple_indices", LIST, 0}, {"result_index", LIST, 0}, {"must_alias", FLAG, 0}}},
    [TH_STRUCT_RAGGED_DOT] = {false,
                              {DOT_FIELDS,
                               {"lhs_ragged_dimensions", LIST, 0},
                               {"rhs_group_dimensions", LIST, 0}}},
};

static th_attr *parse_attr(th_parser *parser, th_dialect *dialect, const th_attr_def *def);
static void print_attr(th_printer *printer, th_attr *attr);

#define DEF(name)                                                                                  \
  { name, .parse = parse_attr, .print = print_attr }
static const th_attr_def defs[] = {
    [TH_STRUCT_AXIS_REF] = DEF("axis_ref"),
    [TH_STRUCT_CHANNEL] = DEF("channel_handle"),
    [TH_STRUCT_CONV] = DEF("conv"),
    [TH_STRUCT_DOT] = DEF("dot"),
    [TH_STRUCT_DOT_ALGORITHM] = DEF("dot_algorithm"),
    [TH_STRUCT_GATHER] = DEF("gather"),
    [TH_STRUCT_MESH_AXES] = DEF("replica_group_mesh_axes"),
    [TH_STRUCT_OUTPUT_ALIAS] = DEF("output_operand_alias"),
    [TH_STRUCT_RESULT_ACCURACY] = DEF("result_accuracy"),
    [TH_STRUCT_SCATTER] = DEF("scatter"),
    [TH_STRUCT_NESTED_RAGGED_DOT] = DEF("ragged_dot"),
    [TH_STRUCT_RESULT_ALIAS] = DEF("result_alias"),
    [TH_STRUCT_RAGGED_DOT] = DEF("ragged_dot"),
};

void th_hlo_add_structs(th_dialect *dialect) {
  th_hlo_spelling spelling = th_hlo_spelling_of(dialect);
  if (spelling == TH_SPELLING_CHLO)
    th_dialect_add_attrs(dialect, &defs[TH_STRUCT_RAGGED_DOT], 1);
  else
    th_dialect_add_attrs(dialect, defs,
                         spelling == TH_SPELLING_MHLO ? TH_STRUCT_RAGGED_DOT
                                                      : TH_STRUCT_NESTED_RAGGED_DOT);
}

// ---- Fields

static const char *const descriptions[] = {
    [BOOL] = "true or false",      [COUNT] = "positive",
    [FLOAT_TYPE] = "a float type", [MODE] = "an accuracy mode",
    [STRING] = "a string",         [SYMBOL] = "a symbol",
    [ARRAY] = "an array",          [DOT_DIMS] = "a dot's dimension numbers"};

static bool is_required(field_type type) { return type > BOOL; }

static bool has_type(th_attr *value, field_type type) {
  switch (type) {
  case LIST: return th_hlo_is_list(value, 64);
  case SUB_AXIS: return th_attr_ints(value).count == 2;
  case INT: return th_attr_is(value, TH_ATTR_INTEGER);
  case FLOAT: return th_attr_is(value, TH_ATTR_FLOAT);
  case FLAG:
  case BOOL: return has_type(value, INT) && th_type_is_int(th_attr_type(value), 1);
  case COUNT: return has_type(value, INT) && th_attr_integer(value) > 0; // dot_general_c22 to c24
  case FLOAT_TYPE:
    return th_attr_is(value, TH_ATTR_TYPE) && th_type_kind(th_attr_type(value)) == TH_TYPE_FLOAT;
  case MODE: return th_hlo_enum_value(value, TH_HLO_ENUM_ACCURACY_MODE) >= 0;
  case STRING: return th_attr_is(value, TH_ATTR_STRING);
  case SYMBOL: return th_attr_is(value, TH_ATTR_SYMBOL_REF);
  case DOT_DIMS: return th_hlo_is_struct(value, TH_STRUCT_DOT);
  default: return th_attr_is(value, TH_ATTR_ARRAY);
  }
}

static bool is_zero(th_attr *value, field_type type) {
  if (!value || is_required(type))
    return !value;
  if (type == LIST || type == SUB_AXIS)
    return th_attr_count(value) == 0;
  return type == FLOAT ? th_attr_float(value) == 0 : th_attr_integer(value) == 0;
}

th_attr *th_hlo_field(th_attr *attr, const char *name) {
  const th_attr_def *def = th_attr_definition(attr);
  th_attr *value = th_attr_lookup(def ? th_attr_parameters(attr) : attr, name);
  if (value || def != &defs[TH_STRUCT_NESTED_RAGGED_DOT])
    return value;
  return th_hlo_field(th_hlo_field(attr, "dot_dimension_numbers"), name);
}

const char *th_hlo_field_name(th_hlo_struct which, int index) {
  return layouts[which].fields[index].name;
}

int64_t th_hlo_int_field(th_attr *attr, const char *name) {
  th_attr *value = th_hlo_field(attr, name);
  return value ? th_attr_integer(value) : 0;
}

bool th_hlo_is_struct(th_attr *attr, th_hlo_struct which) {
  if (!th_attr_is(attr, TH_ATTR_DICTIONARY))
    return th_attr_definition(attr) == &defs[which];
  int known = 0;
  for (const field *each = layouts[which].fields; each->name; each++) {
    th_attr *value = th_attr_lookup(attr, each->name);
    if (value ? !has_type(value, each->type) : is_required(each->type))
      return false;
    known += value != NULL;
  }
  return known == th_attr_entries(attr).count;
}

// ---- Making and reading

static th_attr *encode_field(th_dialect *dialect, field_type type, th_attr *value) {
  th_context *context = th_dialect_context(dialect);
  bool is_dictionary = th_hlo_spelling_of(dialect) == TH_SPELLING_XLA_HLO;
  if (is_zero(value, type))
    return is_dictionary && type == INT ? th_attr_get_i64(context, 0) : NULL;
  if (type == LIST)
    return is_dictionary ? th_hlo_list_in(dialect, th_attr_ints(value))
                         : th_attr_get_ints(context, th_attr_ints(value));
  if (type == MODE)
    return th_hlo_enum_in(dialect, TH_HLO_ENUM_ACCURACY_MODE,
                          th_hlo_enum_value(value, TH_HLO_ENUM_ACCURACY_MODE));
  return type == INT ? th_attr_get_i64(context, th_attr_integer(value)) : value;
}

// `values` has an entry, perhaps NULL, for each field.
static th_attr *assemble(th_dialect *dialect, th_hlo_struct which, th_attr *const *values) {
  th_named_attr entries[MAX_FIELDS];
  int count = 0;
  for (const field *each = layouts[which].fields; each->name; each++, count++)
    entries[count] = th_named(each->name, encode_field(dialect, each->type, values[count]));
  th_attr *fields =
      th_attr_get_dictionary(th_dialect_context(dialect), (th_named_attrs){entries, count});
  if (th_hlo_spelling_of(dialect) == TH_SPELLING_XLA_HLO)
    return fields;
  return th_attr_get_dialect(dialect, &defs[which], fields);
}

th_attr *th_hlo_struct_in(th_dialect *dialect, th_hlo_struct which, th_attr *attr) {
  if (th_attr_dialect(attr) == dialect)
    return attr;
  th_attr *values[MAX_FIELDS] = {0};
  for (int i = 0; layouts[which].fields[i].name; i++)
    values[i] = th_hlo_field(attr, layouts[which].fields[i].name);
  return assemble(dialect, which, values);
}

th_attr *th_hlo_make_struct(th_dialect *dialect, th_hlo_struct which, const void *dims) {
  th_context *context = th_dialect_context(dialect);
  th_attr *values[MAX_FIELDS] = {0};
  for (int i = 0; layouts[which].fields[i].name; i++) {
    const field *each = &layouts[which].fields[i];
    const void *member = (const char *)dims + each->offset;
    values[i] = each->type == LIST ? th_attr_get_ints(context, *(const th_ints *)member)
                                   : th_attr_get_i64(context, *(const int64_t *)member);
  }
  return assemble(dialect, which, values);
}

void th_hlo_read_struct(th_attr *attr, th_hlo_struct which, void *dims) {
  for (const field *each = layouts[which].fields; each->name; each++) {
    void *member = (char *)dims + each->offset;
    if (each->type == LIST)
      *(th_ints *)member = th_attr_ints(th_hlo_field(attr, each->name));
    else
      *(int64_t *)member = th_hlo_int_field(attr, each->name);
  }
}

// ---- Syntax

// What follows the name of a field.
static th_attr *parse_value(th_parser *parser, th_dialect *dialect, const field *each) {
  th_context *context = th_parser_context(parser);
  if (each->type == FLAG)
    return th_attr_get_bool(context, true);
  if (!th_parse_token(parser, "="))
    return NULL;
  if (each->type == DOT_DIMS && th_parse_optional(parser, "<"))
    return th_hlo_parse_fields(parser, dialect, TH_STRUCT_DOT);
  if (each->type == LIST)
    return th_parse_ints(parser);
  if (each->type == SUB_AXIS) {
    int64_t before = 0, size = 0;
    bool is_read = th_parse_token(parser, "(") && th_parse_int(parser, &before) &&
                   th_parse_token(parser, ")") && th_parse_int(parser, &size);
    return is_read ? th_attr_get_ints(context, TH_INTS(before, size)) : NULL;
  }
  if (each->type == INT)
    return th_parse_untyped_attr(parser, th_type_get_int(context, 64));
  if (each->type == FLOAT)
    return th_parse_untyped_attr(parser, th_type_get_float(context, TH_F64));
  th_attr *location = th_parser_loc(parser), *value = th_parse_attr(parser);
  if (value && !has_type(value, each->type))
    th_parse_error(parser, location, "the field '%s' must be %s, but is %s", each->name,
                   descriptions[each->type], th_attr_str(value));
  return value;
}

// The index of the field whose name comes next, or -1.
static int parse_name(th_parser *parser, th_hlo_struct which) {
  th_attr *location = th_parser_loc(parser);
  th_text word = th_parse_keyword(parser);
  if (!word.at)
    return -1;
  const field *fields = layouts[which].fields;
  for (int i = 0; fields[i].name; i++)
    if (th_text_is(word, fields[i].name))
      return i;
  const char *names = fields[0].name;
  for (int i = 1; fields[i].name; i++)
    names = th_context_format(th_parser_context(parser), "%s, %s", names, fields[i].name);
  th_parse_error(parser, location, "there is no field '%.*s'; expected one of: %s", (int)word.size,
                 word.at, names);
  return -1;
}

th_attr *th_hlo_parse_fields(th_parser *parser, th_dialect *dialect, th_hlo_struct which) {
  const field *fields = layouts[which].fields;
  th_attr *values[MAX_FIELDS] = {0};

  while (!th_parse_peek(parser, ">")) { // a comma may follow the last field
    th_attr *location = th_parser_loc(parser);
    int index = parse_name(parser, which);
    if (index >= 0 && values[index])
      th_parse_error(parser, location, "the field '%s' is given twice", fields[index].name);
    if (th_parser_failed(parser))
      return NULL;
    values[index] = parse_value(parser, dialect, &fields[index]);
    if (!th_parse_optional(parser, ","))
      break;
  }
  for (int i = 0; fields[i].name; i++)
    if (!values[i] && is_required(fields[i].type))
      th_parse_error(parser, NULL, "expected the field '%s'", fields[i].name);
  return th_parse_token(parser, ">") ? assemble(dialect, which, values) : NULL;
}

static void print_sub_axis(th_printer *printer, th_ints numbers) {
  th_print(printer, "(");
  th_print_int(printer, numbers.at[0]);
  th_print(printer, ")");
  th_print_int(printer, numbers.at[1]);
}

static void print_value(th_printer *printer, field_type type, th_attr *value) {
  if (type == LIST)
    th_print_ints(printer, th_attr_ints(value));
  else if (type == SUB_AXIS)
    print_sub_axis(printer, th_attr_ints(value));
  else if (!value)
    th_print(printer, type == BOOL ? "false" : "0");
  else if (type == INT || type == COUNT || type == FLOAT)
    th_print_untyped_attr(printer, value);
  else
    th_print_attr(printer, value);
}

void th_hlo_print_fields(th_printer *printer, th_attr *attr, th_hlo_struct which) {
  const char *separator = "";
  for (const field *each = layouts[which].fields; each->name; each++) {
    th_attr *value = th_hlo_field(attr, each->name);
    if (!layouts[which].shows_all && is_zero(value, each->type))
      continue;
    th_print(printer, separator);
    th_print(printer, each->name);
    if (each->type != FLAG) {
      th_print(printer, " = ");
      print_value(printer, each->type, value);
    }
    separator = ", ";
  }
  th_print(printer, ">");
}

static th_attr *parse_attr(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  th_hlo_struct which = (th_hlo_struct)(def - defs);
  if (!th_parse_token(parser, "<"))
    return NULL;
  if (which != TH_STRUCT_CONV || th_parse_optional(parser, "raw"))
    return th_hlo_parse_fields(parser, dialect, which);
  th_attr *dims = th_hlo_parse_conv_dims(parser, dialect);
  return th_parse_token(parser, ">") ? dims : NULL;
}

static void print_attr(th_printer *printer, th_attr *attr) {
  th_hlo_struct which = (th_hlo_struct)(th_attr_definition(attr) - defs);
  th_print(printer, "<");
  if (which == TH_STRUCT_CONV && th_hlo_conv_dims_are_printable(attr)) {
    th_hlo_print_conv_dims(printer, attr);
    th_print(printer, ">");
    return;
  }
  th_print(printer, which == TH_STRUCT_CONV ? "raw " : "");
  th_hlo_print_fields(printer, attr, which);
}
