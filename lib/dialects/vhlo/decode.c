// Reads VHLO's attributes and types, and those of plain StableHLO and CHLO.
#include "bytecode/decoder.h"
#include "dialects/vhlo/codes.h"
#include "dialects/vhlo/vhlo.h"
#include "tinyhlo/type.h"

#include <inttypes.h>

// ---- Templates. The letters z and w are an optional sub-axis, after a number or a byte.

#define DIRECTIONS "comparison_direction $0>|EQ|NE|GE|GT|LE|LT"
#define COMPARISONS "comparison_type $0>|NOTYPE|FLOAT|TOTALORDER|SIGNED|UNSIGNED"
#define DIRECTION                                                                                  \
  { "e", "#stablehlo<" DIRECTIONS }
#define COMPARISON                                                                                 \
  { "e", "#stablehlo<" COMPARISONS }
#define FFT                                                                                        \
  { "e", "#stablehlo<fft_type $0>|FFT|IFFT|RFFT|IRFFT" }
#define PRECISION                                                                                  \
  { "e", "#stablehlo<precision $0>|DEFAULT|HIGH|HIGHEST" }
#define ALGORITHM                                                                                  \
  { "e", "#stablehlo<rng_algorithm $0>|DEFAULT|THREE_FRY|PHILOX" }
#define DISTRIBUTION                                                                               \
  { "e", "#stablehlo<rng_distribution $0>||UNIFORM|NORMAL" }
#define TRANSPOSE                                                                                  \
  { "e", "#stablehlo<transpose $0>|TRANSPOSE_INVALID|NO_TRANSPOSE|TRANSPOSE|ADJOINT" }
#define MODE                                                                                       \
  { "e", "#stablehlo.result_accuracy_mode<$0>|DEFAULT|HIGHEST|TOLERANCE" }
#define ACCURACY                                                                                   \
  { "ffia", "#stablehlo.result_accuracy<atol = $0, rtol = $1, ulps = $2, mode = $3>" }
#define ALIAS                                                                                      \
  {                                                                                                \
    "IiI", "#stablehlo.output_operand_alias<output_tuple_indices = [$0], operand_index = $1, "     \
           "operand_tuple_indices = [$2]>"                                                         \
  }
#define BOUNDS                                                                                     \
  { "N", "#stablehlo.bounds<$0>" }
#define SUB_AXIS                                                                                   \
  { "ii", "array<i64: $0, $1>" }

static const th_template attrs[] = {
    [BOOL] = {"e", "$0|false|true"},
    DIRECTION,
    COMPARISON,
    [API] = {"e", "$0 : i32|0|1|2|3|4"},
    [7] = FFT,
    [OUTPUT_ALIAS] = ALIAS,
    PRECISION,
    ALGORITHM,
    DISTRIBUTION,
    [16] = TRANSPOSE,
    [EXTENSIONS] = BOUNDS,
    MODE,
    [RESULT_ACCURACY] = ACCURACY,
    [SUB_AXIS_INFO] = SUB_AXIS,
    [AXIS_REF] = {"az", "#stablehlo.axis_ref<name = $0$(, sub_axis_info = $1$)>"},
    [MESH_AXES] = {"aa", "#stablehlo.replica_group_mesh_axes<mesh = @$0, axes = $1>"},
};

static const th_template types[] = {
    {"", "i1"},
    [COMPLEX] = {"t", "complex<$0>"},
    {"", "bf16"},
    {"", "f16"},
    {"", "f32"},
    {"", "f64"},
    {"", "f8E4M3FN"},
    {"", "f8E5M2"},
    [FUNCTION] = {"TT", "($0) -> ($1)"},
    {"", "index"},
    {"", "i4"},
    {"", "i8"},
    {"", "i16"},
    {"", "i32"},
    {"", "i64"},
    {"", "ui4"},
    {"", "ui8"},
    {"", "ui16"},
    {"", "ui32"},
    {"", "ui64"},
    [RANKED] = {"xt", "tensor<$0$1>"},
    [ENCODED] = {"axt", "tensor<$1$2, $0>"},
    {"", "!stablehlo.token"},
    [TUPLE] = {"T", "tuple<$0>"},
    [UNRANKED] = {"t", "tensor<*x$0>"},
    {"", "!shape.witness"},
    {"", "f8E4M3FNUZ"},
    {"", "f8E5M2FNUZ"},
    {"", "f8E4M3B11FNUZ"},
    [31] = {"", "i2"},
    {"", "ui2"},
    {"", "none"},
    {"", "tf32"},
    {"", "f8E4M3"},
    {"", "f8E3M4"},
    {"", "f4E2M1FN"},
    {"", "f6E2M3FN"},
    {"", "f6E3M2FN"},
    {"", "f8E8M0FNU"},
    [BUFFER] = {"xt", "memref<$0$1>"},
    [FUTURE] = {"T", "!stablehlo.future<$0>"},
};

static const th_template stablehlo_attrs[] = {
    [1] = {"ii", "#stablehlo.channel_handle<handle = $0, type = $1>"},
    DIRECTION,
    COMPARISON,
    {"iiIiiIiiI", "#stablehlo.conv<raw input_batch_dimension = $0, input_feature_dimension = $1, "
                  "input_spatial_dimensions = [$2], kernel_input_feature_dimension = $3, "
                  "kernel_output_feature_dimension = $4, kernel_spatial_dimensions = [$5], "
                  "output_batch_dimension = $6, output_feature_dimension = $7, "
                  "output_spatial_dimensions = [$8]>"},
    {"IIII", "#stablehlo.dot<lhs_batching_dimensions = [$0], rhs_batching_dimensions = [$1], "
             "lhs_contracting_dimensions = [$2], rhs_contracting_dimensions = [$3]>"},
    FFT,
    {"IIIIIi",
     "#stablehlo.gather<offset_dims = [$0], collapsed_slice_dims = [$1], operand_batching_dims = "
     "[$2], start_indices_batching_dims = [$3], start_index_map = [$4], index_vector_dim = $5>"},
    PRECISION,
    ALGORITHM,
    DISTRIBUTION,
    {"IIIIIi", "#stablehlo.scatter<update_window_dims = [$0], inserted_window_dims = [$1], "
               "input_batching_dims = [$2], scatter_indices_batching_dims = [$3], "
               "scatter_dims_to_operand_dims = [$4], index_vector_dim = $5>"},
    TRANSPOSE,
    BOUNDS,
    ALIAS,
    {"tttiiib", "#stablehlo.dot_algorithm<lhs_precision_type = $0, rhs_precision_type = $1, "
                "accumulation_type = $2, lhs_component_count = $3, rhs_component_count = $4, "
                "num_primitive_operations = $5, allow_imprecise_accumulation = $6>"},
    MODE,
    ACCURACY,
    {"aA", "#stablehlo.replica_group_mesh_axes<mesh = $0, axes = [$1]>"},
    SUB_AXIS,
    {"sw", "#stablehlo.axis_ref<name = $0$(, sub_axis_info = $1$)>"},
};

static const th_template stablehlo_types[] = {{"", "!stablehlo.token"},
                                              {"T", "!stablehlo.future<$0>"}};
static const th_template chlo_attrs[] = {{"e", "#chlo<" DIRECTIONS}, {"e", "#chlo<" COMPARISONS}};

// ---- Reading

static void decode_sub_axis(th_decoder *decoder, char letter, th_buffer *text) {
  if (letter == 'z' ? !th_decode_unsigned(decoder) : !th_decode_byte(decoder))
    return;
  th_ints numbers = th_attr_ints(th_decode_attr(decoder));
  if (numbers.count == 2)
    th_buffer_format(text, "(%" PRId64 ")%" PRId64, numbers.at[0], numbers.at[1]);
  else
    th_decode_damaged(decoder, "an attribute is of the wrong kind");
}

static th_attr *decode_attr(th_decoder *decoder, uint64_t code) {
  switch (code) {
  case ARRAY: return th_decode_builtin_attr(decoder, TH_CODE_ARRAY);
  case DICTIONARY: return th_decode_builtin_attr(decoder, TH_CODE_DICTIONARY);
  case FLOAT: return th_decode_builtin_attr(decoder, TH_CODE_FLOAT);
  case INTEGER: return th_decode_builtin_attr(decoder, TH_CODE_INTEGER);
  case STRING: return th_decode_builtin_attr(decoder, TH_CODE_STRING);
  case TENSOR: return th_decode_builtin_attr(decoder, TH_CODE_DENSE);
  case TYPE: return th_decode_builtin_attr(decoder, TH_CODE_TYPE);
  default: return NULL;
  }
}

static void add_pairs(th_decoder *decoder, int count, bool is_list, th_buffer *text) {
  double *scales = TH_NEW_ARRAY(&decoder->arena, double, count);
  for (int i = 0; i < count; i++)
    memcpy(&scales[i], &(int64_t){th_decode_signed(decoder)}, sizeof(double));
  if (is_list && th_decode_count(decoder) != count)
    th_decode_damaged(decoder, "scales and zero points differ in number");
  th_type *f64 = th_type_get_float(decoder->context, TH_F64);
  for (int i = 0; i < count; i++) {
    const char *scale = th_attr_str(th_attr_get_float(f64, scales[i]));
    th_buffer_format(text, "%s%.*s:%" PRId64, i ? ", " : "", (int)strcspn(scale, " "), scale,
                     th_decode_signed(decoder));
  }
}

static th_type *decode_quantized(th_decoder *decoder, uint64_t code) {
  if (code != QUANTIZED && code != PER_AXIS)
    return NULL;
  bool is_signed = th_decode_unsigned(decoder) & 1;
  th_type *storage = th_decode_type(decoder), *expressed = th_decode_type(decoder);
  if (!expressed)
    return NULL;
  th_buffer pairs = th_context_buffer(decoder->context), text = th_context_buffer(decoder->context);
  if (code == QUANTIZED)
    add_pairs(decoder, 1, false, &pairs);
  uint64_t axis = code == PER_AXIS ? th_decode_unsigned(decoder) : 0;
  int64_t min = th_decode_signed(decoder), max = th_decode_signed(decoder);
  th_buffer_format(&text, "!quant.uniform<%c%d<%" PRId64 ":%" PRId64 ">:%s", is_signed ? 'i' : 'u',
                   th_type_width(storage), min, max, th_type_str(expressed));
  if (code == PER_AXIS) {
    add_pairs(decoder, th_decode_count(decoder), true, &pairs);
    th_buffer_format(&text, ":%" PRIu64 ", {%s}>", axis, th_buffer_string(&pairs));
  } else {
    th_buffer_format(&text, ", %s>", th_buffer_string(&pairs));
  }
  th_type *type = decoder->has_failed ? NULL : th_decode_text(decoder, th_buffer_text(&text), true);
  th_buffer_free(&pairs);
  th_buffer_free(&text);
  return type;
}

// Casts stand between VHLO's types and those of other dialects' ops, which are now the same.
static void remove_casts(th_op *module) {
  for (th_op *op = th_op_next_nested(module, module), *next; op; op = next) {
    next = th_op_next_nested(op, module);
    if (!strcmp(th_op_name(op), "builtin.unrealized_conversion_cast") && !th_op_regions(op).count &&
        th_op_operands(op).count == 1 && th_op_results(op).count == 1 &&
        th_op_operand(op, 0) != th_op_result(op, 0) &&
        th_op_operand_type(op, 0) == th_op_result_type(op, 0))
      th_op_replace(op, th_op_operands(op));
  }
}

// ---- The codecs

const th_codec th_vhlo_codec = {"vhlo",
                                TH_TEMPLATES(attrs),
                                TH_TEMPLATES(types),
                                .decode_attr = decode_attr,
                                .decode_type = decode_quantized,
                                .decode_field = decode_sub_axis,
                                .properties = th_vhlo_properties,
                                .translate = th_vhlo_translate,
                                .finish = remove_casts,
                                .restate = th_vhlo_restate,
                                .encode_attr = th_vhlo_encode_attr,
                                .encode_type = th_vhlo_encode_type};

static const th_property_list stablehlo_properties[] = {
    {"dot_general",
     "algorithm? block_scaling_config? dot_dimension_numbers precision_config? sparsity_config?"},
    {0},
};

const th_codec th_stablehlo_codec = {"stablehlo", TH_TEMPLATES(stablehlo_attrs),
                                     TH_TEMPLATES(stablehlo_types), .decode_field = decode_sub_axis,
                                     .properties = stablehlo_properties};

const th_codec th_chlo_codec = {"chlo", .attrs = TH_TEMPLATES(chlo_attrs)};
