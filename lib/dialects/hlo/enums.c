// Enumerators as attributes. The parameter of one is the list [enumeration, value].
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/types.h"
#include "ir/dialect.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"

enum {
  MAX_ENUMERATORS = 6,
  FIRST_OF_MHLO = TH_HLO_ENUM_CALL_SCHEDULE,
  ENUMERATIONS = TH_HLO_ENUM_FUSION_KIND + 1
};

static const char *const titles[ENUMERATIONS] = {"comparison_direction",
                                                 "comparison_type",
                                                 "precision",
                                                 "fft_type",
                                                 "transpose",
                                                 "rng_distribution",
                                                 "rng_algorithm",
                                                 "result_accuracy_mode",
                                                 "custom_call_schedule",
                                                 "kind",
                                                 "fusion_kind"};

static const char *const names[ENUMERATIONS][MAX_ENUMERATORS + 1] = {
    [TH_HLO_ENUM_DIRECTION] = {"EQ", "NE", "GE", "GT", "LE", "LT"},
    [TH_HLO_ENUM_COMPARISON_TYPE] = {"NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"},
    [TH_HLO_ENUM_PRECISION] = {"DEFAULT", "HIGH", "HIGHEST"},
    [TH_HLO_ENUM_FFT_TYPE] = {"FFT", "IFFT", "RFFT", "IRFFT"},
    [TH_HLO_ENUM_TRANSPOSE] = {"TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"},
    [TH_HLO_ENUM_RNG_DISTRIBUTION] = {"UNIFORM", "NORMAL"},
    [TH_HLO_ENUM_RNG_ALGORITHM] = {"DEFAULT", "THREE_FRY", "PHILOX"},
    [TH_HLO_ENUM_ACCURACY_MODE] = {"DEFAULT", "HIGHEST", "TOLERANCE"},
    [TH_HLO_ENUM_CALL_SCHEDULE] = {"NONE", "LATEST", "EARLIEST"},
    [TH_HLO_ENUM_DOMAIN_KIND] = {"sharding"},
    [TH_HLO_ENUM_FUSION_KIND] = {"kLoop", "kInput", "kOutput", "kCustom"},
};

const char *th_hlo_enum_name(th_hlo_enumeration enumeration, int value) {
  return names[enumeration][value];
}

th_attr *th_hlo_parse_enum(th_parser *parser, th_dialect *dialect, th_hlo_enumeration enumeration) {
  int count = 0;
  while (names[enumeration][count])
    count++;
  int value = th_parse_choice(parser, names[enumeration], count);
  return value < 0 ? NULL : th_hlo_enum_in(dialect, enumeration, value);
}

// #dialect<title NAME> | #dialect.title<NAME>
static th_attr *parse_attr(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  if (!th_parse_token(parser, "<"))
    return NULL;
  const char *const *title = def->data;
  int known = th_hlo_spelling_of(dialect) == TH_SPELLING_MHLO ? ENUMERATIONS : FIRST_OF_MHLO;
  int enumeration = title ? (int)(title - titles) : th_parse_choice(parser, titles, known);
  th_attr *attr = enumeration < 0 ? NULL : th_hlo_parse_enum(parser, dialect, enumeration);
  return th_parse_token(parser, ">") ? attr : NULL;
}

static void print_attr(th_printer *printer, th_attr *attr) {
  const int64_t *parameters = th_attr_ints(th_attr_parameters(attr)).at;
  th_print(printer, "<");
  if (!th_attr_definition(attr)->data) {
    th_print(printer, titles[parameters[0]]);
    th_print(printer, " ");
  }
  th_print(printer, names[parameters[0]][parameters[1]]);
  th_print(printer, ">");
}

static const th_attr_def defs[] = {
    {"", .parse = parse_attr, .print = print_attr},
    {"rng_distribution", .parse = parse_attr, .print = print_attr,
     .data = &titles[TH_HLO_ENUM_RNG_DISTRIBUTION]},
    {"rng_algorithm", .parse = parse_attr, .print = print_attr,
     .data = &titles[TH_HLO_ENUM_RNG_ALGORITHM]},
    {"result_accuracy_mode", .parse = parse_attr, .print = print_attr,
     .data = &titles[TH_HLO_ENUM_ACCURACY_MODE]},
};

void th_hlo_add_enums(th_dialect *dialect) { th_dialect_add_attrs(dialect, defs, TH_COUNT(defs)); }

th_attr *th_hlo_enum_in(th_dialect *dialect, th_hlo_enumeration enumeration, int value) {
  th_context *context = th_dialect_context(dialect);
  th_hlo_spelling spelling = th_hlo_spelling_of(dialect);
  if (spelling == TH_SPELLING_XLA_HLO)
    return th_attr_get_string(context, names[enumeration][value]);
  const th_attr_def *def = &defs[0];
  if (spelling == TH_SPELLING_MHLO || enumeration == TH_HLO_ENUM_ACCURACY_MODE)
    for (int i = 1; i < TH_COUNT(defs); i++)
      def = defs[i].data == &titles[enumeration] ? &defs[i] : def;
  return th_attr_get_dialect(dialect, def, th_attr_get_ints(context, TH_INTS(enumeration, value)));
}

th_attr *th_hlo_enum_attr(th_builder *builder, th_hlo_enumeration enumeration, int value) {
  return th_hlo_enum_in(th_builder_dialect_for(builder, TH_KINDS_HLO), enumeration, value);
}

int th_hlo_enum_value(th_attr *attr, th_hlo_enumeration enumeration) {
  const th_attr_def *def = th_attr_definition(attr);
  if (def && def->print == print_attr) {
    const int64_t *parameters = th_attr_ints(th_attr_parameters(attr)).at;
    return parameters[0] == enumeration ? (int)parameters[1] : -1;
  }
  for (int i = 0; th_attr_is(attr, TH_ATTR_STRING) && names[enumeration][i]; i++)
    if (th_text_is(th_attr_text(attr), names[enumeration][i]))
      return i;
  return -1;
}

// ---- The ops' enumerators

static int value_of(th_op *op, const char *name, th_hlo_enumeration enumeration) {
  return th_hlo_enum_value(th_op_attr(op, name), enumeration);
}

th_hlo_direction th_hlo_direction_of(th_op *compare) {
  return value_of(compare, "comparison_direction", TH_HLO_ENUM_DIRECTION);
}

th_hlo_comparison_type th_hlo_comparison_type_of(th_op *compare) {
  int elements = th_hlo_element_class(th_op_operand_type(compare, 0));
  if (elements & (TH_ELEMENT_BOOL | TH_ELEMENT_INTEGER))
    return elements == TH_ELEMENT_SIGNED ? TH_HLO_COMPARE_SIGNED : TH_HLO_COMPARE_UNSIGNED;
  int stated = value_of(compare, "compare_type", TH_HLO_ENUM_COMPARISON_TYPE);
  bool is_total = stated == TH_HLO_COMPARE_TOTALORDER && elements == TH_ELEMENT_FLOAT;
  return is_total ? TH_HLO_COMPARE_TOTALORDER : TH_HLO_COMPARE_FLOAT;
}

th_hlo_fft_type th_hlo_fft_type_of(th_op *fft) {
  return value_of(fft, "fft_type", TH_HLO_ENUM_FFT_TYPE);
}

th_hlo_transposition th_hlo_transposition_of(th_op *triangular_solve) {
  return value_of(triangular_solve, "transpose_a", TH_HLO_ENUM_TRANSPOSE);
}

th_hlo_distribution th_hlo_distribution_of(th_op *rng) {
  if (th_op_kind(rng) == TH_HLO_RNG)
    return value_of(rng, "rng_distribution", TH_HLO_ENUM_RNG_DISTRIBUTION);
  return th_op_kind(rng) == TH_HLO_RNG_NORMAL ? TH_HLO_NORMAL : TH_HLO_UNIFORM;
}

th_hlo_rng_algorithm th_hlo_rng_algorithm_of(th_op *rng_bit_generator) {
  return value_of(rng_bit_generator, "rng_algorithm", TH_HLO_ENUM_RNG_ALGORITHM);
}
