/* Triage takes histories and result files alike. This tells them apart. */
#ifndef CLI_TRIAGE_INPUTS_H
#define CLI_TRIAGE_INPUTS_H

#include "base/arena.h"
#include "cli/arguments.h"

/* Each is the command's arguments, with only the paths of one sort. */
typedef struct {
    Arguments histories, results;
    Arena arena;
} TriageInputs;

/* If standard input is among them, it is first copied to a temporary file, since it is read more than once.
 */
bool sort_inputs(const Arguments *arguments, TriageInputs *inputs);
void inputs_free(TriageInputs *inputs);

#endif
