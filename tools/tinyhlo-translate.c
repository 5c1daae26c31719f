// tinyhlo-translate: turns a module into C, or lists the XLA shapes of its functions.
#include "tinyhlo/tinyhlo.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const th_flag flags[] = {
    {"emit-c", NULL, "Write C, after lowering the input to loops if need be"},
    {"emit-shapes", NULL, "Write the XLA shapes of each function's arguments and results"},
    {"entry", "NAME", "Start from this function, not main or the only public one"},
    {"shape", "N:SIZES", "Give argument N, counting from 0, a shape, as in 0:8x128"},
    {"no-fold", NULL, "Evaluate nothing at compile time but what decides a shape"},
    {"standalone", NULL, "Carry the kernels along, and write NAME.h beside -o NAME.c"},
    {"main", NULL, "Add a main() that reads and writes .npy files to standalone C"},
    {"prefix", "NAME", "Start the names that standalone C exports with NAME, not model"},
    {0},
};

// Moves `*text` past a number that is at least 0.
static bool read_number(const char **text, int64_t *number) {
  char *end;
  errno = 0;
  *number = strtoll(*text, &end, 10);
  bool is_valid = **text >= '0' && **text <= '9' && !errno;
  *text = end;
  return is_valid;
}

static bool read_shape(th_options *options, const char *text) {
  int64_t index, sizes[TH_MAX_RANK];
  int rank = 0;
  if (!read_number(&text, &index) || index > INT32_MAX || *text++ != ':')
    return false;
  while (*text)
    if (rank == TH_MAX_RANK || (rank && *text++ != 'x') || !read_number(&text, &sizes[rank++]))
      return false;
  th_options_set_argument_shape(options, (int)index, (th_ints){sizes, rank});
  return true;
}

static bool check_needs(th_tool *tool, const char *flag, const char *needed) {
  return !th_tool_flag(tool, flag) || th_tool_flag(tool, needed) ||
         th_tool_usage_error(tool, "--%s needs --%s", flag, needed);
}

static bool read_options(th_tool *tool) {
  if (!th_tool_flag(tool, "emit-c") == !th_tool_flag(tool, "emit-shapes"))
    return th_tool_usage_error(tool, "give either --emit-c or --emit-shapes");
  if (!check_needs(tool, "entry", "emit-c") || !check_needs(tool, "shape", "emit-c") ||
      !check_needs(tool, "standalone", "emit-c") || !check_needs(tool, "main", "standalone") ||
      !check_needs(tool, "prefix", "standalone"))
    return false;
  if (th_tool_flag(tool, "standalone") && th_tool_flag(tool, "split-input-file"))
    return th_tool_usage_error(tool, "--standalone takes one module, not --split-input-file");

  th_options *options = *(th_options **)th_tool_data(tool) =
      th_options_create(th_tool_context(tool));
  th_options_set_entry(options, th_tool_flag(tool, "entry"));
  th_options_set_fold(options, !th_tool_flag(tool, "no-fold"));
  th_options_set_main(options, th_tool_flag(tool, "main"));
  th_options_set_prefix(options, th_tool_flag(tool, "prefix"));
  for (int i = 0; th_tool_flag_at(tool, "shape", i); i++)
    if (!read_shape(options, th_tool_flag_at(tool, "shape", i)))
      return th_tool_usage_error(tool, "--shape takes a form such as 0:8x128, not '%s'",
                                 th_tool_flag_at(tool, "shape", i));
  return true;
}

static void write_if_open(void *output, const char *text, size_t size) {
  if (output)
    th_output_write(output, text, size);
}

// The source repeats its header, so it is of use without one, as on standard output.
static bool emit_standalone(th_tool *tool, th_op *module, const th_options *options) {
  const char *path = th_tool_flag(tool, "o"), *suffix = path ? strrchr(path, '.') : NULL;
  th_output *header = NULL;
  if (suffix && strcmp(suffix, ".c") == 0) {
    header = th_tool_create_output(
        tool, th_context_format(th_tool_context(tool), "%.*s.h", (int)(suffix - path), path));
    if (!header)
      return false;
  }
  return th_emit_standalone(module, options, write_if_open, th_tool_output(tool), header);
}

static bool process(th_tool *tool) {
  const th_options *options = *(th_options **)th_tool_data(tool);
  th_op *module = th_tool_parse(tool);
  if (!module)
    return false;
  if (th_tool_flag(tool, "emit-shapes"))
    return th_emit_shapes(module, th_output_write, th_tool_output(tool));
  if (th_tool_flag(tool, "standalone"))
    return emit_standalone(tool, module, options);
  return th_emit_c(module, options, th_output_write, th_tool_output(tool));
}

int main(int argc, char **argv) {
  th_options *options = NULL;
  th_tool_def def = {"tinyhlo-translate",
                     "Turns a module into C, or lists its XLA shapes.",
                     flags,
                     th_register_compiler,
                     read_options,
                     process,
                     (void *)&options};
  return th_tool_main(argc, argv, &def);
}
