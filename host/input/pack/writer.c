#include "input/pack/writer.h"

#include "base/output.h"
#include "base/status.h"
#include "input/pack/column.h"
#include "input/pack/encode.h"
#include "input/ticket_lock.h"

#include <time.h>
#include <xxhash.h>

enum { TICK_NANOSECONDS = 100000000, SECOND = 1000000000 };

typedef struct {
    const BatchProducer *producer;
    TicketLock order;
    Output output;
    Text index;

    pthread_mutex_t lock; /* guards the listener, and the two fields below */
    linsweep_stats stats;
    linsweep_status status;
} BatchWriter;

static void halt(BatchWriter *writer, linsweep_status status) {
    writer->status = writer->status ? writer->status : status;
    *writer->producer->stop = true;
}

static void notify_of_error(BatchWriter *writer, const History *history) {
    const linsweep_listener *listener = writer->producer->listener;
    linsweep_result result = {.history = history->name,
                              .verdict = LINSWEEP_ERROR,
                              .error_message = history->error,
                              .error_line = history->error_line ? (int64_t)history->error_line : -1};
    if (listener && listener->result && !writer->status && !listener->result(listener->context, &result))
        halt(writer, LINSWEEP_CANCELLED);
}

/* Tells the listener of progress, and of the errors in a batch, which may be NULL. A failing status stops
 * the writer. */
static void notify(BatchWriter *writer, const Batch *batch, linsweep_status status) {
    const linsweep_listener *listener = writer->producer->listener;
    pthread_mutex_lock(&writer->lock);
    if (status)
        halt(writer, status);
    if (batch) {
        for (size_t i = 0; i < batch->histories.count; i++)
            if (batch->histories.items[i].error)
                notify_of_error(writer, &batch->histories.items[i]);
        writer->stats.histories += batch->histories.count;
        writer->stats.operations += batch->operations.count;
        writer->stats.progress = batch->progress;
    }
    if (listener && listener->progress && !writer->status &&
        !listener->progress(listener->context, &writer->stats))
        halt(writer, LINSWEEP_CANCELLED);
    pthread_mutex_unlock(&writer->lock);
}

static void *work(void *context) {
    BatchWriter *writer = context;
    const BatchProducer *producer = writer->producer;
    Batch batch = {0};
    Packer packer = {0};
    Text bytes = {0}, index = {0};
    while (producer->next(producer->context, &batch)) {
        text_clear(&bytes);
        text_clear(&index);
        if (producer->print)
            producer->print(&batch, &bytes);
        bool has_memory = producer->print ? !bytes.failed : pack_encode(&packer, &batch, &bytes, &index);
        if (!ticket_lock_acquire(&writer->order, batch.sequence))
            break;
        text_append(&writer->index, index.bytes, index.length);
        linsweep_status status = !has_memory || writer->index.failed     ? LINSWEEP_NO_MEMORY
                                 : output_write(&writer->output, &bytes) ? LINSWEEP_OK
                                                                         : LINSWEEP_OUTPUT_FAILED;
        notify(writer, &batch, status);
        ticket_lock_release(&writer->order, !status);
    }
    if (*producer->stop) /* a batch that others wait for may never come */
        ticket_lock_abandon(&writer->order);
    batch_free(&batch);
    packer_free(&packer);
    text_free(&bytes);
    text_free(&index);
    return NULL;
}

static void join_reporting_progress(BatchWriter *writer, pthread_t thread) {
    for (;; notify(writer, NULL, LINSWEEP_OK)) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / SECOND;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % SECOND;
        if (pthread_timedjoin_np(thread, NULL, &until) == 0)
            return;
    }
}

static void run_threads(BatchWriter *writer) {
    pthread_t *threads = calloc(writer->producer->jobs, sizeof *threads);
    uint32_t count = 0;
    while (threads && count < writer->producer->jobs &&
           pthread_create(&threads[count], NULL, work, writer) == 0)
        count++;
    if (!count)
        writer->status = LINSWEEP_NO_MEMORY;
    while (count)
        join_reporting_progress(writer, threads[--count]);
    free(threads);
}

/* Writes a pack's header or trailer. A text file has neither. */
static void write_frame(BatchWriter *writer, Text *text) {
    if (!writer->status && !writer->producer->print)
        writer->status = text->failed                          ? LINSWEEP_NO_MEMORY
                         : output_write(&writer->output, text) ? LINSWEEP_OK
                                                               : LINSWEEP_OUTPUT_FAILED;
}

static void write_all(BatchWriter *writer) {
    Text header = {0}, *index = &writer->index;
    text_add(&header, PACK_MAGIC);
    word_write(PACK_VERSION, &header);
    write_frame(writer, &header);
    if (!writer->status)
        run_threads(writer);
    uint64_t checksum = XXH3_64bits(index->bytes, index->length);
    word_write(index->length / ENTRY_SIZE, index);
    word_write(checksum, index);
    text_add(index, PACK_MAGIC);
    write_frame(writer, index);
    text_free(&header);
    text_free(index);
}

linsweep_status write_batches(const BatchProducer *producer, const char *path, linsweep_error *error) {
    BatchWriter writer = {.producer = producer,
                          .order = TICKET_LOCK_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .stats = {.progress = -1, .device = "host"}};
    if (output_open(&writer.output, path))
        write_all(&writer);
    else
        writer.status = LINSWEEP_OUTPUT_FAILED;
    linsweep_status finished = producer->finish(producer->context, error);
    if (!output_close(&writer.output, !writer.status && !finished) && !writer.status)
        writer.status = LINSWEEP_OUTPUT_FAILED;
    ticket_lock_destroy(&writer.order);
    pthread_mutex_destroy(&writer.lock);
    if (finished || !writer.status)
        return finished;
    if (writer.status == LINSWEEP_OUTPUT_FAILED)
        return FAIL(error, writer.status, "cannot write %s: %s", path, strerror(writer.output.error_number));
    return FAIL(error, writer.status, writer.status == LINSWEEP_CANCELLED ? "cancelled" : "out of memory");
}
