#include "input/text/named_record.h"

#include "input/text/record_members.h"
#include "input/text/timestamps.h"

#include <ctype.h>

enum { LONGEST_QUOTED = 40 };

typedef struct {
    Records *records;
    FoundFields found;
    Fields fields;
    ParsedRecord *parsed;
} NamedRecord;

static bool has(const NamedRecord *record, Field field) { return record->found.spans[field].at; }

static bool is_mapped(const NamedRecord *record, Field field) {
    return record->records->field_map.paths[field];
}

/* ---- Refusals ---- */

static const char *refuse_for_lack(NamedRecord *record, Field field) {
    Text list = {0}, example = {0};
    record_members_list(record->records, field == FIELD_F || field == FIELD_TYPE, &list, &example);
    if (field == FIELD_F && has(record, FIELD_TYPE) &&
        field_meaning(record->records->edn.values, FIELD_TYPE, record->fields.of[FIELD_TYPE]) ==
            VALUE_ABSENT) {
        text_clear(&example);
        text_add(&example, "type");
    }
    const char *problem = record_members_refuse_wrapper(record->records);
    if (!problem)
        problem = records_problem(
            record->records,
            "the record is not an operation: it has no \"%s\"%s. Its fields are %s. Map them with --field "
            "NAME=PATH%s%s%s%.60s, "
            "or write %s",
            field_name(field), field == FIELD_TYPE ? " (for an event) or \"call\" (for an interval)" : "",
            list.length ? text_string(&list) : "none", example.length ? ", as in --field " : "",
            example.length ? field_name(field) : "", example.length ? "=" : "", text_string(&example),
            record->records->syntax->named->example);
    if (list.failed || example.failed)
        problem = fields_out_of_memory;
    text_free(&list);
    text_free(&example);
    return problem;
}

static const char *refuse_value(NamedRecord *record, Field field, const char *expected) {
    TextSpan span = record->found.spans[field];
    if (span.at == span.end)
        return records_problem(record->records, "\"%s\" must be %s, and is missing", field_name(field),
                               expected);
    return records_problem(record->records, "\"%s\" must be %s, not %.*s", field_name(field), expected,
                           (int)MIN(span.end - span.at, LONGEST_QUOTED), span.at);
}

/* ---- Values ---- */

/* A path of --field that the record lacks is nil. False on an error, which the parser then holds. */
static bool read_field(NamedRecord *record, Field field, ValueStyle style, Value *value) {
    *value = is_mapped(record, field) ? VALUE_NIL : VALUE_ABSENT;
    return !has(record, field) ||
           (*value = records_read_styled(record->records, record->found.spans[field], style)) != VALUE_ABSENT;
}

/* The history's name comes first, so that an error in the others is put down to it. */
static bool read_plain_fields(NamedRecord *record) {
    for (Field field = FIELD_HISTORY + 1; field--;) {
        record->parsed->spans[field] = record->found.spans[field];
        if (field != FIELD_VALUE &&
            !read_field(record, field, style_of(field, STYLE_PLAIN), &record->fields.of[field]))
            return false;
    }
    return true;
}

static bool is_missing(Value value) { return value == VALUE_NIL || value == VALUE_ABSENT; }

static bool may_be_transaction(const Values *values, Value f) {
    return is_missing(f) ||
           (value_kind(values, f) == KIND_KEYWORD && strcmp(value_text(values, f, NULL), "txn") == 0);
}

/* For a record that has both: whether `value` is only the argument, and `output` the result. That is so if
 * the value is Go's zero of the output's type, and for a cas that reports false. */
static bool yields_to_output(const Values *values, Value value, Value output) {
    size_t length = 1;
    if (value_kind(values, value) == KIND_STRING && value_kind(values, output) == KIND_STRING)
        value_text(values, value, &length);
    return !length || (value == value_natural(0) && value_kind(values, output) == KIND_INTEGER) ||
           (value == VALUE_FALSE && output == VALUE_TRUE) ||
           (value_kind(values, value) == KIND_VECTOR && output == VALUE_FALSE);
}

static void take_as_value(NamedRecord *record, Field field, Value value) {
    record->parsed->event.value = value == VALUE_ABSENT ? VALUE_NIL : value;
    record->parsed->spans[FIELD_VALUE] = record->found.spans[field];
}

/* An invocation's value is its `value` or `input`, and a completion's its `value` or `output`. An interval is
 * both. */
static bool read_values(NamedRecord *record) {
    ParsedRecord *parsed = record->parsed;
    const Values *values = record->records->edn.values;
    bool invokes = parsed->event.type == EVENT_INVOKE;
    Value value, input = VALUE_ABSENT, output = VALUE_ABSENT;
    parsed->style = may_be_transaction(values, record->fields.of[FIELD_F]) ? STYLE_TRANSACTION : STYLE_PLAIN;
    if (!read_field(record, FIELD_VALUE, parsed->style, &value) ||
        ((invokes || parsed->is_interval) && !read_field(record, FIELD_INPUT, parsed->style, &input)) ||
        (!invokes && !read_field(record, FIELD_OUTPUT, parsed->style, &output)))
        return false;
    Value other = invokes ? input : output;
    bool has_both = !is_missing(value) && !is_missing(other);
    bool takes_other = has_both ? !invokes && yields_to_output(values, value, output) : !is_missing(other);
    take_as_value(record,
                  !takes_other ? FIELD_VALUE
                  : invokes    ? FIELD_INPUT
                               : FIELD_OUTPUT,
                  takes_other ? other : value);
    parsed->depends_on_digits = has_both;
    if (parsed->is_interval) {
        bool value_is_input = has_both && takes_other && is_missing(input);
        parsed->input = value_is_input ? value : input;
        parsed->spans[FIELD_INPUT] = record->found.spans[value_is_input ? FIELD_VALUE : FIELD_INPUT];
    }
    parsed->fields.has_separate_results =
        takes_other || (!is_missing(parsed->input) && (is_missing(value) || is_mapped(record, FIELD_VALUE)));
    return true;
}

/* ---- Events and intervals ---- */

static Timestamp read_time(NamedRecord *record, Field field) {
    TextSpan span = record->parsed->spans[field] = record->found.spans[field];
    return span.at ? timestamp_read(span.at, span.end) : NO_TIMESTAMP;
}

/* A completion may have a field named "call" that is not a time. */
static bool is_interval(const NamedRecord *record) {
    TextSpan call = record->found.spans[FIELD_CALL];
    Value type = field_meaning(record->records->edn.values, FIELD_TYPE, record->fields.of[FIELD_TYPE]);
    if (type == VALUE_ABSENT)
        return call.at || (is_mapped(record, FIELD_CALL) && !has(record, FIELD_TYPE));
    return type != EVENT_INVOKE && call.at < call.end &&
           (isdigit((unsigned char)*call.at) || *call.at == '-' || has(record, FIELD_RETURN));
}

static const char *read_interval_times(NamedRecord *record, Interval *interval) {
    static const char expected[] = "a number below 2^63, or a time such as 2020-01-02T03:04:05.678Z";
    if (!is_timestamp(interval->call = read_time(record, FIELD_CALL)))
        return refuse_value(record, FIELD_CALL, expected);
    interval->returns = is_timestamp(interval->completion = read_time(record, FIELD_RETURN));
    Value given;
    if (!interval->returns && (!read_field(record, FIELD_RETURN, STYLE_PLAIN, &given) || !is_missing(given)))
        return record->records->edn.error == EDN_NO_MEMORY ? fields_out_of_memory
                                                           : refuse_value(record, FIELD_RETURN, expected);
    if (interval->returns && timestamp_before(interval->completion, interval->call))
        return "the operation returns before it is called; if it never returned, leave \"return\" null or "
               "empty";
    if (!interval->returns && interval->event.type == EVENT_OK)
        interval->event.type = EVENT_INFO;
    if (!interval->returns)
        record->parsed->spans[FIELD_RETURN] = (TextSpan){0};
    /* One that failed has no effect, so it need not stay open. */
    if (!interval->returns && interval->event.type == EVENT_FAIL) {
        interval->completion = interval->call;
        interval->returns = true;
        record->parsed->spans[FIELD_RETURN] = record->parsed->spans[FIELD_CALL];
    }
    return NULL;
}

/* Fills in all of the event but its value. An interval needs no process or type, and nor does an event need a
 * process if its file is one of several that are merged. */
static const char *read_event(NamedRecord *record) {
    Value *of = record->fields.of;
    Values *values = record->records->edn.values;
    bool is_whole = record->parsed->is_interval, is_anonymous = of[FIELD_PROCESS] == VALUE_ABSENT;
    if (is_anonymous)
        of[FIELD_PROCESS] = VALUE_NIL;
    if (is_whole && is_missing(of[FIELD_TYPE]) &&
        (of[FIELD_TYPE] = value_of_text(values, KIND_KEYWORD, "ok", strlen("ok"))) == VALUE_ABSENT)
        return fields_out_of_memory;
    const char *problem = fields_to_event(values, &record->fields, &record->parsed->event);
    if (problem && problem != fields_out_of_memory)
        return !has(record, FIELD_F)      ? refuse_for_lack(record, FIELD_F)
               : !has(record, FIELD_TYPE) ? refuse_for_lack(record, FIELD_TYPE)
                                          : refuse_value(record, FIELD_TYPE, "invoke, ok, fail or info");
    if (!problem && is_anonymous && !is_whole && !record->records->merges)
        return refuse_for_lack(record, FIELD_PROCESS);
    if (is_anonymous && is_whole)
        record->parsed->event.process = VALUE_ABSENT;
    return problem;
}

/* An interval is its own invocation, so it must have an f, or an input or value that implies one. */
static const char *imply_f(NamedRecord *record) {
    ParsedRecord *parsed = record->parsed;
    RecordedEvent event = parsed->event;
    if (!is_missing(record->fields.of[FIELD_F]) || event.type == EVENT_NEMESIS)
        return NULL;
    if (!has(record, FIELD_F))
        event.f = VALUE_ABSENT;
    if (parsed->is_interval) {
        event.type = EVENT_INVOKE;
        event.value = is_missing(parsed->input) ? event.value : parsed->input;
    }
    const char *problem = event_imply_f(record->records->edn.values, &event);
    parsed->event.f = event.f;
    return problem && problem != fields_out_of_memory ? refuse_for_lack(record, FIELD_F) : problem;
}

/* Names are listed only for a record that lacks something. False without memory. */
static bool survey(NamedRecord *record) {
    Records *records = record->records;
    const ParsedRecord *parsed = record->parsed;
    FieldSurvey *survey = &record->parsed->fields;
    if (parsed->event.type == EVENT_NEMESIS) {
        *survey = (FieldSurvey){0};
        return true;
    }
    unsigned unused = parsed->is_interval ? 1U << FIELD_TIME : 1U << FIELD_CALL | 1U << FIELD_RETURN;
    unsigned wanted = (records->field_map.mapped & (1U << FIELD_KEY | 1U << FIELD_PROCESS)) |
                      (parsed->is_interval ? 1U << FIELD_RETURN | 1U << FIELD_PROCESS : 0);
    if (has(record, FIELD_OUTPUT) && !has(record, FIELD_VALUE))
        wanted |= 1U << FIELD_INPUT;
    survey->found = record->found.found & ~unused;
    survey->mapped = records->field_map.mapped;
    TextSpan time = record->found.spans[parsed->is_interval ? FIELD_CALL : FIELD_TIME];
    survey->has_dates = time.at && timestamp_is_date(time.at, time.end);
    if (wanted & ~survey->found && !record_members_name_unread(records, unused, true, &survey->for_other))
        return false;
    if (parsed->event.type != EVENT_OK)
        return true;
    if (!has(record, FIELD_VALUE) && !has(record, FIELD_OUTPUT))
        return record_members_name_unread(records, unused, false, &survey->for_value);
    survey->beside_values = record_members_unread(records, unused, false);
    return true;
}

const char *named_record_add(Records *records, ParsedRecord *parsed) {
    NamedRecord record = {.records = records, .fields = no_fields(), .parsed = parsed};
    *parsed = (ParsedRecord){.name = VALUE_ABSENT, .input = VALUE_ABSENT};
    const char *problem = record_members_match(records, &record.found);
    if (problem)
        return problem;
    bool is_read = read_plain_fields(&record);
    parsed->name = field_meaning(records->edn.values, FIELD_HISTORY, record.fields.of[FIELD_HISTORY]);
    if (!is_read)
        return records->edn.problem;
    if ((parsed->is_end_mark = fields_mark_end(records->edn.values, &record.fields))) {
        records_add_end_mark(records, parsed->name);
        return NULL;
    }
    parsed->is_interval = is_interval(&record);
    if ((problem = read_event(&record)))
        return problem;
    if (!read_values(&record))
        return records->edn.problem;
    if ((problem = imply_f(&record)))
        return problem;
    Interval interval = {.event = parsed->event, .input = parsed->input};
    if (parsed->is_interval && (problem = read_interval_times(&record, &interval)))
        return problem;
    parsed->event = interval.event;
    if (!survey(&record))
        return fields_out_of_memory;
    if (parsed->is_interval)
        records_add_interval(records, parsed->name, interval);
    else
        records_add_timed_event(records, parsed->name, parsed->event, read_time(&record, FIELD_TIME));
    records_add_survey(records, &parsed->fields);
    return NULL;
}
