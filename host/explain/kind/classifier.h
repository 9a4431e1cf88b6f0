/* What the files of this folder share. Each has the rules for one kind of state, and returns FAILURE_NONE if
 * none applies. */
#ifndef EXPLAIN_KIND_CLASSIFIER_H
#define EXPLAIN_KIND_CLASSIFIER_H

#include "explain/excerpt.h"
#include "explain/phrase.h"
#include "models/kinds.h"

typedef struct {
    Rechecker *rechecker;
    const Explainer *explainer;
    Evidence evidence;
    /* The counterexample's operations as entries of the whole task, with the failing one first. Of a long one
     * they are only the last. */
    Words members;
    Text reason; /* a clause that could follow "but"; or empty */
} Classifier;

enum { MOST_MEMBERS = 32 };

/* The effects of one entry. */
typedef struct {
    const Effect *first, *end;
} EffectRange;

static inline EffectRange effects_of(const Effects *effects, uint32_t entry) {
    if (!effects->list.count)
        return (EffectRange){0};
    return (EffectRange){effects->list.items + effects->starts.items[entry],
                         effects->list.items + effects->starts.items[entry + 1]};
}

static inline EffectRange all_effects(const Effects *effects) {
    return (EffectRange){effects->list.items,
                         effects->list.count ? effects->list.items + effects->list.count : NULL};
}

static inline const ExcerptEntry *whole_entry(const Classifier *classifier, uint32_t entry) {
    return &classifier->evidence.whole->excerpt->items[entry];
}

/* Whether to make another pass over the whole task. A few are always made, so that a kind does not depend on
 * how busy the machine is. */
static inline bool has_time_for(const Classifier *classifier, size_t passes_so_far) {
    enum { FEW_PASSES = 16 };
    return passes_so_far < FEW_PASSES || clock_seconds() < classifier->evidence.deadline;
}

/* The entry of the whole task that one of the counterexample stands for. */
uint32_t entry_in_whole(const Classifier *classifier, uint32_t entry);

/* The kind of a failure to which no earlier operation gave what was needed, with its reason. `writer` is an
 * entry of the whole task, which has that origin. */
FailureKind kind_of_source(Classifier *classifier, Effect need, Origin origin, uint32_t writer);

FailureKind kind_for_cells(Classifier *classifier);
FailureKind kind_for_items(Classifier *classifier);

/* The anomalies that involve one or two of the members, and the cycles among any number. */
FailureKind kind_of_pair(Classifier *classifier);
FailureKind kind_of_cycle(Classifier *classifier);

/* A stale read or a lost write. The write and the need are effects of the whole task, or like them. */
FailureKind kind_of_missed_write(const Classifier *classifier, Effect write, Effect need);

/* Appends a name for a failure that has no kind. */
void find_signature(Classifier *classifier, Text *name);
const char *signature_meaning(const char *name);

#endif
