/* What the text of a cell stands for. CSV has no types, so 17, 17.0 and "17" are one value. */
#ifndef INPUT_CSV_CELL_H
#define INPUT_CSV_CELL_H

#include "input/text/records.h"

/* Nothing or null is nil. A number, true and false are themselves, and what is in brackets or quotes is JSON
 * or EDN. Any other text is a string. VALUE_ABSENT without memory. */
Value csv_read_cell(Records *records, TextSpan cell, ValueStyle style);

/* If the cell is a number that a spreadsheet has made unreliable, says how; else NULL. */
const char *csv_spoiled_number(TextSpan cell, char separator);

#endif
