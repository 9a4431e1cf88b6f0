/* A result's line of JSON, for writers that add fields of their own. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "base/text.h"
#include "linsweep.h"

/* Appends the line without its end. The caller goes on with `,"name":value` and finishes with "}\n". */
void result_json_begin(Text *text, const linsweep_result *result);

#endif
