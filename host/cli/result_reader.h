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

/* Passes each result to the handler. With `unterminated_is_torn`, which is for a file that will be
 * appended to, the last line counts only if it has its newline. While the handler runs, `extent` covers
 * the lines before its own. */
bool read_results(const char *path, bool unterminated_is_torn, ResultHandler handler, void *context,
                  ResultExtent *extent);

/* A hash of a history's name and a number. It is of the name as JSON has it, which is the same whether it
 * comes from the input or from a result file. */
uint64_t name_digest(uint64_t number, const char *history);

#endif
