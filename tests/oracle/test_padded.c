/* Near misses, padded until they need the sweep's 256-slot program, must keep the oracle's verdict. padding.c
 * says why. An argument such as '*queue*' picks tests by name. */
#include "padding.h"
#include "tunings.h"

/* No tuning here switches off eager reads, twins or dominance, without which the search would try every
 * subset of the pads. */
static const char *const tunings[] = {
    "", SWEEP, SWEEP ",tiny", EXACT_SWEEP, SWEEP ",no-hiding,no-wanted,no-unobserved",
};

/* Fewer where the search has to take the pads one by one. */
static int case_count(Rules rules) {
    if (rules.model == MODEL_SNAPSHOT_ISOLATION && !keeps_real_time(rules.condition))
        return 2;
    return has_substeps(rules.model) || rules.model == MODEL_MUTEX ? 12 : 40;
}

/* Only the sweep runs out of slots. So if more of the same padding gives `limit`, the padding does reach the
 * sweep, and a padded case holds far more than the 64 slots of the usual program. */
static void check_that_pads_hold_slots(Rules rules) {
    linsweep_checker *checker = product_new(rules, (Setup){.device = "host", .tune = SWEEP});
    assert_non_null(checker);
    Random random = random_for(rules);
    TestCase valid =
        make_valid_case(rules, (Workload){.ops = 4, .clients = 1, .keys = 1, .values = 2}, &random);
    TestCase overfull = pad_past_limit(&valid);
    Answer answer;
    assert_true(product_check(checker, false, &overfull, 1, &answer));
    assert_int_equal(answer.verdict, LINSWEEP_UNKNOWN);
    assert_string_equal(answer.remark, "limit");
    case_free(&overfull);
    case_free(&valid);
    linsweep_checker_free(checker);
}

static void padding_keeps_the_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    rules.exact_nil_reads = rules.observe_failed_cas = true;
    if (!can_pad(rules))
        skip();
    TestSet small = set_of_near_misses(rules, scaled(case_count(rules))), padded = set_padded(&small);
    check_that_pads_hold_slots(rules);
    check_kernel(&padded, LINSWEEP_BY_LANE);
    if (!is_alias_of_linearizable(rules)) {
        for (int i = 0; i < COUNT_OF(tunings); i++)
            check_unverified(&padded, tunings[i]);
        check_shared_kernels_unverified(&padded);
    }
    set_free(&padded);
    set_free(&small);
}

int main(int argc, char **argv) {
    return run_for_all_rules(padding_keeps_the_verdict, argc > 1 ? argv[1] : NULL);
}
