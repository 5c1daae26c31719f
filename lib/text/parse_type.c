// Reads types. A program spells the same few over and over, so a small cache maps spellings to
// them.
#include "ir/number.h"
#include "ir/type.h"
#include "support/ints.h"
#include "text/characters.h"
#include "text/parser.h"

enum { WIDEST_INTEGER = (1 << 24) - 1 };

// ---- Shapes

static bool peek_dimension(th_parser *parser) {
  return th_lex_peek(parser) == '?' || th_is_digit(th_lex_peek(parser));
}

// dimension ::= digit+ | `?`
static bool parse_dimension(th_parser *parser, th_dims *shape) {
  const char *at = parser->at;
  if (!peek_dimension(parser))
    return th_lex_expected(parser, "a dimension");
  if (shape->count == TH_MAX_RANK)
    return th_lex_fail(parser, at, "the rank is above the limit of %d", TH_MAX_RANK);
  int64_t size = 0;
  for (; th_is_digit(th_lex_char_at(parser, at)); at++)
    if (!th_checked_multiply(size, 10, &size) || !th_checked_add(size, *at - '0', &size))
      return th_lex_fail(parser, parser->at, "the dimension does not fit in i64");
  bool is_dynamic = at == parser->at;
  th_dims_add(shape, is_dynamic ? TH_DYNAMIC : size);
  th_lex_advance(parser, at + is_dynamic);
  return true;
}

static bool parse_shape(th_parser *parser, bool before_type, th_dims *shape) {
  shape->count = 0;
  if (before_type)
    while (peek_dimension(parser) && parse_dimension(parser, shape))
      th_lex_expect(parser, 'x');
  else
    while (parse_dimension(parser, shape) && th_lex_accept(parser, 'x'))
      continue;
  return !parser->has_failed;
}

th_attr *th_parse_shape(th_parser *parser, bool before_type) {
  th_dims shape;
  return parse_shape(parser, before_type, &shape)
             ? th_attr_get_ints(parser->context, th_dims_ints(&shape))
             : NULL;
}

// ---- Containers. Each function starts after the `<` and stops before the `>`.

#define KIND(name) (1u << TH_TYPE_##name)
enum {
  NUMBERS = KIND(INTEGER) | KIND(FLOAT),
  VECTOR_ELEMENTS = NUMBERS | KIND(INDEX),
  TENSOR_ELEMENTS = VECTOR_ELEMENTS | KIND(COMPLEX) | KIND(VECTOR) | KIND(DIALECT) | KIND(OPAQUE),
  MEMREF_ELEMENTS = TENSOR_ELEMENTS | KIND(MEMREF),
};

static th_type *parse_element(th_parser *parser, unsigned kinds, const char *container) {
  const char *at = parser->at;
  th_type *element = th_parse_type(parser);
  if (element && !(kinds >> th_type_kind(element) & 1))
    return th_lex_fail(parser, at, "%s cannot hold %s", container, th_type_str(element));
  return element;
}

// Stores a count of -1 for `*x`.
static bool parse_shape_or_star(th_parser *parser, th_dims *shape) {
  shape->count = -1;
  return th_lex_accept(parser, '*') ? th_lex_expect(parser, 'x') : parse_shape(parser, true, shape);
}

// tensor ::= shape type (`,` encoding)? | `*x` type
static th_type *parse_tensor(th_parser *parser) {
  th_dims shape;
  parse_shape_or_star(parser, &shape);
  th_type *element = parse_element(parser, TENSOR_ELEMENTS, "a tensor");
  if (!element)
    return NULL;
  if (shape.count < 0)
    return th_type_get_unranked_tensor(element);
  th_attr *encoding = th_lex_accept(parser, ',') ? th_parse_attr(parser) : NULL;
  const th_attr_def *def = th_attr_definition(encoding);
  int64_t errors = parser->context->error_count;
  if (def && def->fits_shape && !def->fits_shape(parser, encoding, th_dims_ints(&shape)))
    return th_lex_abandon(parser, errors);
  return th_type_get_encoded_tensor(th_dims_ints(&shape), element, encoding);
}

// The rank that a layout is for, or -1 if the attribute is no layout.
static int layout_rank(th_attr *attr) {
  if (th_attr_is(attr, TH_ATTR_STRIDED))
    return th_attr_strides(attr).count;
  return th_attr_is(attr, TH_ATTR_AFFINE_MAP) ? th_affine_map_dims(attr) : -1;
}

// memref ::= (shape | `*x`) type (`,` layout)? (`,` memory-space)?
static th_type *parse_memref(th_parser *parser) {
  th_dims shape;
  parse_shape_or_star(parser, &shape);
  th_type *element = parse_element(parser, MEMREF_ELEMENTS, "a memref");
  th_attr *layout = NULL, *space = NULL;
  while (!space && th_lex_accept(parser, ',')) {
    const char *at = parser->at;
    th_attr *attr = th_parse_attr(parser);
    int rank = layout_rank(attr);
    if (rank >= 0 && (layout || shape.count < 0))
      return th_lex_fail(parser, at, "expected a memory space, but found a layout");
    if (rank >= 0 && rank != shape.count)
      return th_lex_fail(parser, at, "the layout is for rank %d, but the memref has rank %d", rank,
                         shape.count);
    *(rank < 0 ? &space : &layout) = attr;
  }
  if (!element)
    return NULL;
  return shape.count < 0 ? th_type_get_unranked_memref(element, space)
                         : th_type_get_memref(th_dims_ints(&shape), element, layout, space);
}

// vector ::= ((dimension | `[` dimension `]`) `x`)* type
static th_type *parse_vector(th_parser *parser) {
  const char *at = parser->at;
  th_dims shape = {.count = 0}, scalable = {.count = 0};
  while (peek_dimension(parser) || th_lex_peek(parser) == '[') {
    bool is_scalable = th_lex_accept(parser, '[');
    if (!parse_dimension(parser, &shape) || (is_scalable && !th_lex_expect(parser, ']')) ||
        !th_lex_expect(parser, 'x'))
      return NULL;
    if (is_scalable)
      th_dims_add(&scalable, shape.count - 1);
  }
  for (int i = 0; i < shape.count; i++)
    if (shape.at[i] <= 0)
      return th_lex_fail(parser, at, "a vector's dimensions must be positive constants");
  th_type *element = parse_element(parser, VECTOR_ELEMENTS, "a vector");
  return element
             ? th_type_get_scalable_vector(th_dims_ints(&shape), element, th_dims_ints(&scalable))
             : NULL;
}

static th_type *parse_complex(th_parser *parser) {
  th_type *part = parse_element(parser, NUMBERS, "a complex number");
  return part ? th_type_get_complex(part) : NULL;
}

static bool push_type(th_parser *parser) {
  th_type *type = th_parse_type(parser);
  if (type)
    TH_PUSH(&parser->arena, &parser->types, type);
  return type;
}

static bool push_types(th_parser *parser) {
  while (push_type(parser) && th_lex_accept(parser, ','))
    continue;
  return !parser->has_failed;
}

static th_type *parse_tuple(th_parser *parser) {
  int first = parser->types.count;
  if (th_lex_peek(parser) != '>' && !push_types(parser))
    return NULL;
  return th_type_get_tuple(parser->context, TH_POP_RUN(th_types, &parser->types, first));
}

typedef th_type *container_parser(th_parser *parser);

static container_parser *find_container(th_text keyword) {
  static const struct {
    const char *keyword;
    container_parser *parse;
  } containers[] = {{"tensor", parse_tensor},
                    {"memref", parse_memref},
                    {"complex", parse_complex},
                    {"tuple", parse_tuple},
                    {"vector", parse_vector}};
  for (int i = 0; i < TH_COUNT(containers); i++)
    if (th_text_is(keyword, containers[i].keyword))
      return containers[i].parse;
  return NULL;
}

// ---- Scalars. These return NULL, without failing, for a keyword that is something else.

// integer ::= (`i` | `si` | `ui`) digit+
static th_type *integer_named(th_context *context, th_text keyword) {
  const char *at = keyword.at, *end = at + keyword.size;
  th_signedness signedness = *at == 's' ? TH_SIGNED : *at == 'u' ? TH_UNSIGNED : TH_SIGNLESS;
  at += signedness != TH_SIGNLESS;
  if (end - at < 2 || *at++ != 'i')
    return NULL;
  int width = 0;
  for (; at < end; at++)
    if (!th_is_digit(*at) || (width = 10 * width + (*at - '0')) > WIDEST_INTEGER)
      return NULL;
  return th_type_get_integer(context, width, signedness);
}

static th_type *scalar_named(th_context *context, th_text keyword) {
  if (th_text_is(keyword, "index"))
    return th_type_get_index(context);
  if (th_text_is(keyword, "none"))
    return th_type_get_none(context);
  th_type *integer = keyword.size ? integer_named(context, keyword) : NULL;
  for (int kind = 0; !integer && kind < TH_FLOAT_KINDS; kind++)
    if (th_text_is(keyword, th_float_infos[kind].name))
      return th_type_get_float(context, kind);
  return integer;
}

// ---- Any type

bool th_parse_peek_type(th_parser *parser) {
  th_text keyword = th_lex_peek_keyword(parser);
  return th_lex_peek(parser) == '!' || th_lex_peek(parser) == '(' || find_container(keyword) ||
         scalar_named(parser->context, keyword);
}

static th_type *parse_uncached(th_parser *parser, th_text keyword) {
  if (th_lex_peek(parser) == '!')
    return th_parse_extended(parser, '!');
  if (th_lex_peek(parser) == '(')
    return th_parse_function_type(parser);
  container_parser *parse_contents = find_container(keyword);
  th_type *type = parse_contents ? NULL : scalar_named(parser->context, keyword);
  if (!parse_contents && !type)
    return th_lex_expected(parser, "a type");
  th_lex_advance(parser, keyword.at + keyword.size);
  if (parse_contents && th_lex_expect(parser, '<')) {
    type = parse_contents(parser);
    th_lex_expect(parser, '>');
  }
  return type;
}

// The keyword, and what follows it up to a nearby `>` if it is a container's.
static th_text likely_spelling(th_parser *parser, th_text keyword) {
  enum { LONGEST = 64 };
  const char *after = keyword.at + keyword.size;
  if (th_lex_char_at(parser, after) != '<')
    return keyword;
  const char *close = memchr(after, '>', (size_t)th_min(parser->end - after, LONGEST));
  return (th_text){keyword.at, close ? (size_t)(close + 1 - keyword.at) : 0};
}

th_type *th_parse_type(th_parser *parser) {
  th_text keyword = th_lex_peek_keyword(parser), spelling = likely_spelling(parser, keyword);
  size_t slot = th_hash_bytes(0, spelling.at, spelling.size) % TH_TYPE_CACHE_SIZE;
  th_text cached = parser->recent_types[slot].spelling;
  if (cached.size && th_lex_spelled_alike(cached, spelling)) {
    th_lex_advance(parser, spelling.at + spelling.size);
    return parser->recent_types[slot].type;
  }

  size_t expanded_size = parser->expanded_size;
  th_type *type = th_lex_descend(parser) ? parse_uncached(parser, keyword) : NULL;
  type = th_lex_ascend(parser, type);
  // Each use of an alias has to be counted.
  if (type && parser->last_end == spelling.at + spelling.size &&
      parser->expanded_size == expanded_size) {
    parser->recent_types[slot].spelling = spelling;
    parser->recent_types[slot].type = type;
  }
  return type;
}

// ---- Lists and functions

bool th_parse_push_input_types(th_parser *parser) {
  th_lex_expect(parser, '(');
  for (int i = 0; th_parse_more(parser, i, ")"); i++)
    push_type(parser);
  return !parser->has_failed;
}

bool th_parse_push_result_types(th_parser *parser) {
  return th_lex_peek(parser) == '(' ? th_parse_push_input_types(parser) : push_type(parser);
}

static th_types parse_run(th_parser *parser, bool (*push)(th_parser *)) {
  int first = parser->types.count;
  if (!push(parser))
    return (th_types){0};
  th_types types = TH_POP_RUN(th_types, &parser->types, first);
  return th_type_tuple_elements(th_type_get_tuple(parser->context, types));
}

th_types th_parse_types(th_parser *parser) { return parse_run(parser, push_types); }

th_types th_parse_result_types(th_parser *parser) {
  return parse_run(parser, th_parse_push_result_types);
}

// function-type ::= `(` types `)` `->` (type | `(` types `)`)
th_type *th_parse_function_type(th_parser *parser) {
  th_types inputs = parse_run(parser, th_parse_push_input_types);
  th_parse_token(parser, "->");
  th_types results = th_parse_result_types(parser);
  return parser->has_failed ? NULL : th_type_get_function(parser->context, inputs, results);
}
