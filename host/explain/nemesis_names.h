/* What the :f of a nemesis says by itself. Jepsen leaves these names to each test, so this knows the words of
 * its own nemeses and their common synonyms. faults.c settles what depends on the rest of the history. */
#ifndef EXPLAIN_NEMESIS_NAMES_H
#define EXPLAIN_NEMESIS_NAMES_H

#include "history/value.h"

enum { FAULT_NAME_SIZE = 32 };

typedef enum {
    VERB_NONE,    /* :kill, :bump-clock, :bitflip */
    VERB_START,   /* :start-partition begins a fault, but :start after :kill heals one */
    VERB_STOP,    /* :stop-partition heals a fault, but :stop before :start begins one */
    VERB_HEAL,    /* :heal, :reset-clock, :resume */
    VERB_RESTART, /* heals a kill, or else is a fault of its own */
    VERB_ONE_OFF, /* a fault that is over when its operation completes */
    VERB_OBSERVE  /* :check-clock-offsets changes nothing */
} NemesisVerb;

typedef struct {
    NemesisVerb verb;
    const char *family;            /* "partition", "kill", "pause", "clock" or "packet"; else "" */
    char subject[FAULT_NAME_SIZE]; /* the other words, such as "primary" in :kill-primary */
} NemesisName;

NemesisName nemesis_name_read(const Values *values, Value f);

/* The family that a value reports, as [:isolated ...] or {"n1" [:paused ...]} do; or "". */
const char *family_reported(const Values *values, Value value);
/* Whether the value of a :start says that it is of nodes: :all, or {"n1" :started}. */
bool reports_started_nodes(const Values *values, Value value);

#endif
