/* The rules that a model and the options make together. */
#include "base/status.h"
#include "input/edn.h"
#include "models/model.h"

#include <assert.h>
#include <string.h>

static linsweep_status choose_condition(const Model *model, Condition asked, Condition *condition,
                                        linsweep_error *error) {
    *condition = asked == CONDITION_OF_MODEL ? CONDITION_SUBSTEP : asked;
    if (!model->has_substeps && keeps_real_time(*condition))
        *condition = CONDITION_LINEARIZABLE;
    if ((*condition == CONDITION_INTERVAL && !model->interval_kernels) ||
        (*condition == CONDITION_SET && !model->set_kernels))
        return FAIL(error, LINSWEEP_BAD_USAGE, "the model %s has no specification for --condition %s",
                    model->info.name, condition_name(asked));
    return LINSWEEP_OK;
}

static linsweep_status read_initial(const Model *model, const char *text, Values *values, Value *initial,
                                    linsweep_error *error) {
    linsweep_error reason;
    linsweep_status status = edn_read_value(values, text, initial, &reason);
    if (status == LINSWEEP_NO_MEMORY)
        return FAIL_NO_MEMORY(error);
    if (status != LINSWEEP_OK)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--initial must be one EDN value: %s", reason.message);
    if (model->can_start_as && !model->can_start_as(values, *initial))
        return FAIL(error, LINSWEEP_BAD_USAGE, "--initial for the model %s must be %s", model->info.name,
                    model->initial_shape);
    return LINSWEEP_OK;
}

linsweep_status rules_make(const Model *model, const Options *options, Values *values, Rules *rules,
                           linsweep_error *error) {
    *rules = (Rules){.model = model,
                     .keys = model->key_of ? KEYS_FIELD : options->keys,
                     .exact_nil_reads = options->exact_nil_reads,
                     .observe_failed_cas = options->observe_failed_cas,
                     .values = values,
                     .initial = VALUE_ABSENT};
    for (const Function *function = model->functions; function->name; function++) {
        Value keyword = value_of_text(values, KIND_KEYWORD, function->name, strlen(function->name));
        if (keyword == VALUE_ABSENT)
            return FAIL_NO_MEMORY(error);
        assert(rules->function_count < MOST_FUNCTIONS);
        rules->functions[rules->function_count++] = keyword;
    }
    if (model->state_as_value &&
        (rules->start = value_of_text(values, KIND_KEYWORD, START_NAME, strlen(START_NAME))) == VALUE_ABSENT)
        return FAIL_NO_MEMORY(error);
    if (model->declared && edn_read_value(values, model->declared, &rules->declared, NULL) != LINSWEEP_OK)
        return FAIL_NO_MEMORY(error);
    linsweep_status status = choose_condition(model, options->condition, &rules->condition, error);
    const char *initial = options->initial ? options->initial : model->default_initial;
    if (status == LINSWEEP_OK && initial)
        status = read_initial(model, initial, values, &rules->initial, error);
    return status;
}
