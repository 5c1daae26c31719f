// Writes .npy files of format version 1, which npy.c describes.
#include "ir/number.h"
#include "tensor/tensor.h"

#include <inttypes.h>
#include <stdio.h>

enum { LENGTH_AT = 8, START = 10, HEADER_ALIGNMENT = 64 };

static void write_header(th_type *type, th_writer *writer, void *data) {
  char header[2 * HEADER_ALIGNMENT + TH_MAX_RANK * sizeof "9223372036854775807, "] = "\x93NUMPY\1";
  char kind = th_npy_kind(th_type_element(type));
  int size = th_type_size(th_type_element(type));
  th_ints shape = th_type_shape(type);

  char *at = header + START;
  at += sprintf(at, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                size == 1 || kind == 'V' ? '|' : '<', kind, size);
  for (int d = 0; d < shape.count; d++)
    at += sprintf(at, "%s%" PRId64, d ? ", " : "", shape.at[d]);
  at += sprintf(at, "%s), }", shape.count == 1 ? "," : "");
  while ((at + 1 - header) % HEADER_ALIGNMENT)
    *at++ = ' ';
  *at++ = '\n';

  th_store_bits(header + LENGTH_AT, 2, (uint64_t)(at - header - START));
  writer(data, header, (size_t)(at - header));
}

static void write_sign_extended(th_tensor *tensor, th_writer *writer, void *data) {
  th_type *element = th_type_element(th_tensor_type(tensor));
  int each = th_type_size(element);
  char piece[4096];
  for (size_t done = 0, size = th_tensor_size(tensor); done < size; done += sizeof piece) {
    size_t length = size - done < sizeof piece ? size - done : sizeof piece;
    for (size_t i = 0; i < length; i += each) {
      uint64_t bits = th_load_bits((char *)th_tensor_data(tensor) + done + i, each);
      th_store_bits(piece + i, each, (uint64_t)th_integer_from_bits(element, bits));
    }
    writer(data, piece, length);
  }
}

void th_tensor_write_npy(th_tensor *tensor, th_writer *writer, void *data) {
  th_type *element = th_type_element(th_tensor_type(tensor));
  write_header(th_tensor_type(tensor), writer, data);
  if (th_npy_kind(element) == 'i' && th_type_width(element) < 8 * th_type_size(element))
    write_sign_extended(tensor, writer, data);
  else if (th_tensor_size(tensor))
    writer(data, th_tensor_data(tensor), th_tensor_size(tensor));
}
