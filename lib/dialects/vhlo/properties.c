// VHLO's properties and StableHLO's attributes. A property is never left out, lists are tensors,
// symbols are strings, and each field of a struct is a property of its own.
#include "bytecode/decoder.h"
#include "dialects/hlo/attributes.h"
#include "dialects/vhlo/vhlo.h"
#include "support/text.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

const th_attr_def th_vhlo_api_version = {.name = "api_version"};

// ---- What each name holds

typedef enum { LIST, PLAIN, ONES, PADDING, FLAGS, UNIT, SYMBOL, API } form;

typedef struct {
  const char *names;
  form form;
  const char *absent; // the text of the property where the op has no such attribute
} rule;

static const rule rules[] = {
    {"value replica_groups", PLAIN, ""},
    {"window_strides window_dimensions window_dilations base_dilations lhs_dilation rhs_dilation",
     ONES, "dense<1> : tensor<%dxi64>"},
    {"padding", PADDING, "dense<0> : tensor<%dx2xi64>"},
    {"window_reversal", FLAGS, "dense<false> : tensor<%dxi1>"},
    {"source_target_pairs", PLAIN, "dense<> : tensor<0x2xi64>"},
    {"use_global_device_ids has_dynamic_root", UNIT, "false"},
    {"callee decomposition called_computations", SYMBOL, "[]"},
    {"api_version", API, "1 : i32"},
    {"dimension", PLAIN, "-1"},
    {"version", PLAIN, "0 : i32"},
    {"lower has_side_effect indices_are_sorted unique_indices is_host_transfer is_stable", PLAIN,
     "false"},
    {"sym_visibility backend_config infeed_config outfeed_config", PLAIN, "\"\""},
    {"arg_attrs res_attrs operand_layouts result_layouts result_tilings output_operand_aliases "
     "layout",
     PLAIN, "[]"},
    {"composite_attributes", PLAIN, "{}"},
    {"compare_type", PLAIN, "#stablehlo<comparison_type NOTYPE>"},
    {"precision_config", PLAIN, "[#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]"},
    {"result_accuracy", PLAIN,
     "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>"},
    {"lhs_precision_type rhs_precision_type accumulation_type lhs_component_count "
     "rhs_component_count num_primitive_operations allow_imprecise_accumulation "
     "block_scaling_config sparsity_config",
     PLAIN, "none"},
    {"channel_id channel_type index_vector_dim input_batch_dimension input_feature_dimension "
     "kernel_input_feature_dimension kernel_output_feature_dimension output_batch_dimension "
     "output_feature_dimension",
     PLAIN, "0"},
};

// An op has a struct if its definition lists the attribute, and its version the marking property.
static const struct {
  const char *attribute, *mark;
  th_hlo_struct which;
} structs[] = {
    {"dimension_numbers", "input_batch_dimension", TH_STRUCT_CONV},
    {"dimension_numbers", "offset_dims", TH_STRUCT_GATHER},
    {"dot_dimension_numbers", "lhs_batching_dimensions", TH_STRUCT_DOT},
    {"algorithm", "accumulation_type", TH_STRUCT_DOT_ALGORITHM},
    {"scatter_dimension_numbers", "update_window_dims", TH_STRUCT_SCATTER},
    {"channel_handle", "channel_id", TH_STRUCT_CHANNEL},
};

static bool has_word(const char *words, const char *word) {
  size_t size = strlen(word);
  for (const char *at = words; size && (at = strstr(at, word)); at += size)
    if ((at == words || at[-1] == ' ') && (!at[size] || at[size] == ' '))
      return true;
  return false;
}

static rule rule_for(const char *name) {
  for (int i = 0; i < TH_COUNT(rules); i++)
    if (has_word(rules[i].names, name))
      return rules[i];
  return (rule){name, LIST, "dense<> : tensor<0xi64>"};
}

static const char *property_of_field(th_hlo_struct which, int index) {
  static const char *const channel[] = {"channel_id", "channel_type", NULL};
  return which == TH_STRUCT_CHANNEL ? channel[index] : th_hlo_field_name(which, index);
}

// NULL if the definition does not list it.
static const th_entry *find_attribute(th_op_info *info, const char *name) {
  const th_entries *entries = &th_op_info_signature(info)->attributes;
  for (int i = 0; i < entries->count; i++)
    if (!strcmp(th_attr_string(entries->at[i].name), name))
      return &entries->at[i];
  return NULL;
}

static th_attr *with(th_context *context, th_attr *attrs, const char *name, th_attr *value) {
  return th_attr_with_entry(context, attrs,
                            (th_named_attr){th_attr_get_string(context, name), value});
}

// ---- Reading

// Whether the property says what leaving the attribute out would.
static bool is_absent(const char *name, form form, th_attr *value) {
  switch (th_attr_kind(value)) {
  case TH_ATTR_INTEGER:
    return th_attr_integer(value) == (form == API ? 1 : !strcmp(name, "dimension") ? -1 : 0);
  case TH_ATTR_STRING: return !th_attr_text(value).size;
  case TH_ATTR_DICTIONARY: return !th_attr_entries(value).count;
  case TH_ATTR_TYPE: return th_type_kind(th_attr_type(value)) == TH_TYPE_NONE;
  case TH_ATTR_DENSE:
    return !th_attr_count(value) ||
           ((form == ONES || form == PADDING || form == FLAGS) && th_attr_is_splat(value) &&
            th_type_kind(th_type_element(th_attr_type(value))) == TH_TYPE_INTEGER &&
            th_attr_int_at(value, 0) == (form == ONES));
  case TH_ATTR_ARRAY: {
    th_attrs elements = th_attr_elements(value);
    for (int i = 0; i < elements.count; i++)
      if (th_hlo_enum_value(elements.at[i], TH_HLO_ENUM_PRECISION) != TH_HLO_PRECISION_DEFAULT)
        return false;
    return true;
  }
  default:
    if (!th_hlo_is_struct(value, TH_STRUCT_RESULT_ACCURACY))
      return th_hlo_enum_value(value, TH_HLO_ENUM_COMPARISON_TYPE) == 0;
    return th_attr_entries(th_attr_parameters(value)).count == 1 &&
           th_hlo_enum_value(th_hlo_field(value, "mode"), TH_HLO_ENUM_ACCURACY_MODE) ==
               TH_HLO_ACCURACY_DEFAULT;
  }
}

static th_attr *to_symbols(th_attr *value) {
  if (th_attr_is(value, TH_ATTR_STRING))
    return th_attr_get_symbol_ref((th_attrs){&value, 1});
  if (!th_attr_is(value, TH_ATTR_ARRAY))
    return value;
  th_attrs strings = th_attr_elements(value);
  th_attr **symbols = th_context_allocate(th_attr_context(value), strings.count, sizeof(th_attr *));
  for (int i = 0; i < strings.count; i++)
    symbols[i] = to_symbols(strings.at[i]);
  return th_attr_get_array(th_attr_context(value), (th_attrs){symbols, strings.count});
}

// What is of the wrong kind stays as it is, for the verifier to refuse.
static th_attr *to_attr(th_dialect *hlo, form form, th_attr *value) {
  if (form == SYMBOL)
    return to_symbols(value);
  if (form == UNIT && th_attr_is(value, TH_ATTR_INTEGER))
    return th_attr_get_unit(th_attr_context(value));
  if (form == FLAGS && th_hlo_is_list(value, 1))
    return th_hlo_flags_in(hlo, th_attr_ints(value));
  if ((form == LIST || form == ONES) && th_hlo_is_list(value, 64))
    return th_hlo_list_in(hlo, th_attr_ints(value));
  return value;
}

// Moves the fields of a struct from the properties into one attribute.
static th_attr *gather_struct(th_decoder *decoder, th_op_info *info, int index, th_attr *attrs) {
  th_context *context = decoder->context;
  th_hlo_struct which = structs[index].which;
  const th_entry *attribute = find_attribute(info, structs[index].attribute);
  th_attr *mark = th_attr_lookup(attrs, structs[index].mark), *fields = NULL;
  if (!attribute || !mark)
    return attrs;
  for (int i = 0; property_of_field(which, i); i++) {
    const char *name = property_of_field(which, i);
    fields = with(context, fields, th_hlo_field_name(which, i), th_attr_lookup(attrs, name));
    attrs = with(context, attrs, name, NULL);
  }
  if (attribute->arity != TH_ONE && is_absent(structs[index].mark, PLAIN, mark))
    return attrs;
  if (!th_hlo_is_struct(fields, which))
    return th_decode_damaged(decoder, "a property is of the wrong kind");
  return with(context, attrs, structs[index].attribute,
              th_hlo_struct_in(th_dialect_find(context, "stablehlo"), which, fields));
}

// The two lists of layouts are there or not as one.
static bool is_paired_layout(const char *name, th_attr *attrs) {
  static const char *const pair[] = {"operand_layouts", "result_layouts"};
  for (int i = 0; i < 2; i++) {
    th_attr *other = strcmp(name, pair[i]) ? NULL : th_attr_lookup(attrs, pair[!i]);
    if (other && !is_absent(pair[!i], PLAIN, other))
      return true;
  }
  return false;
}

th_attr *th_vhlo_properties_to_attrs(th_decoder *decoder, th_op_info *info, const char *names,
                                     th_attr *attrs) {
  th_context *context = decoder->context;
  for (int i = 0; i < TH_COUNT(structs); i++)
    if (has_word(names, structs[i].mark))
      attrs = gather_struct(decoder, info, i, attrs);

  th_dialect *hlo = th_dialect_find(context, "stablehlo");
  th_named_attrs stored = th_attr_entries(attrs);
  th_named_attr *entries = TH_NEW_ARRAY(&decoder->arena, th_named_attr, stored.count);
  for (int i = 0; i < stored.count; i++) {
    entries[i] = stored.at[i];
    const char *name = th_attr_string(entries[i].name);
    if (!has_word(names, name))
      continue;
    form form = rule_for(name).form;
    const th_entry *attribute = find_attribute(info, name);
    bool is_needed = (attribute && attribute->arity == TH_ONE) || is_paired_layout(name, attrs);
    // dynamic_conv_v1 has a padding that its operand overrides.
    if (!is_needed && (is_absent(name, form, entries[i].value) || (!attribute && form == PADDING)))
      entries[i].value = NULL;
    else if (attribute)
      entries[i].value = to_attr(hlo, form, entries[i].value);
    else
      return th_decode_newer(decoder, "the attribute '%s' of '%s'", name,
                             th_attr_string(info->name));
  }
  return th_attr_get_dictionary(context, (th_named_attrs){entries, stored.count});
}

// ---- Writing

static th_attr *scatter_struct(th_context *context, int index, const char *names, th_attr *attrs) {
  th_hlo_struct which = structs[index].which;
  th_attr *whole = th_attr_lookup(attrs, structs[index].attribute);
  if (!whole)
    return attrs;
  for (int i = 0; attrs && property_of_field(which, i); i++) {
    const char *name = property_of_field(which, i);
    th_attr *value = th_hlo_field(whole, th_hlo_field_name(which, i));
    if (!value && !strcmp(name, "allow_imprecise_accumulation"))
      value = th_attr_get_bool(context, false);
    if (has_word(names, name))
      attrs = with(context, attrs, name, value);
    else if (value && which != TH_STRUCT_CHANNEL) // a collective's channel has no type
      return NULL;
  }
  return with(context, attrs, structs[index].attribute, NULL);
}

// How many dimensions the op's windows have.
static int window_rank(th_op *op, th_attr *attrs) {
  if (th_op_kind(op) == TH_HLO_REDUCE_WINDOW || th_op_kind(op) == TH_HLO_SELECT_AND_SCATTER)
    return th_type_rank(th_op_operand_type(op, 0));
  return th_attr_ints(th_attr_lookup(attrs, "input_spatial_dimensions")).count;
}

static th_attr *to_property(th_op *op, const char *name, th_attr *attrs) {
  th_context *context = th_op_context(op);
  rule rule = rule_for(name);
  th_attr *value = th_attr_lookup(attrs, name);
  if (!value) {
    const char *hole = strstr(rule.absent, "%d"), *text = rule.absent;
    if (hole)
      text = th_context_format(context, "%.*s%d%s", (int)(hole - text), text,
                               window_rank(op, attrs), hole + 2);
    value = th_attr_parse(context, th_text_of(text), NULL);
  }
  return rule.form == API ? th_attr_get_dialect(th_op_dialect(op), &th_vhlo_api_version, value)
                          : value;
}

th_attr *th_vhlo_attrs_to_properties(th_op *op, const char *names) {
  th_context *context = th_op_context(op);
  th_attr *attrs = th_attr_get_dictionary(context, th_op_attrs(op));
  for (int i = 0; attrs && i < TH_COUNT(structs); i++)
    if (has_word(names, structs[i].mark))
      attrs = scatter_struct(context, i, names, attrs);
  th_named_attrs entries = th_attr_entries(attrs);
  for (int i = 0; i < entries.count; i++) {
    const char *name = th_attr_string(entries.at[i].name);
    if (!has_word(names, name) && find_attribute(op->info, name))
      return NULL;
  }
  for (size_t size; attrs && *names; names += size + !!names[size]) {
    size = strcspn(names, " ");
    const char *name = th_attr_string(th_attr_get_text(context, (th_text){names, size}));
    attrs = with(context, attrs, name, to_property(op, name, attrs));
  }
  return attrs;
}
