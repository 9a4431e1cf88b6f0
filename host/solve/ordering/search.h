/* A search that repairs an order. It guesses a total order of the operations, and walks along it until the
 * model's rules object. The rules then give a clause that every valid order keeps and this one breaks, such
 * as "this write comes before that one, or after the read". One of its literals is decided, a few operations
 * move to suit, and the walk goes on. Decisions that contradict each other are undone, and teach a clause.
 *
 * The order is valid once the walk reaches its end. There is none if the clauses cannot all hold. Each repair
 * assigns a variable or learns a clause, and there are finitely many, so one of the two happens.
 *
 * An event is a step of an operation, or all its steps if it is atomic. One more event stands for the first
 * state, and one for the end. A crashed operation that never takes effect lies after the end. */
#ifndef SOLVE_ORDERING_SEARCH_H
#define SOLVE_ORDERING_SEARCH_H

#include "base/index.h"
#include "solve/ordering/clauses.h"
#include "solve/ordering/event_order.h"
#include "solve/rungs/rung.h"

enum { EVENT_OF_START, EVENT_OF_END, FIRST_EVENT };

typedef struct {
    Word item;   /* in the agenda */
    Time due;    /* its operation's */
    Word steps;  /* more than one if they run back to back */
    Word choice; /* among the model's successors; the rules may set it when they take the event */
} OrderEvent;

typedef struct Ordering Ordering;
typedef struct Tally Tally;

/* What a model demands of an order. Each function is given the rules' own state. */
typedef struct {
    size_t state_size;
    /* Calls ordering_add_item for each item in turn and then ordering_start. False without memory, or if the
     * problem is not for these rules. */
    bool (*open)(void *state, Ordering *ordering);
    /* Takes the walk's next event. If the model refuses it, this changes nothing of its own, calls
     * ordering_require, decides a literal or sends the walk back, and returns false. */
    bool (*take)(void *state, Ordering *ordering, Word event);
    void (*undo)(void *state, Word event);                                    /* the last that was taken */
    void (*count)(const void *state, const Ordering *ordering, Tally *tally); /* see tally.h */
    uint64_t (*bytes)(const void *state);
    void (*close)(void *state);
} OrderingRules;

/* Start with it zeroed. */
struct Ordering {
    const Agenda *agenda;
    const OrderingRules *rules;
    void *state;

    ARRAY(OrderEvent) events;
    Words first_events; /* by item, and one more: its steps' events follow one another */
    EventOrder order;
    Clauses clauses;

    Index pairs;     /* of events, the lesser first, that have a variable for their order */
    Words variables; /* by pair */
    Words pair_of;   /* by variable, or NONE */
    Word ordered;    /* the trail up to here has its edges in the order */

    Words options; /* of the choices in choice.h */
    Words clause;  /* the one that is being written */
    Time premise;
    uint64_t most_learned;
    bool is_hard; /* it has had to forget clauses */
    bool has_counted;
};

/* Runs a turn, on a problem for which rules.h has rules. The first opens the search. */
RungResult ordering_search(Ordering *ordering, SearchTurn *turn);
void ordering_close(Ordering *ordering);

/* ---- For the rules ---- */

/* These two are false without memory. */
bool ordering_add_item(Ordering *ordering, Word steps);
bool ordering_start(Ordering *ordering);

static inline bool event_is_optional(const Ordering *ordering, Word event) {
    return ordering->events.items[event].due == TIME_NEVER;
}

/* The last event of the same operation. */
static inline Word last_event_of(const Ordering *ordering, Word event) {
    return ordering->first_events.items[ordering->events.items[event].item + 1] - 1;
}

/* These add a literal to the clause that is being written, in order of preference. None may hold in the
 * present order. The second says that one event comes before another. */
void ordering_allow(Ordering *ordering, Literal literal);
void ordering_allow_order(Ordering *ordering, Word first, Word second);
/* Notes that the clause holds only because this event's operation completed, or because of the history up
 * to some time. */
void ordering_rely_on(Ordering *ordering, Word event);
void ordering_rely_until(Ordering *ordering, Time time);
/* Ends the clause, as clauses_require. */
void ordering_require(Ordering *ordering);

/* Decides that a crashed operation never takes effect. False if that is ruled out, or it did not crash. */
bool ordering_try_dropping(Ordering *ordering, Word event);

#endif
