/* Registers that are too long for the oracle, with many crashes and random mutations. Every way of running
 * the checker must agree with its simplest, the exact sweep on the host, and an unmutated history must be
 * valid. */
#include "reference.h"
#include "tunings.h"

enum { CASES = 12, FEW_CRASHES = 4, MANY_CRASHES = 14 };

static TestSet long_set(Rules rules, int crashes) {
    Sizes sizes = {.fewest_ops = 100, .most_ops = 2000, .most_clients = 6, .crashes = crashes};
    return set_of_mutated_runs(rules, sizes, scaled(CASES));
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
