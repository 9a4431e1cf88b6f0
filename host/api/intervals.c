/* linsweep_add_intervals: whole operations, from arrays. */
#include "history/builder.h"

#include <inttypes.h>

enum { INTERVALS_AT_ONCE = 64 };

static Value item_or(const Value *array, size_t index, Value otherwise) {
    return array ? array[index] : otherwise;
}

static bool holds_item(const Values *values, const Value *array, size_t index) {
    return !array || values_hold(values, array[index]);
}

/* Returns what is wrong with one of the operations, or NULL. */
static const char *read_interval(linsweep_batch *batch, const linsweep_intervals *given, size_t i,
                                 Interval *interval) {
    static const uint32_t types[] = {[LINSWEEP_COMPLETED_OK] = EVENT_OK,
                                     [LINSWEEP_COMPLETED_FAIL] = EVENT_FAIL,
                                     [LINSWEEP_COMPLETED_INFO] = EVENT_INFO};
    const Values *values = batch->batch.values;
    unsigned completion = given->completion ? given->completion[i] : LINSWEEP_COMPLETED_OK;
    if (completion >= LENGTH(types))
        return "its completion is none of ok, fail and info";
    if (!holds_item(values, given->f, i) || value_kind(values, given->f[i]) != KIND_KEYWORD)
        return "its f is not a keyword";
    if (!holds_item(values, given->input, i) || !holds_item(values, given->output, i) ||
        !holds_item(values, given->key, i) || !holds_item(values, given->producer, i))
        return "it has a bad value, such as one of another batch";
    bool returns = completion != LINSWEEP_COMPLETED_INFO;
    if (returns && given->returned[i] < given->call[i])
        return "the operation returns before it is called";
    *interval = (Interval){
        .event = {types[completion],
                  given->process ? linsweep_integer(batch, given->process[i]) : VALUE_ABSENT, given->f[i],
                  item_or(given->output, i, VALUE_NIL), item_or(given->key, i, VALUE_ABSENT),
                  item_or(given->producer, i, VALUE_ABSENT), 0},
        .input = item_or(given->input, i, given->output ? VALUE_ABSENT : VALUE_NIL),
        .returns = returns,
        .call = {given->call[i], 0},
        .completion = returns ? (Timestamp){given->returned[i], 0} : NO_TIMESTAMP};
    return NULL;
}

/* Adds the operations from `first` up to `end` to the open history. A bad one makes that an error. */
static bool add_to_history(linsweep_batch *batch, const linsweep_intervals *given, size_t first, size_t end) {
    Pairing *pairing = &batch->pairing;
    pairing->fields.has_separate_results |= given->input != NULL;
    Interval intervals[INTERVALS_AT_ONCE];
    for (size_t count; first < end; first += count) {
        count = MIN(end - first, LENGTH(intervals));
        for (size_t i = 0; i < count; i++) {
            const char *mistake = read_interval(batch, given, first + i, &intervals[i]);
            if (mistake) {
                pairing_fail(pairing, 0, "event %zu: %s", pairing_records(pairing) + i, mistake);
                return false;
            }
        }
        pairing_add_intervals(pairing, intervals, count, 0);
    }
    batch->out_of_memory |= pairing->out_of_memory;
    return true;
}

linsweep_status linsweep_add_intervals(linsweep_batch *batch, const linsweep_intervals *intervals) {
    bool is_valid = batch->has_open_history || intervals->history;
    if (is_valid && intervals->count && !(intervals->f && intervals->call && intervals->returned)) {
        if (batch->has_open_history)
            pairing_fail(&batch->pairing, 0, "intervals need their f, call and returned");
        is_valid = false;
    }
    size_t count = is_valid ? intervals->count : 0;
    for (size_t first = 0, end = 0; first < count && !batch->out_of_memory; first = end) {
        while (end < count && (!intervals->history || intervals->history[end] == intervals->history[first]))
            end++;
        if (intervals->history) {
            char name[sizeof "-9223372036854775808"];
            snprintf(name, sizeof name, "%" PRId64, intervals->history[first]);
            builder_next_history(batch, name);
        }
        is_valid &= add_to_history(batch, intervals, first, end);
    }
    return batch->out_of_memory ? LINSWEEP_NO_MEMORY : is_valid ? LINSWEEP_OK : LINSWEEP_BAD_USAGE;
}
