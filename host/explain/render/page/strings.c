#include "explain/render/page/strings.h"

#include "base/escape.h"
#include "models/quote.h"

#include <string.h>
#include <xxhash.h>

enum { CONTEXT = 8 };                /* bytes that are kept before a difference */
enum { MOST_LONG_BYTES = 32 << 20 }; /* past this, printing long values whole would take too long */

/* Where the string first differs from the recent one that is most like it; 0 if there is none. */
static size_t first_difference(const PageStrings *strings, const char *string) {
    size_t latest = 0;
    for (size_t i = 0; i < RECENT_LONG_STRINGS; i++) {
        const char *other = text_string(&strings->recent[i]);
        size_t same = 0;
        while (string[same] && string[same] == other[same])
            same++;
        if (string[same] != other[same])
            latest = MAX(latest, same);
    }
    return latest;
}

static void remember(PageStrings *strings, const char *string) {
    Text *oldest = &strings->recent[strings->recent_count++ % RECENT_LONG_STRINGS];
    text_clear(oldest);
    text_add(oldest, string);
}

static size_t start_of_character(const char *string, size_t offset) {
    for (size_t back = 0; back < 3 && offset && ((unsigned char)string[offset] & 0xc0) == 0x80; back++)
        offset--;
    return offset;
}

/* Keeps a quarter for each end, and a half for what follows the difference. */
static const char *cut_short(PageStrings *strings, const char *string, size_t length) {
    size_t quarter = strings->longest / 4, difference = first_difference(strings, string);
    size_t middle = MAX(difference, quarter + CONTEXT) - CONTEXT;
    const size_t parts[][2] = {
        {0, quarter}, {middle, MIN(middle + 2 * quarter, length)}, {length - quarter, length}};
    text_clear(&strings->cut);
    for (size_t i = 0, done = 0; i < LENGTH(parts); i++) {
        size_t from = MAX(start_of_character(string, parts[i][0]), done);
        text_add(&strings->cut, from > done ? "\xe2\x80\xa6" : "");
        done = MAX(start_of_character(string, parts[i][1]), from);
        text_append(&strings->cut, string + from, done - from);
    }
    remember(strings, string);
    strings->long_bytes += length;
    return text_string(&strings->cut);
}

uint32_t page_string(PageStrings *strings, const char *string) {
    size_t length = strlen(string), count = strings->hashes.keys.count;
    uint32_t number = index_add(&strings->hashes, XXH3_64bits(string, length));
    if (number == count) {
        text_clear(&strings->spelled);
        escape_add(&strings->spelled, ESCAPE_TERMINAL,
                   length > strings->longest ? cut_short(strings, string, length) : string);
        escape_add(&strings->lines, ESCAPE_MARKUP, text_string(&strings->spelled));
        text_add(&strings->lines, "\n");
    }
    strings->lines.failed |= strings->hashes.failed || strings->cut.failed || strings->spelled.failed;
    return number;
}

static const char *print(PageStrings *strings, Value value) {
    size_t heaviest = strings->long_bytes < MOST_LONG_BYTES ? strings->heaviest : strings->longest;
    text_clear(&strings->scratch);
    if (is_lighter_than(strings->values, value, heaviest))
        value_print(strings->values, value, &strings->scratch);
    else
        quote_value(strings->values, value, &strings->scratch);
    strings->lines.failed |= strings->scratch.failed;
    return text_string(&strings->scratch);
}

uint32_t page_value(PageStrings *strings, Value value) {
    if (value == VALUE_ABSENT)
        return EMPTY_STRING;
    uint32_t known = index_add(&strings->printed, value);
    if (known == strings->of_printed.count) {
        uint32_t number = page_string(strings, print(strings, value));
        strings->lines.failed |= !ARRAY_PUSH(strings->of_printed, number);
    }
    strings->lines.failed |= strings->printed.failed;
    return strings->lines.failed ? EMPTY_STRING : strings->of_printed.items[known];
}

void page_strings_expect(PageStrings *strings, Value value) {
    if (value != VALUE_ABSENT && strlen(print(strings, value)) > strings->longest)
        remember(strings, text_string(&strings->scratch));
}

void page_strings_free(PageStrings *strings) {
    text_free(&strings->lines);
    index_free(&strings->hashes);
    index_free(&strings->printed);
    ARRAY_FREE(strings->of_printed);
    for (size_t i = 0; i < RECENT_LONG_STRINGS; i++)
        text_free(&strings->recent[i]);
    text_free(&strings->scratch);
    text_free(&strings->cut);
    text_free(&strings->spelled);
}
