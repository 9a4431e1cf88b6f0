/* What the results prove about each two of a classifier's members. These are the edges of a dependency graph
 * (Adya, "Weak Consistency", 1999), as far as they can be told where values may repeat. */
#ifndef EXPLAIN_KIND_RELATIONS_H
#define EXPLAIN_KIND_RELATIONS_H

#include "explain/kind/classifier.h"

/* Of a reader to a writer. Each is NULL, or an effect of the whole task. */
typedef struct {
    const Effect *seen;             /* a need that only the writer can have met */
    const Effect *missed, *missing; /* a write, and a need of its cell from before it */
    const Effect *shared;           /* a need that both met from one version, which both then changed */
    const Effect *conflict;         /* a write to a cell that both write */
} Relation;

typedef struct {
    Relation *pairs;
    size_t count; /* of members */
} Relations;

/* False without memory. Free `pairs` afterwards. */
bool find_relations(const Classifier *classifier, Relations *relations);

static inline const Relation *relation(const Relations *relations, size_t reader, size_t writer) {
    return &relations->pairs[reader * relations->count + writer];
}

/* Appends a clause in which `$` stands for an effect, `#` for its cell, and `@` for a member. */
void word_relation(Classifier *classifier, const char *pattern, const Effect *effect, size_t member);

#endif
