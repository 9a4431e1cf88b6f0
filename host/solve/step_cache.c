#include "solve/step_cache.h"

#include "base/status.h"

#include <string.h>
#include <xxhash.h>

enum { TRIALS_PER_LAUNCH = 1024, BYTES_PER_STEP = 40 };

/* If another state has its hash, the next number stands in for that. */
static Word number_state(StepCache *cache, const Word *state) {
    size_t words = cache->problem.start.count, known = cache->hashes.keys.count;
    uint64_t hash = XXH3_64bits(state, words * sizeof *state);
    Word number = index_add(&cache->hashes, hash);
    while (number < known && !cache->hashes.failed &&
           memcmp(step_cache_state(cache, number), state, words * sizeof *state) != 0)
        number = index_add(&cache->hashes, ++hash);
    cache->no_memory |=
        cache->hashes.failed || (number == known && !words_append(&cache->states, state, words));
    return number;
}

static bool number_actions(StepCache *cache) {
    const Problem *problem = &cache->problem;
    Index halves = {0}, actions = {0};
    Words firsts = {0};
    bool ok = true;
    for (Word i = 0; ok && i < problem->entries.count; i++) {
        Action action = problem->entries.items[i].action;
        Word number =
            index_add(&actions, pair_key(index_add(&halves, pair_key(action.a, action.b)), action.f));
        ok = !halves.failed && !actions.failed && (number < firsts.count || ARRAY_PUSH(firsts, i)) &&
             ARRAY_PUSH(cache->actions, firsts.items[number]);
    }
    index_free(&halves);
    index_free(&actions);
    ARRAY_FREE(firsts);
    return ok;
}

linsweep_status step_cache_open(StepCache *cache, DeviceSession *session, Encoder *encoder,
                                const Rules *rules, const Task *task, Fidelity fidelity) {
    encoder->keeps_states = true;
    linsweep_status status = encode_object(encoder, rules, task->objects, fidelity, &cache->problem);
    encoder->keeps_states = false;
    status = status == LINSWEEP_OK
                 ? stepper_open_on(&cache->stepper, session, &cache->problem, 1, TRIALS_PER_LAUNCH)
                 : FAIL_NO_MEMORY(session->error);
    if (status != LINSWEEP_OK)
        return status;
    number_state(cache, cache->problem.start.items);
    bool ok = !cache->no_memory && !cache->stepper.beyond_limit && number_actions(cache) &&
              ARRAY_RESIZE(cache->running, cache->stepper.capacity);
    return ok ? LINSWEEP_OK : FAIL_NO_MEMORY(session->error);
}

void step_cache_free(StepCache *cache) {
    problem_free(&cache->problem);
    stepper_free(&cache->stepper);
    ARRAY_FREE(cache->states);
    index_free(&cache->hashes);
    ARRAY_FREE(cache->actions);
    index_free(&cache->steps);
    ARRAY_FREE(cache->first_successor);
    ARRAY_FREE(cache->successors);
    ARRAY_FREE(cache->pending);
    ARRAY_FREE(cache->running);
}

uint64_t step_cache_bytes(const StepCache *cache) {
    return cache->states.count * sizeof(Word) +
           (cache->steps.keys.count + cache->successors.count) * BYTES_PER_STEP;
}

void step_cache_ask(StepCache *cache, Word state, Word entry) {
    Word step = index_add(&cache->steps, pair_key(state, cache->actions.items[entry]));
    cache->no_memory |= cache->steps.failed;
    if (!cache->no_memory && step == cache->first_successor.count)
        cache->no_memory =
            !ARRAY_PUSH(cache->first_successor, NONE) || !ARRAY_PUSH(cache->pending, (PendingStep){step, 0});
}

/* A step with more choices is left pending for the next. */
static void record_trial(StepCache *cache, PendingStep taken, const Trial *trial) {
    Word *first = &cache->first_successor.items[taken.step];
    if (trial->result != STEP_REFUSED) {
        Successor successor = {number_state(cache, cache->stepper.space.items + trial->state), *first};
        cache->no_memory |= !ARRAY_PUSH(cache->successors, successor);
        *first = (Word)cache->successors.count - 1;
    } else if (trial->is_too_late && *first == NONE && taken.choice + 1 >= trial->choices) {
        *first = TOO_LATE;
    }
    if (++taken.choice < trial->choices)
        cache->no_memory |= !ARRAY_PUSH(cache->pending, taken);
}

linsweep_status step_cache_run(StepCache *cache, double deadline) {
    Stepper *stepper = &cache->stepper;
    const Entry *entries = cache->problem.entries.items;
    linsweep_status status = LINSWEEP_OK;
    while (status == LINSWEEP_OK && cache->pending.count && !cache->no_memory && clock_seconds() < deadline) {
        for (stepper->count = 0; cache->pending.count && stepper->count < stepper->capacity;) {
            PendingStep next = cache->running.items[stepper->count] =
                cache->pending.items[--cache->pending.count];
            uint64_t key = cache->steps.keys.items[next.step];
            const Word *state = step_cache_state(cache, (Word)(key >> 32));
            stepper_add(stepper, 0, entries[(Word)key].action, next.choice, state, state);
        }
        status = stepper_run(stepper);
        for (Word i = 0; i < stepper->count && status == LINSWEEP_OK && !cache->no_memory; i++)
            record_trial(cache, cache->running.items[i], stepper_trial(stepper, i));
    }
    return status == LINSWEEP_OK && cache->no_memory ? FAIL_NO_MEMORY(stepper->session->error) : status;
}
