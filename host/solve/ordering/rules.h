/* The rules that the ordering search has, and the problems that each is for. */
#ifndef SOLVE_ORDERING_RULES_H
#define SOLVE_ORDERING_RULES_H

#include "solve/container_history.h"
#include "solve/ordering/search.h"

extern const OrderingRules cell_rules; /* registers, mutexes, transactions, wr and wrr */
extern const OrderingRules item_rules; /* queues and stacks */

/* NULL if there are none. */
static inline const OrderingRules *ordering_rules_for(const Problem *problem) {
    return problem->footprint_of ? &cell_rules : is_container(problem) ? &item_rules : NULL;
}

#endif
