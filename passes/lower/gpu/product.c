// dot_general and convolution, each as a batch of matrix products whose operands are read through
// strides and windows. A group computes one tile of the result. It copies slabs of both operands
// into shared memory, and each thread keeps a few sums of the tile in registers. A product that is
// too thin for tiles is a reduction.
#include "lower/kernels/product.h"
#include "dialects/math/math.h"
#include "lower/gpu/gpu.h"

enum {
  SIDE = 16,          // a group is SIDE x SIDE threads, and a slab is as deep
  MOST_EACH = 8,      // rows or columns of a tile for one thread
  ENOUGH_TILES = 128, // to keep a large GPU busy
  SHALLOWEST_PART = 256,
};

// Side 0 is the left operand and the rows, and side 1 the right operand and the columns.
typedef struct {
  const th_kernel *kernel;
  th_view operands[2], result;
  int64_t batch, sizes[2], depth;
  th_dims batch_dims, free_dims[2]; // of the result
  th_dims depth_dims[2];            // of the operands; for a convolution, both are the right one's
  th_dims strides[2];               // of a dot's operands, along the result's dimensions
  bool is_convolution, is_deep_inside[2]; // whether an operand's neighbours lie along the depth

  th_view parts; // [parts, elements of the result], if another kernel finishes the sums
} product;

// ---- The two ops

static th_dims run_of(int first, int count) {
  th_dims dims = {0};
  while (dims.count < count)
    th_dims_add(&dims, first + dims.count);
  return dims;
}

static void describe_dot(product *dot) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(dot->kernel->op);
  int next = dims.lhs_batching.count;
  dot->batch_dims = run_of(0, next);
  dot->batch = th_ints_product((th_ints){dot->result.shape.at, next});
  for (int side = 0; side < 2; side++) {
    th_view view = dot->operands[side];
    th_ints batching = side ? dims.rhs_batching : dims.lhs_batching;
    th_ints contracting = side ? dims.rhs_contracting : dims.lhs_contracting;
    th_dims named = th_dims_join(batching, contracting, (th_ints){0});
    th_dims free = th_dims_others(view.shape.count, th_dims_ints(&named));
    dot->strides[side] = th_dims_filled(dot->result.shape.count, 0);
    for (int i = 0; i < batching.count; i++)
      dot->strides[side].at[i] = view.strides[batching.at[i]];
    dot->free_dims[side] = run_of(next, free.count);
    for (int i = 0; i < free.count; i++)
      dot->strides[side].at[next++] = view.strides[free.at[i]];
    dot->sizes[side] = th_ints_product_at(view.shape, th_dims_ints(&free));
    dot->depth_dims[side] = th_dims_from(contracting);
    dot->is_deep_inside[side] = th_gpu_is_innermost(view, contracting);
  }
}

// The groups are the batch, and the taps of a window with its input features are the depth.
static void describe_convolution(product *conv) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(conv->kernel->op);
  th_ints feature = TH_INTS(dims.kernel_input_feature), none = {0};
  conv->is_convolution = true;
  conv->batch = dims.feature_groups * dims.batch_groups;
  conv->free_dims[0] = th_dims_join(TH_INTS(dims.output_batch), dims.output_spatial, none);
  conv->free_dims[1] = (th_dims){{dims.output_feature}, 1};
  conv->sizes[0] = th_ints_product_at(conv->result.shape, th_dims_ints(&conv->free_dims[0]));
  conv->sizes[1] = conv->result.shape.at[dims.output_feature] / conv->batch;
  conv->is_deep_inside[0] = th_gpu_is_innermost(conv->operands[0], TH_INTS(dims.input_feature));
  conv->is_deep_inside[1] =
      !th_gpu_is_innermost(conv->operands[1], TH_INTS(dims.kernel_output_feature));
  conv->depth_dims[1] = conv->is_deep_inside[0] ? th_dims_join(dims.kernel_spatial, feature, none)
                                                : th_dims_join(feature, dims.kernel_spatial, none);
}

// The result's indices for the first element of a row, or of a column.
static th_nest locate(th_gpu *gpu, const product *all, th_value *batch, int side,
                      th_value *number) {
  th_ints shape = all->result.shape;
  th_nest nest = th_gpu_unravel(gpu, th_gpu_index(gpu, 0), shape);
  th_gpu_unravel_into(gpu, batch, shape, th_dims_ints(&all->batch_dims), &nest);
  th_gpu_unravel_into(gpu, number, shape, th_dims_ints(&all->free_dims[side]), &nest);
  if (all->is_convolution) {
    th_value **feature = &nest.indices[all->free_dims[1].at[0]];
    *feature = th_gpu_mad(gpu, batch, all->sizes[1], *feature);
  }
  return nest;
}

// A factor of the result's element at `at`, in the result's type.
static th_value *load_factor(th_gpu *gpu, const product *all, int side, const th_nest *at,
                             th_value *depth) {
  th_view view = all->operands[side];
  th_scalar factor;
  if (all->is_convolution) {
    th_nest taps;
    th_gpu_unravel_into(gpu, depth, all->operands[1].shape, th_dims_ints(&all->depth_dims[1]),
                        &taps);
    taps.indices[th_hlo_conv_dims_of(all->kernel->op).kernel_output_feature] =
        at->indices[all->free_dims[1].at[0]];
    factor = side ? th_load(&gpu->lowering, view, taps.indices)
                  : th_convolution_input(&gpu->lowering, all->kernel, at->indices, taps.indices);
  } else {
    th_sum distance = {0};
    for (int i = 0; i < at->rank; i++)
      th_sum_add(&distance, at->indices[i], all->strides[side].at[i]);
    th_sum_add(&distance, th_gpu_distance(gpu, view, th_dims_ints(&all->depth_dims[side]), depth),
               1);
    factor = th_gpu_load_at(gpu, view, th_loops_sum(th_gpu_loops(gpu), &distance));
  }
  return th_scalar_convert(&gpu->lowering, factor, view.element, all->result.element).real;
}

// ---- As a reduction

static void load_term(th_gpu *gpu, void *data, th_value *result, th_value *depth, th_scalar *term) {
  const product *all = data;
  th_nest at = th_gpu_unravel(gpu, result, all->result.shape);
  th_value *lhs = load_factor(gpu, all, 0, &at, depth);
  term->real = th_scalar_binary(&gpu->lowering, TH_HLO_MULTIPLY, all->result.element, lhs,
                                load_factor(gpu, all, 1, &at, depth));
}

static void load_part(th_gpu *gpu, void *data, th_value *result, th_value *part, th_scalar *term) {
  *term = th_load(&gpu->lowering, ((product *)data)->parts, (th_value *[]){part, result});
}

static void store_sum(th_gpu *gpu, void *data, th_value *result, const th_scalar *sum) {
  const product *all = data;
  th_finish_product(&gpu->lowering, all->kernel, sum->real,
                    th_gpu_unravel(gpu, result, all->result.shape).indices);
}

static th_gpu_reduction as_sums(product *all, const char *stem, int64_t terms) {
  return (th_gpu_reduction){stem,
                            all->result.count,
                            terms,
                            .elements = {&all->result.element, 1},
                            .store = store_sum,
                            .data = all};
}

// ---- In tiles

typedef struct {
  int each[2]; // rows and columns for a thread
  int64_t tiles[2];
  int64_t parts, part_depth;

  th_value *batch, *part, *corner[2];
  th_value *lanes[2]; // the thread's first row and column within the tile
  th_value *slabs[2]; // [SIDE, pitch]
} tiling;

// Odd, so that threads which go along the depth use different banks.
static int64_t pitch_of(const tiling *tile, int side) { return SIDE * tile->each[side] + 1; }

static int64_t fit_tiles(const product *all, tiling *tile, int most_each) {
  for (int side = 0; side < 2; side++) {
    for (tile->each[side] = 1;
         tile->each[side] < most_each && SIDE * tile->each[side] < all->sizes[side];)
      tile->each[side] *= 2;
    tile->tiles[side] = th_ceil_div(all->sizes[side], SIDE * tile->each[side]);
  }
  return all->batch * tile->tiles[0] * tile->tiles[1];
}

// A BLAS takes parts only as its batch, so they must be even and there must be no other batch.
static tiling choose_tiles(const product *all, bool is_for_blas) {
  tiling tile = {0};
  int64_t count = fit_tiles(all, &tile, MOST_EACH);
  if (count < ENOUGH_TILES || th_type_size(all->result.element) > 4 || all->is_convolution)
    count = fit_tiles(all, &tile, MOST_EACH / 2);
  int64_t parts = th_ceil_div(all->depth, TH_RT_LONGEST_SERIAL_SUM);
  if (!is_for_blas || all->batch == 1)
    parts = th_max(parts, th_min(ENOUGH_TILES / count, all->depth / SHALLOWEST_PART));
  for (int64_t more = parts; is_for_blas && more < 2 * parts; more++)
    if (all->depth % (more * SIDE) == 0) {
      parts = more;
      break;
    }
  tile.part_depth = th_ceil_div(all->depth, parts * SIDE) * SIDE;
  tile.parts = th_ceil_div(all->depth, tile.part_depth);
  return tile;
}

// Row or column `index` of those that start at `lane`. One past the end stands in for the last.
static th_nest locate_in_tile(th_gpu *gpu, const product *all, const tiling *tile, int side,
                              th_value *lane, int index, th_value **is_inside) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *number =
      th_loops_linear(loops, th_gpu_mad(gpu, lane, 1, tile->corner[side]), 1, SIDE * index);
  if (all->sizes[side] % (SIDE * tile->each[side])) {
    *is_inside = th_gpu_below(gpu, number, all->sizes[side]);
    number = th_loops_with(loops, TH_ARITH_MINUI, number, all->sizes[side] - 1);
  }
  return locate(gpu, all, tile->batch, side, number);
}

// Beyond the depth, both slabs hold zeros.
static void fill_slab(th_gpu *gpu, const product *all, const tiling *tile, int side,
                      th_value *start) {
  th_loops *loops = th_gpu_loops(gpu);
  th_type *element = all->result.element;
  th_value *layer = tile->lanes[all->is_deep_inside[side]],
           *lane = tile->lanes[!all->is_deep_inside[side]];
  th_value *depth = th_gpu_mad(gpu, layer, 1, start), *is_inside = NULL, *unused;
  if (all->depth % tile->part_depth) {
    is_inside = th_gpu_below(gpu, depth, all->depth);
    depth = th_loops_with(loops, TH_ARITH_MINUI, depth, all->depth - 1);
  }
  th_value *first = th_gpu_mad(gpu, layer, pitch_of(tile, side), lane);
  for (int i = 0; i < tile->each[side]; i++) {
    th_nest at = locate_in_tile(gpu, all, tile, side, lane, i, &unused);
    th_scalar factor = {load_factor(gpu, all, side, &at, depth), NULL};
    if (is_inside)
      factor = th_scalar_select(&gpu->lowering, is_inside, factor,
                                th_scalar_zero(&gpu->lowering, element));
    th_store_to(&gpu->lowering, factor, tile->slabs[side], element,
                th_loops_linear(loops, first, 1, SIDE * i));
  }
}

static th_value *multiply_add(th_gpu *gpu, th_type *element, th_value *a, th_value *b,
                              th_value *sum) {
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return TH_BUILD(th_gpu_loops(gpu)->builder, .kind = TH_MATH_FMA,
                    .operands = TH_VALUES(a, b, sum), .results = TH_TYPES(element));
  return th_scalar_binary(&gpu->lowering, TH_HLO_ADD, element, sum,
                          th_scalar_binary(&gpu->lowering, TH_HLO_MULTIPLY, element, a, b));
}

static void multiply_slabs(th_gpu *gpu, th_type *element, const tiling *tile, th_scalar *sums) {
  int count = tile->each[0] * tile->each[1];
  th_op *loop = th_gpu_begin_loop(gpu, th_gpu_index(gpu, SIDE), sums, count);
  th_value *factors[2][MOST_EACH];
  for (int side = 0; side < 2; side++) {
    th_value *first =
        th_gpu_mad(gpu, th_loops_counter(loop), pitch_of(tile, side), tile->lanes[side]);
    for (int i = 0; i < tile->each[side]; i++)
      factors[side][i] = th_load_from(&gpu->lowering, tile->slabs[side], element,
                                      th_loops_linear(th_gpu_loops(gpu), first, 1, SIDE * i))
                             .real;
  }
  for (int i = 0; i < count; i++)
    sums[i].real = multiply_add(gpu, element, factors[0][i / tile->each[1]],
                                factors[1][i % tile->each[1]], sums[i].real);
  th_gpu_end_loop(gpu, loop, sums, count);
}

static void store_tile(th_gpu *gpu, const product *all, const tiling *tile, const th_scalar *sums) {
  th_nest lines[2][MOST_EACH];
  th_value *is_inside[2][MOST_EACH] = {0};
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < tile->each[side]; i++)
      lines[side][i] =
          locate_in_tile(gpu, all, tile, side, tile->lanes[side], i, &is_inside[side][i]);
  for (int i = 0; i < tile->each[0] * tile->each[1]; i++) {
    int row = i / tile->each[1], column = i % tile->each[1];
    th_nest at = lines[0][row];
    for (int j = 0; j < all->free_dims[1].count; j++)
      at.indices[all->free_dims[1].at[j]] = lines[1][column].indices[all->free_dims[1].at[j]];
    th_value *is_needed = th_loops_both(th_gpu_loops(gpu), is_inside[0][row], is_inside[1][column]);
    if (is_needed)
      th_gpu_begin_if(gpu, is_needed);
    if (all->parts.base)
      th_store(&gpu->lowering, sums[i], all->parts,
               (th_value *[]){tile->part, th_gpu_ravel(gpu, at.indices, all->result.shape)});
    else
      th_finish_product(&gpu->lowering, all->kernel, sums[i].real, at.indices);
    if (is_needed)
      th_gpu_close(gpu);
  }
}

static void write_tiles(th_gpu *gpu, const product *all, tiling *tile) {
  th_type *element = all->result.element;
  th_ints grid = TH_INTS(tile->parts, all->batch, tile->tiles[0], tile->tiles[1]);
  th_gpu_begin(gpu, all->is_convolution ? "convolution" : "dot", th_ints_product(grid),
               SIDE * SIDE);
  th_nest group = th_gpu_unravel(gpu, gpu->group, grid),
          thread = th_gpu_unravel(gpu, gpu->thread, TH_INTS(SIDE, SIDE));
  tile->part = group.indices[0];
  tile->batch = group.indices[1];
  for (int side = 0; side < 2; side++) {
    tile->corner[side] = th_gpu_mad(gpu, group.indices[2 + side], SIDE * tile->each[side], NULL);
    tile->lanes[side] = thread.indices[side];
    tile->slabs[side] = th_gpu_share(gpu, element, SIDE * pitch_of(tile, side));
  }
  th_scalar sums[MOST_EACH * MOST_EACH];
  int count = tile->each[0] * tile->each[1];
  for (int i = 0; i < count; i++)
    sums[i] = th_scalar_zero(&gpu->lowering, element);

  th_op *loop = th_gpu_begin_loop(gpu, th_gpu_index(gpu, tile->part_depth / SIDE), sums, count);
  th_value *start = th_gpu_mad(gpu, th_loops_counter(loop), SIDE,
                               th_gpu_mad(gpu, tile->part, tile->part_depth, NULL));
  for (int side = 0; side < 2; side++)
    fill_slab(gpu, all, tile, side, start);
  th_gpu_barrier(gpu);
  multiply_slabs(gpu, element, tile, sums);
  th_gpu_barrier(gpu);
  th_gpu_end_loop(gpu, loop, sums, count);
  store_tile(gpu, all, tile, sums);
  th_gpu_end(gpu);
}

static bool stores_plain_sums(th_gpu *gpu, const product *all) {
  bool has_epilogue = all->kernel->op->next->next;
  return !has_epilogue && th_view_is_row_major(all->result) && th_gpu_has_address(gpu, all->result);
}

void th_gpu_product(th_gpu *gpu, const th_kernel *kernel) {
  product all = {kernel,
                 {th_product_operand(kernel, 0), th_product_operand(kernel, 1)},
                 .result = kernel->outputs.at[0]};
  if (th_kernel_number_type(all.result.element) < 0) {
    gpu->failed = !th_op_error(kernel->op, "has no kernel for its types; run --hlo-widen first");
    return;
  }
  (th_op_kind(kernel->op) == TH_HLO_CONVOLUTION ? describe_convolution : describe_dot)(&all);
  all.depth = th_ints_product_at(all.operands[1].shape, th_dims_ints(&all.depth_dims[1]));
  if (th_min(th_min(all.sizes[0], all.sizes[1]), all.depth) < SIDE / 2) {
    th_gpu_reduction sums = as_sums(&all, all.is_convolution ? "convolution" : "dot", all.depth);
    sums.terms_are_neighbours = all.is_deep_inside[all.operands[1].count > all.operands[0].count];
    sums.load = load_term;
    th_gpu_write_reduction(gpu, &sums);
    return;
  }
  th_gpu_gemm gemm;
  bool is_for_blas = th_gpu_describe_gemm(gpu, kernel, &gemm);
  tiling tile = choose_tiles(&all, is_for_blas);
  is_for_blas = is_for_blas && (tile.parts == 1 || th_gpu_cut_gemm(&gemm, tile.part_depth));
  if (tile.parts > 1 || (is_for_blas && !stores_plain_sums(gpu, &all)))
    all.parts = th_allocate_scratch(&gpu->lowering, all.result.element,
                                    TH_INTS(tile.parts, all.result.count));
  if (is_for_blas)
    th_gpu_offer_gemm(gpu, kernel, &gemm, all.parts.base ? all.parts : all.result);
  write_tiles(gpu, &all, &tile);
  if (all.parts.base) {
    th_gpu_reduction sums = as_sums(&all, "parts", tile.parts);
    sums.load = load_part;
    th_gpu_write_reduction(gpu, &sums);
  }
}
