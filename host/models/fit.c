/* A model fits a history if its encoder refuses none of the operations. Verdicts play no part: to prefer the
 * model under which a history is valid would be to pass its violations. */
#include "models/fit.h"

#include "models/shapes.h"

#include <assert.h>
#include <string.h>

enum { MOST_MODELS = 32, MOST_NAMES_SHOWN = 8 };

/* The distinct values of :f in a history. No model has so many that those left out would matter. */
typedef struct {
    Value f[2 * MOST_FUNCTIONS];
    bool all_failed[2 * MOST_FUNCTIONS];
    size_t count;
} Names;

typedef struct {
    Rules given; /* the options that bear on shapes; it need have no model */
    const History *history;
    Names names;
    bool has_transactions;

    const Model *fitting[MOST_MODELS]; /* of which no two agree on all that the history does */
    size_t count;
    size_t names_known; /* by each of those */

    /* Of the models that have the names, the one that gets furthest before it refuses a value. */
    const Model *closest;
    Fault refusal;
} Fitting;

static void survey(Fitting *fitting) {
    Names *names = &fitting->names;
    for (uint32_t i = 0; i < fitting->history->operation_count; i++) {
        const Operation *operation = &fitting->history->operations[i];
        size_t place = 0;
        while (place < names->count && names->f[place] != operation->f)
            place++;
        if (place == LENGTH(names->f))
            continue;
        if (place == names->count) {
            names->f[names->count++] = operation->f;
            names->all_failed[place] = true;
        }
        names->all_failed[place] &= operation->outcome == OUTCOME_FAIL;
        fitting->has_transactions =
            fitting->has_transactions || looks_like_transaction(fitting->given.values, value_used(operation));
    }
}

/* Unlike rules_make this adds nothing to the table of values, which other threads may be reading. Returns how
 * many of the names the model has, or 0 if it lacks one that it would need. */
static size_t make_rules(const Fitting *fitting, const Model *model, Rules *rules) {
    const Names *names = &fitting->names;
    *rules = (Rules){.model = model,
                     .keys = fitting->given.keys,
                     .observe_failed_cas = fitting->given.observe_failed_cas,
                     .values = fitting->given.values,
                     .initial = VALUE_ABSENT};
    for (const Function *function = model->functions; function->name; function++) {
        Value *keyword = &rules->functions[rules->function_count++];
        *keyword = VALUE_ABSENT;
        for (size_t i = 0; i < names->count; i++)
            if (strcmp(value_text(rules->values, names->f[i], NULL), function->name) == 0)
                *keyword = names->f[i];
    }
    if (model->takes_any_name && !fitting->has_transactions && rules->functions[0] == VALUE_ABSENT)
        return 0;
    size_t known = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (rules_function(rules, names->f[i]) != NONE)
            known++;
        else if (!names->all_failed[i])
            return 0;
    }
    return known;
}

/* Whether an operation that both models have means the same in each. */
static bool agree(const Model *a, const Model *b) {
    return a->kernels == b->kernels && a->variant == b->variant;
}

static bool fits(const Rules *rules, const History *history, Fault *fault) {
    KeyReading reading;
    return choose_keys_of(rules, history, &reading, fault) && shapes_fit(rules, history, reading.keys, fault);
}

/* A model that has more of the names is preferred, though the operations with those names all failed. */
static void try_model(Fitting *fitting, const Model *model) {
    Rules rules;
    size_t known = make_rules(fitting, model, &rules);
    if (!known || known < fitting->names_known)
        return;
    for (size_t i = 0; i < fitting->count; i++)
        if (known == fitting->names_known && agree(model, fitting->fitting[i]))
            return;
    Fault fault = {0};
    if (fits(&rules, fitting->history, &fault)) {
        fitting->count = known > fitting->names_known ? 0 : fitting->count;
        fitting->names_known = known;
        assert(fitting->count < MOST_MODELS);
        fitting->fitting[fitting->count++] = model;
    } else if (!fitting->closest || fault.time > fitting->refusal.time) {
        Fault earlier = fitting->refusal;
        fitting->closest = model;
        fitting->refusal = fault;
        fault = earlier;
    }
    text_free(&fault.message);
}

/* A register can hold anything, lists of reads and writes too. So the models of transactions go first, and
 * the others are tried only if none of those fits. */
static void find_fitting(Fitting *fitting) {
    survey(fitting);
    for (int of_transactions = 1; of_transactions >= 0 && !fitting->count; of_transactions--)
        for (size_t i = 0; model_at(i); i++)
            if (model_at(i)->takes_any_name == of_transactions)
                try_model(fitting, model_at(i));
}

static void list_flags(const Fitting *fitting, Text *text) {
    for (size_t i = 0; i < fitting->count; i++)
        text_format(text, "%s--model %s",
                    i == 0                   ? ""
                    : i + 1 < fitting->count ? ", "
                                             : " or ",
                    fitting->fitting[i]->info.name);
}

static void list_names(const Fitting *fitting, Text *text) {
    for (size_t i = 0; i < MIN(fitting->names.count, (size_t)MOST_NAMES_SHOWN); i++) {
        text_add(text, i ? ", " : "");
        quote_value(fitting->given.values, fitting->names.f[i], text);
    }
    text_add(text, fitting->names.count > MOST_NAMES_SHOWN ? ", ..." : "");
}

static void report_no_choice(const Fitting *fitting, Fault *fault) {
    Text *message = &fault->message;
    fault->time = TIME_NEVER;
    if (fitting->count) {
        text_add(message, "several models fit the operations ");
        list_names(fitting, message);
        text_add(message, "; choose ");
        list_flags(fitting, message);
    } else if (fitting->closest) {
        fault->time = fitting->refusal.time;
        text_format(message, "no built-in model fits; with --model %s, the closest, %s",
                    fitting->closest->info.name, text_string(&fitting->refusal.message));
    } else {
        text_add(message, "no built-in model has the operations ");
        list_names(fitting, message);
        text_add(message, "; `linsweep models` lists them, and --model also takes a .cl file of your own");
    }
}

static bool have_all_failed(const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        if (!names->all_failed[i])
            return false;
    return true;
}

const Model *choose_model(const Options *options, const Values *values, const History *history,
                          Fault *fault) {
    Fitting fitting = {
        .given = {.keys = options->keys, .observe_failed_cas = options->observe_failed_cas, .values = values},
        .history = history};
    find_fitting(&fitting);
    const Model *model = fitting.count == 1 ? fitting.fitting[0] : NULL;
    /* Where nothing took effect, every model gives the same result. */
    if (!model && have_all_failed(&fitting.names))
        model = fitting.count ? fitting.fitting[0] : fitting.closest ? fitting.closest : model_at(0);
    if (!model)
        report_no_choice(&fitting, fault);
    text_free(&fitting.refusal.message);
    return model;
}

static bool has_a_result(const Fitting *fitting) {
    Rules rules;
    make_rules(fitting, fitting->fitting[0], &rules);
    for (uint32_t i = 0; i < rules.function_count; i++) {
        const Function *function = &rules.model->functions[i];
        if (rules.functions[i] != VALUE_ABSENT && function->argument != ARGUMENT_ANY)
            return true;
    }
    return rules.model->takes_any_name;
}

/* If the rules' own model fits, or objects only to an option, the fault is not in the choice of model. Nor is
 * a list of models any help for a history that only adds things, which passes under them all. */
void suggest_models(const Rules *rules, const History *history, Text *message) {
    Fault own = {0};
    Fitting fitting = {.given = *rules, .history = history};
    if (!fits(rules, history, &own) && own.time != TIME_NEVER)
        find_fitting(&fitting);
    if (fitting.count == 1 || (fitting.count && has_a_result(&fitting))) {
        text_add(message, "; the history fits ");
        list_flags(&fitting, message);
    }
    text_free(&own.message);
    text_free(&fitting.refusal.message);
}
