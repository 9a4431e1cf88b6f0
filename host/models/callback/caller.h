/* The caller's side of a model of callbacks. Every callback is made from here, under one lock, and the
 * answers to steps are remembered. It is safe for any number of threads. */
#ifndef MODELS_CALLBACK_CALLER_H
#define MODELS_CALLBACK_CALLER_H

#include "base/index.h"
#include "models/callback/memo.h"
#include "models/model.h"

#include <pthread.h>

/* An operation that has a number. Its values are in the caller's table. */
typedef struct {
    Value f, input;
    Value output;    /* VALUE_ABSENT if it crashed */
    bool is_start;   /* it is FUNCTION_START, which the caller never sees */
    bool only_reads; /* by the caller's promise */
} KnownOperation;

typedef struct {
    linsweep_model model;
    uint64_t most_bytes; /* for what it remembers. Beyond that, steps are asked each time */
    Memo memo;
    atomic_bool has_failed;

    pthread_mutex_t lock; /* for adding to the memo, and for all below */
    Values *values;       /* which outlast any batch, so that operations keep their numbers */
    Index value_pairs, numbers;
    ARRAY(KnownOperation) operations;
    Words lists;          /* the successors of each remembered step that has several */
    Words asked;          /* those of the step that was asked last */
    linsweep_error error; /* if it has failed */
} Caller;

bool caller_open(Caller *caller, const linsweep_model *model, uint64_t most_bytes); /* false without memory */
void caller_close(Caller *caller);

/* Numbers an operation of a table of values. NONE without memory. The lock must be held. */
Word caller_number(Caller *caller, const Rules *rules, const Operation *operation);

typedef enum {
    ASK_NEVER,   /* only a step that is remembered will do */
    ASK_LIGHTLY, /* if it fails, that is forgotten */
    ASK_FOR_REAL /* if it fails, the caller has failed */
} Asking;

/* Appends a step's successors, each once, and with the state itself last. False if there is no answer. */
bool caller_successors(Caller *caller, Word state, Word operation, Asking asking, Words *successors);
/* As callback_step, but NONE if there is no answer. */
Word caller_successor(Caller *caller, Word state, Word operation, Asking asking, Word choice, Word *next);

linsweep_status caller_status(Caller *caller, linsweep_error *error);
void caller_forget_failure(Caller *caller);

/* These need their callbacks. */
Value caller_key(Caller *caller, const Rules *rules, const Operation *operation);
void caller_describe_operation(Caller *caller, const Rules *rules, const Operation *operation, Text *text);
/* Without a callback, a state is its number. */
void caller_describe_state(Caller *caller, Word state, Text *text);

#endif
