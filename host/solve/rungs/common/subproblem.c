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
    return subproblem_build(&part, problem, problem->start.items, stream) && ok;
}

/* The index of the first entry in the window that completed and gives a state, or the window's end. */
static size_t find_anchor(const Problem *problem, Window window, Word *state) {
    const Entry *entries = problem->entries.items;
    size_t anchor = window.first;
    while (anchor < window.end && (entries[anchor].kind != ENTRY_LIVE ||
                                   !problem->state_after(problem, entries[anchor].action, state)))
        anchor++;
    return anchor;
}

/* What overlaps the anchor may have taken effect before it. If that has substeps, it keeps its slot for good,
 * as a crashed operation does, since it may stop between two of them. */
static bool add_entry_after(Problem *part, const Problem *problem, size_t index, const Entry *anchor) {
    const Entry *entry = &problem->entries.items[index];
    size_t count = part->entries.count;
    if (entry == anchor || entry->due < anchor->call)
        return true;
    if (!add_entry(part, problem, index, entry->call <= anchor->due, TIME_NEVER))
        return false;
    Entry *added = part->entries.count > count ? &part->entries.items[count] : NULL;
    if (added && added->kind == ENTRY_OPTIONAL && added->action.traits & TRAIT_SUBSTEPS)
        added->due = TIME_NEVER;
    return true;
}

bool window_build_anchored(WindowCursor *cursor, const Problem *problem, Window window, EventStream *stream) {
    assert(window.first < problem->entries.count && window.end <= problem->entries.count);
    const Entry *entries = problem->entries.items;
    Problem part = {0};
    Words state = {0};
    if (!words_fill(&state, problem->start.count, 0))
        return false;
    size_t anchor = find_anchor(problem, window, state.items);
    bool ok = advance(cursor, problem, window.first);
    for (size_t i = 0; ok && anchor < window.end && i < cursor->pending.count; i++)
        ok = add_entry_after(&part, problem, cursor->pending.items[i], &entries[anchor]);
    for (size_t i = window.first; ok && anchor < window.end && i < window.end; i++)
        ok = add_entry_after(&part, problem, i, &entries[anchor]);
    ok = subproblem_build(&part, problem, state.items, stream) && ok;
    if (ok && window.end < problem->entries.count)
        stream_end_before(stream, entries[window.end].call);
    ARRAY_FREE(state);
    return ok;
}

bool subproblem_build(Problem *part, const Problem *whole, const Word *start, EventStream *stream) {
    assert(!whole->state_count || *start < whole->state_count);
    part->kernels = whole->kernels;
    part->atomic = whole->atomic;
    part->progress_words = whole->progress_words;
    part->pool = whole->pool; /* borrowed */
    bool ok = words_append(&part->start, start, whole->start.count) &&
              (!whole->state_count || problem_renumber_states(part)) && stream_build(stream, part);
    part->pool = (Words){0};
    problem_free(part);
    return ok;
}
