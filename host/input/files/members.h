/* The members of a tar or zip file that are input, in the archive's order, with each run once. */
#ifndef INPUT_FILES_MEMBERS_H
#define INPUT_FILES_MEMBERS_H

#include "input/files/stream.h"

typedef struct Members Members;

/* Valid until the next one. */
typedef struct {
    const char *path; /* within the archive */
    uint64_t size;
    uint32_t hidden_files;
    ByteStream *stream;
} ArchiveMember;

/* Takes a file that can be read at any offset, and closes it in the end, or now if it returns NULL for want
 * of memory. */
Members *members_open(int file, uint64_t size, const atomic_bool *stop);

/* False after the last. Then members_problem says if the archive ended early, or is NULL. */
bool members_next(Members *members, ArchiveMember *member);
const char *members_problem(const Members *members);
double members_progress(const Members *members);
void members_free(Members *members);

#endif
