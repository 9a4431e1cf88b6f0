/* Confirming must be able to fail: an invalid decision that is forged for a valid history is an internal
 * error. The oracle's suites show that true ones are confirmed, for every model and condition. */
#include "explain/confirm.h"
#include "loaded.h"

#include <string.h>

static const char *const conditions[] = {"linearizable", "quiescent", "sequential", "serializable"};

typedef enum { IS_CONFIRMED, IS_CAUGHT, IS_TOO_LARGE } Expected;

/* Says that the history is invalid, whatever it is, and has that confirmed. */
static void expect(Expected expected, const char *settings, const char *history) {
    Loaded loaded;
    load(&loaded, settings, history);
    loaded.task.decision = (Decision){.verdict = LINSWEEP_INVALID, .time = TIME_NEVER};
    linsweep_status status = confirm_invalid(&loaded.rechecker, 0, &loaded.task);
    if (status != (expected == IS_CAUGHT ? LINSWEEP_INTERNAL_ERROR : LINSWEEP_OK))
        fail_msg("%s: status %d. %s", settings, status, loaded.error.message);
    if (expected == IS_CAUGHT)
        assert_non_null(strstr(loaded.error.message, "a plain search finds an order"));
    else
        assert_int_equal(loaded.task.confirmation,
                         expected == IS_CONFIRMED ? CONFIRMED : TOO_LARGE_TO_CONFIRM);
    unload(&loaded);
}

/* Each history is valid from one condition on, in their order, and only those. */
static void each_condition_has_its_own_order(void **state) {
    (void)state;
    static const char *const first_valid_under[] = {
        OP(1, write, "1", 0, 5, "") OP(2, write, "2", 1, 2, "") OP(2, read, "1", 3, 4, ""),
        OP(1, write, "1", 0, 1, "") OP(1, write, "2", 2, 3, "") OP(2, read, "1", 4, 5, "")
            OP(3, write, "3", 0, 5, FAILS),
        OP(1, write, "1", 0, 1, "") OP(1, write, "2", 2, 3, "") OP(2, read, "1", 4, 5, ""),
        OP(1, write, "1", 0, 1, "") OP(1, write, "2", 2, 3, "") OP(1, read, "1", 4, 5, ""),
        OP(1, write, "1", 0, 1, "") OP(1, read, "2", 2, 3, ""),
    };
    for (size_t history = 0; history < LENGTH(first_valid_under); history++)
        for (size_t condition = 0; condition < LENGTH(conditions); condition++) {
            Text settings = {0};
            text_format(&settings, "condition %s", conditions[condition]);
            expect(condition < history ? IS_CONFIRMED : IS_CAUGHT, text_string(&settings),
                   first_valid_under[history]);
            text_free(&settings);
        }
}

static void substeps_and_choices_are_all_tried(void **state) {
    (void)state;
    const char *interleaved = OP(1, wr, "2", 0, 3, ",\"input\":1") OP(2, wr, "2", 1, 2, ",\"input\":2");
    expect(IS_CAUGHT, "model wr", interleaved);
    expect(IS_CAUGHT, "model wr condition interval", interleaved);
    expect(IS_CONFIRMED, "model wr condition linearizable", interleaved);
    /* The crashed removal has to take the last of the three items. */
    expect(IS_CAUGHT, "model unordered-queue initial [1,2,3]",
           OP(1, dequeue, "null", 0, null, "") OP(2, dequeue, "1", 1, 2, "") OP(2, dequeue, "2", 3, 4, "")
               OP(2, dequeue, "null", 5, 6, ""));
}

/* Rounds in which so many processes write at once, and then a read of `last`. */
static void expect_of_writes(Expected expected, int rounds, int processes, int last) {
    Text text = {0};
    for (int i = 0; i < rounds * processes; i++)
        text_format(&text, "{\"process\":%d,\"f\":\"write\",\"value\":%d,\"call\":%d,\"return\":%d}\n",
                    i % processes, i % processes, 2 * (i / processes), 2 * (i / processes) + 1);
    text_format(&text, "{\"process\":0,\"f\":\"read\",\"value\":%d,\"call\":%d,\"return\":%d}\n", last,
                2 * rounds, 2 * rounds);
    expect(expected, "", text_string(&text));
    text_free(&text);
}

/* None of these ends within the first, brief search of the whole. */
static void large_histories_are_shrunk_first(void **state) {
    (void)state;
    expect_of_writes(IS_CAUGHT, 200, 6, 0);
    expect_of_writes(IS_CONFIRMED, 200, 6, 99);
    expect_of_writes(IS_CONFIRMED, 3, 40, 99);
    expect_of_writes(IS_TOO_LARGE, 3, 40, 0);
}

static void a_users_model_is_searched_on_its_device(void **state) {
    (void)state;
    const char *settings = "device cpu model " EXAMPLES "/versioned_register.cl";
#define PUT OP(1, put, "true", 0, 1, ",\"input\":[0,7]")
    expect(IS_CAUGHT, settings, PUT OP(2, get, "[1,7]", 2, 3, ",\"input\":null"));
    expect(IS_CONFIRMED, settings, PUT OP(2, get, "[0,null]", 2, 3, ",\"input\":null"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_condition_has_its_own_order),
        cmocka_unit_test(substeps_and_choices_are_all_tried),
        cmocka_unit_test(large_histories_are_shrunk_first),
        cmocka_unit_test(a_users_model_is_searched_on_its_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
