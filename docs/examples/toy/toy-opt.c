// A tinyhlo-opt that also knows the toy dialect.
#include "toy.h"

static bool register_everything(th_context *context) {
  return th_register_all(context) && th_dialect_register(context, &toy_dialect) &&
         th_pass_register(context, &toy_to_hlo_pass);
}

int main(int argc, char **argv) { return th_opt_main(argc, argv, register_everything); }
