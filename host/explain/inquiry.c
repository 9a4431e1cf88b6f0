#include "explain/inquiry.h"

#include "base/status.h"

#define SHORTEST_TIMEOUT 1e-3 /* since 0 is none */

bool inquiry_got(Inquiry *inquiry, bool memory) {
    if (!memory && inquiry->status == LINSWEEP_OK)
        inquiry->status = FAIL_NO_MEMORY(inquiry->error);
    return memory;
}

void inquiry_rule(Inquiry *inquiry, Task *tasks, size_t count, double share, bool witness) {
    bool asked = inquiry_goes_on(inquiry);
    if (asked) {
        double timeout = share * (inquiry->deadline - clock_seconds());
        Request request = {.timeout = MAX(timeout, SHORTEST_TIMEOUT), .witness = witness};
        inquiry->status =
            solve_tasks(inquiry->solver, &inquiry->rules, tasks, count, request, inquiry->error);
    }
    for (size_t i = 0; i < count && (!asked || inquiry->status != LINSWEEP_OK); i++)
        tasks[i].decision = (Decision){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER};
}
