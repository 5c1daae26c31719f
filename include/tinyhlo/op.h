// Operations, and the values, blocks and regions that they are made of.
//
// An op takes values and yields values; it may hold regions, which are lists of blocks, which are
// lists of ops. Inserting, erasing and comparing places in a block take constant amortised time.
// The memory of what is erased stays with the context, so a stale pointer is safe to ask
// th_op_is_erased.
#ifndef TINYHLO_OP_H
#define TINYHLO_OP_H

#include "base.h"

TH_BEGIN_API

// ---- What an op is

th_context *th_op_context(th_op *op);
// The full name, such as "func.call".
const char *th_op_name(th_op *op);
// The kind in the op's definition. 0 if it has none, or if `op` is NULL.
int th_op_kind(th_op *op);
// NULL for an op that no dialect defines.
const th_op_def *th_op_definition(th_op *op);
// NULL for an op of an unknown dialect.
th_dialect *th_op_dialect(th_op *op);
// Whether the op has any of these traits.
bool th_op_has_trait(th_op *op, uint32_t traits);
// Whether the op, with all in its regions, only computes its results from its operands.
bool th_op_is_pure(th_op *op);
// Whether the op can be erased without anything noticing.
bool th_op_is_dead(th_op *op);

// For an op whose text names no location, its place in that text.
th_attr *th_op_loc(th_op *op);
void th_op_set_loc(th_op *op, th_attr *location);

// Checks the op and all inside it: structure, dominance, and each op's own rules.
bool th_op_verify(th_op *op);

// ---- Operands and results

th_values th_op_operands(th_op *op);
th_value *th_op_operand(th_op *op, int index);
th_type *th_op_operand_type(th_op *op, int index);
// The operands that entry `index` of the definition's operand list stands for.
th_values th_op_operand_group(th_op *op, int index);
void th_op_set_operand(th_op *op, int index, th_value *value);
void th_op_set_operands(th_op *op, th_values values);

th_values th_op_results(th_op *op);
th_value *th_op_result(th_op *op, int index);
th_type *th_op_result_type(th_op *op, int index);

// ---- Attributes

// Sorted by name. The definition says which of them print as properties.
th_named_attrs th_op_attrs(th_op *op);
// NULL if it is absent.
th_attr *th_op_attr(th_op *op, const char *name);
// An integer or boolean attribute's value, or `otherwise` if there is no such attribute.
int64_t th_op_int(th_op *op, const char *name, int64_t otherwise);
// th_attr_ints of the attribute.
th_ints th_op_ints(th_op *op, const char *name);
// NULL removes the attribute.
void th_op_set_attr(th_op *op, const char *name, th_attr *value);

// ---- Nesting and order

th_regions th_op_regions(th_op *op);
// The first block of a region, or NULL if the region is empty.
th_block *th_op_body(th_op *op, int region);
th_blocks th_op_successors(th_op *op);
void th_op_set_successor(th_op *op, int index, th_block *block);
// What an op with TH_BRANCH passes to a successor. Setting them keeps its segment sizes in step.
th_values th_op_successor_operands(th_op *branch, int index);
void th_op_set_successor_operands(th_op *branch, int index, th_values values);

// Each is NULL where there is none.
th_block *th_op_block(th_op *op);
th_op *th_op_parent(th_op *op);
th_op *th_op_next(th_op *op);
th_op *th_op_previous(th_op *op);
// The op after `op` in the text of `root`: an op comes before those in its regions.
th_op *th_op_next_nested(th_op *op, th_op *root);

// For two ops of one block.
bool th_op_is_before(th_op *op, th_op *other);
// Whether `inner` is `op` or lies inside it.
bool th_op_contains(th_op *op, th_op *inner);

#define TH_EACH_OP(op, block) for (th_op *op = th_block_first(block); op; op = th_op_next(op))
// The body of these two may erase or move `op`.
#define TH_EACH_OP_REVERSE(op, block)                                                              \
  for (th_op *op = th_block_last(block), *op##_then; op && (op##_then = th_op_previous(op), 1);    \
       op = op##_then)
#define TH_EACH_OP_SAFE(op, block)                                                                 \
  for (th_op *op = th_block_first(block), *op##_then; op && (op##_then = th_op_next(op), 1);       \
       op = op##_then)
// All ops inside `root`, at any depth. The body must leave `op` in its place.
#define TH_EACH_NESTED_OP(op, root)                                                                \
  for (th_op *op = th_op_next_nested(root, root); op; op = th_op_next_nested(op, root))

// ---- Changing ops

// A place in a block: before the op `before`, or at the end if that is NULL.
typedef struct {
  th_block *block;
  th_op *before;
} th_place;

th_place th_before(th_op *op);
th_place th_after(th_op *op);
th_place th_at_start(th_block *block);
th_place th_at_end(th_block *block);

// Puts the op at `place`, taking it from where it was.
void th_op_move(th_op *op, th_place place);
// Removes an op whose results are unused, with all that is in it.
void th_op_erase(th_op *op);
bool th_op_is_erased(th_op *op);
// Has the users of each result use the matching value instead, and erases the op. There must be a
// value for each result.
void th_op_replace(th_op *op, th_values values);

// ---- Values

th_type *th_value_type(th_value *value);
void th_value_set_type(th_value *value, th_type *type);
// The types of `values`, interned.
th_types th_values_types(th_context *context, th_values values);
// The op whose result this is, or NULL for a block argument.
th_op *th_value_op(th_value *value);
// The block that holds the argument, or the op.
th_block *th_value_block(th_value *value);
// Which result or argument it is.
int th_value_index(th_value *value);
th_attr *th_value_loc(th_value *value);
// The `value` attribute of the constant op that defines it, or NULL.
th_attr *th_value_constant(th_value *value);

bool th_value_is_used(th_value *value);
// The op that holds its only use, or NULL.
th_op *th_value_only_user(th_value *value);
void th_value_replace_uses(th_value *value, th_value *replacement);

th_use *th_value_first_use(th_value *value);
th_use *th_use_next(th_use *use);
th_op *th_use_op(th_use *use);
int th_use_index(th_use *use);

// In no particular order. The body may redirect `use`.
#define TH_EACH_USE(use, value)                                                                    \
  for (th_use *use = th_value_first_use(value), *use##_then;                                       \
       use && (use##_then = th_use_next(use), 1); use = use##_then)

// ---- Blocks

// A block outside any region.
th_block *th_block_create(th_context *context, th_types arguments);
// Puts the block into `region` before `before`, or last if that is NULL.
void th_block_move(th_block *block, th_region *region, th_block *before);
// Removes the block and its ops, whose values nothing else may use.
void th_block_erase(th_block *block);
// Moves the ops from `place` on into a new block without arguments, which follows the old one. The
// caller ends the old one with a terminator.
th_block *th_block_split(th_place place);

th_values th_block_arguments(th_block *block);
th_value *th_block_argument(th_block *block, int index);
// `location` may be NULL.
th_value *th_block_add_argument(th_block *block, th_type *type, th_attr *location);
// Removes each argument whose entry of `erase` is true. They must be unused.
void th_block_erase_arguments(th_block *block, const bool *erase);

// Each is NULL where there is none.
th_op *th_block_first(th_block *block);
th_op *th_block_last(th_block *block);
th_block *th_block_next(th_block *block);
th_region *th_block_region(th_block *block);
th_op *th_block_parent(th_block *block);

#define TH_EACH_BLOCK(block, region)                                                               \
  for (th_block *block = th_region_first(region); block; block = th_block_next(block))

// A way into a block: successor `index` of `op`, whose own block is the predecessor.
typedef struct {
  th_op *op; // NULL after the last edge
  int index;
} th_edge;

th_edge th_block_first_edge(th_block *block);
th_edge th_edge_next(th_edge edge);

// In no particular order. The body may redirect `edge`.
#define TH_EACH_PREDECESSOR(edge, block)                                                           \
  for (th_edge edge = th_block_first_edge(block), edge##_then;                                     \
       edge.op && (edge##_then = th_edge_next(edge), 1); edge = edge##_then)

// ---- Regions

// A region that belongs to no op yet. `entry` is its first block, or NULL.
th_region *th_region_create(th_context *context, th_block *entry);
// A new region that takes all the blocks of `region`.
th_region *th_region_take(th_region *region);
th_block *th_region_first(th_region *region);
th_op *th_region_parent(th_region *region);

// ---- Symbols

// The op that `reference` names in the symbol table around `from`, or NULL. `reference` is a symbol
// reference or a string. A table that is `from` itself counts.
th_op *th_symbol_lookup(th_op *from, th_attr *reference);
// The string attribute that names a symbol, or NULL.
th_attr *th_symbol_name(th_op *op);
bool th_symbol_is_public(th_op *symbol);
// `stem` as a string attribute, with a number added if the table around `from` has that name.
th_attr *th_symbol_unique_name(th_op *from, const char *stem);
// The next op inside `root` that has a reference to `symbol` among its attributes, in the order of
// the text, or NULL. `after` is NULL for the first.
th_op *th_symbol_next_user(th_op *symbol, th_op *root, th_op *after);
// Has those references use the string `name` for it instead. The symbol keeps its own name.
void th_symbol_replace_uses(th_op *symbol, th_op *root, th_attr *name);

TH_END_API

#endif
