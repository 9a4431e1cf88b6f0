/* Values with their types erased, so that 4, 4.0, "4" and :4 become one value, and so do :a and "a". */
#ifndef EXPLAIN_ERASE_TYPES_H
#define EXPLAIN_ERASE_TYPES_H

#include "base/index.h"
#include "history/value.h"

/* The caller sets the table, sets both examples to VALUE_ABSENT, and zeroes the rest. */
typedef struct {
    Values *values;
    Value example[2];    /* two different values that became one */
    Index erased;        /* numbers the scalars that have come out */
    ARRAY(Value) firsts; /* by that number: the first value that became it */
    bool failed;         /* for lack of memory */
} TypeEraser;

Value erase_types(TypeEraser *eraser, Value value);
void eraser_free(TypeEraser *eraser);

static inline bool eraser_found_lookalikes(const TypeEraser *eraser) {
    return !eraser->failed && eraser->example[0] != VALUE_ABSENT;
}

#endif
