// Attributes as nodes, but for dense data and locations. The first child of one that has a type is
// that type.
#include "ir/attr.h"

#include "ir/context.h"
#include "ir/number.h"
#include "tinyhlo/dialect.h"

#include <stdlib.h>

th_attr_class th_attr_kind(th_attr *attr) { return th_node_of(attr)->tag - TH_NODE_ATTR; }
bool th_attr_is(th_attr *attr, th_attr_class kind) { return attr && th_attr_kind(attr) == kind; }
th_context *th_attr_context(th_attr *attr) { return th_node_of(attr)->context; }

th_type *th_attr_type(th_attr *attr) {
  switch (th_attr_kind(attr)) {
  case TH_ATTR_INTEGER:
  case TH_ATTR_FLOAT:
  case TH_ATTR_TYPE:
  case TH_ATTR_DENSE:
  case TH_ATTR_DENSE_ARRAY:
  case TH_ATTR_OPAQUE: return th_node_child(attr, 0);
  default: return NULL;
  }
}

th_attr *th_attr_get_unit(th_context *context) { return TH_GET_ATTR(context, TH_ATTR_UNIT, ); }

th_attr *th_attr_get_type(th_type *type) {
  return TH_GET_ATTR(th_type_context(type), TH_ATTR_TYPE, TH_CHILDREN(type));
}

// ---- Numbers

th_attr *th_attr_get_integer(th_type *type, int64_t value) {
  return TH_GET_ATTR(th_type_context(type), TH_ATTR_INTEGER,
                     .ints = TH_INTS(th_integer_from_bits(type, (uint64_t)value)),
                     TH_CHILDREN(type));
}

th_attr *th_attr_get_i64(th_context *context, int64_t value) {
  return th_attr_get_integer(th_type_get_int(context, 64), value);
}

th_attr *th_attr_get_bool(th_context *context, bool value) {
  return th_attr_get_integer(th_type_get_int(context, 1), value);
}

int64_t th_attr_integer(th_attr *integer) { return th_node_of(integer)->ints[0]; }

th_attr *th_attr_get_float(th_type *type, double value) {
  return th_attr_get_float_bits(type, th_float_to_bits(th_type_float_kind(type), value));
}

th_attr *th_attr_get_float_bits(th_type *type, uint64_t bits) {
  return TH_GET_ATTR(th_type_context(type), TH_ATTR_FLOAT, .ints = TH_INTS((int64_t)bits),
                     TH_CHILDREN(type));
}

uint64_t th_attr_float_bits(th_attr *float_attr) {
  return (uint64_t)th_node_of(float_attr)->ints[0];
}

double th_attr_float(th_attr *float_attr) {
  return th_float_from_bits(th_type_float_kind(th_attr_type(float_attr)),
                            th_attr_float_bits(float_attr));
}

// ---- Strings and symbols

th_attr *th_attr_get_text(th_context *context, th_text text) {
  return TH_GET_ATTR(context, TH_ATTR_STRING, .ints = TH_INTS((int64_t)text.size),
                     .bytes = {text.size ? text.at : "", text.size});
}

th_attr *th_attr_get_string(th_context *context, const char *string) {
  return th_attr_get_text(context, (th_text){string, strlen(string)});
}

const char *th_attr_string(th_attr *string) { return (const char *)&th_node_of(string)->ints[1]; }

th_text th_attr_text(th_attr *string) {
  return (th_text){th_attr_string(string), (size_t)th_node_of(string)->ints[0]};
}

th_attr *th_attr_get_symbol_ref(th_attrs path) {
  return TH_GET_ATTR(th_attr_context(path.at[0]), TH_ATTR_SYMBOL_REF, .children = path.at,
                     .child_count = path.count);
}

th_attrs th_attr_symbol_path(th_attr *symbol_ref) { return th_attr_elements(symbol_ref); }

// ---- Arrays and dictionaries

th_attr *th_attr_get_array(th_context *context, th_attrs elements) {
  return TH_GET_ATTR(context, TH_ATTR_ARRAY, .children = elements.at,
                     .child_count = elements.count);
}

th_attrs th_attr_elements(th_attr *array) {
  return (th_attrs){th_node_children(array), th_node_of(array)->child_count};
}

th_named_attr th_named(const char *name, th_attr *value) {
  return (th_named_attr){value ? th_attr_get_string(th_attr_context(value), name) : NULL, value};
}

static int compare_names(const th_named_attr *a, const th_named_attr *b) {
  th_text left = th_attr_text(a->name), right = th_attr_text(b->name);
  int order = memcmp(left.at, right.at, left.size < right.size ? left.size : right.size);
  return order ? order : (left.size > right.size) - (left.size < right.size);
}

// For pointers into one list, of which the later entry comes last among those with its name.
static int compare_entries(const void *a, const void *b) {
  const th_named_attr *left = *(const th_named_attr *const *)a;
  const th_named_attr *right = *(const th_named_attr *const *)b;
  return left->name == right->name ? (left > right) - (left < right) : compare_names(left, right);
}

static bool is_in_order(th_named_attrs entries) {
  for (int i = 0; i < entries.count; i++)
    if (!entries.at[i].value || (i && compare_names(&entries.at[i - 1], &entries.at[i]) >= 0))
      return false;
  return true;
}

th_attr *th_attr_get_dictionary(th_context *context, th_named_attrs entries) {
  if (is_in_order(entries))
    return TH_GET_ATTR(context, TH_ATTR_DICTIONARY, .children = entries.at,
                       .child_count = 2 * entries.count);

  th_arena arena = th_context_scratch(context);
  const th_named_attr **order = TH_NEW_ARRAY(&arena, const th_named_attr *, entries.count);
  th_named_attr *sorted = TH_NEW_ARRAY(&arena, th_named_attr, entries.count);
  int present = 0, distinct = 0;
  for (int i = 0; i < entries.count; i++)
    if (entries.at[i].value)
      order[present++] = &entries.at[i];
  qsort(order, (size_t)present, sizeof *order, compare_entries);
  for (int i = 0; i < present; i++)
    if (i + 1 == present || order[i]->name != order[i + 1]->name)
      sorted[distinct++] = *order[i];
  th_attr *dictionary = th_attr_get_dictionary(context, (th_named_attrs){sorted, distinct});
  th_arena_free(&arena);
  return dictionary;
}

th_attr *th_attr_with_entry(th_context *context, th_attr *dictionary, th_named_attr entry) {
  th_named_attrs old = th_attr_entries(dictionary);
  th_named_attr few[16], *entries = few;
  if (old.count >= TH_COUNT(few))
    entries = TH_NEW_ARRAY(&context->arena, th_named_attr, old.count + 1);
  int count = 0;
  for (int i = 0; i < old.count; i++)
    if (old.at[i].name != entry.name)
      entries[count++] = old.at[i];
  // Entries that are in order need no sorting.
  int place = count++;
  for (; place && strcmp(th_attr_string(entries[place - 1].name), th_attr_string(entry.name)) > 0;
       place--)
    entries[place] = entries[place - 1];
  entries[place] = entry;
  return th_attr_get_dictionary(context, (th_named_attrs){entries, count});
}

th_named_attrs th_attr_entries(th_attr *dictionary) {
  if (!dictionary)
    return (th_named_attrs){0};
  return (th_named_attrs){th_node_children(dictionary), th_node_of(dictionary)->child_count / 2};
}

th_attr *th_attr_lookup(th_attr *dictionary, const char *name) {
  th_named_attrs entries = th_attr_entries(dictionary);
  for (int i = 0; i < entries.count; i++) {
    th_text key = th_attr_text(entries.at[i].name);
    if (key.at[0] == name[0] && strcmp(key.at, name) == 0 && key.size == strlen(name))
      return entries.at[i].value;
  }
  return NULL;
}

// ---- Memref layouts

th_attr *th_attr_get_strided(th_context *context, th_ints strides, int64_t offset) {
  return TH_GET_ATTR(context, TH_ATTR_STRIDED, .ints = strides,
                     TH_CHILDREN(th_attr_get_i64(context, offset)));
}

th_ints th_attr_strides(th_attr *strided) { return th_node_ints(strided); }
int64_t th_attr_offset(th_attr *strided) { return th_attr_integer(th_node_child(strided, 0)); }

// ---- Dialects' attributes

th_attr *th_attr_get_dialect(th_dialect *dialect, const th_attr_def *def, th_attr *parameters) {
  return TH_GET_ATTR(th_dialect_context(dialect), TH_ATTR_DIALECT,
                     .ints = TH_INTS((intptr_t)dialect, (intptr_t)def), TH_CHILDREN(parameters));
}

th_dialect *th_attr_dialect(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DIALECT) ? (th_dialect *)th_node_of(attr)->ints[0] : NULL;
}

const th_attr_def *th_attr_definition(th_attr *attr) {
  return th_attr_dialect(attr) ? (const th_attr_def *)th_node_of(attr)->ints[1] : NULL;
}

th_attr *th_attr_parameters(th_attr *attr) {
  return th_attr_dialect(attr) ? th_node_child(attr, 0) : NULL;
}

th_attr *th_attr_get_opaque(th_context *context, th_text text, th_type *type) {
  return TH_GET_ATTR(context, TH_ATTR_OPAQUE, TH_CHILDREN(type, th_attr_get_text(context, text)));
}

th_text th_attr_opaque_text(th_attr *opaque) { return th_attr_text(th_node_child(opaque, 1)); }
