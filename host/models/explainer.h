/* What a model tells host/explain, so that its failures get short counterexamples and reasons in its own
 * words. Every field is optional. The more of them a model fills, the better its explanations; verdicts do
 * not change.
 */
#ifndef MODELS_EXPLAINER_H
#define MODELS_EXPLAINER_H

#include "models/dependencies.h"
#include "models/guesses.h"
#include "models/kinds.h"
#include "models/quote.h"
#include "models/rewriter.h"

typedef enum {
    STATE_IS_OPAQUE, /* no effects: any change may matter to any later operation */
    STATE_IS_CELLS,  /* registers, by key or by element */
    STATE_IS_ITEMS,  /* a container */
} StateKind;

/* Which writes to a cell an operation can see. */
typedef enum {
    SEES_LATEST,             /* whichever took effect last */
    SEES_OVERLAPPING,        /* only that of another operation which overlaps it */
    SEES_OWN_OR_OVERLAPPING, /* the same, or else its own, as it writes before it reads */
} Visibility;

/* Whether an operation's result says that a container was empty. */
typedef enum { EMPTINESS_NONE, EMPTINESS_FOUND, EMPTINESS_DRAINED } Emptiness;

/* Takes reasons for a failure: clauses that could follow "but". In a pattern, `$` stands for what the effect
 * is about, and each `@` for the next of the entries. `add` returns whether there is a use for more. A search
 * that takes more than linear time must stop once `has_time` is false. */
typedef struct ReasonSink {
    bool (*add)(struct ReasonSink *sink, const char *pattern, Effect effect, const uint32_t *entries);
    bool (*has_time)(const struct ReasonSink *sink);
} ReasonSink;

/* A need of the failing operation that no write could have met. */
typedef struct {
    Effect need;
    uint32_t overwriter; /* the last write that certainly came before it; or NONE */
    uint32_t stale;      /* the last write that would have met the need, but was overwritten; or NONE */
} UnmetNeed;

/* What stays of a counterexample that is projected. */
typedef struct {
    const Index *cells; /* each a pair_key of an object and a cell */
    const Index
        *values; /* each a pair_key of a cell's number among those, and a value that is written there */
} Kept;

struct Explainer {
    /* ---- Effects ---- */
    StateKind state;
    Visibility visibility;
    bool has_many_cells;
    bool has_transactions; /* an operation reads and writes any cells that it likes */
    /* Records an operation's effects. It is needed unless the state is opaque. `survey` runs first. A crashed
     * operation may have a value of any shape, since failed ones are looked at in that form too. */
    void (*record)(EffectRecorder *recorder, const Operation *operation);
    void (*survey)(EffectRecorder *recorder, const Excerpt *excerpt);
    /* What a cell holds before any operation. The default is --initial, or nil. */
    Value (*initial_value)(const Rules *rules, Value cell);
    /* Whether a write could be, or be part of, what is needed. The default is that their values are equal. */
    bool (*could_supply)(const Values *values, Effect write, Effect need);
    /* Whether an operation says anything about the object. The default is any that neither failed nor is a
     * crashed read. */
    bool (*constrains)(const Rules *rules, const Operation *operation);

    /* An operation that is made crashed keeps its result, since the model may know no other kind. */
    bool keeps_results;
    /* Its values may stand for the caller's own, so no hint tries other values, keys or models. */
    bool has_private_values;

    /* ---- Wording ---- */
    /* Appends a whole operation with its result. False if it is to be worded as usual. */
    bool (*describe_operation)(const Rules *rules, const Operation *operation, Text *text);
    /* Appends what the model's state_as_value gave. The default is that value. */
    void (*quote_state)(const Rules *rules, Value state, Text *text);
    /* Whether a successful operation's value is shown after an arrow. The default goes by its Function. */
    bool (*has_result)(const Function *function, const Operation *operation);
    bool omits_nil_argument;
    /* Appends what `$` stands for. The default is the effect's value. */
    void (*quote_effect)(const Values *values, Effect effect, Text *text);
    /* Replaces the default words for an unmet need, which speak of values written and overwritten. */
    void (*word_unmet_need)(UnmetNeed unmet, ReasonSink *sink);
    /* Replaces the default search for reasons. Each that it adds must be enough to explain the failure. */
    void (*find_reasons)(const Effects *effects, uint32_t failing, ReasonSink *sink);
    /* The same, for when the default search has found none. */
    void (*find_more_reasons)(const Effects *effects, uint32_t failing, ReasonSink *sink);
    /* For a model with dependencies: a clause for each kind of edge from {0} to {1}, as in a DirectAnomaly.
     */
    const char *dependency_patterns[DEPENDENCY_ORDER];

    /* ---- Kinds ---- */
    /* Comes before the rules that go by effects, which it leaves a failure to with FAILURE_NONE. */
    FailureKind (*find_kind)(const Evidence *evidence);
    /* For a state of items, which needs the first. */
    Emptiness (*emptiness)(const Rules *rules, const Operation *operation);
    bool (*is_first_in_first_out)(const Rules *rules);

    /* ---- Guesses, which are checked before they are shown ---- */
    /* Makes the failing operation one that can be tried with other results, to list those that were possible.
     * False if it is not of that kind. Only for a state that is items, or one cell. */
    bool (*make_probe)(const Rules *rules, Operation *operation);
    /* Values of --initial that might make the history pass, from the effects of a whole task. */
    void (*guess_initial)(const Effects *effects, Guesses *guesses);

    /* ---- Rewriting. No rewrite may turn a valid excerpt invalid. ---- */
    /* Makes a successful operation a blind write of the state that it proves, which depends on nothing
     * earlier. */
    void (*make_blind)(Rewriter *rewriter, ExcerptEntry *entry);
    /* Replaces the entries of one object that end before `cut` by fewer, which reach the same state. False if
     * it cannot. */
    bool (*merge_before)(Rewriter *rewriter, Excerpt *excerpt, Time cut);
    /* For an opaque state: marks the entries that it finds only read. If the entries can reach few states in
     * any order, it also lists them all, as state_as_value would give them. */
    void (*list_states)(Rewriter *rewriter, Excerpt *excerpt, double deadline, Words *states);
    /* Takes the rewriter's cells out of an entry. False if nothing is left of it. */
    bool (*narrow)(Rewriter *rewriter, ExcerptEntry *entry);
    bool (*must_keep_cell)(const Rules *rules, Value cell); /* from being narrowed away */
    /* For a model with dependencies: takes all but what is kept out of an entry. */
    void (*project)(Rewriter *rewriter, ExcerptEntry *entry, Kept kept);
};

/* Words for an unmet need, where an operation sees only writes that overlap it. */
static inline void word_unmet_overlap(UnmetNeed unmet, ReasonSink *sink) {
    sink->add(sink,
              unmet.stale == NONE ? "no operation that overlaps it gave $"
                                  : "$ came from @, which had already returned",
              unmet.need, &unmet.stale);
}

static inline const Explainer *explainer_of(const Rules *rules) {
    static const Explainer knows_nothing = {.state = STATE_IS_OPAQUE};
    return rules->model->explainer ? rules->model->explainer : &knows_nothing;
}

static inline bool could_supply(const Rules *rules, Effect write, Effect need) {
    const Explainer *explainer = explainer_of(rules);
    return explainer->could_supply ? explainer->could_supply(rules->values, write, need)
                                   : (write.value == need.value) == (need.kind == EFFECT_NEEDS);
}

static inline void quote_effect(const Rules *rules, Effect effect, Text *text) {
    if (explainer_of(rules)->quote_effect)
        explainer_of(rules)->quote_effect(rules->values, effect, text);
    else
        quote_value(rules->values, effect.value, text);
}

#endif
