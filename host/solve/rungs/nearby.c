/* Nearby: under a weaker condition, the ordering search with every operation kept near its real time.
 *
 * Where values repeat and little orders the operations, a wrong result has so many possible repairs that the
 * search strays, and learns nothing. But a real system is seldom far from real time. So each operation may
 * move only so many places beyond its interval. An order within those bounds is valid. If there is none, or
 * none is found soon, that proves nothing, and the search begins again with other bounds. */
#include "solve/ordering/rules.h"

#include <string.h>

enum { FIRST_SLACK = 2, FIRST_WORK_PER_ITEM = 1 << 13, WORK_GROWTH = 4, MOST_TIMES_REFUTED = 2 };

typedef struct {
    Agenda agenda; /* the same items, with the bounds for their times */
    Ordering ordering;
    uint64_t slack, refuted_slack; /* in places; the second is 0 until a search has failed */
    uint64_t work, most_work;      /* for one search */
} NearbyRung;

static bool applies(const Problem *problem, const Options *options) {
    return ordering_rules_for(problem) && !tuned(options, TUNE_NO_NEARBY);
}

/* Times here are places in the order of calls. The k-th item to complete is taken to do so at the call of the
 * k-th that completes. False without memory. */
static bool find_completions(const Agenda *whole, AgendaItem *items) {
    uint64_t *by_completion = malloc((whole->items.count + 1) * sizeof *by_completion);
    if (!by_completion)
        return false;
    size_t count = 0;
    for (Word i = 0; i < whole->items.count; i++)
        if (!item_is_optional(&items[i]))
            by_completion[count++] = pair_key(items[i].ended, i);
    sort_keys(by_completion, count);
    for (Word i = 0, next = 0; i < whole->items.count; i++)
        if (!item_is_optional(&whole->items.items[i]))
            items[(Word)by_completion[next++]].due = i;
    free(by_completion);
    return true;
}

/* No item leaves its busy period, in which every call precedes every completion. */
static bool bound_items(NearbyRung *rung, const Agenda *whole) {
    size_t count = whole->items.count;
    const AgendaItem *given = whole->items.items;
    agenda_free(&rung->agenda);
    rung->agenda = (Agenda){.objects = whole->objects,
                            .object_count = whole->object_count,
                            .has_program_order = whole->has_program_order};
    if (!ARRAY_RESIZE(rung->agenda.items, count))
        return false;
    AgendaItem *items = rung->agenda.items.items;
    for (size_t i = 0; i < count; i++)
        items[i] = given[i];
    if (!find_completions(whole, items))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (Time busy_until = given[first].due; end < count && given[end].call <= busy_until; end++)
            busy_until = MIN(busy_until, given[end].due);
        for (size_t i = first; i < end; i++) {
            items[i].call = (Time)(i - MIN(rung->slack, i - first));
            if (!item_is_optional(&items[i]))
                items[i].due = (Time)MIN(MAX(i, items[i].due) + rung->slack, end - 1);
        }
    }
    return true;
}

static uint64_t widened(uint64_t slack) { return slack + 1 + slack / 4; }

/* The least slack that has an order is the easiest, but one that just lacks an order can be slow to refute.
 * So the few after the last that was refuted take turns, with more work each time round. */
static void choose_slack(NearbyRung *rung, bool is_refuted) {
    if (is_refuted)
        rung->refuted_slack = rung->slack;
    rung->slack = widened(rung->slack);
    if (rung->slack > MOST_TIMES_REFUTED * widened(rung->refuted_slack)) {
        rung->slack = widened(rung->refuted_slack);
        rung->most_work *= WORK_GROWTH;
    }
}

static RungResult search(void *state, SearchTurn *turn) {
    NearbyRung *rung = state;
    if (!rung->slack) {
        rung->slack = FIRST_SLACK;
        rung->most_work = FIRST_WORK_PER_ITEM * turn->agenda->items.count;
    }
    if (!rung->ordering.rules && !bound_items(rung, turn->agenda))
        return result_without_proof(false);
    SearchTurn bounded = *turn;
    bounded.agenda = &rung->agenda;
    RungResult result = ordering_search(&rung->ordering, &bounded);
    turn->work = bounded.work;
    rung->work += bounded.work;
    if (result.outcome == RUNG_VALID || result.outcome == RUNG_EXHAUSTED ||
        (result.outcome == RUNG_GOES_ON && rung->work < rung->most_work))
        return result;
    ordering_close(&rung->ordering);
    rung->ordering = (Ordering){0};
    rung->work = 0;
    choose_slack(rung, result.outcome == RUNG_INVALID);
    return result_without_proof(rung->refuted_slack < turn->agenda->items.count);
}

static void release(void *state) {
    NearbyRung *rung = state;
    ordering_close(&rung->ordering);
    agenda_free(&rung->agenda);
}

const RungMethods nearby_rung = {
    .applies = applies, .state_size = sizeof(NearbyRung), .search = search, .release = release};
