// How bytecode stores sdy's attributes, which are kept as text. One attribute shows another without
// its `#sdy.name`, and the parts that never stand alone are called `#sdy.part` here.
#include "bytecode/decoder.h"
#include "dialects/sdy/sdy.h"
#include "support/text.h"

#include <inttypes.h>

static void add_stripped(th_decoder *decoder, th_attr *attr, th_buffer *text) {
  const char *whole = attr ? th_attr_str(attr) : "", *bracket = strchr(whole, '<');
  if (th_attr_is(attr, TH_ATTR_OPAQUE) && bracket)
    th_buffer_add_bytes(text, bracket + 1, strlen(bracket) - 2);
  else if (attr)
    th_decode_damaged(decoder, "an attribute is of the wrong kind");
}

// Factors are called i to z, and then z_1 and so on.
static void add_factor(th_buffer *text, int64_t index) {
  if (index >= 0 && index <= 'z' - 'i')
    th_buffer_add_char(text, (char)('i' + index));
  else
    th_buffer_format(text, "z_%" PRIu64, (uint64_t)index - ('z' - 'i'));
}

static void add_dimension(th_decoder *decoder, th_buffer *text) {
  size_t start = text->size;
  th_decode_field(decoder, &th_sdy_codec, 'P', text);
  bool has_axes = text->size > start, has_priority;
  th_buffer_add(text, th_decode_byte(decoder) ? "}" : has_axes ? ", ?}" : "?}");
  uint64_t priority = th_decode_flagged(decoder, &has_priority);
  if (has_priority)
    th_buffer_format(text, "p%" PRIu64, priority);
}

// p  what stands in an attribute's brackets      q  the same, if a flag says so      g  with them
// m  a mesh or its name      d  the sharding of a dimension      r  how axes are to be reduced
// k  a factor      j  factors without commas      z  the sizes of all factors      c  `custom`
static void decode_field(th_decoder *decoder, char letter, th_buffer *text) {
  switch (letter) {
  case 'p': add_stripped(decoder, th_decode_attr(decoder), text); break;
  case 'g':
    th_buffer_add_char(text, '<');
    decode_field(decoder, 'p', text);
    th_buffer_add_char(text, '>');
    break;
  case 'q': add_stripped(decoder, th_decode_optional_attr(decoder), text); break;
  case 'd': add_dimension(decoder, text); break;
  case 'k': add_factor(text, th_decode_signed(decoder)); break;
  case 'c': th_buffer_add(text, th_decode_byte(decoder) ? ", custom" : ""); break;
  case 'r': th_buffer_add(text, th_decode_signed(decoder) == 1 ? "max" : "min"); break;
  case 'm': {
    th_attr *mesh = th_decode_attr(decoder);
    const char *whole = mesh ? th_attr_str(mesh) : "";
    th_buffer_add(text, whole + (th_text_starts_with(th_text_of(whole), "#sdy.") ? 5 : 0));
    break;
  }
  default:
    for (int i = 0, count = th_decode_count(decoder); i < count; i++) {
      th_buffer_add(text, letter == 'z' && i ? ", " : "");
      add_factor(text, letter == 'z' ? i : th_decode_signed(decoder));
      if (letter == 'z')
        th_buffer_format(text, "=%" PRId64, th_decode_signed(decoder));
    }
  }
}

#define SHARDING "#sdy.sharding<$0, [$1]$(, replicated={$2}$)"

static const th_template attrs[] = {
    {"A", "#sdy<manual_axes{$0}>"},
    {"si", "#sdy.part<$0=$1>"},
    {"PI", "#sdy.mesh<[$0]$(, device_ids=[$1]$)>"},
    {"ii", "#sdy.part<($0)$1>"},
    {"sq", "#sdy.part<$0$(:$1$)>"},
    {"d", "#sdy.part<{$0>"},
    {"mPP", SHARDING ">"},
    {"G", "#sdy.sharding_per_value<[$0]>"},
    {"j", "#sdy.part<$0>"},
    {"P", "#sdy.part<[$0]>"},
    {"zPPKKKKc", "#sdy.op_sharding_rule<($1)->($2)$( {$0}$)$( reduction={$3}$)$( "
                 "need_replication={$4}$)$( permutation={$5}$)$( blocked_propagation={$6}$)$7>"},
    [15] = {"mPPP", SHARDING ", unreduced={$3}>"},
    {"G", "#sdy.sharding_per_value<[$0]>"},
    {"mPPPr", SHARDING ", unreduced=$4{$3}>"},
};

static const th_property_list properties[] = {
    {"manual_computation", "in_shardings manual_axes out_shardings"},
    {"named_computation", "in_shardings? name out_shardings?"},
    {"propagation_barrier", "allowed_direction"},
    {"sharding_group", "group_id"},
    {0},
};

const th_codec th_sdy_codec = {"sdy", .attrs = TH_TEMPLATES(attrs), .decode_field = decode_field,
                               .properties = properties};
