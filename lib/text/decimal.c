// MLIR writes a float with six digits if those read back the same, else with as many as its type
// can need, else as hex. Its digits are not always the nearest ones, so printf cannot stand in: the
// exact decimal expansion is first cut to about the bits that the digits need, and then rounded.
#include "text/decimal.h"

#include "ir/number.h"
#include "runtime/float_format.h"
#include "text/characters.h"

#include <stdio.h>
#include <stdlib.h>

// ---- Reading

// Exact where the digits and the power of ten are both doubles, since then one operation rounds.
static bool scale_exactly(uint64_t digits, int64_t exponent, double *value) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (digits >> 53 || llabs(exponent) >= TH_COUNT(powers))
    return false;
  *value = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
  return true;
}

static int64_t read_exponent(const char *at, const char *end) {
  const int64_t beyond_any_text = INT64_C(1) << 50;
  bool is_negative = at < end && *at == '-';
  int64_t magnitude = 0;
  for (; at < end && magnitude < beyond_any_text; at++)
    if (th_is_digit(*at))
      magnitude = 10 * magnitude + (*at - '0');
  return is_negative ? -magnitude : magnitude;
}

double th_decimal_read(th_buffer *scratch, th_text text) {
  const char *at = text.at, *end = at + text.size, *point = NULL;
  uint64_t digits = 0;
  for (; at < end && (*at | 32) != 'e'; at++) {
    if (*at == '.')
      point = at;
    else if (!(digits >> 53))
      digits = 10 * digits + (uint64_t)(*at - '0');
  }
  int64_t exponent = (at < end ? read_exponent(at + 1, end) : 0) - (at - point - 1);
  double value;
  if (scale_exactly(digits, exponent, &value))
    return value;

  // Without a point, strtod has no use for the locale.
  scratch->size = 0;
  th_buffer_add_bytes(scratch, text.at, (size_t)(point - text.at));
  th_buffer_add_bytes(scratch, point + 1, (size_t)(at - point - 1));
  th_buffer_add_char(scratch, 'e');
  th_buffer_add_int(scratch, exponent);
  return strtod(th_buffer_string(scratch), NULL);
}

// ---- Writing

// Large enough for 2^53 * 5^1074. The least significant word comes first.
typedef struct {
  int count;
  uint32_t words[82];
} big_integer;

// base^exponent, or a lower power if that does not fit in a word. Leaves the rest in `exponent`.
static uint32_t take_power(uint32_t base, int *exponent) {
  uint64_t power = 1;
  for (; *exponent > 0 && power * base <= UINT32_MAX; --*exponent)
    power *= base;
  return (uint32_t)power;
}

static void multiply_by_power(big_integer *number, uint32_t base, int exponent) {
  while (exponent > 0) {
    uint64_t factor = take_power(base, &exponent), carry = 0;
    for (int i = 0; i < number->count; i++, carry >>= 32)
      number->words[i] = (uint32_t)(carry += number->words[i] * factor);
    if (carry)
      number->words[number->count++] = (uint32_t)carry;
  }
}

static void divide_by_power_of_ten(big_integer *number, int exponent) {
  while (exponent > 0) {
    uint64_t divisor = take_power(10, &exponent), rest = 0;
    for (int i = number->count - 1; i >= 0; i--) {
      rest = rest << 32 | number->words[i];
      number->words[i] = (uint32_t)(rest / divisor);
      rest %= divisor;
    }
    number->count -= !number->words[number->count - 1];
  }
}

// digits * 10^exponent, where the digits do not end in 0 unless they are 0.
typedef struct {
  uint64_t digits;
  int exponent;
} decimal;

static int count_digits(uint64_t digits) {
  int count = 1;
  while (digits /= 10)
    count++;
  return count;
}

// `magnitude` holds the bits of a finite double without its sign. `precision` is at most 17.
static decimal to_decimal(uint64_t magnitude, int precision) {
  if (!magnitude)
    return (decimal){0, 0};
  int field = (int)(magnitude >> 52);
  uint64_t significand = (magnitude & TH_RT_DOUBLE_MANTISSA) | (uint64_t)(field > 0) << 52;
  int zeros = __builtin_ctzll(significand), twos = (field ? field : 1) - 1075 + zeros;
  significand >>= zeros;

  big_integer number;
  number.words[0] = (uint32_t)significand;
  number.words[1] = (uint32_t)(significand >> 32);
  number.count = number.words[1] ? 2 : 1;
  multiply_by_power(&number, twos < 0 ? 5 : 2, abs(twos));

  // 196 / 59 is a little more than the bits in a digit.
  int bits = 32 * number.count - __builtin_clz(number.words[number.count - 1]);
  int spare_bits = bits - (precision * 196 + 58) / 59;
  int cut = spare_bits > 0 ? spare_bits * 59 / 196 : 0;
  divide_by_power_of_ten(&number, cut);

  decimal result = {number.words[0], (twos < 0 ? twos : 0) + cut};
  if (number.count > 1)
    result.digits |= (uint64_t)number.words[1] << 32;
  for (int excess = count_digits(result.digits) - precision; excess > 0; excess--) {
    result.digits = (result.digits + (excess == 1 ? 5 : 0)) / 10;
    result.exponent++;
  }
  for (; result.digits % 10 == 0; result.digits /= 10)
    result.exponent++;
  return result;
}

static double to_double(decimal number) {
  double value;
  if (scale_exactly(number.digits, number.exponent, &value))
    return value;
  char text[40];
  snprintf(text, sizeof text, "%llue%d", (unsigned long long)number.digits, number.exponent);
  return strtod(text, NULL);
}

// Writes the digits with a point before the last `after_point` of them, and a digit before that.
static void write_with_point(th_buffer *out, uint64_t digits, int after_point) {
  int count = count_digits(digits), size = 1 + (count > after_point ? count : after_point + 1);
  char *text = th_buffer_extend(out, (size_t)size);
  for (int i = size - 1; i >= 0; i--) {
    bool is_point = i == size - 1 - after_point;
    text[i] = is_point ? '.' : (char)('0' + digits % 10);
    digits /= is_point ? 1 : 10;
  }
}

// 1.500000e+00 if `is_padded`, else 1.5E+0.
static void write_scientific(th_buffer *out, decimal number, bool is_padded) {
  int after_point = count_digits(number.digits) - 1, exponent = number.exponent + after_point;
  for (; after_point < (is_padded ? 6 : 1); after_point++)
    number.digits *= 10;
  write_with_point(out, number.digits, after_point);
  th_buffer_add_char(out, is_padded ? 'e' : 'E');
  th_buffer_add_char(out, exponent < 0 ? '-' : '+');
  if (is_padded && abs(exponent) < 10)
    th_buffer_add_char(out, '0');
  th_buffer_add_int(out, abs(exponent));
}

static bool write_hex(th_buffer *out, uint64_t bits) {
  th_buffer_format(out, "0x%llX", (unsigned long long)bits);
  return false;
}

bool th_decimal_write(th_buffer *out, th_float_kind kind, uint64_t bits) {
  enum { MOST_ZEROS = 3 };
  uint64_t wide = th_float_to_bits(TH_F64, th_float_from_bits(kind, bits));
  uint64_t magnitude = wide << 1 >> 1;
  if (magnitude >= TH_RT_DOUBLE_INFINITY)
    return write_hex(out, bits);
  bool is_negative = wide >> 63;

  decimal number = to_decimal(magnitude, 6);
  bool is_short =
      th_float_to_bits(kind, is_negative ? -to_double(number) : to_double(number)) == bits;
  bool is_scientific = is_short;
  if (!is_short) {
    int precision = 2 + (th_rt_mantissa_bits(th_float_infos[kind].format) + 1) * 59 / 196;
    number = to_decimal(magnitude, precision);
    int whole_digits = count_digits(number.digits) + number.exponent;
    is_scientific =
        number.exponent > MOST_ZEROS || whole_digits > precision || whole_digits <= -MOST_ZEROS;
    // Without a point it would read as an integer.
    if (!is_scientific && number.exponent >= 0)
      return write_hex(out, bits);
  }

  if (is_negative)
    th_buffer_add_char(out, '-');
  if (is_scientific)
    write_scientific(out, number, is_short);
  else
    write_with_point(out, number.digits, -number.exponent);
  return true;
}
