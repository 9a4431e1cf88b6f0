/* Writes a page, a JUnit report or a minimal history, so that its file is whole or else absent. A stream,
 * such as a pipe or /dev/stdout, is only ever added to. */
#ifndef CLI_WHOLE_FILE_H
#define CLI_WHOLE_FILE_H

#include "base/output.h"

typedef struct {
    const char *path;
    Output output; /* write to its `file` */
    bool in_place; /* the old file could not be removed, as when a container has it mounted */
} WholeFile;

/* Close a file only if it opened. Unless `keep`, and unless all went well, nothing is left of it. */
bool whole_file_open(WholeFile *file, const char *path);
bool whole_file_close(WholeFile *file, bool keep);

bool whole_file_write(const char *path, const char *bytes, size_t length);

/* Removes a regular file, or failing that empties it. A link to it stays. */
void whole_file_remove(const char *path);

/* Whether the path is "-", a device, a pipe, or one of the process's descriptors. */
bool is_stream(const char *path);

#endif
