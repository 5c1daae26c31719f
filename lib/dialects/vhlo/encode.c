// Writes attributes and types as VHLO's.
#include "bytecode/encoder.h"
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/types.h"
#include "dialects/quant/quant.h"
#include "dialects/vhlo/codes.h"
#include "dialects/vhlo/vhlo.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

// Wraps the two numbers of a sub-axis, which VHLO stores as an attribute.
static const th_attr_def sub_axis = {.name = "sub_axis_info"};

static void encode_double(th_encoder *encoder, double number) {
  int64_t bits;
  memcpy(&bits, &number, sizeof bits);
  th_encode_signed(encoder, bits);
}

// Finds the template, and the enumerator in it, that give the attribute's text.
static bool encode_enumerator(th_encoder *encoder, th_attr *attr) {
  const char *text = th_attr_str(attr);
  th_templates attrs = th_vhlo_codec.attrs;
  for (int code = 0; code < attrs.count; code++) {
    const char *form = attrs.at[code].text;
    size_t prefix = form ? strcspn(form, "$") : 0;
    if (!prefix || *attrs.at[code].fields != 'e' || strncmp(form, text, prefix) != 0)
      continue;
    size_t size = strlen(text) - prefix - 1;
    uint64_t value = 0;
    for (const char *bar = strchr(form, '|'); bar; bar = strchr(bar + 1, '|'), value++)
      if (strcspn(bar + 1, "|") == size && !strncmp(bar + 1, text + prefix, size)) {
        th_encode_unsigned(encoder, (uint64_t)code);
        th_encode_unsigned(encoder, value);
        return true;
      }
  }
  return false;
}

static bool encode_hlo_attr(th_encoder *encoder, th_attr *attr) {
  if (th_attr_definition(attr) == &th_vhlo_api_version) {
    th_encode_unsigned(encoder, API);
    th_encode_unsigned(encoder, (uint64_t)th_attr_integer(th_attr_parameters(attr)));
  } else if (th_hlo_is_bounds(attr)) {
    th_encode_unsigned(encoder, EXTENSIONS);
    th_encode_ints(encoder, th_attr_ints(th_attr_parameters(attr)));
  } else if (th_hlo_is_struct(attr, TH_STRUCT_OUTPUT_ALIAS)) {
    th_encode_unsigned(encoder, OUTPUT_ALIAS);
    th_encode_ints(encoder, th_attr_ints(th_hlo_field(attr, "output_tuple_indices")));
    th_encode_signed(encoder, th_hlo_int_field(attr, "operand_index"));
    th_encode_ints(encoder, th_attr_ints(th_hlo_field(attr, "operand_tuple_indices")));
  } else if (th_hlo_is_struct(attr, TH_STRUCT_RESULT_ACCURACY)) {
    th_encode_unsigned(encoder, RESULT_ACCURACY);
    for (int i = 0; i < 2; i++) {
      th_attr *tolerance = th_hlo_field(attr, i ? "rtol" : "atol");
      encode_double(encoder, tolerance ? th_attr_float(tolerance) : 0);
    }
    th_encode_signed(encoder, th_hlo_int_field(attr, "ulps"));
    th_encode_attr(encoder, th_hlo_field(attr, "mode"), TH_FORM_PORTABLE);
  } else if (th_hlo_is_struct(attr, TH_STRUCT_MESH_AXES)) {
    th_encode_unsigned(encoder, MESH_AXES);
    th_encode_attr(encoder, th_hlo_field(attr, "mesh"), TH_FORM_PORTABLE);
    th_encode_attr(encoder, th_hlo_field(attr, "axes"), TH_FORM_PORTABLE);
  } else if (th_hlo_is_struct(attr, TH_STRUCT_AXIS_REF)) {
    th_attr *part = th_hlo_field(attr, "sub_axis_info");
    th_encode_unsigned(encoder, AXIS_REF);
    th_encode_attr(encoder, th_hlo_field(attr, "name"), TH_FORM_PORTABLE);
    th_encode_unsigned(encoder, part != NULL);
    if (part)
      th_encode_attr(encoder, th_attr_get_dialect(th_attr_dialect(attr), &sub_axis, part),
                     TH_FORM_PORTABLE);
  } else if (th_attr_definition(attr) == &sub_axis) {
    th_encode_unsigned(encoder, SUB_AXIS_INFO);
    for (int i = 0; i < 2; i++)
      th_encode_signed(encoder, th_attr_int_at(th_attr_parameters(attr), i));
  } else {
    return encode_enumerator(encoder, attr);
  }
  return true;
}

bool th_vhlo_encode_attr(th_encoder *encoder, th_attr *attr) {
  th_type *type = th_attr_type(attr);
  switch (th_attr_kind(attr)) {
  case TH_ATTR_UNIT: return th_vhlo_encode_attr(encoder, th_attr_get_bool(encoder->context, true));
  case TH_ATTR_INTEGER:
  case TH_ATTR_FLOAT:
    if (th_type_width(type) > 64)
      return false;
    if (th_type_is_int(type, 1)) {
      th_encode_unsigned(encoder, BOOL);
      th_encode_unsigned(encoder, (uint64_t)th_attr_integer(attr));
      return true;
    }
    th_encode_unsigned(encoder, th_attr_is(attr, TH_ATTR_FLOAT) ? FLOAT : INTEGER);
    th_encode_number(encoder, attr, TH_FORM_PORTABLE);
    return true;
  case TH_ATTR_SYMBOL_REF:
    return th_attr_symbol_path(attr).count == 1 &&
           th_vhlo_encode_attr(encoder, th_attr_symbol_path(attr).at[0]);
  case TH_ATTR_STRING:
    th_encode_unsigned(encoder, STRING);
    th_encode_string(encoder, attr);
    return true;
  case TH_ATTR_TYPE:
    th_encode_unsigned(encoder, TYPE);
    th_encode_type(encoder, type, TH_FORM_PORTABLE);
    return true;
  case TH_ATTR_ARRAY:
    th_encode_unsigned(encoder, ARRAY);
    th_encode_attrs(encoder, th_attr_elements(attr), TH_FORM_PORTABLE);
    return true;
  case TH_ATTR_DICTIONARY:
    th_encode_unsigned(encoder, DICTIONARY);
    th_encode_entries(encoder, attr, TH_FORM_PORTABLE, TH_FORM_PORTABLE);
    return true;
  case TH_ATTR_DENSE_ARRAY:
    return th_vhlo_encode_attr(
        encoder, th_attr_get_dense(th_type_get_tensor(TH_INTS(th_attr_count(attr)), type),
                                   th_attr_data(attr).at, th_attr_data(attr).size));
  case TH_ATTR_DENSE:
    th_encode_unsigned(encoder, TENSOR);
    th_encode_dense(encoder, attr, TH_FORM_PORTABLE);
    return true;
  case TH_ATTR_DIALECT: return encode_hlo_attr(encoder, attr);
  default: return false;
  }
}

static void encode_quantized(th_encoder *encoder, const th_quantization *parts) {
  bool is_per_axis = parts->dimension >= 0;
  th_encode_unsigned(encoder, is_per_axis ? PER_AXIS : QUANTIZED);
  th_encode_unsigned(encoder, !th_type_is_unsigned(parts->storage));
  th_encode_type(encoder, th_type_get_int(encoder->context, th_type_width(parts->storage)),
                 TH_FORM_PORTABLE);
  th_encode_type(encoder, parts->expressed, TH_FORM_PORTABLE);
  if (is_per_axis) {
    th_encode_unsigned(encoder, (uint64_t)parts->dimension);
  } else {
    encode_double(encoder, th_attr_float_at(parts->scales, 0));
    th_encode_signed(encoder, parts->zero_points.at[0]);
  }
  th_encode_signed(encoder, parts->min);
  th_encode_signed(encoder, parts->max);
  if (!is_per_axis)
    return;
  th_encode_unsigned(encoder, (uint64_t)parts->zero_points.count);
  for (int i = 0; i < parts->zero_points.count; i++)
    encode_double(encoder, th_attr_float_at(parts->scales, i));
  th_encode_ints(encoder, parts->zero_points);
}

static bool encode_shaped(th_encoder *encoder, th_type *type) {
  bool is_tensor = th_type_kind(type) == TH_TYPE_TENSOR, is_ranked = th_type_rank(type) >= 0;
  th_attr *encoding = is_tensor && is_ranked ? th_type_encoding(type) : NULL;
  if (is_tensor ? encoding && !th_hlo_is_bounds(encoding)
                : !is_ranked || th_type_layout(type) || th_type_memory_space(type))
    return false;
  th_encode_unsigned(encoder, !is_tensor   ? BUFFER
                              : !is_ranked ? UNRANKED
                              : encoding   ? ENCODED
                                           : RANKED);
  if (encoding)
    th_encode_attr(encoder, encoding, TH_FORM_PORTABLE);
  if (is_ranked)
    th_encode_ints(encoder, th_type_shape(type));
  th_encode_type(encoder, th_type_element(type), TH_FORM_PORTABLE);
  return true;
}

bool th_vhlo_encode_type(th_encoder *encoder, th_type *type) {
  th_type_class kind = th_type_kind(type);
  th_quantization quantization;
  if (kind == TH_TYPE_TENSOR || kind == TH_TYPE_MEMREF)
    return encode_shaped(encoder, type);
  if (kind == TH_TYPE_COMPLEX) {
    th_encode_unsigned(encoder, COMPLEX);
    th_encode_type(encoder, th_type_complex_part(type), TH_FORM_PORTABLE);
  } else if (kind == TH_TYPE_FUNCTION) {
    th_encode_unsigned(encoder, FUNCTION);
    th_encode_types(encoder, th_type_inputs(type), TH_FORM_PORTABLE);
    th_encode_types(encoder, th_type_results(type), TH_FORM_PORTABLE);
  } else if (kind == TH_TYPE_TUPLE) {
    th_encode_unsigned(encoder, TUPLE);
    th_encode_types(encoder, th_type_tuple_elements(type), TH_FORM_PORTABLE);
  } else if (th_hlo_future_values(type).count) {
    th_encode_unsigned(encoder, FUTURE);
    th_encode_types(encoder, th_hlo_future_values(type), TH_FORM_PORTABLE);
  } else if (kind == TH_TYPE_DIALECT && th_quantization_of(type, &quantization)) {
    encode_quantized(encoder, &quantization);
  } else {
    th_templates types = th_vhlo_codec.types;
    int code = 0;
    while (code < types.count &&
           !(types.at[code].text && !strcmp(types.at[code].text, th_type_str(type))))
      code++;
    if (code == types.count)
      return false;
    th_encode_unsigned(encoder, (uint64_t)code);
  }
  return true;
}
