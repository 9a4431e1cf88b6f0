/* What a search on the host is given: the operations of a problem, and which must precede which. It has one
 * form under every condition. */
#ifndef SOLVE_AGENDA_H
#define SOLVE_AGENDA_H

#include "solve/program_order.h"

/* An operation takes effect after every one that is due before its call, and after the one that it
 * follows. */
typedef struct {
    const Entry *entry; /* for its action; the times that count are below */
    Word object;
    Word origin;  /* its name in a PathStep */
    Time call;    /* the same for all under sequential consistency */
    Time due;     /* TIME_NEVER if it need not take effect */
    Time ended;   /* for guessing only: these are in the order of the real completions */
    Word follows; /* the index of its process's completed operation before it, or NONE */
} AgendaItem;

typedef struct {
    const Problem *objects; /* each has its own state, pool and `atomic`, and they share one model */
    Word object_count;
    bool has_program_order;  /* if not, there is one object, and no item follows another */
    ARRAY(AgendaItem) items; /* in order of their calls in the history */
} Agenda;

/* Fills a zeroed agenda from `program`, or from `problem` if that is NULL. It points into them. False without
 * memory. */
bool agenda_fill(Agenda *agenda, const Problem *problem, const ProgramOrder *program);
void agenda_free(Agenda *agenda);

static inline bool item_is_optional(const AgendaItem *item) { return item->due == TIME_NEVER; }

#endif
