/* The depth-first search alone must give the oracle's verdicts, with each of its rules on and off. On longer
 * histories it must agree with the exact sweep. */
#include "tunings.h"

#define DEPTH_FIRST SEARCHES ",no-sparing,no-ordering,no-nearby,no-matching,no-bounds,no-split"

enum { CASES = 100, LONGER_CASES = 16, MOST_MUTATIONS = 4 };

/* With every other method off, an object that is not decided by inspection was decided by this search. */
static void check_alone(const TestSet *set, const char *tune, bool unverified) {
    linsweep_stats stats =
        set_check(set, (Setup){.device = settings().device, .tune = tune, .unverified = unverified}, 0);
    assert_true(stats.settled[LINSWEEP_BY_LANE] > 0);
    assert_int_equal(stats.configurations, 0);
}

static void check_near_misses(Rules rules) {
    static const char *const tunes[] = {
        DEPTH_FIRST,
        DEPTH_FIRST ",tiny",
        DEPTH_FIRST ",no-eager",
        DEPTH_FIRST ",no-dominance",
        DEPTH_FIRST ",no-twins",
        DEPTH_FIRST ",no-wanted",
        DEPTH_FIRST ",no-unobserved",
        DEPTH_FIRST ",no-lookahead",
    };
    TestSet set = set_of_near_misses(rules, scaled(CASES));
    for (int i = 0; i < COUNT_OF(tunes); i++)
        check_alone(&set, tunes[i], i > 1);
    set_free(&set);
}

/* The exact sweep dies at the first completion that no order explains, if it dooms nothing. For transactions
 * it reports the last return of what was then open. So does this search, but on list-append it dooms earlier.
 */
static Expectation ask_exact_sweep(linsweep_checker *checker, const TestCase *test, bool bounds_event) {
    Answer answer;
    assert_true(product_check(checker, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    Expectation expected = {.valid = answer.verdict == LINSWEEP_VALID};
    for (int key = 0; key < MOST_KEYS; key++)
        expected.first_failure[key] = !answer.failed[key] ? NEVER : bounds_event ? (int)answer.event[key] : 0;
    return expected;
}

/* Under real time they have more operations than a word has bits. Otherwise the sweep can take only a few. */
static Workload longer_workload(Rules rules, Random *random) {
    bool keeps_time = keeps_real_time(rules.condition);
    Workload workload = {.clients = 2 + random_below(random, 2), .keys = 1, .failures = 50};
    workload.ops = keeps_time ? 70 + random_below(random, 130) : 10 + random_below(random, 4);
    workload.values = random_below(random, 2) ? 2 + random_below(random, 4) : ALL_DISTINCT;
    workload.crashes = 1000 * random_below(random, keeps_time ? 5 : 3) / workload.ops;
    workload.atomic = rules.condition == UNDER_LINEARIZABLE;
    return workload;
}

static void check_longer(Rules rules) {
    bool bounds_event = keeps_real_time(rules.condition) && rules.model != MODEL_LIST_APPEND;
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *sweep =
        product_new(rules, (Setup){.device = "host", .tune = EXACT_SWEEP ",no-wanted", .unverified = true});
    assert_non_null(sweep);
    while (set.count < scaled(LONGER_CASES)) {
        TestCase test = make_valid_case(rules, longer_workload(rules, &random), &random);
        Expectation expected = ask_exact_sweep(sweep, &test, bounds_event);
        for (int left = set.count % 2 * MOST_MUTATIONS; left > 0 && expected.valid; left--) {
            TestCase mutant = make_mutant(&test, &random);
            case_free(&test);
            test = mutant;
            expected = ask_exact_sweep(sweep, &test, bounds_event);
        }
        set_add_expecting(&set, test, expected);
    }
    linsweep_checker_free(sweep);
    check_alone(&set, DEPTH_FIRST, false);
    check_alone(&set, DEPTH_FIRST ",tiny", true);
    set_free(&set);
}

static void gets_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    if (is_alias_of_linearizable(rules))
        return;
    check_near_misses(rules);
    check_longer(rules);
    if (takes_initial(rules.model))
        check_near_misses(with_initial(rules));
    rules.exact_nil_reads = rules.model == MODEL_CAS_REGISTER || rules.model == MODEL_MULTI_REGISTER;
    rules.observe_failed_cas = rules.model == MODEL_CAS_REGISTER;
    if (rules.exact_nil_reads)
        check_near_misses(rules);
}

int main(int argc, char **argv) {
    return run_for_all_rules(gets_the_oracles_verdict, argc > 1 ? argv[1] : NULL);
}
