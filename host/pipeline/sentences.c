#include "pipeline/sentences.h"

#include "explain/sentence.h"

#include <assert.h>

/* Appends the sentence, if one is found in time. False if it could not try, for want of memory. */
static bool try_to_explain(SplitBatch *split, uint32_t task, Solver *solver, TaskGroup *group,
                           Text *sentence) {
    const BatchTask *failed = &split->tasks.items[task];
    assert(failed->task.decision.verdict == LINSWEEP_INVALID);
    if (!split_batch_unpack(split, failed->history) || !words_fill(&group->indices, 1, task) ||
        !task_group_fill(group, split))
        return false;
    group->tasks.items[0].decision = failed->task.decision;
    /* Explaining takes many tiny searches in a row, each of which a device would only delay. */
    solver_keep_to_host(solver, true);
    explain_in_a_sentence(solver, split_batch_rules(split, failed->history), split->batch->values,
                          &split->batch->histories.items[failed->history], &group->tasks.items[0], sentence);
    solver_keep_to_host(solver, false);
    return true;
}

bool add_sentences(ResultChunk *chunk, uint32_t most, SplitBatch *split, Solver *solver, TaskGroup *scratch) {
    Text sentence = {0};
    bool ok = true;
    for (size_t i = 0, tried = 0; ok && i < chunk->failures.count && tried < most; i++) {
        ChunkFailure *failure = &chunk->failures.items[i];
        failure->was_tried = try_to_explain(split, failure->task, solver, scratch, &sentence);
        tried += failure->was_tried;
        if (sentence.length)
            failure->finding->sentence = arena_copy(&chunk->arena, text_string(&sentence), sentence.length);
        ok = !sentence.failed && (!sentence.length || failure->finding->sentence);
        text_clear(&sentence);
    }
    text_free(&sentence);
    return ok;
}

/* A try counts even if it found nothing to say, so that the time spent on sentences is bounded. */
uint32_t limit_sentences(ResultChunk *chunk, uint32_t most) {
    uint32_t used = 0;
    for (size_t i = 0; i < chunk->failures.count; i++) {
        const ChunkFailure *failure = &chunk->failures.items[i];
        if (!failure->was_tried)
            continue;
        if (used < most)
            used++;
        else
            failure->finding->sentence = NULL;
    }
    return used;
}
