// Element classes, bounded shapes, agreement between types, and the types token and future.
#include "dialects/hlo/types.h"

#include "dialects/hlo/attributes.h"
#include "dialects/quant/quant.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"

// ---- Elements

static int integer_class(th_type *integer) {
  int width = th_type_width(integer);
  if (th_type_is_int(integer, 1))
    return TH_ELEMENT_BOOL;
  if (width < 2 || width > 64 || (width & (width - 1)) || th_type_signedness(integer) == TH_SIGNED)
    return 0;
  return th_type_is_unsigned(integer) ? TH_ELEMENT_UNSIGNED : TH_ELEMENT_SIGNED;
}

static int quantized_class(th_type *type) {
  th_quantization quantization;
  if (!th_quantization_of(type, &quantization) ||
      !(integer_class(quantization.storage) & TH_ELEMENT_INTEGER))
    return 0;
  th_ints zero_points = quantization.zero_points;
  for (int i = 0; i < zero_points.count; i++)
    if (zero_points.at[i] < quantization.min || zero_points.at[i] > quantization.max)
      return 0; // quantized_type_c7
  if (quantization.dimension < 0)
    return TH_ELEMENT_QUANTIZED;
  // quantized_type_c12, quantized_type_c13
  bool fits = quantization.dimension < th_type_rank(type) &&
              th_sizes_agree(th_type_dim(type, (int)quantization.dimension), zero_points.count);
  return fits ? TH_ELEMENT_PER_AXIS : 0;
}

int th_hlo_element_class(th_type *type) {
  th_type *element = th_type_element(type);
  switch (th_type_kind(element)) {
  case TH_TYPE_FLOAT: return th_type_is_float(element, TH_TF32) ? 0 : TH_ELEMENT_FLOAT;
  case TH_TYPE_INTEGER: return integer_class(element);
  case TH_TYPE_INDEX: return TH_ELEMENT_INDEX;
  case TH_TYPE_COMPLEX: {
    th_type *part = th_type_complex_part(element);
    bool is_allowed = th_type_is_float(part, TH_F32) || th_type_is_float(part, TH_F64);
    return is_allowed ? TH_ELEMENT_COMPLEX : 0;
  }
  default: return quantized_class(type);
  }
}

bool th_hlo_is_tensor_of(th_type *type, int classes) {
  return th_type_kind(type) == TH_TYPE_TENSOR && (th_hlo_element_class(type) & classes);
}

int th_hlo_element_width(th_type *type) {
  th_quantization quantization;
  return th_type_width(th_quantization_of(type, &quantization) ? quantization.storage
                                                               : th_type_element(type));
}

th_type *th_hlo_scalar_type(th_type *type) {
  return th_type_get_tensor((th_ints){0}, th_type_element(type));
}

// ---- Bounds: #stablehlo.bounds<4, ?>, which mhlo spells #mhlo.type_extensions<bounds = [4, ?]>

static th_attr *bounds_attr(th_dialect *dialect, th_ints bounds);

static th_attr *parse_bound_list(th_parser *parser, th_dialect *dialect, const char *close) {
  th_dims bounds = {.count = 0};
  for (int i = 0; th_parse_more(parser, i, close); i++) {
    int64_t bound = TH_DYNAMIC;
    if (i == TH_MAX_RANK)
      th_parse_error(parser, NULL, "a tensor has at most %d bounds", TH_MAX_RANK);
    else if (!th_parse_optional(parser, "?") && th_parse_int(parser, &bound) && bound < -1)
      th_parse_error(parser, NULL, "a bound must be '?' or at least 0");
    else
      th_dims_add(&bounds, bound == -1 ? TH_DYNAMIC : bound); // -1 is the older spelling
  }
  return th_parser_failed(parser) ? NULL : bounds_attr(dialect, th_dims_ints(&bounds));
}

static th_attr *parse_bounds(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  (void)def;
  return th_parse_token(parser, "<") ? parse_bound_list(parser, dialect, ">") : NULL;
}

static th_attr *parse_extensions(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  (void)def;
  if (!th_parse_token(parser, "<") || !th_parse_token(parser, "bounds") ||
      !th_parse_token(parser, "=") || !th_parse_token(parser, "["))
    return NULL;
  th_attr *bounds = parse_bound_list(parser, dialect, "]");
  return th_parse_token(parser, ">") ? bounds : NULL;
}

static void print_bounds(th_printer *printer, th_attr *attr) {
  bool is_short = th_attr_definition(attr)->parse == parse_bounds;
  th_ints bounds = th_attr_ints(th_attr_parameters(attr));
  th_print(printer, is_short ? "<" : "<bounds = [");
  for (int i = 0; i < bounds.count; i++) {
    th_print(printer, i ? ", " : "");
    if (bounds.at[i] == TH_DYNAMIC)
      th_print(printer, "?");
    else
      th_print_int(printer, bounds.at[i]);
  }
  th_print(printer, is_short ? ">" : "]>");
}

static bool bounds_fit_shape(th_parser *parser, th_attr *attr, th_ints shape) {
  th_ints bounds = th_attr_ints(th_attr_parameters(attr));
  if (bounds.count != shape.count)
    return th_parse_error(parser, NULL, "a tensor of rank %d cannot have the bounds %s",
                          shape.count, th_ints_str(th_parser_context(parser), bounds));
  for (int i = 0; i < shape.count; i++)
    if (shape.at[i] != TH_DYNAMIC && bounds.at[i] != TH_DYNAMIC)
      return th_parse_error(parser, NULL, "dimension %d is static, so its bound must be '?'", i);
  return true;
}

static const th_attr_def bounds_defs[] = {
    {"bounds", .parse = parse_bounds, .print = print_bounds, .fits_shape = bounds_fit_shape},
    {"type_extensions", .parse = parse_extensions, .print = print_bounds,
     .fits_shape = bounds_fit_shape},
};

static th_attr *bounds_attr(th_dialect *dialect, th_ints bounds) {
  th_context *context = th_dialect_context(dialect);
  if (th_hlo_spelling_of(dialect) == TH_SPELLING_CHLO)
    dialect = th_dialect_find(context, "stablehlo");
  const th_attr_def *def = &bounds_defs[th_hlo_spelling_of(dialect) != TH_SPELLING_STABLEHLO];
  return th_attr_get_dialect(dialect, def, th_attr_get_ints(context, bounds));
}

bool th_hlo_is_bounds(th_attr *attr) {
  const th_attr_def *def = th_attr_definition(attr);
  return def && def->print == print_bounds;
}

// NULL if the type has no bounds.
static th_attr *bounds_of(th_type *type) {
  th_attr *encoding = th_type_kind(type) == TH_TYPE_TENSOR ? th_type_encoding(type) : NULL;
  return th_hlo_is_bounds(encoding) ? encoding : NULL;
}

static th_dialect *bounds_dialect(th_type *a, th_type *b) {
  return th_attr_dialect(bounds_of(a) ? bounds_of(a) : bounds_of(b));
}

// ---- Shapes

th_extent th_extent_of(th_type *tensor, int dimension) {
  th_extent extent = th_extent_sized(th_type_dim(tensor, dimension));
  if (extent.size == TH_DYNAMIC) {
    th_ints bounds = th_attr_ints(th_attr_parameters(bounds_of(tensor)));
    extent.bound = dimension < bounds.count ? bounds.at[dimension] : TH_DYNAMIC;
  }
  return extent;
}

th_extent th_extent_meet(th_extent a, th_extent b) {
  if (a.size != TH_DYNAMIC || b.size != TH_DYNAMIC)
    return a.size != TH_DYNAMIC ? a : b;
  return a.bound == TH_DYNAMIC || (b.bound != TH_DYNAMIC && b.bound < a.bound) ? b : a;
}

static th_extent join_extents(th_extent a, th_extent b) {
  if (a.size != TH_DYNAMIC && a.size == b.size)
    return a;
  int64_t *a_limit = th_extent_known(&a), *b_limit = th_extent_known(&b);
  return (th_extent){TH_DYNAMIC, a_limit && b_limit ? th_max(*a_limit, *b_limit) : TH_DYNAMIC};
}

void th_extents_of(th_type *tensor, th_extents *shape) {
  shape->rank = th_type_rank(tensor);
  for (int i = 0; i < shape->rank; i++)
    shape->at[i] = th_extent_of(tensor, i);
}

th_type *th_extents_type(const th_extents *shape, th_type *element, th_dialect *dialect) {
  int64_t sizes[TH_MAX_RANK], bounds[TH_MAX_RANK];
  bool is_bounded = false;
  sizes[0] = 0;
  for (int i = 0; i < shape->rank; i++) {
    sizes[i] = shape->at[i].size;
    bounds[i] = shape->at[i].bound;
    is_bounded |= bounds[i] != TH_DYNAMIC;
  }
  th_attr *encoding = is_bounded ? bounds_attr(dialect, (th_ints){bounds, shape->rank}) : NULL;
  return th_type_get_encoded_tensor((th_ints){sizes, shape->rank}, element, encoding);
}

// ---- Agreement

static bool exceeds(th_extent extent, th_extent limit) {
  return limit.bound != TH_DYNAMIC && extent.size > limit.bound;
}

bool th_hlo_shapes_agree(th_type *a, th_type *b) {
  if (a == b)
    return true;
  if (!th_shapes_compatible(a, b))
    return false;
  if (th_type_rank(a) != th_type_rank(b) || !bounds_dialect(a, b))
    return true;
  for (int i = 0; i < th_type_rank(a); i++) {
    th_extent x = th_extent_of(a, i), y = th_extent_of(b, i);
    if (exceeds(x, y) || exceeds(y, x))
      return false;
  }
  return true;
}

bool th_hlo_elements_agree(th_type *a, th_type *b) {
  th_quantization x, y;
  if (th_type_element(a) == th_type_element(b))
    return true;
  return th_quantization_of(a, &x) && th_quantization_of(b, &y) && x.storage == y.storage &&
         x.expressed == y.expressed && x.min == y.min && x.max == y.max &&
         (x.dimension < 0) == (y.dimension < 0);
}

bool th_hlo_types_agree(th_type *a, th_type *b) {
  if (a == b)
    return true;
  if (th_type_kind(a) != th_type_kind(b))
    return false;
  if (th_type_is_shaped(a))
    return th_hlo_elements_agree(a, b) && th_hlo_shapes_agree(a, b);
  if (th_hlo_future_value(a) && th_hlo_future_value(b))
    return th_hlo_types_agree(th_hlo_future_value(a), th_hlo_future_value(b));
  if (th_type_kind(a) != TH_TYPE_TUPLE)
    return false;
  th_types x = th_type_tuple_elements(a), y = th_type_tuple_elements(b);
  bool agree = x.count == y.count;
  for (int i = 0; agree && i < x.count; i++)
    agree = th_hlo_types_agree(x.at[i], y.at[i]);
  return agree;
}

// Combines two types that agree, dimension by dimension.
static th_type *combine(th_type *a, th_type *b, th_extent (*rule)(th_extent, th_extent)) {
  if (a == b || th_type_kind(a) != th_type_kind(b) || !th_shapes_compatible(a, b))
    return a;
  th_context *context = th_type_context(a);
  if (th_type_kind(a) == TH_TYPE_TUPLE) {
    th_types x = th_type_tuple_elements(a), y = th_type_tuple_elements(b);
    th_type **elements = th_context_allocate(context, x.count, sizeof(th_type *));
    for (int i = 0; i < x.count; i++)
      elements[i] = i < y.count ? combine(x.at[i], y.at[i], rule) : x.at[i];
    return th_type_get_tuple(context, (th_types){elements, x.count});
  }
  if (th_type_kind(a) != TH_TYPE_TENSOR)
    return a;
  if (th_type_rank(a) < 0 || th_type_rank(b) < 0) {
    bool keeps_a = (th_type_rank(a) >= 0) == (rule == th_extent_meet);
    return keeps_a ? a : th_type_with_element(b, th_type_element(a));
  }
  th_extents shape;
  th_extents_of(a, &shape);
  th_dialect *dialect = bounds_dialect(a, b);
  for (int i = 0; i < shape.rank; i++) {
    shape.at[i] = rule(shape.at[i], th_extent_of(b, i));
    shape.at[i].bound = dialect ? shape.at[i].bound : TH_DYNAMIC;
  }
  return th_extents_type(&shape, th_type_element(a), dialect);
}

th_type *th_hlo_refine_type(th_type *stated, th_type *inferred) {
  return combine(stated, inferred, th_extent_meet);
}

th_type *th_hlo_join_types(th_type *a, th_type *b) { return combine(a, b, join_extents); }

// ---- Tokens and futures

// Its parameter is a tuple of what it will hold. No op takes or gives a future of several values.
static th_type *parse_future(th_parser *parser, th_dialect *dialect, const th_type_def *def) {
  th_types values = th_parse_token(parser, "<") ? th_parse_types(parser) : (th_types){0};
  if (!th_parse_token(parser, ">"))
    return NULL;
  return th_type_get_dialect(
      dialect, def, th_attr_get_type(th_type_get_tuple(th_parser_context(parser), values)));
}

static void print_future(th_printer *printer, th_type *type) {
  th_print(printer, "<");
  th_print_types(printer, th_hlo_future_values(type));
  th_print(printer, ">");
}

static const th_type_def token = {.name = "token"};
static const th_type_def future = {"future", .parse = parse_future, .print = print_future};

bool th_hlo_is_token(th_type *type) { return th_type_definition(type) == &token; }

th_type *th_hlo_token_type(th_dialect *dialect) {
  return th_type_get_dialect(dialect, &token, NULL);
}

th_type *th_hlo_future_type(th_dialect *dialect, th_type *value) {
  th_type *values = th_type_get_tuple(th_dialect_context(dialect), TH_TYPES(value));
  return th_type_get_dialect(dialect, &future, th_attr_get_type(values));
}

th_types th_hlo_future_values(th_type *type) {
  return th_type_definition(type) == &future
             ? th_type_tuple_elements(th_attr_type(th_type_parameters(type)))
             : (th_types){0};
}

th_type *th_hlo_future_value(th_type *type) {
  th_types values = th_hlo_future_values(type);
  return values.count == 1 ? values.at[0] : NULL;
}

void th_hlo_add_types(th_dialect *dialect) {
  th_dialect_add_types(dialect, &token, 1);
  th_dialect_add_types(dialect, &future, 1);
  th_dialect_add_attrs(dialect, bounds_defs, TH_COUNT(bounds_defs));
}

// ---- Spelling

static th_types respell_types(th_types types, th_dialect *dialect) {
  th_type **respelled =
      th_context_allocate(th_dialect_context(dialect), types.count, sizeof(th_type *));
  for (int i = 0; i < types.count; i++)
    respelled[i] = th_hlo_respell_type(types.at[i], dialect);
  return (th_types){respelled, types.count};
}

th_type *th_hlo_respell_type(th_type *type, th_dialect *dialect) {
  th_context *context = th_type_context(type);
  if (th_hlo_is_token(type))
    return th_hlo_token_type(dialect);
  if (th_hlo_future_value(type))
    return th_hlo_future_type(dialect, th_hlo_respell_type(th_hlo_future_value(type), dialect));
  if (th_type_kind(type) == TH_TYPE_TUPLE)
    return th_type_get_tuple(context, respell_types(th_type_tuple_elements(type), dialect));
  if (th_type_kind(type) == TH_TYPE_FUNCTION)
    return th_type_get_function(context, respell_types(th_type_inputs(type), dialect),
                                respell_types(th_type_results(type), dialect));
  if (!bounds_of(type))
    return type;
  th_attr *bounds = bounds_attr(dialect, th_attr_ints(th_attr_parameters(bounds_of(type))));
  return th_type_get_encoded_tensor(th_type_shape(type), th_type_element(type), bounds);
}
