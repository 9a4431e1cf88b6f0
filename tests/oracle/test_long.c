/* Histories of hundreds or thousands of operations, for every model, whose verdicts are known without a
 * search: they are real runs of the oracle's specifications, some with a planted violation (violations.c).
 * The concurrency and the crashes are kept low enough for an exact sweep, and there is no timeout, so every
 * history must be decided. An argument such as '*queue*' picks tests by name. */
#include "oracle.h"
#include "specification.h"
#include "tunings.h"
#include "violations.h"

enum { FEWEST_OPS = 200, MOST_OPS = 2000, CRASHES_PER_HISTORY = 3, FAILURES_PER_THOUSAND = 50 };
enum { CASES_PER_VIOLATION = 2, UNSCRIPTED_CASES = 4, SHORT_CASES_PER_VIOLATION = 10 };

static const char *const tunings[] = {"", "no-monitors", SWEEP, SWEEP ",tiny"};

static Workload long_workload(Rules rules, Random *random) {
    Workload workload = {.failures = FAILURES_PER_THOUSAND};
    workload.ops = FEWEST_OPS + random_below(random, 1 + random_below(random, MOST_OPS - FEWEST_OPS));
    workload.clients = 2 + random_below(random, 3);
    workload.keys = 1 + (random_below(random, 4) == 0);
    workload.values = random_below(random, 2) ? 3 + random_below(random, 3) : ALL_DISTINCT;
    workload.crashes = 1000 * CRASHES_PER_HISTORY / workload.ops;
    workload.atomic = rules.condition == UNDER_LINEARIZABLE || !keeps_real_time(rules.condition);
    return workload;
}

static Expectation failing_on_key_0_from(int event) {
    Expectation expected = {.valid = event == NEVER};
    for (int key = 0; key < MOST_KEYS; key++)
        expected.first_failure[key] = key == 0 ? event : NEVER;
    return expected;
}

/* The sweep of transactions looks ahead, so it reports the last completion of what was open. */
static int latest_event(const Planted *planted) {
    int latest = planted->latest;
    const TestCase *test = &planted->invalid;
    for (const Op *op = test->ops; op < test->ops + test->count && op->call < planted->latest; op++)
        if (op->f == F_TXN && op->ending == ENDS_OK && op->end > latest)
            latest = op->end;
    return latest;
}

/* Other methods may report any later completion, but the exact sweep stops as soon as nothing explains the
 * history. */
static void check_failing_event(linsweep_checker *exact_sweep, const Planted *planted) {
    Answer answer;
    assert_true(product_check(exact_sweep, false, &planted->invalid, 1, &answer));
    assert_true(answer.failed[0]);
    assert_in_range(answer.event[0], planted->earliest, latest_event(planted));
}

static void add_planted_cases(TestSet *set, Random *random) {
    Rules rules = set->rules;
    linsweep_checker *exact_sweep =
        product_new(rules, (Setup){.device = "host", .tune = EXACT_SWEEP, .unverified = true});
    assert_non_null(exact_sweep);
    for (int kind = 0; kind < violation_count(rules.model); kind++)
        for (int i = 0; i < scaled(CASES_PER_VIOLATION); i++) {
            Planted planted = plant_violation(rules, long_workload(rules, random), kind, random);
            check_failing_event(exact_sweep, &planted);
            set_add_expecting(set, planted.valid, failing_on_key_0_from(NEVER));
            set_add_expecting(set, planted.invalid, failing_on_key_0_from(planted.earliest));
        }
    linsweep_checker_free(exact_sweep);
}

/* The oracle's concurrent queue has a fixed number of producers, so the script has to be one of them. */
static void make_script_a_producer(TestCase *test) {
    for (Op *op = test->ops; op < test->ops + test->count; op++)
        if (op->process == SCRIPT_PROCESS)
            op->process = MOST_PRODUCERS - 1;
}

/* Holds the arguments of violations.c to the oracle, on histories that are short enough for it. The scripts
 * for a mutex never are. */
static void check_arguments(Rules rules, Random *random) {
    for (int kind = 0; kind < violation_count(rules.model); kind++)
        for (int i = 0; i < scaled(SHORT_CASES_PER_VIOLATION); i++) {
            Workload workload = long_workload(rules, random);
            workload.ops = 4;
            workload.clients = MOST_PRODUCERS - 1;
            workload.crashes = 300;
            Planted planted = plant_violation(rules, workload, kind, random);
            make_script_a_producer(&planted.valid);
            make_script_a_producer(&planted.invalid);
            if (planted.valid.count <= ORACLE_MOST_OPS) {
                assert_true(oracle_accepts(&planted.valid));
                assert_in_range(oracle_first_failure(&planted.invalid, 0), planted.earliest, planted.latest);
            }
            case_free(&planted.valid);
            case_free(&planted.invalid);
        }
}

/* A condition without real time is decided here only by trying linearizability first, and has no planted
 * cases. */
static void long_histories_get_their_known_verdicts(void **state) {
    TestSet set = {.rules = *(Rules *)*state};
    Random random = random_for(set.rules);
    while (set.count < scaled(UNSCRIPTED_CASES))
        set_add_expecting(&set, make_valid_case(set.rules, long_workload(set.rules, &random), &random),
                          failing_on_key_0_from(NEVER));
    if (keeps_real_time(set.rules.condition) && !is_alias_of_linearizable(set.rules)) {
        check_arguments(set.rules, &random);
        add_planted_cases(&set, &random);
        for (int i = 0; i < COUNT_OF(tunings); i++)
            check_unverified(&set, tunings[i]);
        check_kernel(&set, LINSWEEP_BY_LANE);
        check_shared_kernels_unverified(&set);
        set_check(&set, (Setup){.device = settings().device, .tune = "", .unverified = true, .packed = true},
                  0);
    }
    check_tuned(&set, "");
    set_free(&set);
}

int main(int argc, char **argv) {
    return run_for_all_rules(long_histories_get_their_known_verdicts, argc > 1 ? argv[1] : NULL);
}
