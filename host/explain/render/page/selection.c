#include "explain/render/page/selection.h"

#include <xxhash.h>

enum { MOST_OPERATIONS = 120000, FEWEST_OPERATIONS = 200, FEWEST_OF_A_TASK = 20 };
enum { BYTES_PER_OPERATION = 1024 }; /* in the page and in all that it is made from */

static uint64_t hash_of(const char *key) { return XXH3_64bits(key, strlen(key)); }

static size_t operations_of(const TaskList *task_list, size_t index) {
    Task task = task_at(task_list, index);
    size_t count = 0;
    for (uint32_t i = 0; i < task.object_count; i++)
        count += task.objects[i].count;
    return count;
}

typedef struct {
    const Explanation *explanation;
    PageSelection *selection;
    Index keys;      /* a task's index is the number of its key's hash */
    bool *is_listed; /* by task */
} TaskLister;

static void list_task(TaskLister *lister, size_t index, linsweep_verdict verdict,
                      const linsweep_finding *finding) {
    PageSelection *selection = lister->selection;
    if (index == INDEX_MISSING || lister->is_listed[index])
        return;
    lister->is_listed[index] = true;
    size_t operations = operations_of(&lister->explanation->task_list, index);
    selection->tasks.items[selection->tasks.count++] = (SelectedTask){index, verdict, finding, operations, 0};
}

static void list_findings(TaskLister *lister, linsweep_verdict verdict,
                          const linsweep_finding *const *findings, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (findings[i]->key)
            list_task(lister, index_find(&lister->keys, hash_of(findings[i]->key)), verdict, findings[i]);
}

/* Findings name their keys as text. */
static bool index_keys(TaskLister *lister) {
    const Explanation *explanation = lister->explanation;
    size_t count = explanation->task_list.task_count;
    Text key = {0};
    for (size_t i = 0; count > 1 && i < count; i++) {
        text_clear(&key);
        value_print(explanation->rechecker.values, explanation->task_list.objects.items[i].key, &key);
        index_add(&lister->keys, hash_of(text_string(&key)));
        lister->keys.failed |= key.failed;
    }
    text_free(&key);
    return !lister->keys.failed && (count == 1 || lister->keys.keys.count == count);
}

/* With no room to list them all, it lists only the one in focus. */
static bool list_tasks(const Explanation *explanation, PageSelection *selection) {
    const linsweep_result *result = explanation->result;
    size_t count = explanation->task_list.task_count;
    bool has_room = 4 * sizeof(SelectedTask) * count < rechecker_room(&explanation->rechecker);
    TaskLister lister = {
        .explanation = explanation, .selection = selection, .is_listed = calloc(count + 1, sizeof(bool))};
    bool ok = lister.is_listed && ARRAY_RESERVE(selection->tasks, has_room ? count + 1 : 1);
    if (ok) {
        list_task(&lister, (size_t)(explanation->rechecker.objects - explanation->task_list.objects.items),
                  explanation->verdict, explanation->finding);
    }
    if (ok && has_room && index_keys(&lister)) {
        list_findings(&lister, LINSWEEP_INVALID, result->invalid, result->invalid_count);
        list_findings(&lister, LINSWEEP_UNKNOWN, result->unknown, result->unknown_count);
        for (size_t i = 0; i < count; i++)
            list_task(&lister, i, LINSWEEP_VALID, NULL);
    }
    index_free(&lister.keys);
    free(lister.is_listed);
    return ok;
}

static void show_up_to(PageSelection *selection, SelectedTask *task, size_t count, size_t most) {
    size_t more = MIN(MAX(MIN(task->operations, count), task->shown) - task->shown, most - selection->shown);
    task->shown += more;
    selection->shown += more;
}

/* The task in focus gets half at first, and the others that are not valid get equal shares of the rest. What
 * they do not need goes to each task in turn. */
static void share_out(PageSelection *selection, size_t most) {
    SelectedTask *tasks = selection->tasks.items;
    size_t end = 1;
    while (end < selection->tasks.count && tasks[end].verdict != LINSWEEP_VALID)
        end++;
    show_up_to(selection, &tasks[0], most / 2, most);
    for (size_t i = 1; i < end; i++)
        show_up_to(selection, &tasks[i], MAX((most - selection->shown) / (end - i), (size_t)FEWEST_OF_A_TASK),
                   most);
    for (size_t i = 0; i < selection->tasks.count; i++)
        show_up_to(selection, &tasks[i], SIZE_MAX, most);
}

bool select_tasks(const Explanation *explanation, PageSelection *selection) {
    if (!list_tasks(explanation, selection))
        return false;
    uint64_t affordable = rechecker_room(&explanation->rechecker) / BYTES_PER_OPERATION;
    share_out(selection, MAX(MIN(affordable, (uint64_t)MOST_OPERATIONS), (uint64_t)FEWEST_OPERATIONS));
    selection->lacked_memory = affordable < MOST_OPERATIONS;
    selection->invalid_left_out = explanation->result->invalid_count;
    size_t kept = 0;
    for (size_t i = 0; i < selection->tasks.count; i++) {
        SelectedTask task = selection->tasks.items[i];
        if (i && task.operations && !task.shown)
            continue;
        selection->tasks.items[kept++] = task;
        selection->invalid_left_out -= task.verdict == LINSWEEP_INVALID && selection->invalid_left_out;
    }
    selection->tasks.count = kept;
    selection->tasks_left_out = explanation->task_list.task_count - kept;
    return true;
}

TaskWindow select_window(const Explanation *explanation, size_t count) {
    const Rechecker *rechecker = &explanation->rechecker;
    /* A task of several objects is the whole history, which has their operations in order. */
    bool is_whole = rechecker->object_count > 1;
    const Operation *operations = is_whole ? rechecker->history->operations : rechecker->objects->operations;
    size_t total = is_whole ? rechecker->history->operation_count : rechecker->objects->count, failure = 0;
    count = MIN(count, total);
    while (explanation->time != TIME_NEVER && failure < total && operations[failure].call < explanation->time)
        failure++;
    size_t first = MIN(failure - MIN(failure, count - count / 4), total - count), end = first + count;
    return (TaskWindow){.from = first ? operations[first].call : 0,
                        .to = end < total ? operations[end].call - 1 : rechecker->history->duration - 1,
                        .before = first,
                        .after = total - end};
}
