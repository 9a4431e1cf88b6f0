/* A Jepsen run records its history several times over, and one of those files is checked. In a run that
 * finished they are all whole, so the first that holds a history will do. In one that was killed any may stop
 * short, so each is read through, and the longest is taken. */
#ifndef INPUT_FILES_RUN_H
#define INPUT_FILES_RUN_H

#include "base/options.h"
#include "input/files/names.h"
#include "input/files/stream.h"

typedef struct {
    uint32_t id; /* the caller's */
    RunRank rank;
    bool is_refused;    /* see name_refusal */
    bool holds_history; /* false until the file is examined */
    bool is_damaged;    /* it could not be measured to its end */
    uint64_t length;    /* its clients' events; 0 until it is measured */
} RunFile;

/* What has been found in a folder. Zero it, and free `files`. */
typedef struct {
    ARRAY(RunFile) files;
    bool is_run; /* test.fressian alone does not make it one, since that would hide files that can be read */
    bool has_results, has_text; /* results.edn; history.edn or history.txt */
} RunFolder;

/* Adds the file if its name is that of a record of the history. False without memory. */
bool run_note_file(RunFolder *run, const char *path, uint32_t id);

/* Jepsen writes the history as text when the test is over, and the results after that. */
static inline bool run_needs_measuring(const RunFolder *run) {
    return run->is_run && !(run->has_results && run->has_text) && run->files.count > 1;
}

/* Both consume the stream, which may be compressed, or NULL if the file cannot be opened. The first only sets
 * `holds_history`, from as little of the file as it can. */
void run_examine_file(RunFile *file, ByteStream *stream, const char *path);
void run_measure_file(RunFile *file, ByteStream *stream, const char *path, const Options *options);

/* For qsort: the file to prefer comes first, if they are equally long. */
int run_compare_files(const void *a, const void *b);

/* The file to check. Adds to `*unchecked` the others that may be longer, for all that could be read. */
const RunFile *run_choose_file(const RunFolder *run, uint32_t *unchecked);

#endif
