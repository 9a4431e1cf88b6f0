/* A read counts every addition that returned before its call, and none that is called after its return. That
 * bounds what the completed additions give it, and the rest of its result is the crashed additions' share.
 * Two quantities are then carried from each read to those that are called after it returns:
 *
 *   - The crashed additions' share. It can fall by no more than all their negative amounts, and rise by no
 *     more than all their positive ones. It starts as zero.
 *   - The result. It can fall by no more than the negative amounts that may take effect between the two
 *     reads, and rise by no more than the positive ones.
 *
 * Every number here is a sum in which no amount occurs twice with one sign, so none overflows. */
#include "solve/rungs/sums/read_bounds.h"

#include "problem/timeline.h"

#include <assert.h>

typedef struct {
    int64_t low, high;
} Range;

/* What is known at some time. In the first three, `low` sums the negative amounts and `high` the positive. */
typedef struct {
    Range called, returned; /* of the additions that complete */
    Range crashed;
    Range share; /* the greatest lower and the least upper bound on the share of any read that has returned */
    Range result; /* the same for their results, less the amounts that had returned before their calls */
} Totals;

static void count_amount(Range *total, int64_t amount) {
    *(amount < 0 ? &total->low : &total->high) += amount;
}

static void narrow(Range *range, int64_t low, int64_t high) {
    *range = (Range){MAX(range->low, low), MIN(range->high, high)};
}

/* At a read's return. `before` is from its call. False if the result is out of bounds. */
static bool count_read(Totals *now, const Totals *before, int64_t start, int64_t result) {
    Range completed = {start + before->returned.high + now->called.low,
                       start + before->returned.low + now->called.high};
    Range share = {before->share.low + now->crashed.low, before->share.high + now->crashed.high};
    Range allowed = {completed.low + share.low, completed.high + share.high};
    narrow(&allowed, before->result.low + now->called.low + now->crashed.low,
           before->result.high + now->called.high + now->crashed.high);
    if (result < allowed.low || result > allowed.high)
        return false;
    narrow(&now->share, result - completed.high, result - completed.low);
    narrow(&now->result, result - before->returned.low, result - before->returned.high);
    return true;
}

/* The totals at the calls of the reads that are open. A place is reused once its read returns. */
typedef struct {
    ARRAY(Totals) places;
    Words free, place_of; /* the second is by entry */
} OpenReads;

static bool open_read(OpenReads *open, Word entry, const Totals *now) {
    Word place = open->free.count ? open->free.items[--open->free.count] : (Word)open->places.count;
    if (place == open->places.count && !ARRAY_RESIZE(open->places, place + 1))
        return false;
    open->places.items[place] = *now;
    open->place_of.items[entry] = place;
    return true;
}

bool find_read_out_of_bounds(const Problem *problem, Time *wrong_by) {
    Timeline timeline = {0};
    OpenReads open = {0};
    int64_t start = sum_at_start(problem);
    Totals now = {.result = {start, start}};
    bool ok = timeline_fill(&timeline, problem) && ARRAY_RESIZE(open.place_of, problem->entries.count);
    *wrong_by = TIME_NEVER;
    for (size_t i = 0; ok && i < timeline.endpoints.count && *wrong_by == TIME_NEVER; i++) {
        Word index = endpoint_entry(timeline.endpoints.items[i]);
        bool returns = endpoint_returns(timeline.endpoints.items[i]);
        const Entry *entry = &problem->entries.items[index];
        if (!entry_only_reads(entry)) {
            count_amount(entry->kind == ENTRY_CRASHED ? &now.crashed
                         : returns                    ? &now.returned
                                                      : &now.called,
                         sum_operand(entry));
        } else if (!returns) {
            ok = open_read(&open, index, &now);
        } else {
            assert(open.places.items);
            Word place = open.place_of.items[index];
            if (!count_read(&now, &open.places.items[place], start, sum_operand(entry)))
                *wrong_by = entry->due;
            ok = ARRAY_PUSH(open.free, place);
        }
    }
    ARRAY_FREE(open.places);
    ARRAY_FREE(open.free);
    ARRAY_FREE(open.place_of);
    timeline_free(&timeline);
    return ok;
}
