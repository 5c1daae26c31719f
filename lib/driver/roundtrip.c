// Checks that what an op's syntax prints, it also reads, and that nothing is lost on the way. Two
// modules count as the same if their generic forms are.
#include "driver/opt.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"

void th_opt_print(th_op *op, uint32_t flags, th_buffer *out) {
  th_op_print(op, flags, th_buffer_write, out);
}

// The line around an offset, without its indentation.
static const char *line_at(th_context *context, const char *text, size_t offset) {
  enum { LONGEST = 400 };
  while (offset && text[offset - 1] != '\n')
    offset--;
  text += offset + strspn(text + offset, " ");
  size_t size = strcspn(text, "\n");
  return th_context_format(context, "%.*s", size < LONGEST ? (int)size : LONGEST, text);
}

static bool reads_back(th_op *module, const char *expected, uint32_t flags, const char *form) {
  th_context *context = th_op_context(module);
  th_buffer text = th_context_buffer(context);
  th_opt_print(module, flags | TH_PRINT_LOCATIONS, &text);
  th_op *copy = th_parse(context, th_buffer_text(&text), "<printed>");
  text.size = 0;
  if (copy)
    th_opt_print(copy, TH_PRINT_GENERIC, &text);
  const char *found = th_buffer_string(&text);
  size_t same = 0;
  while (found[same] && found[same] == expected[same])
    same++;
  bool is_same = found[same] == expected[same];
  if (!is_same)
    th_error(th_op_loc(module), "the %s form %s", form,
             copy ? "reads back as another program" : "cannot be read back");
  if (!is_same && copy) {
    th_report(TH_NOTE, context->unknown_location, "before: %s", line_at(context, expected, same));
    th_report(TH_NOTE, context->unknown_location, "after:  %s", line_at(context, found, same));
  }
  th_buffer_free(&text);
  return is_same;
}

bool th_opt_verify_roundtrip(th_op *module) {
  th_buffer generic = th_context_buffer(th_op_context(module));
  th_opt_print(module, TH_PRINT_GENERIC, &generic);
  const char *expected = th_buffer_string(&generic);
  bool holds = reads_back(module, expected, TH_PRINT_GENERIC, "generic") &&
               reads_back(module, expected, 0, "custom");
  th_buffer_free(&generic);
  return holds;
}
