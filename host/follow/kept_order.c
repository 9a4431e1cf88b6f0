#include "follow/kept_order.h"

#include <assert.h>
#include <string.h>

/* An open operation nearly always finishes soon, and then its step would have to be taken back. So it is
 * fixed only once this many strides of other steps follow it. */
enum { STRIDES_BEHIND_OPEN = 16 };
enum { LAG_DECAY = 8 }; /* each time that steps are fixed, a lag that has grown loses one part in so many */

void kept_order_begin(Workspace *workspace, KeptOrder *order) {
    const Summarizer *summarizer = workspace_summarizer(workspace);
    order->lag = workspace->limits.lag;
    if (summarizer->begin)
        summarizer->begin(&workspace->summarizing, &order->base);
    workspace_require(workspace, state_copy(&order->current, &order->base));
}

void kept_order_free(KeptOrder *order) {
    state_free(&order->base);
    state_free(&order->current);
    ARRAY_FREE(order->steps);
    ARRAY_FREE(order->unplaced);
    ARRAY_FREE(order->spare);
    ARRAY_FREE(order->placed_open);
}

uint64_t kept_order_bytes(const KeptOrder *order) {
    size_t cells = order->base.cells.capacity + order->current.cells.capacity;
    size_t names = order->base.names.cells.count + order->current.names.cells.count;
    return cells * sizeof(StateCell) + names * sizeof(uint64_t) + order->steps.capacity * sizeof(TakenStep) +
           (order->unplaced.capacity + order->spare.capacity) * sizeof(LiveOperation);
}

static void advance(Workspace *workspace, ObjectState *state, const TakenStep *steps, size_t count) {
    const Summarizer *summarizer = workspace_summarizer(workspace);
    if (!count)
        return;
    assert(steps[count - 1].is_boundary);
    StateCell *cell;
    if (summarizer->advance)
        summarizer->advance(&workspace->summarizing, state, steps, count);
    else if (summarizer->read_state && (cell = summary_cell(&workspace->summarizing, state, VALUE_NIL)))
        cell->value = steps[count - 1].state;
    workspace_require(workspace, true);
}

static size_t boundary_by(const KeptOrder *order, size_t count) {
    while (count && !order->steps.items[count - 1].is_boundary)
        count--;
    return count;
}

/* ---- Open operations that have a fixed step ---- */

static size_t find_placed_open(const KeptOrder *order, const LiveOperation *live) {
    size_t place = 0;
    while (place < order->placed_open.count && order->placed_open.items[place] != live->call.event)
        place++;
    return place;
}

static bool is_placed_open(const KeptOrder *order, const LiveOperation *live) {
    return find_placed_open(order, live) < order->placed_open.count;
}

/* False if it was not one. */
static bool remove_placed_open(KeptOrder *order, const LiveOperation *live) {
    size_t place = find_placed_open(order, live);
    if (place == order->placed_open.count)
        return false;
    order->placed_open.items[place] = order->placed_open.items[--order->placed_open.count];
    return true;
}

/* ---- Taking back and forgetting ---- */

bool kept_order_take_back(Workspace *workspace, KeptOrder *order, size_t count) {
    if (!order->steps.count || !workspace_require(workspace, true))
        return false;
    size_t kept = boundary_by(order, order->steps.count - MIN(count, order->steps.count));
    LiveOperations taken = {0};
    bool ok = true;
    for (size_t i = kept; ok && i < order->steps.count; i++) {
        LiveOperation live = order->steps.items[i].live;
        if (order->steps.items[i].substep || (live.is_open && remove_placed_open(order, &live)))
            continue;
        live.is_open = false;
        ok = ARRAY_PUSH(taken, live);
    }
    sort_live(&taken);
    order->steps.count = kept;
    if (workspace_require(workspace, ok && merge_live(&order->unplaced, taken.items, taken.count) &&
                                         state_copy(&order->current, &order->base)))
        advance(workspace, &order->current, order->steps.items, kept);
    ARRAY_FREE(taken);
    return true;
}

static bool is_over_before(const LiveOperation *live, uint64_t event) {
    return (has_crashed(live) ? live->call : live->completion).event < event;
}

void kept_order_forget(Workspace *workspace, KeptOrder *order, uint64_t event, size_t margin) {
    size_t count = 0;
    while (count < order->steps.count && is_over_before(&order->steps.items[count].live, event))
        count++;
    count = boundary_by(order, count - MIN(margin, count));
    if (!count)
        return;
    advance(workspace, &order->base, order->steps.items, count);
    order->steps.count -= count;
    memmove(order->steps.items, order->steps.items + count, order->steps.count * sizeof(TakenStep));
    workspace_require(workspace, state_compact(&order->base) && state_compact(&order->current));
}

uint64_t kept_order_first_call(const KeptOrder *order) {
    uint64_t first = EVENT_NEVER;
    for (size_t i = 0; i < order->steps.count; i++)
        if (!has_crashed(&order->steps.items[i].live))
            first = MIN(first, order->steps.items[i].live.call.event);
    for (size_t i = 0; i < order->unplaced.count; i++)
        if (has_succeeded(&order->unplaced.items[i]))
            return MIN(first, order->unplaced.items[i].call.event);
    return first;
}

/* ---- Adding ---- */

/* An operation was placed as if it had crashed, and now it has completed. False if that step is forgotten. */
static bool unplace(Workspace *workspace, KeptOrder *order, const LiveOperation *live) {
    for (size_t i = order->steps.count; i-- > 0;)
        if (order->steps.items[i].live.call.event == live->call.event && !order->steps.items[i].substep)
            return kept_order_take_back(workspace, order, order->steps.count - i);
    return false;
}

static bool constrains(const Rules *rules, const LiveOperation *live) {
    return has_failed(live) ? rules->observe_failed_cas
                            : !has_crashed(live) || !only_reads(rules, &live->operation);
}

bool kept_order_add(Workspace *workspace, KeptOrder *order, const LiveOperations *finished) {
    LiveOperations *added = &workspace->list;
    added->count = 0;
    if (!workspace_require(workspace, ARRAY_RESERVE(*added, finished->count)))
        return true;
    for (size_t i = 0; i < finished->count; i++) {
        const LiveOperation *live = &finished->items[i];
        if (has_crashed(live) && remove_placed_open(order, live))
            continue;
        if (is_placed_open(order, live) && !unplace(workspace, order, live))
            return false;
        if (constrains(&workspace->rules, live))
            added->items[added->count++] = *live;
    }
    workspace_require(workspace, merge_live(&order->unplaced, added->items, added->count));
    return true;
}

/* ---- Fixing the start of a witness ---- */

/* The witness is of the workspace's opening and list. Only its steps of the list count. */
typedef struct {
    Workspace *workspace;
    KeptOrder *order;
    Words last_step; /* by operation of the list: an index in the witness, or NONE */
    Words taken;     /* the same: how many of its steps are fixed */
    Value state;     /* as the model reads it */
} Fixer;

/* NONE for a step of the opening. */
static uint32_t operation_at(const Fixer *fixer, size_t step) {
    const Workspace *workspace = fixer->workspace;
    uint32_t index = workspace->task.witness.items[step].operation;
    return index < workspace->opening.count ? NONE : index - (uint32_t)workspace->opening.count;
}

/* Adds the witness's steps up to its last boundary that leaves the lag, and returns how many of the witness
 * that is. A crashed step is no boundary, since it is there for the sake of a later one. */
static size_t add_steps(Fixer *fixer, size_t lag) {
    const Workspace *workspace = fixer->workspace;
    KeptOrder *order = fixer->order;
    size_t count = workspace->task.witness.count, fixed = 0, kept = order->steps.count, busy_until = 0;
    for (size_t i = 0; i + lag < count; i++) {
        uint32_t index = operation_at(fixer, i);
        if (index == NONE)
            continue;
        const LiveOperation *live = &workspace->list.items[index];
        if (live->is_open && count - i <= STRIDES_BEHIND_OPEN * workspace->limits.stride)
            break;
        busy_until = MAX(busy_until, fixer->last_step.items[index]);
        bool is_boundary = busy_until == i && !has_crashed(live);
        order->steps.items[order->steps.count++] =
            (TakenStep){*live, fixer->taken.items[index]++, VALUE_NIL, fixer->last_step.items[index] == i,
                        is_boundary && !workspace_summarizer(workspace)->read_state};
        if (is_boundary) {
            fixed = i + 1;
            kept = order->steps.count;
        }
    }
    order->steps.count = kept;
    return fixed;
}

static void note_state(void *context, const Problem *problem, const Word *state) {
    Fixer *fixer = context;
    Workspace *workspace = fixer->workspace;
    fixer->state = workspace_summarizer(workspace)->read_state(&workspace->summarizing, problem,
                                                               &workspace->window.object, state);
}

/* For a model whose states come from a replay. Only the step after which one is read is a boundary. */
static bool read_last_state(Fixer *fixer, const Rules *rules, size_t fixed) {
    Workspace *workspace = fixer->workspace;
    workspace->status = solver_visit_state(workspace->solver, rules, &workspace->task, fixed - 1,
                                           (StateVisitor){note_state, fixer}, workspace->error);
    TakenStep *last = &fixer->order->steps.items[fixer->order->steps.count - 1];
    last->state = fixer->state;
    last->is_boundary = true;
    return workspace_require(workspace, fixer->state != VALUE_ABSENT);
}

/* Sorts the list's operations again, now that so many steps of the witness are fixed. */
static bool keep_unplaced(Fixer *fixer, size_t fixed, bool uses_spare) {
    const Workspace *workspace = fixer->workspace;
    const LiveOperations *list = &workspace->list;
    KeptOrder *order = fixer->order;
    LiveOperations old = {0};
    order->unplaced.count = 0;
    order->spare.count = uses_spare ? 0 : order->spare.count;
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        const LiveOperation *live = &list->items[i];
        Word last_step = fixer->last_step.items[i];
        bool is_old = i + order->lag + workspace->limits.stride < list->count;
        if (last_step < fixed || live->is_open)
            ok = !live->is_open || last_step >= fixed || ARRAY_PUSH(order->placed_open, live->call.event);
        else if (last_step == NONE && has_crashed(live) && is_old)
            ok = ARRAY_PUSH(old, *live);
        else if (last_step != NONE || !has_failed(live))
            ok = ARRAY_PUSH(order->unplaced, *live);
    }
    ok = ok && merge_live(&order->spare, old.items, old.count);
    ARRAY_FREE(old);
    return ok;
}

static void fix_steps(Workspace *workspace, KeptOrder *order, const Rules *rules, Extension extension) {
    Fixer fixer = {workspace, order, .state = VALUE_ABSENT};
    size_t count = workspace->task.witness.count, before = order->steps.count;
    if (workspace_require(workspace, words_fill(&fixer.last_step, workspace->list.count, NONE) &&
                                         words_fill(&fixer.taken, workspace->list.count, 0) &&
                                         ARRAY_RESERVE(order->steps, before + count))) {
        for (Word i = 0; i < count; i++)
            if (operation_at(&fixer, i) != NONE)
                fixer.last_step.items[operation_at(&fixer, i)] = i;
        size_t fixed = add_steps(&fixer, extension.fixing == FIX_ALL ? 0 : order->lag);
        if (fixed && workspace_summarizer(workspace)->read_state && !read_last_state(&fixer, rules, fixed))
            order->steps.count = before;
        else if (workspace_require(workspace, keep_unplaced(&fixer, fixed, extension.uses_spare)) && fixed)
            advance(workspace, &order->current, order->steps.items + before, order->steps.count - before);
    }
    order->lag = MAX(order->lag - (order->lag + LAG_DECAY - 1) / LAG_DECAY, workspace->limits.lag);
    ARRAY_FREE(fixer.last_step);
    ARRAY_FREE(fixer.taken);
}

/* ---- Extending ---- */

static bool list_operations(Workspace *workspace, const KeptOrder *order, Extension extension) {
    LiveOperations *list = &workspace->list;
    list->count = 0;
    bool ok = merge_live(list, order->unplaced.items, order->unplaced.count) &&
              (!extension.uses_spare || merge_live(list, order->spare.items, order->spare.count));
    for (size_t i = 0; ok && i < extension.open->count; i++) {
        const LiveOperation *live = &extension.open->items[i];
        ok = is_placed_open(order, live) || !constrains(extension.rules, live) || merge_live(list, live, 1);
    }
    return workspace_require(workspace, ok);
}

CheckResult kept_order_extend(Workspace *workspace, KeptOrder *order, Extension extension) {
    const Summarizer *summarizer = workspace_summarizer(workspace);
    Rules rules = *extension.rules;
    Resumption resumption = {rules.initial, &workspace->opening};
    workspace->opening.count = 0;
    if (list_operations(workspace, order, extension) && summarizer->resume)
        summarizer->resume(&workspace->summarizing, &order->current, &workspace->list, &resumption);
    rules.initial = resumption.initial;
    bool fixes =
        extension.fixing != FIX_IF_MANY || order->unplaced.count >= order->lag + workspace->limits.stride;
    bool verifies = workspace->options->verify;
    CheckResult result = workspace_solve(
        workspace, &rules, extension.key,
        (Request){extension.seconds, .witness = fixes || verifies, .skips_replay = !verifies});
    if (result.verdict == LINSWEEP_VALID && fixes)
        fix_steps(workspace, order, &rules, extension);
    return result;
}
