/* The ordering search, with nothing else switched on, must agree with the oracle on short histories and with
 * the exact sweep on longer ones. An argument such as '*register*' picks tests by name. */
#include "reference.h"
#include "tunings.h"

#define ORDERING SEARCHES ",no-depth-first,no-nearby,no-matching,no-bounds"
#define NEARBY SEARCHES ",no-depth-first,no-ordering,no-matching,no-bounds"

enum { SHORT_CASES = 300, LONGER_CASES = 60 };

static bool is_transaction(ModelId model) {
    return model == MODEL_MULTI_REGISTER || model == MODEL_SNAPSHOT_ISOLATION;
}

static bool is_container(ModelId model) {
    return model == MODEL_FIFO_QUEUE || model == MODEL_UNORDERED_QUEUE || model == MODEL_PRIORITY_QUEUE ||
           model == MODEL_STACK;
}

static bool has_cells(Rules rules) {
    ModelId model = rules.model;
    bool is_wr = (model == MODEL_WR || model == MODEL_WRR) && rules.condition != UNDER_INTERVAL;
    return model == MODEL_REGISTER || model == MODEL_CAS_REGISTER || model == MODEL_MUTEX ||
           is_transaction(model) || is_wr;
}

/* Its bounds widen until they allow every order, but it never calls a history invalid. Inspection may. */
static void check_nearby(const TestSet *set) {
    linsweep_checker *checker = product_new(set->rules, (Setup){.device = "host", .tune = NEARBY});
    assert_non_null(checker);
    for (int i = 0; i < set->count; i++) {
        Answer answer;
        assert_true(product_check(checker, false, &set->cases[i], 1, &answer));
        assert_int_equal(answer.verdict == LINSWEEP_VALID, set->expected[i].valid);
    }
    linsweep_checker_free(checker);
}

static void check_rules(Rules rules) {
    TestSet set = set_of_near_misses(rules, scaled(SHORT_CASES));
    check_tuned(&set, ORDERING);
    check_unverified(&set, ORDERING ",tiny,no-unobserved");
    if (!keeps_real_time(rules.condition))
        check_nearby(&set);
    set_free(&set);

    /* As large as the exact sweep can judge quickly. */
    Sizes sizes = {30, 300, 7, 6, !is_transaction(rules.model)};
    if (has_substeps(rules.model))
        sizes = (Sizes){30, 150, 5, 3, sizes.bounds_events};
    if (is_container(rules.model))
        sizes = (Sizes){15, 36, 4, 2, true};
    if (!keeps_real_time(rules.condition))
        sizes = (Sizes){10, 16, 4, 1, false};
    set = set_of_mutated_runs(rules, sizes, scaled(LONGER_CASES));
    check_unverified(&set, ORDERING);
    check_unverified(&set, ORDERING ",tiny");
    set_free(&set);
}

static void gets_the_same_verdicts(void **state) {
    Rules rules = *(Rules *)*state;
    if (!(has_cells(rules) || is_container(rules.model)) || is_alias_of_linearizable(rules))
        skip();
    check_rules(rules);
    rules = takes_initial(rules.model) ? with_initial(rules) : rules;
    rules.exact_nil_reads = rules.observe_failed_cas = true;
    check_rules(rules);
}

int main(int argc, char **argv) {
    return run_for_all_rules(gets_the_same_verdicts, argc > 1 ? argv[1] : NULL);
}
