// The arith dialect: MLIR's arithmetic on integers, indices and floats. Integers are signless, and
// the op says how to read them.
#ifndef TINYHLO_DIALECTS_ARITH_H
#define TINYHLO_DIALECTS_ARITH_H

#include "dialects/kinds.h"
#include "tinyhlo/builder.h"

enum {
  TH_ARITH_CONSTANT = TH_KINDS_ARITH, // value

  TH_ARITH_ADDI,
  TH_ARITH_SUBI,
  TH_ARITH_MULI,
  TH_ARITH_DIVSI,
  TH_ARITH_DIVUI,
  TH_ARITH_CEILDIVSI,
  TH_ARITH_CEILDIVUI,
  TH_ARITH_FLOORDIVSI,
  TH_ARITH_REMSI,
  TH_ARITH_REMUI,
  TH_ARITH_MINSI,
  TH_ARITH_MINUI,
  TH_ARITH_MAXSI,
  TH_ARITH_MAXUI,
  TH_ARITH_ANDI,
  TH_ARITH_ORI,
  TH_ARITH_XORI,
  TH_ARITH_SHLI,
  TH_ARITH_SHRSI,
  TH_ARITH_SHRUI,
  TH_ARITH_ADDUI_EXTENDED, // yields the sum and the carry
  TH_ARITH_MULSI_EXTENDED, // these two yield the low half and the high half
  TH_ARITH_MULUI_EXTENDED,

  TH_ARITH_NEGF,
  TH_ARITH_ADDF,
  TH_ARITH_SUBF,
  TH_ARITH_MULF,
  TH_ARITH_DIVF,
  TH_ARITH_REMF,     // C's fmod
  TH_ARITH_MINIMUMF, // these two yield NaN if either operand is, and put -0 below 0
  TH_ARITH_MAXIMUMF,
  TH_ARITH_MINNUMF, // these two pass over a NaN
  TH_ARITH_MAXNUMF,

  TH_ARITH_CMPI, // predicate
  TH_ARITH_CMPF, // predicate
  TH_ARITH_SELECT,

  TH_ARITH_EXTSI,
  TH_ARITH_EXTUI,
  TH_ARITH_TRUNCI,
  TH_ARITH_EXTF,
  TH_ARITH_TRUNCF, // optionally roundingmode
  TH_ARITH_SITOFP,
  TH_ARITH_UITOFP,
  TH_ARITH_FPTOSI,
  TH_ARITH_FPTOUI,
  TH_ARITH_INDEX_CAST,
  TH_ARITH_INDEX_CASTUI,
  TH_ARITH_BITCAST,
};

// The values of the attribute `predicate`.
typedef enum {
  TH_CMPI_EQ,
  TH_CMPI_NE,
  TH_CMPI_SLT,
  TH_CMPI_SLE,
  TH_CMPI_SGT,
  TH_CMPI_SGE,
  TH_CMPI_ULT,
  TH_CMPI_ULE,
  TH_CMPI_UGT,
  TH_CMPI_UGE,
} th_cmpi_predicate;

// With a NaN the ordered ones are false and the unordered ones true.
typedef enum {
  TH_CMPF_FALSE,
  TH_CMPF_OEQ,
  TH_CMPF_OGT,
  TH_CMPF_OGE,
  TH_CMPF_OLT,
  TH_CMPF_OLE,
  TH_CMPF_ONE,
  TH_CMPF_ORD,
  TH_CMPF_UEQ,
  TH_CMPF_UGT,
  TH_CMPF_UGE,
  TH_CMPF_ULT,
  TH_CMPF_ULE,
  TH_CMPF_UNE,
  TH_CMPF_UNO,
  TH_CMPF_TRUE,
} th_cmpf_predicate;

extern const th_dialect_def th_arith_dialect;

// ---- Builders. Those of the standard dialects state their result types, and neither fold nor
// verify. Their operands must not be NULL.

// `value` has a type.
th_value *th_arith_constant(th_builder *builder, th_attr *value);
// The `create_constant` hook of all the standard dialects.
th_value *th_arith_create_constant(th_builder *builder, th_attr *constant, th_type *type);
th_value *th_arith_index(th_builder *builder, int64_t value);

// An op of arith or math whose result has the type of its first operand.
th_value *th_arith_unary(th_builder *builder, int kind, th_value *operand);
th_value *th_arith_binary(th_builder *builder, int kind, th_value *lhs, th_value *rhs);
th_value *th_arith_cast(th_builder *builder, int kind, th_value *operand, th_type *type);
th_value *th_arith_cmpi(th_builder *builder, th_cmpi_predicate predicate, th_value *lhs,
                        th_value *rhs);
th_value *th_arith_cmpf(th_builder *builder, th_cmpf_predicate predicate, th_value *lhs,
                        th_value *rhs);
th_value *th_arith_select(th_builder *builder, th_value *condition, th_value *if_true,
                          th_value *if_false);

// ---- Accessors

// Of a cmpi or a cmpf.
int th_arith_predicate(th_op *compare);
// Whether `value` is a scalar integer or index constant, which it stores as th_attr_integer would.
bool th_arith_match_int(th_value *value, int64_t *constant);

#endif
