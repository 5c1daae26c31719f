// Building tensor programs. `stablehlo`, `mhlo` and `xla_hlo` are three spellings of one op set,
// with the same kinds; a new op is spelled as its builder says, and as `stablehlo` by default. The
// StableHLO specification gives each op's meaning and the names of its attributes.
//
// These builders work out the result type and check the op. Each reports what is wrong and returns
// NULL, and returns NULL at once for a NULL operand, so only the last result of a chain needs a
// check. Any other op can be made with th_op_create.
#ifndef TINYHLO_HLO_H
#define TINYHLO_HLO_H

#include "dialect.h"

TH_BEGIN_API

// The order of the kinds means nothing: a later release adds its own at the end.
typedef enum {
  // Elementwise, of one operand.
  TH_HLO_ABS = TH_KINDS_HLO,
  TH_HLO_CBRT,
  TH_HLO_CEIL,
  TH_HLO_COSINE,
  TH_HLO_COUNT_LEADING_ZEROS,
  TH_HLO_EXPONENTIAL,
  TH_HLO_EXPONENTIAL_MINUS_ONE,
  TH_HLO_FLOOR,
  TH_HLO_IMAG,
  TH_HLO_IS_FINITE,
  TH_HLO_LOG,
  TH_HLO_LOG_PLUS_ONE,
  TH_HLO_LOGISTIC,
  TH_HLO_NEGATE,
  TH_HLO_NOT,
  TH_HLO_POPCNT,
  TH_HLO_REAL,
  TH_HLO_ROUND_NEAREST_AFZ,
  TH_HLO_ROUND_NEAREST_EVEN,
  TH_HLO_RSQRT,
  TH_HLO_SIGN,
  TH_HLO_SINE,
  TH_HLO_SQRT,
  TH_HLO_TAN,
  TH_HLO_TANH,
  // Elementwise, of two operands.
  TH_HLO_ADD,
  TH_HLO_AND,
  TH_HLO_ATAN2,
  TH_HLO_COMPLEX,
  TH_HLO_DIVIDE,
  TH_HLO_MAXIMUM,
  TH_HLO_MINIMUM,
  TH_HLO_MULTIPLY,
  TH_HLO_OR,
  TH_HLO_POWER,
  TH_HLO_REMAINDER,
  TH_HLO_SHIFT_LEFT,
  TH_HLO_SHIFT_RIGHT_ARITHMETIC,
  TH_HLO_SHIFT_RIGHT_LOGICAL,
  TH_HLO_SUBTRACT,
  TH_HLO_XOR,
  // The other elementwise ops.
  TH_HLO_CLAMP,
  TH_HLO_COMPARE,
  TH_HLO_CONVERT,
  TH_HLO_REDUCE_PRECISION,
  TH_HLO_SELECT,
  TH_HLO_BITCAST_CONVERT, // elementwise only between types of one width
  // Movement.
  TH_HLO_BROADCAST,
  TH_HLO_BROADCAST_IN_DIM,
  TH_HLO_CONCATENATE,
  TH_HLO_CONSTANT,
  TH_HLO_COPY, // not in stablehlo
  TH_HLO_IOTA,
  TH_HLO_PAD,
  TH_HLO_RESHAPE,
  TH_HLO_REVERSE,
  TH_HLO_TRANSPOSE,
  // Slicing.
  TH_HLO_DYNAMIC_SLICE,
  TH_HLO_DYNAMIC_UPDATE_SLICE,
  TH_HLO_SLICE,
  // Contraction and convolution.
  TH_HLO_DOT,
  TH_HLO_DOT_GENERAL,
  TH_HLO_EINSUM,
  TH_HLO_UNARY_EINSUM,
  TH_HLO_CONVOLUTION,
  // Reduction, windows and sorting.
  TH_HLO_MAP,
  TH_HLO_REDUCE,
  TH_HLO_REDUCE_WINDOW,
  TH_HLO_SELECT_AND_SCATTER,
  TH_HLO_SORT,
  // Indexing.
  TH_HLO_GATHER,
  TH_HLO_SCATTER,
  TH_HLO_TORCH_INDEX_SELECT,
  // Control, tuples and calls.
  TH_HLO_AFTER_ALL,
  TH_HLO_CASE,
  TH_HLO_CREATE_TOKEN,
  TH_HLO_IF,
  TH_HLO_OPTIMIZATION_BARRIER,
  TH_HLO_RETURN,
  TH_HLO_WHILE,
  TH_HLO_GET_TUPLE_ELEMENT,
  TH_HLO_TUPLE,
  TH_HLO_COMPOSITE,
  TH_HLO_CUSTOM_CALL,
  // Linear algebra and normalization.
  TH_HLO_CHOLESKY,
  TH_HLO_FFT,
  TH_HLO_TRIANGULAR_SOLVE,
  TH_HLO_BATCH_NORM_GRAD,
  TH_HLO_BATCH_NORM_INFERENCE,
  TH_HLO_BATCH_NORM_TRAINING,
  // Random numbers.
  TH_HLO_RNG,
  TH_HLO_RNG_BIT_GENERATOR,
  TH_HLO_RNG_NORMAL,  // only in xla_hlo
  TH_HLO_RNG_UNIFORM, // only in xla_hlo
  // Dynamic shapes.
  TH_HLO_DYNAMIC_BROADCAST_IN_DIM,
  TH_HLO_DYNAMIC_CONV,
  TH_HLO_DYNAMIC_GATHER,
  TH_HLO_DYNAMIC_IOTA,
  TH_HLO_DYNAMIC_PAD,
  TH_HLO_DYNAMIC_RESHAPE,
  TH_HLO_GET_DIMENSION_SIZE,
  TH_HLO_REAL_DYNAMIC_SLICE,
  TH_HLO_SET_DIMENSION_SIZE,
  // Collectives.
  TH_HLO_ALL_GATHER,
  TH_HLO_ALL_REDUCE,
  TH_HLO_ALL_TO_ALL,
  TH_HLO_COLLECTIVE_BROADCAST,
  TH_HLO_COLLECTIVE_PERMUTE,
  TH_HLO_COLLECTIVE_REDUCE,
  TH_HLO_CROSS_REPLICA_SUM,
  TH_HLO_PARTITION_ID,
  TH_HLO_REDUCE_SCATTER,
  TH_HLO_REPLICA_ID,
  // Transfers.
  TH_HLO_ASYNC_DONE,
  TH_HLO_ASYNC_START,
  TH_HLO_INFEED,
  TH_HLO_OUTFEED,
  TH_HLO_RECV,
  TH_HLO_SEND,
  // Quantization.
  TH_HLO_UNIFORM_DEQUANTIZE,
  TH_HLO_UNIFORM_QUANTIZE,
  // More elementwise ops.
  TH_HLO_EXP2,
  TH_HLO_FMA,
  TH_HLO_LOG2,
} th_hlo_kind;

typedef enum {
  // Elementwise, of one operand.
  TH_CHLO_ACOS = TH_KINDS_CHLO,
  TH_CHLO_ACOSH,
  TH_CHLO_ASIN,
  TH_CHLO_ASIN_ACOS_KERNEL,
  TH_CHLO_ASINH,
  TH_CHLO_ATAN,
  TH_CHLO_ATANH,
  TH_CHLO_BESSEL_I1E,
  TH_CHLO_CONJ,
  TH_CHLO_COSH,
  TH_CHLO_DIGAMMA,
  TH_CHLO_ERF,
  TH_CHLO_ERF_INV,
  TH_CHLO_ERFC,
  TH_CHLO_IS_INF,
  TH_CHLO_IS_NEG_INF,
  TH_CHLO_IS_POS_INF,
  TH_CHLO_LGAMMA,
  TH_CHLO_SINH,
  TH_CHLO_SQUARE,
  TH_CHLO_TAN,
  // Elementwise, of two operands.
  TH_CHLO_MULHI,
  TH_CHLO_NEXT_AFTER,
  TH_CHLO_POLYGAMMA,
  TH_CHLO_ZETA,
  // Elementwise after broadcasting, as in NumPy or by the attribute `broadcast_dimensions`.
  TH_CHLO_BROADCAST_ADD,
  TH_CHLO_BROADCAST_AND,
  TH_CHLO_BROADCAST_ATAN2,
  TH_CHLO_BROADCAST_COMPARE,
  TH_CHLO_BROADCAST_COMPLEX,
  TH_CHLO_BROADCAST_DIVIDE,
  TH_CHLO_BROADCAST_MAXIMUM,
  TH_CHLO_BROADCAST_MINIMUM,
  TH_CHLO_BROADCAST_MULTIPLY,
  TH_CHLO_BROADCAST_NEXT_AFTER,
  TH_CHLO_BROADCAST_OR,
  TH_CHLO_BROADCAST_POLYGAMMA,
  TH_CHLO_BROADCAST_POWER,
  TH_CHLO_BROADCAST_REMAINDER,
  TH_CHLO_BROADCAST_SELECT,
  TH_CHLO_BROADCAST_SHIFT_LEFT,
  TH_CHLO_BROADCAST_SHIFT_RIGHT_ARITHMETIC,
  TH_CHLO_BROADCAST_SHIFT_RIGHT_LOGICAL,
  TH_CHLO_BROADCAST_SUBTRACT,
  TH_CHLO_BROADCAST_XOR,
  TH_CHLO_BROADCAST_ZETA,
  // The rest.
  TH_CHLO_CONSTANT,
  TH_CHLO_CONSTANT_LIKE,
  TH_CHLO_RAGGED_DOT,
  TH_CHLO_SCAN,
  TH_CHLO_TOP_K,
} th_chlo_kind;

// ---- Constants

// `value` is a dense attribute.
th_value *th_hlo_constant(th_builder *builder, th_attr *value);
// A static tensor whose elements are all `value`, converted as th_hlo_convert would.
th_value *th_hlo_splat(th_builder *builder, th_type *type, double value);
th_value *th_hlo_iota(th_builder *builder, th_type *type, int64_t dimension);

// ---- Elementwise ops. Their operands have one shape.

typedef enum { TH_HLO_EQ, TH_HLO_NE, TH_HLO_GE, TH_HLO_GT, TH_HLO_LE, TH_HLO_LT } th_hlo_direction;

// `kind` is of HLO or of CHLO.
th_value *th_hlo_unary(th_builder *builder, int kind, th_value *operand);
th_value *th_hlo_binary(th_builder *builder, int kind, th_value *lhs, th_value *rhs);
th_value *th_hlo_compare(th_builder *builder, th_hlo_direction direction, th_value *lhs,
                         th_value *rhs);
// `predicate`, `min` and `max` may also have rank 0.
th_value *th_hlo_select(th_builder *builder, th_value *predicate, th_value *on_true,
                        th_value *on_false);
th_value *th_hlo_clamp(th_builder *builder, th_value *min, th_value *operand, th_value *max);
th_value *th_hlo_convert(th_builder *builder, th_value *operand, th_type *element);
th_value *th_hlo_bitcast_convert(th_builder *builder, th_value *operand, th_type *element);

// ---- Moving elements. Empty strides are ones, and empty padding is none.

// Dimension i of the operand becomes dimension `dimensions[i]` of `shape`.
th_value *th_hlo_broadcast_in_dim(th_builder *builder, th_value *operand, th_ints shape,
                                  th_ints dimensions);
th_value *th_hlo_reshape(th_builder *builder, th_value *operand, th_ints shape);
th_value *th_hlo_transpose(th_builder *builder, th_value *operand, th_ints permutation);
th_value *th_hlo_reverse(th_builder *builder, th_value *operand, th_ints dimensions);
th_value *th_hlo_concatenate(th_builder *builder, th_values inputs, int64_t dimension);
th_value *th_hlo_pad(th_builder *builder, th_value *operand, th_value *padding_value, th_ints low,
                     th_ints high, th_ints interior);
th_value *th_hlo_slice(th_builder *builder, th_value *operand, th_ints starts, th_ints limits,
                       th_ints strides);
th_value *th_hlo_dynamic_slice(th_builder *builder, th_value *operand, th_values starts,
                               th_ints sizes);
th_value *th_hlo_dynamic_update_slice(th_builder *builder, th_value *operand, th_value *update,
                                      th_values starts);

typedef struct {
  th_ints offset_dims, collapsed_slice_dims, operand_batching_dims, start_indices_batching_dims;
  th_ints start_index_map;
  int64_t index_vector_dim;
} th_hlo_gather_dims;

th_value *th_hlo_gather(th_builder *builder, th_value *operand, th_value *start_indices,
                        const th_hlo_gather_dims *dims, th_ints slice_sizes);

// ---- Products. `element` is the result's element type, or NULL for that of the first operand.

typedef struct {
  th_ints lhs_batching, rhs_batching, lhs_contracting, rhs_contracting;
} th_hlo_dot_dims;

th_value *th_hlo_dot_general(th_builder *builder, th_value *lhs, th_value *rhs,
                             const th_hlo_dot_dims *dims, th_type *element);

// A window that slides over an operand. Each list has an entry for every dimension of a reduction,
// or for every spatial dimension of a convolution; an empty one means no stride, padding or
// dilation.
typedef struct {
  th_ints sizes; // a convolution takes these from its kernel
  th_ints strides, padding_low, padding_high, base_dilations, window_dilations;
  // Pads so that the result's size is the dilated operand's divided by the stride, rounded up. The
  // odd element goes at the high end, and `padding_low` and `padding_high` must be empty.
  bool same_padding;
  uint32_t reversed; // bit i says that a convolution reverses its window in spatial dimension i
} th_hlo_window;

typedef struct {
  int64_t input_batch, input_feature;
  th_ints input_spatial;
  int64_t kernel_input_feature, kernel_output_feature;
  th_ints kernel_spatial;
  int64_t output_batch, output_feature;
  th_ints output_spatial;
  int64_t feature_groups, batch_groups; // 0 stands for 1
} th_hlo_conv_dims;

th_value *th_hlo_convolution(th_builder *builder, th_value *input, th_value *kernel,
                             const th_hlo_conv_dims *dims, const th_hlo_window *window,
                             th_type *element);

// ---- Reductions. `kind` is the binary op that combines two elements, such as TH_HLO_ADD.

th_value *th_hlo_reduce(th_builder *builder, int kind, th_value *input, th_value *init,
                        th_ints dimensions);
th_value *th_hlo_reduce_window(th_builder *builder, int kind, th_value *input, th_value *init,
                               const th_hlo_window *window);
// With any number of inputs and any body, which the op takes over.
th_op *th_hlo_reduce_with(th_builder *builder, th_region *body, th_values inputs, th_values inits,
                          th_ints dimensions);
th_op *th_hlo_reduce_window_with(th_builder *builder, th_region *body, th_values inputs,
                                 th_values inits, const th_hlo_window *window);

// A region that returns `kind` of its two arguments, which are rank-0 tensors of `element`.
th_region *th_hlo_binary_region(th_builder *builder, int kind, th_type *element);
// Ends the block of a region.
th_op *th_hlo_return(th_builder *builder, th_values values);

TH_END_API

#endif
