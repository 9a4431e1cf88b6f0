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

static inline Word place_to_remove(Step step) {
    Word discipline = step.pool[CONTAINER_DISCIPLINE], count = step.state[0];
    if (discipline != DISCIPLINE_UNORDERED)
        return discipline == DISCIPLINE_STACK ? count - 1 : 0;
    return step.action.f == CONTAINER_REMOVE ? first_not_less(step.state + 1, count, step.action.a)
                                             : step.choice;
}

static inline StepResult model_step(Step step) {
    Word count = step.state[0], item = step.action.a;
    global Word *items = step.state + 1;
    if (step.action.f == CONTAINER_EMPTY)
        return done_if(count == 0);
    if (step.action.f == CONTAINER_ADD) {
        if (count == step.pool[CONTAINER_CAPACITY])
            return STEP_REFUSED;
        bool sorted = step.pool[CONTAINER_DISCIPLINE] >= DISCIPLINE_PRIORITY;
        insert_item(items, count, sorted ? first_not_less(items, count, item) : count, item);
        step.state[0]++;
        return STEP_DONE;
    }
    Word place = place_to_remove(step);
    if (place >= count || (step.action.f == CONTAINER_REMOVE && items[place] != item))
        return STEP_REFUSED;
    delete_item(items, count, place);
    step.state[0]--;
    return STEP_DONE;
}

static inline Word count_candidates(Step step) {
    bool any =
        step.action.f == CONTAINER_REMOVE_ANY && step.pool[CONTAINER_DISCIPLINE] == DISCIPLINE_UNORDERED;
    return any ? step.state[0] : 1;
}

#define MODEL_CHOICES(step) count_candidates(step)
