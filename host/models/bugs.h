/* Planted bugs: violations that no overlap and no crash can excuse.
 *
 * In mid-run one client runs a short script, whose operations follow one another and never crash, while the
 * other clients stand still with theirs open. The script uses values, its marks, that no other operation
 * writes, and it writes each at most once. So real time orders all the operations that could account for a
 * mark, and whatever the others do, they can only overwrite a mark or take it away. The arguments in bugs.c
 * go on from there. Afterwards the object is correct again, so a history has one bug. */
#ifndef MODELS_BUGS_H
#define MODELS_BUGS_H

#include "models/simulation.h"

enum { LONGEST_SCRIPT = 4 };

/* An operation that writes or adds one mark, reads or removes one, or does both. Either may be NO_MARK. */
typedef struct {
    Mark gives, gets;
    bool fails;
} ScriptStep;

struct Bug {
    const char *name;
    uint32_t length;
    ScriptStep steps[LONGEST_SCRIPT];
    Mark remains; /* what the object holds afterwards */
    /* In place of those, for a script that is one model's own. */
    void (*plant)(Simulation *simulation);
};

/* For objects that hold the last mark that was written; or, as a counter does, all the marks up to that one.
 */
extern const Bug bug_stale_read, bug_lost_write, bug_future_read, bug_aborted_read, bug_never_written;
#define BUGS_OF_CELLS                                                                                        \
    &bug_stale_read, &bug_lost_write, &bug_future_read, &bug_aborted_read, &bug_never_written
extern const Bug bug_lost_update; /* if one operation can read and then write */

/* For containers. The last is for those in which the first mark to go in must be the first to come out. */
extern const Bug bug_duplicate_item, bug_false_empty, bug_future_item, bug_aborted_item, bug_item_never_added;
#define BUGS_OF_ITEMS                                                                                        \
    &bug_duplicate_item, &bug_false_empty, &bug_future_item, &bug_aborted_item, &bug_item_never_added
extern const Bug bug_reordered_items;

/* For objects whose every operation gives a value, and can get only its own or that of one that overlaps it.
 */
extern const Bug *const bugs_of_swaps[];

/* A negative number, since simulators use none. A later mark is greater. */
static inline Value value_of_mark(Simulation *simulation, Mark mark) {
    return mark == NO_MARK ? VALUE_NIL : value_integer(simulation->values, (int64_t)mark - MARK_3 - 1);
}

/* Runs the bug's script. */
void plant_bug(const Simulator *simulator, const Bug *bug, Simulation *simulation);

#endif
