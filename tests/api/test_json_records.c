/* JSON records in memory, in a batch beside histories that are made by calls. */
#include "client.h"

#include <string.h>

static void each_text_is_read_as_a_file_would_be(void **state) {
    (void)state;
    static const struct {
        const char *text;
        linsweep_verdict verdict;
    } cases[] = {
        {"", LINSWEEP_VALID},
        {"[{\"op\":\"write\",\"value\":\"a\",\"call\":0,\"return\":1},"
         "{\"op\":\"read\",\"value\":\"a\",\"call\":2,\"return\":3}]",
         LINSWEEP_VALID},
        {"[{\"op\":\"read\",\"value\":1,\"call\":0,\"ret", LINSWEEP_ERROR},
        {"{\"op\":\"read\",\"type\":\"invoke\",\"process\":0}\n"
         "{\"op\":\"read\",\"type\":\"ok\",\"process\":0,\"value\":\"a\"}\n",
         LINSWEEP_INVALID},
    };
    size_t count = sizeof cases / sizeof *cases;
    linsweep_options *options = linsweep_options_new();
    linsweep_options_set(options, "field", "f=op", NULL);
    linsweep_batch *batch = linsweep_batch_new();
    for (size_t i = 0; i < count; i++) {
        linsweep_next_history(batch, NULL);
        add_call(batch, "read", LINSWEEP_NIL, LINSWEEP_NATURAL(1));
        assert_int_equal(linsweep_add_json(batch, options, "mine", cases[i].text, strlen(cases[i].text)),
                         LINSWEEP_OK);
    }
    assert_int_equal(linsweep_invoke(batch, 0, "read", LINSWEEP_NIL), LINSWEEP_BAD_USAGE);

    linsweep_checker *checker = checker_with(NULL, (const char *const[]){"device", "host", NULL});
    Results results;
    assert_int_equal(check_into(checker, batch, &results), LINSWEEP_OK);
    assert_int_equal(results.count, 2 * count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(results.verdicts[2 * i], LINSWEEP_INVALID);
        assert_int_equal(results.verdicts[2 * i + 1], cases[i].verdict);
    }
    assert_contains(results.json, "\"history\":\"mine\"");
    linsweep_checker_free(checker);
    linsweep_batch_free(batch);
    linsweep_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_text_is_read_as_a_file_would_be)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
