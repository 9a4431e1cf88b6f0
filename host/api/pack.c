/* linsweep_pack: reads histories from paths, and writes them as one pack. */
#include "base/status.h"
#include "input/pack/writer.h"
#include "input/source.h"

enum { BATCH_OPERATIONS = 1 << 16 };

typedef struct {
    Source *source;
    atomic_bool stop;
} PackInput;

static bool next_from_source(void *context, Batch *batch) {
    PackInput *input = context;
    if (source_next(input->source, BATCH_OPERATIONS, batch))
        return true;
    if (source_has_failed(input->source))
        input->stop = true;
    return false;
}

static linsweep_status close_source(void *context, linsweep_error *error) {
    return source_close(((PackInput *)context)->source, error);
}

linsweep_status linsweep_pack(const linsweep_options *options, const char *const *paths, size_t count,
                              const char *output, const linsweep_listener *listener, linsweep_error *error) {
    if (!count)
        return FAIL(error, LINSWEEP_BAD_INPUT, "there is no history to pack");
    PackInput input = {0};
    linsweep_status status = source_open(options, paths, count, &input.stop, &input.source, error);
    BatchProducer producer = {.context = &input,
                              .next = next_from_source,
                              .finish = close_source,
                              .stop = &input.stop,
                              .jobs = options->jobs,
                              .listener = listener};
    return status ? status : write_batches(&producer, output, error);
}
