/* A short suite for devices on which programs are slow to build or to run: each kernel on one atomic and one
 * substep model, and each model under each condition in the lane kernel. An argument picks tests by name. */
#include "tunings.h"

enum { CASES = 200, PADDED_CASES = 12 };

static void kernels_on_an_atomic_model(void **state) {
    (void)state;
    TestSet set = set_of_near_misses((Rules){.model = MODEL_CAS_REGISTER}, scaled(CASES));
    check_kernel(&set, LINSWEEP_BY_DENSE);
    check_columns(&set);
    check_every_kernel(&set);
    check_tuned(&set, SWEEP ",tiny");
    check_unverified(&set, SWEEP ",tiny");
    set_free(&set);
}

static void kernels_on_a_substep_model(void **state) {
    (void)state;
    TestSet set = set_of_near_misses((Rules){.model = MODEL_WRR, .condition = UNDER_SUBSTEP}, scaled(CASES));
    check_every_kernel(&set);
    check_tuned(&set, SWEEP ",tiny");
    check_unverified(&set, SWEEP ",tiny");
    set_free(&set);
}

/* These need the 256-slot program, which is a separate build. */
static void check_padded(Rules rules) {
    TestSet small = set_of_near_misses(rules, scaled(PADDED_CASES)), padded = set_padded(&small);
    check_every_kernel(&padded);
    set_free(&padded);
    set_free(&small);
}

static void padded_atomic_model(void **state) {
    (void)state;
    check_padded((Rules){.model = MODEL_CAS_REGISTER, .exact_nil_reads = true, .observe_failed_cas = true});
}

static void padded_substep_model(void **state) {
    (void)state;
    check_padded((Rules){.model = MODEL_WRR, .condition = UNDER_SUBSTEP, .exact_nil_reads = true});
}

/* A simulator runs a GPU's groups a work-item at a time, so each kernel gets only a few cases. */
static void simulated_columns(void **state) {
    (void)state;
    Rules rules = {.model = MODEL_CAS_REGISTER, .observe_failed_cas = true};
    TestSet set = set_of_near_misses(rules, scaled(12));
    check_columns(&set);
    set_free(&set);
}

static void simulate(Rules rules, const char *tune, int cases) {
    TestSet set = set_of_near_misses(rules, scaled(cases));
    set_check(&set, (Setup){.device = settings().device, .tune = tune, .jobs = "1", .unverified = true}, 0);
    set_free(&set);
}

/* Once the host has written part of a buffer, Oclgrind takes the rest for uninitialised, whatever a kernel
 * stores there. A replay writes part of the workspace, so no sweep may follow one: each case gets a checker
 * of its own, and is solved only once. */
static void simulated_lanes(void **state) {
    (void)state;
    Rules rules = {.model = MODEL_CAS_REGISTER, .exact_nil_reads = true};
    TestSet set = set_of_near_misses(rules, scaled(4));
    uint64_t swept = 0;
    for (int i = 0; i < set.count; i++) {
        TestSet one = set;
        one.cases += i, one.expected += i, one.count = 1;
        Setup setup = {.device = settings().device, .tune = SWEEP ",lane"};
        swept += set_check(&one, setup, 0).settled[LINSWEEP_BY_LANE];
    }
    assert_true(swept > 0);
    set_free(&set);
}

static void simulated_groups(void **state) {
    (void)state;
    simulate((Rules){.model = MODEL_CAS_REGISTER, .exact_nil_reads = true}, SWEEP ",group", 2);
}

static void simulated_wide(void **state) {
    (void)state;
    simulate((Rules){.model = MODEL_WRR, .condition = UNDER_SUBSTEP}, SWEEP ",wide", 2);
}

static void simulated_small_groups_and_moves(void **state) {
    (void)state;
    simulate((Rules){.model = MODEL_CAS_REGISTER, .exact_nil_reads = true}, SWEEP ",tiny", 3);
}

static void every_model_in_lanes(void **state) {
    (void)state;
    for (ModelId model = 0; model < MODEL_COUNT; model++)
        for (ConditionId condition = 0; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            TestSet set =
                set_of_near_misses((Rules){.model = model, .condition = condition}, scaled(CASES / 4));
            check_kernel(&set, LINSWEEP_BY_LANE);
            set_free(&set);
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_on_an_atomic_model),
                                       cmocka_unit_test(kernels_on_a_substep_model),
                                       cmocka_unit_test(padded_atomic_model),
                                       cmocka_unit_test(padded_substep_model),
                                       cmocka_unit_test(simulated_columns),
                                       cmocka_unit_test(simulated_lanes),
                                       cmocka_unit_test(simulated_groups),
                                       cmocka_unit_test(simulated_wide),
                                       cmocka_unit_test(simulated_small_groups_and_moves),
                                       cmocka_unit_test(every_model_in_lanes)};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
