// Several copies that take effect together, as when a loop passes on its state. A copy waits until
// no other has yet to read its target. Where copies wait for each other, as in a swap, one source
// is first saved in a new buffer.
#include "lower/bufferize/bufferize.h"

bool th_is_in_place(th_view source, th_view target) {
  return source.base == target.base && source.offset == target.offset &&
         th_ints_equal(th_view_strides(source), th_view_strides(target));
}

typedef struct {
  th_builder *builder;
  th_arena *arena;
  th_views sources, targets;
  const char *reason;
  bool *is_done;
  th_map readers; // how many copies have yet to read each buffer
  th_map writers; // 1 more than the copy that writes each buffer
} schedule;

// Returns the copy that had only this read to wait for, or -1.
static int finish_reading(schedule *copies, th_view source) {
  th_value *buffer = th_view_buffer(source);
  return --th_map_entry(copies->arena, &copies->readers, buffer)->number
             ? -1
             : (int)th_map_get_number(&copies->writers, buffer) - 1;
}

// Does the copy if it need not wait, and then those that were waiting for it.
static void copy_when_free(schedule *copies, int i) {
  while (i >= 0 && !copies->is_done[i] &&
         !th_map_get_number(&copies->readers, copies->targets.at[i].base)) {
    th_view_copy(copies->builder, copies->sources.at[i], copies->targets.at[i], copies->reason);
    copies->is_done[i] = true;
    i = finish_reading(copies, copies->sources.at[i]);
  }
}

void th_copy_at_once(th_builder *builder, th_arena *arena, th_views sources, th_views targets,
                     const char *reason) {
  schedule copies = {builder, arena,  sources,
                     targets, reason, .is_done = TH_NEW_ARRAY(arena, bool, sources.count)};
  for (int i = 0; i < sources.count; i++) {
    copies.is_done[i] = th_is_in_place(sources.at[i], targets.at[i]);
    if (copies.is_done[i])
      continue;
    th_map_entry(arena, &copies.readers, th_view_buffer(sources.at[i]))->number++;
    th_map_put_number(arena, &copies.writers, targets.at[i].base, i + 1);
  }
  for (int i = 0; i < sources.count; i++)
    copy_when_free(&copies, i);
  for (int i = 0; i < sources.count; i++) {
    if (copies.is_done[i])
      continue;
    th_view source = sources.at[i];
    sources.at[i] = th_view_compact(builder, arena, source, source.shape.count, reason);
    th_map_put_number(arena, &copies.readers, sources.at[i].base, 1);
    copy_when_free(&copies, finish_reading(&copies, source));
  }
}
