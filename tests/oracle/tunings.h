/* The ways to run the checker, none of which may change a verdict. All use the device in the settings. */
#ifndef ORACLE_TUNINGS_H
#define ORACLE_TUNINGS_H

#include "panel.h"

/* Leaves the work to the general sweep. */
#define SWEEP "no-monitors,no-dense,no-shortcuts"

void check_tuned(const Panel *panel, const char *tune);
void check_unverified(const Panel *panel, const char *tune);
void check_every_tuning(const Panel *panel);

/* These also make sure that the kernel which was asked for settled objects. */
void check_kernel(const Panel *panel, linsweep_settler kernel);
void check_columns(const Panel *panel);      /* the bitmap and the list, from memory and from a pack */
void check_every_kernel(const Panel *panel); /* lane, group and wide */

#endif
