// Writing MLIR's bytecode. th_parse reads it.
#ifndef TINYHLO_BYTECODE_H
#define TINYHLO_BYTECODE_H

#include "base.h"

TH_BEGIN_API

// Both verify the module, and write nothing if they fail.

// Version 6 of the format. A location that is a range keeps only its start.
bool th_op_write_bytecode(th_op *module, th_writer *writer, void *data);
// The same in VHLO, which later releases of StableHLO promise to read. The module holds only
// functions and stablehlo ops, and its context has had th_register_compiler.
bool th_op_write_portable_artifact(th_op *module, th_writer *writer, void *data);

TH_END_API

#endif
