/* What a model uses to change the operations of an excerpt, so that a counterexample gets shorter. */
#ifndef MODELS_REWRITER_H
#define MODELS_REWRITER_H

#include "base/index.h"
#include "models/excerpt.h"

typedef struct {
    const Rules *rules;
    Values *values; /* the rules' table */
    /* For narrowing: the cells that may be left out, of which those numbered from `first` up to `end` are. */
    const Index *cells;
    size_t first, end;
    bool no_memory;
} Rewriter;

bool rewriter_keeps_cell(const Rewriter *rewriter, Value cell);

/* A collection with only the items that stay. */
Value rewriter_filter(Rewriter *rewriter, Value collection, bool (*stays)(const Rewriter *, Value item));

/* Gives an entry another value, and if that differs, marks it with `change`. */
void rewrite_value(ExcerptEntry *entry, Value value, uint8_t change);

/* Makes a completed entry a plain write of a value. `function` is an index among the model's. */
void rewrite_as_write(const Rewriter *rewriter, ExcerptEntry *entry, uint32_t function, Value value);

#endif
