/* Synthetic histories, against the checker. */
#include "support.h"

enum { HISTORIES = 60, OPERATIONS = 60 };

static bool count_verdict(void *counts, const linsweep_result *result) {
    ((unsigned *)counts)[result->verdict]++;
    return result->operations == OPERATIONS;
}

static unsigned count_invalid(const char *model, uint64_t clients, double crash_rate, double bug_rate) {
    const char *path = "made.lsw";
    linsweep_workload workload = {model, HISTORIES, OPERATIONS, clients, 1, crash_rate, bug_rate};
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker;
    unsigned counts[LINSWEEP_ERROR + 1] = {0};
    linsweep_listener listener = {.context = counts, .result = count_verdict};
    assert_int_equal(linsweep_generate(&workload, path, NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, "model", model, NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, "device", "host", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_checker_new(options, &checker, NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_check_paths(checker, &path, 1, &listener, NULL), LINSWEEP_OK);
    assert_int_equal(counts[LINSWEEP_VALID] + counts[LINSWEEP_INVALID], HISTORIES);
    linsweep_checker_free(checker);
    linsweep_options_free(options);
    return counts[LINSWEEP_INVALID];
}

static void only_bugs_make_a_history_invalid(void **state) {
    (void)state;
    const linsweep_model_info *model;
    for (size_t i = 0; (model = linsweep_model_at(i)); i++) {
        unsigned wrongly = count_invalid(model->name, 4, 0, 0) + count_invalid(model->name, 3, 0.05, 0);
        unsigned rightly = count_invalid(model->name, 2, 0, 1);
        if (wrongly || rightly < HISTORIES / 2)
            fail_msg("%s: %u invalid without bugs, and %u with them", model->name, wrongly, rightly);
    }
}

static void text_and_pack_hold_the_same(void **state) {
    (void)state;
    const linsweep_model_info *model;
    for (size_t i = 0; (model = linsweep_model_at(i)); i++) {
        save_stream("made.edn", model->name, 5, 100);
        save_stream("made.lsw", model->name, 5, 100);
        assert_same_histories("made.edn", (ReadSettings){0}, "made.lsw", (ReadSettings){0});
    }
}

static void senseless_workloads_are_refused(void **state) {
    (void)state;
    static const linsweep_workload workloads[] = {
        {"mine.cl", 1, 1, 1, 1, 0, 0}, {NULL, 0, 1, 1, 1, 0, 0},          {NULL, 1, 0, 1, 1, 0, 0},
        {NULL, 1, 1, 0, 1, 0, 0},      {NULL, 1, UINT64_MAX, 1, 1, 0, 0}, {NULL, 1, 1, 1, 1, 2, 0},
    };
    for (size_t i = 0; i < LENGTH(workloads); i++)
        assert_int_equal(linsweep_generate(&workloads[i], "made.edn", NULL), LINSWEEP_BAD_USAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_bugs_make_a_history_invalid),
        SCRATCH_TEST(text_and_pack_hold_the_same),
        SCRATCH_TEST(senseless_workloads_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
