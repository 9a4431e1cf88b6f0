/* Imports many values from one table into another. Each distinct value is imported once, and then
 * remembered. */
#ifndef HISTORY_TRANSFER_H
#define HISTORY_TRANSFER_H

#include "history/pairing.h"

typedef struct Transfer {
    Values *to;
    const Values *from;
    Value *known; /* indexed by a value of `from`: its value in `to`, or nil until it is met */
    bool failed;
} Transfer;

/* False without memory. Neither table may gain values by other means until the end. */
bool transfer_begin(Transfer *transfer, Values *to, const Values *from);
/* False if memory ran out on the way. */
bool transfer_end(Transfer *transfer);

static inline Value transfer_value(Transfer *transfer, Value value) {
    if (value <= VALUE_TRUE || value_tag(value) != TAG_TABLE)
        return value;
    if (!transfer->known[value]) {
        transfer->known[value] = value_import_once(transfer->to, transfer->from, value, transfer->known);
        transfer->failed |= transfer->known[value] == VALUE_ABSENT;
    }
    return transfer->known[value];
}

/* These replace the values in place. */
void transfer_operation(Transfer *transfer, Operation *operation);
void transfer_events(Transfer *transfer, RecordedEvent *events, size_t count);
void transfer_intervals(Transfer *transfer, Interval *intervals, size_t count);

/* Adds a copy of the history to the batch, which is then to be sealed. False without memory. */
bool transfer_history(Batch *batch, const Values *from, const History *history);

#endif
