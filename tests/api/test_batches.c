/* Histories in memory: their values, intervals from arrays, and explaining one. */
#include "client.h"

#include <string.h>

typedef struct {
    linsweep_checker *checker;
    linsweep_batch *batch;
} Fixture;

static int set_up(void **state) {
    static Fixture fixture;
    fixture =
        (Fixture){checker_with(NULL, (const char *const[]){"device", "host", NULL}), linsweep_batch_new()};
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    linsweep_batch_free(fixture->batch);
    linsweep_checker_free(fixture->checker);
    return 0;
}

static linsweep_verdict write_and_read(Fixture *fixture, linsweep_value written, linsweep_value read) {
    linsweep_next_history(fixture->batch, NULL);
    linsweep_invoke(fixture->batch, 0, "write", written);
    linsweep_complete(fixture->batch, 0, LINSWEEP_COMPLETED_OK, written);
    add_call(fixture->batch, "read", LINSWEEP_NIL, read);
    return verdict_of(fixture->checker, fixture->batch);
}

static void values_are_those_of_edn(void **state) {
    linsweep_batch *batch = ((Fixture *)*state)->batch;
    linsweep_value a = linsweep_keyword(batch, "a"), half = linsweep_float(batch, 0.5), made[4], pairs[2];
    linsweep_integers(batch, (const int64_t[]){7, -1, INT64_MAX, 0}, 4, made);
    linsweep_vectors(batch, made, 2, 2, pairs);
    assert_int_equal(made[0], LINSWEEP_NATURAL(7));
    assert_int_equal(pairs[0], linsweep_edn(batch, "[7 -1]"));
    assert_int_equal(pairs[1], linsweep_edn(batch, "[9223372036854775807 0]"));
    linsweep_value map = linsweep_map(batch, (const linsweep_value[]){a, half, made[1], LINSWEEP_NIL}, 2);
    assert_int_equal(map, linsweep_edn(batch, "{-1 nil, :a 0.5}"));
    assert_int_equal(linsweep_map(batch, NULL, 0), linsweep_edn(batch, "{}"));
    assert_int_equal(write_and_read(*state, map, linsweep_edn(batch, "{:a 0.25, -1 nil}")), LINSWEEP_INVALID);
}

static void a_bad_value_makes_its_history_an_error(void **state) {
    linsweep_batch *batch = ((Fixture *)*state)->batch;
    linsweep_value one = LINSWEEP_NATURAL(1), repeats[] = {one, one, one, LINSWEEP_NIL};
    for (int i = 0; i < 2; i++) {
        linsweep_next_history(batch, NULL);
        linsweep_value bad = i ? linsweep_edn(batch, "[1") : linsweep_map(batch, repeats, 2);
        assert_int_equal(linsweep_invoke(batch, 0, "write", bad), LINSWEEP_BAD_USAGE);
        assert_int_equal(verdict_of(((Fixture *)*state)->checker, batch), LINSWEEP_ERROR);
    }
}

/* Write 1, write 2 and a read of 1, in that order and out of the arrays' own. */
static linsweep_intervals stale_read(linsweep_batch *batch, linsweep_value *f, const int64_t *call) {
    static const linsweep_value input[] = {LINSWEEP_NIL, LINSWEEP_NATURAL(2), LINSWEEP_NATURAL(1)};
    static const linsweep_value output[] = {LINSWEEP_NATURAL(1), LINSWEEP_NIL, LINSWEEP_NIL};
    static const int64_t returned[] = {50, 30, -10};
    f[0] = linsweep_keyword(batch, "read");
    f[1] = f[2] = linsweep_keyword(batch, "write");
    return (linsweep_intervals){3, f, call, returned, .input = input, .output = output};
}

static void intervals_that_touch_overlap(void **state) {
    Fixture *fixture = *state;
    linsweep_value f[3];
    for (int64_t call = 30; call <= 31; call++) {
        linsweep_intervals intervals = stale_read(fixture->batch, f, (const int64_t[]){call, 20, -20});
        linsweep_next_history(fixture->batch, "h");
        assert_int_equal(linsweep_add_intervals(fixture->batch, &intervals), LINSWEEP_OK);
        Results results;
        assert_int_equal(check_into(fixture->checker, fixture->batch, &results), LINSWEEP_OK);
        assert_int_equal(results.verdicts[0], call == 30 ? LINSWEEP_VALID : LINSWEEP_INVALID);
        assert_int_equal(results.events[0], call == 30 ? -1 : 0);
        assert_null(strstr(results.json, "\"line\":0"));
    }
}

static void arrays_hold_many_histories_and_a_bad_one_loses_no_other(void **state) {
    enum { OK = LINSWEEP_COMPLETED_OK, FAIL = LINSWEEP_COMPLETED_FAIL, INFO = LINSWEEP_COMPLETED_INFO };
    Fixture *fixture = *state;
    linsweep_value w = linsweep_keyword(fixture->batch, "write"),
                   r = linsweep_keyword(fixture->batch, "read");
    linsweep_value one = LINSWEEP_NATURAL(1), two = LINSWEEP_NATURAL(2);
    linsweep_intervals intervals = {
        .count = 10,
        .history = (const int64_t[]){5, 5, 6, 6, 7, 7, 8, 8, -9, -9},
        .f = (const linsweep_value[]){w, r, w, r, w, r, w, one, w, r},
        .output = (const linsweep_value[]){one, one, one, one, one, one, one, one, one, one},
        .key = (const linsweep_value[]){one, one, one, one, one, one, one, one, one, two},
        .call = (const int64_t[]){0, 2, 0, 2, 0, 2, 0, 2, 0, 2},
        .returned = (const int64_t[]){-1, 3, 1, 3, 1, 1, 1, 3, 1, 3},
        .completion = (const uint8_t[]){INFO, OK, FAIL, OK, OK, OK, OK, OK, OK, OK}};
    assert_int_equal(linsweep_add_intervals(fixture->batch, &intervals), LINSWEEP_BAD_USAGE);
    Results results;
    assert_int_equal(check_into(fixture->checker, fixture->batch, &results), LINSWEEP_OK);
    const linsweep_verdict expected[] = {LINSWEEP_VALID, LINSWEEP_INVALID, LINSWEEP_ERROR, LINSWEEP_ERROR,
                                         LINSWEEP_INVALID};
    assert_int_equal(results.count, 5);
    assert_memory_equal(results.verdicts, expected, sizeof expected);
    assert_contains(results.json, "\"history\":\"-9\"");
}

static void intervals_need_a_history_without_events(void **state) {
    Fixture *fixture = *state;
    linsweep_value f[3];
    linsweep_intervals intervals = stale_read(fixture->batch, f, (const int64_t[]){30, 20, -20});
    assert_int_equal(linsweep_add_intervals(fixture->batch, &intervals), LINSWEEP_BAD_USAGE);
    linsweep_next_history(fixture->batch, NULL);
    add_call(fixture->batch, "read", LINSWEEP_NIL, LINSWEEP_NIL);
    linsweep_add_intervals(fixture->batch, &intervals);
    assert_int_equal(verdict_of(fixture->checker, fixture->batch), LINSWEEP_ERROR);
}

static void a_batch_of_one_history_is_explained(void **state) {
    Fixture *fixture = *state;
    linsweep_value f[3];
    linsweep_explanation *explanation;
    linsweep_error error;
    assert_int_equal(linsweep_explain_batch(fixture->checker, fixture->batch, NULL, &explanation, &error),
                     LINSWEEP_BAD_USAGE);
    assert_null(explanation);
    assert_contains(error.message, "one history");

    linsweep_intervals intervals = stale_read(fixture->batch, f, (const int64_t[]){40, 20, -20});
    linsweep_next_history(fixture->batch, "mine");
    linsweep_add_intervals(fixture->batch, &intervals);
    assert_int_equal(linsweep_explain_batch(fixture->checker, fixture->batch, NULL, &explanation, &error),
                     LINSWEEP_OK);
    assert_contains(linsweep_explanation_text(explanation, LINSWEEP_AS_TEXT),
                    "read, event 0, returned 1, but only 2 was possible");
    assert_contains(linsweep_explanation_text(explanation, LINSWEEP_AS_HTML), "mine");
    assert_contains(linsweep_explanation_text(explanation, LINSWEEP_AS_HTML), "\"-20t-10t20t30t40t50t\"");
    assert_contains(linsweep_explanation_text(explanation, LINSWEEP_AS_MINIMAL), ":f :write, :value 2");
    linsweep_explanation_free(explanation);

    linsweep_next_history(fixture->batch, NULL);
    add_call(fixture->batch, "read", LINSWEEP_NIL, LINSWEEP_NIL);
    assert_int_equal(linsweep_explain_batch(fixture->checker, fixture->batch, NULL, &explanation, &error),
                     LINSWEEP_OK);
    assert_null(linsweep_explanation_text(explanation, LINSWEEP_AS_MINIMAL));
    linsweep_explanation_free(explanation);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(values_are_those_of_edn),
                                       TEST(a_bad_value_makes_its_history_an_error),
                                       TEST(intervals_that_touch_overlap),
                                       TEST(arrays_hold_many_histories_and_a_bad_one_loses_no_other),
                                       TEST(intervals_need_a_history_without_events),
                                       TEST(a_batch_of_one_history_is_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
