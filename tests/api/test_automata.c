/* Random models of callbacks get an exhaustive search's verdicts, whether their steps are asked as they come,
 * put in a table, or turned into a register's. An argument scales the number of models, and
 * LINSWEEP_TEST_DEVICE names an OpenCL device to test in place of the host. */
#include "automaton.h"
#include "client.h"

#include <stdlib.h>
#include <string.h>

enum { MODELS = 30, RUNS = 60 };
static double rounds = 1;
static const char *device;

/* With no-unobserved there is no table. */
static const char *const tunings[] = {
    "",
    "no-unobserved",
    "no-unobserved,only-sweeps",
    "no-unobserved,tiny,wide",
    "no-dense",
    "no-dense,no-sweeps",
    "no-dense,only-sweeps",
    "no-dense,tiny",
    "no-dense,tiny,only-sweeps,no-narrow",
    "no-dense,tiny,group",
};

static Run near_miss(const Automaton *automaton, int count, int clients, Random *random) {
    Run run = random_run(automaton, count, clients, random_below(random, 3) * 15, random);
    for (int changes = random_below(random, 4); changes > 0; changes--)
        run.calls[random_below(random, run.count)].action = random_below(random, automaton->actions);
    return run;
}

static void assert_asked_once(const Automaton *automaton) {
    const int *asked = &automaton->asked[0][0][0];
    for (size_t i = 0; i < sizeof automaton->asked / sizeof *asked; i++)
        assert_in_range(asked[i], 0, 1);
}

static void check_runs(Automaton automaton, const Run *runs, const char *const *settings, bool declares_reads,
                       Results *results) {
    linsweep_model model = model_of(&automaton, declares_reads);
    linsweep_checker *checker = checker_with(&model, settings);
    linsweep_batch *batch = linsweep_batch_new();
    for (int i = 0; i < RUNS; i++)
        record_run(batch, &runs[i]);
    if (check_into(checker, batch, results) != LINSWEEP_OK)
        fail_msg("--tune %s: %s", settings[1], results->error.message);
    assert_int_equal(results->count, RUNS);
    assert_asked_once(&automaton);
    linsweep_batch_free(batch);
    linsweep_checker_free(checker);
}

static void agrees_with_exhaustive_search(void **state) {
    static const ConditionId conditions[] = {UNDER_LINEARIZABLE, UNDER_LINEARIZABLE, UNDER_SEQUENTIAL,
                                             UNDER_LINEARIZABLE, UNDER_SERIALIZABLE};
    static Run runs[RUNS];
    (void)state;
    Random random = {1};
    int valid = 0, all = 0;
    for (int round = 0; round < rounds * 5 * MODELS; round++) {
        ConditionId condition = conditions[round % COUNT_OF(conditions)];
        Automaton automaton =
            random_automaton((Shape)(round % SHAPE_COUNT),
                             2 + random_below(&random, round % 4 ? 5 : MOST_STATES - 1), &random);
        bool expected[RUNS];
        for (int i = 0; i < RUNS; i++, all++) {
            runs[i] = near_miss(&automaton, 3 + random_below(&random, MOST_SEARCHED - 2), 1 + i % 4, &random);
            valid += expected[i] = has_order(&automaton, &runs[i], condition, NEVER);
        }
        for (int tuning = 0; tuning < COUNT_OF(tunings); tuning++) {
            const char *const settings[] = {"tune",      tunings[tuning],
                                            "condition", condition_names[condition],
                                            "verify",    round % 2 ? "true" : "false",
                                            "device",    "host",
                                            NULL};
            Results results;
            check_runs(automaton, runs, settings, random_below(&random, 2), &results);
            for (int i = 0; i < RUNS; i++)
                if (results.verdicts[i] != (expected[i] ? LINSWEEP_VALID : LINSWEEP_INVALID) ||
                    (results.events[i] >= 0 &&
                     has_order(&automaton, &runs[i], condition, (int)results.events[i])))
                    fail_msg("round %d, run %d, --tune %s: verdict %d at event %d", round, i, tunings[tuning],
                             results.verdicts[i], (int)results.events[i]);
        }
    }
    assert_in_range(valid, all / 5, all - all / 8);
}

/* Longer runs reach the rungs that small ones do not. Without a table and the pruning, the search is plain.
 */
static void long_runs_agree_with_a_search_that_has_no_table(void **state) {
    static const char *const plain[] = {"tune", "no-unobserved,only-sweeps,no-eager", "device", "host", NULL};
    static Run runs[RUNS];
    (void)state;
    Random random = {2};
    int valid = 0, all = 0;
    for (int round = 0; round < rounds * MODELS / 2; round++) {
        Automaton automaton =
            random_automaton((Shape)(round % SHAPE_COUNT), 3 + random_below(&random, 16), &random);
        for (int i = 0; i < RUNS; i++) {
            runs[i] = random_run(&automaton, i % 2 ? 60 : 300, 2 + i % 3, 1, &random);
            for (int changes = i % 4; changes > 0; changes--)
                runs[i].calls[random_below(&random, runs[i].count)].action =
                    random_below(&random, MOST_ACTIONS);
        }
        Results expected, results;
        check_runs(automaton, runs, plain, false, &expected);
        for (int i = 0; i < RUNS; i++, all++)
            valid += expected.verdicts[i] == LINSWEEP_VALID;
        for (int tuning = 0; tuning < COUNT_OF(tunings); tuning++) {
            if (strstr(tunings[tuning], "wide") || strstr(tunings[tuning], "group"))
                continue;
            const char *const settings[] = {"tune",   tunings[tuning], "verify", round % 2 ? "true" : "false",
                                            "device", "host",          NULL};
            check_runs(automaton, runs, settings, true, &results);
            assert_memory_equal(results.verdicts, expected.verdicts, sizeof results.verdicts);
        }
    }
    assert_in_range(valid, all / 5, all - all / 10);
}

/* A table runs on the device, and steps that have to be asked stay on the host. */
static void agrees_on_an_opencl_device(void **state) {
    static const char *const tunes[] = {"only-sweeps,no-dense,lane", "only-sweeps,no-unobserved,lane"};
    static Run runs[RUNS];
    (void)state;
    Random random = {3};
    for (int round = 0; round < 6; round++) {
        Automaton automaton = random_automaton(SHAPE_CHOOSING, 4, &random);
        for (int i = 0; i < RUNS; i++)
            runs[i] = near_miss(&automaton, MOST_SEARCHED, 3, &random);
        Results results;
        check_runs(automaton, runs, (const char *const[]){"tune", tunes[round % 2], "device", device, NULL},
                   false, &results);
        for (int i = 0; i < RUNS; i++)
            assert_int_equal(results.verdicts[i], has_order(&automaton, &runs[i], UNDER_LINEARIZABLE, NEVER)
                                                      ? LINSWEEP_VALID
                                                      : LINSWEEP_INVALID);
    }
}

int main(int argc, char **argv) {
    rounds = argc > 1 ? strtod(argv[1], NULL) : 1;
    device = getenv("LINSWEEP_TEST_DEVICE");
    const struct CMUnitTest on_host[] = {cmocka_unit_test(agrees_with_exhaustive_search),
                                         cmocka_unit_test(long_runs_agree_with_a_search_that_has_no_table)};
    const struct CMUnitTest on_device[] = {cmocka_unit_test(agrees_on_an_opencl_device)};
    return device ? cmocka_run_group_tests(on_device, NULL, NULL)
                  : cmocka_run_group_tests(on_host, NULL, NULL);
}
