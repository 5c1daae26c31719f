// Comparisons, and the selects and branches that use them. A comparison is made anew for each use,
// straight into the flags or the mask register that the use needs.
#include "x86/selector.h"

th_x86_number th_x86_compare(th_x86_selector *select, int predicate, th_x86_number lhs,
                             th_x86_number rhs) {
  th_x86_origin origin = {lhs.is_float ? TH_ARITH_CMPF : TH_ARITH_CMPI, predicate,
                          th_x86_evaluate(select, lhs), th_x86_evaluate(select, rhs)};
  return (th_x86_number){1, .origin = th_arena_copy(&select->code.arena, &origin, sizeof origin)};
}

// The comparison, if the number is one that has yet to be made.
static const th_x86_origin *pending(th_x86_number number) {
  return number.reg ? NULL : number.origin;
}

static bool is_on_vectors(const th_x86_selector *select, const th_x86_origin *comparison) {
  return select->lane || comparison->kind == TH_ARITH_CMPF;
}

// The width at which the machine compares.
static int width_of(const th_x86_selector *select, const th_x86_origin *comparison) {
  int width = comparison->lhs.width;
  bool exists = width >= (is_on_vectors(select, comparison) ? 8 : 32) && !(width & (width - 1));
  return exists ? width : th_x86_container(select);
}

static th_x86_number operand_of(th_x86_selector *select, const th_x86_origin *comparison,
                                th_x86_number operand) {
  if (width_of(select, comparison) == operand.width)
    return operand;
  bool is_signed = comparison->predicate >= TH_CMPI_SLT && comparison->predicate <= TH_CMPI_SGE;
  return th_x86_resize(select, operand, width_of(select, comparison), is_signed);
}

// ---- Into the flags

static th_x86_condition compare_registers(th_x86_selector *select,
                                          const th_x86_origin *comparison) {
  static const th_x86_condition conditions[] = {
      X86_EQUAL,    X86_NOT_EQUAL, X86_LESS,      X86_NOT_GREATER, X86_GREATER,
      X86_NOT_LESS, X86_BELOW,     X86_NOT_ABOVE, X86_ABOVE,       X86_NOT_BELOW};
  th_reg lhs = th_x86_reg(select, operand_of(select, comparison, comparison->lhs));
  th_reg rhs = th_x86_reg(select, operand_of(select, comparison, comparison->rhs));
  X86(&select->code, X86_TESTS | 0x3b, width_of(select, comparison) / 8, lhs, .rm = rhs);
  return conditions[comparison->predicate];
}

th_x86_condition th_x86_test(th_x86_selector *select, th_x86_number boolean) {
  if (pending(boolean) && boolean.origin->kind == TH_ARITH_CMPI)
    return compare_registers(select, boolean.origin);
  th_reg bits = th_x86_reg(select, boolean), one = th_x86_reg(select, th_x86_integer(64, 1));
  X86(&select->code, X86_TESTS | 0x85, 4, bits, .rm = one);
  return X86_NOT_EQUAL;
}

// ---- Into a mask

static uint32_t by_size(int width, uint32_t of_bytes, uint32_t of_words) {
  return X86_VECTOR | (width <= 16 ? of_bytes : of_words) |
         (width == 16 || width == 64 ? X86_W : 0);
}

// With AVX-512 the result is K1, and else a vector. Only for floats does AVX2 have every predicate.
static th_reg compare_directly(th_x86_selector *select, const th_x86_origin *comparison) {
  static const uint8_t of_floats[] = {0x0b, 0x00, 0x1e, 0x1d, 0x11, 0x12, 0x0c, 0x07,
                                      0x08, 0x16, 0x15, 0x19, 0x1a, 0x04, 0x03, 0x0f};
  static const uint8_t of_integers[] = {0, 4, 1, 2, 6, 5, 1, 2, 6, 5};
  static const uint32_t float_prefixes[][2] = {{X86_F3, X86_F2 | X86_EVEX_W},
                                               {0, X86_66 | X86_EVEX_W}};
  th_x86_code *code = &select->code;
  int width = width_of(select, comparison), predicate = comparison->predicate;
  bool is_float = comparison->kind == TH_ARITH_CMPF;
  uint32_t is_signed = predicate < TH_CMPI_ULT;
  uint32_t opcode = is_float
                        ? X86_VECTOR | float_prefixes[select->lane > 0][width == 64] | X86_0F | 0xc2
                        : X86_66 | X86_0F3A | by_size(width, 0x3e | is_signed, 0x1e | is_signed);
  th_reg lhs = th_x86_reg(select, operand_of(select, comparison, comparison->lhs));
  th_reg rhs = th_x86_reg(select, operand_of(select, comparison, comparison->rhs));
  return X86(code, opcode | X86_IMMEDIATE, select->bytes,
             code->has_avx512 ? X86_K1 : th_x86_new(code, select->bytes), lhs, rhs,
             .immediate = is_float ? of_floats[predicate] : of_integers[predicate]);
}

// From vpcmpeq and the signed vpcmpgt.
static th_reg compare_indirectly(th_x86_selector *select, const th_x86_origin *comparison) {
  static const uint32_t opcodes[][4] = {
      {X86_0F | 0x74, X86_0F | 0x75, X86_0F | 0x76, X86_0F38 | 0x29},
      {X86_0F | 0x64, X86_0F | 0x65, X86_0F | 0x66, X86_0F38 | 0x37}};
  static const struct {
    bool swaps, inverts;
  } forms[] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {0, 0}, {1, 1}, {1, 0}, {0, 1}, {0, 0}, {1, 1}};
  int width = width_of(select, comparison), predicate = comparison->predicate;
  th_reg sides[2];
  for (int i = 0; i < 2; i++) {
    th_x86_number side = operand_of(select, comparison, i ? comparison->rhs : comparison->lhs);
    if (predicate >= TH_CMPI_ULT)
      side = th_x86_with(select, TH_ARITH_XORI, side, UINT64_C(1) << (width - 1));
    sides[i ^ forms[predicate].swaps] = th_x86_reg(select, side);
  }
  th_x86_number mask = {
      select->lane, .reg = th_x86_vector(
                        select, X86_66 | opcodes[predicate > TH_CMPI_NE][th_x86_size_class(width)],
                        sides[0], sides[1])};
  return forms[predicate].inverts ? th_x86_with(select, TH_ARITH_XORI, mask, ~UINT64_C(0)).reg
                                  : mask.reg;
}

// A vector with all ones where the comparison holds, in elements of the width at which it is made.
static th_reg mask_of(th_x86_selector *select, const th_x86_origin *comparison) {
  if (select->code.has_avx512) // vpmovm2
    return th_x86_vector(select,
                         X86_F3 | X86_0F38 | by_size(width_of(select, comparison), 0x28, 0x38), 0,
                         compare_directly(select, comparison));
  return (comparison->kind == TH_ARITH_CMPF ? compare_directly : compare_indirectly)(select,
                                                                                     comparison);
}

th_x86_number th_x86_evaluate(th_x86_selector *select, th_x86_number number) {
  const th_x86_origin *comparison = pending(number);
  if (!comparison)
    return number;
  th_x86_number result = {.width = 1};
  if (select->lane) {
    result.reg = mask_of(select, comparison);
    result.extension = width_of(select, comparison) == select->lane ? X86_SIGN_EXTENDED : 0;
  } else if (comparison->kind == TH_ARITH_CMPF) {
    result.reg =
        th_x86_bitcast(select, (th_x86_number){32, true, .reg = mask_of(select, comparison)}, false)
            .reg;
  } else {
    // setcc would wait for the old value of the register that it writes a byte of.
    result = th_x86_select(select, number, th_x86_integer(1, 1), th_x86_integer(1, 0));
  }
  return result;
}

// ---- Selects

th_reg th_x86_blend(th_x86_selector *select, th_reg mask, th_reg yes, th_reg no) {
  enum { XOR = X86_66 | X86_0F | 0xef, AND = X86_66 | X86_0F | 0xdb };
  if (select->code.has_avx512) // vpternlogd
    return X86(&select->code, X86_VECTOR | X86_66 | X86_0F3A | X86_UPDATES | X86_IMMEDIATE | 0x25,
               select->bytes, th_x86_copy(&select->code, mask), yes, no, .immediate = 0xca);
  return th_x86_vector(select, XOR,
                       th_x86_vector(select, AND, mask, th_x86_vector(select, XOR, yes, no)), no);
}

th_x86_number th_x86_select(th_x86_selector *select, th_x86_number condition, th_x86_number yes,
                            th_x86_number no) {
  th_x86_code *code = &select->code;
  yes = th_x86_evaluate(select, yes);
  no = th_x86_evaluate(select, no);
  th_x86_number result = {yes.width, yes.is_float, .extension = yes.extension & no.extension};
  th_reg a = th_x86_reg(select, yes), b = th_x86_reg(select, no);
  const th_x86_origin *comparison = pending(condition);
  if (!select->lane && !yes.is_float) {
    result.reg = th_x86_copy(code, b);
    X86(code, X86_0F | X86_UPDATES | (0x40 + th_x86_test(select, condition)), 8, result.reg,
        .rm = a); // cmov
  } else if (!comparison || !is_on_vectors(select, comparison) ||
             width_of(select, comparison) < yes.width) {
    th_x86_number mask = th_x86_resize(select, condition, th_x86_container(select), true);
    result.reg = th_x86_blend(select, th_x86_reg(select, th_x86_bitcast(select, mask, true)), a, b);
  } else {
    int width = width_of(select, comparison);
    result.extension = width == select->lane ? result.extension : 0;
    result.reg = code->has_avx512 // vpblendm
                     ? X86(code, X86_66 | X86_0F38 | by_size(width, 0x66, 0x64), select->bytes,
                           th_x86_new(code, select->bytes), b, a,
                           .mask = compare_directly(select, comparison))
                     : th_x86_blend(select, mask_of(select, comparison), a, b);
  }
  return result;
}
