/* Polynomial checks of linearizability, for objects whose values are distinct. */
#ifndef MONITORS_MONITOR_H
#define MONITORS_MONITOR_H

#include "history/history.h"

typedef enum {
    MONITOR_REGISTER,
    MONITOR_FIFO_QUEUE,
    MONITOR_STACK,
    MONITOR_PRIORITY_QUEUE, /* the least value leaves first */
    MONITOR_UNORDERED_QUEUE,
    MONITOR_NONE
} Monitor;

typedef enum {
    ACCESS_READ,   /* saw `value` */
    ACCESS_WRITE,  /* wrote `value` */
    ACCESS_CAS,    /* replaced `expected` by `value` */
    ACCESS_ADD,    /* added `value` */
    ACCESS_REMOVE, /* removed `value`; if it crashed, `value` means nothing */
    ACCESS_EMPTY,  /* found the container empty */
    ACCESS_PEEK,   /* saw `value` come next. Only the monitor of stacks takes it */
    /* No monitor takes this: see solve/container_history.h. */
    ACCESS_DRAIN, /* took the `expected` values in its problem's pool at `value`, or any if it crashed */
} AccessKind;

/* An operation, as a monitor reads it. */
typedef struct {
    Time call;
    Time completion; /* TIME_NEVER if it crashed */
    uint32_t kind;   /* an AccessKind */
    uint32_t value, expected;
} Access;

/* One object. A register starts as value 0, and a container empty. Failed operations and crashed reads are
 * left out. */
typedef struct {
    const Access *accesses; /* in order of call; times are distinct, but need not be consecutive */
    uint32_t count;
    uint32_t value_count; /* values are less than this; time and memory grow with it */
} Accesses;

typedef enum {
    MONITOR_VALID,
    MONITOR_INVALID,
    MONITOR_UNDECIDED, /* a precondition fails, memory ran out, or crashed removals leave it open */
} MonitorVerdict;

typedef ARRAY(uint32_t) Order; /* of indices of accesses */

/* When invalid, `*wrong_by` is a completion by which the object has gone wrong. When valid and `witness` is
 * not NULL, that receives the indices of a linearization: every completed access, and the crashed ones that
 * took effect. */
MonitorVerdict monitor_check(Monitor monitor, Accesses accesses, Time *wrong_by, Order *witness);

#endif
