// The dialect's table, and the ops too small for a file of their own.
#include "dialects/tinyhlo/tinyhlo.h"

#include "dialects/tinyhlo/buffers.h"
#include "dialects/tinyhlo/fusion.h"
#include "dialects/tinyhlo/narrow_dot.h"
#include "dialects/tinyhlo/strip.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"

bool th_are_tiny_tensors(th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_type *type = values.at[i]->type;
    if (th_type_kind(type) != TH_TYPE_TENSOR || th_type_count(type) < 0 || !th_is_tiny(type))
      return false;
  }
  return true;
}

// The loop level multiplies and adds only real numbers of 32 and 64 bits.
static bool has_one_wide_element(th_op *dot) {
  th_type *element = th_value_element(dot->results[0]);
  return th_value_element(dot->operands[0]) == element &&
         th_value_element(dot->operands[1]) == element && !th_type_is_complex(element) &&
         th_type_width(element) >= 32;
}

bool th_is_scalar_op(th_op *op) {
  if (!th_are_tiny_tensors(th_op_results(op)) || !th_are_tiny_tensors(th_op_operands(op)))
    return false;
  switch (th_op_kind(op)) {
  case TH_HLO_CONCATENATE:
  case TH_HLO_CONSTANT:
  case TH_HLO_IOTA:
  case TH_HLO_PAD:
  case TH_HLO_REDUCE: return true;
  case TH_HLO_DOT_GENERAL: return has_one_wide_element(op);
  default: return th_hlo_is_elementwise(op) || th_is_view_op(op);
  }
}

bool th_is_kernel_function(th_op *op) {
  return th_op_has_trait(op, TH_FUNCTION) && th_op_attr(op, "tinyhlo.bufferized") &&
         th_op_body(op, 0);
}

static const th_constraint constraints[] = {
    {"buffer", "a static memref of numbers, with static strides and no offset",
     .accepts_type = th_is_buffer_type},
};

#define FUNCTIONAL " attr-dict `:` functional-type(operands, results)"

// A fusion is not isolated, since the body of a reduction in it may use values from outside.
static const th_op_def ops[] = {
    {"clone", TH_TINYHLO_CLONE, TH_REMOVABLE | TH_SAME_TYPES, .operands = "source:tensor",
     .results = "result", .format = "$source attr-dict `:` type($source)"},
    {"constant", TH_TINYHLO_CONSTANT, TH_PURE, .results = "result:buffer",
     .attributes = "value:dense", .format = "$value attr-dict `->` type($result)",
     .verify = th_verify_buffer_constant},
    {"copy", TH_TINYHLO_COPY, 0, .operands = "source:buffer target:buffer",
     .attributes = "reason?:string unless_same?:unit",
     .format = "$source `to` $target attr-dict `:` type($source) `to` type($target)",
     .verify = th_verify_copy},
    {"dynamic_view", TH_TINYHLO_DYNAMIC_VIEW, TH_PURE, .operands = "source:buffer starts*:tensor",
     .results = "result:buffer", .format = "$source `[` $starts `]`" FUNCTIONAL,
     .verify = th_verify_dynamic_view},
    {"fusion", TH_TINYHLO_FUSION, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_VERBATIM_REGIONS,
     .operands = "operands*:shaped", .results = "results*:tensor", .regions = "body",
     .attributes = "kernel?:string axes?:ints tile?:ints tile_axes?:ints parallel?:unit",
     .parse = th_parse_fusion, .print = th_print_fusion, .verify = th_verify_fusion,
     .has_effects = th_fusion_has_effects},
    {"iota", TH_TINYHLO_IOTA, TH_PURE, .results = "result:buffer",
     .format = "attr-dict `:` type($result)", .verify = th_verify_buffer_iota},
    {"load", TH_TINYHLO_LOAD, TH_REMOVABLE, .operands = "source:buffer", .results = "result:tensor",
     .format = "$source attr-dict `:` type($source) `->` type($result)", .verify = th_verify_load},
    {"narrow_dot", TH_TINYHLO_NARROW_DOT, TH_PURE,
     .operands = "lhs:tensor weights:tensor operands*:tensor", .results = "result:tensor",
     .attributes = "steps:array nibble?:type", .format = "`(` operands `)`" FUNCTIONAL,
     .verify = th_verify_narrow_dot},
    {"pack", TH_TINYHLO_PACK, TH_REMOVABLE, .operands = "source:buffer", .results = "result:buffer",
     .format = "$source attr-dict `:` type($source) `->` type($result)", .verify = th_verify_pack},
    {"store", TH_TINYHLO_STORE, 0, .operands = "value:tensor target:buffer",
     .format = "$value `to` $target attr-dict `:` type($value) `to` type($target)",
     .verify = th_verify_store},
    {"strip", TH_TINYHLO_STRIP, TH_PURE, .operands = "operands*:tensor", .results = "result:tensor",
     .attributes = "primitive:string imaginary?:unit",
     .format = "$primitive `(` $operands `)`" FUNCTIONAL, .verify = th_verify_strip},
    {"to_buffer", TH_TINYHLO_TO_BUFFER, TH_PURE, .operands = "value:tensor",
     .results = "result:buffer", .format = "$value attr-dict `:` type($value) `->` type($result)",
     .verify = th_verify_to_buffer},
    {"view", TH_TINYHLO_VIEW, TH_PURE, .operands = "source:buffer", .results = "result:buffer",
     .attributes = "offset?:i64",
     .format = "$source (`offset` $offset^)? attr-dict `:` type($source) `to` type($result)",
     .verify = th_verify_view},
    {"yield", TH_TINYHLO_YIELD, TH_PURE | TH_TERMINATOR, .operands = "outputs*:tensor",
     .format = "attr-dict ($outputs^ `:` type($outputs))?"},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_tinyhlo_dialect = {"tinyhlo", TH_KINDS_TINYHLO, .load = load};
