// --reify-value-bounds answers the questions that two test ops put to the analysis.
//
//   "test.reify_bound"(%value) {type = "UB", dim = 0, constant}  is replaced by the bound
//   "test.compare"(%a, %b) {cmp = "LT"}                          gets the remark "true" or "false"
#include "bounds/passes.h"
#include "dialects/arith/arith.h"
#include "ir/dialect.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

static bool is_index(th_type *type) { return th_type_kind(type) == TH_TYPE_INDEX; }

// The position among `names` of a string attribute, `otherwise` if it is absent, or else -1.
static int find_choice(th_attr *attr, const char *const *names, int count, int otherwise) {
  for (int i = 0; i < count && th_attr_is(attr, TH_ATTR_STRING); i++)
    if (th_text_is(th_attr_text(attr), names[i]))
      return i;
  return attr ? -1 : otherwise;
}

// ---- test.reify_bound

// Stops at the indices and shaped values that the op defining `subject` takes from outside.
static bool is_operand(void *subject, th_value *value, int dimension) {
  (void)dimension;
  th_op *definer = th_value_op(subject);
  th_op *owner = definer ? definer : th_block_parent(th_value_block(subject));
  if (value == subject || th_type_is_int(th_value_type(value), 1))
    return false;
  return !th_op_contains(owner, th_block_parent(th_value_block(value)));
}

static bool is_function_argument(void *data, th_value *value, int dimension) {
  (void)data, (void)dimension;
  th_block *block = th_value_block(value);
  return !th_value_op(value) && th_op_has_trait(th_block_parent(block), TH_FUNCTION) &&
         block == th_op_body(th_block_parent(block), 0);
}

static bool read_dimension(th_op *op, int *dimension) {
  th_type *type = th_op_operand_type(op, 0);
  th_attr *attr = th_op_attr(op, "dim");
  *dimension = TH_NO_DIMENSION;
  if (!th_type_is_shaped(type))
    return (is_index(type) && !attr) ||
           th_op_error(op, "needs an index, or a shaped value and a 'dim', but has %s%s",
                       th_type_str(type), attr ? " and a 'dim'" : "");
  int64_t number = th_op_int(op, "dim", -1);
  if (number < 0 || number >= (th_type_rank(type) < 0 ? TH_MAX_RANK : th_type_rank(type)))
    return th_op_error(op, "needs 'dim' to be a dimension of %s, but it is %s", th_type_str(type),
                       attr ? th_attr_str(attr) : "missing");
  *dimension = (int)number;
  return true;
}

static bool reify_bound(th_pass *pass, th_builder *builder, th_op *op) {
  static const char *const kinds[] = {
      [TH_BOUND_LOWER] = "LB", [TH_BOUND_EXACT] = "EQ", [TH_BOUND_UPPER] = "UB"};
  if (th_op_operands(op).count != 1 || th_op_results(op).count != 1 ||
      !is_index(th_op_result_type(op, 0)))
    return th_op_error(op, "needs one operand and one result, an index");
  int kind = find_choice(th_op_attr(op, "type"), kinds, TH_COUNT(kinds), TH_BOUND_EXACT), dimension;
  if (kind < 0)
    return th_op_error(op, "needs 'type' to be \"LB\", \"EQ\" or \"UB\", but it is %s",
                       th_attr_str(th_op_attr(op, "type")));
  if (!read_dimension(op, &dimension))
    return false;

  // With nothing to stop at, only a constant can come of it.
  th_value *value = th_op_operand(op, 0);
  th_stop_condition *stop = th_op_attr(op, "constant")                 ? NULL
                            : th_pass_bool(pass, "reify-to-func-args") ? is_function_argument
                                                                       : is_operand;
  th_bounds *bounds = th_bounds_create(th_op_context(op), stop, value);
  th_bounds_set_budget(bounds, th_pass_int(pass, "budget"));
  th_builder_stand_in(builder, op);
  th_value *bound = th_bounds_reify(bounds, builder, kind, th_bounds_get(bounds, value, dimension));
  th_bounds_destroy(bounds);
  if (!bound || bound == th_op_result(op, 0))
    return th_op_error(op, "could not reify bound");
  th_op_replace(op, TH_VALUES(bound));
  return true;
}

// ---- test.compare

// Takes one side's operands from the front of `*operands`: one, or as many as its map needs.
static th_affine *read_side(th_bounds *bounds, th_op *op, const char *name, th_values *operands) {
  th_attr *map = th_op_attr(op, name);
  if (map && (!th_attr_is(map, TH_ATTR_AFFINE_MAP) || th_affine_map_results(map).count != 1))
    return NULL;
  th_values own = {operands->at, map ? th_affine_map_dims(map) + th_affine_map_symbols(map) : 1};
  if (own.count > operands->count)
    return NULL;
  for (int i = 0; i < own.count; i++)
    if (!is_index(th_value_type(own.at[i])))
      return NULL;
  if (own.count)
    *operands = (th_values){own.at + own.count, operands->count - own.count};
  return map ? th_bounds_apply(bounds, map, 0, own)
             : th_bounds_get(bounds, own.at[0], TH_NO_DIMENSION);
}

static bool compare(th_pass *pass, th_op *op) {
  static const char *const relations[] = {[TH_LESS] = "LT",
                                          [TH_LESS_EQUAL] = "LE",
                                          [TH_EQUAL] = "EQ",
                                          [TH_GREATER_EQUAL] = "GE",
                                          [TH_GREATER] = "GT"};
  int relation = find_choice(th_op_attr(op, "cmp"), relations, TH_COUNT(relations), TH_EQUAL);
  if (relation < 0)
    return th_op_error(op,
                       "needs 'cmp' to be \"LT\", \"LE\", \"EQ\", \"GE\" or \"GT\", but it is %s",
                       th_attr_str(th_op_attr(op, "cmp")));
  // The analysis always sees through affine maps, so this only changes the words of the answer.
  bool composes = th_op_attr(op, "compose");
  if (composes && relation != TH_EQUAL)
    return th_op_error(op, "needs 'cmp' to be \"EQ\" with 'compose'");

  th_bounds *bounds = th_bounds_create(th_op_context(op), NULL, NULL);
  th_bounds_set_budget(bounds, th_pass_int(pass, "budget"));
  th_values operands = th_op_operands(op);
  th_affine *lhs = read_side(bounds, op, "lhs_map", &operands);
  th_affine *rhs = read_side(bounds, op, "rhs_map", &operands);
  bool is_valid = lhs && rhs && !operands.count;
  th_verdict verdict = is_valid ? th_bounds_compare(bounds, lhs, relation, rhs) : TH_UNKNOWN;
  th_bounds_destroy(bounds);

  if (!is_valid)
    return th_op_error(op, "needs an index for each side, or those that the side's 'lhs_map' or "
                           "'rhs_map', of one result, takes");
  if (verdict == TH_UNKNOWN)
    return th_error(th_op_loc(op), composes ? "could not determine equality" : "unknown");
  if (composes)
    th_report(TH_REMARK, th_op_loc(op), verdict == TH_ALWAYS ? "equal" : "different");
  else
    th_report(TH_REMARK, th_op_loc(op), verdict == TH_ALWAYS ? "true" : "false");
  return true;
}

// ---- The pass

static bool run(th_pass *pass, th_op *root) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  bool succeeded = true;
  for (th_op *op = th_op_next_nested(root, root), *next; op; op = next) {
    next = th_op_next_nested(op, root);
    if (strcmp(th_op_name(op), "test.compare") == 0)
      succeeded &= compare(pass, op);
    else if (strcmp(th_op_name(op), "test.reify_bound") == 0)
      succeeded &= th_op_regions(op).count ? th_op_error(op, "takes no regions")
                                           : reify_bound(pass, builder, op);
  }
  th_builder_destroy(builder);
  return succeeded;
}

#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)

static const th_pass_option options[] = {
    {"reify-to-func-args", TH_OPTION_BOOL, "false",
     "State bounds in terms of the function's arguments, not of the defining op's operands"},
    {"budget", TH_OPTION_INT, QUOTE_VALUE(TH_DEFAULT_BOUNDS_BUDGET),
     "The most solver operations for one question"},
    {0},
};

const th_pass_def th_reify_value_bounds_pass = {"reify-value-bounds",
                                                "Answer test.reify_bound and test.compare",
                                                .run = run, .options = options};
const th_pass_def th_test_affine_reify_value_bounds_pass = {"test-affine-reify-value-bounds",
                                                            "MLIR's name for --reify-value-bounds",
                                                            .run = run, .options = options};
