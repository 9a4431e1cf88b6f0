/* The summary command, which merges result files. Their run records tell which are shards of one run, and
 * whether all of its shards are there. */
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/interrupt.h"
#include "cli/report.h"
#include "cli/summary_page.h"
#include "cli/terminal.h"

#include <limits.h>
#include <stdarg.h>

typedef struct {
    const char *path;
    RunRecord record;
    size_t run; /* the index of the first file that is a shard of the same run */
} ShardFile;

typedef struct {
    Report report;
    SummaryPage page;
    ARRAY(ShardFile) files;
    bool complete;
} Summary;

/* Reports a reason why the merged results are incomplete. */
__attribute__((format(printf, 2, 3))) static void note_gap(Summary *summary, const char *format, ...) {
    char gap[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gap, sizeof gap, format, arguments);
    va_end(arguments);
    inform("%s", gap);
    summary_page_add_gap(&summary->page, gap);
    summary->complete = false;
}

/* Whether both are shards of one run. Runs without shards never count as the same, even with equal
 * records: one folder, or standard input, may have held different histories. */
static bool same_run(const RunRecord *a, const RunRecord *b) {
    return a->shards > 1 && a->shards == b->shards && json_equal(a->inputs, b->inputs) &&
           !run_record_changed_option(a, b);
}

static bool repeats(const ShardFile *file, const ShardFile *earlier) {
    if (file->record.shards <= 1)
        return same_file(file->path, earlier->path);
    return file->record.shard == earlier->record.shard && same_run(&file->record, &earlier->record);
}

static bool add_file(Summary *summary, const char *path) {
    ShardFile file = {.path = path, .run = summary->files.count};
    bool wanted = run_record_load(&file.record, path);
    if (!wanted)
        note_gap(summary, "%s is left out", path);
    for (size_t i = 0; wanted && i < summary->files.count; i++) {
        const ShardFile *earlier = &summary->files.items[i];
        if (same_run(&file.record, &earlier->record))
            file.run = earlier->run;
        wanted = !repeats(&file, earlier);
        if (!wanted)
            note_gap(summary, "%s is left out: it duplicates %s", path, earlier->path);
    }
    if (wanted && ARRAY_PUSH(summary->files, file))
        return true;
    run_record_free(&file.record);
    return !wanted || complain_of_memory();
}

static int compare_files(const void *left, const void *right) {
    const ShardFile *a = left, *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return (a->record.shard > b->record.shard) - (a->record.shard < b->record.shard);
}

static void note_missing(Summary *summary, const ShardFile *file, json_int_t first, json_int_t end) {
    bool mixed = summary->files.items[0].run != summary->files.items[summary->files.count - 1].run;
    const char *hint = mixed ? "; the files are from runs with different options or inputs" : "";
    if (end == first + 1)
        note_gap(summary, "share %lld/%lld is missing beside %s%s", first, file->record.shards, file->path,
                 hint);
    else if (end > first)
        note_gap(summary, "shares %lld to %lld of %lld are missing beside %s%s", first, end - 1,
                 file->record.shards, file->path, hint);
}

static void find_missing_shards(Summary *summary) {
    const ShardFile *files = summary->files.items;
    for (size_t i = 0, count = summary->files.count; i < count; i++) {
        bool first = i == 0 || files[i - 1].run != files[i].run;
        bool last = i + 1 == count || files[i + 1].run != files[i].run;
        note_missing(summary, &files[i], first ? 0 : files[i - 1].record.shard + 1, files[i].record.shard);
        if (last)
            note_missing(summary, &files[i], files[i].record.shard + 1, files[i].record.shards);
    }
}

static bool on_result(void *context, const linsweep_result *result) {
    Summary *summary = context;
    if (summary->report.arguments->values[OPTION_HTML])
        summary_page_add(&summary->page, result);
    return report_result(&summary->report, result);
}

static void merge_file(Summary *summary, const ShardFile *file) {
    const RunRecord *record = &file->record;
    ResultExtent extent;
    if (!read_results(file->path, false, on_result, summary, &extent))
        note_gap(summary, "%s was not read to its end", file->path);
    else if (extent.torn || (record->options && !record->finished))
        note_gap(summary, "%s is unfinished; `linsweep check --resume` completes it", file->path);
    else if (record->options && extent.results != (uint64_t)record->histories)
        note_gap(summary, "%s has %s results, but its run wrote %s", file->path, grouped(extent.results).text,
                 grouped((uint64_t)record->histories).text);
    else if (!record->options)
        inform("%s has no run record, so there is no telling whether it is complete", file->path);
    run_record_add_slowest(record, &summary->report.totals);
}

static bool merge(Summary *summary, const Arguments *arguments) {
    /* A pattern such as results-* also matches the records. */
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (!ends_with(arguments->paths.items[i], RUN_RECORD_SUFFIX) &&
            !add_file(summary, arguments->paths.items[i]))
            return false;
    if (summary->files.count)
        qsort(summary->files.items, summary->files.count, sizeof(ShardFile), compare_files);
    for (size_t i = 0; i < summary->files.count && !summary->report.out.broken && !interrupted(); i++)
        merge_file(summary, &summary->files.items[i]);
    if (interrupted() || summary->report.out.broken)
        return false;
    find_missing_shards(summary);
    if (!summary->report.totals.histories)
        note_gap(summary, "no history found");
    const char *page = arguments->values[OPTION_HTML];
    return (!page || summary_page_write(&summary->page, &summary->report.totals, page)) && summary->complete;
}

int run_summary(const Arguments *arguments) {
    interrupt_watch(NULL);
    Summary summary = {.complete = true};
    bool complete = report_open(&summary.report, arguments, clock_seconds()) && merge(&summary, arguments);
    for (size_t i = 0; i < summary.files.count; i++)
        run_record_free(&summary.files.items[i].record);
    ARRAY_FREE(summary.files);
    summary_page_free(&summary.page);
    return report_close(&summary.report, complete, NULL);
}
