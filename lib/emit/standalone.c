// A standalone source file is its header, the parts of the runtime that it uses, the program, and
// one exported function that sets up the th_rt_env and calls the entry point.
#include "emit/standalone.h"

#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "emit/runtime_text.h"
#include "ir/context.h"
#include "ir/op.h"
#include "runtime/lapack.h"
#include "support/hash.h"
#include "tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"
#include "tinyhlo/type.h"

typedef TH_VECTOR(th_attr *) string_list;

typedef struct {
  th_context *context;
  const th_call_signature *signature;
  const th_standalone_form *form;
  const char *weights_heading; // or NULL if there is no such file
  th_c_source program;
  string_list custom_calls, lapack_calls; // the names of their targets
  th_buffer out;
} standalone;

// Adds `text` with the prefix for each `$`, and the prefix in capitals for each `@`.
static void add(standalone *file, const char *text) {
  for (; *text; text++) {
    if (*text != '$' && *text != '@') {
      th_buffer_add_char(&file->out, *text);
      continue;
    }
    for (const char *at = file->form->prefix; *at; at++)
      th_buffer_add_char(&file->out, *text == '@' && *at >= 'a' ? (char)(*at - 'a' + 'A') : *at);
  }
}

#define ADD_FORMAT(file, ...) add(file, th_context_format((file)->context, __VA_ARGS__))

static bool calls_kernel(const standalone *file, const th_rt_kernel *kernel) {
  for (int i = 0; i < file->program.kernels.count; i++)
    if (file->program.kernels.at[i] == kernel)
      return true;
  return false;
}

// Without an encoding, which could hold any text.
static const char *plain_type(th_type *type) {
  return th_type_str(th_type_with_shape(type, th_type_shape(type)));
}

// ---- Custom calls

// The name in the th_rt_call_descriptor that a call passes first, or NULL.
static th_attr *target_of(th_op *call) {
  th_op *op = call;
  while (op && th_op_kind(op) != TH_MEMREF_GET_GLOBAL)
    op = th_op_operands(op).count ? th_value_op(th_op_operand(op, 0)) : NULL;
  th_op *global = op ? th_symbol_lookup(op, th_op_attr(op, "name")) : NULL;
  th_attr *data = global ? th_op_attr(global, "initial_value") : NULL;
  size_t start = offsetof(th_rt_call_descriptor, text);
  if (!th_attr_is(data, TH_ATTR_DENSE) || th_attr_data(data).size <= start)
    return NULL;
  return th_attr_get_string(th_op_context(call), th_attr_data(data).at + start);
}

static void add_once(standalone *file, string_list *list, th_attr *name) {
  for (int i = 0; i < list->count; i++)
    if (list->at[i] == name)
      return;
  TH_PUSH(&file->context->arena, list, name);
}

static string_list find_targets(standalone *file, th_op *module, const th_rt_kernel *kernel) {
  string_list targets = {0};
  if (!calls_kernel(file, kernel))
    return targets;
  th_attr *callee =
      th_attr_get_symbol_ref(TH_ATTRS(th_attr_get_string(file->context, kernel->name)));
  TH_EACH_NESTED_OP (op, module) {
    th_attr *target =
        th_op_kind(op) == TH_FUNC_CALL && th_op_attr(op, "callee") == callee ? target_of(op) : NULL;
    if (target)
      add_once(file, &targets, target);
  }
  return targets;
}

static const char custom_call_declarations[] =
    "typedef struct {\n"
    "  char element[16]; // \"f32\", \"ui8\", \"complex<f64>\"\n"
    "  int64_t rank;\n"
    "  int64_t sizes[32];\n"
    "} $_buffer_type;\n"
    "\n"
    "typedef struct {\n"
    "  void *data;\n"
    "  const $_buffer_type *type;\n"
    "} $_buffer;\n"
    "\n"
    "// You define this. It returns NULL, or why it failed. `config` is a backend_config that is "
    "a\n"
    "// string. `options` has the name and the value of each entry of one that is a dictionary, "
    "each\n"
    "// followed by a zero, up to an empty name. `buffers` are the operands and then the results.\n"
    "const char *$_custom_call(const char *target, const char *config, size_t config_size,\n"
    "    const char *options, const $_buffer *buffers, int operand_count, int result_count);\n\n";

static const char custom_call_adapter[] =
    "\nstatic const char *call_target(const th_rt_call *call) {\n"
    "  const th_rt_call_descriptor *descriptor = call->descriptor;\n"
    "  const char *config = th_rt_call_config(descriptor);\n"
    "  return $_custom_call(descriptor->text, config, (size_t)descriptor->config_size,\n"
    "      config + descriptor->config_size + 1, (const void *)call->operands,\n"
    "      (int)descriptor->operand_count, (int)descriptor->result_count);\n"
    "}\n\n"
    "static const th_rt_target call_targets[] = {\n";

static void add_targets(standalone *file) {
  add(file, custom_call_adapter);
  for (int i = 0; i < file->custom_calls.count; i++) {
    add(file, "  {");
    th_add_c_string(&file->out, th_attr_text(file->custom_calls.at[i]));
    if (i + 1 < file->custom_calls.count)
      ADD_FORMAT(file, ", call_target, NULL, &call_targets[%d]},\n", i + 1);
    else
      add(file, ", call_target, NULL, NULL},\n};\n");
  }
}

// ---- The file of weights

// The hash tells the file from that of any other build.
static const char *write_weights(const standalone *file) {
  static const char zeros[TH_WEIGHTS_ALIGNMENT];
  const th_standalone_form *form = file->form;
  const th_text *weights = file->program.weights.at;
  uint64_t hash = 0;
  for (int i = 0; i < file->program.weights.count; i++)
    hash = th_hash_bytes(hash, weights[i].at, weights[i].size);
  const char *heading = th_context_format(
      file->context, "// Generated by tinyhlo. Weights %016llx\n", (unsigned long long)hash);
  for (int i = -1; i < file->program.weights.count; i++) {
    th_text bytes = i < 0 ? (th_text){heading, strlen(heading)} : weights[i];
    form->writer(form->weights, bytes.at, bytes.size);
    form->writer(form->weights, zeros, -bytes.size % TH_WEIGHTS_ALIGNMENT);
  }
  return heading;
}

static void declare_weights(standalone *file) {
  ADD_FORMAT(file, "#define @_WEIGHTS_SIZE %zu\n\n",
             TH_WEIGHTS_ALIGNMENT + file->program.weights_size);
  add(file, "// One of these must come before the first call. Each returns NULL, or why it failed. "
            "The first\n"
            "// maps the file of weights. The second takes its bytes, aligned to 64, and does not "
            "copy them.\n"
            "const char *$_open_weights(const char *path);\n"
            "const char *$_use_weights(const void *bytes, size_t size);\n\n");
}

static void define_weights(standalone *file) {
  add(file, "\nstatic const char weights_heading[] = ");
  th_add_c_string(&file->out, (th_text){file->weights_heading, strlen(file->weights_heading)});
  add(file, ";\n\n"
            "const char *$_open_weights(const char *path) {\n"
            "  return th_rt_open_weights(path, weights_heading, @_WEIGHTS_SIZE);\n"
            "}\n\n"
            "const char *$_use_weights(const void *bytes, size_t size) {\n"
            "  return th_rt_use_weights(bytes, size, weights_heading, @_WEIGHTS_SIZE);\n"
            "}\n");
}

// ---- The header

static void add_names(standalone *file, const char *heading, string_list names) {
  if (!names.count)
    return;
  add(file, heading);
  for (int i = 0; i < names.count; i++) {
    add(file, i ? ", " : " ");
    th_add_c_string(&file->out, th_attr_text(names.at[i]));
  }
  add(file, "\n\n");
}

static void add_sizes(standalone *file, const char *role, th_types types, const int *donors) {
  ADD_FORMAT(file, "#define @_%s_COUNT %d\n", role, types.count);
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    ADD_FORMAT(file, "#define @_%s%d_SIZE %lld // %s", role, i,
               (long long)th_type_count(type) * th_type_size(th_type_element(type)),
               plain_type(type));
    if (donors && donors[i] >= 0)
      ADD_FORMAT(file, ", which may be the buffer of argument %d", donors[i]);
    add(file, "\n");
  }
}

static void add_header(standalone *file) {
  add(file, "// Generated by tinyhlo.\n"
            "#ifndef @_TINYHLO_H\n#define @_TINYHLO_H\n\n"
            "#include <stddef.h>\n#include <stdint.h>\n\n"
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
            "// Sizes are in bytes.\n");
  add_sizes(file, "ARGUMENT", file->signature->arguments, NULL);
  add_sizes(file, "RESULT", file->signature->results, file->signature->donors);
  ADD_FORMAT(file, "#define @_WORKSPACE_SIZE %lld\n#define @_WORKSPACE_ALIGNMENT 64\n\n",
             (long long)th_max(file->signature->workspace_size, 1));
  add(file,
      "// Zero it before the first call.\n"
      "typedef struct {\n"
      "  uint64_t seed, calls; // decide what random ops yield\n"
      "  char error[512];      // says where and why the latest call failed\n"
      "  // Set this, from any thread or signal handler, to make the running call fail soon, or\n"
      "  // else the next one. That call clears it.\n"
      "  volatile int cancel;\n");
  if (file->program.globals_size)
    ADD_FORMAT(file, "  uint64_t globals[%lld]; // the program's mutable globals\n",
               (long long)(file->program.globals_size + 7) / 8);
  add(file, "} $_state;\n\n"
            "// Returns 0, or 1 if the call fails. Buffers are row-major and aligned for their "
            "elements,\n"
            "// and a result overlaps no other. Threads may call at once, each with a workspace "
            "and a state\n"
            "// of its own. ");
  add(file, file->program.globals_size ? "The call fails if `state` is NULL.\n"
                                       : "`state` may be NULL.\n");
  add(file, "int $_call(void *const *arguments, void *const *results, void *workspace, $_state "
            "*state);\n\n");
  if (file->weights_heading)
    declare_weights(file);
  add_names(file, "// These need LAPACK: link with -llapack -lblas.\n#define @_LAPACK_CALLS",
            file->lapack_calls);
  add_names(file, "// The targets that $_custom_call must serve.\n#define @_CUSTOM_CALLS",
            file->custom_calls);
  add(file, file->custom_calls.count ? custom_call_declarations : "");
  add(file, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}

// ---- The source

static void add_sites(standalone *file) {
  add(file, "\nstatic const char *const site_places[] = {\n  \"\",\n");
  for (int i = 0; i < file->program.sites.count; i++) {
    th_position at = th_loc_position(file->program.sites.at[i].location);
    const char *place =
        at.file ? th_context_format(file->context, "%s:%d:%d: ", th_attr_string(at.file), at.line,
                                    at.column)
                : "";
    add(file, "  ");
    th_add_c_string(&file->out, (th_text){place, strlen(place)});
    add(file, ",\n");
  }
  add(file, "};\n");
}

static void add_call(standalone *file) {
  add_sites(file);
  if (file->custom_calls.count)
    add_targets(file);
  if (file->weights_heading)
    define_weights(file);
  add(file, "\nint $_call(void *const *arguments, void *const *results, void *workspace, $_state "
            "*state) {\n");
  if (file->weights_heading)
    add(file, "  if (!th_rt_weights) {\n"
              "    if (state)\n"
              "      strcpy(state->error, \"the weights have not been opened\");\n"
              "    return 1;\n"
              "  }\n");
  add(file, "  th_rt_state run;\n"
            "  memset(&run, 0, sizeof run);\n"
            "  volatile int stop = 0;\n"
            "  th_rt_use_openmp(&run.env);\n"
            "  run.env.seed = state ? state->seed : 0;\n"
            "  run.env.calls_made = state ? state->calls++ : 0;\n");
  if (file->program.globals_size)
    add(file,
        "  if (!state)\n    return 1;\n  run.env.globals = (unsigned char *)state->globals;\n");
  add(file, file->custom_calls.count ? "  run.env.targets = call_targets;\n" : "");
  add(file, "  th_rt_begin_call(&run.env, state ? &state->cancel : &stop);\n"
            "  " TH_ENTRY_SYMBOL "(&run, arguments, results, workspace);\n"
            "  int has_failed = !th_rt_end_call(&run.env);\n");
  if (calls_kernel(file, TH_RT_ROW(allocate)) || calls_kernel(file, TH_RT_ROW(allocate_in_scope)))
    add(file, "  th_rt_release_all(&run);\n");
  add(file, "  if (state) {\n"
            "    size_t length = strlen(site_places[run.env.failed_site]);\n"
            "    size_t kept = length < 255 ? length : 255;\n"
            "    memcpy(state->error, site_places[run.env.failed_site] + length - kept, kept);\n"
            "    run.env.failure[sizeof state->error - 1 - kept] = 0;\n"
            "    strcpy(state->error + kept, run.env.failure);\n"
            "  }\n"
            "  return has_failed;\n"
            "}\n");
}

static void add_arrays(standalone *file, th_types types) {
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i], *element = th_type_element(type);
    ADD_FORMAT(file, "  {\"%s\", '%c', %d, %d, %d, {", plain_type(type), th_npy_kind(element),
               th_type_size(element), th_type_width(element), th_type_rank(type));
    for (int d = 0; d < th_type_rank(type); d++)
      ADD_FORMAT(file, "%lld, ", (long long)th_type_dim(type, d));
    add(file, th_type_rank(type) ? "}},\n" : "0}},\n");
  }
}

static void add_main(standalone *file) {
  add(file, "\nstatic const th_rt_npy_array main_arrays[] = {\n");
  add_arrays(file, file->signature->arguments);
  add_arrays(file, file->signature->results);
  add(file,
      "  {NULL, 0, 0, 0, 0, {0}},\n"
      "};\n\n"
      "static const char *call_from_main(void *const *buffers, void *workspace, uint64_t seed) {\n"
      "  static $_state state;\n"
      "  state.seed = seed;\n"
      "  return $_call(buffers, buffers + @_ARGUMENT_COUNT, workspace, &state) ? state.error : "
      "NULL;\n"
      "}\n\n"
      "int main(int argc, char **argv) {\n"
      "  th_rt_npy_program program = {main_arrays, @_ARGUMENT_COUNT, @_RESULT_COUNT,\n"
      "                               @_WORKSPACE_SIZE, call_from_main, ");
  const char *name = file->form->weights_name;
  if (name)
    th_add_c_string(&file->out, (th_text){name, strlen(name)});
  add(file, name ? ", $_open_weights};\n" : "NULL, NULL};\n");
  add(file, "  return th_rt_npy_main(argc, argv, &program);\n"
            "}\n");
}

static bool is_good_prefix(const char *prefix) {
  static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  return prefix[0] >= 'A' && prefix[0] != '_' && !prefix[strspn(prefix, allowed)] &&
         strncmp(prefix, "th_rt", strlen("th_rt")) != 0;
}

static void flush(standalone *file, void *data) {
  file->form->writer(data, file->out.at, file->out.size);
  file->out.size = 0;
}

bool th_write_standalone(th_op *entry, const th_call_signature *signature,
                         const th_standalone_form *form) {
  th_context *context = th_op_context(entry);
  if (!is_good_prefix(form->prefix))
    return th_error(th_loc_get_unknown(context),
                    "the prefix must be a C identifier that starts with a letter, and not with "
                    "th_rt, but it is '%s'",
                    form->prefix);
  standalone file = {context, signature, form, .out = th_context_buffer(context)};
  if (!th_emit_loops(entry, form->weights_name ? &th_c_standalone_with_file : &th_c_standalone,
                     TH_RT_BASELINE, NULL, NULL, &file.program))
    return false;
  file.custom_calls = find_targets(&file, th_op_parent(entry), TH_RT_ROW(custom_call));
  for (int i = 0; i < file.program.host_functions.count; i++)
    add_once(&file, &file.custom_calls, file.program.host_functions.at[i]);
  string_list linear_algebra = find_targets(&file, th_op_parent(entry), TH_RT_ROW(lapack));
  for (int i = 0; i < linear_algebra.count; i++)
    if (th_rt_target_needs_fortran(th_attr_string(linear_algebra.at[i])))
      add_once(&file, &file.lapack_calls, linear_algebra.at[i]);

  file.weights_heading = form->weights_name ? write_weights(&file) : NULL;
  add_header(&file);
  form->writer(form->header, file.out.at, file.out.size);
  add(&file, "\n#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__\n"
             "#error \"The constants in this file are little-endian.\"\n"
             "#endif\n"
             "#define TH_RT_STANDALONE\n");
  add(&file, file.lapack_calls.count ? "#define TH_RT_LINKS_LAPACK\n" : "");
  th_add_preamble(&file.out);
  th_add_runtime(context, &file.out,
                 th_context_format(context, "state.h openmp.h%s%s",
                                   form->has_main ? " npy_main.h" : "",
                                   form->weights_name ? " weights_file.h" : ""),
                 (th_kernels){file.program.kernels.at, file.program.kernels.count}, TH_ALL_KERNELS);
  add(&file,
      "\n// ---- The program\n\n"
      "#if defined(__GNUC__) && !defined(__clang__) && !defined(__TINYC__)\n"
      "#pragma GCC optimize(\"vect-cost-model=dynamic\") // so that -O2 vectorises its loops\n"
      "#endif\n");
  flush(&file, form->source);
  form->writer(form->source, file.program.text.at, file.program.text.size);
  add_call(&file);
  if (form->has_main)
    add_main(&file);
  flush(&file, form->source);
  th_buffer_free(&file.out);
  th_buffer_free(&file.program.text);
  return true;
}
