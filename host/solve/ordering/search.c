#include "solve/ordering/search.h"

#include "solve/ordering/rules.h"
#include "solve/ordering/tally.h"

enum { FIRST_MOST_LEARNED = 4000, BYTES_PER_PAIR = 24, LEAST_BYTES_PER_ITEM = 256 };

/* ---- Events ---- */

bool ordering_add_item(Ordering *ordering, Word steps) {
    Word index = (Word)ordering->first_events.count - 1;
    const AgendaItem *item = &ordering->agenda->items.items[index];
    bool ok = true;
    Word per_event = ordering->agenda->objects[item->object].atomic ? steps : 1;
    for (Word step = 0; ok && step < steps; step += per_event)
        ok = ARRAY_PUSH(ordering->events, (OrderEvent){index, item->due, per_event, 0});
    return ok && ARRAY_PUSH(ordering->first_events, (Word)ordering->events.count);
}

/* A period ends with each run of completions, since real time orders nothing within one. This gives each
 * item the period of its call, of its midpoint and of its completion, and returns the last period. Period 0
 * is left for the start. */
static Word find_periods(const Agenda *agenda, uint64_t *moments, EventPlace *places) {
    enum { CALL, MIDPOINT, COMPLETION, KIND_SHIFT = 30 };
    size_t count = 0;
    for (Word i = 0; i < agenda->items.count; i++) {
        const AgendaItem *item = &agenda->items.items[i];
        moments[count++] = pair_key(item->call, (Word)CALL << KIND_SHIFT | i);
        if (item_is_optional(item))
            continue;
        places[i].rank = item->call + (item->due - item->call) / 2;
        moments[count++] = pair_key(places[i].rank, (Word)MIDPOINT << KIND_SHIFT | i);
        moments[count++] = pair_key(item->due, (Word)COMPLETION << KIND_SHIFT | i);
    }
    sort_keys(moments, count);
    Word period = 1;
    bool is_ending = false;
    for (size_t i = 0; i < count; i++) {
        Word kind = (Word)moments[i] >> KIND_SHIFT;
        EventPlace *place = &places[moments[i] & ((1U << KIND_SHIFT) - 1)];
        period += kind == CALL && is_ending;
        is_ending = kind == COMPLETION || (kind == MIDPOINT && is_ending);
        *(kind == CALL       ? &place->periods[EARLIER]
          : kind == MIDPOINT ? &place->period
                             : &place->periods[LATER]) = period;
    }
    return period;
}

/* The first guess has each completed operation at its midpoint, and no crashed one. */
static bool guess_order(Ordering *ordering) {
    size_t items = ordering->agenda->items.count, events = ordering->events.count;
    uint64_t *moments = malloc((3 * items + 1) * sizeof *moments);
    EventPlace *of_items = calloc(items + 1, sizeof *of_items), *places = malloc(events * sizeof *places);
    bool ok = moments && of_items && places && items < 1U << 28;
    if (ok) {
        Word end = find_periods(ordering->agenda, moments, of_items) + 1;
        places[EVENT_OF_START] = (EventPlace){0};
        places[EVENT_OF_END] = (EventPlace){{end, end}, end, 0};
        for (Word event = FIRST_EVENT; event < events; event++) {
            places[event] = of_items[ordering->events.items[event].item];
            if (event_is_optional(ordering, event))
                places[event].period = places[event].periods[LATER] = end + 1;
        }
        ok = event_order_open(&ordering->order, places, (Word)events, end + 2);
    }
    free(moments);
    free(of_items);
    free(places);
    return ok;
}

/* Of two events that must trade places, a crashed one moves, since it may go anywhere. Otherwise it is the
 * one that has drifted further towards the other, which keeps the order near the guess. */
static bool add_edge(Ordering *ordering, Word first, Word second, Word name) {
    EventOrder *order = &ordering->order;
    bool first_moves =
        event_is_optional(ordering, first) ||
        (!event_is_optional(ordering, second) && drift_of(order, first) > -drift_of(order, second));
    return event_order_add(order, first, second, name, first_moves ? EARLIER : LATER);
}

/* An operation's steps keep their order, and so do a process's operations. The guess has them so already. */
bool ordering_start(Ordering *ordering) {
    const Word *firsts = ordering->first_events.items;
    if (!guess_order(ordering) || !ARRAY_RESERVE(ordering->order.edges, ordering->events.count))
        return false;
    for (Word event = FIRST_EVENT; event < ordering->events.count; event++) {
        Word item = ordering->events.items[event].item, follows = ordering->agenda->items.items[item].follows;
        if (event > firsts[item])
            add_edge(ordering, event - 1, event, NONE);
        else if (follows != NONE)
            add_edge(ordering, firsts[follows + 1] - 1, event, NONE);
    }
    return true;
}

static bool open_search(Ordering *ordering, SearchTurn *turn) {
    const Agenda *agenda = turn->agenda;
    bool is_tiny = tuned(turn->options, TUNE_TINY);
    const OrderingRules *rules = ordering_rules_for(agenda->objects);
    *ordering = (Ordering){.agenda = agenda,
                           .rules = rules,
                           .state = calloc(1, rules->state_size),
                           .most_learned = is_tiny ? 0 : FIRST_MOST_LEARNED,
                           .is_hard = is_tiny};
    clauses_open(&ordering->clauses);
    bool ok =
        ordering->state && !ordering->clauses.no_memory && ARRAY_PUSH(ordering->first_events, FIRST_EVENT);
    for (Word event = 0; ok && event < FIRST_EVENT; event++)
        ok = ARRAY_PUSH(ordering->events, (OrderEvent){NONE, 0, 0, 0});
    return ok && turn_hold(turn, LEAST_BYTES_PER_ITEM * agenda->items.count) &&
           rules->open(ordering->state, ordering);
}

void ordering_close(Ordering *ordering) {
    if (ordering->state)
        ordering->rules->close(ordering->state);
    free(ordering->state);
    ARRAY_FREE(ordering->events);
    ARRAY_FREE(ordering->first_events);
    event_order_close(&ordering->order);
    clauses_close(&ordering->clauses);
    index_free(&ordering->pairs);
    ARRAY_FREE(ordering->variables);
    ARRAY_FREE(ordering->pair_of);
    ARRAY_FREE(ordering->options);
    ARRAY_FREE(ordering->clause);
}

static uint64_t bytes_held(const Ordering *ordering) {
    return ordering->events.capacity * (sizeof(OrderEvent) + sizeof(Word)) +
           event_order_bytes(&ordering->order) + clauses_bytes(&ordering->clauses) +
           ordering->pairs.keys.capacity * BYTES_PER_PAIR + ordering->options.capacity * sizeof(Word) +
           ordering->rules->bytes(ordering->state);
}

/* ---- Writing clauses ---- */

/* The literal that says that one event comes before another. */
static Literal literal_of_order(Ordering *ordering, Word first, Word second) {
    Clauses *clauses = &ordering->clauses;
    Word pair = index_add(&ordering->pairs, pair_key(MIN(first, second), MAX(first, second)));
    clauses->work += 8;
    if (!ordering->pairs.failed && pair == ordering->variables.count) {
        Word variable = variable_of(clauses_add_variables(clauses, 1));
        bool ok = ARRAY_PUSH(ordering->variables, variable) &&
                  ARRAY_RESERVE(ordering->order.edges, ordering->events.count + ordering->variables.count);
        while (ok && ordering->pair_of.count < variable)
            ok = ARRAY_PUSH(ordering->pair_of, NONE);
        clauses->no_memory |= !ok || !ARRAY_PUSH(ordering->pair_of, pair);
    }
    clauses->no_memory |= ordering->pairs.failed;
    return clauses->no_memory ? LITERAL_FALSE : 2 * ordering->variables.items[pair] + (first > second);
}

void ordering_allow(Ordering *ordering, Literal literal) {
    assert(ordering->clauses.no_memory || literal_value(&ordering->clauses, literal) <= 0);
    if (literal != LITERAL_FALSE)
        ordering->clauses.no_memory |= !ARRAY_PUSH(ordering->clause, literal);
}

void ordering_allow_order(Ordering *ordering, Word first, Word second) {
    assert(comes_before(&ordering->order, second, first));
    if (must_come_before(&ordering->order, second, first))
        ordering_rely_on(ordering, second);
    else
        ordering_allow(ordering, literal_of_order(ordering, first, second));
}

void ordering_rely_on(Ordering *ordering, Word event) {
    assert(!event_is_optional(ordering, event));
    ordering_rely_until(ordering, ordering->events.items[event].due);
}

void ordering_rely_until(Ordering *ordering, Time time) { ordering->premise = MAX(ordering->premise, time); }

void ordering_require(Ordering *ordering) {
    clauses_require(&ordering->clauses, ordering->clause.items, (Word)ordering->clause.count,
                    ordering->premise);
    ordering->clause.count = ordering->premise = 0;
}

bool ordering_try_dropping(Ordering *ordering, Word event) {
    if (!event_is_optional(ordering, event))
        return false;
    Literal dropped = literal_of_order(ordering, EVENT_OF_END, event);
    if (literal_value(&ordering->clauses, dropped))
        return false;
    clauses_decide(&ordering->clauses, dropped);
    return true;
}

/* ---- Keeping the order in step with the assignment ---- */

/* An edge's name is the place of its literal in the trail, or NONE if it always holds. */
static void remove_undone_edges(Ordering *ordering) {
    EventOrder *order = &ordering->order;
    ordering->ordered = MIN(ordering->ordered, ordering->clauses.kept);
    ordering->clauses.kept = NONE;
    for (Word name; order->edges.count && (name = order->edges.items[order->edges.count - 1].name) != NONE &&
                    name >= ordering->ordered;)
        event_order_remove_last(order);
}

/* The literals of a path that no order can keep are not all true. */
static void refute_path(Ordering *ordering, Literal refused) {
    const EventOrder *order = &ordering->order;
    ordering_allow(ordering, negated(refused));
    for (size_t i = 0; i < order->path.count; i++)
        if (order->path.items[i] != NONE)
            ordering_allow(ordering, negated(ordering->clauses.trail.items[order->path.items[i]]));
    if (order->overdue != NONE)
        ordering_rely_on(ordering, order->overdue);
    clauses_refute(&ordering->clauses, ordering->clause.items, (Word)ordering->clause.count,
                   ordering->premise);
    ordering->clause.count = ordering->premise = 0;
}

/* False after a conflict. */
static bool add_new_edges(Ordering *ordering) {
    for (const Words *trail = &ordering->clauses.trail; ordering->ordered < trail->count;
         ordering->ordered++) {
        Literal literal = trail->items[ordering->ordered];
        Word variable = variable_of(literal);
        if (variable >= ordering->pair_of.count || ordering->pair_of.items[variable] == NONE)
            continue;
        uint64_t pair = ordering->pairs.keys.items[ordering->pair_of.items[variable]];
        Word ends[2] = {(Word)(pair >> 32), (Word)pair};
        if (!add_edge(ordering, ends[literal & 1], ends[~literal & 1], ordering->ordered)) {
            refute_path(ordering, literal);
            return false;
        }
    }
    return true;
}

/* ---- The search ---- */

static bool is_of_item(const Ordering *ordering, Word node) {
    return node >= FIRST_EVENT && node < ordering->events.count;
}

/* Goes back to the first event that moved, and then on until the rules object. True at the end. */
static bool walk(Ordering *ordering, SearchTurn *turn) {
    EventOrder *order = &ordering->order;
    order->work += 2 * (order->walked.count - order->unmoved);
    while (order->walked.count > order->unmoved) {
        Word node = order->walked.items[--order->walked.count];
        if (is_of_item(ordering, node))
            ordering->rules->undo(ordering->state, node);
    }
    for (Word node; (node = event_order_peek(order)) != EVENT_OF_END; event_order_pass(order, node)) {
        order->work += 2;
        if (!is_of_item(ordering, node) || ordering->rules->take(ordering->state, ordering, node))
            continue;
        if (!event_is_optional(ordering, node) && !ordering->agenda->has_program_order)
            turn->stuck = ordering->events.items[node].due;
        return false;
    }
    return true;
}

static bool add_to_path(const Ordering *ordering, Word event, Path *path) {
    const OrderEvent *own = &ordering->events.items[event];
    Word origin = ordering->agenda->items.items[own->item].origin;
    bool ok = true, is_last = event == last_event_of(ordering, event);
    for (Word left = own->steps; ok && left > 0; left--)
        ok = ARRAY_PUSH(*path, (PathStep){origin, own->choice, is_last && left == 1 ? STEP_DONE : STEP_MORE});
    return ok;
}

static RungResult result_of_walk(const Ordering *ordering, bool wants_path) {
    const Words *walked = &ordering->order.walked;
    Path path = {0};
    for (size_t i = 0; wants_path && i < walked->count; i++)
        if (is_of_item(ordering, walked->items[i]) && !add_to_path(ordering, walked->items[i], &path)) {
            ARRAY_FREE(path);
            return result_without_proof(false);
        }
    return result_of_order(path);
}

/* Forgetting undoes every decision, but the order keeps what has been repaired. */
static void forget_if_due(Ordering *ordering) {
    if (ordering->clauses.learned_count <= ordering->most_learned)
        return;
    ordering->most_learned += 1 + ordering->most_learned / 8;
    ordering->is_hard = true;
    clauses_forget(&ordering->clauses);
}

/* This waits until the search has proved hard, since clauses find an earlier time for most failures. */
static void count_if_due(Ordering *ordering) {
    if (ordering->has_counted || !ordering->is_hard)
        return;
    ordering->has_counted = true;
    Tally tally = {0};
    ordering->rules->count(ordering->state, ordering, &tally);
    ordering->order.work += 30 * tally.marks.count;
    Time wrong_by = tally_finish(&tally);
    if (wrong_by != TIME_NEVER)
        clauses_require(&ordering->clauses, &(Literal){LITERAL_FALSE}, 1, wrong_by);
}

static uint64_t collect_work(Ordering *ordering) {
    uint64_t work = 8 + ordering->clauses.work + ordering->order.work;
    ordering->clauses.work = ordering->order.work = 0;
    return work;
}

RungResult ordering_search(Ordering *ordering, SearchTurn *turn) {
    Clauses *clauses = &ordering->clauses;
    if (!ordering->rules && !open_search(ordering, turn))
        return result_without_proof(false);
    do {
        forget_if_due(ordering);
        count_if_due(ordering);
        clauses_propagate(clauses);
        if (clauses->no_memory || !turn_hold(turn, bytes_held(ordering)))
            return result_without_proof(false);
        if (clauses->is_contradictory)
            return result_of_no_order(clauses->premise);
        remove_undone_edges(ordering);
        if (add_new_edges(ordering) && walk(ordering, turn))
            return result_of_walk(ordering, turn->wants_path);
    } while (turn_spend(turn, collect_work(ordering)));
    return result_without_proof(true);
}
