/* What operations read and write, in terms that do not depend on the model.
 *
 * Explanations use effects to guess which operations depend on which. They decide no verdict: every
 * counterexample is checked by the solver. But an effect that is missing lets the shrinker drop an operation
 * that another needed, and so blame the wrong ones. */
#ifndef MODELS_EFFECTS_H
#define MODELS_EFFECTS_H

#include "base/index.h"
#include "models/excerpt.h"

typedef enum {
    /* Of a state that is cells, each of which holds a value. Where there is only one cell, it is named nil.
     */
    EFFECT_NEEDS,  /* the cell holds the value */
    EFFECT_AVOIDS, /* the cell holds any other value */
    EFFECT_WRITES,
    EFFECT_APPENDS, /* changes the cell without wiping out what it held */
    /* Of a state that is items. The item is the value, and the cell is nil unless the item can be narrowed
       away. */
    EFFECT_ADDS,
    EFFECT_REMOVES,
    EFFECT_SEES,        /* the item is there, and stays */
    EFFECT_REMOVES_ANY, /* crashed, so the item is not known */
    EFFECT_COUNTS,      /* depends on every item that is there */
} EffectKind;

typedef struct {
    uint32_t entry; /* whose effect it is: an index in the excerpt */
    EffectKind kind;
    Value cell, value;
} Effect;

static inline bool is_need(Effect effect) { return effect.kind <= EFFECT_AVOIDS; }

/* The effects of a whole excerpt. Start with a zeroed struct; filling it again reuses its memory. */
typedef struct {
    const Rules *rules;
    const Excerpt *excerpt;
    ARRAY(Effect) list; /* entry by entry; within one, its model puts needs first where it can */
    Words starts;       /* where each entry's effects begin in the list, and then the list's length */
    size_t most;        /* if not 0, filling fails once the list is longer than this */
} Effects;

bool effects_fill(Effects *effects, const Rules *rules, const Excerpt *excerpt); /* false without memory */
void effects_free(Effects *effects);

static inline const ExcerptEntry *entry_of(const Effects *effects, Effect effect) {
    return &effects->excerpt->items[effect.entry];
}

/* Whether --initial is a collection that has this item. */
bool starts_with_item(const Rules *rules, Value item);

/* ---- For the models ---- */

typedef struct {
    const Rules *rules;
    Effects *effects;
    uint32_t entry;
    Index surveyed; /* for the model: lasts from its survey to the last operation */
    Index scratch;  /* for the model: empty at the start of each operation */
    bool no_memory;
} EffectRecorder;

void record_effect(EffectRecorder *recorder, EffectKind kind, Value cell, Value value);
void record_for_each(EffectRecorder *recorder, EffectKind kind, Value collection); /* with a cell of nil */

#endif
