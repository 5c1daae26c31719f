// Reads numbers, strings and sections, and words the reader's errors.
#include "bytecode/decoder.h"
#include "tinyhlo/text.h"

// ---- Errors

void *th_decode_abandon(th_decoder *decoder) {
  decoder->has_failed = true;
  decoder->rest.size = 0;
  return NULL;
}

static void *fail(th_decoder *decoder, bool is_newer, const char *format, va_list arguments) {
  if (decoder->has_failed)
    return NULL;
  th_buffer message = th_context_buffer(decoder->context);
  if (is_newer)
    th_buffer_format(&message, "the bytecode, from %s, is newer than this reader, which lacks ",
                     decoder->producer);
  th_buffer_format_list(&message, format, arguments);
  th_error(th_loc_create_point(decoder->context, decoder->origin), "%s",
           th_buffer_string(&message));
  th_buffer_free(&message);
  return th_decode_abandon(decoder);
}

void *th_decode_fail(th_decoder *decoder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(decoder, false, format, arguments);
  va_end(arguments);
  return NULL;
}

void *th_decode_newer(th_decoder *decoder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(decoder, true, format, arguments);
  va_end(arguments);
  return NULL;
}

void *th_decode_damaged(th_decoder *decoder, const char *problem) {
  return th_decode_fail(decoder, "the bytecode is damaged near byte %td: %s",
                        decoder->rest.at - decoder->file.at, problem);
}

// ---- Parts of the file

th_text th_decode_enter(th_decoder *decoder, th_text bytes) {
  th_text outer = decoder->rest;
  if (!decoder->has_failed)
    decoder->rest = bytes;
  return outer;
}

void th_decode_leave(th_decoder *decoder, th_text outer) {
  if (decoder->rest.size)
    th_decode_damaged(decoder, "there are bytes left over");
  th_decode_enter(decoder, outer);
}

bool th_decode_descend(th_decoder *decoder) {
  if (++decoder->depth > TH_MAX_DEPTH)
    th_decode_fail(decoder, "the bytecode nests more than %d deep", TH_MAX_DEPTH);
  return !decoder->has_failed;
}

th_text th_decode_bytes(th_decoder *decoder, uint64_t size) {
  if (size > decoder->rest.size) {
    if (decoder->is_in_section)
      th_decode_damaged(decoder, "a field runs past the end of what holds it");
    else
      th_decode_fail(decoder, "the bytecode is truncated: it ends after %zu bytes",
                     decoder->file.size);
    size = 0;
  }
  th_text bytes = {decoder->rest.at, size};
  decoder->rest = (th_text){bytes.at + size, decoder->rest.size - size};
  return bytes;
}

void th_decode_padding(th_decoder *decoder, uint64_t alignment) {
  if (!alignment || alignment & (alignment - 1))
    th_decode_damaged(decoder, "an alignment is not a power of 2");
  else
    th_decode_bytes(decoder, -(uint64_t)(decoder->rest.at - decoder->file.at) & (alignment - 1));
}

// section ::= id size (alignment padding)? bytes
th_text th_decode_section(th_decoder *decoder, th_section *which) {
  int id = th_decode_byte(decoder);
  *which = id & ~TH_SECTION_IS_ALIGNED;
  if (*which >= TH_SECTION_COUNT) {
    th_decode_damaged(decoder, "a section is of no known kind");
    *which = TH_SECTION_OPS;
  }
  uint64_t size = th_decode_unsigned(decoder);
  if (id & TH_SECTION_IS_ALIGNED)
    th_decode_padding(decoder, th_decode_unsigned(decoder));
  return th_decode_bytes(decoder, size);
}

// ---- Numbers

uint8_t th_decode_byte(th_decoder *decoder) {
  th_text byte = th_decode_bytes(decoder, 1);
  return byte.size ? (uint8_t)*byte.at : 0;
}

// The zeros at the low end of the first byte count the bytes that follow.
uint64_t th_decode_unsigned(th_decoder *decoder) {
  uint64_t first = th_decode_byte(decoder), rest = 0;
  int more = __builtin_ctzll(first | 0x100);
  th_text bytes = th_decode_bytes(decoder, (uint64_t)more);
  memcpy(&rest, bytes.at, bytes.size);
  return more == 8 ? rest : (rest << 8 | first) >> (more + 1);
}

int64_t th_decode_signed(th_decoder *decoder) {
  uint64_t bits = th_decode_unsigned(decoder);
  return (int64_t)(bits >> 1 ^ -(bits & 1));
}

uint64_t th_decode_flagged(th_decoder *decoder, bool *flag) {
  uint64_t bits = th_decode_unsigned(decoder);
  *flag = bits & 1;
  return bits >> 1;
}

int th_decode_check_count(th_decoder *decoder, uint64_t count) {
  if (count <= decoder->rest.size && count <= INT32_MAX / 4)
    return (int)count;
  th_decode_damaged(decoder, "a list is longer than what holds it");
  return 0;
}

int th_decode_count(th_decoder *decoder) {
  return th_decode_check_count(decoder, th_decode_unsigned(decoder));
}

bool th_decode_check_index(th_decoder *decoder, uint64_t index, int count) {
  if (index >= (uint64_t)count)
    th_decode_damaged(decoder, "an index is past the end of its table");
  return !decoder->has_failed;
}

// ---- Strings

th_text th_decode_blob(th_decoder *decoder) {
  return th_decode_bytes(decoder, th_decode_unsigned(decoder));
}

th_text th_decode_string_at(th_decoder *decoder, uint64_t index) {
  if (!th_decode_check_index(decoder, index, decoder->strings.count))
    return (th_text){"", 0};
  decoder->expanded_size += decoder->strings.at[index].size;
  return decoder->strings.at[index];
}

th_text th_decode_string(th_decoder *decoder) {
  return th_decode_string_at(decoder, th_decode_unsigned(decoder));
}
