/* Turns chunks into histories. Each thread has its own Reader. */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "input/chunker.h"
#include "input/pack/decode.h"
#include "input/ticket_lock.h"

/* The caller sets the first two fields, and zeroes the rest. Its memory is reused from chunk to chunk. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;

    ByteBuffer buffer; /* the bytes of chunks that are not in a file */
    ByteBuffer window; /* the part of a text that is being parsed */
    bool is_attached;  /* `records` has been attached to the current batch */
    Records records;
    PendingHistories pending;
    Unpacker unpacker;
} Reader;

/* How a binary format is read. Its document always has a file that can be read at any offset. */
typedef struct BinaryReader {
    /* Adds the chunk's histories to the batch; damage becomes a history with an error. False without memory,
     * and on `*reader->stop`. */
    bool (*read)(Reader *reader, const InputChunk *chunk, Batch *batch);

    /* These two are for a format that holds many histories, and are NULL if a file is one history and one
     * chunk. The first sets the document's `index` and returns how many histories there are, or else sets its
     * `problem` and returns 0. The second says where to end a chunk of about so many operations: after
     * history `first`, and no later than `end`. */
    uint64_t (*open_index)(Document *document);
    uint64_t (*chunk_end)(const Document *document, uint64_t first, uint64_t end, uint64_t operations);
} BinaryReader;

/* To be called when the batch has been cleared. */
static inline void reader_begin(Reader *reader) { reader->is_attached = false; }

/* Does as much of reading a chunk as determines how many histories it adds: those that are then in the
 * batch, and those in `pending`. If the chunk continues a text, this acquires `order` with the ticket, and
 * the caller releases it. `order` is NULL if no other thread reads this text. False without memory, and on
 * `*stop`. */
bool reader_start(Reader *reader, const InputChunk *chunk, Batch *batch, TicketLock *order, uint64_t ticket);

/* Adds the pending histories to the batch. It needs no lock. */
bool reader_finish(Reader *reader, const InputChunk *chunk);

/* Instead of those two, for a text that this thread reads alone: parses its next chunk into
 * `reader->records`, and gives the chunk's first line. */
bool reader_scan_next(Reader *reader, const InputChunk *chunk, Batch *batch, uint64_t *line);

/* Gives a parser the options that bear on it. */
void records_configure(Records *records, const Options *options);

/* Under these, a :key field is not the key. */
static inline bool ignores_key_fields(const Options *options) {
    return options->keys == KEYS_NONE || options->keys == KEYS_TUPLE;
}

void reader_free(Reader *reader);

#endif
