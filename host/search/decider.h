/* Decides objects under the order of their own times, each by the cheapest means that applies. */
#ifndef SEARCH_DECIDER_H
#define SEARCH_DECIDER_H

#include "models/encoder.h"
#include "search/dense.h"
#include "search/judge.h"
#include "search/ladder.h"

/* But for its engine, a zeroed decider is ready. It keeps its memory from one call to the next. */
typedef struct {
    Engine engine;
    Encoder encoder;
    Problem problem;
    DenseBatch dense;
    ARRAY(Subject *) dense_subjects;
    Cases cases;
} Decider;

/* Each subject is one object, and its seconds count as already spent. Witnesses are not yet verified. */
linsweep_status decide_objects(Decider *decider, const Rules *rules, Subject *subjects, size_t count,
                               Request request);
/* Encodes a subject's one object as the decider's problem. If it cannot, it rules on the subject instead. */
bool decider_encode(Decider *decider, const Rules *rules, Subject *subject);
void decider_free(Decider *decider);

Account open_account(double spent, double timeout);
/* Seconds for a shortcut, which must end even if the request has no timeout. */
double share_of_timeout(Request request, double share);

static inline Ruling unknown_for(Reason reason) {
    return (Ruling){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER, .reason = reason};
}

#endif
