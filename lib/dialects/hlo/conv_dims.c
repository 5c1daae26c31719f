// The short form of a convolution's dimension numbers: [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f].
// The three lists are of the input, the kernel and the output. Each says what every dimension is
// for: one of two letters, or the number of a spatial dimension.
#include "dialects/hlo/attributes.h"
#include "support/ints.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"

#include <inttypes.h>

// Where one operand keeps its two lettered dimensions and its spatial ones; -1 until known.
typedef struct {
  int64_t lettered[2];
  th_dims spatial;
} positions;

// The letters that have no position yet, as "b, f".
static const char *missing_letters(th_context *context, const char *letters, const positions *at) {
  if (at->lettered[0] < 0 && at->lettered[1] < 0)
    return th_context_format(context, "%c, %c", letters[0], letters[1]);
  if (at->lettered[0] < 0 || at->lettered[1] < 0)
    return th_context_format(context, "%c", letters[at->lettered[1] < 0]);
  return "a spatial dimension";
}

static bool parse_letter(th_parser *parser, const char *letters, int position, positions *at) {
  th_attr *location = th_parser_loc(parser);
  th_text word = th_parse_keyword(parser);
  if (!word.at)
    return false;
  if (word.size != 1)
    return th_parse_error(parser, location, "Unexpected keyword %.*s", (int)word.size, word.at);
  for (int i = 0; i < 2; i++)
    if (word.at[0] == letters[i] && at->lettered[i] < 0) {
      at->lettered[i] = position;
      return true;
    }
  return th_parse_error(parser, location, "Unexpected dimension %c, expecting %s", word.at[0],
                        missing_letters(th_parser_context(parser), letters, at));
}

static bool parse_number(th_parser *parser, int position, positions *at) {
  th_attr *location = th_parser_loc(parser);
  int64_t number;
  if (!th_parse_int(parser, &number))
    return false;
  if (number < 0 || number >= TH_MAX_RANK - 2)
    return th_parse_error(parser, location,
                          "Unexpected dimension %" PRId64 ", expecting a number from 0 to %d",
                          number, TH_MAX_RANK - 3);
  while (at->spatial.count <= number)
    th_dims_add(&at->spatial, -1);
  if (at->spatial.at[number] >= 0)
    return th_parse_error(parser, location, "Spatial dimension %" PRId64 " appears twice", number);
  at->spatial.at[number] = position;
  return true;
}

// list ::= `[` (letter | number) (`,` (letter | number))* `]`
static bool parse_list(th_parser *parser, const char *letters, positions *at) {
  th_attr *location = th_parser_loc(parser);
  *at = (positions){.lettered = {-1, -1}};
  th_parse_token(parser, "[");
  for (int i = 0; th_parse_more(parser, i, "]"); i++)
    if (th_parse_peek_int(parser) ? !parse_number(parser, i, at)
                                  : !parse_letter(parser, letters, i, at))
      return false;
  if (at->lettered[0] < 0 || at->lettered[1] < 0)
    return th_parse_error(parser, location, "Expected dimensions %s not specified",
                          missing_letters(th_parser_context(parser), letters, at));
  int gap = th_ints_find(th_dims_ints(&at->spatial), -1);
  if (gap >= 0)
    return th_parse_error(parser, location, "Spatial dimension %d is missing, although %d is given",
                          gap, at->spatial.count - 1);
  return !th_parser_failed(parser);
}

th_attr *th_hlo_parse_conv_dims(th_parser *parser, th_dialect *dialect) {
  positions input, kernel, output;
  if (!parse_list(parser, "bf", &input) || !th_parse_token(parser, "x") ||
      !parse_list(parser, "io", &kernel) || !th_parse_token(parser, "->") ||
      !parse_list(parser, "bf", &output))
    return NULL;
  th_hlo_conv_dims dims = {.input_batch = input.lettered[0],
                           .input_feature = input.lettered[1],
                           .input_spatial = th_dims_ints(&input.spatial),
                           .kernel_input_feature = kernel.lettered[0],
                           .kernel_output_feature = kernel.lettered[1],
                           .kernel_spatial = th_dims_ints(&kernel.spatial),
                           .output_batch = output.lettered[0],
                           .output_feature = output.lettered[1],
                           .output_spatial = th_dims_ints(&output.spatial)};
  return th_hlo_make_struct(dialect, TH_STRUCT_CONV, &dims);
}

static bool is_complete(int64_t first, int64_t second, th_ints spatial) {
  if (spatial.count > TH_MAX_RANK - 2)
    return false;
  for (int i = 0; i < spatial.count + 2; i++)
    if (i != first && i != second && th_ints_find(spatial, i) < 0)
      return false;
  return true;
}

bool th_hlo_conv_dims_are_printable(th_attr *attr) {
  th_hlo_conv_dims dims;
  th_hlo_read_struct(attr, TH_STRUCT_CONV, &dims);
  return is_complete(dims.input_batch, dims.input_feature, dims.input_spatial) &&
         is_complete(dims.kernel_input_feature, dims.kernel_output_feature, dims.kernel_spatial) &&
         is_complete(dims.output_batch, dims.output_feature, dims.output_spatial);
}

static void print_list(th_printer *printer, const char *letters, int64_t first, int64_t second,
                       th_ints spatial) {
  for (int i = 0; i < spatial.count + 2; i++) {
    th_print(printer, i ? ", " : "[");
    if (i == first || i == second)
      th_print(printer, (char[]){letters[i == second], 0});
    else
      th_print_int(printer, th_ints_find(spatial, i));
  }
  th_print(printer, "]");
}

void th_hlo_print_conv_dims(th_printer *printer, th_attr *attr) {
  th_hlo_conv_dims dims;
  th_hlo_read_struct(attr, TH_STRUCT_CONV, &dims);
  print_list(printer, "bf", dims.input_batch, dims.input_feature, dims.input_spatial);
  th_print(printer, "x");
  print_list(printer, "io", dims.kernel_input_feature, dims.kernel_output_feature,
             dims.kernel_spatial);
  th_print(printer, "->");
  print_list(printer, "bf", dims.output_batch, dims.output_feature, dims.output_spatial);
}
