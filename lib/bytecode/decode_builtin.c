// The codec of the builtin attributes and types.
#include "bytecode/decoder.h"
#include "support/ints.h"
#include "text/dense_bytes.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/location.h"
#include "tinyhlo/type.h"

// ---- Lists

enum { ANY_KIND = -1 };

static th_attrs decode_list(th_decoder *decoder, int kind) {
  int count = th_decode_count(decoder);
  th_attr **list = TH_NEW_ARRAY(&decoder->arena, th_attr *, count);
  for (int i = 0; i < count; i++)
    list[i] = kind == ANY_KIND ? th_decode_attr(decoder) : th_decode_attr_of(decoder, kind);
  return (th_attrs){list, decoder->has_failed ? 0 : count};
}

static th_attr *decode_dictionary(th_decoder *decoder) {
  int count = th_decode_count(decoder);
  th_named_attr *entries = TH_NEW_ARRAY(&decoder->arena, th_named_attr, count);
  for (int i = 0; i < count; i++) {
    entries[i].name = th_decode_attr_of(decoder, TH_ATTR_STRING);
    if (!(entries[i].value = th_decode_attr(decoder)))
      return NULL;
    if (!th_attr_text(entries[i].name).size)
      return th_decode_damaged(decoder, "an attribute has an empty name");
  }
  return th_attr_get_dictionary(decoder->context, (th_named_attrs){entries, count});
}

static th_attr *decode_symbol(th_decoder *decoder, bool is_nested) {
  th_attr *root = th_decode_attr_of(decoder, TH_ATTR_STRING);
  th_attrs nested = is_nested ? decode_list(decoder, TH_ATTR_SYMBOL_REF) : (th_attrs){0};
  th_attr **path = TH_NEW_ARRAY(&decoder->arena, th_attr *, 1 + nested.count);
  path[0] = root;
  for (int i = 0; i < nested.count; i++)
    path[1 + i] = th_attr_symbol_path(nested.at[i]).at[0];
  return root ? th_attr_get_symbol_ref((th_attrs){path, 1 + nested.count}) : NULL;
}

// ---- Numbers

// Up to 8 bits are a byte, and more than 64 a list of words.
static th_attr *decode_number(th_decoder *decoder, bool is_float) {
  th_type *type = th_decode_type(decoder);
  if (!type)
    return NULL;
  th_type_class kind = th_type_kind(type);
  if (is_float ? kind != TH_TYPE_FLOAT : kind != TH_TYPE_INTEGER && kind != TH_TYPE_INDEX)
    return th_decode_damaged(decoder, "a number has a type that is not a number's");
  int width = th_type_width(type), words = width > 64 ? th_decode_count(decoder) : 1;
  int64_t bits = width <= 8 ? th_decode_byte(decoder) : words ? th_decode_signed(decoder) : 0;
  if (is_float)
    return th_attr_get_float_bits(type, (uint64_t)bits & UINT64_MAX >> (64 - width));

  bool fits =
      width <= 64 || bits >= 0 || (!th_type_is_unsigned(type) && words == (width + 63) / 64);
  for (int i = 1; i < words; i++) {
    uint64_t ones = UINT64_MAX >> th_max(0, th_min(63, 64 * (i + INT64_C(1)) - width));
    fits &= (uint64_t)th_decode_signed(decoder) == (bits < 0 ? ones : 0);
  }
  return fits ? th_attr_get_integer(type, bits)
              : th_decode_fail(decoder, "an integer of type %s does not fit in 64 bits",
                               th_type_str(type));
}

// ---- Elements

static th_attr *make_dense(th_decoder *decoder, th_type *type, th_text bytes) {
  if (decoder->has_failed)
    return NULL;
  if (th_type_count(type) < 0)
    return th_decode_damaged(decoder, "a constant's type has no static shape");
  if (!th_dense_can_store(th_type_element(type)))
    return th_decode_fail(decoder, "constants with elements of type %s are not supported",
                          th_type_str(th_type_element(type)));
  th_attr *dense = th_dense_from_bytes(type, bytes);
  return dense ? dense : th_decode_damaged(decoder, "a constant's data does not fit its type");
}

static th_attr *decode_dense(th_decoder *decoder) {
  th_type *type = th_decode_type(decoder);
  return make_dense(decoder, type, th_decode_blob(decoder));
}

static th_attr *decode_dense_array(th_decoder *decoder) {
  th_type *element = th_decode_type(decoder);
  int count = th_decode_count(decoder);
  th_text bytes = th_decode_blob(decoder);
  if (decoder->has_failed)
    return NULL;
  if (!th_dense_can_store(element) || th_type_kind(element) == TH_TYPE_COMPLEX ||
      bytes.size != (size_t)count * (size_t)th_type_size(element))
    return th_decode_fail(decoder, "an array<%s> of %d elements in %zu bytes is not supported",
                          th_type_str(element), count, bytes.size);
  for (size_t i = 0; th_type_width(element) == 1 && i < bytes.size; i++)
    if (bytes.at[i] & ~1)
      return th_decode_damaged(decoder, "a bool is neither 0 nor 1");
  return th_attr_get_dense_array(element, bytes.at, count);
}

static th_attr *decode_resource(th_decoder *decoder) {
  th_type *type = th_decode_type(decoder);
  uint64_t index = th_decode_unsigned(decoder);
  if (!th_decode_check_index(decoder, index, decoder->resources.count))
    return NULL;
  th_stored_resource resource = decoder->resources.at[index];
  if (th_type_count(type) < 0 ||
      (resource.blob.at && (uint64_t)th_type_count(type) > resource.blob.size))
    return th_decode_damaged(decoder, "a resource does not fit its type");
  th_attr *name = th_attr_get_text(decoder->context, resource.name);
  if (!resource.blob.at)
    return th_attr_get_opaque(
        decoder->context,
        th_text_of(th_context_format(decoder->context, "dense_resource<%s>", th_attr_str(name))),
        type);
  th_attr *dense = make_dense(decoder, type, resource.blob);
  return dense ? th_attr_get_resource(dense, name) : NULL;
}

// ---- Locations

// A range has up to four numbers: a line, a column, perhaps the last line, and the last column.
static th_attr *decode_file_loc(th_decoder *decoder, bool is_range) {
  th_attr *file = th_decode_attr_of(decoder, TH_ATTR_STRING);
  int count = is_range ? th_decode_count(decoder) : 2, numbers[4] = {0};
  for (int i = 0; i < count && i < TH_COUNT(numbers); i++)
    numbers[i] = (int)(th_decode_unsigned(decoder) & INT32_MAX);
  th_position position = {file, numbers[0], numbers[1], numbers[count == 4 ? 2 : 0],
                          numbers[th_max(1, th_min(count - 1, 3))]};
  return file ? th_loc_get_file(position) : NULL;
}

static th_attr *decode_pair_loc(th_decoder *decoder, bool is_named) {
  th_attr *first = th_decode_attr_of(decoder, is_named ? TH_ATTR_STRING : TH_ATTR_LOCATION);
  th_attr *second = th_decode_attr_of(decoder, TH_ATTR_LOCATION);
  if (!second)
    return NULL;
  return is_named ? th_loc_get_name(first, second) : th_loc_get_call_site(first, second);
}

static th_attr *decode_fused_loc(th_decoder *decoder, bool has_metadata) {
  th_attrs parts = decode_list(decoder, TH_ATTR_LOCATION);
  return th_loc_get_fused(decoder->context, parts, has_metadata ? th_decode_attr(decoder) : NULL);
}

// Only the identity, which is a memref's usual layout: its rank, above two bits of zero.
static th_attr *decode_affine_map(th_decoder *decoder) {
  uint64_t header = th_decode_unsigned(decoder);
  if (header & 3 || header >> 2 > TH_MAX_RANK)
    return th_decode_newer(decoder, "this form of an affine map");
  int rank = (int)(header >> 2);
  th_affine *dims[TH_MAX_RANK];
  for (int i = 0; i < rank; i++)
    dims[i] = th_affine_get_dim(decoder->context, i);
  return th_attr_get_affine_map(decoder->context, rank, 0, (th_affines){dims, rank});
}

// ---- The codec

th_attr *th_decode_builtin_attr(th_decoder *decoder, uint64_t code) {
  th_context *context = decoder->context;
  switch (code) {
  case TH_CODE_ARRAY: return th_attr_get_array(context, decode_list(decoder, ANY_KIND));
  case TH_CODE_DICTIONARY: return decode_dictionary(decoder);
  case TH_CODE_STRING: return th_attr_get_text(context, th_decode_string(decoder));
  case TH_CODE_FLAT_SYMBOL:
  case TH_CODE_SYMBOL: return decode_symbol(decoder, code == TH_CODE_SYMBOL);
  case TH_CODE_TYPE: {
    th_type *type = th_decode_type(decoder);
    return type ? th_attr_get_type(type) : NULL;
  }
  case TH_CODE_UNIT: return th_attr_get_unit(context);
  case TH_CODE_INTEGER:
  case TH_CODE_FLOAT: return decode_number(decoder, code == TH_CODE_FLOAT);
  case TH_CODE_CALL_SITE:
  case TH_CODE_NAMED: return decode_pair_loc(decoder, code == TH_CODE_NAMED);
  case TH_CODE_FILE_POINT:
  case TH_CODE_FILE_RANGE: return decode_file_loc(decoder, code == TH_CODE_FILE_RANGE);
  case TH_CODE_FUSED:
  case TH_CODE_FUSED_WITH_METADATA: return decode_fused_loc(decoder, code != TH_CODE_FUSED);
  case TH_CODE_UNKNOWN: return th_loc_get_unknown(context);
  case TH_CODE_RESOURCE: return decode_resource(decoder);
  case TH_CODE_DENSE_ARRAY: return decode_dense_array(decoder);
  case TH_CODE_DENSE: return decode_dense(decoder);
  case TH_CODE_AFFINE_MAP: return decode_affine_map(decoder);
  case TH_CODE_DENSE_STRINGS:
  case TH_CODE_SPARSE:
  case TH_CODE_DISTINCT:
    return th_decode_fail(decoder, "%s in bytecode are not supported; print the module as text",
                          code == TH_CODE_SPARSE     ? "sparse constants"
                          : code == TH_CODE_DISTINCT ? "distinct attributes"
                                                     : "constants of strings");
  default: return NULL;
  }
}

// w is an integer type, and v a vector's shape after a bool for each scalable dimension.
static void decode_field(th_decoder *decoder, char letter, th_buffer *text) {
  static const char *const prefixes[] = {"i", "si", "ui", "?"};
  if (letter == 'w') {
    uint64_t bits = th_decode_unsigned(decoder);
    th_buffer_add(text, prefixes[bits & 3]);
    th_buffer_add_int(text, (int64_t)(bits >> 2));
    return;
  }
  th_text scalable = th_decode_blob(decoder);
  for (size_t i = 0, rank = (size_t)th_decode_count(decoder); i < rank; i++) {
    bool is_scalable = i < scalable.size && scalable.at[i];
    th_buffer_add(text, is_scalable ? "[" : "");
    th_buffer_add_int(text, th_decode_signed(decoder));
    th_buffer_add(text, is_scalable ? "]x" : "x");
  }
}

static const th_template attrs[] = {[TH_CODE_TYPED_STRING] = {"st", "$0 : $1"}};

static const th_template types[] = {
    {"w", "$0"},
    {"", "index"},
    {"TT", "($0) -> ($1)"},
    {"", "bf16"},
    {"", "f16"},
    {"", "f32"},
    {"", "f64"},
    {"", "f80"},
    {"", "f128"},
    {"t", "complex<$0>"},
    {"xta", "memref<$0$1, $2>"},
    {"axta", "memref<$1$2, $3, $0>"},
    {"", "none"},
    {"xt", "tensor<$0$1>"},
    {"axt", "tensor<$1$2, $0>"},
    {"T", "tuple<$0>"},
    {"t", "memref<*x$0>"},
    {"at", "memref<*x$1, $0>"},
    {"t", "tensor<*x$0>"},
    {"xt", "vector<$0$1>"},
    {"vt", "vector<$0$1>"},
    {"", "tf32"},
    {"", "f8E5M2"},
    {"", "f8E4M3"},
    {"", "f8E4M3FN"},
    {"", "f8E5M2FNUZ"},
    {"", "f8E4M3FNUZ"},
    {"", "f8E4M3B11FNUZ"},
    {"", "f8E3M4"},
    {"", "f4E2M1FN"},
    {"", "f6E2M3FN"},
    {"", "f6E3M2FN"},
    {"", "f8E8M0FNU"},
};

static const th_property_list properties[] = {{"module", "sym_name? sym_visibility? dlti?"}, {0}};

const th_codec th_builtin_codec = {"builtin",
                                   TH_TEMPLATES(attrs),
                                   TH_TEMPLATES(types),
                                   .decode_attr = th_decode_builtin_attr,
                                   .decode_field = decode_field,
                                   .properties = properties};
