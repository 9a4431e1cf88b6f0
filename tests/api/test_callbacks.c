/* What a model of callbacks is promised, and what happens when it breaks its own promises. */
#include "automaton.h"
#include "client.h"

#include <string.h>
#include <time.h>

/* A counter whose state is its number: `add` takes an amount, and `read` returns the sum. */
typedef struct {
    linsweep_state fails_in; /* a step fails in this state, unless it is 0 */
    bool calls_all_reads;
    long nanoseconds; /* that each step takes */
    int steps, failures, steps_after_failure;
} Counter;

static bool is_read(const linsweep_operation *operation) { return strcmp(operation->f, "read") == 0; }

static bool count(void *context, linsweep_state state, const linsweep_operation *operation,
                  linsweep_successors *successors) {
    Counter *counter = context;
    counter->steps++;
    counter->steps_after_failure += counter->failures > 0;
    if (counter->nanoseconds)
        nanosleep(&(struct timespec){0, counter->nanoseconds}, NULL);
    if (state && state == counter->fails_in) {
        counter->failures++;
        return false;
    }
    const linsweep_values *values = operation->values;
    linsweep_value amount = linsweep_value_count(values, operation->input)
                                ? linsweep_value_item(values, operation->input, 1)
                                : operation->input;
    if (!is_read(operation))
        linsweep_add_successor(successors, state + (uint32_t)linsweep_value_integer(values, amount));
    else if (operation->crashed || linsweep_value_integer(values, operation->output) == state)
        linsweep_add_successor(successors, state);
    return true;
}

static bool only_reads(void *context, const linsweep_operation *operation) {
    return ((Counter *)context)->calls_all_reads || is_read(operation);
}

static linsweep_model counter_model(Counter *counter) {
    return (linsweep_model){.name = "counter", .context = counter, .step = count, .only_reads = only_reads};
}

/* Adds 1 so many times, and reads. */
static void count_to(linsweep_batch *batch, uint32_t additions, uint32_t read) {
    linsweep_next_history(batch, NULL);
    for (uint32_t i = 0; i < additions; i++)
        add_call(batch, "add", LINSWEEP_NATURAL(1), LINSWEEP_NIL);
    add_call(batch, "read", LINSWEEP_NIL, LINSWEEP_NATURAL(read));
}

/* So many clients add different amounts at once, and then one reads. */
static void add_at_once(linsweep_batch *batch, uint32_t clients, bool doubles, uint32_t read) {
    linsweep_next_history(batch, NULL);
    for (uint32_t i = 0; i < clients; i++)
        linsweep_invoke(batch, i, "add", LINSWEEP_NATURAL(doubles ? 1U << i : i));
    for (uint32_t i = 0; i < clients; i++)
        linsweep_complete(batch, i, LINSWEEP_COMPLETED_OK, LINSWEEP_NIL);
    add_call(batch, "read", LINSWEEP_NIL, LINSWEEP_NATURAL(read));
}

static int set_up(void **state) { return !(*state = linsweep_batch_new()); }

static int tear_down(void **state) {
    linsweep_batch_free(*state);
    return 0;
}

static void a_step_that_fails_ends_the_call_but_not_the_checker(void **state) {
    Counter counter = {.fails_in = 40};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker = checker_with(&model, NULL);
    Results results;
    count_to(*state, 50, 50);
    assert_int_equal(check_into(checker, *state, &results), LINSWEEP_MODEL_FAILED);
    assert_string_equal(results.error.message, "the model counter: the step of add 1 failed");
    assert_int_equal(results.count, 0);
    assert_int_equal(counter.steps_after_failure, 0);
    counter.fails_in = 0;
    count_to(*state, 50, 50);
    assert_int_equal(verdict_of(checker, *state), LINSWEEP_VALID);
    linsweep_checker_free(checker);
}

static void a_failure_in_a_state_that_no_order_reaches_is_ignored(void **state) {
    Counter counter = {.fails_in = 5};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker = checker_with(&model, NULL);
    count_to(*state, 3, 2);
    assert_int_equal(verdict_of(checker, *state), LINSWEEP_INVALID);
    assert_int_equal(counter.failures, 1);
    linsweep_checker_free(checker);
}

static void a_false_promise_to_read_gives_no_verdict(void **state) {
    Counter counter = {.calls_all_reads = true};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker = checker_with(&model, NULL);
    Results results;
    count_to(*state, 1, 0);
    assert_int_equal(check_into(checker, *state, &results), LINSWEEP_MODEL_FAILED);
    assert_contains(results.error.message, "add 1 changed the state");
    linsweep_checker_free(checker);
}

/* To refute this takes 2^24 steps of a millisecond each. */
static void slow_steps_end_as_unknown(void **state) {
    Counter counter = {.nanoseconds = 1000000};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker = checker_with(&model, (const char *const[]){"timeout", "0.2", NULL});
    Results results;
    add_at_once(*state, 24, true, 7);
    assert_int_equal(check_into(checker, *state, &results), LINSWEEP_OK);
    assert_contains(results.json, "\"reason\":\"timeout\"");
    linsweep_checker_free(checker);
}

static void verdicts_stand_when_steps_cannot_all_be_remembered(void **state) {
    enum { HISTORIES = 100, ADDITIONS = 1000 };
    Counter counter = {0};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker =
        checker_with(&model, (const char *const[]){"memory", "16M", "jobs", "2", NULL});
    for (int round = 0; round < 2; round++) {
        for (uint32_t amount = 1; amount <= HISTORIES; amount++) {
            linsweep_next_history(*state, NULL);
            for (int i = 0; i < ADDITIONS; i++)
                add_call(*state, "add", LINSWEEP_NATURAL(amount), LINSWEEP_NIL);
            add_call(*state, "read", LINSWEEP_NIL, LINSWEEP_NATURAL(amount * ADDITIONS + amount % 2));
        }
        Results results;
        counter.steps = 0;
        assert_int_equal(check_into(checker, *state, &results), LINSWEEP_OK);
        for (int i = 0; i < HISTORIES; i++)
            assert_int_equal(results.verdicts[i], i % 2 ? LINSWEEP_VALID : LINSWEEP_INVALID);
        assert_true(counter.steps > 0);
    }
    linsweep_checker_free(checker);
}

static void any_number_of_operations_may_be_open(void **state) {
    Counter counter = {0};
    linsweep_model model = counter_model(&counter);
    linsweep_checker *checker = checker_with(&model, NULL);
    add_at_once(*state, 600, false, 600 * 599 / 2);
    assert_int_equal(verdict_of(checker, *state), LINSWEEP_VALID);
    linsweep_checker_free(checker);
}

static linsweep_value first_of_input(void *context, const linsweep_operation *operation) {
    (void)context;
    return linsweep_value_count(operation->values, operation->input)
               ? linsweep_value_item(operation->values, operation->input, 0)
               : LINSWEEP_NATURALS - 1;
}

static void the_model_may_give_the_keys(void **state) {
    Counter counter = {0};
    linsweep_model model = counter_model(&counter);
    model.key = first_of_input;
    linsweep_checker *checker = checker_with(&model, NULL);
    Results results;
    linsweep_next_history(*state, NULL);
    add_call(*state, "add", linsweep_edn(*state, "[\"x\" 2]"), LINSWEEP_NIL);
    add_call(*state, "read", linsweep_edn(*state, "[\"x\"]"), LINSWEEP_NATURAL(2));
    add_call(*state, "read", linsweep_edn(*state, "[:y]"), LINSWEEP_NATURAL(2));
    assert_int_equal(check_into(checker, *state, &results), LINSWEEP_OK);
    assert_contains(results.json, "\"objects\":2");
    assert_contains(results.json, "\"invalid\":[{\"key\":\":y\",\"event\":5");
    count_to(*state, 1, 1);
    assert_int_equal(verdict_of(checker, *state), LINSWEEP_ERROR);
    linsweep_checker_free(checker);
}

static void print_value(const linsweep_values *values, linsweep_value value, FILE *file) {
    const char *text = linsweep_value_text(values, value, NULL);
    fprintf(file, "%d/%lld/%s(", linsweep_value_kind(values, value),
            (long long)linsweep_value_integer(values, value), text ? text : "");
    for (size_t i = 0; i < linsweep_value_count(values, value); i++)
        print_value(values, linsweep_value_item(values, value, i), file);
    fputs(")", file);
}

static bool print_step(void *context, linsweep_state state, const linsweep_operation *operation,
                       linsweep_successors *successors) {
    fprintf(context, "%u %s %d ", operation->number, operation->f, operation->crashed);
    print_value(operation->values, operation->input, context);
    print_value(operation->values, operation->output, context);
    fputs("\n", context);
    linsweep_add_successor(successors, state);
    return true;
}

static void the_step_sees_each_operation_once_across_batches(void **state) {
    char seen[512] = "";
    FILE *file = fmemopen(seen, sizeof seen, "w");
    linsweep_checker *checker = checker_with(&(linsweep_model){.context = file, .step = print_step}, NULL);
    for (int round = 0; round < 2; round++) {
        linsweep_next_history(*state, NULL);
        linsweep_integer(*state, -round); /* so that the second batch has other words for the values */
        add_call(*state, "put", linsweep_edn(*state, "[{:k \"v\"} #{-5} 1.5]"),
                 linsweep_boolean(*state, true));
        linsweep_invoke(*state, 1, "lost", LINSWEEP_NIL);
        linsweep_invoke(*state, 2, "refused", LINSWEEP_NIL);
        linsweep_complete(*state, 2, LINSWEEP_COMPLETED_FAIL, LINSWEEP_NIL);
        assert_int_equal(verdict_of(checker, *state), LINSWEEP_VALID);
    }
    fclose(file);
    assert_string_equal(seen, "0 put 0 6/0/(8/0/(4/0/k()3/0/v())7/0/(2/-5/())5/0/1.5())1/1/()\n"
                              "1 lost 1 0/0/()0/0/()\n");
    linsweep_checker_free(checker);
}

static void a_registers_table_goes_to_the_column_kernels(void **state) {
    Automaton automaton = {
        .states = 3, .actions = 4, .successors = {{2, 2, 2}, {0, 2, 0}, {0, 4, 0}, {0, 0, 4}}};
    linsweep_model model = model_of(&automaton, false);
    Random random = {3};
    linsweep_checker *checker = checker_with(&model, NULL);
    for (int i = 0; i < 100; i++) {
        Run run = random_run(&automaton, 50, 3, 0, &random);
        record_run(*state, &run);
    }
    Results results;
    assert_int_equal(check_into(checker, *state, &results), LINSWEEP_OK);
    assert_int_equal(linsweep_checker_stats(checker)->settled[LINSWEEP_BY_DENSE], 100);
    linsweep_checker_free(checker);
}

static void a_model_needs_a_step_and_takes_no_initial(void **state) {
    (void)state;
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker;
    assert_int_equal(linsweep_checker_for_model(options, &(linsweep_model){0}, &checker, NULL),
                     LINSWEEP_BAD_USAGE);
    linsweep_options_set(options, "initial", "3", NULL);
    assert_int_equal(linsweep_checker_for_model(options, &(linsweep_model){.step = count}, &checker, NULL),
                     LINSWEEP_BAD_USAGE);
    assert_null(checker);
    linsweep_options_free(options);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_step_that_fails_ends_the_call_but_not_the_checker),
                                       TEST(a_failure_in_a_state_that_no_order_reaches_is_ignored),
                                       TEST(a_false_promise_to_read_gives_no_verdict),
                                       TEST(slow_steps_end_as_unknown),
                                       TEST(verdicts_stand_when_steps_cannot_all_be_remembered),
                                       TEST(any_number_of_operations_may_be_open),
                                       TEST(the_model_may_give_the_keys),
                                       TEST(the_step_sees_each_operation_once_across_batches),
                                       TEST(a_registers_table_goes_to_the_column_kernels),
                                       TEST(a_model_needs_a_step_and_takes_no_initial)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
