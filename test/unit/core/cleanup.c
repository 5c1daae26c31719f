// The passes of the core library, on a user's ops.
#include "lang.h"

static const struct {
  const char *pipeline, *source, *result;
} cases[] = {
    {"mem2reg",
     "lang.func @f(%p: i1, %x: i32) -> i32 {\n"
     "  %v = lang.var : i32\n"
     "  lang.branch %p, ^set, ^end\n"
     "^set:\n"
     "  lang.set %v, %x : i32\n"
     "  lang.goto ^end\n"
     "^end:\n"
     "  %y = lang.get %v : i32\n"
     "  lang.return %y : i32\n"
     "}",
     "{ %0 = lang.constant 0 : i32 lang.branch %arg0, ^bb1, ^bb2(%0 : i32) "
     "^bb1: lang.goto ^bb2(%arg1 : i32) ^bb2(%1: i32): lang.return %1 : i32 }"},
    {"sccp,canonicalize",
     "lang.func @f(%p: i1) -> i32 {\n"
     "  %one = lang.constant 1 : i32\n"
     "  %r = lang.repeat %one : i32 { ^bb0(%s: i32): lang.next %s : i32 }\n"
     "  lang.goto ^end(%r : i32)\n"
     "^end(%x: i32):\n"
     "  %y = lang.add %x, %x : i32\n"
     "  lang.return %y : i32\n"
     "}",
     "{ %0 = lang.constant 2 : i32 lang.return %0 : i32 }"},
    {"loop-invariant-code-motion",
     "lang.func @f(%x: i32) -> i32 {\n"
     "  %r = lang.repeat %x : i32 {\n"
     "  ^bb0(%s: i32):\n"
     "    %a = lang.add %x, %x : i32\n"
     "    %b = lang.divide %a, %x : i32\n"
     "    lang.next %b : i32\n"
     "  }\n"
     "  lang.return %r : i32\n"
     "}",
     "{ %0 = lang.add %arg0, %arg0 : i32 %1 = lang.repeat %arg0 : i32 { ^bb0(%arg1: i32): "
     "%2 = lang.divide %0, %arg0 : i32 lang.next"},
    // Each return becomes the dialect's own jump.
    {"inline",
     "lang.func @f(%p: i1, %x: i32, %y: i32) -> i32 {\n"
     "  %r = lang.call @choose(%p, %x, %y) : (i1, i32, i32) -> i32\n"
     "  lang.return %r : i32\n"
     "}\n"
     "lang.func private @choose(%p: i1, %a: i32, %b: i32) -> i32 {\n"
     "  lang.branch %p, ^a, ^b\n"
     "^a: lang.return %a : i32\n"
     "^b: lang.return %b : i32\n"
     "}",
     "{ lang.branch %arg0, ^bb1, ^bb2 ^bb1: lang.goto ^bb3(%arg1 : i32) "
     "^bb2: lang.goto ^bb3(%arg2 : i32) ^bb3(%0: i32): lang.return %0 : i32 } }"},
    {"inline",
     "lang.func @f(%x: i8) -> i64 {\n"
     "  %r = lang.call @same(%x) : (i8) -> i64\n"
     "  lang.return %r : i64\n"
     "}\n"
     "lang.func private @same(%x: i32) -> i32 { lang.return %x : i32 }",
     "{ %0 = lang.cast %arg0 : i8 to i32 %1 = lang.cast %0 : i32 to i64 lang.return %1 : i64 } }"},
    // The argument could be cast, but the result cannot.
    {"inline",
     "lang.func @f(%x: i8) -> f32 {\n"
     "  %r = lang.call @same(%x) : (i8) -> f32\n"
     "  lang.return %r : f32\n"
     "}\n"
     "lang.func private @same(%x: i32) -> i32 { lang.return %x : i32 }",
     "{ %0 = lang.call @same(%arg0) : (i8) -> f32 lang.return %0 : f32 } lang.func private @same"},
    // A callee that must stay still gets its own calls inlined.
    {"inline",
     "lang.func @f() { lang.call @stays() : () -> () lang.return }\n"
     "lang.func private @stays() { lang.here lang.call @goes() : () -> () lang.return }\n"
     "lang.func private @goes() { lang.return }",
     "lang.call @stays() : () -> () lang.return } "
     "lang.func private @stays() { lang.here lang.return } }"},
};

LOOP_TEST(a_pass_needs_only_traits_and_hooks, TH_COUNT(cases)) {
  fixture self;
  set_up_lang(&self);
  const char *result = transformed(&self, cases[_i].pipeline, cases[_i].source);
  ASSERT_CONTAINS(result, cases[_i].result);
  th_context_destroy(self.context);
}
END_TEST
