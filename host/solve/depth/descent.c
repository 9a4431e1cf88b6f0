/* This is Wing and Gong's search with Lowe's table of dead ends (Testing for Linearizability, 2017). It takes
 * the open operation that most likely came next, and backs up when none is possible.
 *
 * It leaves out moves by the sweep's rules, under the same switches. Each keeps some way to the end from any
 * position that has one, for the reason that its file in kernels/sweep/rules gives:
 *
 * - Eager reads. A step that only looks at the state is taken when it is possible, with none in its place.
 * - Twins. Of equal operations the one that is due first goes first, and a crashed one last. Program order
 *   tells completed operations apart, so under it only crashed ones are twins.
 * - Wanted, for crashed operations, and doom, where the model has those hooks. Where it has footprints,
 *   supplies.h sees further than doom.
 * - Dominance. A position is a dead end if it differs from one only in having spent more crashed operations.
 */
#include "solve/depth/descent.h"

#include <assert.h>

enum { WORK_PER_STEP = 2, WORK_PER_MOVE = 8, WORK_PER_ITEM = 4, WORDS_PER_WORK = 16 };

static const Action *action_of(const Descent *descent, Word item) {
    return &descent->position.items[item].entry->action;
}

/* ---- The rules ---- */

/* To look for twins pays only where moves have begun to fail. */
static bool yields_to_twin(Descent *descent, Word item) {
    const Position *position = &descent->position;
    const Node *nodes = position->nodes.items;
    const Action *action = action_of(descent, item);
    if (!dead_ends_may_include(&descent->dead_ends, position) || position->agenda->has_program_order ||
        action->traits & TRAIT_SUBSTEPS || tuned(descent->options, TUNE_NO_TWINS))
        return false;
    uint64_t own = pair_key(position->items[item].due, item);
    for (Word i = nodes[position->updates].next; i != position->updates; i = nodes[i].next, descent->work++)
        if (!memcmp(action_of(descent, i), action, sizeof *action) &&
            pair_key(position->items[i].due, i) < own)
            return true;
    return false;
}

/* Whether a hook holds of a step and some other open operation on its object that must take effect. */
static bool holds_of_another(Descent *descent, bool (*hook)(const HostStep *, const Action *),
                             const HostStep *step, Word item) {
    const Position *position = &descent->position;
    const Node *nodes = position->nodes.items;
    for (Word head = position->reads; head <= position->updates; head++)
        for (Word i = nodes[head].next; i != head; i = nodes[i].next, descent->work++) {
            const AgendaItem *other = &position->items[i];
            if (i != item && other->object == position->items[item].object && !item_is_optional(other) &&
                hook(step, &other->entry->action))
                return true;
        }
    return false;
}

/* The step has been taken, so the hooks are shown `saved`, the state and the progress from before it. */
static bool is_pruned(Descent *descent, Word item, const HostStep *taken, Word *saved) {
    const HostSteps *steps = descent->steps;
    bool may_doom = steps->dooms && !descent->has_supplies;
    bool must_serve = steps->serves && descent->position.nodes.items[item].crash_class != NONE;
    if (yields_to_twin(descent, item))
        return true;
    if (!(may_doom || must_serve) || tuned(descent->options, TUNE_NO_WANTED))
        return false;
    HostStep step = *taken;
    step.state = saved;
    step.progress = saved + position_state_words(&descent->position, item);
    return (may_doom && holds_of_another(descent, steps->dooms, &step, item)) ||
           (must_serve && !holds_of_another(descent, steps->serves, &step, item));
}

/* Notes a step in the supplies, unless it would leave a reader without its version. */
static bool spares_readers(Descent *descent, Word item) {
    const Position *position = &descent->position;
    Word reader = descent->has_supplies ? supplies_take(&descent->supplies, item) : NONE;
    if (reader == NONE)
        return true;
    supplies_undo(&descent->supplies, item);
    descent->foreseen = MAX(descent->foreseen, position->items[reader].due);
    if (position->done_count >= descent->done_when_blamed) {
        descent->blamed = reader;
        descent->done_when_blamed = position->done_count;
    }
    return false;
}

/* ---- Making moves ---- */

/* Takes the step if the model and the rules allow it. */
static bool try_step(Descent *descent, Word item, const HostStep *step, bool is_forced) {
    Position *position = &descent->position;
    Word *saved = position_save(position, item, step);
    descent->lacks_memory |= !saved;
    if (!saved)
        return false;
    descent->work += WORK_PER_STEP + position_state_words(position, item) / WORDS_PER_WORK;
    StepResult result = descent->steps->take(step);
    if (result == STEP_REFUSED || (!is_forced && is_pruned(descent, item, step, saved)) ||
        !spares_readers(descent, item)) {
        position_restore(position, item, step);
        return false;
    }
    position_commit(position, item, step, result, is_forced);
    descent->work += WORK_PER_MOVE;
    return true;
}

/* A read that opens meanwhile joins the end of the list, so one pass takes all that are possible. */
static void take_eager_reads(Descent *descent) {
    Position *position = &descent->position;
    const Node *nodes = position->nodes.items;
    for (Word last = position->reads, item; (item = nodes[last].next) != position->reads;) {
        HostStep step = position_step(position, item);
        descent->work += WORK_PER_STEP;
        if (descent->steps->take(&step) == STEP_REFUSED || !spares_readers(descent, item)) {
            last = item;
        } else if (!position_commit_read(position, item)) {
            descent->lacks_memory = true;
            return;
        }
    }
}

/* Glances change nothing that others see, so one pass takes all that are possible. */
static void take_glances(Descent *descent) {
    const Position *position = &descent->position;
    const Node *nodes = position->nodes.items;
    for (Word last = position->updates, item; (item = nodes[last].next) != position->updates;
         descent->work++) {
        HostStep step = position_step(position, item);
        if (!descent->steps->glances(&step) || !try_step(descent, item, &step, true))
            last = item;
    }
}

/* A glance that ends its operation may open others. */
static void take_eager_steps(Descent *descent) {
    const Position *position = &descent->position;
    for (Word called = NONE; position->unfinished == NONE && called != position->called;) {
        take_eager_reads(descent);
        called = position->called;
        if (descent->has_glances)
            take_glances(descent);
    }
}

/* Tries the item's choices from the candidate's on. */
static bool try_choices(Descent *descent, Word item) {
    const Position *position = &descent->position;
    HostStep step = position_step(position, item);
    step.choice = descent->next.choice;
    descent->next.choice = 0;
    if (descent->has_glances && descent->steps->glances(&step))
        return false; /* it has been refused already */
    if (item_is_optional(&position->items[item]) && position->optional_run >= descent->longest_run) {
        descent->was_cut = true;
        return false;
    }
    for (Word choices = descent->steps->choices ? descent->steps->choices(&step) : 1; step.choice < choices;
         step.choice++)
        if (try_step(descent, item, &step, false))
            return true;
    return false;
}

/* Makes the first move that is possible, from the next candidate on. */
static bool make_move(Descent *descent) {
    const Position *position = &descent->position;
    Candidate *next = &descent->next;
    if (position->unfinished != NONE)
        return try_choices(descent, position->unfinished);
    for (; next->item != position->updates; next->item = position->nodes.items[next->item].next)
        if (try_choices(descent, next->item))
            return true;
    descent->work += position->classes.count / WORDS_PER_WORK;
    for (; next->crash_class < position->classes.count; next->crash_class++) {
        const ItemClass *class = &position->classes.items[next->crash_class];
        if (class->spent < class->joined && class->due >= position->deadline &&
            try_choices(descent, position->members.items[class->first + class->spent]))
            return true;
    }
    return false;
}

/* Takes what is forced in a position that has just been reached. */
static void arrive(Descent *descent) {
    const Position *position = &descent->position;
    take_eager_steps(descent);
    descent->next = (Candidate){.item = position->nodes.items[position->updates].next};
    descent->reached = MAX(descent->reached, position->deadline);
    descent->most_done = MAX(descent->most_done, position->done_count);
}

/* Undoes the last move that was chosen, and makes the one after it the candidate. False if there is none. */
static bool back_up(Descent *descent) {
    Position *position = &descent->position;
    while (position->moves.count) {
        Move move = position_undo(position);
        if (descent->has_supplies)
            supplies_undo(&descent->supplies, move.item);
        if (move.is_forced)
            continue;
        Word crash_class = position->nodes.items[move.item].crash_class;
        descent->next = crash_class == NONE ? (Candidate){move.item, 0, move.choice + 1}
                                            : (Candidate){position->updates, crash_class, move.choice + 1};
        return true;
    }
    return false;
}

/* False once every move from the start has failed. */
static bool advance(Descent *descent) {
    Position *position = &descent->position;
    if (!make_move(descent)) {
        descent->lacks_memory |= !dead_ends_add(&descent->dead_ends, position);
        return back_up(descent);
    }
    arrive(descent);
    bool by_dominance = !tuned(descent->options, TUNE_NO_DOMINANCE);
    return !dead_ends_include(&descent->dead_ends, position, by_dominance) || back_up(descent);
}

/* ---- The descent ---- */

void descent_start(Descent *descent, const Agenda *agenda, const Options *options, DescentLimits limits) {
    descent->steps = descent->given_steps ? descent->given_steps : agenda->objects->kernels->steps;
    descent->options = options;
    descent->longest_run = limits.longest_run;
    descent->has_supplies = agenda->objects->footprint_of && !tuned(options, TUNE_NO_LOOKAHEAD);
    /* A substep that only looks may not begin an atomic operation, which would keep all others waiting. */
    descent->has_glances =
        descent->steps->glances && !agenda->objects->atomic && !tuned(options, TUNE_NO_EAGER);
    assert(!descent->has_glances || !agenda->has_program_order);
    descent->was_cut = descent->has_failed = false;
    descent->reached = descent->foreseen = descent->most_done = descent->done_when_blamed = 0;
    descent->blamed = NONE;
    descent->work = WORK_PER_ITEM * agenda->items.count;
    dead_ends_clear(&descent->dead_ends);
    descent->lacks_memory =
        !position_start(&descent->position, agenda, !tuned(options, TUNE_NO_EAGER)) ||
        (descent->has_supplies && !supplies_start(&descent->supplies, &descent->position, limits.horizon));
    if (!descent->lacks_memory)
        arrive(descent);
}

uint64_t descent_go_on(Descent *descent, uint64_t allowance) {
    while (descent_is_under_way(descent) && descent->work + descent->dead_ends.work < allowance)
        descent->has_failed = !advance(descent);
    uint64_t work = descent->work + descent->dead_ends.work;
    descent->work = descent->dead_ends.work = 0;
    return work;
}

void descent_free(Descent *descent) {
    position_free(&descent->position);
    supplies_free(&descent->supplies);
    dead_ends_free(&descent->dead_ends);
}
