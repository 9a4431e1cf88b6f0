/* The rules of an order for queues and stacks. */
#ifndef SOLVE_ORDERING_ITEM_RULES_H
#define SOLVE_ORDERING_ITEM_RULES_H

#include "solve/ordering/search.h"

extern const OrderingRules item_rules;

#endif
