#include "sweep/selftest.h"

#include "base/status.h"
#include "sweep/columns.h"
#include "sweep/launch.h"

enum {
    PROBE_STATES = 4,
    PROBE_CAPACITY = 64,
    PROBE_BUDGET = 1 << 20,
    MOST_LAUNCHES = 16,
    PROBE_SUPERSTEPS = 16
};
enum { WRITES = TRAIT_PROBE | TRAIT_OVERWRITE | TRAIT_HIDEABLE, READS = TRAIT_PROBE | TRAIT_READ_ONLY };

/* A register's history, which TRAIT_PROBE lets every model's program run. Without its last read it is valid,
 * but only if the two writes take effect against the order of their calls, and the crashed write late. With
 * that read it is invalid, since the crashed write would have to take effect twice. */
static const Entry probe[] = {
    {{0, NONE, 3, WRITES}, 0, TIME_NEVER, ENTRY_CRASHED, 0}, /* write 3 */
    {{0, NONE, 2, WRITES}, 1, 5, ENTRY_LIVE, 1},             /* write 2 */
    {{0, NONE, 1, WRITES}, 2, 3, ENTRY_LIVE, 2},             /* write 1 */
    {{0, 2, 1, TRAIT_PROBE}, 4, 6, ENTRY_LIVE, 3},           /* cas 2 to 1 */
    {{0, 3, 3, READS}, 7, 8, ENTRY_LIVE, 4},                 /* read 3 */
    {{0, 3, 0, TRAIT_PROBE}, 9, 10, ENTRY_LIVE, 5},          /* cas 3 to 0 */
    {{0, 3, 3, READS}, 11, 12, ENTRY_LIVE, 6},               /* read 3 */
};
enum { LAST_TIME = 12 };

static Problem probe_problem(bool valid) {
    static const Word start = 0;
    return (Problem){.entries = {(Entry *)probe, LENGTH(probe) - valid, 0},
                     .start = {(Word *)&start, 1, 0},
                     .state_count = PROBE_STATES,
                     .atomic = true};
}

/* The invalid and the valid history go to the bitmap, and then both to the list. */
static linsweep_status test_columns(Queue *queue, bool *right, linsweep_error *error) {
    enum { OBJECTS = 4 };
    ColumnBatch batch = {0};
    bool ok = true;
    for (int i = 0; i < OBJECTS && ok; i++) {
        Problem problem = probe_problem(i % 2);
        batch.flags = i < OBJECTS / 2 ? BLOCK_NO_LIST : BLOCK_NO_BITMAP;
        ok = columns_add_problem(&batch, &problem);
    }
    Submission submission = columns_submission(&batch, queue_traits(queue));
    linsweep_status status = ok ? submission_run_once(queue, &submission, error) : FAIL_NO_MEMORY(error);
    for (int i = 0; i < OBJECTS && status == LINSWEEP_OK; i++) {
        const ObjectRecord *record = &batch.records.items[i];
        *right &= i % 2 ? record->status == OBJECT_VALID
                        : record->status == OBJECT_INVALID && record->time == LAST_TIME;
    }
    columns_free(&batch);
    return status;
}

static linsweep_status test_sweep(Queue *queue, Program program, bool valid, bool *right,
                                  linsweep_error *error) {
    const DeviceTraits *traits = queue_traits(queue);
    bool is_wide = program.kind == PROGRAM_WIDE;
    Problem problem = probe_problem(valid);
    EventStream stream = {0};
    Job job = {.plan = {.stream = &stream, .width = NONE, .capacity = PROBE_CAPACITY}};
    Launch launch = {.program = program,
                     .parallelism = is_wide ? wide_parallelism(traits, 1, PROBE_CAPACITY)
                                            : group_parallelism(traits, program.kind)};
    linsweep_status status =
        stream_build(&stream, &problem) && launch_add(&launch, &job) ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
    const Sweep *sweep = launch.sweeps.items;
    for (int i = 0; i < MOST_LAUNCHES && status == LINSWEEP_OK && sweep->result.status == SWEEP_RUNNING;
         i++) {
        Submission submission = launch_submission(&launch, program.kind, PROBE_BUDGET);
        if (i == 0)
            submission_begin(queue, &submission);
        status = submission_run(queue, &submission, is_wide ? launch.parallelism.items : 1,
                                is_wide ? PROBE_SUPERSTEPS : 1, error);
    }
    *right &= status == LINSWEEP_OK && sweep->result.status == (valid ? SWEEP_PASSED : SWEEP_DIED) &&
              sweep->result.loss == LOSS_NONE && sweep->progress.position == sweep->shape.event_count;
    launch_free(&launch);
    stream_release(&stream);
    return status;
}

/* The replay needs no known answer, since it only checks witnesses and decides nothing. It is launched with
 * no steps all the same, because a driver may put off the rest of its compiling until the first launch. */
static linsweep_status test_replay(Queue *queue, Program program, linsweep_error *error) {
    Word input[INPUT_HEADER_WORDS];
    Replay record = {0};
    return submission_run_once(
        queue, &(Submission){program, input, LENGTH(input), 0, {&record, 1, WORDS_IN(Replay)}, 0}, error);
}

linsweep_status selftest_program(Queue *queue, Program program, linsweep_error *error) {
    bool right = true, sweeps = program.kind != PROGRAM_REPLAY && program.kind != PROGRAM_COLUMNS;
    linsweep_error reason = {"try another --device"};
    linsweep_status status = sweeps ? test_sweep(queue, program, true, &right, &reason)
                             : program.kind == PROGRAM_REPLAY ? test_replay(queue, program, &reason)
                                                              : test_columns(queue, &right, &reason);
    if (status == LINSWEEP_OK && sweeps)
        status = test_sweep(queue, program, false, &right, &reason);
    if (status == LINSWEEP_NO_MEMORY)
        return FAIL(error, status, "%s", reason.message);
    if (status != LINSWEEP_OK || !right)
        return FAIL(error, LINSWEEP_DEVICE_FAILED, "%s gave a wrong answer to a known question; %s",
                    queue_traits(queue)->name, reason.message);
    return LINSWEEP_OK;
}
