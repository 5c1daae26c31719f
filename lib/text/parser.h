// The inside of the parser. It descends recursively and has no tokens: a cursor always rests on the
// first character of what comes next. The first error moves the cursor to the end of the text, so
// every later step fails too, and quietly.
#ifndef TINYHLO_TEXT_PARSER_H
#define TINYHLO_TEXT_PARSER_H

#include "ir/attr.h"
#include "ir/op.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// What a %name stands for: the results of an op, or one argument.
typedef struct th_binding {
  th_value *const *values;
  int count;      // 0 if the name is not defined
  int isolation;  // how many isolated regions lay around the definition
  const char *at; // where that was
  struct th_binding *shadowed;
} th_binding;

// Each spelling of a name has one of these. Its first character tells which part applies.
typedef struct {
  th_text text;
  union {
    struct {
      th_binding binding;
      struct th_forward_use *forward_uses;
    };
    struct {
      void *aliased;        // a type or an attribute
      size_t expanded_size; // the length of its text if that used no aliases
    };
    th_op_info *op_info; // of a name with a dialect
    struct {
      th_text blob;     // the digits of a resource
      th_attr *decoded; // as it was last used
    };
  };
  th_affine *affine; // what it means in the affine map numbered `affine_map`
  size_t affine_map;
} th_name;

// `%name#number`, which is looked up once all of its op has been read.
typedef struct {
  th_name *name;
  const char *at;
  th_type *type; // or NULL
  int number, group;
} th_pending_operand;

// A location in the text. One that names an alias defined further down has `alias` instead, and an
// op that names none has neither.
typedef struct {
  th_attr *location;
  th_name *alias;
  const char *at;
} th_written_loc;

typedef struct {
  th_name *name;
  const char *at;
  th_type *type; // or NULL
  th_written_loc location;
  int group;
} th_pending_argument;

typedef struct {
  th_type *type;
  int group;
} th_pending_result;

// The op being read. Its parts lie on the parser's stacks, from these positions up.
typedef struct {
  th_op *op;
  int first_operand, first_result, first_argument;
  int used_arguments; // those of its latest region, which lie below `first_argument`
} th_pending_op;

// `%name` or `%name:count`, before the `=`.
typedef struct {
  th_name *name;
  const char *at;
  int count;
} th_result_name;

typedef struct {
  th_attr **slot;
  th_written_loc written;
} th_deferred_loc;

enum { TH_TYPE_CACHE_SIZE = 128 };

struct th_parser {
  th_context *context;
  th_arena arena;
  th_buffer scratch;
  const char *start, *at, *end;
  const char *last_end; // of the token before the cursor
  bool has_failed;
  int depth;

  int file, first_line;
  struct {
    const char *at;
    int line, column;
  } counted; // the latest place whose position was worked out

  th_set names;
  size_t expanded_size; // what the aliases used so far in this definition stand for
  size_t affine_maps;   // how many have been read
  bool has_read_resources;
  TH_VECTOR(th_deferred_loc) deferred_locs;
  struct {
    th_text spelling;
    th_type *type;
  } recent_types[TH_TYPE_CACHE_SIZE];

  struct th_scope *scope;
  int isolation;
  TH_VECTOR(th_name *) defined;
  TH_VECTOR(struct th_forward_use *) forward_uses;

  // Stacks: whoever pushes a list pops it again.
  th_pending_op pending;
  TH_VECTOR(th_pending_operand) operands;
  TH_VECTOR(th_pending_result) results;
  TH_VECTOR(th_pending_argument) arguments;
  TH_VECTOR(th_result_name) result_names;
  TH_VECTOR(th_value *) values;
  TH_VECTOR(th_type *) types;
  TH_VECTOR(th_attr *) attrs;
  TH_VECTOR(th_named_attr) entries;
  TH_VECTOR(th_affine *) affines;
};

// The run of what has been pushed on a stack since it held `first` items, which this pops. It is
// good until the next push.
#define TH_POP_RUN(run, stack, first)                                                              \
  ((run){(stack)->at ? (stack)->at + (first) : NULL, th_pop_to(&(stack)->count, first)})

static inline int th_pop_to(int *count, int first) {
  int popped = *count - first;
  *count = first;
  return popped;
}

// ---- lexer.c

static inline char th_lex_char_at(th_parser *parser, const char *at) {
  return at < parser->end ? *at : '\0';
}
static inline char th_lex_peek(th_parser *parser) { return th_lex_char_at(parser, parser->at); }

// For texts so short that a call to memcmp would cost more than the comparison.
static inline bool th_lex_spelled_alike(th_text a, th_text b) {
  size_t same = 0;
  while (a.size == b.size && same < a.size && a.at[same] == b.at[same])
    same++;
  return same == a.size && same == b.size;
}

// Ends a token before `at`, and moves on to the next.
void th_lex_advance(th_parser *parser, const char *at);

static inline bool th_lex_accept(th_parser *parser, char punctuation) {
  if (th_lex_peek(parser) != punctuation)
    return false;
  th_lex_advance(parser, parser->at + 1);
  return true;
}

bool th_lex_expect(th_parser *parser, char punctuation);
// The keyword at the cursor, which stays. Empty if there is none.
th_text th_lex_peek_keyword(th_parser *parser);
// A name that starts with `sigil`, as %0 or ^bb1 does.
th_name *th_lex_name(th_parser *parser, char sigil, const char *expected);
th_name *th_lex_intern(th_parser *parser, th_text text);
// Digits, or 0x and hex digits.
bool th_lex_unsigned(th_parser *parser, uint64_t *value);
// An integer from 0 to INT_MAX.
bool th_lex_count(th_parser *parser, int *value);
// What lies between a string's quotes, escapes and all. Its `at` is NULL on failure.
th_text th_lex_raw_string(th_parser *parser);
// From the bracket `first` to the one that closes it. Returns the end of that.
const char *th_lex_balanced(th_parser *parser, char first);

th_point th_lex_point(th_parser *parser, const char *at);
th_attr *th_lex_loc(th_parser *parser, const char *at);
// These return NULL, which serves for `false` too.
void *th_lex_fail(th_parser *parser, const char *at, const char *format, ...) TH_PRINTF(3);
void *th_lex_expected(th_parser *parser, const char *what);
// Ends the parse after a hook or a check has failed, which had `errors_before` been reported.
void *th_lex_abandon(th_parser *parser, int64_t errors_before);

// These bracket a step of recursion. The second returns `node`, or NULL if that is too deep.
bool th_lex_descend(th_parser *parser);
void *th_lex_ascend(th_parser *parser, void *node);

// ---- parse_type.c, parse_attr.c and their kin

bool th_parse_peek_type(th_parser *parser);
// These push types on the stack: any number in parentheses, and what follows an arrow.
bool th_parse_push_input_types(th_parser *parser);
bool th_parse_push_result_types(th_parser *parser);
// An alias, or a dialect's type or attribute: what starts with `!` or `#`.
void *th_parse_extended(th_parser *parser, char sigil);
// The text from `start` to `end` without carriage returns, good until `scratch` is used again.
th_text th_parse_verbatim(th_parser *parser, const char *start, const char *end);

th_attr *th_parse_dictionary(th_parser *parser);
// Pops the entries above `first`. Fails at `at` if two have one name.
th_attr *th_parse_pop_dictionary(th_parser *parser, int first, const char *at);
// A literal of an integer, index or float type, as that is stored.
bool th_parse_number_bits(th_parser *parser, th_type *type, uint64_t *bits);
// `[1, 2]` as a dense array.
th_attr *th_parse_number_list(th_parser *parser, th_type *element);
// These start at their keywords. `type` is NULL if the text has it.
th_attr *th_parse_dense(th_parser *parser, th_type *type);
th_attr *th_parse_dense_resource(th_parser *parser, th_type *type);
th_attr *th_parse_dense_array(th_parser *parser);
th_attr *th_parse_affine_map(th_parser *parser);
th_attr *th_parse_affine_set(th_parser *parser);
// `%i, max(%j, 0))`: as th_parse_affine_operands up to a `)`, but an entry may be `keyword` around
// several results. Stores how many each entry has, in a run that lasts as long as the parser.
th_attr *th_parse_affine_groups(th_parser *parser, int group, const char *keyword, th_ints *sizes);
th_attr *th_parse_loc(th_parser *parser);
// {-# ... #-}
bool th_parse_file_metadata(th_parser *parser);

// An optional `loc(...)`, which replaces `*written`.
bool th_parse_trailing_loc(th_parser *parser, th_written_loc *written);
// Stores the location now, or once its alias is known.
void th_parse_assign_loc(th_parser *parser, th_attr **slot, th_written_loc written);
bool th_parse_resolve_locs(th_parser *parser);

// ---- scope.c

// The names of one region.
typedef struct th_scope {
  struct th_scope *outer;
  const char *default_dialect; // or NULL
  bool is_isolated;
  int first_defined, first_forward_use;
  th_map blocks; // by name
  TH_VECTOR(struct th_named_block *) block_list;
} th_scope;

void th_scope_enter(th_parser *parser, th_scope *scope);
// Fails if something that had to be defined in the scope was not.
bool th_scope_leave(th_parser *parser);
bool th_scope_define(th_parser *parser, th_name *name, const char *at, th_values values);
// The operand's value, or a placeholder for it.
th_value *th_scope_resolve(th_parser *parser, const th_pending_operand *operand);
th_block *th_scope_use_block(th_parser *parser, th_name *name, const char *at);
th_block *th_scope_define_block(th_parser *parser, th_name *name, const char *at);

// ---- parse_op.c, parse_parts.c and parse_format.c

bool th_parse_op(th_parser *parser, th_block *block);
bool th_parse_by_format(th_parser *parser, th_op *op);
// Reads `%name` or `%name#number`.
bool th_parse_use(th_parser *parser, th_pending_operand *operand);
// Gives the pending op the operands and results that were read for it, and to one in its custom
// form what that leaves out.
bool th_parse_attach(th_parser *parser, bool is_custom);
// Makes the pending arguments those of `block`.
bool th_parse_attach_arguments(th_parser *parser, th_block *block);
// Pops the types above `first` into the pending op's results.
void th_parse_pop_results(th_parser *parser, int first, int group);

#endif
