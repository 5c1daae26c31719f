// tinyhlo-run: compiles one function of a module, calls it, and prints or saves its results.
#include "entry_flags.h"
#include "feeds.h"
#include "tinyhlo/tinyhlo.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const th_flag flags[] = {
    {"entry", "NAME", "Call this function, not main or the only public one"},
    {"input", "X", "The next argument: a .npy file, or 'dense<...> : tensor<...>'"},
    {"weights", "FILE", "Bind arguments by name from .safetensors, its .index.json, or .npz"},
    {"signature", NULL, "List the arguments and results, instead of calling"},
    {"output-dir", "DIR", "Write result0.npy, ... instead of printing the results"},
    {"backend", "NAME", "tcc (the default), cc for the system's compiler, interp, cuda or opencl"},
    {"device", "N", "Use this device of cuda or opencl, not the first"},
    {"devices", "N", "Run on N devices: threads, or under mpirun its processes"},
    {"infeed", "X", "As --input, for the next tensor of an infeed or of a recv from the host"},
    {"benchmark", "N", "Print the compile time and the median time of N calls"},
    {"profile", NULL, "Print the time of each fusion and copy to standard error"},
    {"no-fold", NULL, "Evaluate nothing at compile time but what decides a shape"},
    {"no-cache", NULL, "Have the cc and cuda back ends neither read nor write their cache"},
    {"threads", "N", "Use N threads, not one for each processor"},
    {"seed", "N", "Seed the random ops, which otherwise differ from run to run"},
    {"isa", "NAME", NULL},
    {0},
};

typedef struct {
  th_backend backend;
  int64_t repeats, threads, seed, device, devices;
  char **stale; // the paths of an earlier run's results, to be removed if this one succeeds
  size_t stale_count;
} settings;

// What one part of the input needs while it runs.
typedef struct {
  th_tool *tool;
  th_context *context;
  settings *settings;
  th_options *options;
  th_program *program;
  th_instance *instance;
  th_tensor **arguments, **results; // each list ends in NULL
  th_device *device;
  th_device_buffer **buffers; // of the arguments and then the results; also ends in NULL
  double compile_ms;
  int process; // under mpirun, only the first reports
  feeds feeds;
} run;

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool is_gpu(th_backend backend) {
  return backend == TH_BACKEND_CUDA || backend == TH_BACKEND_OPENCL;
}

static bool read_settings(th_tool *tool) {
  static const char *const backends[] = {[TH_BACKEND_TCC] = "tcc",
                                         [TH_BACKEND_CC] = "cc",
                                         [TH_BACKEND_INTERP] = "interp",
                                         [TH_BACKEND_CUDA] = "cuda",
                                         [TH_BACKEND_OPENCL] = "opencl"};
  settings *settings = th_tool_data(tool);
  const char *backend = th_tool_flag(tool, "backend");
  while (backend && strcmp(backend, backends[settings->backend]) != 0)
    if (++settings->backend == TH_COUNT(backends))
      return th_tool_usage_error(tool, "--backend takes tcc, cc, interp, cuda or opencl, not '%s'",
                                 backend);
  if (!is_gpu(settings->backend) && th_tool_flag(tool, "device"))
    return th_tool_usage_error(tool, "--device needs --backend=cuda or --backend=opencl");
  if (settings->backend > TH_BACKEND_CC && th_tool_flag(tool, "profile"))
    return th_tool_usage_error(tool, "--profile needs --backend=tcc or --backend=cc");
  if (th_tool_flag(tool, "output-dir") && th_tool_flag(tool, "split-input-file"))
    return th_tool_usage_error(tool,
                               "--output-dir has no room for the parts of --split-input-file");
  if (th_tool_flag(tool, "output-dir") && th_tool_flag(tool, "o") &&
      !th_tool_flag(tool, "benchmark"))
    return th_tool_usage_error(tool, "the results go either to -o, as text, or to --output-dir");
  return th_tool_flag_int(tool, "benchmark", 1, 10000000, &settings->repeats) &&
         th_tool_flag_int(tool, "threads", 1, 256, &settings->threads) &&
         th_tool_flag_int(tool, "device", 0, INT32_MAX, &settings->device) &&
         th_tool_flag_int(tool, "devices", 1, 1024, &settings->devices) &&
         th_tool_flag_int(tool, "seed", INT64_MIN, INT64_MAX, &settings->seed);
}

// ---- Arguments

// JAX's exports for several platforms take the index of one as their first argument.
static bool takes_platform_index(th_op *entry) {
  th_attr *attrs = th_op_attr(entry, "arg_attrs");
  return attrs && th_attr_elements(attrs).count &&
         th_attr_lookup(th_attr_elements(attrs).at[0], "jax.global_constant") ==
             th_attr_get_string(th_op_context(entry), "_platform_index");
}

// Lists the arguments from `first` on, each after its name if it has one.
static bool refuse_count(th_op *entry, int first, int given) {
  enum { MOST_LISTED = 12 };
  th_types types = th_entry_argument_types(entry);
  th_attrs names = th_entry_argument_names(entry);
  int count = types.count - first;
  const char *list = "";
  for (int i = first; i < types.count && i < first + MOST_LISTED; i++)
    list = th_context_format(th_op_context(entry), "%s%s%s%s%s", list, i > first ? ", " : "",
                             names.at[i] ? th_attr_string(names.at[i]) : "",
                             names.at[i] ? ": " : "", th_type_str(types.at[i]));
  return th_op_error(entry, "takes %d argument%s, (%s%s), but --input gives %d", count,
                     count == 1 ? "" : "s", list, count > MOST_LISTED ? ", ..." : "", given);
}

static bool read_arguments(run *run, th_op *entry) {
  th_types types = th_entry_argument_types(entry);
  int count = 0;
  while (th_tool_flag_at(run->tool, "input", count))
    count++;
  int omitted = types.count && count != types.count && takes_platform_index(entry);
  if (count != types.count - omitted)
    return refuse_count(entry, omitted, count);

  run->arguments = th_context_allocate(run->context, types.count + 1, sizeof *run->arguments);
  if (omitted && !(run->arguments[0] = th_tensor_create(types.at[0])))
    return false;
  for (int i = omitted; i < types.count; i++) {
    const char *input = th_tool_flag_at(run->tool, "input", i - omitted);
    run->arguments[i] = read_tensor(entry, input, "--input", types.at[i]);
    if (run->arguments[i] && !th_types_compatible(th_tensor_type(run->arguments[i]), types.at[i]))
      return th_op_error(entry, "takes a %s as argument %d, but --input gives a %s",
                         th_type_str(types.at[i]), i,
                         th_type_str(th_tensor_type(run->arguments[i])));
    if (!run->arguments[i])
      return false;
    th_ints shape = th_type_shape(th_tensor_type(run->arguments[i]));
    th_options_set_argument_shape(run->options, i, shape);
    if (i == 0 && takes_platform_index(entry))
      th_options_bind_argument(run->options, 0, th_tensor_data(run->arguments[0]));
  }
  return true;
}

// ---- Compiling and calling

static bool refuse_device(run *run) {
  return th_error(th_loc_get_unknown(run->context), "%s", th_device_error());
}

static bool open_device(run *run) {
  run->device = th_device_create(run->settings->backend, (int)run->settings->device);
  th_options_set_device(run->options, run->device);
  return run->device || refuse_device(run);
}

// A module that does not say how many devices it is for gets so many replicas.
static bool choose_devices(run *run, th_op *module) {
  int count = th_module_device_count(module), wanted = (int)run->settings->devices, processes = 1;
  if (wanted && count == 1 && !th_op_attr(module, "mhlo.num_replicas"))
    th_op_set_attr(module, "mhlo.num_replicas",
                   th_attr_get_integer(th_type_get_int(run->context, 32), count = wanted));
  if (wanted && wanted != count)
    return th_op_error(module, "is for %d device%s, but --devices gives %d", count,
                       count == 1 ? "" : "s", wanted);
  const char *failure = count > 1 ? th_processes_join(&run->process, &processes) : NULL;
  if (failure)
    return th_error(th_loc_get_unknown(run->context), "%s", failure);
  int64_t *all = th_context_allocate(run->context, processes, sizeof *all);
  for (int i = 0; i < processes; i++)
    all[i] = i;
  if (processes > 1)
    th_options_set_processes(run->options, (th_ints){all, processes});
  return true;
}

static bool compile(run *run) {
  th_tool *tool = run->tool;
  th_options *options = run->options = th_options_create(run->context);
  th_options_set_backend(options, run->settings->backend);
  th_options_set_entry(options, th_tool_flag(tool, "entry"));
  th_options_set_fold(options, !th_tool_flag(tool, "no-fold"));
  th_options_set_cache(options, !th_tool_flag(tool, "no-cache"));
  th_options_set_profile(options, th_tool_flag(tool, "profile"));
  th_options_set_isa(options, th_tool_flag(tool, "isa"));
  th_options_set_threads(options, (int)run->settings->threads);

  double start = now_ms();
  th_op *entry = chosen_entry(tool, th_tool_parse(tool));
  run->compile_ms = now_ms() - start;
  if (!entry || !choose_devices(run, th_op_parent(entry)) || !read_arguments(run, entry) ||
      !serve_feeds(&run->feeds, tool, entry, options) ||
      (is_gpu(run->settings->backend) && !open_device(run)))
    return false;

  start = now_ms();
  run->program = th_compile(th_op_parent(entry), options);
  run->instance = run->program ? th_instance_create(run->program, NULL) : NULL;
  run->compile_ms += now_ms() - start;
  return run->instance;
}

static bool create_results(run *run) {
  int count = th_program_result_count(run->program);
  run->results = th_context_allocate(run->context, count + 1, sizeof *run->results);
  for (int i = 0; i < count; i++) {
    run->results[i] = th_tensor_create(th_program_result_type(run->program, i));
    if (!run->results[i])
      return false;
  }
  return true;
}

static void **buffers_of(th_context *context, th_tensor *const *tensors, int count) {
  void **buffers = th_context_allocate(context, count, sizeof *buffers);
  for (int i = 0; i < count; i++)
    buffers[i] = th_tensor_data(tensors[i]);
  return buffers;
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void start_afresh(run *run) {
  run->feeds.taken = 0;
  if (th_tool_flag(run->tool, "seed"))
    th_instance_set_seed(run->instance, (uint64_t)run->settings->seed);
}

// Timed calls on a GPU leave out the copies there and back.
static bool move_to_device(run *run) {
  int first = th_program_argument_count(run->program),
      count = first + th_program_result_count(run->program);
  run->buffers = th_context_allocate(run->context, count + 1, sizeof *run->buffers);
  for (int i = 0; i < count; i++) {
    th_tensor *tensor = i < first ? run->arguments[i] : run->results[i - first];
    run->buffers[i] = th_device_buffer_create(run->device, th_tensor_size(tensor));
    if (!run->buffers[i] || !th_device_buffer_write(run->buffers[i], th_tensor_data(tensor)))
      return refuse_device(run);
  }
  return true;
}

static bool call(run *run) {
  void **arguments =
      buffers_of(run->context, run->arguments, th_program_argument_count(run->program));
  void **results = buffers_of(run->context, run->results, th_program_result_count(run->program));
  start_afresh(run);
  if (!th_instance_call(run->instance, arguments, results))
    return false;
  run->feeds.is_repeat = true;

  size_t repeats = (size_t)run->settings->repeats;
  if (!repeats)
    return true;
  if (run->device && !move_to_device(run))
    return false;
  double *times = th_context_allocate(run->context, repeats, sizeof *times);
  for (size_t i = 0; i < repeats; i++) {
    start_afresh(run);
    double start = now_ms();
    if (!(run->device
              ? th_instance_call_on_device(run->instance, run->buffers,
                                           run->buffers + th_program_argument_count(run->program))
              : th_instance_call(run->instance, arguments, results)))
      return false;
    times[i] = now_ms() - start;
  }
  qsort(times, repeats, sizeof *times, compare_times);
  const char *line =
      th_context_format(run->context, "{\"compile_ms\": %.4f, \"run_ms\": %.6f}\n", run->compile_ms,
                        (times[(repeats - 1) / 2] + times[repeats / 2]) / 2);
  if (!run->process)
    th_output_write(th_tool_output(run->tool), line, strlen(line));
  return true;
}

// ---- Results

static bool print_results(run *run) {
  th_output *output = th_tool_output(run->tool);
  for (th_tensor **result = run->results; *result; result++) {
    if (!th_attr_print(th_tensor_to_attr(*result), TH_PRINT_NO_HEX, th_output_write, output))
      return false;
    th_output_write(output, "\n", 1);
  }
  return true;
}

// Whether a flag of this name gives the file, under any of its names.
static bool is_given_as(th_tool *tool, const char *flag, const char *path) {
  struct stat file, other;
  for (int i = 0; th_tool_flag_at(tool, flag, i) && stat(path, &file) == 0; i++)
    if (stat(th_tool_flag_at(tool, flag, i), &other) == 0 && other.st_dev == file.st_dev &&
        other.st_ino == file.st_ino)
      return true;
  return false;
}

static bool add_stale(settings *settings, const char *path) {
  char **paths = reallocarray(settings->stale, settings->stale_count + 1, sizeof *paths);
  if (!paths)
    return false;
  settings->stale = paths;
  paths[settings->stale_count] = strdup(path);
  return paths[settings->stale_count++];
}

// An earlier run may have had more results, which would pass for this one's.
static bool find_stale(run *run, const char *folder) {
  bool has_memory = true;
  DIR *listing = opendir(folder);
  for (struct dirent *item; listing && has_memory && (item = readdir(listing));) {
    long number = strncmp(item->d_name, "result", 6) ? -1 : strtol(item->d_name + 6, NULL, 10);
    if (number < th_program_result_count(run->program))
      continue;
    const char *path = th_context_format(run->context, "%s/result%ld.npy", folder, number);
    if (strcmp(strrchr(path, '/') + 1, item->d_name) == 0 &&
        !is_given_as(run->tool, "input", path) && !is_given_as(run->tool, "o", path))
      has_memory = add_stale(run->settings, path);
  }
  if (listing)
    closedir(listing);
  return has_memory || th_error(th_loc_get_unknown(run->context), "out of memory");
}

// Takes and returns the exit status.
static int remove_stale(settings *settings, int status) {
  for (size_t i = 0; i < settings->stale_count; i++) {
    if (!status && unlink(settings->stale[i]) != 0 && errno != EISDIR) {
      fprintf(stderr, "tinyhlo-run: error: cannot remove %s, an earlier run's result: %s\n",
              settings->stale[i], strerror(errno));
      status = 1;
    }
    free(settings->stale[i]);
  }
  free((void *)settings->stale);
  return status;
}

static bool save_results(run *run, const char *folder) {
  // If a folder cannot be made, the file that needs it says so.
  for (size_t i = 1; i <= strlen(folder); i++)
    if (folder[i] == '/' || !folder[i])
      mkdir(th_context_format(run->context, "%.*s", (int)i, folder), 0777);
  for (int i = 0; run->results[i]; i++) {
    th_output *output = th_tool_create_output(
        run->tool, th_context_format(run->context, "%s/result%d.npy", folder, i));
    if (!output)
      return false;
    th_tensor_write_npy(run->results[i], th_output_write, output);
  }
  return find_stale(run, folder);
}

static bool report(run *run) {
  if (th_tool_flag(run->tool, "profile"))
    th_instance_print_profile(run->instance, th_stream_write, stderr);
  const char *folder = th_tool_flag(run->tool, "output-dir");
  return folder ? save_results(run, *folder ? folder : ".")
                : run->settings->repeats || print_results(run);
}

static void destroy_tensors(th_tensor **tensors) {
  for (; tensors && *tensors; tensors++)
    th_tensor_destroy(*tensors);
}

static bool process(th_tool *tool) {
  if (th_tool_flag(tool, "signature")) {
    th_op *entry = chosen_entry(tool, th_tool_parse(tool));
    return entry && th_entry_print_signature(entry, th_output_write, th_tool_output(tool));
  }
  run run = {tool, th_tool_context(tool), .settings = th_tool_data(tool)};
  bool succeeded =
      compile(&run) && create_results(&run) && call(&run) && (run.process || report(&run));
  destroy_tensors(run.arguments);
  destroy_tensors(run.results);
  destroy_tensors(run.feeds.tensors);
  th_instance_destroy(run.instance);
  th_program_destroy(run.program);
  for (th_device_buffer **buffer = run.buffers; buffer && *buffer; buffer++)
    th_device_buffer_destroy(*buffer);
  th_device_destroy(run.device);
  th_options_destroy(run.options);
  return succeeded;
}

int main(int argc, char **argv) {
  settings settings = {0};
  th_tool_def def = {"tinyhlo-run", "Compiles a function, calls it, and shows its results.",
                     flags,         th_register_compiler,
                     read_settings, process,
                     &settings};
  return remove_stale(&settings, th_tool_main(argc, argv, &def));
}
