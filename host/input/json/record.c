/* The JSON format. Jansson parses one record at a time, even inside an array, so that each record has its
 * own line number and memory stays bounded. */
#include "input/text/records.h"

#include <jansson.h>

enum {
    PARSE_FLAGS = JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
    LONGEST_CHARACTER = 4 /* bytes in a UTF-8 character; Jansson stops before one that is cut off */
};

static Value convert(Edn *edn, json_t *json, unsigned depth);

static Value check_memory(Edn *edn, Value value) {
    return value == VALUE_ABSENT && !edn->error ? edn_fail(edn, EDN_NO_MEMORY, fields_out_of_memory) : value;
}

/* The keyword that a string stands for, in any letter case. */
static Value keyword(Edn *edn, json_t *json, unsigned depth) {
    if (!json_is_string(json))
        return convert(edn, json, depth);
    Text *text = &edn->scratch;
    size_t colon = *json_string_value(json) == ':';
    text_clear(text);
    text_append(text, json_string_value(json) + colon, json_string_length(json) - colon);
    for (size_t i = 0; i < text->length; i++)
        if (text->bytes[i] >= 'A' && text->bytes[i] <= 'Z')
            text->bytes[i] += 'a' - 'A';
    return check_memory(edn, text->failed
                                 ? VALUE_ABSENT
                                 : value_of_text(edn->values, KIND_KEYWORD, text_string(text), text->length));
}

static bool push(Edn *edn, Value value) {
    return value != VALUE_ABSENT &&
           (ARRAY_PUSH(edn->items, value) || check_memory(edn, VALUE_ABSENT) != VALUE_ABSENT);
}

static Value pop_collection(Edn *edn, ValueKind kind, size_t first) {
    size_t count = edn->items.count - first;
    edn->items.count = first;
    return check_memory(edn,
                        value_of_items(edn->values, kind, count ? edn->items.items + first : NULL, count));
}

static Value convert(Edn *edn, json_t *json, unsigned depth) {
    if (depth >= DEEPEST_VALUE)
        return edn_fail(edn, EDN_MALFORMED, "the nesting is deeper than the limit of 256");
    size_t first = edn->items.count;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        for (void *member = json_object_iter(json); member; member = json_object_iter_next(json, member)) {
            const char *key = json_object_iter_key(member);
            if (!push(edn, check_memory(edn, value_of_text(edn->values, KIND_STRING, key, strlen(key)))) ||
                !push(edn, convert(edn, json_object_iter_value(member), depth + 1)))
                return VALUE_ABSENT;
        }
        return pop_collection(edn, KIND_MAP, first);
    case JSON_ARRAY:
        for (size_t i = 0; i < json_array_size(json); i++)
            if (!push(edn, convert(edn, json_array_get(json, i), depth + 1)))
                return VALUE_ABSENT;
        return pop_collection(edn, KIND_VECTOR, first);
    case JSON_STRING:
        return check_memory(
            edn, value_of_text(edn->values, KIND_STRING, json_string_value(json), json_string_length(json)));
    case JSON_INTEGER:
        return check_memory(edn, value_integer(edn->values, json_integer_value(json)));
    case JSON_REAL:
        return check_memory(edn, value_of_double(edn->values, json_real_value(json)));
    default:
        return json_is_null(json) ? VALUE_NIL : json_is_true(json) ? VALUE_TRUE : VALUE_FALSE;
    }
}

typedef Value Converter(Edn *edn, json_t *json, unsigned depth);

/* Converts an array's first item with `head`, and the others with `tail`. */
static Value vector_of(Edn *edn, json_t *json, unsigned depth, Converter *head, Converter *tail) {
    if (!json_is_array(json))
        return convert(edn, json, depth);
    size_t first = edn->items.count;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!push(edn, (i ? tail : head)(edn, json_array_get(json, i), depth + 1)))
            return VALUE_ABSENT;
    return pop_collection(edn, KIND_VECTOR, first);
}

static Value step(Edn *edn, json_t *json, unsigned depth) {
    return vector_of(edn, json, depth, keyword, convert);
}
static Value steps(Edn *edn, json_t *json, unsigned depth) { return vector_of(edn, json, depth, step, step); }

/* A transaction is either [step ...] or [key [step ...]]. A step starts with its name, which becomes a
 * keyword. */
static Value transaction(Edn *edn, json_t *json, unsigned depth) {
    json_t *second = json_array_get(json, 1);
    bool is_keyed = json_array_size(json) == 2 && !json_is_string(json_array_get(second, 0));
    return vector_of(edn, json, depth, is_keyed ? convert : step, is_keyed ? steps : step);
}

static Converter *converter_for(const Values *values, Value f) {
    bool is_txn = value_kind(values, f) == KIND_KEYWORD && strcmp(value_text(values, f, NULL), "txn") == 0;
    return is_txn ? transaction : convert;
}

static bool read_fields(Edn *edn, json_t *record, Fields *fields) {
    for (Field field = FIELD_COUNT; field--;) {
        json_t *json = json_object_get(record, field_name(field));
        if (json && field != FIELD_VALUE && !edn->error)
            fields->of[field] = (field == FIELD_TYPE || field == FIELD_F ? keyword : convert)(edn, json, 0);
    }
    json_t *value = json_object_get(record, "value");
    if (value && !edn->error)
        fields->of[FIELD_VALUE] = converter_for(edn->values, fields->of[FIELD_F])(edn, value, 0);
    return !edn->error;
}

/* These return NULL, or what is wrong. */

static const char *add_interval(Records *records, json_t *record, Fields *fields, Value name) {
    Edn *edn = &records->edn;
    json_t *call = json_object_get(record, "call"), *completion = json_object_get(record, "return");
    json_t *input = json_object_get(record, "input");
    Interval interval = {.input = VALUE_ABSENT,
                         .returns = completion && !json_is_null(completion),
                         .call = json_integer_value(call),
                         .completion = json_integer_value(completion)};
    if (!json_is_integer(call) || (interval.returns && !json_is_integer(completion)))
        return "\"call\" and \"return\" must be integers";
    if (interval.returns && interval.completion < interval.call)
        return "the operation returns before it is called";
    if (input &&
        (interval.input = converter_for(edn->values, fields->of[FIELD_F])(edn, input, 0)) == VALUE_ABSENT)
        return edn->problem;
    bool is_anonymous = fields->of[FIELD_PROCESS] == VALUE_ABSENT;
    if (is_anonymous)
        fields->of[FIELD_PROCESS] = VALUE_NIL;
    if ((fields->of[FIELD_TYPE] == VALUE_ABSENT || fields->of[FIELD_TYPE] == VALUE_NIL) &&
        (fields->of[FIELD_TYPE] = value_of_text(edn->values, KIND_KEYWORD, "ok", 2)) == VALUE_ABSENT)
        return fields_out_of_memory;
    const char *problem = fields_to_event(edn->values, fields, &interval.event);
    if (!problem && interval.event.f == VALUE_ABSENT)
        problem = "the operation has no :f";
    if (problem)
        return problem;
    if (is_anonymous)
        interval.event.process = VALUE_ABSENT;
    if (interval.event.type == EVENT_FAIL && !interval.returns)
        interval.completion = interval.call, interval.returns = true;
    if (interval.event.type == EVENT_OK && !interval.returns)
        interval.event.type = EVENT_INFO;
    records_add_interval(records, name, interval);
    return NULL;
}

static const char *add_record(Records *records, json_t *record, Value *name) {
    Edn *edn = &records->edn;
    Fields fields = no_fields();
    bool is_read = read_fields(edn, record, &fields);
    *name = field_meaning(edn->values, FIELD_HISTORY, fields.of[FIELD_HISTORY]);
    if (!is_read)
        return edn->problem;
    json_t *call = json_object_get(record, "call");
    Value type = field_meaning(edn->values, FIELD_TYPE, fields.of[FIELD_TYPE]);
    if (call && (type == VALUE_ABSENT || (type != EVENT_INVOKE && json_is_number(call))))
        return add_interval(records, record, &fields, *name);
    RecordedEvent event;
    const char *problem = fields_to_event(edn->values, &fields, &event);
    if (!problem && !(problem = event_imply_f(edn->values, &event)))
        records_add_event(records, *name, event);
    return problem;
}

static bool reject(Records *records, TextCursor *cursor, const json_error_t *error, size_t length) {
    const char *reached = cursor->at + MAX(error->position, 0);
    if (json_error_code(error) == json_error_out_of_memory || !*error->text)
        return records_reject(records, cursor, reached, VALUE_ABSENT, fields_out_of_memory);
    bool is_at_end = cursor->at + length - reached < LONGEST_CHARACTER;
    if (json_error_code(error) == json_error_premature_end_of_input ||
        (is_at_end && (!cursor->is_final || cursor->at + length < cursor->end)))
        return records_reject_unended(records, cursor, cursor->at + length, VALUE_ABSENT);
    char problem[sizeof "the record is not JSON: " + sizeof error->text];
    snprintf(problem, sizeof problem, "the record is not JSON: %s", error->text);
    return records_reject(records, cursor, reached, VALUE_ABSENT, problem);
}

static bool read_record(Records *records, TextCursor *cursor) {
    edn_start(&records->edn, NULL, NULL);
    if (*cursor->at != '(' && records_take_bracket(records, cursor))
        return true;
    const char *problem = records_begin_record(records);
    if (problem || *cursor->at != '{')
        return records_reject(
            records, cursor, cursor->at, VALUE_ABSENT,
            problem ? problem : "there is other text where an operation's object should start, with {");
    size_t length = MIN((size_t)(cursor->end - cursor->at), records->longest_record + 1);
    json_error_t error;
    json_t *record = json_loadb(cursor->at, length, PARSE_FLAGS, &error);
    if (!record)
        return reject(records, cursor, &error, length);
    Value name;
    problem = add_record(records, record, &name);
    json_decref(record);
    if (problem)
        return records_reject(records, cursor, cursor->at + error.position, name, problem);
    records_advance(records, cursor, cursor->at + error.position);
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

const Format json_format = {
    .suffixes = {".json", ".jsonl", ".ndjson"},
    .file_weight = 1,
    .match = match,
    .text = &(const TextSyntax){.read_record = read_record, .parse_weight = 4, .longest_chunk = 1 << 22},
};
