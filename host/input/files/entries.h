/* Every entry of a tar, zip or 7z file, in order, and whether the archive is whole. */
#ifndef INPUT_FILES_ENTRIES_H
#define INPUT_FILES_ENTRIES_H

#include "input/files/stream.h"

typedef struct Entries Entries;

/* Valid until the next call of entries_next. */
typedef struct {
    const char *path;
    const char *link_target; /* of a symbolic link; else NULL */
    uint64_t size;
    uint32_t part; /* which of the tar files that were joined into this one, as by cat, it is in; from 0 */
} ArchiveEntry;

/* Whether a file that starts with these bytes is a zip or 7z file. */
bool entries_are_indexed(const char *bytes, size_t size);

/* Takes ownership of a file that can be read at any offset, even if it returns NULL for lack of memory. */
Entries *entries_open(int file, uint64_t size, const atomic_bool *stop);

/* Goes to the first entry, and forgets any problem but lack of memory: damage is met again, in its place. */
void entries_rewind(Entries *entries);

/* Moves to the next entry that is not a folder. False after the last, and after a problem. */
bool entries_next(Entries *entries, ArchiveEntry *entry);

/* The current entry's content, which `entries` owns. NULL without memory. */
ByteStream *entries_content(Entries *entries);

/* Ends the archive with a problem, unless it has one already, and returns false. */
bool entries_fail(Entries *entries, const char *reason);
const char *entries_problem(const Entries *entries); /* or NULL */
double entries_progress(const Entries *entries);
void entries_free(Entries *entries);

#endif
