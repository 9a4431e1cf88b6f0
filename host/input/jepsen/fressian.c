/* Fressian's byte codes. The source is org.fressian.FressianReader, in Datomic/fressian. */
#include "input/jepsen/fressian.h"

#include "input/unicode.h"

#include <string.h>

enum {
    PACKED_INTEGERS_END = 0x80,
    CACHED = 0x80,
    CACHED_TYPE = 0xa0,
    FIRST_ARRAY = 0xb0,
    LAST_ARRAY = 0xb5,
    FIRST_KNOWN = 0xc0,
    GET_CACHE = 0xcc,
    PUT_CACHE = 0xcd,
    SHORT_BYTES = 0xd0,
    BYTES_CHUNK = 0xd8,
    BYTES = 0xd9,
    SHORT_STRING = 0xda,
    STRING = 0xe3,
    SHORT_LIST = 0xe4,
    LIST = 0xec,
    CLOSED_LIST = 0xed,
    OPEN_LIST = 0xee,
    NEW_TYPE = 0xef,
    STRUCTURE = 0xf0,
    TRUE = 0xf5,
    FALSE = 0xf6,
    NIL = 0xf7,
    INTEGER = 0xf8,
    FLOAT = 0xf9,
    DOUBLE = 0xfa,
    DOUBLE_ZERO = 0xfb,
    DOUBLE_ONE = 0xfc,
    END_LIST = 0xfd,
    RESET_CACHES = 0xfe,
    MINUS_ONE = 0xff,
    OP_VALUE_FIELD = 5,
    LONGEST_TAG = 127
};

static const char ends_too_soon[] = "a value runs past the end of its block";

void fressian_start(Fressian *fressian, const uint8_t *at, const uint8_t *end) {
    fressian->at = at;
    fressian->end = end;
    fressian->problem = NULL;
    fressian->depth = 0;
    fressian->cache.count = fressian->types.count = fressian->items.count = 0;
    index_clear(&fressian->tuple_maps);
}

void fressian_free(Fressian *fressian) {
    ARRAY_FREE(fressian->cache);
    ARRAY_FREE(fressian->types);
    ARRAY_FREE(fressian->items);
    index_free(&fressian->tuple_maps);
    text_free(&fressian->scratch);
}

Value fressian_fail(Fressian *fressian, const char *problem) {
    fressian->problem = fressian->problem ? fressian->problem : problem;
    return VALUE_ABSENT;
}

bool fressian_push(Fressian *fressian, Value value) {
    return value != VALUE_ABSENT && ARRAY_PUSH(fressian->items, value);
}

Value fressian_pop(Fressian *fressian, ValueKind kind, size_t first) {
    size_t count = fressian->items.count - first;
    fressian->items.count = first;
    return value_of_items(fressian->values, kind, count ? fressian->items.items + first : NULL, count);
}

/* Shifts big-endian bytes into `high`. After a problem, this and the next give 0. */
static uint64_t raw(Fressian *fressian, uint64_t high, size_t size) {
    if (size > (size_t)(fressian->end - fressian->at))
        fressian_fail(fressian, ends_too_soon);
    for (; !fressian->problem && size; size--)
        high = high << 8 | *fressian->at++;
    return fressian->problem ? 0 : high;
}

/* A count must be an immediate natural number. A larger one could not fit in a block or a cache. */
static uint64_t read_count(Fressian *fressian) {
    Value value = fressian_read(fressian);
    if (value_tag(value) != TAG_NATURAL)
        fressian_fail(fressian, "a count is not a natural number");
    return fressian->problem ? 0 : value & PAYLOAD_MASK;
}

/* The code gives the number of bytes that follow, and its distance from that width's `zero` gives the high
 * bits. */
static Value packed_integer(Fressian *fressian, unsigned code) {
    static const struct {
        uint8_t end, zero;
    } widths[] = {{0x40, 0},    {0x60, 0x50}, {0x70, 0x68}, {0x74, 0x72},
                  {0x78, 0x76}, {0x7c, 0x7a}, {0x80, 0x7e}};
    size_t size = 0;
    while (code >= widths[size].end)
        size++;
    return value_integer(fressian->values, (int64_t)raw(fressian, (uint64_t)code - widths[size].zero, size));
}

static Value real(Fressian *fressian, unsigned code) {
    double wide = code == DOUBLE_ONE;
    if (code == DOUBLE) {
        uint64_t bits = raw(fressian, 0, sizeof bits);
        memcpy(&wide, &bits, sizeof wide);
    } else if (code == FLOAT) {
        uint32_t bits = (uint32_t)raw(fressian, 0, sizeof bits);
        float narrow;
        memcpy(&narrow, &bits, sizeof narrow);
        wide = narrow;
    }
    return value_of_double(fressian->values, wide);
}

/* Java writes each half of a surrogate pair as three bytes of its own. */
static void append_java_text(Text *text, const uint8_t *at, const uint8_t *end) {
    for (const uint8_t *half; end - at > 2 && (half = memchr(at, 0xed, (size_t)(end - at - 2)));
         at = half + 3) {
        text_append(text, (const char *)at, (size_t)(half - at));
        unicode_append(text, 0xd000 | (half[1] & 0x3fU) << 6 | (half[2] & 0x3fU));
    }
    text_append(text, (const char *)at, (size_t)(end - at));
}

static void append_hex(Text *text, const uint8_t *at, const uint8_t *end) {
    static const char digits[] = "0123456789abcdef";
    for (; at < end; at++)
        text_append(text, (char[]){digits[*at >> 4], digits[*at & 0xf]}, 2);
}

/* Reads a string, or a byte array as a string of hex digits. The codes for the two are laid out alike, from
 * `shortest`. */
static Value chunks(Fressian *fressian, unsigned code, unsigned shortest) {
    unsigned chunk = shortest + (BYTES_CHUNK - SHORT_BYTES);
    Text text = {0};
    for (;; code = (unsigned)raw(fressian, 0, 1)) {
        if (code < shortest || code > chunk + 1)
            fressian_fail(fressian, "a string's chunks do not end");
        uint64_t size = code < chunk ? code - shortest : read_count(fressian);
        if (size > (size_t)(fressian->end - fressian->at))
            fressian_fail(fressian, ends_too_soon);
        if (fressian->problem)
            break;
        if (shortest == SHORT_STRING)
            append_java_text(&text, fressian->at, fressian->at + size);
        else
            append_hex(&text, fressian->at, fressian->at + size);
        fressian->at += size;
        if (code != chunk)
            break;
    }
    Value value =
        text.failed ? VALUE_ABSENT : value_of_text(fressian->values, KIND_STRING, text.bytes, text.length);
    text_free(&text);
    return value;
}

/* A map is stored as a list of keys and values, so each list notes whether a map entry followed :value. */
static bool push_next(Fressian *fressian, size_t first, bool *has_tuple) {
    Value item = fressian_read(fressian);
    if (fressian->read_entry && (fressian->items.count - first) % 2) {
        Value key = fressian->items.items[fressian->items.count - 1];
        *has_tuple |= value_kind(fressian->values, key) == KIND_KEYWORD &&
                      strcmp(value_text(fressian->values, key, NULL), "value") == 0;
    }
    return fressian_push(fressian, item);
}

static Value counted_list(Fressian *fressian, uint64_t count) {
    size_t first = fressian->items.count;
    bool has_tuple = false;
    for (; count; count--)
        if (!push_next(fressian, first, &has_tuple))
            return VALUE_ABSENT;
    fressian->has_tuple = has_tuple;
    return fressian_pop(fressian, KIND_VECTOR, first);
}

static Value ended_list(Fressian *fressian, bool may_end_with_block) {
    size_t first = fressian->items.count;
    bool has_tuple = false;
    while (fressian->at < fressian->end ? *fressian->at != END_LIST : !may_end_with_block)
        if (!push_next(fressian, first, &has_tuple))
            return VALUE_ABSENT;
    fressian->at += fressian->at < fressian->end;
    fressian->has_tuple = has_tuple;
    return fressian_pop(fressian, KIND_VECTOR, first);
}

static Value structure(Fressian *fressian, const char *tag, uint64_t field_count) {
    size_t first = fressian->items.count;
    bool has_tuple = false;
    for (uint64_t i = 0; i < field_count; i++) {
        if (!fressian_push(fressian, fressian_read(fressian)))
            return VALUE_ABSENT;
        has_tuple |= i == OP_VALUE_FIELD && fressian->read_entry;
    }
    has_tuple |= field_count == 1 && fressian->has_tuple; /* a map's one field is its list */
    Value value = fressian_structure(fressian, tag, first);
    fressian->items.count = first;
    if (has_tuple && value_kind(fressian->values, value) == KIND_MAP)
        index_add(&fressian->tuple_maps, value);
    return fressian->tuple_maps.failed ? VALUE_ABSENT : value;
}

bool fressian_has_tuple(const Fressian *fressian, Value map) {
    return index_find(&fressian->tuple_maps, map) != INDEX_MISSING;
}

static Value typed_structure(Fressian *fressian, uint64_t index, bool *is_entry) {
    if (index >= fressian->types.count)
        return fressian_fail(fressian, "a structure's type is not in the cache");
    StructType type = fressian->types.items[index];
    char tag[LONGEST_TAG + 1] = "";
    strncat(tag, value_text(fressian->values, type.tag, NULL), LONGEST_TAG);
    *is_entry = strcmp(tag, "map-entry") == 0;
    return structure(fressian, tag, type.field_count);
}

static Value new_type(Fressian *fressian, bool *is_entry) {
    StructType type = {.tag = fressian_read(fressian)};
    type.field_count = read_count(fressian);
    if (value_kind(fressian->values, type.tag) != KIND_STRING)
        return fressian_fail(fressian, "a structure's tag is not a string");
    return ARRAY_PUSH(fressian->types, type) ? typed_structure(fressian, fressian->types.count - 1, is_entry)
                                             : VALUE_ABSENT;
}

static Value cached(Fressian *fressian, uint64_t index, bool *is_entry) {
    if (index >= fressian->cache.count || fressian->cache.items[index].value == VALUE_ABSENT)
        return fressian_fail(fressian, "a value is not in the cache");
    *is_entry = fressian->cache.items[index].is_entry;
    return fressian->cache.items[index].value;
}

static Value put_in_cache(Fressian *fressian, bool *is_entry) {
    size_t index = fressian->cache.count;
    if (!ARRAY_PUSH(fressian->cache, (CachedObject){.value = VALUE_ABSENT}))
        return VALUE_ABSENT;
    Value value = fressian_read(fressian);
    *is_entry = fressian->read_entry;
    fressian->cache.items[index] = (CachedObject){value, *is_entry};
    return value;
}

static Value known_structure(Fressian *fressian, unsigned code) {
    static const struct {
        const char *tag;
        uint64_t field_count;
    } known[] = {{"map", 1},    {"set", 1},    {NULL, 0},   {"uuid", 1}, {"regex", 1}, {"uri", 1},
                 {"bigint", 1}, {"bigdec", 2}, {"inst", 1}, {"sym", 2},  {"key", 2}};
    if (code < FIRST_KNOWN || code >= FIRST_KNOWN + LENGTH(known) || !known[code - FIRST_KNOWN].tag)
        return fressian_fail(fressian, "a code is not one of Fressian's");
    return structure(fressian, known[code - FIRST_KNOWN].tag, known[code - FIRST_KNOWN].field_count);
}

static Value object(Fressian *fressian, unsigned code, bool *is_entry) {
    if (code < PACKED_INTEGERS_END)
        return packed_integer(fressian, code);
    if (code < CACHED_TYPE || code == GET_CACHE)
        return cached(fressian, code == GET_CACHE ? read_count(fressian) : code - CACHED, is_entry);
    if (code < FIRST_ARRAY || code == STRUCTURE)
        return typed_structure(fressian, code == STRUCTURE ? read_count(fressian) : code - CACHED_TYPE,
                               is_entry);
    if (code <= LAST_ARRAY) /* an array equals no vector, and a byte array no string */
        return fressian_tagged(fressian, "array", counted_list(fressian, read_count(fressian)));
    if (code >= SHORT_BYTES && code <= BYTES)
        return fressian_tagged(fressian, "bytes", chunks(fressian, code, SHORT_BYTES));
    if (code >= SHORT_STRING && code <= STRING)
        return chunks(fressian, code, SHORT_STRING);
    if (code >= SHORT_LIST && code < LIST)
        return counted_list(fressian, code - SHORT_LIST);
    if (code >= FLOAT && code <= DOUBLE_ONE)
        return real(fressian, code);
    switch (code) {
    case PUT_CACHE:
        return put_in_cache(fressian, is_entry);
    case LIST:
        return counted_list(fressian, read_count(fressian));
    case CLOSED_LIST:
    case OPEN_LIST:
        return ended_list(fressian, code == OPEN_LIST);
    case NEW_TYPE:
        return new_type(fressian, is_entry);
    case TRUE:
        return VALUE_TRUE;
    case FALSE:
        return VALUE_FALSE;
    case NIL:
        return VALUE_NIL;
    case INTEGER:
    case MINUS_ONE:
        return value_integer(fressian->values,
                             code == INTEGER ? (int64_t)raw(fressian, 0, sizeof(int64_t)) : -1);
    case RESET_CACHES:
        fressian->cache.count = fressian->types.count = 0;
        return fressian_read(fressian);
    default:
        return known_structure(fressian, code);
    }
}

Value fressian_read(Fressian *fressian) {
    unsigned code = (unsigned)raw(fressian, 0, 1);
    if (fressian->problem || fressian->depth >= 2 * DEEPEST_VALUE)
        return fressian_fail(fressian, "the nesting is deeper than the limit of 256");
    bool is_entry = false;
    fressian->depth++;
    Value value = object(fressian, code, &is_entry);
    fressian->depth--;
    fressian->read_entry = is_entry;
    if (value == VALUE_ABSENT || fressian->problem)
        return fressian_fail(fressian, "a value is past the limits, or the reader is out of memory");
    return value;
}
