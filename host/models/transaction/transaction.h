/* multi-register and snapshot-isolation: transactions of reads and writes over many keys. Each read or write
 * is a micro-op, as Jepsen calls it. */
#ifndef MODELS_TRANSACTION_H
#define MODELS_TRANSACTION_H

#include "models/model.h"

extern const Model model_multi_register, model_snapshot_isolation;
extern const Explainer transaction_explainer;
extern const Summarizer transaction_summarizer;
extern const Simulator multi_register_simulator, snapshot_isolation_simulator;

/* Each model's `footprint_of`. */
bool transaction_footprint(const Problem *problem, Action action, Footprint *footprint);
bool snapshot_footprint(const Problem *problem, Action action, Footprint *footprint);

#endif
