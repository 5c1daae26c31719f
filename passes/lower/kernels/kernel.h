// The ways in which a fusion on buffers can run. Each is a *rule*: when it applies, how its
// operands must lie, and its code. A family of ops keeps its rules in one file.
#ifndef TINYHLO_LOWER_KERNELS_KERNEL_H
#define TINYHLO_LOWER_KERNELS_KERNEL_H

#include "dialects/tinyhlo/fusion.h"
#include "lower/loops/lowering.h"

// A fusion, with the views of its operands.
typedef struct {
  th_arena *arena;
  th_op *fusion;
  th_op *op; // the first of its body
  th_views inputs, outputs;
} th_kernel;

th_kernel th_kernel_of(th_arena *arena, th_op *fusion);
// The input that an argument of the fusion's body stands for.
static inline th_view th_kernel_input(const th_kernel *kernel, th_value *argument) {
  return kernel->inputs.at[argument->index];
}

// ---- Layouts: layout.c

// Gives a kernel's inputs the layouts that it needs.
typedef struct {
  th_kernel kernel;
  th_builder *builder; // stands before the fusion; NULL if the layouts are only being checked
  bool needs_copy;     // was found while checking
} th_layout;

// `view` has the same elements as the input.
void th_layout_replace(th_layout *layout, int input, th_view view);
// Copies the input unless it is row-major with its dimensions in this order.
void th_layout_order(th_layout *layout, int input, th_ints order);
void th_layout_row_major(th_layout *layout, int input);
// For a rule whose kernel reads no strides.
bool th_lay_out_all_row_major(th_layout *layout);

// ---- Constants: constants.c

// A call of the kernel that copies, or of one that packs, which writes all of a new buffer.
typedef struct {
  const th_rt_kernel *kernel;
  const void *descriptor; // whole, and with zeros where it is not read
  th_view source;         // of a constant
  th_ints shape;
} th_constant_job;

// Whether the view shows a constant that is no splat.
bool th_view_is_of_constant(th_view view);
// Does the job now, unless some program has done it already. NULL if that gives a splat, which
// would hold only one element.
th_value *th_derive_constant(th_builder *builder, const th_constant_job *job);

// ---- Rules: rules.c

typedef struct th_product th_product;

typedef struct {
  int kind; // of the fusion's first op
  // The fusion's attribute `kernel`: a name in the kernel table, or "tiles" or "loops".
  const char *name;
  bool (*lower)(th_lowering *lowering, const th_kernel *kernel);
  bool (*suits)(const th_kernel *kernel); // NULL for always
  bool (*lay_out)(th_layout *layout);     // NULL if inputs may have any strides
  bool takes_strided_outputs;             // else they are row-major
  bool is_small_loop;                     // it beats a call only where loops are compiled well
  // For a kernel whose right operand can be packed. Fails if the strides do not suit it.
  bool (*describe_product)(const th_kernel *kernel, th_product *product);
} th_kernel_rule;

#define TH_CALLS(row) th_rt_kernels[TH_RT_ID_##row].name

// Each ends in {0}. Of the rules for one kind, the first that suits is chosen.
extern const th_kernel_rule th_bitcast_kernels[], th_check_kernels[], th_contraction_kernels[],
    th_convolution_kernels[], th_custom_call_kernels[], th_indexing_kernels[], th_linalg_kernels[],
    th_narrow_dot_kernels[], th_random_kernels[], th_reduction_kernels[], th_sort_kernels[],
    th_window_kernels[];
// For a fusion of the loop form, and for a lone reduction that has a primitive.
extern const th_kernel_rule th_tiles_rule;

bool th_has_kernel_rule(int kind);
// The best rule for the fusion, or NULL after an error.
const th_kernel_rule *th_choose_kernel_rule(const th_kernel *kernel, bool small_loops);
// The rule that the fusion's attribute names, or NULL after an error if it has none that suits.
const th_kernel_rule *th_kernel_rule_of(const th_kernel *kernel);

// Calls `visit` for each fusion of a function of the kernel level, in order, with a builder that
// stands before it. Stops at the first that fails.
typedef bool th_kernel_visitor(th_layout *layout, void *data);
bool th_visit_kernels(th_op *function, th_kernel_visitor *visit, void *data);

// ---- What the families share

// The TH_RT_NUMBER_... for the elements of a type, or -1. Unsigned integers go as signed ones.
int th_kernel_number_type(th_type *type);
// The TH_RT_COMBINE_... for a kind of binary op, or -1.
int th_kernel_combine(int kind);

// For a check op, or a custom call that means one: check.c
bool th_lower_check(th_lowering *lowering, const th_kernel *kernel);

// The inputs that one group of the op's operands stands for.
th_views th_kernel_input_group(const th_kernel *kernel, int group);

// The first element of each view, in the types of the body's first arguments: reduction.c
th_scalar *th_initial_values(th_lowering *lowering, th_block *body, th_views inits);
// Combines the terms, which are elements of `inputs`, with what `inner` carries. Then ends both
// nests, and stores the totals in between.
bool th_finish_reduction(th_lowering *lowering, const th_kernel *kernel, const th_nest *outer,
                         const th_nest *inner, th_scalar *terms);

#endif
