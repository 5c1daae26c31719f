// How bytecode stores HLO. VHLO is StableHLO with a version on every op, attribute and type, which
// later releases promise to read. It exists only in files: it is read and written as StableHLO.
#ifndef TINYHLO_DIALECTS_VHLO_VHLO_H
#define TINYHLO_DIALECTS_VHLO_VHLO_H

#include "bytecode/codec.h"

extern const th_codec th_vhlo_codec, th_stablehlo_codec, th_chlo_codec;

// ---- ops.c: the hooks of the codec

extern const th_property_list th_vhlo_properties[];
th_op_info *th_vhlo_translate(th_decoder *decoder, th_text name, th_op *parent, th_attr **attrs);
const char *th_vhlo_restate(th_op *op, th_attr **attrs);

// ---- encode.c

bool th_vhlo_encode_attr(th_encoder *encoder, th_attr *attr);
bool th_vhlo_encode_type(th_encoder *encoder, th_type *type);

// ---- properties.c

// Turns the properties called `names` into the attributes of `info`, within the dictionary `attrs`.
// NULL after a failure.
th_attr *th_vhlo_properties_to_attrs(th_decoder *decoder, th_op_info *info, const char *names,
                                     th_attr *attrs);
// The other way. NULL if the op has an attribute for which `names` has no place.
th_attr *th_vhlo_attrs_to_properties(th_op *op, const char *names);
// Wraps the number of a custom call's API, which VHLO stores as an enumerator.
extern const th_attr_def th_vhlo_api_version;

#endif
