// Opens a file of weights, whose first bytes tell its format. Only a program that calls this links
// the readers, and with them Jansson and zlib.
#include "tensor/weights.h"

#include <jansson.h>

typedef struct {
  th_weights_reader reader;
  const char *path;
  th_context *owner;
} opening;

static bool read_file(void *data) {
  opening *job = data;
  job->owner->heap.guard = job->reader.context->heap.guard; // one guard serves both heaps
  th_weights *weights = job->reader.weights = TH_NEW(&job->owner->arena, th_weights);
  weights->context = job->owner;
  th_weights_file file;
  if (!th_weights_map(&job->reader, job->path, &file))
    return false;
  weights->path = file.path;
  th_text contents = file.contents.bytes;
  return th_is_zip(contents)           ? th_read_npz(&file)
         : th_is_safetensors(contents) ? th_read_safetensors(&file)
         : th_is_safetensors_index(contents)
             ? th_read_safetensors_index(&file)
             : th_weights_refuse_format(&file,
                                        "a .safetensors, .safetensors.index.json or .npz file");
}

static bool open_weights(void *data) {
  opening *job = data;
  th_context *context = job->reader.context;
  job->owner = th_context_create_bare(context->describer);
  bool is_read = false;
  bool has_memory = job->owner && th_heap_guard(&context->heap, read_file, job, &is_read);
  json_decref(job->reader.index);
  json_decref(job->reader.header);
  if (is_read)
    job->owner->heap.guard = NULL;
  else
    th_context_destroy(job->owner);
  if (!has_memory)
    th_heap_exhausted(&context->heap);
  return is_read;
}

th_weights *th_weights_create_from_file(th_context *context, const char *path) {
  opening job = {{.context = context}, .path = path};
  return th_context_guard(context, open_weights, &job) ? job.reader.weights : NULL;
}

void th_weights_destroy(th_weights *weights) {
  if (weights)
    th_context_destroy(weights->context);
}
