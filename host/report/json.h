/* A result as one line of JSON. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "base/text.h"
#include "linsweep.h"

/* The whole line, newline included. Returns the length that it needs, like snprintf. */
size_t result_json_line(const linsweep_result *result, char *buffer, size_t size);

/* For writers that add fields of their own: appends the line without its end. The caller goes on with
 * `,"name":value` and finishes with "}\n". */
void result_json_begin(Text *text, const linsweep_result *result);

#endif
