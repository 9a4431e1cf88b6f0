/* Brackets and quotes cannot be trusted here, so this goes by how Jepsen prints: a record starts a line and
 * its brace ends one. Odd text runs to the next field that matters, or to that brace. Where it might hide
 * part of another record, there is no second try. */
#include "input/edn/odd_keywords.h"

#include "input/zeroed_block.h"

enum { LONGEST_ODD_RECORD = 1 << 16 };

static bool starts_record(const char *line, const char *end) {
    line = edn_skip_space(line, end);
    return line < end && (*line == '{' || *line == '#' || *line == '^');
}

/* The brace that ends the line, before any bracket that closes the whole history; or NULL. */
static const char *last_brace(const char *line, const char *end) {
    while (end > line && edn_is_space(end[-1]))
        end--;
    end -= end > line && (end[-1] == ']' || end[-1] == ')');
    return end > line && end[-1] == '}' ? end - 1 : NULL;
}

static OddOutcome find_closer(const char *fields, const TextCursor *cursor, const char **closer) {
    bool is_clipped = cursor->end - fields >= LONGEST_ODD_RECORD;
    const char *end = is_clipped ? fields + LONGEST_ODD_RECORD : cursor->end;
    for (const char *line = fields;;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line)), *line_end = newline ? newline : end;
        if (!newline && (is_clipped || !cursor->is_final))
            return is_clipped ? ODD_NOT_FOUND : ODD_NEEDS_TEXT;
        if (line > fields && starts_record(line, line_end))
            return ODD_NOT_FOUND;
        if ((*closer = last_brace(line, line_end)) || !newline)
            return *closer ? ODD_FOUND : ODD_NOT_FOUND;
        line = newline + 1;
    }
}

/* The field whose key is at `at`. */
static Field field_at(const char *at, const char *end) {
    return *at == ':' ? field_named(at + 1, (size_t)(edn_token_end(at, end) - at - 1)) : FIELD_OTHER;
}

/* Returns the key of the next field that matters, or the closer. NULL if the text is not to be passed
 * over. */
static const char *pass_odd_text(const char *start, const char *closer) {
    if (*start != ':' && *start != '[' && *start != '(' && *start != '{' && *start != '#')
        return NULL;
    const char *at = start + 1;
    while (at < closer && !(edn_is_space(at[-1]) && field_at(at, closer) != FIELD_OTHER))
        at++;
    /* After the start of a map, such a key may be that map's. */
    bool is_in_doubt = at < closer && memmem(start, (size_t)(at - start), "{:", 2);
    return is_in_doubt || has_zeroed_block(start, at) ? NULL : at;
}

/* Passes over one form, if only a key or the end follows it. */
static bool pass_form(Edn *edn, const char *at, const char *closer, TextSpan *span) {
    edn_start(edn, at, closer);
    if (!edn_skip(edn))
        return false;
    *span = (TextSpan){at, edn->at};
    const char *next = edn_skip_space(edn->at, closer);
    return next == closer || (next > edn->at && *next == ':');
}

/* Returns the text after the field that starts at `key`, or NULL. `*is_after_text` says whether the field
 * before was a keyword that does not matter, of which this "key" may then be the last word. */
static const char *locate_field(Edn *edn, const char *key, const char *closer, OddRecord *record,
                                bool *is_after_text) {
    Field field = field_at(key, closer);
    const char *value = edn_skip_space(edn_token_end(key, closer), closer);
    if (*is_after_text && field == FIELD_OTHER && (value == closer || field_at(value, closer) != FIELD_OTHER))
        return value;
    *is_after_text = field == FIELD_OTHER && value < closer && *value == ':';
    if (*key != ':' || value == closer || (field != FIELD_OTHER && record->spans[field].at))
        return NULL;
    TextSpan span;
    if (!pass_form(edn, value, closer, &span)) {
        span = (TextSpan){value,
                          field == FIELD_OTHER || field == FIELD_VALUE ? pass_odd_text(value, closer) : NULL};
        record->has_odd_value |= field == FIELD_VALUE;
    }
    if (field != FIELD_OTHER)
        record->spans[field] = span;
    return span.end;
}

OddOutcome odd_record_locate(Edn *edn, const char *fields, const TextCursor *cursor, OddRecord *record) {
    const char *closer, *at = fields;
    OddOutcome outcome = find_closer(fields, cursor, &closer);
    if (outcome != ODD_FOUND)
        return outcome;
    *record = (OddRecord){.end = closer + 1};
    for (bool is_after_text = false; (at = edn_skip_space(at, closer)) < closer;)
        if (!(at = locate_field(edn, at, closer, record, &is_after_text)))
            return ODD_NOT_FOUND;
    return record->spans[FIELD_PROCESS].at && record->spans[FIELD_TYPE].at ? ODD_FOUND : ODD_NOT_FOUND;
}

bool odd_record_holds_another(const char *at, const char *end) {
    static const char word[] = ":process ";
    for (const char *line = memchr(at, '\n', (size_t)(end - at)); line;) {
        const char *next = memchr(line + 1, '\n', (size_t)(end - line - 1)), *line_end = next ? next : end;
        if (starts_record(line, line_end) && memmem(line, (size_t)(line_end - line), word, strlen(word)))
            return true;
        line = next;
    }
    return false;
}
