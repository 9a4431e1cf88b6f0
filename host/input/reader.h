/* One thread's means of turning chunks into histories. */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "input/chunker.h"
#include "input/ticket_lock.h"

/* Zeroed, apart from the first two fields. Its memory is reused. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;

    ByteBuffer buffer; /* the bytes of chunks that are not in a file */
    ByteBuffer window;
    bool is_attached;
    Records records;
    PendingHistories pending;
    Unpacker unpacker;
} Reader;

/* To be called when the batch has been cleared. */
static inline void reader_begin(Reader *reader) { reader->is_attached = false; }

/* Does the part of reading a chunk that settles how many histories it adds: those now in the batch, and those
 * in the plan. If the chunk continues a text, this waits for the ticket's turn; `turns` is NULL if no other
 * thread has a part in the text. False without memory, and on `*stop`. */
bool reader_start(Reader *reader, const InputChunk *chunk, Batch *batch, TicketLock *order, uint64_t ticket);

/* Does the rest. */
bool reader_finish(Reader *reader, const InputChunk *chunk);
void reader_free(Reader *reader);

#endif
