#include "explain/explanation.h"

#include "base/status.h"
#include "explain/hints.h"
#include "explain/render/render.h"
#include "input/edn.h"

enum { WITNESSES_AT_ONCE = 1024 };

/* The time for a stage of explaining: some seconds, and a few times as long as the search took, but no more
 * than its share of --timeout. The shares add up to 1. */
typedef struct {
    double seconds, searches, share;
} StageBudget;

static const StageBudget LOCATING = {4, 4, 0.3}, SHRINKING = {5, 4, 0.4}, ORDERING = {2, 1, 0.15},
                         HINTING = {1, 4, 0.15};

static double timeout_of(const Explanation *explanation) { return timeout_or_for_ever(explanation->options); }

static double budget(const Explanation *explanation, StageBudget stage) {
    return MIN(stage.seconds + stage.searches * explanation->result->seconds,
               stage.share * timeout_of(explanation));
}

static const linsweep_finding *find_finding(const linsweep_finding *const *findings, size_t count,
                                            const char *key) {
    for (size_t i = 0; i < count; i++)
        if (!key || (findings[i]->key && strcmp(findings[i]->key, key) == 0))
            return findings[i];
    return NULL;
}

/* The index of the task with a key, which is given as EDN. */
static linsweep_status find_task(const Explanation *explanation, const char *text, size_t *index) {
    const Rechecker *rechecker = &explanation->rechecker;
    if (!splits_by_object(rechecker->rules.condition))
        return FAIL(rechecker->error, LINSWEEP_BAD_USAGE,
                    "--key picks one object, but --condition %s takes them all together",
                    condition_name(rechecker->rules.condition));
    Value key;
    linsweep_error reason;
    linsweep_status status = edn_read_value(rechecker->values, text, &key, &reason);
    if (status != LINSWEEP_OK)
        return FAIL(rechecker->error, status, "--key must be one EDN value: %s", reason.message);
    const TaskList *task_list = &explanation->task_list;
    for (*index = 0; *index < task_list->objects.count; ++*index)
        if (task_list->objects.items[*index].key == key)
            return LINSWEEP_OK;
    if (task_list->keys == KEYS_NONE || !task_list->objects.count)
        return FAIL(rechecker->error, LINSWEEP_BAD_USAGE,
                    "--key picks one object, but the history has no keys");
    Text example = {0};
    quote_value(rechecker->values, task_list->objects.items[0].key, &example);
    error_describe(rechecker->error, "the history has no key %s; its first key is %s", text,
                   text_string(&example));
    text_free(&example);
    return LINSWEEP_BAD_USAGE;
}

/* The first object whose key is printed so. */
static size_t index_of_key(Explanation *explanation, const char *key) {
    Text printed = {0};
    size_t index = 0;
    for (; key && index + 1 < explanation->task_list.task_count; index++) {
        text_clear(&printed);
        value_print(explanation->rechecker.values, explanation->task_list.objects.items[index].key, &printed);
        if (strcmp(text_string(&printed), key) == 0)
            break;
    }
    rechecker_require(&explanation->rechecker, !printed.failed);
    text_free(&printed);
    return index;
}

static Time time_of_event(const Rechecker *rechecker, int64_t event) {
    for (uint32_t i = 0; event >= 0 && i < rechecker->objects->count; i++) {
        Time time = rechecker->objects->operations[i].completion;
        if (time != TIME_NEVER && history_event(rechecker->history, time) == event)
            return time;
    }
    return TIME_NEVER;
}

/* The finding must be set. */
static void focus_on(Explanation *explanation, size_t index) {
    Rechecker *rechecker = &explanation->rechecker;
    Task task = task_at(&explanation->task_list, index);
    rechecker->objects = task.objects;
    rechecker->object_count = task.object_count;
    explanation->time = time_of_event(rechecker, explanation->finding ? explanation->finding->event : -1);
}

static linsweep_status choose_focus(Explanation *explanation, const char *key, size_t *index) {
    const linsweep_result *result = explanation->result;
    Rechecker *rechecker = &explanation->rechecker;
    Text printed = {0};
    if (key) {
        linsweep_status status = find_task(explanation, key, index);
        if (status != LINSWEEP_OK)
            return status;
        value_print(rechecker->values, explanation->task_list.objects.items[*index].key, &printed);
        rechecker_require(rechecker, !printed.failed);
    }
    const linsweep_finding *invalid = find_finding(result->invalid, result->invalid_count, printed.bytes);
    explanation->finding =
        invalid ? invalid : find_finding(result->unknown, result->unknown_count, printed.bytes);
    explanation->verdict = invalid                ? LINSWEEP_INVALID
                           : explanation->finding ? LINSWEEP_UNKNOWN
                                                  : LINSWEEP_VALID;
    text_free(&printed);
    if (!key)
        *index = index_of_key(explanation, explanation->finding ? explanation->finding->key : NULL);
    focus_on(explanation, *index);
    return rechecker->status;
}

/* The first of these tasks is in focus. */
static void find_witnesses(Explanation *explanation, size_t first, size_t end) {
    Rechecker *rechecker = &explanation->rechecker;
    Task *tasks = calloc(WITNESSES_AT_ONCE, sizeof *tasks);
    for (size_t next = first;
         rechecker_require(rechecker, tasks) && next < end && rechecker->status == LINSWEEP_OK;) {
        size_t count = MIN(end - next, (size_t)WITNESSES_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            tasks[i] = task_at(&explanation->task_list, next + i);
        rechecker_allow(rechecker, timeout_of(explanation));
        rechecker_solve(rechecker, tasks, count, 1, true);
        rechecker_recover(rechecker);
        for (size_t i = 0; i < count; i++, next++) {
            if (next == first && tasks[i].decision.verdict == LINSWEEP_VALID)
                order_of_task(rechecker, &tasks[i], &explanation->order);
            rechecker_recover(rechecker);
            if (tasks[i].decision.verdict == LINSWEEP_INVALID)
                rechecker->status =
                    FAIL(rechecker->error, LINSWEEP_INTERNAL_ERROR, "a valid object has no witness");
            render_witness(rechecker, &tasks[i], &explanation->witnesses);
            task_free(&tasks[i]);
        }
    }
    free(tasks);
}

/* `locating`, `shrinking` and `ordering` are the seconds for each stage. */
static void find_cause(Explanation *explanation, double locating, double shrinking, double ordering) {
    Rechecker *rechecker = &explanation->rechecker;
    Diagnosis *diagnosis = &explanation->diagnosis;
    if (!diagnose_failure(rechecker, explanation->time, locating, diagnosis) ||
        !diagnose_cause(rechecker, shrinking, diagnosis) || !diagnosis->has_failure)
        return;
    explanation->time =
        diagnosis->is_located ? diagnosis->failure.time : MIN(explanation->time, diagnosis->failure.time);
    rechecker_allow(rechecker, ordering);
    if (diagnosis->failure.is_first)
        order_before(rechecker, explanation->time, &explanation->order);
    rechecker_recover(rechecker);
}

static linsweep_status explain_task(Explanation *explanation, const char *key) {
    Rechecker *rechecker = &explanation->rechecker;
    linsweep_status status = task_list_make(&rechecker->rules, rechecker->history, &explanation->task_list);
    if (status != LINSWEEP_OK)
        return FAIL_NO_MEMORY(rechecker->error);
    if (!explanation->task_list.task_count && !key)
        return LINSWEEP_OK;
    size_t index = 0;
    status = choose_focus(explanation, key, &index);
    if (status != LINSWEEP_OK)
        return status;
    if (explanation->verdict == LINSWEEP_INVALID)
        find_cause(explanation, budget(explanation, LOCATING), budget(explanation, SHRINKING),
                   budget(explanation, ORDERING));
    else if (explanation->verdict == LINSWEEP_VALID)
        find_witnesses(explanation, index, key ? index + 1 : explanation->task_list.task_count);
    return rechecker->status;
}

linsweep_status explanation_find(Explanation *explanation, const char *key) {
    explanation->verdict = explanation->result->verdict;
    explanation->time = TIME_NEVER;
    explanation->deadline = clock_seconds() + timeout_of(explanation);
    if (explanation->rechecker.history->error || !explanation->rechecker.rules.model)
        return LINSWEEP_OK;
    rechecker_limit_memory(&explanation->rechecker);
    linsweep_status status =
        explanation->verdict == LINSWEEP_ERROR ? LINSWEEP_OK : explain_task(explanation, key);
    if (status != LINSWEEP_OK)
        return status;
    const Diagnosis *diagnosis = &explanation->diagnosis;
    if (explanation->verdict == LINSWEEP_INVALID && !(diagnosis->is_located && diagnosis->is_minimal)) {
        text_format(&explanation->hints, "explaining ran out of %s, and this is the best that it had by then",
                    what_ran_out(diagnosis));
        strings_end(&explanation->hints);
    }
    rechecker_allow(&explanation->rechecker, budget(explanation, HINTING));
    find_hints(&(HintQuery){.rechecker = &explanation->rechecker,
                            .options = explanation->options,
                            .verdict = explanation->verdict,
                            .failure = diagnosis->is_located ? &diagnosis->failure : NULL,
                            .keys = explanation->task_list.keys,
                            .is_only_task = explanation->task_list.task_count == 1,
                            .is_all_valid = explanation->result->verdict == LINSWEEP_VALID,
                            .hints = &explanation->hints});
    return explanation->rechecker.status;
}

Explanation explanation_of_other(const Explanation *explanation, size_t index, linsweep_verdict verdict,
                                 const linsweep_finding *finding) {
    Explanation other = {.result = explanation->result,
                         .options = explanation->options,
                         .task_list = explanation->task_list,
                         .rechecker = explanation->rechecker,
                         .verdict = verdict,
                         .finding = finding};
    other.rechecker.error = NULL;
    other.rechecker.graph = NULL;
    other.rechecker.longest_check = 0;
    focus_on(&other, index);
    return other;
}

bool explanation_find_other(Explanation *other, double seconds) {
    Rechecker *rechecker = &other->rechecker;
    if (other->verdict == LINSWEEP_INVALID) {
        double whole = LOCATING.share + SHRINKING.share + ORDERING.share;
        find_cause(other, seconds * LOCATING.share / whole, seconds * SHRINKING.share / whole,
                   seconds * ORDERING.share / whole);
        return rechecker->status == LINSWEEP_OK && other->diagnosis.is_located;
    }
    Task task = {.objects = rechecker->objects, .object_count = rechecker->object_count};
    rechecker_allow(rechecker, seconds);
    rechecker_solve(rechecker, &task, 1, 1, true);
    if (task.decision.verdict == LINSWEEP_VALID)
        order_of_task(rechecker, &task, &other->order);
    task_free(&task);
    return rechecker->status == LINSWEEP_OK && other->order.found;
}

void explanation_free_other(Explanation *other) {
    diagnosis_free(&other->diagnosis);
    order_free(&other->order);
}

void explanation_free(Explanation *explanation) {
    explanation_free_other(explanation);
    task_list_free(&explanation->task_list);
    text_free(&explanation->hints);
    text_free(&explanation->witnesses);
}
