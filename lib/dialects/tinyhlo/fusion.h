// tinyhlo.fusion: HLO ops that run as one kernel. Its body is always on tensors. Before
// bufferization so is the op; afterwards it reads memrefs and writes others:
//
//   %y = tinyhlo.fusion(%x) { ^bb0(%in: tensor<8xf32>): ... tinyhlo.yield %out }
//   tinyhlo.fusion(%x) outs(%y) { the same }
//
// An input is the body's argument in row-major order, whatever its own shape. A body has one of
// three forms.
#ifndef TINYHLO_DIALECTS_TINYHLO_FUSION_H
#define TINYHLO_DIALECTS_TINYHLO_FUSION_H

#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"

typedef enum {
  // Think of its elements as rows of one length. Every value is either *full*, with all elements in
  // row-major order, or has one element a row. Elementwise ops and reshapes keep a value's class; a
  // reduction of the last dimensions makes a full value a row value, and a broadcast along them
  // does the reverse. Any other reduction *accumulates*: it can only end a fusion of full values.
  // An output may be the very buffer of an input that has as many elements, of the same size.
  TH_FUSION_LOOP,
  // A dot_general, a narrow_dot or a convolution, and then its epilogue: a chain of arithmetic,
  // maxima and minima, each with one of the body's arguments.
  TH_FUSION_PRODUCT,
  // Any one other op, on the body's arguments in order. A scatter's outputs are its first inputs.
  TH_FUSION_SINGLE,
} th_fusion_form;

th_fusion_form th_fusion_form_of(th_op *fusion);
// The first op of the body.
th_op *th_fusion_root(th_op *fusion);
// Checks that the body has its form. The verifier does so on buffers; on tensors any body is valid,
// since other passes may change it and --hlo-fuse makes it anew.
bool th_fusion_check_form(th_op *fusion);
// Checks that the body can run as a loop, which a lone reduction may too.
bool th_fusion_check_loop(th_op *fusion);

static inline bool th_is_product(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_HLO_DOT_GENERAL || kind == TH_HLO_CONVOLUTION || kind == TH_TINYHLO_NARROW_DOT;
}
// Whether the op may be the step of an epilogue that `value` goes through.
bool th_is_epilogue_step(th_op *op, th_value *value);

// ---- Operands

th_values th_fusion_inputs(th_op *fusion);
// On buffers, one for each value that the body yields.
th_values th_fusion_outputs(th_op *fusion);
// What the body yields.
th_values th_fusion_yielded(th_op *fusion);
// A product's right operand as its kernel packs it, or NULL.
th_value *th_fusion_packed(th_op *fusion);

// ---- The loop form

// A row that is reduced inside a fusion lies whole in one tile, so it may be no longer than this.
enum { TH_LONGEST_ROW = 4096 };

// The number of neighbouring elements that each result of a reduction combines; 0 if they are not
// neighbours, or are only one, or more than TH_LONGEST_ROW.
int64_t th_reduction_row_length(th_op *reduce);
// How many times a broadcast repeats each element, or 0 unless the repeats are neighbours.
int64_t th_broadcast_row_length(th_op *broadcast);

typedef struct {
  int64_t full_count;
  int64_t row_length; // 1 if there are no row values
  int64_t widest;     // element, in bytes
  bool accumulates;
} th_fusion_size;

// For the loop form, or a lone reduction of one operand.
th_fusion_size th_fusion_measure(th_op *fusion);

// ---- For the dialect's table

bool th_verify_fusion(th_op *op);
bool th_parse_fusion(th_parser *parser, th_op *op);
void th_print_fusion(th_printer *printer, th_op *op);
bool th_fusion_has_effects(th_op *op);

#endif
