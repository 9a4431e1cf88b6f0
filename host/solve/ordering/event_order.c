/* The order is a linked list with labels, after Dietz and Sleator, and edges are added much as by Pearce and
 * Kelly (A Dynamic Topological Sort Algorithm for Directed Acyclic Graphs, 2007).
 *
 * Take an edge from a to b where b comes first, and say that a is to move earlier. All that leads to a and
 * lies after b must move with it; if that includes b, there is a cycle. They go just before b if their
 * periods allow. If not, they go to the start of the earliest period that they all allow, and b follows them,
 * with all that it leads to before there. If one of those cannot go so late, the edges contradict real
 * time. */
#include "solve/ordering/event_order.h"

#include "base/index.h"

#include <assert.h>

typedef struct Labelled {
    uint64_t label;
    Word node;
} Labelled;

static const uint64_t LAST_LABEL = 1ULL << 62;

static Direction opposite(Direction direction) { return direction == EARLIER ? LATER : EARLIER; }

static OrderNode *node_at(const EventOrder *order, Word node) { return &order->nodes.items[node]; }

/* Whether one node lies further in a direction than another. */
static bool lies_beyond(const EventOrder *order, Word node, Word other, Direction direction) {
    return direction == EARLIER ? comes_before(order, node, other) : comes_before(order, other, node);
}

static int by_label(const void *a, const void *b) {
    const Labelled *first = a, *second = b;
    if (first->label != second->label)
        return first->label < second->label ? -1 : 1;
    return (first->node > second->node) - (first->node < second->node);
}

/* ---- The list ---- */

/* Gives even labels to the `count` - 1 nodes after one, within so wide a range. */
static void spread(EventOrder *order, Word after, uint64_t count, uint64_t width) {
    uint64_t label = node_at(order, after)->label;
    for (uint64_t i = 1; i < count; i++) {
        after = node_at(order, after)->neighbours[LATER];
        node_at(order, after)->label = label += width / count;
    }
    order->work += count;
}

/* Widens a stretch around a node until its labels are sparse enough, and spreads them. The whole list always
 * is. */
static void make_room_after(EventOrder *order, Word node) {
    Word ends[2] = {node, node_at(order, node)->neighbours[LATER]};
    uint64_t count = 1, width;
    while ((width = node_at(order, ends[LATER])->label - node_at(order, ends[EARLIER])->label) <=
           2 * count * count)
        for (uint64_t more = count; more; more--)
            for (Direction side = EARLIER; side <= LATER; side++)
                if (node_at(order, ends[side])->neighbours[side] != NONE) {
                    ends[side] = node_at(order, ends[side])->neighbours[side];
                    count++;
                }
    spread(order, ends[EARLIER], count, width);
}

/* Notes a change directly after a node. */
static void disturb_after(EventOrder *order, Word node) {
    Word rank = node_at(order, node)->rank;
    if (rank < order->unmoved && order->walked.items[rank] == node)
        order->unmoved = rank + 1;
}

static void join(EventOrder *order, Word first, Word second) {
    node_at(order, first)->neighbours[LATER] = second;
    node_at(order, second)->neighbours[EARLIER] = first;
}

static void move_after(EventOrder *order, Word node, Word place) {
    OrderNode *own = node_at(order, node);
    if (node == place || own->neighbours[EARLIER] == place)
        return;
    disturb_after(order, own->neighbours[EARLIER]);
    disturb_after(order, place);
    make_room_after(order, place);
    join(order, own->neighbours[EARLIER], own->neighbours[LATER]);
    Word next = node_at(order, place)->neighbours[LATER];
    own->label = (node_at(order, place)->label + node_at(order, next)->label) / 2;
    join(order, place, node);
    join(order, node, next);
}

bool event_order_open(EventOrder *order, const EventPlace *events, Word event_count, Word period_count) {
    size_t count = (size_t)event_count + period_count + 1;
    if (count > 1U << 30 || !ARRAY_RESIZE(order->nodes, count) || !ARRAY_RESERVE(order->moving, count) ||
        !ARRAY_RESERVE(order->walked, count) || !ARRAY_RESERVE(order->path, count) ||
        !ARRAY_RESERVE(order->reached[EARLIER], event_count) ||
        !ARRAY_RESERVE(order->reached[LATER], event_count))
        return false;
    order->event_count = event_count;
    Labelled *sorted = order->moving.items;
    for (Word i = 0; i < count; i++) {
        OrderNode *node = node_at(order, i);
        *node = (OrderNode){.neighbours = {NONE, NONE}, .edges = {NONE, NONE}};
        sorted[i] = (Labelled){pair_key(i - event_count, 0), i};
        if (i < event_count) {
            node->periods[EARLIER] = events[i].periods[EARLIER];
            node->periods[LATER] = events[i].periods[LATER];
            sorted[i].label = pair_key(events[i].period, events[i].rank) + 1;
        }
    }
    qsort(sorted, count, sizeof *sorted, by_label);
    for (size_t i = 1; i < count; i++)
        join(order, sorted[i - 1].node, sorted[i].node);
    spread(order, mark_of(order, 0), count, LAST_LABEL);
    for (Word i = 0; i < count; i++)
        node_at(order, i)->first_label = node_at(order, i)->label;
    return true;
}

void event_order_close(EventOrder *order) {
    ARRAY_FREE(order->nodes);
    ARRAY_FREE(order->edges);
    ARRAY_FREE(order->walked);
    ARRAY_FREE(order->path);
    ARRAY_FREE(order->reached[EARLIER]);
    ARRAY_FREE(order->reached[LATER]);
    ARRAY_FREE(order->moving);
}

uint64_t event_order_bytes(const EventOrder *order) {
    return order->nodes.count * (sizeof(OrderNode) + sizeof(Labelled) + 4 * sizeof(Word)) +
           order->edges.capacity * sizeof(OrderEdge);
}

/* ---- Edges ---- */

/* Lists what an event leads to in a direction short of a limit, breadth first. It stops at the limit itself
 * if edges lead there, and returns that. Otherwise it returns the first event that can move least far. */
static Word reach(EventOrder *order, Word from, Direction direction, Word limit) {
    Words *reached = &order->reached[direction];
    Word tightest = from;
    reached->count = 1;
    reached->items[0] = from;
    node_at(order, from)->via = NONE;
    for (size_t i = 0; i < reached->count; i++) {
        Word event = reached->items[i];
        if (lies_beyond(order, bound_of(order, tightest, direction), bound_of(order, event, direction),
                        direction))
            tightest = event;
        for (Word edge = node_at(order, event)->edges[direction]; edge != NONE;
             edge = order->edges.items[edge].next[direction]) {
            Word next = order->edges.items[edge].ends[direction];
            OrderNode *node = node_at(order, next);
            order->work += 2;
            if (node->visit == order->visits || lies_beyond(order, next, limit, direction))
                continue;
            node->visit = order->visits;
            node->via = edge;
            if (next == limit)
                return limit;
            reached->items[reached->count++] = next;
        }
    }
    return tightest;
}

/* Adds to the path the edges by which `reach` came to an event. */
static void trace(EventOrder *order, Word event, Direction direction) {
    for (Word edge; (edge = node_at(order, event)->via) != NONE;) {
        order->path.items[order->path.count++] = order->edges.items[edge].name;
        event = order->edges.items[edge].ends[opposite(direction)];
    }
}

/* Appends to `moving`, in order, what `reach` listed and has yet to get past a node. */
static void gather(EventOrder *order, Direction direction, Word place) {
    const Words *reached = &order->reached[direction];
    size_t first = order->moving.count;
    for (size_t i = 0; i < reached->count; i++)
        if (lies_beyond(order, place, reached->items[i], direction))
            order->moving.items[order->moving.count++] =
                (Labelled){node_at(order, reached->items[i])->label, reached->items[i]};
    qsort(order->moving.items + first, order->moving.count - first, sizeof(Labelled), by_label);
    order->work += 12 * reached->count;
}

/* Moves the events that were reached in each direction to one side of a node. */
static void move_beside(EventOrder *order, Word place, Direction side) {
    order->moving.count = 0;
    gather(order, EARLIER, place);
    gather(order, LATER, place);
    Word last = side == LATER ? place : node_at(order, place)->neighbours[EARLIER];
    for (size_t i = 0; i < order->moving.count; i++) {
        move_after(order, order->moving.items[i].node, last);
        last = order->moving.items[i].node;
    }
}

static void begin_visit(EventOrder *order) {
    if (++order->visits)
        return;
    for (size_t i = 0; i < order->nodes.count; i++)
        order->nodes.items[i].visit = 0;
    order->visits = 1;
}

/* Moves `mover` past `other` in a direction. */
static bool reorder(EventOrder *order, Word mover, Word other, Direction direction) {
    Direction back = opposite(direction);
    begin_visit(order);
    order->path.count = order->reached[back].count = 0;
    order->overdue = NONE;
    Word tightest = reach(order, mover, direction, other);
    if (tightest == other) {
        trace(order, other, direction);
        return false;
    }
    Word bound = bound_of(order, tightest, direction);
    if (lies_beyond(order, bound, other, direction)) {
        move_beside(order, other, direction);
        return true;
    }
    Word blocked = reach(order, other, back, bound);
    Word first = direction == EARLIER ? tightest : blocked, last = direction == EARLIER ? blocked : tightest;
    if (must_come_before(order, last, first)) {
        trace(order, tightest, direction);
        trace(order, blocked, back);
        order->overdue = last;
        return false;
    }
    move_beside(order, bound, back);
    return true;
}

bool event_order_add(EventOrder *order, Word first, Word second, Word name, Direction preferred) {
    assert(first != second && order->edges.count < order->edges.capacity);
    order->work += 4;
    if (comes_before(order, second, first) && !(preferred == EARLIER ? reorder(order, first, second, EARLIER)
                                                                     : reorder(order, second, first, LATER)))
        return false;
    assert(comes_before(order, first, second));
    Word *from_earlier = &node_at(order, second)->edges[EARLIER],
         *to_later = &node_at(order, first)->edges[LATER];
    order->edges.items[order->edges.count] = (OrderEdge){{first, second}, {*from_earlier, *to_later}, name};
    *from_earlier = *to_later = (Word)order->edges.count++;
    return true;
}

void event_order_remove_last(EventOrder *order) {
    const OrderEdge *edge = &order->edges.items[--order->edges.count];
    node_at(order, edge->ends[LATER])->edges[EARLIER] = edge->next[EARLIER];
    node_at(order, edge->ends[EARLIER])->edges[LATER] = edge->next[LATER];
}
