/* Recognises the row that names the columns, and so learns which character separates them. */
#ifndef INPUT_CSV_HEADER_H
#define INPUT_CSV_HEADER_H

#include "input/text/records.h"

/* The separator if the line is the header, and 0 if it is something that may stand above that, such as a
 * title. */
char csv_header_separator(const FieldMap *map, TextSpan line);

FormatMatch csv_match(const char *at, const char *end);

#endif
