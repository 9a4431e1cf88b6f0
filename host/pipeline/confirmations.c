#include "pipeline/confirmations.h"

#include "explain/confirm.h"

static linsweep_status confirm_task(SplitBatch *split, uint32_t index, Solver *solver, TaskGroup *group,
                                    linsweep_error *error) {
    BatchTask *failed = &split->tasks.items[index];
    failed->task.confirmation = TOO_LARGE_TO_CONFIRM;
    if (!split_batch_unpack(split, failed->history) || !words_fill(&group->indices, 1, index) ||
        !task_group_fill(group, split))
        return LINSWEEP_OK;
    Task *task = &group->tasks.items[0];
    task->decision = failed->task.decision;
    task->seconds = failed->task.seconds;
    Rechecker rechecker = {.solver = solver,
                           .rules = *split_batch_rules(split, failed->history),
                           .values = split->batch->values,
                           .history = &split->batch->histories.items[failed->history],
                           .objects = task->objects,
                           .object_count = task->object_count,
                           .error = error};
    linsweep_status status = confirm_invalid(&rechecker, solver_options(solver)->timeout, task);
    failed->task.confirmation = task->confirmation;
    return status;
}

linsweep_status confirm_failures(SplitBatch *split, size_t first, size_t end, Solver *solver,
                                 TaskGroup *scratch, linsweep_error *error) {
    linsweep_status status = LINSWEEP_OK;
    /* These are many tiny launches in a row, each of which a device would only delay. */
    solver_keep_to_host(solver, true);
    for (size_t i = first; i < end; i++) {
        const HistoryProgress *history = &split->histories.items[i];
        for (uint32_t task = history->first; task < history->first + history->count && status == LINSWEEP_OK;
             task++)
            if (split->tasks.items[task].task.decision.verdict == LINSWEEP_INVALID)
                status = confirm_task(split, task, solver, scratch, error);
    }
    solver_keep_to_host(solver, false);
    return status;
}
