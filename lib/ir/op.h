// The inside of ops, values, blocks and regions, for the library's own use.
#ifndef TINYHLO_IR_OP_H
#define TINYHLO_IR_OP_H

#include "ir/attr.h"
#include "ir/dialect.h"
#include "ir/type.h"
#include "tinyhlo/op.h"

// A link in a value's list of uses. It lies beside the operand, at the same index of the user.
struct th_use {
  th_use *next;
  th_use **link; // the pointer that points here
  th_op *op;
};

struct th_value {
  th_type *type;
  th_use *first_use;
  void *owner; // an op, or for an argument a block
  int index;
  uint32_t is_argument : 1;
  uint32_t printed_name : 31; // belongs to the printer
};

typedef struct {
  th_value value;
  th_attr *location;
} th_argument;

// A link in a block's list of the edges that lead to it.
typedef struct th_edge_link {
  struct th_edge_link *next, **link;
  th_edge edge;
} th_edge_link;

// The parts that most ops lack.
typedef struct {
  TH_VECTOR(th_region *) regions;
  TH_VECTOR(th_block *) successors;
  TH_VECTOR(th_edge_link *) edges; // one for each successor
  th_attr *properties;             // the `<{...}>` of an op without a definition: a dictionary
} th_op_extras;

struct th_op {
  th_op_info *info;
  th_block *block;
  th_op *previous, *next;
  uint64_t order;      // grows along the block
  th_attr *location;   // NULL stands for `origin`, until th_op_loc is asked
  th_value **operands; // followed by their uses
  th_value **results;
  th_attr *attrs; // a dictionary, or NULL if there are none
  th_op_extras *extras;
  int operand_count, result_count;
  th_point origin; // where the op was read; messages use it if `location` has no position
  uint8_t mark;    // belongs to the pattern driver that is running, and is 0 otherwise
  bool is_erased;
};

struct th_block {
  th_context *context;
  th_region *region;
  th_block *previous, *next;
  th_op *first, *last;
  TH_VECTOR(th_value *) arguments;
  th_edge_link *first_edge;
  th_map *symbols;  // by name, once one has been looked up
  int64_t suffixes; // how many th_symbol_unique_name has tried here
};

struct th_region {
  th_context *context;
  th_op *op;
  int index; // among the op's regions
  th_block *first, *last;
};

// ---- Making an op step by step, as a parser does

// An op with nothing in it, in no block.
th_op *th_op_allocate(th_op_info *info, th_attr *location);
// For an op that has no results yet.
void th_op_add_results(th_op *op, th_types types);
void th_op_add_region(th_op *op, th_region *region);
void th_op_add_successor(th_op *op, th_block *block);
th_op_extras *th_op_ensure_extras(th_op *op);
// Replaces all attributes. `dictionary` may be NULL.
void th_op_set_attrs(th_op *op, th_attr *dictionary);
// A value that nothing defines, to stand for one that the text has yet to define.
th_value *th_value_create_placeholder(th_type *type);

// ---- The types of values

static inline th_type *th_value_element(th_value *value) { return th_type_element(value->type); }
static inline th_ints th_value_shape(th_value *value) { return th_type_shape(value->type); }
// Of the first result.
static inline th_ints th_result_shape(th_op *op) { return th_value_shape(op->results[0]); }

// Whether the two runs are equally long and have the same types.
bool th_values_same_types(th_values a, th_values b);

// Whether the op could be erased if nothing used its results.
bool th_op_is_removable(th_op *op);

// ---- Constants. Each gives the attribute of the op that defines the value, or NULL.

// One whose elements are at hand, and not elided.
th_attr *th_dense_constant(th_value *value);
// One that has elements, all of them equal.
th_attr *th_splat_constant(th_value *value);

// ---- Shared among the files of lib/ir

// Where to report something about the op.
th_attr *th_op_report_loc(th_op *op);
// Counts a change, and tells the listener.
void th_op_notify_changed(th_op *op);
// Takes the op out of its block, if it is in one.
void th_op_unlink(th_op *op);
// Takes away all its successors.
void th_op_drop_successors(th_op *op);
// Keep a block's table of symbols in step with the op.
void th_symbol_enter(th_op *op);
void th_symbol_leave(th_op *op);
// Checks the op against its definition's lists; its results only if `with_results`.
bool th_op_check_signature(th_op *op, bool with_results);
// Checks what the op's traits promise of its form.
bool th_op_check_traits(th_op *op);
bool th_op_can_infer(th_op *op);
// Checks the stated result types against those that can be inferred.
bool th_op_check_result_types(th_op *op);

#endif
