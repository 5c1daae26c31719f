// Steps with programs inside them: loops, branches and calls; and tuples.
#include "generator.h"

enum { MOST_VALUES = 5 };

static value *new_like(generator *g, const value *model) {
  return new_value(g, model->element, model->shape, NO_FACTS);
}

value *stated_like(generator *g, const value *model) {
  value *made = new_like(g, model);
  made->type = model->type;
  made->stated = model->stated;
  return made;
}

// Several of them have one type, and may be one value.
static int pick_several(generator *g, value **picked) {
  int count = (int)between(g, 1, MOST_VALUES - 1);
  for (int i = 0; i < count; i++)
    picked[i] = i && chance(g, 55) ? obtain_like(g, picked[i - 1]) : pick(g, ANY, 0);
  return count;
}

static value *offer_some(generator *g, value *const *results, int count) {
  for (int i = 0; i < count - 1; i++)
    if (chance(g, 80))
      offer(g, results[i]);
  return results[count - 1];
}

// ---- Loops

static value *next_state(generator *g, values state, int index, value *counter) {
  value *own = state.at[index], *other = state.at[between(g, 0, state.count - 1)];
  other = other->type == own->type ? other : own;
  th_dims order = random_permutation(g, own->shape.count), shape = pick_dims(own->shape, order);
  switch (between(g, 0, 10)) {
  case 0: return own;
  case 1: return other;
  case 2: return combine(g, own, other);
  case 3: return update_slice(g, chance(g, 80) ? own : other, counter);
  case 4: {
    value *moved = transpose(g, other, order);
    moved = th_ints_equal(INTS(shape), INTS(own->shape)) ? moved : reshape(g, moved, own->shape);
    return chance(g, 50) ? moved : combine(g, own, moved);
  }
  case 5: return combine(g, own, obtain_like(g, own));
  case 6: { // work that is the same in every round
    value *invariant = input(g, own->element, own->shape, 5);
    return combine(g, own, combine(g, invariant, input(g, own->element, own->shape, 5)));
  }
  case 7:
  case 8: return edit_rows(g, own, counter);
  default: return obtain_like(g, own);
  }
}

// The counter comes last.
static value *while_step(generator *g) {
  value *initial[MOST_VALUES], *tested[MOST_VALUES], *state[MOST_VALUES], *next[MOST_VALUES],
      *results[MOST_VALUES];
  int count = pick_several(g, initial);
  th_type *index = element_named(g, "i32");
  value *limit = chance(g, 70) ? constant(g, index, (th_dims){0},
                                          (double)between(g, 0, g->budget < 100 ? 6 : 3))
                               : input(g, index, (th_dims){0}, 3);
  if (chance(g, 15)) // as a gradient starts
    initial[0] = constant_like(g, initial[0], chance(g, 70) ? 0.0 : -0.0);
  initial[count] = constant(g, index, (th_dims){0}, chance(g, 15));
  for (int i = 0; i <= count; i++) {
    tested[i] = stated_like(g, initial[i]);
    state[i] = stated_like(g, initial[i]);
    results[i] = new_like(g, initial[i]);
  }

  region condition = open_region(g, (values){tested, count + 1});
  value *goes_on = compare(g, "LT", tested[count], limit);
  if (chance(g, 15)) {
    offer(g, tested[0]);
    write_steps(g, 1);
    goes_on = binary_op(g, "and", goes_on, obtain_like(g, goes_on));
  }
  const char *condition_text = close_region(g, &condition, VALUES(goes_on));

  region body = open_region(g, (values){state, count + 1});
  for (int i = 0; i <= count; i++)
    offer(g, state[i]);
  if (chance(g, 30)) // as a scan does
    offer(g, dynamic_slice(g, pick(g, ANY, 1), state[count]));
  write_steps(g, chance(g, 25) ? 0 : (int)between(g, 1, 4));
  for (int i = 0; i < count; i++)
    next[i] = next_state(g, (values){state, count}, i, state[count]);
  next[count] = binary_op(g, "add", state[count], constant_like(g, limit, 1));
  const char *body_text = close_region(g, &body, (values){next, count + 1});

  write_op(g, "while", (values){initial, count + 1},
           FORMAT(g, "(%s, %s)", condition_text, body_text), (values){results, count + 1});
  return offer_some(g, results, count);
}

// ---- Branches and calls

static const char *write_branch(generator *g, values models) {
  value *results[MOST_VALUES];
  region branch = open_region(g, (values){0});
  write_steps(g, (int)between(g, 0, 2));
  for (int i = 0; i < models.count; i++)
    results[i] = next_state(g, models, i, NULL);
  return close_region(g, &branch, (values){results, models.count});
}

static value *branch_step(generator *g) {
  value *models[MOST_VALUES], *results[MOST_VALUES];
  int count = pick_several(g, models);
  bool is_if = chance(g, 50);
  value *selector = obtain(g, element_named(g, is_if ? "i1" : "i32"), (th_dims){0});
  const char *text = write_branch(g, (values){models, count});
  for (int64_t left = is_if ? 1 : between(g, 0, 3); left > 0; left--)
    text = FORMAT(g, "%s, %s", text, write_branch(g, (values){models, count}));
  for (int i = 0; i < count; i++)
    results[i] = new_like(g, models[i]);
  write_op(g, is_if ? "if" : "case", VALUES(selector), FORMAT(g, "(%s)", text),
           (values){results, count});
  return offer_some(g, results, count);
}

static value *call_step(generator *g) {
  value *operands[MOST_VALUES], *parameters[MOST_VALUES];
  int count = pick_several(g, operands), first_visible = g->first_visible;
  bool was_in_callee = g->is_in_callee;
  region body = open_region(g, (values){0});
  g->first_visible = g->pool.count;
  g->is_in_callee = true;
  for (int i = 0; i < count; i++)
    offer(g, parameters[i] = stated_like(g, operands[i]));
  write_steps(g, (int)between(g, 1, 3));
  value *returned = pick(g, ANY, 0);
  const char *name = close_function(g, &body, (values){parameters, count}, VALUES(returned));
  g->first_visible = first_visible;
  g->is_in_callee = was_in_callee;
  bool is_composite = chance(g, 25) && !g->is_dynamic && !g->is_plain;
  const char *details =
      FORMAT(g, is_composite ? "{name = \"some.op\", decomposition = %s}" : "{callee = %s}", name);
  return write_value(g, is_composite ? "composite" : "func.call", (values){operands, count},
                     details, stated_like(g, returned));
}

// ---- Tuples and barriers

static value *pass_through_branch(generator *g, value *tuple) {
  value *selector = obtain(g, element_named(g, "i1"), (th_dims){0});
  region branch = open_region(g, (values){0});
  const char *text = close_region(g, &branch, VALUES(tuple));
  value *result = stated_like(g, tuple);
  write_op(g, "if", VALUES(selector), FORMAT(g, "(%s, %s)", text, text), VALUES(result));
  return result;
}

static value *tuple_step(generator *g) {
  value *elements[MOST_VALUES];
  th_type *types[MOST_VALUES];
  int count = pick_several(g, elements), index = (int)between(g, 0, count - 1);
  for (int i = 0; i < count; i++)
    types[i] = elements[i]->stated;
  value *tuple = new_like(g, elements[0]);
  tuple->type = tuple->stated = th_type_get_tuple(g->context, (th_types){types, count});
  write_op(g, "tuple", (values){elements, count}, "", VALUES(tuple));
  if (chance(g, 60))
    tuple = pass_through_branch(g, tuple);
  return write_value(g, "get_tuple_element", VALUES(tuple), FORMAT(g, "{index = %d : i32}", index),
                     stated_like(g, elements[index]));
}

static value *barrier_step(generator *g) {
  value *operands[MOST_VALUES], *results[MOST_VALUES];
  int count = pick_several(g, operands);
  for (int i = 0; i < count; i++)
    results[i] = new_value(g, operands[i]->element, operands[i]->shape, operands[i]->facts);
  write_op(g, "optimization_barrier", (values){operands, count}, "", (values){results, count});
  return offer_some(g, results, count);
}

const step control_steps[] = {
    {while_step, 35, 2},       {branch_step, 16, 2},        {call_step, 5, 2},
    {tuple_step, .weight = 4}, {barrier_step, .weight = 5}, {0},
};
