/* What each :f of a history's nemesis does: begin a fault, heal some, or neither. That can depend on which
 * others the history has. :start begins a fault if :stop follows it, and heals one if :kill precedes it. */
#ifndef EXPLAIN_NEMESIS_ROLES_H
#define EXPLAIN_NEMESIS_ROLES_H

#include "base/index.h"
#include "explain/nemesis_names.h"
#include "history/history.h"

typedef enum { ROLE_NOTHING, ROLE_BEGINS, ROLE_HEALS, ROLE_ONE_OFF } NemesisRole;

enum { MOST_RELATED = 64 }; /* a later :f than so many is not related to the others */

typedef struct {
    NemesisName name;
    NemesisRole role;
    char fault[FAULT_NAME_SIZE]; /* the name of the faults that it makes */
    uint64_t heals;              /* a bit for each :f whose faults it heals */

    /* What its events show. */
    const char *reported; /* as family_reported */
    bool starts_nodes;
    uint64_t follows; /* a bit for each :f that comes just before it somewhere */
} NemesisFunction;

/* Start with a zeroed struct. */
typedef struct {
    Index numbers; /* of each :f, in order of first use */
    ARRAY(NemesisFunction) functions;
} NemesisRoles;

bool nemesis_roles_find(const History *history, const Values *values, NemesisRoles *roles); /* or no memory */
void nemesis_roles_free(NemesisRoles *roles);

static inline uint64_t function_bit(size_t number) {
    return number < MOST_RELATED ? UINT64_C(1) << number : 0;
}

#endif
