#include "search/selftest.h"

#include "base/status.h"
#include "search/dense.h"
#include "search/fleet.h"

enum { PROBE_STATES = 4, PROBE_CAPACITY = 64, PROBE_BUDGET = 1 << 20, PROBE_PHASES = 32, MOST_LAUNCHES = 16 };
enum { WRITES = TRAIT_PROBE | TRAIT_OVERWRITE | TRAIT_HIDEABLE, READS = TRAIT_PROBE | TRAIT_READ_ONLY };

/* Valid only if the writes take effect against the order of their calls and the crashed one lands late. With
 * its last read it is invalid, since that one would have to land twice. */
static const Entry probe[] = {
    {{0, NONE, 3, WRITES}, 0, TIME_NEVER, ENTRY_CRASHED, 0},
    {{0, NONE, 2, WRITES}, 1, 5, ENTRY_LIVE, 1},
    {{0, NONE, 1, WRITES}, 2, 3, ENTRY_LIVE, 2},
    {{0, 2, 1, TRAIT_PROBE}, 4, 6, ENTRY_LIVE, 3},
    {{0, 3, 3, READS}, 7, 8, ENTRY_LIVE, 4},
    {{0, 3, 0, TRAIT_PROBE}, 9, 10, ENTRY_LIVE, 5},
    {{0, 3, 3, READS}, 11, 12, ENTRY_LIVE, 6},
};
enum { LAST_MOMENT = 12 };

static Problem probe_problem(bool valid) {
    static const Word start = 0;
    return (Problem){.entries = {(Entry *)probe, LENGTH(probe) - valid, 0},
                     .start = {(Word *)&start, 1, 0},
                     .state_count = PROBE_STATES,
                     .atomic = true};
}

static linsweep_status test_dense(Queue *queue, bool *right, linsweep_error *error) {
    DenseBatch batch = {0};
    Problem valid = probe_problem(true), invalid = probe_problem(false);
    bool room =
        dense_add(&batch, queue_traits(queue), &valid) && dense_add(&batch, queue_traits(queue), &invalid);
    linsweep_status status = room ? dense_upload(&batch, queue, error) : FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = dense_launch(&batch, queue, error);
    *right = status == LINSWEEP_OK && batch.results.items[0] == NONE && batch.results.items[1] == LAST_MOMENT;
    dense_free(&batch);
    return status;
}

static linsweep_status test_sweep(Queue *queue, Program program, bool valid, bool *right,
                                  linsweep_error *error) {
    Problem problem = probe_problem(valid);
    Stream stream = {0};
    Fleet fleet = {.program = program, .crowd = program.kernel == KERNEL_WIDE ? 0 : NONE};
    Plan plan = {.stream = &stream, .width = NONE, .capacity = PROBE_CAPACITY};
    bool room = stream_build(&stream, &problem) && fleet_add(&fleet, queue_traits(queue), &plan);
    linsweep_status status = room ? fleet_upload(&fleet, queue, error) : FAIL_NO_MEMORY(error);
    const Sweep *sweep = fleet.sweeps.items;
    for (int i = 0; i < MOST_LAUNCHES && status == LINSWEEP_OK && sweep->status == SWEEP_RUNNING; i++)
        status = program.kernel == KERNEL_WIDE ? fleet_launch_wide(&fleet, queue, 0, PROBE_PHASES, error)
                                               : fleet_launch(&fleet, queue, PROBE_BUDGET, error);
    *right &= status == LINSWEEP_OK && sweep->status == (valid ? SWEEP_PASSED : SWEEP_DIED) &&
              !sweep->lossy && sweep->position == sweep->event_count;
    fleet_free(&fleet);
    stream_release(&stream);
    return status;
}

linsweep_status test_program(Queue *queue, Program program, linsweep_error *error) {
    /* A replay is itself a check, and decides nothing. */
    if (program.kernel == KERNEL_REPLAY)
        return LINSWEEP_OK;
    bool right = true, dense = program.kernel == KERNEL_DENSE;
    linsweep_status status =
        dense ? test_dense(queue, &right, error) : test_sweep(queue, program, true, &right, error);
    if (status == LINSWEEP_OK && !dense)
        status = test_sweep(queue, program, false, &right, error);
    if (status == LINSWEEP_OK && !right)
        return FAIL(error, LINSWEEP_DEVICE_FAILED,
                    "%s gave a wrong answer to a known question; try another --device",
                    queue_traits(queue)->name);
    return status;
}
