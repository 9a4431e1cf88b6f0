/* exchanger: as Java's Exchanger, two overlapping calls swap their values. A call with no partner gets nil.
 */
#ifndef MODELS_EXCHANGER_H
#define MODELS_EXCHANGER_H

#include "models/model.h"

extern const Model model_exchanger;
extern const Explainer exchanger_explainer;
extern const Summarizer exchanger_summarizer;
extern const Simulator exchanger_simulator;

#endif
