#include "follow/abridged.h"

#include "follow/sweep_cut.h"

static Value value_named(const Rules *rules, const Operation *operation) {
    return may_change_value(rules, operation) ? value_used_by(function_of(rules, operation), operation)
                                              : operation->input;
}

void abridged_add(Workspace *workspace, Abridged *abridged, const LiveOperations *finished) {
    size_t adopted = count_called_before(finished, abridged->cut);
    for (size_t i = 0; i < adopted; i++) {
        const Operation *operation = &finished->items[i].operation;
        abridged->is_void |= value_named(&workspace->rules, operation) != operation->input;
    }
    if (abridged->is_void)
        ARRAY_FREE(abridged->operations);
    else if (adopted < finished->count)
        workspace_require(workspace, merge_live(&abridged->operations, finished->items + adopted,
                                                finished->count - adopted));
}

/* Adds the open operations that were called from one event up to another. */
static bool add_open(const Rules *rules, LiveOperations *operations, const LiveOperations *open,
                     uint64_t from, uint64_t to) {
    for (size_t i = count_called_before(open, from); i < count_called_before(open, to); i++)
        if (!only_reads(rules, &open->items[i].operation) && !merge_live(operations, &open->items[i], 1))
            return false;
    return true;
}

void abridged_cut(Workspace *workspace, Abridged *abridged, const LiveOperations *open, Value key,
                  uint64_t cut) {
    const Summarizer *summarizer = workspace_summarizer(workspace);
    LiveOperations *operations = &abridged->operations;
    if (cut <= abridged->cut || abridged->is_void ||
        !workspace_require(workspace, add_open(&workspace->rules, operations, open, abridged->cut, cut)))
        return;
    uint64_t made = summarizer->abridge ? summarizer->abridge(&workspace->summarizing, operations, cut)
                                        : cut_by_sweeping(workspace, operations, key, cut);
    abridged->cut = MAX(abridged->cut, made);
    size_t count = count_called_before(operations, cut), kept = 0;
    for (size_t i = 0; i < count; i++) {
        LiveOperation live = operations->items[i];
        bool is_kept = !live.is_open || live.call.event < abridged->cut;
        live.is_open = false;
        if (is_kept)
            operations->items[kept++] = live;
    }
    remove_live_range(operations, kept, count);
    workspace_require(workspace, true);
}

/* Of any valid order, the part up to the last step of what completed before the event is an order of this. */
static void end_before(const Rules *rules, LiveOperations *operations, uint64_t event) {
    size_t count = count_called_before(operations, event);
    operations->count = 0;
    for (size_t i = 0; i < count; i++) {
        LiveOperation live = operations->items[i];
        if (live.completion.event >= event && has_failed(&live))
            continue;
        if (live.completion.event >= event && has_succeeded(&live))
            weaken_live(&live, value_named(rules, &live.operation));
        operations->items[operations->count++] = live;
    }
}

bool abridged_extract(Workspace *workspace, const Abridged *abridged, Extract extract) {
    const Summarizer *summarizer = workspace_summarizer(workspace);
    LiveOperations *list = &workspace->list;
    list->count = workspace->opening.count = 0;
    if (!workspace_require(workspace,
                           merge_live(list, abridged->operations.items, abridged->operations.count) &&
                               add_open(&workspace->rules, list, extract.open, abridged->cut, EVENT_NEVER)))
        return true;
    if (extract.until != EVENT_NEVER)
        end_before(&workspace->rules, list, extract.until);
    size_t earlier = count_called_before(list, extract.from),
           whole = count_called_before(list, abridged->cut);
    if (!summarizer->abridge || earlier - MIN(extract.reach, earlier) <= whole)
        return true;
    uint64_t cut = list->items[earlier - extract.reach - 1].call.event + 1;
    if (summarizer->drop_unseen)
        summarizer->drop_unseen(&workspace->summarizing, list, cut);
    summarizer->abridge(&workspace->summarizing, list, cut);
    return false;
}
