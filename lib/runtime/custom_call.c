// Calls the targets that a host has registered, and checks assertions.
#include "runtime/custom_call.h"

#include "runtime/check.h"

#include <stdio.h>
#include <stdlib.h>

TH_RT_KERNEL const char *th_rt_call_option(const th_rt_call_descriptor *descriptor,
                                           const char *name) {
  const char *entry = th_rt_call_config(descriptor) + descriptor->config_size + 1;
  while (*entry) {
    const char *value = entry + strlen(entry) + 1;
    if (strcmp(entry, name) == 0)
      return value;
    entry = value + strlen(value) + 1;
  }
  return NULL;
}

TH_RT_KERNEL void th_rt_bind_buffer(th_rt_buffer *buffers, int64_t index,
                                    const th_rt_buffer_type *type, void *data) {
  buffers[index].data = data;
  buffers[index].type = type;
}

TH_RT_KERNEL void th_rt_unbind_buffer(void *data) { (void)data; }

TH_RT_KERNEL void th_rt_custom_call(th_rt_env *env, int64_t site,
                                    const th_rt_call_descriptor *descriptor,
                                    const th_rt_buffer *buffers) {
  if (env->failed_site)
    return;
  const th_rt_target *target = env->targets;
  while (target && strcmp(target->name, descriptor->text) != 0)
    target = target->next;
  const char *reason = "no target of that name is registered";
  if (target) {
    th_rt_call call = {descriptor, buffers, buffers + descriptor->operand_count, target->user_data};
    th_rt_float_mode mode = th_rt_swap_float_mode(env->host_mode);
    reason = target->function(&call);
    env->host_mode = th_rt_swap_float_mode(mode);
  }
  if (!reason)
    return;
  char message[sizeof env->failure];
  snprintf(message, sizeof message, "custom call '%s' failed: %s", descriptor->text, reason);
  th_rt_fail(env, site, message);
}

// Writes at most 21 bytes, and returns the length.
static int th_rt_quote(char *text, const th_rt_buffer *buffer) {
  if (strcmp(buffer->type->element, "f64") == 0)
    return sprintf(text, "%g", *(const double *)buffer->data);
  return sprintf(text, "%lld",
                 strcmp(buffer->type->element, "i64") == 0
                     ? (long long)*(const int64_t *)buffer->data
                     : (long long)*(const int32_t *)buffer->data);
}

TH_RT_KERNEL void th_rt_assert(th_rt_env *env, int64_t site,
                               const th_rt_call_descriptor *descriptor,
                               const th_rt_buffer *buffers) {
  if (*(const uint8_t *)buffers[0].data)
    return;
  char message[sizeof env->failure + 24] = "";
  if (strcmp(descriptor->text, "shape_assertion") == 0)
    strcpy(message, "shape assertion failed: ");
  size_t length = strlen(message);
  for (const char *at = th_rt_call_config(descriptor); *at && length < sizeof env->failure; at++) {
    char *end = NULL;
    long index = *at == '{' && at[1] >= '0' && at[1] <= '9' ? strtol(at + 1, &end, 10) : 0;
    if (end && *end == '}' && index < descriptor->operand_count - 1) {
      length += th_rt_quote(message + length, &buffers[index + 1]);
      at = end;
    } else {
      message[length++] = *at;
      at += at[0] == '{' && at[1] == '{';
    }
  }
  th_rt_fail(env, site, message);
}
