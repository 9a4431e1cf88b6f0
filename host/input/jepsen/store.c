/* The test.jepsen format. The file is a heap of blocks, of which only those that the latest index reaches
 * are current: the test's map, its :history, and that vector's chunks. The source is jepsen.store.format,
 * in jepsen-io/jepsen. */
#include "input/jepsen/store.h"

#include "input/fields.h"
#include "input/files/stream.h"
#include "input/jepsen/fressian.h"
#include "input/reader.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define JEPSEN_MAGIC "JEPSEN"

enum { ID = 4, OFFSET = 8, MAGIC_SIZE = 6, FILE_HEADER = MAGIC_SIZE + ID + OFFSET, NEWEST_VERSION = 1 };
enum { CHECKSUM_AT = 8, TYPE_AT = 12, BLOCK_HEADER = 28, DEEPEST_VECTOR = 16 };
typedef enum { BLOCK_INDEX = 1, BLOCK_VALUE, BLOCK_PARTIAL_MAP, BLOCK_STREAM, BLOCK_VECTOR } BlockType;

typedef struct {
    uint64_t type, size;
    uint8_t *data; /* owned */
} StoreBlock;

typedef struct {
    int file;
    uint64_t size, bytes_read, memory;
    const atomic_bool *stop;
    StoreBlock index;
    bool has_unsealed_chunk;
    Fressian fressian;
    const char *problem; /* a constant */

    Pairing *pairing; /* NULL if the events are only counted */
    uint64_t record_count, counted_events, invocations, keyed_invocations, keyed_events;
} Store;

static const char too_large[] = TOO_LARGE_MESSAGE;

static bool fail(Store *store, const char *problem) {
    store->problem = store->problem ? store->problem : problem;
    return false;
}

static uint64_t big_endian(const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* ---- Blocks ---- */

static bool read_block(Store *store, uint64_t offset, StoreBlock *block) {
    uint8_t header[BLOCK_HEADER];
    if (offset > store->size || !read_at(store->file, header, sizeof header, offset))
        return fail(store, "the file is cut off: a block starts past its end");
    uint64_t length = big_endian(header, OFFSET), checksum = big_endian(header + CHECKSUM_AT, ID);
    if (length < BLOCK_HEADER || length > store->size - offset)
        return fail(store, "the file is damaged or cut off: a block runs past its end");
    if ((store->bytes_read += length) > store->size)
        return fail(store, "the file is damaged: its blocks overlap or repeat");
    if (outgrows(length, store->memory))
        return fail(store, too_large);
    *block = (StoreBlock){big_endian(header + TYPE_AT, 2), length - BLOCK_HEADER, malloc(length)};
    if (!block->data || !read_at(store->file, block->data, block->size, offset + BLOCK_HEADER))
        return fail(store, block->data ? "cannot read the file" : "out of memory");
    memset(header + CHECKSUM_AT, 0, ID);
    return crc32_z(crc32_z(0, block->data, block->size), header, sizeof header) == checksum ||
           fail(store, "the file is damaged: a block does not match its checksum");
}

static bool read_block_by_id(Store *store, uint64_t id, StoreBlock *block) {
    for (uint64_t at = ID; at + ID + OFFSET <= store->index.size; at += ID + OFFSET)
        if (big_endian(store->index.data + at, ID) == id)
            return read_block(store, big_endian(store->index.data + at + ID, OFFSET), block);
    return fail(store, "the file is damaged: its index lacks a block that is needed");
}

static bool read_index(Store *store) {
    uint8_t header[FILE_HEADER];
    if (!read_at(store->file, header, sizeof header, 0) || memcmp(header, JEPSEN_MAGIC, MAGIC_SIZE) != 0)
        return fail(store, "the file does not start as test.jepsen does, with JEPSEN; for text, give "
                           "--format edn, json or log");
    if (big_endian(header + MAGIC_SIZE, ID) > NEWEST_VERSION)
        return fail(store, "the file's version is newer than 1, the last that this release reads");
    uint64_t offset = big_endian(header + MAGIC_SIZE + ID, OFFSET);
    if (!offset)
        return fail(store, "the file has no index yet, so it holds no history");
    if (!read_block(store, offset, &store->index))
        return false;
    store->has_unsealed_chunk = offset + BLOCK_HEADER + store->index.size < store->size;
    return (store->index.type == BLOCK_INDEX && store->index.size >= ID) ||
           fail(store, "the file is damaged: its index is some other block");
}

/* A block refers to no other block's values, so the table is cleared for each. */
static void start_fressian(Store *store, const StoreBlock *block, uint64_t skipped) {
    values_clear(store->fressian.values);
    fressian_start(&store->fressian, block->data + MIN(skipped, block->size), block->data + block->size);
}

static bool read_value(Store *store, Value *value) {
    *value = fressian_read(&store->fressian);
    return *value != VALUE_ABSENT || fail(store, store->fressian.problem);
}

/* ---- The test's map ---- */

static bool is_named(const Values *values, Value value, ValueKind kind, const char *name) {
    return value_kind(values, value) == kind && strcmp(value_text(values, value, NULL), name) == 0;
}

static Value history_in(const Values *values, Value test) {
    for (size_t i = 0; value_kind(values, test) == KIND_MAP && i < value_count(values, test); i += 2)
        if (is_named(values, value_item(values, test, i), KIND_KEYWORD, "history"))
            return value_item(values, test, i + 1);
    return VALUE_NIL;
}

static bool find_history(Store *store, uint64_t *history_id) {
    const Values *values = store->fressian.values;
    Value history = VALUE_NIL;
    for (uint64_t id = big_endian(store->index.data, ID); id && history == VALUE_NIL && !store->problem;) {
        StoreBlock block = {0};
        Value test;
        if (read_block_by_id(store, id, &block)) {
            bool is_partial = block.type == BLOCK_PARTIAL_MAP && block.size >= ID;
            id = is_partial ? big_endian(block.data, ID) : 0;
            start_fressian(store, &block, is_partial ? ID : 0);
            history = read_value(store, &test) ? history_in(values, test) : VALUE_NIL;
        }
        free(block.data);
    }
    if (history == VALUE_NIL)
        return fail(store, "the test's history is nil: none of it had been saved");
    if (value_kind(values, history) != KIND_TAGGED ||
        !is_named(values, value_item(values, history, 0), KIND_ATOM, "block-ref") ||
        value_tag(value_item(values, history, 1)) != TAG_NATURAL)
        return fail(store, "the test's :history is not a reference to a block");
    *history_id = value_item(values, history, 1) & PAYLOAD_MASK;
    return true;
}

/* ---- The history ---- */

/* The op's fields, as values of the table `values`. */
static bool fields_of(Store *store, Value op, Values *values, Fields *fields) {
    const Values *from = store->fressian.values;
    *fields = no_fields();
    for (size_t i = 0; value_kind(from, op) == KIND_MAP && i < value_count(from, op); i += 2) {
        Value key = value_item(from, op, i);
        size_t length = 0;
        const char *name = value_kind(from, key) == KIND_KEYWORD ? value_text(from, key, &length) : "";
        Field field = field_named(name, length);
        if (field < FIELD_HISTORY &&
            (fields->of[field] = value_import(values, from, value_item(from, op, i + 1))) == VALUE_ABSENT)
            return fail(store, "out of memory");
    }
    return true;
}

/* Jepsen gives an op that has no time the time -1. */
static Timestamp time_of(const Values *values, Value op) {
    for (size_t i = 0; value_kind(values, op) == KIND_MAP && i < value_count(values, op); i += 2) {
        Value time = value_item(values, op, i + 1);
        if (is_named(values, value_item(values, op, i), KIND_KEYWORD, "time") &&
            value_kind(values, time) == KIND_INTEGER && value_as_integer(values, time) >= 0)
            return (Timestamp){value_as_integer(values, time), 0};
    }
    return NO_TIMESTAMP;
}

static bool add_op(Store *store, Value op) {
    Pairing *pairing = store->pairing;
    Values *values = pairing ? pairing->batch->values : store->fressian.values;
    if (value_kind(store->fressian.values, op) == KIND_TAGGED)
        op = value_item(store->fressian.values, op, 1);
    Fields fields;
    RecordedEvent event;
    if (!fields_of(store, op, values, &fields))
        return false;
    const char *problem = fields_to_event(values, &fields, &event);
    if (!pairing) {
        store->record_count++;
        store->counted_events += event_is_counted(&event);
        return !problem && !*store->stop;
    }
    if (problem || (problem = event_imply_f(values, &event)))
        pairing_fail(pairing, 0, "%s (event %" PRIu64 ")", problem, store->record_count);
    pairing_add(pairing, &event, 1, 0);
    if (pairing->keeps_times)
        pairing_add_times(pairing, (Timestamp[]){time_of(store->fressian.values, op)}, 1);
    store->record_count++;
    bool is_keyed = event.type != EVENT_NEMESIS && fressian_has_tuple(&store->fressian, op);
    store->invocations += event.type == EVENT_INVOKE;
    store->keyed_events += is_keyed;
    store->keyed_invocations += event.type == EVENT_INVOKE && is_keyed;
    return pairing_fits(pairing, 0) && !*store->stop;
}

static bool read_stream(Store *store, const StoreBlock *block) {
    start_fressian(store, block, 0);
    for (Value op; store->fressian.at < store->fressian.end;)
        if (!read_value(store, &op) || !add_op(store, op))
            return false;
    return true;
}

static bool read_list(Store *store, const StoreBlock *block) {
    const Values *values = store->fressian.values;
    Value list;
    start_fressian(store, block, 0);
    if (!read_value(store, &list))
        return false;
    if (value_kind(values, list) != KIND_VECTOR)
        return fail(store, list == VALUE_NIL ? "the test's history is nil: none of it had been saved"
                                             : "the test's history is not a vector");
    for (size_t i = 0; i < value_count(values, list); i++)
        if (!add_op(store, value_item(values, list, i)))
            return false;
    return true;
}

static bool read_ops(Store *store, uint64_t id, unsigned depth);

static bool read_chunks(Store *store, const StoreBlock *block, unsigned depth) {
    static const char miscounted[] = "the file is damaged: its chunks do not add up to its history";
    uint64_t first = store->record_count;
    if (block->size < OFFSET || (block->size - OFFSET) % (OFFSET + ID) || depth == DEEPEST_VECTOR)
        return fail(store, miscounted);
    for (uint64_t at = OFFSET; at < block->size; at += OFFSET + ID) {
        if (big_endian(block->data + at, OFFSET) != store->record_count - first)
            return fail(store, miscounted);
        if (!read_ops(store, big_endian(block->data + at + OFFSET, ID), depth + 1))
            return false;
    }
    return big_endian(block->data, OFFSET) == store->record_count - first || fail(store, miscounted);
}

static bool read_ops(Store *store, uint64_t id, unsigned depth) {
    StoreBlock block = {0};
    bool is_read =
        read_block_by_id(store, id, &block) &&
        (block.type == BLOCK_STREAM   ? read_stream(store, &block)
         : block.type == BLOCK_VALUE  ? read_list(store, &block)
         : block.type == BLOCK_VECTOR ? read_chunks(store, &block, depth)
                                      : fail(store, "the file is damaged: its history is not a vector"));
    free(block.data);
    return is_read;
}

static bool open_store(Store *store, uint64_t *history_id) {
    if (!(store->fressian.values = values_new()))
        return fail(store, "out of memory");
    return read_index(store) && find_history(store, history_id);
}

static void close_store(Store *store) {
    free(store->index.data);
    values_free(store->fressian.values);
    fressian_free(&store->fressian);
}

static bool read_document(Reader *reader, const InputChunk *chunk, Batch *batch) {
    const Document *document = chunk->document;
    Pairing *pairing = &reader->pending.pairing;
    pairing->memory = reader->options->memory;
    pairing_begin(pairing, batch, arena_copy(&batch->arena, document->path, strlen(document->path)));
    pairing->history.warnings[WARNING_HIDDEN_FILES] = document->reassembly.hidden_files;
    Store store = {.file = document->file,
                   .size = document->size,
                   .memory = pairing->memory,
                   .stop = reader->stop,
                   .fressian.keeps_times = pairing->keeps_times,
                   .pairing = pairing};
    uint64_t id;
    if (open_store(&store, &id))
        read_ops(&store, id, 0);
    if (store.problem == too_large)
        pairing_fits(pairing, store.memory);
    else if (store.problem)
        pairing_fail(pairing, 0, "%s", store.problem);
    pairing->history.warnings[WARNING_UNSEALED_CHUNK] = store.has_unsealed_chunk;
    pairing->history.values_are_keyed = store.invocations && store.keyed_invocations == store.invocations;
    pairing->history.values_are_plain = store.invocations && !store.keyed_events;
    close_store(&store);
    return !*reader->stop && pairing_end(pairing);
}

/* Until its first chunk is sealed, the history is a block that holds one byte, for nil. */
bool store_has_history(int file, uint64_t size) {
    Store store = {.file = file, .size = size};
    StoreBlock block = {0};
    uint64_t id;
    bool found = open_store(&store, &id) && read_block_by_id(&store, id, &block) && block.size > 1;
    free(block.data);
    close_store(&store);
    return found;
}

bool store_count_events(int file, uint64_t size, uint64_t memory, const atomic_bool *stop, uint64_t *count) {
    Store store = {.file = file, .size = size, .memory = memory, .stop = stop};
    uint64_t id;
    bool is_whole = open_store(&store, &id) && read_ops(&store, id, 0);
    *count = store.counted_events;
    close_store(&store);
    return is_whole;
}

/* A text can start with the word too, but not with the NUL that starts the version. */
static FormatMatch match(const char *at, const char *end) {
    bool has_magic = end - at > MAGIC_SIZE && memcmp(at, JEPSEN_MAGIC, MAGIC_SIZE + 1) == 0;
    return has_magic ? MATCH_LIKELY : MATCH_NO;
}

const Format jepsen_format = {
    .suffixes = {".jepsen"},
    .file_weight = 16,
    .match = match,
    .binary = &(const BinaryReader){.read = read_document},
};
