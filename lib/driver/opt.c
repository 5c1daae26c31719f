// The tool that runs passes: parse, run the pipeline that the flags spell, print.
#include "driver/opt.h"

#include "tinyhlo/bytecode.h"

#include "ir/dialect.h"
#include "pass/pass.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/registry.h"
#include "tinyhlo/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static const th_flag flags[] = {
    {"pass-pipeline", "TEXT", "Run passes, as in 'builtin.module(inline,func.func(cse))'"},
    {"verify-each", NULL, "Verify after each pass; on unless =false"},
    {"verify-roundtrip", NULL, "Check that the input and the result read back as they print"},
    {"dump-pass-pipeline", NULL, "Show the passes that will run, with all their options"},
    {"mlir-pass-pipeline-crash-reproducer", "FILE", "If a pass fails, save its input and pipeline"},
    {"run-reproducer", NULL, "First run the pipeline that such a file names"},
    {"list-passes", NULL, "List the passes and their options"},
    {"show-dialects", NULL, "List the dialects"},
    {"load-dialect-plugin", "FILE", "Load dialects from a shared library"},
    {"load-pass-plugin", "FILE", "Load passes from a shared library"},
    {"emit-bytecode", NULL, "Write MLIR's bytecode instead of text"},
    {"emit-portable-artifact", NULL, "Write StableHLO's portable bytecode, which jaxlib reads"},
    {"mlir-print-op-generic", NULL, "Print ops in generic form"},
    {"mlir-print-debuginfo", NULL, "Print locations"},
    {"mlir-print-local-scope", NULL, "Print without aliases"},
    {"mlir-elide-elementsattrs-if-larger", "N", "Leave out constants of more than N elements"},
    {"mlir-print-ir-before", "PASSES", "Show the IR before each of these passes"},
    {"mlir-print-ir-before-all", NULL, "Show the IR before every pass"},
    {"mlir-print-ir-after", "PASSES", "Show the IR after each of these passes"},
    {"mlir-print-ir-after-all", NULL, "Show the IR after every pass"},
    {"mlir-print-ir-after-change", NULL, "Show the IR after a pass only if it changed"},
    {"mlir-print-ir-after-failure", NULL, "Show the IR after a pass that fails"},
    {"mlir-print-ir-module-scope", NULL, "Show the whole module, even for a nested pass"},
    {"mlir-timing", NULL, "Report the time of each step"},
    {"mlir-pass-statistics", NULL, "Report what each pass counted"},
    {"mlir-disable-threading", NULL, "Has no effect: passes always run on one thread"},
    {0},
};

// Where to show the IR: on one side of every pass, or of those named.
typedef struct {
  bool is_all;
  th_pass_defs named;
} pass_choice;

typedef struct {
  uint32_t print_flags;
  int64_t elision_limit;
  pass_choice before, after;
} settings;

static const char *or_empty(const char *text) { return text ? text : ""; }

// ---- Plugins

static bool load_plugin(th_tool *tool, const char *path) {
  // Without a slash dlopen would search the system's folders, and not the current one.
  const char *file = strchr(path, '/') ? path : th_context_format(tool->context, "./%s", path);
  void *library = dlopen(file, RTLD_NOW);
  if (!library)
    return th_tool_error(tool, "cannot load the plugin %s", dlerror());
  th_registration *registration;
  void *symbol = dlsym(library, "th_plugin_register");
  if (!symbol)
    return th_tool_error(tool, "the plugin %s does not define th_plugin_register", path);
  memcpy(&registration, &symbol, sizeof registration);
  return registration(tool->context) || th_tool_error(tool, "the plugin %s failed", path);
}

// Plugins bring passes, and so flags, which is why the command line is read twice.
static bool add_pass_flags(th_tool *tool) {
  if (!th_register_cleanup_passes(tool->context) || !th_tool_read_flags(tool, true))
    return false;
  for (int i = 0; i < tool->given.count; i++) {
    th_given_flag given = tool->given.at[i];
    if (strstr(given.known.flag.name, "-plugin") && !load_plugin(tool, given.value))
      return false;
  }
  th_pass_defs passes = th_registered_passes(tool->context);
  for (int i = 0; i < passes.count; i++)
    th_tool_add_flag(tool, (th_flag){passes.at[i]->name, NULL, or_empty(passes.at[i]->summary)},
                     true);
  return true;
}

// ---- Lists

static int compare_passes(const void *a, const void *b) {
  return strcmp((*(const th_pass_def *const *)a)->name, (*(const th_pass_def *const *)b)->name);
}

static int compare_dialects(const void *a, const void *b) {
  return strcmp((*(th_dialect *const *)a)->def->name, (*(th_dialect *const *)b)->def->name);
}

static void *sorted_copy(th_tool *tool, const void *pointers, int count,
                         int (*compare)(const void *, const void *)) {
  void *copy = th_arena_copy(&tool->context->arena, pointers, count * sizeof(void *));
  qsort(copy, count, sizeof(void *), compare);
  return copy;
}

static void list_passes(th_tool *tool) {
  th_pass_defs passes = th_registered_passes(tool->context);
  passes.at = sorted_copy(tool, passes.at, passes.count, compare_passes);
  for (int i = 0; i < passes.count; i++) {
    th_tool_print(tool, "--%-34s  %s\n", passes.at[i]->name, or_empty(passes.at[i]->summary));
    for (const th_pass_option *option = passes.at[i]->options; option && option->name; option++)
      th_tool_print(
          tool, "    %-32s  %s\n",
          th_context_format(tool->context, "%s=%s", option->name, or_empty(option->initial)),
          or_empty(option->summary));
  }
}

static void show_dialects(th_tool *tool) {
  int count = tool->context->dialects.count;
  th_dialect **dialects = sorted_copy(tool, tool->context->dialects.at, count, compare_dialects);
  for (int i = 0; i < count; i++)
    th_tool_print(tool, "%s%s", i ? "," : "Available Dialects: ", dialects[i]->def->name);
  th_tool_print(tool, "\n");
}

// ---- Showing the IR between passes

static bool read_choice(th_tool *tool, const char *flag, const char *flag_for_all,
                        pass_choice *choice) {
  choice->is_all = th_tool_flag(tool, flag_for_all);
  const char *names;
  for (int i = 0; (names = th_tool_flag_at(tool, flag, i)); i++) {
    for (size_t size; *names; names += size + (names[size] == ',')) {
      size = strcspn(names, ",");
      const th_pass_def *def = th_pass_find(tool->context, (th_text){names, size});
      if (!def)
        return false;
      TH_PUSH(&tool->context->arena, &choice->named, def);
    }
  }
  return true;
}

static bool is_chosen(const pass_choice *choice, th_pass *pass) {
  for (int i = 0; i < choice->named.count; i++)
    if (choice->named.at[i] == pass->def)
      return true;
  return choice->is_all && pass->def->run;
}

static bool should_show(th_tool *tool, th_pass_event event, th_pass *pass) {
  settings *options = th_tool_data(tool);
  if (event == TH_PASS_STARTS)
    return is_chosen(&options->before, pass);
  if (event == TH_PASS_FAILED && pass->def->run &&
      th_tool_flag(tool, "mlir-print-ir-after-failure"))
    return true;
  return is_chosen(&options->after, pass) &&
         !(event == TH_PASS_UNCHANGED && th_tool_flag(tool, "mlir-print-ir-after-change"));
}

static void show_ir(void *data, th_pass_event event, th_pass *pass, th_op *op) {
  th_tool *tool = data;
  settings *options = th_tool_data(tool);
  if (!should_show(tool, event, pass))
    return;
  bool has_failed = event == TH_PASS_FAILED;
  fprintf(stderr, "// -----// IR Dump %s %s%s //----- //\n",
          event == TH_PASS_STARTS ? "Before" : "After", pass->def->name,
          has_failed ? " Failed" : "");
  while (th_tool_flag(tool, "mlir-print-ir-module-scope") && th_op_parent(op))
    op = th_op_parent(op);
  th_op_print_elided(op, options->print_flags | (has_failed ? TH_PRINT_GENERIC : 0),
                     options->elision_limit, th_stream_write, stderr);
  fputc('\n', stderr);
}

// ---- The tool

// The passes of `first`, and then those of the flags. NULL if a pipeline is malformed.
static th_pass_manager *create_manager(th_tool *tool, const char *first) {
  th_pass_manager *manager = th_pass_manager_create(tool->context);
  bool verifies_each = true, is_sound = th_pass_manager_add(manager, first);
  for (int i = 0; is_sound && i < tool->given.count; i++) {
    th_given_flag given = tool->given.at[i];
    const char *name = given.known.flag.name, *pipeline = NULL;
    if (given.known.is_pass)
      pipeline = th_context_format(tool->context, "%s{%s}", name, given.value);
    else if (strcmp(name, "pass-pipeline") == 0)
      pipeline = given.value;
    else if (strcmp(name, "verify-each") == 0)
      verifies_each = given.value;
    is_sound = !pipeline || th_pass_manager_add(manager, pipeline);
  }
  if (!is_sound) {
    th_pass_manager_destroy(manager);
    return NULL;
  }
  th_pass_manager_set_verify_each(manager, verifies_each);
  th_pass_manager_set_writer(manager, th_stream_write, stderr);
  th_pass_manager_set_observer(manager, show_ir, tool);
  return manager;
}

static bool start(th_tool *tool) {
  tool->is_finished = th_tool_flag(tool, "list-passes") || th_tool_flag(tool, "show-dialects");
  if (th_tool_flag(tool, "list-passes"))
    list_passes(tool);
  if (th_tool_flag(tool, "show-dialects"))
    show_dialects(tool);

  settings *options = th_tool_data(tool);
  options->print_flags = (th_tool_flag(tool, "mlir-print-op-generic") ? TH_PRINT_GENERIC : 0) |
                         (th_tool_flag(tool, "mlir-print-debuginfo") ? TH_PRINT_LOCATIONS : 0) |
                         (th_tool_flag(tool, "mlir-print-local-scope") ? TH_PRINT_LOCAL_SCOPE : 0);
  th_pass_manager *manager = create_manager(tool, "");
  bool is_valid =
      manager &&
      read_choice(tool, "mlir-print-ir-before", "mlir-print-ir-before-all", &options->before) &&
      read_choice(tool, "mlir-print-ir-after", "mlir-print-ir-after-all", &options->after) &&
      th_tool_flag_int(tool, "mlir-elide-elementsattrs-if-larger", 0, INT64_MAX,
                       &options->elision_limit);
  th_pass_manager_destroy(manager);
  if (th_tool_flag(tool, "mlir-print-ir-after-change") && !options->after.named.count)
    options->after.is_all = true;
  if (!is_valid)
    tool->status = TH_EXIT_USAGE;
  return is_valid;
}

static void print_time(const char *step, double seconds) {
  fprintf(stderr, "%11.3f ms  %s\n", seconds * 1e3, step);
}

static bool run_passes(th_tool *tool, th_pass_manager *manager, th_op *module) {
  if (th_tool_flag(tool, "dump-pass-pipeline")) {
    th_buffer text = th_context_buffer(tool->context);
    th_pipeline_print(manager, true, &text);
    fprintf(stderr, "%s\n", th_buffer_string(&text));
    th_buffer_free(&text);
  }
  bool checks = th_tool_flag(tool, "verify-roundtrip");
  if (checks && !th_opt_verify_roundtrip(module))
    return false;
  const char *path = th_tool_flag(tool, "mlir-pass-pipeline-crash-reproducer");
  return (path ? th_opt_run_with_reproducer(tool, manager, module, path)
               : th_pass_manager_run(manager, module)) &&
         (!checks || !manager->passes.count ||
          (th_op_verify(module) && th_opt_verify_roundtrip(module)));
}

static bool write_module(th_tool *tool, th_op *module) {
  settings *options = th_tool_data(tool);
  if (th_tool_flag(tool, "emit-portable-artifact"))
    return th_op_write_portable_artifact(module, th_output_write, th_tool_output(tool));
  if (th_tool_flag(tool, "emit-bytecode"))
    return th_op_write_bytecode(module, th_output_write, th_tool_output(tool));
  bool succeeded = th_op_print_elided(module, options->print_flags, options->elision_limit,
                                      th_output_write, th_tool_output(tool));
  th_tool_print(tool, "\n");
  return succeeded;
}

static bool process(th_tool *tool) {
  double start_time = th_seconds_now();
  th_op *module = th_tool_parse(tool);
  double parsed_time = th_seconds_now();
  if (!module)
    return false;
  const char *first = th_tool_flag(tool, "run-reproducer") ? th_opt_reproducer_pipeline(tool) : "";
  th_pass_manager *manager = first ? create_manager(tool, first) : NULL;
  if (!manager)
    return false;
  bool succeeded = run_passes(tool, manager, module);
  double ran_time = th_seconds_now();
  succeeded = succeeded && write_module(tool, module);
  double end_time = th_seconds_now();

  if (th_tool_flag(tool, "mlir-pass-statistics")) {
    fputs("... Pass statistics report ...\n", stderr);
    th_pass_manager_print_statistics(manager, th_stream_write, stderr);
  }
  if (th_tool_flag(tool, "mlir-timing")) {
    fputs("... Execution time report ...\n", stderr);
    print_time("Parser", parsed_time - start_time);
    th_pass_manager_print_timing(manager, th_stream_write, stderr);
    print_time("Output", end_time - ran_time);
    print_time("Total", end_time - start_time);
  }
  th_pass_manager_destroy(manager);
  return succeeded;
}

int th_opt_main(int argc, char **argv, th_registration *registration) {
  const char *path = argc ? argv[0] : "opt", *slash = strrchr(path, '/');
  th_tool_def def = {slash ? slash + 1 : path,
                     "Reads MLIR text, runs passes on it, and prints it.",
                     flags,
                     registration,
                     start,
                     process,
                     &(settings){.elision_limit = -1}};
  return th_tool_run(argc, argv, &def, add_pass_flags);
}
