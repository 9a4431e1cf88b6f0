/* What the encoders of the concurrent queue and of kv foresee from later results must change no verdict, and
 * may blame no completion that is too early. It applies only where something has crashed, so these histories
 * crash often. The sparing rung goes by the same claims.
 */
#include "swept_set.h"

#define SPARING SEARCHES ",no-depth-first,no-ordering,no-matching"

enum {
    SHORT_CASES = 400,
    LONG_CASES = 150,
    SHORT_OPS = 7,
    LONG_OPS = 30,
    SHORT_KV_OPS = 12,
    LONG_KV_OPS = 100
};

static TestCase make_queue(Rules rules, int ops, int crashes, Random *random) {
    Workload workload = {.ops = ops, .keys = 1, .crashes = crashes, .failures = 30};
    workload.clients = 1 + random_below(random, 3);
    workload.values = random_below(random, 3) ? ALL_DISTINCT : 2 + random_below(random, 6);
    workload.atomic = rules.condition != UNDER_SUBSTEP;
    return make_valid_case(rules, workload, random);
}

static TestCase make_short(Rules rules, Random *random) { return make_queue(rules, SHORT_OPS, 300, random); }
static TestCase make_long(Rules rules, Random *random) { return make_queue(rules, LONG_OPS, 120, random); }

/* Inspection must have decided some, and the steps that look ahead the others. */
static void check_set(TestSet set) {
    linsweep_stats stats = set_check(&set, (Setup){.device = settings().device, .tune = SWEEP}, 0);
    assert_true(stats.settled[LINSWEEP_BY_INSPECTION] > 0 || set.count < 40);
    assert_true(stats.settled[LINSWEEP_BY_LANE] > 0 || set.count < 40);
    assert_true(check_where_decided(&set, SPARING).valid > 0 || set.count < 40);
    check_where_decided(&set, SPARING ",tiny");
    check_tuned(&set, "");
    check_tuned(&set, SWEEP ",tiny");
    check_tuned(&set, SWEEP ",no-unobserved");
    check_tuned(&set, SWEEP ",no-lookahead");
    set_free(&set);
}

static void agrees_with_the_oracle(void **state) {
    (void)state;
    static const ConditionId conditions[] = {UNDER_SUBSTEP, UNDER_LINEARIZABLE, UNDER_QUIESCENT};
    for (int i = 0; i < COUNT_OF(conditions); i++)
        check_set(set_of_mutants((Rules){.model = MODEL_CONCURRENT_QUEUE, .condition = conditions[i]},
                                 scaled(i ? SHORT_CASES / 4 : SHORT_CASES), make_short, true));
}

static void agrees_with_the_exact_sweep(void **state) {
    (void)state;
    check_set(set_of_mutants((Rules){.model = MODEL_CONCURRENT_QUEUE, .condition = UNDER_SUBSTEP},
                             scaled(LONG_CASES), make_long, false));
}

/* Few strings, so that appends repeat. */
static TestCase make_kv(Rules rules, int ops, Random *random) {
    Workload workload = {.ops = ops, .keys = 1, .values = 3, .crashes = 2000 / ops, .failures = 30};
    workload.clients = 1 + random_below(random, 4);
    return make_valid_case(rules, workload, random);
}

static TestCase make_short_kv(Rules rules, Random *random) { return make_kv(rules, SHORT_KV_OPS, random); }
static TestCase make_long_kv(Rules rules, Random *random) { return make_kv(rules, LONG_KV_OPS, random); }

static void horizons_change_no_verdict(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        Rules rules = {.model = MODEL_KV};
        bool is_short = i % 2;
        TestSet set =
            set_of_mutants(i < 2 ? rules : with_initial(rules), scaled(is_short ? SHORT_CASES : LONG_CASES),
                           is_short ? make_short_kv : make_long_kv, is_short);
        check_tuned(&set, "");
        check_tuned(&set, SWEEP);
        check_tuned(&set, SWEEP ",no-wanted");
        set_free(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_oracle),
                                       cmocka_unit_test(agrees_with_the_exact_sweep),
                                       cmocka_unit_test(horizons_change_no_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
