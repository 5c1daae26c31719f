// Loads and stores, of one element or of one for each lane.
#include "dialects/memref/memref.h"
#include "x86/selector.h"

th_x86_address th_x86_address_of(th_x86_selector *select, th_op *access) {
  enum { LARGEST_INDEX = 1 << 26 };
  int position = th_op_kind(access) == TH_MEMREF_STORE;
  th_type *type = access->operands[position]->type;
  int size = th_type_size(th_type_element(type));
  if (th_type_rank(type) != 1 || th_type_layout(type) ||
      th_x86_number_like(th_type_element(type)).width != 8 * size)
    return (th_x86_address){0};
  th_x86_number pointer = th_x86_number_of(select, access->operands[position]);
  th_x86_number index = th_x86_number_of(select, access->operands[position + 1]);
  int64_t known = index.reg ? index.offset : (int64_t)index.bits;
  if (known < -LARGEST_INDEX || known > LARGEST_INDEX)
    return (th_x86_address){pointer.reg, th_x86_reg(select, index), size, pointer.offset};
  return (th_x86_address){pointer.reg, index.reg, size, pointer.offset + (int)known * size};
}

// ---- One element

static uint32_t scalar_float_opcode(int width) {
  return X86_VECTOR | X86_0F | (width == 64 ? X86_F2 | X86_EVEX_W : X86_F3) | 0x10; // vmovss
}

static th_x86_number load_one(th_x86_selector *select, th_x86_number number, th_x86_address from) {
  static const uint32_t opcodes[] = {X86_0F | 0xb6, X86_0F | 0xb7, 0x8b, 0x8b};
  number.reg = X86(&select->code,
                   number.is_float ? scalar_float_opcode(number.width)
                                   : opcodes[th_x86_size_class(number.width)],
                   number.is_float      ? 16
                   : number.width == 64 ? 8
                                        : 4,
                   th_x86_new_like(select, number), .address = from);
  return number;
}

static void store_one(th_x86_selector *select, th_x86_number number, th_x86_address to) {
  uint32_t opcode = number.is_float     ? scalar_float_opcode(number.width) + 1
                    : number.width == 8 ? 0x88
                                        : 0x89;
  X86(&select->code, X86_STORES | opcode, number.is_float ? 16 : number.width / 8,
      th_x86_reg(select, number), .address = to);
}

// ---- Neighbours

// vmovdqu, or under AVX2's kind of mask vpmaskmov.
static void move_lanes(th_x86_selector *select, th_reg reg, th_x86_address address, bool is_store) {
  int lane = select->lane;
  th_x86_instruction move = {X86_VECTOR | (is_store ? X86_STORES : 0), select->bytes, reg,
                             .address = address};
  if (select->code.has_avx512) {
    move.opcode |= (lane <= 16 ? X86_F2 : X86_F3) | (lane == 16 || lane == 64 ? X86_W : 0) |
                   X86_0F | (is_store ? 0x7f : 0x6f);
    move.mask = select->tail;
  } else if (select->tail) {
    move.opcode |= X86_66 | X86_0F38 | (is_store ? 0x8e : 0x8c);
    move.v = select->tail;
  } else {
    move.opcode |= X86_F3 | X86_0F | (is_store ? 0x7f : 0x6f);
  }
  th_x86_add(&select->code, move);
}

static th_reg load_neighbours(th_x86_selector *select, int width, th_x86_address from) {
  th_reg result = th_x86_new(&select->code, select->bytes);
  if (width == select->lane)
    move_lanes(select, result, from, false);
  else
    X86(&select->code, X86_VECTOR | X86_66 | X86_0F38 | th_x86_resizing_opcode(width, select->lane),
        select->bytes, result, .address = from, .mask = select->tail);
  return result;
}

static void store_neighbours(th_x86_selector *select, th_x86_number number, th_x86_address to) {
  static const uint32_t by_bytes[] = {[4] = X86_66 | 0x7e, [8] = X86_66 | 0xd6, [16] = 0x11};
  uint32_t store = X86_VECTOR | X86_STORES;
  if (number.width == select->lane)
    move_lanes(select, th_x86_reg(select, number), to, true);
  else if (select->code.has_avx512)
    X86(&select->code,
        store | X86_F3 | X86_0F38 | th_x86_resizing_opcode(number.width, select->lane),
        select->bytes, th_x86_reg(select, number), .address = to, .mask = select->tail);
  else
    X86(&select->code, store | X86_0F | by_bytes[select->bytes * number.width / select->lane], 16,
        th_x86_pack(select, number, number.width), .address = to);
}

// ---- Elements that lie apart. Their lanes have at least 32 bits, and are put together from
// *words* of that size.

enum { MOST_WORDS = 16 };

// Word `i` of the result is word `word[i]` of `registers[source[i]]`.
static th_reg permute(th_x86_selector *select, const th_reg *registers, int register_count,
                      const int *source, const int32_t *word) {
  th_x86_code *code = &select->code;
  int bytes = select->bytes, count = bytes / 4;
  th_reg order = th_x86_constant(code, word, bytes), result = registers[0];
  if (register_count == 1 || !code->has_avx512)
    result = th_x86_vector(select, X86_66 | X86_0F38 | 0x36, order, result); // vpermd
  for (int next = 1; next < register_count; next++) {
    int32_t indices[MOST_WORDS] = {0}, chosen = 0;
    for (int i = 0; i < count; i++) {
      indices[i] = source[i] == next ? count + word[i] : next == 1 ? word[i] : i;
      chosen |= (source[i] == next) << i;
    }
    if (code->has_avx512) // vpermi2d
      result =
          X86(code, X86_VECTOR | X86_66 | X86_0F38 | X86_UPDATES | 0x76, bytes,
              th_x86_copy(code, th_x86_constant(code, indices, bytes)), result, registers[next]);
    else // vpblendd
      result = X86(code, X86_VEX | X86_66 | X86_0F3A | X86_IMMEDIATE | 0x02, bytes,
                   th_x86_new(code, bytes), result,
                   th_x86_vector(select, X86_66 | X86_0F38 | 0x36, order, registers[next]),
                   .immediate = chosen);
  }
  return result;
}

// Reads chunks that cover the first element, the last and all between, and nothing beyond them.
static th_x86_number load_apart(th_x86_selector *select, th_x86_number like, th_x86_address from,
                                int stride) {
  th_x86_code *code = &select->code;
  int size = like.width / 8, parts = select->lane / 32,
      reach = stride * size * (select->rounds - 1);
  int lowest = reach < 0 ? reach : 0, span = (reach < 0 ? -reach : reach) + size,
      chunk = select->bytes;
  while (chunk > span)
    chunk /= 2;
  th_reg chunks[2 * X86_LONGEST_STRIDE];
  int count = (span + chunk - 1) / chunk, first = from.offset + lowest;
  for (int i = 0; i < count; i++) {
    from.offset = first + (i < count - 1 ? i * chunk : span - chunk);
    chunks[i] = X86(code, chunk < 16 ? scalar_float_opcode(8 * chunk) : X86_VECTOR | X86_0F | 0x10,
                    chunk < 16 ? 16 : chunk, th_x86_new(code, select->bytes), .address = from);
  }
  int source[MOST_WORDS] = {0};
  int32_t word[MOST_WORDS] = {0}, shifts[MOST_WORDS] = {0};
  for (int i = 0; i < select->rounds * parts; i++) {
    int at = i / parts * stride * size - lowest + (size == 8 ? i % 2 * 4 : 0);
    source[i] = at / chunk;
    at -= source[i] < count - 1 ? source[i] * chunk : span - chunk;
    word[i] = at / 4;
    shifts[i] = at % 4 * 8;
  }
  like.reg = permute(select, chunks, count, source, word);
  if (size < 4) // vpsrlvd
    like.reg = th_x86_vector(select, X86_66 | X86_0F38 | 0x45, like.reg,
                             th_x86_constant(code, shifts, select->bytes));
  return like;
}

void th_x86_store_fields(th_x86_selector *select, const th_x86_number *fields, int count,
                         th_x86_address to) {
  int parts = select->lane / 32, source[MOST_WORDS] = {0};
  int32_t word[MOST_WORDS] = {0};
  th_reg registers[X86_LONGEST_STRIDE] = {0};
  for (int i = 0; i < count; i++)
    registers[i] = th_x86_reg(select, fields[i]);
  for (int chunk = 0; chunk < count; chunk++, to.offset += select->rounds * fields->width / 8) {
    for (int i = 0; i < select->rounds * parts; i++) {
      int element = chunk * select->rounds + i / parts;
      source[i] = element % count;
      word[i] = element / count * parts + i % parts;
    }
    store_neighbours(
        select,
        (th_x86_number){fields->width, .reg = permute(select, registers, count, source, word)}, to);
  }
}

th_x86_number th_x86_load(th_x86_selector *select, th_x86_number like, th_x86_address from,
                          int stride) {
  if (stride != 1)
    return load_apart(select, like, from, stride);
  like.extension = X86_ZERO_EXTENDED;
  if (!select->lane)
    return load_one(select, like, from);
  like.reg = load_neighbours(select, like.width, from);
  return like;
}

void th_x86_store(th_x86_selector *select, th_x86_number number, th_x86_address to) {
  (select->lane ? store_neighbours : store_one)(select, number, to);
}
