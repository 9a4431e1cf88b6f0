#include "input/csv/cell.h"

#include "base/decimal.h"
#include "input/json/values.h"

static bool is_word(TextSpan cell, const char *word) {
    return (size_t)(cell.end - cell.at) == strlen(word) && strncasecmp(cell.at, word, strlen(word)) == 0;
}

/* A column of integers that has a gap is saved by pandas as floats. */
static TextSpan without_zero_fraction(TextSpan cell) {
    const char *point = after_digits(cell.at + (*cell.at == '-'), cell.end), *at = point;
    if (at < cell.end && *at == '.')
        for (at++; at < cell.end && *at == '0';)
            at++;
    return at == cell.end && at > point + 1 ? (TextSpan){cell.at, point} : cell;
}

/* VALUE_ABSENT if the text is neither. */
static Value read_json_or_edn(Records *records, TextSpan cell, ValueStyle style) {
    Edn *edn = &records->edn;
    bool is_bracketed = *cell.at == '[' || *cell.at == '{' || *cell.at == '(' || *cell.at == '"';
    if (!is_bracketed && *cell.at != '-' && after_digits(cell.at, cell.end) == cell.at)
        return VALUE_ABSENT;
    Value value = json_read_value(records, without_zero_fraction(cell), style);
    if (value != VALUE_ABSENT || !is_bracketed || edn->error == EDN_NO_MEMORY)
        return value;
    edn_start(edn, cell.at, cell.end);
    value = edn_read(edn);
    return edn->at == cell.end ? value : VALUE_ABSENT;
}

Value csv_read_cell(Records *records, TextSpan cell, ValueStyle style) {
    Edn *edn = &records->edn;
    size_t length = (size_t)(cell.end - cell.at);
    if (!length || is_word(cell, "null") || is_word(cell, "nil"))
        return VALUE_NIL;
    if (is_word(cell, "true") || is_word(cell, "false"))
        return is_word(cell, "true") ? VALUE_TRUE : VALUE_FALSE;
    Value value = read_json_or_edn(records, cell, style);
    if (value != VALUE_ABSENT || edn->error == EDN_NO_MEMORY)
        return value;
    edn_start(edn, cell.at, cell.end);
    return style == STYLE_KEYWORD
               ? json_keyword(edn, cell.at, length)
               : json_checked(edn, value_of_text(edn->values, KIND_STRING, cell.at, length));
}

const char *csv_spoiled_number(TextSpan cell, char separator) {
    const char *digits = cell.at + (cell.at < cell.end && *cell.at == '-'),
               *point = after_digits(digits, cell.end);
    if (point == digits || point == cell.end)
        return NULL;
    const char *rest = *point == '.' || *point == ',' ? after_digits(point + 1, cell.end) : point;
    if (cell.end - rest > 2 && rest[0] == 'E' && rest[1] == '+' &&
        after_digits(rest + 2, cell.end) == cell.end)
        return "a spreadsheet has rounded it; format the column as text, and import the data again";
    bool may_be_grouped =
        *point == '.' && rest == cell.end && point - digits <= 3 && rest - point == 4 && *digits != '0';
    return separator == ';' && may_be_grouped
               ? "its point may be a decimal point or separate thousands; save the file with commas"
               : NULL;
}
