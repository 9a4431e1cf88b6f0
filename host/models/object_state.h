/* The state that an order of operations leaves, in values and not in the words of one problem. It is a list
 * of cells, which a model uses either by name, as for a register or a set, or by position, as for a queue.
 *
 * Operations that overlap may have had another order, which leaves another state. Until a result shows which,
 * the cell is unconfirmed, and those operations are kept so that they can be ordered again. That affects no
 * verdict's truth, only whether one can be reached. */
#ifndef MODELS_OBJECT_STATE_H
#define MODELS_OBJECT_STATE_H

#include "base/index.h"
#include "models/live_operation.h"

typedef struct {
    Value name;
    Value value;                /* VALUE_ABSENT in a new cell, and in one that need not be kept */
    uint64_t changed_until;     /* the latest completion of an operation that changed it */
    uint64_t unconfirmed_since; /* the call of one whose place in the order is a guess; or EVENT_NEVER */
} StateCell;

/* A zeroed state has no cells. */
typedef struct {
    ARRAY(StateCell) cells;
    Index names; /* numbers the cells, if there are many and they are used by name; else it is empty */
} ObjectState;

static inline StateCell new_cell(Value name, Value value) { return (StateCell){name, value, 0, EVENT_NEVER}; }

StateCell *state_cell(ObjectState *state, Value name);   /* adds it if need be; NULL without memory */
Value state_value(const ObjectState *state, Value name); /* VALUE_ABSENT if there is no such cell */

bool state_copy(ObjectState *to, const ObjectState *from); /* false without memory */
void state_free(ObjectState *state);
uint64_t state_unconfirmed_since(const ObjectState *state);

static inline bool state_is_indexed(const ObjectState *state) { return state->names.keys.count; }

/* Both are false without memory. */
bool state_compact(ObjectState *state);                  /* drops the cells that need not be kept */
bool state_reindex(ObjectState *state, bool is_indexed); /* after the cells or their names have changed */

/* Each notes what an operation does to a cell, apart from its value. */
void cell_overwrite(StateCell *cell, const LiveOperation *live);
void cell_append(StateCell *cell, const LiveOperation *live);
void cell_observe(StateCell *cell, const LiveOperation *live);

#endif
