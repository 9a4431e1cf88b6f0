/* Jansson is the general parser of values. simple_values.c is the fast path. */
#include "input/json/values.h"

#include <jansson.h>

enum { PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL };

static Value convert(Edn *edn, json_t *json, unsigned depth);

Value json_checked(Edn *edn, Value made) {
    return made == VALUE_ABSENT && !edn->error ? edn_fail(edn, EDN_NO_MEMORY, fields_out_of_memory) : made;
}

Value json_keyword(Edn *edn, const char *word, size_t length) {
    Text *text = &edn->scratch;
    size_t colon = length && *word == ':';
    text_clear(text);
    text_append(text, word + colon, length - colon);
    for (size_t i = 0; i < text->length; i++)
        if (text->bytes[i] >= 'A' && text->bytes[i] <= 'Z')
            text->bytes[i] += 'a' - 'A';
    return json_checked(edn, text->failed
                                 ? VALUE_ABSENT
                                 : value_of_text(edn->values, KIND_KEYWORD, text_string(text), text->length));
}

static Value keyword(Edn *edn, json_t *json, unsigned depth) {
    return json_is_string(json) ? json_keyword(edn, json_string_value(json), json_string_length(json))
                                : convert(edn, json, depth);
}

bool json_push(Edn *edn, Value value) {
    return value != VALUE_ABSENT &&
           (ARRAY_PUSH(edn->items, value) || json_checked(edn, VALUE_ABSENT) != VALUE_ABSENT);
}

Value json_pop(Edn *edn, ValueKind kind, size_t first) {
    size_t count = edn->items.count - first;
    edn->items.count = first;
    return json_checked(edn,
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
            if (!json_push(edn, json_checked(edn, value_of_text(edn->values, KIND_STRING, key,
                                                                json_object_iter_key_len(member)))) ||
                !json_push(edn, convert(edn, json_object_iter_value(member), depth + 1)))
                return VALUE_ABSENT;
        }
        return json_pop(edn, KIND_MAP, first);
    case JSON_ARRAY:
        for (size_t i = 0; i < json_array_size(json); i++)
            if (!json_push(edn, convert(edn, json_array_get(json, i), depth + 1)))
                return VALUE_ABSENT;
        return json_pop(edn, KIND_VECTOR, first);
    case JSON_STRING:
        return json_checked(
            edn, value_of_text(edn->values, KIND_STRING, json_string_value(json), json_string_length(json)));
    case JSON_INTEGER:
        return json_checked(edn, value_integer(edn->values, json_integer_value(json)));
    case JSON_REAL:
        return json_checked(edn, value_of_double(edn->values, json_real_value(json)));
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
        if (!json_push(edn, (i ? tail : head)(edn, json_array_get(json, i), depth + 1)))
            return VALUE_ABSENT;
    return json_pop(edn, KIND_VECTOR, first);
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

static Value refuse(Records *records, const json_error_t *error) {
    if (json_error_code(error) == json_error_out_of_memory || !*error->text)
        return edn_fail(&records->edn, EDN_NO_MEMORY, fields_out_of_memory);
    return edn_fail(&records->edn, EDN_MALFORMED,
                    records_problem(records, "the record is not JSON: %s", error->text));
}

Value json_read_value(Records *records, TextSpan span, ValueStyle style) {
    static Converter *const converters[] = {
        [STYLE_PLAIN] = convert, [STYLE_KEYWORD] = keyword, [STYLE_TRANSACTION] = transaction};
    Edn *edn = &records->edn;
    edn_start(edn, span.at, span.end);
    Value value = records->path == PATH_GENERAL ? VALUE_ABSENT : json_read_simple(edn, span, style);
    if (value != VALUE_ABSENT || edn->error)
        return value;
    json_error_t error;
    json_t *json = json_loadb(span.at, (size_t)(span.end - span.at), PARSE_FLAGS, &error);
    if (json) {
        edn_start(edn, span.at, span.end);
        value = converters[style](edn, json, 0);
        json_decref(json);
        return value;
    }
    /* Jansson's integers have 64 signed bits, and Go's and Rust's may be unsigned. */
    if (json_error_code(&error) == json_error_numeric_overflow)
        value = json_read_simple(edn, span, style);
    return value != VALUE_ABSENT || edn->error ? value : refuse(records, &error);
}
