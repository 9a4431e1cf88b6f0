#include "models/fit.h"

const Model *choose_model(const Options *options, const Values *values, const History *history,
                          Fault *fault) {
    (void)options, (void)values, (void)history;
    fault->time = TIME_NEVER;
    text_add(&fault->message, "no model was chosen");
    return NULL;
}

void suggest_models(const Rules *rules, const History *history, Text *message) {
    (void)rules, (void)history, (void)message;
}

bool needs_values(const Rules *rules, const History *history) {
    (void)history;
    return rules->model != model_named("mutex");
}
