/* One thread's means of turning pieces into histories. */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "input/feed.h"
#include "input/turns.h"

/* Zeroed, apart from the first two fields. Its memory is reused. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;

    Buffer buffer; /* the bytes of pieces that are not in a file */
    Buffer window;
    bool is_attached;
    Records records;
    Plan plan;
    Unpacker unpacker;
} Reader;

/* To be called when the batch has been cleared. */
static inline void reader_begin(Reader *reader) { reader->is_attached = false; }

/* Does the part of reading a piece that settles how many histories it adds: those now in the batch, and those
 * in the plan. If the piece continues a text, this waits for the ticket's turn; `turns` is NULL if no other
 * thread has a part in the text. False without memory, and on `*stop`. */
bool reader_start(Reader *reader, const Piece *piece, Batch *batch, Turns *turns, uint64_t ticket);

/* Does the rest. */
bool reader_finish(Reader *reader, const Piece *piece);
void reader_free(Reader *reader);

#endif
