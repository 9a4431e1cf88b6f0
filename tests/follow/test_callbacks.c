/* A model of callbacks has no summarizer, so its order is kept by replaying it, and its history is abridged
 * by a sweep. Written as callbacks, a register and a counter must get the verdicts of the built-in ones. Also
 * here is what linsweep_follow promises its caller. */
#include "case_set.h"
#include "cases.h"
#include "drive.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CASES = 60, NIL_STATE = 1 << 30, STEPS_BETWEEN_INTERRUPTIONS = 23 };

static linsweep_state state_of(const linsweep_operation *operation, linsweep_value value) {
    return value == LINSWEEP_NIL ? NIL_STATE
                                 : (linsweep_state)linsweep_value_integer(operation->values, value);
}

static bool only_reads(void *context, const linsweep_operation *operation) {
    (void)context;
    return strcmp(operation->f, "read") == 0;
}

/* The model's context, if its steps are to interrupt rounds now and then. */
typedef struct {
    linsweep_checker *checker;
    int steps;
} Interrupter;

static bool step(void *context, linsweep_state state, const linsweep_operation *operation,
                 linsweep_successors *successors) {
    Interrupter *interrupter = context;
    if (interrupter && ++interrupter->steps % STEPS_BETWEEN_INTERRUPTIONS == 0)
        interrupt_round(interrupter->checker);
    linsweep_value input = operation->input;
    if (only_reads(context, operation)) {
        if (operation->crashed || state_of(operation, operation->output) == state)
            linsweep_add_successor(successors, state);
    } else if (strcmp(operation->f, "cas") != 0) {
        linsweep_add_successor(successors, state_of(operation, input) + (*operation->f == 'a' ? state : 0));
    } else if (state_of(operation, linsweep_value_item(operation->values, input, 0)) == state) {
        linsweep_add_successor(successors,
                               state_of(operation, linsweep_value_item(operation->values, input, 1)));
    }
    return true;
}

static linsweep_checker *checker_of_callbacks(linsweep_state initial, Interrupter *interrupter) {
    linsweep_model model = {
        .context = interrupter, .initial = initial, .step = step, .only_reads = only_reads};
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker;
    assert_int_equal(linsweep_options_set(options, "device", "host", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, "sentences", interrupter ? "0" : "1", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_checker_for_model(options, &model, &checker, NULL), LINSWEEP_OK);
    linsweep_options_free(options);
    return checker;
}

static void agrees_with(Rules rules, linsweep_state initial, bool interrupts) {
    linsweep_checker *built_in = product_new(rules, (Setup){"host", .unverified = true});
    Interrupter interrupter = {0};
    linsweep_checker *callbacks = interrupter.checker =
        checker_of_callbacks(initial, interrupts ? &interrupter : NULL);
    Random random = random_for(rules);
    int count = scaled(CASES), unknown = 0, refuted_after_cut = 0, packed = 0, interruptions = 0;
    for (int i = 0; i < count; i++) {
        TestCase test = make_longer_case(rules, &random);
        char *text = case_text(&test, false, &random);
        Answer answer;
        assert_true(product_check(built_in, false, &test, 1, &answer));
        Keeping keeping = i % KEEPING_COUNT;
        Followed followed = follow_text(callbacks, text, keeping, i % 2, (uint64_t)i);
        if (followed.verdict != answer.verdict &&
            (followed.verdict != LINSWEEP_UNKNOWN || keeping == KEEPS_ALL))
            fail_msg("verdict %d, and not %d, with keeping %d:\n%s", followed.verdict, answer.verdict,
                     keeping, text);
        unknown += followed.verdict == LINSWEEP_UNKNOWN;
        refuted_after_cut +=
            followed.has_cut && (interrupts ? followed.verdict == LINSWEEP_INVALID : followed.has_sentence);
        interruptions += followed.interruptions;
        packed += followed.has_packed;
        free(text);
        case_free(&test);
    }
    assert_true(refuted_after_cut > 0 && packed > 0 && unknown < count / 4);
    assert_true(interrupts == (interruptions > 0));
    linsweep_checker_free(built_in);
    linsweep_checker_free(callbacks);
}

static void a_register_of_callbacks_gets_the_same_verdicts(void **state) {
    (void)state;
    agrees_with((Rules){.model = MODEL_CAS_REGISTER, .exact_nil_reads = true}, NIL_STATE, false);
}

static void a_counter_of_callbacks_gets_the_same_verdicts(void **state) {
    (void)state;
    agrees_with((Rules){.model = MODEL_COUNTER}, 0, false);
}

static void a_round_that_is_interrupted_loses_nothing(void **state) {
    (void)state;
    agrees_with((Rules){.model = MODEL_CAS_REGISTER, .exact_nil_reads = true}, NIL_STATE, true);
}

/* ---- linsweep_follow ---- */

typedef struct {
    linsweep_checker *checker;
    bool cancels; /* at the first progress that has an operation, and else it asks to stop there */
    int results;
    linsweep_verdict verdict;
} Watcher;

static bool note_result(void *context, const linsweep_result *result) {
    Watcher *watcher = context;
    watcher->results++;
    watcher->verdict = result->verdict;
    return true;
}

static bool stop_after_an_operation(void *context, const linsweep_stats *stats) {
    const Watcher *watcher = context;
    if (stats->operations && watcher->cancels)
        linsweep_cancel(watcher->checker);
    return !stats->operations || watcher->cancels;
}

/* The pipe stays open, so only the watcher can end the call. */
static linsweep_status follow_open_pipe(Watcher *watcher) {
    static const char text[] =
        "{:process 0, :type :invoke, :f :add, :value 2}\n{:process 0, :type :ok, :f :add}\n";
    int ends[2];
    char path[64];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    linsweep_listener listener = {watcher, note_result, stop_after_an_operation, NULL};
    linsweep_status status = linsweep_follow(watcher->checker, path, &listener, NULL);
    close(ends[0]);
    close(ends[1]);
    return status;
}

static void cancelling_gives_the_verdict_so_far_and_ends_later_calls(void **state) {
    (void)state;
    Watcher watcher = {.checker = checker_of_callbacks(0, NULL)};
    assert_int_equal(follow_open_pipe(&watcher), LINSWEEP_CANCELLED);
    assert_int_equal(watcher.results, 0);
    watcher.cancels = true;
    assert_int_equal(follow_open_pipe(&watcher), LINSWEEP_OK);
    assert_int_equal(watcher.results, 1);
    assert_int_equal(watcher.verdict, LINSWEEP_VALID);
    const char *path = DATASETS "/cases/empty.edn";
    assert_int_equal(linsweep_check_paths(watcher.checker, &path, 1, NULL, NULL), LINSWEEP_CANCELLED);
    linsweep_checker_free(watcher.checker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_register_of_callbacks_gets_the_same_verdicts),
        cmocka_unit_test(a_counter_of_callbacks_gets_the_same_verdicts),
        cmocka_unit_test(a_round_that_is_interrupted_loses_nothing),
        cmocka_unit_test(cancelling_gives_the_verdict_so_far_and_ends_later_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
