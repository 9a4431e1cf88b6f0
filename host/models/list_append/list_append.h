/* list-append: transactions that append to lists and read them whole, as in Elle (Kingsbury and Alvaro,
 * "Elle: Inferring Isolation Anomalies from Experimental Observations", 2020). */
#ifndef MODELS_LIST_APPEND_H
#define MODELS_LIST_APPEND_H

#include "models/model.h"

extern const Model model_list_append;
extern const Explainer list_append_explainer;
extern const Summarizer list_append_summarizer;
extern const Simulator list_append_simulator;

bool list_append_dependencies(const Rules *rules, const Operation *operations, Word count, Word first,
                              DependencyGraph *graph);

#endif
