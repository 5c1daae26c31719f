// The index dialect: arithmetic on indices whose width the target has yet to choose. Nearly every
// op means what one of arith means on the type index, and these accessors say which.
#ifndef TINYHLO_DIALECTS_INDEX_H
#define TINYHLO_DIALECTS_INDEX_H

#include "dialects/arith/arith.h"

enum {
  TH_INDEX_CONSTANT = TH_KINDS_INDEX, // value
  TH_INDEX_BOOL_CONSTANT,             // value
  TH_INDEX_SIZEOF,                    // the bits in an index
  TH_INDEX_CMP,                       // pred
  TH_INDEX_CASTS,                     // these two also take signed and unsigned integer types
  TH_INDEX_CASTU,

  TH_INDEX_ADD,
  TH_INDEX_SUB,
  TH_INDEX_MUL,
  TH_INDEX_DIVS,
  TH_INDEX_DIVU,
  TH_INDEX_CEILDIVS,
  TH_INDEX_CEILDIVU,
  TH_INDEX_FLOORDIVS,
  TH_INDEX_REMS,
  TH_INDEX_REMU,
  TH_INDEX_MINS,
  TH_INDEX_MINU,
  TH_INDEX_MAXS,
  TH_INDEX_MAXU,
  TH_INDEX_AND,
  TH_INDEX_OR,
  TH_INDEX_XOR,
  TH_INDEX_SHL,
  TH_INDEX_SHRS,
  TH_INDEX_SHRU,
};

extern const th_dialect_def th_index_dialect;

// The kind of the arith op that means the same as an index op of this kind; 0 for index.sizeof.
int th_index_arith_kind(int kind);
th_cmpi_predicate th_index_predicate(th_op *cmp);

#endif
