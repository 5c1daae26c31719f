// Names values and blocks as MLIR does. A region numbers all of its own values before those of the
// regions in it, which come last to first. In custom form each of those starts again from where
// its parent ended; in generic form the numbers run on, and no hook is asked for a name.
#include "text/characters.h"
#include "text/printer.h"

// A value's printed_name is a number, and in its low bits one of these.
enum {
  SAME_AS_PREVIOUS, // a later result of a group, as %0#1
  NUMBERED,         // %0
  ARGUMENT,         // %arg0
  SUGGESTED,        // %cst: an index into the printer's names
  KIND_BITS = 2,
};

struct th_printed_name {
  th_text text;
  int index;
  bool is_taken;
};

typedef struct {
  int number;
  TH_VECTOR(int) predecessors;
} block_label;

typedef struct {
  uint32_t values, arguments, conflicts;
} counters;

typedef struct {
  th_printer *printer;
  bool is_generic;
  counters next;
  th_set names;
  TH_VECTOR(th_printed_name *) taken;
  th_buffer text;
} namer;

static void set_name(th_value *value, int kind, uint32_t number) {
  value->printed_name = number << KIND_BITS | kind;
}

static int kind_of(th_value *value) { return value->printed_name & ((1 << KIND_BITS) - 1); }

// ---- Suggested names

static bool has_text(const void *entry, const void *key) {
  const th_text *text = &((const th_printed_name *)entry)->text;
  const th_buffer *wanted = key;
  return text->size == wanted->size && memcmp(text->at, wanted->at, text->size) == 0;
}

static th_printed_name *intern_text(namer *self) {
  th_printer *printer = self->printer;
  th_text text = {self->text.at, self->text.size};
  uint64_t hash = th_hash_bytes(0, text.at, text.size);
  th_printed_name *name = th_set_find(&self->names, hash, has_text, &self->text);
  if (!name) {
    name = TH_NEW(&printer->arena, th_printed_name);
    text.at = th_arena_copy(&printer->arena, text.at, text.size);
    *name = (th_printed_name){text, printer->names.count, false};
    th_set_add(&printer->arena, &self->names, hash, name);
    TH_PUSH(&printer->arena, &printer->names, name);
  }
  return name;
}

static void write_legal_name(th_buffer *text, const char *suggestion) {
  if (th_is_digit(suggestion[th_starts_with(suggestion, "arg") ? 3 : 0]))
    th_buffer_add_char(text, '_');
  for (const char *at = suggestion; *at; at++) {
    if (th_continues_name(*at) || *at == ' ')
      th_buffer_add_char(text, *at == ' ' ? '_' : *at);
    else
      th_buffer_format(text, "%X", *at & 0xFF);
  }
}

// Returns whether there was a suggestion.
static bool take_suggestion(namer *self, th_value *value, const char *suggestion) {
  if (!suggestion || !*suggestion)
    return false;
  self->text.size = 0;
  write_legal_name(&self->text, suggestion);
  size_t stem_size = self->text.size;
  th_printed_name *name;
  while ((name = intern_text(self))->is_taken) {
    self->text.size = stem_size;
    th_buffer_add_char(&self->text, '_');
    th_buffer_add_int(&self->text, self->next.conflicts++);
  }
  name->is_taken = true;
  TH_PUSH(&self->printer->arena, &self->taken, name);
  set_name(value, SUGGESTED, (uint32_t)name->index);
  return true;
}

// ---- Assigning

static const th_op_def *hooks_of(namer *self, th_op *op) {
  static const th_op_def none;
  return self->is_generic || !op->info->def ? &none : op->info->def;
}

static void name_results(namer *self, th_op *op) {
  const th_op_def *def = hooks_of(self, op);
  for (int i = 0; i < op->result_count; i++)
    if (!def->name_result || !take_suggestion(self, op->results[i], def->name_result(op, i)))
      set_name(op->results[i], i ? SAME_AS_PREVIOUS : NUMBERED, i ? 0 : self->next.values++);
}

static void name_arguments(namer *self, th_block *block) {
  th_op *op = th_block_parent(block);
  const th_op_def *def = hooks_of(self, op);
  for (int i = 0; i < block->arguments.count; i++) {
    th_value *argument = block->arguments.at[i];
    if (block->previous)
      set_name(argument, NUMBERED, self->next.values++);
    else if (!def->name_argument ||
             !take_suggestion(self, argument, def->name_argument(op, argument)))
      set_name(argument, ARGUMENT, self->next.arguments++);
  }
}

static void label_blocks(th_printer *printer, th_region *region) {
  int number = 0;
  TH_EACH_BLOCK (block, region) {
    block_label *label = TH_NEW(&printer->arena, block_label);
    label->number = number++;
    th_map_put(&printer->arena, &printer->block_labels, block, label);
  }
  number = 0;
  TH_EACH_BLOCK (block, region) {
    th_blocks successors = block->last ? th_op_successors(block->last) : (th_blocks){0};
    for (int i = 0; i < successors.count; i++) {
      block_label *label = th_map_get(&printer->block_labels, successors.at[i]);
      if (label)
        TH_PUSH(&printer->arena, &label->predecessors, number);
    }
    number++;
  }
}

static void name_regions(namer *self, th_op *op);

static void name_region(namer *self, th_region *region) {
  counters outer = self->next;
  int outer_taken = self->taken.count;
  if (region->first != region->last)
    label_blocks(self->printer, region);
  bool has_regions = false;
  TH_EACH_BLOCK (block, region) {
    name_arguments(self, block);
    for (th_op *op = block->first; op; op = op->next) {
      name_results(self, op);
      has_regions |= op->extras != NULL;
    }
  }
  for (th_block *block = has_regions ? region->last : NULL; block; block = block->previous)
    for (th_op *op = block->last; op; op = op->previous)
      name_regions(self, op);

  while (self->taken.count > outer_taken)
    TH_POP(&self->taken)->is_taken = false;
  if (!self->is_generic)
    self->next = outer;
}

static void name_regions(namer *self, th_op *op) {
  for (int i = op->extras ? op->extras->regions.count - 1 : -1; i >= 0; i--)
    name_region(self, op->extras->regions.at[i]);
}

void th_names_assign(th_printer *printer, th_op *root) {
  namer self = {printer, printer->flags & TH_PRINT_GENERIC,
                .text = th_context_buffer(printer->context)};
  name_results(&self, root);
  name_regions(&self, root);
  th_buffer_free(&self.text);
}

// ---- Printing

static void print_name(th_printer *printer, th_value *value) {
  int number = (int)(value->printed_name >> KIND_BITS), kind = kind_of(value);
  th_print_char(printer, '%');
  if (kind == ARGUMENT)
    th_buffer_add(&printer->out, "arg");
  if (kind == ARGUMENT || kind == NUMBERED)
    th_buffer_add_int(&printer->out, number);
  else if (kind == SUGGESTED && number < printer->names.count)
    th_print_text(printer, printer->names.at[number]->text);
  else
    th_print(printer, "<<unknown>>");
}

static bool continues_group(th_op *op, int index) {
  return index < op->result_count && kind_of(op->results[index]) == SAME_AS_PREVIOUS;
}

void th_print_value(th_printer *printer, th_value *value) {
  th_op *op = value->is_argument ? NULL : value->owner;
  if (!op || op->result_count == 1) {
    print_name(printer, value);
    return;
  }
  // Only a hook can start a group after the first result.
  int first = op->info->def && op->info->def->name_result ? value->index : 0;
  while (first && continues_group(op, first))
    first--;
  print_name(printer, op->results[first]);
  if (continues_group(op, first + 1)) {
    th_print_char(printer, '#');
    th_print_int(printer, value->index - first);
  }
}

void th_names_print_results(th_printer *printer, th_op *op) {
  for (int first = 0, end; first < op->result_count; first = end) {
    for (end = first + 1; continues_group(op, end);)
      end++;
    th_print_comma(printer, first);
    print_name(printer, op->results[first]);
    if (end - first > 1) {
      th_print_char(printer, ':');
      th_print_int(printer, end - first);
    }
  }
  if (op->result_count)
    th_buffer_add(&printer->out, " = ");
}

void th_print_rename(th_printer *printer, th_values values, th_values namesakes) {
  for (int i = 0; !printer->is_collecting && i < values.count && i < namesakes.count; i++)
    values.at[i]->printed_name = namesakes.at[i]->printed_name;
}

void th_print_successor(th_printer *printer, th_block *block) {
  block_label *label = th_map_get(&printer->block_labels, block);
  th_print(printer, "^bb");
  th_print_int(printer, label ? label->number : 0);
}

void th_names_print_predecessors(th_printer *printer, th_block *block) {
  block_label *label = th_map_get(&printer->block_labels, block);
  int count = label ? label->predecessors.count : 0;
  if (count > 1)
    th_buffer_format(&printer->out, "  // %d preds: ", count);
  else if (count || block->previous)
    th_print(printer, count ? "  // pred: " : "  // no predecessors");
  for (int i = 0; i < count; i++) {
    th_print_comma(printer, i);
    th_print(printer, "^bb");
    th_print_int(printer, label->predecessors.at[i]);
  }
}
