#include "solve/rungs/common/subproblem.h"

#include <assert.h>

void window_cursor_free(WindowCursor *cursor) { ARRAY_FREE(cursor->pending); }

/* Leaves in `pending` the entries before `first` that are not yet due at its call. */
static bool advance(WindowCursor *cursor, const Problem *problem, size_t first) {
    assert(cursor->next <= first);
    const Entry *entries = problem->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < cursor->pending.count; i++)
        if (entries[cursor->pending.items[i]].due >= entries[first].call)
            cursor->pending.items[kept++] = cursor->pending.items[i];
    cursor->pending.count = kept;
    for (; cursor->next < first; cursor->next++)
        if (entries[cursor->next].due >= entries[first].call &&
            !ARRAY_PUSH(cursor->pending, (Word)cursor->next))
            return false;
    return true;
}

/* An operation that reaches over an edge may have taken effect beyond it, so it becomes optional. An optional
 * read constrains nothing. */
static bool add_entry(Problem *part, const Problem *problem, size_t index, bool began_earlier,
                      Time end_time) {
    Entry entry = problem->entries.items[index];
    entry.origin = (uint32_t)index;
    if (entry.kind == ENTRY_LIVE && (began_earlier || entry.due >= end_time)) {
        if (entry.action.traits & TRAIT_READ_ONLY)
            return true;
        entry.kind = ENTRY_OPTIONAL;
    }
    return ARRAY_PUSH(part->entries, entry);
}

bool window_build(WindowCursor *cursor, const Problem *problem, Window window, bool with_earlier_crashed,
                  EventStream *stream) {
    assert(window.first < problem->entries.count && window.end <= problem->entries.count);
    const Entry *entries = problem->entries.items;
    Time end_time = window.end < problem->entries.count ? entries[window.end].call : TIME_NEVER;
    Problem part = {.any_start = true};
    bool ok = advance(cursor, problem, window.first);
    for (size_t i = 0; ok && i < cursor->pending.count; i++)
        if (with_earlier_crashed || entries[cursor->pending.items[i]].kind != ENTRY_CRASHED)
            ok = add_entry(&part, problem, cursor->pending.items[i], true, end_time);
    for (size_t i = window.first; ok && i < window.end; i++)
        ok = add_entry(&part, problem, i, false, end_time);
    return subproblem_build(&part, problem, 0, stream) && ok;
}

bool subproblem_build(Problem *part, const Problem *whole, Word start, EventStream *stream) {
    assert(start < whole->state_count);
    part->kernels = whole->kernels;
    part->atomic = true;
    bool ok =
        words_fill(&part->start, 1, start) && problem_renumber_states(part) && stream_build(stream, part);
    problem_free(part);
    return ok;
}
