/* Runs a witness through the model, with none of the search's rules: to check it, or to show its states. */
#ifndef SEARCH_REPLAY_H
#define SEARCH_REPLAY_H

#include "models/encoder.h"
#include "search/engine.h"
#include "search/subject.h"

/* The steps whose states are wanted, as in judge_describe. */
typedef struct {
    size_t from, to;
    Text *states;
} Showing;

/* Fails with LINSWEEP_INTERNAL_ERROR if the witness does not hold. */
linsweep_status replay_witness(Engine *engine, Encoder *encoder, const Rules *rules, const Subject *subject,
                               Showing showing);

#endif
