/* This is Wing and Gong's search with Lowe's table of dead ends (Testing for Linearizability, 2017). It takes
 * the open operation that most likely came next, and backs up when none is possible.
 *
 * It leaves out moves by the sweep's rules, under the same switches. Each keeps some way to the end from any
 * position that has one, for the reason that its file in kernels/sweep/rules gives:
 *
 * - Eager reads. A step that only looks at the state is taken when it is possible, with none in its place.
 * - Twins. Of equal operations the one that is due first goes first, and a crashed one last. Program order
 *   tells completed operations apart, so under it only crashed ones are twins.
 * - Wanted, for crashed operations, and doom, where the model has those hooks.
 * - Dominance. A position is a dead end if it differs from one only in having spent more crashed operations.
 *
 * At a dead end, every combination of crashed operations would be tried before an earlier mistake is undone.
 * So a pass allows only so many of them in a row. If that has left out a move, the pass proves nothing by
 * failing, and once it has failed or been stuck for long, the search starts again and allows twice as many.
 */
#include "solve/depth/search.h"

enum { WORK_PER_STEP = 2, WORK_PER_MOVE = 6, WORDS_PER_WORK = 16 };
enum { FIRST_PATIENCE = 1 << 20, PATIENCE_GROWTH = 4 }; /* work without getting further */
enum { TABLES_IN_CAP = 16 };                            /* the part of --memory for one's dead ends */
enum { WORK_BETWEEN_WEIGHINGS = 1 << 12, UNDECLARED_BYTES = 1 << 16 }; /* of the memory that it holds */

static const Action *action_of(const DepthSearch *search, Word item) {
    return &search->position.items[item].entry->action;
}

/* ---- The rules ---- */

static bool yields_to_twin(DepthSearch *search, Word item) {
    const Position *position = &search->position;
    const Node *nodes = position->nodes.items;
    const Action *action = action_of(search, item);
    if (position->agenda->has_program_order || action->traits & TRAIT_SUBSTEPS ||
        tuned(search->options, TUNE_NO_TWINS))
        return false;
    uint64_t own = pair_key(position->items[item].due, item);
    for (Word i = nodes[position->updates].next; i != position->updates; i = nodes[i].next, search->work++)
        if (pair_key(position->items[i].due, i) < own &&
            !memcmp(action_of(search, i), action, sizeof *action))
            return true;
    return false;
}

/* Whether a hook holds of a step and some other open operation on its object that must take effect. */
static bool holds_of_another(DepthSearch *search, bool (*hook)(const HostStep *, const Action *),
                             const HostStep *step, Word item) {
    const Position *position = &search->position;
    const Node *nodes = position->nodes.items;
    for (Word head = position->reads; head <= position->updates; head++)
        for (Word i = nodes[head].next; i != head; i = nodes[i].next, search->work++) {
            const AgendaItem *other = &position->items[i];
            if (i != item && other->object == position->items[item].object && !item_is_optional(other) &&
                hook(step, &other->entry->action))
                return true;
        }
    return false;
}

/* `step` has the state from before it. */
static bool is_pruned(DepthSearch *search, Word item, const HostStep *step) {
    const HostSteps *steps = search->steps;
    if (yields_to_twin(search, item))
        return true;
    if (tuned(search->options, TUNE_NO_WANTED))
        return false;
    bool is_crashed = search->position.nodes.items[item].crash_class != NONE;
    return (steps->dooms && holds_of_another(search, steps->dooms, step, item)) ||
           (steps->serves && is_crashed && !holds_of_another(search, steps->serves, step, item));
}

/* A substep that only looks may not begin an atomic operation, which would keep all others waiting. */
static bool glances_eagerly(const DepthSearch *search, const HostStep *step) {
    const Position *position = &search->position;
    return search->steps->glances && position->has_eager_reads && !position->is_atomic &&
           search->steps->glances(step);
}

/* ---- Making moves ---- */

/* Takes the step if the model and the rules allow it. */
static bool try_step(DepthSearch *search, Word item, const HostStep *step, bool is_forced) {
    Position *position = &search->position;
    HostStep before = *step;
    before.state = position_save(position, item, step);
    search->lacks_memory |= !before.state;
    if (!before.state)
        return false;
    before.progress = before.state + position_state_words(position, item);
    search->work += WORK_PER_STEP + position_state_words(position, item) / WORDS_PER_WORK;
    StepResult result = search->steps->take(step);
    if (result == STEP_REFUSED || (!is_forced && is_pruned(search, item, &before))) {
        position_restore(position, item, step);
        return false;
    }
    position_commit(position, item, step, result, is_forced);
    search->work += WORK_PER_MOVE;
    return true;
}

/* A read that opens meanwhile joins the end of the list, so one pass takes all that are possible. */
static void take_eager_reads(DepthSearch *search) {
    Position *position = &search->position;
    const Node *nodes = position->nodes.items;
    for (Word last = position->reads, item; (item = nodes[last].next) != position->reads;) {
        HostStep step = position_step(position, item);
        search->work += WORK_PER_STEP;
        if (search->steps->take(&step) == STEP_REFUSED) {
            last = item;
        } else if (!position_commit_read(position, item)) {
            search->lacks_memory = true;
            return;
        }
    }
}

static bool take_a_glance(DepthSearch *search) {
    const Position *position = &search->position;
    const Node *nodes = position->nodes.items;
    for (Word i = nodes[position->updates].next; i != position->updates; i = nodes[i].next, search->work++) {
        HostStep step = position_step(position, i);
        if (glances_eagerly(search, &step) && try_step(search, i, &step, true))
            return true;
    }
    return false;
}

static void take_eager_steps(DepthSearch *search) {
    const Position *position = &search->position;
    bool has_glances = search->steps->glances && !position->is_atomic;
    if (position->unfinished != NONE)
        return;
    do
        take_eager_reads(search);
    while (has_glances && take_a_glance(search));
}

/* Tries the item's choices from the candidate's on. */
static bool try_choices(DepthSearch *search, Word item) {
    const Position *position = &search->position;
    HostStep step = position_step(position, item);
    step.choice = search->next.choice;
    search->next.choice = 0;
    if (glances_eagerly(search, &step))
        return false; /* it has been refused already */
    if (item_is_optional(&position->items[item]) && position->optional_run >= search->longest_run) {
        search->was_cut = true;
        return false;
    }
    for (Word choices = search->steps->choices ? search->steps->choices(&step) : 1; step.choice < choices;
         step.choice++)
        if (try_step(search, item, &step, false))
            return true;
    return false;
}

/* Makes the first move that is possible, from the next candidate on. */
static bool make_move(DepthSearch *search) {
    const Position *position = &search->position;
    Candidate *next = &search->next;
    if (position->unfinished != NONE)
        return try_choices(search, position->unfinished);
    for (; next->item != position->updates; next->item = position->nodes.items[next->item].next)
        if (try_choices(search, next->item))
            return true;
    search->work += position->classes.count / WORDS_PER_WORK;
    for (; next->crash_class < position->classes.count; next->crash_class++) {
        const ItemClass *class = &position->classes.items[next->crash_class];
        if (class->spent < class->joined && class->due >= position->deadline &&
            try_choices(search, position->members.items[class->first + class->spent]))
            return true;
    }
    return false;
}

/* Takes what is forced in a position that has just been reached. */
static void arrive(DepthSearch *search) {
    const Position *position = &search->position;
    take_eager_steps(search);
    search->next = (Candidate){.item = position->nodes.items[position->updates].next};
    search->reached = MAX(search->reached, position->deadline);
    if (position->done_count > search->most_done) {
        search->most_done = position->done_count;
        search->work_when_deeper = search->all_work;
    }
}

/* Undoes the last move that was chosen, and makes the one after it the candidate. False if there is none. */
static bool back_up(DepthSearch *search) {
    Position *position = &search->position;
    while (position->moves.count) {
        Move move = position_undo(position);
        if (move.is_forced)
            continue;
        Word crash_class = position->nodes.items[move.item].crash_class;
        search->next = crash_class == NONE ? (Candidate){move.item, 0, move.choice + 1}
                                           : (Candidate){position->updates, crash_class, move.choice + 1};
        return true;
    }
    return false;
}

/* False once every move from the start has failed. */
static bool advance(DepthSearch *search) {
    Position *position = &search->position;
    if (!make_move(search)) {
        search->lacks_memory |= !dead_ends_add(&search->dead_ends, position);
        return back_up(search);
    }
    arrive(search);
    bool by_dominance = !tuned(search->options, TUNE_NO_DOMINANCE);
    return !dead_ends_include(&search->dead_ends, position, by_dominance) || back_up(search);
}

/* ---- Passes and turns ---- */

static void start_pass(DepthSearch *search, const Agenda *agenda) {
    dead_ends_clear(&search->dead_ends);
    search->was_cut = false;
    search->most_done = search->done_when_emptied = 0;
    search->work_when_deeper = search->all_work;
    search->work += agenda->items.count;
    search->lacks_memory |=
        !position_start(&search->position, agenda, !tuned(search->options, TUNE_NO_EAGER));
    if (!search->lacks_memory)
        arrive(search);
}

static void begin(DepthSearch *search, SearchTurn *turn) {
    search->steps = turn->agenda->objects->kernels->steps;
    search->options = turn->options;
    search->has_begun = true;
    search->work = search->all_work = search->reached = 0;
    search->longest_run = 1;
    search->patience = tuned(turn->options, TUNE_TINY) ? 1 : FIRST_PATIENCE;
    uint64_t bytes = position_least_bytes(turn->agenda);
    search->lacks_memory = bytes > UNDECLARED_BYTES && !turn_hold(turn, bytes);
    if (!search->lacks_memory)
        start_pass(search, turn->agenda);
}

static void start_longer_pass(DepthSearch *search, const Agenda *agenda) {
    search->longest_run = MIN(search->longest_run, NONE / 2) * 2;
    search->patience = MIN(search->patience, UINT64_MAX / PATIENCE_GROWTH) * PATIENCE_GROWTH;
    start_pass(search, agenda);
}

/* Dead ends that no longer fit are forgotten, which only costs time. If the search has got no further since
 * the last time, it gives up. */
static void keep_within_memory(DepthSearch *search, SearchTurn *turn) {
    uint64_t own = position_bytes(&search->position), table = dead_ends_bytes(&search->dead_ends);
    if (own + table <= UNDECLARED_BYTES ||
        (table <= turn->options->memory / TABLES_IN_CAP && turn_hold(turn, own + table)))
        return;
    dead_ends_free(&search->dead_ends);
    search->lacks_memory |= search->most_done == search->done_when_emptied || !turn_hold(turn, own);
    search->done_when_emptied = search->most_done;
}

static RungResult result_of_success(const DepthSearch *search, const SearchTurn *turn) {
    Path path = {0};
    if (turn->wants_path && !position_write_path(&search->position, &path))
        return result_without_proof(false);
    return result_of_order(path);
}

static bool is_running(const DepthSearch *search) {
    return !search->lacks_memory && search->position.deadline != TIME_NEVER;
}

/* Searches for about so much work. False once every move from the start has failed. */
static bool search_for(DepthSearch *search, uint64_t work) {
    bool has_moves = true;
    while (has_moves && is_running(search) && search->work + search->dead_ends.work < work)
        has_moves = advance(search);
    search->work += search->dead_ends.work;
    search->dead_ends.work = 0;
    return has_moves;
}

RungResult depth_search(DepthSearch *search, SearchTurn *turn) {
    if (!search->has_begun)
        begin(search, turn);
    for (bool has_time = true; has_time && is_running(search);) {
        bool has_moves = search_for(search, MIN(turn->allowance, (uint64_t)WORK_BETWEEN_WEIGHINGS));
        has_time = turn_spend(turn, search->work);
        search->all_work += search->work;
        search->work = 0;
        if (!is_running(search))
            break;
        if (!has_moves && !search->was_cut)
            return result_of_no_order(search->reached);
        if (search->was_cut && (!has_moves || search->all_work - search->work_when_deeper > search->patience))
            start_longer_pass(search, turn->agenda);
        keep_within_memory(search, turn);
    }
    if (!search->lacks_memory && search->position.deadline == TIME_NEVER)
        return result_of_success(search, turn);
    if (search->reached && search->reached != TIME_NEVER && !turn->agenda->has_program_order)
        turn->stuck = search->reached;
    return result_without_proof(!search->lacks_memory);
}

void depth_search_free(DepthSearch *search) {
    position_free(&search->position);
    dead_ends_free(&search->dead_ends);
}
