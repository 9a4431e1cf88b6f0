/* Runs a monitor, and finds where an invalid object went wrong.
 *
 * A history that is invalid when cut after one completion is invalid when cut after any later one, so the
 * first is found by bisection. To keep that from costing log n whole checks, the probes leave out what was
 * over long before the last cut that passed. Leaving out can only hide a violation, and one whole check at
 * the end shows whether it did. */
#include "monitors/container.h"
#include "monitors/register.h"

#include <string.h>

enum {
    MOST_ACCESSES = 1 << 29,
    PAIRING_ROUNDS = 48,
    PROBE_ROUNDS = 4,
    REMEMBERED_COMPLETIONS = 256 /* before the last cut that passed */
};

static MonitorVerdict decide(Arena *arena, Monitor monitor, Accesses accesses, unsigned rounds,
                             Order *witness) {
    arena_clear(arena);
    return monitor == MONITOR_REGISTER ? monitor_register(arena, accesses, witness)
                                       : monitor_container(arena, monitor, accesses, rounds, witness);
}

typedef struct {
    Monitor monitor;
    Accesses whole;
    const Keyed *completions;
    Arena *scratch;
    Access *window, *cut;
    uint32_t *names; /* by value: its number in the window, or NO_INDEX */
} Bisection;

static bool has_value(const Access *access) {
    return access->kind == ACCESS_REMOVE ? access->completion != TIME_NEVER : access->kind != ACCESS_EMPTY;
}

/* A value matters if it is mentioned from `from` on, or is still inside then. Numbers those, in order. */
static uint32_t name_values(Bisection *bisection, Accesses object, Time from) {
    uint32_t *matters = bisection->names;
    const Access *end = object.accesses + object.count;
    memset(matters, 0, object.value_count * sizeof *matters);
    for (const Access *access = object.accesses; access < end; access++)
        if (access->completion < from && access->kind == ACCESS_ADD)
            matters[access->value] = true;
    for (const Access *access = object.accesses; access < end; access++)
        if (access->completion < from && access->kind == ACCESS_REMOVE)
            matters[access->value] = false;
    for (const Access *access = object.accesses; access < end; access++)
        if (access->completion >= from && has_value(access)) {
            matters[access->value] = true;
            if (access->kind == ACCESS_CAS)
                matters[access->expected] = true;
        }
    if (bisection->monitor == MONITOR_REGISTER)
        matters[0] = true;
    uint32_t count = 0;
    for (uint32_t value = 0; value < object.value_count; value++)
        bisection->names[value] = matters[value] ? count++ : NO_INDEX;
    return count;
}

/* Keeps only what bears on the time from `from` on. If the result is invalid, so was the object. */
static Accesses forget_before(Bisection *bisection, Accesses object, Time from) {
    Accesses window = {.accesses = bisection->window, .value_count = name_values(bisection, object, from)};
    for (uint32_t i = 0; i < object.count; i++) {
        Access access = object.accesses[i];
        if (has_value(&access))
            access.value = bisection->names[access.value];
        if (access.completion < from) {
            if (access.kind == ACCESS_READ || access.kind == ACCESS_EMPTY || access.value == NO_INDEX)
                continue;
            if (access.kind == ACCESS_CAS)
                access.kind = ACCESS_WRITE;
        }
        if (access.kind == ACCESS_CAS)
            access.expected = bisection->names[access.expected];
        bisection->window[window.count++] = access;
    }
    return window;
}

/* What is open at the cut has crashed. */
static Accesses cut_after(Accesses object, Time until, Access *room) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < object.count && object.accesses[i].call < until; i++) {
        Access access = object.accesses[i];
        if (access.completion > until) {
            if (access.kind == ACCESS_READ)
                continue;
            access.completion = TIME_NEVER;
            access.kind = access.kind == ACCESS_EMPTY ? ACCESS_REMOVE : access.kind;
        }
        room[count++] = access;
    }
    return (Accesses){room, count, object.value_count};
}

static bool fails_by(Bisection *bisection, Accesses object, uint32_t completion) {
    Accesses cut = cut_after(object, key_of(bisection->completions[completion]), bisection->cut);
    return decide(bisection->scratch, bisection->monitor, cut, PROBE_ROUNDS, NULL) == MONITOR_INVALID;
}

/* The cut after completion number `failing` is invalid. Returns an earlier one that is, if it finds one. */
static uint32_t bisect(Bisection *bisection, uint32_t failing, bool forgetful) {
    Accesses object = bisection->whole;
    for (uint32_t passed = 0; passed < failing;) {
        uint32_t middle = passed + (failing - passed) / 2;
        if (fails_by(bisection, object, middle)) {
            failing = middle;
            object = cut_after(object, key_of(bisection->completions[failing]), bisection->window);
        } else {
            passed = middle + 1;
            if (forgetful && passed > REMEMBERED_COMPLETIONS)
                object = forget_before(bisection, object,
                                       key_of(bisection->completions[passed - REMEMBERED_COMPLETIONS]));
        }
    }
    return failing;
}

static bool locate(Arena *scratch, Monitor monitor, Accesses accesses, Time *wrong_by) {
    Arena arena = {0};
    uint32_t completed = 0;
    Bisection bisection = {.monitor = monitor,
                           .whole = accesses,
                           .completions = completions_in_order(&arena, accesses, &completed),
                           .scratch = scratch,
                           .window = ALLOCATE(&arena, Access, accesses.count),
                           .cut = ALLOCATE(&arena, Access, accesses.count),
                           .names = ALLOCATE(&arena, uint32_t, accesses.value_count)};
    bool allocated = bisection.completions && bisection.window && bisection.cut && bisection.names;
    if (allocated) {
        uint32_t failing = bisect(&bisection, completed - 1, true);
        if (failing > REMEMBERED_COMPLETIONS && fails_by(&bisection, accesses, failing - 1))
            failing = bisect(&bisection, failing - 1, false);
        *wrong_by = key_of(bisection.completions[failing]);
    }
    arena_free(&arena);
    return allocated;
}

MonitorVerdict monitor_check(Monitor monitor, Accesses accesses, Time *wrong_by, Order *witness) {
    if (monitor == MONITOR_NONE || accesses.count > MOST_ACCESSES)
        return MONITOR_UNDECIDED;
    if (witness) {
        witness->count = 0;
        if (!ARRAY_RESERVE(*witness, accesses.count))
            return MONITOR_UNDECIDED;
    }
    Arena scratch = {0};
    MonitorVerdict verdict = decide(&scratch, monitor, accesses, PAIRING_ROUNDS, witness);
    if (verdict == MONITOR_INVALID && !locate(&scratch, monitor, accesses, wrong_by))
        verdict = MONITOR_UNDECIDED;
    if (witness && verdict != MONITOR_VALID)
        witness->count = 0;
    arena_free(&scratch);
    return verdict;
}
