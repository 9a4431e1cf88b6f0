#include "explain/story.h"

#include "base/status.h"
#include "explain/hints.h"
#include "explain/render/render.h"
#include "input/edn.h"

enum { WITNESSES_AT_ONCE = 1024 };

/* Seconds for each stage of explaining, unless --timeout is less. A stage that repeats the search also gets a
 * few times as long as that took. */
#define LOCATING_SECONDS 4.0
#define SHRINKING_SECONDS 5.0
#define ORDERING_SECONDS 2.0
#define HINTING_SECONDS 1.0
#define SEARCHES_ALLOWED 4
#define FOR_EVER 1e9

static double timeout_of(const Story *story) {
    return story->options->timeout > 0 ? story->options->timeout : FOR_EVER;
}

static double budget(const Story *story, double seconds, int searches) {
    return MIN(seconds + searches * story->result->seconds, timeout_of(story));
}

static const linsweep_finding *find_finding(const linsweep_finding *const *findings, size_t count,
                                            const char *key) {
    for (size_t i = 0; i < count; i++)
        if (!key || (findings[i]->key && strcmp(findings[i]->key, key) == 0))
            return findings[i];
    return NULL;
}

/* The index of the task with a key, which is given as EDN. */
static linsweep_status find_task(const Story *story, const char *text, size_t *index) {
    const Inquiry *inquiry = &story->inquiry;
    if (!splits_by_object(inquiry->rules.condition))
        return FAIL(inquiry->error, LINSWEEP_BAD_USAGE,
                    "--key picks one object, but --condition %s takes them all together",
                    condition_name(inquiry->rules.condition));
    Value key;
    linsweep_error reason;
    linsweep_status status = edn_read_value(inquiry->values, text, &key, &reason);
    if (status != LINSWEEP_OK)
        return FAIL(inquiry->error, status, "--key must be one EDN value: %s", reason.message);
    const Division *division = &story->division;
    for (*index = 0; *index < division->objects.count; ++*index)
        if (division->objects.items[*index].key == key)
            return LINSWEEP_OK;
    if (division->keys == KEYS_NONE || !division->objects.count)
        return FAIL(inquiry->error, LINSWEEP_BAD_USAGE,
                    "--key picks one object, but the history has no keys");
    Text example = {0};
    quote_value(inquiry->values, division->objects.items[0].key, &example);
    error_describe(inquiry->error, "the history has no key %s; its first key is %s", text,
                   text_string(&example));
    text_free(&example);
    return LINSWEEP_BAD_USAGE;
}

/* The first object whose key is printed so. */
static size_t index_of_key(Story *story, const char *key) {
    Text printed = {0};
    size_t index = 0;
    for (; key && index + 1 < story->division.task_count; index++) {
        text_clear(&printed);
        value_print(story->inquiry.values, story->division.objects.items[index].key, &printed);
        if (strcmp(text_string(&printed), key) == 0)
            break;
    }
    inquiry_got(&story->inquiry, !printed.failed);
    text_free(&printed);
    return index;
}

static Time time_of_event(const Inquiry *inquiry, int64_t event) {
    for (uint32_t i = 0; event >= 0 && i < inquiry->objects->count; i++) {
        Time time = inquiry->objects->operations[i].completion;
        if (time != TIME_NEVER && history_event(inquiry->history, time) == event)
            return time;
    }
    return TIME_NEVER;
}

/* Puts in focus the task that was asked for, or else the first that is invalid, or unknown, or there at
 * all. */
static linsweep_status choose_focus(Story *story, const char *key, size_t *index) {
    const linsweep_result *result = story->result;
    Inquiry *inquiry = &story->inquiry;
    Text printed = {0};
    if (key) {
        linsweep_status status = find_task(story, key, index);
        if (status != LINSWEEP_OK)
            return status;
        value_print(inquiry->values, story->division.objects.items[*index].key, &printed);
        inquiry_got(inquiry, !printed.failed);
    }
    const linsweep_finding *invalid = find_finding(result->invalid, result->invalid_count, printed.bytes);
    story->finding = invalid ? invalid : find_finding(result->unknown, result->unknown_count, printed.bytes);
    story->verdict = invalid ? LINSWEEP_INVALID : story->finding ? LINSWEEP_UNKNOWN : LINSWEEP_VALID;
    text_free(&printed);
    if (!key)
        *index = index_of_key(story, story->finding ? story->finding->key : NULL);
    Task task = division_task(&story->division, *index);
    inquiry->objects = task.objects;
    inquiry->object_count = task.object_count;
    story->time = time_of_event(inquiry, story->finding ? story->finding->event : -1);
    return inquiry->status;
}

/* The first of these tasks is in focus. */
static void find_witnesses(Story *story, size_t first, size_t end) {
    Inquiry *inquiry = &story->inquiry;
    Task *tasks = calloc(WITNESSES_AT_ONCE, sizeof *tasks);
    for (size_t next = first; inquiry_got(inquiry, tasks) && next < end && inquiry->status == LINSWEEP_OK;) {
        size_t count = MIN(end - next, (size_t)WITNESSES_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            tasks[i] = division_task(&story->division, next + i);
        inquiry_allow(inquiry, timeout_of(story));
        inquiry_rule(inquiry, tasks, count, 1, true);
        for (size_t i = 0; i < count; i++, next++) {
            if (next == first && tasks[i].decision.verdict == LINSWEEP_VALID)
                order_of_task(inquiry, &tasks[i], &story->order);
            if (tasks[i].decision.verdict == LINSWEEP_INVALID)
                inquiry->status =
                    FAIL(inquiry->error, LINSWEEP_INTERNAL_ERROR, "a valid object has no witness");
            render_witness(inquiry, &tasks[i], &story->witnesses);
            task_free(&tasks[i]);
        }
    }
    free(tasks);
}

static void find_cause(Story *story) {
    Inquiry *inquiry = &story->inquiry;
    Diagnosis *diagnosis = &story->diagnosis;
    if (diagnose_failure(inquiry, story->time, budget(story, LOCATING_SECONDS, SEARCHES_ALLOWED),
                         diagnosis) &&
        diagnose_cause(inquiry, budget(story, SHRINKING_SECONDS, SEARCHES_ALLOWED), diagnosis)) {
        story->time = diagnosis->failure.time;
        inquiry_allow(inquiry, budget(story, ORDERING_SECONDS, 1));
        if (diagnosis->failure.is_first)
            order_before(inquiry, &diagnosis->prefix, story->time, &story->order);
    }
}

static linsweep_status study_task(Story *story, const char *key) {
    Inquiry *inquiry = &story->inquiry;
    linsweep_status status = divide(&inquiry->rules, inquiry->history, &story->division);
    if (status != LINSWEEP_OK)
        return FAIL_NO_MEMORY(inquiry->error);
    if (!story->division.task_count && !key)
        return LINSWEEP_OK;
    size_t index = 0;
    status = choose_focus(story, key, &index);
    if (status != LINSWEEP_OK)
        return status;
    if (story->verdict == LINSWEEP_INVALID)
        find_cause(story);
    else if (story->verdict == LINSWEEP_VALID)
        find_witnesses(story, index, key ? index + 1 : story->division.task_count);
    return inquiry->status;
}

linsweep_status story_find(Story *story, const char *key) {
    story->verdict = story->result->verdict;
    story->time = TIME_NEVER;
    if (story->inquiry.history->error)
        return LINSWEEP_OK;
    linsweep_status status = story->verdict == LINSWEEP_ERROR ? LINSWEEP_OK : study_task(story, key);
    if (status != LINSWEEP_OK)
        return status;
    inquiry_allow(&story->inquiry, budget(story, HINTING_SECONDS, SEARCHES_ALLOWED));
    find_hints(story);
    return story->inquiry.status;
}

void story_free(Story *story) {
    division_free(&story->division);
    diagnosis_free(&story->diagnosis);
    order_free(&story->order);
    text_free(&story->hints);
    text_free(&story->witnesses);
}
