// The rules that the op tables name for operands and results.
#include "dialects/hlo/hlo.h"
#include "dialects/hlo/types.h"

enum {
  TENSOR = TH_ELEMENT_PLAIN | TH_ELEMENT_QUANTIZED,
  REAL = TH_ELEMENT_FLOAT | TH_ELEMENT_QUANTIZED,
  INEXACT = REAL | TH_ELEMENT_COMPLEX,
  SIZE = TH_ELEMENT_INTEGER | TH_ELEMENT_INDEX,
  QUANTIZED = TH_ELEMENT_QUANTIZED | TH_ELEMENT_PER_AXIS,
};

// The ranked tensors, by their elements.
#define RANKED_TENSORS(X)                                                                          \
  X(any_tensor, TH_ELEMENT_ANY, "HLO elements")                                                    \
  X(tensor, TENSOR, "HLO elements that are not quantized per axis")                                \
  X(plain, TH_ELEMENT_PLAIN, "booleans, integers, floats or complex numbers")                      \
  X(bools, TH_ELEMENT_BOOL, "i1")                                                                  \
  X(integers, TH_ELEMENT_INTEGER, "integers")                                                      \
  X(bits, TH_ELEMENT_BOOL | TH_ELEMENT_INTEGER, "booleans or integers")                            \
  X(reals, REAL, "floats or per-tensor quantized values")                                          \
  X(inexact, INEXACT, "floats, complex numbers or per-tensor quantized values")                    \
  X(float_or_complex, TH_ELEMENT_FLOAT | TH_ELEMENT_COMPLEX, "floats or complex numbers")          \
  X(numbers, INEXACT | TH_ELEMENT_INTEGER,                                                         \
    "integers, floats, complex numbers or per-tensor quantized values")                            \
  X(signed_numbers, INEXACT | TH_ELEMENT_SIGNED,                                                   \
    "signed integers, floats, complex numbers or per-tensor quantized values")                     \
  X(ordered, TH_ELEMENT_BOOL | TH_ELEMENT_INTEGER | TH_ELEMENT_FLOAT,                              \
    "booleans, integers or floats")                                                                \
  X(quantized, QUANTIZED, "quantized values")                                                      \
  X(quantizable, QUANTIZED | TH_ELEMENT_FLOAT, "floats or quantized values")

#define DEFINE_TEST(name, classes, elements)                                                       \
  static bool is_##name(th_type *type) {                                                           \
    return th_hlo_is_tensor_of(type, classes) && th_type_rank(type) >= 0;                          \
  }
RANKED_TENSORS(DEFINE_TEST)

static bool is_scalar(th_type *type) { return is_tensor(type) && th_type_rank(type) == 0; }
static bool is_scalar_integer(th_type *type) { return is_scalar(type) && is_integers(type); }
static bool is_scalar_bool(th_type *type) { return is_scalar(type) && is_bools(type); }
static bool is_scalar_ordered(th_type *type) { return is_scalar(type) && is_ordered(type); }
static bool is_scalar_i32(th_type *type) {
  return is_scalar(type) && th_type_is_int(th_type_element(type), 32);
}

static bool is_sizes(th_type *type) {
  return th_hlo_is_tensor_of(type, SIZE) && th_type_rank(type) == 1 && th_type_is_static(type);
}

static bool is_static(th_type *type) { return is_any_tensor(type) && th_type_is_static(type); }

static bool is_static_numbers(th_type *type) { return is_numbers(type) && th_type_is_static(type); }

static bool is_nearly_static(th_type *type) {
  if (!is_any_tensor(type))
    return false;
  int dynamic_count = 0;
  for (int i = 0; i < th_type_rank(type); i++) {
    th_extent extent = th_extent_of(type, i);
    if (!th_extent_known(&extent) || (extent.size == TH_DYNAMIC && ++dynamic_count > 1))
      return false;
  }
  return true;
}

static bool is_tensor_or_token(th_type *type) { return is_tensor(type) || th_hlo_is_token(type); }

static bool is_any_tensor_or_token(th_type *type) {
  return is_any_tensor(type) || th_hlo_is_token(type);
}

static bool is_future(th_type *type) { return th_hlo_future_value(type); }

static bool is_value(th_type *type) {
  if (th_type_kind(type) == TH_TYPE_MEMREF)
    return th_hlo_element_class(type) & TH_ELEMENT_ANY;
  if (th_type_kind(type) != TH_TYPE_TUPLE)
    return is_any_tensor_or_token(type) || is_future(type);
  th_types elements = th_type_tuple_elements(type);
  for (int i = 0; i < elements.count; i++)
    if (!is_value(elements.at[i]))
      return false;
  return true;
}

static bool is_tuple(th_type *type) {
  return th_type_kind(type) == TH_TYPE_TUPLE && is_value(type);
}

static bool is_value_or_unranked(th_type *type) {
  return is_value(type) || th_hlo_is_tensor_of(type, TH_ELEMENT_ANY);
}

#define CONSTRAINT(name, description) {#name, description, .accepts_type = is_##name},
#define RANKED_CONSTRAINT(name, classes, elements) CONSTRAINT(name, "a ranked tensor of " elements)

// clang-format off
static const th_constraint constraints[] = {
    RANKED_TENSORS(RANKED_CONSTRAINT)
    CONSTRAINT(scalar, "a tensor of rank 0")
    CONSTRAINT(scalar_integer, "an integer tensor of rank 0")
    CONSTRAINT(scalar_bool, "a tensor<i1>")
    CONSTRAINT(scalar_i32, "a tensor<i32>")
    CONSTRAINT(scalar_ordered, "a rank-0 tensor of a boolean, an integer or a float")
    CONSTRAINT(sizes, "an integer tensor of rank 1 with a static length")
    CONSTRAINT(static, "a tensor of HLO elements with a static shape")
    CONSTRAINT(static_numbers, "a tensor of numbers with a static shape")
    CONSTRAINT(nearly_static, "a tensor of HLO elements, static but for one bounded dimension")
    CONSTRAINT(tensor_or_token, "a token, or a ranked tensor that is not quantized per axis")
    CONSTRAINT(any_tensor_or_token, "a token or a ranked tensor")
    CONSTRAINT(future, "a future")
    CONSTRAINT(value, "a ranked tensor, buffer, token, future or tuple of them")
    CONSTRAINT(tuple, "a tuple of HLO values")
    CONSTRAINT(value_or_unranked, "a tensor, buffer, token, future or tuple of them")
    {"token", "a token", .accepts_type = th_hlo_is_token},
};
// clang-format on

void th_hlo_add_type_constraints(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
}
