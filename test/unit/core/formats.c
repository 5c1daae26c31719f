// The format language, on a dialect of its own.
#include "fixture.h"

static const char *name_halves(th_op *op, int index) {
  return index == 0 ? "low" : index == th_op_results(op).count - 1 ? "high part" : NULL;
}

static th_attr *parse_tile(th_parser *parser, th_op *op) {
  (void)op;
  return th_parse_shape(parser, false);
}

static void print_tile(th_printer *printer, th_op *op, th_attr *tile) {
  (void)op;
  th_print_shape(printer, th_attr_ints(tile));
}

// custom<Size>($dynamic, $fixed) is a value or a number.
static bool parse_size(th_parser *parser, th_op *op, const th_directive_argument *arguments) {
  int64_t size;
  if (th_parse_peek(parser, "%"))
    return th_parse_operand(parser, arguments[0].group);
  if (!th_parse_int(parser, &size))
    return false;
  th_op_set_attr(op, arguments[1].name, th_attr_get_i64(th_op_context(op), size));
  return true;
}

static void print_size(th_printer *printer, th_op *op, const th_directive_argument *arguments) {
  th_values dynamic = th_op_operand_group(op, arguments[0].group);
  if (dynamic.count)
    th_print_values(printer, dynamic);
  else
    th_print_int(printer, th_op_int(op, arguments[1].name, 0));
}

static const th_directive size_directive = {"Size", parse_size, print_size};

static const th_constraint constraints[] = {
    {"mode", "a mode", .implied = "\"plain\""},
    {"tile", "a shape", .parse = parse_tile, .print = print_tile}};

static const th_op_def ops[] = {
    {"scale", 0, TH_SAME_TYPES, .operands = "input", .results = "result",
     .attributes = "factor:i64 exact?:unit dims?:ints mode?:mode",
     .format = "(`exact` $exact^)? $input `by` $factor (`,` `dims` `=` $dims^)? "
               "(`,` `mode` `=` $mode^)? attr-dict `:` type($result)"},
    {"pick", 0, TH_OPERAND_SEGMENTS, .operands = "from* at*:index", .results = "found:bool",
     .format = "`[` $at `]` `of` $from attr-dict `:` type($from)"},
    {"mix", .operands = "lhs rhs", .results = "result",
     .format = "operands attr-dict `:` same-or-functional-type"},
    {"split", .results = "parts*", .regions = "body",
     .format = "attr-dict-with-keyword `:` type($parts) (`with` $body^)?",
     .name_result = name_halves},
    {"tile", .attributes = "size:tile", .format = "$size attr-dict"},
    {"fill", .operands = "value dynamic?:index", .attributes = "fixed?:i64", .results = "result",
     .format = "$value `times` custom<Size>($dynamic, $fixed) attr-dict `:` type($value) "
               "`to` type($result)"},
    {"launch", .operands = "threads?:index", .attributes = "nowait?:unit name?:string",
     .format = "oilist(`threads` `(` $threads `)` | `nowait` $nowait | `name` $name) attr-dict"},
    {"full", .attributes = "count:i32 size:tile",
     .format = "qualified($count) `,` qualified($size) attr-dict"},
    {"props", .attributes = "first:i64 second?:i64 third?:unit",
     .format = "$first prop-dict attr-dict"},
    {"broken", .format = "$nothing"},
    {"unknown_directive", .format = "custom<Missing>()"},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_directives(dialect, &size_directive, 1);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

static const th_dialect_def toy = {"toy", .load = load};

// Parses `line` where %arg0 is an f32 and %arg1 an index.
static th_op *parse_line(fixture *self, const char *line) {
  const char *source = th_context_format(
      self->context, "func.func @f(%%arg0: f32, %%arg1: index) {\n%s\nreturn\n}", line);
  th_op *module = parse(self, source);
  return module ? th_block_first(th_op_body(th_block_first(th_op_body(module, 0)), 0)) : NULL;
}

static const struct {
  const char *custom, *generic;
} forms[] = {
    {"%0 = toy.scale %arg0 by 2 : f32\n",
     "%0 = \"toy.scale\"(%arg0) <{factor = 2 : i64, mode = \"plain\"}> : (f32) -> f32\n"},
    {"%0 = toy.scale exact %arg0 by -2, dims = [1, 0] {note} : f32\n",
     "%0 = \"toy.scale\"(%arg0) <{dims = array<i64: 1, 0>, exact, factor = -2 : i64, "
     "mode = \"plain\"}> {note} : (f32) -> f32\n"},
    {"%0 = toy.scale %arg0 by 2, mode = \"fast\" : f32\n",
     "%0 = \"toy.scale\"(%arg0) <{factor = 2 : i64, mode = \"fast\"}> : (f32) -> f32\n"},
    {"%0 = toy.pick[%arg1, %arg1] of %arg0 : f32\n",
     "%0 = \"toy.pick\"(%arg0, %arg1, %arg1) <{operandSegmentSizes = array<i32: 1, 2>}> : "
     "(f32, index, index) -> i1\n"},
    {"%0 = toy.mix %arg0, %arg0 : f32\n", "%0 = \"toy.mix\"(%arg0, %arg0) : (f32, f32) -> f32\n"},
    {"%0 = toy.mix %arg0, %arg1 : (f32, index) -> f32\n",
     "%0 = \"toy.mix\"(%arg0, %arg1) : (f32, index) -> f32\n"},
    {"toy.tile 2x8\n", "\"toy.tile\"() <{size = array<i64: 2, 8>}> : () -> ()\n"},
    {"%0 = toy.fill %arg0 times 3 : f32 to i1\n",
     "%0 = \"toy.fill\"(%arg0) <{fixed = 3 : i64}> : (f32) -> i1\n"},
    {"%0 = toy.fill %arg0 times %arg1 : f32 to i1\n",
     "%0 = \"toy.fill\"(%arg0, %arg1) : (f32, index) -> i1\n"},
    {"toy.launch\n", "\"toy.launch\"() : () -> ()\n"},
    {"toy.launch nowait {note}\n", "\"toy.launch\"() <{nowait}> {note} : () -> ()\n"},
    {"toy.launch threads(%arg1) nowait name \"a\"\n",
     "\"toy.launch\"(%arg1) <{name = \"a\", nowait}> : (index) -> ()\n"},
    {"toy.full 2 : i32, array<i64: 2, 8>\n",
     "\"toy.full\"() <{count = 2 : i32, size = array<i64: 2, 8>}> : () -> ()\n"},
    {"toy.props 1 {note}\n", "\"toy.props\"() <{first = 1 : i64}> {note} : () -> ()\n"},
    {"toy.props 1 <{second = 2 : i64, third}> {note}\n",
     "\"toy.props\"() <{first = 1 : i64, second = 2 : i64, third}> {note} : () -> ()\n"},
    {"%low:2, %high_part = toy.split attributes {note} : i1, i2, i3\n",
     "%0:3 = \"toy.split\"() ({\n}) {note} : () -> (i1, i2, i3)\n"},
    {"%low = toy.split : i1 with {\n  %low_0 = toy.split : i1\n  \"any.end\"() : () -> ()\n}\n",
     "%0 = \"toy.split\"() ({\n  %1 = \"toy.split\"() ({\n  }) : () -> i1\n"
     "  \"any.end\"() : () -> ()\n}) : () -> i1\n"},
};

LOOP_TEST(each_form_prints_as_the_other, TH_COUNT(forms)) {
  fixture self;
  th_dialect_register(set_up(&self), &toy);
  th_op *custom = parse_line(&self, forms[_i].custom);
  ck_assert_str_eq(self.error, "");
  th_op *generic = parse_line(&self, forms[_i].generic);
  ck_assert_str_eq(self.error, "");
  ck_assert_str_eq(printed(custom, TH_PRINT_GENERIC), forms[_i].generic);
  ck_assert_str_eq(printed(generic, 0), forms[_i].custom);
  ck_assert_ptr_eq(th_op_attrs(custom).at, th_op_attrs(generic).at);
  th_context_destroy(self.context);
}
END_TEST

TEST(clauses_come_in_any_order) {
  fixture self;
  th_dialect_register(set_up(&self), &toy);
  ck_assert_str_eq(printed(parse_line(&self, "toy.launch name \"a\" nowait threads(%arg1)"), 0),
                   "toy.launch threads(%arg1) nowait name \"a\"\n");
  th_context_destroy(self.context);
}

static const struct {
  const char *line, *error;
} faults[] = {
    {"toy.scale %arg0 times 2 : f32", "2:17: expected 'by', but found 'times'"},
    {"toy.scale %arg1 by 2 : f32", "2:11: '%arg1' is used as f32, but is defined as index"},
    {"toy.pick[%arg0] of %arg0 : f32", "2:10: '%arg0' is used as index, but is defined as f32"},
    {"toy.pick[] of %arg0 : f32, f32", "2:1: 'toy.pick' op has 1 operand here, but 2 types"},
    {"toy.fill %arg0 times many : f32 to i1", "2:22: expected an integer"},
    {"toy.launch nowait name \"a\" nowait", "2:28: the clause 'nowait' may come only once"},
    {"toy.props 1 <second>", "2:14: expected '{'"},
    {"toy.unknown_directive", "expected the name of one of the dialect's directives"},
    {"toy.broken", "in the format of 'toy.broken', expected a name from the op's lists"},
};

LOOP_TEST(faults_are_reported, TH_COUNT(faults)) {
  fixture self;
  th_dialect_register(set_up(&self), &toy);
  ck_assert_ptr_null(parse_line(&self, faults[_i].line));
  ASSERT_CONTAINS(self.error, faults[_i].error);
  th_context_destroy(self.context);
}
END_TEST
