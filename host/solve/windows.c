#include "solve/windows.h"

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

static bool advance(WindowMaker *maker, const Problem *problem, size_t first) {
    const Entry *entries = problem->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < maker->pending.count; i++)
        if (entries[maker->pending.items[i]].due >= entries[first].call)
            maker->pending.items[kept++] = maker->pending.items[i];
    maker->pending.count = kept;
    for (; maker->next < first; maker->next++)
        if (entries[maker->next].due >= entries[first].call && !ARRAY_PUSH(maker->pending, (Word)maker->next))
            return false;
    return true;
}

/* An operation that reaches over an edge may have taken effect beyond it. */
static bool add_entry(Problem *part, const Problem *problem, size_t index, bool earlier, Time end) {
    Entry entry = problem->entries.items[index];
    entry.origin = (uint32_t)index;
    if (entry.kind == ENTRY_LIVE && (earlier || entry.due >= end)) {
        if (entry.action.traits & TRAIT_READ_ONLY)
            return true;
        entry.kind = ENTRY_OPTIONAL;
    }
    return ARRAY_PUSH(part->entries, entry);
}

bool window_build(WindowMaker *maker, const Problem *problem, Window window, bool with_earlier_crashed,
                  EventStream *stream) {
    const Entry *entries = problem->entries.items;
    Time end = window.last < problem->entries.count ? entries[window.last].call : TIME_NEVER;
    Problem part = {.any_start = true};
    bool room = advance(maker, problem, window.first);
    for (size_t i = 0; room && i < maker->pending.count; i++)
        if (with_earlier_crashed || entries[maker->pending.items[i]].kind != ENTRY_CRASHED)
            room = add_entry(&part, problem, maker->pending.items[i], true, end);
    for (size_t i = window.first; room && i < window.last; i++)
        room = add_entry(&part, problem, i, false, end);
    return part_build(&part, problem, 0, stream) && room;
}

bool part_build(Problem *part, const Problem *whole, Word start, EventStream *stream) {
    part->kernels = whole->kernels;
    part->atomic = true;
    bool built =
        words_fill(&part->start, 1, start) && problem_renumber_states(part) && stream_build(stream, part);
    problem_free(part);
    return built;
}
