/* Nobody can tell beforehand whether a problem is valid, and most rungs can prove only one of the two. So the
 * rungs take turns, and each tries harder at each of its turns.
 *
 * A rung is charged for the work of its jobs, and the turn goes to the rung whose charge times its weight is
 * least. That divides the work among the rungs in fixed shares, so no rung can starve the one that suits the
 * problem. A handicap is a charge for work not done, which holds a rung back. */
#include "solve/shares.h"

/* A rung's work allowance is the greater of these two multiples: of its share beside the rung that sets the
 * pace, and of its own charge. The second keeps abandoned turns from costing more than the one that ends. */
enum { ALLOWANCE_PER_SHARE = 4, ALLOWANCE_PER_CHARGE = 2 };
/* A search on the host loses nothing by a pause, so its turns are short. The first is enough for a problem
 * that needs little backtracking, and each later one adds a part of its charge. */
enum { FIRST_SEARCH_WORK = 1 << 12, FIRST_SEARCH_WORK_PER_ITEM = 1 << 9, CHARGE_PER_SEARCH_TURN = 2 };

enum { LONGEST_DELAY = 1 << 20 }; /* of a local rung, whose turns are short however long the problem is */

/* ---- Which rungs are open ---- */

/* Whether more completed operations are open at once than the sweep has slots. */
static bool has_too_many_open(const Problem *problem) {
    Time dues[MOST_SLOTS];
    size_t count = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        if (entry->kind != ENTRY_LIVE)
            continue;
        for (size_t left = count == MOST_SLOTS ? count : 0; left > 0; left--)
            if (dues[left - 1] < entry->call)
                dues[left - 1] = dues[--count];
        if (count == MOST_SLOTS)
            return true;
        dues[count++] = entry->due;
    }
    return false;
}

/* In real time, the limit on open operations holds for every rung, unless the model lifts it. */
static bool may_search_on_host(const Ladder *ladder) {
    const Options *options = ladder->context.options;
    if (only_sweeps(options))
        return false;
    if (ladder->context.problem->has_processes)
        return ladder->search->program != NULL;
    return ladder->search->is_weak || ladder->context.problem->allows_any_open ||
           !has_too_many_open(ladder->context.problem);
}

/* The least handicap is enough to lose against every rung that has yet to have a turn. */
static void handicap_late_starters(Ladder *ladder) {
    for (size_t i = 1; i < rung_count; i++)
        if (rung_has_trait(i, RUNG_STARTS_LATE) && ladder->rungs[i - 1].is_open)
            ladder->rungs[i].charge = 1;
}

void shares_open_rungs(Ladder *ladder) {
    const LadderSearch *search = ladder->search;
    const Options *options = ladder->context.options;
    const Problem *first_object = search->program ? search->program->objects.items : &search->problem;
    bool searches = may_search_on_host(ladder), sweeps = !tuned(options, TUNE_NO_SWEEPS);
    for (size_t i = 0; i < rung_count; i++)
        if (search->is_weak || !rung_has_trait(i, RUNG_WEAK_ONLY))
            ladder->rungs[i].is_open =
                rung_is_search(i) ? searches && rung_table[i].methods->applies(first_object, options)
                                  : sweeps && rung_table[i].methods->applies(&search->problem, options);
    ladder->met_limit = !sweeps;
    handicap_late_starters(ladder);
}

void shares_close_sweeps(Ladder *ladder) {
    ladder->met_limit = true;
    for (size_t i = 0; i < rung_count; i++)
        ladder->rungs[i].is_open &= rung_is_search(i);
}

/* ---- Turns ---- */

static bool is_waiting(const Rung *rung) { return rung->is_open && !rung->is_running; }

static uint64_t weighted_charge(const Ladder *ladder, size_t rung) {
    return ladder->rungs[rung].charge * rung_table[rung].weight;
}

size_t shares_next_rung(const Ladder *ladder) {
    size_t next = rung_count;
    for (size_t i = 0; i < rung_count; i++)
        if (is_waiting(&ladder->rungs[i]) &&
            (next == rung_count || weighted_charge(ladder, i) < weighted_charge(ladder, next)))
            next = i;
    assert(next < rung_count);
    return next;
}

/* A rung that is not complete is not worth going on with once memory has exhausted all those that are. */
bool shares_has_nothing_left(const Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        if (ladder->rungs[i].is_open && (ladder->met_limit || rung_has_trait(i, RUNG_COMPLETE)))
            return false;
    return true;
}

bool shares_has_open_search(const Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        if (ladder->rungs[i].is_open && rung_is_search(i))
            return true;
    return false;
}

bool shares_is_last_complete_sweep(const Ladder *ladder, size_t rung) {
    for (size_t i = 0; i < rung_count; i++)
        if (i != rung && ladder->rungs[i].is_open && rung_has_trait(i, RUNG_COMPLETE) && !rung_is_search(i))
            return false;
    return rung_has_trait(rung, RUNG_COMPLETE);
}

uint64_t shares_work_allowance(const Ladder *ladder, size_t rung) {
    uint64_t allowance = ALLOWANCE_PER_CHARGE * ladder->rungs[rung].charge;
    uint32_t weight = rung_table[rung].weight;
    for (size_t i = 0; i < rung_count && weight != WEIGHT_GOES_FIRST; i++)
        if (rung_has_trait(i, RUNG_SETS_PACE))
            allowance = MAX(allowance, ALLOWANCE_PER_SHARE * weighted_charge(ladder, i) / weight);
    return allowance;
}

/* Under --tune tiny a search pauses at once, so that small problems test its going on. */
uint64_t shares_search_allowance(const Ladder *ladder, size_t rung) {
    uint64_t first = FIRST_SEARCH_WORK + FIRST_SEARCH_WORK_PER_ITEM * ladder->agenda.items.count;
    return MAX(tuned(ladder->context.options, TUNE_TINY) ? 1 : first,
               ladder->rungs[rung].charge / CHARGE_PER_SEARCH_TURN);
}

/* Charges each local rung that has not begun for a turn of this much work. */
static void delay_local_rungs(Ladder *ladder, uint64_t work) {
    for (size_t i = 0; i < rung_count; i++)
        if (rung_has_trait(i, RUNG_LOCAL) && ladder->rungs[i].charge == 0)
            ladder->rungs[i].charge = MIN(work, (uint64_t)LONGEST_DELAY);
}

/* Holds the other rungs back until the local ones have had their share beside so much usual work. */
static void advance_local_rungs(Ladder *ladder, uint64_t lead) {
    for (size_t i = 0; i < rung_count; i++)
        if (!rung_has_trait(i, RUNG_LOCAL) && rung_table[i].weight != WEIGHT_GOES_FIRST)
            ladder->rungs[i].charge = WEIGHT_USUAL * lead / rung_table[i].weight;
}

/* After a turn of so much work that proved nothing. --tune tiny goes without these handicaps, so that small
 * problems reach every rung. */
void shares_handicap_after_failure(Ladder *ladder, size_t rung, uint64_t work) {
    if (tuned(ladder->context.options, TUNE_TINY))
        return;
    if (rung_has_trait(rung, RUNG_DELAYS_LOCAL))
        delay_local_rungs(ladder, work);
    if (rung_has_trait(rung, RUNG_HANDS_OVER_TO_LOCAL))
        advance_local_rungs(ladder, ladder->rungs[rung].charge);
}

size_t ladder_count_running(const Ladder *ladder) {
    size_t count = 0;
    for (size_t i = 0; i < rung_count; i++)
        count += ladder->rungs[i].is_running;
    return count;
}

size_t ladder_count_waiting(const Ladder *ladder) {
    size_t count = 0;
    for (size_t i = 0; i < rung_count; i++)
        count += is_waiting(&ladder->rungs[i]);
    return count;
}

/* When a ladder begins to record paths, no turn that records none may be under way. */
bool ladder_allows_overlap(const Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        if (ladder->rungs[i].is_open && rung_table[i].weight == WEIGHT_GOES_FIRST)
            return false;
    return ladder->records_path == ladder->search->wants_path;
}
