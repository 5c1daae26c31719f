// The verifier holds a user's ops to what their traits promise.
#include "lang.h"

#define CALLEE "strict.func private @f(i32) -> i32\n%x = \"any.make\"() : () -> i32\n"
#define FUNCTION(attrs, regions) "\"strict.func\"() " regions " {" attrs "} : () -> ()"

static const struct {
  const char *source, *error;
} faults[] = {
    {FUNCTION("function_type = () -> ()", "({})"), "needs the string attribute 'sym_name'"},
    {FUNCTION("sym_name = \"f\"", "({})"), "needs a function type as 'function_type'"},
    {FUNCTION("sym_name = \"f\", function_type = i32", "({})"), "needs a function type"},
    {FUNCTION("sym_name = \"f\", function_type = (i1) -> ()", "({ strict.return })"),
     "has the block arguments (), but @f takes (i1)"},
    {FUNCTION("sym_name = \"f\", function_type = (i1) -> (), arg_attrs = []", "({})"),
     "needs 1 dictionaries in 'arg_attrs', but has 0"},
    {"strict.func @f()", "has no body, so it must be declared 'private'"},
    {"strict.func @f(%x: i1) -> i32 { strict.return %x : i1 }",
     "has the operands (i1), but @f returns (i32)"},
    {"\"strict.call\"() : () -> ()", "needs the attribute 'callee'"},
    {"strict.call @g() : () -> ()", "calls @g, which is not a function"},
    {"strict.call 7() : () -> ()", "which is not a function"},
    {"module @m {}\nstrict.call @m() : () -> ()", "calls @m, which is not a function"},
    {CALLEE "strict.call @f() : () -> i32", "has the operands (), but @f takes (i32)"},
    {CALLEE "strict.call @f(%x) : (i32) -> i64", "has the results (i64), but @f returns (i32)"},
    // A dialect that can cast may pass other types, but not more or fewer values.
    {CALLEE "lang.call @f(%x, %x) : (i32, i32) -> i32",
     "has the operands (i32, i32), but @f takes"},
    {"\"strict.constant\"() : () -> i32", "is a constant, and so needs the attribute 'value'"},
    {"strict.func @f(%x: i1) { strict.goto ^b(%x : i1) ^b(%y: i32): strict.return }",
     "needs its passed values, (i1), to have the types of its successor's arguments, (i32)"},
};

LOOP_TEST(an_op_that_breaks_a_promise_is_refused, TH_COUNT(faults)) {
  fixture self;
  set_up_lang(&self);
  ck_assert_ptr_null(parse(&self, faults[_i].source));
  ASSERT_CONTAINS(self.error, faults[_i].error);
  th_context_destroy(self.context);
}
END_TEST

TEST(a_function_of_any_dialect_has_the_usual_syntax) {
  static const char source[] =
      "module { lang.func private @f(i32 {my.a}, i1) -> (i32 {my.b}) attributes {my.c} "
      "lang.func @g(%arg0: i32 {my.d}) -> (i32, i32) { lang.return %arg0, %arg0 : i32, i32 } } ";
  fixture self;
  set_up_lang(&self);
  ck_assert_str_eq(squeezed(parse_valid(&self, source)), source);
  th_context_destroy(self.context);
}
