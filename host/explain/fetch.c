#include "explain/fetch.h"

#include "base/container.h"
#include "base/status.h"
#include "history/transfer.h"

#include <string.h>

enum { OPERATIONS_AT_ONCE = 1 << 16 };

typedef struct {
    const char *path;  /* as it was given */
    const char *inner; /* what follows the container in it, or NULL if it is all a path */
    Batch *batch;
    bool done;
} HistoryQuery;

static linsweep_status consider(HistoryQuery *query, Batch *read, const History *history,
                                linsweep_error *error) {
    if (query->inner && strcmp(history->name, query->path) != 0 && strcmp(history->name, query->inner) != 0)
        return LINSWEEP_OK;
    if (query->batch->histories.count) {
        const char *first = query->batch->histories.items[0].name;
        bool packed = strncmp(first, query->path, strlen(query->path)) != 0;
        return FAIL(error, LINSWEEP_BAD_USAGE, "%s holds more than one history; name one, such as %s%s%s",
                    query->path, packed ? query->path : "", packed ? "#" : "", first);
    }
    query->done = query->inner != NULL;
    if (read->histories.count == 1) { /* it may be huge, so it is not copied */
        Batch empty = *query->batch;
        *query->batch = *read;
        query->batch->sequence = query->batch->first_ordinal = 0;
        *read = empty;
        return LINSWEEP_OK;
    }
    return transfer_history(query->batch, read->values, history) ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
}

static linsweep_status search_source(HistoryQuery *query, Source *source, linsweep_error *error) {
    Batch read = {0};
    linsweep_status status = LINSWEEP_OK;
    while (status == LINSWEEP_OK && !query->done && source_next(source, OPERATIONS_AT_ONCE, &read))
        for (size_t i = 0; status == LINSWEEP_OK && !query->done && i < read.histories.count; i++)
            status = consider(query, &read, &read.histories.items[i], error);
    batch_free(&read);
    linsweep_status closed = source_close(source, status == LINSWEEP_OK ? error : NULL);
    return status == LINSWEEP_OK ? closed : status;
}

linsweep_status fetch_history(const Options *options, const char *const *paths, size_t count,
                              const atomic_bool *stop, Batch *batch, linsweep_error *error) {
    if (!count || (count > 1 && !options->merge))
        return FAIL(error, LINSWEEP_BAD_USAGE, "explaining takes one path, or several with --merge");
    const char *path = paths[0];
    char *container = strdup(path);
    if (!container || !batch_clear(batch)) {
        free(container);
        return FAIL_NO_MEMORY(error);
    }
    size_t length = options->merge ? strlen(path) : container_length(container);
    container[length] = '\0';
    HistoryQuery query = {.path = path, .inner = path[length] ? path + length + 1 : NULL, .batch = batch};
    Options reading = *options;
    reading.shard = 0;
    reading.shard_count = 1;
    reading.keep_times = true;
    Source *source;
    linsweep_status status = source_open(&reading, options->merge ? paths : (const char *const *)&container,
                                         count, stop, &source, error);
    if (status == LINSWEEP_OK)
        status = search_source(&query, source, error);
    if (status == LINSWEEP_OK && atomic_load(stop))
        status = FAIL(error, LINSWEEP_CANCELLED, "cancelled");
    else if (status == LINSWEEP_OK && !batch->histories.count)
        status = FAIL(error, LINSWEEP_BAD_INPUT, "%s holds no history%s%s", container,
                      query.inner ? " named " : "", query.inner ? query.inner : "");
    batch_seal(batch);
    free(container);
    return status;
}
