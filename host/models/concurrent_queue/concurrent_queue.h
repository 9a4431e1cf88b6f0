/* concurrent-queue: moodycamel's queue, which is a FIFO queue for each producer, with bulk operations. */
#ifndef MODELS_CONCURRENT_QUEUE_H
#define MODELS_CONCURRENT_QUEUE_H

#include "models/explainer.h"

/* Indices in its list of functions: one for each :f. */
enum { QUEUE_F_ENQUEUE, QUEUE_F_DEQUEUE, QUEUE_F_SIZE, QUEUE_F_ENQUEUE_BULK, QUEUE_F_DEQUEUE_BULK };

extern const Model model_concurrent_queue;
extern const Explainer concurrent_queue_explainer;
extern const Summarizer concurrent_queue_summarizer;
extern const Simulator concurrent_queue_simulator;

static inline Value sub_queue_of(const Operation *enqueue) {
    return enqueue->producer == VALUE_ABSENT ? enqueue->process : enqueue->producer;
}

/* Parts of the explainer. */
Emptiness queue_emptiness(const Rules *rules, const Operation *operation);
void queue_find_more_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink);

#endif
