/* Test cases as a user would write them: EDN, and options of the command line. */
#ifndef ORACLE_FORMAT_H
#define ORACLE_FORMAT_H

#include "case.h"

typedef struct {
    char text[1024];
} ShortText;

const char *function_name(FunctionId f);
ShortText format_value(ModelId model, CaseEvent event); /* EDN */
ShortText format_initial(Rules rules);                  /* EDN; needs rules.has_initial */
ShortText format_options(Rules rules);                  /* as on the command line */

/* Writes EDN, with one event on each line; or for a clocked case JSON, with one interval on each. */
void case_print(const TestCase *test, FILE *file);

/* Writes many histories as one stream. An empty history leaves no record in it. */
void cases_print(const TestCase *cases, int count, FILE *file);

#endif
