/* A choice among options of which at least one must hold, such as the writes that a read may have seen. Each
 * option has a variable. Most choices never matter, so one is listed only when it is first asked about. */
#ifndef SOLVE_ORDERING_CHOICE_H
#define SOLVE_ORDERING_CHOICE_H

#include "solve/ordering/search.h"

/* Start with it zeroed. */
typedef struct {
    Word first, count; /* in the search's `options` */
    Literal literal;   /* of the first option, or 0 before they are listed; the others' variables follow */
} Choice;

/* Both get the rules' state, and the rules' own number for what the choice is about. */
typedef struct {
    /* Appends to the search's `options`, and writes whatever else the clause has. False without memory. */
    bool (*list)(void *state, Ordering *ordering, Word subject);
    /* The option of least cost is tried first. */
    uint64_t (*cost)(const void *state, const Ordering *ordering, Word subject, Word option);
} Chooser;

typedef struct {
    Word option;
    Literal literal;
} Chosen;

static inline bool choice_is_listed(const Choice *choice) { return choice->literal != 0; }

/* Finds an option that holds. If there is none yet it makes progress as ordering_require does, and returns
 * false. */
bool choice_find(Ordering *ordering, Choice *choice, const Chooser *chooser, Word subject, Chosen *chosen);
/* The literal of an option, or LITERAL_FALSE if it is not among those listed. */
Literal choice_literal(Ordering *ordering, const Choice *choice, Word option);

/* For costs: how far apart two events are in the order. It is less than COST_RANK, so costs that differ by
 * multiples of that go in their own order first. */
static const uint64_t COST_RANK = 1ULL << 60;
static inline uint64_t distance_between(const Ordering *ordering, Word first, Word second) {
    uint64_t one = ordering->order.nodes.items[first].label,
             other = ordering->order.nodes.items[second].label;
    return (MAX(one, other) - MIN(one, other)) / 4;
}

#endif
