// Devices may transfer at once, and a context is for one thread at a time, so the targets take
// turns.
#include "feeds.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

th_tensor *read_tensor(th_op *entry, const char *text, const char *flag, th_type *expected) {
  th_context *context = th_op_context(entry);
  if (strncmp(text, "dense<", strlen("dense<")) != 0 &&
      (!strstr(text, " : ") || access(text, F_OK) == 0))
    return th_tensor_create_from_npy_file(context, text, expected);
  th_attr *value = th_attr_parse(context, (th_text){text, strlen(text)}, flag);
  if (th_attr_is(value, TH_ATTR_INTEGER) || th_attr_is(value, TH_ATTR_FLOAT))
    value = th_attr_get_splat(th_type_get_tensor((th_ints){0}, th_attr_type(value)), value);
  return value ? th_tensor_create_from_attr(value) : NULL;
}

static th_type *type_of(th_context *context, const th_call *call, int index) {
  const char *element = th_call_buffer_element(call, index);
  return th_type_get_tensor(th_call_buffer_shape(call, index),
                            th_type_parse(context, (th_text){element, strlen(element)}, "element"));
}

static const char *take_next(feeds *host, const th_call *call, int index) {
  th_context *context = th_tool_context(host->tool);
  th_tensor *next = host->tensors[host->taken];
  th_type *type = type_of(context, call, index);
  if (!next || th_tensor_type(next) != type)
    return th_context_format(context, "it takes a %s, but --infeed gives %s", th_type_str(type),
                             next ? th_type_str(th_tensor_type(next)) : "no more");
  host->taken++;
  if (th_tensor_size(next))
    memcpy(th_call_buffer(call, index), th_tensor_data(next), th_tensor_size(next));
  return NULL;
}

static const char *print(feeds *host, const th_call *call, int index) {
  th_output *output = th_tool_output(host->tool);
  th_tensor *tensor = th_tensor_create_view(type_of(th_tool_context(host->tool), call, index),
                                            th_call_buffer(call, index));
  bool is_printed =
      tensor && th_attr_print(th_tensor_to_attr(tensor), TH_PRINT_NO_HEX, th_output_write, output);
  th_output_write(output, "\n", 1);
  th_tensor_destroy(tensor);
  return is_printed ? NULL : "its tensor cannot be printed";
}

static const char *transfer(const th_call *call, void *data) {
  feeds *host = data;
  const char *failure = NULL;
  pthread_mutex_lock(&lock);
  for (int i = 0; i < th_call_operand_count(call) && !failure && !host->is_repeat; i++)
    failure = print(host, call, i);
  for (int i = 0; i < th_call_result_count(call) && !failure; i++)
    failure = take_next(host, call, th_call_operand_count(call) + i);
  pthread_mutex_unlock(&lock);
  return failure;
}

bool serve_feeds(feeds *host, th_tool *tool, th_op *entry, th_options *options) {
  static const char *const names[] = {"infeed", "outfeed", "recv", "send"};
  int count = 0;
  while (th_tool_flag_at(tool, "infeed", count))
    count++;
  *host = (feeds){tool, .tensors = th_context_allocate(th_tool_context(tool), count + 1,
                                                       sizeof *host->tensors)};
  for (int i = 0; i < count; i++)
    if (!(host->tensors[i] =
              read_tensor(entry, th_tool_flag_at(tool, "infeed", i), "--infeed", NULL)))
      return false;
  for (int i = 0; i < TH_COUNT(names); i++)
    th_options_add_target(options, names[i], transfer, host);
  return true;
}
