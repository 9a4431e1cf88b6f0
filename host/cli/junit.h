/* A JUnit XML report: a test case for each history. */
#ifndef CLI_JUNIT_H
#define CLI_JUNIT_H

#include "cli/totals.h"

typedef struct {
    const char *path; /* NULL unless it is open */
    FILE *file;
    FILE *cases; /* a temporary file, because the report must start with their counts */
    Text text;
} Junit;

bool junit_open(Junit *junit, const char *path);
bool junit_add(Junit *junit, const linsweep_result *result);

/* An incomplete run gets one more case, in error, so that it cannot be taken for a pass. */
bool junit_close(Junit *junit, const Totals *totals, bool complete);

#endif
