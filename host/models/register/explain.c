/* A register is one cell. */
#include "models/explainer.h"
#include "models/register/register.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    uint32_t function = rules_function(recorder->rules, operation->f);
    if (function == REGISTER_CAS)
        record_cas(recorder, operation);
    else
        record_effect(recorder, function == REGISTER_READ ? EFFECT_NEEDS : EFFECT_WRITES, VALUE_NIL,
                      value_used(operation));
}

static bool constrains(const Rules *rules, const Operation *operation) {
    uint32_t function = rules_function(rules, operation->f);
    if (operation->outcome == OUTCOME_FAIL)
        return function == REGISTER_CAS && rules->observe_failed_cas;
    if (function != REGISTER_READ)
        return true;
    return operation->outcome == OUTCOME_OK && (operation->output != VALUE_NIL || rules->exact_nil_reads);
}

/* What a cas could have found is what a read in its place could have returned. */
static bool make_probe(const Rules *rules, Operation *operation) {
    operation->f = rules->functions[REGISTER_READ];
    return true;
}

static void guess_initial(const Effects *effects, Guesses *guesses) {
    Words unwritten = {0};
    if (list_unwritten_needs(effects, &unwritten) && unwritten.count)
        guesses_add(guesses, unwritten.items[1]);
    ARRAY_FREE(unwritten);
    guess_early_needs(effects, guesses);
    guesses_add(guesses, value_natural(0));
}

static void make_blind(Rewriter *rewriter, ExcerptEntry *entry) {
    Value expected, next;
    if (rules_function(rewriter->rules, entry->operation.f) == REGISTER_CAS &&
        value_as_cas(rewriter->values, &entry->operation, entry->operation.output, &expected, &next))
        rewrite_as_write(rewriter, entry, REGISTER_WRITE, next);
}

const Explainer register_explainer = {
    .state = STATE_IS_CELLS,
    .record = record,
    .constrains = constrains,
    .make_probe = make_probe,
    .guess_initial = guess_initial,
    .make_blind = make_blind,
};
