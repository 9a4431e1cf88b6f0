/* The bytes of a file as they are written, or of a pipe. */
#ifndef FOLLOW_TAIL_H
#define FOLLOW_TAIL_H

#include "linsweep.h"

enum { REMEMBERED_BYTES = 64 };

/* Start with tail_of. */
typedef struct {
    const char *path;
    int file;         /* -1 until it exists */
    bool is_endless;  /* a regular file other than standard input, whose end is only where its writer has got
                         to */
    uint64_t offset;  /* how much has been read */
    uint64_t stop_at; /* an offset; UINT64_MAX until tail_stop */
    char last[REMEMBERED_BYTES]; /* the bytes before the offset, to notice when they are written over */
    char problem[200];
} Tail;

typedef enum {
    TAIL_READ,
    TAIL_IDLE,    /* nothing has come for now */
    TAIL_ENDED,   /* nothing more can come */
    TAIL_STOPPED, /* all that there was at tail_stop has been read */
    TAIL_BROKEN,  /* see `problem` */
    TAIL_REFUSED  /* the same, for what is not a file */
} TailOutcome;

static inline Tail tail_of(const char *path) {
    return (Tail){.path = path, .file = -1, .stop_at = UINT64_MAX};
}

/* Reads up to `*size` bytes, and sets that to their number. It waits for them, and for the file to exist, for
 * at most so many seconds. */
TailOutcome tail_read(Tail *tail, char *bytes, size_t *size, double seconds);

/* From now on only what has been written already is read. */
void tail_stop(Tail *tail);
void tail_close(Tail *tail);

#endif
