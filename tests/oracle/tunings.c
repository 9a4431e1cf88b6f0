#include "tunings.h"

static const char *const tunings[] = {
    "",
    "no-monitors",
    "no-dense",
    SWEEP,
    SWEEP ",no-dominance",
    SWEEP ",no-eager",
    SWEEP ",no-hiding",
    SWEEP ",no-twins",
    SWEEP ",no-wanted",
    SWEEP ",no-unobserved",
    SWEEP ",no-dominance,no-eager,no-hiding,no-twins,no-wanted,no-unobserved",
    "tiny",
    SWEEP ",tiny",
    SWEEP ",tiny,no-narrow",
    SWEEP ",tiny,no-loose",
    SWEEP ",tiny,no-relaxed",
    SWEEP ",tiny,no-refinement",
    SWEEP ",tiny,no-windows",
    SWEEP ",tiny,no-pieces",
    SWEEP ",tiny,no-narrow,no-loose,no-relaxed,no-refinement,no-windows,no-pieces",
    SWEEP ",tiny,group",
    SWEEP ",tiny,wide",
};

void check_tuned(const Panel *panel, const char *tune) {
    panel_check(panel, (Setup){.device = settings().device, .tune = tune}, 0);
}

void check_every_tuning(const Panel *panel) {
    panel_check(panel, (Setup){.device = settings().device, .tune = "", .unverified = true}, 0);
    for (int i = 0; i < COUNT_OF(tunings); i++)
        check_tuned(panel, tunings[i]);
}

void check_kernel(const Panel *panel, linsweep_settler kernel) {
    static const char *const tunes[] = {[LINSWEEP_BY_MONITOR] = "",
                                        [LINSWEEP_BY_DENSE] = "no-monitors",
                                        [LINSWEEP_BY_LANE] = SWEEP ",lane",
                                        [LINSWEEP_BY_GROUP] = SWEEP ",group",
                                        [LINSWEEP_BY_WIDE] = SWEEP ",wide"};
    linsweep_stats stats = panel_check(panel, (Setup){.device = settings().device, .tune = tunes[kernel]}, 0);
    assert_true(stats.settled[kernel] > 0);
    for (linsweep_settler cheaper = LINSWEEP_BY_MONITOR; cheaper < kernel; cheaper++)
        assert_int_equal(stats.settled[cheaper], 0);
}

void check_every_kernel(const Panel *panel) {
    for (linsweep_settler kernel = LINSWEEP_BY_LANE; kernel <= LINSWEEP_BY_WIDE; kernel++)
        check_kernel(panel, kernel);
}
