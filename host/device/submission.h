/* Runs a program over an array of records, and accepts the result only if each record's stamp shows that it
 * was done. RecordHeader in kernels/layout.h explains the stamps. */
#ifndef DEVICE_SUBMISSION_H
#define DEVICE_SUBMISSION_H

#include "device/device.h"

/* An array of structures that each start with a RecordHeader. */
typedef struct {
    void *items;
    size_t count;
    size_t words; /* in each */
} ControlRecords;

#define RECORDS_OF(array) ((ControlRecords){(array).items, (array).count, WORDS_IN(*(array).items)})

/* All that one launch is given. */
typedef struct {
    Program program;
    Word *input; /* its first INPUT_HEADER_WORDS are left for the stamp */
    size_t input_words;
    uint64_t space; /* words of workspace */
    ControlRecords records;
    Word budget; /* of work, for each record */
} Submission;

enum { MOST_REPEATS = 63 }; /* of a launch after one upload. Each adds one to the records' stamps */

Word stamp_new(void); /* which leaves room for that many increments before the next */
void set_headers(ControlRecords records, RecordHeader header);
linsweep_status check_stamps(ControlRecords records, Word stamp, const DeviceTraits *traits,
                             linsweep_error *error);

/* Sizes the buffers, and queues the upload of the input, which must be left alone until a run or a wait. */
void submission_begin(Queue *queue, const Submission *submission);
/* After submission_begin: sends the records, launches the program `repeats` times, and fetches the records.
 * It may be called again to go on from there. `count` is as for queue_launch. */
linsweep_status submission_run(Queue *queue, const Submission *submission, Word count, Word repeats,
                               linsweep_error *error);
/* Begins a submission and runs it, with one launch. */
linsweep_status submission_run_once(Queue *queue, const Submission *submission, linsweep_error *error);

#endif
