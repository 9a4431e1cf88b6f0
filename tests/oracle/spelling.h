/* Trials as a user would write them. */
#ifndef ORACLE_SPELLING_H
#define ORACLE_SPELLING_H

#include "trial.h"

typedef struct {
    char text[160];
} Spelling;

const char *verb_name(Verb verb);
Spelling spell_value(Of model, TrialEvent event); /* EDN */
Spelling spell_initial(Rules rules);              /* EDN; the rules must be preset */
Spelling spell_options(Rules rules);              /* as on the command line */
void trial_print(const Trial *trial, FILE *file); /* EDN, with one event on each line */

#endif
