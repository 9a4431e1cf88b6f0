/* Finds the files at some paths. Folders are walked in byte order of names, and a Jepsen run yields one
 * file. */
#ifndef INPUT_FILES_WALK_H
#define INPUT_FILES_WALK_H

#include "base/array.h"
#include "base/options.h"

#include <stdatomic.h>
#include <stdint.h>

#define UNKNOWN_SIZE UINT64_MAX

typedef struct {
    char *path;    /* the receiver frees it */
    uint64_t size; /* or UNKNOWN_SIZE */
    uint64_t ordinal;
    uint32_t hidden_files; /* for a run: how many other files in it may be other histories */
    bool is_alone;         /* it is the only path that was given */
    const char *problem;   /* a constant, if there is nothing to read */
    int error_number;      /* that goes with the problem, or 0 */
} FoundFile;

typedef struct {
    char *path;
    struct dirent **entries;
    int count, next;
} OpenFolder;

/* The caller sets the first five fields, and zeroes the rest. */
typedef struct {
    const char *const *paths;
    size_t path_count;
    const Options *options;
    const atomic_bool *stop;
    bool is_estimate; /* only the files' sizes are wanted, so none is read through to choose among them */

    bool ignores_links; /* this walk only looks beyond a link, for another walk */
    size_t next_path;
    uint64_t ordinal, ordinal_at_path;
    ARRAY(OpenFolder) folders;
    bool out_of_memory;
} Walk;

/* False at the end, on `*stop`, and without memory. */
bool walk_next(Walk *walk, FoundFile *found);
void walk_free(Walk *walk);

/* Opens a path without waiting, even for a named pipe. "-" is standard input, which close_input leaves
 * open. */
int open_input(const char *path);
void close_input(int file);

#endif
