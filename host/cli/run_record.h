/* FILE.run, which says what run wrote the result file FILE and how far it got. */
#ifndef CLI_RUN_RECORD_H
#define CLI_RUN_RECORD_H

#include "cli/arguments.h"
#include "cli/totals.h"

#include <jansson.h>

#define RUN_RECORD_SUFFIX ".run"
#define RUN_RECORD_DRAFT_SUFFIX ".new" RUN_RECORD_SUFFIX /* while it is being written */

typedef struct {
    json_t *options;  /* those that results depend on */
    json_t *inputs;   /* a digest of the paths, and of the sizes of those that are files */
    json_t *modified; /* a digest of those files' times, which may differ between one machine and another */
    json_t *slowest;
    int has_own_times;         /* or else a time there may be a batch's average */
    json_t *directory, *paths; /* for reading its histories again; either may be NULL */
    json_int_t shard, shards, histories;
    int finished;
} RunRecord;

/* The record of a run that is about to start. The arguments' options must have been accepted. */
bool run_record_describe(RunRecord *record, const Arguments *arguments);

/* Leaves `record->options` NULL if the result file has no record. */
bool run_record_load(RunRecord *record, const char *results);
bool run_record_save(const RunRecord *record, const char *results, const Totals *totals);
void run_record_free(RunRecord *record);

void run_record_add_slowest(const RunRecord *record, Totals *totals);

/* The name of an option in which two runs differ, or NULL. Their limits may differ, since those decide only
 * whether a verdict is reached. */
const char *run_record_changed_option(const RunRecord *record, const RunRecord *other);

typedef struct {
    double seconds; /* infinite for none */
    uint64_t bytes;
} RunLimits;

/* Its --timeout and --memory. One that was not given has the default that it would have here. */
RunLimits run_record_limits(const RunRecord *record);

#endif
