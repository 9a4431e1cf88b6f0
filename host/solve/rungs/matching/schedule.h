/* The completed additions of a container, or its other completed operations, and which of them are done.
 *
 * An operation can be done only after all that were due before its call. So a set of those that are done is
 * all up to the first that is not, in the order in which they are due, and some of those that are open when
 * that one is due. A position holds the index of that first one, and a bit for each slot. It also has a word
 * for each drain that can be open at once, which counts the steps that it has taken. */
#ifndef SOLVE_RUNGS_MATCHING_SCHEDULE_H
#define SOLVE_RUNGS_MATCHING_SCHEDULE_H

#include "solve/container_history.h"

typedef struct {
    Time call, due;
    Word access, steps; /* its accesses are consecutive. Only a drain has more than one */
    Word slot;
    Word progress;        /* with several steps: which of the position's words counts them */
    Word previous_equal;  /* the last one due before it that adds or removes the same value in one step; or
                             NONE */
    Time next_equal_call; /* the earliest call of one that is due after it and does the same; or TIME_NEVER */
} Scheduled;

typedef struct {
    const Access *accesses;
    ARRAY(Scheduled) operations; /* in the order in which they are due */
    Words open_starts, open;     /* by operation: itself and the later ones that are open when it is due */
    Word position_words;         /* a zeroed position has nothing done */
    Word most_open;
} Schedule;

/* Fills a zeroed schedule, which needs freeing even if this fails. It fails without memory, or if its lists
 * of open operations would be longer than `most_listed` together. */
bool schedule_fill(Schedule *schedule, const ContainerHistory *history, bool of_additions,
                   size_t most_listed);
void schedule_free(Schedule *schedule);

static inline bool schedule_is_over(const Schedule *schedule, const Word *position) {
    return position[0] == schedule->operations.count;
}

/* When the first operation that is not done is due. TIME_NEVER if there is none. */
static inline Time schedule_due(const Schedule *schedule, const Word *position) {
    return schedule_is_over(schedule, position) ? TIME_NEVER : schedule->operations.items[position[0]].due;
}

/* The next step of an operation. */
typedef struct {
    Word operation, access;
    Word kind, value; /* those of the access */
    Time call;
    bool is_of_drain;
    Word twin; /* the index of a move of the same kind and value that is due earlier, and not a drain's; or
                  NONE */
} Move;

/* The moves that are possible at one position, in the order in which they are due. */
typedef struct {
    ARRAY(Move) list;
    Words places; /* by kind and value: where the first such move is in the list, if it is there at all */
} Moves;

bool moves_reserve(Moves *moves, const Schedule *schedule, Word value_count); /* false without memory */
void moves_free(Moves *moves);
/* Lists the operations that are not done and were called before `horizon`, which is at most schedule_due. */
void moves_list(Moves *moves, const Schedule *schedule, const Word *position, Time horizon);
const Move *moves_find(const Moves *moves, AccessKind kind, Word value); /* the first such, or NULL */

void schedule_take(const Schedule *schedule, Word *position, Word operation); /* its next step */
/* Whether every operation in the chain of `previous_equal` before this open one is done. */
bool schedule_is_next_of_value(const Schedule *schedule, const Word *position, Word operation);

#endif
