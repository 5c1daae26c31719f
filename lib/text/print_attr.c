// Writes attributes and locations, but for dense data and affine maps.
#include "ir/number.h"
#include "text/characters.h"
#include "text/printer.h"

// ---- Strings

void th_print_string(th_printer *printer, th_text text) {
  th_print_char(printer, '"');
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.at[i];
    if (c == '\\')
      th_print(printer, "\\\\");
    else if (c >= ' ' && c <= '~' && c != '"')
      th_print_char(printer, (char)c);
    else
      th_print_text(printer, (th_text){(char[]){'\\', th_hex_digit(c >> 4), th_hex_digit(c)}, 3});
  }
  th_print_char(printer, '"');
}

void th_print_key(th_printer *printer, th_attr *string) {
  th_text text = th_attr_text(string);
  bool is_keyword = th_starts_keyword(text.at[0]);
  for (size_t i = 0; i < text.size; i++)
    is_keyword &= th_continues_keyword(text.at[i]);
  if (is_keyword)
    th_print_text(printer, text);
  else
    th_print_string(printer, text);
}

void th_print_symbol_name(th_printer *printer, th_attr *string) {
  th_print_char(printer, '@');
  th_print_key(printer, string);
}

// ---- Locations

static void print_location(th_printer *printer, th_attr *location);

static void print_inner_location(th_printer *printer, th_attr *location) {
  if (!th_aliases_print_use(printer, location))
    print_location(printer, location);
}

static void print_position(th_printer *printer, th_position position) {
  th_print_string(printer, th_attr_text(position.file));
  th_print_char(printer, ':');
  th_print_int(printer, position.line);
  th_print_char(printer, ':');
  th_print_int(printer, position.column);
  if (position.end_line == position.line && position.end_column == position.column)
    return;
  th_print(printer, " to ");
  if (position.end_line != position.line)
    th_print_int(printer, position.end_line);
  th_print_char(printer, ':');
  th_print_int(printer, position.end_column);
}

static void print_children(th_printer *printer, th_attr *location, const char *opening,
                           const char *separator, char closing) {
  th_attrs children = th_loc_children(location);
  th_print(printer, opening);
  for (int i = 0; i < children.count; i++) {
    th_print(printer, i ? separator : "");
    print_inner_location(printer, children.at[i]);
  }
  th_print_char(printer, closing);
}

static void print_location(th_printer *printer, th_attr *location) {
  th_attr *label = th_loc_label(location);
  switch (th_loc_kind(location)) {
  case TH_LOC_UNKNOWN: th_print(printer, "unknown"); break;
  case TH_LOC_FILE: print_position(printer, th_loc_position(location)); break;
  case TH_LOC_NAME:
    th_print_string(printer, th_attr_text(label));
    if (th_loc_children(location).count)
      print_children(printer, location, "(", "", ')');
    break;
  case TH_LOC_CALL_SITE: print_children(printer, location, "callsite(", " at ", ')'); break;
  case TH_LOC_FUSED:
    th_print(printer, label ? "fused<" : "fused");
    if (label)
      th_print_attr(printer, label);
    print_children(printer, location, label ? ">[" : "[", ", ", ']');
    break;
  }
}

void th_print_trailing_loc(th_printer *printer, th_attr *location, bool is_of_argument) {
  if (!(printer->flags & TH_PRINT_LOCATIONS))
    return;
  if (printer->is_collecting) {
    th_aliases_visit(printer, location, !is_of_argument);
    return;
  }
  th_print(printer, " loc(");
  if (is_of_argument)
    print_location(printer, location);
  else
    print_inner_location(printer, location);
  th_print_char(printer, ')');
}

// ---- Attributes

void th_print_entry(th_printer *printer, th_named_attr entry) {
  th_print_key(printer, entry.name);
  if (!th_attr_is(entry.value, TH_ATTR_UNIT)) {
    th_print(printer, " = ");
    th_print_attr(printer, entry.value);
  }
}

static void print_array(th_printer *printer, th_attrs elements) {
  th_print_char(printer, '[');
  for (int i = 0; i < elements.count; i++) {
    th_print_comma(printer, i);
    th_print_short_attr(printer, elements.at[i]);
    th_print_flush_if_full(printer);
  }
  th_print_char(printer, ']');
}

static void print_dictionary(th_printer *printer, th_named_attrs entries) {
  th_print_char(printer, '{');
  for (int i = 0; i < entries.count; i++) {
    th_print_comma(printer, i);
    th_print_entry(printer, entries.at[i]);
  }
  th_print_char(printer, '}');
}

static void print_symbol_ref(th_printer *printer, th_attrs path) {
  for (int i = 0; i < path.count; i++) {
    th_print(printer, i ? "::" : "");
    th_print_symbol_name(printer, path.at[i]);
  }
}

static void print_dense_array(th_printer *printer, th_attr *array) {
  th_print(printer, "array<");
  th_print_type(printer, th_attr_type(array));
  th_print(printer, th_attr_count(array) ? ": " : "");
  th_print_array_elements(printer, array);
  th_print_char(printer, '>');
}

static void print_strided(th_printer *printer, th_attr *layout) {
  th_ints strides = th_attr_strides(layout);
  th_print(printer, "strided<[");
  for (int i = 0; i < strides.count; i++) {
    th_print_comma(printer, i);
    th_print_shape(printer, TH_INTS(strides.at[i]));
  }
  th_print_char(printer, ']');
  if (th_attr_offset(layout)) {
    th_print(printer, ", offset: ");
    th_print_shape(printer, TH_INTS(th_attr_offset(layout)));
  }
  th_print_char(printer, '>');
}

static void print_dialect_attr(th_printer *printer, th_attr *attr) {
  const th_attr_def *def = th_attr_definition(attr);
  th_print_char(printer, '#');
  th_print(printer, th_dialect_name(th_attr_dialect(attr)));
  th_print(printer, *def->name ? "." : "");
  th_print(printer, def->name);
  if (def->print)
    def->print(printer, attr);
}

// Writes all but the type that follows, and returns that if there is one. With `is_short` a type
// that the parser would assume does not count.
static th_type *print_up_to_type(th_printer *printer, th_attr *attr, bool is_short) {
  th_type *type = th_attr_type(attr);
  switch (th_attr_kind(attr)) {
  case TH_ATTR_INTEGER:
    th_print_number(printer, type, th_integer_to_bits(type, th_attr_integer(attr)));
    return th_type_is_int(type, 1) || (is_short && th_type_is_int(type, 64)) ? NULL : type;
  case TH_ATTR_FLOAT: {
    bool is_decimal = th_print_number(printer, type, th_attr_float_bits(attr));
    return is_short && is_decimal && th_type_is_float(type, TH_F64) ? NULL : type;
  }
  case TH_ATTR_DENSE: th_print_dense(printer, attr); return type;
  case TH_ATTR_OPAQUE: th_print_text(printer, th_attr_opaque_text(attr)); return type;
  case TH_ATTR_UNIT: th_print(printer, "unit"); break;
  case TH_ATTR_STRING: th_print_string(printer, th_attr_text(attr)); break;
  case TH_ATTR_TYPE: th_print_type(printer, type); break;
  case TH_ATTR_SYMBOL_REF: print_symbol_ref(printer, th_attr_symbol_path(attr)); break;
  case TH_ATTR_ARRAY: print_array(printer, th_attr_elements(attr)); break;
  case TH_ATTR_DICTIONARY: print_dictionary(printer, th_attr_entries(attr)); break;
  case TH_ATTR_DENSE_ARRAY: print_dense_array(printer, attr); break;
  case TH_ATTR_AFFINE_MAP: th_print_affine_map(printer, attr); break;
  case TH_ATTR_AFFINE_SET: th_print_affine_set(printer, attr); break;
  case TH_ATTR_STRIDED: print_strided(printer, attr); break;
  case TH_ATTR_DIALECT: print_dialect_attr(printer, attr); break;
  case TH_ATTR_LOCATION:
    th_print(printer, "loc(");
    print_location(printer, attr);
    th_print_char(printer, ')');
    break;
  }
  return NULL;
}

static void print_colon_type(th_printer *printer, th_type *type) {
  if (type) {
    th_print(printer, " : ");
    th_print_type(printer, type);
  }
}

void th_print_attr_in_full(th_printer *printer, th_attr *attr) {
  print_colon_type(printer, print_up_to_type(printer, attr, false));
}

void th_print_attr(th_printer *printer, th_attr *attr) {
  if (!th_aliases_print_use(printer, attr))
    th_print_attr_in_full(printer, attr);
}

void th_print_short_attr(th_printer *printer, th_attr *attr) {
  if (!th_aliases_print_use(printer, attr))
    print_colon_type(printer, print_up_to_type(printer, attr, true));
}

void th_print_untyped_attr(th_printer *printer, th_attr *attr) {
  if (!th_aliases_print_use(printer, attr))
    print_up_to_type(printer, attr, false);
}
