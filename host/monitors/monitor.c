#include "monitors/monitor.h"

#include "monitors/decide.h"
#include "monitors/locate.h"

enum { MOST_ACCESSES = 1 << 29 }; /* so that the monitors' counts and indices fit 32 bits */
enum { MATCHING_ROUNDS = 48 };

#ifndef NDEBUG
/* What monitor.h asks of the accesses. */
static bool is_well_formed(Monitor monitor, Accesses accesses) {
    for (uint32_t i = 0; i < accesses.count; i++) {
        const Access *access = &accesses.accesses[i];
        bool crashed = access->completion == TIME_NEVER;
        bool is_of_register =
            access->kind == ACCESS_READ || access->kind == ACCESS_WRITE || access->kind == ACCESS_CAS;
        if ((i > 0 && access[-1].call >= access->call) || access->completion <= access->call ||
            is_of_register != (monitor == MONITOR_REGISTER) || (crashed && only_looks(access)) ||
            access->kind == ACCESS_DRAIN || (access->kind == ACCESS_PEEK && monitor != MONITOR_STACK) ||
            (has_value(access) && access->value >= accesses.value_count) ||
            (access->kind == ACCESS_CAS && access->expected >= accesses.value_count))
            return false;
    }
    return true;
}
#endif

MonitorVerdict monitor_check(Monitor monitor, Accesses accesses, Time *wrong_by, Order *witness) {
    if (monitor == MONITOR_NONE || accesses.count > MOST_ACCESSES)
        return MONITOR_UNDECIDED;
    assert(is_well_formed(monitor, accesses));
    if (witness) {
        witness->count = 0;
        if (!ARRAY_RESERVE(*witness, accesses.count))
            return MONITOR_UNDECIDED;
    }
    Arena scratch = {0};
    MonitorVerdict verdict = decide_accesses(&scratch, monitor, accesses, MATCHING_ROUNDS, witness);
    if (verdict == MONITOR_INVALID && !locate_failure(&scratch, monitor, accesses, wrong_by))
        verdict = MONITOR_UNDECIDED;
    if (witness && verdict != MONITOR_VALID)
        witness->count = 0;
    arena_free(&scratch);
    return verdict;
}
