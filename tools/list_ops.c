// Brings the tables of docs/ops.md up to date: copies the page from standard input as far as its
// marker, and writes the rest from the tables of the dialects, the passes and the back ends.
#include "dialects/chlo/chlo.h"
#include "distribute/distribute.h"
#include "distribute/exchanges.h"
#include "interp/interp.h"
#include "ir/dialect.h"
#include "ir/op.h"
#include "legalize/chlo/chlo.h"
#include "legalize/expand/expand.h"
#include "legalize/expand/quantized.h"
#include "legalize/refine/dynamic_ops.h"
#include "legalize/refine/refine_shapes.h"
#include "lower/bufferize/bufferize.h"
#include "lower/kernels/kernel.h"
#include "prepare_loops.h"
#include "tinyhlo/tinyhlo.h"

#include <stdio.h>
#include <stdlib.h>

static const char marker[] = "<!-- The rest is written by list-ops. -->\n";
static const char *const hlo_spellings[] = {"stablehlo", "mhlo", "xla_hlo"};
static const char *const standard_dialects[] = {"builtin", "func",   "arith", "math",
                                                "index",   "memref", "scf",   "affine",
                                                "cf",      "tensor", "shape", "tinyhlo"};

typedef TH_VECTOR(th_op *) op_list;

static const char *short_name(th_op *op) { return op->info->def->name; }

static int compare_names(const void *a, const void *b) {
  return strcmp(short_name(*(th_op *const *)a), short_name(*(th_op *const *)b));
}

// Adds a bare op for each that the dialect defines, and keeps the list in order of their names.
static void add_ops(th_context *context, const char *name, op_list *list) {
  th_dialect *dialect = th_dialect_find(context, name);
  for (int i = 0; i < dialect->ops.count; i++)
    TH_PUSH(&context->arena, list, th_op_allocate(dialect->ops.at[i], context->unknown_location));
  if (list->count)
    qsort(list->at, (size_t)list->count, sizeof *list->at, compare_names);
}

// ---- Ops on tensors

static bool reaches_back_end(th_op *op) {
  int kind = th_op_kind(op);
  return th_has_kernel_rule(kind) || th_hlo_is_elementwise(op) ||
         th_bufferizes_without_kernel(kind);
}

// The pass that takes the op away, or NULL if it reaches the back ends.
static const char *rewriting_pass(th_op *op) {
  int kind = th_op_kind(op);
  if (th_op_dialect(op)->def == &th_chlo_dialect)
    return th_interp_supports(op) ? NULL : th_chlo_legalize_pass.name;
  if (reaches_back_end(op))
    return NULL;
  if (kind == TH_HLO_UNIFORM_DEQUANTIZE || kind == TH_HLO_UNIFORM_QUANTIZE)
    return th_expand_quantized_pass.name;
  if (th_is_among_devices(op) || th_is_with_host(op))
    return th_distribute_pipeline.name;
  if (th_expand_has_pattern(kind))
    return th_expand_ops_pass.name;
  return th_refine_is_dynamic_op(op) ? th_refine_shapes_pass.name : NULL;
}

static void print_answers(th_op *op) {
  const char *pass = rewriting_pass(op);
  bool needs_no_rule = pass || th_op_has_trait(op, TH_TERMINATOR);
  bool evaluates = needs_no_rule || th_interp_supports(op);
  printf(" | %s | %s | ", evaluates ? "yes" : "no",
         needs_no_rule || reaches_back_end(op) ? "yes" : "no");
  if (pass)
    printf("through `--%s` ", pass);
  else if (!evaluates && th_interp_objection(op))
    printf("%s ", th_interp_objection(op));
  printf("|\n");
}

static void print_tensor_ops(th_context *context, const char *title, const char *const *dialects,
                             int dialect_count) {
  op_list list = {0};
  for (int i = 0; i < dialect_count; i++)
    add_ops(context, dialects[i], &list);
  printf("\n## %s\n\n| Op | Parses as | Evaluates | Compiles | Note |\n", title);
  printf("| --- | --- | --- | --- | --- |\n");
  for (int first = 0, next = 0; first < list.count; first = next) {
    while (next < list.count && !compare_names(&list.at[first], &list.at[next]))
      next++;
    printf("| `%s` |", short_name(list.at[first]));
    for (int d = 0; d < dialect_count; d++)
      for (int i = first; i < next; i++)
        if (strcmp(th_dialect_name(th_op_dialect(list.at[i])), dialects[d]) == 0)
          printf(" %s", dialects[d]);
    print_answers(list.at[first]);
  }
}

// ---- The standard dialects

static void print_names(op_list list, bool compiled) {
  for (int i = 0; i < list.count; i++) {
    th_op *op = list.at[i];
    if (compiled == (th_loops_can_run(th_op_kind(op)) || th_op_has_trait(op, TH_SYMBOL)))
      printf(" `%s`", short_name(op));
  }
  printf(" |");
}

static void print_standard_ops(th_context *context) {
  printf("\n## The other dialects\n\n| Dialect | Parse, and compile at the loop level | Parse |\n");
  printf("| --- | --- | --- |\n");
  for (int i = 0; i < TH_COUNT(standard_dialects); i++) {
    op_list list = {0};
    add_ops(context, standard_dialects[i], &list);
    printf("| %s |", standard_dialects[i]);
    print_names(list, true);
    print_names(list, false);
    printf("\n");
  }
}

static bool copy_to_marker(void) {
  char line[1024];
  while (fgets(line, sizeof line, stdin)) {
    fputs(line, stdout);
    if (strcmp(line, marker) == 0)
      return true;
  }
  fprintf(stderr, "list-ops: the page on standard input lacks the line %s", marker);
  return false;
}

int main(void) {
  th_context *context = th_context_create();
  bool is_ready = context && th_register_all(context) && copy_to_marker();
  if (is_ready) {
    print_tensor_ops(context, "HLO", hlo_spellings, TH_COUNT(hlo_spellings));
    print_tensor_ops(context, "CHLO", &th_chlo_dialect.name, 1);
    print_tensor_ops(context, "Checks", (const char *[]){"check"}, 1);
    print_standard_ops(context);
  }
  th_context_destroy(context);
  return is_ready && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
