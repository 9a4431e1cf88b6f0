/* strptime and timegm would take longer over a time than the readers do over all the rest of its record. */
#include "history/instant.h"

#include "base/decimal.h"

#include <string.h>

/* From a day long before the year 0. Years are counted from March, so that a leap day is the last of its
 * year, and then every five months have 153 days. Month 13 is the next January. */
static int64_t day_number(int year, int month, int day) {
    int64_t years = year + 399 + (month + 9) / 12, months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day;
}

/* The number that the first `count` bytes spell, or -1 if they are not all digits. */
static int number_at(const char *at, size_t count) {
    int number = 0;
    for (; count; count--, at++) {
        if (!is_digit(*at))
            return -1;
        number = 10 * number + (*at - '0');
    }
    return number;
}

/* Moves `*end` back over Z or an offset such as +01:00, and returns the seconds that it is ahead of UTC. */
static int take_offset(const char *start, const char **end) {
    static const char example[] = "+01:00";
    if (*end > start && ((*end)[-1] == 'Z' || (*end)[-1] == 'z')) {
        --*end;
        return 0;
    }
    if ((size_t)(*end - start) < strlen(example))
        return 0;
    const char *at = *end - strlen(example);
    int hours = number_at(at + 1, 2), minutes = number_at(at + 4, 2);
    if ((*at != '+' && *at != '-') || at[3] != ':' || hours < 0 || hours > 23 || minutes < 0 || minutes > 59)
        return 0;
    *end = at;
    return (*at == '-' ? -60 : 60) * (60 * hours + minutes);
}

/* Reads 2020-01-02T03:04:05, of which all but the year may be left out from the right. Returns the text after
 * that, or NULL. */
static const char *read_calendar(const char *at, const char *end, int64_t *seconds) {
    enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, PARTS };
    static const char *const separators[PARTS] = {"", "-", "-", "Tt ", ":", ":"};
    static const int most[PARTS] = {9999, 12, 31, 23, 59, 60};
    int parts[PARTS] = {[YEAR] = number_at(at, 4), [MONTH] = 1, [DAY] = 1};
    if (parts[YEAR] < 0)
        return NULL;
    at += 4;
    for (size_t i = MONTH; i < PARTS && at < end; i++, at += 3) {
        parts[i] = *at && strchr(separators[i], *at) ? number_at(at + 1, 2) : -1;
        if (parts[i] < (i <= DAY) || parts[i] > most[i])
            return NULL;
    }
    int64_t day = day_number(parts[YEAR], parts[MONTH], parts[DAY]);
    *seconds =
        60 * (60 * (24 * (day - day_number(1970, 1, 1)) + parts[HOUR]) + parts[MINUTE]) + parts[SECOND];
    return day < day_number(parts[YEAR], parts[MONTH] + 1, 1) ? at : NULL; /* which February 30 is not */
}

Timestamp instant_read(const char *at, const char *end) {
    int offset = take_offset(at, &end);
    Timestamp time = {0};
    if (!(at = read_calendar(at, end, &time.whole)))
        return NO_TIMESTAMP;
    time.whole -= offset;
    if (end - at > 1 && *at == '.')
        for (uint64_t weight = TIMESTAMP_UNIT / 10; ++at < end && is_digit(*at); weight /= 10)
            time.fraction += weight * (uint64_t)(*at - '0');
    return at == end ? time : NO_TIMESTAMP;
}
