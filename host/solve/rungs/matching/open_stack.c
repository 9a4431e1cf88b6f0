/* A stack whose order is left open until a result needs it. It is only for beams, since it keeps no set of
 * alternatives. With many clients or crashes it finds an order far sooner than stack.c, which tries each
 * order of the pushes.
 *
 * A push is done when it is due, and may be moved earlier afterwards. So the contents are a list of the
 * items, each with the latest time at which it can have been pushed, the latest first. A result may show any
 * item, if each one above it in the list was called before that time, and has not been peeked at: those
 * pushes are then moved to just before that item's. Any other item above it needs a crashed pop. A result may
 * also show an item that is pushed just before it.
 *
 * Every step that shows an item notes that item's push in the trail, so the witness can repeat the moves. */
#include "solve/rungs/matching/pass.h"

/* Items this far down the list are not considered. */
enum { MOST_ABOVE = 128 };

typedef struct {
    Word push; /* an access */
    bool was_seen;
    Time latest;
} Item;

/* A list is 0 if it is empty, and otherwise one more than the number of its first item and its rest. */
static Word prepend(Pass *pass, Item item, Word list) {
    enum { WORK_PER_ITEM = 24 };
    Word number = index_add(&pass->pairs, pair_key(2 * item.push + item.was_seen, item.latest));
    list = index_add(&pass->pairs, pair_key(number, list)) + 1;
    pass->work += WORK_PER_ITEM;
    pass->no_memory |= pass->pairs.failed;
    return pass->pairs.failed ? 0 : list;
}

static Item take_first(Pass *pass, Word *list) {
    uint64_t cell = pass->pairs.keys.items[*list - 1], item = pass->pairs.keys.items[cell >> 32];
    *list = (Word)cell;
    pass->work++;
    return (Item){(Word)(item >> 33), item >> 32 & 1, (Time)item};
}

static const Access *push_of(const Pass *pass, Item item) {
    return &pass->inventory->history.accesses.items[item.push];
}

static bool can_go_under(const Pass *pass, Item item, Time latest) {
    return !item.was_seen && push_of(pass, item)->call < latest;
}

static void note_item(Pass *pass, const State *state, Item item) {
    if (pass->plan.records_trail && !pass->no_memory)
        pass->trail.items[state->trail].before = item.push;
}

static bool pop_by_crash(Pass *pass, State *draft, Item item, Time horizon) {
    if (pass_keeps_item(pass, push_of(pass, item)->value, horizon, true) ||
        !pass_spend_removal(pass, draft, 0, horizon))
        return false;
    note_item(pass, draft, item);
    return true;
}

/* Offers a draft after a result has shown an item that lies on the draft's contents. */
static void offer_shown(Pass *pass, State *draft, const Move *result, Item item) {
    pass_take(pass, draft, result);
    note_item(pass, draft, item);
    if (result->kind == ACCESS_PEEK)
        draft->contents = prepend(pass, (Item){item.push, true, item.latest}, draft->contents);
    pass_offer(pass, draft);
}

/* `above` has the `count` items above the one that is shown, and `under` the rest. False if there are too few
 * crashed pops. */
static bool show_held(Pass *pass, const State *state, const Move *result, const Item *above, size_t count,
                      Word under, Time horizon) {
    Item item = above[count];
    State *draft = pass_draft(pass, 1, state);
    for (size_t i = 0; i < count; i++)
        if (!can_go_under(pass, above[i], item.latest) && !pop_by_crash(pass, draft, above[i], horizon))
            return false;
    for (size_t i = count; i-- > 0;)
        if (can_go_under(pass, above[i], item.latest))
            under = prepend(pass, (Item){above[i].push, false, item.latest}, under);
    draft->contents = under;
    offer_shown(pass, draft, result, item);
    return true;
}

/* Tries each copy of the result's item, unless a higher one was called later: it is better to be left with
 * the lower one. Returns whether one needed no crashed pop. */
static bool show_any_held(Pass *pass, const State *state, const Move *result, Time horizon) {
    Item items[MOST_ABOVE];
    Time latest_call = 0, latest_copy = 0;
    bool is_free = false, has_copy = false;
    Word list = state->contents;
    for (size_t count = 0; list && count < MOST_ABOVE; count++) {
        Item item = items[count] = take_first(pass, &list);
        const Access *push = push_of(pass, item);
        if (latest_call > item.latest && !pass_may_spend_removal(pass, state, horizon))
            break;
        if (push->value == result->value && (!has_copy || push->call > latest_copy)) {
            if (!show_held(pass, state, result, items, count, list, horizon))
                break;
            is_free |= latest_call < item.latest;
            has_copy = true;
            latest_copy = push->call;
        }
        latest_call = item.was_seen ? TIME_NEVER : MAX(latest_call, push->call);
    }
    return is_free;
}

/* The item is pushed just before the result: by a crashed push if `push` is NULL. */
static void show_new(Pass *pass, const State *state, const Move *result, const Move *push, Time horizon) {
    Word access = push ? push->access : pass_next_crashed_addition(pass, state, result->value, horizon);
    State *draft = pass_draft(pass, 1, state);
    if (push)
        pass_take(pass, draft, push);
    if (push || pass_spend_addition(pass, draft, result->value, horizon))
        offer_shown(pass, draft, result, (Item){access, false, horizon});
}

static bool show_nothing(Pass *pass, const State *state, const Move *result, Time horizon) {
    State *draft = pass_draft(pass, 1, state);
    while (draft->contents)
        if (!pop_by_crash(pass, draft, take_first(pass, &draft->contents), horizon))
            return false;
    pass_take(pass, draft, result);
    pass_offer(pass, draft);
    return !state->contents;
}

/* Offers the states after a result. Returns whether one needed no crashed operation. */
static bool explain(Pass *pass, const State *state, const Move *result, Time horizon) {
    if (result->kind == ACCESS_EMPTY)
        return show_nothing(pass, state, result, horizon);
    if (result->kind == ACCESS_REMOVE && pass_keeps_item(pass, result->value, horizon, false))
        return false;
    const Move *push = moves_find(&pass->adds, ACCESS_ADD, result->value);
    if (push)
        show_new(pass, state, result, push, horizon);
    bool is_free = show_any_held(pass, state, result, horizon);
    if (!push && !is_free)
        show_new(pass, state, result, NULL, horizon);
    return is_free || push;
}

/* Returns whether a result of a value that is added only once needed no crashed operation. Nothing else need
 * be tried after it. */
static bool explain_ready_results(Pass *pass, const State *state, Time horizon) {
    for (size_t i = 0; i < pass->results.list.count; i++) {
        const Move *result = &pass->results.list.items[i];
        if (*need_not_wait(pass, result) || yields_to_twin(pass, result))
            continue;
        *need_not_wait(pass, result) = explain(pass, state, result, horizon);
        if (*need_not_wait(pass, result) && result->kind != ACCESS_PEEK &&
            facts_of(pass, result->value)->adds <= 1)
            return true;
    }
    return false;
}

/* As in a priority queue, a result may wait while pushes fall due. */
static void expand(Pass *pass, const State *state) {
    State *waiting = pass_draft(pass, 0, state);
    words_fill(&pass->marks, pass->marks.count, false);
    for (;;) {
        Time horizon = MIN(add_due(pass, waiting), result_due(pass, waiting));
        pass_list_moves(pass, waiting, horizon, horizon);
        if (explain_ready_results(pass, waiting, horizon) || horizon == result_due(pass, waiting))
            return;
        const Move *push = &pass->adds.list.items[0];
        pass_take(pass, waiting, push);
        waiting->contents = prepend(pass, (Item){push->access, false, horizon}, waiting->contents);
    }
}

/* ---- The witness ---- */

/* The order so far, as a list of accesses that is linked both ways, and the pushes of the items inside, in
 * that order. */
typedef struct {
    Words earlier, later; /* by access, and then for both ends of the list */
    Words held;
} Reordering;

static void link_before(Reordering *order, Word access, Word next) {
    Word previous = order->earlier.items[next];
    order->earlier.items[access] = previous;
    order->later.items[access] = next;
    order->later.items[previous] = order->earlier.items[next] = access;
}

static void bring_to_top(Reordering *order, Word push) {
    Word *held = order->held.items;
    size_t place = order->held.count - 1;
    while (held[place] != push)
        place--;
    for (; place + 1 < order->held.count; place++) {
        Word moved = held[place] = held[place + 1];
        order->later.items[order->earlier.items[moved]] = order->later.items[moved];
        order->earlier.items[order->later.items[moved]] = order->earlier.items[moved];
        link_before(order, moved, push);
    }
    held[place] = push;
}

static bool write_order(Pass *pass, const State *state, Order *order) {
    const ContainerHistory *history = &pass->inventory->history;
    Word end = (Word)history->accesses.count;
    Reordering reordering = {0};
    Words shown = {0}; /* by access: the push that it noted */
    bool ok = pass_follow_trail(pass, state, order) && words_fill(&reordering.earlier, end + 1, end) &&
              words_fill(&reordering.later, end + 1, end) && words_fill(&reordering.held, end, NONE) &&
              words_fill(&shown, end, NONE);
    reordering.held.count = 0;
    for (Word step = state->trail; ok && step != NONE; step = pass->trail.items[step].previous)
        shown.items[pass->trail.items[step].access] = pass->trail.items[step].before;
    for (size_t i = 0; ok && i < order->count; i++) {
        Word access = order->items[i], kind = history->accesses.items[access].kind;
        link_before(&reordering, access, end);
        if (kind == ACCESS_ADD)
            reordering.held.items[reordering.held.count++] = access;
        else if (kind != ACCESS_EMPTY)
            bring_to_top(&reordering, shown.items[access]);
        reordering.held.count -= kind == ACCESS_REMOVE;
    }
    for (Word i = 0, access = end; ok && i < order->count; i++)
        order->items[i] = access = reordering.later.items[access];
    ARRAY_FREE(reordering.earlier);
    ARRAY_FREE(reordering.later);
    ARRAY_FREE(reordering.held);
    ARRAY_FREE(shown);
    return ok;
}

const Discipline open_stack_discipline = {
    .expand = expand, .write_order = write_order, .adds_late = true, .only_guesses = true};
