/* Where a depth-first search is: the steps that it has taken, and what follows from them. Every step can be
 * undone, the latest first.
 *
 * An item of the agenda is open when all that must precede it is done, and it is not done itself. A crashed
 * item that takes one step is never called open. It joins its class instead, and is spent from there. */
#ifndef SOLVE_DEPTH_POSITION_H
#define SOLVE_DEPTH_POSITION_H

#include "device/kernels.h"
#include "solve/agenda.h"

#include <string.h>

/* What the position keeps for each item. Open items are in circular lists, whose heads follow the items. */
typedef struct {
    Word previous, next;
    Word rank;              /* a guess at when it took effect */
    Word crash_class;       /* or NONE */
    Word follower, sibling; /* the first item that follows this one, and the next that follows the same */
} Node;

/* Crashed items of one object with equal actions. They can stand in for one another, so only counts matter.
 */
typedef struct {
    Word first;         /* where its items begin in `members`, in the order in which they joined */
    Word joined, spent; /* how many */
    Time due;           /* after this, nothing could observe any of them */
} ItemClass;

/* A step that has been taken, and what is needed to undo it. */
typedef struct {
    Word item, choice;
    Word saved_from, saved_count; /* the words of `states` that it may have changed, which are on the trail */
    Word called;                  /* this and the next two are the position's, before the step */
    Time deadline;
    Word optional_run;
    uint8_t result; /* a StepResult */
    bool is_forced; /* no other step need be tried in its place */
} Move;

/* Start with it zeroed. It keeps its memory from one agenda to the next. */
typedef struct {
    const Agenda *agenda;
    const AgendaItem *items;
    void *context; /* for each HostStep */
    bool is_atomic, has_eager_reads;
    Word progress_words;
    ARRAY(Node) nodes;
    Word reads, updates; /* the heads: of the open items that are eager reads, and of the others by rank */
    ARRAY(ItemClass) classes;
    Words members;
    Index class_numbers, class_parts;

    Words states, offsets; /* of all objects; and by object, where its state begins, and then the end */
    Words progress;        /* by item; or if operations are atomic, of the one that is unfinished */
    ARRAY(Bits) done;      /* a bit for each item. One in a class has its bit from the start */
    Word done_count;       /* of items that had to take effect */
    Word called;           /* how many items real time has let begin */
    Time deadline;         /* the earliest due time of what is not done, or TIME_NEVER if all is explained */
    Word unfinished;       /* the atomic operation that is between its substeps, or NONE */
    Word optional_run;     /* how many of the latest moves are of items that need not take effect */
    ARRAY(Move) moves;
    Words trail; /* for each move, the saved words of the states and then of its progress */
} Position;

/* Goes to the start of an agenda, which must outlive its use. False without memory. */
bool position_start(Position *position, const Agenda *agenda, bool has_eager_reads);
void position_free(Position *position);
uint64_t position_bytes(const Position *position);
uint64_t position_least_bytes(const Agenda *agenda); /* what position_start will take, roughly */

/* Writes what tells the position from others of its agenda, apart from what the classes have spent. False
 * without memory. */
bool position_write_key(const Position *position, Words *key);
bool position_write_path(const Position *position, Path *path); /* false without memory */

static inline Word position_state_words(const Position *position, Word item) {
    const Word *offsets = position->offsets.items + position->items[item].object;
    return offsets[1] - offsets[0];
}

/* The item's next step, on the position's own state and progress. */
static inline HostStep position_step(const Position *position, Word index) {
    const AgendaItem *item = &position->items[index];
    size_t progress = position->is_atomic ? 0 : (size_t)index * position->progress_words;
    return (HostStep){item->entry->action,
                      position->states.items + position->offsets.items[item->object],
                      position->progress.items + progress,
                      position->agenda->objects[item->object].pool.items,
                      0,
                      item->object,
                      position->context};
}

/* A step is taken in place, between position_save and either position_restore or position_commit. The first
 * returns its copy of the object's state, or NULL without memory. */
static inline Word *position_save(Position *position, Word item, const HostStep *step) {
    Words *trail = &position->trail;
    size_t words = position_state_words(position, item);
    if (!ARRAY_RESERVE(*trail, trail->count + words + position->progress_words) ||
        !ARRAY_RESERVE(position->moves, position->moves.count + 1))
        return NULL;
    Word *copy = trail->items + trail->count;
    memcpy(copy, step->state, words * sizeof(Word));
    for (Word i = 0; i < position->progress_words; i++)
        copy[words + i] = step->progress[i];
    return copy;
}

static inline void position_restore(Position *position, Word item, const HostStep *step) {
    const Word *copy = position->trail.items + position->trail.count;
    size_t words = position_state_words(position, item);
    memcpy(step->state, copy, words * sizeof(Word));
    for (Word i = 0; i < position->progress_words; i++)
        step->progress[i] = copy[words + i];
}

void position_commit(Position *position, Word item, const HostStep *step, StepResult result, bool is_forced);
/* The same for an eager read that was possible, which needs nothing saved. False without memory. */
bool position_commit_read(Position *position, Word item);
Move position_undo(Position *position);

#endif
