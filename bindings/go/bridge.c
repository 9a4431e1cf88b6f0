#include "bridge.h"

#include <string.h>

/* These are in callbacks.go. */
int64_t goStep(uintptr_t session, uint32_t state, uint32_t operation, linsweep_successors *successors);
void goDescribeState(uintptr_t session, uint32_t state, char *buffer, size_t size);
void goDescribeOperation(uintptr_t session, uint32_t operation, char *buffer, size_t size);

static uint32_t number_of(const linsweep_operation *operation) {
    return operation->input - LINSWEEP_NATURAL(0);
}

static bool step(void *session, linsweep_state state, const linsweep_operation *operation,
                 linsweep_successors *successors) {
    int64_t next = goStep((uintptr_t)session, state, number_of(operation), successors);
    if (next >= 0)
        linsweep_add_successor(successors, (linsweep_state)next);
    return next != STEP_HAS_FAILED;
}

static void describe_state(void *session, linsweep_state state, char *buffer, size_t size) {
    goDescribeState((uintptr_t)session, state, buffer, size);
}

static void describe_operation(void *session, const linsweep_operation *operation, char *buffer,
                               size_t size) {
    goDescribeOperation((uintptr_t)session, number_of(operation), buffer, size);
}

linsweep_status bridge_checker(const linsweep_options *options, uintptr_t session, linsweep_checker **made,
                               linsweep_error *error) {
    linsweep_model model = {.name = "in Go",
                            .context =
                                (void *)session, // NOLINT(performance-no-int-to-ptr): it is a cgo.Handle
                            .step = step,
                            .describe_state = describe_state,
                            .describe_operation = describe_operation};
    return linsweep_checker_for_model(options, &model, made, error);
}

void bridge_add(linsweep_batch *batch, size_t count, const linsweep_value *f, const linsweep_value *inputs,
                const int64_t *calls, const int64_t *returns, const int64_t *processes) {
    linsweep_add_intervals(
        batch, &(linsweep_intervals){count, f, calls, returns, .input = inputs, .process = processes});
}

typedef struct {
    uint8_t *next;
    bool stops_at_invalid;
    linsweep_error *error;
    bool has_error;
} Verdicts;

static bool receive(void *context, const linsweep_result *result) {
    Verdicts *verdicts = context;
    if (result->verdict == LINSWEEP_ERROR) {
        snprintf(verdicts->error->message, sizeof verdicts->error->message, "%s", result->error_message);
        verdicts->has_error = true;
        return false;
    }
    bool timed_out = result->unknown_count && strcmp(result->unknown[0]->reason, "timeout") == 0;
    *verdicts->next++ = result->verdict == LINSWEEP_VALID     ? IS_VALID
                        : result->verdict == LINSWEEP_INVALID ? IS_INVALID
                        : timed_out                           ? OUT_OF_TIME
                                                              : OUT_OF_MEMORY;
    return !verdicts->stops_at_invalid || result->verdict != LINSWEEP_INVALID;
}

linsweep_status bridge_check(linsweep_checker *checker, linsweep_batch *batch, bool stops_at_invalid,
                             uint8_t *verdicts, linsweep_error *error) {
    Verdicts received = {verdicts, stops_at_invalid, error, false};
    linsweep_error reason;
    linsweep_status status = linsweep_check_batch(
        checker, batch, &(linsweep_listener){.context = &received, .result = receive}, &reason);
    if (status != LINSWEEP_OK && !received.has_error)
        *error = reason;
    return received.has_error ? LINSWEEP_BAD_INPUT : status;
}
