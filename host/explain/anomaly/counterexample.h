/* A counterexample that shows an anomaly. */
#ifndef EXPLAIN_ANOMALY_COUNTEREXAMPLE_H
#define EXPLAIN_ANOMALY_COUNTEREXAMPLE_H

#include "explain/anomaly/anomaly.h"

/* Finds an anomaly of the rechecker's task by its deadline, and an excerpt that the solver has found invalid.
 * If it cannot, it is false and leaves the anomaly zeroed. `is_minimal` is true if the anomaly is a shortest,
 * and no evidence can be dropped. */
bool find_anomaly_with_excerpt(Rechecker *rechecker, Anomaly *anomaly, Excerpt *excerpt, bool *is_minimal);

#endif
