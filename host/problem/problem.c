#include "problem/problem.h"

#include "base/index.h"

#include <string.h>

size_t first_call_after(const Problem *problem, Time time) {
    size_t low = 0, high = problem->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (problem->entries.items[middle].call <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void problem_clear(Problem *problem) {
    problem->entries.count = problem->pool.count = problem->start.count = problem->names.count = 0;
    problem->progress_words = problem->state_count = 0;
    problem->finite = problem->atomic = problem->any_start = problem->looks_ahead = problem->beyond_limit =
        false;
    problem->has_processes = problem->is_sum = problem->allows_any_open = problem->is_provisional = false;
    problem->joined_kernels = NULL;
    problem->monitor = MONITOR_NONE;
    problem->access_of = NULL;
    problem->footprint_of = NULL;
    problem->elements = NULL;
    problem->state_after = NULL;
    problem->is_unlikely = NULL;
    problem->last_foreseen = NULL;
    problem->impossible = TIME_NEVER;
}

bool problem_copy(Problem *to, const Problem *from) {
    *to = *from;
    to->entries.items = NULL;
    to->entries.count = to->entries.capacity = 0;
    to->pool = to->start = to->names = (Words){0};
    if (!ARRAY_RESIZE(to->entries, from->entries.count))
        return false;
    if (from->entries.count)
        memcpy(to->entries.items, from->entries.items, from->entries.count * sizeof(Entry));
    return words_append(&to->pool, from->pool.items, from->pool.count) &&
           words_append(&to->start, from->start.items, from->start.count);
}

void problem_free(Problem *problem) {
    ARRAY_FREE(problem->entries);
    ARRAY_FREE(problem->pool);
    ARRAY_FREE(problem->start);
    ARRAY_FREE(problem->names);
}

bool problem_renumber_states(Problem *problem) {
    Index states = {0};
    problem->start.items[0] = index_add(&states, problem->start.items[0]);
    for (size_t i = 0; i < problem->entries.count; i++) {
        Action *action = &problem->entries.items[i].action;
        if (action->a != NONE)
            action->a = index_add(&states, action->a);
        action->b = index_add(&states, action->b);
    }
    bool ok = !states.failed && ARRAY_RESIZE(problem->names, states.keys.count);
    for (size_t i = 0; ok && i < states.keys.count; i++)
        problem->names.items[i] = (Word)states.keys.items[i];
    /* If the problem may start in any state, one more stands for all those that no transition names. */
    problem->state_count = (Word)states.keys.count + problem->any_start;
    index_free(&states);
    return ok;
}

bool words_append(Words *words, const void *more, size_t count) {
    if (!ARRAY_RESERVE(*words, words->count + count))
        return false;
    if (count)
        memcpy(words->items + words->count, more, count * sizeof(Word));
    words->count += count;
    return true;
}

bool words_fill(Words *words, size_t count, Word word) {
    if (!ARRAY_RESIZE(*words, count))
        return false;
    for (size_t i = 0; i < count; i++)
        words->items[i] = word;
    return true;
}

static int by_word(const void *a, const void *b) {
    Word first = *(const Word *)a, second = *(const Word *)b;
    return (first > second) - (first < second);
}

void words_sort(Word *words, size_t count) {
    if (count)
        qsort(words, count, sizeof *words, by_word);
}
