/* Registers that are too long for the oracle, with many crashes and random mutations. Every way of running
 * the checker must agree with its simplest, the exact sweep on the host, and an unmutated history must be
 * valid. */
#include "tunings.h"

enum {
    CASES = 12,
    FEWEST_OPS = 100,
    MOST_OPS = 2000,
    FEW_CRASHES = 4,
    MANY_CRASHES = 14,
    MOST_MUTATIONS = 6
};

static Answer ask(linsweep_checker *checker, const TestCase *test) {
    Answer answer;
    assert_true(product_check(checker, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    return answer;
}

static Expectation expect_the_same_as(Answer answer) {
    Expectation expected = {.valid = answer.verdict == LINSWEEP_VALID};
    for (int key = 0; key < MOST_KEYS; key++)
        expected.first_failure[key] = answer.failed[key] ? 0 : NEVER;
    return expected;
}

static TestSet long_set(Rules rules, int crashes) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *reference = product_new(rules, (Setup){.device = "host", .tune = EXACT_SWEEP});
    assert_non_null(reference);
    while (set.count < scaled(CASES)) {
        Workload workload = {.failures = 50};
        workload.ops = FEWEST_OPS + random_below(&random, 1 + random_below(&random, MOST_OPS - FEWEST_OPS));
        workload.clients = 2 + random_below(&random, 5);
        workload.keys = 1 + (random_below(&random, 4) == 0);
        workload.values = random_below(&random, 4) ? 3 + random_below(&random, 4) : ALL_DISTINCT;
        workload.crashes = 1000 * crashes / workload.ops;
        TestCase test = make_valid_case(rules, workload, &random);
        Answer answer = ask(reference, &test);
        assert_int_equal(answer.verdict, LINSWEEP_VALID);
        bool wrong = 2 * set.valid_count > set.count;
        for (int left = wrong ? MOST_MUTATIONS : 0; left > 0 && answer.verdict == LINSWEEP_VALID; left--) {
            TestCase mutant = make_mutant(&test, &random);
            case_free(&test);
            test = mutant;
            answer = ask(reference, &test);
        }
        set_add_expecting(&set, test, expect_the_same_as(answer));
    }
    linsweep_checker_free(reference);
    assert_true(set.count < CASES || (set.valid_count < set.count && set.valid_count > 0));
    return set;
}

static const Rules registers[] = {
    {.model = MODEL_REGISTER},
    {.model = MODEL_CAS_REGISTER},
    {.model = MODEL_CAS_REGISTER, .exact_nil_reads = true, .observe_failed_cas = true, .has_initial = true},
};

static void all_tunings_agree(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(registers); i++) {
        TestSet set = long_set(registers[i], FEW_CRASHES);
        check_every_tuning(&set);
        check_every_kernel(&set);
        set_free(&set);
    }
}

/* With this many crashes the pruning rules have to stay on. */
static void all_rungs_agree(void **state) {
    (void)state;
    static const char *const tunes[] = {"", SWEEP, SWEEP ",no-narrow", SWEEP ",tiny",
                                        SWEEP ",tiny,no-narrow,no-loose"};
    for (int i = 0; i < COUNT_OF(registers); i++) {
        TestSet set = long_set(registers[i], MANY_CRASHES);
        for (int tune = 0; tune < COUNT_OF(tunes); tune++)
            check_tuned(&set, tunes[tune]);
        check_columns(&set);
        set_free(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_tunings_agree),
                                       cmocka_unit_test(all_rungs_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
