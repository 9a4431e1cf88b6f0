/* One file that was found, as chunks: those of the file itself, or of each member if it is an archive. Taking
 * a chunk is the part of reading that one thread must do at a time, so it does as little as it can. */
#ifndef INPUT_CHUNKER_H
#define INPUT_CHUNKER_H

#include "base/options.h"
#include "input/document.h"
#include "input/files/members.h"
#include "input/files/walk.h"

/* Sizes are reckoned in bytes of EDN. */
enum {
    TEXT_PER_OPERATION = 180,
    TEXT_PER_PACKED_OPERATION = TEXT_PER_OPERATION / 4,
    LEAST_FILE_COST = 1 << 10
};

typedef ARRAY(char) ByteBuffer;

/* Zeroed, apart from the first four fields. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;
    FoundFile found; /* owned */
    bool keeps_packed;

    bool has_begun, out_of_memory;
    int file;
    ByteStream *raw, *decompressed, *shard;
    Members *members;
    uint64_t member_count;

    Document *document; /* that has chunks left; or NULL */
    ByteStream *text;   /* where they come from, if not from its file */
    uint64_t first, next, end;
} Chunker;

/* Takes a chunk worth about `*budget`, and reduces that by its cost. Its bytes may be added to the buffer.
 * False after the last, and without memory. */
bool chunker_next(Chunker *chunker, size_t *budget, ByteBuffer *buffer, InputChunk *chunk);
double chunker_progress(const Chunker *chunker);
void chunker_free(Chunker *chunker);

/* Whether this share has any part in the file. */
bool shard_needs_file(const Options *options, const FoundFile *found);

#endif
