/* The kinds of failure, for standard output. */
#ifndef CLI_TRIAGE_LISTING_H
#define CLI_TRIAGE_LISTING_H

#include "base/escape.h"
#include "cli/line_writer.h"
#include "cli/triage/failures.h"

bool list_kinds_as_text(const Failures *failures, bool verbose, bool colour, LineWriter *out);
bool list_kinds_as_json(const Failures *failures, LineWriter *out);

/* Parts that the page has too. */
void add_failure_name(Text *text, Escaping escaping, const Failures *failures, const FailedObject *object);
void add_example_size(Text *text, const Failures *failures, const FailedObject *object);
void add_command(Text *text, Escaping escaping, const Failures *failures, const FailedObject *object);
/* The first of a group's failures that has hints, or NULL. */
const FailedObject *find_hinted(const Failures *failures, const FailureGroup *group);

#endif
