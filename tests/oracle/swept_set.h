/* Histories that are too long for the oracle, with the answers of the exact sweep. */
#ifndef ORACLE_SWEPT_SET_H
#define ORACLE_SWEPT_SET_H

#include "tunings.h"

/* The sweep that assumes least. Except for transactions, it dies at the first completion that is wrong. */
#define PLAIN_SWEEP EXACT_SWEEP ",no-lookahead,no-split,no-unobserved"

/* Makes a valid case, of whatever kind a test needs. */
typedef TestCase MakeCase(Rules rules, Random *random);

static inline Expectation ask_sweep(linsweep_checker *sweep, const TestCase *test) {
    Answer answer;
    assert_true(product_check(sweep, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    bool is_first = test->ops->f != F_TXN;
    Expectation expected = {.valid = answer.verdict == LINSWEEP_VALID};
    for (int key = 0; key < MOST_KEYS; key++)
        expected.first_failure[key] = !answer.failed[key] ? NEVER : is_first ? (int)answer.event[key] : 0;
    return expected;
}

/* Each is mutated a few times, or until it is invalid. With `by_oracle` they must be short enough for it. */
static inline TestSet set_of_mutants(Rules rules, int count, MakeCase *make, bool by_oracle) {
    enum { MOST_MUTATIONS = 8 };
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *sweep =
        product_new(rules, (Setup){.device = "host", .tune = PLAIN_SWEEP, .unverified = true});
    assert_non_null(sweep);
    while (set.count < count) {
        TestCase test = make(rules, &random);
        Expectation expected = ask_sweep(sweep, &test);
        for (int left = random_below(&random, MOST_MUTATIONS); left > 0 && expected.valid; left--) {
            TestCase mutant = make_mutant(&test, &random);
            case_free(&test);
            test = mutant;
            expected = ask_sweep(sweep, &test);
        }
        if (by_oracle)
            set_add(&set, test);
        else
            set_add_expecting(&set, test, expected);
    }
    linsweep_checker_free(sweep);
    return set;
}

/* For a tuning that leaves one method, which may not decide everything: checks the cases that it does
 * decide, also with --verify, and counts them by verdict. */
typedef struct {
    int valid, invalid;
} Decided;

static inline Decided check_where_decided(const TestSet *set, const char *tune) {
    linsweep_checker *checker =
        product_new(set->rules, (Setup){.device = "host", .tune = tune, .unverified = true});
    assert_non_null(checker);
    TestSet decided = {.rules = set->rules};
    for (int i = 0; i < set->count; i++) {
        const TestCase *test = &set->cases[i];
        Answer answer;
        assert_true(product_check(checker, false, test, 1, &answer));
        if (!*answer.remark)
            set_add_expecting(&decided, case_like(test, test->ops, test->count), set->expected[i]);
    }
    linsweep_checker_free(checker);
    Decided counts = {decided.valid_count, decided.count - decided.valid_count};
    if (decided.count)
        check_tuned(&decided, tune);
    set_free(&decided);
    return counts;
}

#endif
