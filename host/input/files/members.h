/* The members of an archive that are to be checked, in the archive's order. A Jepsen run yields one
 * member. */
#ifndef INPUT_FILES_MEMBERS_H
#define INPUT_FILES_MEMBERS_H

#include "base/options.h"
#include "input/files/stream.h"

typedef struct Members Members;

/* Valid until the next call of members_next. */
typedef struct {
    const char *path; /* within the archive */
    uint64_t size;
    uint32_t hidden_files;
    ByteStream *stream;
} ArchiveMember;

/* Takes ownership of a file that can be read at any offset, even if it returns NULL for lack of memory. */
Members *members_open(int file, uint64_t size, const Options *options, const atomic_bool *stop);

/* False after the last. Then members_problem says if the archive ended early, or is NULL. */
bool members_next(Members *members, ArchiveMember *member);
const char *members_problem(const Members *members);
double members_progress(const Members *members);
void members_free(Members *members);

#endif
