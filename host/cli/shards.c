#include "cli/shards.h"

#include "cli/files.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "cli/triage/runs.h"

#include <limits.h>
#include <stdarg.h>

typedef struct {
    const char *path;
    RunRecord record;
    size_t run; /* the index of the first file that is a shard of the same run */
} ShardFile;

typedef struct {
    Report *report;
    ARRAY(ShardFile) files;
    bool complete;
} Merger;

/* Reports a reason why the merged results are incomplete. */
__attribute__((format(printf, 2, 3))) static void note_gap(Merger *merger, const char *format, ...) {
    char gap[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gap, sizeof gap, format, arguments);
    va_end(arguments);
    inform("%s", gap);
    if (merger->report->page)
        summary_page_add_gap(merger->report->page, gap);
    merger->complete = false;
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

static bool add_file(Merger *merger, const char *path) {
    ShardFile file = {.path = path, .run = merger->files.count};
    bool wanted = run_record_load(&file.record, path);
    if (!wanted)
        note_gap(merger, "%s is left out", path);
    for (size_t i = 0; wanted && i < merger->files.count; i++) {
        const ShardFile *earlier = &merger->files.items[i];
        if (same_run(&file.record, &earlier->record))
            file.run = earlier->run;
        wanted = !repeats(&file, earlier);
        if (!wanted)
            note_gap(merger, "%s is left out: it duplicates %s", path, earlier->path);
    }
    if (wanted && ARRAY_PUSH(merger->files, file))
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

static void note_missing(Merger *merger, const ShardFile *file, json_int_t first, json_int_t end) {
    bool mixed = merger->files.items[0].run != merger->files.items[merger->files.count - 1].run;
    const char *hint = mixed ? "; the files are from runs with different options or inputs" : "";
    if (end == first + 1)
        note_gap(merger, "share %lld/%lld is missing beside %s%s", first, file->record.shards, file->path,
                 hint);
    else if (end > first)
        note_gap(merger, "shares %lld to %lld of %lld are missing beside %s%s", first, end - 1,
                 file->record.shards, file->path, hint);
}

static void find_missing_shards(Merger *merger) {
    const ShardFile *files = merger->files.items;
    for (size_t i = 0, count = merger->files.count; i < count; i++) {
        bool first = i == 0 || files[i - 1].run != files[i].run;
        bool last = i + 1 == count || files[i + 1].run != files[i].run;
        note_missing(merger, &files[i], first ? 0 : files[i - 1].record.shard + 1, files[i].record.shard);
        if (last)
            note_missing(merger, &files[i], files[i].record.shard + 1, files[i].record.shards);
    }
}

static void merge_file(Merger *merger, const ShardFile *file) {
    const RunRecord *record = &file->record;
    ResultExtent extent;
    if (!read_results(file->path, false, report_result, merger->report, &extent))
        note_gap(merger, "%s was not read to its end", file->path);
    else if (extent.torn || (record->options && !record->finished))
        note_gap(merger, "%s is unfinished; `linsweep check --resume` completes it", file->path);
    else if (record->options && extent.results != (uint64_t)record->histories)
        note_gap(merger, "%s has %s results, but its run wrote %s", file->path, grouped(extent.results).text,
                 grouped((uint64_t)record->histories).text);
    else if (!record->options)
        inform("%s has no run record, so there is no telling whether it is complete", file->path);
    run_record_add_slowest(record, &merger->report->totals);
}

static bool merge(Merger *merger, const Arguments *arguments) {
    /* A pattern such as results-* also matches the records. */
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (!ends_with(arguments->paths.items[i], RUN_RECORD_SUFFIX) &&
            !add_file(merger, arguments->paths.items[i]))
            return false;
    if (merger->files.count)
        qsort(merger->files.items, merger->files.count, sizeof(ShardFile), compare_files);
    Report *report = merger->report;
    for (size_t i = 0; i < merger->files.count && !report->out.broken && !interrupted(); i++) {
        const ShardFile *file = &merger->files.items[i];
        if (report->failures && (i == 0 || file[-1].run != file->run) &&
            !begin_recorded_run(report->failures, &file->record, arguments))
            return false;
        merge_file(merger, file);
    }
    if (interrupted() || report->out.broken)
        return false;
    find_missing_shards(merger);
    if (!report->totals.histories)
        note_gap(merger, "no history found");
    return true;
}

bool merge_results(const Arguments *arguments, Report *report, bool *is_complete) {
    Merger merger = {.report = report, .complete = true};
    bool ok = merge(&merger, arguments);
    for (size_t i = 0; i < merger.files.count; i++)
        run_record_free(&merger.files.items[i].record);
    ARRAY_FREE(merger.files);
    *is_complete &= merger.complete;
    return ok;
}
