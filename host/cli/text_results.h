/* Results as text on standard output: every history if there are few, else those that are not valid. */
#ifndef CLI_TEXT_RESULTS_H
#define CLI_TEXT_RESULTS_H

#include "cli/line_writer.h"
#include "linsweep.h"

/* From this many results on, only those that are not valid or have warnings are shown, unless --verbose is
 * given. */
#define MANY_HISTORIES 21

typedef struct {
    LineWriter *lines;
    bool colour, verbose;
    uint64_t seen;
    /* Until it is known whether there are few, lines are held back in both forms. */
    Text held_all, held_not_valid;
    Text warnings; /* the first few, for the end of the run */
    uint64_t warning_count, problem_count;
} TextResults;

void text_results_add(TextResults *results, const linsweep_result *result);
void text_results_add_warnings(TextResults *results, const linsweep_result *result); /* and nothing else */

/* Its warnings, and on standard error itself if it is an error or has an unknown object. */
void text_results_add_problems(TextResults *results, const linsweep_result *result);

/* Stops holding back what has come so far. */
void text_results_release(TextResults *results);

void text_results_print_warnings(const TextResults *results);
void text_results_free(TextResults *results);

#endif
