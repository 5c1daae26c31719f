// The ops that yield a memref: its pointer, and the sizes, strides and offset that its type leaves
// open. The pointer already has the offset added.
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/reassociation.h"
#include "dialects/tensor/slice.h"
#include "emit/emitter.h"

static void write_mixed(th_emitter *emitter, th_mixed mixed) {
  if (mixed.value)
    th_put(emitter, "$v", th_term_of(emitter, mixed.value));
  else
    th_put(emitter, "$lll", mixed.constant);
}

static void write_stride(th_emitter *emitter, th_term *memref, int dimension) {
  th_put(emitter, "$x", memref, memref->type->rank + dimension);
}

static void write_offset(th_emitter *emitter, th_term *memref) {
  th_put(emitter, "$x", memref, th_offset_extent(memref->type));
}

// Writes ` + ...` for each dimension: the distance from the source's first element to a subview's.
static void write_subview_distance(th_emitter *emitter, th_op *op) {
  th_slice slice = th_op_slice(op);
  for (int i = 0; i < slice.offsets.count; i++) {
    th_put(emitter, " + ");
    write_stride(emitter, th_operand_term(emitter, op, 0), i);
    th_put(emitter, " * ");
    write_mixed(emitter, slice.offsets.at[i]);
  }
}

// ---- Pointers

static bool is_shifted(th_op *view) {
  int64_t shift;
  return !th_arith_match_int(th_op_operand(view, 1), &shift) || shift;
}

bool th_keeps_pointer(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_VIEW:
    return th_type_size(th_type_element(th_op_result_type(op, 0))) == 1 && !is_shifted(op);
  case TH_MEMREF_CAST:
  case TH_MEMREF_MEMORY_SPACE_CAST:
  case TH_MEMREF_TRANSPOSE:
  case TH_MEMREF_RESHAPE:
  case TH_MEMREF_EXPAND_SHAPE:
  case TH_MEMREF_COLLAPSE_SHAPE: return true;
  default: return false;
  }
}

void th_emit_buffer_start(th_emitter *emitter, th_term *memref) {
  th_put(emitter, "($v - ", memref);
  write_offset(emitter, memref);
  th_put(emitter, ")");
}

void th_emit_view_pointer(th_emitter *emitter, th_op *op) {
  th_term *source = th_operand_term(emitter, op, 0);
  const th_c_type *type = th_result_term(emitter, op, 0)->type;
  switch (th_op_kind(op)) {
  case TH_MEMREF_VIEW:
    if (type->element->width <= 8)
      th_put(emitter, is_shifted(op) ? "$v + $v" : "$v", source, th_operand_term(emitter, op, 1));
    else
      th_put(emitter, is_shifted(op) ? "($s)($v + $v)" : "($s)$v", type->name, source,
             th_operand_term(emitter, op, 1));
    break;
  case TH_MEMREF_SUBVIEW:
    th_put(emitter, "$v + (0", source);
    write_subview_distance(emitter, op);
    th_put(emitter, ")");
    break;
  case TH_MEMREF_REINTERPRET_CAST:
    th_emit_buffer_start(emitter, source);
    th_put(emitter, " + ");
    write_mixed(emitter, th_op_slice(op).offsets.at[0]);
    break;
  default: th_put(emitter, "$v", source);
  }
}

// ---- Sizes

// The op's operands from `first` on are the sizes that the type leaves open.
static void write_given_size(th_emitter *emitter, th_op *op, const th_c_type *type, int dimension,
                             int first) {
  for (int i = 0; i < dimension; i++)
    first += type->extents[i] == TH_DYNAMIC;
  th_put(emitter, "$w", th_operand_term(emitter, op, first));
}

static void write_loaded_size(th_emitter *emitter, th_op *reshape, int dimension) {
  th_term *shape = th_operand_term(emitter, reshape, 1);
  if (th_result_term(emitter, reshape, 0)->type->is_unranked)
    th_put(emitter, "$i >= $x ? 1 : ", dimension, shape, 0);
  th_put(emitter, "(i64)$v[$i * $x]", shape, dimension, shape, 1);
}

static void write_collapsed_size(th_emitter *emitter, th_op *op, int group) {
  th_dims ends = th_op_reassociation(op);
  th_put(emitter, "1ll");
  for (int i = th_group_start(&ends, group); i < ends.at[group]; i++) {
    th_put(emitter, " * ");
    th_emit_size(emitter, op, th_operand_term(emitter, op, 0), i);
  }
}

// The source's dimension for one of a subview, a transpose or a cast.
static int source_dimension(th_op *op, int dimension) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_SUBVIEW: return (int)th_memref_subview_dims(op).at[dimension];
  case TH_MEMREF_TRANSPOSE: return (int)th_memref_permutation(op).at[dimension];
  default: return dimension;
  }
}

static void write_view_size(th_emitter *emitter, th_op *op, th_term *view, int dimension) {
  int from = source_dimension(op, dimension);
  switch (th_op_kind(op)) {
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_ALLOCA: write_given_size(emitter, op, view->type, dimension, 0); break;
  case TH_MEMREF_REALLOC: write_given_size(emitter, op, view->type, dimension, 1); break;
  case TH_MEMREF_VIEW: write_given_size(emitter, op, view->type, dimension, 2); break;
  case TH_MEMREF_RESHAPE: write_loaded_size(emitter, op, dimension); break;
  case TH_MEMREF_SUBVIEW:
  case TH_MEMREF_REINTERPRET_CAST: write_mixed(emitter, th_op_slice(op).sizes.at[from]); break;
  case TH_MEMREF_EXPAND_SHAPE: write_mixed(emitter, th_expanded_sizes(op).at[dimension]); break;
  case TH_MEMREF_COLLAPSE_SHAPE: write_collapsed_size(emitter, op, dimension); break;
  default:
    if (from < th_operand_term(emitter, op, 0)->type->rank)
      th_emit_size(emitter, op, th_operand_term(emitter, op, 0), from);
    else
      th_put(emitter, "1");
  }
}

// ---- Strides

// The product may wrap around if another size is 0, and then it is never used.
static void write_row_major_stride(th_emitter *emitter, th_term *view, int dimension) {
  int rank = view->type->rank, next = dimension + 1;
  if (next < rank)
    th_put(emitter, "(i64)((u64)$x * $x)", view, next, view, rank + next);
  else
    th_put(emitter, "1");
}

static void write_expanded_stride(th_emitter *emitter, th_op *op, th_term *view, int dimension) {
  th_dims ends = th_op_reassociation(op);
  for (int group = 0; group < ends.count; group++)
    if (ends.at[group] == dimension + 1) {
      write_stride(emitter, th_operand_term(emitter, op, 0), group);
      return;
    }
  write_row_major_stride(emitter, view, dimension);
}

// That of the group's last dimension whose size is not 1, since the others may have any stride.
static void write_collapsed_stride(th_emitter *emitter, th_op *op, int group) {
  th_term *source = th_operand_term(emitter, op, 0);
  th_dims ends = th_op_reassociation(op);
  int first = th_group_start(&ends, group);
  for (int i = (int)ends.at[group] - 1; i > first; i--)
    th_put(emitter, "$x != 1 ? $x : ", source, i, source, source->type->rank + i);
  write_stride(emitter, source, first);
}

static void write_view_stride(th_emitter *emitter, th_op *op, th_term *view, int dimension) {
  int from = source_dimension(op, dimension);
  switch (th_op_kind(op)) {
  case TH_MEMREF_SUBVIEW:
    write_stride(emitter, th_operand_term(emitter, op, 0), from);
    th_put(emitter, " * ");
    write_mixed(emitter, th_op_slice(op).strides.at[from]);
    break;
  case TH_MEMREF_REINTERPRET_CAST: write_mixed(emitter, th_op_slice(op).strides.at[from]); break;
  case TH_MEMREF_EXPAND_SHAPE: write_expanded_stride(emitter, op, view, dimension); break;
  case TH_MEMREF_COLLAPSE_SHAPE: write_collapsed_stride(emitter, op, dimension); break;
  case TH_MEMREF_CAST:
  case TH_MEMREF_MEMORY_SPACE_CAST:
  case TH_MEMREF_TRANSPOSE:
    if (from < th_operand_term(emitter, op, 0)->type->rank)
      write_stride(emitter, th_operand_term(emitter, op, 0), from);
    else
      th_put(emitter, "1");
    break;
  default: write_row_major_stride(emitter, view, dimension);
  }
}

// ---- Offsets and ranks

static void write_view_offset(th_emitter *emitter, th_op *op) {
  if (th_op_kind(op) == TH_MEMREF_REINTERPRET_CAST) {
    write_mixed(emitter, th_op_slice(op).offsets.at[0]);
    return;
  }
  write_offset(emitter, th_operand_term(emitter, op, 0));
  if (th_op_kind(op) == TH_MEMREF_SUBVIEW)
    write_subview_distance(emitter, op);
}

static void write_view_rank(th_emitter *emitter, th_op *op) {
  th_term *source = th_operand_term(emitter, op, 0);
  if (th_op_kind(op) == TH_MEMREF_RESHAPE)
    th_emit_size(emitter, op, th_operand_term(emitter, op, 1), 0);
  else
    th_put(emitter, "$x", source, th_rank_extent(source->type));
}

// ---- All extents

static void declare_extent(th_emitter *emitter, th_op *op, th_term *view, int extent) {
  int rank = view->type->rank;
  th_put(emitter, "i64 $x = ", view, extent);
  if (th_op_kind(op) == TH_ARITH_SELECT)
    th_put(emitter, "$v ? $x : $x", th_operand_term(emitter, op, 0),
           th_operand_term(emitter, op, 1), extent, th_operand_term(emitter, op, 2), extent);
  else if (extent < rank)
    write_view_size(emitter, op, view, extent);
  else if (extent < 2 * rank)
    write_view_stride(emitter, op, view, extent - rank);
  else if (extent == th_offset_extent(view->type))
    write_view_offset(emitter, op);
  else
    write_view_rank(emitter, op);
  th_put(emitter, ";\n");
}

void th_emit_extents(th_emitter *emitter, th_term *memref) {
  th_op *op = th_value_op(memref->value);
  const th_c_type *type = memref->type;
  // A stride may depend on the sizes, and on the strides after it.
  int sizes = 0;
  for (; sizes < type->variable_extents.count && type->variable_extents.at[sizes] < type->rank;
       sizes++)
    declare_extent(emitter, op, memref, type->variable_extents.at[sizes]);
  for (int i = type->variable_extents.count - 1; i >= sizes; i--)
    declare_extent(emitter, op, memref, type->variable_extents.at[i]);

  if (type->is_unranked && th_op_kind(op) == TH_MEMREF_RESHAPE) {
    const char *message = th_context_format(
        emitter->context, "an unranked memref can have at most %d dimensions", TH_MAX_OPEN_RANK);
    th_put(emitter, "if ($x > $i) ", memref, th_rank_extent(type), TH_MAX_OPEN_RANK);
    th_emit_failure(emitter, op, message);
  }
}
