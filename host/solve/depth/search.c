/* The search is one descent (descent.h), or several, for two reasons.
 *
 * At a dead end, every combination of crashed operations would be tried before an earlier mistake is undone.
 * So a descent allows only so many of them in a row. If that has left out a move, it proves nothing by
 * failing. Once it has failed or been stuck for long, the next descent allows twice as many.
 *
 * A descent that looks ahead proves only that the object has gone wrong by the last reader that it looked at,
 * which may be long after the failure. So the next stops looking just before the reader that seems to blame,
 * until one has itself got as far as it looked. These can only make the failing time earlier, and get no more
 * than what is left of the turn. */
#include "solve/depth/search.h"

enum { WEIGHT_ON_A_REGISTER = 6 };
enum { FIRST_PATIENCE = 1 << 20, PATIENCE_GROWTH = 4 };
enum { TABLES_IN_CAP = 16 };                                          /* a part of --memory, for dead ends */
enum { WORK_BETWEEN_WEIGHINGS = 1 << 9, UNDECLARED_BYTES = 1 << 18 }; /* of the memory that it holds */

static void start_descent(DepthSearch *search, const SearchTurn *turn) {
    search->work_in_vain = search->done_when_emptied = 0;
    descent_start(&search->descent, turn->agenda, turn->options, search->limits);
}

static void begin(DepthSearch *search, SearchTurn *turn) {
    search->has_begun = true;
    search->reached = 0;
    search->examined = NONE;
    search->limits = (DescentLimits){.longest_run = 1, .horizon = TIME_NEVER};
    search->patience = tuned(turn->options, TUNE_TINY) ? 1 : FIRST_PATIENCE;
    search->wrong_by = TIME_NEVER;
    uint64_t bytes = position_least_bytes(turn->agenda);
    search->descent.lacks_memory = bytes > UNDECLARED_BYTES && !turn_hold(turn, bytes);
    if (!search->descent.lacks_memory)
        start_descent(search, turn);
}

static void allow_longer_runs(DepthSearch *search, const SearchTurn *turn) {
    search->limits.longest_run = MIN(search->limits.longest_run, NONE / 2) * 2;
    search->patience = MIN(search->patience, UINT64_MAX / PATIENCE_GROWTH) * PATIENCE_GROWTH;
    start_descent(search, turn);
}

static bool is_settled(const DepthSearch *search) {
    return search->wrong_by != TIME_NEVER && (search->takes_any_time || search->reached >= search->wrong_by);
}

/* Starts a descent that looks no further than just before the reader which this one blames. */
static void lower_horizon(DepthSearch *search, const SearchTurn *turn) {
    const Descent *descent = &search->descent;
    if (is_settled(search) || turn->agenda->has_program_order)
        return;
    search->limits.horizon = MAX(descent->reached, turn->agenda->items.items[descent->blamed].due - 1);
    start_descent(search, turn);
}

/* After a descent that left out no order has failed. */
static void note_refutation(DepthSearch *search, const SearchTurn *turn) {
    const Descent *descent = &search->descent;
    search->wrong_by = MIN(search->wrong_by, MAX(descent->reached, descent->foreseen));
    lower_horizon(search, turn);
}

/* To fail, a descent must try everything. A reader on which it is stuck often shows at once that it will. */
static void examine_blamed_reader(DepthSearch *search, SearchTurn *turn) {
    const Descent *descent = &search->descent;
    if (descent->blamed == NONE || descent->blamed == search->examined || search->wrong_by != TIME_NEVER ||
        search->work_in_vain < turn->agenda->items.count)
        return;
    search->examined = descent->blamed;
    turn_spend(turn, descent->blamed);
    if (supplies_show_stale_read(&descent->supplies, &descent->position, descent->blamed)) {
        search->wrong_by = turn->agenda->items.items[descent->blamed].due;
        lower_horizon(search, turn);
    }
}

/* Dead ends that no longer fit are forgotten, which only costs time. If the descent has got no further since
 * the last time, it gives up. */
static void keep_within_memory(DepthSearch *search, SearchTurn *turn) {
    Descent *descent = &search->descent;
    uint64_t own = position_bytes(&descent->position) + supplies_bytes(&descent->supplies);
    uint64_t table = dead_ends_bytes(&descent->dead_ends);
    if (own + table <= UNDECLARED_BYTES ||
        (table <= turn->options->memory / TABLES_IN_CAP && turn_hold(turn, own + table)))
        return;
    dead_ends_free(&descent->dead_ends);
    descent->lacks_memory = descent->most_done == search->done_when_emptied || !turn_hold(turn, own);
    search->done_when_emptied = descent->most_done;
}

/* The sweeps index a register's transitions by state, and hide its writes, so on one register they soon do
 * better. There this search's work counts several times, which leaves it a smaller share. */
static bool spend(SearchTurn *turn, uint64_t work) {
    bool is_one_register = turn->agenda->objects->state_count && !turn->agenda->has_program_order;
    return turn_spend(turn, is_one_register ? WEIGHT_ON_A_REGISTER * work : work);
}

/* Searches on a little. False once the turn is over. */
static bool go_on(DepthSearch *search, SearchTurn *turn) {
    Descent *descent = &search->descent;
    Word most_done = descent->most_done;
    uint64_t work = descent_go_on(descent, MIN(turn->allowance, (uint64_t)WORK_BETWEEN_WEIGHINGS));
    search->reached = MAX(search->reached, descent->reached);
    search->work_in_vain = descent->most_done > most_done ? 0 : search->work_in_vain + work;
    if (descent->lacks_memory || descent_has_passed(descent))
        return spend(turn, work);
    if (descent->was_cut && (descent->has_failed || search->work_in_vain > search->patience))
        allow_longer_runs(search, turn);
    else if (descent->has_failed)
        note_refutation(search, turn);
    else
        examine_blamed_reader(search, turn);
    if (descent_is_under_way(descent))
        keep_within_memory(search, turn);
    return spend(turn, work);
}

static RungResult result_of_passing(const Descent *descent, const SearchTurn *turn) {
    Path path = {0};
    if (turn->wants_path && !position_write_path(&descent->position, &path))
        return result_without_proof(false);
    return result_of_order(path);
}

RungResult depth_search(DepthSearch *search, SearchTurn *turn) {
    const Descent *descent = &search->descent;
    if (!search->has_begun)
        begin(search, turn);
    while (descent_is_under_way(descent) && !is_settled(search) && go_on(search, turn))
        continue;
    assert(search->reached <= search->wrong_by);
    if (search->wrong_by != TIME_NEVER)
        return result_of_no_order(search->wrong_by);
    if (descent_has_passed(descent))
        return result_of_passing(descent, turn);
    if (!descent->lacks_memory && !turn->agenda->has_program_order)
        turn->stuck = search->reached;
    return result_without_proof(!descent->lacks_memory);
}
