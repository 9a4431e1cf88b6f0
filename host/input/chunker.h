/* Divides a file into chunks. If it is an archive, the chunks are those of each member in turn. Only one
 * thread at a time can take a chunk, so taking one does as little as it can, and parses nothing but what
 * --shard needs. */
#ifndef INPUT_CHUNKER_H
#define INPUT_CHUNKER_H

#include "base/options.h"
#include "input/document.h"
#include "input/files/members.h"
#include "input/files/walk.h"

/* Budgets and costs are in bytes of EDN, or the equivalent work. */
enum {
    TEXT_PER_OPERATION = 180,
    TEXT_PER_PACKED_OPERATION = TEXT_PER_OPERATION / 4,
    LEAST_FILE_COST = 1 << 10
};

typedef ARRAY(char) ByteBuffer;

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;
    FoundFile found;   /* owned */
    bool keeps_packed; /* see source_keep_packed */

    bool has_begun, out_of_memory;
    int file;
    ByteStream *raw, *decompressed, *shard; /* layers, each over the one before; the last two may be NULL */
    Members *members;                       /* if the file is an archive */
    uint64_t member_count;

    Document *document;        /* the one that has chunks left, or NULL */
    ByteStream *text;          /* the stream that they come from, or NULL if it is the document's file */
    uint64_t first, next, end; /* in the units of InputChunk */
} Chunker;

/* Takes a chunk worth about `*budget`, and reduces that by its cost. Its bytes may be added to the buffer.
 * False after the last, and without memory. */
bool chunker_next(Chunker *chunker, size_t *budget, ByteBuffer *buffer, InputChunk *chunk);
double chunker_progress(const Chunker *chunker);
void chunker_free(Chunker *chunker);

/* Whether this shard may have a part in the file. */
bool shard_needs_file(const Options *options, const FoundFile *found);

#endif
