/* timeline_fill against a plain sort, on problems that take each of its two ways. */
#include "problem/timeline.h"
#include "support.h"

enum { PROBLEMS = 2000, MOST_ENTRIES = 40 };

typedef struct {
    Time time;
    Word endpoint;
} TimedEndpoint;

static int compare_endpoints(const void *first, const void *second) {
    const TimedEndpoint *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (endpoint_returns(a->endpoint) != endpoint_returns(b->endpoint))
        return endpoint_returns(a->endpoint) ? 1 : -1;
    return a->endpoint < b->endpoint ? -1 : 1;
}

static void assert_is_sorted(const Timeline *timeline, const Entry *entries, Word entry_count) {
    TimedEndpoint sorted[2 * MOST_ENTRIES];
    size_t count = 0;
    for (Word i = 0; i < entry_count; i++) {
        sorted[count++] = (TimedEndpoint){entries[i].call, 2 * i};
        if (entries[i].kind != ENTRY_CRASHED && entries[i].due != TIME_NEVER)
            sorted[count++] = (TimedEndpoint){entries[i].due, 2 * i + 1};
    }
    qsort(sorted, count, sizeof *sorted, compare_endpoints);
    while (count && !endpoint_returns(sorted[count - 1].endpoint))
        count--;
    assert_int_equal(timeline->endpoints.count, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(timeline->endpoints.items[i], sorted[i].endpoint);
}

/* Each event is from `least_gap` to `most_gap` after the one before. An entry that is still open at the end
 * never returns. A crashed one has a `due` like any other, which the timeline must ignore. */
static void make_entries(Entry *entries, Word count, Time least_gap, Time most_gap) {
    Time now = random_below(1000);
    for (Word called = 0, extra = random_below(3 * count + 1); called < count || extra--;) {
        now += least_gap + random_below(most_gap - least_gap + 1);
        Entry *earlier = &entries[called ? random_below(called) : 0];
        if (called && earlier->due == TIME_NEVER)
            earlier->due = now;
        else if (called < count)
            entries[called++] = (Entry){.call = now, .due = TIME_NEVER, .kind = random_below(3)};
    }
}

static void check_problems(Time least_gap, Time most_gap) {
    Timeline timeline = {0};
    for (int i = 0; i < PROBLEMS; i++) {
        Entry entries[MOST_ENTRIES];
        Word count = random_below(MOST_ENTRIES + 1);
        make_entries(entries, count, least_gap, most_gap);
        assert_true(timeline_fill(&timeline, &(Problem){.entries = {entries, count, 0}}));
        assert_is_sorted(&timeline, entries, count);
    }
    timeline_free(&timeline);
}

static void distinct_times_close_together(void **state) {
    (void)state;
    check_problems(1, 3);
}

static void distinct_times_far_apart(void **state) {
    (void)state;
    check_problems(100, 1000);
}

static void equal_times(void **state) {
    (void)state;
    check_problems(0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(distinct_times_close_together),
                                       cmocka_unit_test(distinct_times_far_apart),
                                       cmocka_unit_test(equal_times)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
