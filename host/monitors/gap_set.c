#include "monitors/gap_set.h"

#include <string.h>

static uint64_t bit_of(size_t position) { return (uint64_t)1 << position % GAPS_PER_WORD; }
static uint64_t bits_below(size_t position) { return bit_of(position) - 1; }
static uint64_t bits_up_to(size_t position) { return bits_below(position) | bit_of(position); }
static size_t lowest_bit(uint64_t word) { return (size_t)__builtin_ctzll(word); }
static size_t highest_bit(uint64_t word) { return GAPS_PER_WORD - 1 - (size_t)__builtin_clzll(word); }

bool gap_set_init(GapSet *set, Arena *arena, Gap end, bool full) {
    size_t last = end;
    set->height = 0;
    set->end = end;
    do {
        size_t words = last / GAPS_PER_WORD + 1;
        uint64_t *level = set->levels[set->height++] = ALLOCATE(arena, uint64_t, words);
        if (!level)
            return false;
        memset(level, full ? UINT8_MAX : 0, words * sizeof *level);
        level[words - 1] &= bits_up_to(last);
        last /= GAPS_PER_WORD;
    } while (last > 0);
    return true;
}

void gap_set_insert(GapSet *set, Gap gap) {
    assert(!gap_set_contains(set, gap));
    for (unsigned level = 0; level < set->height; level++, gap /= GAPS_PER_WORD)
        set->levels[level][gap / GAPS_PER_WORD] |= bit_of(gap);
}

void gap_set_erase(GapSet *set, Gap gap) {
    assert(gap_set_contains(set, gap));
    for (unsigned level = 0; level < set->height; level++, gap /= GAPS_PER_WORD) {
        uint64_t *word = &set->levels[level][gap / GAPS_PER_WORD];
        *word &= ~bit_of(gap);
        if (*word)
            break;
    }
}

/* Goes up until a word has a bit on the wanted side, and then down along the nearest bits. */
static inline Gap nearest(const GapSet *set, Gap gap, bool later) {
    size_t at = gap;
    if (gap_set_contains(set, gap))
        return gap;
    for (unsigned level = 0; level < set->height; level++, at /= GAPS_PER_WORD) {
        uint64_t word = set->levels[level][at / GAPS_PER_WORD] & (later ? ~bits_up_to(at) : bits_below(at));
        if (!word)
            continue;
        for (at /= GAPS_PER_WORD;; word = set->levels[--level][at]) {
            at = at * GAPS_PER_WORD + (later ? lowest_bit(word) : highest_bit(word));
            if (level == 0)
                return (Gap)at;
        }
    }
    return NO_INDEX;
}

Gap gap_set_next(const GapSet *set, Gap gap) { return nearest(set, gap, true); }
Gap gap_set_previous(const GapSet *set, Gap gap) { return nearest(set, gap, false); }
