/* The options that shape a run's results. */
#include "linsweep.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { HISTORIES = 30000, INVALID_EVERY = 7, EMPTY_EVERY = 1000, KEPT = 10 };

typedef struct {
    size_t verdicts[LINSWEEP_ERROR + 1], warned, with_json, with_wrong_json;
    size_t sentences, last_with_sentence; /* the second counts failures from 1 */
} Tally;

static bool count(void *context, const linsweep_result *result) {
    Tally *tally = context;
    char line[256];
    size_t length = linsweep_result_json(result, line, sizeof line);
    tally->verdicts[result->verdict]++;
    tally->warned += result->warning_count > 0;
    tally->with_json += result->json != NULL;
    tally->with_wrong_json +=
        result->json && (result->json_length != length || strcmp(result->json, line) != 0);
    if (result->invalid_count && result->invalid[0]->sentence) {
        tally->sentences++;
        tally->last_with_sentence = tally->verdicts[LINSWEEP_INVALID];
    }
    return true;
}

static linsweep_stats check_with(const char *name, const char *value, Tally *tally) {
    linsweep_options *options = linsweep_options_new();
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_checker *checker;
    assert_int_equal(linsweep_options_set(options, "jobs", "4", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, name, value, NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_checker_new(options, &checker, NULL), LINSWEEP_OK);
    for (int i = 1; i <= HISTORIES; i++) {
        linsweep_next_history(batch, "a \"name\"");
        if (i % EMPTY_EVERY == 0)
            continue;
        linsweep_invoke(batch, 0, "read", LINSWEEP_NIL);
        linsweep_complete(batch, 0, LINSWEEP_COMPLETED_OK,
                          i % INVALID_EVERY ? LINSWEEP_NIL : linsweep_integer(batch, 1));
    }
    linsweep_listener listener = {.context = tally, .result = count};
    assert_int_equal(linsweep_check_batch(checker, batch, &listener, NULL), LINSWEEP_OK);
    linsweep_stats stats = *linsweep_checker_stats(checker);
    linsweep_checker_free(checker);
    linsweep_batch_free(batch);
    linsweep_options_free(options);
    return stats;
}

static void a_result_brings_its_json_only_if_asked(void **state) {
    (void)state;
    Tally with = {0}, without = {0};
    check_with("json", "true", &with);
    check_with("json", "false", &without);
    assert_int_equal(with.with_json, HISTORIES);
    assert_int_equal(with.with_wrong_json, 0);
    assert_int_equal(without.with_json, 0);
}

static void only_plainly_valid_results_are_omitted(void **state) {
    (void)state;
    Tally all = {0}, some = {0};
    assert_int_equal(check_with("omit-valid", "never", &all).omitted_histories, 0);
    linsweep_stats stats = check_with("omit-valid", "10", &some);
    assert_int_equal(some.verdicts[LINSWEEP_INVALID], all.verdicts[LINSWEEP_INVALID]);
    assert_int_equal(some.warned, HISTORIES / EMPTY_EVERY);
    assert_int_equal(some.verdicts[LINSWEEP_VALID], some.warned + KEPT - KEPT / INVALID_EVERY);
    assert_int_equal(some.verdicts[LINSWEEP_VALID] + stats.omitted_histories, all.verdicts[LINSWEEP_VALID]);
    assert_int_equal(stats.omitted_operations, stats.omitted_histories);
    assert_int_equal(stats.histories, HISTORIES);
}

static void only_the_first_failures_get_sentences(void **state) {
    (void)state;
    Tally none = {0}, some = {0};
    check_with("sentences", "0", &none);
    check_with("sentences", "100", &some);
    assert_int_equal(none.sentences, 0);
    assert_int_equal(some.sentences, 100);
    assert_int_equal(some.last_with_sentence, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_result_brings_its_json_only_if_asked),
                                       cmocka_unit_test(only_plainly_valid_results_are_omitted),
                                       cmocka_unit_test(only_the_first_failures_get_sentences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
