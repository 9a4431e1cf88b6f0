#include "solve/trace.h"

#include "base/status.h"
#include "models/audit.h"
#include "models/quote.h"
#include "report/verdict.h"
#include "solve/guarded.h"
#include "solve/plain_search.h"

#include <math.h>
#include <string.h>

enum { MOST_LINES = 20000 }; /* the earlier half of which are then dropped */

typedef struct {
    const Rules *rules;
    Task *task;
    Text state;
} Tracer;

void trace_delete(Trace *trace) {
    text_free(&trace->lines);
    ARRAY_FREE(trace->calls);
    free(trace);
}

static void drop_earlier_half(Trace *trace) {
    enum { HALF = MOST_LINES / 2 };
    const char *kept = trace->lines.bytes;
    for (size_t i = 0; i < HALF; i++)
        kept = strchr(kept, '\n') + 1;
    trace->lines.length = strlen(kept);
    memmove(trace->lines.bytes, kept, trace->lines.length + 1);
    memmove(trace->calls.items, trace->calls.items + HALF, HALF * sizeof(Word));
    trace->calls.count = HALF;
    trace->omitted += HALF;
}

static void add_state(Tracer *tracer, const char *before, const Problem *problem, const Word *state) {
    text_clear(&tracer->state);
    tracer->rules->model->describe(problem, tracer->rules->values, state, &tracer->state);
    text_format(&tracer->task->trace->lines, "%s%s", before, text_string(&tracer->state));
}

/* The twin of a crashed read is always refused, which would only mislead. */
static void add_step(void *context, const SeenStep *step) {
    Tracer *tracer = context;
    Trace *trace = tracer->task->trace;
    const Object *object = &tracer->task->objects[step->object];
    const Operation *operation = &object->operations[step->entry->origin];
    if (trace->lines.failed || (is_audit(step->entry->action) && !step->faults))
        return;
    if (trace->calls.count == MOST_LINES)
        drop_earlier_half(trace);
    trace->lines.failed = !ARRAY_PUSH(trace->calls, operation->call);
    quote_operation(tracer->rules->values, operation, &trace->lines);
    if (step->trial->choices > 1)
        text_format(&trace->lines, ", choice %u,", step->trial->choice);
    add_state(tracer, " in ", step->problem, step->before);
    if (step->faults || step->trial->result == STEP_REFUSED)
        text_add(&trace->lines, step->faults ? " FAILS" : " is refused");
    else
        add_state(tracer, step->trial->result == STEP_MORE ? " takes a substep to " : " leaves ",
                  step->problem, step->after);
    text_add(&trace->lines, "\n");
}

static void compare_verdicts(const Rules *rules, Task *task, linsweep_verdict plain) {
    linsweep_verdict given = task->decision.verdict;
    if (plain == LINSWEEP_UNKNOWN && given == LINSWEEP_VALID) {
        task->decision = (Decision){
            .verdict = LINSWEEP_UNKNOWN,
            .time = TIME_NEVER,
            .reason = REASON_LIMIT,
            .limit = "--trace tries every order, and these are too many for --timeout or --memory"};
    } else if (plain != LINSWEEP_UNKNOWN && plain != given && given <= LINSWEEP_INVALID) {
        task->decision.verdict = LINSWEEP_ERROR;
        task->fault.time = TIME_NEVER;
        text_format(&task->fault.message,
                    "the history is %s if every order is tried, but %s with the declarations of %s; is a "
                    "shown-by or MODEL_IS_TOO_LATE false?",
                    verdict_name(plain), verdict_name(given), rules->model->info.name);
    }
}

/* A task that has run out of time may be decided again, and one that is malformed has no steps. */
static bool is_worth_tracing(const Task *task) {
    const Decision *decision = &task->decision;
    return decision->verdict <= LINSWEEP_INVALID ||
           (decision->reason == REASON_LIMIT && task->fault.message.length);
}

linsweep_status trace_task(DeviceSession *session, Encoder *encoder, const Rules *rules, Task *task) {
    if (!is_worth_tracing(task) || !task->object_count)
        return LINSWEEP_OK;
    if (!(task->trace = calloc(1, sizeof *task->trace)))
        return FAIL_NO_MEMORY(session->error);
    Rules audited = *rules;
    audited.model = auditor_of(rules->model) ? auditor_of(rules->model) : rules->model;
    Tracer tracer = {&audited, task, {0}};
    double timeout = session->options->timeout;
    PlainLimits limits = {UINT64_MAX, timeout > 0 ? clock_seconds() + timeout : INFINITY, add_step, &tracer};
    linsweep_verdict verdict;
    linsweep_status status = search_plainly(session, encoder, &audited, task, limits, &verdict);
    text_free(&tracer.state);
    if (status == LINSWEEP_OK)
        compare_verdicts(rules, task, verdict);
    return blame_task(session, rules, task, status);
}
