// Checks a range of seeds, and shrinks each program that fails. Checks run in child processes, so
// that a crash or a hang is a failure like any other.
#include "check.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char USAGE[] = "Compares compiled random programs with the evaluator.\n"
                            "  --seed=N        the first seed (1)\n"
                            "  --count=N       how many programs (1000)\n"
                            "  --failures=N    stop after so many (1)\n"
                            "  --cc            use the system's C compiler instead of libtcc\n"
                            "  --opencl, --cuda  use that back end's first device\n"
                            "  --guard         give the planned buffers red zones in every run\n"
                            "  --large         only programs with tens of thousands of elements\n"
                            "  --print         only print the programs\n";

enum { SECONDS_FOR_A_PROGRAM = 300, LARGEST_PRINTED_INPUT = 100 };

// Checks the recipe, and then those of the next seeds up to `count` in all, until one fails.
// `totals` is shared with the child, and counts only the programs that agree.
static verdict check_in_child(const recipe *first, int64_t count, settings settings, totals *totals,
                              bool is_quiet) {
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    if (is_quiet && !(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr)))
      abort();
    recipe recipe = *first;
    for (int64_t i = 0; i < count; i++, recipe.seed++) {
      alarm(SECONDS_FOR_A_PROGRAM);
      verdict verdict = check(&recipe, settings, totals);
      if (verdict != AGREES)
        exit(verdict);
      totals->programs++;
    }
    exit(AGREES);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    perror("cannot run a child process");
    exit(EXIT_FAILURE);
  }
  if (WIFSIGNALED(status) && !is_quiet)
    printf("%s\n", strsignal(WTERMSIG(status)));
  return WIFEXITED(status) ? (verdict)WEXITSTATUS(status) : CRASHES;
}

static bool fails_alike(const recipe *recipe, settings settings, verdict failure) {
  return check_in_child(recipe, 1, settings, &(totals){0}, true) == failure;
}

static th_context *create_context(void) {
  th_context *context = th_context_create();
  th_register_all(context);
  return context;
}

// Returns whether it could leave out any step or result.
static bool leave_out_parts(recipe *recipe, settings settings, verdict failure) {
  th_context *context = create_context();
  program whole = generate(context, recipe);
  int before = recipe->left_out_count;
  for (int i = whole.parts.count - 1; i >= 0 && recipe->left_out_count < MOST_LEFT_OUT; i--) {
    recipe->left_out[recipe->left_out_count++] = whole.parts.at[i];
    recipe->left_out_count -= !fails_alike(recipe, settings, failure);
  }
  th_context_destroy(context);
  return recipe->left_out_count > before;
}

static void shrink(recipe *recipe, settings settings, verdict failure) {
  static const int64_t lengths[] = {2, 3, 5, 9, 17, 33, 129, 0};
  while (leave_out_parts(recipe, settings, failure))
    continue;
  for (int i = 0; (recipe->longest = lengths[i]) && !fails_alike(recipe, settings, failure);)
    i++;
  while (recipe->longest && leave_out_parts(recipe, settings, failure))
    continue;
}

static void write_out(void *data, const char *text, size_t size) { fwrite(text, 1, size, data); }

static void print_program(const recipe *recipe) {
  th_context *context = create_context();
  program program = generate(context, recipe);
  for (int i = 0; i < program.arguments.count; i++) {
    const value *argument = program.arguments.at[i];
    th_tensor *tensor = th_tensor_create(argument->type);
    fill(argument, th_tensor_data(tensor));
    if (argument->count <= LARGEST_PRINTED_INPUT)
      printf("// %%arg%d = %s\n", i, attr_text(th_tensor_to_attr(tensor)));
  }
  th_op *module = th_parse(context, program.text, "program");
  if (module)
    th_op_print(module, 0, write_out, stdout);
  else
    write_out(stdout, program.text.at, program.text.size);
  th_context_destroy(context);
}

static void report(recipe *recipe, settings settings, verdict failure) {
  printf("FAILED: seed %" PRIu64 ", which shrinks to\n", recipe->seed);
  shrink(recipe, settings, failure);
  print_program(recipe);
  check_in_child(recipe, 1, settings, &(totals){0}, false);
  printf("\n");
}

static int64_t number(const char *text) {
  char *end;
  long long parsed = strtoll(text, &end, 10);
  if (end == text || *end || parsed < 0) {
    fprintf(stderr, "expected a count, not '%s'\n", text);
    exit(2);
  }
  return parsed;
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"seed", required_argument, NULL, 's'},     {"count", required_argument, NULL, 'n'},
      {"failures", required_argument, NULL, 'f'}, {"cc", no_argument, NULL, 'c'},
      {"guard", no_argument, NULL, 'g'},          {"large", no_argument, NULL, 'l'},
      {"print", no_argument, NULL, 'p'},          {"opencl", no_argument, NULL, 'o'},
      {"cuda", no_argument, NULL, 'u'},           {0}};
  int64_t first = 1, count = 1000, most_failures = 1, failures = 0;
  settings settings = {TH_BACKEND_TCC, false};
  bool only_prints = false, is_large = false;
  for (int flag; (flag = getopt_long(argc, argv, "", options, NULL)) != -1;) {
    switch (flag) {
    case 's': first = number(optarg); break;
    case 'n': count = number(optarg); break;
    case 'f': most_failures = number(optarg); break;
    case 'c': settings.backend = TH_BACKEND_CC; break;
    case 'o': settings.backend = TH_BACKEND_OPENCL; break;
    case 'u': settings.backend = TH_BACKEND_CUDA; break;
    case 'g': settings.guards_all = true; break;
    case 'l': is_large = true; break;
    case 'p': only_prints = true; break;
    default: fputs(USAGE, stderr); return 2;
    }
  }
  setenv("XDG_CACHE_HOME", CACHE_FOLDER, true);
#ifdef SANITIZING_COMPILER
  setenv("CC", SANITIZING_COMPILER, true);
#endif
  bool is_for_gpu = settings.backend >= TH_BACKEND_CUDA;
  if (only_prints) {
    for (int64_t i = 0; i < count; i++)
      print_program(&(recipe){.seed = (uint64_t)first + i, .is_large = is_large, is_for_gpu});
    return 0;
  }

  totals *done =
      mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (done == MAP_FAILED)
    abort();
  while (done->programs + failures < count && failures < most_failures) {
    recipe recipe = {
        .seed = (uint64_t)first + done->programs + failures, .is_large = is_large, is_for_gpu};
    verdict verdict =
        check_in_child(&recipe, count - done->programs - failures, settings, done, false);
    if (verdict != AGREES) {
      recipe.seed = (uint64_t)first + done->programs + failures++;
      report(&recipe, settings, verdict);
    }
  }
  printf("%" PRId64 " programs agree and %" PRId64 " fail, in %" PRId64
         " compiled runs with %" PRId64 " result elements\n",
         done->programs, failures, done->runs, done->elements);
  return failures > 0;
}
