#include "pipeline/sentences.h"

#include "explain/finding.h"
#include "explain/sentence.h"

#include <assert.h>

/* The hints that have been given for one history, since its keys often get the same. */
typedef struct {
    uint32_t history;
    StringList given;
} HistoryHints;

/* False if it could not try, for want of memory. */
static bool try_to_explain(SplitBatch *split, uint32_t task, HintQuery query, Solver *solver,
                           TaskGroup *group, BriefExplanation *brief) {
    const BatchTask *failed = &split->tasks.items[task];
    assert(failed->task.decision.verdict == LINSWEEP_INVALID);
    if (!split_batch_unpack(split, failed->history) || !words_fill(&group->indices, 1, task) ||
        !task_group_fill(group, split))
        return false;
    const HistoryProgress *progress = &split->histories.items[failed->history];
    Rechecker rechecker = {.solver = solver,
                           .rules = *split_batch_rules(split, failed->history),
                           .values = split->batch->values,
                           .history = &split->batch->histories.items[failed->history],
                           .objects = group->tasks.items->objects,
                           .object_count = group->tasks.items->object_count};
    query.rechecker = &rechecker;
    query.keys = progress->objects->split.keys;
    query.is_only_task = rechecker.object_count == progress->object_count;
    /* Explaining takes many tiny searches in a row, each of which a device would only delay. */
    solver_keep_to_host(solver, true);
    explain_briefly(query, &failed->task, brief);
    solver_keep_to_host(solver, false);
    return true;
}

static bool set_new_hints(linsweep_finding *finding, const StringList *hints, StringList *given,
                          Arena *arena) {
    StringList fresh = {.failed = hints->failed};
    for (const char *hint = NULL; (hint = strings_after(hints, hint));)
        if (!strings_have(given, hint))
            text_append(&fresh, hint, strlen(hint) + 1);
    text_append(given, fresh.bytes, fresh.length);
    bool ok = finding_set_hints(finding, &fresh, arena);
    text_free(&fresh);
    return ok;
}

bool add_sentences(ResultChunk *chunk, uint32_t most, SplitBatch *split, Solver *solver, TaskGroup *scratch) {
    const Options *options = split->options;
    HistoryHints hints = {.history = NONE};
    chunk->hintless = options->sentences - MIN(options->sentences, options->hints);
    bool ok = true;
    for (size_t i = 0, tried = 0; ok && i < chunk->failures.count && tried < most; i++) {
        ChunkFailure *failure = &chunk->failures.items[i];
        uint32_t history = split->tasks.items[failure->task].history;
        bool is_first = history != hints.history;
        hints.history = history;
        if (is_first)
            text_clear(&hints.given);
        BriefExplanation brief = {0};
        HintQuery query = {.options = options,
                           .verdict = LINSWEEP_INVALID,
                           .only_for_task = !is_first,
                           .skips_hints = most - tried <= chunk->hintless};
        failure->was_tried = try_to_explain(split, failure->task, query, solver, scratch, &brief);
        tried += failure->was_tried;
        ok = finding_set_sentence(failure->finding, &brief.sentence, &split->batch->histories.items[history],
                                  brief.time, &chunk->arena) &&
             set_new_hints(failure->finding, &brief.hints, &hints.given, &chunk->arena) &&
             finding_set_kind(failure->finding, &brief.kind, &chunk->arena);
        chunk->bytes += brief.sentence.length;
        brief_explanation_free(&brief);
    }
    text_free(&hints.given);
    return ok && (!options->kinds || chunk_rewrite_json(chunk));
}

/* A try counts even if it found nothing to say, so that the time spent on sentences is bounded. */
uint32_t limit_sentences(ResultChunk *chunk, uint32_t most) {
    uint32_t used = 0;
    bool drops_kinds = false;
    for (size_t i = 0; i < chunk->failures.count; i++) {
        const ChunkFailure *failure = &chunk->failures.items[i];
        if (!failure->was_tried)
            continue;
        linsweep_finding *finding = failure->finding;
        if (most - used <= chunk->hintless) {
            finding->hints = NULL;
            finding->hint_count = 0;
        }
        if (used < most) {
            used++;
            continue;
        }
        drops_kinds |= finding->kind != NULL;
        finding->sentence = finding->kind = NULL;
        finding->faults = NULL;
        finding->counterexample_size = finding->fault_count = 0;
    }
    if (drops_kinds)
        chunk_rewrite_json(chunk); /* its lines only get shorter, so this needs no memory */
    return used;
}
