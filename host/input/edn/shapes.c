/* A program prints all of its records in a few shapes: the same keys in the same order, with the same text
 * between the values. So the general path teaches us each shape that it meets, as a path in a trie whose
 * edges are that text, and later records are read by walking the trie, with one wide comparison for each
 * field.
 *
 * This cannot differ from the general path. The text between values is, byte for byte, text that the general
 * path took for those keys. Each value is one token, or a text that the general path has read in that field
 * before, or is handed to it now. A record that leaves the trie is left to it altogether. */
#include "input/edn/shapes.h"

#include "input/edn/marks.h"

enum { MOST_EDGES = 512, EDGE_BYTES = 16, LONGEST_GAP = 4 * EDGE_BYTES, SHORTEST_RECORD = 16 };

/* What follows an edge's text, if it is not a Field's value. */
enum { THEN_TEXT = FIELD_OTHER + 1, THEN_NOTHING };

typedef struct Edge {
    uint64_t text[2], mask[2];
    uint32_t length, lines, then;
    struct Edge *child, *sibling;
} Edge;

struct Shapes {
    Edge *root;
    Edge edges[MOST_EDGES];
    size_t edge_count;
    const char *text;
    ARRAY(uint8_t) stops;
    ARRAY(uint8_t) ends;
};

bool shapes_prepare(Shapes **shapes, const char *at, const char *end) {
    if (!*shapes && !(*shapes = calloc(1, sizeof **shapes)))
        return false;
    Shapes *made = *shapes;
    size_t blocks = (size_t)(end - at) / MARK_BLOCK + 1, size = blocks * sizeof(uint64_t);
    if (!ARRAY_RESERVE(made->stops, size + sizeof(uint64_t)) ||
        !ARRAY_RESERVE(made->ends, size + sizeof(uint64_t)))
        return false;
    made->text = at;
    marker_at(0)(at, blocks, made->stops.items, made->ends.items);
    store_64(made->stops.items + size, UINT64_MAX);
    store_64(made->ends.items + size, 0);
    return true;
}

void shapes_free(Shapes *shapes) {
    if (shapes) {
        ARRAY_FREE(shapes->stops);
        ARRAY_FREE(shapes->ends);
    }
    free(shapes);
}

/* ---- Learning ---- */

/* Follows or adds the edges for a text, and returns where the next ones hang. */
static Edge **learn_gap(Shapes *shapes, Edge **link, const char *at, const char *end, uint32_t then) {
    while (at < end) {
        size_t length = MIN((size_t)(end - at), (size_t)EDGE_BYTES);
        Edge edge = {.length = (uint32_t)length,
                     .lines = (uint32_t)count_lines(at, at + length),
                     .then = at + length == end ? then : THEN_TEXT};
        for (size_t half = 0; half < 2; half++) {
            edge.mask[half] = load_64(first_bytes_mask(length) + 8 * half);
            edge.text[half] = load_64(at + 8 * half) & edge.mask[half];
        }
        while (*link &&
               (memcmp((*link)->text, edge.text, sizeof edge.text) != 0 || (*link)->then != edge.then))
            link = &(*link)->sibling;
        if (!*link) {
            *link = &shapes->edges[shapes->edge_count++];
            **link = edge;
        }
        link = &(*link)->child;
        at += length;
    }
    return link;
}

/* With no NUL in it, an edge cannot match the padding after a text. */
static bool is_learnable(const char *at, const char *end) {
    return end - at <= LONGEST_GAP && !memchr(at, '\0', (size_t)(end - at));
}

void shapes_learn(Shapes *shapes, const Outline *outline) {
    if (!outline->is_plain)
        return;
    const char *at = outline->at;
    for (const Span *span = outline->spans; span < outline->spans + outline->count; at = span++->end)
        if (!is_learnable(at, span->at) ||
            !edn_is_space(span->at[-1])) /* else a value could extend its key */
            return;
    if (!is_learnable(at, outline->end))
        return;
    if (shapes->edge_count + (outline->count + 1) * (LONGEST_GAP / EDGE_BYTES) > MOST_EDGES) {
        shapes->root = NULL;
        shapes->edge_count = 0;
    }
    Edge **link = &shapes->root;
    at = outline->at;
    for (const Span *span = outline->spans; span < outline->spans + outline->count; at = span++->end)
        link = learn_gap(shapes, link, at, span->at, span->field);
    learn_gap(shapes, link, at, outline->end, THEN_NOTHING);
}

/* ---- Reading ---- */

typedef struct {
    Fields fields; /* their meanings */
    uint32_t lines;
} Reading;

/* Returns the end of the value, or NULL to give up. */
__attribute__((noinline)) static const char *read_slowly(Records *records, Field field, const char *at,
                                                         const char *end, Reading *reading) {
    Edn *edn = &records->edn;
    edn_start(edn, at, end);
    if (field == FIELD_OTHER) {
        if (!edn_skip(edn))
            return NULL;
    } else if ((reading->fields.of[field] = field_meaning(edn->values, field, edn_read(edn))) ==
               VALUE_ABSENT) {
        return NULL;
    }
    const Shapes *shapes = records->shapes;
    size_t length = (size_t)(edn->at - at);
    if (field == FIELD_OTHER || length > LONGEST_MEMO ||
        length != next_mark(shapes->ends.items, (size_t)(at - shapes->text))) {
        reading->lines += (uint32_t)count_lines(at, edn->at);
    } else {
        MemoKey key = memo_key(field, at, length);
        *memo_entry(&records->memo, key) = (MemoEntry){key, reading->fields.of[field]};
    }
    return edn->at;
}

static inline const Edge *follow(const Edge *edge, const char *at) {
    uint64_t low = load_64(at), high = load_64(at + 8);
    while (edge && (((low & edge->mask[0]) ^ edge->text[0]) | ((high & edge->mask[1]) ^ edge->text[1])))
        edge = edge->sibling;
    return edge;
}

/* Returns the end of the record, or NULL to give up. */
static inline const char *read_record(Records *records, const char *at, const char *end, Reading *reading) {
    const Shapes *shapes = records->shapes;
    const char *text = shapes->text;
    const uint8_t *stops = shapes->stops.items, *ends = shapes->ends.items;
    for (const Edge *edge = shapes->root; (edge = follow(edge, at)); edge = edge->child) {
        at += edge->length;
        reading->lines += edge->lines;
        if (edge->then < FIELD_OTHER) {
            size_t length = next_mark(ends, (size_t)(at - text));
            if (length <= LONGEST_MEMO) {
                MemoKey key = memo_key(edge->then, at, length);
                const MemoEntry *entry = memo_entry(&records->memo, key);
                if (memo_holds(entry, key)) {
                    reading->fields.of[edge->then] = entry->meaning;
                    at += length;
                    continue;
                }
            }
        } else if (edge->then == FIELD_OTHER) {
            size_t length = next_mark(stops, (size_t)(at - text));
            if (length && edn_classes[(uint8_t)at[length]] != CLASS_TOKEN) {
                at += length;
                continue;
            }
        } else if (edge->then == THEN_NOTHING) {
            return at;
        } else {
            continue;
        }
        if (!(at = read_slowly(records, edge->then, at, end, reading)))
            break;
    }
    return NULL;
}

void shapes_read(Records *records, Cursor *cursor) {
    if (records->layout == LAYOUT_UNKNOWN || records->layout == LAYOUT_CLOSED)
        return;
    const char *at = cursor->at;
    if (!ARRAY_RESERVE(records->events, records->events.count + (size_t)(cursor->end - at) / SHORTEST_RECORD))
        return;
    for (Run *run = NULL;;) {
        for (; edn_is_space(*at); at++)
            records->line += *at == '\n';
        Reading reading = {no_fields(), 0};
        const char *next = read_record(records, at, cursor->end, &reading);
        if (!next || (size_t)(next - at) > records->longest_record)
            break;
        const Value *of = reading.fields.of;
        if ((!run || run->name != of[FIELD_HISTORY]) &&
            !(run = records_run(records, RUN_EVENTS, of[FIELD_HISTORY])))
            break;
        run->count++;
        records->events.items[records->events.count++] =
            (Event){of[FIELD_TYPE], of[FIELD_PROCESS],  of[FIELD_F],  of[FIELD_VALUE],
                    of[FIELD_KEY],  of[FIELD_PRODUCER], records->line};
        records->line += reading.lines;
        at = next;
    }
    cursor->at = at;
}
