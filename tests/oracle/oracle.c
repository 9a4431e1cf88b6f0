/* A depth-first search over every order that the condition allows, with no pruning except that it never
 * visits a position twice. A condition is a relation "must come before" (comes_before), and a rule on whether
 * the substeps of different operations may interleave. */
#include "search.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

static bool is_observed_failed_cas(Rules rules, const Op *op) {
    return op->ending == ENDS_FAILED && op->f == F_CAS && rules.observe_failed_cas;
}

static bool must_happen(Rules rules, const Op *op) {
    return op->ending == ENDS_OK || is_observed_failed_cas(rules, op);
}

/* Whether nothing is open on the key just after the event at `time`. A failed operation is open until it
 * fails, and a crashed one for ever. */
static bool is_quiescent(const TestCase *test, int key, int time) {
    for (const Op *op = test->ops; op < test->ops + test->count; op++)
        if (op->key == key && op->call <= time && (op->end > time || op->ending == ENDS_CRASHED))
            return false;
    return true;
}

/* Of two calls at one instant, the earlier is the one that returns first, and then the one that the file has
 * first. A call that never returns follows only those that return at once. */
static bool is_called_before(const Op *a, const Op *b) {
    if (a->call != b->call)
        return a->call < b->call;
    if (b->end == NEVER)
        return a->end == a->call;
    return a->end != b->end ? a->end < b->end : a < b;
}

/* Equal times overlap. */
static bool comes_before(const TestCase *test, const Op *a, const Op *b) {
    if (!must_happen(test->rules, a))
        return false;
    switch (test->rules.condition) {
    case UNDER_QUIESCENT:
        for (int time = a->end; a->key == b->key && time < b->call; time++)
            if (is_quiescent(test, a->key, time))
                return true;
        return false;
    case UNDER_SEQUENTIAL:
        return a->process == b->process && is_called_before(a, b);
    case UNDER_SERIALIZABLE:
        return false;
    default:
        return a->end < b->call;
    }
}

OpSet ready_ops(const Search *search, const Position *position) {
    OpSet ready = 0;
    for (int i = 0; i < search->test->count; i++)
        if (!(search->before[i] & ~position->done))
            ready |= 1U << i;
    return ready & search->possible & ~position->begun;
}

/* Whether the results that the specification has computed so far are those that the operation returned. */
static bool agrees(Rules rules, const Op *op, const Data *computed, bool final) {
    bool nil_is_anything =
        !rules.exact_nil_reads && (rules.model == MODEL_REGISTER || rules.model == MODEL_CAS_REGISTER ||
                                   rules.model == MODEL_MULTI_REGISTER);
    if (op->ending == ENDS_CRASHED)
        return true;
    if (computed->count > op->out.count || (final && computed->count < op->out.count))
        return false;
    for (int i = 0; i < computed->count; i++) {
        bool is_result = op->f != F_TXN || op->in.items[i] == NIL;
        if (is_result && computed->items[i] != op->out.items[i] &&
            !(nil_is_anything && op->out.items[i] == NIL))
            return false;
    }
    return true;
}

static bool finishes_by_substep_of(Search *search, const Position *position, int index) {
    Rules rules = search->test->rules;
    const Op *op = &search->test->ops[index];
    for (int choice = 0; choice < choice_count(rules.model, &position->states[op->key]); choice++) {
        Position next = *position;
        Progress *progress = &next.progress[index];
        StepOutcome outcome;
        const State *state = &next.states[op->key];
        if (is_observed_failed_cas(rules, op))
            outcome = state->value != operand_of_cas(rules.model, state, op->in.items[0]) ? STEP_FINAL
                                                                                          : STEP_BLOCKED;
        else
            outcome = take_substep(rules.model, &next.states[op->key], op, progress, choice);
        if (outcome == STEP_BLOCKED || !agrees(rules, op, &progress->out, outcome == STEP_FINAL))
            continue;
        next.begun |= 1U << index;
        if (outcome == STEP_FINAL) {
            next.done |= 1U << index;
            *progress = (Progress){0};
        }
        if (can_finish(search, &next))
            return true;
    }
    return false;
}

/* The operations that have begun, and must end before any other takes a step. A drain is never atomic. */
static OpSet unfinished_atomic_ops(const Search *search, const Position *position) {
    OpSet atomic = 0;
    for (int i = 0; search->test->rules.condition != UNDER_SUBSTEP && i < search->test->count; i++)
        atomic |= (OpSet)(search->test->ops[i].f != F_DRAIN) << i;
    return atomic & position->begun & ~position->done;
}

static bool finishes_by_substep(Search *search, const Position *position) {
    OpSet movers = position->begun & ~position->done;
    if (!unfinished_atomic_ops(search, position))
        movers |= ready_ops(search, position);
    for (int i = 0; i < search->test->count; i++)
        if (has_op(movers, i) && finishes_by_substep_of(search, position, i))
            return true;
    return false;
}

static Position **entry_for(const Search *search, const Position *position) {
    uint64_t words[sizeof *position / sizeof(uint64_t)];
    memcpy(words, position, sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    for (hash >>= 32;; hash++) {
        Position **entry = &search->visited[hash % (unsigned)search->capacity];
        if (!*entry || memcmp(*entry, position, sizeof *position) == 0)
            return entry;
    }
}

static bool is_first_visit(Search *search, const Position *position) {
    if (2 * search->visited_count >= search->capacity) {
        Search old = *search;
        search->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
        search->visited = allocate_zeroed(search->capacity, sizeof *search->visited);
        for (int i = 0; i < old.capacity; i++)
            if (old.visited[i])
                *entry_for(search, old.visited[i]) = old.visited[i];
        free(old.visited);
    }
    Position **entry = entry_for(search, position);
    if (*entry)
        return false;
    *entry = allocate_zeroed(0, sizeof *position);
    **entry = *position;
    search->visited_count++;
    return true;
}

/* A crashed operation may stop half way only if it is not atomic, and not within an atomic sequence. */
static bool is_finished(const Search *search, const Position *position) {
    bool finished = !(search->required & ~position->done);
    for (int key = 0; key < MOST_KEYS; key++)
        finished &= !position->states[key].unfinished;
    OpSet unfinished = unfinished_atomic_ops(search, position);
    for (int i = 0; i < search->test->count; i++)
        finished &= !has_op(unfinished, i) || search->test->ops[i].ending != ENDS_CRASHED;
    return finished;
}

bool can_finish(Search *search, const Position *position) {
    Rules rules = search->test->rules;
    if (is_finished(search, position))
        return true;
    if (!is_first_visit(search, position))
        return false;
    if (has_substeps(rules.model) && rules.condition == UNDER_INTERVAL)
        return finishes_by_interval(search, position);
    if (has_substeps(rules.model) && rules.condition == UNDER_SET)
        return finishes_by_set(search, position);
    return finishes_by_substep(search, position);
}

/* Whether some order holds every operation on `key` that completed by `until`, and any of the others. */
static bool explains(const TestCase *test, int key, int until) {
    if (test->count > ORACLE_MOST_OPS)
        abort();
    Search search = {.test = test};
    for (int i = 0; i < test->count; i++) {
        const Op *op = &test->ops[i];
        if (key != EVERY_KEY && op->key != key)
            continue;
        if (must_happen(test->rules, op) || op->ending == ENDS_CRASHED)
            search.possible |= 1U << i;
        if (must_happen(test->rules, op) && op->end <= until)
            search.required |= 1U << i;
        for (int later = 0; later < test->count; later++)
            if (comes_before(test, op, &test->ops[later]))
                search.before[later] |= 1U << i;
    }
    Position start = {0};
    for (int i = 0; i < MOST_KEYS; i++)
        start.states[i] = initial_state(test->rules);
    bool found = can_finish(&search, &start);
    for (int i = 0; i < search.capacity; i++)
        free(search.visited[i]);
    free(search.visited);
    return found;
}

bool oracle_accepts(const TestCase *test) { return explains(test, EVERY_KEY, NEVER); }

int oracle_first_failure(const TestCase *test, int key) {
    if (explains(test, key, NEVER))
        return NEVER;
    int time = 0;
    while (explains(test, key, time))
        time++;
    return time;
}
