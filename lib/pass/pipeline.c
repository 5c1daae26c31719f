// Reads the text of a pipeline into a tree of passes, and writes it back. A named pipeline is read
// where it is named.
#include "pass/pass.h"

enum { DEEPEST_NESTING = 100 };

static const char spaces[] = " \t\r\n";

typedef struct {
  th_pass_manager *manager;
  const char *text, *at;
  int depth;
} reader;

static bool read_list(reader *in, th_passes *passes);

static char peek(reader *in) {
  in->at += strspn(in->at, spaces);
  return *in->at;
}

static bool accept(reader *in, char c) {
  bool found = peek(in) == c;
  in->at += found;
  return found;
}

static bool expected(reader *in, const char *what) {
  return th_error(in->manager->context->unknown_location,
                  "expected %s at column %d of the pipeline '%s'", what,
                  (int)(in->at - in->text) + 1, in->text);
}

static th_text read_name(reader *in) {
  peek(in);
  th_text name = {in->at, strcspn(in->at, " \t\r\n,(){}=")};
  in->at += name.size;
  return name;
}

// value := '"' text '"' | "'" text "'" | '{' text with paired braces '}' | word
static bool read_value(reader *in, th_text *value) {
  char open = *in->at, close = open == '{' ? '}' : open;
  if (open != '"' && open != '\'' && open != '{') {
    *value = (th_text){in->at, strcspn(in->at, " \t\r\n}")};
    in->at += value->size;
    return true;
  }
  const char *start = ++in->at;
  for (int depth = 1; depth; in->at++) {
    if (!*in->at)
      return expected(in, "the end of the option's value");
    depth += *in->at == close ? -1 : *in->at == open;
  }
  *value = (th_text){start, (size_t)(in->at - 1 - start)};
  return true;
}

// options := '{' (name ('=' value)?)* '}'
static bool read_options(reader *in, th_pass *pass) {
  while (!accept(in, '}')) {
    th_text name = read_name(in), value = {0};
    if (!name.size)
      return expected(in, "an option or '}'");
    if ((accept(in, '=') && !read_value(in, &value)) || !th_pass_set_option(pass, name, value))
      return false;
  }
  return true;
}

static bool read_whole(th_pass_manager *manager, const char *text, int depth, th_passes *passes) {
  reader in = {manager, text, text, depth};
  int first = passes->count;
  if (!read_list(&in, passes) || (peek(&in) && !expected(&in, "',' or the end")))
    return false;
  if (passes->count == first + 1)
    TH_LAST(passes)->may_run_in_place = true;
  return true;
}

// nest := name '(' list ')'
static th_pass *read_nest(reader *in, th_text name) {
  th_arena *arena = &in->manager->arena;
  th_pass *nest = TH_NEW(arena, th_pass);
  nest->manager = in->manager;
  nest->anchor = memcpy(th_arena_allocate(arena, name.size + 1), name.at, name.size);
  bool is_read = read_list(in, &nest->children) && (accept(in, ')') || expected(in, "',' or ')'"));
  return is_read ? nest : NULL;
}

// pass := name options?
static th_pass *read_pass(reader *in, th_text name) {
  const th_pass_def *def = th_pass_find(in->manager->context, name);
  th_pass *pass = def ? th_pass_create(in->manager, def) : NULL;
  if (!pass || (accept(in, '{') && !read_options(in, pass)))
    return NULL;
  if (def->run)
    return pass;
  const char *text = def->build ? def->build(pass) : def->pipeline;
  return text && read_whole(in->manager, text, in->depth, &pass->children) ? pass : NULL;
}

// list := ((nest | pass) (',' (nest | pass))*)?
static bool read_list(reader *in, th_passes *passes) {
  if (!peek(in) || peek(in) == ')')
    return true;
  if (++in->depth > DEEPEST_NESTING)
    return th_error(in->manager->context->unknown_location,
                    "the pipeline is nested more than %d deep", DEEPEST_NESTING);
  do {
    th_text name = read_name(in);
    if (!name.size)
      return expected(in, "the name of a pass or an op");
    th_pass *pass = accept(in, '(') ? read_nest(in, name) : read_pass(in, name);
    if (!pass)
      return false;
    TH_PUSH(&in->manager->arena, passes, pass);
  } while (accept(in, ','));
  in->depth--;
  return true;
}

bool th_pipeline_parse(th_pass_manager *manager, const char *text, th_passes *passes) {
  return read_whole(manager, text, 0, passes);
}

// ---- Writing

static void print_string(th_buffer *out, const char *text) {
  if (*text && !text[strcspn(text, " \t\r\n{}\"'")])
    th_buffer_add(out, text);
  else if (!strchr(text, '"'))
    th_buffer_format(out, "\"%s\"", text);
  else
    th_buffer_format(out, strchr(text, '\'') ? "{%s}" : "'%s'", text);
}

static void print_pass(th_buffer *out, th_pass *pass) {
  th_buffer_add(out, pass->def->name);
  const th_pass_option *options = pass->def->options;
  for (int i = 0; options && options[i].name; i++) {
    th_buffer_format(out, "%c%s=", i ? ' ' : '{', options[i].name);
    if (options[i].kind == TH_OPTION_STRING)
      print_string(out, pass->values[i].string);
    else if (options[i].kind == TH_OPTION_BOOL)
      th_buffer_add(out, pass->values[i].number ? "true" : "false");
    else
      th_buffer_add_int(out, pass->values[i].number);
    th_buffer_add(out, options[i + 1].name ? "" : "}");
  }
}

// The passes run on an op named `current`.
static void print_list(th_buffer *out, const th_passes *passes, const char *current, bool expands) {
  for (int i = 0; i < passes->count; i++) {
    th_pass *pass = passes->at[i];
    bool is_leaf = pass->def && (pass->def->run || !expands);
    if (!is_leaf && (!pass->anchor || (pass->may_run_in_place && (!strcmp(pass->anchor, current) ||
                                                                  !strcmp(pass->anchor, "any"))))) {
      print_list(out, &pass->children, current, expands);
      continue;
    }
    th_buffer_add(out, out->at[out->size - 1] == '(' ? "" : ",");
    if (is_leaf) {
      print_pass(out, pass);
      continue;
    }
    th_buffer_format(out, "%s(", pass->anchor);
    print_list(out, &pass->children, pass->anchor, expands);
    th_buffer_add_char(out, ')');
  }
}

void th_pipeline_print(th_pass_manager *manager, bool expands, th_buffer *out) {
  th_buffer_add(out, "builtin.module(");
  print_list(out, &manager->passes, "builtin.module", expands);
  th_buffer_add_char(out, ')');
}
