// Reading and writing memrefs. A memref's pointer already has its offset added, so an element is at
// the sum of each index times its stride.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"
#include "emit/emitter.h"

void th_emit_size(th_emitter *emitter, th_op *op, th_term *memref, int dimension) {
  if (!dimension && memref->type->extents[0] == TH_DYNAMIC && emitter->signature.is_lowered)
    th_emit_error(emitter, op, "needs the length of a buffer, which a lowered program lacks");
  th_put(emitter, "$x", memref, dimension);
}

// ---- Elements

// The memref is operand `position`, and what gives the indices follows it.
static void write_element(th_emitter *emitter, th_op *op, int position) {
  th_term *memref = th_operand_term(emitter, op, position);
  th_values operands = th_values_after(th_op_operands(op), position + 1);
  int kind = th_op_kind(op), rank = memref->type->rank;
  th_attr *map = kind == TH_AFFINE_LOAD || kind == TH_AFFINE_STORE ? th_op_attr(op, "map") : NULL;
  th_put(emitter, rank ? "$v[" : "$v[0", memref);
  for (int i = 0; i < rank; i++) {
    bool is_alone = rank == 1 && memref->type->extents[rank] == 1;
    th_put(emitter, i ? " + " : "");
    if (map) {
      th_put(emitter, is_alone ? "" : "(");
      th_emit_affine_result(emitter, map, i, operands);
      th_put(emitter, is_alone ? "" : ")");
    } else {
      th_put(emitter, is_alone ? "$w" : "$v", th_term_of(emitter, operands.at[i]));
    }
    if (memref->type->extents[rank + i] != 1)
      th_put(emitter, " * $x", memref, rank + i);
  }
  th_put(emitter, "]");
}

void th_emit_store(th_emitter *emitter, th_op *op) {
  write_element(emitter, op, 1);
  th_put(emitter, " = $w;\n", th_operand_term(emitter, op, 0));
}

void th_emit_store_if(th_emitter *emitter, th_op *op, th_term *condition) {
  th_term *value = th_operand_term(emitter, op, 0);
  th_put(emitter, "$s unused, *to[2];\nto[0] = &unused;\nto[1] = &", value->type->name);
  write_element(emitter, op, 1);
  th_put(emitter, ";\n*to[$v & 1] = $w;\n", condition, value);
}

// A plain load and store will do, since any parallel loop around it runs serially.
void th_emit_atomic_update(th_emitter *emitter, th_op *op) {
  th_term *before = th_term_of(emitter, th_block_argument(th_op_body(op, 0), 0));
  th_enter_part(emitter);
  th_put(emitter, "$d = ", before);
  write_element(emitter, op, 0);
  th_put(emitter, ";\n");
  // The result's variable holds the new element, and the result is then made the old one.
  th_emit_declarations(emitter, th_op_results(op), (th_values){0});
  th_emit_region(emitter, th_op_regions(op).at[0], th_op_results(op));
  th_enter_part(emitter);
  write_element(emitter, op, 0);
  th_put(emitter, " = $v;\n", th_result_term(emitter, op, 0));
  th_term_alias(emitter, th_op_result(op, 0), before);
}

// ---- Copies

static void write_common_size(th_emitter *emitter, th_op *op, th_term *source, th_term *target,
                              int dimension) {
  th_emit_size(emitter, op, source->type->extents[dimension] == TH_DYNAMIC ? target : source,
               dimension);
}

static void write_copied_element(th_emitter *emitter, th_term *memref, int rank) {
  th_put(emitter, "$v[0", memref);
  for (int i = 0; i < rank; i++)
    th_put(emitter, " + at$i * $x", i, memref, memref->type->rank + i);
  th_put(emitter, "]");
}

static void copy_bytes(th_emitter *emitter, th_op *op, th_term *source, th_term *target, int rank) {
  // An empty buffer may be a null pointer, which memmove must not get.
  th_put(emitter, "{\ni64 bytes = (i64)(sizeof($s)", source->type->element->name);
  for (int i = 0; i < rank; i++) {
    th_put(emitter, " * ");
    write_common_size(emitter, op, source, target, i);
  }
  th_put(emitter, ");\nif (bytes) $s($w, $w, bytes);\n}\n",
         th_emit_import(emitter, TH_RT_ROW(memmove)), target, source);
}

void th_emit_copy(th_emitter *emitter, th_op *op, th_term *source, th_term *target) {
  int rank = (int)th_min(source->type->rank, target->type->rank);
  if (rank && source->type->is_row_major && target->type->is_row_major) {
    copy_bytes(emitter, op, source, target, rank);
    return;
  }
  for (int i = 0; i < rank; i++) {
    th_put(emitter, "for (i64 at$i = 0; at$i < ", i, i);
    write_common_size(emitter, op, source, target, i);
    th_put(emitter, "; at$i++) {\n", i);
  }
  write_copied_element(emitter, target, rank);
  th_put(emitter, " = ");
  write_copied_element(emitter, source, rank);
  th_put(emitter, ";\n");
  for (int i = 0; i < rank; i++)
    th_put(emitter, "}\n");
}

// ---- Expressions

static void write_dim(th_emitter *emitter, th_op *op) {
  th_term *memref = th_operand_term(emitter, op, 0);
  int64_t dimension;
  bool is_known = th_arith_match_int(th_op_operand(op, 1), &dimension);
  for (int i = 0; i < memref->type->rank; i++) {
    if (is_known && i != dimension)
      continue;
    if (!is_known)
      th_put(emitter, "$v == $i ? ", th_operand_term(emitter, op, 1), i);
    th_put(emitter, "(i64)");
    th_emit_size(emitter, op, memref, i);
    if (is_known)
      return;
    th_put(emitter, " : ");
  }
  th_put(emitter, "0ll");
}

// Its results are the buffer, the offset, the sizes and the strides.
static void write_metadata(th_emitter *emitter, th_op *op, int result) {
  th_term *memref = th_operand_term(emitter, op, 0);
  if (result == 0)
    th_emit_buffer_start(emitter, memref);
  else if (result == 2)
    th_emit_size(emitter, op, memref, 0);
  else
    th_put(emitter, "$x", memref, result == 1 ? th_offset_extent(memref->type) : result - 2);
}

void th_emit_memory_expression(th_emitter *emitter, th_term *result) {
  th_op *op = th_value_op(result->value);
  switch (th_op_kind(op)) {
  case TH_MEMREF_LOAD:
  case TH_AFFINE_LOAD: write_element(emitter, op, 0); break;
  case TH_MEMREF_DIM: write_dim(emitter, op); break;
  case TH_MEMREF_RANK: {
    th_term *memref = th_operand_term(emitter, op, 0);
    th_put(emitter, "(i64)$x", memref, th_rank_extent(memref->type));
    break;
  }
  case TH_MEMREF_GET_GLOBAL:
    th_put(emitter, "($s)", result->type->name);
    th_emit_global(emitter, op);
    break;
  case TH_MEMREF_EXTRACT_STRIDED_METADATA:
    write_metadata(emitter, op, th_value_index(result->value));
    break;
  case TH_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
    th_put(emitter, "(i64)(size_t)");
    th_emit_buffer_start(emitter, th_operand_term(emitter, op, 0));
    break;
  default: th_emit_view_pointer(emitter, op);
  }
}
