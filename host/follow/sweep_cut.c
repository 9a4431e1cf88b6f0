#include "follow/sweep_cut.h"

#include "base/clock.h"

enum { MOST_SWEPT = 1 << 13, MOST_EXACT = 1 << 10, MOST_CONFIGURATIONS = 1 << 16, SWEEPS_IN_MEMORY = 8 };
#define SWEEP_SECONDS 0.1

typedef struct {
    Workspace *workspace;
    LiveOperations swept; /* the first of the operations, which it does not own */
    Cuts cuts;
} CutFinder;

static void find_cuts_before(CutFinder *finder, Value key, uint64_t event) {
    Workspace *workspace = finder->workspace;
    Window *window = &workspace->window;
    bool *reads = calloc(finder->swept.count + 1, sizeof *reads);
    if (workspace_require(workspace, reads && window_fill(window, NULL, &finder->swept, key))) {
        Time until = 0;
        while (until < window->places.count && window_place(window, until).event < event)
            until++;
        CutsQuery query = {until,
                           reads,
                           MOST_EXACT,
                           MOST_CONFIGURATIONS,
                           workspace->options->memory / SWEEPS_IN_MEMORY,
                           clock_seconds() + SWEEP_SECONDS};
        Task task = {.objects = &window->object, .object_count = 1, .may_go_on = true};
        workspace->status =
            solver_find_cuts(workspace->solver, &workspace->rules, workspace->summarizing.values, &task,
                             query, &finder->cuts, workspace->error);
    }
    free(reads);
}

/* An operation that may be on either side of a cut would count as crashed for ever, and so could excuse a
 * violation. The latest cut that has none but reads is taken; or NULL. */
static const Cut *choose_cut(const CutFinder *finder) {
    const Cut *best = NULL;
    for (const Cut *cut = finder->cuts.items; cut < finder->cuts.items + finder->cuts.count; cut++) {
        bool is_clean = window_place(&finder->workspace->window, cut->time).event > 0;
        for (size_t i = 0; is_clean && i < cut->unplaced.count; i++)
            is_clean =
                only_reads(&finder->workspace->rules, &finder->swept.items[cut->unplaced.items[i]].operation);
        if (is_clean && (!best || cut->time > best->time))
            best = cut;
    }
    return best;
}

static bool follows_cut(const CutFinder *finder, const Cut *cut, Word index) {
    const Operation *operation = &finder->workspace->window.object.operations[index];
    for (size_t i = 0; i < cut->unplaced.count; i++)
        if (cut->unplaced.items[i] == index)
            return false;
    return operation->call > cut->time ||
           (finder->cuts.placed_from.items[index] > cut->time &&
            (operation->outcome == OUTCOME_INFO || operation->completion > cut->time));
}

/* The operation that completes at the cut is dropped, so there is room for the one that stands for all. */
static uint64_t replace_start(CutFinder *finder, const Cut *cut, LiveOperations *operations) {
    Workspace *workspace = finder->workspace;
    Summarizing *work = &workspace->summarizing;
    EventPlace place = window_place(&workspace->window, cut->time);
    Resumption resumption = {.operations = &workspace->opening};
    workspace->opening.count = 0;
    LiveOperation *start =
        resume_with(work, &resumption, FUNCTION_START,
                    summary_checked(work, value_of_items(work->values, KIND_VECTOR, cut->states.items,
                                                         cut->states.count)));
    if (!start)
        return 0;
    start->call.line = start->completion.line = place.line;
    size_t kept = finder->swept.count;
    for (Word i = (Word)finder->swept.count; i-- > 0;)
        if (follows_cut(finder, cut, i))
            operations->items[--kept] = operations->items[i];
    operations->items[--kept] = *start;
    remove_live_range(operations, 0, kept);
    return place.event + 1;
}

uint64_t cut_by_sweeping(Workspace *workspace, LiveOperations *operations, Value key, uint64_t cut) {
    size_t count = MIN(count_called_before(operations, cut), (size_t)MOST_SWEPT);
    if (!count || workspace->rules.model->has_substeps)
        return 0;
    CutFinder finder = {workspace, {operations->items, count, count}, {0}};
    find_cuts_before(&finder, key,
                     count < operations->count ? MIN(cut, operations->items[count].call.event) : cut);
    const Cut *chosen = workspace->status == LINSWEEP_OK ? choose_cut(&finder) : NULL;
    uint64_t made = chosen ? replace_start(&finder, chosen, operations) : 0;
    cuts_free(&finder.cuts);
    return made;
}
