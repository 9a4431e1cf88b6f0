/* Elements: sweeps each element of a set by itself, with each whole read as a look at that element.
 *
 * An order of the set is one of each element, so an element's death proves the problem invalid.
 *
 * The converse needs the elements to agree on when each whole read took effect. They do if each such read is
 * alone: nothing is called and nothing returns while it is open. If all then pass, the problem is valid.
 * Their steps are sorted by how many whole reads precede them, and then by the latest call so far in their
 * own order, which keeps each element's order and real time. */
#include "problem/elements.h"

#include "base/index.h"
#include "problem/timeline.h"
#include "solve/rungs/common/reuse_sweep.h"

enum { ENTRIES_PER_TURN = 1 << 13, LEAST_CAPACITY = 16, CAPACITY_PER_SLOT_PAIR = 4 };

typedef struct {
    uint64_t place; /* twice the whole reads before it, plus one if it is such a read; and then a time */
    Word serial;    /* which breaks ties */
    PathStep step;
} JoinedStep;

typedef struct {
    ARRAY(uint64_t) by_element; /* each entry's element and its index, sorted; so whole reads come last */
    size_t first_read, next;    /* in that */
    Word next_element;
    Words passed;       /* by whole read: how much of its list is of earlier elements */
    bool can_pass;      /* the whole reads are alone, and every element so far has passed */
    bool has_all_paths; /* every element so far has recorded its path */
    linsweep_settler method;
    ARRAY(EventStream) streams;
    ARRAY(JoinedStep) steps;
} ElementsRung;

static bool is_whole_read(const Problem *problem, Word index) {
    return entry_membership(problem, &problem->entries.items[index]).listed != NULL;
}

/* A step of any other rung copies the whole state. So if that is large, and the whole reads add little to
 * each element, this rung is far the cheapest. */
static bool is_cheapest(const Problem *problem) {
    enum { LARGE_STATE_WORDS = 64, LOOKS_PER_ENTRY = 4 };
    size_t reads = 0;
    if (problem->start.count < LARGE_STATE_WORDS)
        return false;
    for (Word i = 0; i < problem->entries.count; i++)
        reads += is_whole_read(problem, i);
    return reads * element_count(problem) <= LOOKS_PER_ENTRY * problem->entries.count;
}

static bool applies_first(const Problem *problem, const Options *options) {
    return problem->elements && !tuned(options, TUNE_NO_SPLIT) && is_cheapest(problem);
}

static bool applies_in_turn(const Problem *problem, const Options *options) {
    return problem->elements && !tuned(options, TUNE_NO_SPLIT) && !is_cheapest(problem);
}

static void release_streams(ElementsRung *rung) {
    for (size_t i = 0; i < rung->streams.count; i++)
        stream_release(&rung->streams.items[i]);
    rung->streams.count = 0;
}

/* Leaves the rung as it was before its first turn. */
static void release(void *state) {
    ElementsRung *rung = state;
    release_streams(rung);
    ARRAY_FREE(rung->by_element);
    ARRAY_FREE(rung->passed);
    ARRAY_FREE(rung->streams);
    ARRAY_FREE(rung->steps);
    *rung = (ElementsRung){0};
}

static bool sort_by_element(ElementsRung *rung, const Problem *problem) {
    Timeline timeline = {0};
    bool ok = timeline_fill(&timeline, problem) && ARRAY_RESIZE(rung->by_element, problem->entries.count);
    assert(!ok || rung->by_element.items);
    const Word *endpoints = timeline.endpoints.items;
    rung->can_pass = rung->has_all_paths = true;
    for (size_t i = 0; ok && i < timeline.endpoints.count; i++)
        if (endpoint_returns(endpoints[i]) && is_whole_read(problem, endpoint_entry(endpoints[i])))
            rung->can_pass &= endpoint_entry(endpoints[i - 1]) == endpoint_entry(endpoints[i]);
    for (Word i = 0; ok && i < problem->entries.count; i++) {
        Word element = entry_membership(problem, &problem->entries.items[i]).element;
        rung->by_element.items[i] = pair_key(element, i);
        rung->first_read += element != NONE;
    }
    if (ok)
        sort_keys(rung->by_element.items, rung->by_element.count);
    timeline_free(&timeline);
    return ok && words_fill(&rung->passed, rung->by_element.count - rung->first_read, 0);
}

/* ---- One element's problem ---- */

static bool is_listed(const Word *listed, Word *passed, Word element) {
    while (listed[*passed] < element / ELEMENTS_PER_WORD)
        *passed += 2;
    listed += *passed;
    return *listed == element / ELEMENTS_PER_WORD && listed[1] >> element % ELEMENTS_PER_WORD & 1;
}

/* Merges the next element's entries with the whole reads. Their origins are indices of entries. */
static bool project(ElementsRung *rung, const Problem *problem, Problem *part) {
    const uint64_t *keys = rung->by_element.items;
    Word element = rung->next_element++;
    part->entries.count = 0;
    for (size_t read = rung->first_read;;) {
        Word own = rung->next < rung->first_read && keys[rung->next] >> 32 == element ? (Word)keys[rung->next]
                                                                                      : NONE;
        Word index = MIN(own, read < rung->by_element.count ? (Word)keys[read] : NONE);
        if (index == NONE)
            return words_fill(&part->start, 1, is_in_at_start(problem, element));
        Entry entry = problem->entries.items[index];
        Membership membership = entry_membership(problem, &entry);
        if (membership.listed)
            membership.is_in =
                is_listed(membership.listed, &rung->passed.items[read++ - rung->first_read], element);
        else
            rung->next++;
        entry.action = problem->elements->on_first_element(entry_only_reads(&entry), membership.is_in);
        entry.origin = index;
        if (!ARRAY_PUSH(part->entries, entry))
            return false;
    }
}

/* Whether every action finds or leaves the element as it starts, so that any order will do. */
static bool is_constant(const Problem *problem, const Problem *part) {
    for (size_t i = 0; i < part->entries.count; i++)
        if (entry_membership(problem, &part->entries.items[i]).is_in != part->start.items[0])
            return false;
    return true;
}

/* False without memory. */
static bool add_stream(ElementsRung *rung, const Problem *part) {
    EventStream stream = {0};
    bool ok = stream_build(&stream, part);
    rung->can_pass &= stream.cut == TIME_NEVER;
    if (ok && stream.shape.event_count) {
        ok = ARRAY_PUSH(rung->streams, stream);
        if (ok)
            return true;
    }
    stream_release(&stream);
    return ok;
}

/* Twins leave so few configurations that one size of table will do. */
static Job element_job(const ElementsRung *rung, const RungTurn *turn, const EventStream *stream) {
    RungTurn limited = *turn;
    limited.is_last_resort = false;
    Job job = reuse_job(&(ReuseState){0}, &limited, stream, rung->streams.count);
    uint64_t slots = stream->shape.slot_count + stream->members.count;
    job.plan.capacity =
        LEAST_CAPACITY + CAPACITY_PER_SLOT_PAIR * stream->shape.slot_count * MIN(slots, MOST_SLOTS);
    job.plan.flags |= turn->records_path && rung->can_pass ? SWEEP_TRACE : 0;
    return job;
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    ElementsRung *rung = state;
    const Problem *problem = turn->context->problem;
    Problem part = {.kernels = problem->kernels, .atomic = true};
    size_t entries = 0, most = tuned(turn->context->options, TUNE_TINY) ? 1 : ENTRIES_PER_TURN;
    bool ok = rung->by_element.items || sort_by_element(rung, problem);
    while (ok && entries < most && rung->next_element < element_count(problem)) {
        ok = project(rung, problem, &part) && (is_constant(problem, &part) || add_stream(rung, &part));
        entries += part.entries.count;
    }
    problem_free(&part);
    for (size_t i = 0; ok && i < rung->streams.count; i++)
        ok = ARRAY_PUSH(*jobs, element_job(rung, turn, &rung->streams.items[i]));
    return ok;
}

/* ---- Joining their orders ---- */

/* Only the first path gives the whole reads. False without memory. */
static bool add_path(ElementsRung *rung, const Problem *problem, const Path *path) {
    bool is_first = !rung->steps.count;
    Word reads = 0;
    Time time = 0;
    for (size_t i = 0; i < path->count; i++) {
        PathStep step = path->items[i];
        const Entry *entry = &problem->entries.items[step.origin];
        bool is_whole = is_whole_read(problem, step.origin);
        time = MAX(time, entry->call);
        step.origin = entry->origin;
        JoinedStep joined = {pair_key(2 * reads + is_whole, time), (Word)rung->steps.count, step};
        reads += is_whole;
        if ((is_first || !is_whole) && !ARRAY_PUSH(rung->steps, joined))
            return false;
    }
    return true;
}

static int by_place(const void *a, const void *b) {
    const JoinedStep *first = a, *second = b;
    return first->place != second->place ? (first->place < second->place ? -1 : 1)
                                         : (first->serial < second->serial ? -1 : 1);
}

static RungResult join_orders(ElementsRung *rung) {
    RungResult result = {.outcome = RUNG_VALID, .method = MAX(rung->method, LINSWEEP_BY_LANE)};
    if (!ARRAY_RESIZE(result.path, rung->steps.count))
        return result_without_proof(false);
    if (rung->steps.count)
        qsort(rung->steps.items, rung->steps.count, sizeof(JoinedStep), by_place);
    for (size_t i = 0; i < rung->steps.count; i++)
        result.path.items[i] = rung->steps.items[i].step;
    return result;
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    ElementsRung *rung = state;
    const Problem *problem = turn->context->problem;
    for (size_t i = 0; i < rung->streams.count; i++) {
        if (job_refuted(&jobs[i]))
            return result_of_refutation(&jobs[i]);
        rung->method = MAX(rung->method, jobs[i].method);
        rung->can_pass =
            rung->can_pass && jobs[i].status == SWEEP_PASSED && add_path(rung, problem, &jobs[i].path);
    }
    rung->has_all_paths &= turn->records_path;
    release_streams(rung);
    if (rung->next_element < element_count(problem))
        return result_without_proof(true);
    RungResult result = !rung->can_pass                              ? result_without_proof(false)
                        : turn->records_path && !rung->has_all_paths ? result_without_proof(true)
                                                                     : join_orders(rung);
    release(rung); /* so that a further turn, to record the path, begins again */
    return result;
}

/* The table gives the two different weights. */
#define ELEMENTS_RUNG(test)                                                                                  \
    {                                                                                                        \
        .applies = (test), .state_size = sizeof(ElementsRung), .begin_turn = begin_turn,                     \
        .end_turn = end_turn, .release = release                                                             \
    }
const RungMethods elements_first_rung = ELEMENTS_RUNG(applies_first),
                  elements_rung = ELEMENTS_RUNG(applies_in_turn);
