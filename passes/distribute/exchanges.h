// What the passes of --hlo-distribute share: the grid of devices, and the custom calls that
// parallel/communicator.h describes.
#ifndef TINYHLO_PASSES_DISTRIBUTE_EXCHANGES_H
#define TINYHLO_PASSES_DISTRIBUTE_EXCHANGES_H

#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "parallel/communicator.h"
#include "support/ints.h"

// Device r * partitions + p runs partition p of replica r.
typedef struct {
  int replicas, partitions;
} th_grid;

// Of the interpreter.run_parallel that the op came from, or else of its module.
th_grid th_grid_of(th_op *op);
bool th_is_run_parallel(th_op *op);
bool th_is_manual_computation(th_op *op);
// A collective, a device's number, or a send or a recv between devices.
bool th_is_among_devices(th_op *op);
// An infeed, an outfeed, or a send or a recv with the host.
bool th_is_with_host(th_op *op);

// On which a program of an interpreter.run_parallel receives its infeed: the last that mpi.c
// allows.
#define TH_INFEED_CHANNEL "32765"

// Rows of device numbers.
typedef struct {
  int32_t *ids;
  int rows, width;
} th_table;

// It is filled with -1, and lasts as long as the context.
th_table th_table_create(th_context *context, int rows, int width);
// One row of 0, 1, 2, ...
th_table th_table_of_all(th_context *context, int count);

// Whether the op is one of those custom calls.
bool th_is_exchange(th_op *op);

// ---- Building

// A custom call that has effects.
th_op *th_build_call(th_builder *builder, const char *target, const char *config,
                     th_values operands, th_types results);
// `x`, `root`, `config` and `result` may be NULL, where the kind has none.
th_value *th_build_exchange(th_builder *builder, th_exchange_kind kind, th_value *x, th_value *root,
                            th_table table, const char *config, th_type *result);
// A tensor<i32> each.
th_value *th_build_i32(th_builder *builder, int64_t number);
th_value *th_build_device_id(th_builder *builder);
// The entry for this device.
th_value *th_build_lookup(th_builder *builder, const int32_t *numbers, int count);
// Zeros, or a token.
th_value *th_build_nothing(th_builder *builder, th_type *type);
// [members, ...]
th_value *th_build_all_gather(th_builder *builder, th_value *x, th_table groups);
// The value that device `owner` has, on each of so many. A token stays as it is.
th_value *th_build_shared(th_builder *builder, th_value *x, int owner, int count);
// A case on the device's number. Its blocks yield zeros, and the last is for all further devices.
th_op *th_build_case(th_builder *builder, int count, th_types results);

// Each of `terms` combined in turn with those of the group's other members, by `body` or by adding
// if that is NULL. `kind` is one that reduces. NULL after an error: collectives.c
th_value *th_build_reduction(th_builder *builder, th_op *op, th_exchange_kind kind, th_value *terms,
                             th_value *root, th_table groups, th_region *body);

#endif
