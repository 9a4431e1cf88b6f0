/* The built-in models' action codes, and the shapes of their pools, for the host's encoders and the kernels.
 */
#ifndef KERNELS_MODELS_OPERANDS_H
#define KERNELS_MODELS_OPERANDS_H

/* counter: `a` and `b` are the low and high words of the amount, or of the result. */
enum { COUNTER_ADD, COUNTER_READ };

/* kv: a state is a node in the trie of what is ever read. An append has `b` edges, sorted, at pool offset
 * `a`. */
enum { KV_GET, KV_PUT, KV_APPEND };
enum { KV_UNREADABLE = 0 };

/* set: `a` is an element's index and `b` whether it is in. A whole read has `b` words at pool offset `a`. */
enum { SET_UPDATE, SET_CONTAINS, SET_READ };

/* Queues and stacks: the pool holds the discipline and the capacity. `a` is an item; zero is none. */
enum { CONTAINER_ADD, CONTAINER_REMOVE, CONTAINER_REMOVE_ANY, CONTAINER_EMPTY };
enum { CONTAINER_DISCIPLINE, CONTAINER_CAPACITY, CONTAINER_PARAMETERS };
enum { DISCIPLINE_FIFO, DISCIPLINE_STACK, DISCIPLINE_PRIORITY, DISCIPLINE_UNORDERED };

/* Transactions: at pool offset `a` are the counts of reads and writes, then a (key, value) pair for each, the
 * reads first. */
enum { TRANSACTION_COMMITTED, TRANSACTION_CRASHED, TRANSACTION_IMPOSSIBLE };
enum { TRANSACTION_READS, TRANSACTION_WRITES, TRANSACTION_PAIRS };
#define VALUE_LOCKED 0x80000000U /* in a state: written by a transaction between snapshot and commit */
#define VALUE_UNIQUE 0x40000000U /* on a value that never comes back once it is overwritten */

/* wr and wrr: `a` is written. wr's `b` is its result; wrr's is the pool offset of its two. */
enum { WRITE_AND_READ, WRITE_AND_CRASH };

/* exchanger: `a` is offered and `b` received; nil is 0. */
enum { EXCHANGE_COMPLETED, EXCHANGE_CRASHED, EXCHANGE_ALONE };

/* concurrent-queue: the pool starts with the number of producers and the capacity. Items are a count and then
 * that many words, at pool offset `b`. */
enum {
    QUEUE_ENQUEUE,      /* `a` is the producer */
    QUEUE_DEQUEUE,      /* takes the items; if `a` is set, must also see every sub-queue empty */
    QUEUE_DEQUEUE_SOME, /* crashed: takes `a` items, whatever they are; if `b` is set, or all there are */
    QUEUE_SIZE          /* `a` is the result */
};
enum { QUEUE_PRODUCERS, QUEUE_CAPACITY, QUEUE_PARAMETERS };
enum { QUEUE_RANGE_BITS = 16, QUEUE_RANGE_MASK = 0xffff };

#endif
