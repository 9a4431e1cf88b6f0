/* A short tour for devices on which programs are slow to build or to run: each kernel on one atomic and one
 * substep model, and each model under each condition in the lane kernel. An argument picks tests by name. */
#include "tunings.h"

enum { TRIALS = 200 };

static void kernels_on_an_atomic_model(void **state) {
    (void)state;
    Panel panel = panel_of_near_misses((Rules){.model = OF_CAS_REGISTER}, scaled(TRIALS));
    check_kernel(&panel, LINSWEEP_BY_DENSE);
    check_columns(&panel);
    check_every_kernel(&panel);
    check_tuned(&panel, SWEEP ",tiny");
    check_unverified(&panel, SWEEP ",tiny");
    panel_free(&panel);
}

static void kernels_on_a_substep_model(void **state) {
    (void)state;
    Panel panel = panel_of_near_misses((Rules){.model = OF_WRR, .condition = UNDER_SUBSTEP}, scaled(TRIALS));
    check_every_kernel(&panel);
    check_tuned(&panel, SWEEP ",tiny");
    check_unverified(&panel, SWEEP ",tiny");
    panel_free(&panel);
}

static void every_model_in_lanes(void **state) {
    (void)state;
    for (Of model = 0; model < OF_COUNT; model++)
        for (Under condition = 0; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            Panel panel =
                panel_of_near_misses((Rules){.model = model, .condition = condition}, scaled(TRIALS / 4));
            check_kernel(&panel, LINSWEEP_BY_LANE);
            panel_free(&panel);
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_on_an_atomic_model),
                                       cmocka_unit_test(kernels_on_a_substep_model),
                                       cmocka_unit_test(every_model_in_lanes)};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
