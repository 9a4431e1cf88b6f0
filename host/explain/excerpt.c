#include "explain/excerpt.h"

#include "explain/footprint.h"

#include <string.h>

const Function *function_of(const Rules *rules, const Operation *operation) {
    uint32_t index = rules_function(rules, operation->f);
    return index == NONE ? NULL : &rules->model->functions[index];
}

bool is_named(const Rules *rules, const Operation *operation, const char *name) {
    const Function *function = function_of(rules, operation);
    return function && strcmp(function->name, name) == 0;
}

bool changes_nothing(const Rules *rules, const Operation *operation) {
    return operation->outcome == OUTCOME_FAIL || function_of(rules, operation)->reads_only;
}

static bool constrains(const Rules *rules, const Operation *operation) {
    bool of_register = family_of(rules) == FAMILY_REGISTER;
    if (operation->outcome == OUTCOME_FAIL)
        return of_register && rules->observe_failed_cas && is_named(rules, operation, "cas");
    if (!changes_nothing(rules, operation))
        return true;
    bool excused = of_register && !rules->exact_nil_reads && operation->output == VALUE_NIL;
    return operation->outcome == OUTCOME_OK && !excused;
}

static Time end_of(const Operation *operation) {
    return operation->outcome == OUTCOME_INFO ? TIME_NEVER : operation->completion;
}

/* Finds the busy period that begins with an operation, and returns the index of the first one after it. */
static uint32_t find_busy_period(const Object *object, uint32_t first, Time *end) {
    uint32_t next = first;
    for (*end = object->operations[first].call; next < object->count && object->operations[next].call <= *end;
         next++)
        *end = MAX(*end, end_of(&object->operations[next]));
    return next;
}

static void add_object(const Inquiry *inquiry, uint32_t index, Excerpt *excerpt) {
    const Rules *rules = &inquiry->rules;
    const Object *object = &inquiry->objects[index];
    Time begin = 0, end = 0;
    for (uint32_t i = 0, next_period = 0; i < object->count; i++) {
        const Operation *operation = &object->operations[i];
        if (rules->condition != CONDITION_QUIESCENT) {
            begin = operation->call;
            end = rules->condition == CONDITION_SERIALIZABLE ? TIME_NEVER : end_of(operation);
        } else if (i == next_period) {
            begin = operation->call;
            next_period = find_busy_period(object, i, &end);
        }
        if (constrains(rules, operation))
            excerpt->items[excerpt->count++] =
                (Part){.operation = *operation,
                       .place = {index, i},
                       .lane = has_one_lane(rules) ? VALUE_NIL : operation->process,
                       .begin = begin,
                       .end = end,
                       .wanted = true};
    }
}

static int by_call(const void *a, const void *b) {
    Time first = ((const Part *)a)->operation.call, second = ((const Part *)b)->operation.call;
    return (first > second) - (first < second);
}

bool excerpt_whole(Inquiry *inquiry, Excerpt *excerpt) {
    excerpt->count = 0;
    for (uint32_t i = 0; i < inquiry->object_count; i++) {
        if (!inquiry_got(inquiry, ARRAY_RESERVE(*excerpt, excerpt->count + inquiry->objects[i].count + 1)))
            return false;
        add_object(inquiry, i, excerpt);
    }
    if (inquiry->object_count > 1)
        qsort(excerpt->items, excerpt->count, sizeof(Part), by_call);
    return true;
}

bool excerpt_copy(Inquiry *inquiry, const Excerpt *from, Excerpt *to) {
    if (!inquiry_got(inquiry, ARRAY_RESIZE(*to, from->count)))
        return false;
    for (size_t i = 0; i < from->count; i++)
        to->items[i] = from->items[i];
    return true;
}

bool part_weaken(const Rules *rules, Part *part) {
    Operation *operation = &part->operation;
    if (changes_nothing(rules, operation))
        return false;
    const Function *function = function_of(rules, operation);
    if (!function->has_own_result && function->argument != ARGUMENT_NONE)
        operation->input = operation->output;
    operation->output = VALUE_NIL;
    operation->outcome = OUTCOME_INFO;
    part->end = TIME_NEVER;
    part->changes |= CHANGE_WEAKENED;
    return true;
}

bool excerpt_until(Inquiry *inquiry, const Excerpt *from, Time time, Excerpt *to) {
    /* Without real time, what is invoked later may still take effect earlier. */
    Time last_begin = splits_by_object(inquiry->rules.condition) ? time : TIME_NEVER;
    size_t count = from->count;
    to->count = 0;
    for (size_t i = 0; i < count && from->items[i].begin <= last_begin; i++) {
        Part part = from->items[i];
        bool stays =
            is_crashed(&part) || part.operation.completion <= time || part_weaken(&inquiry->rules, &part);
        if (stays && !inquiry_got(inquiry, ARRAY_PUSH(*to, part)))
            return false;
    }
    return true;
}
