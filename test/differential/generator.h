// Writes a random valid program, as text, whose results do not depend on how it is compiled.
//
// A program is a series of *steps*, each of which takes values from a pool, writes a few ops and
// adds their results to the pool. A step draws from a random stream of its own, and picks operands
// by hashing their identities. So leaving out one step disturbs no other that did not use it, which
// is all that shrinking needs.
//
// Compiled code may reorder a sum, and need not keep the bits of a NaN that it computes. Each value
// therefore carries facts, and a step that needs more than its operand is known to have first makes
// it so, with `tame` or `with_known_bits`. Approximate values are results and nothing else.
//
// A program has two texts. The compiler's may have dynamic shapes, and ops that a pass expands. The
// evaluator's says the same in plain ops on static shapes, so that it judges those passes too.
#ifndef TINYHLO_TEST_GENERATOR_H
#define TINYHLO_TEST_GENERATOR_H

#include "ir/context.h"
#include "support/ints.h"
#include "tinyhlo/tinyhlo.h"

#include <math.h>

enum { MOST_LEFT_OUT = 1024 };

// All that decides a program.
typedef struct {
  uint64_t seed;
  bool is_large;   // whether to use only the scales at which threads and blocking come in
  bool is_for_gpu; // which runs no custom calls
  int64_t longest; // a limit on the size of new dimensions, or 0
  uint64_t left_out[MOST_LEFT_OUT];
  int left_out_count;
} recipe;

typedef enum {
  NO_SPECIALS,    // every element is finite
  KNOWN_SPECIALS, // there may be infinities, and NaNs that have only been moved
  ANY_SPECIALS,   // there may be NaNs of any sign and payload
} specials;

typedef struct {
  double bound; // every finite element is a whole number no larger than this; or INFINITY
  specials specials;
} facts;

#define NO_FACTS ((facts){INFINITY, ANY_SPECIALS})

typedef struct {
  uint64_t identity;
  const char *name;
  th_type *type, *element;
  th_type *stated; // the type in the text, which may hide sizes
  th_dims shape;
  int64_t count;
  facts facts;
  double ulps, distance; // how far off it may be, by either measure; 0 for an exact value
  double share; // if not 0, a complex number is judged whole: each part may be off by this share of
                // the larger
  int time;     // the number of its step
  bool is_used;
  int donated_to; // for an argument: 1 more than the number of a result, or 0
} value;

typedef struct {
  value *const *at;
  int count;
} values;

#define VALUES(...) TH_RUN(values, value *, __VA_ARGS__)

typedef TH_VECTOR(value *) value_list;

typedef struct {
  th_text text, plain_text;
  bool expands_chlo;     // even the ops that back ends could run as they are
  bool judges_evaluator; // its plain text is more precise, so the evaluator must run the other too
  value_list arguments, results;
  TH_VECTOR(uint64_t) parts; // the steps and results that a recipe can leave out
} program;

typedef struct {
  th_context *context;
  const recipe *recipe;
  program *program;
  th_buffer text, functions;
  value_list pool;
  int first_visible; // in the pool; not 0 inside a function that main calls
  bool is_in_callee;
  bool is_dynamic, is_plain; // the second is which text is being written, and decides nothing else
  int depth, time, names;
  uint64_t stream;
  int64_t budget; // about the most elements that a tensor should have
  th_type *usual_element;
  int64_t usual_size;
  uint64_t theme; // if not 0, it makes some kinds of step much more likely than the rest
} generator;

// All that it makes belongs to the context.
program generate(th_context *context, const recipe *recipe);

// ---- Chance: choices.c

uint64_t scramble(uint64_t bits);
uint64_t next_random(uint64_t *stream);
// From `low` to `high`, both included.
int64_t between(generator *g, int64_t low, int64_t high);
bool chance(generator *g, int percent);
#define ONE_OF(g, array) ((array)[between(g, 0, TH_COUNT(array) - 1)])

// From 1 to `most`, often beside a size at which the compiler changes its ways.
int64_t random_size(generator *g, int64_t most);
// Now and then it has no elements.
th_dims random_shape(generator *g, int rank, int64_t most_elements);
th_dims random_permutation(generator *g, int count);
// Some of the numbers below `count`, in order.
th_dims random_subset(generator *g, int count, int percent);

// ---- Element types and data: data.c

enum { BOOLEAN = 1, SIGNED = 2, UNSIGNED = 4, REAL = 8, COMPLEX = 16 };
enum { INTEGER = SIGNED | UNSIGNED, ORDERED = BOOLEAN | INTEGER | REAL, ANY = ORDERED | COMPLEX };

int class_of(th_type *element);
th_type *element_named(generator *g, const char *name);
th_type *random_element(generator *g, int classes);
th_type *wide_real(generator *g); // f32 or f64
// The type of a complex number's parts; any other type itself.
th_type *part_of(th_type *element);
// The type holds every whole number of this magnitude or less, and of its signs.
double exact_limit(th_type *element);
// Fills memory with random elements that have the value's facts.
void fill(const value *value, void *memory);

// ---- Writing ops: generator.c

#define FORMAT(g, ...) th_context_format((g)->context, __VA_ARGS__)
#define INTS(dims) th_dims_ints(&(dims))

const char *attr_text(th_attr *attr);               // in full
const char *list_text(generator *g, th_dims list);  // [1, 2]
const char *array_text(generator *g, th_dims list); // array<i64: 1, 2>
int64_t product_of(th_dims sizes);
th_dims pick_dims(th_dims list, th_dims places);
const char *truth(bool condition);
facts join(facts a, facts b);
// The facts of the result of arithmetic on operands that have `specials`.
facts computed(th_type *element, double bound, specials specials);

// A value that nothing defines yet.
value *new_value(generator *g, th_type *element, th_dims shape, facts facts);
// Writes an op in generic form. `details` are its regions and attributes. A name without a dialect
// is of StableHLO.
void write_op(generator *g, const char *name, values operands, const char *details, values results);
value *write_value(generator *g, const char *name, values operands, const char *details,
                   value *result);

// Writes an op that means what `plain` already holds. In the plain text its results are those.
void write_shorthands(generator *g, values plain, const char *name, values operands,
                      const char *details, value **results);
value *write_shorthand(generator *g, value *plain, const char *name, values operands,
                       const char *details);

typedef struct {
  th_buffer outer_text;
  int pool_count;
} region;

region open_region(generator *g, values arguments);
const char *close_region(generator *g, region *region, values results);
// The name of a new function, whose body is made as a region's is.
const char *close_function(generator *g, region *region, values arguments, values results);

// Makes a value available to later steps.
void offer(generator *g, value *value);
void write_steps(generator *g, int count);

// ---- Finding operands: operands.c

value *constant(generator *g, th_type *element, th_dims shape, double number);
value *constant_like(generator *g, const value *model, double number);
value *iota(generator *g, th_type *element, th_dims shape, int64_t dimension);
// An argument or a constant of whole numbers up to `bound`, or of any numbers for INFINITY.
value *input(generator *g, th_type *element, th_dims shape, double bound);
// A value of one of the classes and of at least this rank, from the pool if it has one.
value *pick(generator *g, int classes, int least_rank);
// A value of this type, by any means.
value *obtain(generator *g, th_type *element, th_dims shape);
value *obtain_like(generator *g, const value *model);
// Turns the finite elements of a real or complex value into whole numbers up to `bound`.
value *tame(generator *g, value *x, double bound);
// `x`, in a wider type if need be, made so that `terms` of its elements add up without rounding.
value *summable(generator *g, value *x, int64_t terms);
// Whole numbers up to 9, and nothing special.
value *digits(generator *g, th_type *element, th_dims shape);
value *without_nans(generator *g, value *x);
value *with_known_bits(generator *g, value *x);

// ---- Dynamic shapes: dynamic.c

// In a dynamic program, leaves some of the sizes out of the value's stated type.
void hide_sizes(generator *g, value *x);
// Whether to write an op's twin that takes sizes as operands.
bool wants_twin(generator *g);
// A tensor of these numbers, some of which are computed from the sizes of other values.
value *sizes_operand(generator *g, th_dims sizes);
value *padding_operand(generator *g, th_dims low, th_dims high);

// ---- Ops that steps share

value *unary_op(generator *g, const char *name, value *x);
value *binary_op(generator *g, const char *name, value *x, value *y);
// A random exact op of two operands.
value *combine(generator *g, value *x, value *y);
value *compare(generator *g, const char *direction, value *x, value *y);
value *compare_totally(generator *g, const char *direction, value *x, value *y);
value *choose(generator *g, value *condition, value *yes, value *no);
value *convert(generator *g, value *x, th_type *element);
value *make_complex(generator *g, value *real, value *imaginary);
value *broadcast(generator *g, value *x, th_dims shape, th_dims dimensions);
value *reshape(generator *g, value *x, th_dims shape);
value *transpose(generator *g, value *x, th_dims permutation);
value *slice(generator *g, value *x, th_dims starts, th_dims limits, th_dims strides);
// Every `stride`th element from `start` up to `limit`, along one dimension.
value *slice_along(generator *g, value *x, int dimension, int64_t start, int64_t limit,
                   int64_t stride);
value *pad(generator *g, value *x, th_dims low, th_dims high, th_dims interior);
value *random_pad(generator *g, value *x);
value *concatenate(generator *g, values parts, int dimension);
value *random_reduction(generator *g, value *x);
// The product of matrices, each of which may be transposed. Their first dimension is a batch.
value *multiply(generator *g, value *a, bool transposes_a, value *b, bool transposes_b);
// Slices and pads `x` to a shape of its rank.
value *resize(generator *g, value *x, th_dims shape);
// These read and overwrite a part of `x`. `start` serves as some of the indices, or is NULL.
value *dynamic_slice(generator *g, value *x, value *start);
value *update_slice(generator *g, value *x, value *start);
// Mostly from a little below 0 to a little beyond `size`.
value *indices(generator *g, th_type *element, th_dims shape, int64_t size);
// Changes a few rows of `x`, in one of the ways that compile to updates in place.
value *edit_rows(generator *g, value *x, value *counter);
const char *overwriting_region(generator *g, th_type *element);
// A region that returns the op of its two arguments.
const char *binary_region(generator *g, const char *name, th_type *element);
// A new value, of which nothing is known, whose type is written as the model's is.
value *stated_like(generator *g, const value *model);
value *new_scalar(generator *g, th_type *element);
// `x` in f32 if it is narrower than `bits`.
value *at_least(generator *g, value *x, int bits);

// ---- Custom calls: calls.c

// The details of a custom_call. Each further attribute follows a comma.
const char *call_text(generator *g, const char *target, const char *attributes);
void add_targets(th_options *options);

// ---- Steps. Each family has a table, which ends in {0}.

typedef struct {
  value *(*write)(generator *g); // returns a value to offer, or NULL
  int weight;
  int depth_limit; // if not 0, the step is only taken in fewer regions than this
} step;

enum { ONLY_IN_MAIN = 1 };

extern const step elementwise_steps[], function_steps[], movement_steps[], chain_steps[],
    record_steps[], reduction_steps[], sum_steps[], product_steps[], linalg_steps[],
    normalization_steps[], indexing_steps[], sort_steps[], control_steps[], call_steps[],
    random_steps[], shorthand_steps[], dynamic_steps[], edit_steps[];

#endif
