/* Histories whose times tie, which reach the checker as JSON intervals. The oracle judges them by the clock
 * times themselves. An argument such as '*queue*' picks tests by name. */
#include "oracle.h"
#include "tunings.h"

enum { CASES = 60, SEQUENTIAL_CASES = 300, LONG_CASES = 4, FEWEST_TO_EXPECT_ANY = 100 };

static void check_some_tunings(const TestSet *set) {
    check_tuned(set, "");
    check_tuned(set, SWEEP);
    check_unverified(set, "");
    set_check(set, (Setup){.device = settings().device, .tune = "", .unverified = true, .packed = true}, 0);
}

/* How many cases would pass if linearizability were taken to imply their condition. */
static int count_only_linearizable(const TestSet *set) {
    int count = 0;
    for (int i = 0; i < set->count; i++) {
        TestCase stricter = set->cases[i];
        stricter.rules.condition = UNDER_LINEARIZABLE;
        count += !set->expected[i].valid && oracle_accepts(&stricter);
    }
    return count;
}

static void check_near_misses(Rules rules) {
    bool is_sequential = rules.condition == UNDER_SEQUENTIAL;
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    while (set.count < scaled(is_sequential ? SEQUENTIAL_CASES : CASES)) {
        TestCase test = make_near_miss(rules, 2 * set.valid_count > set.count, &random);
        set_add(&set, make_clocked(&test, &random));
        case_free(&test);
    }
    /* Where they are atomic, these models' operations cannot observe one another. */
    bool has_order = rules.model != MODEL_WR && rules.model != MODEL_WRR && rules.model != MODEL_EXCHANGER;
    if (!is_sequential && !keeps_real_time(rules.condition))
        assert_int_equal(count_only_linearizable(&set), 0);
    else if (is_sequential && has_order && set.count >= FEWEST_TO_EXPECT_ANY)
        assert_true(count_only_linearizable(&set) > 0);
    check_some_tunings(&set);
    set_free(&set);
}

/* A linearizable run, of far more operations than a search in program order alone could take. A coarser clock
 * leaves it linearizable, and its processes in their order. */
static void check_long_runs(Rules rules) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    while (set.count < scaled(LONG_CASES)) {
        Workload workload = {.ops = 2000,
                             .clients = 4,
                             .keys = 1 + set.count % MOST_KEYS,
                             .values = 3,
                             .crashes = 2,
                             .failures = 50,
                             .atomic = true};
        TestCase test = make_valid_case(rules, workload, &random);
        set_add_expecting(&set, make_coarse(&test, 2 + set.count % 4), (Expectation){.valid = true});
        case_free(&test);
    }
    check_tuned(&set, "");
    check_unverified(&set, "");
    set_free(&set);
}

static void ties_get_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    if (is_alias_of_linearizable(rules))
        return;
    check_near_misses(rules);
    if (rules.condition == UNDER_SEQUENTIAL && rules.model <= MODEL_SET)
        check_long_runs(rules);
    if (rules.model == MODEL_CAS_REGISTER) {
        rules.exact_nil_reads = rules.observe_failed_cas = true;
        check_near_misses(rules);
    }
}

int main(int argc, char **argv) {
    return run_for_all_rules(ties_get_the_oracles_verdict, argc > 1 ? argv[1] : NULL);
}
