/* Histories whose keys can be read in two ways, such as a register's intervals that all have pairs for
 * values. A guess could pass a violation or invent one. So both readings are decided, and unless their
 * verdicts are the same, the history is an error. */
#ifndef SOLVE_RIVAL_KEYS_H
#define SOLVE_RIVAL_KEYS_H

#include "solve/solver.h"

/* LINSWEEP_BAD_INPUT, with a fault, if the split has a rival that is not known to give the same verdict. */
linsweep_status rule_out_rival_keys(Solver *solver, const Rules *rules, const Split *split, Fault *fault,
                                    linsweep_error *error);

#endif
