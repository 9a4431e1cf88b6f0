/* may_have_keys has no branches. This holds it to take_key and settles_keys, which look plainly at one
 * operation. */
#include "input/edn.h"
#include "models/keys.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LENGTH_OF_HISTORY = 9 };

/* Between them these are held in every way that history/value.h has. */
static const char *const inputs[] = {"nil",
                                     "0",
                                     "7",
                                     "-1",
                                     "\"s\"",
                                     "[1 2]",
                                     "[nil 2]",
                                     "[1 nil]",
                                     "[1 [2 3]]",
                                     "[40000 nil]",
                                     "[1 [20 300]]",
                                     "[:k nil]",
                                     "[:k [1 2]]",
                                     "[1 []]",
                                     "[1 2 3]",
                                     "[1 [[:r 0 nil]]]"};

typedef struct {
    size_t with_keys, settled;
} Counts;

/* Puts one operation at each place in turn, among others that have no value. */
static void check_operation(const Rules *rules, Operation operation, Counts *counts) {
    Operation taken = operation;
    Value key;
    bool shows_key = !take_key(rules, KEYS_NONE, false, &taken, &key) ||
                     !settles_keys(rules, KEYS_NONE, false, &operation);
    for (size_t place = 0; place < LENGTH_OF_HISTORY; place++) {
        Operation operations[LENGTH_OF_HISTORY];
        for (size_t i = 0; i < LENGTH_OF_HISTORY; i++)
            operations[i] =
                (Operation){.f = rules->functions[i % rules->function_count], .key = VALUE_ABSENT};
        operations[place] = operation;
        History history = {.operations = operations, .operation_count = LENGTH_OF_HISTORY};
        bool may = may_have_keys(rules, &history);
        assert_true(may || !shows_key);
        counts->with_keys += shows_key;
        counts->settled += !may;
    }
}

static void the_quick_test_misses_no_key(void **state) {
    (void)state;
    Options *options = linsweep_options_new();
    Values *values = values_new();
    for (size_t model = 0; model_at(model); model++) {
        Rules rules;
        Counts counts = {0};
        assert_int_equal(rules_make(model_at(model), options, values, &rules, NULL), LINSWEEP_OK);
        for (uint32_t f = 0; f < rules.function_count; f++)
            for (size_t i = 0; i < LENGTH(inputs); i++) {
                Operation operation = {.f = rules.functions[f], .key = VALUE_ABSENT};
                assert_int_equal(edn_read_value(values, inputs[i], &operation.input, NULL), LINSWEEP_OK);
                operation.output = operation.input;
                check_operation(&rules, operation, &counts);
                operation.key = operation.input;
                check_operation(&rules, operation, &counts);
            }
        assert_true(counts.with_keys > 0 && counts.settled > 0);
    }
    values_free(values);
    linsweep_options_free(options);
}

/* By its shape, the value [0 nil] is a tuple. */
static void types_outweigh_shapes(void **state) {
    (void)state;
    static const struct {
        bool keyed, plain, has_field;
        Keys keys;
    } cases[] = {{false, false, false, KEYS_TUPLE},
                 {false, true, false, KEYS_NONE},
                 {false, true, true, KEYS_FIELD},
                 {true, false, true, KEYS_TUPLE}};
    Options *options = linsweep_options_new();
    Values *values = values_new();
    Rules rules;
    assert_int_equal(rules_make(model_named("mutex"), options, values, &rules, NULL), LINSWEEP_OK);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Value pair = value_of_halves(1, 0);
        Operation operation = {.f = rules.functions[0],
                               .input = pair,
                               .output = pair,
                               .key = cases[i].has_field ? value_natural(9) : VALUE_ABSENT};
        History history = {.operations = &operation,
                           .operation_count = 1,
                           .values_are_keyed = cases[i].keyed,
                           .values_are_plain = cases[i].plain};
        KeyReading reading;
        assert_true(choose_keys_of(&rules, &history, &reading, &(Fault){0}));
        assert_int_equal(reading.keys, cases[i].keys);
        assert_int_equal(reading.rival, KEYS_AUTO);
    }
    values_free(values);
    linsweep_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_quick_test_misses_no_key),
                                       cmocka_unit_test(types_outweigh_shapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
