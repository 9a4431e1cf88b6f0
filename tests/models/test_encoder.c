/* What every built-in model's encoder owes its callers. */
#include "input/edn.h"
#include "models/encoder.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LENGTH_OF_OBJECT = 4 * STEPS_BETWEEN_CHECKS };

/* An operation of each model that encodes through encoder_next. The others only fill an array. */
static const struct {
    const char *model, *f, *value;
} samples[] = {{"counter", ":add", "1"},
               {"kv", ":append", "\"a\""},
               {"set", ":read", "#{1 2}"},
               {"fifo-queue", ":enqueue", "1"},
               {"priority-queue", ":enqueue", "1"},
               {"multi-register", ":txn", "[[:w 0 1]]"},
               {"wr", ":wr", "1"},
               {"exchanger", ":exchange", "1"},
               {"concurrent-queue", ":enqueue-bulk", "[1 2]"}};

static Value read_value(Values *values, const char *text) {
    Value value;
    assert_int_equal(edn_read_value(values, text, &value, NULL), LINSWEEP_OK);
    return value;
}

static Rules rules_for(const char *model, Values *values) {
    Options *options = linsweep_options_new();
    Rules rules;
    assert_int_equal(rules_make(model_named(model), options, values, &rules, NULL), LINSWEEP_OK);
    linsweep_options_free(options);
    return rules;
}

static void check_budgets(const Rules *rules, const Object *object) {
    static const atomic_bool stopped = true, running = false;
    const struct {
        EncodingBudget budget;
        linsweep_status status;
        bool out_of_time;
    } cases[] = {{{.stop = &stopped}, LINSWEEP_NO_MEMORY, true},
                 {{.seconds = 1e-9}, LINSWEEP_NO_MEMORY, true},
                 {{.bytes = 1 << 16}, LINSWEEP_NO_MEMORY, false},
                 {{1 << 30, 1e6, &running}, LINSWEEP_OK, false}};
    Encoder encoder = {0};
    Problem problem = {0};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        encoder.budget = cases[i].budget;
        assert_int_equal(encode_object(&encoder, rules, object, FIDELITY_PRUNED, &problem), cases[i].status);
        assert_int_equal(encoder.out_of_time, cases[i].out_of_time);
        assert_int_equal(problem.entries.count == object->count, cases[i].status == LINSWEEP_OK);
    }
    encoder_free(&encoder);
    problem_free(&problem);
}

static void an_encoding_ends_with_its_budget(void **state) {
    (void)state;
    Values *values = values_new();
    Operation *operations = calloc(LENGTH_OF_OBJECT, sizeof *operations);
    for (size_t i = 0; i < LENGTH(samples); i++) {
        Rules rules = rules_for(samples[i].model, values);
        Value f = read_value(values, samples[i].f), value = read_value(values, samples[i].value);
        for (Time n = 0; n < LENGTH_OF_OBJECT; n++)
            operations[n] = (Operation){2 * n, 2 * n + 1, OUTCOME_OK,   VALUE_NIL,   f,
                                        value, value,     VALUE_ABSENT, VALUE_ABSENT};
        check_budgets(&rules, &(Object){operations, LENGTH_OF_OBJECT, VALUE_ABSENT, false});
    }
    free(operations);
    values_free(values);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_encoding_ends_with_its_budget)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
