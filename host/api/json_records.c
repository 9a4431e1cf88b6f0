/* linsweep_add_json: the reader of files, given a text that is in memory. */
#include "api/options.h"
#include "history/builder.h"
#include "input/reader.h"

#include <string.h>

static bool read_json(Batch *batch, const Options *options, Document *document, const char *text,
                      size_t length) {
    static const atomic_bool never;
    Reader reader = {.options = options, .stop = &never};
    InputChunk chunk = {.document = document, .end = length, .is_first = true, .is_last = true};
    document->format = formats[FORMAT_JSON];
    document->reassembly.memory = options->memory;
    bool ok = ARRAY_RESIZE(reader.buffer, length);
    if (ok && length)
        memcpy(reader.buffer.items, text, length);
    ok = ok && reader_start(&reader, &chunk, batch, NULL, 0) && reader_finish(&reader, &chunk);
    reader_free(&reader);
    return ok;
}

linsweep_status linsweep_add_json(linsweep_batch *batch, const linsweep_options *options, const char *name,
                                  const char *text, size_t length) {
    builder_end_history(batch);
    if (batch->out_of_memory)
        return LINSWEEP_NO_MEMORY;
    Document *document = document_new(strdup(name));
    batch->out_of_memory = !document || !read_json(&batch->batch, options, document, text, length);
    document_release(document);
    return batch->out_of_memory ? LINSWEEP_NO_MEMORY : LINSWEEP_OK;
}
