/* What an existing file holds, as far as is needed to decide whether an output may replace it. */
#ifndef CLI_FILE_KIND_H
#define CLI_FILE_KIND_H

#include <stdbool.h>

typedef enum {
    FILE_OTHER, /* or it is absent, or not a regular file */
    FILE_RESULTS,
    FILE_ONE_RESULT, /* or none, as explain writes them */
    FILE_RUN_RECORD,
    FILE_HISTORY,
    /* Histories that linsweep itself writes. */
    FILE_PACK,
    FILE_MINIMAL
} FileKind;

/* When in doubt it says FILE_HISTORY, since a history that is damaged, or that needs options to be read, is
 * still worth keeping. */
FileKind file_kind(const char *path);
bool is_result_file(const char *path); /* quick for most that are not */

const char *file_kind_words(FileKind kind); /* to follow "which" */

#endif
