#include "monitors/moments.h"

#include <string.h>

enum { WORD_BITS = 64 };

Keyed *completions_in_order(Arena *arena, Accesses accesses, uint32_t *count) {
    Keyed *completions = ALLOCATE(arena, Keyed, accesses.count);
    if (!completions)
        return NULL;
    *count = 0;
    for (uint32_t i = 0; i < accesses.count; i++)
        if (accesses.accesses[i].completion != TIME_NEVER)
            completions[(*count)++] = keyed(accesses.accesses[i].completion, i);
    return keyed_sort(completions, *count) ? completions : NULL;
}

Span *spans_of(Arena *arena, Accesses accesses, Moment *end) {
    uint32_t completed;
    const Keyed *completions = completions_in_order(arena, accesses, &completed);
    Span *spans = ALLOCATE(arena, Span, accesses.count);
    if (!completions || !spans)
        return NULL;
    Moment now = 0;
    uint32_t called = 0;
    for (uint32_t i = 0; i < completed; i++) {
        Moment next = now + 1;
        while (called < accesses.count && accesses.accesses[called].call < key_of(completions[i]))
            spans[called++].first = now = next;
        spans[index_of(completions[i])].last = now;
    }
    *end = now + 1;
    for (; called < accesses.count; called++)
        spans[called].first = *end;
    for (uint32_t i = 0; i < accesses.count; i++)
        if (accesses.accesses[i].completion == TIME_NEVER)
            spans[i].last = *end;
    return spans;
}

static uint64_t bit_of(size_t position) { return (uint64_t)1 << position % WORD_BITS; }
static size_t lowest_bit(uint64_t word) { return (size_t)__builtin_ctzll(word); }
static size_t highest_bit(uint64_t word) { return WORD_BITS - 1 - (size_t)__builtin_clzll(word); }

bool moments_start(MomentSet *set, Arena *arena, Moment end, bool full) {
    size_t last = end;
    set->height = 0;
    do {
        size_t words = last / WORD_BITS + 1;
        uint64_t *level = set->levels[set->height++] = ALLOCATE(arena, uint64_t, words);
        if (!level)
            return false;
        memset(level, full ? UINT8_MAX : 0, words * sizeof *level);
        level[words - 1] &= 2 * bit_of(last) - 1;
        last /= WORD_BITS;
    } while (last > 0);
    return true;
}

void moments_insert(MomentSet *set, Moment moment) {
    for (unsigned level = 0; level < set->height; level++, moment /= WORD_BITS)
        set->levels[level][moment / WORD_BITS] |= bit_of(moment);
}

void moments_erase(MomentSet *set, Moment moment) {
    for (unsigned level = 0; level < set->height; level++, moment /= WORD_BITS) {
        uint64_t *word = &set->levels[level][moment / WORD_BITS];
        *word &= ~bit_of(moment);
        if (*word)
            break;
    }
}

static inline Moment nearest(const MomentSet *set, Moment moment, bool later) {
    size_t at = moment;
    if (moments_contain(set, moment))
        return moment;
    for (unsigned level = 0; level < set->height; level++, at /= WORD_BITS) {
        uint64_t word = set->levels[level][at / WORD_BITS] & (later ? ~(2 * bit_of(at) - 1) : bit_of(at) - 1);
        if (!word)
            continue;
        for (at /= WORD_BITS;; word = set->levels[--level][at]) {
            at = at * WORD_BITS + (later ? lowest_bit(word) : highest_bit(word));
            if (level == 0)
                return (Moment)at;
        }
    }
    return NO_INDEX;
}

Moment moments_next(const MomentSet *set, Moment moment) { return nearest(set, moment, true); }
Moment moments_previous(const MomentSet *set, Moment moment) { return nearest(set, moment, false); }
