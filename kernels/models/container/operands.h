/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_CONTAINER_OPERANDS_H
#define KERNELS_MODELS_CONTAINER_OPERANDS_H

/* `a` is an item, or zero for none. The two that take any item are what crashed operations become. */
enum {
    CONTAINER_ADD,
    CONTAINER_REMOVE,
    CONTAINER_REMOVE_ANY,
    CONTAINER_EMPTY,
    CONTAINER_PEEK,
    CONTAINER_DRAIN, /* its `b` items are in the pool at `a`. Its progress counts those that it has taken */
    CONTAINER_DRAIN_ANY
};
/* The start of the pool. */
enum { CONTAINER_DISCIPLINE, CONTAINER_CAPACITY, CONTAINER_PARAMETERS };
enum { DISCIPLINE_FIFO, DISCIPLINE_STACK, DISCIPLINE_PRIORITY, DISCIPLINE_UNORDERED };

#endif
