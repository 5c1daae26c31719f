// Parsing and printing through the C API.
#include "bytecode/read_module.h"
#include "fixture.h"
#include "ir/number.h"

#include <stdlib.h>

static uint64_t next_random(uint64_t *state) { return *state = th_hash_word(*state, 1); }

LOOP_TEST(floats_survive_a_round_trip, TH_FLOAT_KINDS) {
  fixture self;
  th_context *context = set_up(&self);
  th_type *type = th_type_get_float(context, _i);
  int width = th_type_width(type);
  uint64_t state = 0;
  for (int i = 0; i < (width <= 16 ? 1 << width : 20000); i++) {
    uint64_t bits = width <= 16 ? (uint64_t)i : next_random(&state) >> (64 - width);
    th_attr *number = th_attr_get_float_bits(type, bits);
    if (th_attr_parse(context, text_of(th_attr_str(number)), "number") != number)
      ck_abort_msg("%s is not 0x%llX", th_attr_str(number), (unsigned long long)bits);
  }
  th_context_destroy(context);
}
END_TEST

TEST(files_as_users_save_them_read_like_clean_ones) {
  fixture self;
  set_up(&self);
  th_op *clean = parse(&self, "\"any.op\"() {a = #any.b<1,\n2>, b = @\"é\"} : () -> ()\n");
  th_op *saved = parse(&self, "\xEF\xBB\xBF// é\r\n\t\"any.op\"() {a = #any.b<1,\r\n2>,\r\n"
                              "\tb = @\"é\"} : () -> () // no newline");
  ck_assert_str_eq(printed(saved, 0), printed(clean, 0));
  th_context_destroy(self.context);
}
END_TEST

TEST(columns_count_characters_and_parts_count_from_their_line) {
  fixture self;
  set_up(&self);
  ck_assert_ptr_null(th_parse_part(self.context, text_of("\r\n\"é.€\"(?)"), "part", 10));
  ck_assert_str_eq(self.error, "11:7: expected a value such as %0, but found '?'");
  th_context_destroy(self.context);
}
END_TEST

TEST(other_kinds_of_file_are_named) {
  static const struct {
    th_text text;
    const char *kind;
  } files[] = {{{"\xFF\xFEm\0", 4}, "UTF-16"},       {{"m\0o\0", 4}, "UTF-16"},
               {{"ML\xEFR\x0D", 5}, "bytecode"},     {{"\nHloModule f", 12}, "HLO text"},
               {{"\x93NUMPY\x01", 7}, "(.npy)"},     {{"PK\x03\x04", 4}, ".npz"},
               {{"\x08\x01\x12", 3}, "binary data"}, {{"module\xC2\xA0{}", 10}, "no-break space"}};
  for (int i = 0; i < TH_COUNT(files); i++) {
    fixture self;
    ck_assert_ptr_null(th_parse(set_up(&self), files[i].text, "file"));
    ASSERT_CONTAINS(self.error, files[i].kind);
    th_context_destroy(self.context);
  }
}
END_TEST

static const struct {
  const char *start, *repeated;
} nestings[] = {
    {"", "module {"},
    {"#a = ", "["},
    {"#a = ", "{a = "},
    {"!a = ", "tuple<"},
    {"!a = ", "("},
    {"#a = loc(", "\"name\"("},
    {"#a = affine_map<(i) -> (", "("},
    {"#a = affine_map<(i) -> (", "-"},
    {"#a = affine_map<(i)[n] -> (i", " floordiv n"},
};

LOOP_TEST(deep_nesting_is_refused, TH_COUNT(nestings)) {
  fixture self;
  th_buffer text = th_context_buffer(set_up(&self));
  th_buffer_add(&text, nestings[_i].start);
  for (int i = 0; i < 100000; i++)
    th_buffer_add(&text, nestings[_i].repeated);
  ck_assert_ptr_null(parse(&self, th_buffer_string(&text)));
  ASSERT_CONTAINS(self.error, "deeper than the limit of 500");
  th_context_destroy(self.context);
}
END_TEST

LOOP_TEST(aliases_can_neither_nest_nor_double_without_end, 2) {
  fixture self;
  th_buffer text = th_context_buffer(set_up(&self));
  th_buffer_add(&text, "!a0 = i1\n");
  for (int i = 0; i < 1000; i++)
    th_buffer_format(&text, "!a%d = tuple<!a%d, !a%d>\n", i + 1, i, _i ? i : 0);
  ck_assert_ptr_null(parse(&self, th_buffer_string(&text)));
  ASSERT_CONTAINS(self.error, _i ? "more than 64 MiB of text" : "deeper than the limit");
  th_context_destroy(self.context);
}
END_TEST

// Each copy has its exact size, so that a sanitizer sees any read beyond it.
TEST(every_cut_of_a_file_parses_or_gets_an_error) {
  static const char source[] =
      "#m = affine_map<(i)[n] -> (i mod 2 - n)>\n"
      "func.func @\"f\\41\"(%x: memref<?xf32, #m> {a.b = -1.5e+3 : f32}) -> (i1 {a.c}) {\n"
      "  %r:2 = \"a.b\"(%x)[^next] <{a = array<i8: 0x1>}> ({}) {b = #a.b<\"\\\"\" -> [x]>,\n"
      "    c = dense<[(1, 2)]> : tensor<1xcomplex<i8>>, d = dense_resource<r> : tensor<i8>}\n"
      "    : (memref<?xf32, #m>) -> (i1, i1) loc(fused[\"a\":1:2 to :3, \"b\"]) // comment\n"
      "^next:\n  return %r#1 : i1\n}\n"
      "{-# dialect_resources: {builtin: {r: \"0x0100000007\"}} #-}";
  for (size_t size = 1; size < sizeof source; size++) {
    fixture self;
    char *copy = memcpy(malloc(size), source, size);
    th_op *module = th_parse(set_up(&self), (th_text){copy, size}, "cut");
    free(copy);
    ck_assert(!module == (self.error[0] != '\0'));
    if (size == sizeof source - 1)
      ASSERT_CONTAINS(printed(module, 0), "r: \"0x0100000007\"");
    th_context_destroy(self.context);
  }
}
END_TEST

TEST(large_constants_print_in_hex_unless_told_not_to) {
  fixture self;
  th_context *context = set_up(&self);
  int64_t values[101] = {1, -2};
  th_type *type = th_type_get_tensor(TH_INTS(101), th_type_get_int(context, 24));
  th_attr *dense = th_attr_get_dense_ints(type, (th_ints){values, 101});
  for (int is_hex = 0; is_hex < 2; is_hex++) {
    th_buffer text = th_context_buffer(context);
    th_attr_print(dense, is_hex ? 0 : TH_PRINT_NO_HEX, append_text, &text);
    ASSERT_CONTAINS(th_buffer_string(&text), is_hex ? "<\"0x010000FEFFFF00" : "<[1, -2, 0");
    ck_assert_ptr_eq(th_attr_parse(context, (th_text){text.at, text.size}, "dense"), dense);
  }
  th_context_destroy(context);
}
END_TEST
