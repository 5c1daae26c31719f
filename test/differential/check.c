// The evaluator gets the plain text, unoptimised. The back end gets the other once for each
// instruction set, on one thread and on several in turn. libtcc also gets it lowered by hand, with
// red zones around the planned buffers, and half of the time in the form meant for an optimising
// compiler.
#include "check.h"

#include "exec/program.h"
#include "interp/interp.h"
#include "ir/number.h"
#include "runtime/symbols.h"

#include <stdio.h>

typedef struct {
  th_context *context;
  program program;
  th_tensor **arguments, **expected;
  totals *totals;
} trial;

typedef struct {
  th_backend backend;
  const char *isa;
  int threads;
  bool folds;
  int bound_argument;  // or -1
  const char *fusions; // if not NULL, it is lowered first in this form, and its buffers separated
} way;

static void print_diagnostic(void *data, th_severity severity, th_attr *location,
                             const char *message) {
  (void)data, (void)severity;
  printf("%s: %s\n", th_attr_str(location), message);
}

// ---- Comparing

static bool are_close(const value *result, th_type *part, uint64_t expected, uint64_t actual) {
  if (expected == actual || class_of(part) != REAL)
    return expected == actual;
  double x = th_float_from_bits(th_type_float_kind(part), expected);
  double y = th_float_from_bits(th_type_float_kind(part), actual);
  if (isnan(x) || isnan(y))
    return isnan(x) && isnan(y);
  uint64_t steps = expected > actual ? expected - actual : actual - expected;
  bool is_same_side = !signbit(x) == !signbit(y);
  return (is_same_side && (double)steps <= result->ulps) ||
         (result->distance > 0 && fabs(x - y) <= result->distance);
}

// As in C, any number with an infinite part is an infinity, and a zero beside a NaN has any sign.
static bool is_close_as_whole(const value *result, const unsigned char *expected,
                              const unsigned char *actual) {
  th_type *part = part_of(result->element);
  double x[2], y[2];
  for (int i = 0, size = th_type_size(part); i < 2; i++) {
    x[i] = th_float_from_bits(th_type_float_kind(part), th_load_bits(expected + i * size, size));
    y[i] = th_float_from_bits(th_type_float_kind(part), th_load_bits(actual + i * size, size));
  }
  if (result->share > 0 && (isinf(x[0]) || isinf(x[1])))
    return isinf(y[0]) || isinf(y[1]);
  for (int i = 0; i < 2; i++)
    if (isnan(x[i]) && isnan(y[i]))
      return x[!i] == 0 && y[!i] == 0;
  double distance = result->share * fmax(fabs(x[0]), fabs(x[1]));
  return result->share > 0 && fabs(x[0] - y[0]) <= distance && fabs(x[1] - y[1]) <= distance;
}

static const char *number_text(th_type *part, uint64_t bits) {
  return th_attr_str(class_of(part) == REAL ? th_attr_get_float_bits(part, bits)
                                            : th_attr_get_integer(part, (int64_t)bits));
}

static bool result_agrees(const trial *trial, int index, const unsigned char *actual) {
  const value *result = trial->program.results.at[index];
  const unsigned char *expected = th_tensor_data(trial->expected[index]);
  size_t total = th_tensor_size(trial->expected[index]);
  trial->totals->elements += result->count;
  if (!total || memcmp(expected, actual, total) == 0)
    return true;
  th_type *part = part_of(result->element);
  int size = th_type_size(part);
  for (size_t at = 0; at < total; at += size) {
    uint64_t want = th_load_bits(expected + at, size), got = th_load_bits(actual + at, size);
    size_t start = at - at % th_type_size(result->element);
    if (!are_close(result, part, want, got) &&
        !(part != result->element && result->ulps > 0 &&
          is_close_as_whole(result, expected + start, actual + start))) {
      printf("result %d has %s (0x%llx) instead of %s at element %zu\n", index,
             number_text(part, got), (unsigned long long)got, number_text(part, want),
             at / th_type_size(result->element));
      return false;
    }
  }
  return true;
}

// ---- Running

// Without options, it is a pass that gives the arguments their shapes.
static bool lower_by_hand(const trial *trial, th_op *module, const char *fusions) {
  th_buffer types = th_context_buffer(trial->context);
  for (int i = 0; i < trial->program.arguments.count; i++)
    th_buffer_format(&types, "%s%s", i ? ", " : "",
                     th_type_str(trial->program.arguments.at[i]->type));
  return th_run_pipeline(
             module,
             th_context_format(
                 trial->context,
                 "hlo-expand-ops,hlo-refine-shapes{arguments=\"%s\"},hlo-to-loops{fusions=%s}",
                 th_buffer_string(&types), fusions)) &&
         th_op_verify(module);
}

static th_program *compile(const trial *trial, way way, guarded_memory *memory) {
  th_op *module = th_parse(trial->context, trial->program.text, "program");
  if (!module ||
      (trial->program.expands_chlo && !th_run_pipeline(module, "chlo-legalize-to-stablehlo")))
    return NULL;
  if (way.fusions) {
    if (!lower_by_hand(trial, module, way.fusions))
      return NULL;
    separate_planned_buffers(memory, th_entry_find(module, "main"));
  }
  th_options *options = th_options_create(trial->context);
  add_targets(options);
  for (int i = 0; i < trial->program.arguments.count && !way.fusions; i++) {
    const value *argument = trial->program.arguments.at[i];
    if (argument->stated != argument->type)
      th_options_set_argument_shape(options, i, INTS(argument->shape));
  }
  th_options_set_backend(options, way.backend);
  th_options_set_isa(options, way.isa);
  th_options_set_threads(options, way.threads);
  th_options_set_fold(options, way.folds);
  if (way.bound_argument >= 0)
    th_options_bind_argument(options, way.bound_argument,
                             th_tensor_data(trial->arguments[way.bound_argument]));
  th_program *compiled = th_compile(module, options);
  th_options_destroy(options);
  return compiled;
}

static void fill_arguments(const trial *trial, void *const *buffers) {
  for (int i = 0; i < trial->program.arguments.count; i++)
    memcpy(buffers[i], th_tensor_data(trial->arguments[i]), th_tensor_size(trial->arguments[i]));
}

// Returns the arguments' buffers and then the results'. A donor shares its result's.
static void **lay_out(const trial *trial, const th_program *compiled, guarded_memory *memory) {
  int inputs = trial->program.arguments.count, count = inputs + trial->program.results.count;
  size_t *offsets = TH_NEW_ARRAY(&trial->context->arena, size_t, count);
  for (int i = 0; i < count; i++) {
    th_tensor *model = i < inputs ? trial->arguments[i] : trial->expected[i - inputs];
    int donor = i < inputs ? -1 : th_program_result_donor(compiled, i - inputs);
    size_t alignment = (size_t)th_type_size(part_of(th_type_element(th_tensor_type(model))));
    // A caller need not take up the offer.
    bool shares = donor >= 0 && trial->program.arguments.at[donor]->identity % 4;
    offsets[i] = shares ? offsets[donor] : add_buffer(memory, th_tensor_size(model), alignment);
  }
  allocate_guarded(memory);
  void **buffers = TH_NEW_ARRAY(&trial->context->arena, void *, count);
  for (int i = 0; i < count; i++)
    buffers[i] = memory->at + offsets[i];
  fill_arguments(trial, buffers);
  return buffers;
}

static verdict judge(const trial *trial, void *const *buffers) {
  int inputs = trial->program.arguments.count;
  for (int i = 0; i < inputs; i++) {
    if (!trial->program.arguments.at[i]->donated_to &&
        memcmp(buffers[i], th_tensor_data(trial->arguments[i]),
               th_tensor_size(trial->arguments[i])) != 0) {
      printf("argument %d was written\n", i);
      return OVERRUNS;
    }
  }
  for (int i = 0; i < trial->program.results.count; i++)
    if (!result_agrees(trial, i, buffers[inputs + i]))
      return DIFFERS;
  return AGREES;
}

// A GPU's second call goes through graphs, and must give the bits of its first.
static verdict repeat(const trial *trial, th_instance *instance, void *const *buffers) {
  int inputs = trial->program.arguments.count, count = trial->program.results.count;
  void **first = TH_NEW_ARRAY(&trial->context->arena, void *, count);
  for (int i = 0; i < count; i++)
    first[i] = th_arena_copy(&trial->context->arena, buffers[inputs + i],
                             th_tensor_size(trial->expected[i]));
  fill_arguments(trial, buffers);
  th_instance_set_seed(instance, 0);
  if (!th_instance_call(instance, buffers, buffers + inputs))
    return IS_REFUSED;
  for (int i = 0; i < count; i++) {
    if (memcmp(first[i], buffers[inputs + i], th_tensor_size(trial->expected[i])) != 0) {
      printf("result %d differs from that of the call before\n", i);
      return DIFFERS;
    }
  }
  return AGREES;
}

static verdict run(const trial *trial, way way) {
  guarded_memory memory = {.context = trial->context};
  th_program *compiled = compile(trial, way, &memory);
  if (!compiled)
    return IS_REFUSED;
  size_t workspace = way.fusions ? 0
                                 : add_buffer(&memory, th_program_workspace_size(compiled),
                                              TH_WORKSPACE_ALIGNMENT);
  void **buffers = lay_out(trial, compiled, &memory);
  th_instance *instance = th_instance_create(compiled, memory.at + workspace);
  th_instance_set_seed(instance, 0);
  bool succeeded = th_instance_call(instance, buffers, buffers + trial->program.arguments.count);
  verdict verdict = succeeded ? judge(trial, buffers) : IS_REFUSED;
  if (verdict == AGREES && way.backend >= TH_BACKEND_CUDA)
    verdict = repeat(trial, instance, buffers);
  th_instance_destroy(instance);
  th_program_destroy(compiled);
  trial->totals->runs++;
  if (free_guarded(&memory))
    return verdict;
  printf("memory outside the buffers was written\n");
  return OVERRUNS;
}

// The choice survives the removal of other arguments.
static int choose_bound_argument(value_list arguments, uint64_t draw) {
  for (int i = 0; i < arguments.count; i++)
    if (!arguments.at[i]->donated_to && scramble(draw + arguments.at[i]->identity) % 16 == 0)
      return i;
  return -1;
}

static verdict run_every_way(const trial *trial, uint64_t seed, settings settings) {
  int best = (int)th_rt_best_isa();
  int last = settings.backend == TH_BACKEND_TCC ? best + 1 : best;
  for (int i = settings.backend >= TH_BACKEND_CUDA ? last : 0; i <= last; i++) {
    // The system's compiler is slow, so its runs share one C text, which the cache then has.
    uint64_t draw = scramble(seed * 8 + (settings.backend == TH_BACKEND_TCC ? i : 0));
    way way = {settings.backend, th_rt_isa_name(i > best ? best : i), (seed + i) % 2 ? 3 : 1,
               .folds = draw % 4, .bound_argument = -1};
    if (i > best || settings.guards_all)
      way.fusions = settings.backend == TH_BACKEND_TCC && draw / 4 % 2 ? "strips" : "loops";
    else
      way.bound_argument = choose_bound_argument(trial->program.arguments, draw);
    verdict verdict = run(trial, way);
    if (verdict != AGREES) {
      printf("with isa=%s threads=%d fold=%d bound-argument=%d guarded-fusions=%s\n", way.isa,
             way.threads, way.folds || way.fusions, way.bound_argument,
             way.fusions ? way.fusions : "no");
      return verdict;
    }
  }
  verdict verdict =
      trial->program.judges_evaluator && settings.backend < TH_BACKEND_CUDA
          ? run(trial, (way){TH_BACKEND_INTERP, th_rt_isa_name(best), 1, .bound_argument = -1})
          : AGREES;
  if (verdict != AGREES)
    printf("with the evaluator as the back end\n");
  return verdict;
}

static bool evaluate(trial *trial) {
  value_list arguments = trial->program.arguments;
  th_arena *arena = &trial->context->arena;
  trial->arguments = TH_NEW_ARRAY(arena, th_tensor *, arguments.count);
  trial->expected = TH_NEW_ARRAY(arena, th_tensor *, trial->program.results.count);
  for (int i = 0; i < arguments.count; i++) {
    trial->arguments[i] = th_tensor_create(arguments.at[i]->type);
    fill(arguments.at[i], th_tensor_data(trial->arguments[i]));
  }
  th_options *options = th_options_create(trial->context);
  add_targets(options);
  th_rt_env env = {.threads = 1, .targets = options->targets};
  // The evaluator knows most of CHLO only by its expansion.
  th_op *module = th_parse(trial->context, trial->program.plain_text, "plain program");
  if (!module || !th_run_pipeline(module, "chlo-legalize-to-stablehlo{keep-native=true}"))
    return false;
  th_op *entry = th_entry_find(module, "main");
  return th_interp_check(entry) && th_interp_call(entry, &env, trial->arguments, trial->expected);
}

verdict check(const recipe *recipe, settings settings, totals *totals) {
  trial trial = {th_context_create(), .totals = totals};
  th_context_set_handler(trial.context, print_diagnostic, NULL);
  th_register_all(trial.context);
  trial.program = generate(trial.context, recipe);
  verdict verdict = evaluate(&trial) ? run_every_way(&trial, recipe->seed, settings) : IS_INVALID;
  th_context_destroy(trial.context);
  return verdict;
}
