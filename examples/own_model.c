/* A model as callbacks: a dispenser whose tickets must count up from 0. Its state is the next ticket. */
#include <linsweep.h>

static bool step(void *context, linsweep_state next, const linsweep_operation *operation,
                 linsweep_successors *successors) {
    (void)context;
    if (operation->crashed || linsweep_value_integer(operation->values, operation->output) == next)
        linsweep_add_successor(successors, next + 1);
    return true;
}

/* Two clients take turns, until both get the last ticket. */
static linsweep_status record(linsweep_batch *batch) {
    enum { COUNT = 100 };
    linsweep_value f[COUNT], tickets[COUNT];
    int64_t calls[COUNT], returns[COUNT], clients[COUNT];
    for (int64_t i = 0; i < COUNT; i++) {
        f[i] = linsweep_keyword(batch, "take");
        tickets[i] = linsweep_integer(batch, i < COUNT - 1 ? i : i - 1);
        calls[i] = 10 * i, returns[i] = 10 * i + 15, clients[i] = i % 2;
    }
    linsweep_next_history(batch, "tickets");
    linsweep_intervals intervals = {
        .count = COUNT, .f = f, .output = tickets, .call = calls, .returned = returns, .process = clients};
    return linsweep_add_intervals(batch, &intervals);
}

int main(void) {
    linsweep_model model = {.name = "dispenser", .initial = 0, .step = step};
    linsweep_options *options = linsweep_options_new();
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_checker *checker = NULL;
    linsweep_explanation *explanation = NULL;
    linsweep_error error = {"out of memory"};

    bool ok = options && batch && record(batch) == LINSWEEP_OK &&
              linsweep_checker_for_model(options, &model, &checker, &error) == LINSWEEP_OK &&
              linsweep_explain_batch(checker, batch, NULL, &explanation, &error) == LINSWEEP_OK;
    if (ok)
        fputs(linsweep_explanation_text(explanation, LINSWEEP_AS_TEXT), stdout);
    else
        fprintf(stderr, "%s\n", error.message);

    linsweep_explanation_free(explanation);
    linsweep_checker_free(checker);
    linsweep_batch_free(batch);
    linsweep_options_free(options);
    return !ok;
}
