/* The depth-first search alone must give the oracle's verdicts, with each of its rules on and off. */
#include "tunings.h"

#define DEPTH_FIRST SEARCHES ",no-ordering,no-matching,no-bounds,no-split"

enum { CASES = 150 };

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

static void gets_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    if (is_alias_of_linearizable(rules))
        return;
    check_near_misses(rules);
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
