#include "sweep/columns.h"

#include "base/status.h"
#include "device/submitter.h"

#include <assert.h>
#include <string.h>

/* The column kernels cannot pause, and one work-item of a GPU is slow. To keep launches short, each work-item
 * has a budget of work, and a GPU gets no long history. */
enum { GPU_BUDGET = 1 << 19, CPU_BUDGET = 1 << 23, LONGEST_GPU_HISTORY = 1 << 16 };
enum { FEWEST_OPERATIONS_FOR_GPU = 1 << 13, MOST_INPUT_WORDS = 1 << 29 };
static const double HOST_SECONDS_PER_OPERATION = 100e-9;

const Program columns_program = {&kernels_columns, PROGRAM_COLUMNS, false};

void columns_clear(ColumnBatch *batch, const Options *options) {
    batch->input.count = batch->records.count = batch->space = batch->operations = batch->longest =
        batch->shared_codes = 0;
    batch->flags = (options && tuned(options, TUNE_NO_BITMAP) ? BLOCK_NO_BITMAP : 0) |
                   (options && tuned(options, TUNE_NO_LIST) ? BLOCK_NO_LIST : 0);
}

void columns_free(ColumnBatch *batch) {
    ARRAY_FREE(batch->input);
    ARRAY_FREE(batch->records);
}

Word columns_allocate(ColumnBatch *batch, size_t bytes) {
    size_t offset = MAX(batch->input.count, (size_t)INPUT_HEADER_WORDS);
    size_t end = offset + (bytes + sizeof(Bits) - 1) / sizeof(Bits) * WORDS_IN(Bits);
    if (end > MOST_INPUT_WORDS || !ARRAY_RESIZE(batch->input, end))
        return 0;
    if (bytes) /* the padding is sent too, so it must not be left uninitialised */
        memset(batch->input.items + end - WORDS_IN(Bits), 0, sizeof(Bits));
    return (Word)offset;
}

bool columns_add_history(ColumnBatch *batch, ObjectRecord first) {
    assert(first.capacity && first.block + WORDS_IN(ColumnBlock) <= batch->input.count);
    assert(first.duration < COLUMN_TIME_LIMIT);
    const ColumnBlock *block = (const ColumnBlock *)(batch->input.items + first.block);
    size_t count = batch->records.count;
    if (batch->space > MOST_INPUT_WORDS || !ARRAY_RESIZE(batch->records, count + first.capacity))
        return false;
    first.space = (Word)batch->space;
    batch->records.items[count] = first;
    if (first.capacity > 1)
        memset(batch->records.items + count + 1, 0, (first.capacity - 1) * sizeof first);
    if (!(block->flags & BLOCK_TRUSTED))
        batch->space += history_space(block->flags, first.count, first.duration, first.capacity).size;
    batch->operations += first.count;
    batch->longest = MAX(batch->longest, first.count);
    return true;
}

/* ---- Running ---- */

Submission columns_submission(const ColumnBatch *batch, const DeviceTraits *traits) {
    return (Submission){
        columns_program, batch->input.items,         batch->input.count,
        batch->space,    RECORDS_OF(batch->records), traits->is_parallel ? GPU_BUDGET : CPU_BUDGET};
}

static linsweep_status run_on(DeviceSession *session, const ColumnBatch *batch, Queue *queue) {
    Submission submission = columns_submission(batch, queue_traits(queue));
    session_lap(session, &session->counts.encoding_seconds);
    submission_begin(queue, &submission);
    session_lap(session, &session->counts.transfer_seconds);
    linsweep_status status =
        submission_run(queue, &submission, (Word)batch->records.count, 1, session->error);
    session_lap(session, &session->counts.kernel_seconds);
    return status;
}

/* Sets `*done` if an OpenCL device has run the batch. A batch too large for the submitter's pinned memory
 * goes to the serial device instead. */
static linsweep_status try_opencl_device(DeviceSession *session, const ColumnBatch *batch, bool *done) {
    PoolEntry *entry = NULL;
    linsweep_status status = LINSWEEP_OK;
    if (!pool_is_optional(&session->resources->pool) || batch->operations >= FEWEST_OPERATIONS_FOR_GPU)
        status = session_find_submitter(session, columns_program, &entry);
    if (!entry)
        return status;
    const DeviceTraits *traits = device_traits(entry->device);
    Submission submission = columns_submission(batch, traits);
    if (traits->is_parallel && batch->longest > LONGEST_GPU_HISTORY)
        return LINSWEEP_OK;
    if (submitter_can_take(device_submitter(entry->device), batch->input.count,
                           batch->records.count * WORDS_IN(ObjectRecord)))
        return session_submit(session, entry, &submission,
                              HOST_SECONDS_PER_OPERATION * (double)batch->operations, done);
    Queue *queue;
    status = session_serial_queue(session, columns_program, &queue);
    *done = true;
    return status == LINSWEEP_OK ? run_on(session, batch, queue) : status;
}

/* Callers index arrays with what the records say, so a faulty device's records must not reach them. */
static bool records_make_sense(const ColumnBatch *batch) {
    const ObjectRecord *records = batch->records.items;
    for (size_t first = 0, end; first < batch->records.count; first = end) {
        end = first + records[first].capacity;
        if (end <= first || end > batch->records.count || records[first].object_count > end - first)
            return false;
        for (size_t i = first; i < first + MAX(records[first].object_count, 1U); i++)
            if (records[i].status < OBJECT_VALID || records[i].status == OBJECT_ABSENT ||
                (records[i].status == OBJECT_INVALID && records[i].time >= records[first].duration))
                return false;
    }
    return true;
}

linsweep_status columns_run(DeviceSession *session, ColumnBatch *batch) {
    bool done = !batch->records.count;
    linsweep_status status = done ? LINSWEEP_OK : try_opencl_device(session, batch, &done);
    Queue *host;
    if (status == LINSWEEP_OK && !done && (status = session_host_queue(session, &host)) == LINSWEEP_OK)
        status = run_on(session, batch, host);
    if (status == LINSWEEP_OK && !records_make_sense(batch))
        return FAIL(session->error, LINSWEEP_DEVICE_FAILED,
                    "the device failed: it gave a result that makes no sense");
    return status;
}
