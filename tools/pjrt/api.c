// The table that a PJRT client loads.
#include "plugin.h"

pjrt_host pjrt_the_host;

// A caller of another version has a shorter or a longer struct. The function gets a whole one, with
// zeros for what the caller lacks, and only what the caller has is copied back.
#define DEFINE(name, arguments, function)                                                          \
  static pjrt_error *call_##name(pjrt_##arguments *given) {                                        \
    pjrt_##arguments whole = {0};                                                                  \
    size_t size = given->struct_size < sizeof whole ? given->struct_size : sizeof whole;           \
    memcpy(&whole, given, size);                                                                   \
    pjrt_error *error = pjrt_##function(&whole);                                                   \
    memcpy(given, &whole, size);                                                                   \
    return error;                                                                                  \
  }

#define REFUSE(name)                                                                               \
  static pjrt_error *call_##name(void) {                                                           \
    return pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo does not support PJRT_%s", #name);               \
  }

PJRT_FUNCTIONS(DEFINE, REFUSE)
PJRT_LAYOUT_FUNCTIONS(DEFINE)
PJRT_SHARDING_FUNCTIONS(DEFINE)

typedef void function(void);
#define ROW(name) (function *)call_##name,
#define FULL_ROW(name, arguments, function) ROW(name)
#define COUNT(YES_AND_NO) TH_COUNT(((function *[]){YES_AND_NO}))

#define EXTENSION(name, type, next, FUNCTIONS)                                                     \
  static const struct {                                                                            \
    pjrt_extension base;                                                                           \
    function *functions[COUNT(FUNCTIONS(FULL_ROW))];                                               \
  } name = {{sizeof(name), type, next}, {FUNCTIONS(FULL_ROW)}}

// Without these, jaxlib converts every program to XLA's HLO to learn the same, which takes ten
// times as long as compiling it.
EXTENSION(shardings, PJRT_SHARDINGS_EXTENSION, NULL, PJRT_SHARDING_FUNCTIONS);
EXTENSION(layouts, PJRT_LAYOUTS_EXTENSION, &shardings, PJRT_LAYOUT_FUNCTIONS);

static const struct {
  size_t struct_size;
  const void *extension;
  pjrt_version version;
  function *functions[COUNT(PJRT_FUNCTIONS(FULL_ROW, ROW))];
} api = {sizeof api,
         &layouts,
         {sizeof(pjrt_version), NULL, PJRT_MAJOR, PJRT_MINOR},
         {PJRT_FUNCTIONS(FULL_ROW, ROW)}};

TH_BEGIN_API
// NOLINTNEXTLINE(readability-identifier-naming): PJRT names it
const void *GetPjrtApi(void) { return &api; }
TH_END_API

// ---- Answers that many functions share

pjrt_error *pjrt_do_nothing(pjrt_handle *args) {
  (void)args;
  return NULL;
}

pjrt_error *pjrt_get_self(pjrt_get_pointer *args) {
  args->value = args->self;
  return NULL;
}

pjrt_error *pjrt_get_one(pjrt_get_size *args) {
  args->value = 1;
  return NULL;
}

pjrt_error *pjrt_list_none(pjrt_get_list *args) { return pjrt_give_list(args, NULL, 0); }
pjrt_error *pjrt_own_none(pjrt_get_owned *args) { return pjrt_lend_list(args, NULL, 0); }

pjrt_error *pjrt_count_none(pjrt_get_counted *args) {
  args->at = NULL;
  args->count = 0;
  return NULL;
}

pjrt_error *pjrt_give_list(pjrt_get_list *args, const void *at, size_t count) {
  args->at = at;
  args->count = count;
  return NULL;
}

static void keep(void *owner) { (void)owner; }

pjrt_error *pjrt_lend_list(pjrt_get_owned *args, const void *at, size_t count) {
  args->at = at;
  args->count = count;
  args->owner = args->self;
  args->release = keep;
  return NULL;
}
