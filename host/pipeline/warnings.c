#include "pipeline/warnings.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_WARNINGS = 16 };

typedef struct {
    Arena *arena;
    size_t count;
    bool failed; /* memory ran out */
    const char *texts[MOST_WARNINGS];
} WarningList;

static void add(WarningList *list, const char *text) {
    assert(list->count < MOST_WARNINGS);
    list->texts[list->count++] = text;
    list->failed |= !text;
}

/* Adds "COUNT ONE-OR-SEVERAL REST", unless the count is 0. */
static inline void add_counted(WarningList *list, uint64_t count, const char *one, const char *several,
                               const char *rest) {
    if (count)
        add(list, arena_format(list->arena, "%" PRIu64 " %s%s", count, count == 1 ? one : several, rest));
}

static void warn_of_reading(WarningList *list, const History *history) {
    add_counted(list, history->warnings[WARNING_REINVOKED], "invocation", "invocations",
                " by a process after its :info; the earlier operation stays open");
    add_counted(list, history->warnings[WARNING_HIDDEN_FILES], "other history file", "other history files",
                " in this run's folder went unchecked; name a file to check it");
    add_counted(list, history->warnings[WARNING_UNSEALED_CHUNK], "stretch", "stretches",
                " of test.jepsen after its last index went unread; the test may have been cut short");
    if (history->warnings[WARNING_TIME_BACKWARDS])
        add(list, "the events' times run far backwards, as after cat, and file order was used; to order them "
                  "by time, give --merge");
}

/* Whether the event is a last record whose line has no end. One of -1 may be any. */
static bool is_unended(const History *history, int64_t event) {
    uint32_t unended = history->warnings[WARNING_LAST_LINE];
    for (uint32_t i = 0; i < history->file_count; i++)
        if (history->files[i].unended && (event < 0 || event + 1 == history->files[i].unended))
            return true;
    return unended && (event < 0 || event + 1 == unended);
}

static void warn_of_last_line(WarningList *list, const History *history, const linsweep_result *result) {
    for (size_t i = 0; i < result->invalid_count; i++)
        if (result->invalid[i] && is_unended(history, result->invalid[i]->event)) {
            add(list, "the failure may lie on the file's last line, which has no line break and so may be "
                      "cut short");
            return;
        }
}

static bool has_any_process(const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (has_process(history, &history->operations[i]))
            return true;
    return false;
}

static void warn_of_tasks(WarningList *list, const BatchTask *tasks, const HistoryProgress *progress) {
    ModelWarnings sum = {0};
    uint64_t nil_dependent = progress->nil_dependent_in_columns, unconfirmed = 0;
    for (size_t i = progress->first; i < progress->first + progress->count; i++) {
        model_warnings_add(&sum, tasks[i].task.warnings);
        nil_dependent += tasks[i].task.depends_on_nil_read;
        unconfirmed += tasks[i].task.confirmation == TOO_LARGE_TO_CONFIRM;
    }
    add_counted(list, sum.changed_writes, "completion names", "completions name",
                " another written value than the invocation; the completion's was used");
    add_counted(list, sum.repeated_reads, "read of a set has", "reads of a set have",
                " an element more than once; the duplicates were counted as one");
    if (sum.is_unaudited)
        add(list, "the failure rests on the model's read-only lines, and the search that tests them did not "
                  "finish");
    if (sum.looks_like_transactions)
        add(list, "the register's values look like transactions; try --model multi-register");
    if (sum.flattens_alike)
        add(list, "some vectors differ only in how they nest, which input() and output() cannot tell; the "
                  "model can with input_value() and output_value()");
    add_counted(list, nil_dependent, "object is", "objects are",
                " valid only because a read of nil matches anything; try --nil-reads exact");
    add_counted(list, unconfirmed, "invalid object was", "invalid objects were",
                " too large for --verify to confirm");
}

static bool has_success(const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (history->operations[i].outcome == OUTCOME_OK)
            return true;
    return false;
}

bool add_warnings(const SplitBatch *split, const History *history, const HistoryProgress *progress,
                  Arena *arena, linsweep_result *result) {
    WarningList list; /* `texts` is not zeroed, since this runs for each of millions of histories */
    list.arena = arena;
    list.count = list.failed = 0;
    warn_of_reading(&list, history);
    warn_of_tasks(&list, split->tasks.items, progress);
    if (result->invalid)
        warn_of_last_line(&list, history, result);
    if (split->options->condition == CONDITION_SEQUENTIAL && history->operation_count > 1 &&
        !history->packed && !has_any_process(history))
        add(&list, "no operation names its process, so --condition sequential had no program order to keep");
    if (!history->operation_count && !progress->too_large)
        add(&list, "0 client operations: the history is empty");
    else if (!progress->has_success && !has_success(history))
        add_counted(&list, history->operation_count, "operation", "operations", ", and none succeeded");
    if (!list.count)
        return true;
    size_t bytes = list.count * sizeof *list.texts;
    void *copy = arena_allocate(arena, bytes);
    if (!copy || list.failed)
        return false;
    result->warnings = (const char **)memcpy(copy, (const void *)list.texts, bytes);
    result->warning_count = list.count;
    return true;
}
