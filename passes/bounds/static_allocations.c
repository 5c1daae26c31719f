// --static-allocations gives an allocation whose dynamic sizes are bounded a static size. A view of
// the bytes has the type that the allocation had, so its users stay as they are.
//
//   %a = memref.alloc(%n) : memref<?xf32>           where %n <= 8
//   =>
//   %bytes = memref.alloc() {alignment = 4} : memref<32xi8>
//   %a = memref.view %bytes[%c0][%n] : memref<32xi8> to memref<?xf32>
#include "bounds/passes.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

#include <inttypes.h>

static bool find_largest_size(th_pass *pass, th_value *buffer, int dimension, int64_t *size) {
  int64_t allowance = th_pass_int(pass, "lookback"), limit = 0;
  th_bounds *bounds = th_bounds_create_nearby(th_pass_context(pass), &allowance);
  bool is_bounded = th_bounds_find_constant(bounds, TH_BOUND_UPPER,
                                            th_bounds_get(bounds, buffer, dimension), &limit);
  th_bounds_destroy(bounds);
  *size = limit > 0 ? limit - 1 : 0;
  return is_bounded;
}

static bool make_static(th_pass *pass, th_builder *builder, th_op *op) {
  th_value *buffer = th_op_result(op, 0);
  th_type *type = th_value_type(buffer), *element = th_type_element(type);
  int64_t bytes = th_type_size(element), max_bytes = th_pass_int(pass, "max-bytes");
  if (th_type_layout(type))
    return th_decline(op, "not making the size static: the buffer has a layout");
  if (!bytes)
    return th_decline(op, "not making the size static: %s has no size in bytes",
                      th_type_str(element));
  for (int i = 0; i < th_type_rank(type); i++) {
    int64_t size;
    if (!find_largest_size(pass, buffer, i, &size))
      return th_decline(op, "not making the size static: dimension %d has no known upper bound", i);
    if (!th_checked_multiply(bytes, size, &bytes))
      bytes = INT64_MAX;
  }
  if (bytes > max_bytes || bytes == INT64_MAX)
    return th_decline(op, "not making the size static: it may be more than %" PRId64 " bytes",
                      max_bytes);

  th_builder_stand_in(builder, op);
  th_type *storage_type = th_type_get_memref(TH_INTS(bytes), th_type_get_int(th_op_context(op), 8),
                                             NULL, th_type_memory_space(type));
  int64_t alignment = th_max(th_op_int(op, "alignment", 0), th_type_size(element));
  th_value *storage =
      th_memref_allocate(builder, th_op_kind(op), storage_type, (th_values){0}, alignment);
  th_value *operands[2 + TH_MAX_RANK] = {storage, th_arith_index(builder, 0)};
  th_values sizes = th_op_operands(op);
  for (int i = 0; i < sizes.count; i++)
    operands[2 + i] = sizes.at[i];
  th_value *view = TH_BUILD(builder, .kind = TH_MEMREF_VIEW,
                            .operands = {operands, 2 + sizes.count}, .results = TH_TYPES(type));
  TH_EACH_USE (use, buffer)
    if (th_op_kind(th_use_op(use)) == TH_MEMREF_DEALLOC)
      th_op_set_operand(th_use_op(use), 0, storage);
  th_op_replace(op, TH_VALUES(view));
  th_pass_count(pass, "allocations made static", 1);
  return true;
}

static bool run(th_pass *pass, th_op *root) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (th_op *op = th_op_next_nested(root, root), *next; op; op = next) {
    next = th_op_next_nested(op, root);
    if ((th_op_kind(op) == TH_MEMREF_ALLOC || th_op_kind(op) == TH_MEMREF_ALLOCA) &&
        !th_type_is_static(th_op_result_type(op, 0)))
      make_static(pass, builder, op);
  }
  th_builder_destroy(builder);
  return true;
}

static const th_pass_option options[] = {
    {"max-bytes", TH_OPTION_INT, "1048576", "The largest static size to give"},
    TH_LOOKBACK_OPTION,
    {0},
};

const th_pass_def th_static_allocations_pass = {"static-allocations",
                                                "Give bounded dynamic allocations a static size",
                                                .run = run, .options = options};
