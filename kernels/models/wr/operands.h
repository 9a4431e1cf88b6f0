/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_WR_OPERANDS_H
#define KERNELS_MODELS_WR_OPERANDS_H

/* `a` is written. wr's `b` is its result; wrr's is the pool offset of its two. */
enum { WRITE_AND_READ, WRITE_AND_CRASH };

/* Enough for either interval specification, with what intervals.cl adds. */
enum { WR_INTERVAL_STATE_WORDS = 6 };

#endif
