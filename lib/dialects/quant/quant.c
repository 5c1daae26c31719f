// The type !quant.uniform. Its parameters are the array
// [storage type, expressed type, [min, max, dimension], scales, zero points].
#include "dialects/quant/quant.h"

#include "ir/context.h"
#include "ir/number.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"

#include <inttypes.h>

enum { MAX_STORAGE_WIDTH = 32 };

static int64_t storage_min(th_type *storage) {
  return th_type_is_unsigned(storage) ? 0 : -((int64_t)1 << (th_type_width(storage) - 1));
}

static int64_t storage_max(th_type *storage) {
  return storage_min(storage) + ((int64_t)1 << th_type_width(storage)) - 1;
}

// storage ::= (`i` | `si` | `u` | `ui`) width
static th_type *parse_storage(th_parser *parser) {
  th_attr *location = th_parser_loc(parser);
  th_text word = th_parse_keyword(parser);
  if (!word.at)
    return NULL;
  size_t start = word.size > 1 && word.at[1] == 'i' ? 2 : 1;
  int width = 0;
  for (size_t i = start; i < word.size && width <= MAX_STORAGE_WIDTH; i++)
    width = word.at[i] >= '0' && word.at[i] <= '9' ? width * 10 + word.at[i] - '0' : INT16_MAX;
  bool is_known = word.at[0] == 'u' || word.at[0] == (start == 2 ? 's' : 'i');
  if (!is_known || width < 1 || width > MAX_STORAGE_WIDTH) {
    th_parse_error(parser, location, "expected a storage type from i1 to i32 or u32, not '%.*s'",
                   (int)word.size, word.at);
    return NULL;
  }
  th_signedness sign = word.at[0] == 'u' ? TH_UNSIGNED : start == 2 ? TH_SIGNED : TH_SIGNLESS;
  return th_type_get_integer(th_parser_context(parser), width, sign);
}

// storage (`<` min `:` max `>`)? `:` expressed (`:` dimension)? `,`
static bool parse_head(th_parser *parser, th_quantization *head) {
  if (!(head->storage = parse_storage(parser)))
    return false;
  head->min = storage_min(head->storage);
  head->max = storage_max(head->storage);
  if (th_parse_optional(parser, "<") &&
      !(th_parse_int(parser, &head->min) && th_parse_token(parser, ":") &&
        th_parse_int(parser, &head->max) && th_parse_token(parser, ">")))
    return false;
  if (head->min < storage_min(head->storage) || head->min >= head->max ||
      head->max > storage_max(head->storage))
    return th_parse_error(parser, NULL, "%" PRId64 ":%" PRId64 " is not a range within %s",
                          head->min, head->max, th_type_str(head->storage));

  if (!th_parse_token(parser, ":") || !(head->expressed = th_parse_type(parser)))
    return false;
  if (th_type_kind(head->expressed) != TH_TYPE_FLOAT)
    return th_parse_error(parser, NULL, "the expressed type must be a float, but is %s",
                          th_type_str(head->expressed));
  head->dimension = -1;
  if (th_parse_optional(parser, ":") && th_parse_int(parser, &head->dimension) &&
      head->dimension < 0)
    return th_parse_error(parser, NULL, "the quantized dimension %" PRId64 " is negative",
                          head->dimension);
  return th_parse_token(parser, ",");
}

// Whether `scale` lies between the least and the greatest positive number of the type.
static bool is_in_range(double scale, th_type *expressed) {
  th_float_kind kind = th_type_float_kind(expressed);
  double rounded = th_float_from_bits(kind, th_float_to_bits(kind, scale));
  return scale >= th_float_from_bits(kind, 1) && rounded - rounded == 0;
}

// pair ::= scale (`:` zero-point)?
static bool parse_pair(th_parser *parser, th_type *expressed, double *scale, int64_t *zero_point) {
  th_attr *location = th_parser_loc(parser);
  th_attr *number =
      th_parse_untyped_attr(parser, th_type_get_float(th_parser_context(parser), TH_F64));
  if (!number)
    return false;
  *scale = th_attr_float(number);
  if (!is_in_range(*scale, expressed))
    return th_parse_error(parser, location, "the scale %s is not a positive, finite %s",
                          th_attr_str(number), th_type_str(expressed));
  return !th_parse_optional(parser, ":") || th_parse_int(parser, zero_point);
}

// uniform ::= `<` head (pair | `{` pair (`,` pair)* `}`) `>`
static th_type *parse_uniform(th_parser *parser, th_dialect *dialect, const th_type_def *def) {
  th_context *context = th_parser_context(parser);
  th_quantization head = {0};
  if (!th_parse_token(parser, "<") || !parse_head(parser, &head))
    return NULL;

  TH_VECTOR(double) scales = {0};
  TH_VECTOR(int64_t) zero_points = {0};
  bool is_list = head.dimension >= 0 && th_parse_token(parser, "{");
  do {
    double scale = 0;
    int64_t zero_point = 0;
    if (!parse_pair(parser, head.expressed, &scale, &zero_point))
      return NULL;
    TH_PUSH(&context->arena, &scales, scale);
    TH_PUSH(&context->arena, &zero_points, zero_point);
  } while (is_list && th_parse_optional(parser, ","));
  if ((is_list && !th_parse_token(parser, "}")) || !th_parse_token(parser, ">"))
    return NULL;

  th_attrs parameters =
      TH_ATTRS(th_attr_get_type(head.storage), th_attr_get_type(head.expressed),
               th_attr_get_ints(context, TH_INTS(head.min, head.max, head.dimension)),
               th_attr_get_dense_array(th_type_get_float(context, TH_F64), scales.at, scales.count),
               th_attr_get_ints(context, (th_ints){zero_points.at, zero_points.count}));
  return th_type_get_dialect(dialect, def, th_attr_get_array(context, parameters));
}

static void print_after(th_printer *printer, const char *text, int64_t number) {
  th_print(printer, text);
  th_print_int(printer, number);
}

static void print_uniform(th_printer *printer, th_type *type) {
  static const char *const prefixes[] = {
      [TH_SIGNLESS] = "<i", [TH_SIGNED] = "<si", [TH_UNSIGNED] = "<u"};
  th_quantization all = {0};
  th_quantization_of(type, &all);
  print_after(printer, prefixes[th_type_signedness(all.storage)], th_type_width(all.storage));
  if (all.min != storage_min(all.storage) || all.max != storage_max(all.storage)) {
    print_after(printer, "<", all.min);
    print_after(printer, ":", all.max);
    th_print(printer, ">");
  }
  th_print(printer, ":");
  th_print_type(printer, all.expressed);
  if (all.dimension >= 0)
    print_after(printer, ":", all.dimension);
  th_print(printer, all.dimension >= 0 ? ", {" : ", ");
  for (int i = 0; i < all.zero_points.count; i++) {
    th_print(printer, i ? "," : "");
    th_print_untyped_attr(
        printer, th_attr_get_float(th_attr_type(all.scales), th_attr_float_at(all.scales, i)));
    if (all.zero_points.at[i])
      print_after(printer, ":", all.zero_points.at[i]);
  }
  th_print(printer, all.dimension >= 0 ? "}>" : ">");
}

static const th_type_def uniform = {"uniform", .parse = parse_uniform, .print = print_uniform};

bool th_quantization_of(th_type *type, th_quantization *quantization) {
  type = th_type_element(type);
  if (th_type_definition(type) != &uniform)
    return false;
  if (quantization) {
    th_attr *const *parameters = th_attr_elements(th_type_parameters(type)).at;
    const int64_t *numbers = th_attr_ints(parameters[2]).at;
    *quantization = (th_quantization){.storage = th_attr_type(parameters[0]),
                                      .expressed = th_attr_type(parameters[1]),
                                      .min = numbers[0],
                                      .max = numbers[1],
                                      .dimension = numbers[2],
                                      .scales = parameters[3],
                                      .zero_points = th_attr_ints(parameters[4])};
  }
  return true;
}

static void load(th_dialect *dialect) { th_dialect_add_types(dialect, &uniform, 1); }

const th_dialect_def th_quant_dialect = {"quant", .load = load};
