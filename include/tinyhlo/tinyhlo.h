// The whole public API.
#ifndef TINYHLO_TINYHLO_H
#define TINYHLO_TINYHLO_H

#include "affine.h"
#include "attr.h"
#include "base.h"
#include "bounds.h"
#include "builder.h"
#include "bytecode.h"
#include "context.h"
#include "dataflow.h"
#include "device.h"
#include "dialect.h"
#include "func.h"
#include "hlo.h"
#include "location.h"
#include "op.h"
#include "parallel.h"
#include "pass.h"
#include "pattern.h"
#include "program.h"
#include "registry.h"
#include "scf.h"
#include "shape.h"
#include "tensor.h"
#include "text.h"
#include "tool.h"
#include "type.h"
#include "weights.h"

#endif
