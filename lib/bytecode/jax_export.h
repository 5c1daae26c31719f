// The file that JAX's Exported.serialize() writes, which holds a portable artifact.
#ifndef TINYHLO_BYTECODE_JAX_EXPORT_H
#define TINYHLO_BYTECODE_JAX_EXPORT_H

#include "tinyhlo/base.h"

bool th_is_jax_export(th_text file);
// The artifact. Its `at` is NULL if the file ends too soon.
th_text th_jax_export_module(th_text file);

#endif
