/* Numbers the states of one object, and remembers the steps between them. Steps are asked for first and then
 * taken together, so that a model which only a device can run needs few launches. */
#ifndef SOLVE_STEP_CACHE_H
#define SOLVE_STEP_CACHE_H

#include "solve/stepper.h"

#define TOO_LATE (NONE - 1) /* a step is refused, and will be in every later state */

typedef struct {
    Word state;
    Word next; /* the step's next successor, or NONE */
} Successor;

typedef struct {
    Word step, choice;
} PendingStep;

/* Start with it zeroed. The object's first state is number 0. */
typedef struct {
    Problem problem;
    Stepper stepper;
    Words states;          /* one after another */
    Index hashes;          /* of the states, which it numbers */
    Words actions;         /* by entry: the first entry with an equal action */
    Index steps;           /* each a pair_key of a state and such an entry */
    Words first_successor; /* by step; NONE or TOO_LATE if it has none */
    ARRAY(Successor) successors;
    ARRAY(PendingStep) pending, running;
    bool no_memory;
} StepCache;

/* For a task of one object without substeps. The cache needs freeing even if this fails. */
linsweep_status step_cache_open(StepCache *cache, DeviceSession *session, Encoder *encoder,
                                const Rules *rules, const Task *task, Fidelity fidelity);
void step_cache_free(StepCache *cache);
uint64_t step_cache_bytes(const StepCache *cache);

void step_cache_ask(StepCache *cache, Word state, Word entry);
/* Takes the steps that have been asked for, unless the deadline passes first, which leaves some pending. */
linsweep_status step_cache_run(StepCache *cache, double deadline);

static inline const Word *step_cache_state(const StepCache *cache, Word state) {
    return cache->states.items + state * cache->problem.start.count;
}

/* Of a step that has been taken: an index in `successors`, NONE or TOO_LATE. */
static inline Word step_cache_first(const StepCache *cache, Word state, Word entry) {
    return cache->first_successor
        .items[index_find(&cache->steps, pair_key(state, cache->actions.items[entry]))];
}

#endif
