/* The rules of an order for the models that have footprints: registers, mutexes, transactions, wr and wrr. */
#ifndef SOLVE_ORDERING_CELL_RULES_H
#define SOLVE_ORDERING_CELL_RULES_H

#include "solve/ordering/search.h"

extern const OrderingRules cell_rules;

#endif
