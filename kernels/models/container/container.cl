/* fifo-queue, stack, priority-queue and unordered-queue: a count, then the items. The last two keep them
 * sorted. The capacity is the most that any order of the history can hold, so an add never lacks room. */
#include "../items.cl"

#include "operands.h"

static inline Word first_not_less(global const Word *items, Word count, Word item) {
    Word low = 0, high = count;
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool is_unordered(Step step) { return step.pool[CONTAINER_DISCIPLINE] == DISCIPLINE_UNORDERED; }

/* The place of an item that may come out next, or NONE. If `item` is zero, any will do. */
static inline Word place_of_next(Step step, Word item) {
    Word count = step.state[0];
    global const Word *items = step.state + 1;
    Word place = step.pool[CONTAINER_DISCIPLINE] == DISCIPLINE_STACK ? count - 1 : 0;
    if (is_unordered(step))
        place = item ? first_not_less(items, count, item) : step.choice;
    return place < count && (!item || items[place] == item) ? place : NONE;
}

static inline bool remove_next(Step step, Word item) {
    Word place = place_of_next(step, item);
    if (place == NONE)
        return false;
    delete_item(step.state + 1, step.state[0], place);
    step.state[0]--;
    return true;
}

static inline bool add_item(Step step, Word item) {
    Word count = step.state[0];
    if (count == step.pool[CONTAINER_CAPACITY])
        return false;
    bool sorted = step.pool[CONTAINER_DISCIPLINE] >= DISCIPLINE_PRIORITY;
    insert_item(step.state + 1, count, sorted ? first_not_less(step.state + 1, count, item) : count, item);
    step.state[0]++;
    return true;
}

/* A drain is a loop of removals, which ends when one finds nothing. One that crashed may stop anywhere. */
static inline StepResult step_of_drain(Step step) {
    if (step.action.f == CONTAINER_DRAIN_ANY)
        return remove_next(step, 0) ? STEP_MORE : STEP_REFUSED;
    if (step.progress[0] == step.action.b)
        return done_if(step.state[0] == 0);
    return remove_next(step, step.pool[step.action.a + step.progress[0]++]) ? STEP_MORE : STEP_REFUSED;
}

static inline StepResult model_step(Step step) {
    switch (step.action.f) {
    case CONTAINER_ADD:
        return done_if(add_item(step, step.action.a));
    case CONTAINER_REMOVE:
    case CONTAINER_REMOVE_ANY:
        return done_if(remove_next(step, step.action.a));
    case CONTAINER_EMPTY:
        return done_if(step.state[0] == 0);
    case CONTAINER_PEEK:
        return done_if(place_of_next(step, step.action.a) != NONE);
    default:
        return step_of_drain(step);
    }
}

static inline Word count_candidates(Step step) {
    bool takes_any = step.action.f == CONTAINER_REMOVE_ANY || step.action.f == CONTAINER_DRAIN_ANY;
    return takes_any && is_unordered(step) ? step.state[0] : 1;
}

#define MODEL_CHOICES(step) count_candidates(step)
