// Modules and functions: the builtin and func dialects, which every context has.
//
//   th_op *module = th_module_create(context);
//   th_op *twice = th_func_create(builder, module, "twice", TH_TYPES(type));
//   th_value *x = th_func_argument(twice, 0);
//   th_func_return(builder, TH_VALUES(th_hlo_binary(builder, TH_HLO_ADD, x, x)));
#ifndef TINYHLO_FUNC_H
#define TINYHLO_FUNC_H

#include "dialect.h"

TH_BEGIN_API

enum {
  TH_BUILTIN_MODULE = TH_KINDS_BUILTIN,
  TH_BUILTIN_UNREALIZED_CONVERSION_CAST,
};

enum {
  // sym_name, function_type, and optionally sym_visibility, arg_attrs and res_attrs. The region of
  // a declaration is empty.
  TH_FUNC_FUNC = TH_KINDS_FUNC,
  TH_FUNC_RETURN,
  TH_FUNC_CALL,          // callee
  TH_FUNC_CONSTANT,      // value, the function that its result stands for
  TH_FUNC_CALL_INDIRECT, // calls its first operand with the others
};

th_op *th_module_create(th_context *context);

// Adds a public function at the end of `module`, and moves the builder into its body.
th_op *th_func_create(th_builder *builder, th_op *module, const char *name, th_types arguments);
// Ends the function that the builder is in, which takes its result types from `values`. Fails if
// one of them is NULL.
th_op *th_func_return(th_builder *builder, th_values values);
// Sets one of an argument's attributes, such as `tf.aliasing_output`. NULL removes it.
void th_func_set_argument_attr(th_op *function, int index, const char *name, th_attr *value);

// These accept any op with the trait TH_FUNCTION.
th_value *th_func_argument(th_op *function, int index);
th_type *th_func_type(th_op *function);
void th_func_set_type(th_op *function, th_type *type);

TH_END_API

#endif
