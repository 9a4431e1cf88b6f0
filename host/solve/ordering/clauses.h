/* Clauses over Boolean variables, with unit propagation and learning from conflicts, as in a SAT solver. It
 * differs from one in that the caller makes every decision, may add variables and clauses at any moment, and
 * need not assign all the variables. */
#ifndef SOLVE_ORDERING_CLAUSES_H
#define SOLVE_ORDERING_CLAUSES_H

#include "problem/problem.h"

/* Twice a variable's number, plus one if it is negated. Variable 0 is always true. */
typedef Word Literal;
enum { LITERAL_TRUE, LITERAL_FALSE };

static inline Literal negated(Literal literal) { return literal ^ 1; }
static inline Word variable_of(Literal literal) { return literal >> 1; }

typedef struct {
    Word watchers[2]; /* by sign: the first clause that watches that literal, or NONE */
    Word level;
    Word reason;   /* the clause that implied it, or NONE */
    Time premise;  /* at level 0: as for a clause */
    int16_t value; /* 1, -1, or 0 if it is unassigned */
    bool is_marked;
} Variable;

/* Each clause has a premise: a time such that the history up to then is enough to imply it. A learned clause
 * has the latest premise of those that it came from. So a contradiction tells by when the history has gone
 * wrong. */
typedef struct {
    ARRAY(Variable) variables;
    Words store;  /* the clauses, end to end */
    Words trail;  /* the true literals, in order of assignment */
    Words levels; /* where each decision is in the trail */
    Word propagated;
    Word kept; /* the trail has not changed below this since the caller last raised it */

    Words learning, marked;
    uint64_t learned_count, work;
    bool no_memory;        /* nothing else means anything once this is set */
    bool is_contradictory; /* the clauses cannot all hold, and */
    Time premise;          /* this is the premise of that */
} Clauses;

void clauses_open(Clauses *clauses);
void clauses_close(Clauses *clauses);
uint64_t clauses_bytes(const Clauses *clauses);

static inline int literal_value(const Clauses *clauses, Literal literal) {
    int value = clauses->variables.items[variable_of(literal)].value;
    return literal & 1 ? -value : value;
}

/* Adds so many unassigned variables, and returns the positive literal of the first. */
Literal clauses_add_variables(Clauses *clauses, Word count);

/* Makes progress with a clause that has no true literal, and no literal twice. The clause is added unless it
 * is there already. If it leaves a choice, its first unassigned literal is decided. Otherwise decisions are
 * undone, back to where it implies a literal or is a conflict. It may reorder the literals. */
void clauses_require(Clauses *clauses, Literal *literals, Word count, Time premise);
/* The same for a clause that is all false, and can be found again if it is forgotten. */
void clauses_refute(Clauses *clauses, Literal *literals, Word count, Time premise);
void clauses_decide(Clauses *clauses, Literal literal);

/* Assigns what the clauses imply, and learns from each conflict on the way. */
void clauses_propagate(Clauses *clauses);
/* Undoes every decision, and drops the less useful half of the learned clauses. */
void clauses_forget(Clauses *clauses);

#endif
