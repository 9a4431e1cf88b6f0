/* wr and wrr (Hackett et al., "Substep Linearizability", 2.3): one operation writes a register, and then
 * reads it once or twice. */
#ifndef MODELS_WR_H
#define MODELS_WR_H

#include "models/model.h"

extern const Model model_wr, model_wrr;
extern const Explainer wr_explainer;
extern const Summarizer wr_summarizer;
extern const Simulator wr_simulator, wrr_simulator;

#endif
