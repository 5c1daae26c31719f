// The public builders for loops and ifs, judged by running what they make.
#include "compiled.h"

typedef struct {
  compiled test;
  th_op *module, *end;
  th_builder *builder;
  th_value *n, *zero, *one, *two;
} fixture;

// The builder stands before the return of a function that has its argument and some constants.
static void start(fixture *self) {
  static const char text[] = "func.func @main(%n: index) -> index {\n"
                             "  %0 = arith.constant 0 : index\n"
                             "  %1 = arith.constant 1 : index\n"
                             "  %2 = arith.constant 2 : index\n"
                             "  return %0 : index\n"
                             "}";
  begin(&self->test, TH_BACKEND_TCC);
  self->module = th_parse(self->test.context, (th_text){text, sizeof text - 1}, "test.mlir");
  th_block *body = th_op_body(th_block_first(th_op_body(self->module, 0)), 0);
  self->end = th_block_last(body);
  self->n = th_block_argument(body, 0);
  self->zero = th_op_result(th_block_first(body), 0);
  self->one = th_op_result(th_op_next(th_block_first(body)), 0);
  self->two = th_op_result(th_op_previous(self->end), 0);
  self->builder = th_builder_create(self->test.context);
  th_builder_set_place(self->builder, th_before(self->end));
}

static th_value *binary(fixture *self, const char *name, th_value *a, th_value *b) {
  return TH_BUILD(self->builder, .name = name, .operands = TH_VALUES(a, b));
}

static th_value *less(fixture *self, th_value *a, th_value *b) {
  enum { SIGNED_LESS = 2 };
  th_attr *predicate = th_attr_get_i64(self->test.context, SIGNED_LESS);
  return TH_BUILD(self->builder, .name = "arith.cmpi", .operands = TH_VALUES(a, b),
                  .attrs = TH_NAMED_ATTRS(th_named("predicate", predicate)));
}

static int64_t run(fixture *self, th_value *returned, int64_t n) {
  th_op_set_operand(self->end, 0, returned);
  th_builder_destroy(self->builder);
  self->test.program = th_compile(self->module, self->test.options);
  ck_assert_msg(self->test.program, "%s", self->test.message);
  self->test.instance = th_instance_create(self->test.program, NULL);
  int64_t result = -1;
  ck_assert(th_instance_call(self->test.instance, (void *[]){&n}, (void *[]){&result}));
  end(&self->test);
  return result;
}

// The sum over i < n of (i < 2 ? 0 : i), and then of 1, 4 and 7.
TEST(builds_counted_loops_and_ifs) {
  fixture self;
  start(&self);
  th_builder *builder = self.builder;
  th_op *loop = th_scf_for(builder, self.zero, self.n, self.one, TH_VALUES(self.zero));
  th_values arguments = th_block_arguments(th_scf_enter(builder, loop, 0));
  th_op *choice = th_scf_if(builder, less(&self, arguments.at[0], self.two),
                            TH_TYPES(th_value_type(self.n)), true);
  for (int region = 0; region < 2; region++) {
    th_scf_enter(builder, choice, region);
    th_scf_leave(builder, TH_VALUES(region ? arguments.at[0] : self.zero));
  }
  th_scf_leave(builder,
               TH_VALUES(binary(&self, "arith.addi", arguments.at[1], th_op_result(choice, 0))));

  loop = th_affine_for(builder, 1, 8, 3, th_op_results(loop));
  arguments = th_block_arguments(th_scf_enter(builder, loop, 0));
  th_scf_leave(builder, TH_VALUES(binary(&self, "arith.addi", arguments.at[0], arguments.at[1])));
  ck_assert_int_eq(run(&self, th_op_result(loop, 0), 6), 2 + 3 + 4 + 5 + 1 + 4 + 7);
}

// The least power of two that is at least n.
TEST(builds_a_while) {
  fixture self;
  start(&self);
  th_op *loop = th_scf_while(self.builder, TH_VALUES(self.one));
  th_value *power = th_block_argument(th_scf_enter(self.builder, loop, 0), 0);
  th_scf_leave(self.builder, TH_VALUES(less(&self, power, self.n), power));
  power = th_block_argument(th_scf_enter(self.builder, loop, 1), 0);
  th_scf_leave(self.builder, TH_VALUES(binary(&self, "arith.muli", power, self.two)));
  ck_assert_int_eq(run(&self, th_op_result(loop, 0), 100), 128);
}

TEST(passes_a_failure_on) {
  fixture self;
  start(&self);
  th_builder *builder = self.builder;
  th_value *failed = binary(&self, "arith.unknown", self.n, self.n);
  th_op *ops[] = {th_scf_for(builder, self.zero, failed, self.one, (th_values){0}),
                  th_affine_for(builder, 0, 8, 1, TH_VALUES(failed)),
                  th_scf_if(builder, failed, (th_types){0}, false),
                  th_scf_while(builder, TH_VALUES(failed))};
  for (int i = 0; i < TH_COUNT(ops); i++)
    ck_assert_ptr_null(ops[i]);
  th_scf_enter(builder, th_affine_for(builder, 0, 8, 1, TH_VALUES(self.n)), 0);
  ck_assert(!th_scf_leave(builder, TH_VALUES(failed)));
  ck_assert_ptr_eq(th_builder_place(builder).block, th_op_block(self.end));
  th_builder_destroy(builder);
  ck_assert_ptr_null(th_compile(self.module, self.test.options));
  end(&self.test);
}
