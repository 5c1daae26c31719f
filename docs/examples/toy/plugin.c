// Brings the toy dialect and its pass into the tinyhlo-opt that loads this.
#include "toy.h"

bool th_plugin_register(th_context *context) {
  return th_dialect_register(context, &toy_dialect) && th_pass_register(context, &toy_to_hlo_pass);
}
