// What the files of the emitter share.
//
// call_graph.c finds the functions, and each is gone over twice. plan.c walks it backwards, and
// decides which values are dead, which are written inside the expression that uses them, and which
// get a variable. Then control.c walks it forwards and writes statements, with the help of the file
// for each kind of op.
#ifndef TINYHLO_EMIT_EMITTER_H
#define TINYHLO_EMIT_EMITTER_H

#include "emit/target.h"
#include "ir/context.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

enum { TH_GLOBAL_ALIGNMENT = 64, TH_STRING_LINE = 4000 };

// An unranked memref is held as one of this rank, with sizes of 1 after its own.
enum { TH_MAX_OPEN_RANK = 8 };

// An integer is unsigned in C, with any unused high bits zero. An index is an int64_t. A float
// narrower than f32 is held as its bits. A memref is a pointer to its first element, and a variable
// for each extent that its type leaves open. A function is a pointer.
typedef struct th_c_type {
  const char *name;
  int width; // of a number
  bool is_float, is_index;
  int narrow_format; // a TH_RT_FLOAT_FORMAT, or 0; such a type does not count as `is_float`

  const struct th_c_type *element; // NULL unless it is a memref
  int rank;
  bool is_unranked, is_row_major;
  // The sizes, the strides, the offset and the real rank, each perhaps TH_DYNAMIC.
  const int64_t *extents;
  TH_VECTOR(int) variable_extents;
} th_c_type;

static inline int th_offset_extent(const th_c_type *memref) { return 2 * memref->rank; }
static inline int th_rank_extent(const th_c_type *memref) { return 2 * memref->rank + 1; }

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

  // In a function that is split: the part that declares it, and the latest that read and that wrote
  // it, by their numbers; and whether it passes between parts.
  struct th_sharing {
    int owner, reader, writer;
    bool is_shared;
  } sharing;
} th_term;

// A function that the program calls.
typedef struct {
  th_op *op;
  const char *name; // in C, if it has a body
  bool is_open, is_recursive, is_written;
  bool may_stop; // it may return early, and then its callers must too

  // One without a body is either of these.
  const th_rt_kernel *kernel;
  th_attr *host_name;
} th_callee;

typedef TH_VECTOR(th_callee *) th_callees;
typedef TH_VECTOR(th_block *) th_block_list;

// A C function that is being written: for a func.func, or for the body of a parallel loop.
typedef struct {
  th_buffer header, body; // the header ends with the stack arrays
  int64_t stack_size;
  bool returns_value, takes_struct, is_task, may_stop;
  struct th_parts *parts; // NULL unless it is split
} th_c_function;

struct th_emitter {
  th_context *context;
  th_arena arena;
  const th_c_target *target;
  th_rt_isa isa;
  const th_rt_target *hosts;
  th_context *owner; // of the constants, or NULL
  th_c_source *source;
  bool failed;

  th_op *entry;
  th_call_signature signature;
  bool takes_buffers; // the entry is a th_entry_point
  bool splits_functions;
  bool tracks_offsets; // few programs ask for the offset of a memref, so most do not pass it on

  th_map callees;  // by symbol reference
  th_map stateful; // the ops that use the call's own state, or hold one that does
  th_map scopes;   // the regions at whose end a memref.alloca on the heap is freed
  bool recurses;
  // In bytes: enough for every function at once, and for what they call outside.
  int64_t stack_need, external_stack_need;

  th_map types;
  th_map names; // the C names of kernels, globals and constants
  int name_count;
  uint64_t helpers; // a bit for each that is declared
  th_buffer declarations, links, initializers, code, machine_code;

  th_arena function_arena;
  th_map terms, compiled_loops;
  int variable_count;
  int64_t marks, epoch;

  th_c_function *function;
  th_buffer *out;
  int indent;
};

// ---- emit.c

th_emitter th_emitter_create(th_context *context, const th_c_target *target, th_c_source *source);
// Writes the function and all that it calls.
void th_emit_entry(th_emitter *emitter, th_op *entry);
// Puts the source's text together, unless the emitter has failed, and frees the rest.
bool th_emitter_finish(th_emitter *emitter);

// ---- terms.c

// Reports the first failure only. Writing goes on, and its text is dropped.
bool th_emit_error(th_emitter *emitter, th_op *op, const char *format, ...) TH_PRINTF(3);

// NULL for a type that C cannot hold.
const th_c_type *th_c_type_of(th_emitter *emitter, th_type *type);
bool th_c_holds_all(th_emitter *emitter, th_types types);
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
//   $d  the declarator of a term's variable
//   $x  a term and an int: that extent of a memref
void th_put(th_emitter *emitter, const char *format, ...);

// Declares the variables of the result of an expression, and computes them.
void th_emit_definition(th_emitter *emitter, th_term *term);
// Declares the variables of `term`, as copies of `source` unless that is NULL.
void th_emit_declaration(th_emitter *emitter, th_term *term, th_term *source);
void th_emit_assignment(th_emitter *emitter, th_term *target, th_term *source);

// ---- call_graph.c

// The functions with a body that the entry needs, each after those that it calls, unless it is part
// of a cycle. The entry is last.
th_callees th_order_functions(th_emitter *emitter);
// Of a func.call or a func.constant.
th_callee *th_callee_of(th_emitter *emitter, th_op *op);

// ---- plan.c

void th_plan_region(th_emitter *emitter, th_region *region);
bool th_is_scalar(int kind);
// Whether the op only yields values, so that nothing is written for it unless they are used.
bool th_is_expression(int kind);

// ---- scalars.c

// For an op of index, the kind of the arith op that means the same; else the op's own.
int th_scalar_kind(th_op *op);
// A bit for each operand of an op of arith or math that its C mentions more than once.
unsigned th_scalar_repeats(th_emitter *emitter, th_op *op);
// Whether its C is one call, which needs no parentheses.
bool th_scalar_is_call(th_emitter *emitter, th_op *op);
// The function that is all its C does, or NULL.
const th_rt_kernel *th_scalar_function(th_op *op);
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

// The value of an op of memref that only yields values, or of an affine.load.
void th_emit_memory_expression(th_emitter *emitter, th_term *result);
// A size is missing only from the buffers of a lowered program, and then `op` gets an error.
void th_emit_size(th_emitter *emitter, th_op *op, th_term *memref, int dimension);
void th_emit_store(th_emitter *emitter, th_op *op);
// Takes no branch. It declares variables, so it needs a block of its own.
void th_emit_store_if(th_emitter *emitter, th_op *op, th_term *condition);
void th_emit_atomic_update(th_emitter *emitter, th_op *op);
void th_emit_copy(th_emitter *emitter, th_op *op, th_term *source, th_term *target);

// ---- views.c

// Whether the op yields the pointer of its first operand, under the same C type.
bool th_keeps_pointer(th_op *op);
void th_emit_view_pointer(th_emitter *emitter, th_op *op);
// The memref's pointer less its offset.
void th_emit_buffer_start(th_emitter *emitter, th_term *memref);
// Declares the variable extents of the result of a view, an allocation or a select.
void th_emit_extents(th_emitter *emitter, th_term *memref);

// ---- allocations.c

// These two are for a memref.alloca. Its memory lasts until the end of its scope.
bool th_allocates_on_heap(th_op *op);
th_region *th_allocation_scope(th_op *op);
// A memref.alloc, alloca or realloc.
void th_emit_allocation(th_emitter *emitter, th_op *op);
// Frees the op's first operand.
void th_emit_release(th_emitter *emitter, th_op *op);
// Declares `memref`, which is a result of `op`, with new memory from the heap.
void th_emit_heap_allocation(th_emitter *emitter, th_op *op, th_term *memref, th_values sizes);
// NULL if the region has nothing to free. Closing that does nothing.
th_term *th_emit_open_scope(th_emitter *emitter, th_region *region);
void th_emit_close_scope(th_emitter *emitter, th_term *scope);

// ---- control.c

// All but the terminator.
void th_emit_block(th_emitter *emitter, th_block *block);
// `sources` may be empty, for no values yet.
void th_emit_declarations(th_emitter *emitter, th_values targets, th_values sources);
// As if all at once.
void th_emit_assignments(th_emitter *emitter, th_values targets, th_values sources);

// ---- regions.c

// The blocks that can be reached, each after those that dominate it.
th_block_list th_order_blocks(th_emitter *emitter, th_region *region);
// Writes the region, and gives what it yields to `targets`.
void th_emit_region(th_emitter *emitter, th_region *region, th_values targets);

// ---- polls.c

// The statement that gives up on the current function, once the call has failed or is cancelled.
const char *th_emit_bail_out(th_emitter *emitter);
// Writes a block that makes the call fail at `op`.
void th_emit_failure(th_emitter *emitter, th_op *op, const char *message);
// Returns from the current function if the call is to stop.
void th_emit_poll(th_emitter *emitter);
void th_emit_while_poll(th_emitter *emitter, th_op *loop);
// The same after what may have failed, even on a target that cannot be cancelled.
void th_emit_failure_poll(th_emitter *emitter);
// The same at the start of a round of a `for`, or of a dimension of an scf.parallel, if need be.
void th_emit_counted_poll(th_emitter *emitter, th_op *loop, int dimension);

// ---- machine_code.c. Each returns false for a loop that is to be written in C.

bool th_plan_machine_code(th_emitter *emitter, th_op *op);
bool th_emit_machine_code(th_emitter *emitter, th_op *op);

// ---- parallel.c

void th_emit_parallel(th_emitter *emitter, th_op *op);

// ---- parts.c. In a function that is not split, all but the first two do nothing.

// Whether a function, or a parallel loop's task, is to be split.
bool th_is_long(th_emitter *emitter, th_op *op);
// Splits the current function. `locals` has the type and then the name of each C variable that is
// no term and that its statements may read, and ends in NULL.
void th_parts_begin(th_emitter *emitter, const char *const *locals, th_values parameters);
void th_parts_end(th_emitter *emitter);

// What is written next is a short statement, which goes into a part.
void th_enter_part(th_emitter *emitter);
// What is written next steers, and goes into the function itself.
void th_leave_part(th_emitter *emitter);
// These surround the C of an op. Unless it is long, it all goes into one part, and the first is
// true.
bool th_begin_op(th_emitter *emitter, th_op *op);
void th_end_op(th_emitter *emitter, bool is_whole);

// Each records a use of the term's variable. The first two return whether it is the frame's.
bool th_note_declaration(th_emitter *emitter, th_term *term);
bool th_note_mention(th_emitter *emitter, th_term *term);
void th_note_assignment(th_emitter *emitter, th_term *term);
// If a part is open, notes that it may give up, and returns true.
bool th_note_bail_out(th_emitter *emitter);
// Where a stack array is to be declared, and what comes before its name.
th_buffer *th_stack_arrays(th_emitter *emitter, const char **prefix);

// ---- functions.c

// Output goes to the header of `function` at first. Its end adds header and body to the code.
void th_emit_function_begin(th_emitter *emitter, th_c_function *function);
void th_emit_function_end(th_emitter *emitter);
void th_emit_prototype(th_emitter *emitter, th_callee *callee);
// All that it calls must have been written, or have a prototype.
void th_emit_function(th_emitter *emitter, th_callee *callee);
// Closes `scope` once the results are safe.
void th_emit_return(th_emitter *emitter, th_op *op, th_term *scope);
void th_emit_call(th_emitter *emitter, th_op *op);
void th_emit_indirect_call(th_emitter *emitter, th_op *op);
// Declares a name for pointers to functions of this type. C must be able to hold all its types.
const char *th_emit_function_type(th_emitter *emitter, th_type *type);
// A comma and the term, and then its variable extents.
void th_emit_argument(th_emitter *emitter, th_term *term);
// These declare the variables that a term has already: in a struct, and as copies from the struct
// that `holder` points to.
void th_emit_member(th_emitter *emitter, th_term *term);
void th_emit_unpacking(th_emitter *emitter, th_term *term, const char *holder);

// ---- external_calls.c

// Finds the kernel or the host's function that a function without a body stands for.
bool th_resolve_declaration(th_emitter *emitter, th_op *call, th_callee *callee);
void th_emit_kernel_call(th_emitter *emitter, th_op *op, const th_rt_kernel *kernel);
void th_emit_host_call(th_emitter *emitter, th_op *op, th_callee *callee);

// ---- imports.c

// `stem` and a new number.
const char *th_emit_new_name(th_emitter *emitter, const char *stem);
// Numbers a new site at `op`.
int th_emit_site(th_emitter *emitter, th_op *op);
// The C name of a function of the runtime or of libm, which is declared when it is first asked for.
const char *th_emit_import(th_emitter *emitter, const th_rt_kernel *kernel);
// Writes the address of the data of a memref.get_global.
void th_emit_global(th_emitter *emitter, th_op *op);
// Adds the statement with which an instance's first call gives the mutable globals their values.
void th_emit_initializers(th_emitter *emitter, th_buffer *out);

#endif
