/* The matching rung by itself, and the monitors' check of the distinct values among repeated ones. Short
 * histories go by the oracle, and longer ones by the exact sweep. */
#include "tunings.h"

#define MATCHING SEARCHES ",no-depth-first,no-ordering,no-bounds"

enum { SHORT_CASES = 300, LONGER_CASES = 60, MOST_MUTATIONS = 8 };

/* Under tiny a relaxed pass meets every history, and the beams start with one state. */
static const char *const tunings[] = {MATCHING, MATCHING ",tiny", MATCHING ",tiny,no-lookahead,no-unobserved",
                                      MATCHING ",tiny,no-eager,no-twins,no-dominance"};

static void check_matching(const TestSet *set) {
    for (int i = 0; i < COUNT_OF(tunings); i++) {
        Setup setup = {.device = settings().device, .tune = tunings[i]};
        assert_true(set_check(set, setup, 0).settled[LINSWEEP_BY_LANE] >= (uint64_t)set->count / 2);
    }
}

static void short_histories_get_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    for (int variant = 0; variant < 4; variant++) {
        rules.condition = variant & 1 ? UNDER_QUIESCENT : UNDER_LINEARIZABLE;
        TestSet set = set_of_near_misses(variant & 2 ? with_initial(rules) : rules, scaled(SHORT_CASES));
        check_matching(&set);
        set_free(&set);
    }
}

static Workload longer_workload(Random *random) {
    Workload workload = {.keys = 1, .failures = 20};
    workload.ops = 15 + random_below(random, 25);
    workload.clients = 2 + random_below(random, 3);
    workload.values = random_below(random, 4) ? 2 + random_below(random, 12) : ALL_DISTINCT;
    workload.crashes = 60 * random_below(random, 4);
    workload.peeks = 150 * random_below(random, 2);
    workload.drains = 60 * random_below(random, 2);
    return workload;
}

/* The exact sweep stops at the first completion that nothing explains. */
static Expectation ask(linsweep_checker *exact_sweep, const TestCase *test) {
    Answer answer;
    assert_true(product_check(exact_sweep, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    return (Expectation){!answer.failed[0], {answer.failed[0] ? (int)answer.event[0] : NEVER, NEVER}};
}

/* Each history is mutated until it fails. The set gets the last mutant that passes, and the first that does
 * not. */
static TestSet longer_set(Rules rules) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *exact_sweep = product_new(
        rules, (Setup){.device = "host", .tune = EXACT_SWEEP ",no-lookahead", .unverified = true});
    assert_non_null(exact_sweep);
    while (set.count < scaled(LONGER_CASES)) {
        TestCase test = make_valid_case(rules, longer_workload(&random), &random);
        for (int left = MOST_MUTATIONS; left > 0; left--) {
            TestCase mutant = make_mutant(&test, &random);
            Expectation expected = ask(exact_sweep, &mutant);
            if (!expected.valid) {
                set_add_expecting(&set, mutant, expected);
                break;
            }
            case_free(&test);
            test = mutant;
        }
        set_add_expecting(&set, test, (Expectation){true, {NEVER, NEVER}});
    }
    linsweep_checker_free(exact_sweep);
    return set;
}

static void longer_histories_get_the_exact_sweeps_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    for (int variant = 0; variant < 2; variant++) {
        TestSet set = longer_set(variant ? with_initial(rules) : rules);
        check_matching(&set);
        set_free(&set);
    }
}

static bool adds_a_removed_value_twice(const TestCase *test) {
    const Op *end = test->ops + test->count;
    for (const Op *removal = test->ops; removal < end; removal++) {
        int adds = 0;
        for (const Op *add = test->ops; removal->ending == ENDS_OK && removal->out.count && add < end; add++)
            adds += add->ending == ENDS_OK && add->in.count && add->in.items[0] == removal->out.items[0];
        if (adds > 1)
            return true;
    }
    return false;
}

static void monitors_refute_among_repeated_values(void **state) {
    TestSet all = longer_set(*(Rules *)*state), set = {.rules = all.rules};
    for (int i = 0; i < all.count; i++)
        if (adds_a_removed_value_twice(&all.cases[i]))
            set_add_expecting(&set, case_like(&all.cases[i], all.cases[i].ops, all.cases[i].count),
                              all.expected[i]);
    Setup setup = {.device = settings().device, .tune = "", .unverified = true};
    uint64_t refuted = set_check(&set, setup, 0).settled[LINSWEEP_BY_MONITOR];
    assert_in_range(refuted, set.count >= LONGER_CASES / 2, set.count - set.valid_count);
    set_free(&set);
    set_free(&all);
}

int main(void) {
    int failures = 0;
    for (ModelId model = MODEL_FIFO_QUEUE; model <= MODEL_STACK; model++) {
        Rules rules = {.model = model};
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(short_histories_get_the_oracles_verdict, &rules),
            cmocka_unit_test_prestate(longer_histories_get_the_exact_sweeps_verdict, &rules),
            cmocka_unit_test_prestate(monitors_refute_among_repeated_values, &rules)};
        failures += cmocka_run_group_tests_name(model_names[model], tests, NULL, NULL);
    }
    return failures != 0;
}
