// Writing ops and regions, taking steps, and putting the program together.
#include "generator.h"

static void append(void *buffer, const char *text, size_t size) {
  th_buffer_add_bytes(buffer, text, size);
}

const char *attr_text(th_attr *attr) {
  th_buffer text = th_context_buffer(th_attr_context(attr));
  th_attr_print(attr, 0, append, &text);
  return th_buffer_string(&text);
}

const char *list_text(generator *g, th_dims list) { return th_ints_str(g->context, INTS(list)); }

const char *array_text(generator *g, th_dims list) {
  return th_attr_str(th_attr_get_ints(g->context, INTS(list)));
}

int64_t product_of(th_dims sizes) { return th_ints_product(INTS(sizes)); }

th_dims pick_dims(th_dims list, th_dims places) { return th_dims_pick(INTS(list), INTS(places)); }

const char *truth(bool condition) { return condition ? "true" : "false"; }

facts join(facts a, facts b) {
  return (facts){fmax(a.bound, b.bound), a.specials > b.specials ? a.specials : b.specials};
}

facts computed(th_type *element, double bound, specials specials) {
  if (class_of(element) == BOOLEAN)
    return (facts){1, NO_SPECIALS};
  if (class_of(element) & INTEGER)
    return (facts){INFINITY, NO_SPECIALS};
  if (!(bound <= exact_limit(element)))
    return NO_FACTS;
  return (facts){bound, specials == NO_SPECIALS ? NO_SPECIALS : ANY_SPECIALS};
}

// ---- Ops

value *new_value(generator *g, th_type *element, th_dims shape, facts facts) {
  value *made = TH_NEW(&g->context->arena, value);
  th_type *type = th_type_get_tensor(INTS(shape), element);
  *made = (value){next_random(&g->stream),
                  FORMAT(g, "%%v%d", g->names++),
                  type,
                  element,
                  type,
                  shape,
                  product_of(shape),
                  facts,
                  .time = g->time};
  if (class_of(element) & (BOOLEAN | INTEGER))
    made->facts.specials = NO_SPECIALS;
  return made;
}

value *new_scalar(generator *g, th_type *element) {
  return new_value(g, element, (th_dims){0}, NO_FACTS);
}

enum { NAMES = 1, TYPES = 2 };

static void write_list(th_buffer *text, values list, int what) {
  for (int i = 0; i < list.count; i++) {
    const value *item = list.at[i];
    th_buffer_add(text, i ? ", " : "");
    th_buffer_add(text, what & NAMES ? item->name : "");
    th_buffer_add(text, what == (NAMES | TYPES) ? ": " : "");
    th_buffer_add(text, what & TYPES ? th_type_str(item->stated) : "");
    if (what == (NAMES | TYPES) && item->donated_to)
      th_buffer_format(text, " {tf.aliasing_output = %d : i32}", item->donated_to - 1);
  }
}

static bool infers_shapes(const char *name) {
  static const char *const exceptions[] = {
      "constant",    "iota",      "reshape",   "broadcast_in_dim",  "rng_bit_generator",
      "custom_call", "func.call", "composite", "get_tuple_element", "tuple"};
  for (int i = 0; i < TH_COUNT(exceptions); i++)
    if (strcmp(name, exceptions[i]) == 0)
      return false;
  return true;
}

void write_op(generator *g, const char *name, values operands, const char *details,
              values results) {
  for (int i = 0; i < results.count && infers_shapes(name); i++)
    hide_sizes(g, results.at[i]);
  write_list(&g->text, results, NAMES);
  th_buffer_format(&g->text, "%s\"%s%s\"(", results.count ? " = " : "",
                   strchr(name, '.') ? "" : "stablehlo.", name);
  write_list(&g->text, operands, NAMES);
  th_buffer_format(&g->text, ") %s : (", details);
  write_list(&g->text, operands, TYPES);
  th_buffer_add(&g->text, ") -> (");
  write_list(&g->text, results, TYPES);
  th_buffer_add(&g->text, ")\n");
  for (int i = 0; i < operands.count; i++)
    operands.at[i]->is_used = true;
}

// Later steps may share some of the values that a step makes on its way.
value *write_value(generator *g, const char *name, values operands, const char *details,
                   value *result) {
  write_op(g, name, operands, details, VALUES(result));
  if (operands.count && result->identity % 5 == 0)
    offer(g, result);
  return result;
}

void write_shorthands(generator *g, values plain, const char *name, values operands,
                      const char *details, value **results) {
  for (int i = 0; i < plain.count; i++) {
    results[i] = new_value(g, plain.at[i]->element, plain.at[i]->shape, plain.at[i]->facts);
    plain.at[i]->is_used = true;
  }
  size_t start = g->text.size;
  write_op(g, name, operands, details, (values){results, plain.count});
  if (g->is_plain) {
    g->text.size = start;
    write_op(g, "optimization_barrier", plain, "", (values){results, plain.count});
  }
}

value *write_shorthand(generator *g, value *plain, const char *name, values operands,
                       const char *details) {
  value *result;
  write_shorthands(g, VALUES(plain), name, operands, details, &result);
  return result;
}

// ---- Regions and functions

region open_region(generator *g, values arguments) {
  region opened = {g->text, g->pool.count};
  g->text = th_context_buffer(g->context);
  g->depth++;
  if (arguments.count) {
    th_buffer_add(&g->text, "^entry(");
    write_list(&g->text, arguments, NAMES | TYPES);
    th_buffer_add(&g->text, "):\n");
  }
  return opened;
}

static const char *leave_region(generator *g, region *region) {
  const char *body = th_buffer_string(&g->text);
  g->text = region->outer_text;
  g->pool.count = region->pool_count;
  g->depth--;
  return body;
}

const char *close_region(generator *g, region *region, values results) {
  write_op(g, "return", results, "", (values){0});
  return FORMAT(g, "{\n%s}", leave_region(g, region));
}

static void add_function(generator *g, const char *head, values arguments, values results,
                         const char *body) {
  th_buffer_format(&g->functions, "func.func %s(", head);
  write_list(&g->functions, arguments, NAMES | TYPES);
  th_buffer_add(&g->functions, ") -> (");
  write_list(&g->functions, results, TYPES);
  th_buffer_format(&g->functions, ") {\n%s}\n", body);
}

const char *close_function(generator *g, region *region, values arguments, values results) {
  const char *name = FORMAT(g, "@f%d", g->names++);
  write_op(g, "func.return", results, "", (values){0});
  add_function(g, FORMAT(g, "private %s", name), arguments, results, leave_region(g, region));
  return name;
}

// ---- Steps

void offer(generator *g, value *value) {
  for (int i = g->first_visible; i < g->pool.count; i++)
    if (g->pool.at[i] == value)
      return;
  TH_PUSH(&g->context->arena, &g->pool, value);
}

static bool keeps(generator *g, uint64_t part) {
  for (int i = 0; i < g->recipe->left_out_count; i++)
    if (g->recipe->left_out[i] == part)
      return false;
  TH_PUSH(&g->context->arena, &g->program->parts, part);
  return true;
}

static const step *random_step(generator *g) {
  static const step *const families[] = {
      elementwise_steps, function_steps, movement_steps, chain_steps,         record_steps,
      reduction_steps,   product_steps,  linalg_steps,   normalization_steps, indexing_steps,
      sort_steps,        control_steps,  call_steps,     random_steps,        shorthand_steps,
      dynamic_steps,     sum_steps,      edit_steps};
  const step *chosen = NULL;
  int total = 0;
  for (int i = 0; i < TH_COUNT(families); i++) {
    for (const step *row = families[i]; row->write; row++) {
      if (row->depth_limit && g->depth >= row->depth_limit)
        continue;
      bool is_favoured = g->theme && scramble(g->theme + 64 * i + (row - families[i])) % 6 == 0;
      int weight = is_favoured ? 10 * row->weight + 200 : row->weight;
      total += weight;
      chosen = between(g, 1, total) <= weight ? row : chosen;
    }
  }
  return chosen;
}

void write_steps(generator *g, int count) {
  uint64_t stream = g->stream;
  int time = g->time;
  for (int i = 0; i < count; i++) {
    g->stream = next_random(&stream);
    g->time = time + i + 1;
    value *made = keeps(g, g->stream) ? random_step(g)->write(g) : NULL;
    if (made)
      offer(g, made);
  }
  g->stream = stream;
  g->time = time + count;
}

// ---- The program

// Each value that nothing uses is a result, and so are some others, a few of them twice.
static void choose_results(generator *g) {
  program *program = g->program;
  for (int i = 0; i < g->pool.count; i++) {
    value *candidate = g->pool.at[i];
    uint64_t part = scramble(candidate->identity);
    int copies = part % 32 == 0 ? 2 : !candidate->is_used || part % 8 == 0;
    for (int copy = 0; copy < copies; copy++)
      if (keeps(g, part + copy))
        TH_PUSH(&g->context->arena, &program->results, candidate);
  }
}

static void donate_arguments(program *program) {
  for (int r = 0; r < program->results.count; r++) {
    const value *result = program->results.at[r];
    for (int a = 0; a < program->arguments.count; a++) {
      value *argument = program->arguments.at[a];
      if (argument->type == result->type && !argument->donated_to &&
          scramble(argument->identity + result->identity) % 3 == 0) {
        argument->donated_to = r + 1;
        break;
      }
    }
  }
}

// Large programs are rare, since the evaluator is slow, and short.
static int choose_scale(generator *g) {
  static const struct {
    int per_thousand, budget, most_steps;
  } scales[] = {{150, 6, 16},  {450, 48, 14},  {280, 400, 10},
                {95, 5000, 6}, {23, 50000, 4}, {2, 600000, 2}};
  int row = 0;
  for (int64_t left = between(g, g->recipe->is_large ? 975 : 0, 999);
       left >= scales[row].per_thousand; row++)
    left -= scales[row].per_thousand;
  g->budget = scales[row].budget;
  return (int)between(g, 2, scales[row].most_steps);
}

static program write_program(th_context *context, const recipe *recipe, bool is_plain) {
  program made = {0};
  generator g = {context,
                 recipe,
                 &made,
                 th_context_buffer(context),
                 th_context_buffer(context),
                 .is_plain = is_plain,
                 .stream = scramble(recipe->seed)};
  g.is_dynamic = chance(&g, 12);
  made.expands_chlo = chance(&g, 10) && !g.is_dynamic;
  g.usual_element = random_element(&g, ANY);
  g.theme = chance(&g, 60) ? next_random(&g.stream) : 0;
  int steps = choose_scale(&g);
  g.usual_size = random_size(&g, (int64_t)sqrt((double)g.budget) + 1);
  write_steps(&g, steps);
  choose_results(&g);
  donate_arguments(&made);
  values results = {made.results.at, made.results.count};
  write_op(&g, "func.return", results, "", (values){0});
  add_function(&g, "@main", (values){made.arguments.at, made.arguments.count}, results,
               th_buffer_string(&g.text));
  made.text = (th_text){g.functions.at, g.functions.size};
  return made;
}

program generate(th_context *context, const recipe *recipe) {
  program made = write_program(context, recipe, false);
  made.plain_text = write_program(context, recipe, true).text;
  return made;
}
