// The inside of the printer. It writes into a buffer, which it hands on whenever that is full.
#ifndef TINYHLO_TEXT_PRINTER_H
#define TINYHLO_TEXT_PRINTER_H

#include "ir/attr.h"
#include "ir/op.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

typedef struct th_alias th_alias;
typedef struct th_printed_name th_printed_name;

struct th_printer {
  th_context *context;
  th_arena arena;
  th_buffer out;
  th_writer *writer;
  void *writer_data;
  uint32_t flags;
  int64_t element_limit; // or negative
  int indentation;       // in levels
  const char *default_dialect;

  // In a first pass the printer writes nothing, and only notes the types and attributes it meets.
  bool is_collecting;
  th_map visits; // a th_alias for each of those
  TH_VECTOR(th_alias *) aliases;

  TH_VECTOR(th_printed_name *) names; // that hooks have suggested
  th_map block_labels;                // for regions of several blocks

  bool lists_resources;
  th_map resource_names;
  TH_VECTOR(th_attr *) resources;
};

static inline void th_print_char(th_printer *printer, char c) {
  th_buffer_add_char(&printer->out, c);
}
static inline void th_print_text(th_printer *printer, th_text text) {
  th_buffer_add_bytes(&printer->out, text.at, text.size);
}
static inline void th_print_comma(th_printer *printer, int64_t index) {
  if (index)
    th_buffer_add(&printer->out, ", ");
}

// ---- printer.c

void th_print_flush_if_full(th_printer *printer);
// How types and attributes appear in messages.
extern const th_describer th_print_describer;

// ---- print_type.c, print_attr.c and print_dense.c

// These two write the thing itself even if it has an alias.
void th_print_type_in_full(th_printer *printer, th_type *type);
void th_print_attr_in_full(th_printer *printer, th_attr *attr);
void th_print_functional_type(th_printer *printer, th_values inputs, th_values results);
// Leaves out the type of an i64 or f64.
void th_print_short_attr(th_printer *printer, th_attr *attr);
void th_print_string(th_printer *printer, th_text text);
// As it is if it is a keyword, else as a string.
void th_print_key(th_printer *printer, th_attr *string);
// `name = value`, or the name alone for a unit.
void th_print_entry(th_printer *printer, th_named_attr entry);
// ` loc(...)`, if locations are printed. An argument's comes before the aliases at the file's end.
void th_print_trailing_loc(th_printer *printer, th_attr *location, bool is_of_argument);
void th_print_affine_map(th_printer *printer, th_attr *map);
void th_print_affine_set(th_printer *printer, th_attr *set);

// Returns false if a float took hex.
bool th_print_number(th_printer *printer, th_type *type, uint64_t bits);
// Without the type.
void th_print_dense(th_printer *printer, th_attr *dense);
// With commas, and nothing around them.
void th_print_array_elements(th_printer *printer, th_attr *dense_array);
void th_print_resources(th_printer *printer);

// ---- print_op.c and print_format.c

void th_print_op(th_printer *printer, th_op *op);
// Like th_print_attr_dict, for the attributes that the definition lists, as ` <{...}>`.
void th_print_prop_dict(th_printer *printer, th_op *op, const char *elided);
void th_print_by_format(th_printer *printer, th_op *op);

// ---- value_names.c

// Names every value and block in and under `root`.
void th_names_assign(th_printer *printer, th_op *root);
// `%0:2 = `, or nothing.
void th_names_print_results(th_printer *printer, th_op *op);
// `  // pred: ^bb0`, or nothing.
void th_names_print_predecessors(th_printer *printer, th_block *block);

// ---- aliases.c

// Notes a type or attribute. An alias that `may_defer` at every visit is defined after the ops.
void th_aliases_visit(th_printer *printer, void *node, bool may_defer);
// Whether visiting the node, which may be NULL, would matter.
bool th_aliases_occur_in(th_printer *printer, void *node);
void th_aliases_number(th_printer *printer);
void th_aliases_print_definitions(th_printer *printer, bool deferred);
// Writes the node's alias if it has one. While collecting, notes the node and returns true.
bool th_aliases_print_use(th_printer *printer, void *node);

#endif
