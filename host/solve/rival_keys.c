#include "solve/rival_keys.h"

#include "solve/methods.h"

/* How many objects are decided together. The first that is invalid ends the work. */
enum { TASKS_AT_ONCE = 256 };

static linsweep_status decide_split(Solver *solver, const Rules *rules, const Object *objects, uint32_t count,
                                    linsweep_verdict *verdict, linsweep_error *error) {
    uint32_t objects_per_task = splits_by_object(rules->condition) ? 1 : count;
    Request request = {.timeout = solver->session.options->timeout};
    linsweep_status status = LINSWEEP_OK;
    *verdict = LINSWEEP_VALID;
    for (uint32_t next = 0; next < count && status == LINSWEEP_OK && *verdict != LINSWEEP_INVALID;) {
        Task tasks[TASKS_AT_ONCE];
        size_t task_count = 0;
        for (; task_count < TASKS_AT_ONCE && next < count; next += objects_per_task)
            tasks[task_count++] = (Task){.objects = &objects[next], .object_count = objects_per_task};
        status = solve_tasks(solver, rules, tasks, task_count, request, error);
        for (size_t i = 0; i < task_count; i++) {
            if (tasks[i].decision.verdict != LINSWEEP_VALID && *verdict != LINSWEEP_INVALID)
                *verdict =
                    tasks[i].decision.verdict == LINSWEEP_INVALID ? LINSWEEP_INVALID : LINSWEEP_UNKNOWN;
            task_free(&tasks[i]);
        }
    }
    return status;
}

static linsweep_status decide_reading(Solver *solver, Rules rules, const History *history, Keys keys,
                                      linsweep_verdict *verdict, linsweep_error *error) {
    Split split = {0};
    Fault fault = {0};
    rules.keys = keys;
    bool ok = split_history(&rules, history, &split, &fault) == LINSWEEP_OK;
    Object *objects = calloc((size_t)split.object_count + 1, sizeof *objects);
    Operation *buffer = calloc(keys == KEYS_NONE ? 1 : history->operation_count, sizeof *buffer);
    linsweep_status status = LINSWEEP_NO_MEMORY;
    if (ok && objects && buffer) {
        for (size_t i = 0, used = 0; i < split.object_count; used += split_buffer_size(&split, (uint32_t)i++))
            objects[i] = split_object(&rules, &split, (uint32_t)i, buffer + used);
        status = decide_split(solver, &rules, objects, split.object_count, verdict, error);
    }
    free(objects);
    free(buffer);
    text_free(&fault.message);
    split_free(&split);
    return status;
}

static void describe_reading(const Rules *rules, Operation example, Keys keys, linsweep_verdict verdict,
                             Text *message) {
    text_format(message, "with --keys %s it is ",
                keys == KEYS_TUPLE   ? "tuple"
                : keys == KEYS_FIELD ? "field"
                                     : "none");
    strip_key(rules, keys, &example);
    if (keys == KEYS_TUPLE) {
        quote_value(rules->values, example.input, message);
    } else {
        text_add(message, "one value");
    }
    if (keys != KEYS_NONE) {
        text_add(message, " on the key ");
        quote_value(rules->values, example.key, message);
    }
    text_format(message, ", and the history is %s",
                verdict == LINSWEEP_VALID     ? "valid"
                : verdict == LINSWEEP_INVALID ? "invalid"
                                              : "unknown");
}

/* A history has a rival only if some operation is such. */
static const Operation *first_with_pair(const Rules *rules, const History *history) {
    const Operation *operation = history->operations;
    for (Value key, rest;
         operation->outcome == OUTCOME_FAIL || !value_as_pair(rules->values, operation->input, &key, &rest);)
        operation++;
    return operation;
}

linsweep_status rule_out_rival_keys(Solver *solver, const Rules *rules, const Split *split, Fault *fault,
                                    linsweep_error *error) {
    if (split->rival == KEYS_AUTO)
        return LINSWEEP_OK;
    linsweep_verdict verdict = LINSWEEP_UNKNOWN, of_rival = LINSWEEP_UNKNOWN;
    linsweep_status status = decide_reading(solver, *rules, split->history, split->keys, &verdict, error);
    if (status == LINSWEEP_OK)
        status = decide_reading(solver, *rules, split->history, split->rival, &of_rival, error);
    if (status != LINSWEEP_OK || (verdict == of_rival && verdict != LINSWEEP_UNKNOWN))
        return status;
    const Operation *example = first_with_pair(rules, split->history);
    fault->time = example->call;
    text_add(&fault->message, "the keys are ambiguous, as every value is a pair, such as ");
    quote_value(rules->values, example->input, &fault->message);
    text_add(&fault->message, ": ");
    describe_reading(rules, *example, split->keys, verdict, &fault->message);
    text_add(&fault->message, "; ");
    describe_reading(rules, *example, split->rival, of_rival, &fault->message);
    return LINSWEEP_BAD_INPUT;
}
