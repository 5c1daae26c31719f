// The handles and small value types that the other headers share.
//
// Names put the noun first and use the same verbs everywhere:
//   th_x_create   makes something that th_x_destroy frees, or that its context frees at the latest
//   th_x_get_y    returns an interned object: equal objects are the same pointer
//   th_x_y        reads y of x, and th_x_set_y changes it
//   th_x_kind     says which th_x_class it is of
// A function that can fail reports a diagnostic and returns false or NULL. An index must be in
// range, a handle of the kind that its parameter's name says, and no pointer NULL unless that is
// allowed. The handles given to one call belong to one context.
//
// Every th_x_destroy ignores NULL, and must come before the context's own. The exceptions are
// programs and instances, which a context does not free, and which may outlive it.
//
// Later releases add functions, enumerators at the end of an enum, and fields at the end of a
// struct, where zero will mean what it means now. So fill structs with initialisers, and compile
// again for a new release.
#ifndef TINYHLO_BASE_H
#define TINYHLO_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These bracket every public declaration. Nothing else leaves the shared library.
#ifdef __GNUC__
#define TH_BEGIN_EXPORTS _Pragma("GCC visibility push(default)")
#define TH_END_EXPORTS _Pragma("GCC visibility pop")
#define TH_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#else
#define TH_BEGIN_EXPORTS
#define TH_END_EXPORTS
#define TH_PRINTF(format_index)
#endif

#ifdef __cplusplus
#define TH_BEGIN_API                                                                               \
  extern "C" {                                                                                     \
  TH_BEGIN_EXPORTS
#define TH_END_API                                                                                 \
  TH_END_EXPORTS                                                                                   \
  }
#else
#define TH_BEGIN_API TH_BEGIN_EXPORTS
#define TH_END_API TH_END_EXPORTS
#endif

typedef struct th_context th_context;
typedef struct th_dialect th_dialect;
typedef struct th_type th_type;
typedef struct th_attr th_attr; // locations and affine maps are attributes too
typedef struct th_op th_op;
typedef struct th_value th_value;
typedef struct th_use th_use;
typedef struct th_block th_block;
typedef struct th_region th_region;
typedef struct th_builder th_builder;
typedef struct th_parser th_parser;
typedef struct th_printer th_printer;
typedef struct th_bounds th_bounds;
typedef struct th_op_def th_op_def;
typedef struct th_type_def th_type_def;
typedef struct th_attr_def th_attr_def;

// The most dimensions that a shaped type may have.
#define TH_MAX_RANK 32
// A dimension, stride or offset that is only known at run time: `?` in the text.
#define TH_DYNAMIC INT64_MIN

typedef struct {
  th_attr *name;  // a string
  th_attr *value; // where a list is passed in, an entry with NULL here is left out
} th_named_attr;

// Borrowed runs of things. One that the library returns is good until its owner changes.
// clang-format off
typedef struct { const char *at; size_t size; } th_text;
typedef struct { const int64_t *at; int count; } th_ints;
typedef struct { th_type *const *at; int count; } th_types;
typedef struct { th_attr *const *at; int count; } th_attrs;
typedef struct { const th_named_attr *at; int count; } th_named_attrs;
typedef struct { th_value *const *at; int count; } th_values;
typedef struct { th_block *const *at; int count; } th_blocks;
typedef struct { th_region *const *at; int count; } th_regions;
// clang-format on

#define TH_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// In C, runs written in place, such as TH_INTS(2, 3). They last until the enclosing block ends.
#define TH_RUN(run, item, ...) ((run){(item[]){__VA_ARGS__}, TH_COUNT(((item[]){__VA_ARGS__}))})
#define TH_INTS(...) TH_RUN(th_ints, int64_t, __VA_ARGS__)
#define TH_TYPES(...) TH_RUN(th_types, th_type *, __VA_ARGS__)
#define TH_ATTRS(...) TH_RUN(th_attrs, th_attr *, __VA_ARGS__)
#define TH_NAMED_ATTRS(...) TH_RUN(th_named_attrs, th_named_attr, __VA_ARGS__)
#define TH_VALUES(...) TH_RUN(th_values, th_value *, __VA_ARGS__)
#define TH_REGIONS(...) TH_RUN(th_regions, th_region *, __VA_ARGS__)

// Receives output piece by piece.
typedef void th_writer(void *data, const char *text, size_t size);

#endif
