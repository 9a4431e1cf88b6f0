#include "base/status.h"
#include "models/callback/callback.h"
#include "models/transitions.h"

#include <string.h>

extern const KernelSet kernels_asking_on_host;

enum { MEMOS_IN_CAP = 4 }; /* the part of --memory that may hold remembered steps */

static bool prepare(Problem *problem, bool may_prune) {
    return !problem->state_count || expire_crashed_transitions(problem, may_prune);
}

static void describe(const Problem *problem, const Values *values, const Word *state, Text *text) {
    (void)values;
    Caller *caller;
    memcpy((void *)&caller, problem->pool.items, sizeof(Caller *));
    caller_describe_state(caller, state[0], text);
}

static Value state_as_value(const Problem *problem, Values *values, const Word *state) {
    (void)problem;
    return value_integer(values, state[0]);
}

static Value key_of(const Rules *rules, const Operation *operation) {
    return caller_key(caller_of(rules->model), rules, operation);
}

static linsweep_status status_of_steps(const Model *model, linsweep_error *error) {
    return caller_status(caller_of(model), error);
}

linsweep_status callback_model_new(const linsweep_model *given, const Options *options, Model **made,
                                   linsweep_error *error) {
    static const Function functions[] = {{"step", .has_own_result = true, .needs_no_value = true}, {0}};
    if (!given->step || options->initial)
        return FAIL(error, LINSWEEP_BAD_USAGE,
                    given->step ? "a model of callbacks has its own initial state, and takes no --initial"
                                : "a model of callbacks needs a step");
    const char *name = given->name ? given->name : "of callbacks";
    CallbackModel *own = malloc(sizeof *own + strlen(name) + 1);
    if (!own)
        return FAIL_NO_MEMORY(error);
    linsweep_model callbacks = *given;
    callbacks.name = memcpy(own->name, name, strlen(name) + 1);
    own->model = (Model){.info = {own->name, "any", "its own", "linearizable"},
                         .functions = functions,
                         .takes_any_name = true,
                         .takes_any_shape = true,
                         .kernels = &kernels_asking_on_host,
                         .encode = encode_for_callbacks,
                         .prepare = prepare,
                         .describe = describe,
                         .state_as_value = state_as_value,
                         .key_of = given->key ? key_of : NULL,
                         .status_of_steps = status_of_steps,
                         .explainer = &callback_explainer};
    *made = &own->model;
    return caller_open(&own->caller, &callbacks, options->memory / MEMOS_IN_CAP) ? LINSWEEP_OK
                                                                                 : FAIL_NO_MEMORY(error);
}

void callback_model_forget_failure(Model *model) { caller_forget_failure(caller_of(model)); }

void callback_model_free(Model *model) {
    if (model)
        caller_close(caller_of(model));
    free(model);
}
