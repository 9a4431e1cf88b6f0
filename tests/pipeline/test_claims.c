/* Which parts of a batch a worker may claim, while other workers hold others. */
#include "pipeline/batch_work.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HISTORIES = 3 };

static const Decision valid = {.verdict = LINSWEEP_VALID}, invalid = {.verdict = LINSWEEP_INVALID};
static const Decision timed_out = {.verdict = LINSWEEP_UNKNOWN, .reason = REASON_TIMEOUT};

/* Each history has one undecided task, and each claim takes one task. */
static int make_batch(void **state) {
    BatchWork *work = *state = calloc(1, sizeof *work);
    bool ok = work && ARRAY_PUSH(work->split.rules, (Rules){0}) && ARRAY_PUSH(work->split.rules, (Rules){0});
    for (uint32_t i = 0; ok && i < HISTORIES; i++)
        ok = ARRAY_PUSH(work->split.histories, (HistoryProgress){.first = i, .count = 1, .pending = 1}) &&
             ARRAY_PUSH(work->split.tasks, (BatchTask){.history = i, .operations = 1}) &&
             ARRAY_PUSH(work->split.undecided, i);
    if (ok)
        work->group_operations = 1;
    return ok ? 0 : -1;
}

static int free_batch(void **state) {
    batch_work_free(*state);
    return 0;
}

static void claim_task(BatchWork *work, Word expected, bool is_hard) {
    Words indices = {0};
    assert_int_equal(batch_work_claim_tasks(work, &indices).is_hard, is_hard);
    assert_true(indices.count == 1 && indices.items[0] == expected);
    ARRAY_FREE(indices);
}

static void finish_task(BatchWork *work, Word task, Decision decision, bool was_brief) {
    work->split.tasks.items[task].task.decision = decision;
    batch_work_record_tasks(work, &(Words){&task, 1, 1}, was_brief);
    batch_work_release(work);
}

static void claim_report(BatchWork *work, bool wants_sentences, ReportClaim expected) {
    ReportClaim claim;
    assert_true(batch_work_claim_report(work, wants_sentences, &claim));
    assert_int_equal(claim.first, expected.first);
    assert_int_equal(claim.end, expected.end);
    assert_int_equal(claim.is_exclusive, expected.is_exclusive);
}

static bool can_report(BatchWork *work) { return batch_work_claim_report(work, true, &(ReportClaim){0}); }

static void a_hard_task_goes_last_and_holds_up_only_later_results(void **state) {
    BatchWork *work = *state;
    for (Word i = 0; i < HISTORIES; i++) {
        claim_task(work, i, false);
        finish_task(work, i, i == 1 ? timed_out : valid, true);
    }
    claim_report(work, true, (ReportClaim){0, 1, false});
    batch_work_release(work);
    assert_false(can_report(work));
    claim_task(work, 1, true);
    finish_task(work, 1, timed_out, false);
    claim_report(work, true, (ReportClaim){1, HISTORIES, false});
    assert_false(batch_work_is_done(work));
    batch_work_release(work);
    assert_true(batch_work_is_done(work));
}

static void only_the_whole_timeout_can_leave_a_task_unknown(void **state) {
    BatchWork *work = *state;
    const Reason reasons[HISTORIES] = {REASON_LIMIT, REASON_MEMORY, REASON_TIMEOUT};
    for (Word i = 0; i < HISTORIES; i++) {
        claim_task(work, i, false);
        finish_task(work, i, (Decision){.verdict = LINSWEEP_UNKNOWN, .reason = reasons[i]}, true);
    }
    assert_false(can_report(work));
    for (Word i = 0; i < HISTORIES; i++) {
        claim_task(work, i, true);
        finish_task(work, i, (Decision){.verdict = LINSWEEP_UNKNOWN, .reason = reasons[i]}, false);
    }
    claim_report(work, true, (ReportClaim){0, HISTORIES, false});
}

static void a_failure_is_explained_with_no_other_user_of_the_batch(void **state) {
    BatchWork *work = *state;
    claim_task(work, 0, false);
    claim_task(work, 1, false);
    finish_task(work, 0, invalid, false);
    assert_false(can_report(work));
    finish_task(work, 1, valid, false);
    claim_report(work, true, (ReportClaim){0, 2, true});
    assert_false(batch_work_has_tasks(work));
    batch_work_release(work);
    assert_true(batch_work_has_tasks(work));
}

static void a_failure_that_needs_no_sentence_does_not_wait(void **state) {
    BatchWork *work = *state;
    claim_task(work, 0, false);
    claim_task(work, 1, false);
    finish_task(work, 0, invalid, false);
    claim_report(work, false, (ReportClaim){0, 1, false});
    assert_true(batch_work_has_tasks(work));
}

static void a_group_has_tasks_of_one_model(void **state) {
    BatchWork *work = *state;
    work->group_operations = HISTORIES;
    work->split.histories.items[1].rules = 1;
    for (Word i = 0; i < HISTORIES; i++)
        claim_task(work, i, false);
}

#define BATCH_TEST(test) cmocka_unit_test_setup_teardown(test, make_batch, free_batch)

int main(void) {
    const struct CMUnitTest tests[] = {BATCH_TEST(a_hard_task_goes_last_and_holds_up_only_later_results),
                                       BATCH_TEST(only_the_whole_timeout_can_leave_a_task_unknown),
                                       BATCH_TEST(a_failure_is_explained_with_no_other_user_of_the_batch),
                                       BATCH_TEST(a_failure_that_needs_no_sentence_does_not_wait),
                                       BATCH_TEST(a_group_has_tasks_of_one_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
