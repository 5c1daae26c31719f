// What the files of the emitter share.
//
// Each function is gone over twice. plan.c walks it backwards, and decides which values are dead,
// which are written inside the expression that uses them, and which get a variable. Then control.c
// walks it forwards and writes statements, with the help of the file for each kind of op.
#ifndef TINYHLO_EMIT_EMITTER_H
#define TINYHLO_EMIT_EMITTER_H

#include "emit/emit.h"
#include "ir/context.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

// An integer is unsigned in C, with any unused high bits zero. An index is an int64_t. A memref is
// a pointer to its first element, and a variable for each extent that its type leaves open.
typedef struct th_c_type {
  const char *name;
  int width; // of a number
  bool is_float, is_index;

  const struct th_c_type *element; // NULL for a number
  int rank;
  const int64_t *extents; // the sizes and then the strides, each perhaps TH_DYNAMIC
  TH_VECTOR(int) variable_extents;
} th_c_type;

// What stands for a value in C.
typedef struct {
  th_value *value; // NULL for a temporary
  const th_c_type *type;
  int number;      // of its variable, once that is declared
  bool is_inlined; // it has no variable, and its expression is written where it is used
  int64_t mark;    // for a walk's own use, taken from th_emitter.marks

  // The plan's record of its uses, and of the earliest among them.
  int uses;
  bool needs_variable;
  th_block *user_block;
  int user_depth;
  int64_t user_epoch;
} th_term;

// A C function that is being written: for a func.func, or for the body of a parallel loop.
typedef struct {
  th_buffer header, body; // the header ends with the stack arrays
  int64_t stack_size;
  bool returns_value, is_task, polls;
} th_c_function;

typedef struct {
  th_context *context;
  th_arena arena;
  th_c_flavor flavor;
  th_rt_isa isa;
  th_c_source *source;
  bool failed;

  th_op *entry;
  th_call_signature signature;
  bool takes_buffers; // the entry is a th_entry_point
  bool uses_heap;     // so any call may fail for lack of memory, and must then return at once

  th_map types;
  th_map names; // the C names of functions, imports, globals and constants
  int name_count;
  uint64_t helpers; // a bit for each that is declared
  th_buffer declarations, links, code;

  th_arena function_arena;
  th_map terms;
  int variable_count;
  int64_t marks, epoch;

  th_c_function *function;
  th_buffer *out;
  int indent;
} th_emitter;

// ---- terms.c

// Reports the first failure only. Writing goes on, and its text is dropped.
bool th_emit_error(th_emitter *emitter, th_op *op, const char *format, ...) TH_PRINTF(3);

// NULL for a type that C cannot hold.
const th_c_type *th_c_type_of(th_emitter *emitter, th_type *type);
th_term *th_term_of(th_emitter *emitter, th_value *value);
th_term *th_term_create(th_emitter *emitter, const th_c_type *type);
// Has `value` share the variable of `term`.
void th_term_alias(th_emitter *emitter, th_value *value, th_term *term);
bool th_term_is_live(th_emitter *emitter, th_value *value);

static inline th_term *th_operand_term(th_emitter *emitter, th_op *op, int index) {
  return th_term_of(emitter, th_op_operand(op, index));
}
static inline th_term *th_result_term(th_emitter *emitter, th_op *op, int index) {
  return th_term_of(emitter, th_op_result(op, index));
}

// Writes to `emitter->out`, indenting by the braces that end and start lines. The directives are
//   $s  a string         $i  an int        $l  an int64_t
//   $v  a term as an operand: of its own C type, and in parentheses if need be
//   $w  a term as a whole expression, where C converts it to its type
//   $d  the declarator of a new variable for a term
//   $x  a term and an int: that extent of a memref
void th_put(th_emitter *emitter, const char *format, ...);

// Declares the variables of the result of an expression, and computes them.
void th_emit_definition(th_emitter *emitter, th_term *term);
// Declares the variables of `term`, as copies of `source` unless that is NULL.
void th_emit_declaration(th_emitter *emitter, th_term *term, th_term *source);
void th_emit_assignment(th_emitter *emitter, th_term *target, th_term *source);

// ---- plan.c

void th_plan_block(th_emitter *emitter, th_block *block);
// Whether the op only yields values, so that nothing is written for it unless they are used.
bool th_is_expression(int kind);

// ---- scalars.c

// A bit for each operand of an op of arith or math that its C mentions more than once.
unsigned th_scalar_repeats(th_emitter *emitter, th_op *op);
// Whether its C is one call, which needs no parentheses.
bool th_scalar_is_call(th_emitter *emitter, th_op *op);
void th_emit_scalar(th_emitter *emitter, th_term *result);
// A number of this type, as an operand or as a whole expression.
void th_emit_number(th_emitter *emitter, th_attr *number, bool is_operand);
void th_emit_signed(th_emitter *emitter, th_term *integer);

// ---- helpers.c

// Writes the name of a small function that the C then defines. `real` is NULL, or the float type
// that the helper is for.
void th_emit_helper(th_emitter *emitter, th_text name, const th_c_type *real);
#define TH_EMIT_HELPER(emitter, name)                                                              \
  th_emit_helper(emitter, (th_text){name, sizeof(name) - 1}, NULL)

// ---- affine.c

// `operands` are the map's own.
void th_emit_affine_result(th_emitter *emitter, th_attr *map, int result, th_values operands);
void th_emit_affine_extreme(th_emitter *emitter, th_attr *map, th_values operands, bool is_maximum);

// ---- memory.c

bool th_allocates_on_heap(th_op *op);
// Whether the op yields the pointer of its first operand, under the same C type.
bool th_keeps_pointer(th_op *op);
// The value of a load, a dim or a rank, or the pointer of a memref.
void th_emit_memory_expression(th_emitter *emitter, th_term *result);
// Declares the variable extents of the memref that a view, a subview or a cast yields.
void th_emit_view_extents(th_emitter *emitter, th_op *op);
// An allocation, a deallocation, a store or a copy.
void th_emit_memory_statement(th_emitter *emitter, th_op *op);
void th_emit_copy(th_emitter *emitter, th_op *op, th_term *source, th_term *target);

// ---- control.c

// All but the terminator.
void th_emit_block(th_emitter *emitter, th_block *block);

// ---- polls.c

// Returns from the current function if the call is to stop.
void th_emit_poll(th_emitter *emitter);
// The same at the start of a round of a `for`, or of a dimension of an scf.parallel, if need be.
void th_emit_counted_poll(th_emitter *emitter, th_op *loop, int dimension);

// ---- parallel.c

void th_emit_parallel(th_emitter *emitter, th_op *op);

// ---- functions.c

// Output goes to the header of `function` at first. Its end adds header and body to the code.
void th_emit_function_begin(th_emitter *emitter, th_c_function *function);
void th_emit_function_end(th_emitter *emitter);
// All that it calls must have been written.
void th_emit_function(th_emitter *emitter, th_op *op);
void th_emit_call(th_emitter *emitter, th_op *op);
// A comma and the term, and then its variable extents.
void th_emit_argument(th_emitter *emitter, th_term *term);
// These declare the variables that a term has already: in a struct, and as copies from the struct
// `c`.
void th_emit_member(th_emitter *emitter, th_term *term);
void th_emit_unpacking(th_emitter *emitter, th_term *term);
// The statement that gives up on the current function.
const char *th_emit_bail_out(th_emitter *emitter);

// ---- kernel_calls.c

// For a func.call of a function without a body.
void th_emit_kernel_call(th_emitter *emitter, th_op *op, th_op *declaration);

// ---- imports.c

// Remembers the C name of `key`: `stem` and a new number.
const char *th_emit_new_name(th_emitter *emitter, const void *key, const char *stem);
// Numbers a new site at `op`.
int th_emit_site(th_emitter *emitter, th_op *op);
// The C name of a function of the runtime or of libm, which is declared when it is first asked for.
const char *th_emit_import(th_emitter *emitter, const th_rt_kernel *kernel);
// Writes the address of the data of a memref.get_global.
void th_emit_global(th_emitter *emitter, th_op *op);

#endif
