// From source text to IR, by recursive descent. Every value starts as a signal of unknown length.
#include "ripple.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 256, MOST_DEPTH = 100 };

typedef struct {
  th_tool *tool;
  th_context *context;
  th_builder *builder;
  th_op *module;
  th_type *signal;
  const char *start, *at;
  th_attr *parameters[MOST_ITEMS]; // of the function that is being read
  int parameter_count, depth;
} reader;

// Skips blanks and comments, and says where the next token is.
static th_attr *here(reader *r) {
  while (isspace((unsigned char)*r->at) || *r->at == '#')
    r->at += *r->at == '#' ? strcspn(r->at, "\r\n") : 1;
  return th_tool_loc(r->tool, (size_t)(r->at - r->start));
}

static bool accept(reader *r, char token) { return here(r) && *r->at == token && r->at++; }

static bool expect(reader *r, char token) {
  return accept(r, token) || th_error(here(r), "expected '%c'", token);
}

static th_attr *read_name(reader *r) {
  th_attr *location = here(r);
  const char *start = r->at;
  while (isalnum((unsigned char)*r->at) || *r->at == '_')
    r->at++;
  if (r->at == start)
    th_error(location, "expected a name");
  return r->at == start ? NULL : th_attr_get_text(r->context, (th_text){start, r->at - start});
}

static bool is(th_attr *name, const char *word) { return strcmp(th_attr_string(name), word) == 0; }

// Reads the comma before item `count` of a list.
static bool more(reader *r, int count) {
  return !count || (accept(r, ',') && (count < MOST_ITEMS || th_error(here(r), "too many items")));
}

static int kind_of_call(th_attr *name) {
  return is(name, "reverse") ? REVERSE : is(name, "slide") ? SLIDE : TH_FUNC_CALL;
}

// From here on, a function that fails reports why and gives NULL or false.
static th_value *build(reader *r, th_attr *location, int kind, th_values operands,
                       th_named_attr attr) {
  th_builder_set_loc(r->builder, location);
  return TH_BUILD(r->builder, .kind = kind, .operands = operands, .results = TH_TYPES(r->signal),
                  .attrs = TH_NAMED_ATTRS(attr));
}

static th_value *read_literal(reader *r, th_attr *location) {
  bool is_list = accept(r, '[');
  double samples[MOST_ITEMS];
  int count = 0;
  for (char *end; is_list ? more(r, count) : !count; r->at = end) {
    th_attr *sample = here(r);
    samples[count++] = strtod(r->at, &end);
    if (end == r->at)
      return th_error(sample, "expected a number"), NULL;
  }
  if (is_list && !expect(r, ']'))
    return NULL;
  th_attr *value = th_attr_get_dense_array(th_type_get_float(r->context, TH_F64), samples, count);
  return build(r, location, LITERAL, (th_values){0}, th_named("value", value));
}

static th_value *read_sum(reader *r);

// The verifier will say if a function is unknown, or gets the wrong number of arguments.
static th_value *read_call(reader *r, th_attr *location, th_attr *name) {
  th_value *values[MOST_ITEMS];
  th_values arguments = {values, 0};
  while (more(r, arguments.count))
    if (!(values[arguments.count++] = read_sum(r)))
      return NULL;
  if (!expect(r, ')'))
    return NULL;
  int kind = kind_of_call(name);
  th_attr *callee = kind == TH_FUNC_CALL ? th_attr_get_symbol_ref(TH_ATTRS(name)) : NULL;
  return build(r, location, kind, arguments, th_named("callee", callee));
}

static th_value *read_atom(reader *r) {
  th_attr *location = here(r);
  if (accept(r, '(')) {
    th_value *inner = read_sum(r);
    return inner && expect(r, ')') ? inner : NULL;
  }
  if (!isalpha((unsigned char)*r->at))
    return read_literal(r, location);
  th_attr *name = read_name(r);
  if (accept(r, '('))
    return read_call(r, location, name);
  for (int i = 0; i < r->parameter_count; i++)
    if (r->parameters[i] == name) // equal strings are one attribute
      return th_block_argument(th_builder_place(r->builder).block, i);
  return th_error(location, "nothing is called '%s'", th_attr_string(name)), NULL;
}

// Operators that bind equally tightly, from left to right. Each of `tokens` has one of `kinds`.
static th_value *read_chain(reader *r, const char *tokens, int *kinds, th_value *read(reader *)) {
  th_value *lhs = read(r);
  for (th_attr *location; lhs && (location = here(r)) && *r->at && strchr(tokens, *r->at);) {
    int kind = kinds[strchr(tokens, *r->at++) - tokens];
    th_value *rhs = read(r);
    lhs = rhs ? build(r, location, kind, TH_VALUES(lhs, rhs), (th_named_attr){0}) : NULL;
  }
  return lhs;
}

static th_value *read_term(reader *r) { return read_chain(r, "*", (int[]){MULTIPLY}, read_atom); }

static th_value *read_sum(reader *r) {
  if (++r->depth > MOST_DEPTH)
    return th_error(here(r), "this is nested too deeply"), NULL;
  th_value *sum = read_chain(r, "+", (int[]){ADD}, read_term);
  r->depth--;
  return sum;
}

static bool read_def(reader *r) {
  th_attr *name = read_name(r);
  th_type *types[MOST_ITEMS];
  if (!name || !expect(r, '('))
    return false;
  if (kind_of_call(name) != TH_FUNC_CALL)
    return th_error(th_builder_loc(r->builder), "'%s' is built in", th_attr_string(name));
  for (; more(r, r->parameter_count); types[r->parameter_count++] = r->signal)
    if (!(r->parameters[r->parameter_count] = read_name(r)))
      return false;
  th_op *function = th_func_create(r->builder, r->module, th_attr_string(name),
                                   (th_types){types, r->parameter_count});
  th_op_set_attr(function, "sym_visibility", th_attr_get_string(r->context, "private"));
  th_value *result = expect(r, ')') && expect(r, '=') ? read_sum(r) : NULL;
  r->parameter_count = 0;
  return result && th_func_return(r->builder, TH_VALUES(result));
}

static bool read_statement(reader *r) {
  th_attr *location = here(r), *word = read_name(r);
  th_builder_set_loc(r->builder, location);
  if (word && is(word, "def"))
    return read_def(r);
  if (!word || !is(word, "print"))
    return word && th_error(location, "expected 'def' or 'print'");
  th_value *value = read_sum(r);
  return value && TH_BUILD_OP(r->builder, .kind = PRINT, .operands = TH_VALUES(value));
}

th_op *ripple_read(th_tool *tool) {
  th_context *context = th_tool_context(tool);
  th_text text = th_tool_text(tool);
  reader r = {tool,
              context,
              th_builder_create(context),
              th_module_create(context),
              .signal = ripple_signal(context, TH_DYNAMIC),
              .start = text.at,
              .at = text.at};
  th_block *body = th_op_body(th_func_create(r.builder, r.module, "main", (th_types){0}), 0);
  bool is_fine = true;
  while (is_fine && here(&r) && r.at < text.at + text.size) {
    is_fine = read_statement(&r);
    th_builder_set_place(r.builder, th_at_end(body));
  }
  is_fine = is_fine && th_func_return(r.builder, (th_values){0}) && th_op_verify(r.module);
  th_builder_destroy(r.builder);
  return is_fine ? r.module : NULL;
}
