// Reads a whole text: a file of ops and aliases, or a lone type or attribute.
#include "text/parse_file.h"

#include "text/parser.h"

// ---- Files of other kinds

#define EXPORT_ADVICE                                                                              \
  "; export StableHLO text instead, in JAX with jax.jit(f).lower(*args).as_text()"
#define UTF16_MESSAGE "this file is UTF-16 text; save it as UTF-8"

static const struct {
  const char *magic, *message;
} other_files[] = {
    {"\xFF\xFE", UTF16_MESSAGE},
    {"\xFE\xFF", UTF16_MESSAGE},
    {"HloModule", "this file is XLA's HLO text, not MLIR" EXPORT_ADVICE},
    {"\x93NUMPY", "this file is a NumPy array (.npy), not a program; pass it to tinyhlo-run with "
                  "--input, and the program as MLIR text"},
    {"PK\x03\x04",
     "this file is a zip archive such as NumPy's .npz, not a program; save each array "
     "with numpy.save and pass it with --input, and the program as MLIR text"},
};

static void refuse_other_files(th_parser *parser) {
  for (int i = 0; i < TH_COUNT(other_files); i++)
    if (th_text_starts_with((th_text){parser->at, (size_t)(parser->end - parser->at)},
                            other_files[i].magic))
      th_lex_fail(parser, parser->at, "%s", other_files[i].message);
  // Without a byte-order mark, every other byte of UTF-16 is zero.
  const char *at = parser->start;
  if (parser->end - at >= 4 && !at[0] == !at[2] && !at[1] == !at[3] && !at[0] != !at[1])
    th_lex_fail(parser, at, UTF16_MESSAGE);
  // A string or a comment may hold any byte.
  for (int i = 0; i < 32 && i < parser->end - at && at[i] != '"' && at[i] != '/'; i++)
    if ((unsigned char)at[i] < ' ' && !(at[i] && strchr("\t\n\f\r\033", at[i])))
      th_lex_fail(
          parser, at,
          "this file is binary data such as a protocol buffer, not MLIR text" EXPORT_ADVICE);
}

// ---- The top level

// alias ::= #name `=` attribute | !name `=` type
static void parse_alias(th_parser *parser) {
  // Aliases that each use the one before twice would otherwise take for ever to print.
  const size_t largest = (size_t)(parser->end - parser->start) + (64 << 20);
  const char *start = parser->at;
  th_name *name = th_lex_name(parser, *start, "the name of an alias");
  if (!th_lex_expect(parser, '='))
    return;
  int length = (int)name->text.size;
  if (memchr(start, '.', name->text.size))
    th_lex_fail(parser, start, "the alias '%.*s' has a '.', which is for dialects", length, start);
  if (name->aliased)
    th_lex_fail(parser, start, "redefinition of the alias '%.*s'", length, start);
  parser->expanded_size = 0;
  name->aliased = *start == '!' ? (void *)th_parse_type(parser) : (void *)th_parse_attr(parser);
  name->expanded_size = parser->expanded_size + (size_t)(parser->last_end - start);
  if (name->expanded_size > largest)
    th_lex_fail(parser, start, "the alias '%.*s' stands for more than %zu MiB of text", length,
                start, largest >> 20);
}

th_op *th_module_of_block(th_context *context, th_block *block, th_point origin) {
  static const char name[] = "builtin.module";
  th_op_info *info = th_op_info_get(context, (th_text){name, sizeof name - 1});
  th_op *module = block->first;
  if (module && !module->next && module->info == info) {
    th_op_unlink(module);
    return module;
  }
  module = th_op_allocate(info, th_loc_create_point(context, origin));
  th_op_add_region(module, th_region_create(context, block));
  return module;
}

// file ::= (op | alias | metadata)*
static void *parse_module(th_parser *parser) {
  th_block *block = th_block_create(parser->context, (th_types){0});
  th_scope scope = {.is_isolated = true};
  th_scope_enter(parser, &scope);
  while (parser->at < parser->end) {
    if (*parser->at == '#' || *parser->at == '!')
      parse_alias(parser);
    else if (th_parse_peek(parser, "{-#"))
      th_parse_file_metadata(parser);
    else
      th_parse_op(parser, block);
  }
  if (!th_scope_leave(parser) || !th_parse_resolve_locs(parser))
    return NULL;
  return th_module_of_block(parser->context, block, (th_point){.file = parser->file});
}

static void *parse_lone_type(th_parser *parser) { return th_parse_type(parser); }
static void *parse_lone_attr(th_parser *parser) { return th_parse_attr(parser); }

// ---- Running a parser

typedef struct {
  th_context *context;
  th_text text;
  const char *file;
  int first_line;
  void *(*parse)(th_parser *parser);
  void *result;
} parse_job;

static bool run_job(void *data) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  parse_job *job = data;
  const char *start = job->text.size ? job->text.at : "", *end = start + job->text.size;
  if (th_text_starts_with(job->text, byte_order_mark))
    start += strlen(byte_order_mark);
  th_attr *file = th_attr_get_string(job->context, job->file ? job->file : "-");
  th_parser parser = {.context = job->context,
                      .arena = th_context_scratch(job->context),
                      .scratch = th_context_buffer(job->context),
                      .start = start,
                      .end = end,
                      .file = th_context_add_file(job->context, file),
                      .first_line = job->first_line};
  th_lex_advance(&parser, start);
  refuse_other_files(&parser);
  job->result = job->parse(&parser);
  if (parser.at < end)
    th_lex_expected(&parser, "the end of the text");
  th_arena_free(&parser.arena);
  th_buffer_free(&parser.scratch);
  return !parser.has_failed;
}

static void *run(parse_job job) {
  return th_context_guard(job.context, run_job, &job) ? job.result : NULL;
}

th_op *th_parse_text(th_context *context, th_text text, const char *file, int first_line) {
  return run((parse_job){context, text, file, first_line, parse_module, NULL});
}

th_type *th_type_parse(th_context *context, th_text text, const char *file) {
  return run((parse_job){context, text, file, 1, parse_lone_type, NULL});
}

th_attr *th_attr_parse(th_context *context, th_text text, const char *file) {
  return run((parse_job){context, text, file, 1, parse_lone_attr, NULL});
}
