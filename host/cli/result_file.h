/* The file of --output, and resuming from it. */
#ifndef CLI_RESULT_FILE_H
#define CLI_RESULT_FILE_H

#include "cli/line_writer.h"
#include "cli/result_reader.h"
#include "cli/retries.h"
#include "cli/run_record.h"

#include <stdatomic.h>
#include <time.h>

typedef struct {
    const char *path; /* NULL unless it is open */
    LineWriter lines;
    RunRecord record;
    bool keeps_record; /* false for a pipe or a device */
    double saved_at;

    /* What the file held before a resumed run. */
    ResultExtent earlier;
    uint64_t earlier_digest; /* of the results' names and positions */
    struct timespec written;
    uint64_t kept; /* of its results, those that are not retried */
    Retries retries;

    /* What is known of the histories that this run has skipped in their place. */
    _Atomic uint64_t skipped_digest;
    atomic_bool skipped_newer_file;
    bool has_folders, confirmed, refused;

    ResultHandler on_earlier;
    void *context;
} ResultFile;

/* Starts the file afresh. Under --resume, it instead passes the results that will stand to `on_earlier`, and
 * their timings to `totals`. */
bool result_file_open(ResultFile *file, const Arguments *arguments, ResultHandler on_earlier, void *context,
                      Totals *totals);

/* Whether the file has a result for this history that will stand. Safe from many threads. */
bool result_file_has(ResultFile *file, uint64_t ordinal, const char *history);

/* Checks that the histories which were skipped are those that the file has. Call it when the input ends. */
bool result_file_confirm(ResultFile *file);

/* Takes the next result, as its line of JSON. */
bool result_file_add(ResultFile *file, const char *history, const char *line, size_t length);

bool result_file_flush(ResultFile *file, const Totals *totals);
bool result_file_close(ResultFile *file, const Totals *totals, bool finished);

#endif
