#include "solve/rungs/common/whole_sweep.h"

#include <assert.h>

const EventStream *whole_stream(RungContext *context) {
    bool is_built = context->stream.kernels != NULL;
    return is_built || stream_build(&context->stream, context->problem) ? &context->stream : NULL;
}

void note_progress(RungContext *context, const Job *job) { note_stuck(context, job->reached); }

RungResult result_of_pass(const RungContext *context, Job *job) {
    assert(job->status == SWEEP_PASSED && job->plan.stream == &context->stream);
    if (context->stream.cut != TIME_NEVER)
        return (RungResult){.outcome = RUNG_BEYOND_LIMIT};
    RungResult result = {.outcome = RUNG_VALID, .method = job->method, .path = job->path};
    job->path = (Path){0};
    return result;
}
