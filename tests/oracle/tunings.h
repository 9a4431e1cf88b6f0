/* The ways to run the checker, none of which may change a verdict. All use the device in the settings. */
#ifndef ORACLE_TUNINGS_H
#define ORACLE_TUNINGS_H

#include "case_set.h"

/* Leaves the work to the general sweep. */
#define SWEEP "no-monitors,no-dense,no-shortcuts,no-split,only-sweeps"
/* Also switches off every rung of the ladder but one, which sweeps the whole object and drops nothing. */
#define EXACT_SWEEP SWEEP ",no-narrow,no-loose,no-relaxed,no-refinement,no-windows,no-pieces,no-lookahead"
/* Leaves the work to the searches on the host. */
#define SEARCHES "no-monitors,no-dense,no-shortcuts,no-sweeps"

void check_tuned(const TestSet *set, const char *tune);
void check_unverified(const TestSet *set, const char *tune);
void check_every_tuning(const TestSet *set);

/* These also make sure that the kernel which was asked for settled objects. */
void check_kernel(const TestSet *set, linsweep_settler kernel);
void check_columns(const TestSet *set);      /* the bitmap and the list, from memory and from a pack */
void check_every_kernel(const TestSet *set); /* lane, group and wide */
/* Group and wide, for large cases, whose failures take long to confirm and need it only once. */
void check_shared_kernels_unverified(const TestSet *set);

#endif
