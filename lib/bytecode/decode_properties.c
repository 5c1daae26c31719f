// Reads an op's properties. The file has only their values, so the names come from the op's
// definition, or from its dialect's codec.
#include "bytecode/decoder.h"
#include "tinyhlo/type.h"

#include <stdlib.h>

typedef struct {
  th_attr *name;
  bool is_optional;
} property;

typedef TH_VECTOR(property) property_list;

static const th_property_list func_properties[] = {
    {"call", "callee"},
    {"call", "arg_attrs? callee res_attrs?"},
    {"call_indirect", "arg_attrs? res_attrs?"},
    {"func", "arg_attrs? function_type res_attrs? sym_name sym_visibility?"},
    {"func", "arg_attrs? function_type no_inline? res_attrs? sym_name sym_visibility? dlti?"},
    {0},
};

const th_codec th_func_codec = {"func", .properties = func_properties};

// ---- Finding the names

static property_list split_names(th_decoder *decoder, th_arena *arena, const char *names) {
  property_list list = {0};
  for (size_t size; *names; names += size + strspn(names + size, "? ")) {
    size = strcspn(names, "? ");
    TH_PUSH(
        arena, &list,
        (property){th_attr_get_text(decoder->context, (th_text){names, size}), names[size] == '?'});
  }
  return list;
}

static int compare_properties(const void *a, const void *b) {
  return strcmp(th_attr_string(((const property *)a)->name),
                th_attr_string(((const property *)b)->name));
}

// Before they were packed, the sizes of the segments were an attribute, under an older name.
static property_list list_defined(th_decoder *decoder, th_arena *arena, th_op_info *info) {
  property_list list = {0};
  const th_entries *entries = &th_op_info_signature(info)->attributes;
  for (int i = 0; i < entries->count; i++)
    TH_PUSH(arena, &list, (property){entries->at[i].name, entries->at[i].arity != TH_ONE});
  if (info->traits & TH_OPERAND_SEGMENTS && decoder->version < TH_BYTECODE_PACKED_SEGMENTS)
    TH_PUSH(arena, &list,
            (property){th_attr_get_string(decoder->context, "operandSegmentSizes"), false});
  if (list.count)
    qsort(list.at, (size_t)list.count, sizeof *list.at, compare_properties);
  return list;
}

static int count_numbers(th_decoder *decoder) {
  th_text all = decoder->rest;
  int count = 0;
  for (; decoder->rest.size; count++)
    th_decode_unsigned(decoder);
  th_decode_enter(decoder, all);
  return count;
}

// ---- Reading

// Either every size, or for each that is not 0 a number with its index in the low bits.
static th_attr *decode_segments(th_decoder *decoder, th_arena *arena, int groups) {
  int32_t *sizes = TH_NEW_ARRAY(arena, int32_t, groups);
  bool is_sparse;
  int count = th_decode_check_count(decoder, th_decode_flagged(decoder, &is_sparse));
  uint64_t bits = is_sparse && count ? th_decode_unsigned(decoder) : 0;
  for (int i = 0; i < count && th_decode_check_index(decoder, bits, 9); i++) {
    uint64_t number = th_decode_unsigned(decoder);
    uint64_t index = is_sparse ? number & ((1u << bits) - 1) : (uint64_t)i;
    if (th_decode_check_index(decoder, index, groups))
      sizes[index] = (int32_t)(number >> bits);
  }
  return th_attr_get_dense_array(th_type_get_int(decoder->context, 32), sizes, groups);
}

static th_attr *decode_values(th_decoder *decoder, th_arena *arena, property_list list,
                              th_op_info *segmented) {
  th_named_attr *entries = TH_NEW_ARRAY(arena, th_named_attr, list.count + 1);
  int count = 0;
  for (; count < list.count; count++)
    entries[count] = (th_named_attr){list.at[count].name, list.at[count].is_optional
                                                              ? th_decode_optional_attr(decoder)
                                                              : th_decode_attr(decoder)};
  if (segmented)
    entries[count++] =
        th_named("operandSegmentSizes",
                 decode_segments(decoder, arena, th_op_info_signature(segmented)->operands.count));
  return th_attr_get_dictionary(decoder->context, (th_named_attrs){entries, count});
}

static th_attr *decode_registered(th_decoder *decoder, th_arena *arena,
                                  const th_stored_name *name) {
  const th_codec *codec = name->dialect.codec;
  int count = count_numbers(decoder);
  for (const th_property_list *row = codec ? codec->properties : NULL; row && row->op; row++) {
    if (!th_text_is(name->name, row->op))
      continue;
    property_list list = split_names(decoder, arena, row->names);
    if (list.count == count)
      return decode_values(decoder, arena, list, NULL);
  }

  th_op_info *info = name->info;
  if (info->def) {
    property_list list = list_defined(decoder, arena, info);
    bool is_packed =
        info->traits & TH_OPERAND_SEGMENTS && decoder->version >= TH_BYTECODE_PACKED_SEGMENTS;
    if (is_packed ? count > list.count : count == list.count)
      return decode_values(decoder, arena, list, is_packed ? info : NULL);
  }
  if (info->def || (codec && codec->translate))
    return th_decode_newer(decoder, "this form of '%s'", th_attr_string(info->name));
  return th_decode_fail(decoder,
                        "the bytecode does not name the properties of '%s', which is unknown here; "
                        "write it with --emit-bytecode-version=4, or as text",
                        th_attr_string(info->name));
}

th_attr *th_decode_properties(th_decoder *decoder, const th_stored_name *name) {
  uint64_t index = th_decode_unsigned(decoder);
  if (!th_decode_check_index(decoder, index, decoder->properties.count))
    return NULL;
  th_arena arena = th_context_scratch(decoder->context);
  th_text outer = th_decode_enter(decoder, decoder->properties.at[index]);
  th_attr *properties = name->was_registered ? decode_registered(decoder, &arena, name)
                                             : th_decode_attr_of(decoder, TH_ATTR_DICTIONARY);
  th_decode_leave(decoder, outer);
  th_arena_free(&arena);
  return properties;
}
