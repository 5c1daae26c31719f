// A set of flags is an attribute whose parameter is an integer, with a bit for each.
#include "dialects/arith/flags.h"

#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

typedef struct {
  // `none`, then the name of each bit, then a name for all of them together if there is one.
  const char *keywords[9];
  int bit_count;
  const char *separator;
} flag_set;

static const flag_set fastmath_flags = {
    {"none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"}, 7, ","};
static const flag_set overflow_flags = {{"none", "nsw", "nuw"}, 2, ", "};

// flags ::= `<` keyword (`,` keyword)* `>`
static th_attr *parse_flags(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  const flag_set *set = def->data;
  int keyword_count = 1 + set->bit_count + (set->keywords[1 + set->bit_count] != NULL);
  int64_t bits = 0;
  th_parse_token(parser, "<");
  do {
    int choice = th_parse_choice(parser, set->keywords, keyword_count);
    if (choice > 0)
      bits |= choice > set->bit_count ? (1 << set->bit_count) - 1 : 1 << (choice - 1);
  } while (th_parse_optional(parser, ","));
  if (!th_parse_token(parser, ">"))
    return NULL;
  return th_attr_get_dialect(dialect, def, th_attr_get_i64(th_parser_context(parser), bits));
}

static void print_flags(th_printer *printer, th_attr *flags) {
  const flag_set *set = th_attr_definition(flags)->data;
  int64_t bits = th_attr_integer(th_attr_parameters(flags));
  const char *all = set->keywords[1 + set->bit_count];
  th_print(printer, "<");
  if (!bits || (all && bits == (1 << set->bit_count) - 1)) {
    th_print(printer, bits ? all : "none");
    bits = 0;
  }
  for (int i = 0; bits; i++, bits >>= 1) {
    if (bits & 1) {
      th_print(printer, set->keywords[1 + i]);
      th_print(printer, bits > 1 ? set->separator : "");
    }
  }
  th_print(printer, ">");
}

enum { FASTMATH, OVERFLOW };
static const th_attr_def attrs[] = {
    [FASTMATH] = {"fastmath", parse_flags, print_flags, .data = &fastmath_flags},
    [OVERFLOW] = {"overflow", parse_flags, print_flags, .data = &overflow_flags},
};

void th_arith_add_flag_attrs(th_dialect *dialect) {
  th_dialect_add_attrs(dialect, attrs, TH_COUNT(attrs));
}

// ---- Constraints

static th_dialect *arith(th_parser *parser) {
  return th_dialect_find(th_parser_context(parser), "arith");
}

static th_attr *parse_fastmath(th_parser *parser, th_op *op) {
  (void)op;
  return parse_flags(parser, arith(parser), &attrs[FASTMATH]);
}

static th_attr *parse_overflow(th_parser *parser, th_op *op) {
  (void)op;
  return parse_flags(parser, arith(parser), &attrs[OVERFLOW]);
}

static void print_in_format(th_printer *printer, th_op *op, th_attr *flags) {
  (void)op;
  print_flags(printer, flags);
}

void th_parse_fastmath(th_parser *parser, th_op *op) {
  if (th_parse_optional(parser, "fastmath"))
    th_op_set_attr(op, "fastmath", parse_fastmath(parser, op));
}

void th_print_fastmath(th_printer *printer, th_op *op) {
  th_attr *flags = th_op_attr(op, "fastmath");
  if (flags) {
    th_print(printer, " fastmath");
    print_flags(printer, flags);
  }
}

bool th_is_case(th_attr *attr, int count) {
  return th_attr_is(attr, TH_ATTR_INTEGER) && th_type_is_int(th_attr_type(attr), 64) &&
         th_attr_integer(attr) >= 0 && th_attr_integer(attr) < count;
}

int th_parse_case(th_parser *parser, const char *const *keywords, int count) {
  if (!th_parse_peek(parser, "\""))
    return th_parse_choice(parser, keywords, count);
  th_attr *location = th_parser_loc(parser), *string = th_parse_string(parser);
  for (int i = 0; string && i < count; i++)
    if (th_text_is(th_attr_text(string), keywords[i]))
      return i;
  th_parse_error(parser, location, "expected a keyword such as '%s'", keywords[0]);
  return -1;
}

static bool is_fastmath(th_attr *attr) { return th_attr_definition(attr) == &attrs[FASTMATH]; }
static bool is_overflow(th_attr *attr) { return th_attr_definition(attr) == &attrs[OVERFLOW]; }

// A memref is not a number, whatever it holds.
static th_type *number_of(th_type *type) {
  return th_type_kind(type) == TH_TYPE_MEMREF ? type : th_type_element(type);
}

static bool is_floats(th_type *type) { return th_type_kind(number_of(type)) == TH_TYPE_FLOAT; }
static bool is_bools(th_type *type) { return th_type_is_int(number_of(type), 1); }

static bool is_ints(th_type *type) {
  th_type *number = number_of(type);
  return th_type_kind(number) == TH_TYPE_INTEGER && th_type_signedness(number) == TH_SIGNLESS;
}

static bool is_ints_or_indices(th_type *type) {
  return th_type_kind(number_of(type)) == TH_TYPE_INDEX || is_ints(type);
}

static bool holds_ints_or_indices(th_type *type) {
  return is_ints_or_indices(th_type_element(type));
}

static const th_constraint constraints[] = {
    {"shaped_ints_or_indices", "a signless integer or an index, or a shaped value of them",
     .accepts_type = holds_ints_or_indices},
    {"floats", "a float, or a vector or tensor of them", .accepts_type = is_floats},
    {"bools", "an i1, or a vector or tensor of them", .accepts_type = is_bools},
    {"ints", "a signless integer, or a vector or tensor of them", .accepts_type = is_ints},
    {"ints_or_indices", "a signless integer or an index, or a vector or tensor of them",
     .accepts_type = is_ints_or_indices},
    {"overflow", "an #arith.overflow<...>", .accepts_attr = is_overflow, .parse = parse_overflow,
     .print = print_in_format, .implied = "#arith.overflow<none>"},
    {"fastmath", "an #arith.fastmath<...>", .accepts_attr = is_fastmath, .parse = parse_fastmath,
     .print = print_in_format, .implied = "#arith.fastmath<none>"},
    {"stated_fastmath", "an #arith.fastmath<...>", .accepts_attr = is_fastmath,
     .parse = parse_fastmath, .print = print_in_format},
};

void th_arith_add_constraints(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
}
