/* Every failure of a run, and the kinds that they fall into. A failure is an invalid object. Zeroed failures
 * are empty. */
#ifndef CLI_TRIAGE_FAILURES_H
#define CLI_TRIAGE_FAILURES_H

#include "base/arena.h"
#include "cli/arguments.h"

/* A run, as far as is needed to read its histories again. */
typedef struct {
    Arguments arguments;      /* it has no paths if they are not known */
    const char *directory;    /* that its paths are relative to; NULL for the current one */
    const char *model_digest; /* of a .cl model at the time; or NULL */
    bool is_own;              /* it is this process's, so "-" is still its standard input */
} FailureRun;

/* An invalid history. */
typedef struct {
    const char *name;
    const char *pack; /* the path that holds it, if its name does not begin with that; or NULL */
    uint64_t operations;
    uint32_t run;
    uint32_t first, count; /* of its failures */
} FailedHistory;

typedef struct {
    uint32_t history;
    linsweep_finding finding; /* its kind is NULL until that is known */
} FailedObject;

typedef struct {
    const char *name;
    uint64_t count;
} FaultCount;

typedef struct {
    const char *name;
    ARRAY(uint32_t) failures; /* in the order of the results */
    uint32_t example;         /* the smallest */
    uint64_t histories;
    ARRAY(FaultCount) faults; /* the commonest first */
    uint64_t with_nemesis,
        without_fault; /* failures in a history that has a nemesis, and those of them at no fault */
} FailureGroup;

typedef struct {
    ARRAY(FailureRun) runs; /* results are added to the last */
    ARRAY(FailedHistory) histories;
    ARRAY(FailedObject) objects;
    ARRAY(FailureGroup) groups; /* the commonest first */
    Arena arena;
} Failures;

/* The kind of a failure whose result has none, and whose history could not be read again. */
#define UNCLASSIFIED "unclassified"

bool failures_add(Failures *failures, const linsweep_result *result);
/* Replaces what is known of a failure by a copy of a finding. */
bool failures_update(Failures *failures, FailedObject *object, const linsweep_finding *finding);
bool failures_group(Failures *failures); /* once all are known */
void failures_free(Failures *failures);

const char *group_meaning(const FailureGroup *group);

static inline const FailedHistory *history_of(const Failures *failures, const FailedObject *object) {
    return &failures->histories.items[object->history];
}

#endif
