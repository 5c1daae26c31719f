// Attributes: the constant data of the IR. They are interned, like types.
#ifndef TINYHLO_ATTR_H
#define TINYHLO_ATTR_H

#include "base.h"

TH_BEGIN_API

typedef enum {
  TH_ATTR_UNIT,
  TH_ATTR_INTEGER, // `true` and `false` are the integers of type i1
  TH_ATTR_FLOAT,
  TH_ATTR_STRING,
  TH_ATTR_TYPE,
  TH_ATTR_SYMBOL_REF,
  TH_ATTR_ARRAY,
  TH_ATTR_DICTIONARY,
  TH_ATTR_DENSE,       // dense<[1, 2]> : tensor<2xi32>, or a dense_resource with its data
  TH_ATTR_DENSE_ARRAY, // array<i64: 1, 2>
  TH_ATTR_AFFINE_MAP,
  TH_ATTR_STRIDED,
  TH_ATTR_DIALECT,  // defined by a th_attr_def
  TH_ATTR_OPAQUE,   // kept as text: of an unknown dialect, or a constant whose data is missing
  TH_ATTR_LOCATION, // see location.h
  TH_ATTR_AFFINE_SET,
} th_attr_class;

th_attr_class th_attr_kind(th_attr *attr);
// Whether `attr`, which may be NULL, is of that kind.
bool th_attr_is(th_attr *attr, th_attr_class kind);
th_context *th_attr_context(th_attr *attr);
// The type of a number, a dense attribute or a typed opaque one; the element type of a dense array;
// the type that a type attribute holds. NULL for the rest.
th_type *th_attr_type(th_attr *attr);

th_attr *th_attr_get_unit(th_context *context);
th_attr *th_attr_get_type(th_type *type);

// ---- Numbers

// `value` is cut to the width of `type`, an integer or index type.
th_attr *th_attr_get_integer(th_type *type, int64_t value);
th_attr *th_attr_get_i64(th_context *context, int64_t value);
th_attr *th_attr_get_bool(th_context *context, bool value);
// Sign-extended, unless the type is unsigned or i1.
int64_t th_attr_integer(th_attr *integer);

// `value` is rounded to `type`.
th_attr *th_attr_get_float(th_type *type, double value);
th_attr *th_attr_get_float_bits(th_type *type, uint64_t bits);
double th_attr_float(th_attr *float_attr);
uint64_t th_attr_float_bits(th_attr *float_attr);

// ---- Strings and symbols

th_attr *th_attr_get_string(th_context *context, const char *string);
th_attr *th_attr_get_text(th_context *context, th_text text);
// A string may hold zero bytes. One more always follows it.
const char *th_attr_string(th_attr *string);
th_text th_attr_text(th_attr *string);

// `path` holds one string for @f, and several for @outer::@f.
th_attr *th_attr_get_symbol_ref(th_attrs path);
th_attrs th_attr_symbol_path(th_attr *symbol_ref);

// ---- Arrays and dictionaries

th_attr *th_attr_get_array(th_context *context, th_attrs elements);
th_attrs th_attr_elements(th_attr *array);

// Pairs `value`, which may be NULL, with a name.
th_named_attr th_named(const char *name, th_attr *value);
// Entries are sorted by name. Of two with one name, the later counts.
th_attr *th_attr_get_dictionary(th_context *context, th_named_attrs entries);
// `dictionary` may be NULL, which has no entries.
th_named_attrs th_attr_entries(th_attr *dictionary);
th_attr *th_attr_lookup(th_attr *dictionary, const char *name);

// ---- Dense data
//
// Elements lie in row-major order, th_type_size bytes each, with any unused high bits zero. Where
// all elements of a dense attribute are equal it is a splat, and only one is stored.

// `type` is static and shaped. `data` holds all of its elements, or one for a splat.
th_attr *th_attr_get_dense(th_type *type, const void *data, size_t size);
// Every element is `number`, an integer or float attribute of the element type.
th_attr *th_attr_get_splat(th_type *type, th_attr *number);
// Integer elements, converted to the element type.
th_attr *th_attr_get_dense_ints(th_type *type, th_ints values);
// The same data, not copied, under a type of as many bytes; a splat takes any shape.
th_attr *th_attr_with_type(th_attr *dense, th_type *type);
// Accepts any attribute, or NULL.
bool th_attr_is_splat(th_attr *attr);

th_attr *th_attr_get_dense_array(th_type *element, const void *data, int count);
// array<i64: ...>
th_attr *th_attr_get_ints(th_context *context, th_ints values);

// These four read dense attributes and dense arrays alike.
th_text th_attr_data(th_attr *dense);
int64_t th_attr_count(th_attr *dense);
int64_t th_attr_int_at(th_attr *dense, int64_t index);
double th_attr_float_at(th_attr *dense, int64_t index);

// The integers of a list in any encoding: a dense array, a dense attribute or an array of integers.
// Empty for NULL, for anything else, and for more than TH_MAX_LIST of them.
th_ints th_attr_ints(th_attr *list);
#define TH_MAX_LIST (1 << 24)

// ---- Memref layouts

th_attr *th_attr_get_strided(th_context *context, th_ints strides, int64_t offset);
th_ints th_attr_strides(th_attr *strided);
int64_t th_attr_offset(th_attr *strided);

// ---- Dialects' attributes

// All that distinguishes one instance of `def` from another goes in `parameters`, or it is NULL.
th_attr *th_attr_get_dialect(th_dialect *dialect, const th_attr_def *def, th_attr *parameters);
// These three accept any attribute or NULL, and return NULL for one that is not a dialect's.
const th_attr_def *th_attr_definition(th_attr *attr);
th_dialect *th_attr_dialect(th_attr *attr);
th_attr *th_attr_parameters(th_attr *attr);

// `text` is the whole attribute as written, up to its type. `type` may be NULL.
th_attr *th_attr_get_opaque(th_context *context, th_text text, th_type *type);
th_text th_attr_opaque_text(th_attr *opaque);

TH_END_API

#endif
