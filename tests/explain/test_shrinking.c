/* For every model under every condition: no move turns a valid history invalid, and what shrinking leaves is
 * invalid, minimal, a sub-history, and still invalid when it is written out and read back. Where the oracle
 * can judge a result, it must agree. An argument such as '*queue*' picks tests by name. */
#include "oracle.h"
#include "panel.h"
#include "specimen.h"
#include "spelling.h"

#include <stdlib.h>
#include <unistd.h>

enum { SHORT_TRIALS = 12, LONG_TRIALS = 3, WALKS = 6, MUTATIONS = 20 };
static const char history_path[] = "history.edn", minimal_path[] = "minimal.edn";

static int roll_dice(void *dice, int sides) { return roll(dice, sides); }

static void save(const Trial *trial) {
    FILE *file = fopen(history_path, "w");
    assert_non_null(file);
    trial_print(trial, file);
    assert_int_equal(fclose(file), 0);
}

static void object_to(const Trial *trial, const Fates *fates, const char *complaint) {
    trial_print(trial, stderr);
    for (int i = 0; i < trial->count; i++)
        fprintf(stderr, "%d:%c ", trial->ops[i].call, "-kwr"[fates->of[trial->ops[i].call]]);
    fail_msg("%s: %s", spell_options(trial->rules).text, complaint);
}

/* The oracle has no words for rewritten operations, nor for busy periods that have lost some. */
static bool oracle_objects(const Trial *trial, const Fates *fates, bool should_accept) {
    Op ops[ORACLE_MOST_OPS];
    int count = 0;
    for (int i = 0; i < trial->count; i++) {
        Fate fate = fates->of[trial->ops[i].call];
        if (fate == FATE_DROPPED)
            continue;
        if (fate == FATE_REWRITTEN || count == ORACLE_MOST_OPS || trial->rules.condition == UNDER_QUIESCENT)
            return false;
        ops[count] = trial->ops[i];
        ops[count++].ending = fate == FATE_WEAKENED ? ENDS_CRASHED : trial->ops[i].ending;
    }
    Trial left = trial_of(trial->rules, trial->keyed, ops, count);
    bool accepts = oracle_accepts(&left);
    trial_free(&left);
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

static void try_valid(linsweep_checker *checker, const Trial *trial, Dice *dice) {
    for (int walk = 0; walk < WALKS; walk++) {
        Fates fates;
        const char *unsound =
            specimen_move_at_random(checker, history_path, (Chance){roll_dice, dice}, &fates);
        if (unsound || oracle_objects(trial, &fates, true))
            object_to(trial, &fates, unsound ? unsound : "the oracle refuses what the moves left");
    }
}

static void try_invalid(linsweep_checker *checker, const Trial *trial) {
    Fates fates;
    const char *fault = specimen_shrink(checker, history_path, &fates);
    if (fault || oracle_objects(trial, &fates, false))
        object_to(trial, &fates, fault ? fault : "the oracle accepts the counterexample");
    write_minimal(checker);
    if (verdict_of(checker, minimal_path) != LINSWEEP_INVALID)
        object_to(trial, &fates, "the minimal file does not fail on its own");
}

/* Returns whether the trial is valid. */
static bool try_trial(linsweep_checker *checker, const Trial *trial, Dice *dice) {
    save(trial);
    linsweep_verdict verdict = verdict_of(checker, history_path);
    assert_true(verdict == LINSWEEP_VALID || verdict == LINSWEEP_INVALID);
    if (verdict == LINSWEEP_VALID)
        try_valid(checker, trial, dice);
    else
        try_invalid(checker, trial);
    return verdict == LINSWEEP_VALID;
}

/* Long enough to be abridged and narrowed; mutated until it fails. */
static void try_long(linsweep_checker *checker, Rules rules, Dice *dice) {
    bool ordered = rules.condition < UNDER_QUIESCENT;
    Shape shape = {.ops = ordered ? 40 : ORACLE_MOST_OPS,
                   .clients = 1 + roll(dice, 3),
                   .keys = 1,
                   .values = 3,
                   .crashes = 30,
                   .failures = 50};
    Trial trial = make_true_trial(rules, shape, dice);
    for (int i = 0; i < MUTATIONS && try_trial(checker, &trial, dice); i++) {
        Trial mutant = make_mutant(&trial, dice);
        trial_free(&trial);
        trial = mutant;
    }
    trial_free(&trial);
}

static void try_rules(Rules rules) {
    linsweep_checker *checker =
        subject_new(rules, (Setup){.device = settings().device, .jobs = "1", .unverified = true});
    assert_non_null(checker);
    Dice dice = dice_for(rules);
    for (int i = 0; i < scaled(SHORT_TRIALS); i++) {
        Trial trial = make_near_miss(rules, i % 2, &dice);
        try_trial(checker, &trial, &dice);
        trial_free(&trial);
    }
    for (int i = 0; i < scaled(LONG_TRIALS); i++)
        try_long(checker, rules, &dice);
    linsweep_checker_free(checker);
}

static void shrinks_soundly(void **state) {
    Of model = *(Of *)*state;
    bool can_preset = model != OF_MUTEX && model != OF_EXCHANGER && model != OF_CONCURRENT_QUEUE;
    for (Under condition = 0; condition < UNDER_COUNT; condition++) {
        bool is_synonym =
            !has_substeps(model) && condition != UNDER_LINEARIZABLE && condition < UNDER_QUIESCENT;
        if (!allows(model, condition) || is_synonym)
            continue;
        try_rules((Rules){.model = model, .condition = condition});
        try_rules((Rules){.model = model,
                          .condition = condition,
                          .exact_nil_reads = true,
                          .observe_failed_cas = true,
                          .preset = can_preset,
                          .initial = model == OF_KV ? EMPTY_STRING + 1 : 1});
    }
}

int main(int argc, char **argv) {
    char folder[] = "shrinking-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    static Of models[OF_COUNT];
    struct CMUnitTest tests[OF_COUNT];
    for (Of model = 0; model < OF_COUNT; model++) {
        models[model] = model;
        tests[model] =
            (struct CMUnitTest){model_names[model], shrinks_soundly, .initial_state = &models[model]};
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = _cmocka_run_group_tests("shrinking", tests, OF_COUNT, NULL, NULL);
    unlink(history_path);
    unlink(minimal_path);
    return chdir("..") != 0 || rmdir(folder) != 0 || failures;
}
