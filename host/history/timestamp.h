/* A time by the recorder's clock, in its own unit. Nanoseconds since 1970 and seconds with a fraction are
 * both held exactly, because rounding would make operations overlap that did not. */
#ifndef HISTORY_TIMESTAMP_H
#define HISTORY_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

#define TIMESTAMP_UNIT UINT64_C(1000000000000000000)

typedef struct {
    int64_t whole;
    uint64_t fraction; /* to be added, in parts of TIMESTAMP_UNIT */
} Timestamp;

#define NO_TIMESTAMP ((Timestamp){0, UINT64_MAX})

static inline bool is_timestamp(Timestamp time) { return time.fraction < TIMESTAMP_UNIT; }

static inline bool timestamp_before(Timestamp a, Timestamp b) {
    return a.whole != b.whole ? a.whole < b.whole : a.fraction < b.fraction;
}

/* Roughly how much later `a` is than `b`. */
static inline double timestamp_difference(Timestamp a, Timestamp b) {
    return (double)(int64_t)((uint64_t)a.whole - (uint64_t)b.whole) +
           (double)(int64_t)(a.fraction - b.fraction) / (double)TIMESTAMP_UNIT;
}

#endif
