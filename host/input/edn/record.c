/* The EDN format. This is its general path, which reads any op map in two passes: it finds where each
 * field's value lies, and then parses those that matter. Each record that it reads becomes a template for
 * the fast path, in text/templates.c. */
#include "input/edn/odd_keywords.h"
#include "input/edn/other_fields.h"
#include "input/text/templates.h"

#include <ctype.h>

static const char not_a_map[] =
    "there is other text where an operation's map should start, as in {:process 0, :type :invoke, :f :read}";

/* What the first pass has found of a record. */
typedef struct {
    ParsedRecord parsed;
    const char *fields;  /* just after its opening brace; NULL if it has none */
    Value value;         /* its :value, if that was parsed on the way */
    Field keyword_field; /* the last field, if its value was a keyword; else FIELD_TYPE */
    bool is_doubtful;    /* it parses, but perhaps only by chance: see odd_keywords.h */
    bool has_odd_value;
    OtherKeys others;
} LocatedRecord;

static bool malformed(Edn *edn, const char *problem) {
    edn_fail(edn, EDN_MALFORMED, problem);
    return false;
}

/* Passes over blanks. It is an error if nothing follows them. */
static bool find_next(Edn *edn) {
    if (edn_skip_blank(edn) && edn->at == edn->end)
        edn_fail(edn, EDN_CUT_OFF, "it ends too soon");
    return !edn->error;
}

/* An op may have metadata, and a record's tag, before its brace. */
static bool open_map(Edn *edn) {
    while (*edn->at == '^') {
        edn->at++;
        if (!edn_skip(edn) || !find_next(edn))
            return false;
    }
    if (*edn->at == '#') {
        const char *tag = edn->at + 1;
        edn->at = edn_token_end(tag, edn->end);
        if (edn->at < edn->end && (edn->at == tag || *tag == ':'))
            return malformed(edn, not_a_map);
        if (!find_next(edn))
            return false;
    }
    return *edn->at++ == '{' || malformed(edn, not_a_map);
}

/* Moves past the :value. A vector can be long, so it is parsed now, to save a second pass. If that fails
 * it is skipped, because a bad value is not always an error. */
static bool pass_value(Edn *edn, Value *value) {
    const char *start = edn->at;
    if (*start == '[' && (*value = edn_read(edn)) != VALUE_ABSENT)
        return true;
    edn_start(edn, start, edn->end);
    return edn_skip(edn);
}

static bool locate_field(Edn *edn, LocatedRecord *record) {
    TextSpan *spans = record->parsed.spans;
    const char *key = edn->at;
    if (*key == '{')
        return malformed(edn, "the record's map never closes");
    /* What is taken for a key may be the rest of a keyword. Doubting a :value can make it an error. */
    if (*key != ':')
        record->is_doubtful |= record->keyword_field == FIELD_OTHER ||
                               (record->keyword_field == FIELD_VALUE && isalpha((unsigned char)*key));
    if (!edn_skip(edn))
        return false;
    Field field = *key == ':' ? field_named(key + 1, (size_t)(edn->at - key - 1)) : FIELD_OTHER;
    if (field == FIELD_OTHER)
        other_keys_add(&record->others, (TextSpan){key, edn->at});
    if (!find_next(edn))
        return false;
    if (*edn->at == '}')
        return malformed(edn, "the record's map has a key with no value");
    TextSpan span = {.at = edn->at};
    if (!(field == FIELD_VALUE ? pass_value(edn, &record->value) : edn_skip(edn)))
        return false;
    span.end = edn->at;
    if (field == FIELD_OTHER && *span.at == ':') /* this may be a key, taken for a value */
        record->is_doubtful |= field_named(span.at + 1, (size_t)(span.end - span.at - 1)) != FIELD_OTHER;
    record->keyword_field = *span.at == ':' ? field : FIELD_TYPE;
    if (!find_next(edn))
        return false;
    if (field != FIELD_OTHER) {
        if (spans[field].at)
            return malformed(edn, "the record has the same field twice");
        spans[field] = span;
    }
    return true;
}

/* Finds the span of each field that matters. */
static bool locate(Edn *edn, LocatedRecord *record) {
    if (!open_map(edn))
        return false;
    record->fields = edn->at;
    if (!find_next(edn))
        return false;
    while (*edn->at != '}')
        if (!locate_field(edn, record))
            return false;
    edn->at++;
    record->is_doubtful |= odd_record_holds_another(record->fields, edn->at);
    return true;
}

static Value read_span(Records *records, TextSpan span) {
    return records_read_value(records, span.at, &span.end);
}

/* Returns NULL, or what is wrong. */
static const char *interpret(Records *records, LocatedRecord *record) {
    const TextSpan *spans = record->parsed.spans;
    RecordedEvent *event = &record->parsed.event;
    Edn *edn = &records->edn;
    Fields fields = no_fields();
    for (Field field = 0; field <= FIELD_HISTORY; field++)
        if (field != FIELD_VALUE && spans[field].at &&
            (fields.of[field] = read_span(records, spans[field])) == VALUE_ABSENT)
            return edn->problem;
    if ((record->parsed.is_end_mark = fields_mark_end(edn->values, &fields)))
        return NULL;
    const char *problem = fields_to_event(edn->values, &fields, event);
    if (problem)
        return refuse_with_fields(records, problem, (TextSpan){record->fields, record->parsed.whole.end});
    TextSpan span = spans[FIELD_VALUE];
    if (!span.at)
        return NULL;
    if (record->has_odd_value)
        edn_fail(edn, EDN_MALFORMED,
                 "the :value is not one EDN value; write text with spaces in it as a string");
    else if ((event->value = record->value == VALUE_ABSENT ? read_span(records, span) : record->value) !=
             VALUE_ABSENT)
        return NULL;
    if (edn->error == EDN_NO_MEMORY || value_matters(event))
        return edn->problem;
    event->value = value_of_text(edn->values, KIND_STRING, span.at, (size_t)(span.end - span.at));
    return event->value == VALUE_ABSENT ? fields_out_of_memory : NULL;
}

/* The record's history. In a damaged record, a name at the end of a line may have lost its last
 * characters, so it is not trusted. */
static Value name_of(Records *records, TextSpan span, bool is_whole) {
    if (!span.at || (!is_whole && (*span.end == '\n' || *span.end == '\r')))
        return VALUE_ABSENT;
    return field_meaning(records->edn.values, FIELD_HISTORY, read_span(records, span));
}

/* The second try. Unless it finds the record, it leaves the parser as the first try did. */
static OddOutcome locate_odd(Edn *edn, const TextCursor *cursor, LocatedRecord *record) {
    Edn first = *edn;
    OddRecord odd;
    OddOutcome outcome = odd_record_locate(edn, record->fields, cursor, &odd);
    edn_start(edn, outcome == ODD_FOUND ? odd.end : first.at, cursor->end);
    if (outcome != ODD_FOUND) {
        edn_fail(edn, first.error, first.problem);
        return outcome;
    }
    *record = (LocatedRecord){.fields = record->fields,
                              .value = VALUE_ABSENT,
                              .is_doubtful = true,
                              .others = record->others,
                              .has_odd_value = odd.has_odd_value};
    memcpy(record->parsed.spans, odd.spans, sizeof odd.spans);
    return outcome;
}

static bool read_map(Records *records, TextCursor *cursor) {
    Edn *edn = &records->edn;
    LocatedRecord record = {.value = VALUE_ABSENT};
    ParsedRecord *parsed = &record.parsed;
    bool is_whole = locate(edn, &record);
    bool may_go_on = edn->error == EDN_CUT_OFF && !cursor->is_final &&
                     (size_t)(cursor->end - cursor->at) <= records->longest_record;
    if ((!is_whole || record.is_doubtful) && record.fields && !may_go_on) {
        OddOutcome outcome = locate_odd(edn, cursor, &record);
        if (outcome == ODD_NEEDS_TEXT)
            return false;
        is_whole |= outcome == ODD_FOUND;
    }
    const char *reached = edn->error == EDN_CUT_OFF ? cursor->end : edn->at;
    const char *problem = edn->problem;
    bool is_unended = edn->error == EDN_CUT_OFF || (size_t)(reached - cursor->at) > records->longest_record;
    parsed->whole = (TextSpan){cursor->at, reached};
    parsed->name = name_of(records, parsed->spans[FIELD_HISTORY], is_whole);
    if (is_unended)
        return records_reject_unended(records, cursor, reached, parsed->name);
    if (is_whole && !(problem = interpret(records, &record)) && !parsed->is_end_mark &&
        (problem = event_imply_f(edn->values, &parsed->event)))
        problem = refuse_with_fields(records, problem, (TextSpan){record.fields, reached});
    if (!is_whole || problem)
        return records_reject(records, cursor, reached, parsed->name, problem);
    if (parsed->is_end_mark)
        records_add_end_mark(records, parsed->name);
    else if (add_with_other_fields(records, parsed, record.fields, record.others) && records->templates &&
             !record.is_doubtful && suits_a_template(parsed))
        templates_learn(records->templates, parsed);
    records_advance(records, cursor, reached);
    return true;
}

/* Passes over a comment or a discarded form. One that reaches the end of the text may continue in the next
 * chunk. */
static bool pass_blank(Records *records, TextCursor *cursor) {
    Edn *edn = &records->edn;
    if (*edn->at == ';') {
        while (edn->at < edn->end && *edn->at != '\n' && *edn->at != '\r')
            edn->at++;
    } else {
        edn->at += 2;
        if (!edn_skip(edn) && edn->error != EDN_CUT_OFF)
            return records_reject(records, cursor, edn->at, VALUE_ABSENT, edn->problem);
    }
    if (edn->error || (edn->at == edn->end && !cursor->is_final))
        return records_reject_unended(records, cursor, cursor->end, VALUE_ABSENT);
    records_advance(records, cursor, edn->at);
    return true;
}

static bool read_record(Records *records, TextCursor *cursor) {
    const char *at = cursor->at;
    edn_start(&records->edn, at, cursor->end);
    if (*at == '#' && at + 1 == cursor->end && !cursor->is_final)
        return false;
    if (*at == ';' || (*at == '#' && at + 1 < cursor->end && at[1] == '_'))
        return pass_blank(records, cursor);
    if (records_take_bracket(records, cursor))
        return true;
    const char *problem = records_begin_record(records);
    return problem ? records_reject(records, cursor, at, VALUE_ABSENT, problem) : read_map(records, cursor);
}

static FormatMatch match(const char *at, const char *end) {
    at = text_first_record(at, end);
    bool is_map = at < end && *at == '{';
    if (is_map)
        at = edn_skip_space(at + 1, end);
    if (at == end)
        return MATCH_TOO_SHORT;
    if (is_map)
        return *at == '"' ? MATCH_NO : MATCH_LIKELY; /* a key in quotes means JSON */
    bool is_tag = *at == '#' && end - at > 1 && (at[1] == '_' || isalpha((unsigned char)at[1]));
    return is_tag || *at == ';' || *at == ']' || *at == ')' ? MATCH_LIKELY : MATCH_NO;
}

const Format edn_format = {
    .suffixes = {".edn"},
    .file_weight = 1,
    .match = match,
    .text = &(const TextSyntax){.read_record = read_record,
                                .fast_path = templates_read,
                                .parse_weight = 1,
                                .longest_chunk = 1 << 25},
};
