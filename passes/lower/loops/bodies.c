// The body of a reduction, a scatter or the like, inside the scalar loops that repeat it.
#include "dialects/hlo/hlo.h"
#include "lower/loops/lowering.h"

th_scalar th_promote(th_lowering *lowering, th_block *body, int index, th_type *from,
                     th_scalar scalar) {
  return th_scalar_convert(lowering, scalar, from, th_value_element(body->arguments.at[index]));
}

bool th_body_is_elementwise(th_block *body) {
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (!th_hlo_is_elementwise(op) && th_op_kind(op) != TH_HLO_CONSTANT)
      return false;
  return true;
}

bool th_combine(th_lowering *lowering, th_block *body, th_scalar *sums, const th_scalar *terms) {
  int count = body->arguments.count / 2;
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, 2 * count);
  memcpy(arguments, sums, sizeof *sums * count);
  memcpy(arguments + count, terms, sizeof *terms * count);
  return th_lower_scalar_body(lowering, body, arguments, sums);
}

th_values th_scalars_values(th_lowering *lowering, const th_scalar *scalars, int count) {
  th_value **values = TH_NEW_ARRAY(lowering->arena, th_value *, 2 * count);
  int used = 0;
  for (int i = 0; i < count; i++) {
    values[used++] = scalars[i].real;
    if (scalars[i].imag)
      values[used++] = scalars[i].imag;
  }
  return (th_values){values, used};
}

th_scalar *th_values_scalars(th_lowering *lowering, th_values values, const th_scalar *like,
                             int count) {
  th_scalar *scalars = TH_NEW_ARRAY(lowering->arena, th_scalar, count);
  for (int i = 0, used = 0; i < count; i++) {
    scalars[i].real = values.at[used++];
    scalars[i].imag = like[i].imag ? values.at[used++] : NULL;
  }
  return scalars;
}
