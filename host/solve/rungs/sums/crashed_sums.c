#include "solve/rungs/sums/crashed_sums.h"

#include <string.h>

enum { SMALL_SUMS = 4096, SUMS_PER_WORD = 64, MOST_REFUNDS = 256 };

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

/* The subset sums are a set of bits, to which each addition adds a shifted copy. */
static void note_reachable(CrashedSums *sums) {
    Bits reached[SMALL_SUMS / SUMS_PER_WORD] = {1};
    sums->reachable_from.items[0] = 0;
    for (size_t i = 0; i < sums->by_call->count; i++) {
        const Term *addition = &sums->by_call->items[i];
        uint64_t shift = addition->number / sums->divisor;
        uint64_t words = shift / SUMS_PER_WORD, bits = shift % SUMS_PER_WORD;
        for (size_t word = LENGTH(reached); word-- > words;) {
            Bits shifted = reached[word - words] << bits;
            if (bits && word > words)
                shifted |= reached[word - words - 1] >> (SUMS_PER_WORD - bits);
            for (Bits fresh = shifted & ~reached[word]; fresh; fresh &= fresh - 1)
                sums->reachable_from.items[word * SUMS_PER_WORD + (size_t)__builtin_ctzll(fresh)] =
                    addition->call;
            reached[word] |= shifted;
        }
    }
}

static bool form_classes(CrashedSums *sums) {
    terms_sort_by_number(&sums->by_amount);
    const Term *members = sums->by_amount.items;
    for (Word first = 0, end = 0; first < sums->by_amount.count; first = end) {
        while (end < sums->by_amount.count && members[end].number == members[first].number)
            end++;
        if (!ARRAY_PUSH(sums->classes, (AmountClass){members[first].number, first, end}))
            return false;
    }
    return true;
}

bool crashed_sums_open(CrashedSums *sums, const Terms *by_call) {
    size_t count = by_call->count;
    sums->by_call = by_call;
    if (!count)
        return true;
    if (!ARRAY_RESIZE(sums->totals, count) || !ARRAY_RESIZE(sums->by_amount, count) ||
        !ARRAY_RESERVE(sums->spent, count))
        return false;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        sums->totals.items[i] = total += by_call->items[i].number;
        sums->divisor = common_divisor(sums->divisor, by_call->items[i].number);
    }
    memcpy(sums->by_amount.items, by_call->items, count * sizeof(Term));
    if (!words_fill(&sums->reachable_from, MIN(total / sums->divisor + 1, (uint64_t)SMALL_SUMS), TIME_NEVER))
        return false;
    note_reachable(sums);
    return form_classes(sums);
}

void crashed_sums_free(CrashedSums *sums) {
    ARRAY_FREE(sums->totals);
    ARRAY_FREE(sums->reachable_from);
    ARRAY_FREE(sums->by_amount);
    ARRAY_FREE(sums->classes);
    ARRAY_FREE(sums->spent);
}

uint64_t crashed_total(const CrashedSums *sums, Time by) {
    size_t low = 0, high = sums->totals.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sums->by_call->items[middle].call <= by)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? sums->totals.items[low - 1] : 0;
}

bool crashed_may_reach(const CrashedSums *sums, uint64_t sum, Time by) {
    if (!sum)
        return true;
    if (sum > crashed_total(sums, by) || sum % sums->divisor)
        return false;
    sum /= sums->divisor;
    return sum >= sums->reachable_from.count || sums->reachable_from.items[sum] <= by;
}

/* Of the classes before `end`, how many have an amount of at most `sum`. */
static size_t count_fitting(const CrashedSums *sums, uint64_t sum, size_t end) {
    size_t low = 0;
    while (low < end) {
        size_t middle = low + (end - low) / 2;
        if (sums->classes.items[middle].amount <= sum)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

static uint64_t hash_class(uint64_t class) {
    uint64_t hash = (class + 1) * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
}

static bool has_member(const CrashedSums *sums, const AmountClass *class, Time by) {
    return class->next < class->end && sums->by_amount.items[class->next].call <= by;
}

/* Depth first, with amounts that never rise. The next is from the classes before `end`. */
bool crashed_spend(CrashedSums *sums, uint64_t sum, Time by, Word most, uint64_t *steps) {
    size_t base = sums->spent.count, end = count_fitting(sums, sum, sums->classes.count);
    for (Word refunds = 0; sum; ++*steps) {
        size_t left = most - (sums->spent.count - base);
        AmountClass *class = end ? &sums->classes.items[end - 1] : NULL;
        if (!class || !left || class->amount <= (sum - 1) / left || refunds >= MOST_REFUNDS) {
            if (sums->spent.count == base)
                return false;
            end = sums->spent.items[sums->spent.count - 1];
            sum += crashed_refund(sums)->number;
            refunds++;
        } else if (has_member(sums, class, by)) {
            class->next++;
            sums->spent.items[sums->spent.count++] = (Word)(end - 1);
            sums->spent_hash += hash_class(end - 1);
            sum -= class->amount;
            end = count_fitting(sums, sum, end);
        } else {
            end--;
        }
    }
    return true;
}

const Term *crashed_refund(CrashedSums *sums) {
    Word class = sums->spent.items[--sums->spent.count];
    sums->spent_hash -= hash_class(class);
    return &sums->by_amount.items[--sums->classes.items[class].next];
}
