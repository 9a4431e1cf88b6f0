#include "input/edn/other_fields.h"

#include "input/text/timestamps.h"

enum { LONGEST_LIST = 300, LONGEST_NAME_SHOWN = 60 };

/* Finds the map's next key and value. False at its end, or at what cannot be skipped. */
static bool next_field(Edn *edn, TextSpan *key, TextSpan *value) {
    TextSpan *spans[] = {key, value};
    for (size_t i = 0; i < LENGTH(spans); i++) {
        if (!edn_skip_blank(edn) || edn->at == edn->end || *edn->at == '}')
            return false;
        spans[i]->at = edn->at;
        if (!edn_skip(edn))
            return false;
        spans[i]->end = edn->at;
    }
    return true;
}

/* `at` is NULL if the map has none. */
static TextSpan find_time(Edn *edn) {
    for (TextSpan key, value; next_field(edn, &key, &value);)
        if (key.end - key.at == sizeof ":time" - 1 && memcmp(key.at, ":time", sizeof ":time" - 1) == 0)
            return value;
    return (TextSpan){0};
}

static void add_with_time(Records *records, const ParsedRecord *parsed, const char *fields) {
    edn_start(&records->edn, fields, parsed->whole.end);
    TextSpan text = find_time(&records->edn);
    Timestamp time = text.at ? timestamp_read(text.at, text.end) : NO_TIMESTAMP;
    records_add_timed_event(records, parsed->name, parsed->event, time);
    if (is_timestamp(time) && timestamp_is_date(text.at, text.end))
        records_add_survey(records, &(FieldSurvey){.has_dates = true});
}

static void list_key(TextSpan key, Text *list) {
    text_format(list, "%s%.*s", list->length ? ", " : "", (int)MIN(key.end - key.at, LONGEST_NAME_SHOWN),
                key.at);
}

static UnreadFields list_unread(Records *records, NameDigest digest) {
    Text *list = &records->problem;
    text_clear(list);
    for (TextSpan key, value; next_field(&records->edn, &key, &value) && list->length < LONGEST_LIST;)
        if (*key.at == ':' && field_named(key.at + 1, (size_t)(key.end - key.at) - 1) == FIELD_OTHER &&
            !is_label_key(key))
            list_key(key, list);
    Value names = list->failed
                      ? VALUE_ABSENT
                      : value_of_text(records->edn.values, KIND_STRING, text_string(list), list->length);
    records->out_of_memory |= names == VALUE_ABSENT;
    return (UnreadFields){digest, names};
}

bool add_with_other_fields(Records *records, ParsedRecord *parsed, const char *fields, OtherKeys others) {
    bool is_timed = records->merges || records->keeps_times;
    if (is_timed)
        add_with_time(records, parsed, fields);
    else
        records_add_event(records, parsed->name, parsed->event);
    if (parsed->event.type != EVENT_OK)
        return !is_timed;
    if (parsed->spans[FIELD_VALUE].at) {
        parsed->fields.beside_values = others.has_digits ? 0 : others.digest;
    } else if (others.digest) {
        edn_start(&records->edn, fields, parsed->whole.end);
        parsed->fields.for_value = list_unread(records, others.digest);
    }
    records_add_survey(records, &parsed->fields);
    return !is_timed && !parsed->fields.for_value.digest;
}

const char *refuse_with_fields(Records *records, const char *problem, TextSpan fields) {
    if (problem == fields_out_of_memory)
        return problem;
    Text list = {0};
    edn_start(&records->edn, fields.at, fields.end);
    for (TextSpan key, value; next_field(&records->edn, &key, &value) && list.length < LONGEST_LIST;)
        list_key(key, &list);
    problem =
        list.failed
            ? fields_out_of_memory
            : records_problem(records,
                              "%s. Its fields are %s; write {:process 0, :type :invoke, :f :write, :value 1}",
                              problem, list.length ? text_string(&list) : "none");
    text_free(&list);
    return problem;
}
