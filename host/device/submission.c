#include "device/submission.h"

#include "base/clock.h"
#include "base/status.h"

#include <assert.h>
#include <stdatomic.h>

static _Atomic Word last_stamp;

/* Stamps do not start from a constant, since a device's memory can still hold those of another process. */
static void choose_first_stamp(void) { last_stamp = (Word)(uint64_t)(clock_seconds() * 1e9); }

Word stamp_new(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_first_stamp);
    return atomic_fetch_add(&last_stamp, MOST_REPEATS + 1);
}

static RecordHeader *header_at(ControlRecords records, size_t index) {
    assert(records.words >= WORDS_IN(RecordHeader));
    return (RecordHeader *)((Word *)records.items + index * records.words);
}

void set_headers(ControlRecords records, RecordHeader header) {
    for (size_t i = 0; i < records.count; i++)
        *header_at(records, i) = header;
}

linsweep_status check_stamps(ControlRecords records, Word stamp, const DeviceTraits *traits,
                             linsweep_error *error) {
    for (size_t i = 0; i < records.count; i++)
        if (header_at(records, i)->stamp != stamp)
            return FAIL(error, LINSWEEP_DEVICE_FAILED, "%s: the device failed: a launch did not do its work",
                        traits->name);
    return LINSWEEP_OK;
}

void submission_begin(Queue *queue, const Submission *submission) {
    assert(submission->input_words >= INPUT_HEADER_WORDS);
    submission->input[0] = submission->input[1] = stamp_new();
    queue_reserve(queue, BUFFER_INPUT, submission->input_words);
    queue_reserve(queue, BUFFER_SPACE, submission->space);
    queue_reserve(queue, BUFFER_CONTROL, submission->records.count * submission->records.words);
    queue_write(queue, BUFFER_INPUT, 0, submission->input, submission->input_words);
}

linsweep_status submission_run(Queue *queue, const Submission *submission, Word count, Word repeats,
                               linsweep_error *error) {
    assert(repeats <= MOST_REPEATS);
    ControlRecords records = submission->records;
    Word stamp = stamp_new();
    set_headers(records, (RecordHeader){.input_stamp = submission->input[0], .stamp = stamp});
    queue_write(queue, BUFFER_CONTROL, 0, records.items, records.count * records.words);
    for (Word repeat = 0; repeat < repeats; repeat++)
        queue_launch(queue, submission->program, count, submission->budget, stamp + repeat);
    queue_read(queue, BUFFER_CONTROL, 0, records.items, records.count * records.words);
    linsweep_status status = queue_wait(queue, error);
    return status == LINSWEEP_OK ? check_stamps(records, stamp + repeats, queue_traits(queue), error)
                                 : status;
}

linsweep_status submission_run_once(Queue *queue, const Submission *submission, linsweep_error *error) {
    submission_begin(queue, submission);
    return submission_run(queue, submission, (Word)submission->records.count, 1, error);
}
