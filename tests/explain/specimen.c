#include "specimen.h"

#include "api/checker.h"
#include "explain/diagnosis.h"
#include "explain/division.h"
#include "explain/fetch.h"
#include "explain/shrink/rewrite.h"
#include "explain/shrink/support.h"
#include "explain/staging.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOVES = 4 };
#define AMPLE_SECONDS 1e6

typedef struct {
    Batch batch;
    Division division;
    Inquiry inquiry;
    linsweep_error error;
} Specimen;

static void specimen_read(linsweep_checker *checker, const char *path, Specimen *specimen) {
    const Options *options = checker_options(checker);
    Batch *batch = &specimen->batch;
    assert_int_equal(fetch_history(options, path, checker_stop(checker), batch, NULL), LINSWEEP_OK);
    Inquiry *inquiry = &specimen->inquiry;
    *inquiry = (Inquiry){.solver = checker_solver(checker),
                         .values = batch->values,
                         .history = batch->histories.items,
                         .error = &specimen->error};
    assert_int_equal(rules_make(checker_model(checker), options, batch->values, &inquiry->rules, NULL),
                     LINSWEEP_OK);
    assert_int_equal(divide(&inquiry->rules, inquiry->history, &specimen->division), LINSWEEP_OK);
    assert_in_range(inquiry->history->duration, 0, MOST_EVENTS);
    inquiry_allow(inquiry, AMPLE_SECONDS);
}

static void specimen_focus(Specimen *specimen, size_t index, Excerpt *whole) {
    Task task = division_task(&specimen->division, index);
    specimen->inquiry.objects = task.objects;
    specimen->inquiry.object_count = task.object_count;
    assert_true(excerpt_whole(&specimen->inquiry, whole));
}

static void specimen_finish(Specimen *specimen, const Excerpt *excerpt, Fates *fates) {
    if (specimen->inquiry.status != LINSWEEP_OK)
        fail_msg("%s", specimen->error.message);
    *fates = (Fates){0};
    for (size_t i = 0; i < excerpt->count; i++) {
        uint8_t changes = excerpt->items[i].changes;
        fates->of[excerpt->items[i].operation.call] = changes & ~CHANGE_WEAKENED ? FATE_REWRITTEN
                                                      : changes                  ? FATE_WEAKENED
                                                                                 : FATE_KEPT;
    }
    division_free(&specimen->division);
    batch_free(&specimen->batch);
}

/* ---- Moves ---- */

typedef struct {
    Inquiry *inquiry;
    const Excerpt *excerpt;
    Chance chance;
} Turn;

static size_t pick(Turn turn, size_t count) { return (size_t)turn.chance.roll(turn.chance.dice, (int)count); }

static bool cut(Turn turn, Excerpt *result) {
    return excerpt_until(turn.inquiry, turn.excerpt, (Time)pick(turn, turn.inquiry->history->duration),
                         result);
}

static bool drop(Turn turn, Excerpt *result) {
    size_t odds = 2 + pick(turn, turn.excerpt->count);
    for (size_t i = 0; i < turn.excerpt->count; i++)
        turn.excerpt->items[i].wanted = pick(turn, odds) < 2;
    Support support = {0};
    bool made =
        support_prepare(turn.inquiry, turn.excerpt, &support) && support_without(&support, 0, 0, result);
    support_free(&support);
    return made;
}

static bool weaken(Turn turn, Excerpt *result) {
    size_t index = pick(turn, turn.excerpt->count);
    return !is_crashed(&turn.excerpt->items[index]) && excerpt_copy(turn.inquiry, turn.excerpt, result) &&
           part_weaken(&turn.inquiry->rules, &result->items[index]);
}

static bool abridge(Turn turn, Excerpt *result) {
    return abridge_before(turn.inquiry, turn.excerpt, pick(turn, turn.excerpt->count), result);
}

static bool narrow(Turn turn, Excerpt *result) {
    Footprints footprint = {0};
    Index cells = {0};
    bool made = footprint_of(turn.inquiry, turn.excerpt, &footprint) &&
                find_cells(turn.inquiry, &footprint, &cells) && cells.keys.count;
    size_t first = made ? pick(turn, cells.keys.count) : 0;
    made = made && narrow_cells(turn.inquiry, turn.excerpt, &cells, first, first + 1, result);
    footprint_free(&footprint);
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
    if (specimen.division.task_count)
        specimen_focus(&specimen, 0, &excerpt);
    Turn turn = {&specimen.inquiry, &excerpt, chance};
    const char *unsound = NULL;
    for (int i = 0; i < MOVES && excerpt.count && !unsound; i++) {
        size_t move = pick(turn, LENGTH(moves));
        if (!moves[move].make(turn, &result))
            continue;
        assert_true(excerpt_copy(turn.inquiry, &result, &excerpt));
        if (solve_excerpt(turn.inquiry, &excerpt, 1) != LINSWEEP_VALID)
            unsound = moves[move].name;
    }
    specimen_finish(&specimen, &excerpt, fates);
    ARRAY_FREE(excerpt);
    ARRAY_FREE(result);
    return unsound;
}

/* ---- Shrinking ---- */

static bool is_sub_history(const Inquiry *inquiry, const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        const Operation *now = &part->operation, *before = inquiry_operation(inquiry, part->place);
        if ((i && part[-1].operation.call >= now->call) || now->call != before->call ||
            now->completion != before->completion || now->process != before->process ||
            (!part->changes && memcmp(now, before, sizeof *now) != 0))
            return false;
    }
    return true;
}

/* A read can always simply be left out. Anything else takes with it what only it needed. */
static bool can_lose_a_part(Inquiry *inquiry, Excerpt *excerpt) {
    Support support = {0};
    Excerpt smaller = {0};
    for (size_t i = 0; i < excerpt->count; i++)
        excerpt->items[i].wanted = true;
    assert_true(support_prepare(inquiry, excerpt, &support));
    bool can = false;
    for (size_t i = 0; i < excerpt->count && !can; i++) {
        if (changes_nothing(&inquiry->rules, &excerpt->items[i].operation)) {
            assert_true(excerpt_copy(inquiry, excerpt, &smaller));
            memmove(smaller.items + i, smaller.items + i + 1, (--smaller.count - i) * sizeof(Part));
        } else {
            assert_true(support_without(&support, i, i + 1, &smaller));
        }
        can = smaller.count < excerpt->count && solve_excerpt(inquiry, &smaller, 1) == LINSWEEP_INVALID;
    }
    support_free(&support);
    ARRAY_FREE(smaller);
    return can;
}

static linsweep_verdict verdict_until(Inquiry *inquiry, const Excerpt *excerpt, Time time) {
    Excerpt prefix = {0};
    assert_true(excerpt_until(inquiry, excerpt, time, &prefix));
    linsweep_verdict verdict = solve_excerpt(inquiry, &prefix, 1);
    ARRAY_FREE(prefix);
    return verdict;
}

static const char *find_fault(Inquiry *inquiry, const Excerpt *whole, Diagnosis *diagnosis) {
    Time time = diagnosis->failure.time;
    if (solve_excerpt(inquiry, &diagnosis->minimal, 1) != LINSWEEP_INVALID)
        return "it is not invalid";
    if (!is_sub_history(inquiry, &diagnosis->minimal))
        return "it is not a sub-history";
    if (!diagnosis->is_minimal || can_lose_a_part(inquiry, &diagnosis->minimal))
        return "it is not minimal";
    if (verdict_until(inquiry, &diagnosis->minimal, time) != LINSWEEP_INVALID)
        return "it has not failed by the culprit";
    if (!keeps_real_time(inquiry->rules.condition))
        return NULL;
    if (verdict_until(inquiry, &diagnosis->minimal, time - 1) != LINSWEEP_VALID)
        return "it fails before the culprit, and so for another reason";
    if (verdict_until(inquiry, whole, time - 1) != LINSWEEP_VALID)
        return "its culprit comes after the first failure";
    bool is_first = verdict_until(inquiry, whole, time) == LINSWEEP_INVALID;
    if (is_first != diagnosis->failure.is_first ||
        (!is_first && family_of(&inquiry->rules) != FAMILY_CONTAINER))
        return "its culprit comes before the first failure";
    return NULL;
}

const char *specimen_shrink(linsweep_checker *checker, const char *path, Fates *fates) {
    Specimen specimen = {0};
    Inquiry *inquiry = &specimen.inquiry;
    Excerpt whole = {0};
    Diagnosis diagnosis = {0};
    specimen_read(checker, path, &specimen);
    size_t index = 0;
    do {
        assert_true(index < specimen.division.task_count);
        specimen_focus(&specimen, index++, &whole);
    } while (solve_excerpt(inquiry, &whole, 1) == LINSWEEP_VALID);
    /* No guess, however bad, may change what is found. */
    Time guess = inquiry->history->duration / 2;
    bool diagnosed = diagnose_failure(inquiry, guess, AMPLE_SECONDS, &diagnosis) &&
                     diagnose_cause(inquiry, AMPLE_SECONDS, &diagnosis);
    const char *fault = diagnosed ? find_fault(inquiry, &whole, &diagnosis) : "the inquiry failed";
    specimen_finish(&specimen, &diagnosis.minimal, fates);
    diagnosis_free(&diagnosis);
    ARRAY_FREE(whole);
    return fault;
}
