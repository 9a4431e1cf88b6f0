/* The exact sweep of docs/algorithm.md, on the host, where its frontier can be read after each return.
 *
 * It has four of the sweep's rules. Eager reads, twins among crashed operations and dominance each replace a
 * configuration by one with the same state that can do all that it could. Doom drops one that no valid order
 * passes through. So a cut still allows whatever any valid order does after it. */
#include "solve/find_cuts.h"

#include "base/status.h"
#include "problem/timeline.h"
#include "solve/step_cache.h"

#include <string.h>
#include <xxhash.h>

enum { SET_WORDS = MOST_SLOTS / SLOTS_PER_WORD, CONFIGURATIONS_BETWEEN_CHECKS = 256 };

typedef struct {
    Bits words[SET_WORDS];
} SlotSet;

typedef struct {
    SlotSet taken;
    Word state;
    Word previous; /* in `kept`: the last one before it with the same hash, or NONE */
} Configuration;

typedef ARRAY(Configuration) Configurations;

/* Here a crashed operation has a slot too, until every configuration has taken it. */
typedef struct {
    StepCache cache;
    CutsQuery query;
    Cuts *cuts;
    size_t cuts_made;
    bool has_ended; /* it has passed a limit, or no configuration is left */

    SlotSet open, reads, crashed;
    Word slot_count;          /* no open slot is beyond this */
    Word entries[MOST_SLOTS]; /* by slot */
    Word twins[MOST_SLOTS];   /* by slot: that of an equal crashed operation which goes first, or NONE */
    Configurations frontier, round, next_round, kept;
    Index hashes; /* of what is kept at this return */
    Words latest; /* by hash: the last such configuration */
} HostSweep;

static bool has(const SlotSet *set, Word slot) {
    return set->words[slot / SLOTS_PER_WORD] >> slot % SLOTS_PER_WORD & 1;
}

static void put(SlotSet *set, Word slot, bool is_in) {
    Bits bit = (Bits)1 << slot % SLOTS_PER_WORD, *word = &set->words[slot / SLOTS_PER_WORD];
    *word = is_in ? *word | bit : *word & ~bit;
}

static const Entry *entry_in(const HostSweep *sweep, Word slot) {
    return &sweep->cache.problem.entries.items[sweep->entries[slot]];
}

static void add(HostSweep *sweep, Configurations *list, Configuration configuration) {
    sweep->has_ended |= list->count >= sweep->query.most_configurations || !ARRAY_PUSH(*list, configuration);
}

/* ---- Slots ---- */

static void open_slot(HostSweep *sweep, Word index) {
    const Entry *entry = &sweep->cache.problem.entries.items[index];
    const Word *actions = sweep->cache.actions.items;
    bool reads = entry_only_reads(entry) || sweep->query.only_reads[entry->origin],
         crashed = entry->kind != ENTRY_LIVE;
    Word slot = 0, twin = NONE;
    while (slot < MOST_SLOTS && has(&sweep->open, slot))
        slot++;
    sweep->has_ended |= slot == MOST_SLOTS;
    if (sweep->has_ended || (reads && crashed))
        return;
    for (Word other = 0; crashed && other < sweep->slot_count; other++)
        if (has(&sweep->crashed, other) && actions[sweep->entries[other]] == actions[index] &&
            (twin == NONE || sweep->entries[other] > sweep->entries[twin]))
            twin = other;
    sweep->entries[slot] = index;
    sweep->twins[slot] = twin;
    sweep->slot_count = MAX(sweep->slot_count, slot + 1);
    put(&sweep->open, slot, true);
    put(&sweep->reads, slot, reads);
    put(&sweep->crashed, slot, crashed);
}

static void close_slot(HostSweep *sweep, Word slot) {
    put(&sweep->open, slot, false);
    put(&sweep->reads, slot, false);
    put(&sweep->crashed, slot, false);
    for (size_t i = 0; i < sweep->frontier.count; i++)
        put(&sweep->frontier.items[i].taken, slot, false);
    for (Word other = 0; other < sweep->slot_count; other++)
        sweep->twins[other] = sweep->twins[other] == slot ? NONE : sweep->twins[other];
}

static bool may_take(const HostSweep *sweep, const Configuration *configuration, Word slot) {
    return has(&sweep->open, slot) && !has(&configuration->taken, slot) &&
           (sweep->twins[slot] == NONE || has(&configuration->taken, sweep->twins[slot]));
}

/* ---- One return ---- */

static bool dominates(const HostSweep *sweep, const Configuration *a, const Configuration *b) {
    Bits worse = a->state != b->state;
    for (size_t i = 0; i < SET_WORDS; i++)
        worse |= (a->taken.words[i] & ~b->taken.words[i] & ~sweep->reads.words[i]) |
                 (b->taken.words[i] & ~a->taken.words[i] & ~sweep->crashed.words[i]);
    return !worse;
}

/* False if one that is kept dominates it. */
static bool keep(HostSweep *sweep, Configuration configuration) {
    SlotSet updates = configuration.taken;
    for (size_t i = 0; i < SET_WORDS; i++)
        updates.words[i] &= ~(sweep->reads.words[i] | sweep->crashed.words[i]);
    Word hash =
        index_add(&sweep->hashes, XXH3_64bits_withSeed(&updates, sizeof updates, configuration.state));
    sweep->has_ended |=
        sweep->hashes.failed || (hash == sweep->latest.count && !ARRAY_PUSH(sweep->latest, NONE));
    if (sweep->has_ended)
        return false;
    configuration.previous = sweep->latest.items[hash];
    for (Word i = configuration.previous; i != NONE; i = sweep->kept.items[i].previous)
        if (dominates(sweep, &sweep->kept.items[i], &configuration))
            return false;
    sweep->latest.items[hash] = (Word)sweep->kept.count;
    add(sweep, &sweep->kept, configuration);
    return !sweep->has_ended;
}

static void add_successors(HostSweep *sweep, const Configuration *from, Word slot) {
    const StepCache *cache = &sweep->cache;
    Configuration successor = *from;
    put(&successor.taken, slot, true);
    for (Word i = step_cache_first(cache, from->state, sweep->entries[slot]); i < TOO_LATE;
         i = cache->successors.items[i].next) {
        successor.state = cache->successors.items[i].state;
        if (successor.state != from->state || !has(&sweep->crashed, slot))
            add(sweep, &sweep->next_round, successor);
    }
}

static bool is_doomed(const HostSweep *sweep, const Configuration *configuration) {
    for (Word slot = 0; slot < sweep->slot_count; slot++)
        if (!has(&sweep->crashed, slot) && may_take(sweep, configuration, slot) &&
            step_cache_first(&sweep->cache, configuration->state, sweep->entries[slot]) == TOO_LATE)
            return true;
    return false;
}

static void visit(HostSweep *sweep, Configuration configuration, Word returning) {
    for (Word slot = 0; slot < sweep->slot_count; slot++)
        if (has(&sweep->reads, slot) && may_take(sweep, &configuration, slot))
            put(&configuration.taken, slot,
                step_cache_first(&sweep->cache, configuration.state, sweep->entries[slot]) < TOO_LATE);
    if (!keep(sweep, configuration))
        return;
    if (has(&configuration.taken, returning)) {
        add(sweep, &sweep->frontier, configuration);
        return;
    }
    if (is_doomed(sweep, &configuration))
        return;
    for (Word slot = 0; slot < sweep->slot_count; slot++)
        if (!has(&sweep->reads, slot) && may_take(sweep, &configuration, slot))
            add_successors(sweep, &configuration, slot);
}

static void check_limits(HostSweep *sweep) {
    sweep->has_ended |=
        clock_seconds() > sweep->query.deadline || step_cache_bytes(&sweep->cache) > sweep->query.most_bytes;
}

/* Has the cache take the steps that visiting so many of the round's configurations will need. */
static linsweep_status take_steps(HostSweep *sweep, size_t first, size_t end, Word returning) {
    for (size_t i = first; i < end; i++) {
        const Configuration *configuration = &sweep->round.items[i];
        bool survives = has(&configuration->taken, returning);
        for (Word slot = 0; slot < sweep->slot_count; slot++)
            if (may_take(sweep, configuration, slot) && (!survives || has(&sweep->reads, slot)))
                step_cache_ask(&sweep->cache, configuration->state, sweep->entries[slot]);
    }
    linsweep_status status = step_cache_run(&sweep->cache, sweep->query.deadline);
    sweep->has_ended |= status != LINSWEEP_OK || sweep->cache.pending.count;
    check_limits(sweep);
    return status;
}

static void swap(Configurations *a, Configurations *b) {
    Configurations held = *a;
    *a = *b;
    *b = held;
}

/* Leaves in the frontier the configurations in which the slot's operation has taken effect. */
static linsweep_status sweep_return(HostSweep *sweep, Word returning) {
    linsweep_status status = LINSWEEP_OK;
    index_clear(&sweep->hashes);
    swap(&sweep->round, &sweep->frontier);
    sweep->frontier.count = sweep->kept.count = sweep->latest.count = 0;
    for (; sweep->round.count && !sweep->has_ended; swap(&sweep->round, &sweep->next_round)) {
        sweep->next_round.count = 0;
        for (size_t i = 0; i < sweep->round.count && !sweep->has_ended; i++) {
            if (i % CONFIGURATIONS_BETWEEN_CHECKS == 0)
                status = take_steps(sweep, i, MIN(i + CONFIGURATIONS_BETWEEN_CHECKS, sweep->round.count),
                                    returning);
            if (!sweep->has_ended)
                visit(sweep, sweep->round.items[i], returning);
        }
    }
    sweep->has_ended |= !sweep->frontier.count;
    return status;
}

/* ---- Cuts ---- */

/* False if there are too many. For now they are the cache's numbers. */
static bool list_states(const HostSweep *sweep, Word *states, size_t *count) {
    for (size_t i = 0; i < sweep->frontier.count; i++) {
        Word state = sweep->frontier.items[i].state;
        size_t place = 0;
        while (place < *count && states[place] != state)
            place++;
        if (place == MOST_STATES_AT_CUT)
            return false;
        states[place] = state;
        *count = MAX(*count, place + 1);
    }
    return true;
}

/* The newest cut takes the place of the oldest. False without memory. */
static bool add_cut(HostSweep *sweep, Time time, const SlotSet *unplaced) {
    Word states[MOST_STATES_AT_CUT], operations[MOST_SLOTS];
    size_t state_count = 0, operation_count = 0;
    if (!list_states(sweep, states, &state_count))
        return true;
    for (Word slot = 0; slot < sweep->slot_count; slot++)
        if (has(unplaced, slot) && !has(&sweep->crashed, slot))
            operations[operation_count++] = entry_in(sweep, slot)->origin;
    Cut *cut = &sweep->cuts->items[sweep->cuts_made++ % MOST_CUTS];
    sweep->cuts->count = MIN(sweep->cuts_made, (size_t)MOST_CUTS);
    cut->time = time;
    cut->states.count = cut->unplaced.count = 0;
    return words_append(&cut->states, states, state_count) &&
           words_append(&cut->unplaced, operations, operation_count);
}

/* Records the cut after a return, and frees the slots that are done with. False without memory. */
static bool cut_after(HostSweep *sweep, Word returning) {
    Time time = entry_in(sweep, returning)->due;
    SlotSet in_all = sweep->open, in_some = {0};
    for (size_t i = 0; i < sweep->frontier.count; i++)
        for (size_t word = 0; word < SET_WORDS; word++) {
            in_all.words[word] &= sweep->frontier.items[i].taken.words[word];
            in_some.words[word] |= sweep->frontier.items[i].taken.words[word];
        }
    for (Word slot = 0; slot < sweep->slot_count; slot++) {
        if (!has(&in_all, slot))
            continue;
        Word *placed_from = &sweep->cuts->placed_from.items[entry_in(sweep, slot)->origin];
        *placed_from = MIN(*placed_from, time);
        put(&in_some, slot, false);
        if (slot == returning || has(&sweep->crashed, slot))
            close_slot(sweep, slot);
    }
    return add_cut(sweep, time, &in_some);
}

/* Configurations that differ only in which crashed operations they have taken can be too many to keep.
 * Letting each take them all again merges those, and allows more than before, so no state is lost. */
static void forget_crashed(HostSweep *sweep) {
    for (size_t i = 0; i < sweep->frontier.count; i++)
        for (size_t word = 0; word < SET_WORDS; word++)
            sweep->frontier.items[i].taken.words[word] &= ~sweep->crashed.words[word];
}

static linsweep_status sweep_object(HostSweep *sweep, const Timeline *timeline) {
    const Entry *entries = sweep->cache.problem.entries.items;
    linsweep_status status = LINSWEEP_OK;
    add(sweep, &sweep->frontier, (Configuration){0});
    for (size_t i = 0; i < timeline->endpoints.count && !sweep->has_ended; i++) {
        Word endpoint = timeline->endpoints.items[i], index = endpoint_entry(endpoint), slot = 0;
        if (!endpoint_returns(endpoint)) {
            open_slot(sweep, index);
            continue;
        }
        if (entries[index].due >= sweep->query.until)
            break;
        while (!has(&sweep->open, slot) || sweep->entries[slot] != index)
            slot++;
        status = sweep_return(sweep, slot);
        if (!sweep->has_ended && !cut_after(sweep, slot))
            return FAIL_NO_MEMORY(sweep->cache.stepper.session->error);
        if (sweep->frontier.count > sweep->query.most_exact)
            forget_crashed(sweep);
    }
    return status;
}

/* False without memory. */
static bool name_states(const HostSweep *sweep, const Rules *rules, Values *values) {
    for (Cut *cut = sweep->cuts->items; cut < sweep->cuts->items + sweep->cuts->count; cut++)
        for (size_t i = 0; i < cut->states.count; i++) {
            const Word *state = step_cache_state(&sweep->cache, cut->states.items[i]);
            cut->states.items[i] = rules->model->state_as_value(&sweep->cache.problem, values, state);
            if (cut->states.items[i] == VALUE_ABSENT)
                return false;
        }
    return true;
}

linsweep_status find_cuts(DeviceSession *session, Encoder *encoder, const Rules *rules, Values *values,
                          const Task *task, CutsQuery query, Cuts *cuts) {
    HostSweep sweep = {.query = query, .cuts = cuts};
    Timeline timeline = {0};
    linsweep_status status = step_cache_open(&sweep.cache, session, encoder, rules, task,
                                             task->may_go_on ? FIDELITY_WHOLE : FIDELITY_PRUNED);
    if (status == LINSWEEP_OK && !(timeline_fill(&timeline, &sweep.cache.problem) &&
                                   words_fill(&cuts->placed_from, task->objects->count, TIME_NEVER)))
        status = FAIL_NO_MEMORY(session->error);
    sweep.query.deadline += cuts->delay = session->delay;
    if (status == LINSWEEP_OK)
        status = sweep_object(&sweep, &timeline);
    if (status != LINSWEEP_OK || !name_states(&sweep, rules, values))
        cuts->count = 0;
    step_cache_free(&sweep.cache);
    timeline_free(&timeline);
    Configurations *lists[] = {&sweep.frontier, &sweep.round, &sweep.next_round, &sweep.kept};
    for (size_t i = 0; i < LENGTH(lists); i++)
        ARRAY_FREE(*lists[i]);
    index_free(&sweep.hashes);
    ARRAY_FREE(sweep.latest);
    return ran_out(session, status) ? LINSWEEP_OK : status;
}

void cuts_free(Cuts *cuts) {
    for (size_t i = 0; i < MOST_CUTS; i++) {
        ARRAY_FREE(cuts->items[i].states);
        ARRAY_FREE(cuts->items[i].unplaced);
    }
    ARRAY_FREE(cuts->placed_from);
}
