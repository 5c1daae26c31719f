// A transform is a pass over each of its dimensions. A pass copies a few lines at a time into
// scratch as doubles, interleaved so that lanes run across them, applies Stockham's mixed-radix
// algorithm, and copies them out.
//
// - A length with a large prime factor becomes a convolution of a power of two (Bluestein).
// - A real line of even length is read as a complex one of half that, and untangled afterwards.
// - An inverse transform is the forward one between two conjugations.
//
// Loops store whole registers, even past the end of a run. They go in such an order that the excess
// falls on what they have yet to write, or on the padding of a plane.
#include "runtime/fft.h"

#include "runtime/complex.h"
#include "runtime/lanes.h"

#include <stdbool.h>

enum { FFT_LANES = TH_RT_LANES(f64) };

typedef struct {
  int64_t part_bytes;
  bool inverse, real_in, real_out;
  bool halved;                           // pairs of real numbers stand for complex ones
  int64_t length, in_length, out_length; // a real transform's complex side is shorter
  int64_t lines, inner;                  // elements of a line are `inner` apart
  const void *in;
  void *out;
  int64_t work_length, group, slots;
  int64_t plane; // from a real part to its imaginary part
  th_rt_complex *roots, *chirp, *filter, *twists;
  double *rooms;
} fft_pass;

// Element k of line i is at[k * width + i]. Each step writes into `spare`, and the two then trade.
typedef struct {
  double *at, *spare;
  int64_t width;
} fft_lines;

static fft_lines fft_traded(fft_lines x) { return (fft_lines){x.spare, x.at, x.width}; }

// ---- Complex numbers on lanes

typedef struct {
  th_rt_vf64 re, im;
} fft_lanes;

TH_RT_INLINE fft_lanes fft_load(const double *at, int64_t plane) {
  return (fft_lanes){th_rt_load_f64(at), th_rt_load_f64(at + plane)};
}

TH_RT_INLINE void fft_store(double *at, int64_t plane, fft_lanes a) {
  th_rt_store_f64(at, a.re);
  th_rt_store_f64(at + plane, a.im);
}

TH_RT_INLINE fft_lanes fft_plus(fft_lanes a, fft_lanes b) {
  return (fft_lanes){a.re + b.re, a.im + b.im};
}

TH_RT_INLINE fft_lanes fft_minus(fft_lanes a, fft_lanes b) {
  return (fft_lanes){a.re - b.re, a.im - b.im};
}

TH_RT_INLINE fft_lanes fft_conjugate(fft_lanes a) { return (fft_lanes){a.re, -a.im}; }

TH_RT_INLINE fft_lanes fft_times(fft_lanes a, th_rt_complex w) {
  th_rt_vf64 re = th_rt_splat_f64(w.re), im = th_rt_splat_f64(w.im);
  return (fft_lanes){th_rt_fma_f64(a.re, re, -(a.im * im)), th_rt_fma_f64(a.re, im, a.im * re)};
}

TH_RT_INLINE fft_lanes fft_add_scaled(fft_lanes sum, fft_lanes a, double scale) {
  th_rt_vf64 factor = th_rt_splat_f64(scale);
  return (fft_lanes){th_rt_fma_f64(a.re, factor, sum.re), th_rt_fma_f64(a.im, factor, sum.im)};
}

// ---- Transforms of the work length

// The butterfly of an odd radix. Inputs k and radix - k meet conjugate roots, so their sum takes a
// cosine and their difference a sine, and outputs t and radix - t share both.
TH_RT_INLINE void fft_odd_butterfly(const fft_pass *pass, const double *x, int64_t gap, double *y,
                                    int64_t run, int64_t twiddle, int64_t turn, int64_t radix) {
  const int64_t plane = pass->plane, half = radix / 2;
  const th_rt_complex *roots = pass->roots;
  fft_lanes sums[TH_RT_FFT_LARGEST_RADIX / 2], differences[TH_RT_FFT_LARGEST_RADIX / 2];
  fft_lanes first = fft_load(x, plane), total = first;
  TH_RT_UNROLL(2)
  for (int64_t k = 0; k < half; k++) {
    fft_lanes a = fft_load(x + (k + 1) * gap, plane),
              b = fft_load(x + (radix - 1 - k) * gap, plane);
    sums[k] = fft_plus(a, b);
    differences[k] = (fft_lanes){b.im - a.im, a.re - b.re}; // times i
    total = fft_plus(total, sums[k]);
  }
  fft_store(y, plane, total);
  fft_lanes upper[TH_RT_FFT_LARGEST_RADIX / 2];
  TH_RT_UNROLL(2)
  for (int64_t t = 1; t <= half; t++) {
    fft_lanes even = first, odd = {th_rt_splat_f64(0), th_rt_splat_f64(0)};
    TH_RT_UNROLL(2)
    for (int64_t k = 0, power = t; k < half; k++, power += power + t < radix ? t : t - radix) {
      even = fft_add_scaled(even, sums[k], roots[power * turn].re);
      odd = fft_add_scaled(odd, differences[k], roots[power * turn].im);
    }
    fft_store(y + t * run, plane, fft_times(fft_plus(even, odd), roots[t * twiddle]));
    upper[half - t] = fft_minus(even, odd);
  }
  TH_RT_UNROLL(2)
  for (int64_t t = half + 1; t < radix; t++)
    fft_store(y + t * run, plane, fft_times(upper[t - half - 1], roots[t * twiddle]));
}

// One stage splits transforms of length radix * count, `span` of which each line interleaves.
TH_RT_INLINE void fft_stage(const fft_pass *pass, fft_lines lines, int64_t count, int64_t span,
                            int64_t radix) {
  const int64_t run = span * lines.width, gap = count * run, plane = pass->plane;
  const th_rt_complex *roots = pass->roots;
  for (int64_t j = 0; j < count; j++)
    for (int64_t q = (run - 1) & -FFT_LANES; q >= 0; q -= FFT_LANES) {
      const double *x = lines.at + j * run + q;
      double *y = lines.spare + j * radix * run + q;
      fft_lanes a = fft_load(x, plane), b = fft_load(x + gap, plane);
      if (radix == 2) {
        fft_store(y, plane, fft_plus(a, b));
        fft_store(y + run, plane, fft_times(fft_minus(a, b), roots[j * span]));
      } else if (radix == 4) {
        fft_lanes c = fft_load(x + 2 * gap, plane), d = fft_load(x + 3 * gap, plane);
        fft_lanes even = fft_plus(a, c), odd = fft_plus(b, d), difference = fft_minus(a, c);
        fft_lanes turned = {b.im - d.im, d.re - b.re};
        fft_store(y, plane, fft_plus(even, odd));
        fft_store(y + run, plane, fft_times(fft_plus(difference, turned), roots[j * span]));
        fft_store(y + 2 * run, plane, fft_times(fft_minus(even, odd), roots[2 * j * span]));
        fft_store(y + 3 * run, plane,
                  fft_times(fft_minus(difference, turned), roots[3 * j * span]));
      } else {
        fft_odd_butterfly(pass, x, gap, y, run, j * span, count * span, radix);
      }
    }
}

static fft_lines fft_stockham(const fft_pass *pass, fft_lines x) {
  for (int64_t left = pass->work_length, span = 1; left > 1; x = fft_traded(x)) {
    int64_t radix = left % 4 ? 2 : 4;
    while (left % radix)
      radix++;
    left /= radix;
    switch (radix) {
    case 2: fft_stage(pass, x, left, span, 2); break;
    case 3: fft_stage(pass, x, left, span, 3); break;
    case 4: fft_stage(pass, x, left, span, 4); break;
    case 5: fft_stage(pass, x, left, span, 5); break;
    default: fft_stage(pass, x, left, span, radix);
    }
    span *= radix;
  }
  return x;
}

// Multiplies the first `count` elements, or their conjugates, by `factors`.
static fft_lines fft_weigh(const fft_pass *pass, fft_lines x, const th_rt_complex *factors,
                           int64_t count, bool conjugates) {
  for (int64_t k = 0; k < count; k++)
    for (int64_t at = k * x.width; at < (k + 1) * x.width; at += FFT_LANES) {
      fft_lanes a = fft_load(x.at + at, pass->plane);
      fft_store(x.spare + at, pass->plane,
                fft_times(conjugates ? fft_conjugate(a) : a, factors[k]));
    }
  return fft_traded(x);
}

static fft_lines fft_bluestein(const fft_pass *pass, fft_lines x) {
  int64_t used = pass->length * x.width, unused = pass->work_length * x.width - used;
  x = fft_weigh(pass, x, pass->chirp, pass->length, false);
  memset(x.at + used, 0, unused * sizeof *x.at);
  memset(x.at + used + pass->plane, 0, unused * sizeof *x.at);
  x = fft_weigh(pass, fft_stockham(pass, x), pass->filter, pass->work_length, true);
  return fft_weigh(pass, fft_stockham(pass, x), pass->chirp, pass->length, true);
}

// Between the spectrum of a real line and that of its pairs, either way. Gives twice the result.
static fft_lines fft_untangle(const fft_pass *pass, fft_lines x) {
  const int64_t n = pass->length, plane = pass->plane;
  for (int64_t i = 0; i < x.width; i++)
    if (pass->inverse) {
      x.at[plane + i] = x.at[plane + n * x.width + i] = 0;
    } else {
      x.at[n * x.width + i] = x.at[i];
      x.at[plane + n * x.width + i] = x.at[plane + i];
    }
  for (int64_t k = 0; k <= n; k++)
    for (int64_t i = 0; i < x.width; i += FFT_LANES) {
      fft_lanes a = fft_load(x.at + k * x.width + i, plane);
      fft_lanes b = fft_conjugate(fft_load(x.at + (n - k) * x.width + i, plane));
      fft_lanes odd = fft_times((fft_lanes){a.im - b.im, b.re - a.re}, pass->twists[k]);
      fft_store(x.spare + k * x.width + i, plane, fft_plus(fft_plus(a, b), odd));
    }
  return fft_traded(x);
}

// ---- Tables

// exp(-2 pi i k / n) for k below n, exact at the quarter turns.
static th_rt_complex fft_root(int64_t k, int64_t n) {
  int64_t quarter = (4 * k + n / 2) / n;
  double angle = 1.5707963267948966 * (double)(4 * k - quarter * n) / (double)n;
  th_rt_complex root = {cos(angle), -sin(angle)};
  for (; quarter > 0; quarter--)
    root = (th_rt_complex){root.im, -root.re};
  return root;
}

static void fft_fill_roots(th_rt_complex *roots, int64_t count, int64_t n) {
  enum { FINE = 32 }; // most roots are the product of a coarse and a fine one
  for (int64_t k = 0; k < count; k++)
    roots[k] = k < FINE || k % FINE == 0 || 4 * k == n || 2 * k == n || 4 * k == 3 * n
                   ? fft_root(k, n)
                   : th_rt_times(roots[k - k % FINE], roots[k % FINE]);
}

// Clears the slot, since lanes past the end of a run would be slow on subnormal litter.
static fft_lines fft_take_slot(const fft_pass *pass, int64_t slot) {
  double *room = memset(pass->rooms + slot * 4 * pass->plane, 0, 4 * pass->plane * sizeof *room);
  return (fft_lines){room, room + 2 * pass->plane, 1};
}

static void fft_fill_tables(const fft_pass *pass) {
  int64_t n = pass->length, work = pass->work_length;
  fft_fill_roots(pass->roots, work, work);
  fft_fill_roots(pass->twists, pass->halved ? n + 1 : 0, 2 * n);
  if (work == n)
    return;
  fft_lines x = fft_take_slot(pass, 0);
  double *re = x.at, *im = x.at + pass->plane;
  for (int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), k++) {
    pass->chirp[k] = fft_root(square, 2 * n);
    re[k] = re[(work - k) % work] = pass->chirp[k].re / (double)work;
    im[k] = im[(work - k) % work] = -pass->chirp[k].im / (double)work;
  }
  x = fft_stockham(pass, x);
  for (int64_t k = 0; k < work; k++)
    pass->filter[k] = (th_rt_complex){x.at[k], -x.at[k + pass->plane]};
}

// ---- Passes

// Where a line starts, in a tensor whose lines have `count` elements.
static int64_t fft_line_start(const fft_pass *pass, int64_t line, int64_t count) {
  return line / pass->inner * count * pass->inner + line % pass->inner;
}

static void fft_read_line(const fft_pass *pass, int64_t line, double *to, int64_t width) {
  const int64_t count = pass->in_length, plane = pass->plane;
  const double sign = pass->inverse ? -1 : 1;
  for (int64_t k = 0, at = fft_line_start(pass, line, count); k < count; k++, at += pass->inner) {
    th_rt_complex value = th_rt_get_number(pass->in, at, pass->part_bytes, !pass->real_in);
    to[k * width] = value.re;
    to[k * width + plane] = sign * value.im;
  }
}

// Adding 0 undoes the conjugation of a zero.
static void fft_write_line(const fft_pass *pass, int64_t line, const double *from, int64_t width,
                           th_rt_complex scale) {
  const int64_t count = pass->out_length, plane = pass->plane;
  for (int64_t k = 0, at = fft_line_start(pass, line, count); k < count; k++, at += pass->inner)
    th_rt_set_number(
        pass->out, at, pass->part_bytes, !pass->real_out,
        (th_rt_complex){from[k * width] * scale.re, from[k * width + plane] * scale.im + 0.0});
}

#if TH_RT_VECTOR_BYTES

// The same for a line in each lane, where a pair of floats travels as one 64-bit number.
static void fft_read_lanes(const fft_pass *pass, int64_t line, double *to, int64_t width) {
  const int64_t count = pass->in_length, step = 8 * pass->inner, plane = pass->plane;
  const uint64_t sign = (uint64_t)pass->inverse << 31;
  const char *lines[FFT_LANES];
  for (int i = 0; i < FFT_LANES; i++)
    lines[i] = (const char *)pass->in + 8 * fft_line_start(pass, line + i, count);
  for (int64_t k = 0; k < count; k++) {
    th_rt_vu64 pairs = {0};
    TH_RT_UNROLL(8)
    for (int i = 0; i < FFT_LANES; i++) {
      uint64_t pair;
      memcpy(&pair, lines[i] + k * step, sizeof pair);
      TH_RT_LANE(pairs, i) = pair;
    }
    fft_store(to + k * width, plane,
              (fft_lanes){th_rt_halves_to_f64(pairs), th_rt_halves_to_f64(pairs >> 32 ^ sign)});
  }
}

static void fft_write_lanes(const fft_pass *pass, int64_t line, const double *from, int64_t width,
                            th_rt_complex scale) {
  const int64_t count = pass->out_length, step = 8 * pass->inner, plane = pass->plane;
  char *lines[FFT_LANES];
  for (int i = 0; i < FFT_LANES; i++)
    lines[i] = (char *)pass->out + 8 * fft_line_start(pass, line + i, count);
  for (int64_t k = 0; k < count; k++) {
    fft_lanes a = fft_load(from + k * width, plane);
    th_rt_vu64 pairs =
        th_rt_halves_from_f64(a.re * scale.re) | th_rt_halves_from_f64(a.im * scale.im + 0.0) << 32;
    TH_RT_UNROLL(8)
    for (int i = 0; i < FFT_LANES; i++)
      memcpy(lines[i] + k * step, &(uint64_t){TH_RT_LANE(pairs, i)}, sizeof(uint64_t));
  }
}

#endif

static void fft_transform_group(const fft_pass *pass, int64_t first, fft_lines x) {
  int64_t i = 0;
#if TH_RT_VECTOR_BYTES
  for (; pass->part_bytes == 4 && !pass->real_in && i + FFT_LANES <= x.width; i += FFT_LANES)
    fft_read_lanes(pass, first + i, x.at + i, x.width);
#endif
  for (; i < x.width; i++)
    fft_read_line(pass, first + i, x.at + i, x.width);
  for (int64_t k = pass->in_length; k < pass->length; k++) // the other half of a real spectrum
    for (i = 0; i < x.width; i++) {
      const double *mirror = x.at + (pass->length - k) * x.width + i;
      x.at[k * x.width + i] = mirror[0];
      x.at[k * x.width + i + pass->plane] = -mirror[pass->plane];
    }

  if (pass->halved && pass->inverse)
    x = fft_untangle(pass, x);
  x = pass->work_length == pass->length ? fft_stockham(pass, x) : fft_bluestein(pass, x);
  if (pass->halved && !pass->inverse)
    x = fft_untangle(pass, x);

  double size = (pass->halved ? 0.5 : 1) / (pass->inverse ? (double)pass->length : 1);
  th_rt_complex scale = {size, pass->inverse ? -size : size};
  i = 0;
#if TH_RT_VECTOR_BYTES
  for (; pass->part_bytes == 4 && !pass->real_out && i + FFT_LANES <= x.width; i += FFT_LANES)
    fft_write_lanes(pass, first + i, x.at + i, x.width, scale);
#endif
  for (; i < x.width; i++)
    fft_write_line(pass, first + i, x.at + i, x.width, scale);
}

// A task is a slot of the scratch buffer, with its share of the groups of lines.
static void fft_transform_groups(void *closure, int64_t begin, int64_t end) {
  const fft_pass *pass = closure;
  int64_t groups = th_rt_divide_up(pass->lines, pass->group);
  int64_t last = th_rt_share(groups, pass->slots, end);
  fft_lines x = fft_take_slot(pass, begin);
  for (int64_t group = th_rt_share(groups, pass->slots, begin); group < last; group++) {
    x.width = th_rt_min(pass->group, pass->lines - group * pass->group);
    fft_transform_group(pass, group * pass->group, x);
  }
}

// Plans the pass over dimension `d`, but for its input and output.
static fft_pass fft_plan(const th_rt_fft_descriptor *descriptor, int64_t d, void *scratch) {
  th_rt_fft_layout layout = th_rt_fft_lay_out(descriptor, d);
  int64_t kind = descriptor->kind, spectrum = th_rt_fft_spectrum_length(descriptor, d);
  bool is_whole_real = d == descriptor->rank - 1 && descriptor->lengths[d] == layout.length;
  fft_pass pass = {.part_bytes = descriptor->part_bytes,
                   .inverse = kind == TH_RT_IFFT || kind == TH_RT_IRFFT,
                   .real_in = kind == TH_RT_RFFT && is_whole_real,
                   .real_out = kind == TH_RT_IRFFT && is_whole_real,
                   .halved = layout.length != descriptor->lengths[d],
                   .length = layout.length,
                   .in_length = kind == TH_RT_RFFT ? layout.length : spectrum,
                   .out_length = kind == TH_RT_IRFFT ? layout.length : spectrum,
                   .lines = layout.lines,
                   .inner = 1,
                   .work_length = layout.work_length,
                   .group = layout.group,
                   .slots = layout.slots,
                   .plane = layout.plane,
                   .roots = scratch};
  for (int64_t after = d + 1; after < descriptor->rank; after++)
    pass.inner *= th_rt_fft_spectrum_length(descriptor, after);
  pass.chirp = pass.roots + pass.work_length;
  pass.filter = pass.chirp + pass.work_length;
  pass.twists = pass.filter + pass.work_length;
  pass.rooms = (double *)(pass.roots + layout.table_entries);
  return pass;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_fft)(th_rt_env *env, const th_rt_fft_descriptor *descriptor,
                                        void *out, const void *in, void *scratch) {
  int64_t last = descriptor->rank - 1;
  for (int64_t d = 0; d <= last; d++)
    if (descriptor->lengths[d] == 0 || descriptor->batch == 0)
      return;

  // The real side is met first on the way to a spectrum, and last on the way back.
  bool to_real = descriptor->kind == TH_RT_IRFFT;
  void *between = to_real ? (char *)scratch + th_rt_fft_work_bytes(descriptor) : out;
  for (int64_t step = 0; step <= last; step++) {
    fft_pass pass = fft_plan(descriptor, to_real ? step : last - step, scratch);
    // Two slots side by side hold a group that fills wider lanes.
    bool has_idle_lanes = FFT_LANES > pass.group;
    if (has_idle_lanes && pass.group > 1 && pass.slots / 2 >= (env ? env->threads : 1)) {
      pass.group *= 2;
      pass.plane *= 2;
      pass.slots /= 2;
    }
    pass.in = step == 0 ? in : between;
    pass.out = step == last ? out : between;
    fft_fill_tables(&pass);
    th_rt_parallel_if_costly(env, fft_transform_groups, &pass, pass.slots,
                             pass.lines * pass.work_length * 12);
  }
}
