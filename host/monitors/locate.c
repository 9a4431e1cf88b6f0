/* A history that is invalid when cut after one completion is invalid when cut after any later one, so the
 * first such completion is found by bisection. To keep that from costing log n whole checks, the probes leave
 * out what was over long before the last cut that passed. Leaving out can only hide a violation, and one
 * whole check at the end shows whether it did. */
#include "monitors/locate.h"

#include "monitors/decide.h"

#include <string.h>

enum {
    PROBE_ROUNDS = 4, /* a probe that stays undecided counts as passed, and so only delays the answer */
    REMEMBERED_COMPLETIONS = 256 /* before the last cut that passed */
};

typedef struct {
    Monitor monitor;
    Accesses whole;
    const Keyed *completions; /* of the whole, in order */
    Arena *scratch;
    Access *window;  /* the buffer for the part of the history that is still in question */
    Access *cut;     /* the buffer for one probe */
    uint32_t *names; /* by value: its number in the window, or NO_INDEX */
} Bisection;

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
            if (only_looks(&access) || access.kind == ACCESS_EMPTY || access.value == NO_INDEX)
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

/* The history up to a completion, with what is open then taken to have crashed. `buffer` may be its own. */
static Accesses cut_after(Accesses object, Time until, Access *buffer) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < object.count && object.accesses[i].call < until; i++) {
        Access access = object.accesses[i];
        if (access.completion > until) {
            if (only_looks(&access))
                continue;
            access.completion = TIME_NEVER;
            access.kind = access.kind == ACCESS_EMPTY ? ACCESS_REMOVE : access.kind;
        }
        buffer[count++] = access;
    }
    return (Accesses){buffer, count, object.value_count};
}

static bool fails_by(Bisection *bisection, Accesses object, uint32_t completion) {
    Accesses cut = cut_after(object, key_of(bisection->completions[completion]), bisection->cut);
    return decide_accesses(bisection->scratch, bisection->monitor, cut, PROBE_ROUNDS, NULL) ==
           MONITOR_INVALID;
}

/* The cut after completion number `failing` is invalid. Returns the earliest that it finds to be, which may
 * be that one. If `forgetful`, the probes leave out the distant past. */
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

bool locate_failure(Arena *scratch, Monitor monitor, Accesses accesses, Time *wrong_by) {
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
        assert(completed > 0); /* a history in which nothing completed is valid */
        uint32_t failing = bisect(&bisection, completed - 1, true);
        if (failing > REMEMBERED_COMPLETIONS && fails_by(&bisection, accesses, failing - 1))
            failing = bisect(&bisection, failing - 1, false);
        *wrong_by = key_of(bisection.completions[failing]);
    }
    arena_free(&arena);
    return allocated;
}
