// The inside of th_weights, and what the readers of their files share.
#ifndef TINYHLO_TENSOR_WEIGHTS_H
#define TINYHLO_TENSOR_WEIGHTS_H

#include "ir/sharing.h"
#include "tensor/stored.h"
#include "tinyhlo/weights.h"

// Its type is checked only when it is bound, since a file may hold much that a model does not use.
typedef struct {
  const char *key, *path;
  th_shared_bytes data;
  bool is_npy; // `data` starts with a header, which takes the place of the two fields below
  th_dtype dtype;
  th_ints shape;
} th_weight;

struct th_weights {
  th_context *context; // their own, which holds them and owns their memory
  const char *path;
  TH_VECTOR(th_weight) all;
};

// A dense attribute that fits the tensor type `expected`. For f32 its elements may be narrower.
// Errors are at `location`.
th_attr *th_weight_to_attr(const th_weight *weight, th_type *expected, th_attr *location);

// ---- Reading

typedef struct {
  th_context *context; // that gets the errors
  th_weights *weights;
  struct json_t *index, *header; // kept here to be freed even if memory runs out
} th_weights_reader;

typedef struct {
  th_weights_reader *reader;
  const char *path;
  th_shared_bytes contents;
} th_weights_file;

bool th_weights_map(th_weights_reader *reader, const char *path, th_weights_file *file);
// Reports a sentence whose subject is the file. Returns false.
bool th_weights_refuse(const th_weights_file *file, const char *format, ...) TH_PRINTF(2);
// The same for a file that is not what is `wanted`. Says what it is instead, if that is known.
bool th_weights_refuse_format(const th_weights_file *file, const char *wanted);

// Memory to fill with a copy of a weight. Its `memory` is NULL after an error.
th_shared_bytes th_weights_allocate(const th_weights_file *file, const char *key, size_t size);
// Lets the system take back the pages of a part of the file that has been copied.
void th_weights_drop_pages(th_text part);
// Sets the weight's path.
void th_weights_add(const th_weights_file *file, th_weight weight);

// These tell a format by the file's first bytes.
bool th_is_safetensors(th_text contents);
bool th_is_safetensors_index(th_text contents);
bool th_is_zip(th_text contents);

bool th_read_safetensors(const th_weights_file *file);
bool th_read_safetensors_index(const th_weights_file *file);
bool th_read_npz(const th_weights_file *file);

#endif
