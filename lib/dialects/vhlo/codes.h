// The codes of those attributes and types of VHLO that both reading and writing name.
#ifndef TINYHLO_DIALECTS_VHLO_CODES_H
#define TINYHLO_DIALECTS_VHLO_CODES_H

enum {
  ARRAY = 1,
  BOOL,
  API = 5,
  DICTIONARY,
  FLOAT = 8,
  INTEGER,
  OUTPUT_ALIAS,
  STRING = 14,
  TENSOR,
  TYPE = 17,
  EXTENSIONS,
  RESULT_ACCURACY = 20,
  SUB_AXIS_INFO,
  AXIS_REF,
  MESH_AXES,
};

enum {
  COMPLEX = 1,
  FUNCTION = 8,
  RANKED = 20,
  ENCODED,
  TUPLE = 23,
  QUANTIZED,
  UNRANKED,
  PER_AXIS = 30,
  BUFFER = 41,
  FUTURE,
};

#endif
