#include "explain/rechecker.h"

#include "base/status.h"

#define SHORTEST_TIMEOUT 1e-3 /* seconds; a timeout of 0 would mean none */

bool rechecker_require(Rechecker *rechecker, bool allocated) {
    if (!allocated && rechecker->status == LINSWEEP_OK)
        rechecker->status = FAIL_NO_MEMORY(rechecker->error);
    return allocated;
}

void rechecker_solve(Rechecker *rechecker, Task *tasks, size_t count, double fraction, bool witness) {
    bool asked = rechecker_can_go_on(rechecker);
    if (asked) {
        double timeout = fraction * (rechecker->deadline - clock_seconds());
        Request request = {.timeout = MAX(timeout, SHORTEST_TIMEOUT), .witness = witness};
        rechecker->status =
            solve_tasks(rechecker->solver, &rechecker->rules, tasks, count, request, rechecker->error);
    }
    for (size_t i = 0; i < count && (!asked || rechecker->status != LINSWEEP_OK); i++)
        tasks[i].decision = (Decision){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER};
}
