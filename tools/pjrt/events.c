// Errors, and the events that tell of work being done.
#include "plugin.h"

#include <stdarg.h>
#include <stdio.h>

// ---- Errors

struct pjrt_error {
  const pjrt_error_methods *methods;
  pjrt_code code;
  char *message; // NULL if memory ran out
};

static void destroy(pjrt_error *error) {
  if (error && error->message) {
    free(error->message);
    free(error);
  }
}

static void get_message(const pjrt_error *error, const char **at, size_t *size) {
  *at = error->message ? error->message : "out of memory";
  *size = strlen(*at);
}

static pjrt_code get_code(const pjrt_error *error) { return error->code; }

static void visit_payloads(const pjrt_error *error, void *visitor, void *data) {
  (void)error, (void)visitor, (void)data; // there are none
}

static const pjrt_error_methods methods = {
    sizeof methods, sizeof(pjrt_error), NULL, destroy, get_message, get_code, visit_payloads};

pjrt_error *pjrt_out_of_memory(void) {
  static pjrt_error error = {&methods, PJRT_RESOURCE_EXHAUSTED, NULL};
  return &error;
}

pjrt_error *pjrt_fail(pjrt_code code, const char *format, ...) {
  char *message;
  va_list arguments;
  va_start(arguments, format);
  int size = vasprintf(&message, format, arguments);
  va_end(arguments);
  if (size < 0)
    return pjrt_out_of_memory();
  pjrt_error *error = malloc(sizeof *error);
  if (!error) {
    free(message);
    return pjrt_out_of_memory();
  }
  *error = (pjrt_error){&methods, code, message};
  return error;
}

pjrt_error *pjrt_destroy_error(pjrt_handle *args) {
  destroy(args->self);
  return NULL;
}

pjrt_error *pjrt_error_message(pjrt_get_list *args) {
  const char *message;
  get_message(args->self, &message, &args->count);
  args->at = message;
  return NULL;
}

pjrt_error *pjrt_error_code(pjrt_get_int *args) {
  args->value = (int)get_code(args->self);
  return NULL;
}

// ---- Events

typedef struct waiter {
  struct waiter *next;
  pjrt_on_ready request;
} waiter;

struct pjrt_event {
  int references; // 0 for one that lasts for ever
  bool is_pending;
  waiter *waiters;
};

pjrt_event pjrt_ready, pjrt_cancelled;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

static bool is_lasting(const pjrt_event *event) {
  return !event || event == &pjrt_ready || event == &pjrt_cancelled;
}

static pjrt_error *outcome(const pjrt_event *event) {
  return event == &pjrt_cancelled ? pjrt_fail(PJRT_CANCELLED, "the call was interrupted") : NULL;
}

static void unlock_and_release(pjrt_event *event) {
  bool is_last = !--event->references;
  pthread_mutex_unlock(&lock);
  if (is_last)
    free(event);
}

pjrt_event *pjrt_event_create(void) {
  pjrt_event *event = malloc(sizeof *event);
  if (event)
    *event = (pjrt_event){2, true, NULL};
  return event;
}

void pjrt_event_finish(pjrt_event *event) {
  pthread_mutex_lock(&lock);
  waiter *waiters = event->waiters;
  event->is_pending = false;
  pthread_cond_broadcast(&finished);
  unlock_and_release(event);
  for (waiter *next; waiters; waiters = next) {
    next = waiters->next;
    waiters->request.callback(NULL, waiters->request.data);
    free(waiters);
  }
}

pjrt_error *pjrt_destroy_event(pjrt_handle *args) {
  if (!is_lasting(args->self)) {
    pthread_mutex_lock(&lock);
    unlock_and_release(args->self);
  }
  return NULL;
}

pjrt_error *pjrt_event_is_ready(pjrt_get_bool *args) {
  pthread_mutex_lock(&lock);
  args->value = !((pjrt_event *)args->self)->is_pending;
  pthread_mutex_unlock(&lock);
  return NULL;
}

pjrt_error *pjrt_await_event(pjrt_handle *args) {
  pjrt_event *event = args->self;
  pthread_mutex_lock(&lock);
  while (event->is_pending)
    pthread_cond_wait(&finished, &lock);
  pthread_mutex_unlock(&lock);
  return outcome(event);
}

pjrt_error *pjrt_when_ready(pjrt_on_ready *args) {
  pjrt_event *event = args->event;
  if (!is_lasting(event)) {
    pthread_mutex_lock(&lock);
    bool is_pending = event->is_pending;
    waiter *added = is_pending ? malloc(sizeof *added) : NULL;
    if (added) {
      *added = (waiter){event->waiters, *args};
      event->waiters = added;
    }
    pthread_mutex_unlock(&lock);
    if (is_pending)
      return added ? NULL : pjrt_out_of_memory();
  }
  args->callback(outcome(event), args->data);
  return NULL;
}
