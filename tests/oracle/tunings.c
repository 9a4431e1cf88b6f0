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
    SWEEP ",no-lookahead",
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

void check_tuned(const TestSet *set, const char *tune) {
    set_check(set, (Setup){.device = settings().device, .tune = tune}, 0);
}

void check_unverified(const TestSet *set, const char *tune) {
    set_check(set, (Setup){.device = settings().device, .tune = tune, .unverified = true}, 0);
}

static bool has_columns(Rules rules) {
    return rules.model == MODEL_REGISTER || rules.model == MODEL_CAS_REGISTER || rules.model == MODEL_MUTEX;
}

/* These run without --verify, under which the sweep would decide every valid object again for its witness. */
void check_columns(const TestSet *set) {
    static const char *const tunes[] = {"no-monitors", "no-monitors,no-bitmap", "no-monitors,no-list"};
    for (int i = 0; i < 2 * COUNT_OF(tunes); i++) {
        Setup setup = {
            .device = settings().device, .tune = tunes[i / 2], .unverified = true, .packed = i % 2};
        linsweep_stats stats = set_check(set, setup, 0);
        assert_true(stats.settled[LINSWEEP_BY_DENSE] > 0 || set->count < FEWEST_TO_EXPECT_ANY);
    }
}

void check_every_tuning(const TestSet *set) {
    check_unverified(set, "");
    /* With --verify a sweep stays in the lane kernel, so only this run lets it move between kernels. */
    check_unverified(set, SWEEP ",tiny");
    if (has_columns(set->rules) && keeps_real_time(set->rules.condition))
        check_columns(set);
    for (int i = 0; i < COUNT_OF(tunings); i++)
        check_tuned(set, tunings[i]);
}

static void check_in_kernel(const TestSet *set, linsweep_settler kernel, bool unverified) {
    static const char *const tunes[] = {[LINSWEEP_BY_MONITOR] = "",
                                        [LINSWEEP_BY_DENSE] = "no-monitors",
                                        [LINSWEEP_BY_LANE] = SWEEP ",lane",
                                        [LINSWEEP_BY_GROUP] = SWEEP ",group",
                                        [LINSWEEP_BY_WIDE] = SWEEP ",wide"};
    linsweep_stats stats = set_check(
        set, (Setup){.device = settings().device, .tune = tunes[kernel], .unverified = unverified}, 0);
    assert_true(stats.settled[kernel] > 0);
    for (linsweep_settler cheaper = LINSWEEP_BY_MONITOR; cheaper < kernel; cheaper++)
        assert_int_equal(stats.settled[cheaper], 0);
}

void check_kernel(const TestSet *set, linsweep_settler kernel) { check_in_kernel(set, kernel, false); }

void check_shared_kernels_unverified(const TestSet *set) {
    check_in_kernel(set, LINSWEEP_BY_GROUP, true);
    check_in_kernel(set, LINSWEEP_BY_WIDE, true);
}

void check_every_kernel(const TestSet *set) {
    for (linsweep_settler kernel = LINSWEEP_BY_LANE; kernel <= LINSWEEP_BY_WIDE; kernel++)
        check_kernel(set, kernel);
}
