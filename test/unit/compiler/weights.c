// Weights stay in their file, which is mapped once for as long as anything needs it.
#include "compiled.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 250000 };

static const char lookup[] =
    "func.func @main(%table: tensor<500x500xi32> loc(\"params['table']\"), %at: tensor<i32>)\n"
    "    -> tensor<1xi32> {\n"
    "  %flat = stablehlo.reshape %table : (tensor<500x500xi32>) -> tensor<250000xi32>\n"
    "  %r = stablehlo.dynamic_slice %flat, %at, sizes = [1]\n"
    "      : (tensor<250000xi32>, tensor<i32>) -> tensor<1xi32>\n"
    "  return %r : tensor<1xi32>\n"
    "}";

// Element i is 3 * i. The file is removed at once, so only the mapping keeps it.
static th_weights *open_table(char *path, int header_bytes) {
  FILE *file = fdopen(mkstemp(path), "w");
  ck_assert(file);
  uint64_t header_size = header_bytes;
  fwrite(&header_size, sizeof header_size, 1, file);
  fprintf(
      file, "%-*s", header_bytes,
      "{\"table\": {\"dtype\": \"I32\", \"shape\": [500, 500], \"data_offsets\": [0, 1000000]}}");
  for (int32_t i = 0; i < COUNT; i++)
    fwrite(&(int32_t){3 * i}, sizeof i, 1, file);
  ck_assert_int_eq(fclose(file), 0);
  th_context *context = th_context_create();
  th_weights *weights = th_weights_create_from_file(context, path);
  th_context_destroy(context);
  unlink(path);
  ck_assert(weights);
  return weights;
}

static int count_mappings(const char *path) {
  FILE *maps = fopen("/proc/self/maps", "r");
  ck_assert(maps);
  int count = 0;
  for (char line[1000]; fgets(line, sizeof line, maps);)
    count += strstr(line, path) != NULL;
  fclose(maps);
  return count;
}

static th_op *parse_entry(compiled *test, const char *text) {
  return th_entry_find(th_parse(test->context, (th_text){text, strlen(text)}, NULL), NULL);
}

static void compile_with(compiled *test, th_backend backend, const th_weights *weights) {
  begin(test, backend);
  th_op *entry = parse_entry(test, lookup);
  ck_assert_msg(th_entry_bind_weights(entry, weights), "%s", test->message);
  test->program = th_compile(th_op_parent(entry), test->options);
  ck_assert_msg(test->program, "%s", test->message);
  test->instance = th_instance_create(test->program, NULL);
  th_context_destroy(test->context);
  test->context = NULL;
  test->options = NULL;
}

static int64_t bytes_in_use(void) { return (int64_t)(mallinfo2().uordblks + mallinfo2().hblkhd); }

LOOP_TEST(programs_share_the_file_and_outlive_the_weights, TH_BACKEND_INTERP + 1) {
  char path[] = P_tmpdir "/tinyhlo-weights-XXXXXX";
  int64_t before = bytes_in_use();
  th_weights *weights = open_table(path, 112);
  compiled tests[2];
  for (int i = 0; i < TH_COUNT(tests); i++)
    compile_with(&tests[i], _i, weights);
  th_weights_destroy(weights);
  ck_assert_int_lt(bytes_in_use() - before, 4 * COUNT / 2);
  for (int i = 0; i < TH_COUNT(tests); i++) {
    ck_assert_int_eq(count_mappings(path), 1);
    ck_assert_int_eq(th_program_argument_count(tests[i].program), 1);
    int32_t at = COUNT - 1 - i, found;
    ck_assert(th_instance_call(tests[i].instance, (void *[]){&at}, (void *[]){&found}));
    ck_assert_int_eq(found, 3 * at);
    end(&tests[i]);
  }
  ck_assert_int_eq(count_mappings(path), 0);
}

// A product of the table's elements with rows of ones.
static void compile_product(compiled *test, int rows, const th_weights *weights) {
  begin(test, TH_BACKEND_TCC);
  th_op *entry = parse_entry(
      test,
      th_context_format(
          test->context,
          "func.func @main(%%table: tensor<500x500xi32> loc(\"table\")) -> tensor<%dx500xi32> {\n"
          "  %%x = stablehlo.constant dense<1> : tensor<%dx500xi32>\n"
          "  %%r = stablehlo.dot_general %%x, %%table, contracting_dims = [1] x [1]\n"
          "      : (tensor<%dx500xi32>, tensor<500x500xi32>) -> tensor<%dx500xi32>\n"
          "  return %%r : tensor<%dx500xi32>\n"
          "}",
          rows, rows, rows, rows, rows));
  ck_assert_msg(th_entry_bind_weights(entry, weights), "%s", test->message);
  test->program = th_compile(th_op_parent(entry), test->options);
  ck_assert_msg(test->program, "%s", test->message);
  test->instance = th_instance_create(test->program, NULL);
}

// The second file's elements are not aligned.
LOOP_TEST(programs_of_any_batch_share_one_packed_copy, 2) {
  char path[] = P_tmpdir "/tinyhlo-weights-XXXXXX";
  int64_t before = bytes_in_use();
  th_weights *weights = open_table(path, 112 + _i);
  compiled tests[3];
  for (int i = 0; i < TH_COUNT(tests); i++) {
    compile_product(&tests[i], 1 + 3 * i, weights);
    th_context_destroy(tests[i].context);
    tests[i].context = NULL;
    tests[i].options = NULL;
  }
  th_weights_destroy(weights);
  ck_assert_int_eq(count_mappings(path), 0);
  ck_assert_int_lt(bytes_in_use() - before, 4 * COUNT * 7 / 4);
  for (int i = 0; i < TH_COUNT(tests); i++) {
    int32_t sums[7][500];
    ck_assert(th_instance_call(tests[i].instance, NULL, (void *[]){sums}));
    ck_assert_int_eq(sums[3 * (size_t)i][499], 3 * (499 * 500 * 500 + 499 * 250));
    end(&tests[i]);
  }
}

TEST(a_failure_leaves_the_function_as_it_was) {
  char path[] = P_tmpdir "/tinyhlo-weights-XXXXXX";
  th_weights *weights = open_table(path, 112);
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  th_op *entry =
      parse_entry(&test, "func.func @main(%a: tensor<500x500xi32> loc(\"p.table\"), "
                         "%b: tensor<i32> loc(\"p.other\"), %c: tensor<i32>) { return }");
  ck_assert(!th_entry_bind_weights(entry, weights));
  ck_assert_ptr_nonnull(strstr(test.message, "'other' for p.other is missing"));
  th_attrs names = th_entry_argument_names(entry);
  ck_assert_int_eq(names.count, 3);
  ck_assert_str_eq(th_attr_string(names.at[0]), "p.table");
  ck_assert_ptr_null(names.at[2]);
  th_weights_destroy(weights);
  end(&test);
}
