#include "tunings.h"

enum { FEWEST_TO_EXPECT_ANY = 10 };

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

void check_unverified(const Panel *panel, const char *tune) {
    panel_check(panel, (Setup){.device = settings().device, .tune = tune, .unverified = true}, 0);
}

static bool has_columns(Rules rules) {
    return rules.model == OF_REGISTER || rules.model == OF_CAS_REGISTER || rules.model == OF_MUTEX;
}

/* A witness would come from the sweep, and hide a wrong pass behind an error. */
void check_columns(const Panel *panel) {
    static const char *const tunes[] = {"no-monitors", "no-monitors,no-bitmap", "no-monitors,no-list"};
    for (int i = 0; i < 2 * COUNT_OF(tunes); i++) {
        Setup setup = {
            .device = settings().device, .tune = tunes[i / 2], .unverified = true, .packed = i % 2};
        linsweep_stats stats = panel_check(panel, setup, 0);
        assert_true(stats.settled[LINSWEEP_BY_DENSE] > 0 || panel->count < FEWEST_TO_EXPECT_ANY);
    }
}

void check_every_tuning(const Panel *panel) {
    check_unverified(panel, "");
    /* A sweep that records a witness stays in one lane. */
    check_unverified(panel, SWEEP ",tiny");
    if (has_columns(panel->rules) && panel->rules.condition < UNDER_QUIESCENT)
        check_columns(panel);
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
