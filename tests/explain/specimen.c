#include "specimen.h"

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
} Specimen;

static void specimen_read(linsweep_checker *checker, const char *path, Specimen *specimen) {
    const Options *options = checker_options(checker);
    Batch *batch = &specimen->batch;
    assert_int_equal(fetch_history(options, path, checker_stop(checker), batch, NULL), LINSWEEP_OK);
    Rechecker *rechecker = &specimen->rechecker;
    *rechecker = (Rechecker){.solver = checker_solver(checker),
                             .values = batch->values,
                             .history = batch->histories.items,
                             .error = &specimen->error};
    assert_int_equal(rules_make(checker_model(checker), options, batch->values, &rechecker->rules, NULL),
                     LINSWEEP_OK);
    assert_int_equal(task_list_make(&rechecker->rules, rechecker->history, &specimen->task_list),
                     LINSWEEP_OK);
    assert_in_range(rechecker->history->duration, 0, MOST_EVENTS);
    rechecker_allow(rechecker, AMPLE_SECONDS);
}

static void specimen_focus(Specimen *specimen, size_t index, Excerpt *whole) {
    Task task = task_at(&specimen->task_list, index);
    specimen->rechecker.objects = task.objects;
    specimen->rechecker.object_count = task.object_count;
    assert_true(excerpt_whole(&specimen->rechecker, whole));
}

static void specimen_finish(Specimen *specimen, const Excerpt *excerpt, Fates *fates) {
    if (specimen->rechecker.status != LINSWEEP_OK)
        fail_msg("%s", specimen->error.message);
    *fates = (Fates){0};
    for (size_t i = 0; i < excerpt->count; i++) {
        uint8_t changes = excerpt->items[i].changes;
        fates->of[excerpt->items[i].operation.call] = changes & ~CHANGE_WEAKENED ? FATE_REWRITTEN
                                                      : changes                  ? FATE_WEAKENED
                                                                                 : FATE_KEPT;
    }
    task_list_free(&specimen->task_list);
    batch_free(&specimen->batch);
}

/* ---- Moves ---- */

typedef struct {
    Rechecker *rechecker;
    const Excerpt *excerpt;
    Chance chance;
} Turn;

static size_t pick(Turn turn, size_t count) { return (size_t)turn.chance.roll(turn.chance.dice, (int)count); }

static bool cut(Turn turn, Excerpt *result) {
    return excerpt_until(turn.rechecker, turn.excerpt, (Time)pick(turn, turn.rechecker->history->duration),
                         result);
}

static bool drop(Turn turn, Excerpt *result) {
    size_t odds = 2 + pick(turn, turn.excerpt->count);
    for (size_t i = 0; i < turn.excerpt->count; i++)
        turn.excerpt->items[i].wanted = pick(turn, odds) < 2;
    Support support = {0};
    bool made =
        support_prepare(turn.rechecker, turn.excerpt, &support) && support_without(&support, 0, 0, result);
    support_free(&support);
    return made;
}

static bool weaken(Turn turn, Excerpt *result) {
    size_t index = pick(turn, turn.excerpt->count);
    return !is_crashed(&turn.excerpt->items[index]) && excerpt_copy(turn.rechecker, turn.excerpt, result) &&
           weaken_entry(&turn.rechecker->rules, &result->items[index]);
}

static bool abridge(Turn turn, Excerpt *result) {
    return abridge_before(turn.rechecker, turn.excerpt, pick(turn, turn.excerpt->count), result);
}

static bool narrow(Turn turn, Excerpt *result) {
    Effects effects = {0};
    Index cells = {0};
    bool made = find_effects(turn.rechecker, turn.excerpt, &effects) &&
                find_cells(turn.rechecker, &effects, &cells) && cells.keys.count;
    size_t first = made ? pick(turn, cells.keys.count) : 0;
    made = made && narrow_cells(turn.rechecker, turn.excerpt, &cells, first, first + 1, result);
    effects_free(&effects);
    index_free(&cells);
    return made;
}

const char *specimen_move_at_random(linsweep_checker *checker, const char *path, Chance chance,
                                    Fates *fates) {
    static const struct {
        const char *name;
        bool (*make)(Turn turn, Excerpt *result);
    } moves[] = {{"cutting", cut},      {"dropping", drop},     {"dropping", drop},
                 {"weakening", weaken}, {"abridging", abridge}, {"narrowing", narrow}};
    Specimen specimen = {0};
    Excerpt excerpt = {0}, result = {0};
    specimen_read(checker, path, &specimen);
    if (specimen.task_list.task_count)
        specimen_focus(&specimen, 0, &excerpt);
    Turn turn = {&specimen.rechecker, &excerpt, chance};
    const char *unsound = NULL;
    for (int i = 0; i < MOVES && excerpt.count && !unsound; i++) {
        size_t move = pick(turn, LENGTH(moves));
        if (!moves[move].make(turn, &result))
            continue;
        assert_true(excerpt_copy(turn.rechecker, &result, &excerpt));
        if (solve_excerpt(turn.rechecker, &excerpt, 1) != LINSWEEP_VALID)
            unsound = moves[move].name;
    }
    specimen_finish(&specimen, &excerpt, fates);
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

static const char *find_fault(Rechecker *rechecker, const Excerpt *whole, Diagnosis *diagnosis) {
    Time time = diagnosis->failure.time;
    if (solve_excerpt(rechecker, &diagnosis->minimal, 1) != LINSWEEP_INVALID)
        return "it is not invalid";
    if (!is_sub_history(rechecker, &diagnosis->minimal))
        return "it is not a sub-history";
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

const char *specimen_shrink(linsweep_checker *checker, const char *path, Fates *fates) {
    Specimen specimen = {0};
    Rechecker *rechecker = &specimen.rechecker;
    Excerpt whole = {0};
    Diagnosis diagnosis = {0};
    specimen_read(checker, path, &specimen);
    size_t index = 0;
    do {
        assert_true(index < specimen.task_list.task_count);
        specimen_focus(&specimen, index++, &whole);
    } while (solve_excerpt(rechecker, &whole, 1) == LINSWEEP_VALID);
    /* No guess, however bad, may change what is found. */
    Time guess = rechecker->history->duration / 2;
    bool diagnosed = diagnose_failure(rechecker, guess, AMPLE_SECONDS, &diagnosis) &&
                     diagnose_cause(rechecker, AMPLE_SECONDS, &diagnosis);
    const char *fault = diagnosed ? find_fault(rechecker, &whole, &diagnosis) : "the inquiry failed";
    specimen_finish(&specimen, &diagnosis.minimal, fates);
    diagnosis_free(&diagnosis);
    ARRAY_FREE(whole);
    return fault;
}
