/* Merging result files. Their run records tell which are shares of one run, and whether all are there. */
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/report.h"
#include "cli/summary_page.h"
#include "cli/terminal.h"

#include <limits.h>
#include <stdarg.h>

typedef struct {
    const char *path;
    RunRecord record;
    size_t run; /* the place on the command line of the first share of the same run */
} Share;

typedef struct {
    Report report;
    SummaryPage page;
    ARRAY(Share) shares;
    bool complete;
} Summary;

/* Something that leaves the merged results short of the truth. */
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

/* Whole runs are never the same run: one folder, or standard input, may have held different histories. */
static bool same_run(const RunRecord *a, const RunRecord *b) {
    return a->shards > 1 && a->shards == b->shards && json_equal(a->inputs, b->inputs) &&
           json_equal(a->options, b->options);
}

static bool repeats(const Share *share, const Share *earlier) {
    if (share->record.shards <= 1)
        return same_file(share->path, earlier->path);
    return share->record.shard == earlier->record.shard && same_run(&share->record, &earlier->record);
}

static bool add_share(Summary *summary, const char *path) {
    Share share = {.path = path, .run = summary->shares.count};
    bool wanted = run_record_load(&share.record, path);
    if (!wanted)
        note_gap(summary, "%s is left out", path);
    for (size_t i = 0; wanted && i < summary->shares.count; i++) {
        const Share *earlier = &summary->shares.items[i];
        if (same_run(&share.record, &earlier->record))
            share.run = earlier->run;
        wanted = !repeats(&share, earlier);
        if (!wanted)
            note_gap(summary, "%s is left out: it duplicates %s", path, earlier->path);
    }
    if (wanted && ARRAY_PUSH(summary->shares, share))
        return true;
    run_record_free(&share.record);
    return !wanted || complain_of_memory();
}

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return (a->record.shard > b->record.shard) - (a->record.shard < b->record.shard);
}

static void note_missing(Summary *summary, const Share *share, json_int_t first, json_int_t end) {
    bool mixed = summary->shares.items[0].run != summary->shares.items[summary->shares.count - 1].run;
    const char *hint = mixed ? "; the files are from runs with different options or inputs" : "";
    if (end == first + 1)
        note_gap(summary, "share %lld/%lld is missing beside %s%s", first, share->record.shards, share->path,
                 hint);
    else if (end > first)
        note_gap(summary, "shares %lld to %lld of %lld are missing beside %s%s", first, end - 1,
                 share->record.shards, share->path, hint);
}

static void find_missing_shares(Summary *summary) {
    const Share *shares = summary->shares.items;
    for (size_t i = 0, count = summary->shares.count; i < count; i++) {
        bool first = i == 0 || shares[i - 1].run != shares[i].run;
        bool last = i + 1 == count || shares[i + 1].run != shares[i].run;
        note_missing(summary, &shares[i], first ? 0 : shares[i - 1].record.shard + 1, shares[i].record.shard);
        if (last)
            note_missing(summary, &shares[i], shares[i].record.shard + 1, shares[i].record.shards);
    }
}

static bool on_result(void *context, const linsweep_result *result) {
    Summary *summary = context;
    if (summary->report.arguments->values[OPTION_HTML])
        summary_page_add(&summary->page, result);
    return report_result(&summary->report, result);
}

static void merge_share(Summary *summary, const Share *share) {
    const RunRecord *record = &share->record;
    ResultExtent extent;
    if (!read_results(share->path, false, on_result, summary, &extent))
        note_gap(summary, "%s was not read to its end", share->path);
    else if (extent.torn || (record->options && !record->finished))
        note_gap(summary, "%s is unfinished; `linsweep check --resume` completes it", share->path);
    else if (record->options && extent.results != (uint64_t)record->histories)
        note_gap(summary, "%s has %s results, but its run wrote %s", share->path,
                 grouped(extent.results).text, grouped((uint64_t)record->histories).text);
    else if (!record->options)
        inform("%s has no run record, so there is no telling whether it is complete", share->path);
    run_record_add_slowest(record, &summary->report.tally);
}

static bool merge(Summary *summary, const Arguments *arguments) {
    /* A pattern such as results-* also matches the records. */
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (!ends_with(arguments->paths.items[i], RUN_RECORD_SUFFIX) &&
            !add_share(summary, arguments->paths.items[i]))
            return false;
    if (summary->shares.count)
        qsort(summary->shares.items, summary->shares.count, sizeof(Share), compare_shares);
    for (size_t i = 0; i < summary->shares.count && !summary->report.out.broken; i++)
        merge_share(summary, &summary->shares.items[i]);
    find_missing_shares(summary);
    if (!summary->report.tally.histories)
        note_gap(summary, "no history found");
    const char *page = arguments->values[OPTION_HTML];
    return (!page || summary_page_write(&summary->page, &summary->report.tally, page)) && summary->complete;
}

int run_summary(const Arguments *arguments) {
    Summary summary = {.complete = true};
    bool complete = report_open(&summary.report, arguments, clock_seconds()) && merge(&summary, arguments);
    for (size_t i = 0; i < summary.shares.count; i++)
        run_record_free(&summary.shares.items[i].record);
    ARRAY_FREE(summary.shares);
    summary_page_free(&summary.page);
    return report_close(&summary.report, complete, NULL);
}
