/* Results in words. */
#ifndef CLI_RESULT_TEXT_H
#define CLI_RESULT_TEXT_H

#include "base/escape.h"
#include "linsweep.h"

/* The verdict, the history and its details on one line, then a line for each failure that has a sentence. */
void add_result(Text *text, const linsweep_result *result, bool colour);

/* What there is to say beside the verdict, as one line with no end: "key 7 at line 58". */
void add_details(Text *text, Escaping escaping, const linsweep_result *result);

void add_coloured(Text *text, const char *words, linsweep_verdict verdict, bool colour);

#endif
