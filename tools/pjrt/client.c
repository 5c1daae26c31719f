// The client, its device and its memories. They never change, so all clients share them, and one
// handle stands for the client, its topology, the device and its description.
#include "plugin.h"

static const char device;
static const void *const devices[] = {&device};

static pjrt_error *give_text(pjrt_get_list *args, const char *text) {
  return pjrt_give_list(args, text, strlen(text));
}

// ---- The plugin and the client

pjrt_error *pjrt_initialize(pjrt_nothing *args) {
  (void)args;
  return NULL;
}

#define VERSION(name, numbers)                                                                     \
  { sizeof(pjrt_named_value), NULL, name, sizeof(name) - 1, PJRT_INTEGERS, numbers, 3 }

// A client writes its programs for the newest version of StableHLO that both know.
pjrt_error *pjrt_plugin_attributes(pjrt_attributes *args) {
  static const int64_t newest[] = {1, 27, 0}, oldest[] = {0, 9, 0};
  static const pjrt_named_value attributes[] = {VERSION("stablehlo_current_version", newest),
                                                VERSION("stablehlo_minimum_version", oldest)};
  args->at = attributes;
  args->count = TH_COUNT(attributes);
  return NULL;
}

pjrt_error *pjrt_create_the_client(pjrt_create_client *args) {
  args->client = &device;
  return NULL;
}

pjrt_error *pjrt_platform_name(pjrt_get_list *args) { return give_text(args, "tinyhlo"); }
pjrt_error *pjrt_platform_version(pjrt_get_list *args) { return give_text(args, th_version()); }

// ---- The device

pjrt_error *pjrt_device_kind(pjrt_get_list *args) { return give_text(args, "cpu"); }
pjrt_error *pjrt_device_name(pjrt_get_list *args) { return give_text(args, "tinyhlo:0"); }
pjrt_error *pjrt_describe_device(pjrt_get_list *args) {
  return give_text(args, "TinyhloDevice(id=0)");
}
pjrt_error *pjrt_list_devices(pjrt_get_list *args) { return pjrt_give_list(args, devices, 1); }

pjrt_error *pjrt_get_device(pjrt_get_pointer *args) {
  args->value = &device;
  return NULL;
}

pjrt_error *pjrt_find_device(pjrt_look_up *args) {
  args->value = &device;
  return args->id ? pjrt_fail(PJRT_INVALID_ARGUMENT, "there is no device %d", args->id) : NULL;
}

pjrt_error *pjrt_assign_the_device(pjrt_assign_devices *args) {
  if (args->replicas != 1 || args->partitions != 1 || !args->count)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "tinyhlo has one device");
  args->devices[0] = 0;
  return NULL;
}

pjrt_error *pjrt_logical_ids(pjrt_get_list *args) {
  static const int replica_and_partition[2];
  return pjrt_give_list(args, replica_and_partition, 1);
}

// A DeviceAssignmentProto: one replica, one computation, and for that the list of device 0.
pjrt_error *pjrt_device_assignment(pjrt_get_owned *args) {
  static const char proto[] = {0x08, 1, 0x10, 1, 0x1A, 3, 0x0A, 1, 0};
  return pjrt_lend_list(args, proto, sizeof proto);
}

// ---- Memories

// What a client has attached to a memory.
typedef struct attachment {
  struct attachment *next;
  const void *key;
  void *data;
  void (*destroy)(void *data);
} attachment;

struct pjrt_memory {
  const pjrt_memory_methods *methods;
  const char *kind;
  attachment *attachments;
};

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
static pjrt_memory memories[] = {
    {&methods, "device", NULL}, {&methods, "pinned_host", NULL}, {&methods, "unpinned_host", NULL}};

pjrt_memory *pjrt_memory_named(const char *kind) {
  for (int i = 0; kind && i < TH_COUNT(memories); i++)
    if (!strcmp(memories[i].kind, kind))
      return &memories[i];
  return memories;
}

const char *pjrt_memory_name(const pjrt_memory *memory) { return memory->kind; }

pjrt_error *pjrt_list_memories(pjrt_get_list *args) {
  static pjrt_memory *const list[] = {&memories[0], &memories[1], &memories[2]};
  return pjrt_give_list(args, list, TH_COUNT(list));
}

pjrt_error *pjrt_list_memory_ids(pjrt_get_list *args) {
  static const int ids[] = {0, 1, 2};
  return pjrt_give_list(args, ids, TH_COUNT(ids));
}

pjrt_error *pjrt_default_memory(pjrt_get_pointer *args) {
  args->value = memories;
  return NULL;
}

pjrt_error *pjrt_memory_id(pjrt_get_int *args) {
  args->value = (int)((pjrt_memory *)args->self - memories);
  return NULL;
}

pjrt_error *pjrt_memory_kind(pjrt_get_list *args) {
  return give_text(args, pjrt_memory_name(args->self));
}
