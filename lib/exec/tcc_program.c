// The twin of tcc_library.c for builds that do not link libtcc: it runs the tcc program.
#include "exec/code.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"

bool th_load_with_tcc(th_attr *location, th_c_source *source, th_code *code) {
  static const char *const command[] = {"tcc", "-shared",         "-nostdinc",
                                        "-w",  TH_TCC_DEFINITION, NULL};
  th_buffer object = th_context_buffer(th_attr_context(location));
  bool is_loaded =
      th_build_shared_object(location, command, th_buffer_text(&source->text), &object) &&
      th_load_shared_object(location, th_buffer_text(&object), code);
  th_buffer_free(&object);
  return is_loaded;
}
