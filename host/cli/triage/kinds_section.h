/* The part of the summary page that shows the kinds of failure. */
#ifndef CLI_TRIAGE_KINDS_SECTION_H
#define CLI_TRIAGE_KINDS_SECTION_H

#include "cli/triage/failures.h"

/* It explains each kind's example, which reads that history again. */
void add_kinds_section(Text *html, const Failures *failures);

#endif
