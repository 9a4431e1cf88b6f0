#include "reference.h"

#include "tunings.h"

enum { MOST_MUTATIONS = 6, ENOUGH_FOR_BOTH_VERDICTS = 12 };

static Answer ask(linsweep_checker *checker, const TestCase *test) {
    Answer answer;
    assert_true(product_check(checker, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    return answer;
}

static Expectation expect_the_same_as(Answer answer, Sizes sizes) {
    Expectation expected = {.valid = answer.verdict == LINSWEEP_VALID};
    for (int key = 0; key < MOST_KEYS; key++)
        expected.first_failure[key] = !answer.failed[key]   ? NEVER
                                      : sizes.bounds_events ? answer.event[key]
                                                            : 0;
    return expected;
}

static Workload workload_for(Rules rules, Sizes sizes, Random *random) {
    Workload workload = {.failures = 50};
    workload.ops =
        sizes.fewest_ops + random_below(random, 1 + random_below(random, sizes.most_ops - sizes.fewest_ops));
    workload.clients = 2 + random_below(random, sizes.most_clients - 1);
    workload.keys = 1 + (random_below(random, 4) == 0);
    workload.values = random_below(random, 4) ? 3 + random_below(random, 4) : ALL_DISTINCT;
    workload.crashes = 1000 * sizes.crashes / workload.ops;
    workload.atomic = rules.condition == UNDER_LINEARIZABLE || !keeps_real_time(rules.condition);
    return workload;
}

TestSet set_of_mutated_runs(Rules rules, Sizes sizes, int count) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *reference =
        product_new(rules, (Setup){.device = "host", .tune = EXACT_SWEEP, .unverified = true});
    assert_non_null(reference);
    while (set.count < count) {
        TestCase test = make_valid_case(rules, workload_for(rules, sizes, &random), &random);
        Answer answer = ask(reference, &test);
        assert_int_equal(answer.verdict, LINSWEEP_VALID);
        bool wrong = 2 * set.valid_count > set.count;
        for (int left = wrong ? MOST_MUTATIONS : 0; left > 0 && answer.verdict == LINSWEEP_VALID; left--) {
            TestCase mutant = make_mutant(&test, &random);
            case_free(&test);
            test = mutant;
            answer = ask(reference, &test);
        }
        set_add_expecting(&set, test, expect_the_same_as(answer, sizes));
    }
    linsweep_checker_free(reference);
    assert_true(set.count < ENOUGH_FOR_BOTH_VERDICTS || (set.valid_count < set.count && set.valid_count > 0));
    return set;
}
