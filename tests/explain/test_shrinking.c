/* For every model under every condition: no move turns a valid history invalid, and what shrinking leaves is
 * invalid, minimal, a sub-history, and still invalid when it is written out and read back. Where the oracle
 * can judge a result, it must agree. An argument such as '*queue*' picks tests by name. */
#include "case_set.h"
#include "format.h"
#include "oracle.h"
#include "shrinker.h"

#include <stdlib.h>
#include <unistd.h>

enum { SHORT_CASES = 12, LONG_CASES = 3, WALKS = 6, MUTATIONS = 20 };
static const char history_path[] = "history.edn", minimal_path[] = "minimal.edn";

static int draw(void *random, int bound) { return random_below(random, bound); }

static void save(const TestCase *test) {
    FILE *file = fopen(history_path, "w");
    assert_non_null(file);
    case_print(test, file);
    assert_int_equal(fclose(file), 0);
}

static void fail_with(const TestCase *test, const OpEdits *edits, const char *message) {
    case_print(test, stderr);
    for (int i = 0; i < test->count; i++)
        fprintf(stderr, "%d:%c ", test->ops[i].call, "-kwr"[edits->of[test->ops[i].call]]);
    fail_msg("%s: %s", format_options(test->rules).text, message);
}

/* Gives the oracle what is left of the case after the edits. It has no opinion if an operation was rewritten,
 * or under quiescent consistency, where dropping an operation would move the quiescent points. */
static bool oracle_disagrees(const TestCase *test, const OpEdits *edits, bool should_accept) {
    Op ops[ORACLE_MOST_OPS];
    int count = 0;
    for (int i = 0; i < test->count; i++) {
        OpEdit edit = edits->of[test->ops[i].call];
        if (edit == OP_DROPPED)
            continue;
        if (edit == OP_REWRITTEN || count == ORACLE_MOST_OPS || test->rules.condition == UNDER_QUIESCENT)
            return false;
        ops[count] = test->ops[i];
        ops[count++].ending = edit == OP_WEAKENED ? ENDS_CRASHED : test->ops[i].ending;
    }
    TestCase left = case_of(test->rules, test->keyed, ops, count);
    bool accepts = oracle_accepts(&left);
    case_free(&left);
    return accepts != should_accept;
}

static bool note_verdict(void *verdict, const linsweep_result *result) {
    *(linsweep_verdict *)verdict = result->verdict;
    return true;
}

static linsweep_verdict verdict_of(linsweep_checker *checker, const char *path) {
    linsweep_verdict verdict = LINSWEEP_ERROR;
    linsweep_listener listener = {.context = &verdict, .result = note_verdict};
    assert_int_equal(linsweep_check_paths(checker, &path, 1, &listener, NULL), LINSWEEP_OK);
    return verdict;
}

static void write_minimal(linsweep_checker *checker) {
    linsweep_explanation *explanation;
    linsweep_error error;
    if (linsweep_explain(checker, history_path, NULL, &explanation, &error) != LINSWEEP_OK)
        fail_msg("%s", error.message);
    FILE *file = fopen(minimal_path, "w");
    assert_non_null(file);
    assert_int_equal(linsweep_explanation_write(explanation, LINSWEEP_AS_MINIMAL, file, NULL), LINSWEEP_OK);
    assert_int_equal(fclose(file), 0);
    linsweep_explanation_free(explanation);
}

static void try_valid(linsweep_checker *checker, const TestCase *test, Random *random) {
    for (int walk = 0; walk < WALKS; walk++) {
        OpEdits edits;
        const char *unsound =
            shrinker_move_at_random(checker, history_path, (RandomSource){draw, random}, &edits);
        if (unsound || oracle_disagrees(test, &edits, true))
            fail_with(test, &edits, unsound ? unsound : "the oracle refuses what the moves left");
    }
}

static void try_invalid(linsweep_checker *checker, const TestCase *test) {
    OpEdits edits;
    const char *fault = shrinker_shrink(checker, history_path, &edits);
    if (fault || oracle_disagrees(test, &edits, false))
        fail_with(test, &edits, fault ? fault : "the oracle accepts the counterexample");
    write_minimal(checker);
    if (verdict_of(checker, minimal_path) != LINSWEEP_INVALID)
        fail_with(test, &edits, "the minimal file does not fail on its own");
}

/* Returns whether the case is valid. */
static bool try_case(linsweep_checker *checker, const TestCase *test, Random *random) {
    save(test);
    linsweep_verdict verdict = verdict_of(checker, history_path);
    assert_true(verdict == LINSWEEP_VALID || verdict == LINSWEEP_INVALID);
    if (verdict == LINSWEEP_VALID)
        try_valid(checker, test, random);
    else
        try_invalid(checker, test);
    return verdict == LINSWEEP_VALID;
}

/* Long enough to be abridged and narrowed; mutated until it fails. */
static void try_long(linsweep_checker *checker, Rules rules, Random *random) {
    bool ordered = keeps_real_time(rules.condition);
    Workload workload = {.ops = ordered ? 40 : ORACLE_MOST_OPS,
                         .clients = 1 + random_below(random, 3),
                         .keys = 1,
                         .values = 3,
                         .crashes = 30,
                         .failures = 50};
    TestCase test = make_valid_case(rules, workload, random);
    for (int i = 0; i < MUTATIONS && try_case(checker, &test, random); i++) {
        TestCase mutant = make_mutant(&test, random);
        case_free(&test);
        test = mutant;
    }
    case_free(&test);
}

static void try_rules(Rules rules) {
    linsweep_checker *checker =
        product_new(rules, (Setup){.device = settings().device, .jobs = "1", .unverified = true});
    assert_non_null(checker);
    Random random = random_for(rules);
    for (int i = 0; i < scaled(SHORT_CASES); i++) {
        TestCase test = make_near_miss(rules, i % 2, &random);
        try_case(checker, &test, &random);
        case_free(&test);
    }
    for (int i = 0; i < scaled(LONG_CASES); i++)
        try_long(checker, rules, &random);
    linsweep_checker_free(checker);
}

static void shrinks_soundly(void **state) {
    ModelId model = *(ModelId *)*state;
    for (ConditionId condition = 0; condition < UNDER_COUNT; condition++) {
        Rules rules = {.model = model, .condition = condition};
        if (!allows(model, condition) || is_alias_of_linearizable(rules))
            continue;
        try_rules(rules);
        rules.exact_nil_reads = rules.observe_failed_cas = true;
        try_rules(takes_initial(model) ? with_initial(rules) : rules);
    }
}

int main(int argc, char **argv) {
    char folder[] = "shrinking-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    static ModelId models[MODEL_COUNT];
    struct CMUnitTest tests[MODEL_COUNT];
    for (ModelId model = 0; model < MODEL_COUNT; model++) {
        models[model] = model;
        tests[model] =
            (struct CMUnitTest){model_names[model], shrinks_soundly, .initial_state = &models[model]};
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = _cmocka_run_group_tests("shrinking", tests, MODEL_COUNT, NULL, NULL);
    unlink(history_path);
    unlink(minimal_path);
    return chdir("..") != 0 || rmdir(folder) != 0 || failures;
}
