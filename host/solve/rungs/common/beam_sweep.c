#include "solve/rungs/common/beam_sweep.h"

#include "solve/rungs/common/whole_sweep.h"
#include "sweep/beam.h"

bool beam_begin_turn(const BeamGrowth *growth, bool lazy_crashes, const RungTurn *turn, Jobs *jobs) {
    const EventStream *stream = whole_stream(turn->context);
    if (!stream)
        return false;
    BeamSize size = {growth->level, growth->room_level, lazy_crashes,
                     tuned(turn->context->options, TUNE_TINY)};
    Job job = {.plan = beam_plan(stream, size, turn->records_path ? SWEEP_TRACE : 0),
               .budget = turn->budget,
               .work_limit = turn->has_searches ? work_limit_of(turn, stream, 1) : 0,
               .refutes = true};
    return ARRAY_PUSH(*jobs, job);
}

RungResult beam_end_turn(BeamGrowth *growth, const RungTurn *turn, Job *job) {
    if (job_refuted(job))
        return result_of_refutation(job);
    note_progress(turn->context, job);
    if (job->status == SWEEP_PASSED)
        return result_of_pass(turn->context, job);
    if (job->status == SWEEP_ABANDONED)
        return result_without_proof(true); /* the same beam again, with more work */
    /* Either way the next sweep's table is four times as large. */
    if (job->loss == LOSS_NO_ROOM) {
        growth->level++;
        growth->room_level++;
    } else {
        growth->level += 2;
    }
    return result_without_proof(!job->clipped);
}
