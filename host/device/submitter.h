/* The one thread that gives an OpenCL device its bulk work. Other threads copy their submissions into pinned
 * memory, side by side, and the submitter makes one launch of all that have gathered. A few launches are
 * under way at once, each with a queue and buffers that are used again, so copies overlap kernels. */
#ifndef DEVICE_SUBMITTER_H
#define DEVICE_SUBMITTER_H

#include "device/submission.h"

typedef struct Submitter Submitter;

Submitter *submitter_new(Device *device); /* NULL without memory */
void submitter_free(Submitter *submitter);
Submitter *device_submitter(Device *device); /* of an OpenCL device */

/* How a thread waits for its submission. The device only touches a copy, so the thread can give up at any
 * time. */
typedef struct {
    uint64_t most_space; /* words of workspace that a launch may have with this submission in it */
    Cores *cores;        /* the thread gives up its core there while it waits; or NULL */
    /* Asked every few milliseconds. */
    bool (*gives_up)(void *context, double seconds_waited);
    void *context;
} WaitPolicy;

/* Whether a launch can hold so much. */
bool submitter_can_take(const Submitter *submitter, size_t input_words, size_t record_words);

/* Runs a submission whose program is ready. Unless this sets `*done`, its records are as they were. */
linsweep_status submitter_run(Submitter *submitter, const Submission *submission, WaitPolicy policy,
                              bool *done, double *seconds_waited, linsweep_error *error);

#endif
