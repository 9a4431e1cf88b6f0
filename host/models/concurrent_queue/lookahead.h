/* What the completed dequeues say about each item, put to use before and during a search. */
#ifndef MODELS_CONCURRENT_QUEUE_LOOKAHEAD_H
#define MODELS_CONCURRENT_QUEUE_LOOKAHEAD_H

#include "models/encoder.h"

/* Goes over a problem whose entries and parameters are complete, and which has no first state yet. Returns
 * how many more words its state needs. */
size_t foresee_dequeues(Encoder *encoder);

#endif
