// cholesky, triangular_solve and fft, which work on the last dimensions of a batch.
#include "dialects/hlo/family.h"

// ---- cholesky and triangular_solve

static bool check_square(th_op *op, const char *rank_rule, const char *square_rule) {
  th_type *a = th_op_operand_type(op, 0);
  int rank = th_type_rank(a);
  if (rank < 2)
    return th_hlo_fail(op, rank_rule, "needs 'a' to have a rank of at least 2, but it is %s",
                       th_type_str(a));
  return th_sizes_agree(th_type_dim(a, rank - 2), th_type_dim(a, rank - 1)) ||
         th_hlo_fail(op, square_rule, "the matrices of %s are not square", th_type_str(a));
}

static bool infer_cholesky(th_op *op, th_inferred *results) {
  return check_square(op, "cholesky_c2", "cholesky_c3") &&
         th_inferred_add(results, th_op_operand_type(op, 0));
}

// cholesky ::= operand (`,` `lower` `=` boolean)? attr-dict `:` type
static bool parse_cholesky(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  if (th_parse_optional(parser, ",") && th_hlo_parse_key(parser, "lower"))
    th_hlo_set_parsed(op, "lower", th_parse_attr(parser));
  return th_hlo_parse_one_type(parser);
}

static void print_cholesky(th_printer *printer, th_op *op) {
  th_hlo_print_operands(printer, op);
  th_print(printer, th_op_int(op, "lower", 0) ? ", lower = true" : "");
  th_hlo_print_one_type(printer, op, "lower");
}

static bool infer_triangular_solve(th_op *op, th_inferred *results) {
  th_type *a = th_op_operand_type(op, 0), *b = th_op_operand_type(op, 1);
  int rank = th_type_rank(a);
  if (!th_hlo_check_elements(op, "triangular_solve_c1", a, b) ||
      !check_square(op, "triangular_solve_c2", "triangular_solve_c3"))
    return false;
  if (th_type_rank(b) != rank)
    return th_hlo_fail(op, "triangular_solve_c2", "needs %s and %s to have one rank",
                       th_type_str(a), th_type_str(b));
  int own = th_op_int(op, "left_side", 0) ? rank - 1 : rank - 2; // the one that only b has
  for (int i = 0; i < rank; i++)
    if (i != own && !th_sizes_agree(th_type_dim(a, i), th_type_dim(b, i)))
      return th_hlo_fail(op, "triangular_solve_c3", "%s and %s differ in dimension %d",
                         th_type_str(a), th_type_str(b), i);
  if (th_hlo_transposition_of(op) == TH_HLO_TRANSPOSE_INVALID)
    return th_op_error(op, "transpose_a must be NO_TRANSPOSE, TRANSPOSE or ADJOINT");
  return th_inferred_add(results, b);
}

// ---- fft

// The result's element type, or NULL.
static th_type *fft_element(th_op *op) {
  th_type *element = th_type_element(th_op_operand_type(op, 0));
  th_hlo_fft_type type = th_hlo_fft_type_of(op);
  bool is_real = th_type_is_float(element, TH_F32) || th_type_is_float(element, TH_F64);
  if (type == TH_HLO_FFT_RFFT && is_real)
    return th_type_get_complex(element);
  if (type != TH_HLO_FFT_RFFT && th_type_kind(element) == TH_TYPE_COMPLEX)
    return type == TH_HLO_FFT_IRFFT ? th_type_complex_part(element) : element;
  th_hlo_fail(op, "fft_c2", "%s takes %s, not %s", th_hlo_enum_name(TH_HLO_ENUM_FFT_TYPE, type),
              type == TH_HLO_FFT_RFFT ? "f32 or f64" : "complex numbers", th_type_str(element));
  return NULL;
}

static bool infer_fft(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *element = fft_element(op);
  th_ints lengths = th_op_ints(op, "fft_length");
  th_hlo_fft_type type = th_hlo_fft_type_of(op);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (!element || !th_hlo_check_at_least(op, NULL, "fft_length", lengths, 0))
    return false;
  if (lengths.count < 1 || lengths.count > 3)
    return th_hlo_fail(op, "fft_c3", "fft_length must have 1 to 3 entries, but is %s",
                       th_hlo_list(op, lengths));
  if (lengths.count > shape.rank)
    return th_hlo_fail(op, "fft_c1", "fft_length = %s has more dimensions than %s",
                       th_hlo_list(op, lengths), th_type_str(operand));
  if (type == TH_HLO_FFT_FFT || type == TH_HLO_FFT_IFFT)
    return th_inferred_add(results, operand);

  for (int i = 0; i < lengths.count; i++) {
    // The spectrum of real numbers is symmetric, so its last dimension keeps just half.
    int64_t real = lengths.at[i], complex = i == lengths.count - 1 && real ? real / 2 + 1 : real;
    th_extent *extent = &shape.at[shape.rank - lengths.count + i];
    if (!th_sizes_agree(extent->size, type == TH_HLO_FFT_RFFT ? real : complex))
      return th_hlo_fail(op, type == TH_HLO_FFT_RFFT ? "fft_c4" : "fft_c5",
                         "the last dimensions of %s do not suit fft_length = %s",
                         th_type_str(operand), th_hlo_list(op, lengths));
    *extent = th_extent_sized(type == TH_HLO_FFT_RFFT ? complex : real);
  }
  return th_hlo_infer_shape(op, results, &shape, element);
}

static const th_op_def ops[] = {
    {"cholesky", TH_HLO_CHOLESKY, TH_PURE, .operands = "a:inexact", .results = "result:tensor",
     .attributes = "lower?:bool", .parse = parse_cholesky, .print = print_cholesky,
     .infer = infer_cholesky},
    {"fft", TH_HLO_FFT, TH_PURE, .operands = "operand:float_or_complex", .results = "result:tensor",
     .attributes = "fft_type:fft_type fft_length:list",
     .format = "$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length" TH_HLO_SIGNATURE,
     .infer = infer_fft},
    {"triangular_solve", TH_HLO_TRIANGULAR_SOLVE, TH_PURE, .operands = "a:inexact b:inexact",
     .results = "result:tensor",
     .attributes = "left_side:bool lower:bool unit_diagonal:bool transpose_a:transposition",
     .infer = infer_triangular_solve},
};

void th_hlo_add_linalg_ops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
