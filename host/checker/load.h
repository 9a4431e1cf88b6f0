/* A batch on its way through the judges: its histories split into subjects, and what is known of each. */
#ifndef CHECKER_LOAD_H
#define CHECKER_LOAD_H

#include "search/judge.h"

/* One history. */
typedef struct {
    size_t first, count; /* of its matters */
    size_t pending;      /* those not yet ruled on */
    Split split;
    Fault fault; /* in its keys */
    bool skipped, too_large;
    bool has_failure;
} Docket;

/* One subject. Its objects are made only while a thread needs them. */
typedef struct {
    uint32_t history, object;
    uint32_t operations;
    Subject subject;
} Matter;

/* A zeroed load can be opened, and opened again. */
typedef struct {
    Batch *batch;
    Rules rules;
    ARRAY(Docket) dockets;
    ARRAY(Matter) matters;
    uint64_t operations;
} Load;

linsweep_status load_open(Load *load, Batch *batch, const Model *model, const Options *options,
                          const linsweep_listener *listener, linsweep_error *error);
void load_free(Load *load);

/* Subjects ready for a judge, and the memory that they point to. A zeroed one is empty. */
typedef struct {
    Words matters; /* indices, which the caller sets */
    ARRAY(Subject) subjects;
    ARRAY(Object) objects;
    ARRAY(Operation) operations;
} Slice;

bool slice_fill(Slice *slice, const Load *load); /* false without memory */
void slice_free(Slice *slice);

/* The key of a matter's object, or VALUE_ABSENT. */
Value matter_key(const Load *load, const Matter *matter);

#endif
