/* A depth-first search over every order that the condition allows. Its one economy is not to visit the same
 * position twice. A condition is just a relation "must come before", and whether substeps may interleave. */
#include "search.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

static bool is_refusal(Rules rules, const Op *op) {
    return op->ending == ENDS_FAILED && op->verb == DO_CAS && rules.observe_failed_cas;
}

static bool must_happen(Rules rules, const Op *op) { return op->ending == ENDS_OK || is_refusal(rules, op); }

/* Just after the event at `time`. A failed operation is open until it fails, and a crashed one for ever. */
static bool is_quiescent(const Trial *trial, int key, int time) {
    for (const Op *op = trial->ops; op < trial->ops + trial->count; op++)
        if (op->key == key && op->call <= time && (op->end > time || op->ending == ENDS_CRASHED))
            return false;
    return true;
}

static bool comes_before(const Trial *trial, const Op *a, const Op *b) {
    if (!must_happen(trial->rules, a) || a->end > b->call)
        return false;
    switch (trial->rules.condition) {
    case UNDER_QUIESCENT:
        for (int time = a->end; a->key == b->key && time < b->call; time++)
            if (is_quiescent(trial, a->key, time))
                return true;
        return false;
    case UNDER_SEQUENTIAL:
        return a->process == b->process;
    case UNDER_SERIALIZABLE:
        return false;
    default:
        return true;
    }
}

OpSet ready_ops(const Search *search, const Position *position) {
    OpSet ready = 0;
    for (int i = 0; i < search->trial->count; i++)
        if (!(search->before[i] & ~position->done))
            ready |= 1U << i;
    return ready & search->possible & ~position->begun;
}

/* Does what it has computed so far agree with what it returned? */
static bool agrees(Rules rules, const Op *op, const Data *computed, bool final) {
    bool nil_is_anything =
        !rules.exact_nil_reads &&
        (rules.model == OF_REGISTER || rules.model == OF_CAS_REGISTER || rules.model == OF_MULTI_REGISTER);
    if (op->ending == ENDS_CRASHED)
        return true;
    if (computed->count > op->out.count || (final && computed->count < op->out.count))
        return false;
    for (int i = 0; i < computed->count; i++) {
        bool is_result = op->verb != DO_TXN || op->in.items[i] == NIL;
        if (is_result && computed->items[i] != op->out.items[i] &&
            !(nil_is_anything && op->out.items[i] == NIL))
            return false;
    }
    return true;
}

static bool finishes_by_substep_of(Search *search, const Position *position, int index) {
    Rules rules = search->trial->rules;
    const Op *op = &search->trial->ops[index];
    for (int choice = 0; choice < choice_count(rules.model, &position->things[op->key]); choice++) {
        Position next = *position;
        Stage *stage = &next.stages[index];
        Stepped stepped;
        if (is_refusal(rules, op))
            stepped = next.things[op->key].value != op->in.items[0] ? STEP_FINAL : STEP_BLOCKED;
        else
            stepped = take_substep(rules.model, &next.things[op->key], op, stage, choice);
        if (stepped == STEP_BLOCKED || !agrees(rules, op, &stage->out, stepped == STEP_FINAL))
            continue;
        next.begun |= 1U << index;
        if (stepped == STEP_FINAL) {
            next.done |= 1U << index;
            *stage = (Stage){0};
        }
        if (can_finish(search, &next))
            return true;
    }
    return false;
}

static bool finishes_by_substep(Search *search, const Position *position) {
    OpSet movers = position->begun & ~position->done;
    if (!movers || search->trial->rules.condition == UNDER_SUBSTEP)
        movers |= ready_ops(search, position);
    for (int i = 0; i < search->trial->count; i++)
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

/* Only under substeps may a crashed operation stop half way, and even then not within an atomic sequence. */
static bool is_finished(const Search *search, const Position *position) {
    bool finished = !(search->required & ~position->done);
    for (int key = 0; key < MOST_KEYS; key++)
        finished &= !position->things[key].unfinished;
    for (int i = 0; search->trial->rules.condition != UNDER_SUBSTEP && i < search->trial->count; i++)
        finished &=
            !has_op(position->begun & ~position->done, i) || search->trial->ops[i].ending != ENDS_CRASHED;
    return finished;
}

bool can_finish(Search *search, const Position *position) {
    Rules rules = search->trial->rules;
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

static bool explains(const Trial *trial, int key, int until) {
    if (trial->count > ORACLE_MOST_OPS)
        abort();
    Search search = {.trial = trial};
    for (int i = 0; i < trial->count; i++) {
        const Op *op = &trial->ops[i];
        if (key != EVERY_KEY && op->key != key)
            continue;
        if (must_happen(trial->rules, op) || op->ending == ENDS_CRASHED)
            search.possible |= 1U << i;
        if (must_happen(trial->rules, op) && op->end <= until)
            search.required |= 1U << i;
        for (int later = 0; later < trial->count; later++)
            if (comes_before(trial, op, &trial->ops[later]))
                search.before[later] |= 1U << i;
    }
    Position start = {0};
    for (int i = 0; i < MOST_KEYS; i++)
        start.things[i] = thing_at_start(trial->rules);
    bool found = can_finish(&search, &start);
    for (int i = 0; i < search.capacity; i++)
        free(search.visited[i]);
    free(search.visited);
    return found;
}

bool oracle_accepts(const Trial *trial) { return explains(trial, EVERY_KEY, NEVER); }

int oracle_first_failure(const Trial *trial, int key) {
    if (explains(trial, key, NEVER))
        return NEVER;
    int time = 0;
    while (explains(trial, key, time))
        time++;
    return time;
}
