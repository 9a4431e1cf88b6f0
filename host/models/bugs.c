/* The scripts that several models share, each with the reason why no order explains it. */
#include "models/bugs.h"

// clang-format off
#define GIVE(mark) {.gives = MARK_##mark}
#define GIVE_AND_FAIL(mark) {.gives = MARK_##mark, .fails = true}
#define GET(mark) {.gets = MARK_##mark}
#define GET_NOTHING {.gets = NO_MARK}
#define GIVE_AND_GET(given, got) {.gives = MARK_##given, .gets = MARK_##got}
#define SCRIPT(...) .steps = {__VA_ARGS__}, .length = LENGTH(((ScriptStep[]){__VA_ARGS__}))
// clang-format on

/* ---- Cells ---- */

/* Mark 1 is read after mark 2 has replaced it, and nothing writes it again. In the first, mark 2 shows later.
 */
const Bug bug_stale_read = {"stale-read", SCRIPT(GIVE(1), GIVE(2), GET(1), GET(2)), .remains = MARK_2};
const Bug bug_lost_write = {"lost-write", SCRIPT(GIVE(1), GIVE(2), GET(1), GET(1)), .remains = MARK_1};
const Bug bug_lost_update = {"lost-update", SCRIPT(GIVE(1), GIVE_AND_GET(2, 1), GIVE_AND_GET(3, 1)),
                             .remains = MARK_3};

/* Mark 2 is read, but its only write is called after that, or fails; or it has none. */
const Bug bug_future_read = {"future-read", SCRIPT(GIVE(1), GET(2), GIVE(2)), .remains = MARK_2};
const Bug bug_aborted_read = {"aborted-read", SCRIPT(GIVE(1), GIVE_AND_FAIL(2), GET(2)), .remains = MARK_1};
const Bug bug_never_written = {"never-written", SCRIPT(GIVE(1), GET(2)), .remains = MARK_1};

/* ---- Containers ---- */

/* A mark comes out more often than it has gone in. */
const Bug bug_duplicate_item = {"duplicate", SCRIPT(GIVE(1), GET(1), GET(1))};
const Bug bug_future_item = {"future-read", SCRIPT(GET(1), GIVE(1))};
const Bug bug_aborted_item = {"aborted-read", SCRIPT(GIVE_AND_FAIL(1), GET(1))};
const Bug bug_item_never_added = {"never-written", SCRIPT(GET(1))};

/* The last removal shows that mark 1 was there all along, so no crashed removal can have taken it. */
const Bug bug_false_empty = {"false-empty", SCRIPT(GIVE(1), GET_NOTHING, GET(1))};
const Bug bug_reordered_items = {"reordered", SCRIPT(GIVE(1), GIVE(2), GET(2), GET(1))};

/* ---- Swaps ---- */

/* An operation gets mark 2. The only one that gives it has returned, is yet to be called, or failed; or there
 * is none. */
const Bug *const bugs_of_swaps[] = {
    &(const Bug){"stale-read", SCRIPT(GIVE(2), GIVE_AND_GET(1, 2)), .remains = MARK_1},
    &(const Bug){"future-read", SCRIPT(GIVE_AND_GET(1, 2), GIVE(2)), .remains = MARK_2},
    &(const Bug){"aborted-read", SCRIPT(GIVE_AND_FAIL(2), GIVE_AND_GET(1, 2)), .remains = MARK_1},
    &(const Bug){"never-written", SCRIPT(GIVE_AND_GET(1, 2)), .remains = MARK_1},
    NULL,
};

void plant_bug(const Simulator *simulator, const Bug *bug, Simulation *simulation) {
    if (bug->plant) {
        bug->plant(simulation);
        return;
    }
    if (simulator->clear)
        simulator->clear(simulation);
    for (const ScriptStep *step = bug->steps; step < bug->steps + bug->length; step++) {
        SimulatedCall call = planted_call(0, VALUE_NIL, VALUE_NIL);
        simulator->act(simulation, step->gives, step->gets, &call);
        call.fails = step->fails;
        record_planted(simulation, call);
    }
    if (simulator->settle)
        simulator->settle(simulation, bug->remains);
}
