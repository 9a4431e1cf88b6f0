#include "input/fields.h"

#include <string.h>

const char fields_out_of_memory[] = "out of memory";

#define NAME_OF(constant, name) [constant] = name,
static const char *const names[FIELD_COUNT] = {FIELD_LIST(NAME_OF)};
static const char *const types[] = {
    [EVENT_OK] = "ok", [EVENT_FAIL] = "fail", [EVENT_INFO] = "info", [EVENT_INVOKE] = "invoke"};

static bool is_word(const char *text, size_t length, const char *word) {
    return length && *text == *word && length == strlen(word) && memcmp(text, word, length) == 0;
}

Field field_named(const char *name, size_t length) {
    for (int field = 0; field < EDN_FIELD_COUNT; field++)
        if (is_word(name, length, names[field]))
            return (Field)field;
    return FIELD_OTHER;
}

const char *field_name(Field field) { return names[field]; }

/* The text of a keyword, or of a string that stands for one; else NULL. */
static const char *name_of(const Values *values, Value value, size_t *length) {
    ValueKind kind = value_kind(values, value);
    *length = 0;
    return kind == KIND_KEYWORD || kind == KIND_STRING ? value_text(values, value, length) : NULL;
}

/* Any other kind of :f becomes the keyword of its text. No model has such an operation, but it is for the
 * model to refuse it: on an operation that failed, it does no harm. */
static Value as_keyword(Values *values, Value f) {
    size_t length;
    const char *name = name_of(values, f, &length);
    if (name)
        return value_kind(values, f) == KIND_KEYWORD ? f : value_of_text(values, KIND_KEYWORD, name, length);
    Text text = {0};
    value_print(values, f, &text);
    Value keyword = text.failed ? VALUE_ABSENT : value_of_text(values, KIND_KEYWORD, text.bytes, text.length);
    text_free(&text);
    return keyword;
}

Value field_meaning(Values *values, Field field, Value value) {
    size_t length;
    const char *name;
    if (value == VALUE_ABSENT)
        return value;
    switch (field) {
    case FIELD_PROCESS:
        name = name_of(values, value, &length);
        return is_word(name, length, "nemesis") ? VALUE_ABSENT : value;
    case FIELD_TYPE:
        name = name_of(values, value, &length);
        for (Value type = 0; type < LENGTH(types); type++)
            if (is_word(name, length, types[type]))
                return type;
        return VALUE_ABSENT;
    case FIELD_F:
        return as_keyword(values, value);
    case FIELD_PRODUCER:
    case FIELD_HISTORY:
        return value == VALUE_NIL ? VALUE_ABSENT : value;
    default:
        return value;
    }
}

static bool is_given(Value value) { return value != VALUE_ABSENT && value != VALUE_NIL; }

bool fields_mark_end(const Values *values, const Fields *fields) {
    const Value *of = fields->of;
    if (is_given(of[FIELD_PROCESS]) || is_given(of[FIELD_F]) || !is_given(of[FIELD_TYPE]))
        return false;
    size_t length;
    const char *name = name_of(values, of[FIELD_TYPE], &length);
    return is_word(name, length, "end");
}

const char *fields_to_event(Values *values, const Fields *fields, RecordedEvent *event) {
    const Value *of = fields->of;
    *event = (RecordedEvent){
        .type = field_meaning(values, FIELD_TYPE, of[FIELD_TYPE]),
        .process = field_meaning(values, FIELD_PROCESS, of[FIELD_PROCESS]),
        .f = field_meaning(values, FIELD_F, of[FIELD_F]),
        .value = of[FIELD_VALUE],
        .key = of[FIELD_KEY],
        .producer = field_meaning(values, FIELD_PRODUCER, of[FIELD_PRODUCER]),
    };
    if (event->f == VALUE_ABSENT && of[FIELD_F] != VALUE_ABSENT)
        return fields_out_of_memory;
    if (of[FIELD_PROCESS] == VALUE_ABSENT)
        return "the record is not an operation: it has no :process";
    if (event->process == VALUE_ABSENT) {
        event->type = EVENT_NEMESIS;
        event->f = event->f == VALUE_ABSENT ? VALUE_NIL : event->f;
        return NULL;
    }
    if (of[FIELD_TYPE] == VALUE_ABSENT)
        return "the operation has no :type";
    return event->type == VALUE_ABSENT ? "the operation's :type is not :invoke, :ok, :fail or :info" : NULL;
}

/* Whether it is [[name key value] ...]. */
static bool is_steps(const Values *values, Value value) {
    Vector steps, step;
    size_t length;
    if (!value_as_vector(values, value, &steps))
        return false;
    for (size_t i = 0; i < steps.count; i++)
        if (!value_as_vector(values, steps.items[i], &step) || step.count != 3 ||
            !name_of(values, step.items[0], &length))
            return false;
    return true;
}

const char *event_imply_f(Values *values, RecordedEvent *event) {
    size_t length;
    const char *name = event->f == VALUE_ABSENT ? NULL : name_of(values, event->f, &length);
    if (event->type == EVENT_NEMESIS || (name && !is_word(name, length, "nil")))
        return NULL;
    Value key, steps;
    if (is_steps(values, event->value) ||
        (value_as_pair(values, event->value, &key, &steps) && is_steps(values, steps))) {
        event->f = value_of_text(values, KIND_KEYWORD, "txn", strlen("txn"));
        return event->f == VALUE_ABSENT ? fields_out_of_memory : NULL;
    }
    if (event->type != EVENT_INVOKE)
        event->f = VALUE_ABSENT;
    return event->f == VALUE_ABSENT && event->type == EVENT_INVOKE ? "the operation has no :f" : NULL;
}
