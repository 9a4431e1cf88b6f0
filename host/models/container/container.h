/* fifo-queue, unordered-queue, priority-queue and stack, which differ only in which item comes out next. A
 * model's variant is its discipline. */
#ifndef MODELS_CONTAINER_H
#define MODELS_CONTAINER_H

#include "models/model.h"

/* Indices in its list of functions: one for each :f. */
enum { CONTAINER_F_ADD, CONTAINER_F_REMOVE, CONTAINER_F_PEEK, CONTAINER_F_DRAIN };

extern const Model model_fifo_queue, model_unordered_queue, model_priority_queue, model_stack;
extern const Explainer container_explainer;
extern const Summarizer container_summarizer;
extern const Simulator fifo_queue_simulator, unordered_queue_simulator, priority_queue_simulator,
    stack_simulator;

#endif
