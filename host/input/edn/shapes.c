/* Most of a history's records differ from an earlier one only in their digits. So the general path teaches us
 * the shape of each record that it reads: its skeleton, what its fields meant, and where their digits were. A
 * later record with that skeleton is one lookup and a few multiplications, however many fields it has.
 *
 * This cannot differ from the general path. Where a form ends never depends on which digits it has, so both
 * records have their fields in the same places. A field with no digits means what it meant before. One whose
 * value is held in its word is linear in its numbers, while they stay in range. Any other is read again, as
 * the general path would read it. On any surprise, the record is left to that path altogether. */
#include "input/edn/shapes.h"

#include "input/edn/skeleton.h"

#include <stdalign.h>

enum {
    SLOT_BITS = 13,
    MOST_SHAPES = 1 << (SLOT_BITS - 1),
    MOST_HOLES = 2 * HOLES_AT_ONCE,
    LARGEST_GROUP = 32,
    LONGEST_VECTOR = 32
};

typedef struct {
    uint8_t field, offset, length;
} Reread;

typedef struct {
    alignas(64) Skeleton skeleton;
    uint16_t length, lines;
    uint8_t hole_count, reread_count;
    Fields meanings; /* as they would be with zero in every hole */
    uint8_t field_of_hole[MOST_HOLES];
    Holes holes[MOST_HOLES / HOLES_AT_ONCE];
    Reread rereads[FIELD_COUNT];
} Shape;

struct Shapes {
    const SkeletonTools *tools;
    void (*read)(Records *records, Cursor *cursor);
    uint16_t slots[1 << SLOT_BITS]; /* a shape's number plus one, or 0 */
    size_t count;
    Shape list[MOST_SHAPES]; /* untouched until it is needed */
};

#define INLINED static inline __attribute__((always_inline))

/* The slot of the skeleton's shape, or the free one where that belongs. */
INLINED uint16_t *find_slot(const SkeletonTools *tools, Shapes *shapes, const Skeleton *skeleton,
                            size_t length, uint64_t hash) {
    size_t place = hash >> (64 - SLOT_BITS);
    for (; shapes->slots[place]; place = (place + 1) % LENGTH(shapes->slots)) {
        const Shape *shape = &shapes->list[shapes->slots[place] - 1];
        if (shape->length == length && tools->are_equal(&shape->skeleton, skeleton, length))
            break;
    }
    return &shapes->slots[place];
}

/* ---- Learning ---- */

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *next_digit(const char *at, const char *end) {
    while (at < end && !is_digit(*at))
        at++;
    return at;
}

/* Whether the text's runs of digits can only be its numbers, in decimal, if it is read as a word. */
static bool is_plain(Span span) {
    static const char plain[] = "0123456789[] nil,()";
    while (span.at < span.end && memchr(plain, *span.at, sizeof plain - 1))
        span.at++;
    return span.at == span.end;
}

/* Gives the field a hole for each of its numbers. False, with none added, if that cannot be done. */
static bool learn_holes(Shape *shape, const char *record, Field field, Span span) {
    Place places[MOST_PLACES];
    Value meaning = shape->meanings.of[field];
    size_t count = value_places(meaning, places);
    if (!count || shape->hole_count + count > MOST_HOLES || !is_plain(span))
        return false;
    Span numbers[MOST_PLACES];
    for (size_t i = 0; i < count; i++) {
        numbers[i].at = span.at = next_digit(span.at, span.end);
        while (span.at < span.end && is_digit(*span.at))
            span.at++;
        numbers[i].end = span.at;
        if (span.at - numbers[i].at > LONGEST_HOLE || (span.at - numbers[i].at > 1 && *numbers[i].at == '0'))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        /* A number with a leading zero is octal, and so must be out of range. */
        static const uint32_t least[LONGEST_HOLE + 1] = {0,     0,      10,      100,     1000,
                                                         10000, 100000, 1000000, 10000000};
        size_t length = (size_t)(numbers[i].end - numbers[i].at), lane = shape->hole_count % HOLES_AT_ONCE;
        Holes *holes = &shape->holes[shape->hole_count / HOLES_AT_ONCE];
        holes->offsets[lane] = (uint8_t)(numbers[i].at - record);
        holes->shifts[lane] = 8 * (LONGEST_HOLE - length);
        holes->least[lane] = MAX(places[i].least, least[length]);
        holes->spread[lane] = places[i].most - holes->least[lane];
        holes->weights[lane] = places[i].weight;
        shape->meanings.of[field] -= places[i].number * places[i].weight;
        shape->field_of_hole[shape->hole_count++] = (uint8_t)field;
    }
    return true;
}

/* A record whose shape is known had a number out of range, and takes that shape's place. */
static Shape *room_for(Shapes *shapes, const char *record, size_t length) {
    if (shapes->count == MOST_SHAPES)
        shapes_forget(shapes);
    Skeleton skeleton;
    uint64_t hash = shapes->tools->make(record, length, &skeleton);
    uint16_t *slot = find_slot(shapes->tools, shapes, &skeleton, length, hash);
    if (!*slot)
        *slot = (uint16_t)++shapes->count;
    return &shapes->list[*slot - 1];
}

/* A long vector, such as a transaction, has too many shapes for one to be worth knowing. */
static bool is_too_varied(Span value) { return value.end - value.at > LONGEST_VECTOR && *value.at == '['; }

void shapes_learn(Shapes *shapes, const Outline *outline) {
    const char *record = outline->whole.at;
    size_t length = (size_t)(outline->whole.end - record);
    if (length > LONGEST_SKELETON || is_too_varied(outline->spans[FIELD_VALUE]))
        return;
    Shape *shape = room_for(shapes, record, length);
    const Event *event = &outline->event;
    *shape = (Shape){.length = (uint16_t)length,
                     .lines = (uint16_t)count_lines(record, record + length),
                     .meanings = {{[FIELD_PROCESS] = event->process,
                                   [FIELD_TYPE] = event->type,
                                   [FIELD_F] = event->f,
                                   [FIELD_VALUE] = event->value,
                                   [FIELD_KEY] = event->key,
                                   [FIELD_PRODUCER] = event->producer,
                                   [FIELD_HISTORY] = outline->name}}};
    shapes->tools->make(record, length, &shape->skeleton);
    for (size_t hole = 0; hole < MOST_HOLES; hole++) /* an unused one takes anything, and weighs nothing */
        shape->holes[hole / HOLES_AT_ONCE].spread[hole % HOLES_AT_ONCE] = UINT32_MAX;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Span span = outline->spans[field];
        if (next_digit(span.at, span.end) != span.end && !learn_holes(shape, record, field, span))
            shape->rereads[shape->reread_count++] =
                (Reread){(uint8_t)field, (uint8_t)(span.at - record), (uint8_t)(span.end - span.at)};
    }
}

void shapes_forget(Shapes *shapes) {
    if (shapes && shapes->count) {
        memset(shapes->slots, 0, sizeof shapes->slots);
        shapes->count = 0;
    }
}

/* ---- Reading ---- */

/* Reading a record is one long chain of steps, each waiting for the last. So records are taken a group at a
 * time through three short loops, in which the processor overlaps them. */
typedef struct {
    alignas(64) Skeleton skeleton;
    const char *at;
    uint64_t hash;
    uint32_t length;
    uint32_t lines_before, lines_within;
    Fields fields;
} Candidate;

INLINED const char *skip_space(const char *at, const char *end, uint32_t *lines) {
    if (at < end && *at == '\n') {
        at++;
        ++*lines;
    }
    for (; at < end && *at != '{' && edn_is_space(*at); at++)
        *lines += *at == '\n';
    return at;
}

/* Guesses that a record ends at the first closing brace that no key or other brace follows. */
INLINED size_t find_candidates(const SkeletonTools *tools, const char *at, const char *end, Candidate *group,
                               size_t most) {
    uint32_t lines = 0;
    const char *next = skip_space(at, end, &lines);
    for (Candidate *candidate = group; candidate < group + most; candidate++) {
        const char *record = at = next;
        candidate->lines_before = lines;
        size_t distance;
        do {
            distance = tools->find_brace(at);
            at += distance + (distance < STRIDE);
            if (at > end || at - record > LONGEST_SKELETON)
                return (size_t)(candidate - group);
            lines = 0;
            next = skip_space(at, end, &lines);
        } while (distance == STRIDE || (next < end && (*next == ':' || *next == '}')));
        candidate->at = record;
        candidate->length = (uint32_t)(at - record);
        candidate->hash = tools->make(record, candidate->length, &candidate->skeleton);
    }
    return most;
}

INLINED bool fill_holes(const SkeletonTools *tools, const Shape *shape, const char *record, Fields *fields) {
    size_t first = 0;
    do {
        uint32_t products[HOLES_AT_ONCE];
        if (!tools->read_holes(record, &shape->holes[first / HOLES_AT_ONCE], products))
            return false;
        for (size_t i = 0; i < HOLES_AT_ONCE; i++)
            fields->of[shape->field_of_hole[first + i]] += products[i];
    } while ((first += HOLES_AT_ONCE) < shape->hole_count);
    return true;
}

static bool reread_fields(Records *records, const Shape *shape, const char *record, Fields *fields) {
    for (const Reread *reread = shape->rereads; reread < shape->rereads + shape->reread_count; reread++) {
        const char *at = record + reread->offset, *end = at + reread->length;
        Value value =
            field_meaning(records->edn.values, reread->field, records_read_value(records, at, &end));
        if ((fields->of[reread->field] = value) == VALUE_ABSENT)
            return false;
    }
    return true;
}

INLINED bool recognize(const SkeletonTools *tools, Records *records, Candidate *candidate) {
    Shapes *shapes = records->shapes;
    size_t number = *find_slot(tools, shapes, &candidate->skeleton, candidate->length, candidate->hash);
    if (!number)
        return false;
    const Shape *shape = &shapes->list[number - 1];
    candidate->fields = shape->meanings;
    candidate->lines_within = shape->lines;
    return fill_holes(tools, shape, candidate->at, &candidate->fields) &&
           (!shape->reread_count || reread_fields(records, shape, candidate->at, &candidate->fields));
}

/* There is room for the events. */
INLINED void add_events(Records *records, const Candidate *candidate, const Candidate *end) {
    while (candidate < end) {
        Value name = candidate->fields.of[FIELD_HISTORY];
        uint32_t line = records->line;
        records->line += candidate->lines_before;
        Run *run = records_run(records, RUN_EVENTS, name);
        if (!run)
            return;
        Event *first = records->events.items + records->events.count, *event = first;
        for (; candidate < end && candidate->fields.of[FIELD_HISTORY] == name; candidate++) {
            const Value *of = candidate->fields.of;
            line += candidate->lines_before;
            *event++ = (Event){of[FIELD_TYPE], of[FIELD_PROCESS],  of[FIELD_F], of[FIELD_VALUE],
                               of[FIELD_KEY],  of[FIELD_PRODUCER], line};
            line += candidate->lines_within;
        }
        run->count += (uint32_t)(event - first);
        records->events.count += (size_t)(event - first);
        records->line = line;
    }
}

/* Groups start small, so that little is wasted where shapes are seldom known. */
INLINED void read_with(const SkeletonTools *tools, Records *records, Cursor *cursor) {
    Candidate group[LARGEST_GROUP];
    for (size_t size = 1; ARRAY_RESERVE(records->events, records->events.count + size);
         size = MIN(2 * size, LENGTH(group))) {
        size_t found = find_candidates(tools, cursor->at, cursor->end, group, size), count = 0;
        while (count < found && recognize(tools, records, &group[count]))
            count++;
        add_events(records, group, group + count);
        if (count)
            cursor->at = group[count - 1].at + group[count - 1].length;
        if (count < size)
            break;
    }
}

static void read_portably(Records *records, Cursor *cursor) { read_with(&portable_tools, records, cursor); }

#ifdef AVX2
AVX2 static void read_with_avx2(Records *records, Cursor *cursor) { read_with(&avx2_tools, records, cursor); }
#endif

void shapes_read(Records *records, Cursor *cursor) {
    if (records->layout != LAYOUT_UNKNOWN && records->layout != LAYOUT_CLOSED)
        records->shapes->read(records, cursor);
}

Shapes *shapes_new(bool is_portable) {
    Shapes *shapes = aligned_alloc(alignof(Shapes), sizeof *shapes);
    if (!shapes)
        return NULL;
    memset(shapes, 0, offsetof(Shapes, list));
    shapes->tools = &portable_tools;
    shapes->read = read_portably;
#ifdef AVX2
    if (!is_portable && has_avx2()) {
        shapes->tools = &avx2_tools;
        shapes->read = read_with_avx2;
    }
#else
    (void)is_portable;
#endif
    return shapes;
}

void shapes_free(Shapes *shapes) { free(shapes); }
