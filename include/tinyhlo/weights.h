// A model's weights, from their own file:
//
//   th_weights *weights = th_weights_create_from_file(context, "model.safetensors");
//   th_entry_bind_weights(th_entry_find(module, NULL), weights);
//   th_weights_destroy(weights);
//   th_program *program = th_compile(module, NULL);
#ifndef TINYHLO_WEIGHTS_H
#define TINYHLO_WEIGHTS_H

#include "base.h"

TH_BEGIN_API

// Named arrays. They never change and belong to no context, so any threads may bind them in any
// number of contexts, whose programs then share the elements.
typedef struct th_weights th_weights;

// Opens a .safetensors file, the .safetensors.index.json of several shards, or a .npz file. The
// context only gets the errors. Files are mapped, so they must not be rewritten in place while
// the weights, or a context or program that has bound them, live.
th_weights *th_weights_create_from_file(th_context *context, const char *path);
// May come before or after the end of any context or program.
void th_weights_destroy(th_weights *weights);

// Makes a constant of each argument whose name matches a weight's, and removes it from the
// function. The other arguments keep their order, and are numbered afresh.
//
// The argument params['layers'][0]['w'] matches layers.0.w and layers/0/w, with or without a
// leading `params`. The weight must have the argument's shape and element type, except that bf16
// and f16 serve for f32. It is an error if nothing matches, if a match is ambiguous, or if some
// arguments under `params` match and others do not. The function is then left as it was.
bool th_entry_bind_weights(th_op *entry, const th_weights *weights);

TH_END_API

#endif
