/* Writes a problem of transitions in the form of a pack's block, so that the column kernels can read it. The
 * block has one history of one object, and is marked as trusted. */
#include "sweep/columns.h"

#include <assert.h>
#include <string.h>

/* Beyond these the kernels seldom decide a problem, and never sooner than the ladder. */
enum { MOST_CRASHED = 14, MOST_OPEN_ON_AVERAGE = 10, MOST_ENTRIES = 1 << 23 };

/* The kernels start in state 0, so that state and the problem's first swap numbers. NONE becomes
 * CODE_ANY_STATE. */
static Half state_code(Word state, Word start) {
    return (Half)(state == start ? 0 : state == 0 ? start : state);
}

static ActionCode code_of(const Entry *entry, Word start) {
    Action action = entry->action;
    Word flags = (entry->kind == ENTRY_CRASHED ? CODE_CRASHED : CODE_LIVE) |
                 (action.traits & TRAIT_NEGATED ? CODE_NEGATED : 0);
    return (ActionCode){state_code(action.a, start), state_code(action.b, start), flags};
}

/* With at most seven states there are only 256 possible actions, so all such problems share one table of
 * them. An action's index is, from the lowest bit: three bits of `from`, in which 7 is any state; three of
 * `to`; whether it crashed; and whether it is negated. */
enum {
    SHARED_CODES = 256,
    SHARED_ANY_STATE = 7,
    SHARED_TO_SHIFT = 3,
    SHARED_CRASHED = 64,
    SHARED_NEGATED = 128
};

static Word shared_code_index(ActionCode code) {
    return (code.from & SHARED_ANY_STATE) | code.to << SHARED_TO_SHIFT |
           (code.flags_and_key & CODE_CRASHED ? SHARED_CRASHED : 0) |
           (code.flags_and_key & CODE_NEGATED ? SHARED_NEGATED : 0);
}

static ActionCode shared_code_at(Word index) {
    Word from = index & SHARED_ANY_STATE, to = index >> SHARED_TO_SHIFT & SHARED_ANY_STATE;
    return (ActionCode){(Half)(from == SHARED_ANY_STATE ? CODE_ANY_STATE : from), (Half)to,
                        (index & SHARED_CRASHED ? CODE_CRASHED : CODE_LIVE) |
                            (index & SHARED_NEGATED ? CODE_NEGATED : 0)};
}

/* Returns the table's offset, and adds the table if the batch lacks it. 0 without memory. */
static Word shared_codes(ColumnBatch *batch) {
    if (!batch->shared_codes &&
        (batch->shared_codes = columns_allocate(batch, SHARED_CODES * sizeof(ActionCode))))
        for (Word index = 0; index < SHARED_CODES; index++)
            ((ActionCode *)(batch->input.items + batch->shared_codes))[index] = shared_code_at(index);
    return batch->shared_codes;
}

typedef struct {
    uint64_t duration; /* one more than the last time that matters, counting from the first call */
    uint64_t spans;    /* the sum of those of the live entries */
    Word crashed;
    Word bits; /* every wait and span ORed together, which is as wide as the largest */
} ProblemExtent;

static ProblemExtent extent_of(const Problem *problem) {
    const Entry *entries = problem->entries.items;
    ProblemExtent extent = {0};
    Time last = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        bool crashed = entries[i].kind == ENTRY_CRASHED;
        Time end = crashed ? entries[i].call : entries[i].due;
        last = MAX(last, end);
        extent.spans += end - entries[i].call;
        extent.crashed += crashed;
        extent.bits |= (end - entries[i].call) | (i ? entries[i].call - entries[i - 1].call : 1);
    }
    extent.duration = (uint64_t)last - entries[0].call + 1;
    return extent;
}

static inline void put_number(uint8_t *column, Word width, size_t row, Word number) {
    Half half = (Half)number;
    if (width == 1)
        column[row] = (uint8_t)number;
    else if (width == sizeof half)
        memcpy(column + row * sizeof half, &half, sizeof half);
    else
        memcpy(column + row * sizeof number, &number, sizeof number);
}

/* A crashed entry's span may be cut short by the width, but the kernels do not use it. */
static inline void write_rows(const Problem *problem, const ColumnBlock *block, Word *input, Word width,
                              bool shares_codes) {
    uint8_t *waits = (uint8_t *)input + block->waits.offset, *spans = (uint8_t *)input + block->spans.offset;
    uint8_t *actions = (uint8_t *)input + block->actions.offset;
    ActionCode *codes = (ActionCode *)(input + block->codes);
    const Entry *entries = problem->entries.items;
    const Word start = problem->start.items[0], count = (Word)problem->entries.count;
    Time before = entries[0].call - 1;
    for (Word i = 0; i < count; i++) {
        Entry entry = entries[i];
        assert(entry.kind != ENTRY_OPTIONAL && entry.action.b < problem->state_count);
        ActionCode code = code_of(&entry, start);
        if (!shares_codes)
            codes[i] = code;
        put_number(waits, width, i, entry.call - before);
        put_number(spans, width, i, entry.due - entry.call);
        put_number(actions, width, i, shares_codes ? shared_code_index(code) : i);
        before = entry.call;
    }
}

static Word bytes_to_hold(Word number) {
    return number <= UINT8_MAX ? 1 : number <= UINT16_MAX ? sizeof(Half) : sizeof(Word);
}

/* Unless the codes are shared, each entry has a code of its own. Two calls can share a time, which makes a
 * wait of -1. So waits are stored plus one, in a column whose base is NONE, which is -1. */
bool columns_add_problem(ColumnBatch *batch, const Problem *problem) {
    size_t count = problem->entries.count;
    if (!problem->state_count || problem->state_count >= CODE_ANY_STATE || !count || count > MOST_ENTRIES)
        return false;
    ProblemExtent extent = extent_of(problem);
    uint64_t duration = extent.duration;
    if (extent.crashed > MOST_CRASHED || extent.spans > MOST_OPEN_ON_AVERAGE * duration ||
        duration >= COLUMN_TIME_LIMIT)
        return false;
    bool shares_codes = problem->state_count <= SHARED_ANY_STATE;
    Word code_count = shares_codes ? SHARED_CODES : (Word)count;
    Word width = bytes_to_hold(extent.bits | (code_count - 1)), size = (Word)count * width;
    Word codes = shares_codes ? shared_codes(batch) : columns_allocate(batch, count * sizeof(ActionCode));
    Word place = codes ? columns_allocate(batch, sizeof(ColumnBlock) + 3 * (size_t)size) : 0;
    if (!place)
        return false;
    Word first = place * sizeof(Word) + sizeof(ColumnBlock);
    ColumnBlock block = {.waits = {first, width, NONE},
                         .spans = {first + size, width, 0},
                         .actions = {first + 2 * size, width, 0},
                         .codes = codes,
                         .code_count = code_count,
                         .state_count = problem->state_count,
                         .flags = batch->flags | BLOCK_TRUSTED};
    memcpy(batch->input.items + place, &block, sizeof block);
    if (width == 1 && shares_codes) /* the usual case, inlined with these as constants */
        write_rows(problem, &block, batch->input.items, 1, true);
    else
        write_rows(problem, &block, batch->input.items, width, shares_codes);
    return columns_add_history(batch, (ObjectRecord){.block = place,
                                                     .count = (Word)count,
                                                     .duration = (Word)duration,
                                                     .capacity = 1,
                                                     .crashed = extent.crashed});
}
