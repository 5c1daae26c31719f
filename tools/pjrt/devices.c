// Makes the devices and their memories, which last as long as the process:
//
//   TINYHLO_DEVICES=N         so many, instead of one; under mpirun, each process is one
//   TINYHLO_BACKEND=cuda      or opencl: they are that back end's first N
#include "plugin.h"

#include <stdio.h>

enum { MOST_DEVICES = 1024 };

struct pjrt_devices pjrt_devices;

// ---- Memories

const char *const pjrt_memory_kinds[] = {"device", "pinned_host", "unpinned_host"};

int pjrt_memory_kind_named(const char *name) {
  int kind = name ? PJRT_MEMORY_KINDS - 1 : 0;
  while (kind && strcmp(pjrt_memory_kinds[kind], name) != 0)
    kind--;
  return kind;
}

// What a client has attached to a memory.
typedef struct pjrt_attachment {
  struct pjrt_attachment *next;
  const void *key;
  void *data;
  void (*destroy)(void *data);
} attachment;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static attachment **find_attachment(pjrt_memory *memory, const void *key) {
  attachment **link = &memory->attachments;
  while (*link && (*link)->key != key)
    link = &(*link)->next;
  return link;
}

static void *get_data(pjrt_memory *memory, const void *key) {
  pthread_mutex_lock(&lock);
  attachment *found = *find_attachment(memory, key);
  void *data = found ? found->data : NULL;
  pthread_mutex_unlock(&lock);
  return data;
}

static void set_data(pjrt_memory *memory, const void *key, void *data, void (*destroy)(void *)) {
  pthread_mutex_lock(&lock);
  attachment **link = find_attachment(memory, key), old = *link ? **link : (attachment){0};
  if (*link || (*link = malloc(sizeof **link)))
    **link = (attachment){old.next, key, data, destroy};
  pthread_mutex_unlock(&lock);
  if (old.destroy)
    old.destroy(old.data);
}

static const pjrt_memory_methods methods = {sizeof methods, NULL, sizeof(pjrt_memory), get_data,
                                            set_data};

// ---- Devices

static char failure[1000];

static const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value && *value ? value : otherwise;
}

static const char *count_devices(struct pjrt_devices *devices) {
  char *end;
  long count = strtol(setting("TINYHLO_DEVICES", "1"), &end, 10);
  if (*end || count < 1 || count > MOST_DEVICES)
    return "TINYHLO_DEVICES must be a number from 1 to 1024";
  const char *fault = th_processes_join(&devices->process, &devices->process_count);
  if (fault || (devices->process_count > 1 && count > 1))
    return fault ? fault : "under mpirun each process is one device, so TINYHLO_DEVICES must be 1";
  devices->own_count = (int)count;
  devices->first_own = devices->process;
  devices->count = devices->own_count * devices->process_count;
  return NULL;
}

static const char *open_gpu(pjrt_device *device, int index) {
  const char *backend = setting("TINYHLO_BACKEND", "tcc");
  bool is_cuda = strcmp(backend, "cuda") == 0;
  if (!is_cuda && strcmp(backend, "opencl") != 0)
    return strcmp(backend, "tcc") == 0 ? NULL : "TINYHLO_BACKEND must be tcc, cuda or opencl";
  device->gpu = th_device_create(is_cuda ? TH_BACKEND_CUDA : TH_BACKEND_OPENCL, index);
  return device->gpu ? NULL : th_device_error();
}

static const char *create_devices(struct pjrt_devices *devices) {
  size_t count = (size_t)devices->count;
  pjrt_device *made = calloc(count, sizeof *made + sizeof(void *) * (1 + PJRT_MEMORY_KINDS));
  if (!made)
    return "out of memory";
  devices->all = (pjrt_device **)(made + count);
  devices->own_memories = (pjrt_memory **)(devices->all + count);
  const char *fault = NULL;
  for (int id = 0; id < devices->count && !fault; id++) {
    pjrt_device *device = devices->all[id] = &made[id];
    int place = id - devices->first_own;
    *device = (pjrt_device){id, id / devices->own_count,
                            .is_own = place >= 0 && place < devices->own_count};
    snprintf(device->name, sizeof device->name, "tinyhlo:%d", id);
    snprintf(device->description, sizeof device->description, "TinyhloDevice(id=%d)", id);
    for (int kind = 0; kind < PJRT_MEMORY_KINDS; kind++) {
      device->memories[kind] = (pjrt_memory){&methods, device, kind, NULL};
      if (device->is_own)
        devices->own_memories[place * PJRT_MEMORY_KINDS + kind] = &device->memories[kind];
    }
    fault = device->is_own ? open_gpu(device, place) : NULL;
  }
  return fault;
}

static void open_devices(void) {
  const char *fault = count_devices(&pjrt_devices);
  if (fault || (fault = create_devices(&pjrt_devices)))
    snprintf(failure, sizeof failure, "%s", fault);
}

pjrt_error *pjrt_open_devices(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_devices);
  return *failure ? pjrt_fail(PJRT_INVALID_ARGUMENT, "%s", failure) : NULL;
}
