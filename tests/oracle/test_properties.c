/* What the papers claim of the conditions. Each claim is put to the oracle, and the checker must agree with
 * the oracle on every history involved. */
#include "tunings.h"

#include <string.h>

enum { CASES = 100 };

static Rules default_rules(ModelId model) {
    return (Rules){model, has_substeps(model) ? UNDER_SUBSTEP : UNDER_LINEARIZABLE,
                   .exact_nil_reads = model <= MODEL_CAS_REGISTER};
}

static TestSet checked_under(const TestSet *histories, ConditionId condition) {
    TestSet set = set_under(histories, condition);
    check_tuned(&set, "no-shortcuts");
    return set;
}

/* A model is tested only if it has a specification here, so a new one must be given one. */
static void every_built_in_model_has_a_specification(void **state) {
    (void)state;
    const linsweep_model_info *info;
    for (size_t i = 0; (info = linsweep_model_at(i)); i++) {
        ModelId model = 0;
        while (model < MODEL_COUNT && strcmp(model_names[model], info->name) != 0)
            model++;
        if (model == MODEL_COUNT)
            fail_msg("tests/oracle has no specification of the model %s", info->name);
    }
}

/* Otherwise the generator and the oracle would disagree on what a model is. */
static void what_a_model_really_does_is_valid(void **state) {
    (void)state;
    for (ModelId model = 0; model < MODEL_COUNT; model++) {
        TestSet set = {.rules = default_rules(model)};
        Random random = random_for(set.rules);
        while (set.count < scaled(CASES))
            set_add(&set,
                    make_valid_case(
                        set.rules,
                        (Workload){
                            .ops = 8, .clients = 3, .keys = 2, .values = 3, .crashes = 200, .failures = 100},
                        &random));
        assert_int_equal(set.valid_count, set.count);
        check_tuned(&set, "");
        set_free(&set);
    }
}

static void splitting_by_object_keeps_the_verdict(void **state) {
    (void)state;
    for (ModelId model = 0; model < MODEL_COUNT; model++)
        for (ConditionId condition = 0; splits_by_key(condition); condition++) {
            if (!allows(model, condition))
                continue;
            TestSet set = {.rules = {.model = model, .condition = condition}};
            Random random = random_for(set.rules);
            while (set.count < scaled(CASES / 2)) {
                TestCase truth = make_valid_case(
                    set.rules,
                    (Workload){
                        .ops = 6, .clients = 3, .keys = 2, .values = 2, .crashes = 100, .failures = 50},
                    &random);
                set_add(&set, make_mutant(&truth, &random));
                case_free(&truth);
                Expectation whole = set.expected[set.count - 1];
                assert_int_equal(whole.valid,
                                 whole.first_failure[0] == NEVER && whole.first_failure[1] == NEVER);
            }
            check_tuned(&set, "");
            set_free(&set);
        }
}

/* Each process writes one register, and then finds the other unwritten. */
static void sequential_consistency_does_not_split(void **state) {
    (void)state;
    const Op ops[] = {{0, 0, 1, F_WRITE, .in = {1, {1}}, .key = 0},
                      {1, 6, 7, F_READ, .out = {1, {NIL}}, .key = 0},
                      {1, 4, 5, F_WRITE, .in = {1, {1}}, .key = 1},
                      {0, 2, 3, F_READ, .out = {1, {NIL}}, .key = 1}};
    TestSet set = {.rules = {MODEL_REGISTER, UNDER_SEQUENTIAL, .exact_nil_reads = true}};
    set_add(&set, case_of(set.rules, true, ops, 2));
    set_add(&set, case_of(set.rules, true, ops + 2, 2));
    set_add(&set, case_of(set.rules, true, ops, 4));
    assert_true(set.expected[0].valid && set.expected[1].valid && !set.expected[2].valid);
    check_every_tuning(&set);
    set_free(&set);
}

static void substep_interval_and_set_specifications_agree(void **state) {
    (void)state;
    for (ModelId model = MODEL_WR; model <= MODEL_EXCHANGER; model++)
        for (ConditionId condition = UNDER_INTERVAL; condition <= UNDER_SET && allows(model, condition);
             condition++) {
            TestSet set =
                set_of_near_misses((Rules){.model = model, .condition = condition}, scaled(4 * CASES));
            TestSet substeps = checked_under(&set, UNDER_SUBSTEP);
            check_tuned(&set, "");
            for (int i = 0; i < set.count; i++)
                assert_int_equal(set.expected[i].valid, substeps.expected[i].valid);
            set_free(&substeps);
            set_free(&set);
        }
}

static void linearizable_implies_every_weaker_condition(void **state) {
    (void)state;
    int gained[UNDER_COUNT] = {0};
    for (ModelId model = 0; model < MODEL_COUNT; model++) {
        /* Make the histories under the condition that limits their size most, so that they suit all. */
        Rules rules = default_rules(model);
        if (!has_substeps(model) || model == MODEL_WRR)
            rules.condition = model == MODEL_WRR ? UNDER_INTERVAL : UNDER_QUIESCENT;
        TestSet histories = set_of_near_misses(rules, CASES);
        TestSet strong = checked_under(&histories, UNDER_LINEARIZABLE);
        for (ConditionId condition = UNDER_SUBSTEP; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            TestSet weak = checked_under(&histories, condition);
            for (int i = 0; i < weak.count; i++)
                assert_true(weak.expected[i].valid || !strong.expected[i].valid);
            gained[condition] += weak.valid_count - strong.valid_count;
            set_free(&weak);
        }
        set_free(&strong);
        set_free(&histories);
    }
    for (ConditionId condition = UNDER_SUBSTEP; condition < UNDER_COUNT; condition++)
        assert_true(gained[condition] > 0);
}

static void five_of_sixteen_results_of_two_wrr_pass(void **state) {
    (void)state;
    for (ConditionId condition = UNDER_SUBSTEP; condition <= UNDER_INTERVAL; condition++) {
        TestSet set = {.rules = {.model = MODEL_WRR, .condition = condition}};
        for (int bits = 0; bits < 16; bits++) {
            const Op ops[] = {
                {0, 0, 2, F_WRR, .in = {1, {1}}, .out = {2, {1 + (bits & 1), 1 + (bits >> 1 & 1)}}},
                {1, 1, 3, F_WRR, .in = {1, {2}}, .out = {2, {1 + (bits >> 2 & 1), 1 + (bits >> 3)}}}};
            set_add(&set, case_of(set.rules, false, ops, COUNT_OF(ops)));
        }
        assert_int_equal(set.valid_count, 5);
        check_every_tuning(&set);
        set_free(&set);
    }
}

static void verdicts_depend_on_neither_jobs_nor_batching(void **state) {
    (void)state;
    static const ModelId models[] = {MODEL_CAS_REGISTER, MODEL_KV, MODEL_STACK, MODEL_SNAPSHOT_ISOLATION};
    static const char *const jobs[] = {"1", "2", "7"};
    static const int batch_sizes[] = {0, 1, 17};
    for (int model = 0; model < COUNT_OF(models); model++) {
        TestSet set = set_of_near_misses(default_rules(models[model]), scaled(2 * CASES));
        for (int i = 0; i < COUNT_OF(jobs); i++)
            for (int j = 0; j < COUNT_OF(batch_sizes); j++)
                set_check(&set, (Setup){settings().device, j % 2 ? "tiny" : "", jobs[i], true, false},
                          batch_sizes[j]);
        set_free(&set);
    }
}

static void distinct_values_go_to_the_monitors(void **state) {
    (void)state;
    static const ModelId models[] = {MODEL_REGISTER,        MODEL_CAS_REGISTER,   MODEL_FIFO_QUEUE,
                                     MODEL_UNORDERED_QUEUE, MODEL_PRIORITY_QUEUE, MODEL_STACK};
    for (int model = 0; model < COUNT_OF(models); model++) {
        TestSet set = set_of_near_misses(default_rules(models[model]), CASES);
        Setup setup = {.device = settings().device, .tune = "no-dense"};
        assert_true(set_check(&set, setup, 0).settled[LINSWEEP_BY_MONITOR] > 0);
        set_free(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_model_has_a_specification),
        cmocka_unit_test(what_a_model_really_does_is_valid),
        cmocka_unit_test(splitting_by_object_keeps_the_verdict),
        cmocka_unit_test(sequential_consistency_does_not_split),
        cmocka_unit_test(substep_interval_and_set_specifications_agree),
        cmocka_unit_test(linearizable_implies_every_weaker_condition),
        cmocka_unit_test(five_of_sixteen_results_of_two_wrr_pass),
        cmocka_unit_test(verdicts_depend_on_neither_jobs_nor_batching),
        cmocka_unit_test(distinct_values_go_to_the_monitors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
