/* Chunks of one text are parsed in parallel, speculatively. Each assumes that it starts between two
 * records, and that the text's layout is what earlier chunks found. Once the chunk before it has been
 * reassembled, both are known. If either was wrong, the chunk is parsed again, after whatever the earlier
 * one left unfinished. */
#include "input/reader.h"

#include <assert.h>

enum { WINDOW_SIZE = 1 << 17, LEAST_RECORD_LIMIT = 1 << 20 }; /* a window stays in the processor's cache */

static bool fill_window(Reader *reader, const InputChunk *chunk, uint64_t offset, size_t size) {
    ByteBuffer *window = &reader->window;
    char *to = window->items + window->count;
    assert(window->count + size + TEXT_PADDING <= window->capacity);
    if (chunk->document->file >= 0 && !read_at(chunk->document->file, to, size, offset))
        return false;
    assert(chunk->document->file >= 0 || offset + size <= reader->buffer.count);
    if (chunk->document->file < 0 && size)
        memcpy(to, reader->buffer.items + offset, size);
    window->count += size;
    memset(window->items + window->count, 0, TEXT_PADDING);
    return true;
}

/* Parses the leftover and then the chunk, a window at a time. The start of a record that it could not
 * finish stays in the window. False without memory, and on `*stop`. */
static bool scan(Reader *reader, const InputChunk *chunk, TextLayout layout, const char *leftover,
                 size_t length) {
    const Document *document = chunk->document;
    Records *records = &reader->records;
    ByteBuffer *window = &reader->window;
    records_restart(records, layout);
    if (!ARRAY_RESIZE(*window, length))
        return false;
    if (length)
        memcpy(window->items, leftover, length);
    uint64_t offset = chunk->begin;
    do {
        size_t size = (size_t)MIN(chunk->end - offset, (uint64_t)MAX(window->count, (size_t)WINDOW_SIZE));
        if (!ARRAY_RESERVE(*window, window->count + size + TEXT_PADDING) || *reader->stop)
            return false;
        if (!fill_window(reader, chunk, offset, size)) {
            records_add_damage(records, VALUE_ABSENT, "cannot read the rest of the file");
            records->layout = LAYOUT_ABANDONED;
            break;
        }
        offset += size;
        bool is_final = chunk->is_last && offset == chunk->end && !*document->problem;
        const char *end = window->items + window->count;
        const char *rest = records_scan(records, document->format->text, window->items, end, is_final);
        window->count = (size_t)(end - rest);
        memmove(window->items, rest, window->count);
    } while (offset < chunk->end && !records->out_of_memory);
    return !records->out_of_memory;
}

void records_configure(Records *records, const Options *options) {
    records->longest_record =
        (size_t)MIN(MAX(options->memory / 4, (uint64_t)LEAST_RECORD_LIMIT), (uint64_t)LONGEST_RECORD);
    records->field_map = field_map_make(options->fields);
    records->merges = options->merge;
    records->keeps_times = options->keep_times;
}

static void attach(Reader *reader, Batch *batch) {
    Records *records = &reader->records;
    if (reader->is_attached)
        return;
    reader->is_attached = true;
    records_attach(records, batch);
    records_configure(records, reader->options);
}

static bool copy_text(Text *to, const Text *from) {
    text_clear(to);
    if (from->length)
        text_append(to, from->bytes, from->length);
    return !to->failed;
}

/* Parses a chunk as what follows those before it, unless it has been parsed on the `assumed` layout and that
 * was right. Then keeps what the next chunk needs. */
static bool scan_in_order(Reader *reader, const InputChunk *chunk, TextLayout assumed) {
    Reassembly *reassembly = &chunk->document->reassembly;
    Text *header = &reader->records.header;
    bool was_right =
        assumed != LAYOUT_UNKNOWN && assumed == reassembly->layout && !reassembly->leftover.count;
    if (!was_right &&
        !(copy_text(header, &reassembly->header) &&
          scan(reader, chunk, reassembly->layout, reassembly->leftover.items, reassembly->leftover.count) &&
          copy_text(&reassembly->header, header)))
        return false;
    if (!ARRAY_RESIZE(reassembly->leftover, reader->window.count))
        return false;
    if (reassembly->leftover.count)
        memcpy(reassembly->leftover.items, reader->window.items, reassembly->leftover.count);
    return true;
}

static const char *failure_after(const InputChunk *chunk) {
    return chunk->is_last && *chunk->document->problem ? chunk->document->problem : NULL;
}

static void configure_pairing(Pairing *pairing, const Options *options) {
    pairing->ignores_keys = ignores_key_fields(options);
    pairing->keeps_times = options->keep_times;
}

static bool start_text(Reader *reader, const InputChunk *chunk, Batch *batch, TicketLock *order,
                       uint64_t ticket) {
    Document *document = chunk->document;
    Reassembly *reassembly = &document->reassembly;
    attach(reader, batch);
    TextLayout assumed = LAYOUT_UNKNOWN;
    if (order && !chunk->is_first) {
        assumed = document->format->text->has_header ? LAYOUT_UNKNOWN : document->layout;
        if (assumed != LAYOUT_UNKNOWN && !scan(reader, chunk, assumed, NULL, 0))
            return false;
        if (!ticket_lock_acquire(order, ticket))
            return false;
    }
    configure_pairing(&reassembly->pairing, reader->options);
    if (!scan_in_order(reader, chunk, assumed) ||
        !reassembly_add(reassembly, &reader->records, chunk->is_last, failure_after(chunk), &reader->pending))
        return false;
    document->layout = reassembly->layout;
    document->is_over = reassembly_is_over(reassembly);
    return true;
}

bool reader_scan_next(Reader *reader, const InputChunk *chunk, Batch *batch, uint64_t *line) {
    attach(reader, batch);
    if (!scan_in_order(reader, chunk, LAYOUT_UNKNOWN))
        return false;
    *line = reassembly_advance(&chunk->document->reassembly, &reader->records, chunk->is_last,
                               failure_after(chunk));
    return !reader->records.out_of_memory;
}

static bool add_problem(const Document *document, Batch *batch) {
    Pairing pairing = {0};
    pairing_begin(&pairing, batch, arena_copy(&batch->arena, document->path, strlen(document->path)));
    pairing_fail(&pairing, 0, "%s", document->problem);
    return pairing_end(&pairing);
}

bool reader_start(Reader *reader, const InputChunk *chunk, Batch *batch, TicketLock *order, uint64_t ticket) {
    const Document *document = chunk->document;
    reader->pending.ranges.count = 0;
    configure_pairing(&reader->pending.pairing, reader->options);
    if (!document->format)
        return add_problem(document, batch);
    if (document->format->text)
        return start_text(reader, chunk, batch, order, ticket);
    assert(document->file >= 0);
    return document->format->binary->read(reader, chunk, batch);
}

bool reader_finish(Reader *reader, const InputChunk *chunk) {
    return pending_histories_pair(&reader->pending, &chunk->document->reassembly, &reader->records);
}

void reader_free(Reader *reader) {
    ARRAY_FREE(reader->buffer);
    ARRAY_FREE(reader->window);
    records_free(&reader->records);
    pending_histories_free(&reader->pending);
    unpacker_free(&reader->unpacker);
}
