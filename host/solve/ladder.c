/* Nobody can tell beforehand whether a problem is valid, and most rungs can prove only one of the two. So the
 * rungs take turns, and each tries harder at each of its turns.
 *
 * A rung is charged for the work of its jobs, and the turn goes to the rung whose charge times its weight is
 * least. That divides the work among the rungs in fixed shares, so no rung can starve the one that suits the
 * problem. A handicap is a charge for work not done, which holds a rung back.
 *
 * This file names no rung. All that it knows of each is its row in rungs/table.c. */
#include "solve/ladder.h"

/* A rung's work allowance is the greater of these two multiples: of its share beside the rung that sets the
 * pace, and of its own charge. The second keeps abandoned turns from costing more than the one that ends. */
enum { ALLOWANCE_PER_SHARE = 4, ALLOWANCE_PER_CHARGE = 2 };
/* A search on the host loses nothing by a pause, so its turns are short. The first is enough for a problem
 * that needs little backtracking, and each later one adds a part of its charge. */
enum { FIRST_SEARCH_WORK = 1 << 12, FIRST_SEARCH_WORK_PER_ITEM = 1 << 9, CHARGE_PER_SEARCH_TURN = 2 };

enum { LONGEST_DELAY = 1 << 20 }; /* of a local rung, whose turns are short however long the problem is */

static bool has_trait(size_t rung, RungTrait trait) { return rung_table[rung].traits & trait; }
static bool is_search(size_t rung) { return rung_table[rung].methods->search != NULL; }

/* ---- Scheduling ---- */

static bool is_waiting(const Rung *rung) { return rung->is_open && !rung->is_running; }

static uint64_t weighted_charge(const Ladder *ladder, size_t rung) {
    return ladder->rungs[rung].charge * rung_table[rung].weight;
}

static size_t next_rung(const Ladder *ladder) {
    size_t next = rung_count;
    for (size_t i = 0; i < rung_count; i++)
        if (is_waiting(&ladder->rungs[i]) &&
            (next == rung_count || weighted_charge(ladder, i) < weighted_charge(ladder, next)))
            next = i;
    assert(next < rung_count);
    return next;
}

/* A rung that is not complete is not worth going on with once memory has exhausted all those that are. */
static bool has_nothing_left(const Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        if (ladder->rungs[i].is_open && (ladder->met_limit || has_trait(i, RUNG_COMPLETE)))
            return false;
    return true;
}

static bool has_open_search(const Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        if (ladder->rungs[i].is_open && is_search(i))
            return true;
    return false;
}

static bool is_last_complete_sweep(const Ladder *ladder, size_t rung) {
    for (size_t i = 0; i < rung_count; i++)
        if (i != rung && ladder->rungs[i].is_open && has_trait(i, RUNG_COMPLETE) && !is_search(i))
            return false;
    return has_trait(rung, RUNG_COMPLETE);
}

static uint64_t work_allowance(const Ladder *ladder, size_t rung) {
    uint64_t allowance = ALLOWANCE_PER_CHARGE * ladder->rungs[rung].charge;
    uint32_t weight = rung_table[rung].weight;
    for (size_t i = 0; i < rung_count && weight != WEIGHT_GOES_FIRST; i++)
        if (has_trait(i, RUNG_SETS_PACE))
            allowance = MAX(allowance, ALLOWANCE_PER_SHARE * weighted_charge(ladder, i) / weight);
    return allowance;
}

/* Under --tune tiny a search pauses at once, so that small problems test its going on. */
static uint64_t search_allowance(const Ladder *ladder, size_t rung) {
    uint64_t first = FIRST_SEARCH_WORK + FIRST_SEARCH_WORK_PER_ITEM * ladder->agenda.items.count;
    return MAX(tuned(ladder->context.options, TUNE_TINY) ? 1 : first,
               ladder->rungs[rung].charge / CHARGE_PER_SEARCH_TURN);
}

/* The least handicap is enough to lose against every rung that has yet to have a turn. */
static void handicap_late_starters(Ladder *ladder) {
    for (size_t i = 1; i < rung_count; i++)
        if (has_trait(i, RUNG_STARTS_LATE) && ladder->rungs[i - 1].is_open)
            ladder->rungs[i].charge = 1;
}

/* Charges each local rung that has not begun for a turn of this much work. */
static void delay_local_rungs(Ladder *ladder, uint64_t work) {
    for (size_t i = 0; i < rung_count; i++)
        if (has_trait(i, RUNG_LOCAL) && ladder->rungs[i].charge == 0)
            ladder->rungs[i].charge = MIN(work, (uint64_t)LONGEST_DELAY);
}

/* Holds the other rungs back until the local ones have had their share beside so much usual work. */
static void advance_local_rungs(Ladder *ladder, uint64_t lead) {
    for (size_t i = 0; i < rung_count; i++)
        if (!has_trait(i, RUNG_LOCAL) && rung_table[i].weight != WEIGHT_GOES_FIRST)
            ladder->rungs[i].charge = WEIGHT_USUAL * lead / rung_table[i].weight;
}

/* After a turn of so much work that proved nothing. --tune tiny goes without these handicaps, so that small
 * problems reach every rung. */
static void handicap_after_failure(Ladder *ladder, size_t rung, uint64_t work) {
    if (tuned(ladder->context.options, TUNE_TINY))
        return;
    if (has_trait(rung, RUNG_DELAYS_LOCAL))
        delay_local_rungs(ladder, work);
    if (has_trait(rung, RUNG_HANDS_OVER_TO_LOCAL))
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

/* ---- Deciding ---- */

static void decide_unknown(Ladder *ladder, Reason reason) {
    ladder->search->decision =
        (Decision){.verdict = LINSWEEP_UNKNOWN, .time = ladder->context.stuck, .reason = reason};
    ladder->is_decided = true;
}

/* The time by which all that is open at `time` has returned. */
static Time end_of_open_operations(const Problem *problem, Time time) {
    Time end = time;
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call <= time; i++)
        if (problem->entries.items[i].kind == ENTRY_LIVE)
            end = MAX(end, problem->entries.items[i].due);
    return end;
}

Time failing_time(const Problem *problem, Time wrong_by) {
    if (problem->last_foreseen)
        return problem->last_foreseen(problem, wrong_by);
    return problem->looks_ahead ? end_of_open_operations(problem, wrong_by) : wrong_by;
}

static void decide_invalid(Ladder *ladder, const RungResult *result) {
    Time time = failing_time(ladder->context.problem, result->wrong_by);
    ladder->search->decision =
        (Decision){.verdict = ladder->is_known_valid ? LINSWEEP_ERROR : LINSWEEP_INVALID,
                   .time = time,
                   .method = result->method};
    ladder->is_decided = true;
}

/* Only the lane kernel can record a path. If one is wanted and a faster kernel has found the verdict, the
 * turns go on with recording until a rung passes again. */
static void decide_valid(Ladder *ladder, size_t rung, RungResult *result) {
    LadderSearch *search = ladder->search;
    if (!ladder->is_known_valid)
        search->decision =
            (Decision){.verdict = LINSWEEP_VALID, .time = TIME_NEVER, .method = result->method};
    if (search->wants_path && !ladder->records_path && !is_search(rung)) {
        assert(ladder_count_running(ladder) == 0);
        ladder->is_known_valid = ladder->records_path = true;
        return;
    }
    search->path = result->path;
    result->path = (Path){0};
    ladder->is_decided = true;
}

/* No sweep can get further, so only the searches on the host are left. */
static void close_sweeps(Ladder *ladder) {
    ladder->met_limit = true;
    for (size_t i = 0; i < rung_count; i++)
        ladder->rungs[i].is_open &= is_search(i);
}

/* ---- Turns ---- */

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

/* In real time, the limit on open operations holds for every rung. */
static bool may_search_on_host(const Ladder *ladder) {
    const Options *options = ladder->context.options;
    if (only_sweeps(options))
        return false;
    if (ladder->context.problem->has_processes)
        return ladder->search->program != NULL;
    return ladder->search->is_weak || !has_too_many_open(ladder->context.problem);
}

static void open_rungs(Ladder *ladder) {
    const LadderSearch *search = ladder->search;
    const Options *options = ladder->context.options;
    const Problem *first_object = search->program ? search->program->objects.items : &search->problem;
    bool searches = may_search_on_host(ladder), sweeps = !tuned(options, TUNE_NO_SWEEPS);
    for (size_t i = 0; i < rung_count; i++)
        if (search->is_weak || !has_trait(i, RUNG_WEAK_ONLY))
            ladder->rungs[i].is_open =
                is_search(i) ? searches && rung_table[i].methods->applies(first_object, options)
                             : sweeps && rung_table[i].methods->applies(&search->problem, options);
    ladder->met_limit = !sweeps;
}

void ladder_open(Ladder *ladder, LadderSearch *search, Resources *resources, bool recording_is_cheap) {
    const Problem *problem = &search->problem;
    const Options *options = resources->options;
    bool may_use_lanes = !tuned(options, TUNE_GROUP) && !tuned(options, TUNE_WIDE);
    *ladder = (Ladder){.search = search,
                       .context = {.problem = problem, .options = options, .stuck = TIME_NEVER},
                       .memory = &resources->memory,
                       .records_path = search->wants_path && recording_is_cheap && may_use_lanes};
    open_rungs(ladder);
    handicap_late_starters(ladder);
    if (problem->beyond_limit || problem->start.count > MOST_STATE_WORDS)
        decide_unknown(ladder, REASON_LIMIT);
}

static void release_rung(Ladder *ladder, size_t index) {
    Rung *rung = &ladder->rungs[index];
    if (rung->state && rung_table[index].methods->release)
        rung_table[index].methods->release(rung->state);
    free(rung->state);
    rung->state = NULL;
    if (rung->held)
        memory_hold(ladder->memory, &rung->held, 0);
}

void ladder_close(Ladder *ladder) {
    for (size_t i = 0; i < rung_count; i++)
        release_rung(ladder, i);
    agenda_free(&ladder->agenda);
    stream_release(&ladder->context.stream);
}

static RungTurn terms_of(Ladder *ladder, const LadderTurn *turn) {
    return (RungTurn){.context = &ladder->context,
                      .budget = turn->budget,
                      .records_path = ladder->records_path,
                      .work_allowance = work_allowance(ladder, turn->rung),
                      .has_searches = has_open_search(ladder),
                      .is_last_resort = is_last_complete_sweep(ladder, turn->rung)};
}

/* The next two are false without memory. */
static bool start_search(Ladder *ladder, LadderTurn *turn) {
    const LadderSearch *search = ladder->search;
    if (!ladder->agenda.objects && !agenda_fill(&ladder->agenda, &search->problem, search->program))
        return false;
    turn->is_search = true;
    turn->search = (SearchTurn){.agenda = &ladder->agenda,
                                .options = ladder->context.options,
                                .wants_path = search->wants_path,
                                .stuck = ladder->context.stuck,
                                .allowance = search_allowance(ladder, turn->rung),
                                .memory = ladder->memory,
                                .held = &ladder->rungs[turn->rung].held};
    return true;
}

static bool start_rung(Ladder *ladder, LadderTurn *turn, Jobs *jobs) {
    const RungMethods *methods = rung_table[turn->rung].methods;
    Rung *rung = &ladder->rungs[turn->rung];
    if (!rung->state)
        rung->state = calloc(1, methods->state_size);
    RungTurn terms = terms_of(ladder, turn);
    rung->is_running = rung->state && (methods->search ? start_search(ladder, turn)
                                                       : methods->begin_turn(rung->state, &terms, jobs));
    return rung->is_running;
}

LadderTurn ladder_begin_turn(Ladder *ladder, TimeBudget *budget, Jobs *jobs) {
    assert(!ladder->is_decided);
    LadderTurn turn = {.budget = budget, .first_job = jobs->count};
    double began = clock_seconds();
    if (!budget_is_open(budget)) {
        decide_unknown(ladder, REASON_TIMEOUT);
    } else if (has_nothing_left(ladder)) {
        decide_unknown(ladder, ladder->met_limit ? REASON_LIMIT : REASON_MEMORY);
    } else {
        turn.rung = next_rung(ladder);
        if (!start_rung(ladder, &turn, jobs)) {
            decide_unknown(ladder, REASON_MEMORY);
            jobs->count = turn.first_job;
        }
    }
    turn.job_count = jobs->count - turn.first_job;
    budget->spent += clock_seconds() - began;
    return turn;
}

/* Returns the work of the jobs. The rung is also charged for their events, so that no turn is free. */
static uint64_t charge_for_jobs(Ladder *ladder, Rung *rung, const Job *jobs, size_t count) {
    uint64_t work = 0;
    for (size_t i = 0; i < count; i++) {
        work += jobs[i].work;
        rung->charge += jobs[i].work + jobs[i].plan.stream->shape.event_count + 1;
    }
    ladder->work += work;
    return work;
}

void ladder_search(Ladder *ladder, LadderTurn *turn) {
    turn->search.budget = *turn->budget;
    turn->search.began = clock_seconds();
    turn->result = rung_table[turn->rung].methods->search(ladder->rungs[turn->rung].state, &turn->search);
    turn->budget->spent += clock_seconds() - turn->search.began;
}

/* The next two set the turn's result, and return its work. */
static uint64_t end_search(Ladder *ladder, const LadderTurn *turn) {
    const SearchTurn *search = &turn->search;
    ladder->rungs[turn->rung].charge += search->work + 1;
    ladder->work += search->work;
    note_stuck(&ladder->context, search->stuck);
    if (turn->result.outcome == RUNG_EXHAUSTED)
        release_rung(ladder, turn->rung);
    return search->work;
}

static uint64_t end_sweeps(Ladder *ladder, LadderTurn *turn, Jobs *jobs) {
    Rung *rung = &ladder->rungs[turn->rung];
    assert(turn->first_job + turn->job_count <= jobs->count);
    Job *own_jobs = jobs->items + turn->first_job;
    uint64_t work = charge_for_jobs(ladder, rung, own_jobs, turn->job_count);
    RungTurn terms = terms_of(ladder, turn);
    turn->result = rung_table[turn->rung].methods->end_turn(rung->state, &terms, own_jobs);
    return work;
}

void ladder_end_turn(Ladder *ladder, LadderTurn *turn, Jobs *jobs) {
    Rung *rung = &ladder->rungs[turn->rung];
    assert(!ladder->is_decided && rung->is_running);
    rung->is_running = false;
    uint64_t work = turn->is_search ? end_search(ladder, turn) : end_sweeps(ladder, turn, jobs);
    switch (turn->result.outcome) {
    case RUNG_GOES_ON:
    case RUNG_EXHAUSTED:
        rung->is_open &= turn->result.outcome == RUNG_GOES_ON;
        handicap_after_failure(ladder, turn->rung, work);
        break;
    case RUNG_VALID:
        decide_valid(ladder, turn->rung, &turn->result);
        break;
    case RUNG_INVALID:
        decide_invalid(ladder, &turn->result);
        break;
    case RUNG_BEYOND_LIMIT:
        close_sweeps(ladder);
        break;
    }
    ladder_drop_turn(turn);
}

void ladder_drop_turn(LadderTurn *turn) { ARRAY_FREE(turn->result.path); }
