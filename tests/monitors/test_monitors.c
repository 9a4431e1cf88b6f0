/* The monitors against exhaustive search on small histories, and against their own witnesses on long ones. An
 * argument multiplies the number of histories. */
#include "reference.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { SMALL_HISTORIES = 12000, LONG_HISTORIES = 40, LONG_OPERATIONS = 4000, HUGE_OPERATIONS = 300000 };

static uint32_t effort = 1;

static void expect(bool truth, const char *claim, Accesses history) {
    static const char *const kinds[] = {"read", "write", "cas", "add", "remove", "empty", "peek"};
    if (truth)
        return;
    for (uint32_t i = 0; i < history.count && history.count <= MOST_SEARCHED; i++) {
        Access access = history.accesses[i];
        print_error("[%u, %d] %s %d (expected %d)\n", access.call, (int)access.completion, kinds[access.kind],
                    (int)access.value, (int)access.expected);
    }
    fail_msg("untrue of this history of %u operations: %s", history.count, claim);
}

static bool is_completion(Accesses history, Time time) {
    for (uint32_t i = 0; i < history.count; i++)
        if (history.accesses[i].completion == time)
            return time != TIME_NEVER;
    return false;
}

/* Checks that a valid verdict has a witness, and that an invalid one names a completion. */
static MonitorVerdict check(Monitor monitor, Accesses history, Time *wrong_by) {
    Order witness = {0};
    MonitorVerdict verdict = monitor_check(monitor, history, wrong_by, &witness);
    bool replays = verdict != MONITOR_VALID || is_linearization(monitor, history, &witness);
    ARRAY_FREE(witness);
    expect(replays, "the witness replays", history);
    expect(verdict != MONITOR_INVALID || is_completion(history, *wrong_by), "a completion is named", history);
    return verdict;
}

static bool is_exact(Monitor monitor) {
    return monitor != MONITOR_STACK && monitor != MONITOR_PRIORITY_QUEUE;
}

static void small_histories_get_the_exhaustive_verdict(void **state) {
    Monitor monitor = *(Monitor *)*state;
    uint64_t random = monitor;
    uint32_t histories = SMALL_HISTORIES * effort;
    uint32_t verdicts[MONITOR_UNDECIDED + 1] = {0};
    uint32_t late = 0;
    for (uint32_t round = 0; round < histories; round++) {
        Access accesses[MOST_SEARCHED];
        Access cut[MOST_SEARCHED];
        Workload workload = {pick(&random, 12), 1 + pick(&random, 5), 55, 15 * pick(&random, 3), 70,
                             30 * (round % 2)};
        Accesses history = run_clients(monitor, workload, &random, accesses);
        for (uint32_t falsehoods = pick(&random, 4); falsehoods > 0; falsehoods--)
            falsify(monitor, history, accesses, pick(&random, history.count), &random);
        Time wrong_by;
        MonitorVerdict verdict = check(monitor, history, &wrong_by);
        verdicts[verdict]++;
        expect(monitor_check(monitor, history, &wrong_by, NULL) == verdict, "no witness, same verdict",
               history);
        if (verdict != MONITOR_INVALID)
            continue;
        expect(!has_linearization(monitor, history), "it is invalid", history);
        expect(!has_linearization(monitor, cut_after(history, wrong_by, cut)), "the cut is invalid", history);
        late += !has_linearization(monitor, cut_after(history, wrong_by - 1, cut));
    }
    print_message("%u valid, %u invalid (%u found late), %u undecided\n", verdicts[MONITOR_VALID],
                  verdicts[MONITOR_INVALID], late, verdicts[MONITOR_UNDECIDED]);
    assert_true(verdicts[MONITOR_VALID] > histories / 5 && verdicts[MONITOR_INVALID] > histories / 5);
    assert_in_range(verdicts[MONITOR_UNDECIDED] + late, 0, is_exact(monitor) ? 0 : histories / 1000);
}

static MonitorVerdict check_long(Monitor monitor, Workload workload, uint64_t *random) {
    Access *accesses = test_malloc(sizeof *accesses * workload.operations);
    Access *cut = test_malloc(sizeof *cut * workload.operations);
    Accesses history = run_clients(monitor, workload, random, accesses);
    Time wrong_by;
    Time again;
    expect(check(monitor, history, &wrong_by) == MONITOR_VALID, "a true history is valid", history);
    falsify(monitor, history, accesses, pick(random, history.count), random);
    MonitorVerdict verdict = check(monitor, history, &wrong_by);
    if (verdict == MONITOR_INVALID) {
        expect(check(monitor, cut_after(history, wrong_by, cut), &again) == MONITOR_INVALID,
               "the cut is invalid", history);
        expect(check(monitor, cut_after(history, wrong_by - 1, cut), &again) != MONITOR_INVALID,
               "no earlier cut is", history);
    }
    test_free(cut);
    test_free(accesses);
    return verdict;
}

/* The hardest histories are those in which every crashed removal takes effect and the container is often
 * empty, since no crashed removal is then to spare. */
static void long_histories_with_many_crashes_are_decided(void **state) {
    Monitor monitor = *(Monitor *)*state;
    uint64_t random = monitor;
    uint32_t invalid = 0;
    for (uint32_t round = 0; round < LONG_HISTORIES * effort; round++) {
        Workload workload = {LONG_OPERATIONS,   2 + pick(&random, 31), 45 + 5 * pick(&random, 3),
                             pick(&random, 20), round % 2 ? 100 : 50,  0};
        if (monitor == MONITOR_STACK && workload.effective < 100 && workload.crashes < 7)
            workload.peeks = 20;
        MonitorVerdict verdict = check_long(monitor, workload, &random);
        assert_int_not_equal(verdict, MONITOR_UNDECIDED);
        invalid += verdict == MONITOR_INVALID;
    }
    assert_true(invalid > LONG_HISTORIES * effort / 4);
    assert_int_not_equal(check_long(monitor, (Workload){HUGE_OPERATIONS, 32, 50, 1, 50, 5}, &random),
                         MONITOR_UNDECIDED);
}

static void a_repeated_value_is_left_to_the_search(void **state) {
    Monitor monitor = *(Monitor *)*state;
    uint32_t put = monitor == MONITOR_REGISTER ? ACCESS_WRITE : ACCESS_ADD;
    uint32_t get = monitor == MONITOR_REGISTER ? ACCESS_READ : ACCESS_REMOVE;
    Access twice[] = {{0, 1, put, 1, 0}, {2, 5, get, 1, 0}, {3, 6, get, 1, 0}, {4, TIME_NEVER, put, 1, 0}};
    Access initial[] = {{0, 1, put, 0, 0}};
    Time wrong_by;
    assert_int_equal(check(monitor, (Accesses){twice, LENGTH(twice), 2}, &wrong_by), MONITOR_UNDECIDED);
    assert_int_equal(check(monitor, (Accesses){initial, LENGTH(initial), 1}, &wrong_by),
                     monitor == MONITOR_REGISTER ? MONITOR_UNDECIDED : MONITOR_VALID);
    assert_int_equal(check(monitor, (Accesses){0}, &wrong_by), MONITOR_VALID);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"register", "fifo-queue", "stack", "priority-queue",
                                        "unordered-queue"};
    if (argc > 1)
        effort = (uint32_t)strtoul(argv[1], NULL, 10);
    int failures = 0;
    for (Monitor monitor = 0; monitor < MONITOR_NONE; monitor++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(small_histories_get_the_exhaustive_verdict, &monitor),
            cmocka_unit_test_prestate(long_histories_with_many_crashes_are_decided, &monitor),
            cmocka_unit_test_prestate(a_repeated_value_is_left_to_the_search, &monitor),
        };
        failures += cmocka_run_group_tests_name(names[monitor], tests, NULL, NULL);
    }
    return failures != 0;
}
