/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_SET_OPERANDS_H
#define KERNELS_MODELS_SET_OPERANDS_H

/* `a` is an element's index and `b` whether it is in. A whole read stands for a state of `b` words. At pool
 * offset `a` it lists those that are not zero, in order, each after its index; then comes NONE. */
enum { SET_UPDATE, SET_CONTAINS, SET_READ };

#endif
