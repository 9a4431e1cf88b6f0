/* Replacing a prefix by its states never makes a valid history invalid, and makes counterexamples short. An
 * argument scales the number of models. */
#include "automaton.h"
#include "client.h"
#include "prefix_probe.h"

#include <jansson.h>
#include <stdlib.h>

enum { MODELS = 120, RUNS = 6 };
static double rounds = 1;

/* Under tiny, the sweep for the cuts forgets which crashed operations it has taken. */
static linsweep_checker *checker_for(Automaton *automaton, int round) {
    linsweep_model model = model_of(automaton, round % 2);
    return checker_with(&model,
                        (const char *const[]){"device", "host", "tune", round % 5 ? "" : "tiny", NULL});
}

static void a_valid_history_passes_after_every_cut(void **state) {
    (void)state;
    Random random = {4};
    linsweep_batch *batch = linsweep_batch_new();
    int falsified = 0, caught = 0;
    for (int round = 0; round < rounds * MODELS; round++) {
        Automaton automaton =
            random_automaton((Shape)(round % SHAPE_COUNT), 2 + random_below(&random, 12), &random);
        linsweep_checker *checker = checker_for(&automaton, round);
        for (int i = 0; i < RUNS; i++) {
            Run run = random_run(&automaton, 12 + random_below(&random, 30), 1 + i, 10 * (i % 3), &random);
            record_run(batch, &run);
            if (fails_after_some_cut(checker, batch))
                fail_msg("round %d, run %d", round, i);
            run.calls[run.count - 2].action = random_below(&random, MOST_ACTIONS);
            record_run(batch, &run);
            bool is_invalid = verdict_of(checker, batch) == LINSWEEP_INVALID;
            record_run(batch, &run);
            falsified += is_invalid;
            caught += is_invalid && fails_after_some_cut(checker, batch);
            linsweep_batch_clear(batch);
        }
        linsweep_checker_free(checker);
    }
    assert_true(falsified > 0 && 10 * caught >= 9 * falsified);
    linsweep_batch_free(batch);
}

/* The size of the counterexample, or 0 if the run is valid. */
static size_t explain_run(linsweep_checker *checker, linsweep_batch *batch, const Run *run) {
    linsweep_explanation *explanation;
    record_run(batch, run);
    assert_int_equal(linsweep_explain_batch(checker, batch, NULL, &explanation, NULL), LINSWEEP_OK);
    json_t *result = json_loads(linsweep_explanation_text(explanation, LINSWEEP_AS_JSON), 0, NULL);
    assert_non_null(result);
    size_t size = json_array_size(json_object_get(json_object_get(result, "counterexample"), "operations"));
    json_decref(result);
    linsweep_explanation_free(explanation);
    return size;
}

static void counterexamples_are_short(void **state) {
    (void)state;
    Random random = {5};
    linsweep_batch *batch = linsweep_batch_new();
    int invalid = 0, short_ones = 0;
    for (int round = 0; invalid < rounds * MODELS / 2; round++) {
        Automaton automaton =
            random_automaton((Shape)(round % SHAPE_COUNT), 3 + random_below(&random, 8), &random);
        linsweep_checker *checker = checker_for(&automaton, round);
        Run run = random_run(&automaton, MOST_CALLS, 2 + round % 4, round % 2, &random);
        for (int i = 0; i < 8; i++)
            run.calls[run.count - 1 - random_below(&random, run.count / 2)].action =
                random_below(&random, MOST_ACTIONS);
        size_t size = explain_run(checker, batch, &run);
        invalid += size > 0;
        short_ones += size > 0 && size <= 15;
        linsweep_checker_free(checker);
    }
    assert_true(4 * short_ones >= 3 * invalid);
    linsweep_batch_free(batch);
}

int main(int argc, char **argv) {
    rounds = argc > 1 ? strtod(argv[1], NULL) : 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_valid_history_passes_after_every_cut),
                                       cmocka_unit_test(counterexamples_are_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
