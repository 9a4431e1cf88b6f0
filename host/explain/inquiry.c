#include "explain/inquiry.h"

#include "base/status.h"

#define SHORTEST_TIMEOUT 1e-3 /* since 0 is none */

bool inquiry_got(Inquiry *inquiry, bool memory) {
    if (!memory && inquiry->status == LINSWEEP_OK)
        inquiry->status = FAIL_NO_MEMORY(inquiry->error);
    return memory;
}

void inquiry_rule(Inquiry *inquiry, Subject *subjects, size_t count, double share, bool witness) {
    bool asked = inquiry_goes_on(inquiry);
    if (asked) {
        double timeout = share * (inquiry->deadline - clock_seconds());
        Request request = {MAX(timeout, SHORTEST_TIMEOUT), witness};
        inquiry->status =
            judge_subjects(inquiry->judge, &inquiry->rules, subjects, count, request, inquiry->error);
    }
    for (size_t i = 0; i < count && (!asked || inquiry->status != LINSWEEP_OK); i++)
        subjects[i].ruling = (Ruling){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER};
}
