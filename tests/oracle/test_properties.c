/* What the papers claim of the conditions. Each claim is put to the oracle, and the checker must agree with
 * the oracle on every history involved. */
#include "tunings.h"

enum { TRIALS = 100 };

static Rules own_rules(Of model) {
    return (Rules){model, has_substeps(model) ? UNDER_SUBSTEP : UNDER_LINEARIZABLE,
                   .exact_nil_reads = model <= OF_CAS_REGISTER};
}

static Panel checked_under(const Panel *histories, Under condition) {
    Panel panel = panel_under(histories, condition);
    check_tuned(&panel, "no-shortcuts");
    return panel;
}

/* Otherwise the maker and the oracle would disagree on what a model is. */
static void what_a_model_really_does_is_valid(void **state) {
    (void)state;
    for (Of model = 0; model < OF_COUNT; model++) {
        Panel panel = {.rules = own_rules(model)};
        Dice dice = dice_for(panel.rules);
        while (panel.count < scaled(TRIALS))
            panel_add(&panel, make_true_trial(panel.rules, (Shape){8, 3, 2, 3, 200, 100}, &dice), NULL);
        assert_int_equal(panel.valid_count, panel.count);
        check_tuned(&panel, "");
        panel_free(&panel);
    }
}

static void splitting_by_object_keeps_the_verdict(void **state) {
    (void)state;
    for (Of model = 0; model < OF_COUNT; model++)
        for (Under condition = 0; composes(condition); condition++) {
            if (!allows(model, condition))
                continue;
            Panel panel = {.rules = {.model = model, .condition = condition}};
            Dice dice = dice_for(panel.rules);
            while (panel.count < scaled(TRIALS / 2)) {
                Trial truth = make_true_trial(panel.rules, (Shape){6, 3, 2, 2, 100, 50}, &dice);
                panel_add(&panel, make_mutant(&truth, &dice), NULL);
                trial_free(&truth);
                Expectation whole = panel.expected[panel.count - 1];
                assert_int_equal(whole.valid,
                                 whole.first_failure[0] == NEVER && whole.first_failure[1] == NEVER);
            }
            check_tuned(&panel, "");
            panel_free(&panel);
        }
}

/* Each process writes one register, and then finds the other unwritten. */
static void sequential_consistency_does_not_split(void **state) {
    (void)state;
    const Op ops[] = {{0, 0, 1, DO_WRITE, .in = {1, {1}}, .key = 0},
                      {1, 6, 7, DO_READ, .out = {1, {NIL}}, .key = 0},
                      {1, 4, 5, DO_WRITE, .in = {1, {1}}, .key = 1},
                      {0, 2, 3, DO_READ, .out = {1, {NIL}}, .key = 1}};
    Panel panel = {.rules = {OF_REGISTER, UNDER_SEQUENTIAL, .exact_nil_reads = true}};
    panel_add(&panel, trial_of(panel.rules, true, ops, 2), NULL);
    panel_add(&panel, trial_of(panel.rules, true, ops + 2, 2), NULL);
    panel_add(&panel, trial_of(panel.rules, true, ops, 4), NULL);
    assert_true(panel.expected[0].valid && panel.expected[1].valid && !panel.expected[2].valid);
    check_every_tuning(&panel);
    panel_free(&panel);
}

static void substep_interval_and_set_specifications_agree(void **state) {
    (void)state;
    for (Of model = OF_WR; model <= OF_EXCHANGER; model++)
        for (Under condition = UNDER_INTERVAL; condition <= UNDER_SET && allows(model, condition);
             condition++) {
            Panel panel =
                panel_of_near_misses((Rules){.model = model, .condition = condition}, scaled(4 * TRIALS));
            Panel substeps = checked_under(&panel, UNDER_SUBSTEP);
            check_tuned(&panel, "");
            for (int i = 0; i < panel.count; i++)
                assert_int_equal(panel.expected[i].valid, substeps.expected[i].valid);
            panel_free(&substeps);
            panel_free(&panel);
        }
}

static void linearizable_implies_every_weaker_condition(void **state) {
    (void)state;
    int gained[UNDER_COUNT] = {0};
    for (Of model = 0; model < OF_COUNT; model++) {
        /* The condition under which the oracle can take the least, so that the histories suit all. */
        Rules rules = own_rules(model);
        if (!has_substeps(model) || model == OF_WRR)
            rules.condition = model == OF_WRR ? UNDER_INTERVAL : UNDER_QUIESCENT;
        Panel histories = panel_of_near_misses(rules, TRIALS);
        Panel strong = checked_under(&histories, UNDER_LINEARIZABLE);
        for (Under condition = UNDER_SUBSTEP; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            Panel weak = checked_under(&histories, condition);
            for (int i = 0; i < weak.count; i++)
                assert_true(weak.expected[i].valid || !strong.expected[i].valid);
            gained[condition] += weak.valid_count - strong.valid_count;
            panel_free(&weak);
        }
        panel_free(&strong);
        panel_free(&histories);
    }
    for (Under condition = UNDER_SUBSTEP; condition < UNDER_COUNT; condition++)
        assert_true(gained[condition] > 0);
}

static void five_of_sixteen_results_of_two_wrr_pass(void **state) {
    (void)state;
    for (Under condition = UNDER_SUBSTEP; condition <= UNDER_INTERVAL; condition++) {
        Panel panel = {.rules = {.model = OF_WRR, .condition = condition}};
        for (int bits = 0; bits < 16; bits++) {
            const Op ops[] = {
                {0, 0, 2, DO_WRR, .in = {1, {1}}, .out = {2, {1 + (bits & 1), 1 + (bits >> 1 & 1)}}},
                {1, 1, 3, DO_WRR, .in = {1, {2}}, .out = {2, {1 + (bits >> 2 & 1), 1 + (bits >> 3)}}}};
            panel_add(&panel, trial_of(panel.rules, false, ops, COUNT_OF(ops)), NULL);
        }
        assert_int_equal(panel.valid_count, 5);
        check_every_tuning(&panel);
        panel_free(&panel);
    }
}

static void verdicts_depend_on_neither_jobs_nor_company(void **state) {
    (void)state;
    static const Of models[] = {OF_CAS_REGISTER, OF_KV, OF_STACK, OF_SNAPSHOT_ISOLATION};
    static const char *const jobs[] = {"1", "2", "7"};
    static const int batch_sizes[] = {0, 1, 17};
    for (int model = 0; model < COUNT_OF(models); model++) {
        Panel panel = panel_of_near_misses(own_rules(models[model]), scaled(2 * TRIALS));
        for (int i = 0; i < COUNT_OF(jobs); i++)
            for (int j = 0; j < COUNT_OF(batch_sizes); j++)
                panel_check(&panel, (Setup){settings().device, j % 2 ? "tiny" : "", jobs[i], true, false},
                            batch_sizes[j]);
        panel_free(&panel);
    }
}

static void distinct_values_go_to_the_monitors(void **state) {
    (void)state;
    static const Of models[] = {OF_REGISTER,        OF_CAS_REGISTER,   OF_FIFO_QUEUE,
                                OF_UNORDERED_QUEUE, OF_PRIORITY_QUEUE, OF_STACK};
    for (int model = 0; model < COUNT_OF(models); model++) {
        Panel panel = panel_of_near_misses(own_rules(models[model]), TRIALS);
        Setup setup = {.device = settings().device, .tune = "no-dense"};
        assert_true(panel_check(&panel, setup, 0).settled[LINSWEEP_BY_MONITOR] > 0);
        panel_free(&panel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_model_really_does_is_valid),
        cmocka_unit_test(splitting_by_object_keeps_the_verdict),
        cmocka_unit_test(sequential_consistency_does_not_split),
        cmocka_unit_test(substep_interval_and_set_specifications_agree),
        cmocka_unit_test(linearizable_implies_every_weaker_condition),
        cmocka_unit_test(five_of_sixteen_results_of_two_wrr_pass),
        cmocka_unit_test(verdicts_depend_on_neither_jobs_nor_company),
        cmocka_unit_test(distinct_values_go_to_the_monitors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
