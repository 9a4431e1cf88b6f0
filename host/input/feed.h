/* One file that was found, as pieces: those of the file itself, or of each member if it is an archive. Taking
 * a piece is the part of reading that one thread must do at a time, so it does as little as it can. */
#ifndef INPUT_FEED_H
#define INPUT_FEED_H

#include "input/document.h"
#include "input/files/members.h"
#include "input/files/walk.h"

/* Sizes are reckoned in bytes of EDN. */
enum {
    TEXT_PER_OPERATION = 180,
    TEXT_PER_PACKED_OPERATION = TEXT_PER_OPERATION / 4,
    LEAST_FILE_COST = 1 << 10
};

typedef ARRAY(char) Buffer;

/* Zeroed, apart from the first four fields. */
typedef struct {
    const Options *options;
    const atomic_bool *stop;
    Found found; /* owned */
    bool keeps_packed;

    bool has_begun, out_of_memory;
    int file;
    Stream *raw, *expanded, *share;
    Members *members;
    uint64_t member_count;

    Document *document; /* that has pieces left; or NULL */
    Stream *text;       /* where they come from, if not from its file */
    uint64_t first, next, end;
} Feed;

/* Takes a piece worth about `*budget`, and reduces that by its cost. Its bytes may be added to the buffer.
 * False after the last, and without memory. */
bool feed_next(Feed *feed, size_t *budget, Buffer *buffer, Piece *piece);
double feed_progress(const Feed *feed);
void feed_free(Feed *feed);

/* Whether this share has any part in the file. */
bool feed_is_needed(const Options *options, const Found *found);

#endif
