/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_TRANSACTION_OPERANDS_H
#define KERNELS_MODELS_TRANSACTION_OPERANDS_H

/* At pool offset `a` are the counts of reads and writes, then a (key, value) pair for each, the
 * reads first. */
enum { TRANSACTION_COMMITTED, TRANSACTION_CRASHED, TRANSACTION_IMPOSSIBLE };
enum { TRANSACTION_READS, TRANSACTION_WRITES, TRANSACTION_PAIRS };
#define VALUE_LOCKED 0x80000000U /* in a state: written by a transaction between snapshot and commit */
#define VALUE_UNIQUE 0x40000000U /* on a value that never comes back once it is overwritten */
#define VALUE_UNKNOWN                                                                                        \
    0x40000000U /* in a window's first state: any read matches it. No version has this word */

#endif
