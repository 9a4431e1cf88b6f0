/* Values with their types forgotten: 4, 4.0, "4" and :4 become one value, and so do :a and "a". */
#ifndef EXPLAIN_LOOSEN_H
#define EXPLAIN_LOOSEN_H

#include "base/index.h"
#include "history/value.h"

/* The caller sets the table, and both examples to VALUE_ABSENT. */
typedef struct {
    Values *values;
    Value example[2]; /* two that became one */
    Index loosened;
    ARRAY(Value) firsts; /* by loosened scalar: the first value that became it */
    bool failed;
} Loosener;

Value loosen(Loosener *loosener, Value value); /* without memory it sets `failed` */
void loosener_free(Loosener *loosener);

static inline bool loosener_found_lookalikes(const Loosener *loosener) {
    return !loosener->failed && loosener->example[0] != VALUE_ABSENT;
}

#endif
