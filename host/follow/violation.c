/* A short history is still whole, and is explained just as `check` would. Otherwise the operations that
 * showed the violation are explained. Their start is a summary, so no hint is tried, and a value that was
 * written before them seems to come from nowhere. In that case all that is kept of the object is explained.
 */
#include "follow/violation.h"

#include "explain/confirm.h"
#include "explain/finding.h"
#include "explain/sentence.h"

#include <string.h>

enum {
    LONGEST_WHOLE = 1 << 14,
    LONGEST_KEPT = 1 << 19
}; /* operations, beyond which explaining is too slow */
#define RECHECK_SECONDS 0.2

typedef enum { SCOPE_VIOLATION, SCOPE_OBJECT, SCOPE_HISTORY } Scope;

/* Start with the first two fields set, and the rest zeroed. */
typedef struct {
    Follower *follower;
    Scope scope;
    LiveOperations operations;
    Window window;
    History history;
    ARRAY(Operation) own; /* the history's operations on the culprit */
    Object object;
    Task task;
    BriefExplanation brief;
} Examination;

static void examination_free(Examination *examination) {
    ARRAY_FREE(examination->operations);
    window_free(&examination->window);
    ARRAY_FREE(examination->own);
    task_free(&examination->task);
    brief_explanation_free(&examination->brief);
}

static bool is_whole(const LiveObject *object) { return !object->abridged.cut; }

static Scope first_scope(const Follower *follower) {
    const ObjectTable *table = &follower->table;
    bool is_all_whole = follower->operations <= LONGEST_WHOLE && table->live.count == table->slots.count;
    for (size_t i = 0; is_all_whole && i < table->live.count; i++)
        is_all_whole = is_whole(live_object_at(table, i));
    if (is_all_whole)
        return SCOPE_HISTORY;
    const LiveObject *culprit = follower->culprit;
    return is_whole(culprit) && culprit->abridged.operations.count <= LONGEST_WHOLE ? SCOPE_OBJECT
                                                                                    : SCOPE_VIOLATION;
}

/* An open operation that was called before the cut is in the abridged history already. */
static bool add_kept(LiveOperations *operations, const LiveObject *object) {
    size_t adopted = count_called_before(&object->open, object->abridged.cut),
           open = object->open.count - adopted;
    return merge_live(operations, object->abridged.operations.items, object->abridged.operations.count) &&
           (!open || merge_live(operations, object->open.items + adopted, open));
}

static bool gather(Examination *examination) {
    const Follower *follower = examination->follower;
    const LiveObject *culprit = follower->culprit;
    if (examination->scope == SCOPE_VIOLATION)
        return merge_live(&examination->operations, culprit->violation.items, culprit->violation.count);
    bool ok = add_kept(&examination->operations, culprit);
    for (size_t i = 0; ok && examination->scope == SCOPE_HISTORY && i < follower->table.live.count; i++)
        ok = live_object_at(&follower->table, i) == culprit ||
             add_kept(&examination->operations, live_object_at(&follower->table, i));
    return ok;
}

static bool make_task(Examination *examination, Arena *arena) {
    const LiveObject *culprit = examination->follower->culprit;
    Window *window = &examination->window;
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

/* ---- Words ---- */

static bool has_summary(const Examination *examination) {
    return examination->scope == SCOPE_VIOLATION || !is_whole(examination->follower->culprit);
}

/* The kind tells whether a summary may have misled it, so it is found even if it is not asked for. */
static void explain(Examination *examination) {
    const Follower *follower = examination->follower;
    Options options = *follower->workspace.options;
    options.kinds |= has_summary(examination);
    Rechecker rechecker = rechecker_for(examination);
    HintQuery query = {.rechecker = &rechecker,
                       .options = &options,
                       .verdict = LINSWEEP_INVALID,
                       .keys = rechecker.rules.keys,
                       .is_only_task = follower->table.slots.count == 1,
                       .only_for_task = follower->meaning.keys != KEYS_NONE,
                       .skips_hints = examination->scope != SCOPE_HISTORY || !options.hints};
    explain_briefly(query, &examination->task, &examination->brief);
}

static bool may_have_missed_write(const Examination *examination) {
    return has_summary(examination) &&
           strcmp(text_string(&examination->brief.kind.name), "never-written") == 0;
}

static void admit_summary(Examination *examination) {
    BriefExplanation *brief = &examination->brief;
    if (brief->sentence.length)
        text_add(&brief->sentence,
                 "; older operations, which may have written that, were kept only as a summary");
    text_clear(&brief->kind.name);
    text_add(&brief->kind.name, "unexplained");
}

static bool fill_finding(Examination *examination, Arena *arena, linsweep_finding *finding) {
    const BriefExplanation *brief = &examination->brief;
    if (may_have_missed_write(examination))
        admit_summary(examination);
    bool ok =
        finding_set_sentence(finding, &brief->sentence, &examination->history, brief->time, arena) &&
        finding_set_hints(finding, &brief->hints, arena) &&
        (!examination->follower->workspace.options->kinds || finding_set_kind(finding, &brief->kind, arena));
    if (finding->sentence)
        finding->sentence_event = (int64_t)window_place(&examination->window, brief->time).event;
    return ok;
}

/* What is kept has a summary of its own, which need not fail just because a later one does. */
static bool fails_too(Examination *examination) {
    Rechecker rechecker = rechecker_for(examination);
    rechecker_allow(&rechecker, RECHECK_SECONDS);
    rechecker_solve(&rechecker, &examination->task, 1, 1, false);
    return examination->task.decision.verdict == LINSWEEP_INVALID;
}

static bool put_into_words(Examination *first, Arena *arena, linsweep_finding *finding) {
    explain(first);
    Examination longer = {first->follower, .scope = SCOPE_OBJECT};
    if (may_have_missed_write(first) && first->scope == SCOPE_VIOLATION &&
        first->follower->culprit->abridged.operations.count <= LONGEST_KEPT && make_task(&longer, arena) &&
        fails_too(&longer))
        explain(&longer);
    bool is_better = longer.brief.sentence.length && !longer.brief.hints.length;
    bool ok = fill_finding(is_better ? &longer : first, arena, finding);
    examination_free(&longer);
    return ok;
}

Confirmation examine_violation(Follower *follower, Arena *arena, linsweep_finding *finding) {
    Workspace *workspace = &follower->workspace;
    const Options *options = workspace->options;
    Examination examination = {follower, .scope = first_scope(follower)};
    if ((options->sentences || options->verify) &&
        workspace_require(workspace, make_task(&examination, arena))) {
        solver_keep_to_host(workspace->solver, true);
        Rechecker rechecker = rechecker_for(&examination);
        if (options->verify)
            workspace->status = confirm_invalid(&rechecker, options->timeout, &examination.task);
        if (workspace->status == LINSWEEP_CANCELLED)
            workspace->status = LINSWEEP_OK; /* the verdict stands */
        if (options->sentences && workspace->status == LINSWEEP_OK)
            workspace_require(workspace, put_into_words(&examination, arena, finding));
        solver_keep_to_host(workspace->solver, false);
    }
    Confirmation confirmation = examination.task.confirmation;
    examination_free(&examination);
    return confirmation;
}
