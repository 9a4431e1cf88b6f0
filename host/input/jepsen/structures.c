/* What Fressian's structures stand for. Each becomes the value that history.edn would hold for it.
 * The sources are clojure.data.fressian and jepsen.store.fressian. */
#include "input/jepsen/fressian.h"

#include "history/tagged.h"
#include "input/edn/scalars.h"

#include <string.h>

/* Each takes as many fields as its row in the table says. */
typedef Value StructureBuilder(Fressian *fressian, const Value *fields);

enum { OP_FIELDS = 7, OP_TIME_FIELD = 1, OP_EXTRAS_FIELD = 6, UUID_SIZE = 16 };

static Value malformed(Fressian *fressian) {
    return fressian_fail(fressian, "a structure has the wrong fields");
}

static bool is_a(const Fressian *fressian, Value value, ValueKind kind) {
    return value_kind(fressian->values, value) == kind;
}

static Value from_scratch(Fressian *fressian, ValueKind kind) {
    const Text *text = &fressian->scratch;
    return text->failed ? VALUE_ABSENT
                        : value_of_text(fressian->values, kind, text_string(text), text->length);
}

static Value symbol_named(Fressian *fressian, const char *name) {
    return value_of_text(fressian->values, KIND_ATOM, name, strlen(name));
}

Value fressian_tagged(Fressian *fressian, const char *tag, Value form) {
    return value_of_items(fressian->values, KIND_TAGGED, (Value[]){symbol_named(fressian, tag), form}, 2);
}

static bool push_items(Fressian *fressian, Value collection) {
    for (size_t i = 0; i < value_count(fressian->values, collection); i++)
        if (!fressian_push(fressian, value_item(fressian->values, collection, i)))
            return false;
    return true;
}

/* An empty set's list is nil. */
static Value collect(Fressian *fressian, Value list, ValueKind kind) {
    size_t first = fressian->items.count;
    if ((list != VALUE_NIL && !is_a(fressian, list, KIND_VECTOR)) ||
        (kind == KIND_MAP && value_count(fressian->values, list) % 2))
        return malformed(fressian);
    return push_items(fressian, list) ? fressian_pop(fressian, kind, first) : VALUE_ABSENT;
}

static Value map(Fressian *fressian, const Value *fields) { return collect(fressian, *fields, KIND_MAP); }
static Value set(Fressian *fressian, const Value *fields) { return collect(fressian, *fields, KIND_SET); }
static Value vector(Fressian *fressian, const Value *fields) {
    return collect(fressian, *fields, KIND_VECTOR);
}
static Value entry(Fressian *fressian, const Value *fields) {
    return value_of_items(fressian->values, KIND_VECTOR, fields, 2);
}

static Value record(Fressian *fressian, const Value *fields) {
    return is_a(fressian, *fields, KIND_ATOM) ? value_of_items(fressian->values, KIND_TAGGED, fields, 2)
                                              : malformed(fressian);
}

static Value named(Fressian *fressian, const Value *fields, ValueKind kind) {
    if (!is_a(fressian, fields[1], KIND_STRING) ||
        (fields[0] != VALUE_NIL && !is_a(fressian, fields[0], KIND_STRING)))
        return malformed(fressian);
    if (fields[0] != VALUE_NIL)
        text_format(&fressian->scratch, "%s/", value_text(fressian->values, fields[0], NULL));
    text_add(&fressian->scratch, value_text(fressian->values, fields[1], NULL));
    return from_scratch(fressian, kind);
}

static Value keyword(Fressian *fressian, const Value *fields) {
    return named(fressian, fields, KIND_KEYWORD);
}
static Value symbol(Fressian *fressian, const Value *fields) { return named(fressian, fields, KIND_ATOM); }

static Value character(Fressian *fressian, const Value *fields) {
    if (value_tag(*fields) != TAG_NATURAL)
        return malformed(fressian);
    edn_spell_character(&fressian->scratch, *fields & UINT16_MAX);
    return from_scratch(fressian, KIND_ATOM);
}

/* ---- Java's objects ---- */

/* The digits of a value that was read as #bytes "00ff", or else NULL. */
static const char *hex_of(const Fressian *fressian, Value bytes, size_t *length) {
    const Values *values = fressian->values;
    bool is_bytes = is_a(fressian, bytes, KIND_TAGGED) &&
                    is_a(fressian, value_item(values, bytes, 1), KIND_STRING) &&
                    strcmp(value_text(values, value_item(values, bytes, 0), NULL), "bytes") == 0;
    return is_bytes ? value_text(values, value_item(values, bytes, 1), length) : NULL;
}

static Value uuid(Fressian *fressian, const Value *fields) {
    size_t length;
    const char *hex = hex_of(fressian, *fields, &length);
    if (!hex || length != (size_t)2 * UUID_SIZE)
        return malformed(fressian);
    text_format(&fressian->scratch, "%.8s-%.4s-%.4s-%.4s-%.12s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
    return fressian_tagged(fressian, "uuid", from_scratch(fressian, KIND_STRING));
}

static Value date(Fressian *fressian, const Value *fields) {
    if (!is_a(fressian, *fields, KIND_INTEGER))
        return malformed(fressian);
    int64_t milliseconds = value_as_integer(fressian->values, *fields);
    return fressian_tagged(fressian, "inst", tagged_instant_form(fressian->values, milliseconds));
}

static Value object(Fressian *fressian, const char *class, Value text) {
    Value parts[] = {symbol_named(fressian, class), text};
    return fressian_tagged(fressian, "object", value_of_items(fressian->values, KIND_VECTOR, parts, 2));
}

static Value instant(Fressian *fressian, const Value *fields) {
    return object(fressian, "java.time.Instant", *fields);
}
static Value uri(Fressian *fressian, const Value *fields) {
    return object(fressian, "java.net.URI", *fields);
}

static Value pattern(Fressian *fressian, const Value *fields) {
    if (!is_a(fressian, *fields, KIND_STRING))
        return malformed(fressian);
    text_add(&fressian->scratch, "#\"");
    for (const char *at = value_text(fressian->values, *fields, NULL); *at; at++) {
        bool is_escape = *at == '\\' && at[1];
        text_add(&fressian->scratch, *at == '"' ? "\\" : "");
        text_append(&fressian->scratch, at, 1 + is_escape);
        at += is_escape;
    }
    text_add(&fressian->scratch, "\"");
    return from_scratch(fressian, KIND_ATOM);
}

/* ---- Numbers go by way of their text, which gives them the same spelling as in EDN ---- */

static Value numeral(Fressian *fressian) {
    const Text *text = &fressian->scratch;
    Value value = VALUE_ABSENT;
    return text->failed || value_of_numeral(fressian->values, text->bytes, text->length, &value)
               ? value
               : malformed(fressian);
}

/* From big-endian two's complement. */
static Value big_integer(Fressian *fressian, const Value *fields) {
    static const char digits[] = "0123456789abcdef";
    size_t length;
    const char *hex = hex_of(fressian, *fields, &length);
    if (!hex || strspn(hex, digits) != length)
        return malformed(fressian);
    bool is_negative = *hex >= '8';
    size_t lowest = length; /* just after the last digit that is not zero; negating carries no further */
    while (lowest && hex[lowest - 1] == '0')
        lowest--;
    text_add(&fressian->scratch, is_negative ? "-0x0" : "0x0");
    for (size_t i = 0; i < length; i++) {
        size_t digit = (size_t)(strchr(digits, hex[i]) - digits);
        text_append(&fressian->scratch, &digits[is_negative ? (~digit + (i + 1 >= lowest)) % 16 : digit], 1);
    }
    return numeral(fressian);
}

static void append_digits(Fressian *fressian, Value integer) {
    Text *text = &fressian->scratch;
    value_print(fressian->values, integer, text);
    text->length -= text->length && text->bytes[text->length - 1] == 'N';
}

static Value big_decimal(Fressian *fressian, const Value *fields) {
    Value unscaled = big_integer(fressian, fields);
    if (!is_a(fressian, fields[1], KIND_INTEGER))
        return malformed(fressian);
    text_clear(&fressian->scratch);
    append_digits(fressian, unscaled);
    text_format(&fressian->scratch, "E%lldM",
                -(long long)(int32_t)value_as_integer(fressian->values, fields[1]));
    return numeral(fressian);
}

static Value ratio(Fressian *fressian, const Value *fields) {
    append_digits(fressian, fields[0]);
    text_add(&fressian->scratch, "/");
    append_digits(fressian, fields[1]);
    return numeral(fressian);
}

/* A jepsen.history.Op becomes a map. Its first field, the index, is dropped, and so is its time
 * unless times are kept. */
static Value op(Fressian *fressian, const Value *fields) {
    static const char *const keys[] = {"time", "type", "process", "f", "value"};
    size_t first = fressian->items.count;
    if (is_a(fressian, fields[OP_EXTRAS_FIELD], KIND_MAP) && !push_items(fressian, fields[OP_EXTRAS_FIELD]))
        return VALUE_ABSENT;
    for (size_t i = fressian->keeps_times ? 0 : 1; i < LENGTH(keys); i++)
        if (!fressian_push(fressian,
                           value_of_text(fressian->values, KIND_KEYWORD, keys[i], strlen(keys[i]))) ||
            !fressian_push(fressian, fields[OP_TIME_FIELD + i]))
            return VALUE_ABSENT;
    return fressian_pop(fressian, KIND_MAP, first);
}

Value fressian_structure(Fressian *fressian, const char *tag, size_t first) {
    static const struct {
        const char *tag;
        size_t field_count;
        StructureBuilder *build;
    } builders[] = {
        {"jepsen.history.Op", OP_FIELDS, op},
        {"map-entry", 2, entry},
        {"key", 2, keyword},
        {"map", 1, map},
        {"set", 1, set},
        {"persistent-hash-set", 1, set},
        {"persistent-sorted-set", 1, set},
        {"vec", 1, vector},
        {"sym", 2, symbol},
        {"record", 2, record},
        {"char", 1, character},
        {"bigint", 1, big_integer},
        {"bigdec", 2, big_decimal},
        {"ratio", 2, ratio},
        {"uuid", 1, uuid},
        {"inst", 1, date},
        {"instant", 1, instant},
        {"uri", 1, uri},
        {"regex", 1, pattern},
    };
    size_t count = fressian->items.count - first;
    Value fields[OP_FIELDS] = {0};
    for (size_t i = 0; i < MIN(count, (size_t)OP_FIELDS); i++)
        fields[i] = fressian->items.items[first + i];
    text_clear(&fressian->scratch);
    for (size_t i = 0; i < LENGTH(builders); i++)
        if (strcmp(tag, builders[i].tag) == 0)
            return count == builders[i].field_count ? builders[i].build(fressian, fields)
                                                    : malformed(fressian);
    return fressian_tagged(fressian, tag,
                           count == 1 ? fields[0] : fressian_pop(fressian, KIND_VECTOR, first));
}
