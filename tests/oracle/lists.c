/* Every list that has been made is a node of one tree, whose root is the empty list. */
#include "lists.h"

#include <stdlib.h>

typedef struct {
    Datum parent, last;
    Datum child, sibling; /* NIL for none */
} ListNode;

static ListNode *nodes;
static int node_count, capacity;
static Datum first_singleton = NIL;

Datum list_with(Datum list, Datum element) {
    if (node_count == capacity) {
        capacity = 2 * capacity + 1;
        ListNode *grown = realloc(nodes, (size_t)capacity * sizeof *nodes);
        if (!grown)
            abort();
        nodes = grown;
    }
    Datum *link = list == NIL ? &first_singleton : &nodes[list].child;
    while (*link != NIL && nodes[*link].last != element)
        link = &nodes[*link].sibling;
    if (*link == NIL) {
        nodes[node_count] = (ListNode){list, element, NIL, NIL};
        *link = node_count++;
    }
    return *link;
}

Datum list_without(Datum list, Datum element) {
    if (list == NIL)
        return NIL;
    Datum start = list_without(list_but_last(list), element);
    return list_last(list) == element ? start : list_with(start, list_last(list));
}

Datum list_last(Datum list) { return nodes[list].last; }
Datum list_but_last(Datum list) { return nodes[list].parent; }
