#include "shrinker.h"

#include "api/checker.h"
#include "explain/diagnosis.h"
#include "explain/excerpt_task.h"
#include "explain/fetch.h"
#include "explain/shrink/rewrite.h"
#include "explain/shrink/support.h"
#include "explain/task_list.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOVES = 4 };
#define AMPLE_SECONDS 1e6

typedef struct {
    Batch batch;
    TaskList task_list;
    Rechecker rechecker;
    linsweep_error error;
} LoadedHistory;

static void load_history(linsweep_checker *checker, const char *path, LoadedHistory *loaded) {
    const Options *options = checker_options(checker);
    Batch *batch = &loaded->batch;
    assert_int_equal(fetch_history(options, &path, 1, checker_stop(checker), batch, NULL), LINSWEEP_OK);
    Rechecker *rechecker = &loaded->rechecker;
    *rechecker = (Rechecker){.solver = checker_solver(checker),
                             .values = batch->values,
                             .history = batch->histories.items,
                             .error = &loaded->error};
    assert_int_equal(rules_make(checker_model(checker), options, batch->values, &rechecker->rules, NULL),
                     LINSWEEP_OK);
    assert_int_equal(task_list_make(&rechecker->rules, rechecker->history, &loaded->task_list), LINSWEEP_OK);
    assert_in_range(rechecker->history->duration, 0, MOST_EVENTS);
    rechecker_allow(rechecker, AMPLE_SECONDS);
}

static void select_task(LoadedHistory *loaded, size_t index, Excerpt *whole) {
    Task task = task_at(&loaded->task_list, index);
    loaded->rechecker.objects = task.objects;
    loaded->rechecker.object_count = task.object_count;
    assert_true(excerpt_whole(&loaded->rechecker, whole));
}

static void report_and_free(LoadedHistory *loaded, const Excerpt *excerpt, OpEdits *edits) {
    if (loaded->rechecker.status != LINSWEEP_OK)
        fail_msg("%s", loaded->error.message);
    *edits = (OpEdits){0};
    for (size_t i = 0; i < excerpt->count; i++) {
        uint8_t changes = excerpt->items[i].changes;
        edits->of[excerpt->items[i].operation.call] = changes & ~CHANGE_WEAKENED ? OP_REWRITTEN
                                                      : changes                  ? OP_WEAKENED
                                                                                 : OP_KEPT;
    }
    task_list_free(&loaded->task_list);
    batch_free(&loaded->batch);
}

/* ---- Moves ---- */

typedef struct {
    Rechecker *rechecker;
    const Excerpt *excerpt;
    RandomSource random;
} MoveInput;

static size_t pick(MoveInput input, size_t count) {
    return (size_t)input.random.below(input.random.context, (int)count);
}

static bool cut(MoveInput input, Excerpt *result) {
    return excerpt_until(input.rechecker, input.excerpt,
                         (Time)pick(input, input.rechecker->history->duration), result);
}

static bool drop(MoveInput input, Excerpt *result) {
    size_t odds = 2 + pick(input, input.excerpt->count);
    for (size_t i = 0; i < input.excerpt->count; i++)
        input.excerpt->items[i].wanted = pick(input, odds) < 2;
    Support support = {0};
    bool made =
        support_prepare(input.rechecker, input.excerpt, &support) && support_without(&support, 0, 0, result);
    support_free(&support);
    return made;
}

static bool weaken(MoveInput input, Excerpt *result) {
    size_t index = pick(input, input.excerpt->count);
    return !is_crashed(&input.excerpt->items[index]) &&
           excerpt_copy(input.rechecker, input.excerpt, result) &&
           weaken_entry(&input.rechecker->rules, &result->items[index]);
}

static bool abridge(MoveInput input, Excerpt *result) {
    return abridge_before(input.rechecker, input.excerpt, pick(input, input.excerpt->count), result);
}

static bool narrow(MoveInput input, Excerpt *result) {
    Effects effects = {0};
    Index cells = {0};
    bool made = find_effects(input.rechecker, input.excerpt, &effects) &&
                find_cells(input.rechecker, &effects, &cells) && cells.keys.count;
    size_t first = made ? pick(input, cells.keys.count) : 0;
    made = made && narrow_cells(input.rechecker, input.excerpt, &cells, first, first + 1, result);
    effects_free(&effects);
    index_free(&cells);
    return made;
}

const char *shrinker_move_at_random(linsweep_checker *checker, const char *path, RandomSource random,
                                    OpEdits *edits) {
    static const struct {
        const char *name;
        bool (*make)(MoveInput input, Excerpt *result);
    } moves[] = {{"cutting", cut},      {"dropping", drop},     {"dropping", drop},
                 {"weakening", weaken}, {"abridging", abridge}, {"narrowing", narrow}};
    LoadedHistory loaded = {0};
    Excerpt excerpt = {0}, result = {0};
    load_history(checker, path, &loaded);
    if (loaded.task_list.task_count)
        select_task(&loaded, 0, &excerpt);
    MoveInput input = {&loaded.rechecker, &excerpt, random};
    const char *unsound = NULL;
    for (int i = 0; i < MOVES && excerpt.count && !unsound; i++) {
        size_t move = pick(input, LENGTH(moves));
        if (!moves[move].make(input, &result))
            continue;
        assert_true(excerpt_copy(input.rechecker, &result, &excerpt));
        if (solve_excerpt(input.rechecker, &excerpt, 1) != LINSWEEP_VALID)
            unsound = moves[move].name;
    }
    report_and_free(&loaded, &excerpt, edits);
    ARRAY_FREE(excerpt);
    ARRAY_FREE(result);
    return unsound;
}

/* ---- Shrinking ---- */

static bool is_sub_history(const Rechecker *rechecker, const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        const Operation *now = &entry->operation, *before = rechecker_operation(rechecker, entry->id);
        if ((i && entry[-1].operation.call >= now->call) || now->call != before->call ||
            now->completion != before->completion || now->process != before->process ||
            (!entry->changes && memcmp(now, before, sizeof *now) != 0))
            return false;
    }
    return true;
}

/* A read can always simply be left out. Anything else takes with it what only it needed. */
static bool can_lose_a_part(Rechecker *rechecker, Excerpt *excerpt) {
    Support support = {0};
    Excerpt smaller = {0};
    for (size_t i = 0; i < excerpt->count; i++)
        excerpt->items[i].wanted = true;
    assert_true(support_prepare(rechecker, excerpt, &support));
    bool can = false;
    for (size_t i = 0; i < excerpt->count && !can; i++) {
        if (changes_nothing(&rechecker->rules, &excerpt->items[i].operation)) {
            assert_true(excerpt_copy(rechecker, excerpt, &smaller));
            memmove(smaller.items + i, smaller.items + i + 1, (--smaller.count - i) * sizeof(ExcerptEntry));
        } else {
            assert_true(support_without(&support, i, i + 1, &smaller));
        }
        can = smaller.count < excerpt->count && solve_excerpt(rechecker, &smaller, 1) == LINSWEEP_INVALID;
    }
    support_free(&support);
    ARRAY_FREE(smaller);
    return can;
}

static linsweep_verdict verdict_until(Rechecker *rechecker, const Excerpt *excerpt, Time time) {
    Excerpt prefix = {0};
    assert_true(excerpt_until(rechecker, excerpt, time, &prefix));
    linsweep_verdict verdict = solve_excerpt(rechecker, &prefix, 1);
    ARRAY_FREE(prefix);
    return verdict;
}

/* An anomaly is the shortest, which need not be the first, and it keeps its evidence. */
static const char *find_fault_of_anomaly(Rechecker *rechecker, const Excerpt *whole,
                                         const Diagnosis *diagnosis) {
    const Excerpt *minimal = &diagnosis->minimal;
    Time time = diagnosis->failure.time;
    if (!diagnosis->is_minimal)
        return "it is not minimal";
    if (minimal->items[index_in_excerpt(minimal, diagnosis->failure.failing)].operation.completion != time)
        return "it lacks the blamed operation";
    if (verdict_until(rechecker, minimal, time) != LINSWEEP_INVALID ||
        verdict_until(rechecker, whole, time) != LINSWEEP_INVALID)
        return "it has not failed by the blamed operation";
    return NULL;
}

static const char *find_fault(Rechecker *rechecker, const Excerpt *whole, Diagnosis *diagnosis) {
    Time time = diagnosis->failure.time;
    if (solve_excerpt(rechecker, &diagnosis->minimal, 1) != LINSWEEP_INVALID)
        return "it is not invalid";
    if (!is_sub_history(rechecker, &diagnosis->minimal))
        return "it is not a sub-history";
    if (diagnosis->anomaly.name)
        return find_fault_of_anomaly(rechecker, whole, diagnosis);
    if (!diagnosis->is_minimal || can_lose_a_part(rechecker, &diagnosis->minimal))
        return "it is not minimal";
    if (verdict_until(rechecker, &diagnosis->minimal, time) != LINSWEEP_INVALID)
        return "it has not failed by the blamed operation";
    if (!keeps_real_time(rechecker->rules.condition))
        return NULL;
    if (verdict_until(rechecker, &diagnosis->minimal, time - 1) != LINSWEEP_VALID)
        return "it fails before the blamed operation, and so for another reason";
    if (verdict_until(rechecker, whole, time - 1) != LINSWEEP_VALID)
        return "the blamed operation comes after the first failure";
    bool is_first = verdict_until(rechecker, whole, time) == LINSWEEP_INVALID;
    if (is_first != diagnosis->failure.is_first ||
        (!is_first && explainer_of(&rechecker->rules)->state != STATE_IS_ITEMS))
        return "the blamed operation comes before the first failure";
    return NULL;
}

const char *shrinker_shrink(linsweep_checker *checker, const char *path, OpEdits *edits) {
    LoadedHistory loaded = {0};
    Rechecker *rechecker = &loaded.rechecker;
    Excerpt whole = {0};
    Diagnosis diagnosis = {0};
    load_history(checker, path, &loaded);
    size_t index = 0;
    do {
        assert_true(index < loaded.task_list.task_count);
        select_task(&loaded, index++, &whole);
    } while (solve_excerpt(rechecker, &whole, 1) == LINSWEEP_VALID);
    /* No guess, however bad, may change what is found. */
    Time guess = rechecker->history->duration / 2;
    bool diagnosed = diagnose_failure(rechecker, guess, AMPLE_SECONDS, &diagnosis) &&
                     diagnose_cause(rechecker, AMPLE_SECONDS, &diagnosis);
    const char *fault = diagnosed ? find_fault(rechecker, &whole, &diagnosis) : "the rechecker failed";
    report_and_free(&loaded, &diagnosis.minimal, edits);
    diagnosis_free(&diagnosis);
    ARRAY_FREE(whole);
    return fault;
}
