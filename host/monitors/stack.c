/* A stack of distinct values, peeled from the bottom. A value can be the bottom one if its push and its pop
 * each hold a clear moment, one in no remaining core. Peeling it off only clears more, so the order does not
 * matter, and the history is linearizable exactly when all come off (Lee and Mathur, arXiv 2410.04581). An
 * empty result is the pop of a value that was pushed before everything.
 *
 * To learn the strays' deadlines in the same pass, pops may use only moments at or after a horizon, which
 * moves back from the end whenever the peeling sticks. The horizon at which a stray's push comes clear is the
 * latest that whatever lies under it can be popped. */
#include "monitors/cover.h"
#include "monitors/watch.h"

enum { PUSH_WAITS = 1, POP_WAITS = 2, COVERS = 4 };

typedef struct {
    Container *container;
    Cover cover;
    Watch pushes, pops;
    Moment horizon;
    uint8_t *flags;   /* by stay */
    uint32_t *owners; /* room for what a watch reports */
    uint32_t waiting; /* stays that are not yet peeled */
    Keyed *leaving;   /* strays, in order of removal.first */
    uint32_t *peeled; /* the stays that have cores, from the bottom up */
    Span *stood;      /* for each of those: when it was pushed and popped */
    uint32_t peeled_count;
} Peeling;

static void lift(Peeling *peeling, uint32_t index) {
    if (peeling->flags[index] & COVERS)
        cover_lift(&peeling->cover, &peeling->container->stays[index]);
    peeling->flags[index] &= (uint8_t)~COVERS;
}

/* Of the clear moments, those nearest its core: then no value is pushed or popped across one below it. */
static void peel(Peeling *peeling, uint32_t index) {
    Stay *stay = &peeling->container->stays[index];
    stay->deadline = MAX(peeling->horizon, stay->add.last + 1);
    if (peeling->container->steps && has_core(stay)) {
        const MomentSet *clear = &peeling->pushes.clear;
        peeling->stood[peeling->peeled_count] =
            (Span){moments_previous(clear, stay->add.last), moments_next(clear, stay->removal.first)};
        peeling->peeled[peeling->peeled_count++] = index;
    }
    lift(peeling, index);
    peeling->waiting--;
}

static void clear_for(Peeling *peeling, unsigned wait, Moment moment) {
    uint32_t count =
        watch_clear(wait == PUSH_WAITS ? &peeling->pushes : &peeling->pops, moment, peeling->owners);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = peeling->owners[i];
        peeling->flags[index] &= (uint8_t)~wait;
        if (!(peeling->flags[index] & (PUSH_WAITS | POP_WAITS)))
            peel(peeling, index);
    }
}

static void peel_until_stuck(Peeling *peeling) {
    for (Moment moment; peeling->waiting && (moment = cover_take_clear(&peeling->cover)) != NO_INDEX;) {
        clear_for(peeling, PUSH_WAITS, moment);
        if (moment >= peeling->horizon)
            clear_for(peeling, POP_WAITS, moment);
    }
}

static bool peel_all(Peeling *peeling) {
    bool on_time = true;
    uint32_t strays = peeling->container->stray_count;
    for (peel_until_stuck(peeling); peeling->waiting && peeling->horizon > 0; peel_until_stuck(peeling)) {
        peeling->horizon--;
        /* A stray that is still there leaves too late. Go on without its core, to find the others too. */
        for (; strays > 0 && key_of(peeling->leaving[strays - 1]) > peeling->horizon; strays--) {
            uint32_t index = index_of(peeling->leaving[strays - 1]);
            on_time &= !(peeling->flags[index] & COVERS);
            lift(peeling, index);
        }
        if (moments_contain(&peeling->pushes.clear, peeling->horizon))
            clear_for(peeling, POP_WAITS, peeling->horizon);
    }
    return on_time && peeling->waiting == 0;
}

/* Values without a core go on top of the rest: in and out at once, or from one moment to the next. */
static void place_steps(const Peeling *peeling) {
    Container *container = peeling->container;
    const Stay *stays = container->stays;
    for (uint32_t i = container->stay_count; i-- > 0;)
        if (stays[i].add.last + 1 == stays[i].removal.first)
            place(container, stays[i].remover, stays[i].removal.first);
    for (uint32_t i = peeling->peeled_count; i-- > 0;)
        place(container, stays[peeling->peeled[i]].remover, peeling->stood[i].last);
    for (uint32_t i = 0; i < container->stay_count; i++)
        if (stays[i].add.last >= stays[i].removal.first) {
            place(container, stays[i].adder, stays[i].removal.first);
            place(container, stays[i].remover, stays[i].removal.first);
        }
    for (uint32_t i = 0; i < peeling->peeled_count; i++)
        place(container, stays[peeling->peeled[i]].adder, peeling->stood[i].first);
    for (uint32_t i = 0; i < container->stay_count; i++)
        if (stays[i].add.last + 1 == stays[i].removal.first)
            place(container, stays[i].adder, stays[i].add.last);
}

static bool watch_for(Peeling *peeling, Arena *arena, unsigned wait) {
    const Container *container = peeling->container;
    Span *spans = peeling->stood; /* not yet in use */
    for (uint32_t i = 0; i < container->stay_count; i++) {
        spans[i] = wait == PUSH_WAITS ? container->stays[i].add : container->stays[i].removal;
        if (!(peeling->flags[i] & wait))
            spans[i].first = NO_INDEX;
    }
    return watch_start(wait == PUSH_WAITS ? &peeling->pushes : &peeling->pops, arena, spans,
                       container->stay_count, container->end);
}

static bool start(Peeling *peeling, Arena *arena) {
    const Container *container = peeling->container;
    peeling->flags = ALLOCATE(arena, uint8_t, container->stay_count);
    peeling->owners = ALLOCATE(arena, uint32_t, container->stay_count);
    peeling->leaving = ALLOCATE(arena, Keyed, container->stray_count);
    peeling->peeled = ALLOCATE(arena, uint32_t, container->stay_count);
    peeling->stood = ALLOCATE(arena, Span, container->stay_count);
    if (!peeling->flags || !peeling->owners || !peeling->leaving || !peeling->peeled || !peeling->stood)
        return false;
    for (uint32_t i = 0; i < container->stay_count; i++) {
        const Stay *stay = &container->stays[i];
        unsigned waits = stay->stray ? PUSH_WAITS : has_core(stay) ? PUSH_WAITS | POP_WAITS : 0;
        peeling->flags[i] = (uint8_t)(waits | (has_core(stay) ? COVERS : 0));
        peeling->waiting += waits != 0;
    }
    for (uint32_t i = 0; i < container->stray_count; i++)
        peeling->leaving[i] = keyed(stray_at(container, i)->removal.first, index_of(container->strays[i]));
    return keyed_sort(peeling->leaving, container->stray_count) && watch_for(peeling, arena, PUSH_WAITS) &&
           watch_for(peeling, arena, POP_WAITS) && cover_start(&peeling->cover, arena, container);
}

MonitorVerdict sweep_stack(Container *container, Arena *arena) {
    Peeling peeling = {.container = container, .horizon = container->end};
    if (!start(&peeling, arena))
        return MONITOR_UNDECIDED;
    if (!peel_all(&peeling))
        return MONITOR_INVALID;
    if (container->steps)
        place_steps(&peeling);
    return MONITOR_VALID;
}
