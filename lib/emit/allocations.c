// memref.alloc, alloca and realloc. A small alloca is an array on the stack. Any other comes from
// the heap, and is freed at the end of its scope. A failure ends the call, which then frees all.
#include "dialects/affine/affine.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"

enum {
  MAX_STACK_ARRAY = 256 << 10, // a larger memref.alloca goes to the heap
  MAX_STACK_FRAME = 2 << 20,
  MAX_ALIGNMENT = 64,
};

static int element_size(th_type *memref) { return th_type_size(th_type_element(memref)); }

// ---- Scopes

static bool has_memref(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (th_type_kind(th_value_type(values.at[i])) == TH_TYPE_MEMREF)
      return true;
  return false;
}

// Whether a memref that is made in the block may still be in use when the block runs again.
static bool carries_memrefs(th_block *block) {
  th_region *region = th_block_region(block);
  th_op *owner = th_region_parent(region);
  int kind = th_op_kind(owner);
  if (kind == TH_SCF_FOR || kind == TH_AFFINE_FOR || kind == TH_SCF_WHILE)
    return has_memref(th_op_operands(owner));
  if (block != th_region_first(region))
    for (block = th_block_next(th_region_first(region)); block; block = th_block_next(block))
      if (has_memref(th_block_arguments(block)))
        return true;
  return false;
}

// A round of a loop is a scope, unless a memref can leave it.
static bool opens_scope(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_FUNC_FUNC:
  case TH_MEMREF_ALLOCA_SCOPE: return true;
  case TH_AFFINE_FOR:
  case TH_SCF_FOR:
  case TH_SCF_PARALLEL: return !has_memref(th_op_results(op));
  default: return false;
  }
}

th_region *th_allocation_scope(th_op *op) {
  while (!opens_scope(th_op_parent(op)))
    op = th_op_parent(op);
  return th_block_region(th_op_block(op));
}

bool th_allocates_on_heap(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  if (th_type_count(type) < 0 || th_type_count(type) > MAX_STACK_ARRAY / element_size(type))
    return true;
  // One array cannot serve two rounds at once.
  for (; !carries_memrefs(th_op_block(op)); op = th_op_parent(op))
    if (opens_scope(th_op_parent(op)))
      return false;
  return true;
}

th_term *th_emit_open_scope(th_emitter *emitter, th_region *region) {
  if (!th_map_get(&emitter->scopes, region))
    return NULL;
  th_term *scope =
      th_term_create(emitter, th_c_type_of(emitter, th_type_get_index(emitter->context)));
  th_enter_part(emitter);
  th_put(emitter, "$d = $s(e);\n", scope, th_emit_import(emitter, TH_RT_ROW(open_scope)));
  return scope;
}

void th_emit_close_scope(th_emitter *emitter, th_term *scope) {
  if (scope)
    th_put(emitter, "$s(e, $v);\n", th_emit_import(emitter, TH_RT_ROW(close_scope)), scope);
}

// ---- Allocations

// The array goes to the top of the function, since the memref may outlive the block that it is in.
static void allocate_on_stack(th_emitter *emitter, th_op *op, th_term *memref) {
  th_type *type = th_op_result_type(op, 0);
  int64_t alignment = th_max(th_op_int(op, "alignment", 0), element_size(type));
  int64_t size = th_type_count(type) * element_size(type) + alignment;
  emitter->function->stack_size += size;
  if (emitter->function->stack_size > MAX_STACK_FRAME)
    th_emit_error(emitter, op, "takes its function's stack beyond the limit of %d bytes",
                  MAX_STACK_FRAME);
  // tcc ignores _Alignas on the stack. A pointer made from an integer would have gcc 12 take stores
  // to other buffers for stores to this one.
  int array = ++emitter->variable_count;
  const char *prefix;
  th_buffer_format(th_stack_arrays(emitter, &prefix), "  _Alignas(%lld) u8 v%d[%lld];\n",
                   (long long)alignment, array, (long long)size);
  th_put(emitter, "$d = (void*)($sv$i + (-(size_t)$sv$i & $l));\n", memref, prefix, array, prefix,
         array, alignment - 1);
}

// All threads of a GPU's group share it.
static void allocate_shared(th_emitter *emitter, th_op *op, th_term *memref) {
  int array = ++emitter->variable_count;
  th_buffer_format(&emitter->function->header, "  %s%s v%d[%lld];\n",
                   emitter->target->shared_storage, memref->type->element->name, array,
                   (long long)th_type_count(th_op_result_type(op, 0)));
  th_put(emitter, "$d = v$i;\n", memref, array);
}

void th_emit_heap_allocation(th_emitter *emitter, th_op *op, th_term *memref, th_values sizes) {
  th_type *type = th_value_type(memref->value);
  const th_rt_kernel *kernel =
      th_op_kind(op) == TH_MEMREF_ALLOCA ? TH_RT_ROW(allocate_in_scope) : TH_RT_ROW(allocate);
  int rank = memref->type->rank;
  th_put(emitter, "$d = $s(e, $i, ", memref, th_emit_import(emitter, kernel),
         th_emit_site(emitter, op));
  for (int i = 0; i < rank; i++) {
    TH_EMIT_HELPER(emitter, "size_product");
    th_put(emitter, "(");
  }
  th_put(emitter, "$i", element_size(type));
  for (int i = 0, next = 0; i < rank; i++)
    if (th_type_dim(type, i) == TH_DYNAMIC)
      th_put(emitter, ", $w)", th_term_of(emitter, sizes.at[next++]));
    else
      th_put(emitter, ", $l)", th_type_dim(type, i));
  th_put(emitter, ");\nif (!$v) $s\n", memref, th_emit_bail_out(emitter));
  th_emit_extents(emitter, memref);
}

void th_emit_release(th_emitter *emitter, th_op *op) {
  th_put(emitter, "$s(e, $w);\n", th_emit_import(emitter, TH_RT_ROW(release)),
         th_operand_term(emitter, op, 0));
}

static void reallocate(th_emitter *emitter, th_op *op, th_term *memref) {
  th_term *source = th_operand_term(emitter, op, 0);
  th_emit_heap_allocation(emitter, op, memref, th_values_after(th_op_operands(op), 1));
  th_put(emitter, "for (i64 at = 0; at < ");
  th_emit_size(emitter, op, source, 0);
  th_put(emitter, " && at < ");
  th_emit_size(emitter, op, memref, 0);
  th_put(emitter, "; at++) $v[at] = $v[at];\n", memref, source);
  th_emit_release(emitter, op);
}

void th_emit_allocation(th_emitter *emitter, th_op *op) {
  th_term *memref = th_result_term(emitter, op, 0);
  int64_t alignment = th_op_int(op, "alignment", 0);
  if (th_type_layout(th_op_result_type(op, 0)))
    th_emit_error(emitter, op, "can only allocate in row-major order in C");
  else if (alignment < 0 || alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)))
    th_emit_error(emitter, op, "has the alignment %lld, but C gets only powers of two up to %d",
                  (long long)alignment, MAX_ALIGNMENT);
  else if (th_op_kind(op) == TH_MEMREF_REALLOC)
    reallocate(emitter, op, memref);
  else if (th_op_kind(op) == TH_MEMREF_ALLOC || th_allocates_on_heap(op))
    th_emit_heap_allocation(emitter, op, memref, th_op_operands(op));
  else if (emitter->target->shared_storage && th_type_memory_space(th_op_result_type(op, 0)))
    allocate_shared(emitter, op, memref);
  else
    allocate_on_stack(emitter, op, memref);
}
