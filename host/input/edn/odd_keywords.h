/* Clojure prints (keyword "no route (yet") as :no route (yet, which no reader can parse. Clients make such
 * keywords of error messages, so a record that does not parse is given a second try, in which a field that
 * does not matter may hold any text. */
#ifndef INPUT_EDN_ODD_KEYWORDS_H
#define INPUT_EDN_ODD_KEYWORDS_H

#include "input/text/records.h"

typedef struct {
    TextSpan spans[FIELD_COUNT];
    bool has_odd_value; /* its :value is such text too, so the caller has to see that it does not matter */
    const char *end;
} OddRecord;

typedef enum { ODD_FOUND, ODD_NOT_FOUND, ODD_NEEDS_TEXT } OddOutcome;

/* `fields` is just after the opening brace of a record in the cursor's text. */
OddOutcome odd_record_locate(Edn *edn, const char *fields, const TextCursor *cursor, OddRecord *record);

/* Whether a record that did parse has a line like the start of another, which a quote in a keyword may have
 * made part of a string. */
bool odd_record_holds_another(const char *at, const char *end);

#endif
