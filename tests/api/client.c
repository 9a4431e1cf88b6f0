#include "client.h"

linsweep_checker *checker_with(const linsweep_model *model, const char *const *settings) {
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker = NULL;
    linsweep_error error;
    for (; settings && *settings; settings += 2)
        if (linsweep_options_set(options, settings[0], settings[1], &error) != LINSWEEP_OK)
            fail_msg("%s", error.message);
    if (linsweep_checker_for_model(options, model, &checker, &error) != LINSWEEP_OK)
        fail_msg("%s", error.message);
    linsweep_options_free(options);
    return checker;
}

static bool receive(void *context, const linsweep_result *result) {
    Results *results = context;
    if (results->count == MOST_RESULTS)
        return false;
    results->events[results->count] = result->invalid_count ? result->invalid[0]->event : -1;
    results->verdicts[results->count++] = result->verdict;
    linsweep_result_json(result, results->json, sizeof results->json);
    return true;
}

linsweep_status check_into(linsweep_checker *checker, linsweep_batch *batch, Results *results) {
    *results = (Results){0};
    return linsweep_check_batch(checker, batch, &(linsweep_listener){.context = results, .result = receive},
                                &results->error);
}

linsweep_verdict verdict_of(linsweep_checker *checker, linsweep_batch *batch) {
    Results results;
    if (check_into(checker, batch, &results) != LINSWEEP_OK)
        fail_msg("%s", results.error.message);
    assert_int_equal(results.count, 1);
    return results.verdicts[0];
}

void add_call(linsweep_batch *batch, const char *f, linsweep_value input, linsweep_value output) {
    assert_int_equal(linsweep_invoke(batch, 0, f, input), LINSWEEP_OK);
    assert_int_equal(linsweep_complete(batch, 0, LINSWEEP_COMPLETED_OK, output), LINSWEEP_OK);
}
