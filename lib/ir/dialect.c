// The registry of dialects and op names. Nothing is set up before it is used: a dialect adds its
// tables when one of its names first comes up, and an op's lists are read when they first matter.
#include "ir/dialect.h"

#include "tinyhlo/attr.h"

static th_dialect *find_registered(th_context *context, th_text name) {
  for (int i = 0; i < context->dialects.count; i++)
    if (th_text_is(name, context->dialects.at[i]->def->name))
      return context->dialects.at[i];
  return NULL;
}

static th_dialect *loaded(th_dialect *dialect) {
  if (dialect && !dialect->is_loaded) {
    dialect->is_loaded = true;
    dialect->ops_by_kind = TH_NEW_ARRAY(&dialect->context->arena, th_op_info *, TH_KINDS_EACH);
    if (dialect->def->load)
      dialect->def->load(dialect);
  }
  return dialect;
}

bool th_dialect_register(th_context *context, const th_dialect_def *def) {
  th_dialect *dialect = find_registered(context, (th_text){def->name, strlen(def->name)});
  if (dialect)
    return dialect->def == def ||
           th_error(context->unknown_location, "a dialect '%s' is registered already", def->name);
  dialect = TH_NEW(&context->arena, th_dialect);
  *dialect = (th_dialect){.context = context, .def = def};
  TH_PUSH(&context->arena, &context->dialects, dialect);
  return true;
}

th_dialect *th_dialect_find_text(th_context *context, th_text name) {
  return loaded(find_registered(context, name));
}

th_dialect *th_dialect_find(th_context *context, const char *name) {
  return th_dialect_find_text(context, (th_text){name, strlen(name)});
}

th_dialect *th_dialect_for_kind(th_context *context, int kind, th_dialect *preferred) {
  int first_kind = kind - kind % TH_KINDS_EACH;
  if (first_kind <= 0)
    return NULL;
  if (preferred && preferred->def->first_kind == first_kind)
    return preferred;
  for (int i = 0; i < context->dialects.count; i++)
    if (context->dialects.at[i]->def->first_kind == first_kind)
      return loaded(context->dialects.at[i]);
  return NULL;
}

const char *th_dialect_name(th_dialect *dialect) { return dialect->def->name; }
th_context *th_dialect_context(th_dialect *dialect) { return dialect->context; }

static th_op_info *info_named(th_context *context, th_attr *name) {
  th_map_slot *slot = th_map_entry(&context->arena, &context->op_infos, name);
  if (!slot->pointer) {
    th_op_info *info = slot->pointer = TH_NEW(&context->arena, th_op_info);
    *info = (th_op_info){.context = context, .name = name};
  }
  return slot->pointer;
}

void th_dialect_add_ops(th_dialect *dialect, const th_op_def *defs, int count) {
  th_context *context = dialect->context;
  th_buffer name = th_context_buffer(context);
  for (const th_op_def *def = defs; def < defs + count; def++) {
    name.size = 0;
    th_buffer_add(&name, dialect->def->name);
    th_buffer_add_char(&name, '.');
    th_buffer_add(&name, def->name);
    th_op_info *info =
        info_named(context, th_attr_get_text(context, (th_text){name.at, name.size}));
    uint32_t traits = def->traits | (def->traits & TH_FUNCTION ? TH_SYMBOL : 0) |
                      (def->traits & TH_BRANCH ? TH_TERMINATOR : 0);
    *info = (th_op_info){context, info->name, dialect, def, def->kind, traits, NULL, NULL};
    TH_PUSH(&context->arena, &dialect->ops, info);
    if (def->kind > 0)
      dialect->ops_by_kind[def->kind % TH_KINDS_EACH] = info;
  }
  th_buffer_free(&name);
}

void th_dialect_add_types(th_dialect *dialect, const th_type_def *defs, int count) {
  for (int i = 0; i < count; i++)
    TH_PUSH(&dialect->context->arena, &dialect->types, &defs[i]);
}

void th_dialect_add_attrs(th_dialect *dialect, const th_attr_def *defs, int count) {
  for (int i = 0; i < count; i++)
    TH_PUSH(&dialect->context->arena, &dialect->attrs, &defs[i]);
}

void th_dialect_add_constraints(th_dialect *dialect, const th_constraint *constraints, int count) {
  for (int i = 0; i < count; i++)
    TH_PUSH(&dialect->context->arena, &dialect->constraints, &constraints[i]);
}

void th_dialect_add_directives(th_dialect *dialect, const th_directive *directives, int count) {
  for (int i = 0; i < count; i++)
    TH_PUSH(&dialect->context->arena, &dialect->directives, &directives[i]);
}

static th_text dialect_part(th_text name) {
  const char *dot = memchr(name.at, '.', name.size);
  return (th_text){name.at, dot ? (size_t)(dot - name.at) : name.size};
}

th_op_info *th_op_info_get(th_context *context, th_text name) {
  th_op_info *info = info_named(context, th_attr_get_text(context, name));
  if (!info->dialect)
    info->dialect = th_dialect_find_text(context, dialect_part(name));
  return info;
}

bool th_op_info_is_allowed(const th_op_info *info) {
  return info->def ||
         (info->dialect ? info->dialect->def->is_open : info->context->allows_unregistered);
}

bool th_op_info_refuse(const th_op_info *info, th_attr *location) {
  const char *name = th_attr_string(info->name);
  if (info->dialect)
    return th_error(location, "unknown op '%s': the dialect '%s' has no such op", name,
                    info->dialect->def->name);
  return th_error(location,
                  "op '%s' belongs to the unregistered dialect '%.*s'; to keep such ops as they "
                  "are, pass --allow-unregistered-dialect",
                  name, (int)dialect_part(th_attr_text(info->name)).size, name);
}

// ---- Signatures

static const th_constraint *find_constraint(th_op_info *info, th_text name, bool is_for_attr) {
  for (int i = 0; i < info->dialect->constraints.count; i++) {
    const th_constraint *constraint = info->dialect->constraints.at[i];
    if (is_for_attr == !constraint->accepts_type && th_text_is(name, constraint->name))
      return constraint;
  }
  const th_constraint *common = th_constraint_find_common(name, is_for_attr);
  if (!common)
    th_error(info->context->unknown_location,
             "the definition of '%s' names the unknown constraint '%.*s'",
             th_attr_string(info->name), (int)name.size, name.at);
  return common;
}

// list ::= (name (`?` | `*`)? (`:` constraint)?)*
static th_entries read_entries(th_op_info *info, const char *list, bool is_for_attr) {
  TH_VECTOR(th_entry) entries = {0};
  int variable_count = 0;
  while (list && *(list += strspn(list, " "))) {
    th_text name = {list, strcspn(list, "?*: ")};
    th_entry entry = {.name = th_attr_get_text(info->context, name)};
    list += name.size;
    if (*list == '?' || *list == '*') {
      entry.arity = *list++ == '?' ? TH_OPTIONAL : TH_ANY_NUMBER;
      variable_count++;
    }
    if (*list == ':') {
      th_text constraint = {list + 1, strcspn(list + 1, " ")};
      entry.constraint = find_constraint(info, constraint, is_for_attr);
      list += 1 + constraint.size;
    }
    TH_PUSH(&info->context->arena, &entries, entry);
  }
  return (th_entries){entries.at, entries.count, variable_count};
}

const th_signature *th_op_info_read_signature(th_op_info *info) {
  th_signature *signature = TH_NEW(&info->context->arena, th_signature);
  signature->operands = read_entries(info, info->def->operands, false);
  signature->results = read_entries(info, info->def->results, false);
  signature->attributes = read_entries(info, info->def->attributes, true);
  signature->regions = read_entries(info, info->def->regions, false);
  signature->successors = read_entries(info, info->def->successors, false);
  return info->signature = signature;
}

const th_entry *th_entries_find(const th_entries *entries, th_attr *name) {
  for (int i = 0; i < entries->count; i++)
    if (entries->at[i].name == name)
      return &entries->at[i];
  return NULL;
}

th_range th_entries_range(const th_entries *entries, int index, int total) {
  if (!entries->variable_count)
    return (th_range){index, 1};
  int spare = total - (entries->count - entries->variable_count);
  int share = spare > 0 ? spare / entries->variable_count : 0;
  th_range range = {0, 0};
  for (int i = 0; i <= index; i++)
    range = (th_range){range.start + range.count, entries->at[i].arity == TH_ONE ? 1 : share};
  return range;
}
