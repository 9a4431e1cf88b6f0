/* What is kept of a run's results, in constant memory. A zeroed tally is empty. */
#ifndef CLI_TALLY_H
#define CLI_TALLY_H

#include "base/text.h"
#include "report/verdict.h"

enum { SLOWEST_KEPT = 10 };

typedef struct {
    Text history; /* escaped as for a terminal */
    double seconds;
} SlowHistory;

typedef struct {
    uint64_t histories, operations, warned;
    uint64_t verdicts[VERDICT_COUNT];
    SlowHistory slowest[SLOWEST_KEPT]; /* slowest first; unused places have 0 seconds */
} Tally;

void tally_add(Tally *tally, const linsweep_result *result);
void tally_time(Tally *tally, const char *history, double seconds);
void tally_free(Tally *tally);

/* `complete` is false if anything went wrong beside the results themselves. */
int tally_exit_status(const Tally *tally, bool complete);

/* "3 histories, 412 operations: 2 valid, 1 invalid". */
void tally_describe(const Tally *tally, Text *text, bool colour);

#endif
