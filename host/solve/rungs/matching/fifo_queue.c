/* A FIFO queue, searched in the order of its items and not of time.
 *
 * The k-th item to go in is the k-th to come out. So a move either puts the next item at the head, by an
 * enqueue that can be the next enqueue, or explains a result that can be the next result. No state holds what
 * is behind the head, however long the queue was.
 *
 * Each operation is given the earliest time that the operations before it allow, which is the latest of their
 * calls. The order keeps real time exactly when each is called before all that must follow it are due:
 *
 *     an enqueue       the later enqueues, and the results from its own item on
 *     a result         the later results
 *     an empty result  the later enqueues too, and so must all that comes before it
 *
 * A state's `head` is the item at the head, or 0 between two items. Its `contents` is the latest call of a
 * result that it has explained. */
#include "solve/rungs/matching/pass.h"

static Time call_of(const Pass *pass, Word access) {
    return pass->inventory->history.accesses.items[access].call;
}

static Time latest_call(const Pass *pass, const State *state) {
    if (!state->removals)
        return state->contents;
    return MAX(state->contents,
               call_of(pass, next_crashed(pass->inventory, 0, state->removals - 1, TIME_NEVER)));
}

/* Explaining a result early can hurt in only one way: an empty result then follows it, and so an enqueue that
 * was due before its call cannot follow that. Returns whether that cannot happen for a result with this call.
 */
static bool may_go_early(Pass *pass, const State *state, Time call) {
    const Schedule *adds = &pass->inventory->adds;
    Time empty = pass->inventory->next_empty.items[state->positions[0]];
    if (call < add_due(pass, state) || call <= state->contents || call <= empty)
        return true;
    size_t low = add_position(pass, state)[0];
    for (size_t high = adds->operations.count; low < high; pass->work++) {
        size_t middle = low + (high - low) / 2;
        if (adds->operations.items[middle].due < empty)
            low = middle + 1;
        else
            high = middle;
    }
    return low == adds->operations.count || adds->operations.items[low].due > call;
}

static bool yields(Pass *pass, const State *state, const Move *result) {
    return yields_to_twin(pass, result) &&
           may_go_early(pass, state, pass->results.list.items[result->twin].call);
}

/* Offers a draft in which a crashed dequeue has taken the head. */
static void offer_without_head(Pass *pass, State *draft) {
    Time due = result_due(pass, draft);
    if (!pass_spend_removal(pass, draft, 0, due) || pass_keeps_item(pass, draft->head, due, true))
        return;
    draft->head = 0;
    pass_offer(pass, draft);
}

static void explain(Pass *pass, const State *state, const Move *result) {
    if (result->kind == ACCESS_REMOVE && pass_keeps_item(pass, result->value, result_due(pass, state), false))
        return;
    State *draft = pass_draft(pass, 1, state);
    pass_take(pass, draft, result);
    draft->contents = MAX(draft->contents, result->call);
    draft->head = result->kind == ACCESS_PEEK ? result->value : 0;
    pass_offer(pass, draft);
    if (draft->head)
        offer_without_head(pass, draft);
}

static void expand_with_head(Pass *pass, const State *state) {
    const Move *peek = moves_find(&pass->results, ACCESS_PEEK, state->head);
    if (peek && takes_safe_moves(pass) && may_go_early(pass, state, peek->call)) {
        explain(pass, state, peek);
        return;
    }
    for (size_t i = 0; i < pass->results.list.count; i++) {
        const Move *result = &pass->results.list.items[i];
        if (result->value == state->head && !yields(pass, state, result))
            explain(pass, state, result);
    }
}

static void enqueue(Pass *pass, const State *state, const Move *add, bool may_be_lost) {
    State *draft = pass_draft(pass, 0, state);
    pass_take(pass, draft, add);
    draft->head = add->value;
    if (moves_find(&pass->results, ACCESS_REMOVE, add->value) ||
        moves_find(&pass->results, ACCESS_PEEK, add->value))
        pass_offer(pass, draft);
    if (may_be_lost)
        offer_without_head(pass, draft);
}

/* Whether no other enqueue of its item, completed or crashed, could serve a dequeue that is due at this time.
 */
static bool is_only_source(Pass *pass, const State *state, const Move *add, Time due) {
    const Schedule *adds = &pass->inventory->adds;
    return adds->operations.items[add->operation].next_equal_call > due &&
           schedule_is_next_of_value(adds, add_position(pass, state), add->operation) &&
           pass_next_crashed_addition(pass, state, add->value, due) == NONE;
}

/* An enqueue and a dequeue that must belong together, and that can both go next with every peek at their
 * item, are in nobody's way if they do. */
static bool is_safe(Pass *pass, const State *state, const Move *add) {
    const Move *dequeue = moves_find(&pass->results, ACCESS_REMOVE, add->value);
    Time last_peek = facts_of(pass, add->value)->last_peek;
    if (!dequeue || last_peek > result_due(pass, state))
        return false;
    Time due = pass->inventory->results.operations.items[dequeue->operation].due;
    if (!is_only_source(pass, state, add, due) || !may_go_early(pass, state, MAX(dequeue->call, last_peek)))
        return false;
    if (facts_of(pass, add->value)->removals >
        1) /* until that dequeue is due, another may have had the item */
        pass->looked_until = MAX(pass->looked_until, due);
    return true;
}

static bool can_be_empty(const Pass *pass, const State *state, const Move *result) {
    return result->kind == ACCESS_EMPTY && MAX(result->call, latest_call(pass, state)) < add_due(pass, state);
}

static bool take_safe_move(Pass *pass, const State *state) {
    for (size_t i = 0; i < pass->results.list.count; i++)
        if (can_be_empty(pass, state, &pass->results.list.items[i])) {
            explain(pass, state, &pass->results.list.items[i]);
            return true;
        }
    for (size_t i = 0; i < pass->adds.list.count; i++)
        if (is_safe(pass, state, &pass->adds.list.items[i])) {
            enqueue(pass, state, &pass->adds.list.items[i], false);
            return true;
        }
    return false;
}

/* A crashed enqueue is of use only for a result that shows its item, and only if no completed one could go
 * instead. */
static void expand_between_items(Pass *pass, const State *state, Time horizon) {
    if (takes_safe_moves(pass) && take_safe_move(pass, state))
        return;
    for (size_t i = 0; i < pass->adds.list.count; i++)
        if (!yields_to_twin(pass, &pass->adds.list.items[i]))
            enqueue(pass, state, &pass->adds.list.items[i], true);
    for (size_t i = 0; i < pass->results.list.count; i++) {
        const Move *result = &pass->results.list.items[i];
        if (can_be_empty(pass, state, result)) {
            explain(pass, state, result);
        } else if (result->value && !moves_find(&pass->adds, ACCESS_ADD, result->value) &&
                   !yields(pass, state, result)) {
            State *draft = pass_draft(pass, 0, state);
            if (pass_spend_addition(pass, draft, result->value, horizon))
                explain(pass, draft, result);
        }
    }
}

static void expand(Pass *pass, const State *state) {
    Time horizon = MIN(add_due(pass, state), result_due(pass, state));
    pass_list_moves(pass, state, state->head ? 0 : horizon, result_due(pass, state));
    if (state->head)
        expand_with_head(pass, state);
    else
        expand_between_items(pass, state, horizon);
}

/* Gives each step its earliest time, and sorts by that. */
static bool write_order(Pass *pass, const State *state, Order *order) {
    const Access *accesses = pass->inventory->history.accesses.items;
    Order steps = {0};
    ARRAY(uint64_t) times = {0};
    bool ok = pass_follow_trail(pass, state, &steps) && ARRAY_RESIZE(times, steps.count) &&
              ARRAY_RESIZE(*order, steps.count);
    Time added = 0, explained = 0;
    for (Word i = 0; ok && i < steps.count; i++) {
        const Access *access = &accesses[steps.items[i]];
        explained = MAX(explained, access->call);
        added = access->kind == ACCESS_ADD     ? MAX(added, access->call)
                : access->kind == ACCESS_EMPTY ? explained
                                               : added;
        times.items[i] = pair_key(access->kind == ACCESS_ADD ? added : explained, i);
    }
    sort_keys(times.items, ok ? times.count : 0);
    for (size_t i = 0; ok && i < steps.count; i++)
        order->items[i] = steps.items[(Word)times.items[i]];
    ARRAY_FREE(steps);
    ARRAY_FREE(times);
    return ok;
}

const Discipline fifo_queue_discipline = {.expand = expand, .write_order = write_order};
