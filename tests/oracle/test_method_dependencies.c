/* list-append's dependency graph, under every condition. It must decide each history whose values are
 * distinct, and be right wherever it decides another. */
#include "oracle.h"
#include "tunings.h"

enum { CASES = 1500, CLOCKED_CASES = 300, LONGER_CASES = 150, MOST_MUTATIONS = 3 };

static bool has_distinct_values(const TestCase *test) {
    for (int i = 0; i < test->count * MOST_DATA; i++)
        for (int j = 0; j < i; j++) {
            const Op *a = &test->ops[i / MOST_DATA], *b = &test->ops[j / MOST_DATA];
            int x = i % MOST_DATA, y = j % MOST_DATA;
            if (x < a->in.count && y < b->in.count && a->in.items[x] != NIL && a->key == b->key &&
                a->cells[x] == b->cells[y] && a->in.items[x] == b->in.items[y])
                return false;
        }
    return true;
}

static uint64_t settled_by_others(linsweep_stats stats) {
    uint64_t count = 0;
    for (int method = 0; method < COUNT_OF(stats.settled); method++)
        count += method == LINSWEEP_BY_MONITOR ? 0 : stats.settled[method];
    return count;
}

static linsweep_stats check_with(const TestSet *set, const char *tune) {
    return set_check(set, (Setup){.device = settings().device, .tune = tune}, 0);
}

static void check_decided_by_graph(const TestSet *set) {
    linsweep_stats stats = check_with(set, "");
    assert_true(stats.settled[LINSWEEP_BY_MONITOR] >= (uint64_t)set->count);
    assert_int_equal(settled_by_others(stats), 0);
}

static void check_near_misses(Rules rules) {
    TestSet distinct = {.rules = rules}, repeated = {.rules = rules}, clocked = {.rules = rules};
    Random random = random_for(rules);
    for (int i = 0; i < CASES / 10 + scaled(CASES); i++) {
        TestCase test = make_near_miss(rules, i % 2, &random);
        bool is_distinct = has_distinct_values(&test);
        if (is_distinct && !rules.has_initial && clocked.count < scaled(CLOCKED_CASES))
            set_add(&clocked, make_clocked(&test, &random));
        set_add(is_distinct ? &distinct : &repeated, test);
    }
    assert_in_range(distinct.valid_count, distinct.count / 4, 3 * distinct.count / 4);
    check_decided_by_graph(&distinct);
    if (clocked.count)
        check_decided_by_graph(&clocked);
    check_unverified(&distinct, "tiny");
    assert_int_equal(check_with(&distinct, "no-monitors").settled[LINSWEEP_BY_MONITOR], 0);

    linsweep_stats stats = check_with(&repeated, "");
    assert_true(stats.settled[LINSWEEP_BY_MONITOR] > 0 && settled_by_others(stats) > 0);
    /* Under `tiny` it also guesses the order of equal appends. */
    assert_true(check_with(&repeated, "tiny").settled[LINSWEEP_BY_MONITOR] >
                stats.settled[LINSWEEP_BY_MONITOR]);
    set_free(&distinct);
    set_free(&repeated);
    set_free(&clocked);
}

static void gets_the_oracles_verdict(Rules rules) {
    check_near_misses(rules);
    check_near_misses(with_initial(rules));
}

static TestCase make_longer_case(Rules rules, Random *random) {
    Workload workload = {.ops = keeps_real_time(rules.condition) ? 30 + random_below(random, 170) : 16,
                         .clients = 2 + random_below(random, 5),
                         .keys = 1,
                         .crashes = 50 * random_below(random, 2),
                         .failures = 50};
    TestCase test = make_valid_case(rules, workload, random);
    for (int left = random_below(random, MOST_MUTATIONS + 1); left > 0; left--) {
        TestCase mutant = make_mutant(&test, random);
        case_free(&test);
        test = mutant;
    }
    return test;
}

static void agrees_with_the_exact_sweep(Rules rules) {
    linsweep_checker *sweep =
        product_new(rules, (Setup){.device = "host", .tune = EXACT_SWEEP, .unverified = true});
    assert_non_null(sweep);
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    while (set.count < LONGER_CASES / 5 + scaled(LONGER_CASES)) {
        TestCase test = make_longer_case(rules, &random);
        Answer answer;
        assert_true(product_check(sweep, false, &test, 1, &answer));
        assert_true(answer.verdict == LINSWEEP_VALID || answer.verdict == LINSWEEP_INVALID);
        bool is_valid = answer.verdict == LINSWEEP_VALID;
        set_add_expecting(&set, test, (Expectation){is_valid, {is_valid ? NEVER : 0, NEVER}});
    }
    assert_in_range(set.valid_count, 1, set.count - 1);
    check_decided_by_graph(&set);
    set_free(&set);
    linsweep_checker_free(sweep);
}

static void decides_lists(void **state) {
    Rules rules = *(Rules *)*state;
    if (is_alias_of_linearizable(rules))
        return;
    gets_the_oracles_verdict(rules);
    agrees_with_the_exact_sweep(rules);
}

int main(void) { return run_for_all_rules(decides_lists, "list-append/*"); }
