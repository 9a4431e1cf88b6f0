/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_COUNTER_OPERANDS_H
#define KERNELS_MODELS_COUNTER_OPERANDS_H

/* `a` and `b` are the low and high words of the amount, or of the result. */
enum { COUNTER_ADD, COUNTER_READ };

#endif
