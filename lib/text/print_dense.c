// Writes numbers and dense data: as one splat, as nested lists, in hex, or as a resource whose blob
// follows the ops.
#include "ir/number.h"
#include "text/characters.h"
#include "text/decimal.h"
#include "text/printer.h"

enum { MOST_ELEMENTS_AS_NUMBERS = 100 };

bool th_print_number(th_printer *printer, th_type *type, uint64_t bits) {
  if (th_type_kind(type) == TH_TYPE_FLOAT)
    return th_decimal_write(&printer->out, th_type_float_kind(type), bits);
  if (th_type_is_int(type, 1))
    th_print(printer, bits ? "true" : "false");
  else if (th_type_is_unsigned(type) && bits > INT64_MAX)
    th_buffer_format(&printer->out, "%llu", (unsigned long long)bits);
  else
    th_print_int(printer, th_integer_from_bits(type, bits));
  return true;
}

// ---- As numbers. These return where the next element lies.

static const char *print_element(th_printer *printer, th_type *element, const char *data) {
  th_type *scalar = th_type_part(element);
  if (scalar != element) {
    th_print_char(printer, '(');
    data = print_element(printer, scalar, data);
    th_print_char(printer, ',');
    data = print_element(printer, scalar, data);
    th_print_char(printer, ')');
    return data;
  }
  int size = th_type_size(scalar);
  th_print_number(printer, scalar, th_load_bits(data, size));
  th_print_flush_if_full(printer);
  return data + size;
}

static const char *print_list(th_printer *printer, th_type *element, th_ints shape,
                              const char *data) {
  if (!shape.count)
    return print_element(printer, element, data);
  th_print_char(printer, '[');
  for (int64_t i = 0; i < shape.at[0]; i++) {
    th_print_comma(printer, i);
    data = print_list(printer, element, (th_ints){shape.at + 1, shape.count - 1}, data);
  }
  th_print_char(printer, ']');
  return data;
}

void th_print_array_elements(th_printer *printer, th_attr *dense_array) {
  const char *data = th_attr_data(dense_array).at;
  for (int64_t i = 0, count = th_attr_count(dense_array); i < count; i++) {
    th_print_comma(printer, i);
    data = print_element(printer, th_attr_type(dense_array), data);
  }
}

// ---- In hex

static void print_hex(th_printer *printer, const char *bytes, size_t size) {
  enum { CHUNK = 4096 };
  for (size_t done = 0; done < size; done += CHUNK) {
    size_t count = size - done < CHUNK ? size - done : CHUNK;
    char *digits = th_buffer_extend(&printer->out, 2 * count);
    for (size_t i = 0; i < count; i++) {
      unsigned char byte = (unsigned char)bytes[done + i];
      digits[2 * i] = th_hex_digit(byte >> 4);
      digits[2 * i + 1] = th_hex_digit(byte);
    }
    th_print_flush_if_full(printer);
  }
}

// Each number takes the fewest bytes that hold it.
static void print_hex_numbers(th_printer *printer, th_type *element, th_text data) {
  size_t stored = (size_t)th_type_size(th_type_part(element));
  size_t written = ((size_t)th_type_width(th_type_part(element)) + 7) / 8;
  if (written == stored)
    print_hex(printer, data.at, data.size);
  else
    for (size_t i = 0; i < data.size; i += stored)
      print_hex(printer, data.at + i, written);
}

static void print_hex_bits(th_printer *printer, th_text data) {
  for (size_t i = 0; i < data.size; i += 8) {
    char byte = 0;
    for (size_t bit = 0; bit < 8 && i + bit < data.size; bit++)
      byte = (char)(byte | data.at[i + bit] << bit);
    print_hex(printer, &byte, 1);
  }
}

// ---- Literals and resources

// Lists the resource, unless other data has taken its name.
static bool claim_resource_name(th_printer *printer, th_attr *dense) {
  th_map_slot *slot =
      th_map_entry(&printer->arena, &printer->resource_names, th_attr_resource_name(dense));
  if (!slot->pointer) {
    slot->pointer = dense;
    TH_PUSH(&printer->arena, &printer->resources, dense);
  }
  return slot->pointer == dense;
}

void th_print_dense(th_printer *printer, th_attr *dense) {
  th_type *type = th_attr_type(dense), *element = th_type_element(type);
  th_text data = th_attr_data(dense);
  int64_t count = th_type_count(type);
  bool is_splat = th_attr_is_splat(dense);
  if (!is_splat && printer->element_limit >= 0 && count > printer->element_limit) {
    th_print(printer, "dense_resource<__elided__");
  } else if (printer->lists_resources && th_attr_resource_name(dense) &&
             claim_resource_name(printer, dense)) {
    th_print(printer, "dense_resource<");
    th_print_key(printer, th_attr_resource_name(dense));
  } else if (!is_splat && count > MOST_ELEMENTS_AS_NUMBERS && !(printer->flags & TH_PRINT_NO_HEX)) {
    th_print(printer, "dense<\"0x");
    if (th_type_width(element) == 1)
      print_hex_bits(printer, data);
    else
      print_hex_numbers(printer, element, data);
    th_print_char(printer, '"');
  } else {
    th_print(printer, "dense<");
    if (count)
      print_list(printer, element, is_splat ? (th_ints){0} : th_type_shape(type), data.at);
  }
  th_print_char(printer, '>');
}

// A blob starts with the alignment that it needs, and holds even a splat in full.
static void print_blob(th_printer *printer, th_attr *dense) {
  th_type *element = th_type_element(th_attr_type(dense));
  uint32_t alignment = (uint32_t)th_type_size(th_type_part(element));
  th_print(printer, "\"0x");
  print_hex(printer, (const char *)&alignment, sizeof alignment);
  for (int64_t i = th_attr_is_splat(dense) ? th_attr_count(dense) : 1; i > 0; i--)
    print_hex_numbers(printer, element, th_attr_data(dense));
  th_print_char(printer, '"');
}

void th_print_resources(th_printer *printer) {
  if (!printer->resources.count)
    return;
  th_print(printer, "\n{-#\n  dialect_resources: {\n    builtin: {");
  for (int i = 0; i < printer->resources.count; i++) {
    th_print(printer, i ? ",\n      " : "\n      ");
    th_print_key(printer, th_attr_resource_name(printer->resources.at[i]));
    th_print(printer, ": ");
    print_blob(printer, printer->resources.at[i]);
  }
  th_print(printer, "\n    }\n  }\n#-}\n");
}
