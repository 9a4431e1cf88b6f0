#include "input/csv/header.h"

/* Spreadsheets use a semicolon where the comma is the decimal point. */
static const char separators[] = {',', '\t', ';', '|'};

enum { LEAST_KNOWN = 2, LEAST_IN_ROW = 3, LEAST_IN_INTERVAL = 4, LINES_LOOKED_AT = 8 };

typedef struct {
    char separator;
    unsigned fields; /* a bit for each Field that it names */
    size_t names;
} HeaderGuess;

static bool is_trimmed(char c) { return c == '"' || c == ' ' || c == '#' || c == '\r'; }

/* A separator inside quotes would split a name here, which does no harm: no field has such a name. */
static HeaderGuess try_separator(const FieldMap *map, TextSpan line, char separator) {
    HeaderGuess guess = {.separator = separator};
    for (const char *at = line.at, *next; at < line.end; at = next + (next < line.end)) {
        next = memchr(at, separator, (size_t)(line.end - at));
        const char *end = next = next ? next : line.end;
        while (at < end && is_trimmed(*at))
            at++;
        while (at < end && is_trimmed(end[-1]))
            end--;
        guess.names += at < end;
        guess.fields |= name_meaning(map, at, (size_t)(end - at)).fields;
    }
    return guess;
}

static HeaderGuess best_guess(const FieldMap *map, TextSpan line) {
    HeaderGuess best = {0};
    for (size_t i = 0; i < LENGTH(separators); i++) {
        if (!memchr(line.at, separators[i], (size_t)(line.end - line.at)))
            continue;
        HeaderGuess guess = try_separator(map, line, separators[i]);
        int more_known = __builtin_popcount(guess.fields) - __builtin_popcount(best.fields);
        if (more_known > 0 || (more_known == 0 && guess.names > best.names))
            best = guess;
    }
    return best;
}

/* A line with enough cells to be an operation is never passed over. It is taken for the header even if no
 * name in it is known, so that the refusal can list them. */
char csv_header_separator(const FieldMap *map, TextSpan line) {
    HeaderGuess guess = best_guess(map, line);
    bool is_header =
        __builtin_popcount(guess.fields) >= LEAST_KNOWN || (guess.names >= LEAST_IN_ROW && *line.at != '#');
    return is_header ? guess.separator : '\0';
}

static bool has_any_word(TextSpan line, const char *const *words) {
    for (; *words; words++)
        for (const char *at = line.at; (size_t)(line.end - at) >= strlen(*words); at++)
            if (strncasecmp(at, *words, strlen(*words)) == 0)
                return true;
    return false;
}

/* Such a table may hold intervals that need --field. */
static bool names_two_times(TextSpan line) {
    return has_any_word(line, (const char *const[]){"start", "begin", "invo", "call", NULL}) &&
           has_any_word(line,
                        (const char *const[]){"end", "finish", "complet", "stop", "respon", "return", NULL});
}

/* "time,value" and "key,value" are the headers of many files that are not histories. What looks like another
 * format's history is left for that to claim, but is not passed over in a folder. */
FormatMatch csv_match(const char *at, const char *end) {
    static const unsigned telling = 1U << FIELD_F | 1U << FIELD_CALL | 1U << FIELD_RETURN,
                          telling_together = 1U << FIELD_PROCESS | 1U << FIELD_VALUE;
    if (at < end &&
        (*at == '{' || *at == '[' || memmem(at, (size_t)(end - at), ":invoke", strlen(":invoke"))))
        return MATCH_POSSIBLE;
    FormatMatch match = MATCH_NO;
    for (int i = 0; i < LINES_LOOKED_AT && at < end; i++) {
        TextSpan line = {at, at};
        while (line.end < end && *line.end != '\n' && *line.end != '\r')
            line.end++;
        HeaderGuess guess = best_guess(&(FieldMap){0}, line);
        unsigned fields = guess.fields;
        if (guess.names >= LEAST_IN_INTERVAL && names_two_times(line))
            match = MATCH_POSSIBLE;
        if (__builtin_popcount(fields) >= LEAST_KNOWN && (fields & telling || !(telling_together & ~fields)))
            return MATCH_LIKELY;
        at = line.end + (line.end < end);
    }
    return match;
}
