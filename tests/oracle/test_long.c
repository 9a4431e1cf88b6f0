/* Histories too long for the oracle. Every way of running the checker must agree with its plainest one, the
 * exact sweep on the host, and a history that the model really produced must be valid. */
#include "tunings.h"

#define PLAINEST SWEEP ",no-narrow,no-loose,no-relaxed,no-refinement,no-windows,no-pieces"

enum {
    TRIALS = 12,
    FEWEST_OPS = 100,
    MOST_OPS = 2000,
    FEW_CRASHES = 4,
    MANY_CRASHES = 14,
    MOST_MUTATIONS = 6
};

static Answer ask(linsweep_checker *checker, const Trial *trial) {
    Answer answer;
    assert_true(subject_check(checker, false, trial, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    return answer;
}

static Panel long_panel(Rules rules, int crashes) {
    Panel panel = {.rules = rules};
    Dice dice = dice_for(rules);
    linsweep_checker *reference = subject_new(rules, (Setup){.device = "host", .tune = PLAINEST});
    assert_non_null(reference);
    while (panel.count < scaled(TRIALS)) {
        Shape shape = {.failures = 50};
        shape.ops = FEWEST_OPS + roll(&dice, 1 + roll(&dice, MOST_OPS - FEWEST_OPS));
        shape.clients = 2 + roll(&dice, 5);
        shape.keys = 1 + (roll(&dice, 4) == 0);
        shape.values = roll(&dice, 4) ? 3 + roll(&dice, 4) : ALL_DISTINCT;
        shape.crashes = 1000 * crashes / shape.ops;
        Trial trial = make_true_trial(rules, shape, &dice);
        Answer answer = ask(reference, &trial);
        assert_int_equal(answer.verdict, LINSWEEP_VALID);
        bool wrong = 2 * panel.valid_count > panel.count;
        for (int left = wrong ? MOST_MUTATIONS : 0; left > 0 && answer.verdict == LINSWEEP_VALID; left--) {
            Trial mutant = make_mutant(&trial, &dice);
            trial_free(&trial);
            trial = mutant;
            answer = ask(reference, &trial);
        }
        panel_add(&panel, trial, &answer);
    }
    linsweep_checker_free(reference);
    assert_true(panel.count < TRIALS || (panel.valid_count < panel.count && panel.valid_count > 0));
    return panel;
}

static const Rules registers[] = {
    {.model = OF_REGISTER},
    {.model = OF_CAS_REGISTER},
    {.model = OF_CAS_REGISTER, .exact_nil_reads = true, .observe_failed_cas = true, .preset = true},
};

static void all_tunings_agree(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(registers); i++) {
        Panel panel = long_panel(registers[i], FEW_CRASHES);
        check_every_tuning(&panel);
        check_every_kernel(&panel);
        panel_free(&panel);
    }
}

/* With this many crashes the pruning rules have to stay on. */
static void all_rungs_agree(void **state) {
    (void)state;
    static const char *const tunes[] = {"", SWEEP, SWEEP ",no-narrow", SWEEP ",tiny",
                                        SWEEP ",tiny,no-narrow,no-loose"};
    for (int i = 0; i < COUNT_OF(registers); i++) {
        Panel panel = long_panel(registers[i], MANY_CRASHES);
        for (int tune = 0; tune < COUNT_OF(tunes); tune++)
            check_tuned(&panel, tunes[tune]);
        check_columns(&panel);
        panel_free(&panel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_tunings_agree),
                                       cmocka_unit_test(all_rungs_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
