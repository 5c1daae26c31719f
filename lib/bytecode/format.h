// The numbers of MLIR's bytecode. A file is a magic number, a version, the name of its producer,
// and sections. Ops refer by index to tables of strings, op names, attributes and types. Each entry
// of the last two is its text, or a code and fields that its dialect defines.
#ifndef TINYHLO_BYTECODE_FORMAT_H
#define TINYHLO_BYTECODE_FORMAT_H

#define TH_BYTECODE_MAGIC "ML\xEFR"
// StableHLO takes the version of an artifact from this name. Its ops have versions of their own.
#define TH_PORTABLE_PRODUCER "StableHLO_v1.13.0"

// The versions, by what each added.
enum {
  TH_BYTECODE_DIALECT_VERSIONS = 1,
  TH_BYTECODE_REGION_SECTIONS,
  TH_BYTECODE_USE_ORDERS,
  TH_BYTECODE_OPTIONAL_LOCATIONS,
  TH_BYTECODE_PROPERTIES,
  TH_BYTECODE_PACKED_SEGMENTS,
  TH_BYTECODE_NEWEST = TH_BYTECODE_PACKED_SEGMENTS,
};

typedef enum {
  TH_SECTION_STRINGS,
  TH_SECTION_DIALECTS,
  TH_SECTION_ENTRIES, // attributes, then types
  TH_SECTION_ENTRY_SIZES,
  TH_SECTION_OPS,
  TH_SECTION_RESOURCES,
  TH_SECTION_RESOURCE_SIZES,
  TH_SECTION_DIALECT_VERSION,
  TH_SECTION_PROPERTIES,
  TH_SECTION_COUNT,
} th_section;

enum { TH_SECTION_IS_ALIGNED = 0x80, TH_BYTECODE_PADDING = 0xCB, TH_RESOURCE_BLOB = 0 };

// The byte after an op's name says which parts follow.
enum {
  TH_PART_ATTRS = 1 << 0,
  TH_PART_RESULTS = 1 << 1,
  TH_PART_OPERANDS = 1 << 2,
  TH_PART_SUCCESSORS = 1 << 3,
  TH_PART_REGIONS = 1 << 4,
  TH_PART_USE_ORDERS = 1 << 5,
  TH_PART_PROPERTIES = 1 << 6,
};

// The codes of the builtin attributes.
enum {
  TH_CODE_ARRAY,
  TH_CODE_DICTIONARY,
  TH_CODE_STRING,
  TH_CODE_TYPED_STRING,
  TH_CODE_FLAT_SYMBOL,
  TH_CODE_SYMBOL,
  TH_CODE_TYPE,
  TH_CODE_UNIT,
  TH_CODE_INTEGER,
  TH_CODE_FLOAT,
  TH_CODE_CALL_SITE,
  TH_CODE_FILE_POINT,
  TH_CODE_FUSED,
  TH_CODE_FUSED_WITH_METADATA,
  TH_CODE_NAMED,
  TH_CODE_UNKNOWN,
  TH_CODE_RESOURCE,
  TH_CODE_DENSE_ARRAY,
  TH_CODE_DENSE,
  TH_CODE_DENSE_STRINGS,
  TH_CODE_SPARSE,
  TH_CODE_DISTINCT,
  TH_CODE_FILE_RANGE,
  TH_CODE_AFFINE_MAP,
};

#endif
