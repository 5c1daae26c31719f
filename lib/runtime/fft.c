// A transform is a pass over each of its dimensions. A pass copies each line into scratch as
// complex doubles, runs Stockham's mixed-radix algorithm on it, and copies it out. A length with a
// large prime factor becomes a convolution of a power of two (Bluestein). An inverse transform is
// the forward one between two conjugations.
#include "runtime/fft.h"

#include "runtime/complex.h"

#include <math.h>

typedef struct {
  int64_t part_bytes, inverse, real_in, real_out;
  int64_t length, in_length, out_length; // a real transform's complex side is shorter
  int64_t lines, inner;                  // elements of a line are `inner` apart
  const void *in;
  void *out;
  int64_t work_length, slots;
  th_rt_complex *roots, *chirp, *filter, *rooms;
} th_rt_fft_pass;

// exp(-2 pi i k / n) for k below n, exact at the quarter turns.
static th_rt_complex th_rt_root_of_unity(int64_t k, int64_t n) {
  int64_t quarter = (4 * k + n / 2) / n;
  double angle = 1.5707963267948966 * (double)(4 * k - quarter * n) / (double)n;
  th_rt_complex root = {cos(angle), -sin(angle)};
  for (; quarter > 0; quarter--)
    root = (th_rt_complex){root.im, -root.re};
  return root;
}

// One stage splits transforms of length radix * count, `run` of which are interleaved.
static void th_rt_stage_of_4(th_rt_complex *y, const th_rt_complex *x, const th_rt_complex *roots,
                             int64_t count, int64_t run) {
  int64_t gap = count * run;
  for (int64_t j = 0; j < count; j++, x += run, y += 4 * run) {
    th_rt_complex w1 = roots[j * run], w2 = roots[2 * j * run], w3 = roots[3 * j * run];
    for (int64_t q = 0; q < run; q++) {
      th_rt_complex a = x[q], b = x[q + gap], c = x[q + 2 * gap], d = x[q + 3 * gap];
      th_rt_complex even = th_rt_plus(a, c), odd = th_rt_plus(b, d), difference = th_rt_minus(a, c);
      th_rt_complex turned = {b.im - d.im, d.re - b.re};
      y[q] = th_rt_plus(even, odd);
      y[q + run] = th_rt_times(th_rt_plus(difference, turned), w1);
      y[q + 2 * run] = th_rt_times(th_rt_minus(even, odd), w2);
      y[q + 3 * run] = th_rt_times(th_rt_minus(difference, turned), w3);
    }
  }
}

TH_RT_INLINE void th_rt_stage(th_rt_complex *y, const th_rt_complex *x, const th_rt_complex *roots,
                              int64_t count, int64_t run, int64_t radix) {
  int64_t gap = count * run;
  for (int64_t j = 0; j < count; j++, x += run, y += radix * run)
    for (int64_t t = 0; t < radix; t++)
      for (int64_t q = 0; q < run; q++) {
        th_rt_complex sum = x[q];
        for (int64_t k = 1, power = t; k < radix; k++, power += power + t < radix ? t : t - radix)
          sum = th_rt_plus(sum, th_rt_times(x[q + k * gap], roots[power * gap]));
        y[q + t * run] = th_rt_times(sum, roots[j * t * run]);
      }
}

// Transforms `x`, of the work length, and returns whichever of `x` and `spare` holds the result.
static th_rt_complex *th_rt_stockham(const th_rt_fft_pass *pass, th_rt_complex *x,
                                     th_rt_complex *spare) {
  for (int64_t left = pass->work_length, run = 1; left > 1;) {
    int64_t radix = left % 4 ? 2 : 4;
    while (left % radix)
      radix++;
    left /= radix;
    if (radix == 4)
      th_rt_stage_of_4(spare, x, pass->roots, left, run);
    else if (radix == 2)
      th_rt_stage(spare, x, pass->roots, left, run, 2);
    else
      th_rt_stage(spare, x, pass->roots, left, run, radix);
    run *= radix;
    th_rt_complex *result = spare;
    spare = x;
    x = result;
  }
  return x;
}

static th_rt_complex *th_rt_bluestein(const th_rt_fft_pass *pass, th_rt_complex *room) {
  th_rt_complex *other = room + pass->work_length;
  for (int64_t k = 0; k < pass->work_length; k++)
    room[k] = k < pass->length ? th_rt_times(room[k], pass->chirp[k]) : (th_rt_complex){0, 0};
  th_rt_complex *x = th_rt_stockham(pass, room, other);
  for (int64_t k = 0; k < pass->work_length; k++)
    x[k] = th_rt_conjugate(th_rt_times(x[k], pass->filter[k]));
  x = th_rt_stockham(pass, x, x == room ? other : room);
  for (int64_t k = 0; k < pass->length; k++)
    x[k] = th_rt_times(th_rt_conjugate(x[k]), pass->chirp[k]);
  return x;
}

static void th_rt_fill_fft_tables(th_rt_fft_pass *pass) {
  enum { FINE = 32 }; // most roots are the product of a coarse and a fine one
  int64_t n = pass->length, work = pass->work_length;
  for (int64_t k = 0; k < work; k++)
    pass->roots[k] = k < FINE || k % FINE == 0 || 4 * k % work == 0
                         ? th_rt_root_of_unity(k, work)
                         : th_rt_times(pass->roots[k - k % FINE], pass->roots[k % FINE]);
  if (work == n)
    return;
  memset(pass->rooms, 0, work * sizeof *pass->rooms);
  for (int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), k++) {
    pass->chirp[k] = th_rt_root_of_unity(square, 2 * n);
    pass->rooms[k] = pass->rooms[(work - k) % work] =
        (th_rt_complex){pass->chirp[k].re / (double)work, -pass->chirp[k].im / (double)work};
  }
  memcpy(pass->filter, th_rt_stockham(pass, pass->rooms, pass->rooms + work),
         work * sizeof *pass->filter);
}

static void th_rt_transform_line(const th_rt_fft_pass *pass, int64_t line, th_rt_complex *room) {
  int64_t n = pass->length, inner = pass->inner, outer = line / inner, offset = line % inner;
  for (int64_t k = 0; k < pass->in_length; k++) {
    th_rt_complex value = th_rt_get_number(pass->in, (outer * pass->in_length + k) * inner + offset,
                                           pass->part_bytes, !pass->real_in);
    room[k] = pass->inverse ? th_rt_conjugate(value) : value;
  }
  for (int64_t k = pass->in_length; k < n; k++)
    room[k] = th_rt_conjugate(room[n - k]);
  const th_rt_complex *result =
      pass->work_length == n ? th_rt_stockham(pass, room, room + n) : th_rt_bluestein(pass, room);
  for (int64_t k = 0; k < pass->out_length; k++) {
    th_rt_complex value = result[k];
    if (pass->inverse)
      value = (th_rt_complex){value.re / (double)n, (0 - value.im) / (double)n};
    th_rt_set_number(pass->out, (outer * pass->out_length + k) * inner + offset, pass->part_bytes,
                     !pass->real_out, value);
  }
}

// A task is a slot of the scratch buffer, with its share of the lines.
static void th_rt_transform_lines(void *closure, int64_t begin, int64_t end) {
  const th_rt_fft_pass *pass = closure;
  int64_t last = th_rt_share(pass->lines, pass->slots, end);
  for (int64_t line = th_rt_share(pass->lines, pass->slots, begin); line < last; line++)
    th_rt_transform_line(pass, line, pass->rooms + begin * 2 * pass->work_length);
}

TH_RT_KERNEL void th_rt_fft(th_rt_env *env, const th_rt_fft_descriptor *descriptor, void *out,
                            const void *in, void *scratch) {
  int64_t kind = descriptor->kind, last = descriptor->rank - 1, sizes[3];
  int64_t elements = descriptor->batch; // of the complex side
  for (int64_t d = 0; d <= last; d++) {
    if (descriptor->lengths[d] == 0 || descriptor->batch == 0)
      return;
    int halved = d == last && (kind == TH_RT_RFFT || kind == TH_RT_IRFFT);
    sizes[d] = halved ? descriptor->lengths[d] / 2 + 1 : descriptor->lengths[d];
    elements *= sizes[d];
  }

  // The real side is met first on the way to a spectrum, and last on the way back.
  void *between = kind == TH_RT_IRFFT ? (char *)scratch + th_rt_fft_work_bytes(descriptor) : out;
  for (int64_t step = 0; step <= last; step++) {
    int64_t d = kind == TH_RT_IRFFT ? step : last - step;
    th_rt_fft_pass pass = {.part_bytes = descriptor->part_bytes,
                           .inverse = kind == TH_RT_IFFT || kind == TH_RT_IRFFT,
                           .real_in = kind == TH_RT_RFFT && d == last,
                           .real_out = kind == TH_RT_IRFFT && d == last,
                           .length = descriptor->lengths[d],
                           .lines = elements / sizes[d],
                           .inner = 1,
                           .in = step == 0 ? in : between,
                           .out = step == last ? out : between,
                           .work_length = th_rt_fft_work_length(descriptor->lengths[d]),
                           .roots = scratch};
    for (int64_t after = d + 1; after <= last; after++)
      pass.inner *= sizes[after];
    pass.in_length = pass.real_in ? pass.length : sizes[d];
    pass.out_length = pass.real_out ? pass.length : sizes[d];
    pass.slots = th_rt_min(th_rt_fft_slots(descriptor), pass.lines);
    pass.chirp = pass.roots + pass.work_length;
    pass.filter = pass.chirp + pass.work_length;
    pass.rooms = pass.filter + pass.work_length;
    th_rt_fill_fft_tables(&pass);
    th_rt_parallel_if_costly(env, th_rt_transform_lines, &pass, pass.slots,
                             pass.lines * pass.work_length * 32);
  }
}

TH_RT_EXPORTS(fft, TH_RT_SYMBOL(th_rt_fft))
