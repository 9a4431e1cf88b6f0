/* A short history is still whole, and is explained just as `check` would. Otherwise only the operations that
 * showed the violation are explained. Their start is a summary, so no hint about the whole is tried, and one
 * says that the sentence knows nothing earlier. */
#include "follow/violation.h"

#include "explain/confirm.h"
#include "explain/finding.h"
#include "explain/sentence.h"

enum { LONGEST_WHOLE = 1 << 14 }; /* operations */

typedef struct {
    Follower *follower;
    LiveOperations operations;
    bool is_whole_history, is_whole_object;
    History history;
    ARRAY(Operation) own; /* the history's operations on the culprit */
    Object object;
    Task task;
} Examination;

static bool is_whole(const LiveObject *object) { return !object->abridged.cut && !object->abridged.is_void; }

static bool add_whole(Examination *examination, const LiveObject *object) {
    const LiveOperations *lists[] = {&object->abridged.operations, &object->finished, &object->open};
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            if (!ARRAY_PUSH(examination->operations, lists[i]->items[j]))
                return false;
    return true;
}

static bool gather(Examination *examination) {
    const Follower *follower = examination->follower;
    const ObjectTable *table = &follower->table;
    const LiveObject *culprit = follower->culprit;
    bool ok = true,
         is_all_whole = follower->operations <= LONGEST_WHOLE && table->live.count == table->slots.count;
    for (size_t i = 0; is_all_whole && i < table->live.count; i++)
        is_all_whole = is_whole(live_object_at(table, i));
    examination->is_whole_history = is_all_whole;
    examination->is_whole_object = is_whole(culprit) && culprit->abridged.operations.count <= LONGEST_WHOLE;
    if (!examination->is_whole_object)
        return merge_live(&examination->operations, culprit->violation.items, culprit->violation.count);
    for (size_t i = 0; ok && i < table->live.count; i++)
        if (is_all_whole || live_object_at(table, i) == culprit)
            ok = add_whole(examination, live_object_at(table, i));
    sort_live(&examination->operations);
    return ok;
}

static bool make_task(Examination *examination, Arena *arena) {
    const LiveObject *culprit = examination->follower->culprit;
    Window *window = &examination->follower->workspace.window;
    if (!gather(examination) || !window_fill(window, NULL, &examination->operations, culprit->key) ||
        !window_as_history(window, arena, &examination->history))
        return false;
    Decision decision = culprit->result.decision;
    decision.time = TIME_NEVER;
    for (size_t i = 0; i < window->operations.count; i++) {
        Operation *operation = &window->operations.items[i];
        operation->key = examination->operations.items[i].is_opening ? culprit->key : operation->key;
        if (operation->key != culprit->key)
            continue;
        if (!ARRAY_PUSH(examination->own, *operation))
            return false;
        if (operation->completion != TIME_NEVER &&
            window_place(window, operation->completion).event == culprit->result.place.event)
            decision.time = operation->completion;
    }
    examination->object =
        (Object){examination->own.items, (uint32_t)examination->own.count, .key = culprit->key};
    examination->task = (Task){.objects = &examination->object, .object_count = 1, .decision = decision};
    return true;
}

/* The operations have their keys apart from their values by now. */
static Rechecker rechecker_for(Examination *examination) {
    Workspace *workspace = &examination->follower->workspace;
    Rechecker rechecker = {.solver = workspace->solver,
                           .rules = workspace->rules,
                           .values = workspace->summarizing.values,
                           .history = &examination->history,
                           .objects = &examination->object,
                           .object_count = 1,
                           .error = workspace->error};
    rechecker.rules.keys = examination->object.key == VALUE_ABSENT ? KEYS_NONE : KEYS_FIELD;
    return rechecker;
}

static bool explain(Examination *examination, Arena *arena, linsweep_finding *finding) {
    const Follower *follower = examination->follower;
    const Workspace *workspace = &follower->workspace;
    Rechecker rechecker = rechecker_for(examination);
    HintQuery query = {.rechecker = &rechecker,
                       .options = workspace->options,
                       .verdict = LINSWEEP_INVALID,
                       .keys = rechecker.rules.keys,
                       .is_only_task = follower->table.slots.count == 1,
                       .only_for_task = follower->meaning.keys != KEYS_NONE,
                       .skips_hints = !examination->is_whole_history || !workspace->options->hints};
    BriefExplanation brief = {0};
    explain_briefly(query, &examination->task, &brief);
    if (!examination->is_whole_object && workspace->options->hints) {
        text_add(&brief.hints,
                 "older operations were only kept as a summary; `linsweep explain` on the whole "
                 "history can say where a value came from");
        strings_end(&brief.hints);
    }
    bool ok = finding_set_sentence(finding, &brief.sentence, &examination->history, brief.time, arena) &&
              finding_set_hints(finding, &brief.hints, arena) &&
              finding_set_kind(finding, &brief.kind, arena);
    if (finding->sentence)
        finding->sentence_event = (int64_t)window_place(&workspace->window, brief.time).event;
    brief_explanation_free(&brief);
    return ok;
}

Confirmation examine_violation(Follower *follower, Arena *arena, linsweep_finding *finding) {
    Workspace *workspace = &follower->workspace;
    const Options *options = workspace->options;
    Examination examination = {.follower = follower};
    if ((options->sentences || options->verify) &&
        workspace_require(workspace, make_task(&examination, arena))) {
        solver_keep_to_host(workspace->solver, true);
        Rechecker rechecker = rechecker_for(&examination);
        if (options->verify)
            workspace->status = confirm_invalid(&rechecker, options->timeout, &examination.task);
        if (workspace->status == LINSWEEP_CANCELLED)
            workspace->status = LINSWEEP_OK; /* the verdict stands */
        if (options->sentences && workspace->status == LINSWEEP_OK)
            workspace_require(workspace, explain(&examination, arena, finding));
        solver_keep_to_host(workspace->solver, false);
    }
    task_free(&examination.task);
    ARRAY_FREE(examination.operations);
    ARRAY_FREE(examination.own);
    return examination.task.confirmation;
}
