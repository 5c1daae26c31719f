// How a device reaches the others. Devices are numbered from 0, replica by replica.
//
// --hlo-distribute writes each collective as a custom call of these targets, whose last operand is
// a table of i32: a row for each group of devices, filled up with -1, or for each source and
// target.
//
//   tinyhlo.device_id()
//   tinyhlo.all_gather(x, groups)             gives [members, ...]
//   tinyhlo.all_to_all(x, groups)             takes and gives [members, ...]
//   tinyhlo.all_reduce(x, groups)             with the config add, multiply, maximum or minimum
//   tinyhlo.reduce_scatter(x, groups)         takes [members, ...]; with such a config
//   tinyhlo.reduce(x, root, groups)           the same; the root is a place in the group
//   tinyhlo.broadcast(x, root, groups)
//   tinyhlo.permute(x, pairs)
//   tinyhlo.send(x, pairs), tinyhlo.recv(pairs)    with a channel's number as the config
//
// A device that gets nothing gets zeros.
#ifndef TINYHLO_PARALLEL_COMMUNICATOR_H
#define TINYHLO_PARALLEL_COMMUNICATOR_H

#include "runtime/custom_call.h"
#include "tinyhlo/base.h"

enum { TH_MOST_DEVICES = 1024 };

typedef enum {
  TH_ALL_REDUCE,
  TH_REDUCE_SCATTER,
  TH_REDUCE,
  TH_ALL_GATHER,
  TH_ALL_TO_ALL,
  TH_BROADCAST,
  TH_PERMUTE,
  TH_SEND, // returns without waiting for the receiver
  TH_RECV,
  TH_DEVICE_ID,
} th_exchange_kind;

// In the order of th_exchange_kind.
extern const char *const th_exchange_targets[TH_DEVICE_ID + 1];

// What can be reduced. Floats have only the first two ways, since MPI's others mishandle NaN.
enum { TH_SUM, TH_PRODUCT, TH_GREATEST, TH_LEAST, TH_WAY_COUNT };
enum { TH_AS_F32, TH_AS_F64, TH_AS_I32, TH_AS_I64, TH_AS_U32, TH_AS_U64, TH_NUMBER_COUNT };
extern const char *const th_reducing_ways[TH_WAY_COUNT];

// The place of `name` among so many names, or -1.
int th_find_name(const char *name, const char *const *names, int count);

// One device's part in an exchange.
typedef struct {
  th_exchange_kind kind;
  const void *in;
  void *out;
  size_t size; // in bytes, of one member's piece

  const int32_t *members;
  int member_count, place, root; // `place` is this device's among the members
  int way, number;
  size_t count; // of the numbers in a piece

  int source, target; // for the last three kinds; -1 for none
  int channel;
} th_exchange;

typedef struct th_communicator th_communicator;

typedef struct {
  // A call starts in which the devices will wait for each other. May be NULL.
  void (*begin)(th_communicator *self);
  // Returns NULL, or why it failed.
  const char *(*exchange)(th_communicator *self, const th_exchange *exchange);
  // The device's call is over; `failure` is NULL if it has succeeded.
  void (*finish)(th_communicator *self, const char *failure);
} th_transport;

typedef struct {
  th_rt_target target; // whose data is this struct
  th_communicator *communicator;
  th_exchange_kind kind;
} th_exchange_target;

struct th_communicator {
  const th_transport *transport;
  void *world; // the transport's own
  int device, device_count;
  const volatile int *stop; // set when the call is cancelled, or any device fails
  bool was_stopped;         // in an exchange, so its own failure says nothing
  th_exchange_target targets[TH_DEVICE_ID + 1];
};

// Returns a list of the targets above, which `others` follow.
const th_rt_target *th_communicator_serve(th_communicator *self, const th_rt_target *others);

// ---- Threads of one process: threads.c. Their `world` is a th_meeting.

typedef struct th_meeting th_meeting;
extern const th_transport th_thread_transport;

// NULL if memory runs out. `spins` says whether each device has a processor to itself.
th_meeting *th_meeting_create(int device_count, bool spins);
void th_meeting_destroy(th_meeting *meeting);
// Between two calls.
void th_meeting_reset(th_meeting *meeting);

#endif
