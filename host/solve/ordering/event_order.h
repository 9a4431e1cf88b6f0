/* A total order of events that keeps real time and a changing set of edges. An edge that goes against the
 * order moves a few events, and removing an edge moves none.
 *
 * Real time takes no edges. Time is divided into periods, and each event must lie in a range of them. The
 * order has a mark at the start of each period. */
#ifndef SOLVE_ORDERING_EVENT_ORDER_H
#define SOLVE_ORDERING_EVENT_ORDER_H

#include "problem/problem.h"

/* Many things come in pairs, with one for each direction in the order. */
typedef enum { EARLIER, LATER } Direction;

/* An event or a mark. */
typedef struct {
    uint64_t label;       /* these increase along the order */
    uint64_t first_label; /* in the order as it was made */
    Word neighbours[2];   /* in the order */
    Word periods[2];      /* the first and the last in which it may lie */
    Word edges[2];        /* its latest edge from an earlier event, and to a later one; or NONE */
    Word rank;            /* its place in the order, when the walk last passed it */
    Word visit, via;      /* the search that last reached it, and by which edge */
} OrderNode;

typedef struct {
    Word ends[2];
    Word next[2]; /* the edge before it in its ends' lists: next[d] goes on from edges[d] */
    Word name;    /* the caller's */
} OrderEdge;

/* Start with it zeroed. */
typedef struct {
    ARRAY(OrderNode) nodes; /* the events, and then the marks */
    Word event_count;
    ARRAY(OrderEdge) edges;

    /* The nodes that a walk along the order has passed. Only the first `unmoved` are still in their places.
     */
    Words walked;
    Word unmoved;

    /* After an edge is refused: the names of the others on a path through it. The path is a cycle, or else it
     * ends at `overdue`, whose last period is before the first of the event where it begins. */
    Words path;
    Word overdue; /* or NONE */

    Words reached[2];
    ARRAY(struct Labelled) moving;
    Word visits;
    uint64_t work;
} EventOrder;

/* An event, before the order is made. */
typedef struct {
    Word periods[2];
    Word period, rank; /* where it begins: events in one period go by rank, and then by number */
} EventPlace;

/* False without memory. It needs closing even then. */
bool event_order_open(EventOrder *order, const EventPlace *events, Word event_count, Word period_count);
void event_order_close(EventOrder *order);
uint64_t event_order_bytes(const EventOrder *order);

static inline bool comes_before(const EventOrder *order, Word first, Word second) {
    return order->nodes.items[first].label < order->nodes.items[second].label;
}

/* Whether real time alone puts them in this order. */
static inline bool must_come_before(const EventOrder *order, Word first, Word second) {
    return order->nodes.items[first].periods[LATER] < order->nodes.items[second].periods[EARLIER];
}

/* How much later an event lies than it first did, and how much later it first lay than another. */
static inline int64_t drift_of(const EventOrder *order, Word event) {
    return (int64_t)order->nodes.items[event].label - (int64_t)order->nodes.items[event].first_label;
}

static inline int64_t first_gap(const EventOrder *order, Word from, Word to) {
    return (int64_t)order->nodes.items[to].first_label - (int64_t)order->nodes.items[from].first_label;
}

static inline Word mark_of(const EventOrder *order, Word period) { return order->event_count + period; }

/* The mark beyond which an event cannot move in a direction. */
static inline Word bound_of(const EventOrder *order, Word event, Direction direction) {
    return mark_of(order, order->nodes.items[event].periods[direction] + (direction == LATER));
}

/* Adds an edge, for which `edges` must have room. If it goes against the order, one of its ends moves in the
 * preferred direction as far as it can, and the other the rest of the way. False if no order could keep it.
 */
bool event_order_add(EventOrder *order, Word first, Word second, Word name, Direction preferred);
void event_order_remove_last(EventOrder *order);

/* The node after those that the walk has passed, all of which must be unmoved. */
static inline Word event_order_peek(const EventOrder *order) {
    return order->unmoved ? order->nodes.items[order->walked.items[order->unmoved - 1]].neighbours[LATER]
                          : mark_of(order, 0);
}

/* Has the walk go back to a node that it has passed. */
static inline void event_order_return_to(EventOrder *order, Word node) {
    order->unmoved = MIN(order->unmoved, order->nodes.items[node].rank);
}

static inline void event_order_pass(EventOrder *order, Word node) {
    order->nodes.items[node].rank = order->unmoved++;
    order->walked.items[order->walked.count++] = node;
}

#endif
