// The ops that resize images, or move blocks and patches of them to the batch or the channels.
#include "legalize/tf/rules.h"

// ---- Resizing. Each axis is resized in turn, by gathering the rows that the new ones come from.

// Where each new row lies among the old ones. The arithmetic is TensorFlow's, in f32, so that the
// same rows are picked.
static th_value *source_positions(th_tf_op *tf, int64_t old_size, int64_t new_size) {
  int64_t corner = th_op_int(tf->op, "align_corners", false) && new_size > 1;
  float scale = (float)(old_size - corner) / (float)(new_size - corner);
  th_value *rows =
      th_tf_iota(tf, th_dims_filled(1, new_size), th_type_get_float(tf->context, TH_F32), 0);
  if (th_op_int(tf->op, "half_pixel_centers", false))
    rows = ADD(rows, NUMBER(rows, 0.5));
  return MUL(rows, NUMBER(rows, scale));
}

// A gather clamps its indices, which is what the edges need.
static th_value *take_rows(th_tf_op *tf, th_value *image, int axis, th_value *rows) {
  return th_expand_take(tf->builder, image, CONVERT(rows, th_type_get_int(tf->context, 32)), axis,
                        0);
}

static th_value *nearest(th_tf_op *tf, th_value *image, int axis, th_value *positions) {
  bool rounds = th_op_int(tf->op, "align_corners", false);
  return take_rows(tf, image, axis, rounds ? UNARY(ROUND_NEAREST_AFZ, positions) : positions);
}

static th_value *linear(th_tf_op *tf, th_value *image, int axis, th_value *positions) {
  if (th_op_int(tf->op, "half_pixel_centers", false))
    positions = SUB(positions, NUMBER(positions, 0.5));
  th_value *below = UNARY(FLOOR, positions);
  th_value *first = CONVERT(take_rows(tf, image, axis, below), element_of(positions));
  th_value *second =
      CONVERT(take_rows(tf, image, axis, UNARY(CEIL, positions)), element_of(positions));
  return ADD(first, MUL(SUB(second, first), th_tf_spread(tf, SUB(positions, below), first, axis)));
}

// The variant says whether to interpolate.
static th_value *resize(th_tf_op *tf) {
  th_value *image = tf->in[0];
  th_dims shape = shape_of(image), size;
  if (!th_tf_check_rank(tf, 0, 4, 4) || !th_tf_sizes(tf, 1, &size))
    return NULL;
  if (size.count != 2 || !size.at[0] || !size.at[1] || !shape.at[1] || !shape.at[2])
    return DECLINE("an image of shape %s cannot be resized to %s", th_tf_show(tf, shape),
                   th_tf_show(tf, size));
  for (int axis = 2; axis >= 1; axis--)
    image = (tf->variant ? linear : nearest)(
        tf, image, axis, source_positions(tf, shape.at[axis], size.at[axis - 1]));
  return image;
}

// ---- Moving blocks. Each op splits some dimensions, reorders the parts, and merges them again.

static th_value *rearrange(th_tf_op *tf, th_value *x, th_dims split, th_dims order,
                           th_dims merged) {
  return th_tf_reshape(tf, th_tf_transpose(tf, th_tf_reshape(tf, x, split), order), merged);
}

// The variant says whether blocks go to the channels, or come from them.
static th_value *space_and_depth(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  int64_t block = th_op_int(tf->op, "block_size", 0), channel_axis;
  if (!th_tf_check_rank(tf, 0, 4, 4) || !th_tf_channel_axis(tf, 4, &channel_axis))
    return NULL;
  bool is_nchw = channel_axis == 1;
  int64_t batch = shape.at[0], channels = shape.at[channel_axis];
  int64_t height = shape.at[1 + is_nchw], width = shape.at[2 + is_nchw];
  if (block < 1 || block > INT16_MAX ||
      (tf->variant ? height % block || width % block : channels % (block * block)))
    return DECLINE("block_size %" PRId64 " does not divide shape %s", block, th_tf_show(tf, shape));

  enum { N, H, BLOCK_H, W, BLOCK_W, C };
  th_ints spatial =
      is_nchw ? TH_INTS(N, C, H, BLOCK_H, W, BLOCK_W) : TH_INTS(N, H, BLOCK_H, W, BLOCK_W, C);
  th_ints deep =
      is_nchw ? TH_INTS(N, BLOCK_H, BLOCK_W, C, H, W) : TH_INTS(N, H, W, BLOCK_H, BLOCK_W, C);
  th_ints from = tf->variant ? spatial : deep, to = tf->variant ? deep : spatial;
  th_ints parts = tf->variant
                      ? TH_INTS(batch, height / block, block, width / block, block, channels)
                      : TH_INTS(batch, height, block, width, block, channels / (block * block));
  th_dims order = {0};
  for (int i = 0; i < to.count; i++)
    th_dims_add(&order, th_ints_find(from, to.at[i]));
  shape.at[1 + is_nchw] = tf->variant ? parts.at[H] : height * block;
  shape.at[2 + is_nchw] = tf->variant ? parts.at[W] : width * block;
  shape.at[channel_axis] = tf->variant ? channels * block * block : parts.at[C];
  return rearrange(tf, tf->in[0], th_dims_pick(parts, from), order, shape);
}

// Reads the block's shape, and the paddings or crops, which it extends to all dimensions.
static bool read_blocks(th_tf_op *tf, th_dims *blocks, th_dims *low, th_dims *high) {
  th_dims shape = shape_of(tf->in[0]), pairs;
  *low = *high = th_dims_filled(shape.count, 0);
  if (!th_tf_sizes(tf, 1, blocks) || !th_tf_sizes(tf, 2, &pairs))
    return false;
  int64_t volume = th_ints_product(ints(blocks));
  if (blocks->count >= shape.count || pairs.count != 2 * blocks->count || volume < 1 ||
      volume > TH_TF_MAX_SIZE)
    return th_decline(tf->op, "blocks of shape %s with margins %s do not fit shape %s",
                      th_tf_show(tf, *blocks), th_tf_show(tf, pairs), th_tf_show(tf, shape));
  for (int i = 0; i < pairs.count; i++)
    (i % 2 ? high : low)->at[1 + i / 2] = pairs.at[i];
  return true;
}

// [batch, m, block m, n, block n, rest...]  =>  [block m, block n, batch, m, n, rest...]
static th_value *space_to_batch(th_tf_op *tf) {
  th_dims blocks, low, high;
  if (!read_blocks(tf, &blocks, &low, &high))
    return NULL;
  th_value *x =
      th_hlo_pad(tf->builder, tf->in[0], NUMBER(tf->in[0], 0), ints(&low), ints(&high), NO_INTS);
  th_dims shape = shape_of(x), split = {0}, block_axes = {0};
  for (int i = 0; i < shape.count; i++) {
    bool has_blocks = i >= 1 && i <= blocks.count;
    int64_t block = has_blocks ? blocks.at[i - 1] : 1;
    if (shape.at[i] % block)
      return DECLINE("blocks of shape %s do not divide the padded shape %s", th_tf_show(tf, blocks),
                     th_tf_show(tf, shape_of(x)));
    shape.at[i] /= block;
    shape.at[0] *= block;
    th_dims_add(&split, shape.at[i]);
    if (has_blocks) {
      th_dims_add(&block_axes, split.count);
      th_dims_add(&split, block);
    }
  }
  th_dims order = block_axes, others = th_dims_others(split.count, ints(&block_axes));
  for (int i = 0; i < others.count; i++)
    th_dims_add(&order, others.at[i]);
  return rearrange(tf, x, split, order, shape);
}

// The other way round.
static th_value *batch_to_space(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]), blocks, low, high;
  if (!read_blocks(tf, &blocks, &low, &high))
    return NULL;
  if (shape.at[0] % th_ints_product(ints(&blocks)))
    return DECLINE("blocks of shape %s do not divide the batch of %s", th_tf_show(tf, blocks),
                   th_tf_show(tf, shape));
  shape.at[0] /= th_ints_product(ints(&blocks));
  th_dims split = blocks, order = {0}, limits = {0};
  for (int i = 0; i < shape.count; i++) {
    th_dims_add(&order, split.count);
    th_dims_add(&split, shape.at[i]);
    if (i >= 1 && i <= blocks.count) {
      th_dims_add(&order, i - 1);
      shape.at[i] *= blocks.at[i - 1];
    }
    th_dims_add(&limits, shape.at[i] - high.at[i]);
  }
  return th_hlo_slice(tf->builder, rearrange(tf, tf->in[0], split, order, shape), ints(&low),
                      ints(&limits), NO_INTS);
}

// ---- Patches

// The rows that a window covers along spatial dimension `i`, for each of its positions.
static th_value *window_rows(th_tf_op *tf, const th_tf_window *window, int i) {
  th_dims shape = th_dims_from(TH_INTS(window->output.at[i], window->sizes.at[i]));
  th_type *i64 = th_type_get_int(tf->context, 64);
  th_value *positions = th_tf_iota(tf, shape, i64, 0), *offsets = th_tf_iota(tf, shape, i64, 1);
  return ADD(MUL(positions, NUMBER(positions, (double)window->strides.at[i])),
             MUL(offsets, NUMBER(offsets, (double)window->dilations.at[i])));
}

// Lays the contents of each window out along the channels.
static th_value *extract_patches(th_tf_op *tf) {
  th_value *x = tf->in[0];
  th_tf_window window;
  if (!th_tf_check_rank(tf, 0, 4, 4) ||
      !th_tf_read_window(tf, shape_of(x), th_op_ints(tf->op, "ksizes"),
                         th_op_ints(tf->op, "strides"), &window))
    return NULL;
  x = th_hlo_pad(tf->builder, x, NUMBER(x, 0), TH_INTS(0, window.low.at[0], window.low.at[1], 0),
                 TH_INTS(0, window.high.at[0], window.high.at[1], 0), NO_INTS);
  for (int i = 1; i >= 0; i--)
    x = th_expand_take(tf->builder, x, window_rows(tf, &window, i), 1 + i, 0);
  x = th_hlo_transpose(tf->builder, x, TH_INTS(0, 1, 3, 2, 4, 5));
  th_dims shape = shape_of(x);
  shape.at[3] = th_ints_product((th_ints){shape.at + 3, 3});
  shape.count = 4;
  return th_tf_reshape(tf, x, shape);
}

const th_tf_rule th_tf_image_rules[] = {
    {"ResizeBilinear", 2, resize, .variant = true},
    {"ResizeNearestNeighbor", 2, resize, .variant = false},
    {"DepthToSpace", 1, space_and_depth, .variant = false},
    {"SpaceToDepth", 1, space_and_depth, .variant = true},
    {"BatchToSpaceND", 3, .convert = batch_to_space},
    {"SpaceToBatchND", 3, .convert = space_to_batch},
    {"ExtractImagePatches", 1, .convert = extract_patches},
    {0},
};
