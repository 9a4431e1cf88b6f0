/* The faults that a history's nemesis caused, and how long each lasted. */
#ifndef EXPLAIN_FAULTS_H
#define EXPLAIN_FAULTS_H

#include "explain/nemesis_names.h"
#include "history/history.h"

/* An operation that names its nodes makes one fault for each, since they can be healed apart. An operation
 * that repeats a fault while it is active makes no other. */
typedef struct {
    char name[FAULT_NAME_SIZE]; /* its family, such as "partition" or "kill": ASCII letters, digits and - */
    Time start;                 /* the invocation of the operation that caused it */
    /* The completion of the operation that healed it, or TIME_NEVER. A one-off fault, such as a corrupted
     * file, ends at its own completion. */
    Time end;
    Value node; /* or VALUE_ABSENT */
    bool is_one_off;
} NemesisFault;

typedef ARRAY(NemesisFault) Faults;

/* Replaces the list's contents with the history's faults, in order of start. False without memory. */
bool find_faults(const History *history, const Values *values, Faults *faults);

/* Whether it was active at any time from `first` to `last`. */
static inline bool fault_overlaps(const NemesisFault *fault, Time first, Time last) {
    return fault->start <= last && first <= fault->end;
}

#endif
