// Checks the value-bounds analysis against execution, on seeded random programs.
//
// A program clamps its two arguments to a small range and computes an index from them, so running
// it on every pair in the range gives all the values that the index can take. Each lies within the
// constant bounds and the reified ones. Without loops the constants are reached, too. The passes
// that rewrite such programs must not change what they return.
#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SEEDS = 80, REACH = 6, MAX_VALUES = 64 };

typedef struct {
  uint64_t state;
  bool has_loops;
  char text[16384];
  int size;
  int names;               // values are %v0, %v1, ...
  int visible[MAX_VALUES]; // those that the next op may use
  int visible_count;
} generator;

static int pick(generator *self, int least, int greatest) {
  self->state = self->state * 6364136223846793005U + 1442695040888963407U;
  return least + (int)((self->state >> 33) % (uint64_t)(greatest - least + 1));
}

TH_PRINTF(2) static void emit(generator *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  self->size +=
      vsnprintf(self->text + self->size, sizeof self->text - self->size, format, arguments);
  va_end(arguments);
  ck_assert_int_lt(self->size, sizeof self->text);
}

static int pick_value(generator *self) {
  int back = pick(self, 0, 2) ? pick(self, 0, 1) : pick(self, 0, self->visible_count - 1);
  return self->visible[self->visible_count - 1 - back];
}

static int emit_constant(generator *self, int least, int greatest) {
  emit(self, "%%v%d = arith.constant %d : index\n", self->names, pick(self, least, greatest));
  return self->names++;
}

static void emit_op(generator *self, int depth);

// Some ops that see `argument_count` more values, named from `first_argument` on, and a yield.
static void emit_body(generator *self, int depth, int first_argument, int argument_count) {
  int outside = self->visible_count;
  for (int i = 0; i < argument_count; i++)
    self->visible[self->visible_count++] = first_argument + i;
  emit(self, "{\n");
  for (int i = pick(self, 1, 2); i > 0; i--)
    emit_op(self, depth + 1);
  emit(self, "scf.yield %%v%d : index\n}\n", self->visible[self->visible_count - 1]);
  self->visible_count = outside;
}

static void emit_choice(generator *self, int depth, int result, int a, int b) {
  static const char *const predicates[] = {"eq", "ne", "slt", "sle", "sgt", "sge"};
  emit(self, "%%c%d = arith.cmpi %s, %%v%d, %%v%d : index\n", result, predicates[pick(self, 0, 5)],
       a, b);
  if (depth > 1 || pick(self, 0, 1)) {
    emit(self, "%%v%d = arith.select %%c%d, %%v%d, %%v%d : index\n", result, result,
         pick_value(self), b);
    return;
  }
  emit(self, "%%v%d = scf.if %%c%d -> index ", result, result);
  emit_body(self, depth, 0, 0);
  emit(self, "else ");
  emit_body(self, depth, 0, 0);
}

// The bounds are clamped, so that the values stay far from overflow.
static void emit_loop(generator *self, int depth, int result, int a, int b) {
  int step = emit_constant(self, 1, 3), counter = self->names;
  self->names += 2;
  emit(self, "%%l%d = affine.max affine_map<(d0) -> (d0, -1)>(%%v%d)\n", result, a);
  emit(self, "%%u%d = affine.min affine_map<(d0) -> (d0, 3)>(%%v%d)\n", result, b);
  emit(self, "%%v%d = scf.for %%v%d = %%l%d to %%u%d step %%v%d iter_args(%%v%d = %%v%d) -> index ",
       result, counter, result, result, step, counter + 1, pick_value(self));
  emit_body(self, depth + 1, counter, 2);
}

static void emit_op(generator *self, int depth) {
  static const char *const binary[] = {"addi", "subi", "minsi", "maxsi", "minui", "maxui"};
  static const char *const scaling[] = {"muli", "divsi", "remsi", "floordivsi", "ceildivsi"};
  static const char *const divisions[] = {"mod", "floordiv", "ceildiv"};
  int result = self->names++, a = pick_value(self), b = pick_value(self);
  int choice = pick(self, 0, self->has_loops && !depth ? 7 : 4), number = pick(self, -3, 3);
  if (choice == 0) {
    emit(self, "%%v%d = arith.%s %%v%d, %%v%d : index\n", result, binary[pick(self, 0, 5)], a, b);
  } else if (choice == 1) {
    int constant = emit_constant(self, 1, 3);
    emit(self, "%%v%d = arith.%s %%v%d, %%v%d : index\n", result, scaling[pick(self, 0, 4)], a,
         constant);
  } else if (choice == 2) {
    const char *division = divisions[pick(self, 0, 2)];
    emit(self,
         "%%v%d = affine.apply affine_map<(d0, d1) -> ((d0 + %d) %s %d - d1)>(%%v%d, %%v%d)\n",
         result, number, division, pick(self, 1, 4), a, b);
  } else if (choice == 3) {
    emit(self, "%%v%d = affine.%s affine_map<(d0, d1) -> (d0, %d - d1, %d)>(%%v%d, %%v%d)\n",
         result, number % 2 ? "min" : "max", number, pick(self, -9, 9), a, b);
  } else if (choice == 4) {
    emit_choice(self, depth, result, a, b);
  } else {
    emit_loop(self, depth, result, a, b);
  }
  self->visible[self->visible_count++] = result;
}

static void generate(generator *self, int seed) {
  *self = (generator){.state = seed, .has_loops = seed % 2, .names = 2, .visible = {0, 1}};
  self->visible_count = 2;
  emit(self, "func.func @main(%%a0: index, %%a1: index) -> (index, index, index) {\n");
  for (int i = 0; i < 2; i++) {
    emit(self, "%%m%d = affine.min affine_map<(d0) -> (d0, %d)>(%%a%d)\n", i, REACH, i);
    emit(self, "%%v%d = affine.max affine_map<(d0) -> (d0, %d)>(%%m%d)\n", i, -REACH, i);
  }
  for (int i = pick(self, 2, 5); i > 0; i--)
    emit_op(self, 0);
  int last = self->visible[self->visible_count - 1];
  emit(self, "return %%v%d, %%v%d, %%v%d : index, index, index\n}\n", last, last, last);
}

// ---- Checking

static void fail_on_error(void *data, th_severity severity, th_attr *location,
                          const char *message) {
  ck_assert_msg(severity != TH_ERROR, "line %d: %s\n%s", th_loc_position(location).line, message,
                (const char *)data);
}

static th_op *parse(th_context *context, const generator *source) {
  return th_parse(context, (th_text){source->text, source->size}, "random");
}

static bool is_not_subject(void *subject, th_value *value, int dimension) {
  (void)dimension;
  return value != subject && th_value_block(value) == th_value_block(subject) &&
         !th_type_is_int(th_value_type(value), 1);
}

// Has the function return, after the value, its reified lower and upper bounds where there are any.
static void return_reified_bounds(th_op *terminator, bool is_reified[2]) {
  th_value *value = th_op_operand(terminator, 0);
  th_builder *builder = th_builder_create(th_op_context(terminator));
  th_bounds *bounds = th_bounds_create(th_op_context(terminator), is_not_subject, value);
  th_builder_stand_in(builder, terminator);
  for (int i = 0; i < 2; i++) {
    th_value *bound = th_bounds_reify(bounds, builder, i ? TH_BOUND_UPPER : TH_BOUND_LOWER,
                                      th_bounds_get(bounds, value, TH_NO_DIMENSION));
    is_reified[i] = bound;
    th_op_set_operand(terminator, 1 + i, bound ? bound : value);
  }
  th_bounds_destroy(bounds);
  th_builder_destroy(builder);
}

enum { SIDE = 2 * REACH + 1, RUNS = SIDE * SIDE };

static void run_everywhere(th_op *module, int64_t results[RUNS][3]) {
  ck_assert(th_op_verify(module));
  th_program *program = th_compile(module, NULL);
  th_instance *instance = th_instance_create(program, NULL);
  for (int i = 0; i < RUNS; i++) {
    int64_t a = i / SIDE - REACH, b = i % SIDE - REACH;
    ck_assert(th_instance_call(instance, (void *[]){&a, &b},
                               (void *[]){&results[i][0], &results[i][1], &results[i][2]}));
  }
  th_instance_destroy(instance);
  th_program_destroy(program);
}

LOOP_TEST(bounds_hold_when_the_program_runs, SEEDS) {
  generator source;
  generate(&source, _i);
  th_context *context = th_context_create();
  th_context_set_handler(context, fail_on_error, source.text);
  th_register_all(context);
  th_op *module = parse(context, &source);
  th_op *terminator = th_block_last(th_op_body(th_block_first(th_op_body(module, 0)), 0));

  th_bounds *bounds = th_bounds_create(context, NULL, NULL);
  th_affine *value = th_bounds_get(bounds, th_op_operand(terminator, 0), TH_NO_DIMENSION);
  int64_t lower, upper;
  bool has_lower = th_bounds_find_constant(bounds, TH_BOUND_LOWER, value, &lower);
  bool has_upper = th_bounds_find_constant(bounds, TH_BOUND_UPPER, value, &upper);
  th_bounds_destroy(bounds);
  bool is_reified[2];
  return_reified_bounds(terminator, is_reified);

  int64_t results[RUNS][3], rewritten[RUNS][3], least = INT64_MAX, greatest = INT64_MIN;
  run_everywhere(module, results);
  module = parse(context, &source);
  th_run_pipeline(module, "affine-simplify-min-max,canonicalize,cse");
  run_everywhere(module, rewritten);
  for (int i = 0; i < RUNS; i++) {
    int64_t result = results[i][0];
    least = result < least ? result : least;
    greatest = result > greatest ? result : greatest;
    ck_assert_msg(results[i][1] <= result && (!is_reified[1] || result < results[i][2]),
                  "a reified bound fails in run %d of\n%s", i, source.text);
    ck_assert_msg(rewritten[i][0] == result, "the passes change run %d of\n%s", i, source.text);
  }
  bool are_sound = (!has_lower || lower <= least) && (!has_upper || greatest < upper);
  bool are_tight = has_lower && has_upper && lower == least && upper == greatest + 1;
  ck_assert_msg(are_sound && (are_tight || source.has_loops),
                "the values are %d to %d, but the bounds are %d and %d, in\n%s", (int)least,
                (int)greatest, has_lower ? (int)lower : INT32_MIN,
                has_upper ? (int)upper : INT32_MAX, source.text);
  th_context_destroy(context);
}
