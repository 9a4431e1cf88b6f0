#include "follow/workspace.h"

#include "base/clock.h"
#include "base/status.h"
#include "models/fit.h"

static const double SECONDS_PER_OPERATION = 20e-6, LEAST_SECONDS = 1e-3;

void workspace_free(Workspace *workspace) {
    summarizing_free(&workspace->summarizing);
    text_free(&workspace->message);
    ARRAY_FREE(workspace->opening);
    ARRAY_FREE(workspace->list);
    window_free(&workspace->window);
    task_free(&workspace->task);
    encoder_free(&workspace->encoder);
    problem_free(&workspace->problem);
}

bool workspace_require(Workspace *workspace, bool allocated) {
    if ((!allocated || workspace->summarizing.no_memory) && workspace->status == LINSWEEP_OK)
        workspace->status = FAIL_NO_MEMORY(workspace->error);
    return workspace->status == LINSWEEP_OK;
}

bool workspace_use_model(Workspace *workspace, const Model *model) {
    if (workspace->status == LINSWEEP_OK)
        workspace->status = model->summarizer || model->state_as_value
                                ? rules_make(model, workspace->options, workspace->summarizing.values,
                                             &workspace->rules, workspace->error)
                                : FAIL(workspace->error, LINSWEEP_BAD_USAGE,
                                       "the model %s cannot be followed", model->info.name);
    return workspace->status == LINSWEEP_OK;
}

bool may_change_value(const Rules *rules, const Operation *operation) {
    const Function *function = function_of(rules, operation);
    return !function || !(function->reads_only || function->has_own_result || function->needs_no_value ||
                          function->argument == ARGUMENT_NONE);
}

bool only_reads(const Rules *rules, const Operation *operation) {
    const Function *function = function_of(rules, operation);
    return function && function->reads_only;
}

/* ---- Models that give their states as values ---- */

static Value read_opaque_state(Summarizing *work, const Problem *problem, const Object *object,
                               const Word *state) {
    (void)object;
    return work->rules->model->state_as_value(problem, work->values, state);
}

static void resume_opaque(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                          Resumption *resumption) {
    (void)next;
    Value value = state_value(state, VALUE_NIL);
    if (value != VALUE_ABSENT)
        resume_with(work, resumption, FUNCTION_START,
                    summary_checked(work, value_of_items(work->values, KIND_VECTOR, &value, 1)));
}

const Summarizer *workspace_summarizer(const Workspace *workspace) {
    static const Summarizer opaque = {.read_state = read_opaque_state, .resume = resume_opaque};
    const Model *model = workspace->rules.model;
    return model->summarizer ? model->summarizer : &opaque;
}

/* ---- Checks ---- */

static CheckResult not_checked(void) {
    return (CheckResult){.verdict = LINSWEEP_UNKNOWN,
                         .decision = {.verdict = LINSWEEP_UNKNOWN, .reason = REASON_TIMEOUT},
                         .place = {EVENT_NEVER, 0}};
}

/* `operations` are the window's last. */
static CheckResult refuse(Workspace *workspace, const LiveOperations *operations, const Fault *fault) {
    CheckResult result = {.verdict = LINSWEEP_ERROR, .place = window_place(&workspace->window, fault->time)};
    size_t index = count_called_before(operations, result.place.event);
    result.blames_open = index < operations->count && operations->items[index].is_open &&
                         operations->items[index].call.event == result.place.event;
    text_clear(&workspace->message);
    text_add(&workspace->message, text_string(&fault->message));
    Arena arena = {0};
    History history;
    Rules rules = workspace->rules;
    rules.keys = KEYS_NONE;
    if (!result.blames_open && !rules.model->takes_any_shape &&
        window_as_history(&workspace->window, &arena, &history))
        suggest_models(&rules, &history, &workspace->message);
    arena_free(&arena);
    return result;
}

static double seconds_allowed(const Workspace *workspace, double seconds) {
    seconds += SECONDS_PER_OPERATION * workspace->window.object.count;
    if (workspace->options->timeout > 0)
        seconds = MIN(seconds, workspace->options->timeout);
    return workspace->deadline > 0 ? MAX(MIN(seconds, workspace->deadline - clock_seconds()), LEAST_SECONDS)
                                   : seconds;
}

static void note_limit(Workspace *workspace, const Task *task) {
    const char *limit = task->fault.message.length ? text_string(&task->fault.message)
                        : task->decision.limit     ? task->decision.limit
                                                   : workspace->rules.model->limit;
    text_clear(&workspace->message);
    text_add(&workspace->message, limit ? limit : "");
}

CheckResult workspace_solve(Workspace *workspace, const Rules *rules, Value key, Request request) {
    Task *task = &workspace->task;
    Window *window = &workspace->window;
    if (!workspace_require(workspace, true) ||
        !workspace_require(workspace, window_fill(window, &workspace->opening, &workspace->list, key)))
        return not_checked();
    task_free(task);
    *task = (Task){.objects = &window->object, .object_count = 1, .skips_columns = request.witness};
    if (!window->object.count)
        return (CheckResult){.verdict = LINSWEEP_VALID};
    workspace->repeated_work += count_called_before(&workspace->list, workspace->new_from) +
                                workspace->opening.count + value_count(rules->values, initial_or_nil(rules));
    request.timeout = seconds_allowed(workspace, request.timeout);
    workspace->status = solve_tasks(workspace->solver, rules, task, 1, request, workspace->error);
    if (workspace->status != LINSWEEP_OK)
        return not_checked();
    workspace->warnings.flattens_alike |= task->warnings.flattens_alike;
    if (task->decision.verdict == LINSWEEP_INVALID && !request.is_speculative)
        workspace->warnings.is_unaudited = task->warnings.is_unaudited;
    if (task->decision.verdict == LINSWEEP_ERROR)
        return refuse(workspace, &workspace->list, &task->fault);
    if (task->decision.verdict == LINSWEEP_UNKNOWN && task->decision.reason == REASON_LIMIT)
        note_limit(workspace, task);
    return (CheckResult){task->decision.verdict, task->decision, window_place(window, task->decision.time),
                         .depends_on_nil_read = task->depends_on_nil_read};
}

CheckResult workspace_inspect(Workspace *workspace, const LiveOperations *operations, Value key) {
    Encoder *encoder = &workspace->encoder;
    if (!operations->count || workspace->rules.model->takes_any_shape ||
        !workspace_require(workspace, window_fill(&workspace->window, NULL, operations, key)))
        return (CheckResult){.verdict = LINSWEEP_VALID};
    linsweep_status status = encode_object(encoder, &workspace->rules, &workspace->window.object,
                                           FIDELITY_PRUNED, &workspace->problem);
    if (status == LINSWEEP_BAD_INPUT)
        return refuse(workspace, operations, &encoder->fault);
    workspace_require(workspace, status == LINSWEEP_OK);
    model_warnings_add(&workspace->warnings, encoder->warnings);
    return (CheckResult){.verdict = LINSWEEP_VALID};
}
