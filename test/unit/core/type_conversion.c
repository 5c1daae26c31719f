// th_convert_types, with a conversion that widens i8 to i32 and has no way to convert an f16.
#include "lang.h"

static th_type *widen(th_type *type, void *data) {
  (void)data;
  if (th_type_is_float(type, TH_F16))
    return NULL;
  return th_type_is_int(type, 8) ? th_type_get_int(th_type_context(type), 32) : type;
}

static th_value *cast(th_builder *builder, th_value *value, th_type *type, void *data) {
  (void)data;
  return TH_BUILD(builder, .name = "lang.cast", .operands = TH_VALUES(value),
                  .results = TH_TYPES(type));
}

static bool lower_add(th_builder *builder, th_op *op) {
  th_value *a = th_converted(builder, th_op_operand(op, 0));
  th_value *b = th_converted(builder, th_op_operand(op, 1));
  return th_replace(op, TH_BUILD(builder, .name = "lang.add", .operands = TH_VALUES(a, b)));
}

static bool is_legal(th_op *op, void *data) {
  (void)data;
  return strcmp(th_op_name(op), "strict.add") != 0;
}

static const struct {
  th_type_converter converter;
  const char *source, *result, *error;
} cases[] = {
    {{.convert = widen},
     "strict.func @f(%x: i8) -> i8 {\n"
     "  %a = strict.call @f(%x) : (i8) -> i8\n"
     "  strict.goto ^next(%a : i8)\n"
     "^next(%b: i8):\n"
     "  %c = strict.repeat %b : i8 {\n"
     "  ^bb0(%s: i8):\n"
     "    %t = strict.add %s, %x : i8\n"
     "    strict.next %t : i8\n"
     "  }\n"
     "  strict.return %c : i8\n"
     "}",
     .result = "@f(%arg0: i32) -> i32 { %0 = strict.call @f(%arg0) : (i32) -> i32 "
               "strict.goto ^bb1(%0 : i32) ^bb1(%1: i32): %2 = strict.repeat %1 : i32 { "
               "^bb0(%arg1: i32): %3 = lang.add %arg1, %arg0 : i32 strict.next %3 : i32 } "
               "strict.return %2 : i32 }"},
    // Casts stand only at the border.
    {{widen, cast, .keeps_functions = true},
     "strict.func @f(%x: i8) -> i8 {\n"
     "  %a = strict.add %x, %x : i8\n"
     "  %b = strict.add %a, %x : i8\n"
     "  strict.return %b : i8\n"
     "}",
     .result = "@f(%arg0: i8) -> i8 { %0 = lang.cast %arg0 : i8 to i32 %1 = lang.add %0, %0 : i32 "
               "%2 = lang.add %1, %0 : i32 %3 = lang.cast %2 : i32 to i8 strict.return %3 : i8 }"},
    {{widen, .materialize = cast},
     "strict.func @f(%x: i8) { \"any.use\"(%x) : (i8) -> () strict.return }",
     .result = "@f(%arg0: i32) { %0 = lang.cast %arg0 : i32 to i8 \"any.use\"(%0)"},
    {{.convert = widen},
     "strict.func @f(%x: i8) { \"any.use\"(%x) : (i8) -> () strict.return }",
     .error = "'any.use' op needs a value of type i8, but after the conversion gets i32"},
    {{.convert = widen}, "strict.func private @f(f16)", .error = "the type f16 has no conversion"},
};

LOOP_TEST(types_change_wherever_values_pass, TH_COUNT(cases)) {
  static const th_pattern pattern = {.name = "strict.add", TH_REWRITE(lower_add)};
  fixture self;
  th_pattern_set *set = th_pattern_set_create(set_up_lang(&self), NULL);
  th_pattern_set_add(set, &pattern, 1);
  th_op *module = parse_valid(&self, cases[_i].source);
  bool succeeded = th_convert_types(module, set, is_legal, &cases[_i].converter);
  if (cases[_i].result) {
    ck_assert_msg(succeeded && th_op_verify(module), "%s", self.error);
    ASSERT_CONTAINS(squeezed(module), cases[_i].result);
  } else {
    ck_assert(!succeeded);
    ASSERT_CONTAINS(self.error, cases[_i].error);
  }
  th_context_destroy(self.context);
}
END_TEST
