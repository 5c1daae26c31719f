// Reading and making HLO ops whatever their spelling.
//
// The spellings name attributes alike but encode them differently: a list is an array<i64> or a
// dense<>, an enumerator is an attribute or a string, dimension numbers are a struct or a
// dictionary. th_op_ints and th_op_int read lists and numbers in any encoding, and this header
// reads the rest. The readers take verified ops, and what they return lasts as long as the context.
#ifndef TINYHLO_DIALECTS_HLO_H
#define TINYHLO_DIALECTS_HLO_H

#include "tinyhlo/builder.h"
#include "tinyhlo/hlo.h"

// Register stablehlo first, which makes it the default spelling.
extern const th_dialect_def th_stablehlo_dialect, th_mhlo_dialect, th_xla_hlo_dialect;

// ---- Kinds

// The ops that only `mhlo` has. The public API makes them by name.
enum {
  TH_MHLO_ACOS = TH_KINDS_HLO + 3 * TH_KINDS_EACH / 4,
  TH_MHLO_ACOSH,
  TH_MHLO_ASIN,
  TH_MHLO_ASINH,
  TH_MHLO_ATANH,
  TH_MHLO_COSH,
  TH_MHLO_ERF,
  TH_MHLO_SINH,
  TH_MHLO_ADD_DEPENDENCY,
  TH_MHLO_BITCAST,
  TH_MHLO_DOMAIN,
  TH_MHLO_FUSION,
  TH_MHLO_RAGGED_DOT,
  TH_MHLO_RNG_STATE,
  TH_MHLO_STOCHASTIC_CONVERT,
  TH_MHLO_TOPK,
};

static inline bool th_hlo_is_hlo(int kind) { return kind >= TH_KINDS_HLO && kind < TH_KINDS_CHLO; }
static inline bool th_hlo_is_chlo(int kind) {
  return kind >= TH_KINDS_CHLO && kind < TH_KINDS_CHLO + TH_KINDS_EACH;
}
static inline bool th_is_hlo_or_chlo(th_op *op) {
  return th_hlo_is_hlo(th_op_kind(op)) || th_hlo_is_chlo(th_op_kind(op));
}
static inline bool th_hlo_is_xla_only(int kind) {
  return kind >= TH_MHLO_ACOS && kind <= TH_MHLO_TOPK;
}
static inline bool th_hlo_is_binary(int kind) { return kind >= TH_HLO_ADD && kind <= TH_HLO_XOR; }

// Whether the op, of HLO or CHLO, computes each element from the operands' elements at the same
// index. The predicate of select and the limits of clamp may still have rank 0.
bool th_hlo_is_elementwise(th_op *op);

// ---- Types

bool th_hlo_is_token(th_type *type);
// The most static type that two compatible types allow together, with the elements of `stated`.
th_type *th_hlo_refine_type(th_type *stated, th_type *inferred);

// ---- Enumerations

typedef enum {
  TH_HLO_ENUM_DIRECTION, // th_hlo_direction
  TH_HLO_ENUM_COMPARISON_TYPE,
  TH_HLO_ENUM_PRECISION,
  TH_HLO_ENUM_FFT_TYPE,
  TH_HLO_ENUM_TRANSPOSE,
  TH_HLO_ENUM_RNG_DISTRIBUTION,
  TH_HLO_ENUM_RNG_ALGORITHM,
  TH_HLO_ENUM_ACCURACY_MODE,
  TH_HLO_ENUM_CALL_SCHEDULE,
  TH_HLO_ENUM_DOMAIN_KIND,
  TH_HLO_ENUM_FUSION_KIND,
} th_hlo_enumeration;

typedef enum {
  TH_HLO_COMPARE_NOTYPE,
  TH_HLO_COMPARE_FLOAT,
  TH_HLO_COMPARE_TOTALORDER,
  TH_HLO_COMPARE_SIGNED,
  TH_HLO_COMPARE_UNSIGNED,
} th_hlo_comparison_type;

typedef enum { TH_HLO_FFT_FFT, TH_HLO_FFT_IFFT, TH_HLO_FFT_RFFT, TH_HLO_FFT_IRFFT } th_hlo_fft_type;

typedef enum {
  TH_HLO_TRANSPOSE_INVALID,
  TH_HLO_TRANSPOSE_NONE,
  TH_HLO_TRANSPOSE_PLAIN,
  TH_HLO_TRANSPOSE_ADJOINT,
} th_hlo_transposition;

typedef enum { TH_HLO_UNIFORM, TH_HLO_NORMAL } th_hlo_distribution;
typedef enum { TH_HLO_DEFAULT_BITS, TH_HLO_THREE_FRY, TH_HLO_PHILOX } th_hlo_rng_algorithm;

// The enumerator that `attr` is in any encoding, or -1 if it is NULL or none of that enumeration.
int th_hlo_enum_value(th_attr *attr, th_hlo_enumeration enumeration);

// These two also read chlo.broadcast_compare.
th_hlo_direction th_hlo_direction_of(th_op *compare);
// Never NOTYPE: where the op states none, its operands' element type decides.
th_hlo_comparison_type th_hlo_comparison_type_of(th_op *compare);
th_hlo_fft_type th_hlo_fft_type_of(th_op *fft);
th_hlo_transposition th_hlo_transposition_of(th_op *triangular_solve);
// Of rng, rng_uniform or rng_normal.
th_hlo_distribution th_hlo_distribution_of(th_op *rng);
th_hlo_rng_algorithm th_hlo_rng_algorithm_of(th_op *rng_bit_generator);

// ---- Windows and dimension numbers

typedef struct {
  th_ints update_window_dims, inserted_window_dims, input_batching_dims;
  th_ints scatter_indices_batching_dims, scatter_dims_to_operand_dims;
  int64_t index_vector_dim;
} th_hlo_scatter_dims;

// Of reduce_window, select_and_scatter, convolution or dynamic_conv, with every list filled in. The
// padding of a dynamic_conv is TH_DYNAMIC unless its operand is a constant.
th_hlo_window th_hlo_window_of(th_op *op);
// Of convolution or dynamic_conv. The group counts are at least 1.
th_hlo_conv_dims th_hlo_conv_dims_of(th_op *op);
// Of dot_general or dot.
th_hlo_dot_dims th_hlo_dot_dims_of(th_op *op);
// Of gather or dynamic_gather, or of scatter under gather's names.
th_hlo_gather_dims th_hlo_gather_dims_of(th_op *op);
th_hlo_scatter_dims th_hlo_scatter_dims_of(th_op *scatter);

// ---- Calls and branches

// Whether the op is a custom call to `target`.
bool th_hlo_calls(th_op *op, const char *target);
// Whether it is a custom call that only notes the sharding or placement of its operands.
bool th_hlo_is_annotation(th_op *op);
// The region that an if or a case runs, given the dense constant that its operand equals.
int th_hlo_taken_branch(th_op *op, th_attr *selector);
// The number of rounds of a while that is `for (i = first; i < end; i++)`; else a negative number.
int64_t th_hlo_count_rounds(th_op *loop);

// ---- What values and regions are

// If all that the region does is return one binary op of its two arguments, that op's kind; else 0.
// The arguments may be swapped only where the op is commutative.
int th_hlo_region_kind(th_region *region);
// TH_HLO_MAXIMUM or TH_HLO_MINIMUM if the body is JAX's for argmax or argmin, else 0.
int th_hlo_extremum_of(th_block *body);
// The dense splat that every element of `value` equals, looking through broadcasts and reshapes; or
// NULL. Its shape need not be that of `value`.
th_attr *th_hlo_splat_of(th_value *value);
// Whether `value` is an integer constant of at most 2 * TH_MAX_RANK elements, which go to `ints`.
bool th_hlo_constant_ints(th_value *value, th_ints *ints);

// ---- Making attributes in the builder's spelling

th_attr *th_hlo_ints_attr(th_builder *builder, th_ints values);
th_attr *th_hlo_enum_attr(th_builder *builder, th_hlo_enumeration enumeration, int value);
// dense<[[low, high], ...]>, or NULL if all are zero.
th_attr *th_hlo_padding_attr(th_builder *builder, th_ints low, th_ints high);
// Without the group counts, which are attributes of their own.
th_attr *th_hlo_conv_dims_attr(th_builder *builder, const th_hlo_conv_dims *dims);
th_attr *th_hlo_dot_dims_attr(th_builder *builder, const th_hlo_dot_dims *dims);
th_attr *th_hlo_gather_dims_attr(th_builder *builder, const th_hlo_gather_dims *dims);
th_attr *th_hlo_scatter_dims_attr(th_builder *builder, const th_hlo_scatter_dims *dims);

// ---- Making ops

// Like th_op_create, but the attributes may be in any spelling's encoding.
th_op *th_hlo_create(th_builder *builder, const th_op_spec *spec);
#define TH_HLO_BUILD_OP(builder, ...) th_hlo_create(builder, &(th_op_spec){__VA_ARGS__})

// Makes the op that says the same as `op` in the builder's spelling, and moves the regions of `op`
// into it as they are. The caller replaces `op`. NULL, with an error, if the spelling has no such
// op.
th_op *th_hlo_respell(th_builder *builder, th_op *op);

#endif
