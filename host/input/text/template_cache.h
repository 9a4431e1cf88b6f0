/* What a template holds. template_learning.c makes them, and templates.c reads records with them. */
#ifndef INPUT_TEXT_TEMPLATE_CACHE_H
#define INPUT_TEXT_TEMPLATE_CACHE_H

#include "input/text/masked_text.h"
#include "input/text/templates.h"
#include "input/text/timestamps.h"

#include <assert.h>
#include <stdalign.h>

enum {
    CELL_BITS = 13,
    MOST_TEMPLATES = 1 << (CELL_BITS - 1),
    MOST_NUMBERS = 2 * NUMBER_LANES,
    MOST_CANDIDATES = 32,
    LONGEST_VECTOR = 32
};

_Static_assert(LONGEST_TEMPLATE <= UINT8_MAX + 1, "an offset in a template is one byte");
_Static_assert((int)STRIDE <= (int)TEXT_PADDING, "the routines read a stride past the text");

/* A field that has digits, but whose value cannot be computed from them. */
typedef struct {
    uint8_t field, offset, length;
} ReparsedField;

/* Where a time is. Its length is 0 if there is none. */
typedef struct {
    uint8_t offset, length;
    uint8_t whole_digits; /* before any point; 0 unless the time suits timestamp_of_decimal */
} TimePlace;

typedef struct {
    alignas(64) MaskedText masked;
    uint16_t length, lines;
    NameDigest
        beside_values; /* the one part of `fields` that EDN has, where its loop finds it in the cache */
    uint8_t number_count, reparsed_count;
    Fields meanings; /* the words that the fields would have if every number were 0 */
    uint8_t field_of_number[MOST_NUMBERS];
    NumberLanes lanes[MOST_NUMBERS / NUMBER_LANES];
    ReparsedField reparsed[VALUE_FIELD_COUNT];

    /* Only for JSON. */
    bool is_interval;
    uint8_t style;
    uint8_t fixed_count, fixed_offsets[MOST_FIXED_DIGITS];
    char fixed_digits[MOST_FIXED_DIGITS];
    TimePlace start, end; /* an event's time, or an interval's call and return */
    FieldSurvey fields;
} RecordTemplate;

struct TemplateCache {
    const TextRoutines *routines;
    void (*read_edn)(Records *records, TextCursor *cursor),
        (*read_json)(Records *records, TextCursor *cursor);
    uint16_t cells[1 << CELL_BITS]; /* a hash table: an index in `list` plus one, or 0 */
    size_t count;
    RecordTemplate list[MOST_TEMPLATES]; /* not zeroed, so that its pages cost nothing until they are used */
};

/* The reading loop is compiled for each set of routines and each format. Inlining turns the calls through
 * `routines` into direct code. */
#define INLINED static inline __attribute__((always_inline))

/* The cell of the template with this masked text, or the free cell where it belongs. */
INLINED uint16_t *find_cell(const TextRoutines *routines, TemplateCache *templates, const MaskedText *masked,
                            size_t length, uint64_t hash) {
    size_t place = hash >> (64 - CELL_BITS);
    for (; templates->cells[place]; place = (place + 1) % LENGTH(templates->cells)) {
        const RecordTemplate *template = &templates->list[templates->cells[place] - 1];
        if (template->length == length && routines->are_equal(&template->masked, masked, length))
            break;
    }
    return &templates->cells[place];
}

#endif
