// The text of an export does not name its platforms. JAX passes the index down to each function,
// and wherever the platforms differ it writes
//
//   %rule = stablehlo.case(%index) ({ return 1 }, { return 0 })     a branch for each platform
//   %y = stablehlo.case(%rule) ({ lapack_spotrf_ffi }, { cusolver_potrf_ffi })
//
// So each value of the index is surveyed, and the CPU is known by the targets in its branches. If
// they do not tell, any platform that needs no missing target will do, since JAX's own rules all
// compute the same. The branches of the user's `platform_dependent` need not, so there a guess is
// refused. They are known by the longer chain of cases that selects them.
#include "platform.h"

#include "dialects/hlo/hlo.h"
#include "entry.h"
#include "ir/context.h"
#include "ir/op.h"
#include "support/map.h"
#include "targets.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/func.h"
#include "tinyhlo/type.h"

// A selector that has passed through this many cases belongs to a `platform_dependent`.
enum { USER_CHAIN_LENGTH = 2 };

// An integer that follows from the index.
typedef struct {
  th_attr *constant;
  int chain_length; // the cases between it and its function's index
  bool is_index;    // it is the entry's own index, and not that of an export that the entry calls
} known;

typedef struct {
  th_op *op;
  int branch;
  bool is_users;
} choice;

typedef struct {
  th_op *function;
  bool is_specific; // it is called from a branch that the platform chose
} visit;

// What the program does under one value of the index.
typedef struct {
  th_arena *arena;
  const th_options *options;
  th_map values;  // to their `known`
  th_map visited; // a function to 1, or to 2 once it was visited as specific
  th_map chosen;  // the ops in `choices`
  TH_VECTOR(visit) visits;
  TH_VECTOR(choice) choices; // an op comes before those inside it
  int platform_count;
  bool is_irregular; // a function is called with two indices, so `choices` do not always hold
  bool calls_served;
  th_op *unserved;
} survey;

static th_value *platform_index(th_op *function) {
  th_attr *all = th_op_attr(function, "arg_attrs");
  th_attr *name = all && th_attr_elements(all).count
                      ? th_attr_lookup(th_attr_elements(all).at[0], "jax.global_constant")
                      : NULL;
  if (name != th_attr_get_string(th_op_context(function), "_platform_index"))
    return NULL;
  th_type *type = th_value_type(th_func_argument(function, 0));
  th_type *element = th_type_element(type);
  bool is_integer = th_type_kind(type) == TH_TYPE_TENSOR && th_type_rank(type) == 0 &&
                    (th_type_is_int(element, 32) || th_type_is_int(element, 64));
  return is_integer ? th_func_argument(function, 0) : NULL;
}

static th_attr *index_constant(th_value *index, int64_t platform) {
  return th_attr_get_dense_ints(th_value_type(index), (th_ints){&platform, 1});
}

// ---- Surveying one platform

static const known *known_of(const survey *survey, th_value *value) {
  return th_map_get(&survey->values, value);
}

static void set_known(survey *survey, th_value *value, known fact) {
  known *stored = TH_NEW(survey->arena, known);
  *stored = fact;
  th_map_put(survey->arena, &survey->values, value, stored);
}

static void add_visit(survey *survey, th_op *function, bool is_specific) {
  if (th_map_get_number(&survey->visited, function) > is_specific)
    return;
  th_map_put_number(survey->arena, &survey->visited, function, 1 + is_specific);
  TH_PUSH(survey->arena, &survey->visits, (visit){function, is_specific});
}

static void survey_call(survey *survey, th_op *call, bool is_specific) {
  th_op *callee = th_symbol_lookup(call, th_op_attr(call, "callee"));
  if (th_op_kind(callee) != TH_FUNC_FUNC || !th_op_body(callee, 0))
    return;
  th_value *index = platform_index(callee);
  const known *passed = index ? known_of(survey, th_op_operand(call, 0)) : NULL;
  const known *earlier = index ? known_of(survey, index) : NULL;
  if (th_map_get_number(&survey->visited, callee))
    survey->is_irregular |= earlier && (!passed || th_attr_int_at(passed->constant, 0) !=
                                                       th_attr_int_at(earlier->constant, 0));
  else if (passed)
    set_known(survey, index, (known){passed->constant, .is_index = passed->is_index});
  add_visit(survey, callee, is_specific);
}

static void survey_block(survey *survey, th_block *block, bool is_specific);

static void survey_case(survey *survey, th_op *op, const known *selector) {
  int branch = th_hlo_taken_branch(op, selector->constant);
  if (selector->is_index)
    survey->platform_count = th_op_regions(op).count;
  if (!th_map_get(&survey->chosen, op)) {
    th_map_put(survey->arena, &survey->chosen, op, op);
    TH_PUSH(survey->arena, &survey->choices,
            (choice){op, branch, selector->chain_length >= USER_CHAIN_LENGTH});
  }
  survey_block(survey, th_op_body(op, branch), true);

  th_values returned = th_op_operands(th_block_last(th_op_body(op, branch)));
  th_attr *constant = returned.count == 1 ? th_dense_constant(returned.at[0]) : NULL;
  th_type *type = constant ? th_attr_type(constant) : NULL;
  if (type && th_type_rank(type) == 0 && th_type_is_int(th_type_element(type), 32))
    set_known(survey, th_op_result(op, 0),
              (known){constant, .chain_length = selector->chain_length + 1});
}

static bool keeps_index(th_op *convert) {
  th_type *element = th_type_element(th_op_result_type(convert, 0));
  return th_type_is_int(element, 32) || th_type_is_int(element, 64);
}

static void survey_block(survey *survey, th_block *block, bool is_specific) {
  TH_EACH_OP (op, block) {
    int kind = th_op_kind(op);
    const known *operand = kind == TH_HLO_CASE || kind == TH_HLO_CONVERT
                               ? known_of(survey, th_op_operand(op, 0))
                               : NULL;
    if (operand && kind == TH_HLO_CASE) {
      survey_case(survey, op, operand);
      continue;
    }
    if (operand && keeps_index(op))
      set_known(survey, th_op_result(op, 0), *operand);
    if (kind == TH_FUNC_CALL)
      survey_call(survey, op, is_specific);
    survey->calls_served |= is_specific && th_is_served(op, survey->options);
    if (is_specific && !survey->unserved && th_is_unserved(op, survey->options))
      survey->unserved = op;
    for (int i = 0; i < th_op_regions(op).count; i++)
      if (th_op_body(op, i))
        survey_block(survey, th_op_body(op, i), is_specific);
  }
}

static survey survey_platform(th_arena *arena, th_op *entry, const th_options *options,
                              int platform) {
  survey result = {arena, options, .platform_count = 1};
  th_value *index = platform_index(entry);
  set_known(&result, index, (known){index_constant(index, platform), .is_index = true});
  add_visit(&result, entry, false);
  for (int i = 0; i < result.visits.count; i++)
    survey_block(&result, th_op_body(result.visits.at[i].function, 0),
                 result.visits.at[i].is_specific);
  return result;
}

// ---- Choosing

typedef enum { NEEDS_MISSING_TARGET, COULD_BE_CPU, IS_CPU } verdict;

static verdict verdict_of(const survey *survey) {
  return survey->calls_served ? IS_CPU : survey->unserved ? NEEDS_MISSING_TARGET : COULD_BE_CPU;
}

static const choice *next_user_choice(const survey *survey, int *position) {
  while (*position < survey->choices.count)
    if (survey->choices.at[(*position)++].is_users)
      return &survey->choices.at[*position - 1];
  return NULL;
}

// The first `platform_dependent` in which two platforms part, or NULL.
static th_op *first_disagreement(const survey *a, const survey *b) {
  for (int i = 0, j = 0;;) {
    const choice *x = next_user_choice(a, &i), *y = next_user_choice(b, &j);
    if (!x || !y)
      return x ? x->op : y ? y->op : NULL;
    if (x->op != y->op || x->branch != y->branch)
      return x->op;
  }
}

// Returns the CPU's index and its survey, or -1 after an error.
static int find_cpu(th_arena *arena, th_op *entry, const th_options *options, survey *best) {
  *best = survey_platform(arena, entry, options, 0);
  int count = best->platform_count, cpu = 0;
  th_op *disagreement = NULL;
  for (int platform = 1; platform < count; platform++) {
    survey other = survey_platform(arena, entry, options, platform);
    if (verdict_of(&other) > verdict_of(best)) {
      *best = other;
      cpu = platform;
      disagreement = NULL;
    } else if (verdict_of(&other) == verdict_of(best) && !disagreement) {
      disagreement = first_disagreement(best, &other);
    }
  }
  if (verdict_of(best) == NEEDS_MISSING_TARGET)
    th_error(th_op_report_loc(best->unserved),
             "the export has no code for the CPU: each of its %d platforms calls a target that is "
             "not registered, such as '%s'; export it with \"cpu\" among the platforms",
             count, th_attr_string(th_op_attr(best->unserved, "call_target_name")));
  else if (disagreement)
    th_error(
        th_op_report_loc(disagreement),
        "this platform_dependent differs between platforms, and the export does not say which "
        "of its %d is the CPU; give the place of \"cpu\" among them as argument 0, with --input "
        "or th_options_bind_argument, or export for the CPU alone",
        count);
  else
    return cpu;
  return -1;
}

static void take_branch(const choice *choice) {
  th_block *taken = th_op_body(choice->op, choice->branch);
  th_op *end = th_block_last(taken);
  while (th_block_first(taken) != end)
    th_op_move(th_block_first(taken), th_before(choice->op));
  th_op_replace(choice->op, th_op_operands(end));
}

bool th_select_cpu_platform(th_op *entry, const th_options *options) {
  th_value *index = platform_index(entry);
  if (!index || !th_value_is_used(index))
    return true;
  th_arena arena = th_context_scratch(th_op_context(entry));
  survey best;
  int cpu = find_cpu(&arena, entry, options, &best);
  if (cpu >= 0) {
    for (int i = best.choices.count - 1; i >= 0 && !best.is_irregular; i--)
      take_branch(&best.choices.at[i]);
    th_builder *builder = th_builder_create(th_op_context(entry));
    th_builder_set_place(builder, th_at_start(th_op_body(entry, 0)));
    th_builder_set_loc(builder, th_op_report_loc(entry));
    th_value_replace_uses(index, th_hlo_constant(builder, index_constant(index, cpu)));
    th_builder_destroy(builder);
  }
  th_arena_free(&arena);
  return cpu >= 0;
}

void th_erase_platform_index(th_op *entry) {
  if (!platform_index(entry))
    return;
  th_context *context = th_op_context(entry);
  th_block *body = th_op_body(entry, 0);
  bool *erases = th_context_allocate(context, th_block_arguments(body).count, sizeof *erases);
  erases[0] = true;
  th_entry_erase_arguments(entry, erases);
}
