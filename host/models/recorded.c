#include "models/recorded.h"

#include <string.h>

/* ---- Separate results ---- */

static const Function *built_in_function(const char *name) {
    for (size_t i = 0; model_at(i); i++)
        for (const Function *function = model_at(i)->functions; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

static bool reports_success(const Values *values, const Operation *operation) {
    Value output = operation->output;
    ValueKind kind = value_kind(values, output);
    return output == VALUE_NIL || output == VALUE_TRUE || output == operation->input ||
           (kind == KIND_MAP && !value_count(values, output)) ||
           ((kind == KIND_STRING || kind == KIND_KEYWORD) &&
            strcasecmp(value_text(values, output, NULL), "ok") == 0);
}

static bool refuse_output(const Values *values, const Operation *operation, Fault *fault) {
    fault->time = operation->completion;
    text_format(&fault->message, "it is not clear whether a %s with the output ",
                value_text(values, operation->f, NULL));
    quote_value(values, operation->output, &fault->message);
    text_add(&fault->message, " took effect; give one that did the output true, and one that did not the "
                              "\"type\" \"fail\", or name "
                              "the field that tells with --field output=PATH");
    return false;
}

/* A write's output is often its type's zero, so it says nothing. A cas reports whether it took effect. So may
 * a lock, but false could also be that zero. */
static bool complete(Values *values, const Function *function, Operation *operation, Fault *fault) {
    if (function->has_own_result)
        return true;
    if (function->argument == ARGUMENT_PAIR && operation->output == VALUE_FALSE) {
        operation->outcome = OUTCOME_FAIL;
        operation->output = VALUE_NIL;
        return true;
    }
    if ((function->argument == ARGUMENT_PAIR && operation->input != VALUE_NIL &&
         !reports_success(values, operation)) ||
        (function->needs_no_value && operation->output == VALUE_FALSE))
        return refuse_output(values, operation, fault);
    /* Such as a set's contains, which Jepsen completes with [element answer]. */
    if (function->reads_only && function->argument == ARGUMENT_ANY &&
        value_kind(values, operation->output) == KIND_BOOLEAN) {
        Value pair = value_of_items(values, KIND_VECTOR, (Value[]){operation->input, operation->output}, 2);
        operation->output = pair == VALUE_ABSENT ? operation->output : pair;
        return pair != VALUE_ABSENT;
    }
    bool returns_nothing =
        function->argument == ARGUMENT_MICRO_OPS
            ? reports_success(values, operation)
            : function->needs_no_value || (function->argument != ARGUMENT_NONE && !function->reads_only);
    if (returns_nothing && operation->input != VALUE_NIL)
        operation->output = operation->input;
    return true;
}

bool complete_from_inputs(const Rules *rules, Values *values, const History *history, Operation *operations,
                          Fault *fault) {
    for (uint32_t i = 0; history->has_separate_results && i < history->operation_count; i++) {
        Operation *operation = &operations[i];
        const Function *function =
            rules ? function_of(rules, operation) : built_in_function(value_text(values, operation->f, NULL));
        if (function && operation->outcome == OUTCOME_OK && !complete(values, function, operation, fault))
            return false;
    }
    return true;
}

/* ---- Keys ---- */

bool take_keys_from_model(const Rules *rules, const History *history, Operation *operations, Fault *fault) {
    for (uint32_t i = 0; rules->model->key_of && i < history->operation_count; i++) {
        Operation *operation = &operations[i];
        bool has_failed = operation->outcome == OUTCOME_FAIL;
        operation->key = has_failed ? VALUE_ABSENT : rules->model->key_of(rules, operation);
        if (operation->key == VALUE_ABSENT && !has_failed) {
            fault->time = operation->call;
            text_add(&fault->message, "the model gave this operation a key that is no value of its history");
            return false;
        }
    }
    return true;
}

/* ---- Missing fields ---- */

/* The first operation of a function that needs values, and has none in any of its operations; or NULL. */
static const Operation *first_without_values(const Rules *rules, const History *history) {
    const Operation *first[FUNCTION_START + 1] = {0}, *found = NULL;
    bool has_value[FUNCTION_START + 1] = {0};
    for (const Operation *operation = history->operations + history->operation_count;
         operation-- > history->operations;) {
        uint32_t index = rules_function(rules, operation->f);
        const Function *function = function_of(rules, operation);
        if (!function || function->needs_no_value || operation->outcome != OUTCOME_OK)
            continue;
        bool input_will_do = function->argument != ARGUMENT_NONE && !function->reads_only;
        has_value[index] |=
            operation->output != VALUE_NIL || (input_will_do && operation->input != VALUE_NIL);
        first[index] = operation;
    }
    for (uint32_t i = 0; i < rules->function_count; i++)
        if (first[i] && !has_value[i] && (!found || first[i] < found))
            found = first[i];
    return found;
}

static const Operation *first_with_argument(const Rules *rules, const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Function *function = function_of(rules, &history->operations[i]);
        if (function && !function->needs_no_value && history->operations[i].outcome != OUTCOME_FAIL &&
            function->argument != ARGUMENT_NONE && function->argument != ARGUMENT_MICRO_OPS)
            return &history->operations[i];
    }
    return NULL;
}

bool has_needed_fields(const Rules *rules, const History *history, Fault *fault) {
    const Operation *lacking = history->lacks_values ? first_without_values(rules, history) : NULL;
    bool is_edn = history->unread_fields && *history->unread_fields == ':';
    if (lacking) {
        fault->time = lacking->completion;
        text_format(&fault->message, "no %s has a %s; the fields that were not read: %s. %s",
                    value_text(rules->values, lacking->f, NULL), is_edn ? ":value" : "\"value\"",
                    history->unread_fields,
                    is_edn ? "If one of those is the value, rename it; if there is none, write :value nil"
                           : "If one of those is the value, give --field value=NAME, or for a result alone "
                             "--field output=NAME; if "
                             "there is none, write null");
    } else if (history->lacks_inputs && (lacking = first_with_argument(rules, history))) {
        fault->time = lacking->call;
        text_format(&fault->message,
                    "no operation has an \"input\" or a \"value\", which a %s needs; the fields that were "
                    "not read: %s. If one of those is the argument, give --field input=NAME",
                    value_text(rules->values, lacking->f, NULL), history->unread_fields);
    } else if (history->lacks_processes && rules->condition == CONDITION_SEQUENTIAL) {
        fault->time = TIME_NEVER;
        text_format(
            &fault->message,
            "no operation has a \"process\", which --condition sequential needs; the fields that were not "
            "read: %s. If one of those is the process, give --field process=NAME",
            history->unread_fields);
    }
    return !fault->message.length;
}
