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

// ---- Elements that lie apart. Their lanes have at least 32 bits.

// Where `sources[lane]` is not negative, the result has that lane of `chunk`, and elsewhere it has
// the same lane of `rest`, which may be 0.
static th_reg merge(th_x86_selector *select, th_reg rest, th_reg chunk, const int *sources) {
  th_x86_code *code = &select->code;
  int count = select->bytes / 4, parts = select->lane / 32;
  bool has_two_tables = rest && code->has_avx512;
  int32_t indices[16] = {0}, mask[16] = {0};
  for (int i = 0; i < count; i++) {
    mask[i] = sources[i / parts] < 0 ? 0 : -1;
    indices[i] =
        mask[i] ? sources[i / parts] * parts + i % parts + (has_two_tables ? count : 0) : i;
  }
  th_reg order = th_x86_constant(code, indices, select->bytes);
  if (has_two_tables) // vpermi2d
    return X86(code, X86_VECTOR | X86_66 | X86_0F38 | X86_UPDATES | 0x76, select->bytes,
               th_x86_copy(code, order), rest, chunk);
  th_reg moved = th_x86_vector(select, X86_66 | X86_0F38 | 0x36, order, chunk); // vpermd
  if (!rest)
    return moved;
  int chosen = 0;
  for (int i = 0; i < count; i++)
    chosen |= mask[i] & 1 << i;
  return X86(code, X86_VEX | X86_66 | X86_0F3A | X86_IMMEDIATE | 0x02, select->bytes, // vpblendd
             th_x86_new(code, select->bytes), rest, moved, .immediate = chosen);
}

// Reads all that lies between the first element and the last, and nothing beyond them.
static th_reg load_apart(th_x86_selector *select, int width, th_x86_address from, int stride) {
  int count = select->bytes * 8 / select->lane, reach = stride * (count - 1);
  int lowest = reach < 0 ? reach : 0, end = (reach < 0 ? 0 : reach) + 1;
  th_reg result = 0;
  for (int next = lowest; next < end; next += count) {
    int start = next + count > end ? end - count : next, sources[16];
    for (int i = 0; i < count; i++)
      sources[i] = i * stride < start + count ? i * stride - start : -1;
    th_x86_address chunk = from;
    chunk.offset += start * width / 8;
    result = merge(select, result, load_neighbours(select, width, chunk), sources);
  }
  return result;
}

void th_x86_store_pairs(th_x86_selector *select, th_x86_number even, th_x86_number odd,
                        th_x86_address to) {
  int count = select->bytes * 8 / select->lane;
  for (int half = 0; half < 2; half++, to.offset += count * even.width / 8) {
    th_reg merged = 0;
    for (int parity = 0; parity < 2; parity++) {
      int sources[16];
      for (int i = 0; i < count; i++)
        sources[i] = i % 2 == parity ? (half * count + i) / 2 : -1;
      merged = merge(select, merged, th_x86_reg(select, parity ? odd : even), sources);
    }
    store_neighbours(select, (th_x86_number){even.width, .reg = merged}, to);
  }
}

th_x86_number th_x86_load(th_x86_selector *select, th_x86_number like, th_x86_address from,
                          int stride) {
  like.extension = X86_ZERO_EXTENDED;
  if (!select->lane)
    return load_one(select, like, from);
  like.reg = stride == 1 ? load_neighbours(select, like.width, from)
                         : load_apart(select, like.width, from, stride);
  return like;
}

void th_x86_store(th_x86_selector *select, th_x86_number number, th_x86_address to) {
  (select->lane ? store_neighbours : store_one)(select, number, to);
}
