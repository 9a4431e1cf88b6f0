/* The list of models, and the rules that one of them and the options make. */
#include "base/status.h"
#include "input/edn.h"
#include "models/builtin.h"

#include <string.h>

static const Model *const models[] = {
    &model_register,
    &model_cas_register,
    &model_mutex,
    &model_counter,
    &model_kv,
    &model_set,
    &model_fifo_queue,
    &model_unordered_queue,
    &model_priority_queue,
    &model_stack,
    &model_multi_register,
    &model_wr,
    &model_wrr,
    &model_exchanger,
    &model_concurrent_queue,
    &model_snapshot_isolation,
};

const linsweep_model_info *linsweep_model_at(size_t index) {
    return index < LENGTH(models) ? &models[index]->info : NULL;
}

const Model *model_named(const char *name) {
    for (size_t i = 0; i < LENGTH(models); i++)
        if (strcmp(models[i]->info.name, name) == 0)
            return models[i];
    return NULL;
}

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
                     .keys = options->keys,
                     .exact_nil_reads = options->exact_nil_reads,
                     .observe_failed_cas = options->observe_failed_cas,
                     .values = values,
                     .initial = VALUE_ABSENT};
    for (const Function *function = model->functions; function->name; function++) {
        Value keyword = value_of_text(values, KIND_KEYWORD, function->name, strlen(function->name));
        if (keyword == VALUE_ABSENT)
            return FAIL_NO_MEMORY(error);
        rules->functions[rules->function_count++] = keyword;
    }
    linsweep_status status = choose_condition(model, options->condition, &rules->condition, error);
    const char *initial = options->initial ? options->initial : model_initial(model);
    if (status == LINSWEEP_OK && initial)
        status = read_initial(model, initial, values, &rules->initial, error);
    return status;
}
