/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_EXCHANGER_OPERANDS_H
#define KERNELS_MODELS_EXCHANGER_OPERANDS_H

/* `a` is offered and `b` received; nil is 0. */
enum { EXCHANGE_COMPLETED, EXCHANGE_CRASHED, EXCHANGE_ALONE };

/* The most that any of its specifications needs, with what intervals.cl adds. */
enum { EXCHANGER_STATE_WORDS = 6 };

#endif
