/* Each turn goes to the rung that shares.h picks, and ends with a verdict or with that rung charged for its
 * work. This file names no rung. All that it knows of each is its row in rungs/table.c. */
#include "solve/ladder.h"

#include "solve/shares.h"

/* ---- Deciding ---- */

static void decide_unknown(Ladder *ladder, Reason reason) {
    ladder->search->decision =
        (Decision){.verdict = LINSWEEP_UNKNOWN, .time = ladder->context.stuck, .reason = reason};
    ladder->is_decided = true;
}

/* NULL is the limit of the problem's model. */
static void decide_beyond(Ladder *ladder, const char *limit) {
    decide_unknown(ladder, REASON_LIMIT);
    ladder->search->decision.limit = limit;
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
    if (search->wants_path && !ladder->records_path && !rung_is_search(rung)) {
        assert(ladder_count_running(ladder) == 0);
        ladder->is_known_valid = ladder->records_path = true;
        return;
    }
    search->path = result->path;
    result->path = (Path){0};
    ladder->is_decided = true;
}

/* ---- Turns ---- */

void ladder_open(Ladder *ladder, LadderSearch *search, Resources *resources, bool recording_is_cheap) {
    const Problem *problem = &search->problem;
    const Options *options = resources->options;
    bool may_use_lanes = !tuned(options, TUNE_GROUP) && !tuned(options, TUNE_WIDE);
    *ladder = (Ladder){.search = search,
                       .context = {.problem = problem, .options = options, .stuck = TIME_NEVER},
                       .memory = &resources->memory,
                       .records_path = search->wants_path && recording_is_cheap && may_use_lanes};
    shares_open_rungs(ladder);
    if (problem->beyond_limit || problem->start.count > MOST_STATE_WORDS)
        decide_beyond(ladder, problem->beyond_limit ? NULL : "the state needs more than 65,536 words");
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
                      .work_allowance = shares_work_allowance(ladder, turn->rung),
                      .has_searches = shares_has_open_search(ladder),
                      .is_last_resort = shares_is_last_complete_sweep(ladder, turn->rung)};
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
                                .allowance = shares_search_allowance(ladder, turn->rung),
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
    } else if (shares_has_nothing_left(ladder) && ladder->met_limit && !ladder->lacked_memory) {
        decide_beyond(ladder, tuned(ladder->context.options, TUNE_NO_SWEEPS)
                                  ? "--tune leaves no search that can decide it"
                                  : "more than 256 operations are open at once");
    } else if (shares_has_nothing_left(ladder)) {
        decide_unknown(ladder, REASON_MEMORY);
    } else {
        turn.rung = shares_next_rung(ladder);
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
    if (turn->result.outcome == RUNG_EXHAUSTED) {
        ladder->lacked_memory |= rung_has_trait(turn->rung, RUNG_COMPLETE);
        release_rung(ladder, turn->rung);
    }
    return search->work;
}

static uint64_t end_sweeps(Ladder *ladder, LadderTurn *turn, Jobs *jobs) {
    Rung *rung = &ladder->rungs[turn->rung];
    assert(turn->first_job + turn->job_count <= jobs->count);
    Job *own_jobs = turn->job_count ? &jobs->items[turn->first_job] : NULL;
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
        shares_handicap_after_failure(ladder, turn->rung, work);
        break;
    case RUNG_VALID:
        decide_valid(ladder, turn->rung, &turn->result);
        break;
    case RUNG_INVALID:
        decide_invalid(ladder, &turn->result);
        break;
    case RUNG_BEYOND_LIMIT:
        shares_close_sweeps(ladder);
        break;
    }
    ladder_drop_turn(turn);
}

void ladder_drop_turn(LadderTurn *turn) { ARRAY_FREE(turn->result.path); }
