// HLO's attributes in each spelling. Every spelling accepts every encoding, and makes its own:
//
//               stablehlo, chlo        mhlo                xla_hlo
//   list        array<i64: 1, 2>       dense<[1, 2]>       dense<[1, 2]>
//   enumerator  #stablehlo<kind NAME>  #mhlo<kind NAME>    "NAME"
//   struct      #stablehlo.s<a = [1]>  #mhlo.s<a = [1]>    {a = dense<1>}
#ifndef TINYHLO_DIALECTS_HLO_ATTRIBUTES_H
#define TINYHLO_DIALECTS_HLO_ATTRIBUTES_H

#include "dialects/hlo/hlo.h"

typedef enum {
  TH_SPELLING_STABLEHLO,
  TH_SPELLING_CHLO,
  TH_SPELLING_MHLO,
  TH_SPELLING_XLA_HLO,
} th_hlo_spelling;

th_hlo_spelling th_hlo_spelling_of(th_dialect *dialect);

// ---- Lists (encoding.c)

// Whether `attr` is a list of integers that are `width` bits wide.
bool th_hlo_is_list(th_attr *attr, int width);
th_attr *th_hlo_list_in(th_dialect *dialect, th_ints values);
// A list of booleans, each true where `values` is not 0.
th_attr *th_hlo_flags_in(th_dialect *dialect, th_ints values);

// Adds the constraints on attributes.
void th_hlo_add_attr_constraints(th_dialect *dialect);
th_attr *th_hlo_parse_precisions(th_parser *parser, th_op *op);
void th_hlo_print_precisions(th_printer *printer, th_op *op, th_attr *precisions);

// ---- Enumerators (enums.c)

enum { TH_HLO_PRECISION_DEFAULT, TH_HLO_PRECISION_HIGH, TH_HLO_PRECISION_HIGHEST };
enum { TH_HLO_ACCURACY_DEFAULT, TH_HLO_ACCURACY_HIGHEST, TH_HLO_ACCURACY_TOLERANCE };

th_attr *th_hlo_enum_in(th_dialect *dialect, th_hlo_enumeration enumeration, int value);
const char *th_hlo_enum_name(th_hlo_enumeration enumeration, int value);
// Reads a bare enumerator, such as EQ.
th_attr *th_hlo_parse_enum(th_parser *parser, th_dialect *dialect, th_hlo_enumeration enumeration);
void th_hlo_add_enums(th_dialect *dialect);

// ---- Structs (structs.c)

typedef enum {
  TH_STRUCT_AXIS_REF,
  TH_STRUCT_CHANNEL,
  TH_STRUCT_CONV,
  TH_STRUCT_DOT,
  TH_STRUCT_DOT_ALGORITHM,
  TH_STRUCT_GATHER,
  TH_STRUCT_MESH_AXES,
  TH_STRUCT_OUTPUT_ALIAS,
  TH_STRUCT_RESULT_ACCURACY,
  TH_STRUCT_SCATTER,
  TH_STRUCT_NESTED_RAGGED_DOT, // these two only in mhlo
  TH_STRUCT_RESULT_ALIAS,
  TH_STRUCT_RAGGED_DOT, // only in chlo
} th_hlo_struct;

// Whether `attr`, which may be NULL, is that struct in any encoding.
bool th_hlo_is_struct(th_attr *attr, th_hlo_struct which);
// A field of a struct, or NULL if it is empty or zero. `attr` may be NULL. The fields of a nested
// struct count as its own.
th_attr *th_hlo_field(th_attr *attr, const char *name);
int64_t th_hlo_int_field(th_attr *attr, const char *name);
// NULL after the last.
const char *th_hlo_field_name(th_hlo_struct which, int index);
// The struct with the fields of `attr`, which is a struct or a dictionary.
th_attr *th_hlo_struct_in(th_dialect *dialect, th_hlo_struct which, th_attr *attr);
// These copy between an attribute and the matching C struct, such as th_hlo_dot_dims.
void th_hlo_read_struct(th_attr *attr, th_hlo_struct which, void *dims);
th_attr *th_hlo_make_struct(th_dialect *dialect, th_hlo_struct which, const void *dims);
// `name = value, ...>`
th_attr *th_hlo_parse_fields(th_parser *parser, th_dialect *dialect, th_hlo_struct which);
void th_hlo_print_fields(th_printer *printer, th_attr *attr, th_hlo_struct which);
void th_hlo_add_structs(th_dialect *dialect);

// ---- A convolution's dimension numbers (conv_dims.c): [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]

th_attr *th_hlo_parse_conv_dims(th_parser *parser, th_dialect *dialect);
// Whether each of the three lists names every dimension once, which this form needs.
bool th_hlo_conv_dims_are_printable(th_attr *attr);
void th_hlo_print_conv_dims(th_printer *printer, th_attr *attr);

#endif
