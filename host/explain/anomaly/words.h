/* An anomaly in words, in which its operations are T1, T2 and so on. Nothing here is escaped. */
#ifndef EXPLAIN_ANOMALY_WORDS_H
#define EXPLAIN_ANOMALY_WORDS_H

#include "explain/anomaly/anomaly.h"

/* The whole of it in a sentence, or the first edges of a long cycle. */
void phrase_anomaly(const Rechecker *rechecker, const Anomaly *anomaly, Text *text);
/* The start of that sentence for a cycle: its name and length. */
void phrase_cycle(const Anomaly *anomaly, Text *text);

/* The reason for a cycle's edge. With `cites`, an operation's first mention in the cycle gives its origin. */
void phrase_edge(const Rechecker *rechecker, const Anomaly *anomaly, size_t edge, bool cites, Text *text);
/* "ww", "wr", "rw", "realtime" or "process". */
const char *edge_kind_name(const Rechecker *rechecker, DependencyKind kind);

/* Appends "T1: ", for one, if the operation is named. */
void phrase_anomaly_label(const Anomaly *anomaly, OperationId id, Text *text);

#endif
