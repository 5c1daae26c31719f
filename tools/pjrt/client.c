// What a client may ask about itself, its devices and their memories. One handle stands for every
// client and its topology.
#include "plugin.h"

static pjrt_error *give_int(pjrt_get_int *args, int value) {
  args->value = value;
  return NULL;
}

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
  args->client = &pjrt_devices;
  return pjrt_open_devices();
}

pjrt_error *pjrt_platform_name(pjrt_get_list *args) { return give_text(args, "tinyhlo"); }
pjrt_error *pjrt_platform_version(pjrt_get_list *args) { return give_text(args, th_version()); }

pjrt_error *pjrt_own_process(pjrt_get_int *args) { return give_int(args, pjrt_devices.process); }

pjrt_error *pjrt_list_devices(pjrt_get_list *args) {
  return pjrt_give_list(args, pjrt_devices.all, (size_t)pjrt_devices.count);
}

pjrt_error *pjrt_list_own_devices(pjrt_get_list *args) {
  return pjrt_give_list(args, pjrt_devices.all + pjrt_devices.first_own,
                        (size_t)pjrt_devices.own_count);
}

static pjrt_error *find_among(pjrt_look_up *args, int first, int count) {
  if (args->id < 0 || args->id >= count)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "there is no device %d", args->id);
  args->value = pjrt_devices.all[first + args->id];
  return NULL;
}

pjrt_error *pjrt_find_device(pjrt_look_up *args) { return find_among(args, 0, pjrt_devices.count); }
pjrt_error *pjrt_find_own_device(pjrt_look_up *args) {
  return find_among(args, pjrt_devices.first_own, pjrt_devices.own_count);
}

pjrt_error *pjrt_assign_in_order(pjrt_assign_devices *args) {
  int64_t count = (int64_t)args->replicas * args->partitions;
  if (count < 1 || count > pjrt_devices.count || args->count < (size_t)count)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "tinyhlo has %d devices; TINYHLO_DEVICES says how many",
                     pjrt_devices.count);
  for (int i = 0; i < count; i++)
    args->devices[i] = count > 1 ? i : pjrt_devices.first_own;
  return NULL;
}

// ---- Devices

static const pjrt_device *device_of(const void *self) { return self; }

pjrt_error *pjrt_device_id(pjrt_get_int *args) { return give_int(args, device_of(args->self)->id); }
pjrt_error *pjrt_device_process(pjrt_get_int *args) {
  return give_int(args, device_of(args->self)->process);
}
pjrt_error *pjrt_device_place(pjrt_get_int *args) {
  return give_int(args, device_of(args->self)->id % pjrt_devices.own_count);
}
pjrt_error *pjrt_device_name(pjrt_get_list *args) {
  return give_text(args, device_of(args->self)->name);
}
pjrt_error *pjrt_describe_device(pjrt_get_list *args) {
  return give_text(args, device_of(args->self)->description);
}

pjrt_error *pjrt_device_kind(pjrt_get_list *args) {
  const th_device *gpu = device_of(args->self)->gpu;
  return give_text(args, gpu ? th_device_name(gpu) : "cpu");
}

pjrt_error *pjrt_device_is_own(pjrt_get_bool *args) {
  args->value = device_of(args->self)->is_own;
  return NULL;
}

// ---- Memories

static const pjrt_memory *memory_of(const void *self) { return self; }

pjrt_error *pjrt_list_all_memories(pjrt_get_list *args) {
  return pjrt_give_list(args, pjrt_devices.own_memories,
                        (size_t)pjrt_devices.own_count * PJRT_MEMORY_KINDS);
}

pjrt_error *pjrt_list_memories(pjrt_get_list *args) {
  const pjrt_device *device = args->self;
  int place = device->is_own ? device->id - pjrt_devices.first_own : 0;
  return pjrt_give_list(args, pjrt_devices.own_memories + place * PJRT_MEMORY_KINDS,
                        device->is_own ? PJRT_MEMORY_KINDS : 0);
}

pjrt_error *pjrt_list_memory_ids(pjrt_get_list *args) {
  static const int ids[PJRT_MEMORY_KINDS] = {0, 1, 2};
  return pjrt_give_list(args, ids, TH_COUNT(ids));
}

pjrt_error *pjrt_default_memory(pjrt_get_pointer *args) {
  args->value = device_of(args->self)->memories;
  return NULL;
}

pjrt_error *pjrt_memory_id(pjrt_get_int *args) {
  return give_int(args, memory_of(args->self)->device->id * PJRT_MEMORY_KINDS +
                            memory_of(args->self)->kind);
}

pjrt_error *pjrt_memory_kind_id(pjrt_get_int *args) {
  return give_int(args, memory_of(args->self)->kind);
}
pjrt_error *pjrt_memory_kind(pjrt_get_list *args) {
  return give_text(args, pjrt_memory_kinds[memory_of(args->self)->kind]);
}
pjrt_error *pjrt_memory_devices(pjrt_get_list *args) {
  return pjrt_give_list(args, &memory_of(args->self)->device, 1);
}
