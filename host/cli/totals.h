/* A run's counts and its slowest histories, in constant memory. Zeroed totals are empty. */
#ifndef CLI_TOTALS_H
#define CLI_TOTALS_H

#include "base/text.h"
#include "report/verdict.h"

enum { SLOWEST_KEPT = 10, MOST_MODELS = 32 };

/* How many histories --model auto took a model for. */
typedef struct {
    Text name;
    uint64_t count;
} ModelCount;

typedef struct {
    Text history; /* escaped as for a terminal */
    double seconds;
} SlowHistory;

typedef struct {
    bool strict; /* a warning is an error */
    uint64_t histories, operations, warned;
    uint64_t verdicts[VERDICT_COUNT];
    ModelCount models[MOST_MODELS];    /* in order of first use; unused places have a count of 0 */
    SlowHistory slowest[SLOWEST_KEPT]; /* slowest first; unused places have 0 seconds */
} Totals;

void totals_add(Totals *totals, const linsweep_result *result);
void totals_note_time(Totals *totals, const char *history, double seconds);
void totals_free(Totals *totals);

/* `complete` is false if anything went wrong beside the results themselves. */
int totals_exit_status(const Totals *totals, bool complete);

/* "3 histories, 412 operations: 2 valid, 1 invalid", then any models that were chosen, and warnings. */
void totals_describe(const Totals *totals, Text *text, bool colour);

#endif
