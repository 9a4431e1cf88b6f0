#include "explain/rechecker.h"

#include "base/status.h"
#include "solve/methods.h"

#include <malloc.h>

#define SHORTEST_TIMEOUT 1e-3 /* seconds; a timeout of 0 would mean none */
#define SECONDS_BETWEEN_MEASUREMENTS 0.01

/* Explaining always gets this part of --memory, as a search does, since a driver alone can exceed the cap. */
enum { LEAST_ROOM_IN_CAP = 8, LEAST_ROOM = 4 << 20 };
/* Less than this is not worth measuring the process for. */
enum { FEW_BYTES = 1 << 16 };
/* For each operation. What a search takes beyond that is the solver's to limit. */
enum { BYTES_TO_SOLVE = 224, BYTES_TO_REPLAY = 384 };

static const MemoryBudget *budget_for_memory(const Rechecker *rechecker) {
    return &rechecker->solver->session.resources->memory;
}

void rechecker_limit_memory(Rechecker *rechecker) {
    const MemoryBudget *memory = budget_for_memory(rechecker);
    uint64_t least_room = MAX(memory->cap / LEAST_ROOM_IN_CAP, (uint64_t)LEAST_ROOM);
    rechecker->ceiling = MAX(memory->cap, memory_in_use(memory) + least_room);
}

uint64_t rechecker_room(const Rechecker *rechecker) {
    if (!rechecker->ceiling)
        return UINT64_MAX;
    uint64_t used = memory_in_use(budget_for_memory(rechecker));
    return rechecker->ceiling - MIN(rechecker->ceiling, used);
}

bool rechecker_require(Rechecker *rechecker, bool allocated) {
    if (!allocated && rechecker->status == LINSWEEP_OK)
        rechecker->status = FAIL_NO_MEMORY(rechecker->error);
    return allocated;
}

bool rechecker_afford(Rechecker *rechecker, uint64_t bytes) {
    double now = clock_seconds();
    if (bytes < FEW_BYTES && now < rechecker->measured_at + SECONDS_BETWEEN_MEASUREMENTS)
        return true;
    rechecker->measured_at = now;
    if (bytes < rechecker_room(rechecker))
        return true;
    malloc_trim(0); /* what has been freed still counts until then */
    return rechecker_require(rechecker, bytes < rechecker_room(rechecker));
}

bool rechecker_recover(Rechecker *rechecker) {
    if (rechecker->status != LINSWEEP_NO_MEMORY)
        return false;
    rechecker->status = LINSWEEP_OK;
    malloc_trim(0);
    return true;
}

static uint64_t count_operations(const Task *tasks, size_t count) {
    uint64_t operations = 0;
    for (const Task *task = tasks; task < tasks + count; task++)
        for (uint32_t i = 0; i < task->object_count; i++)
            operations += task->objects[i].count;
    return operations;
}

void rechecker_solve(Rechecker *rechecker, Task *tasks, size_t count, double fraction, bool witness) {
    bool asked = rechecker_can_go_on(rechecker) &&
                 rechecker_afford(rechecker, (witness ? BYTES_TO_REPLAY : BYTES_TO_SOLVE) *
                                                 count_operations(tasks, count));
    if (asked) {
        double timeout = fraction * (rechecker->deadline - clock_seconds());
        if (rechecker->longest_check > 0)
            timeout = MIN(timeout, rechecker->longest_check);
        Request request = {
            .timeout = MAX(timeout, SHORTEST_TIMEOUT), .witness = witness, .is_speculative = true};
        rechecker->status =
            solve_tasks(rechecker->solver, &rechecker->rules, tasks, count, request, rechecker->error);
    }
    for (size_t i = 0; i < count && (!asked || rechecker->status != LINSWEEP_OK); i++)
        tasks[i].decision = (Decision){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER};
}
