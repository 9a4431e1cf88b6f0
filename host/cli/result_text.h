/* Formats results as text. */
#ifndef CLI_RESULT_TEXT_H
#define CLI_RESULT_TEXT_H

#include "base/escape.h"
#include "linsweep.h"

/* The verdict, the history and its details on one line, then the sentences. */
void add_result(Text *text, const linsweep_result *result, bool colour);

/* What follows the verdict and the name, with no newline: "key 7 fails at line 58". */
void add_details(Text *text, Escaping escaping, const linsweep_result *result);

/* A failure's sentence, or else where it is; and the faults that were active. */
void add_what_failed(Text *text, Escaping escaping, const linsweep_finding *finding);

/* A line for each sentence and each hint that the failures have. */
void add_sentences(Text *text, Escaping escaping, const char *indent, const linsweep_result *result);

void add_coloured(Text *text, const char *words, linsweep_verdict verdict, bool colour);

#endif
