/* The parts of the check command that other commands use. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "cli/report.h"

/* A checker that Ctrl-C cancels. With `is_check`, its results suit the outputs of that command. */
linsweep_checker *checker_open(const Arguments *arguments, bool is_check);
void checker_close(linsweep_checker *checker);

/* Like `succeeded`, for a call that Ctrl-C or a listener may have stopped. A listener that stops one has
 * already said why. */
bool finished(linsweep_status status, const linsweep_error *error);

/* Checks the report's paths. True if every history has its result. */
bool check_into(Report *report, linsweep_checker *checker);

/* Does `work` with a checker and a report. Returns the exit status, with which the process must end. */
int run_with_checker(const Arguments *arguments, bool is_check, bool (*work)(Report *, linsweep_checker *));

#endif
