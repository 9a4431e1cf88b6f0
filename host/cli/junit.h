/* A JUnit XML report: a test case for each history. */
#ifndef CLI_JUNIT_H
#define CLI_JUNIT_H

#include "base/text.h"
#include "report/verdict.h"

typedef struct {
    const char *path; /* NULL unless it is open */
    bool strict;      /* a warning is an error */
    FILE *cases;      /* a temporary file, because the report must start with their counts */
    uint64_t tests, failures, errors;
    Text text;
} Junit;

/* Until it is closed, the file holds the report of a run that did not finish, in case the process is
 * killed. */
bool junit_open(Junit *junit, const char *path, bool strict);
bool junit_add(Junit *junit, const linsweep_result *result);

/* An incomplete run gets one more case, in error, so that it cannot be taken for a pass. */
bool junit_close(Junit *junit, bool complete);

#endif
