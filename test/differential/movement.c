// Steps that move elements without looking at them.
#include "generator.h"

static value *move(generator *g, const char *name, value *x, const char *details, th_dims shape) {
  return write_value(g, name, VALUES(x), details, new_value(g, x->element, shape, x->facts));
}

value *broadcast(generator *g, value *x, th_dims shape, th_dims dimensions) {
  const char *details = FORMAT(g, "{broadcast_dimensions = %s}", array_text(g, dimensions));
  value *result = move(g, "broadcast_in_dim", x, details, shape);
  if (!shape.count || !wants_twin(g))
    return result;
  return write_shorthand(g, result, "dynamic_broadcast_in_dim", VALUES(x, sizes_operand(g, shape)),
                         details);
}

value *reshape(generator *g, value *x, th_dims shape) {
  value *result = move(g, "reshape", x, "", shape);
  if (!shape.count || !wants_twin(g))
    return result;
  return write_shorthand(g, result, "dynamic_reshape", VALUES(x, sizes_operand(g, shape)), "");
}

// The twin takes three lists after its other operands.
static value *with_lists(generator *g, value *plain, const char *name, values first,
                         const th_dims lists[3]) {
  if (!plain->shape.count || !wants_twin(g))
    return plain;
  value *operands[5];
  memcpy(operands, first.at, sizeof *operands * first.count);
  for (int i = 0; i < 3; i++)
    operands[first.count + i] = sizes_operand(g, lists[i]);
  return write_shorthand(g, plain, name, (values){operands, first.count + 3}, "");
}

value *transpose(generator *g, value *x, th_dims permutation) {
  return move(g, "transpose", x, FORMAT(g, "{permutation = %s}", array_text(g, permutation)),
              pick_dims(x->shape, permutation));
}

value *slice(generator *g, value *x, th_dims starts, th_dims limits, th_dims strides) {
  th_dims shape = x->shape;
  for (int d = 0; d < shape.count; d++)
    shape.at[d] = th_ceil_div(limits.at[d] - starts.at[d], strides.at[d]);
  value *result = move(g, "slice", x,
                       FORMAT(g, "{start_indices = %s, limit_indices = %s, strides = %s}",
                              array_text(g, starts), array_text(g, limits), array_text(g, strides)),
                       shape);
  return with_lists(g, result, "real_dynamic_slice", VALUES(x),
                    (th_dims[]){starts, limits, strides});
}

value *slice_along(generator *g, value *x, int dimension, int64_t start, int64_t limit,
                   int64_t stride) {
  th_dims starts = {.count = x->shape.count}, limits = x->shape,
          strides = th_dims_filled(x->shape.count, 1);
  starts.at[dimension] = start;
  limits.at[dimension] = limit;
  strides.at[dimension] = stride;
  return slice(g, x, starts, limits, strides);
}

value *pad(generator *g, value *x, th_dims low, th_dims high, th_dims interior) {
  th_dims shape = x->shape;
  for (int d = 0; d < shape.count; d++)
    shape.at[d] += low.at[d] + high.at[d] + th_max(shape.at[d] - 1, 0) * interior.at[d];
  value *filler = chance(g, 50) ? constant(g, x->element, (th_dims){0}, 0)
                                : input(g, x->element, (th_dims){0}, 3);
  value *result = write_value(
      g, "pad", VALUES(x, filler),
      FORMAT(g, "{edge_padding_low = %s, edge_padding_high = %s, interior_padding = %s}",
             array_text(g, low), array_text(g, high), array_text(g, interior)),
      new_value(g, x->element, shape, join(x->facts, filler->facts)));
  return with_lists(g, result, "dynamic_pad", VALUES(x, filler), (th_dims[]){low, high, interior});
}

value *concatenate(generator *g, values parts, int dimension) {
  th_dims shape = parts.at[0]->shape;
  facts known = parts.at[0]->facts;
  for (int i = 1; i < parts.count; i++) {
    shape.at[dimension] += parts.at[i]->shape.at[dimension];
    known = join(known, parts.at[i]->facts);
  }
  return write_value(g, "concatenate", parts, FORMAT(g, "{dimension = %d}", dimension),
                     new_value(g, parts.at[0]->element, shape, known));
}

value *resize(generator *g, value *x, th_dims shape) {
  th_dims starts = shape, limits = shape, ones = shape, low = shape, high = shape;
  bool shrinks = false, grows = false;
  for (int d = 0; d < shape.count; d++) {
    int64_t excess = x->shape.at[d] - shape.at[d];
    starts.at[d] = between(g, 0, th_max(excess, 0));
    limits.at[d] = starts.at[d] + th_min(x->shape.at[d], shape.at[d]);
    ones.at[d] = 1;
    low.at[d] = between(g, 0, th_max(-excess, 0));
    high.at[d] = th_max(-excess, 0) - low.at[d];
    shrinks |= excess > 0;
    grows |= excess < 0;
  }
  x = shrinks ? slice(g, x, starts, limits, ones) : x;
  return grows ? pad(g, x, low, high, (th_dims){.count = shape.count}) : x;
}

// ---- Steps

static value *broadcast_step(generator *g) {
  value *x = pick(g, ANY, 0);
  int rank = x->shape.count + (x->shape.count < 5 ? (int)between(g, 0, 2) : 0);
  th_dims order = random_permutation(g, rank), shape = {.count = rank};
  th_dims added = {.count = rank - x->shape.count};
  memcpy(added.at, order.at + x->shape.count, sizeof *added.at * added.count);
  order.count = x->shape.count;
  th_dims dimensions = chance(g, 75) ? th_dims_others(rank, INTS(added)) : order;
  for (int i = 0; i < dimensions.count; i++)
    shape.at[dimensions.at[i]] = x->shape.at[i];
  int64_t room = 2 * g->budget / th_max(x->count, 1);
  for (int d = 0; d < rank; d++) {
    if (th_ints_find(INTS(added), d) >= 0 || shape.at[d] == 1) {
      shape.at[d] = random_size(g, x->count ? room : 3);
      room /= shape.at[d];
    }
  }
  return broadcast(g, x, shape, dimensions);
}

static value *reshape_step(generator *g) {
  value *x = pick(g, ANY, 0);
  th_dims shape = {0};
  for (int d = 0; d < x->shape.count; d++) {
    int64_t size = x->shape.at[d], factor = random_size(g, size), way = between(g, 0, 3);
    while (size % factor)
      factor--;
    if (way < 2 && shape.count) {
      shape.at[shape.count - 1] *= way ? size : factor;
      if (!way)
        th_dims_add(&shape, size / factor);
    } else if (way == 2 && x->shape.count < 5) {
      th_dims_add(&shape, size / factor);
      th_dims_add(&shape, factor);
    } else {
      th_dims_add(&shape, size);
    }
  }
  if (chance(g, 15) && shape.count < 5)
    th_dims_add(&shape, 1);
  return reshape(g, x,
                 chance(g, 15) ? pick_dims(shape, random_permutation(g, shape.count)) : shape);
}

static value *transpose_step(generator *g) {
  value *x = pick(g, ANY, 2);
  return transpose(g, x, random_permutation(g, x->shape.count));
}

static value *reverse_step(generator *g) {
  value *x = pick(g, ANY, 1);
  th_dims dimensions = random_subset(g, x->shape.count, 60);
  return move(g, "reverse", x, FORMAT(g, "{dimensions = %s}", array_text(g, dimensions)), x->shape);
}

static value *slice_step(generator *g) {
  value *x = pick(g, ANY, 1);
  th_dims starts = x->shape, limits = x->shape, strides = x->shape;
  for (int d = 0; d < x->shape.count; d++) {
    int64_t size = x->shape.at[d];
    starts.at[d] = chance(g, 50) ? 0 : between(g, 0, size / 2);
    limits.at[d] = chance(g, 50) ? size : between(g, th_min(starts.at[d] + 1, size), size);
    strides.at[d] = chance(g, 75) ? 1 : between(g, 2, 4);
  }
  return slice(g, x, starts, limits, strides);
}

value *random_pad(generator *g, value *x) {
  th_dims low = {.count = x->shape.count}, high = low, interior = low;
  int64_t least = chance(g, 30) ? -3 : 0;
  for (int changed = 0, d = 0; d < x->shape.count && changed < 3; d++) {
    if (chance(g, 35))
      continue;
    changed++;
    interior.at[d] = chance(g, 80) ? 0 : between(g, 1, 2);
    int64_t size = x->shape.at[d] + th_max(x->shape.at[d] - 1, 0) * interior.at[d];
    low.at[d] = between(g, least, 3);
    high.at[d] = th_max(between(g, least, 3), -size - low.at[d]);
  }
  return pad(g, x, low, high, interior);
}

static value *pad_step(generator *g) { return random_pad(g, pick(g, ANY, 1)); }

static value *concatenate_step(generator *g) {
  value *x = pick(g, ANY, 1), *parts[4];
  int count = (int)between(g, 1, TH_COUNT(parts)),
      dimension = (int)between(g, 0, x->shape.count - 1);
  int64_t place = between(g, 0, count - 1);
  for (int i = 0; i < count; i++) {
    th_dims part = x->shape;
    part.at[dimension] = chance(g, 50) ? part.at[dimension] : between(g, 0, 3);
    parts[i] = i == place ? x : obtain(g, x->element, part);
  }
  return concatenate(g, (values){parts, count}, dimension);
}

const step movement_steps[] = {
    {broadcast_step, .weight = 35},   {reshape_step, .weight = 50},
    {transpose_step, .weight = 40},   {reverse_step, .weight = 15},
    {slice_step, .weight = 40},       {pad_step, .weight = 30},
    {concatenate_step, .weight = 25}, {0},
};
