/* The JSON format. Objects are read one at a time, even inside an array, so that each has its own line number
 * and memory stays bounded. This is the general path: it finds an object's members, and parses those that
 * matter. Each record that it reads becomes a template for the fast path, in text/templates.c. */
#include "base/decimal.h"
#include "input/json/members.h"
#include "input/json/values.h"
#include "input/text/named_record.h"
#include "input/text/templates.h"

#include <jansson.h>

static void add_name(TextSpan name, Text *text) {
    size_t length = (size_t)(name.end - name.at);
    json_t *decoded =
        memchr(name.at, '\\', length) ? json_loadb(name.at - 1, length + 2, JSON_DECODE_ANY, NULL) : NULL;
    text_append(text, decoded ? json_string_value(decoded) : name.at,
                decoded ? json_string_length(decoded) : length);
    json_decref(decoded);
}

static bool add_inner_members(Records *records, uint32_t parent) {
    TextSpan value = records->members.items[parent].value;
    edn_start(&records->edn, value.at, value.end);
    return *value.at != '{' || json_add_members(records, parent);
}

static bool has_escape(TextSpan span) {
    return span.at && memchr(span.at, '\\', (size_t)(span.end - span.at));
}

/* A template takes all digits to be alike, so those in names must be listed. False if there are too many, or
 * if an escape such as \u0061 lets digits decide what kind of record it is. */
static bool list_fixed_digits(const Records *records, ParsedRecord *parsed) {
    for (size_t i = 0; i < records->members.count; i++)
        for (const char *at = records->members.items[i].name.at; at < records->members.items[i].name.end;
             at++) {
            if (!is_digit(*at))
                continue;
            if (parsed->fixed_count == MOST_FIXED_DIGITS)
                return false;
            parsed->fixed_digits[parsed->fixed_count++] = at;
        }
    return !has_escape(parsed->spans[FIELD_TYPE]) && !has_escape(parsed->spans[FIELD_F]);
}

static bool read_record(Records *records, TextCursor *cursor) {
    Edn *edn = &records->edn;
    edn_start(edn, cursor->at, cursor->end);
    if (*cursor->at != '(' && records_take_bracket(records, cursor))
        return true;
    const char *problem = records_begin_record(records);
    if (problem || *cursor->at != '{')
        return records_reject(
            records, cursor, cursor->at, VALUE_ABSENT,
            problem ? problem : "there is other text where an operation's object should start, with {");
    records->members.count = 0;
    bool is_whole = json_add_members(records, NO_PARENT);
    const char *reached = edn->at;
    if (edn->error == EDN_CUT_OFF || (size_t)(reached - cursor->at) > records->longest_record)
        return records_reject_unended(records, cursor, reached, VALUE_ABSENT);
    if (!is_whole)
        return records_reject(records, cursor, reached, VALUE_ABSENT, edn->problem);
    ParsedRecord parsed;
    if ((problem = named_record_add(records, &parsed)))
        return records_reject(records, cursor, reached, parsed.name, problem);
    parsed.whole = (TextSpan){cursor->at, reached};
    if (records->templates && !parsed.is_end_mark && suits_a_template(&parsed) &&
        list_fixed_digits(records, &parsed))
        templates_learn(records->templates, &parsed);
    records_advance(records, cursor, reached);
    return true;
}

static FormatMatch match(const char *at, const char *end) {
    at = text_first_record(at, end);
    bool is_object = at < end && *at == '{';
    if (is_object)
        at = edn_skip_space(at + 1, end);
    if (at == end)
        return MATCH_TOO_SHORT;
    return is_object && *at == '"' ? MATCH_LIKELY : MATCH_NO;
}

static const NamedSyntax named = {
    .read_value = json_read_value,
    .add_name = add_name,
    .add_inner_members = add_inner_members,
    .example = "{\"process\":1,\"f\":\"write\",\"value\":3,\"call\":100,\"return\":180}",
};

const Format json_format = {
    .suffixes = {".json", ".jsonl", ".ndjson"},
    .file_weight = 1,
    .match = match,
    .text = &(const TextSyntax){.read_record = read_record,
                                .fast_path = templates_read,
                                .named = &named,
                                .parse_weight = 1,
                                .longest_chunk = 1 << 25},
};
