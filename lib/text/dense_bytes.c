#include "text/dense_bytes.h"

#include "ir/context.h"
#include "ir/number.h"
#include "ir/type.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

bool th_dense_can_store(th_type *element) {
  int width = th_type_width(th_type_part(element));
  return width > 0 && width <= 64;
}

// In the file, numbers lie `stride` bits apart; in an attribute each has a power of two of bytes.
static th_attr *unpack(th_type *type, th_text bytes, size_t count, size_t stride) {
  th_type *scalar = th_type_part(th_type_element(type));
  int size = th_type_size(scalar), width = th_type_width(scalar);
  if (width == 8 * size)
    return th_attr_get_dense(type, bytes.at, bytes.size);
  th_buffer data = th_context_buffer(th_type_context(type));
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, bytes.at + i * stride / 8, (stride + 7) / 8);
    bits = bits >> (i * stride % 8) & ((UINT64_C(1) << width) - 1);
    th_store_bits(th_buffer_extend(&data, (size_t)size), size, bits);
  }
  th_attr *dense = th_attr_get_dense(type, data.at, data.size);
  th_buffer_free(&data);
  return dense;
}

th_attr *th_dense_from_bytes(th_type *type, th_text bytes) {
  th_type *element = th_type_element(type);
  size_t count = (size_t)th_type_count(type), parts = element == th_type_part(element) ? 1 : 2;
  size_t part_size = ((size_t)th_type_width(th_type_part(element)) + 7) / 8,
         each = parts * part_size;
  bool is_bit = th_type_width(element) == 1;
  if (bytes.size % each == 0 && bytes.size / each == count)
    return unpack(type, bytes, count * parts, 8 * part_size);
  if (is_bit && bytes.size == (count + 7) / 8)
    return unpack(type, bytes, count, 1);
  if (bytes.size == each && (!is_bit || bytes.at[0] == 0 || bytes.at[0] == (char)0xFF))
    return unpack(type, bytes, parts, 8 * part_size);
  return NULL;
}
