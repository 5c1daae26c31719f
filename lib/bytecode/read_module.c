// Reads a module from text or from bytecode, whichever it is given, and verifies it.
#include "bytecode/read_module.h"

#include "bytecode/decoder.h"
#include "bytecode/jax_export.h"
#include "text/parse_file.h"

bool th_is_bytecode(th_text file) {
  return th_text_starts_with(file, TH_BYTECODE_MAGIC) || th_is_jax_export(file);
}

typedef struct {
  th_context *context;
  th_text text;
  const char *file;
  th_op *module;
} decode_job;

static bool decode(void *data) {
  decode_job *job = data;
  job->module = th_decode_file(job->context, job->text, job->file ? job->file : "-");
  return job->module;
}

th_op *th_parse_part(th_context *context, th_text text, const char *file, int first_line) {
  decode_job job = {context, text, file, NULL};
  if (!th_is_bytecode(text))
    job.module = th_parse_text(context, text, file, first_line);
  else if (!th_context_guard(context, decode, &job))
    return NULL;
  return job.module && th_op_verify(job.module) ? job.module : NULL;
}

th_op *th_parse(th_context *context, th_text text, const char *file) {
  return th_parse_part(context, text, file, 1);
}

th_op *th_parse_file(th_context *context, const char *path) {
  th_buffer text = th_context_buffer(context);
  th_op *module = th_context_read_file(context, path, &text)
                      ? th_parse(context, th_buffer_text(&text), path)
                      : NULL;
  th_buffer_free(&text);
  return module;
}
