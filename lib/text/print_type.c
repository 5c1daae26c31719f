// Writes types.
#include "ir/number.h"
#include "ir/type.h"
#include "support/ints.h"
#include "text/printer.h"

static void print_dimension(th_printer *printer, int64_t size) {
  if (size == TH_DYNAMIC)
    th_print_char(printer, '?');
  else
    th_buffer_add_int(&printer->out, size);
}

void th_print_shape(th_printer *printer, th_ints shape) {
  for (int i = 0; i < shape.count; i++) {
    if (i)
      th_print_char(printer, 'x');
    print_dimension(printer, shape.at[i]);
  }
}

static void print_shaped(th_printer *printer, const char *opening, th_type *type) {
  th_print(printer, opening);
  int rank = th_type_rank(type);
  if (rank < 0)
    th_print_char(printer, '*');
  th_print_shape(printer, th_type_shape(type));
  if (rank)
    th_print_char(printer, 'x');
  th_print_type(printer, th_type_element(type));
  if (th_type_layout(type)) {
    th_print(printer, ", ");
    th_print_attr(printer, th_type_layout(type));
  }
  if (th_type_memory_space(type)) {
    th_print(printer, ", ");
    th_print_short_attr(printer, th_type_memory_space(type));
  }
  th_print_char(printer, '>');
}

static void print_vector(th_printer *printer, th_type *type) {
  th_print(printer, "vector<");
  for (int i = 0; i < th_type_rank(type); i++) {
    bool is_scalable = th_ints_find(th_type_scalable_dims(type), i) >= 0;
    th_print(printer, is_scalable ? "[" : "");
    print_dimension(printer, th_type_dim(type, i));
    th_print(printer, is_scalable ? "]x" : "x");
  }
  th_print_type(printer, th_type_element(type));
  th_print_char(printer, '>');
}

static void print_enclosed(th_printer *printer, const char *opening, th_types types, char closing) {
  th_print(printer, opening);
  th_print_types(printer, types);
  th_print_char(printer, closing);
}

static void print_dialect_type(th_printer *printer, th_type *type) {
  const th_type_def *def = th_type_definition(type);
  th_print_char(printer, '!');
  th_print(printer, th_dialect_name(th_type_dialect(type)));
  th_print(printer, *def->name ? "." : "");
  th_print(printer, def->name);
  if (def->print)
    def->print(printer, type);
}

void th_print_type_in_full(th_printer *printer, th_type *type) {
  static const char *const integers[] = {
      [TH_SIGNLESS] = "i", [TH_SIGNED] = "si", [TH_UNSIGNED] = "ui"};
  switch (th_type_kind(type)) {
  case TH_TYPE_NONE: th_print(printer, "none"); break;
  case TH_TYPE_INDEX: th_buffer_add(&printer->out, "index"); break;
  case TH_TYPE_INTEGER:
    th_print(printer, integers[th_type_signedness(type)]);
    th_print_int(printer, th_type_width(type));
    break;
  case TH_TYPE_FLOAT: th_print(printer, th_float_infos[th_type_float_kind(type)].name); break;
  case TH_TYPE_COMPLEX:
    print_enclosed(printer, "complex<", TH_TYPES(th_type_complex_part(type)), '>');
    break;
  case TH_TYPE_TENSOR: print_shaped(printer, "tensor<", type); break;
  case TH_TYPE_MEMREF: print_shaped(printer, "memref<", type); break;
  case TH_TYPE_VECTOR: print_vector(printer, type); break;
  case TH_TYPE_TUPLE: print_enclosed(printer, "tuple<", th_type_tuple_elements(type), '>'); break;
  case TH_TYPE_FUNCTION:
    print_enclosed(printer, "(", th_type_inputs(type), ')');
    th_print(printer, " -> ");
    th_print_result_types(printer, th_type_results(type));
    break;
  case TH_TYPE_DIALECT: print_dialect_type(printer, type); break;
  case TH_TYPE_OPAQUE:
    th_print_char(printer, '!');
    th_print_text(printer, th_type_opaque_text(type));
    break;
  }
}

void th_print_type(th_printer *printer, th_type *type) {
  if (!th_aliases_print_use(printer, type))
    th_print_type_in_full(printer, type);
}

void th_print_types(th_printer *printer, th_types types) {
  for (int i = 0; i < types.count; i++) {
    th_print_comma(printer, i);
    th_print_type(printer, types.at[i]);
    th_print_flush_if_full(printer);
  }
}

void th_print_result_types(th_printer *printer, th_types types) {
  if (types.count == 1 && th_type_kind(types.at[0]) != TH_TYPE_FUNCTION)
    th_print_type(printer, types.at[0]);
  else
    print_enclosed(printer, "(", types, ')');
}

void th_print_value_types(th_printer *printer, th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_print_comma(printer, i);
    th_print_type(printer, values.at[i]->type);
  }
}

void th_print_functional_type(th_printer *printer, th_values inputs, th_values results) {
  th_print_char(printer, '(');
  th_print_value_types(printer, inputs);
  th_buffer_add(&printer->out, ") -> ");
  if (results.count == 1) {
    th_print_result_types(printer, TH_TYPES(results.at[0]->type));
  } else {
    th_print_char(printer, '(');
    th_print_value_types(printer, results);
    th_print_char(printer, ')');
  }
}

void th_print_signature(th_printer *printer, th_op *op) {
  th_print_functional_type(printer, th_op_operands(op), th_op_results(op));
}
