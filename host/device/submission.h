/* Running a program over records, and believing the result only if each one shows that it was done. The
 * kernels' side of this is at RecordHeader. */
#ifndef DEVICE_SUBMISSION_H
#define DEVICE_SUBMISSION_H

#include "device/device.h"

/* Structures that each start with a RecordHeader. */
typedef struct {
    void *items;
    size_t count;
    size_t words; /* in each */
} ControlRecords;

#define RECORDS_OF(array) ((ControlRecords){(array).items, (array).count, WORDS_IN(*(array).items)})

/* One launch's worth of work, which needs nothing of an earlier launch. */
typedef struct {
    Program program;
    Word *input; /* starts with INPUT_HEADER_WORDS that are not the caller's */
    size_t input_words;
    uint64_t space; /* words */
    ControlRecords records;
    Word budget;
} Submission;

enum { MOST_STEPS = 63 }; /* that can follow from one stamp */

Word stamp_new(void);
void set_headers(ControlRecords records, RecordHeader header);
linsweep_status check_stamps(ControlRecords records, Word stamp, const DeviceTraits *traits,
                             linsweep_error *error);

/* Sizes the buffers, and queues the input. It must be left alone until a run or a wait. */
void submission_begin(Queue *queue, const Submission *submission);
/* Sends the records of what was begun, launches a program so many times, and fetches them. `count` is as for
 * queue_launch. */
linsweep_status submission_run(Queue *queue, const Submission *submission, Word count, Word steps,
                               linsweep_error *error);
/* Both, with one launch. */
linsweep_status submission_run_once(Queue *queue, const Submission *submission, linsweep_error *error);

#endif
