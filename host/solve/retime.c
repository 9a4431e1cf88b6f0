#include "solve/retime.h"

/* Gives new times to the busy period of the operations from `first` up to `end`. Completions keep their
 * order, which is the best guess at the order of effects. `completions` is scratch space. */
static void widen(Retimed *retimed, uint32_t first, uint32_t end, uint64_t *completions) {
    Operation *operations = retimed->operations.items;
    Time *real_times = retimed->real_times.items;
    size_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        if (operations[i].outcome != OUTCOME_INFO)
            completions[count++] = pair_key(operations[i].completion, i);
        operations[i].call = first + i;
        operations[i].completion = TIME_NEVER;
    }
    sort_keys(completions, count);
    for (Time time = 2 * first; time < 2 * end; time++)
        real_times[time] = count ? (Time)(completions[count - 1] >> 32) : TIME_NEVER;
    for (uint32_t i = 0; i < count; i++) {
        operations[(uint32_t)completions[i]].completion = first + end + i;
        real_times[first + end + i] = (Time)(completions[i] >> 32);
    }
}

bool retime(Retimed *retimed, const Object *object, Condition condition) {
    retimed->object = *object;
    if (keeps_real_time(condition))
        return true;
    uint64_t *completions = malloc(((size_t)object->count + 1) * sizeof *completions);
    bool ok = completions && ARRAY_RESIZE(retimed->operations, object->count) &&
              ARRAY_RESIZE(retimed->real_times, 2 * (size_t)object->count);
    for (uint32_t first = 0, end = 0; ok && first < object->count; first = end) {
        Time busy_until = condition == CONDITION_QUIESCENT ? object->operations[first].call : TIME_NEVER;
        for (; end < object->count && object->operations[end].call <= busy_until; end++) {
            const Operation *operation = &object->operations[end];
            busy_until =
                MAX(busy_until, operation->outcome == OUTCOME_INFO ? TIME_NEVER : operation->completion);
            retimed->operations.items[end] = *operation;
        }
        widen(retimed, first, end, completions);
    }
    retimed->object.operations = retimed->operations.items;
    free(completions);
    return ok;
}

void retimed_free(Retimed *retimed) {
    ARRAY_FREE(retimed->operations);
    ARRAY_FREE(retimed->real_times);
}
