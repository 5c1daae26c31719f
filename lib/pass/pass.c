// The registry of passes, and one pass's options and statistics.
#include "pass/pass.h"

#include "ir/dialect.h"
#include "support/spelling.h"

#include <errno.h>
#include <stdlib.h>

// ---- The registry

th_pass_defs th_registered_passes(th_context *context) {
  return context->pass_registry ? *(th_pass_defs *)context->pass_registry : (th_pass_defs){0};
}

static const th_pass_def *lookup(th_context *context, th_text name) {
  th_pass_defs defs = th_registered_passes(context);
  for (int i = 0; i < defs.count; i++)
    if (th_text_is(name, defs.at[i]->name))
      return defs.at[i];
  return NULL;
}

bool th_pass_register(th_context *context, const th_pass_def *def) {
  const th_pass_def *known = lookup(context, (th_text){def->name, strlen(def->name)});
  if (known)
    return known == def ||
           th_error(context->unknown_location, "another pass is named '%s'", def->name);
  if (!!def->run + !!def->pipeline + !!def->build != 1)
    return th_error(context->unknown_location,
                    "pass '%s' must have exactly one of run, pipeline and build", def->name);
  if (!context->pass_registry)
    context->pass_registry = TH_NEW(&context->arena, th_pass_defs);
  TH_PUSH(&context->arena, (th_pass_defs *)context->pass_registry, def);
  return true;
}

static const char *suggestion(th_context *context, const th_spelling *spelling) {
  return spelling->nearest ? th_context_format(context, "; did you mean '%s'?", spelling->nearest)
                           : "";
}

const th_pass_def *th_pass_find(th_context *context, th_text name) {
  const th_pass_def *def = lookup(context, name);
  if (def)
    return def;
  th_pass_defs defs = th_registered_passes(context);
  th_spelling spelling = {.typed = name};
  for (int i = 0; i < defs.count; i++)
    th_spelling_offer(&spelling, defs.at[i]->name);
  th_error(context->unknown_location, "no pass is named '%.*s'%s", (int)name.size, name.at,
           suggestion(context, &spelling));
  return NULL;
}

// ---- Options

static int count_options(const th_pass_def *def) {
  int count = 0;
  while (def->options && def->options[count].name)
    count++;
  return count;
}

static int find_option(th_pass *pass, th_text name) {
  th_context *context = th_pass_context(pass);
  int count = count_options(pass->def);
  for (int i = 0; i < count; i++)
    if (th_text_is(name, pass->def->options[i].name))
      return i;
  th_buffer known = th_context_buffer(context);
  for (int i = 0; i < count; i++)
    th_buffer_format(&known, "%s%s", i ? ", " : "", pass->def->options[i].name);
  th_error(context->unknown_location, "pass '%s' has no option '%.*s'; it has %s", pass->def->name,
           (int)name.size, name.at, count ? th_buffer_string(&known) : "none");
  th_buffer_free(&known);
  return -1;
}

static bool read_value(th_option_kind kind, const char *text, th_option_value *value) {
  if (kind == TH_OPTION_STRING) {
    value->string = text;
    return true;
  }
  if (kind == TH_OPTION_BOOL) {
    value->number = !strcmp(text, "true") || !strcmp(text, "1");
    return value->number || !strcmp(text, "false") || !strcmp(text, "0");
  }
  char *end;
  errno = 0;
  value->number = strtoll(text, &end, 10);
  return end != text && !*end && !errno;
}

static bool set_value(th_pass *pass, int index, const char *text) {
  const th_pass_option *option = &pass->def->options[index];
  return read_value(option->kind, text, &pass->values[index]) ||
         th_error(th_pass_context(pass)->unknown_location,
                  "option '%s' of pass '%s' must be %s, not '%s'", option->name, pass->def->name,
                  option->kind == TH_OPTION_BOOL ? "true or false" : "an integer", text);
}

bool th_pass_set_option(th_pass *pass, th_text name, th_text value) {
  int index = find_option(pass, name);
  if (index < 0)
    return false;
  if (!value.at)
    return set_value(pass, index, pass->def->options[index].kind == TH_OPTION_BOOL ? "true" : "");
  char *text = th_arena_allocate(&pass->manager->arena, value.size + 1);
  return set_value(pass, index, memcpy(text, value.at, value.size));
}

th_pass *th_pass_create(th_pass_manager *manager, const th_pass_def *def) {
  int count = count_options(def);
  th_pass *pass = TH_NEW(&manager->arena, th_pass);
  *pass = (th_pass){manager, def, def->anchor, .may_run_in_place = true,
                    .values = TH_NEW_ARRAY(&manager->arena, th_option_value, count)};
  for (int i = 0; i < count; i++) {
    const char *blank = def->options[i].kind == TH_OPTION_STRING ? "" : "0";
    if (!set_value(pass, i, def->options[i].initial ? def->options[i].initial : blank))
      return NULL;
  }
  return pass;
}

// NULL, after an error that fails the pass, if there is no such option.
static const th_option_value *value_of(th_pass *pass, const char *option) {
  int index = find_option(pass, (th_text){option, strlen(option)});
  return index < 0 ? NULL : &pass->values[index];
}

bool th_pass_bool(th_pass *pass, const char *option) { return th_pass_int(pass, option); }

int64_t th_pass_int(th_pass *pass, const char *option) {
  const th_option_value *value = value_of(pass, option);
  return value ? value->number : 0;
}

const char *th_pass_string(th_pass *pass, const char *option) {
  const th_option_value *value = value_of(pass, option);
  return value ? value->string : "";
}

// ---- The rest of what a hook can ask

th_context *th_pass_context(th_pass *pass) { return pass->manager->context; }
const th_pass_def *th_pass_definition(th_pass *pass) { return pass->def; }

void th_pass_count(th_pass *pass, const char *statistic, int64_t amount) {
  int i = 0;
  while (i < pass->statistics.count && strcmp(pass->statistics.at[i].name, statistic) != 0)
    i++;
  if (i == pass->statistics.count)
    TH_PUSH(&pass->manager->arena, &pass->statistics, (th_statistic){statistic, 0});
  pass->statistics.at[i].count += amount;
}

void th_pass_write(void *pass, const char *text, size_t size) {
  th_pass_manager *manager = ((th_pass *)pass)->manager;
  if (manager->writer)
    th_context_write(manager->context, manager->writer, manager->writer_data,
                     (th_text){text, size});
}
