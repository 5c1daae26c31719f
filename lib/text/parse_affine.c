// Reads affine maps and sets: as attributes, whose dimensions and symbols are declared first, and
// applied to values, where each new %name is the next dimension or symbol.
#include "text/characters.h"
#include "text/parser.h"

// While a map is read, its operands are in these groups, which no hook uses.
enum { DIMS = -2, SYMBOLS = -3 };

typedef struct {
  th_parser *parser;
  bool takes_values;
  int dims, symbols;
  // In a list of groups, one value may be a dimension of one group and a symbol of another.
  bool has_groups;
  th_map variables[2]; // the dimension and the symbol of each spelling
} map_reader;

static th_affine *parse_sum(map_reader *map);

static th_affine *declare(map_reader *map, th_name *name, bool is_symbol) {
  th_context *context = map->parser->context;
  name->affine_map = map->parser->affine_maps;
  return name->affine = is_symbol ? th_affine_get_symbol(context, map->symbols++)
                                  : th_affine_get_dim(context, map->dims++);
}

static bool is_declared(th_parser *parser, th_name *name) {
  return name->affine_map == parser->affine_maps;
}

// value ::= %name | `symbol(` %name `)`
static th_affine *parse_value(map_reader *map) {
  th_parser *parser = map->parser;
  bool is_symbol = th_parse_optional(parser, "symbol") && th_lex_expect(parser, '(');
  th_pending_operand operand = {.type = th_type_get_index(parser->context),
                                .group = is_symbol ? SYMBOLS : DIMS};
  if (!th_parse_use(parser, &operand))
    return NULL;
  th_name *spelling = th_lex_intern(parser, (th_text){operand.at, parser->last_end - operand.at});
  if (is_symbol && !th_lex_expect(parser, ')'))
    return NULL;
  th_affine *known = map->has_groups ? th_map_get(&map->variables[is_symbol], spelling)
                     : is_declared(parser, spelling) ? spelling->affine
                                                     : NULL;
  if (known)
    return known;
  TH_PUSH(&parser->arena, &parser->operands, operand);
  th_affine *variable = declare(map, spelling, is_symbol);
  if (map->has_groups)
    th_map_put(&parser->arena, &map->variables[is_symbol], spelling, variable);
  return variable;
}

static th_affine *parse_declared(th_parser *parser) {
  if (!th_starts_keyword(th_lex_peek(parser)))
    return th_lex_expected(parser, "an affine expression");
  th_text keyword = th_parse_keyword(parser);
  th_name *name = th_lex_intern(parser, keyword);
  if (is_declared(parser, name))
    return name->affine;
  return th_lex_fail(parser, keyword.at, "'%.*s' is not a dimension or symbol of this map",
                     (int)keyword.size, keyword.at);
}

static th_affine *combine(th_parser *parser, th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  if (!lhs || !rhs || !th_lex_descend(parser))
    return NULL;
  return th_lex_ascend(parser, th_affine_get_binary(kind, lhs, rhs));
}

static th_affine *negate(th_parser *parser, th_affine *expr) {
  return combine(parser, TH_AFFINE_MUL, expr, th_affine_get_constant(parser->context, -1));
}

// factor ::= integer | `-` factor | `(` sum `)` | name
static th_affine *parse_factor(map_reader *map) {
  th_parser *parser = map->parser;
  th_affine *factor;
  int64_t value;
  if (!th_lex_descend(parser))
    return NULL;
  if (th_parse_peek_int(parser)) {
    th_parse_int(parser, &value);
    factor = th_affine_get_constant(parser->context, value);
  } else if (th_lex_accept(parser, '-')) {
    factor = negate(parser, parse_factor(map));
  } else if (th_lex_accept(parser, '(')) {
    factor = parse_sum(map);
    th_lex_expect(parser, ')');
  } else {
    factor = map->takes_values ? parse_value(map) : parse_declared(parser);
  }
  return th_lex_ascend(parser, factor);
}

// TH_AFFINE_ADD if no such operator is next.
static th_affine_class parse_product_operator(th_parser *parser) {
  return th_lex_accept(parser, '*')              ? TH_AFFINE_MUL
         : th_parse_optional(parser, "floordiv") ? TH_AFFINE_FLOOR_DIV
         : th_parse_optional(parser, "ceildiv")  ? TH_AFFINE_CEIL_DIV
         : th_parse_optional(parser, "mod")      ? TH_AFFINE_MOD
                                                 : TH_AFFINE_ADD;
}

// product ::= factor ((`*` | `floordiv` | `ceildiv` | `mod`) factor)*
static th_affine *parse_product(map_reader *map) {
  th_parser *parser = map->parser;
  th_affine *product = parse_factor(map);
  while (product) {
    const char *at = parser->at;
    th_affine_class kind = parse_product_operator(parser);
    if (kind == TH_AFFINE_ADD)
      break;
    th_affine *rhs = parse_factor(map);
    if (rhs && !th_affine_is_symbolic(rhs) &&
        (kind != TH_AFFINE_MUL || !th_affine_is_symbolic(product)))
      return th_lex_fail(parser, at, "non-affine expression: %s must be constant or symbolic",
                         kind == TH_AFFINE_MUL ? "one of the factors" : "the divisor");
    product = combine(parser, kind, product, rhs);
  }
  return product;
}

// sum ::= product ((`+` | `-`) product)*
static th_affine *parse_sum(map_reader *map) {
  th_parser *parser = map->parser;
  th_affine *sum = parse_product(map);
  while (sum) {
    bool subtracts = th_lex_accept(parser, '-');
    if (!subtracts && !th_lex_accept(parser, '+'))
      break;
    th_affine *term = parse_product(map);
    sum = combine(parser, TH_AFFINE_ADD, sum, subtracts ? negate(parser, term) : term);
  }
  return sum;
}

static void push_sum(map_reader *map) {
  th_affine *sum = parse_sum(map);
  TH_PUSH(&map->parser->arena, &map->parser->affines, sum);
}

static th_attr *pop_map(map_reader *map, int first) {
  th_parser *parser = map->parser;
  th_affines results = TH_POP_RUN(th_affines, &parser->affines, first);
  return parser->has_failed
             ? NULL
             : th_attr_get_affine_map(parser->context, map->dims, map->symbols, results);
}

static th_attr *parse_results(map_reader *map, const char *close) {
  int first = map->parser->affines.count;
  for (int i = 0; th_parse_more(map->parser, i, close); i++)
    push_sum(map);
  return pop_map(map, first);
}

static void parse_declarations(map_reader *map, const char *close, bool are_symbols) {
  th_parser *parser = map->parser;
  for (int i = 0; th_parse_more(parser, i, close); i++) {
    th_text keyword = th_parse_keyword(parser);
    if (!keyword.at)
      return;
    th_name *name = th_lex_intern(parser, keyword);
    if (is_declared(parser, name))
      th_lex_fail(parser, keyword.at, "'%.*s' is declared twice", (int)keyword.size, keyword.at);
    declare(map, name, are_symbols);
  }
}

// inputs ::= keyword `<(` name,* `)` (`[` name,* `]`)?
static map_reader parse_inputs(th_parser *parser) {
  map_reader map = {.parser = parser};
  parser->affine_maps++;
  th_parse_keyword(parser);
  th_lex_expect(parser, '<');
  th_lex_expect(parser, '(');
  parse_declarations(&map, ")", false);
  if (th_lex_accept(parser, '['))
    parse_declarations(&map, "]", true);
  return map;
}

// affine-map ::= inputs `-> (` sum,* `)>`
th_attr *th_parse_affine_map(th_parser *parser) {
  map_reader map = parse_inputs(parser);
  th_parse_token(parser, "->");
  th_lex_expect(parser, '(');
  th_attr *attr = parse_results(&map, ")");
  return th_lex_expect(parser, '>') ? attr : NULL;
}

// constraint ::= sum (`>=` | `<=` | `==`) sum
static th_affine *parse_constraint(map_reader *map, bool *is_equality) {
  th_parser *parser = map->parser;
  th_affine *lhs = parse_sum(map);
  char relation = th_lex_peek(parser);
  if (relation != '>' && relation != '<' && relation != '=')
    return th_lex_expected(parser, "'>=', '<=' or '=='");
  th_lex_accept(parser, relation);
  th_lex_expect(parser, '=');
  th_affine *rhs = parse_sum(map);
  *is_equality = relation == '=';
  return relation == '<' ? combine(parser, TH_AFFINE_ADD, rhs, negate(parser, lhs))
                         : combine(parser, TH_AFFINE_ADD, lhs, negate(parser, rhs));
}

// affine-set ::= inputs `: (` constraint,* `)>`
th_attr *th_parse_affine_set(th_parser *parser) {
  map_reader map = parse_inputs(parser);
  th_lex_expect(parser, ':');
  th_lex_expect(parser, '(');
  int first = parser->affines.count;
  TH_VECTOR(bool) equalities = {0};
  while (th_parse_more(parser, equalities.count, ")")) {
    bool is_equality = false;
    th_affine *constraint = parse_constraint(&map, &is_equality);
    TH_PUSH(&parser->arena, &parser->affines, constraint);
    TH_PUSH(&parser->arena, &equalities, is_equality);
  }
  // MLIR spells the set of all points `0 == 0`.
  if (!equalities.count) {
    TH_PUSH(&parser->arena, &parser->affines, th_affine_get_constant(parser->context, 0));
    TH_PUSH(&parser->arena, &equalities, true);
  }
  th_attr *constraints = pop_map(&map, first);
  return th_lex_expect(parser, '>') ? th_attr_get_affine_set(constraints, equalities.at) : NULL;
}

// Gives the operands from `first` on to `group`. The symbols go behind the dimensions: they are
// copied to the top, and the gaps closed.
static void sort_operands(th_parser *parser, int first, int group) {
  for (int i = first, end = parser->operands.count; i < end; i++) {
    th_pending_operand operand = parser->operands.at[i];
    operand.group = group;
    if (parser->operands.at[i].group == SYMBOLS)
      TH_PUSH(&parser->arena, &parser->operands, operand);
    else
      parser->operands.at[i] = operand;
  }
  int kept = first;
  for (int i = first; i < parser->operands.count; i++)
    if (parser->operands.at[i].group != SYMBOLS)
      parser->operands.at[kept++] = parser->operands.at[i];
  parser->operands.count = kept;
}

th_attr *th_parse_affine_operands(th_parser *parser, int group, const char *close) {
  int first = parser->operands.count;
  parser->affine_maps++;
  th_attr *map = parse_results(&(map_reader){.parser = parser, .takes_values = true}, close);
  sort_operands(parser, first, group);
  return map;
}

// groups ::= (sum | keyword `(` sum,* `)`),* `)`
th_attr *th_parse_affine_groups(th_parser *parser, int group, const char *keyword, th_ints *sizes) {
  map_reader map = {.parser = parser, .takes_values = true, .has_groups = true};
  int first_operand = parser->operands.count, first = parser->affines.count;
  TH_VECTOR(int64_t) counts = {0};
  while (th_parse_more(parser, counts.count, ")")) {
    int start = parser->affines.count;
    if (th_parse_optional(parser, keyword) && th_lex_expect(parser, '('))
      for (int i = 0; th_parse_more(parser, i, ")"); i++)
        push_sum(&map);
    else
      push_sum(&map);
    TH_PUSH(&parser->arena, &counts, parser->affines.count - start);
  }
  *sizes = (th_ints){counts.at, counts.count};
  sort_operands(parser, first_operand, group);
  return pop_map(&map, first);
}
