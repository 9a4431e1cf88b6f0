/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_CONTAINER_OPERANDS_H
#define KERNELS_MODELS_CONTAINER_OPERANDS_H

/* The pool holds the discipline and the capacity. `a` is an item; zero is none. */
enum { CONTAINER_ADD, CONTAINER_REMOVE, CONTAINER_REMOVE_ANY, CONTAINER_EMPTY };
enum { CONTAINER_DISCIPLINE, CONTAINER_CAPACITY, CONTAINER_PARAMETERS };
enum { DISCIPLINE_FIFO, DISCIPLINE_STACK, DISCIPLINE_PRIORITY, DISCIPLINE_UNORDERED };

#endif
