/* What operations need of an object and what they leave in it, in terms that the built-in models share. This
 * is all that explanations know of a model's meaning; every verdict still comes from the solver. */
#ifndef EXPLAIN_FOOTPRINT_H
#define EXPLAIN_FOOTPRINT_H

#include "explain/excerpt.h"

typedef enum {
    /* The state is cells that each hold a value: one cell, or one for each key or element. */
    FAMILY_REGISTER,
    FAMILY_MUTEX,
    FAMILY_STRING,
    FAMILY_SET,
    FAMILY_TRANSACTION,
    FAMILY_HANDOFF, /* an operation sees only its own value, or that of one that it overlaps */
    /* The state is items that are put in and taken out. */
    FAMILY_CONTAINER,
    /* Nothing is known but which operations only read. */
    FAMILY_COUNTER,
    FAMILY_USER
} Family;

Family family_of(const Rules *rules);
static inline bool has_cells(Family family) { return family < FAMILY_CONTAINER; }

typedef enum {
    TOUCH_NEEDS,  /* the cell holds the value */
    TOUCH_AVOIDS, /* it holds any other */
    TOUCH_WRITES,
    TOUCH_APPENDS,
    TOUCH_ADDS, /* the item `value` */
    TOUCH_REMOVES,
    TOUCH_REMOVES_ANY,
    TOUCH_COUNTS, /* depends on every item that is there */
} TouchKind;

typedef struct {
    uint32_t part;
    TouchKind kind;
    Value cell, value;
} Touch;

static inline bool is_need(Touch touch) { return touch.kind <= TOUCH_AVOIDS; }

/* A zeroed footprint can be filled, and filled again. */
typedef struct {
    ARRAY(Touch) touches;
    Words starts; /* where each part's touches begin, and then their number */
} Footprints;

bool footprint_of(Inquiry *inquiry, const Excerpt *excerpt, Footprints *footprint);
void footprint_free(Footprints *footprint);

/* One step of a transaction whose shape the model has accepted. */
Touch touch_of_step(const Values *values, Value step);

/* What a cell holds before any operation. */
Value initial_value(const Inquiry *inquiry, Value cell);
bool starts_with_item(const Rules *rules, Value item);

#endif
