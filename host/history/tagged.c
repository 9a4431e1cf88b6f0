/* Clojure compares what a tagged literal stands for, not its text. So each is rewritten as Clojure prints it:
 *
 *   #uuid "0-0-0-0-A"                  #uuid "00000000-0000-0000-0000-00000000000a"
 *   #inst "2020-01-01T01:00+01:00"     #inst "2020-01-01T00:00:00.000-00:00"
 *   #object[java.net.URI 0x1f "/a"]    #object[java.net.URI "/a"]
 *
 * The number in an #object is its identity hash, which differs between objects that are equal. The sources
 * are clojure.instant and java.util.UUID.fromString. */
#include "history/tagged.h"

#include "base/array.h"
#include "history/instant.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { LONGEST_FORM = 80, LONGEST_UUID = 36, YEAR_ZERO = 1900, MILLISECONDS = 1000 };

static Value uuid_form(Values *values, Value form, const char *at, const char *end) {
    static const size_t widths[] = {8, 4, 4, 4, 12};
    char text[] = "00000000-0000-0000-0000-000000000000", *group = text;
    for (size_t i = 0; i < LENGTH(widths); group += widths[i++] + 1) {
        size_t count = strspn(at, "0123456789abcdefABCDEF");
        if (!count || count > widths[i] || (i + 1 < LENGTH(widths) ? at[count] != '-' : at + count != end))
            return form;
        for (char *digit = group + widths[i] - count; count; count--)
            *digit++ = (char)(*at++ | ('a' - 'A')); /* which leaves a decimal digit as it is */
        at++;
    }
    return value_of_text(values, KIND_STRING, text, LONGEST_UUID);
}

/* ---- Instants ---- */

Value tagged_instant_form(Values *values, int64_t milliseconds) {
    int rest = (int)(milliseconds % MILLISECONDS);
    time_t seconds = milliseconds / MILLISECONDS - (rest < 0);
    struct tm time = {0};
    gmtime_r(&seconds, &time);
    char text[LONGEST_FORM];
    int length = snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02d.%03d-00:00",
                          time.tm_year + YEAR_ZERO, time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min,
                          time.tm_sec, rest < 0 ? rest + MILLISECONDS : rest);
    return value_of_text(values, KIND_STRING, text, (size_t)length);
}

/* Clojure reads an instant as a java.util.Date, which drops what is finer than a millisecond. */
static Value instant_form(Values *values, Value form, const char *at, const char *end) {
    Timestamp time = instant_read(at, end);
    int64_t milliseconds =
        time.whole * MILLISECONDS + (int64_t)(time.fraction / (TIMESTAMP_UNIT / MILLISECONDS));
    return is_timestamp(time) ? tagged_instant_form(values, milliseconds) : form;
}

/* ---- Objects ---- */

/* Clojure prints the hash as a number, and the pretty-printer fipp as a string. */
static bool is_hash(const Values *values, Value value) {
    ValueKind kind = value_kind(values, value);
    return kind == KIND_INTEGER ||
           (kind == KIND_STRING && strncmp(value_text(values, value, NULL), "0x", 2) == 0);
}

static Value object_form(Values *values, Value form) {
    Vector parts;
    if (!value_as_vector(values, form, &parts) || parts.count != 3 || !is_hash(values, parts.items[1]))
        return form;
    return value_of_items(values, KIND_VECTOR, (Value[]){parts.items[0], parts.items[2]}, 2);
}

Value tagged_canonical_form(Values *values, Value tag, Value form) {
    const char *name = value_kind(values, tag) == KIND_ATOM ? value_text(values, tag, NULL) : "";
    if (strcmp(name, "object") == 0)
        return object_form(values, form);
    if (value_kind(values, form) != KIND_STRING)
        return form;
    size_t length;
    const char *text = value_text(values, form, &length);
    if (strcmp(name, "uuid") == 0)
        return uuid_form(values, form, text, text + length);
    return strcmp(name, "inst") == 0 ? instant_form(values, form, text, text + length) : form;
}
