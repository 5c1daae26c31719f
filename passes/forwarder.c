#include "forwarder.h"

#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/func.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

th_op *th_create_forwarder(th_op *function, th_attr *location) {
  th_type *type = th_func_type(function);
  th_builder *builder = th_builder_create(th_op_context(function));
  th_builder_set_loc(builder, location);
  th_op *forwarder = th_func_create(builder, th_op_parent(function),
                                    th_attr_string(th_symbol_unique_name(function, "forward")),
                                    th_type_inputs(type));
  th_op_set_attr(forwarder, "arg_attrs", th_op_attr(function, "arg_attrs"));
  th_attr *callee = th_attr_get_symbol_ref(TH_ATTRS(th_symbol_name(function)));
  th_op *call = TH_BUILD_OP(
      builder, .kind = TH_FUNC_CALL, .operands = th_block_arguments(th_op_body(forwarder, 0)),
      .results = th_type_results(type), .attrs = TH_NAMED_ATTRS(th_named("callee", callee)));
  th_func_return(builder, th_op_results(call));
  th_builder_destroy(builder);
  return forwarder;
}
