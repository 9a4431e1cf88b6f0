/* Hash consing. A value is a kind and a payload of bytes: a number, a text, or the words of its items. Items
 * are interned first and unordered ones are sorted, so equal values have equal payloads.
 *
 * In a long history of transactions most collections are new, and hold an item that is new too. To look each
 * up in a large hash table would miss the cache. So the first collection that has a value as its newest item
 * is found through that value, as its holder, and only the others are hashed. */
#include "history/value.h"

#include "base/array.h"
#include "history/tagged.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_ENTRY = VALUE_TRUE + 1,
    FIRST_CELLS = 64,
    KEPT_CELLS = 1 << 16,
    HUGE_PAGE = 1 << 21,
    FEW_ITEMS = 16,
    RECENT_BITS = 5
};

typedef struct {
    uint32_t start;  /* of the payload, in words */
    uint32_t length; /* in bytes; a NUL follows */
    uint32_t weight; /* how many parts it has when it is written out */
    Value holder;    /* or nil */
    uint16_t kind, depth;
} ValueEntry;

typedef struct {
    uint32_t hash;
    Value value; /* nil in an empty cell */
} HashCell;

/* An entry in a direct-mapped cache of keywords of up to seven bytes. */
typedef struct {
    uint64_t letters; /* a byte that is 1, which marks the length, and then the name */
    Value value;
} ShortKeyword;

struct Values {
    ShortKeyword recent[1 << RECENT_BITS];
    ARRAY(ValueEntry) entries;
    ARRAY(uint32_t) words;
    HashCell *cells;
    size_t cell_count; /* 0 or a power of two */
    size_t hashed;     /* cells in use */
};

Values *values_new(void) { return calloc(1, sizeof(Values)); }

void values_clear(Values *values) {
    if (values->cell_count > KEPT_CELLS) {
        free(values->cells);
        values->cells = NULL;
        values->cell_count = 0;
    } else if (values->cells) {
        memset(values->cells, 0, values->cell_count * sizeof(HashCell));
    }
    values->entries.count = values->words.count = values->hashed = 0;
    memset(values->recent, 0, sizeof values->recent);
}

void values_free(Values *values) {
    if (values) {
        ARRAY_FREE(values->entries);
        ARRAY_FREE(values->words);
        free(values->cells);
    }
    free(values);
}

size_t values_size(const Values *values) { return FIRST_ENTRY + values->entries.count; }

size_t values_bytes(const Values *values) {
    return values->entries.count * sizeof(ValueEntry) + values->hashed * 2 * sizeof(HashCell) +
           values->words.count * sizeof(uint32_t);
}

bool values_hold(const Values *values, Value value) {
    return value < values_size(values) || value_is_immediate(value);
}

static bool has_entry(Value value) { return value >= FIRST_ENTRY && value_tag(value) == TAG_TABLE; }

static const ValueEntry *entry_of(const Values *values, Value value) {
    assert(value >= FIRST_ENTRY && value < values_size(values));
    return &values->entries.items[value - FIRST_ENTRY];
}

static const uint32_t *payload_of(const Values *values, Value value) {
    return values->words.items + entry_of(values, value)->start;
}

/* Cells are read at random, so a large table is much faster on huge pages. */
static HashCell *allocate_cells(size_t count) {
    size_t bytes = count * sizeof(HashCell);
    if (bytes < HUGE_PAGE)
        return calloc(count, sizeof(HashCell));
    HashCell *cells = aligned_alloc(HUGE_PAGE, bytes);
    if (!cells)
        return NULL;
    madvise(cells, bytes, MADV_HUGEPAGE);
    return memset(cells, 0, bytes);
}

static bool grow_cells(Values *values) {
    size_t count = values->cell_count ? 2 * values->cell_count : FIRST_CELLS;
    HashCell *cells = allocate_cells(count);
    if (!cells)
        return false;
    for (size_t i = 0; i < values->cell_count; i++) {
        if (!values->cells[i].value)
            continue;
        size_t place = values->cells[i].hash & (count - 1);
        while (cells[place].value)
            place = (place + 1) & (count - 1);
        cells[place] = values->cells[i];
    }
    free(values->cells);
    values->cells = cells;
    values->cell_count = count;
    return true;
}

static size_t words_for(size_t length) { return length / sizeof(uint32_t) + 1; }

/* Copies a payload to just past the end of the table, where `intern` expects it. The payload may itself be
 * in the table, which can move as it grows. */
static inline uint32_t *stage(Values *values, const void *payload, size_t length) {
    size_t end = values->words.count + words_for(length);
    size_t offset = (uintptr_t)payload - (uintptr_t)values->words.items;
    bool is_inside = offset < values->words.count * sizeof(uint32_t);
    if (length > UINT32_MAX || end > UINT32_MAX || !ARRAY_RESERVE(values->words, end))
        return NULL;
    uint32_t *staged = values->words.items + values->words.count;
    if (length)
        memcpy(staged, is_inside ? (char *)values->words.items + offset : payload, length);
    return staged;
}

static uint32_t hash_of(const void *payload, size_t length, ValueKind kind) {
    return (uint32_t)XXH3_64bits(payload, length) + kind;
}

bool values_are_many(const Values *values) { return values->cell_count > KEPT_CELLS; }

void values_expect_vector(const Values *values, const Value *items, size_t count) {
    __builtin_prefetch(
        &values->cells[hash_of(items, count * sizeof *items, KIND_VECTOR) & (values->cell_count - 1)]);
}

/* In these three, the entry's payload has just been staged. */
static inline bool is_staged(const Values *values, Value value, const ValueEntry *entry) {
    return entry_of(values, value)->kind == entry->kind && entry_of(values, value)->length == entry->length &&
           memcmp(payload_of(values, value), values->words.items + values->words.count, entry->length) == 0;
}

static inline Value add_staged(Values *values, const ValueEntry *entry) {
    Value value = (Value)values_size(values);
    uint32_t start = (uint32_t)values->words.count;
    if (value > PAYLOAD_MASK ||
        !ARRAY_PUSH(values->entries,
                    (ValueEntry){start, entry->length, entry->weight, VALUE_NIL, entry->kind, entry->depth}))
        return VALUE_ABSENT;
    ((char *)(values->words.items + start))[entry->length] = '\0';
    values->words.count += words_for(entry->length);
    return value;
}

/* Returns its value, which is added to the table if it is new. */
static Value intern(Values *values, const ValueEntry *entry) {
    if (2 * values->hashed >= values->cell_count && !grow_cells(values))
        return VALUE_ABSENT;
    uint32_t hash = hash_of(values->words.items + values->words.count, entry->length, entry->kind);
    size_t mask = values->cell_count - 1, place = hash & mask;
    for (; values->cells[place].value; place = (place + 1) & mask)
        if (values->cells[place].hash == hash && is_staged(values, values->cells[place].value, entry))
            return values->cells[place].value;
    Value value = add_staged(values, entry);
    if (value != VALUE_ABSENT) {
        values->cells[place] = (HashCell){hash, value};
        values->hashed++;
    }
    return value;
}

/* The same for a collection. `newest` is the greatest of its items that are in the table, or nil. */
static Value intern_collection(Values *values, const ValueEntry *entry, Value newest) {
    if (newest == VALUE_NIL)
        return intern(values, entry);
    Value holder = entry_of(values, newest)->holder;
    if (holder != VALUE_NIL)
        return is_staged(values, holder, entry) ? holder : intern(values, entry);
    holder = add_staged(values, entry);
    if (holder != VALUE_ABSENT)
        values->entries.items[newest - FIRST_ENTRY].holder = holder;
    return holder;
}

static Value intern_text(Values *values, ValueKind kind, const char *text, size_t length) {
    if (!stage(values, text, length))
        return VALUE_ABSENT;
    uint32_t weight = (uint32_t)MIN(1 + length / 8, (size_t)HEAVIEST_VALUE);
    return intern(values,
                  &(ValueEntry){.length = (uint32_t)length, .weight = weight, .kind = (uint16_t)kind});
}

/* A few short keywords are asked for all the time: the names of operations, and of a transaction's steps. */
Value value_of_text(Values *values, ValueKind kind, const char *text, size_t length) {
    if (kind != KIND_KEYWORD || length >= sizeof(uint64_t))
        return intern_text(values, kind, text, length);
    uint64_t letters = 1;
    for (size_t i = 0; i < length; i++)
        letters = letters << 8 | (uint8_t)text[i];
    ShortKeyword *recent = &values->recent[letters * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
    if (recent->letters != letters || recent->value == VALUE_ABSENT)
        *recent = (ShortKeyword){letters, intern_text(values, kind, text, length)};
    return recent->value;
}

Value value_integer(Values *values, int64_t number) {
    if (number >= 0 && number <= PAYLOAD_MASK)
        return value_natural((uint32_t)number);
    return value_of_text(values, KIND_INTEGER, (const char *)&number, sizeof number);
}

/* More than HALF_MASK if the value does not fit in a half. */
static uint32_t half_of(Value value) {
    if (value == VALUE_NIL)
        return 0;
    return value_tag(value) == TAG_NATURAL ? (value & PAYLOAD_MASK) + 1 : UINT32_MAX;
}

/* VALUE_ABSENT if the two do not fit in a word. */
static Value immediate_pair(Value first, Value second) {
    if ((half_of(first) | half_of(second)) <= HALF_MASK)
        return value_of_halves(half_of(first), half_of(second));
    if (value_tag(first) != TAG_NATURAL || (first & PAYLOAD_MASK) >= KEY_LIMIT)
        return VALUE_ABSENT;
    Value keyed = (Value)TAG_KEYED << TAG_SHIFT | (first & PAYLOAD_MASK) << KEY_SHIFT;
    if (half_of(second) <= UINT8_MAX)
        return keyed | half_of(second);
    uint32_t left = second >> HALF_BITS & HALF_MASK, right = second & HALF_MASK;
    bool fits = value_tag(second) == TAG_PAIR && (left | right) <= NIBBLE_MASK;
    return fits ? keyed | KEYED_PAIR | left << NIBBLE_BITS | right : VALUE_ABSENT;
}

static bool is_immediate_pair(Value value) { return value_tag(value) == TAG_PAIR || value_is_keyed(value); }

static unsigned immediate_depth(Value value) {
    return is_immediate_pair(value) + (value_is_keyed(value) && value & KEYED_PAIR);
}

static int compare_words(const void *a, const void *b) {
    Value left = *(const Value *)a, right = *(const Value *)b;
    return (left > right) - (left < right);
}

/* Sorts groups of `width` items by their first item, and drops duplicates. Returns how many items are
 * left. */
static size_t sort_unique(Value *items, size_t count, size_t width) {
    qsort(items, count / width, width * sizeof *items, compare_words);
    size_t kept = 0;
    for (size_t i = 0; i + width <= count; i += width) {
        if (kept && items[kept - width] == items[i])
            kept -= width;
        memmove(items + kept, items + i, width * sizeof *items);
        kept += width;
    }
    return kept;
}

Value value_of_items(Values *values, ValueKind kind, const Value *items, size_t count) {
    Value pair = kind == KIND_VECTOR && count == 2 ? immediate_pair(items[0], items[1]) : VALUE_ABSENT;
    if (pair != VALUE_ABSENT)
        return pair;
    Value tagged[2];
    if (kind == KIND_TAGGED) {
        assert(count == LENGTH(tagged));
        items = memcpy(tagged, items, sizeof tagged); /* they may be in the table, which is about to grow */
        tagged[1] = tagged_canonical_form(values, tagged[0], tagged[1]);
    }
    uint64_t weight = 1 + count;
    unsigned depth = 0;
    Value newest = VALUE_NIL;
    for (size_t i = 0; i < count; i++) {
        if (has_entry(items[i])) {
            weight += entry_of(values, items[i])->weight - 1;
            depth = MAX(depth, entry_of(values, items[i])->depth);
            newest = MAX(newest, items[i]);
        } else if (items[i] == VALUE_ABSENT) {
            return VALUE_ABSENT;
        } else if (value_tag(items[i]) >= TAG_PAIR) {
            depth = MAX(depth, immediate_depth(items[i]));
        }
    }
    if (depth >= DEEPEST_VALUE || weight > HEAVIEST_VALUE)
        return VALUE_ABSENT;
    Value *staged = stage(values, items, count * sizeof *items);
    if (!staged)
        return VALUE_ABSENT;
    if (kind == KIND_SET || kind == KIND_MAP)
        count = sort_unique(staged, count, kind == KIND_MAP ? 2 : 1);
    ValueEntry entry = {.length = (uint32_t)(count * sizeof *items),
                        .weight = (uint32_t)weight,
                        .kind = (uint16_t)kind,
                        .depth = (uint16_t)(depth + 1)};
    /* A map may have lost its newest item to a repeated key. */
    return intern_collection(values, &entry, kind == KIND_MAP ? VALUE_NIL : newest);
}

/* Values are imported in about the order in which they were made. */
static void expect_import(const Values *values, const Values *from, Value value, const Value *known) {
    const ValueEntry *entry = value < values_size(from) ? entry_of(from, value) : NULL;
    if (!entry || entry->kind != KIND_VECTOR || entry->depth > 1 ||
        entry->length > sizeof(Value[LONGEST_EXPECTED]))
        return;
    Value items[LONGEST_EXPECTED];
    size_t count = entry->length / sizeof(Value);
    const Value *payload = payload_of(from, value);
    for (size_t i = 0; i < count; i++)
        items[i] = has_entry(payload[i]) ? known[payload[i]] : payload[i];
    values_expect_vector(values, items, count);
}

static Value import_entry(Values *values, const Values *from, Value value, Value *known) {
    const ValueEntry *entry = entry_of(from, value);
    const uint32_t *payload = payload_of(from, value);
    if (entry->kind < KIND_VECTOR)
        return value_of_text(values, entry->kind, (const char *)payload, entry->length);
    size_t count = entry->length / sizeof(Value);
    Value few[FEW_ITEMS] = {0}, *items = count <= FEW_ITEMS ? few : malloc(entry->length);
    if (!items)
        return VALUE_ABSENT;
    for (size_t i = 0; i < count; i++)
        items[i] = value_import_once(values, from, payload[i], known);
    Value imported = value_of_items(values, entry->kind, items, count);
    if (items != few)
        free(items);
    return imported;
}

Value value_import_once(Values *values, const Values *from, Value value, Value *known) {
    if (!has_entry(value) || values == from)
        return value;
    if (!known)
        return import_entry(values, from, value, NULL);
    if (known[value] != VALUE_NIL)
        return known[value];
    if (values_are_many(values))
        expect_import(values, from, value + EXPECTED_AHEAD, known);
    return known[value] = import_entry(values, from, value, known);
}

Value value_import(Values *values, const Values *from, Value value) {
    return value_import_once(values, from, value, NULL);
}

ValueKind value_kind(const Values *values, Value value) {
    if (has_entry(value))
        return entry_of(values, value)->kind;
    if (value_tag(value) == TAG_NATURAL)
        return KIND_INTEGER;
    if (is_immediate_pair(value))
        return KIND_VECTOR;
    return value == VALUE_FALSE || value == VALUE_TRUE ? KIND_BOOLEAN : KIND_NIL;
}

int64_t value_as_integer(const Values *values, Value value) {
    int64_t number = value & PAYLOAD_MASK;
    if (has_entry(value))
        memcpy(&number, payload_of(values, value), sizeof number);
    return number;
}

const char *value_text(const Values *values, Value value, size_t *length) {
    if (length)
        *length = entry_of(values, value)->length;
    return (const char *)payload_of(values, value);
}

size_t value_count(const Values *values, Value value) {
    if (!has_entry(value))
        return is_immediate_pair(value) ? 2 : 0;
    const ValueEntry *entry = entry_of(values, value);
    return entry->kind >= KIND_VECTOR ? entry->length / sizeof(Value) : 0;
}

Value value_item(const Values *values, Value value, size_t index) {
    assert(!has_entry(value) || index < value_count(values, value));
    if (has_entry(value))
        return payload_of(values, value)[index];
    Value first = VALUE_ABSENT, second = VALUE_ABSENT;
    value_as_pair(values, value, &first, &second);
    return index ? second : first;
}

bool value_as_vector(const Values *values, Value value, Vector *vector) {
    if (!has_entry(value)) {
        vector->count = 2;
        vector->items = vector->pair;
        return is_immediate_pair(value) && value_as_pair(values, value, &vector->pair[0], &vector->pair[1]);
    }
    const ValueEntry *entry = entry_of(values, value);
    vector->count = entry->length / sizeof(Value);
    vector->items = values->words.items + entry->start;
    return entry->kind == KIND_VECTOR;
}
