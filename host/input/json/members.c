/* Brackets, colons and commas must be where JSON has them, and a string may not hold a line break. So a line
 * that is cut short cannot swallow the records after it. */
#include "input/json/members.h"

enum { DEEPEST_MEMBER = 2048 }; /* as in Jansson */

static const bool ends_token[256] = {
    [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true, [','] = true, [':'] = true,
    ['['] = true, [']'] = true,  ['{'] = true,  ['}'] = true,  ['"'] = true};

/* The lowest bit that is set in the result is in the first byte of the word that equals `c`. */
static inline uint64_t find_byte(uint64_t word, char c) {
    static const uint64_t ones = 0x0101010101010101;
    word ^= ones * (uint8_t)c;
    return (word - ones) & ~word & ones << 7;
}

/* Finds the next quote, backslash or line break, eight bytes at a time while there are so many. */
static inline const char *pass_text(const char *at, const char *end) {
    for (; end - at >= 8; at += 8) {
        uint64_t word = load_64(at),
                 found = find_byte(word, '"') | find_byte(word, '\\') | find_byte(word, '\n');
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && *at != '\n')
        at++;
    return at;
}

/* These return the text after what they pass, or NULL on an error. */

static const char *fail(Edn *edn, const char *at, const char *problem) {
    edn->at = at;
    edn_fail(edn, at == edn->end ? EDN_CUT_OFF : EDN_MALFORMED, problem);
    return NULL;
}

static inline const char *pass_string(Edn *edn, const char *at) {
    const char *end = edn->end;
    while ((at = pass_text(at + 1, end)) < end && *at == '\\')
        at += at + 1 < end && at[1] != '\n';
    return at < end && *at == '"' ? at + 1
                                  : fail(edn, at, "the record is not JSON: a line ends inside a string");
}

static const char *pass_items(Records *records, const char *at, uint32_t parent, unsigned depth);

static inline const char *pass_value(Records *records, const char *at, unsigned depth) {
    Edn *edn = &records->edn;
    if (at < edn->end && *at == '"')
        return pass_string(edn, at);
    if (at < edn->end && (*at == '[' || *at == '{'))
        return pass_items(records, at, NO_PARENT, depth + 1);
    const char *end = at;
    while (end < edn->end && !ends_token[(uint8_t)*end])
        end++;
    return end > at ? end : fail(edn, at, "the record is not JSON: a value is missing");
}

/* Passes a name and its colon. */
static inline const char *pass_name(Edn *edn, const char *at, TextSpan *name) {
    if (at == edn->end || *at != '"')
        return fail(edn, at, "the record is not JSON: a field's name must be in double quotes");
    const char *after = pass_string(edn, at);
    if (!after)
        return NULL;
    *name = (TextSpan){at + 1, after - 1};
    at = json_skip_space(after, edn->end);
    return at < edn->end && *at == ':'
               ? json_skip_space(at + 1, edn->end)
               : fail(edn, at, "the record is not JSON: a colon must follow a field's name");
}

/* Passes an array or an object. At depth 0, its members are kept. */
static const char *pass_items(Records *records, const char *at, uint32_t parent, unsigned depth) {
    Edn *edn = &records->edn;
    const char *end = edn->end, closing = *at == '{' ? '}' : ']';
    size_t first = records->members.count;
    if (depth > DEEPEST_MEMBER)
        return fail(edn, at, "the nesting is deeper than the limit of 2,048");
    at = json_skip_space(at + 1, end);
    for (bool has_more = at == end || *at != closing; has_more;) {
        Member member = {.parent = parent};
        if ((closing == '}' && !(at = pass_name(edn, at, &member.name))) ||
            !(member.value.end = pass_value(records, member.value.at = at, depth)))
            return NULL;
        if (!depth && records->members.count - first >= MOST_MEMBERS)
            return fail(edn, at, "the record has more fields than the limit of 65,536");
        if (!depth && !ARRAY_PUSH(records->members, member)) {
            edn_fail(edn, EDN_NO_MEMORY, fields_out_of_memory);
            return NULL;
        }
        at = json_skip_space(member.value.end, end);
        if ((has_more = at < end && *at == ','))
            at = json_skip_space(at + 1, end);
    }
    return at < end && *at == closing
               ? at + 1
               : fail(edn, at, "the record is not JSON: a comma or a closing bracket is missing");
}

bool json_add_members(Records *records, uint32_t parent) {
    const char *end = pass_items(records, records->edn.at, parent, 0);
    if (end)
        records->edn.at = end;
    return end;
}
