// Devices as threads: what they exchange, and how they end.
#include "compiled.h"
#include "tinyhlo/parallel.h"

#include <unistd.h>

enum { DEVICES = 3, WIDTH = 1000 };

#define ROW "tensor<1000xui32>"
// Each device starts with a row of its number, and repeats the exchange.
#define REPEAT(exchange)                                                                           \
  "module attributes {mhlo.num_replicas = 3 : i32} {\n"                                            \
  "func.func @main(%n: tensor<i64>) -> " ROW " {\n"                                                \
  "  %zero = stablehlo.constant dense<0> : tensor<i64>\n"                                          \
  "  %id = stablehlo.replica_id : tensor<ui32>\n"                                                  \
  "  %row = stablehlo.broadcast_in_dim %id, dims = [] : (tensor<ui32>) -> " ROW "\n"               \
  "  %r:2 = stablehlo.while(%i = %zero, %x = %row) : tensor<i64>, " ROW " cond {\n"                \
  "    %more = stablehlo.compare LT, %i, %n : (tensor<i64>, tensor<i64>) -> tensor<i1>\n"          \
  "    stablehlo.return %more : tensor<i1>\n"                                                      \
  "  } do {\n"                                                                                     \
  "    %j = stablehlo.custom_call @next(%i) {has_side_effect = true}\n"                            \
  "        : (tensor<i64>) -> tensor<i64>\n"                                                       \
  "    %y = " exchange " : (" ROW ") -> " ROW "\n"                                                 \
  "    stablehlo.return %j, %y : tensor<i64>, " ROW "\n"                                           \
  "  }\n"                                                                                          \
  "  return %r#1 : " ROW "\n"                                                                      \
  "}}"
#define PERMUTE(pairs)                                                                             \
  REPEAT("\"stablehlo.collective_permute\"(%x) <{source_target_pairs = dense<" pairs               \
         "> : tensor<3x2xi64>}>")

static const struct {
  const char *text;
  uint32_t after_five[DEVICES];
} programs[] = {
    {REPEAT("\"stablehlo.all_reduce\"(%x) <{replica_groups = dense<[[0, 1, 2]]> : "
            "tensor<1x3xi64>}> ({\n"
            "^bb0(%a: tensor<ui32>, %b: tensor<ui32>):\n"
            "  %c = stablehlo.add %a, %b : tensor<ui32>\n"
            "  stablehlo.return %c : tensor<ui32>\n"
            "})"),
     {243, 243, 243}},
    {PERMUTE("[[0, 1], [1, 2], [2, 0]]"), {1, 2, 0}},
    {PERMUTE("[[0, 1], [1, 0], [2, 2]]"), {1, 0, 2}},
};

typedef struct {
  compiled test;
  enum { GO_ON, CANCEL, FAIL } course;
} scene;

// Device 1 is late. By the time it comes, the others have been stopped and have left.
static const char *next(const th_call *call, void *data) {
  scene *self = data;
  int64_t round = *(const int64_t *)th_call_buffer(call, 0);
  *(int64_t *)th_call_buffer(call, 1) = round + 1;
  if (self->course == GO_ON || round != 2 || th_call_device(call) != 1)
    return NULL;
  usleep(10000);
  if (self->course == FAIL)
    return "no next round";
  th_instance_cancel(self->test.instance);
  usleep(60000);
  return NULL;
}

static bool repeat(scene *self, int64_t rounds, uint32_t rows[DEVICES][WIDTH]) {
  return th_instance_call(self->test.instance, (void *[]){&rounds}, (void *[]){rows});
}

LOOP_TEST(a_stopped_call_ends_every_device_and_the_next_is_right, 4 * TH_COUNT(programs)) {
  scene self = {.course = _i % 2 ? CANCEL : FAIL};
  uint32_t rows[DEVICES][WIDTH];
  begin(&self.test, _i / 2 % 2 ? TH_BACKEND_INTERP : TH_BACKEND_TCC);
  th_options_add_target(self.test.options, "next", next, &self);
  compile(&self.test, programs[_i / 4].text);
  ck_assert(!repeat(&self, INT64_MAX, rows));
  ck_assert_str_eq(self.test.message,
                   self.course == CANCEL ? "the call was cancelled"
                                         : "on device 1: custom call 'next' failed: no next round");

  self.course = GO_ON;
  ck_assert(repeat(&self, 5, rows));
  for (int i = 0; i < DEVICES * WIDTH; i++)
    ck_assert_uint_eq(rows[i / WIDTH][i % WIDTH], programs[_i / 4].after_five[i / WIDTH]);
  end(&self.test);
}
