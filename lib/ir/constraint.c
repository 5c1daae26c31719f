// The constraints that every dialect's tables can name.
#include "ir/dialect.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

static bool is_any(th_type *type) { return type != NULL; }
static bool is_bool(th_type *type) { return th_type_is_int(type, 1); }
static bool is_index(th_type *type) { return th_type_kind(type) == TH_TYPE_INDEX; }
static bool is_integer(th_type *type) { return th_type_kind(type) == TH_TYPE_INTEGER; }
static bool is_float(th_type *type) { return th_type_kind(type) == TH_TYPE_FLOAT; }
static bool is_tensor(th_type *type) { return th_type_kind(type) == TH_TYPE_TENSOR; }
static bool is_memref(th_type *type) { return th_type_kind(type) == TH_TYPE_MEMREF; }

static const th_constraint type_constraints[] = {
    {"any", "any type", .accepts_type = is_any},
    {"bool", "i1", .accepts_type = is_bool},
    {"index", "an index", .accepts_type = is_index},
    {"integer", "an integer", .accepts_type = is_integer},
    {"float", "a float", .accepts_type = is_float},
    {"tensor", "a tensor", .accepts_type = is_tensor},
    {"memref", "a memref", .accepts_type = is_memref},
    {"shaped", "a tensor, memref or vector", .accepts_type = th_type_is_shaped},
};

static bool has_ints(th_attr *attr, th_attr_class kind, int width) {
  return th_attr_is(attr, kind) && th_type_is_int(th_attr_type(attr), width);
}

static bool holds_unit(th_attr *attr) { return th_attr_is(attr, TH_ATTR_UNIT); }
static bool holds_bool(th_attr *attr) { return has_ints(attr, TH_ATTR_INTEGER, 1); }
static bool holds_i32(th_attr *attr) { return has_ints(attr, TH_ATTR_INTEGER, 32); }
static bool holds_i64(th_attr *attr) { return has_ints(attr, TH_ATTR_INTEGER, 64); }
static bool holds_integer(th_attr *attr) { return th_attr_is(attr, TH_ATTR_INTEGER); }
static bool holds_index(th_attr *attr) {
  return holds_integer(attr) && is_index(th_attr_type(attr));
}
static bool holds_float(th_attr *attr) { return th_attr_is(attr, TH_ATTR_FLOAT); }
static bool holds_string(th_attr *attr) { return th_attr_is(attr, TH_ATTR_STRING); }
static bool holds_type(th_attr *attr) { return th_attr_is(attr, TH_ATTR_TYPE); }
static bool holds_array(th_attr *attr) { return th_attr_is(attr, TH_ATTR_ARRAY); }
static bool holds_dictionary(th_attr *attr) { return th_attr_is(attr, TH_ATTR_DICTIONARY); }
static bool holds_dense(th_attr *attr) { return th_attr_is(attr, TH_ATTR_DENSE); }
static bool holds_ints(th_attr *attr) { return has_ints(attr, TH_ATTR_DENSE_ARRAY, 64); }
static bool holds_i32s(th_attr *attr) { return has_ints(attr, TH_ATTR_DENSE_ARRAY, 32); }
static bool holds_bools(th_attr *attr) { return has_ints(attr, TH_ATTR_DENSE_ARRAY, 1); }
static bool holds_affine_map(th_attr *attr) { return th_attr_is(attr, TH_ATTR_AFFINE_MAP); }

static bool holds_symbol(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_SYMBOL_REF) && th_attr_symbol_path(attr).count == 1;
}

static bool holds_typed(th_attr *attr) {
  return th_attr_type(attr) && !holds_type(attr) && !th_attr_is(attr, TH_ATTR_DENSE_ARRAY);
}

static const th_constraint attr_constraints[] = {
    {"unit", "a unit attribute", .accepts_attr = holds_unit},
    {"bool", "true or false", .accepts_attr = holds_bool},
    {"i32", "an i32", .accepts_attr = holds_i32},
    {"i64", "an i64", .accepts_attr = holds_i64},
    {"index", "an index", .accepts_attr = holds_index},
    {"integer", "an integer", .accepts_attr = holds_integer},
    {"float", "a float", .accepts_attr = holds_float},
    {"string", "a string", .accepts_attr = holds_string},
    {"type", "a type", .accepts_attr = holds_type},
    {"symbol", "a symbol such as @name", .accepts_attr = holds_symbol},
    {"array", "an array", .accepts_attr = holds_array},
    {"dictionary", "a dictionary", .accepts_attr = holds_dictionary},
    {"dense", "a dense<...> literal", .accepts_attr = holds_dense},
    {"ints", "an array<i64: ...>", .accepts_attr = holds_ints},
    {"i32s", "an array<i32: ...>", .accepts_attr = holds_i32s},
    {"bools", "an array<i1: ...>", .accepts_attr = holds_bools},
    {"affine_map", "an affine map", .accepts_attr = holds_affine_map},
    {"typed", "a literal with a type", .accepts_attr = holds_typed},
};

const th_constraint *th_constraint_find_common(th_text name, bool is_for_attr) {
  const th_constraint *table = is_for_attr ? attr_constraints : type_constraints;
  int count = is_for_attr ? TH_COUNT(attr_constraints) : TH_COUNT(type_constraints);
  for (int i = 0; i < count; i++)
    if (th_text_is(name, table[i].name))
      return &table[i];
  return NULL;
}
