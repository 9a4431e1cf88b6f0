/* EDN values, interned. A Value is a 32-bit word, and two values of one table are equal, by Clojure's
 * rules, exactly when their words are. What Clojure compares by identity, such as NaN, an array or a regular
 * expression, is compared by content, since a history does not record identity.
 *
 * Nearly all values in real histories are nil, a small natural number, a pair of those, or [key v] where v
 * is one of these. Such a value is immediate: it is encoded in the word itself, and means the same in
 * every table. Any other word is an index into its table. */
#ifndef HISTORY_VALUE_H
#define HISTORY_VALUE_H

#include "base/text.h"

#include <stdint.h>

typedef uint32_t Value;
typedef struct Values Values;

#define VALUE_NIL ((Value)0)
#define VALUE_FALSE ((Value)1)
#define VALUE_TRUE ((Value)2)
#define VALUE_ABSENT ((Value)UINT32_MAX) /* no value: a missing field, or a constructor without memory */

/* The tag is the top two bits of a word, and the payload is the other 30. */
enum { TAG_SHIFT = 30, TAG_TABLE = 0, TAG_NATURAL = 1, TAG_PAIR = 2, TAG_KEYED = 3 };
/* The payload of TAG_PAIR is two halves, with the first item in the higher. A half is 0 for nil, or else a
 * natural number plus one. */
enum { HALF_BITS = 15, HALF_MASK = (1 << HALF_BITS) - 1, PAYLOAD_MASK = (1 << TAG_SHIFT) - 1 };
/* TAG_KEYED is for a [key v] that TAG_PAIR cannot hold. Its payload is a natural key, the bit KEYED_PAIR
 * and a byte. Without that bit, the byte is v's half. With it, v is a pair, and the byte is its two halves
 * of four bits each. The greatest key is left out, so that no value's word is VALUE_ABSENT. */
enum { KEYED_PAIR = 1 << 8, KEY_SHIFT = 9, KEY_LIMIT = PAYLOAD_MASK >> KEY_SHIFT };
enum { NIBBLE_BITS = 4, NIBBLE_MASK = (1 << NIBBLE_BITS) - 1 };

typedef enum {
    KIND_NIL,
    KIND_BOOLEAN,
    KIND_INTEGER, /* one that fits 64 bits */
    KIND_STRING,
    KIND_KEYWORD,
    KIND_ATOM,   /* any other scalar, held as canonical EDN text: floats, ratios, symbols, characters... */
    KIND_VECTOR, /* or a list */
    KIND_SET,    /* items in the table's canonical order */
    KIND_MAP,    /* key, value, key, value..., in the table's canonical order */
    KIND_TAGGED, /* two items: the tag, an atom, and what it tags, respelled as tagged.c says */
} ValueKind;

/* No value nests deeper, or has more parts when written out, so walking one is always safe. */
enum { DEEPEST_VALUE = 256, HEAVIEST_VALUE = 1 << 26 };

Values *values_new(void); /* NULL without memory */
void values_clear(Values *values);
void values_free(Values *values);
/* Every word with TAG_TABLE is less than this. A collection's word is greater than those of its items in
 * the table. */
size_t values_size(const Values *values);
size_t values_bytes(const Values *values);           /* in use */
bool values_hold(const Values *values, Value value); /* whether the word is a value of this table */

/* Constructors return VALUE_ABSENT without memory, past the limits above, or when an item is VALUE_ABSENT.
 * They must not run while another thread reads the table; the others may run on many threads at once. */
Value value_integer(Values *values, int64_t number);
Value value_of_text(Values *values, ValueKind kind, const char *text, size_t length); /* keywords: no colon */
Value value_of_items(Values *values, ValueKind kind, const Value *items, size_t count);
Value value_import(Values *values, const Values *from, Value value);
/* The same, but each value and item is imported only once. `known` is by word of `from`, and starts as nil.
 */
Value value_import_once(Values *values, const Values *from, Value value, Value *known);
Value value_of_double(Values *values, double number);

/* A table of many values no longer fits the cache. It then helps to name a vector of scalars some values
 * before it is made, which changes nothing. */
enum { EXPECTED_AHEAD = 16, LONGEST_EXPECTED = 64 };
bool values_are_many(const Values *values);
void values_expect_vector(const Values *values, const Value *items, size_t count); /* only if they are many */

/* Of a number as Clojure writes it: 7, 7N, 0x1f, 2r101, 1/3, 1.5e3, 1.5M. False if the text is not one. */
bool value_of_numeral(Values *values, const char *text, size_t length, Value *value);

ValueKind value_kind(const Values *values, Value value);
int64_t value_as_integer(const Values *values, Value value);
/* Of a string, keyword or atom. Ends in a NUL, and is valid until the next constructor. */
const char *value_text(const Values *values, Value value, size_t *length);
size_t value_count(const Values *values, Value value); /* of items; 0 for a scalar */
Value value_item(const Values *values, Value value, size_t index);

/* A vector's items, which are valid until the next constructor. `items` may point at `pair`, so a Vector
 * must not be copied. */
typedef struct {
    const Value *items;
    size_t count;
    Value pair[2];
} Vector;

bool value_as_vector(const Values *values, Value value, Vector *vector); /* false if it is not one */

/* One of the numbers in an immediate value. While it stays from `least` to `most`, adding one to it adds
 * `weight` to the word. The EDN fast path uses this to compute a value from its digits. */
typedef struct {
    uint32_t number, least, most, weight;
} EmbeddedNumber;

/* Lists a value's numbers in the order in which they are written, and returns how many. A value that is in
 * a table has none. */
enum { MOST_EMBEDDED_NUMBERS = 3 };
size_t value_embedded_numbers(Value value, EmbeddedNumber *embedded);

/* Appends EDN that reads back as the same value. It is the same whichever table holds the value. */
void value_print(const Values *values, Value value, Text *text);

static inline unsigned value_tag(Value value) { return value >> TAG_SHIFT; }
static inline Value value_natural(uint32_t number) { return (Value)TAG_NATURAL << TAG_SHIFT | number; }
static inline Value value_of_half(uint32_t half) { return half ? value_natural(half - 1) : VALUE_NIL; }

static inline Value value_of_halves(uint32_t first, uint32_t second) {
    return (Value)TAG_PAIR << TAG_SHIFT | first << HALF_BITS | second;
}

static inline bool value_is_keyed(Value value) {
    return value_tag(value) == TAG_KEYED && value != VALUE_ABSENT;
}

/* Whether a constructor could have made this word without a table, other than for nil or a boolean. */
static inline bool value_is_immediate(Value value) {
    uint32_t key = (value & PAYLOAD_MASK) >> KEY_SHIFT;
    return value_tag(value) == TAG_KEYED ? key < KEY_LIMIT && (key >= HALF_MASK || value & KEYED_PAIR)
                                         : value_tag(value) != TAG_TABLE;
}

/* False unless the value is a vector of two. */
static inline bool value_as_pair(const Values *values, Value value, Value *first, Value *second) {
    if (value_tag(value) == TAG_PAIR) {
        *first = value_of_half(value >> HALF_BITS & HALF_MASK);
        *second = value_of_half(value & HALF_MASK);
        return true;
    }
    if (value_is_keyed(value)) {
        *first = value_natural((value & PAYLOAD_MASK) >> KEY_SHIFT);
        *second = value & KEYED_PAIR
                      ? value_of_halves(value >> NIBBLE_BITS & NIBBLE_MASK, value & NIBBLE_MASK)
                      : value_of_half(value & UINT8_MAX);
        return true;
    }
    Vector vector;
    if (value == VALUE_NIL || value_tag(value) != TAG_TABLE || !value_as_vector(values, value, &vector) ||
        vector.count != 2)
        return false;
    *first = vector.items[0];
    *second = vector.items[1];
    return true;
}

#endif
