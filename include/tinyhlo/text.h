// MLIR's text: reading it, writing it, and giving an op, a type or an attribute its own syntax.
#ifndef TINYHLO_TEXT_H
#define TINYHLO_TEXT_H

#include "base.h"

TH_BEGIN_API

// How deeply the text may nest regions, types, attributes and affine expressions.
#define TH_MAX_DEPTH 500

// ---- Reading. The text needs no zero at its end, and may be freed afterwards.

// A verified module, or NULL. Unless the text is one module, its ops are put into a new one. The
// text may also be bytecode, or what jax.export serializes; a portable artifact reads as StableHLO.
// `file` is the name that locations get, or NULL for "-".
th_op *th_parse(th_context *context, th_text text, const char *file);
// The same for the contents of a file.
th_op *th_parse_file(th_context *context, const char *path);
// The text holds one type or attribute and nothing else.
th_type *th_type_parse(th_context *context, th_text text, const char *file);
th_attr *th_attr_parse(th_context *context, th_text text, const char *file);

// ---- Writing. These fail only if memory runs out.

enum {
  TH_PRINT_GENERIC = 1 << 0,     // no custom syntax; the only form for IR that may be invalid
  TH_PRINT_LOCATIONS = 1 << 1,   // loc(...) after each op and block argument
  TH_PRINT_LOCAL_SCOPE = 1 << 2, // no aliases such as #map
  TH_PRINT_NO_HEX = 1 << 3,      // numbers even for a constant of more than 100 elements
};

// Ends with a newline. Only an op without a parent gets aliases.
bool th_op_print(th_op *op, uint32_t flags, th_writer *writer, void *data);
// Leaves out the data of constants with more than `limit` elements, unless that is negative.
bool th_op_print_elided(th_op *op, uint32_t flags, int64_t limit, th_writer *writer, void *data);
bool th_type_print(th_type *type, th_writer *writer, void *data);
bool th_attr_print(th_attr *attr, uint32_t flags, th_writer *writer, void *data);
// For a debugger: prints the op on standard error, in generic form if it is not valid.
void th_op_dump(th_op *op);

// ---- Formats
//
// A definition's `format` gives an op's syntax after its name, in MLIR's notation:
//
//   `word` `(`          a keyword or punctuation; ` ` forces a space and `` prevents one
//   $name               an entry of the lists of operands, attributes, regions or successors
//   operands  results   all of them; `results` only inside the two directives that follow
//   type(x)             the types of x, which is $name, `operands` or `results`
//   functional-type(x, y)     (types of x) -> types of y
//   same-or-functional-type   one type if all operands and results have it, else the function type
//   attr-dict           {name = value, ...}, with the attributes that appear nowhere else
//   attr-dict-with-keyword    the same after the word `attributes`
//   prop-dict           <{name = value, ...}>, with those of them that the definition lists
//   qualified(x)        $name or type(x), written in full whatever its constraint
//   custom<Name>(x, y)  what the dialect's th_directive of that name makes of $name and type($name)
//   oilist(`a` x | `b` y)     clauses in any order, each at most once, and each after a literal. A
//                       unit attribute there has no text of its own.
//   (a b^ c)?           present if the anchor b is; starts with a literal, an operand or a region.
//                       An anchor that is a unit attribute has no text of its own.
//
// An attribute is written by its constraint's hooks if there are any; without a type if it is an
// `i64`, `i32` or `index`; as [1, 2] if it is `ints`, `i32s` or `bools`; else in full. Result types
// that the format leaves out come from the constraints `index` and `bool`, or are inferred.

// ---- For parse hooks
//
// Each call reads what it is named after. The first failure reports what was expected and ends the
// parse: all later calls fail silently, so a hook may chain calls with && or check only its last.

th_context *th_parser_context(th_parser *parser);
// Where the next token starts.
th_attr *th_parser_loc(th_parser *parser);
bool th_parser_failed(th_parser *parser);
// Fails at `location`, or at the next token if that is NULL. Returns false.
bool th_parse_error(th_parser *parser, th_attr *location, const char *format, ...) TH_PRINTF(3);

// A token is a keyword or punctuation: "to", "(", "->".
bool th_parse_token(th_parser *parser, const char *token);
// Reads the token if it is next.
bool th_parse_optional(th_parser *parser, const char *token);
// Whether the token is next. "%", "@", "^", "#" and "\"" ask for what starts with them.
bool th_parse_peek(th_parser *parser, const char *token);
bool th_parse_peek_int(th_parser *parser);
// Any keyword. Its `at` is NULL on failure.
th_text th_parse_keyword(th_parser *parser);
// One of `count` keywords: its index, or -1.
int th_parse_choice(th_parser *parser, const char *const *keywords, int count);
// Steps through a list, reading its commas and the token that closes it:
//   for (int i = 0; th_parse_more(parser, i, ")"); i++) ...
bool th_parse_more(th_parser *parser, int index, const char *close);

bool th_parse_int(th_parser *parser, int64_t *value);
// [1, 2], as an array<i64>.
th_attr *th_parse_ints(th_parser *parser);
// 2x?x4, or with `before_type` 2x?x4x and perhaps nothing at all; as an array<i64>.
th_attr *th_parse_shape(th_parser *parser, bool before_type);
// "text" and @name. Both give a string attribute.
th_attr *th_parse_string(th_parser *parser);
th_attr *th_parse_symbol_name(th_parser *parser);
th_attr *th_parse_attr(th_parser *parser);
// A number or a dense<...> literal of that type, which the text leaves out.
th_attr *th_parse_untyped_attr(th_parser *parser, th_type *type);

th_type *th_parse_type(th_parser *parser);
// One type or more, with commas. The run lasts as long as the context, and is empty on failure.
th_types th_parse_types(th_parser *parser);
// What follows an arrow: one type, or any number in parentheses.
th_types th_parse_result_types(th_parser *parser);
th_type *th_parse_function_type(th_parser *parser);

// The rest are for an op's hook, and add to that op. The hook sets attributes with th_op_set_attr,
// but the op gets its operands and results only when the hook has returned. Then results are
// inferred if none were added, missing regions are added empty, and operandSegmentSizes is set.
//
// Each operand is read into a `group`, the index of its entry in the definition's list, so the text
// may have them in any order. An operand that is given no type takes that of its definition.
enum { TH_ALL_GROUPS = -1 };

bool th_parse_operand(th_parser *parser, int group);
// Any number, with commas. A comma that no operand follows is left unread.
bool th_parse_operands(th_parser *parser, int group);
// `%i + 1, symbol(%n)` up to and including the token `close`. Returns the affine map; its
// dimensions and then its symbols become operands of type index.
th_attr *th_parse_affine_operands(th_parser *parser, int group, const char *close);
int th_parse_operand_count(th_parser *parser, int group);
// These give types to the operands in the group that have none yet: the same to all, or one each.
// Here and in th_parse_add_result `type` may be the NULL of a failed call.
bool th_parse_set_operand_type(th_parser *parser, int group, th_type *type);
bool th_parse_set_operand_types(th_parser *parser, int group, th_types types);
bool th_parse_add_result(th_parser *parser, th_type *type);
bool th_parse_add_results(th_parser *parser, th_types types);
// (operand types) -> result types
bool th_parse_signature(th_parser *parser);

// An optional {...}, and an optional `attributes {...}`.
bool th_parse_attr_dict(th_parser *parser);
bool th_parse_attr_dict_with_keyword(th_parser *parser);
bool th_parse_successor(th_parser *parser);

// `%name`, and `%name: type` with an optional location: an argument for the next region. The
// region takes them in the order of their groups, which are any numbers from 0 up.
bool th_parse_argument(th_parser *parser, int group);
bool th_parse_typed_argument(th_parser *parser, int group);
// The same in group 0, with an optional dictionary before the location. Returns the type.
th_type *th_parse_function_argument(th_parser *parser, th_attr **attrs);
// One each for those in the group that have none.
bool th_parse_set_argument_types(th_parser *parser, int group, th_types types);
// Gives the next region arguments of the same names and types as the latest one had.
bool th_parse_repeat_arguments(th_parser *parser);
bool th_parse_region(th_parser *parser);
// Ends the latest region with an op of this full name, unless it ends in a terminator.
bool th_parse_ensure_terminator(th_parser *parser, const char *name);

// The two hooks that give an op with TH_FUNCTION the syntax of func.func.
bool th_parse_function(th_parser *parser, th_op *op);
void th_print_function(th_printer *printer, th_op *op);

// ---- For print hooks. Nothing writes a space before itself unless it says so, and an op's hook
// starts right after the op's name.

void th_print(th_printer *printer, const char *text);
// Starts a line at the op's own indentation, changed for good by `levels`.
void th_print_newline(th_printer *printer, int levels);
void th_print_int(th_printer *printer, int64_t value);
void th_print_ints(th_printer *printer, th_ints values); // [1, 2]
void th_print_shape(th_printer *printer, th_ints shape); // 2x?x4
void th_print_symbol_name(th_printer *printer, th_attr *string);
void th_print_attr(th_printer *printer, th_attr *attr);
void th_print_untyped_attr(th_printer *printer, th_attr *attr);

void th_print_type(th_printer *printer, th_type *type);
void th_print_types(th_printer *printer, th_types types);
void th_print_result_types(th_printer *printer, th_types types);

void th_print_value(th_printer *printer, th_value *value);
void th_print_values(th_printer *printer, th_values values);
void th_print_value_types(th_printer *printer, th_values values);
// The map's results with `operands` for its dimensions and symbols, without brackets.
void th_print_affine_operands(th_printer *printer, th_attr *map, th_values operands);
void th_print_signature(th_printer *printer, th_op *op);

// These write a space first, or nothing if no attribute is left. `elided` is NULL or names with
// spaces between them; operandSegmentSizes is always left out.
void th_print_attr_dict(th_printer *printer, th_op *op, const char *elided);
void th_print_attr_dict_with_keyword(th_printer *printer, th_op *op, const char *elided);
void th_print_successor(th_printer *printer, th_block *block);

// `%name: type`, and its location if those are printed.
void th_print_typed_argument(th_printer *printer, th_value *argument);
// The same with a dictionary, unless that is NULL or empty.
void th_print_function_argument(th_printer *printer, th_value *argument, th_attr *attrs);
// From now on `values`, such as the arguments of a second region, go by the names of `namesakes`.
void th_print_rename(th_printer *printer, th_values values, th_values namesakes);

enum {
  TH_REGION_NO_ARGUMENTS = 1 << 0,  // the op has shown the first block's arguments
  TH_REGION_NO_TERMINATOR = 1 << 1, // th_parse_ensure_terminator will restore it
};
void th_print_region(th_printer *printer, th_region *region, uint32_t flags);

TH_END_API

#endif
