// Defining dialects. An op is one table row:
//
//   {"scale", TOY_SCALE, TH_PURE | TH_SAME_TYPES,
//    .operands = "input:tensor", .results = "result", .attributes = "factor:float exact?:unit",
//    .format = "$input `by` $factor attr-dict `:` type($input)"},
//
// The library keeps pointers to the tables, so they must outlive the context.
#ifndef TINYHLO_DIALECT_H
#define TINYHLO_DIALECT_H

#include "base.h"

TH_BEGIN_API

// Each dialect numbers its ops within a range of TH_KINDS_EACH kinds, so that a pass can switch on
// th_op_kind. Your dialects start at TH_KINDS_USER or a later multiple, or leave every kind 0 and
// go by names. The library's other dialects, such as arith, are also made and matched by name.
enum {
  TH_KINDS_EACH = 256,
  TH_KINDS_BUILTIN = 1 * TH_KINDS_EACH,
  TH_KINDS_FUNC = 2 * TH_KINDS_EACH,
  TH_KINDS_HLO = 10 * TH_KINDS_EACH,
  TH_KINDS_CHLO = 11 * TH_KINDS_EACH,
  TH_KINDS_USER = 256 * TH_KINDS_EACH,
};

// Traits. The verifier checks all that they promise of an op's form.
enum {
  // Effects. An op with none of these three may do anything.
  TH_PURE = 1 << 0,           // computes its results from its operands, and nothing else
  TH_REMOVABLE = 1 << 1,      // may be erased if unused, but not merged: a load, an allocation
  TH_NESTED_EFFECTS = 1 << 2, // has only the effects of the ops in its regions

  TH_COMMUTATIVE = 1 << 3,
  TH_SAME_TYPES = 1 << 4, // operands and results have one type, which needs no infer hook
  TH_CONSTANT = 1 << 5,   // yields its `value` attribute
  TH_TERMINATOR = 1 << 6,
  TH_OPERAND_SEGMENTS = 1 << 7, // the attribute operandSegmentSizes divides up any operands

  TH_ISOLATED = 1 << 8,       // its regions use no value from outside
  TH_SINGLE_BLOCK = 1 << 9,   // each of its regions has at most one block
  TH_NO_TERMINATOR = 1 << 10, // its blocks need no terminator
  TH_GRAPH_REGIONS = 1 << 11, // in its regions a use may come before the definition

  TH_SYMBOL = 1 << 12,       // is named by `sym_name`, and may have a `sym_visibility`
  TH_SYMBOL_TABLE = 1 << 13, // the symbols in its only block have distinct names
  // A symbol with a `function_type`, and one region that is empty or takes those inputs. There a
  // terminator without successors returns its operands.
  TH_FUNCTION = 1 << 14,
  TH_CALL = 1 << 15, // passes its operands to the function `callee`, and yields what that returns

  TH_VERBATIM_REGIONS = 1 << 16, // patterns and --cse leave the ops in its regions alone

  // A terminator that goes to one of its successors. The last entries of its operand list, one for
  // each entry of its successor list, hold the successors' arguments. For a `*` successor, the
  // attribute `case_operand_segments`, an array<i32>, divides its entry up. Passes that need a
  // plain jump take the dialect's pure branch that has one successor and nothing else.
  TH_BRANCH = 1 << 17,
  TH_LOOP = 1 << 18, // its regions may run many times
};

// Where an infer hook puts an op's result types, in order.
typedef struct th_inferred th_inferred;
// Returns whether `type` is not NULL, so that a hook can end in `return th_inferred_add(...)`.
bool th_inferred_add(th_inferred *results, th_type *type);

// What a result folds to: a value that exists already, or a constant.
typedef struct {
  th_value *value;
  th_attr *constant;
} th_folded;

// Where a flow hook says what may run next. It calls these once for each possibility.
typedef struct th_flow th_flow;
void th_flow_to_successor(th_flow *flow, int successor);
// `values` become the last arguments of the region's first block, or the op's last results. Nothing
// is known of those before them, such as a loop's counter.
void th_flow_to_region(th_flow *flow, int region, th_values values);
void th_flow_to_results(th_flow *flow, th_values values);
// The constant that the value is known to be, or NULL.
th_attr *th_flow_constant(th_flow *flow, th_value *value);

// What an op does with a slot: a place in memory that holds one value, such as a local variable. An
// op allocates the slot if that is its result, stores if there is a `stored`, and else loads.
typedef struct {
  th_value *slot;
  th_type *type; // of the value in it
  th_value *stored;
} th_slot_access;

struct th_op_def {
  const char *name; // without the dialect's
  int kind;
  uint32_t traits;

  // Lists of entries, separated by spaces. An entry is a name, then `?` if it is optional or `*` if
  // there may be any number, then `:` and a constraint's name if it has one. Several `*` operands
  // have equal lengths, unless the op has TH_OPERAND_SEGMENTS. The attributes listed are the op's
  // properties; it may carry others too.
  const char *operands, *results, *attributes, *regions, *successors;

  // The custom syntax: a format as text.h describes, or two hooks, or neither.
  const char *format;
  bool (*parse)(th_parser *parser, th_op *op);
  void (*print)(th_printer *printer, th_op *op);
  // Suggests a name for a result, as %cst; NULL leaves it a number.
  const char *(*name_result)(th_op *op, int index);
  // The same for an argument of a region's first block.
  const char *(*name_argument)(th_op *op, th_value *argument);
  // The dialect whose name is left out for the ops directly inside this one.
  const char *default_dialect;

  // Works out the result types from the rest of the op, and reports what is wrong with that rest.
  // The op may have no results yet. The verifier calls it too, and compares.
  bool (*infer)(th_op *op, th_inferred *results);
  // Checks what the lists and `infer` do not. Both hooks run only after the lists are found to
  // hold, and after the ops in the regions are verified.
  bool (*verify)(th_op *op);

  // Fills in every result and returns true, or returns false. Creates and changes nothing.
  bool (*fold)(th_op *op, th_folded *results);
  // Any other simplification, as a pattern that --canonicalize applies.
  bool (*canonicalize)(th_builder *builder, th_op *op);
  // Whether this one instance of a TH_PURE op has effects after all.
  bool (*has_effects)(th_op *op);
  // States what the op knows of an index or i1 that it defines, as a result or a block's argument,
  // or of a dimension of such a shaped value. See bounds.h.
  void (*bound)(th_bounds *bounds, th_value *value, int dimension);

  const void *data; // for the hooks' own use

  // Says where control can go from `from`, which is `op` itself when it starts, or else a
  // terminator without successors in one of its regions. Without the hook a branch may take any
  // successor, and nothing is known of what passes through regions.
  void (*flow)(th_flow *flow, th_op *op, th_op *from);
  // Whether this instance of an op without effects can fail or never end, so that it must not run
  // where the program would have skipped it. Without the hook, only a TH_LOOP can.
  bool (*may_trap)(th_op *op);
  // For --mem2reg: fills in `access` and returns true if the op does nothing but that access.
  bool (*slot_access)(th_op *op, th_slot_access *access);
};

// A named rule for the types or attributes in an op's lists. Every dialect can use these:
//   types       any bool index integer float tensor memref shaped
//   attributes  unit bool i32 i64 index integer float string type symbol array dictionary dense
//               ints (array<i64>) i32s (array<i32>) bools (array<i1>) affine_map typed
typedef struct {
  const char *name;
  const char *description; // completes "must be ...", as "a tensor of floats"
  bool (*accepts_type)(th_type *type);
  bool (*accepts_attr)(th_attr *attr);
  // The attribute's syntax within a format, if that is not its usual one.
  th_attr *(*parse)(th_parser *parser, th_op *op);
  void (*print)(th_printer *printer, th_op *op, th_attr *attr);
  // The text of the value that an absent attribute stands for, if the generic form shows it.
  const char *implied;
} th_constraint;

// One of the x in a format's `custom<Name>(x, ...)`: $name or type($name).
typedef struct {
  const char *name;
  int group; // the index of that entry in its list, as th_parse_operand and its kin take it
} th_directive_argument;

// What `custom<Name>(...)` reads and writes. The hooks work as an op's own do. The parse hook adds
// results in the order of its arguments.
typedef struct {
  const char *name;
  bool (*parse)(th_parser *parser, th_op *op, const th_directive_argument *arguments);
  void (*print)(th_printer *printer, th_op *op, const th_directive_argument *arguments);
} th_directive;

// `!dialect.name` or `#dialect.name`, then whatever the hooks read and write: usually `<...>`.
// Without hooks nothing follows. An empty name stands for the form `#dialect<...>`.
struct th_type_def {
  const char *name;
  th_type *(*parse)(th_parser *parser, th_dialect *dialect, const th_type_def *def);
  void (*print)(th_printer *printer, th_type *type);
  const void *data;
};

struct th_attr_def {
  const char *name;
  th_attr *(*parse)(th_parser *parser, th_dialect *dialect, const th_attr_def *def);
  void (*print)(th_printer *printer, th_attr *attr);
  // For a tensor's encoding: checks it against the shape just read, and fails the parse if need be.
  bool (*fits_shape)(th_parser *parser, th_attr *encoding, th_ints shape);
  const void *data;
};

typedef struct {
  const char *name;
  int first_kind; // the start of its range of kinds, or 0
  bool is_open;   // whether ops, types and attributes that it does not define are allowed
  // Adds the dialect's tables. Runs when the dialect is first needed.
  void (*load)(th_dialect *dialect);

  // Makes the op for a constant that a fold returned, or returns NULL.
  th_value *(*create_constant)(th_builder *builder, th_attr *constant, th_type *type);
  // Whether an op may state the result type `stated` where `inferred` was worked out. By default
  // they must be equal.
  bool (*result_fits)(th_type *stated, th_type *inferred);
  // Whether to print this op in generic form although it has a custom one.
  bool (*prints_generic)(th_op *op);

  // Whether --inline may replace `call`, given `op`: an op of this dialect that is the call, the
  // callee or inside the callee. It can say why not with th_decline. By default it may.
  bool (*may_inline)(th_op *op, th_op *call);
  // With this hook the dialect's calls and returns may pass other types than their function has,
  // and --inline has it make the op that converts a value. If it returns NULL, the call stays.
  th_value *(*create_cast)(th_builder *builder, th_value *value, th_type *type);
} th_dialect_def;

// Fails if another dialect has the name. Registering the same one again does nothing.
bool th_dialect_register(th_context *context, const th_dialect_def *def);
// The dialect, loaded, or NULL if none of that name is registered.
th_dialect *th_dialect_find(th_context *context, const char *name);
const char *th_dialect_name(th_dialect *dialect);
th_context *th_dialect_context(th_dialect *dialect);

// For `load` to call, each as often as it likes.
void th_dialect_add_ops(th_dialect *dialect, const th_op_def *defs, int count);
void th_dialect_add_types(th_dialect *dialect, const th_type_def *defs, int count);
void th_dialect_add_attrs(th_dialect *dialect, const th_attr_def *defs, int count);
void th_dialect_add_constraints(th_dialect *dialect, const th_constraint *constraints, int count);
void th_dialect_add_directives(th_dialect *dialect, const th_directive *directives, int count);

// Runs the op's infer hook on what the op is now. The run lasts as long as the context. Fails,
// without a diagnostic, if the op has no way to infer.
bool th_op_infer(th_op *op, th_types *results);

TH_END_API

#endif
