/*     condition        group      begin and end
 *     sequential       process    both are the call
 *     quiescent        object     both are the first call since the object last had nothing open
 *     serializable     object     both are 0
 *     the others       object     the call and the completion
 *
 * A crashed operation never ends. */
#include "solve/precedence.h"

static void add_object(Precedence *precedence, const Object *object, Word index, Condition condition,
                       Index *groups) {
    Time busy_since = 0, busy_until = 0;
    for (uint32_t i = 0; i < object->count; i++) {
        const Operation *operation = &object->operations[i];
        bool crashed = operation->outcome == OUTCOME_INFO;
        Extent extent = {index_add(groups, condition == CONDITION_SEQUENTIAL ? operation->process : index),
                         operation->call, operation->completion};
        if (operation->call > busy_until)
            busy_since = operation->call;
        busy_until = MAX(busy_until, crashed ? TIME_NEVER : operation->completion);
        if (condition == CONDITION_SEQUENTIAL)
            extent.end = operation->call;
        else if (condition == CONDITION_QUIESCENT)
            extent.begin = extent.end = busy_since;
        else if (condition == CONDITION_SERIALIZABLE)
            extent.begin = extent.end = 0;
        if (crashed)
            extent.end = TIME_NEVER;
        precedence->extents.items[precedence->extents.count++] = extent;
    }
}

bool precedence_fill(Precedence *precedence, const Task *task, Condition condition) {
    Index groups = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < task->object_count; i++) {
        ok = ARRAY_PUSH(precedence->firsts, (Word)precedence->extents.count) &&
             ARRAY_RESERVE(precedence->extents, precedence->extents.count + task->objects[i].count);
        if (ok)
            add_object(precedence, &task->objects[i], i, condition, &groups);
    }
    precedence->group_count = (Word)groups.keys.count;
    ok = ok && !groups.failed;
    index_free(&groups);
    return ok;
}

void precedence_free(Precedence *precedence) {
    ARRAY_FREE(precedence->extents);
    ARRAY_FREE(precedence->firsts);
}

/* `latest` has, for each group, the latest beginning among the steps so far. */
static const char *find_violation(const Task *task, const Precedence *precedence, Condition condition,
                                  Time *latest) {
    for (size_t i = 0; i < task->witness.count; i++) {
        WitnessStep step = task->witness.items[i];
        if (step.object >= task->object_count || step.operation >= task->objects[step.object].count)
            return "it has an operation that the history does not";
        Extent extent = extent_of(precedence, step.object, step.operation);
        if (extent.end < latest[extent.group])
            return condition == CONDITION_SEQUENTIAL
                       ? "it puts an operation after one that its process called later"
                       : "it puts an operation after one that began later than it ended";
        latest[extent.group] = MAX(latest[extent.group], extent.begin);
    }
    return NULL;
}

const char *witness_order_violation(const Task *task, Condition condition, bool *no_memory) {
    Precedence precedence = {0};
    Time *latest = precedence_fill(&precedence, task, condition)
                       ? calloc(precedence.group_count + 1, sizeof *latest)
                       : NULL;
    *no_memory = !latest;
    const char *violation = latest ? find_violation(task, &precedence, condition, latest) : NULL;
    free(latest);
    precedence_free(&precedence);
    return violation;
}
