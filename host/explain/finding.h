/* Puts what explaining has found into a result's finding. The text is copied to the arena. All are false
 * without memory. */
#ifndef EXPLAIN_FINDING_H
#define EXPLAIN_FINDING_H

#include "explain/kind/kind.h"
#include "explain/string_list.h"
#include "history/history.h"
#include "linsweep.h"

/* `time` is that of the completion that the sentence blames. An empty sentence is none. */
bool finding_set_sentence(linsweep_finding *finding, const Text *sentence, const History *history, Time time,
                          Arena *arena);
bool finding_set_hints(linsweep_finding *finding, const StringList *hints, Arena *arena);

bool finding_set_kind(linsweep_finding *finding, const KindReport *report, Arena *arena);

#endif
