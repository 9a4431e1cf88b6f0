/* Results read back from their JSON Lines. */
#ifndef CLI_RESULT_READER_H
#define CLI_RESULT_READER_H

#include "linsweep.h"

typedef bool (*ResultHandler)(void *context, const linsweep_result *result);

typedef struct {
    uint64_t results;
    uint64_t whole_bytes; /* up to the end of the last whole line */
    bool torn;            /* part of a line follows that */
} ResultExtent;

/* `unterminated_is_torn` is for a file that will be added to: its last line counts only with its newline.
 * While the handler runs, `extent` covers the lines before. */
bool read_results(const char *path, bool unterminated_is_torn, ResultHandler handler, void *context,
                  ResultExtent *extent);

#endif
