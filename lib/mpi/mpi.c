// Devices as processes of MPI's. Each exchange is MPI's own collective, on a communicator that is
// made for its group when that is first used. MPI's own errors end all processes, as they do by
// default.
//
// MPI would wait for ever for a process that has come to its end. So a call starts by sending the
// next device a *notice*, which that takes when its own call is over. A process that finds one as
// it leaves ends them all.
#include "exec/library.h"
#include "exec/program.h"
#include "ir/context.h"
#include "mpi/mpi_api.h"
#include "support/ints.h"
#include "tinyhlo/parallel.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TH_MPI_CONSTANTS(TH_ENUMERATOR) };

// MPI promises tags up to 32767. Those below these two are channels.
enum { NOTICE_TAG = 32766, PERMUTATION_TAG };

typedef struct group {
  struct group *next;
  MPI_Comm handle;
  int count, processes[];
} group;

typedef struct sent {
  struct sent *next;
  MPI_Request request;
  char data[];
} sent;

// MPI is one for the process, and so is this.
static struct {
  struct {
    TH_MPI_FUNCTIONS(TH_FUNCTION_POINTER)
    MPI_Comm world;
    MPI_Datatype byte;
    MPI_Op ways[TH_WAY_COUNT];
    MPI_Datatype numbers[TH_NUMBER_COUNT];
  } api;
  const char *failure;
  pid_t owner;
  int index, count;
  MPI_Comm all; // a copy of the world, so that the host's own messages stay apart
  group *groups;
  sent *unfinished;
  MPI_Request notice;
  bool has_sent_notice;
} mpi = {.count = 1};

// ---- Joining

static void wait_for_all_to_leave(void) {
  MPI_Request barrier;
  mpi.api.MPI_Ibarrier(mpi.all, &barrier);
  for (int have_left, is_needed;; usleep(1000)) {
    mpi.api.MPI_Test(&barrier, &have_left, NULL);
    mpi.api.MPI_Iprobe(MPI_ANY_SOURCE, NOTICE_TAG, mpi.all, &is_needed, NULL);
    if (have_left)
      return;
    if (is_needed) {
      fprintf(stderr, "tinyhlo: error: process %d has ended, but another waits for it\n",
              mpi.index);
      fflush(NULL);
      mpi.api.MPI_Abort(mpi.all, EXIT_FAILURE);
    }
  }
}

// Finalising waits for the others, which may be waiting for this process. So one that fails just
// exits, and mpirun then ends the rest.
static void leave(int status, void *unused) {
  (void)unused;
  if (status || getpid() != mpi.owner)
    return;
  wait_for_all_to_leave();
  mpi.api.MPI_Finalize();
}

#define VARIABLE_NAME(name, variable) #variable " "

static void join(void) {
  static const th_library open_mpi = {
      "Open MPI", "libmpi.so.40 ", TH_MPI_FUNCTIONS(TH_FUNCTION_NAME) TH_MPI_HANDLES(VARIABLE_NAME),
      true};
  int has_started, threading;
  if (!getenv("OMPI_COMM_WORLD_SIZE"))
    return;
  const char *failure = th_library_load(&open_mpi, &mpi.api);
  if (failure) {
    mpi.failure = strdup(failure);
    mpi.failure = mpi.failure ? mpi.failure : "out of memory";
    return;
  }
  mpi.api.MPI_Initialized(&has_started);
  if (!has_started) {
    mpi.api.MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    mpi.owner = getpid();
    on_exit(leave, NULL);
  }
  mpi.api.MPI_Comm_dup(mpi.api.world, &mpi.all);
  mpi.api.MPI_Comm_rank(mpi.all, &mpi.index);
  mpi.api.MPI_Comm_size(mpi.all, &mpi.count);
}

const char *th_processes_join(int *index, int *count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, join);
  *index = mpi.index;
  *count = mpi.count;
  return mpi.failure;
}

// ---- Exchanges. A communicator's `world` is the process of each device.

static int process_of(const th_communicator *self, int device) {
  return device < 0 ? MPI_PROC_NULL : (int)((const int64_t *)self->world)[device];
}

static bool is_group_of(const group *known, const th_communicator *self,
                        const th_exchange *exchange) {
  bool is_same = known->count == exchange->member_count;
  for (int i = 0; is_same && i < known->count; i++)
    is_same = known->processes[i] == process_of(self, exchange->members[i]);
  return is_same;
}

// Only its members take part in making one.
static const group *find_group(const th_communicator *self, const th_exchange *exchange) {
  group *found = mpi.groups;
  while (found && !is_group_of(found, self, exchange))
    found = found->next;
  if (found || !(found = malloc(sizeof *found + sizeof(int) * (size_t)exchange->member_count)))
    return found;
  *found = (group){mpi.groups, .count = exchange->member_count};
  for (int i = 0; i < found->count; i++)
    found->processes[i] = process_of(self, exchange->members[i]);
  MPI_Group everyone, members;
  mpi.api.MPI_Comm_group(mpi.all, &everyone);
  mpi.api.MPI_Group_incl(everyone, found->count, found->processes, &members);
  mpi.api.MPI_Comm_create_group(mpi.all, members, 0, &found->handle);
  mpi.api.MPI_Group_free(&members);
  mpi.api.MPI_Group_free(&everyone);
  return mpi.groups = found;
}

static const char *exchange_in_group(const th_communicator *self, const th_exchange *part) {
  const group *members = find_group(self, part);
  if (!members)
    return "out of memory";
  MPI_Comm comm = members->handle;
  MPI_Datatype byte = mpi.api.byte, number = mpi.api.numbers[part->number];
  MPI_Op way = mpi.api.ways[part->way];
  int size = (int)part->size, count = (int)part->count;
  switch (part->kind) {
  case TH_ALL_GATHER:
    mpi.api.MPI_Allgather(part->in, size, byte, part->out, size, byte, comm);
    break;
  case TH_ALL_TO_ALL:
    mpi.api.MPI_Alltoall(part->in, size, byte, part->out, size, byte, comm);
    break;
  case TH_ALL_REDUCE: mpi.api.MPI_Allreduce(part->in, part->out, count, number, way, comm); break;
  case TH_REDUCE_SCATTER:
    mpi.api.MPI_Reduce_scatter_block(part->in, part->out, count, number, way, comm);
    break;
  case TH_REDUCE:
    mpi.api.MPI_Reduce(part->in, part->place == part->root ? part->out : NULL, count, number, way,
                       part->root, comm);
    break;
  default:
    if (part->place == part->root)
      memcpy(part->out, part->in, part->size);
    mpi.api.MPI_Bcast(part->out, size, byte, part->root, comm);
  }
  return NULL;
}

// The program may reuse the buffer before the receiver is ready.
static const char *send(const th_communicator *self, const th_exchange *part) {
  sent *copy = malloc(sizeof *copy + part->size);
  if (!copy)
    return "out of memory";
  copy->next = mpi.unfinished;
  mpi.unfinished = copy;
  mpi.api.MPI_Isend(memcpy(copy->data, part->in, part->size), (int)part->size, mpi.api.byte,
                    process_of(self, part->target), part->channel, mpi.all, &copy->request);
  return NULL;
}

static const char *exchange(th_communicator *self, const th_exchange *part) {
  bool reduces = part->kind <= TH_REDUCE;
  if ((reduces ? part->count : part->size) > INT_MAX)
    return "MPI reduces fewer than 2^31 numbers at once, and moves pieces of less than 2 GiB";
  if (part->channel < 0 || part->channel >= NOTICE_TAG)
    return "over MPI, a channel's number must be from 0 to 32765";
  if (part->kind < TH_PERMUTE)
    return exchange_in_group(self, part);
  if (part->kind == TH_SEND)
    return send(self, part);
  int size = (int)part->size, source = process_of(self, part->source);
  if (part->kind == TH_RECV)
    mpi.api.MPI_Recv(part->out, size, mpi.api.byte, source, part->channel, mpi.all, NULL);
  else
    mpi.api.MPI_Sendrecv(part->in, size, mpi.api.byte, process_of(self, part->target),
                         PERMUTATION_TAG, part->out, size, mpi.api.byte, source, PERMUTATION_TAG,
                         mpi.all, NULL);
  return NULL;
}

static int neighbour(const th_communicator *self, int distance) {
  return process_of(self, (int)th_floor_mod(self->device + distance, self->device_count));
}

static void begin(th_communicator *self) {
  mpi.api.MPI_Isend(NULL, 0, mpi.api.byte, neighbour(self, 1), NOTICE_TAG, mpi.all, &mpi.notice);
  mpi.has_sent_notice = true;
}

static void finish(th_communicator *self, const char *failure) {
  if (failure) {
    fprintf(stderr, "tinyhlo: error: on device %d: %s\n", self->device, failure);
    mpi.api.MPI_Abort(mpi.all, EXIT_FAILURE);
  }
  if (mpi.has_sent_notice) {
    mpi.api.MPI_Recv(NULL, 0, mpi.api.byte, neighbour(self, -1), NOTICE_TAG, mpi.all, NULL);
    mpi.api.MPI_Wait(&mpi.notice, NULL);
    mpi.has_sent_notice = false;
  }
  for (sent *copy; (copy = mpi.unfinished); free(copy)) {
    mpi.api.MPI_Wait(&copy->request, NULL);
    mpi.unfinished = copy->next;
  }
}

static const th_transport transport = {begin, exchange, finish};

// ---- Options

void th_options_set_processes(th_options *options, th_ints processes) {
  int index, count;
  const char *failure = th_processes_join(&index, &count);
  for (int i = 0; i < processes.count && !failure; i++)
    if (processes.at[i] < 0 || processes.at[i] >= count ||
        th_ints_find(processes, processes.at[i]) != i)
      failure = "each device needs a process of its own, of those that mpirun has started";
  int own = th_ints_find(processes, index);
  options->processes_fault =
      failure || own >= 0 ? failure : "none of the devices is this process's";
  // Processes that share a machine share its processors.
  const char *neighbours = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  long share =
      sysconf(_SC_NPROCESSORS_ONLN) / th_max(neighbours ? strtol(neighbours, NULL, 10) : 1, 1);
  options->devices = (th_devices){
      processes.count, own, .transport = count > 1 ? &transport : NULL,
      .processes = th_arena_copy(&options->context->arena, processes.at,
                                 sizeof *processes.at * (size_t)th_max(processes.count, 0)),
      .processors = (int)th_max(share, 1)};
}
