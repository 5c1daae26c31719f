// An op on numbers becomes instructions if it has any, and else a call of its kernel.
#include "dialects/func/func.h"
#include "x86/selector.h"

static th_x86_number call_kernel(th_x86_selector *select, th_op *op, const th_rt_kernel *kernel,
                                 const th_x86_number *operands) {
  static const th_reg registers[] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
  enum { IN_REGISTERS = TH_COUNT(registers), ON_STACK = X86_MOST_ARGUMENTS - IN_REGISTERS };
  th_x86_code *code = &select->code;
  int hidden = th_rt_hidden_count(kernel), integers = 0, float_count = 0;
  if (hidden > 1 && kernel->parameters[1].kind != TH_RT_IS_SITE)
    return X86_FAILURE;
  // All integers go through the stack, since their registers may hold each other's values.
  th_reg floats[3];
  for (int i = -hidden; i < op->operand_count; i++) {
    th_x86_number argument =
        i >= 0 ? operands[i]
        : i == -hidden
            ? (th_x86_number){64, .reg = select->env}
            : th_x86_integer(64, (uint64_t)select->host->site_of(select->host->data, op));
    if (argument.is_float) {
      floats[float_count++] = th_x86_reg(select, argument);
      continue;
    }
    int place = integers < IN_REGISTERS ? ON_STACK + integers : integers - IN_REGISTERS;
    th_x86_store(select, (th_x86_number){64, .reg = th_x86_reg(select, argument)},
                 (th_x86_address){X86_RSP, .offset = 8 * place});
    integers++;
  }
  for (int i = 0; i < float_count; i++)
    th_x86_move(code, X86_XMM0 + i, floats[i]);
  for (int i = 0; i < integers && i < IN_REGISTERS; i++)
    X86(code, 0x8b, 8, registers[i], .address = {X86_RSP, .offset = 8 * (ON_STACK + i)});
  X86(code, X86_CALL, 4,
      .rm =
          th_x86_reg(select, th_x86_integer(64, (uintptr_t)kernel->addresses[select->host->isa])));
  th_x86_number result =
      op->result_count ? th_x86_number_like(op->results[0]->type) : th_x86_integer(1, 0);
  if (op->result_count)
    result.reg = th_x86_copy(code, result.is_float ? X86_XMM0 : X86_RAX);
  return result;
}

th_x86_number th_x86_compute(th_x86_selector *select, th_op *op, const th_x86_number *operands) {
  int kind = th_op_kind(op);
  th_x86_number like = op->result_count ? th_x86_number_like(op->results[0]->type) : X86_FAILURE;
  if (kind == TH_ARITH_CMPI || kind == TH_ARITH_CMPF)
    return th_x86_compare(select, th_arith_predicate(op), operands[0], operands[1]);
  if (kind == TH_ARITH_SELECT)
    return th_x86_select(select, operands[0], operands[1], operands[2]);
  if (kind == TH_ARITH_BITCAST)
    return th_x86_bitcast(select, operands[0], like.is_float);
  th_x86_number result = X86_FAILURE;
  if (kind != TH_FUNC_CALL)
    result = (like.is_float || operands[0].is_float ? th_x86_float_op
                                                    : th_x86_integer_op)(select, op, operands);
  const th_rt_kernel *kernel =
      result.width ? NULL : select->host->kernel_of(select->host->data, op);
  if (kernel && op->result_count)
    result = th_x86_convert_half(select, kernel, operands[0]);
  return result.width || !kernel || select->lane ? result
                                                 : call_kernel(select, op, kernel, operands);
}

th_block *th_x86_callee(th_op *call) {
  return th_op_body(th_symbol_lookup(call, th_op_attr(call, "callee")), 0);
}
