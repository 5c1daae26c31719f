// Older versions of jaxlib never ask a plugin for an executable's shardings. They ask for its
// optimised program, turn that into XLA's HLO, and read two attributes there. Without those, they
// take each tile for the whole.
#include "plugin.h"

#include <stdio.h>
#include <stdlib.h>

static void write_string(FILE *out, th_text bytes) {
  fputc('"', out);
  for (size_t i = 0; i < bytes.size; i++)
    fprintf(out, "\\%02X", (unsigned char)bytes.at[i]);
  fputc('"', out);
}

static void write_types(FILE *out, th_types types, bool are_named) {
  for (int i = 0; i < types.count; i++) {
    fputs(i ? ", " : "", out);
    if (are_named)
      fprintf(out, "%%a%d: ", i);
    fputs(th_type_str(types.at[i]), out);
  }
}

static void write_function(FILE *out, th_type *type) {
  th_types results = th_type_results(type);
  fputs("func.func @main(", out);
  write_types(out, th_type_inputs(type), true);
  fputs(") -> (", out);
  write_types(out, results, false);
  fputs(") {\n", out);
  for (int i = 0; i < results.count; i++)
    fprintf(out, "%%r%d = stablehlo.custom_call @tinyhlo() : () -> %s\n", i,
            th_type_str(results.at[i]));
  fputs("return", out);
  for (int i = 0; i < results.count; i++)
    fprintf(out, "%s %%r%d", i ? "," : "", i);
  fputs(results.count ? " : " : "", out);
  write_types(out, results, false);
  fputs("\n}", out);
}

th_text pjrt_write_outline(pjrt_executable *executable, th_op *entry) {
  const pjrt_signature *arguments = &executable->arguments;
  th_text results = pjrt_write_shardings(executable, &executable->results);
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    longjmp(*executable->on_exhaustion, 1);
  fputs("module attributes {mhlo.spmd_parameters_shardings = [", out);
  for (size_t i = 0; i < arguments->count; i++) {
    fputs(i ? ", " : "", out);
    write_string(out, (th_text){arguments->shardings[i], arguments->sharding_sizes[i]});
  }
  fputs("]", out);
  if (executable->results.count) {
    fputs(", mhlo.spmd_output_sharding = ", out);
    write_string(out, results);
  }
  fputs("} {\n", out);
  write_function(out, th_func_type(entry));
  fputs("}\n", out);
  bool failed = ferror(out);
  failed |= fclose(out) != 0;
  pjrt_on_release(executable, free, text);
  if (failed)
    longjmp(*executable->on_exhaustion, 1);
  return (th_text){text, size};
}
