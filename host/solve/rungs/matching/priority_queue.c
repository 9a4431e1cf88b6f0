/* A priority queue or an unordered queue, whose state is how many of each item it holds: a Tally.
 *
 * An item can only be in the way until a result shows it. So a move explains one result, and all else happens
 * as late as it can:
 *
 *   - A completed addition is done when it is due, or just before a result that finds no other copy of its
 * item.
 *   - A crashed addition is spent only then too, and only if no completed one could go instead.
 *   - A crashed removal is spent just before a result that needs the queue empty, or in a priority queue the
 * lesser items gone.
 *
 * A result may wait for more operations to be called, while additions fall due. Waiting is of no use to one
 * that is possible already without a crashed operation, unless it would use up an addition while another of
 * its item is due sooner.
 *
 * A crashed removal is counted under the item that it took, so the contents follow from what is done and
 * spent. A state that has spent less may hold other items, but it can add or remove those when they matter.
 */
#include "solve/rungs/matching/pass.h"

static void change_count(Pass *pass, State *state, Word item, Word amount) {
    state->contents = tally_add(&pass->tallies, state->contents, item, amount);
}

static void add(Pass *pass, State *state, const Move *move) {
    pass_take(pass, state, move);
    change_count(pass, state, move->value, 1);
}

/* The least item if it must leave before this result, and otherwise NONE. */
static Word item_in_the_way(Pass *pass, const State *state, const Move *result) {
    bool is_ordered = pass->discipline == &priority_queue_discipline;
    if (result->value && !is_ordered)
        return NONE;
    Word least = tally_least_key(&pass->tallies, state->contents);
    return !result->value || least < result->value ? least : NONE;
}

static bool lacks_item(Pass *pass, const State *state, const Move *result) {
    return result->value && !tally_count(&pass->tallies, state->contents, result->value);
}

static bool is_peeked_now(const Pass *pass, Word item) {
    return moves_find(&pass->results, ACCESS_PEEK, item);
}

/* Whether no addition of the same item that is not done is due sooner, even one that has yet to be called. */
static bool is_most_urgent(const Pass *pass, const State *state, const Move *addition) {
    return schedule_is_next_of_value(&pass->inventory->adds, add_position(pass, state), addition->operation);
}

/* Offers the state after a result, if it is possible. Returns whether waiting could lead to none that is
 * better. */
static bool explain(Pass *pass, const State *state, const Move *result, Time horizon) {
    if (result->kind == ACCESS_REMOVE && pass_keeps_item(pass, result->value, horizon, false))
        return false;
    State *draft = pass_draft(pass, 1, state);
    for (Word item; (item = item_in_the_way(pass, draft, result)) != NONE;
         change_count(pass, draft, item, -1U))
        if (!pass_spend_removal(pass, draft, item, horizon) || pass_keeps_item(pass, item, horizon, true))
            return false;
    bool is_best = true;
    Word change = result->kind == ACCESS_REMOVE ? -1U : 0;
    if (lacks_item(pass, draft, result)) {
        const Move *completed = moves_find(&pass->adds, ACCESS_ADD, result->value);
        is_best = completed && is_most_urgent(pass, draft, completed);
        if (completed)
            pass_take(pass, draft, completed);
        else if (!pass_spend_addition(pass, draft, result->value, horizon))
            return false;
        change++;
    }
    if (change)
        change_count(pass, draft, result->value, change);
    pass_take(pass, draft, result);
    pass_offer(pass, draft);
    return is_best && draft->cost == state->cost;
}

/* Whether a result is possible without a crashed operation, and no order is lost by explaining it first. A
 * removal can change places with any other of its item that is due later, and so can an addition. */
static bool is_safe(Pass *pass, const State *state, const Move *result, Time horizon) {
    const Inventory *inventory = pass->inventory;
    const ValueFacts *facts = facts_of(pass, result->value);
    if (result->kind == ACCESS_REMOVE) {
        bool is_next = facts->removals == 1 ||
                       (!facts->is_drained &&
                        schedule_is_next_of_value(&inventory->results, state->positions, result->operation));
        if (!is_next || facts->last_peek > horizon || is_peeked_now(pass, result->value))
            return false;
    }
    if (lacks_item(pass, state, result)) {
        const Move *completed = moves_find(&pass->adds, ACCESS_ADD, result->value);
        if (!completed || result->kind == ACCESS_PEEK || !is_most_urgent(pass, state, completed))
            return false;
    }
    return item_in_the_way(pass, state, result) == NONE;
}

static bool take_safe_move(Pass *pass, const State *state, Time horizon) {
    for (size_t i = 0; takes_safe_moves(pass) && i < pass->results.list.count; i++)
        if (is_safe(pass, state, &pass->results.list.items[i], horizon))
            return explain(pass, state, &pass->results.list.items[i], horizon);
    return false;
}

static void expand(Pass *pass, const State *state) {
    State *waiting = pass_draft(pass, 0, state);
    words_fill(&pass->marks, pass->marks.count, false);
    for (;; add(pass, waiting, &pass->adds.list.items[0])) {
        Time horizon = MIN(add_due(pass, waiting), result_due(pass, waiting));
        pass_list_moves(pass, waiting, horizon, horizon);
        if (take_safe_move(pass, waiting, horizon))
            return;
        for (size_t i = 0; i < pass->results.list.count; i++) {
            const Move *result = &pass->results.list.items[i];
            if (!*need_not_wait(pass, result) && !yields_to_twin(pass, result))
                *need_not_wait(pass, result) = explain(pass, waiting, result, horizon);
        }
        if (horizon == result_due(pass, waiting))
            return;
    }
}

static void refund(Pass *pass, State *state, Word key, Word count) {
    Word item = key / 2;
    change_count(pass, state, item, key == spent_removal(item) ? count : -count);
}

const Discipline priority_queue_discipline = {
    .expand = expand, .refund = refund, .write_order = pass_follow_trail, .adds_late = true};
const Discipline unordered_queue_discipline = {
    .expand = expand, .refund = refund, .write_order = pass_follow_trail, .adds_late = true};
