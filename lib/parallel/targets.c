// Turns a custom call into an exchange. A program may spell out such a call itself, so all is
// checked.
#include "parallel/communicator.h"

#include <stdlib.h>

const char *const th_exchange_targets[] = {
    "tinyhlo.all_reduce", "tinyhlo.reduce_scatter", "tinyhlo.reduce",  "tinyhlo.all_gather",
    "tinyhlo.all_to_all", "tinyhlo.broadcast",      "tinyhlo.permute", "tinyhlo.send",
    "tinyhlo.recv",       "tinyhlo.device_id"};
const char *const th_reducing_ways[] = {"add", "multiply", "maximum", "minimum"};

// Zeros fill up the name of an element, so it can be compared in one piece. A call of strcmp would
// show in a small exchange.
static const struct {
  char name[8];
  size_t size;
} numbers[TH_NUMBER_COUNT] = {{"f32", 4}, {"f64", 8},  {"i32", 4},
                              {"i64", 8}, {"ui32", 4}, {"ui64", 8}};

static const char malformed[] = "its operands and results do not fit together";

int th_find_name(const char *name, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (strcmp(name, names[i]) == 0)
      return i;
  return -1;
}

// The buffer exists, so this needs none of th_ints_product's checks.
static size_t count_of(const th_rt_buffer *buffer) {
  size_t count = 1;
  for (int i = 0; i < buffer->type->rank; i++)
    count *= (size_t)buffer->type->sizes[i];
  return count;
}

// A TH_AS_ value, or -1.
static int number_of(const th_rt_buffer *buffer) {
  int number = TH_NUMBER_COUNT - 1;
  while (number >= 0 && memcmp(buffer->type->element, numbers[number].name, 8) != 0)
    number--;
  return number;
}

static size_t size_of(const th_rt_buffer *buffer) {
  const char *element = buffer->type->element;
  int number = number_of(buffer);
  if (number >= 0)
    return count_of(buffer) * numbers[number].size;
  size_t bits = strtoul(element + strcspn(element, "0123456789"), NULL, 10);
  return count_of(buffer) * ((bits + 7) / 8) * (*element == 'c' ? 2 : 1);
}

static bool holds_i32(const th_rt_buffer *buffer, int rank) {
  return buffer->type->rank == rank && number_of(buffer) == TH_AS_I32;
}

// ---- Who takes part

static bool find_peers(const th_communicator *self, const th_rt_buffer *table,
                       th_exchange *exchange) {
  const int32_t *ids = table->data;
  int64_t width = table->type->sizes[1];
  for (int64_t i = 0, count = (int64_t)count_of(table); i < count; i++) {
    if (ids[i] < -1 || ids[i] >= self->device_count)
      return false;
    if (ids[i] != self->device)
      continue;
    const int32_t *row = ids + i / width * width;
    exchange->members = row;
    exchange->place = (int)(i % width);
    for (exchange->member_count = 0;
         exchange->member_count < width && row[exchange->member_count] >= 0;)
      exchange->member_count++;
    if (exchange->place >= exchange->member_count ||
        (exchange->kind >= TH_PERMUTE && exchange->member_count != 2))
      return false;
    if (exchange->kind >= TH_PERMUTE)
      *(exchange->place ? &exchange->source : &exchange->target) = row[!exchange->place];
  }
  return true;
}

static bool is_idle(const th_exchange *exchange) {
  return !exchange->members || (exchange->kind == TH_SEND && exchange->target < 0) ||
         (exchange->kind == TH_RECV && exchange->source < 0);
}

static bool gets_nothing(const th_exchange *exchange) {
  return !exchange->members || (exchange->kind >= TH_PERMUTE && exchange->source < 0) ||
         (exchange->kind == TH_REDUCE && exchange->place != exchange->root);
}

// ---- What they exchange

static const char *describe_data(const th_rt_call *call, th_exchange *exchange) {
  th_exchange_kind kind = exchange->kind;
  const th_rt_buffer *in = kind == TH_RECV ? call->results : call->operands;
  const th_rt_buffer *out = kind == TH_SEND ? in : call->results;
  size_t taken =
      kind == TH_ALL_TO_ALL || kind == TH_REDUCE_SCATTER ? (size_t)exchange->member_count : 1;
  size_t given =
      kind == TH_ALL_GATHER || kind == TH_ALL_TO_ALL ? (size_t)exchange->member_count : 1;
  exchange->in = in->data;
  exchange->out = out->data;
  size_t size = size_of(in);
  exchange->size = size / taken;
  exchange->count = count_of(in) / taken;
  if (exchange->size * taken != size || exchange->size * given != size_of(out))
    return malformed;
  const char *config = th_rt_call_config(call->descriptor);
  if (kind >= TH_SEND)
    exchange->channel = (int)strtol(config, NULL, 10);
  if (kind > TH_REDUCE)
    return NULL;
  exchange->way = th_find_name(config, th_reducing_ways, TH_WAY_COUNT);
  exchange->number = number_of(in);
  bool is_known = exchange->way >= 0 &&
                  exchange->number >= (exchange->way <= TH_PRODUCT ? TH_AS_F32 : TH_AS_I32);
  return is_known ? NULL : "it cannot reduce such elements in that way";
}

static const char *serve(const th_rt_call *call) {
  const th_exchange_target *target = call->user_data;
  th_communicator *self = target->communicator;
  th_exchange_kind kind = target->kind;
  th_exchange exchange = {kind, .source = -1, .target = -1};
  bool has_root = kind == TH_REDUCE || kind == TH_BROADCAST;
  int operand_count = kind == TH_DEVICE_ID ? 0 : kind == TH_RECV ? 1 : 2 + has_root;
  if (call->descriptor->operand_count != operand_count ||
      call->descriptor->result_count != (kind != TH_SEND) ||
      !(operand_count ? holds_i32(&call->operands[operand_count - 1], 2)
                      : holds_i32(call->results, 0)) ||
      (has_root && !holds_i32(&call->operands[1], 0)))
    return malformed;
  if (kind == TH_DEVICE_ID) {
    *(int32_t *)call->results->data = self->device;
    return NULL;
  }
  if (!find_peers(self, &call->operands[operand_count - 1], &exchange))
    return "its table does not fit the devices";
  exchange.root = has_root ? *(const int32_t *)call->operands[1].data : 0;
  if (exchange.members && (exchange.root < 0 || exchange.root >= exchange.member_count))
    return "its root is not a place in its group";
  if (kind != TH_SEND && gets_nothing(&exchange) && size_of(call->results))
    memset(call->results->data, 0, size_of(call->results));
  if (is_idle(&exchange))
    return NULL;
  const char *fault = describe_data(call, &exchange);
  return fault || !exchange.size ? fault : self->transport->exchange(self, &exchange);
}

const th_rt_target *th_communicator_serve(th_communicator *self, const th_rt_target *others) {
  for (int i = TH_COUNT(self->targets) - 1; i >= 0; i--) { // the common ones are found first
    self->targets[i] =
        (th_exchange_target){{th_exchange_targets[i], serve, &self->targets[i], others}, self, i};
    others = &self->targets[i].target;
  }
  return others;
}
