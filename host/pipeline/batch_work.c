#include "pipeline/batch_work.h"

#include <assert.h>

void batch_work_reset(BatchWork *work) {
    assert(work->users == 0);
    work->claimed = work->hard.count = work->hard_claimed = work->reported = 0;
}

void batch_work_free(BatchWork *work) {
    split_batch_free(&work->split);
    batch_free(&work->batch);
    ARRAY_FREE(work->hard);
    free(work);
}

bool batch_work_has_tasks(const BatchWork *work) {
    return !work->is_exclusive &&
           (work->claimed < work->split.undecided.count || work->hard_claimed < work->hard.count);
}

static const Rules *rules_of_task(const BatchWork *work, Word task) {
    return split_batch_rules(&work->split, work->split.tasks.items[task].history);
}

/* Every task gets its first try before any gets its second. */
TaskClaim batch_work_claim_tasks(BatchWork *work, Words *indices) {
    assert(batch_work_has_tasks(work));
    TaskClaim claim = {.is_hard = work->claimed == work->split.undecided.count};
    const Words *queue = claim.is_hard ? &work->hard : &work->split.undecided;
    size_t *next = claim.is_hard ? &work->hard_claimed : &work->claimed;
    uint64_t operations = 0, enough = claim.is_hard && !work->groups_hard_tasks ? 1 : work->group_operations;
    indices->count = 0;
    claim.rules = rules_of_task(work, queue->items[*next]);
    while (*next < queue->count && operations < enough &&
           rules_of_task(work, queue->items[*next]) == claim.rules &&
           ARRAY_PUSH(*indices, queue->items[*next])) {
        uint32_t size = work->split.tasks.items[queue->items[(*next)++]].operations;
        operations += size;
        claim.largest = MAX(claim.largest, size);
    }
    work->users++;
    return claim;
}

void batch_work_record_tasks(BatchWork *work, const Words *indices, bool was_brief) {
    for (size_t i = 0; i < indices->count; i++) {
        const BatchTask *task = &work->split.tasks.items[indices->items[i]];
        const Decision *decision = &task->task.decision;
        HistoryProgress *history = &work->split.histories.items[task->history];
        assert(history->pending > 0 && task->history >= work->reported);
        /* Any reason may come of too little time: under a weaker condition, `limit` follows when the try for
         * linearizability has run out of its share. */
        if (was_brief && decision->verdict == LINSWEEP_UNKNOWN && ARRAY_PUSH(work->hard, indices->items[i]))
            continue;
        history->pending--;
        history->has_failure |= decision->verdict == LINSWEEP_INVALID;
    }
}

static ReportClaim find_report(const BatchWork *work, bool examines_failures) {
    const SplitBatch *split = &work->split;
    /* Most batches from a pack were decided as they were split, and then their only tasks are failures. */
    if (split->undecided.count == 0)
        return (ReportClaim){work->reported, split->histories.count,
                             examines_failures && split->tasks.count > 0};
    ReportClaim claim = {.first = work->reported, .end = work->reported};
    for (; claim.end < split->histories.count; claim.end++) {
        const HistoryProgress *history = &split->histories.items[claim.end];
        bool is_exclusive = examines_failures && history->has_failure;
        if (history->pending || (is_exclusive && work->users > 0))
            break;
        claim.is_exclusive |= is_exclusive;
    }
    return claim;
}

bool batch_work_claim_report(BatchWork *work, bool examines_failures, ReportClaim *claim) {
    assert(!work->is_exclusive);
    *claim = find_report(work, examines_failures);
    if (claim->first == claim->end)
        return false;
    assert(!claim->is_exclusive || work->users == 0);
    work->reported = claim->end;
    work->is_exclusive = claim->is_exclusive;
    work->users++;
    return true;
}

void batch_work_release(BatchWork *work) {
    assert(work->users > 0 && (!work->is_exclusive || work->users == 1));
    work->users--;
    work->is_exclusive = false;
}

bool batch_work_is_done(const BatchWork *work) {
    return work->users == 0 && work->reported == work->split.histories.count;
}
