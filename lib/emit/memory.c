// Memrefs: viewing them, and reaching their elements. A memref's pointer already has
// its offset added, so an element is at the sum of each index times its stride.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/slice.h"
#include "emit/emitter.h"

static th_values operands_from(th_op *op, int first) {
  th_values operands = th_op_operands(op);
  return (th_values){operands.at + first, operands.count - first};
}

static int element_size(th_type *memref) { return th_type_size(th_type_element(memref)); }

void th_emit_size(th_emitter *emitter, th_op *op, th_term *memref, int dimension) {
  if (!dimension && memref->type->extents[0] == TH_DYNAMIC && emitter->signature.is_lowered)
    th_emit_error(emitter, op, "needs the length of a buffer, which a lowered program lacks");
  th_put(emitter, "$x", memref, dimension);
}

static void write_mixed(th_emitter *emitter, th_mixed mixed) {
  if (mixed.value)
    th_put(emitter, "$v", th_term_of(emitter, mixed.value));
  else
    th_put(emitter, "$lll", mixed.constant);
}

// ---- Elements

// The memref is operand `position`, and what gives the indices follows it.
static void write_element(th_emitter *emitter, th_op *op, int position) {
  th_term *memref = th_operand_term(emitter, op, position);
  th_values operands = operands_from(op, position + 1);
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

static void write_copied_element(th_emitter *emitter, th_term *memref) {
  int rank = memref->type->rank;
  th_put(emitter, "$v[0", memref);
  for (int i = 0; i < rank; i++)
    th_put(emitter, " + at$i * $x", i, memref, rank + i);
  th_put(emitter, "]");
}

void th_emit_copy(th_emitter *emitter, th_op *op, th_term *source, th_term *target) {
  int rank = source->type->rank;
  for (int i = 0; i < rank; i++) {
    th_put(emitter, "for (i64 at$i = 0; at$i < ", i, i);
    th_emit_size(emitter, op, source->type->extents[i] == TH_DYNAMIC ? target : source, i);
    th_put(emitter, "; at$i++) {\n", i);
  }
  write_copied_element(emitter, target);
  th_put(emitter, " = ");
  write_copied_element(emitter, source);
  th_put(emitter, ";\n");
  for (int i = 0; i < rank; i++)
    th_put(emitter, "}\n");
}

// ---- Views

void th_emit_dense_extents(th_emitter *emitter, th_term *memref, th_values sizes) {
  const th_c_type *type = memref->type;
  for (int i = 0, next = 0; i < type->rank; i++)
    if (type->extents[i] == TH_DYNAMIC)
      th_put(emitter, "i64 $x = $w;\n", memref, i, th_term_of(emitter, sizes.at[next++]));
  for (int i = type->rank - 2; i >= 0; i--)
    if (type->extents[type->rank + i] == TH_DYNAMIC)
      th_put(emitter, "i64 $x = (i64)((u64)$x * $x);\n", memref, type->rank + i, memref, i + 1,
             memref, type->rank + i + 1);
}

static void declare_subview_extents(th_emitter *emitter, th_op *op) {
  th_term *source = th_operand_term(emitter, op, 0), *view = th_result_term(emitter, op, 0);
  th_slice slice = th_op_slice(op);
  const th_c_type *type = view->type;
  for (int from = 0, to = 0; to < type->rank; from++) {
    th_mixed size = slice.sizes.at[from];
    if ((size.value ? TH_DYNAMIC : size.constant) != type->extents[to])
      continue; // a dimension of size 1 that the view drops
    if (size.value)
      th_put(emitter, "i64 $x = $w;\n", view, to, th_term_of(emitter, size.value));
    if (type->extents[type->rank + to] == TH_DYNAMIC) {
      th_put(emitter, "i64 $x = $x * ", view, type->rank + to, source, source->type->rank + from);
      write_mixed(emitter, slice.strides.at[from]);
      th_put(emitter, ";\n");
    }
    to++;
  }
}

void th_emit_view_extents(th_emitter *emitter, th_op *op) {
  th_term *view = th_result_term(emitter, op, 0);
  int kind = th_op_kind(op);
  if (kind == TH_MEMREF_VIEW) {
    th_emit_dense_extents(emitter, view, operands_from(op, 2));
  } else if (kind == TH_MEMREF_SUBVIEW) {
    declare_subview_extents(emitter, op);
  } else {
    for (int i = 0; i < view->type->variable_extents.count; i++) {
      int extent = view->type->variable_extents.at[i];
      if (kind == TH_MEMREF_CAST)
        th_put(emitter, "i64 $x = $x;\n", view, extent, th_operand_term(emitter, op, 0), extent);
      else
        th_put(emitter, "i64 $x = $w ? $x : $x;\n", view, extent, th_operand_term(emitter, op, 0),
               th_operand_term(emitter, op, 1), extent, th_operand_term(emitter, op, 2), extent);
    }
  }
}

static bool has_offset(th_op *view) {
  int64_t offset;
  return !th_arith_match_int(th_op_operand(view, 1), &offset) || offset;
}

bool th_keeps_pointer(th_op *op) {
  return th_op_kind(op) == TH_MEMREF_CAST ||
         (th_op_kind(op) == TH_MEMREF_VIEW && element_size(th_op_result_type(op, 0)) == 1 &&
          !has_offset(op));
}

static void write_view(th_emitter *emitter, th_op *op, th_term *view) {
  th_term *bytes = th_operand_term(emitter, op, 0), *offset = th_operand_term(emitter, op, 1);
  if (view->type->element->width <= 8)
    th_put(emitter, has_offset(op) ? "$v + $v" : "$v", bytes, offset);
  else
    th_put(emitter, has_offset(op) ? "($s)($v + $v)" : "($s)$v", view->type->name, bytes, offset);
}

static void write_subview(th_emitter *emitter, th_op *op) {
  th_term *source = th_operand_term(emitter, op, 0);
  th_slice slice = th_op_slice(op);
  th_put(emitter, "$v + (0", source);
  for (int i = 0; i < slice.offsets.count; i++) {
    th_put(emitter, " + $x * ", source, source->type->rank + i);
    write_mixed(emitter, slice.offsets.at[i]);
  }
  th_put(emitter, ")");
}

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

void th_emit_memory_expression(th_emitter *emitter, th_term *result) {
  th_op *op = th_value_op(result->value);
  switch (th_op_kind(op)) {
  case TH_MEMREF_VIEW: write_view(emitter, op, result); break;
  case TH_MEMREF_SUBVIEW: write_subview(emitter, op); break;
  case TH_MEMREF_CAST: th_put(emitter, "$v", th_operand_term(emitter, op, 0)); break;
  case TH_MEMREF_DIM: write_dim(emitter, op); break;
  case TH_MEMREF_RANK: th_put(emitter, "$ill", th_operand_term(emitter, op, 0)->type->rank); break;
  case TH_MEMREF_GET_GLOBAL:
    th_put(emitter, "($s)", result->type->name);
    th_emit_global(emitter, op);
    break;
  default: write_element(emitter, op, 0);
  }
}

void th_emit_memory_statement(th_emitter *emitter, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_ALLOCA: th_emit_allocation(emitter, op); break;
  case TH_MEMREF_DEALLOC:
    th_put(emitter, "$s(e, $w);\n", th_emit_import(emitter, TH_RT_ROW(release)),
           th_operand_term(emitter, op, 0));
    break;
  case TH_MEMREF_COPY:
    th_emit_copy(emitter, op, th_operand_term(emitter, op, 0), th_operand_term(emitter, op, 1));
    break;
  default:
    write_element(emitter, op, 1);
    th_put(emitter, " = $w;\n", th_operand_term(emitter, op, 0));
  }
}
