/* A stack, searched in order of time. A state's contents are the set of all the stacks that its operations
 * can have left.
 *
 * Crashed operations are spent as late as they can be. A push goes just before a result that shows its item,
 * on a stack that has another on top, and only if no completed push could go instead. Pops go just before a
 * result, and uncover the nearest copy of its item. */
#include "solve/rungs/matching/pass.h"

static Word only_the_empty_stack(Pass *pass) { return stacks_push(&pass->stacks, NO_STACKS, NO_ITEM); }
static Word unite(Pass *pass, Word contents, Word other) {
    return stacks_unite(&pass->stacks, contents, other);
}

/* Offers the state after a result, for those of its stacks that have the result's item on top. */
static void explain_at_top(Pass *pass, const State *state, const Move *result) {
    StackSet fitting = stacks_with_top(&pass->stacks, state->contents, result->value);
    if (fitting == NO_STACKS)
        return;
    State *draft = pass_draft(pass, 2, state);
    pass_take(pass, draft, result);
    draft->contents = result->kind == ACCESS_REMOVE ? first_branch(&pass->stacks, fitting).under : fitting;
    pass_offer(pass, draft);
}

static void explain_by_crashed_push(Pass *pass, const State *state, const Move *result, Time horizon) {
    if (result->kind == ACCESS_EMPTY || moves_find(&pass->adds, ACCESS_ADD, result->value))
        return;
    State *draft = pass_draft(pass, 1, state);
    if (!pass_spend_addition(pass, draft, result->value, horizon))
        return;
    StackSet others = stacks_without_top(&pass->stacks, state->contents, result->value);
    if (others != NO_STACKS) {
        draft->contents = stacks_push(&pass->stacks, others, result->value);
        explain_at_top(pass, draft, result);
    }
}

static void explain(Pass *pass, const State *state, const Move *result, Time horizon) {
    explain_at_top(pass, state, result);
    explain_by_crashed_push(pass, state, result, horizon);
    for (State *draft = pass_draft(pass, 0, state);
         draft->contents != NO_STACKS && pass_spend_removal(pass, draft, 0, horizon);) {
        draft->contents =
            stacks_pop(&pass->stacks, stacks_without_top(&pass->stacks, draft->contents, result->value));
        explain_at_top(pass, draft, result);
    }
}

/* A result that changes nothing, and that every stack agrees with, can go first. */
static bool take_safe_move(Pass *pass, const State *state) {
    Branch branch = first_branch(&pass->stacks, state->contents);
    const Move *result =
        moves_find(&pass->results, branch.top == NO_ITEM ? ACCESS_EMPTY : ACCESS_PEEK, branch.top);
    if (!result || branch.others != NO_STACKS || !takes_safe_moves(pass))
        return false;
    explain_at_top(pass, state, result);
    return true;
}

static void expand(Pass *pass, const State *state) {
    Time horizon = MIN(add_due(pass, state), result_due(pass, state));
    pass_list_moves(pass, state, horizon, horizon);
    if (take_safe_move(pass, state))
        return;
    for (size_t i = 0; i < pass->adds.list.count; i++) {
        const Move *push = &pass->adds.list.items[i];
        if (yields_to_twin(pass, push))
            continue;
        State *draft = pass_draft(pass, 0, state);
        pass_take(pass, draft, push);
        draft->contents = stacks_push(&pass->stacks, draft->contents, push->value);
        pass_offer(pass, draft);
    }
    for (size_t i = 0; i < pass->results.list.count; i++)
        if (!yields_to_twin(pass, &pass->results.list.items[i]))
            explain(pass, state, &pass->results.list.items[i], horizon);
}

/* ---- The witness: one stack of the last set, taken back through the steps ---- */

typedef struct {
    Word item;
    StackSet found_in; /* a set that is known to have the stack from here down, or NO_STACKS */
} Layer;

/* The first layer is NO_ITEM. */
typedef ARRAY(Layer) Layers;

static StackSet branch_for(const StackSets *sets, StackSet set, Word item) {
    while (set != NO_STACKS && first_branch(sets, set).top != item)
        set = first_branch(sets, set).others;
    return set;
}

static bool is_in_set(const StackSets *sets, Layer *layers, size_t height, StackSet set) {
    size_t known = height;
    for (StackSet rest = set; known > 0 && (rest == NO_STACKS || layers[known - 1].found_in != rest);
         known--) {
        rest = branch_for(sets, rest, layers[known - 1].item);
        if (rest == NO_STACKS)
            return false;
        rest = first_branch(sets, rest).under;
    }
    for (; height > known; height--) {
        layers[height - 1].found_in = set;
        set = first_branch(sets, branch_for(sets, set, layers[height - 1].item)).under;
    }
    return true;
}

/* If the step can have left this stack, makes it the stack before. There is room for one more layer. */
static bool undo(const Pass *pass, TakenStep step, Layers *stack) {
    const StackSets *sets = &pass->stacks;
    const Access *access = &pass->inventory->history.accesses.items[step.access];
    if (access->kind != ACCESS_REMOVE) {
        size_t height = stack->count - (access->kind == ACCESS_ADD);
        if (stack->items[stack->count - 1].item != access->value ||
            !is_in_set(sets, stack->items, height, step.before))
            return false;
        stack->count = height;
        return true;
    }
    for (StackSet set = step.before; set != NO_STACKS; set = first_branch(sets, set).others) {
        Branch branch = first_branch(sets, set);
        if ((!access->value || access->value == branch.top) &&
            is_in_set(sets, stack->items, stack->count, branch.under)) {
            stack->items[stack->count++] = (Layer){branch.top, step.before};
            return true;
        }
    }
    return false;
}

static bool choose_stack(const StackSets *sets, StackSet set, Layers *stack) {
    size_t height = 0;
    for (StackSet rest = set; rest != NO_STACKS; rest = first_branch(sets, rest).under)
        height++;
    if (!ARRAY_RESIZE(*stack, height))
        return false;
    for (; set != NO_STACKS; set = first_branch(sets, set).under)
        stack->items[--height] = (Layer){first_branch(sets, set).top, set};
    return true;
}

/* Links the steps that the stack took, so that the trail has no alternatives left. */
static bool write_order(Pass *pass, const State *state, Order *order) {
    State *last = pass_draft(pass, 1, state);
    Layers stack = {0};
    bool ok = choose_stack(&pass->stacks, state->contents, &stack);
    for (Word *link = &last->trail; ok && *link != NONE; link = &pass->trail.items[*link].previous) {
        ok = ARRAY_RESERVE(stack, stack.count + 1);
        while (ok && !undo(pass, pass->trail.items[*link], &stack)) {
            *link = pass->trail.items[*link].alternative;
            assert(*link != NONE);
        }
    }
    ARRAY_FREE(stack);
    return ok && pass_follow_trail(pass, last, order);
}

const Discipline stack_discipline = {
    .first_contents = only_the_empty_stack, .expand = expand, .unite = unite, .write_order = write_order};
