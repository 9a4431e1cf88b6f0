/* The runs that failures came from: their options, and where their histories are. */
#ifndef CLI_TRIAGE_RUNS_H
#define CLI_TRIAGE_RUNS_H

#include "cli/run_record.h"
#include "cli/triage/failures.h"

/* Each begins a run, to which the next results belong. The first is this process's own. The second is an
 * earlier one, whose recorded options give way to any in `arguments`. */
bool begin_own_run(Failures *failures, const Arguments *arguments);
bool begin_recorded_run(Failures *failures, const RunRecord *record, const Arguments *arguments);

/* Goes to the run's directory. It returns what leave_run takes, or -1 after a failure. */
int enter_run(const FailureRun *run);
bool leave_run(int directory);

/* Whether a history's name begins with one of the run's paths. One from a pack need not. */
bool is_under_paths(const FailureRun *run, const char *name);

/* Whether a path can be read once more, which a pipe cannot. This rewinds standard input. */
bool can_read_again(const FailureRun *run, const char *path);

/* Appends the path that `linsweep explain` takes for a history. */
void add_history_path(Text *text, const FailedHistory *history);

/* Appends the shell command that explains a failure: the part that all of a run share, and then the rest. */
void add_command_start(Text *text, const FailureRun *run);
void add_command_end(Text *text, const Failures *failures, const FailedObject *object);

#endif
