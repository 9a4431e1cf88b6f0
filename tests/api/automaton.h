/* Random models of callbacks, their histories, and an exhaustive search that shares nothing with the product.
 */
#ifndef TESTS_API_AUTOMATON_H
#define TESTS_API_AUTOMATON_H

#include "generator.h"
#include "linsweep.h"

enum { MOST_STATES = 24, MOST_ACTIONS = 16, MOST_CALLS = 400, MOST_SEARCHED = 12 };

typedef enum {
    SHAPE_REGISTER, /* reads, writes and compare-and-sets, of which some have unknown results */
    SHAPE_ANY,      /* those, and any other function of the state */
    SHAPE_CHOOSING, /* those, and steps with several successors */
    SHAPE_COUNT
} Shape;

/* An operation is one of the actions, whether or not it crashed. */
typedef struct {
    int states, actions;
    uint32_t successors[MOST_ACTIONS][MOST_STATES]; /* a bit for each state */
    int asked[2][MOST_ACTIONS][MOST_STATES];        /* by whether the operation had crashed */
} Automaton;

Automaton random_automaton(Shape shape, int states, Random *random);
linsweep_model model_of(Automaton *automaton, bool declares_reads);

typedef struct {
    int action, process;
    int call, end; /* positions of events */
    bool crashed;
} Call;

typedef struct {
    Call calls[MOST_CALLS]; /* in order of call */
    int count;
} Run;

/* A linearizable run of so many clients, which is shorter if it comes to a state with no step. Of a hundred
 * operations, `timeouts` crash or return only after all else. */
Run random_run(const Automaton *automaton, int count, int clients, int timeouts, Random *random);
void record_run(linsweep_batch *batch, const Run *run);

/* Whether the completions up to `until` have an order. Later operations need not take effect. At most
 * MOST_SEARCHED calls. */
bool has_order(const Automaton *automaton, const Run *run, ConditionId condition, int until);

#endif
