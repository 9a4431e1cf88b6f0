/* A piece of text is parsed before its turn, on the assumption that it starts between two records, in the
 * layout that earlier pieces had. In its turn the truth is known. If it differs, the piece is parsed again.
 */
#include "input/reader.h"

#include "input/jepsen/store.h"

enum { WINDOW_SIZE = 1 << 17, LEAST_RECORD_LIMIT = 1 << 20 }; /* a window stays in the processor's cache */

static bool fill_window(Reader *reader, const Piece *piece, uint64_t offset, size_t size) {
    Buffer *window = &reader->window;
    char *to = window->items + window->count;
    if (piece->document->file >= 0 && !read_at(piece->document->file, to, size, offset))
        return false;
    if (piece->document->file < 0 && size)
        memcpy(to, reader->buffer.items + offset, size);
    window->count += size;
    memset(window->items + window->count, 0, TEXT_PADDING);
    return true;
}

/* Leaves in the window what it could not finish. */
static bool scan(Reader *reader, const Piece *piece, Layout layout, const char *leftover, size_t length) {
    const Document *document = piece->document;
    Records *records = &reader->records;
    Buffer *window = &reader->window;
    records_restart(records, layout);
    if (!ARRAY_RESIZE(*window, length))
        return false;
    if (length)
        memcpy(window->items, leftover, length);
    uint64_t offset = piece->begin;
    do {
        size_t size = (size_t)MIN(piece->end - offset, (uint64_t)MAX(window->count, (size_t)WINDOW_SIZE));
        if (!ARRAY_RESERVE(*window, window->count + size + TEXT_PADDING) || *reader->stop)
            return false;
        if (!fill_window(reader, piece, offset, size)) {
            records_add_damage(records, VALUE_ABSENT, "cannot read the rest of the file");
            records->layout = LAYOUT_ABANDONED;
            break;
        }
        offset += size;
        bool is_final = piece->is_last && offset == piece->end && !*document->problem;
        const char *end = window->items + window->count;
        const char *rest = records_scan(records, document->format, window->items, end, is_final);
        window->count = (size_t)(end - rest);
        memmove(window->items, rest, window->count);
    } while (offset < piece->end && !records->out_of_memory);
    return !records->out_of_memory;
}

static bool start_text(Reader *reader, const Piece *piece, Batch *batch, Turns *turns, uint64_t ticket) {
    Document *document = piece->document;
    Seam *seam = &document->seam;
    Records *records = &reader->records;
    if (!reader->is_attached)
        records_attach(records, batch);
    reader->is_attached = true;
    records->longest_record =
        (size_t)MIN(MAX(reader->options->memory / 4, (uint64_t)LEAST_RECORD_LIMIT), (uint64_t)LONGEST_RECORD);
    Layout assumed = LAYOUT_UNKNOWN;
    if (turns && !piece->is_first) {
        assumed = document->layout;
        if (assumed != LAYOUT_UNKNOWN && !scan(reader, piece, assumed, NULL, 0))
            return false;
        if (!turns_await(turns, ticket))
            return false;
    }
    bool was_right = assumed != LAYOUT_UNKNOWN && assumed == seam->layout && !seam->leftover.count;
    if (!was_right && !scan(reader, piece, seam->layout, seam->leftover.items, seam->leftover.count))
        return false;
    if (!ARRAY_RESIZE(seam->leftover, reader->window.count))
        return false;
    if (seam->leftover.count)
        memcpy(seam->leftover.items, reader->window.items, seam->leftover.count);
    const char *failure = piece->is_last && *document->problem ? document->problem : NULL;
    if (!seam_join(seam, records, piece->is_last, failure, &reader->plan))
        return false;
    document->layout = seam->layout;
    document->is_settled = seam_is_settled(seam);
    return true;
}

static bool add_problem(const Document *document, Batch *batch) {
    Pairing pairing = {0};
    pairing_begin(&pairing, batch, arena_copy(&batch->arena, document->path, strlen(document->path)));
    pairing_fail(&pairing, 0, "%s", document->problem);
    return pairing_end(&pairing);
}

static bool read_jepsen(Reader *reader, const Document *document, Batch *batch) {
    Pairing *pairing = &reader->plan.pairing;
    pairing->memory = reader->options->memory;
    pairing_begin(pairing, batch, arena_copy(&batch->arena, document->path, strlen(document->path)));
    pairing->history.warnings[WARNING_HIDDEN_FILES] = document->seam.hidden_files;
    return jepsen_read(document->file, document->size, reader->stop, pairing) && pairing_end(pairing);
}

bool reader_start(Reader *reader, const Piece *piece, Batch *batch, Turns *turns, uint64_t ticket) {
    const Document *document = piece->document;
    reader->plan.groups.count = 0;
    switch (document->kind) {
    case DOCUMENT_TEXT:
        return start_text(reader, piece, batch, turns, ticket);
    case DOCUMENT_JEPSEN:
        return read_jepsen(reader, document, batch);
    case DOCUMENT_PACK:
        reader->unpacker.memory = reader->options->memory;
        return pack_read(&document->pack, document->path, piece->begin, piece->end, &reader->unpacker, batch);
    default:
        return add_problem(document, batch);
    }
}

bool reader_finish(Reader *reader, const Piece *piece) {
    return plan_carry_out(&reader->plan, &piece->document->seam, &reader->records);
}

void reader_free(Reader *reader) {
    ARRAY_FREE(reader->buffer);
    ARRAY_FREE(reader->window);
    records_free(&reader->records);
    plan_free(&reader->plan);
    unpacker_free(&reader->unpacker);
}
