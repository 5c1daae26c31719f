// The kernels of blas.h for one type. It is included once for each, with BLAS_TYPE for its name,
// BLAS_REAL for the type of its parts and BLAS_PARTS for their number.
//
// Complex numbers stay interleaved in the lanes. With ia for a times i, which swaps the parts and
// negates one, a * f is a * f.re + ia * f.im, and conj(a) * x sums a * x and ia * x across the
// lanes.
#define F(name) TH_RT_JOIN(blas_##name, BLAS_TYPE)
#define LANE(name) TH_RT_JOIN(th_rt_##name, BLAS_REAL)
#define REAL TH_RT_JOIN(th_rt, BLAS_REAL)
#define VECTOR F(vector)
#define NUMBER F(number)
#define IS_COMPLEX (BLAS_PARTS == 2)
#define BYTES ((int64_t)sizeof(REAL) * BLAS_PARTS)
#define LANES ((int64_t)(sizeof(VECTOR) / sizeof(REAL)))
#define STEP (LANES / BLAS_PARTS) // elements in a vector; none if it has a single lane

typedef REAL VECTOR TH_RT_VECTOR;

// ---- Numbers. A real type never computes `im`.

typedef struct {
  REAL re, im;
} NUMBER;

TH_RT_INLINE NUMBER F(get)(const char *at) {
  return (NUMBER){((const REAL *)at)[0], IS_COMPLEX ? ((const REAL *)at)[IS_COMPLEX] : 0};
}

TH_RT_INLINE void F(set)(char *at, NUMBER x) {
  ((REAL *)at)[0] = x.re;
  if (IS_COMPLEX)
    ((REAL *)at)[IS_COMPLEX] = x.im;
}

TH_RT_INLINE NUMBER F(narrow)(th_rt_complex x) { return (NUMBER){(REAL)x.re, (REAL)x.im}; }
TH_RT_INLINE NUMBER F(conjugate_if)(int does, NUMBER x) {
  return (NUMBER){x.re, does ? -x.im : x.im};
}
TH_RT_INLINE NUMBER F(negative)(NUMBER x) { return (NUMBER){-x.re, -x.im}; }
TH_RT_INLINE NUMBER F(plus)(NUMBER a, NUMBER b) { return (NUMBER){a.re + b.re, a.im + b.im}; }

TH_RT_INLINE NUMBER F(times)(NUMBER a, NUMBER b) {
  if (!IS_COMPLEX)
    return (NUMBER){a.re * b.re, 0};
  return (NUMBER){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

TH_RT_INLINE NUMBER F(over)(NUMBER a, NUMBER b) {
  if (!IS_COMPLEX)
    return (NUMBER){a.re / b.re, 0};
  return F(narrow)(th_rt_divided((th_rt_complex){a.re, a.im}, (th_rt_complex){b.re, b.im}));
}

TH_RT_INLINE NUMBER F(at)(const th_rt_submatrix *a, int64_t row, int64_t column) {
  return F(conjugate_if)(a->is_conjugated, F(get)(th_rt_entry(*a, row, column)));
}

TH_RT_INLINE void F(add_to)(char *at, NUMBER x) { F(set)(at, F(plus)(F(get)(at), x)); }

TH_RT_INLINE VECTOR F(times_i)(VECTOR a) {
  static const REAL signs[] = {-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1};
#if TH_RT_VECTOR_BYTES
  a = (VECTOR)th_rt_swap((th_rt_vu8)a, sizeof(REAL));
#endif
  return a * LANE(load)(signs);
}

// ---- Columns

// One pass over `count` rows of `width` contiguous columns of `a`. With `factors`, it adds
// a * factors to `y`. With `x`, it stores adjoint(a) * x in `dots`.
TH_RT_INLINE void F(sweep)(int width, const char *a, int64_t across, int64_t count, char *y,
                           const NUMBER *factors, NUMBER *dots, const char *x) {
  VECTOR sums[BLAS_SWEEP][2], spread[BLAS_SWEEP][2];
  TH_RT_UNROLL(4)
  for (int j = 0; j < width; j++) {
    sums[j][0] = sums[j][1] = LANE(splat)(0);
    spread[j][0] = LANE(splat)(factors ? factors[j].re : 0);
    spread[j][1] = LANE(splat)(factors ? factors[j].im : 0);
  }
  int64_t at = 0;
  for (; STEP && at + STEP * BYTES <= count * BYTES; at += STEP * BYTES) {
    VECTOR sum = factors ? LANE(load)(y + at) : LANE(splat)(0);
    VECTOR other = dots ? LANE(load)(x + at) : LANE(splat)(0);
    TH_RT_UNROLL(4)
    for (int j = 0; j < width; j++) {
      VECTOR column = LANE(load)(a + j * across + at);
      TH_RT_UNROLL(2)
      for (int part = 0; part < BLAS_PARTS; part++) {
        VECTOR term = part ? F(times_i)(column) : column;
        if (factors)
          sum = LANE(fma)(term, spread[j][part], sum);
        if (dots)
          sums[j][part] = LANE(fma)(term, other, sums[j][part]);
      }
    }
    if (factors)
      LANE(store)(y + at, sum);
  }
  TH_RT_UNROLL(4)
  for (int j = 0; j < width; j++) {
    NUMBER dot = {0, 0};
    if (dots && at)
      dot = (NUMBER){LANE(sum)(sums[j][0]), IS_COMPLEX ? LANE(sum)(sums[j][1]) : 0};
    for (int64_t rest = at; rest < count * BYTES; rest += BYTES) {
      NUMBER element = F(get)(a + j * across + rest);
      if (factors)
        F(add_to)(y + rest, F(times)(element, factors[j]));
      if (dots)
        dot = F(plus)(dot, F(times)(F(conjugate_if)(1, element), F(get)(x + rest)));
    }
    if (dots)
      dots[j] = dot;
  }
}

TH_RT_INLINE void F(add_scaled)(char *y, NUMBER alpha, const char *x, int64_t stride,
                                int64_t count) {
  if (stride == BYTES)
    F(sweep)(1, x, 0, count, y, &alpha, NULL, NULL);
  else
    for (int64_t i = 0; i < count; i++)
      F(add_to)(y + i * stride, F(times)(F(get)(x + i * stride), alpha));
}

static void F(add_multiple)(char *y, th_rt_complex alpha, const char *x, int64_t stride,
                            int64_t count) {
  F(add_scaled)(y, F(narrow)(alpha), x, stride, count);
}

// sums = a * x, or adjoint(transposed(a)) * x if `by_rows`: whichever reads `a` in its own order.
TH_RT_INLINE void F(vector_block)(REAL *sums, const th_rt_submatrix *a, const REAL *x,
                                  int by_rows) {
  NUMBER numbers[BLAS_SWEEP];
  int64_t lines = by_rows ? a->rows : a->columns, pitch = by_rows ? a->down : a->across;
  if (!by_rows)
    memset(sums, 0, (size_t)(a->rows * BYTES));
  for (int64_t line = 0; line < lines;) {
    int width = lines - line >= BLAS_SWEEP ? BLAS_SWEEP : 1;
    const char *first = a->data + line * pitch;
    for (int j = 0; j < width && !by_rows; j++)
      numbers[j] = F(get)((const char *)x + (line + j) * BYTES);
    if (by_rows && width > 1)
      F(sweep)(BLAS_SWEEP, first, pitch, a->columns, NULL, NULL, numbers, (const char *)x);
    else if (by_rows)
      F(sweep)(1, first, pitch, a->columns, NULL, NULL, numbers, (const char *)x);
    else if (width > 1)
      F(sweep)(BLAS_SWEEP, first, pitch, a->rows, (char *)sums, numbers, NULL, NULL);
    else
      F(sweep)(1, first, pitch, a->rows, (char *)sums, numbers, NULL, NULL);
    for (int j = 0; j < width && by_rows; j++)
      F(set)((char *)sums + (line + j) * BYTES, numbers[j]);
    line += width;
  }
}

// The blocks' sums are added in f64, so that a long column does not drift. Where `a` is not
// conjugated as the block wants it, conj(a) * x is taken as conj(a * conj(x)).
static void F(add_vector_product)(const th_rt_submatrix *y, th_rt_complex alpha,
                                  const th_rt_submatrix *a, const th_rt_submatrix *x) {
  REAL gathered[BLAS_VECTOR_DEPTH * BLAS_PARTS], sums[TH_RT_BLAS_VECTOR_ROWS * BLAS_PARTS];
  double totals[TH_RT_BLAS_VECTOR_ROWS * BLAS_PARTS];
  int by_rows = a->across == BYTES && (a->down != BYTES || a->rows == 1);
  int flips = IS_COMPLEX && by_rows != a->is_conjugated;
  int conjugates_x = IS_COMPLEX && flips != x->is_conjugated;
  memset(totals, 0, (size_t)y->rows * BLAS_PARTS * sizeof *totals);
  for (int64_t k = 0; k < a->columns; k += BLAS_VECTOR_DEPTH) {
    th_rt_submatrix block = th_rt_take_columns(*a, k, th_rt_min(BLAS_VECTOR_DEPTH, a->columns - k));
    const char *from = th_rt_entry(*x, k, 0);
    int gathers = x->down != BYTES || conjugates_x;
    for (int64_t i = 0; gathers && i < block.columns; i++)
      (F(set))((char *)gathered + i * BYTES,
               F(conjugate_if)(conjugates_x, F(get)(from + i * x->down)));
    F(vector_block)(sums, &block, gathers ? gathered : (const REAL *)from, by_rows);
    for (int64_t i = 0; i < y->rows * BLAS_PARTS; i++)
      totals[i] += sums[i];
  }
  for (int64_t i = 0; i < y->rows; i++) {
    NUMBER total = {(REAL)totals[i * BLAS_PARTS],
                    IS_COMPLEX ? (REAL)totals[i * BLAS_PARTS + IS_COMPLEX] : 0};
    F(add_to)(th_rt_entry(*y, i, 0), F(times)(F(narrow)(alpha), F(conjugate_if)(flips, total)));
  }
}

TH_RT_INLINE void F(hermitian_strip)(int width, char *y, const th_rt_triangle *triangle,
                                     int64_t column, const char *x) {
  const th_rt_submatrix *a = &triangle->matrix;
  NUMBER factors[BLAS_SWEEP], dots[BLAS_SWEEP];
  for (int j = 0; j < width; j++)
    factors[j] = F(get)(x + (column + j) * BYTES);
  int64_t first = triangle->is_lower ? column + width : 0;
  (F(sweep))(width, th_rt_entry(*a, first, column), a->across,
             triangle->is_lower ? a->rows - first : column, y + first * BYTES, factors, dots,
             x + first * BYTES);
  for (int i = 0; i < width; i++) {
    for (int j = 0; j < width; j++) {
      int is_stored = (i > j) == triangle->is_lower;
      NUMBER element = is_stored ? F(at)(a, column + i, column + j)
                                 : F(conjugate_if)(1, F(at)(a, column + j, column + i));
      element.im = i == j ? 0 : element.im;
      dots[i] = F(plus)(dots[i], F(times)(element, factors[j]));
    }
    F(add_to)(y + (column + i) * BYTES, dots[i]);
  }
}

static void F(add_hermitian_columns)(char *y, const th_rt_triangle *a, int64_t first, int64_t end,
                                     const char *x) {
  for (; first + BLAS_SWEEP <= end; first += BLAS_SWEEP)
    F(hermitian_strip)(BLAS_SWEEP, y, a, first, x);
  for (; first < end; first++)
    F(hermitian_strip)(1, y, a, first, x);
}

// ---- Blocks, by matmul's microkernel. Its lanes go down a column of `c`, so it gets `a` as its
// packed right operand. A complex product is a real one of twice the rows and twice the depth: the
// two parts of an element of `b` multiply a column of `a`, and that column times i.

#define PANEL_WIDTH (TH_RT_PANEL_BYTES / (int64_t)sizeof(REAL))
#define REAL_TYPE (sizeof(REAL) == 4 ? TH_RT_NUMBER_F32 : TH_RT_NUMBER_F64)

static void F(pack)(REAL *panels, NUMBER alpha, const th_rt_submatrix *a, int conjugates_b) {
  int64_t stride = PANEL_WIDTH * a->columns * BLAS_PARTS, per_panel = PANEL_WIDTH / BLAS_PARTS;
  int64_t count = th_rt_divide_up(a->rows, per_panel);
  if (!IS_COMPLEX) {
    th_rt_matrix from = {a->data, a->across / BYTES, a->down / BYTES};
    TH_RT_NAME(th_rt_pack_panels)(REAL_TYPE, (char *)panels, stride, from, a->columns, a->rows);
    for (int64_t i = 0; alpha.re != 1 && i < count * stride; i += LANES)
      LANE(store)(panels + i, LANE(load)(panels + i) * alpha.re);
    return;
  }
  for (int64_t row = 0; row < a->rows; row += per_panel)
    for (int64_t k = 0; k < a->columns; k++, panels += 2 * PANEL_WIDTH)
      for (int64_t i = 0; i < per_panel; i++) {
        NUMBER x = row + i < a->rows ? F(times)(alpha, F(at)(a, row + i, k)) : (NUMBER){0, 0};
        F(set)((char *)(panels + 2 * i), x);
        (F(set))((char *)(panels + PANEL_WIDTH + 2 * i),
                 conjugates_b ? (NUMBER){x.im, -x.re} : (NUMBER){-x.im, x.re});
      }
}

static void F(add_block_product)(const th_rt_submatrix *c, th_rt_complex alpha,
                                 const th_rt_submatrix *a, const th_rt_submatrix *b) {
  _Alignas(64) REAL panels[TH_RT_BLAS_BLOCK_BYTES / sizeof(REAL) * BLAS_DEPTH];
  REAL gathered[IS_COMPLEX ? BLAS_GATHERED * BLAS_DEPTH : 1];
  const int64_t part = sizeof(REAL), slice = BLAS_DEPTH / BLAS_PARTS;
  const int gathers = IS_COMPLEX && b->down != BYTES;
  for (int64_t k = 0; k < a->columns; k += slice) {
    th_rt_submatrix sliced = th_rt_take_columns(*a, k, th_rt_min(slice, a->columns - k));
    int64_t depth = sliced.columns * BLAS_PARTS;
    F(pack)(panels, F(narrow)(alpha), &sliced, b->is_conjugated);
    for (int64_t column = 0, count; column < c->columns; column += count) {
      count = gathers ? th_rt_min(BLAS_GATHERED, c->columns - column) : c->columns;
      for (int64_t i = 0; gathers && i < sliced.columns; i++)
        for (int64_t j = 0; j < count; j++)
          (F(set))((char *)gathered + j * depth * part + i * BYTES,
                   F(get)(th_rt_entry(*b, k + i, column + j)));
      th_rt_block_product block;
      memset(&block, 0, sizeof block);
      block.rows = count;
      block.columns = c->rows * BLAS_PARTS;
      block.depth = depth;
      block.lhs =
          gathers ? (th_rt_matrix){(const char *)gathered, depth, 1}
                  : (th_rt_matrix){th_rt_entry(*b, k, column), b->across / part, b->down / BYTES};
      block.rhs = (th_rt_matrix){(const char *)panels, PANEL_WIDTH, PANEL_WIDTH * depth};
      block.result = th_rt_entry(*c, 0, column);
      block.result_row_stride = c->across / part;
      block.result_column_stride = 1;
      block.accumulate = true;
      TH_RT_NAME(th_rt_multiply_panels)(REAL_TYPE, &block);
    }
  }
}

// ---- Small triangles. Each lane holds a column of `b`, and each part of a row has a vector.

TH_RT_INLINE void F(add_row)(VECTOR *to, NUMBER factor, const VECTOR *from) {
  to[0] = LANE(fma)(from[0], LANE(splat)(factor.re), to[0]);
  if (IS_COMPLEX) {
    to[0] = LANE(fma)(from[IS_COMPLEX], LANE(splat)(-factor.im), to[0]);
    to[IS_COMPLEX] = LANE(fma)(from[IS_COMPLEX], LANE(splat)(factor.re),
                               LANE(fma)(from[0], LANE(splat)(factor.im), to[IS_COMPLEX]));
  }
}

// A complex divisor is first brought near 1, since its own reciprocal could overflow.
TH_RT_INLINE void F(scale_row)(VECTOR *row, NUMBER factor, int divides) {
  if (!IS_COMPLEX) {
    row[0] = divides ? row[0] / factor.re : row[0] * factor.re;
    return;
  }
  VECTOR re = row[0], im = row[IS_COMPLEX];
  if (divides) {
    REAL size = (REAL)fmax(fabs((double)factor.re), fabs((double)factor.im));
    re /= size;
    im /= size;
    factor = F(over)((NUMBER){size, 0}, factor);
  }
  row[0] = re * factor.re - im * factor.im;
  row[IS_COMPLEX] = re * factor.im + im * factor.re;
}

TH_RT_INLINE void F(move_rows)(VECTOR rows[][BLAS_PARTS], th_rt_submatrix b, int stores) {
  int is_whole = !IS_COMPLEX && b.across == BYTES && b.columns == LANES;
  for (int64_t i = 0; i < b.rows; i++) {
    char *row = th_rt_entry(b, i, 0), *lanes = (char *)rows[i];
    if (is_whole) {
      memcpy(stores ? row : lanes, stores ? lanes : row, sizeof(VECTOR));
      continue;
    }
    if (!stores)
      memset(lanes, 0, sizeof rows[i]);
    for (int64_t j = 0; j < b.columns; j++)
      for (int64_t part = 0; part < BLAS_PARTS; part++) {
        char *element = row + j * b.across + part * (int64_t)sizeof(REAL);
        char *lane = lanes + (part * LANES + j) * (int64_t)sizeof(REAL);
        memcpy(stores ? element : lane, stores ? lane : element, sizeof(REAL));
      }
  }
}

static void F(apply_triangle)(const th_rt_triangle *triangle, const th_rt_submatrix *whole,
                              int solves) {
  VECTOR rows[TH_RT_BLAS_SMALL][BLAS_PARTS];
  th_rt_submatrix a = triangle->matrix, b = *whole;
  int64_t n = b.rows;
  if (!triangle->is_lower) { // it is a lower one when both are read backwards
    a = (th_rt_submatrix){th_rt_entry(a, n - 1, n - 1), n, n, -a.down, -a.across, a.is_conjugated};
    b = (th_rt_submatrix){th_rt_entry(b, n - 1, 0), n, b.columns, -b.down, b.across, 0};
  }
  for (int64_t column = 0; column < b.columns; column += LANES) {
    th_rt_submatrix strip = th_rt_take_columns(b, column, th_rt_min(LANES, b.columns - column));
    F(move_rows)(rows, strip, 0);
    for (int64_t step = 0; step < n; step++) {
      int64_t j = solves ? step : n - 1 - step;
      if (solves && !triangle->has_unit_diagonal)
        F(scale_row)(rows[j], F(at)(&a, j, j), 1);
      VECTOR source[BLAS_PARTS];
      for (int part = 0; part < BLAS_PARTS; part++)
        source[part] = solves ? -rows[j][part] : rows[j][part];
      for (int64_t i = j + 1; i < n; i++)
        F(add_row)(rows[i], F(at)(&a, i, j), source);
      if (!solves && !triangle->has_unit_diagonal)
        F(scale_row)(rows[j], F(at)(&a, j, j), 0);
    }
    F(move_rows)(rows, strip, 1);
  }
}

// ---- Small factorizations

// It divides, where a product with the reciprocal would miss that two rows are equal.
TH_RT_INLINE void F(divide_column)(char *x, int64_t stride, int64_t count, NUMBER divisor) {
  int64_t i = 0;
  for (; !IS_COMPLEX && stride == BYTES && i + LANES <= count; i += LANES)
    LANE(store)(x + i * BYTES, LANE(load)(x + i * BYTES) / divisor.re);
  for (; i < count; i++)
    F(set)(x + i * stride, F(over)(F(get)(x + i * stride), divisor));
}

static int F(cholesky)(const th_rt_submatrix *matrix) {
  const th_rt_submatrix a = *matrix;
  for (int64_t j = 0; j < a.rows; j++) {
    NUMBER pivot = {F(at)(&a, j, j).re, 0};
    if (pivot.re <= 0)
      return (int)j + 1;
    pivot.re = (REAL)sqrt((double)pivot.re);
    F(set)(th_rt_entry(a, j, j), pivot);
    F(divide_column)(th_rt_entry(a, j + 1, j), a.down, a.rows - j - 1, pivot);
    for (int64_t c = j + 1; c < a.rows; c++)
      (F(add_scaled))(th_rt_entry(a, c, c), F(negative)(F(conjugate_if)(1, F(at)(&a, c, j))),
                      th_rt_entry(a, c, j), a.down, a.rows - c);
  }
  return 0;
}

// The first of the largest elements, by LAPACK's measure of a complex number.
TH_RT_INLINE int64_t F(find_pivot)(const char *column, int64_t first, int64_t end) {
  int64_t best = first;
  double largest = -1;
  for (int64_t i = first; i < end; i++) {
    NUMBER x = F(get)(column + i * BYTES);
    double size = IS_COMPLEX ? fabs((double)x.re) + fabs((double)x.im) : fabs((double)x.re);
    if (size > largest) {
      largest = size;
      best = i;
    }
  }
  return best;
}

static int F(lu)(const th_rt_submatrix *matrix, int32_t *pivots) {
  const th_rt_submatrix a = *matrix;
  int info = 0;
  for (int64_t j = 0; j < th_rt_min(a.rows, a.columns); j++) {
    int64_t row = F(find_pivot)(th_rt_entry(a, 0, j), j, a.rows), below = a.rows - j - 1;
    pivots[j] = (int32_t)row + 1;
    for (int64_t c = 0; row != j && c < a.columns; c++) {
      NUMBER kept = F(at)(&a, j, c);
      F(set)(th_rt_entry(a, j, c), F(at)(&a, row, c));
      F(set)(th_rt_entry(a, row, c), kept);
    }
    NUMBER pivot = F(at)(&a, j, j);
    if (pivot.re != 0 || pivot.im != 0)
      F(divide_column)(th_rt_entry(a, j + 1, j), BYTES, below, pivot);
    else if (!info)
      info = (int)j + 1;
    for (int64_t c = j + 1; c < a.columns; c++)
      (F(add_scaled))(th_rt_entry(a, j + 1, c), F(negative)(F(at)(&a, j, c)),
                      th_rt_entry(a, j + 1, j), BYTES, below);
  }
  return info;
}

#undef F
#undef LANE
#undef REAL
#undef VECTOR
#undef NUMBER
#undef IS_COMPLEX
#undef BYTES
#undef LANES
#undef STEP
#undef PANEL_WIDTH
#undef REAL_TYPE
#undef BLAS_TYPE
#undef BLAS_REAL
#undef BLAS_PARTS
