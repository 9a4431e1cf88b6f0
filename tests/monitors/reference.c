#include "reference.h"

#include <string.h>

enum { MOST_CLIENTS = 64 };

/* A priority queue keeps its items as a heap, and an unordered one in any order. */
typedef struct {
    Monitor kind;
    uint32_t *items;
    uint32_t head, tail;
    uint32_t value; /* of a register */
} Object;

uint32_t pick(uint64_t *random, uint32_t limit) {
    *random += 0x9e3779b97f4a7c15U;
    uint64_t mixed = (*random ^ *random >> 30) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)(((mixed ^ mixed >> 27) * 0x94d049bb133111ebU >> 32) * limit >> 32);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static void put(Object *object, uint32_t value) {
    uint32_t *items = object->items;
    uint32_t at = object->tail++;
    items[at] = value;
    for (; object->kind == MONITOR_PRIORITY_QUEUE && at && items[at] < items[(at - 1) / 2]; at = (at - 1) / 2)
        swap(&items[at], &items[(at - 1) / 2]);
}

/* An unordered queue gives up the item at `choice`. */
static uint32_t take(Object *object, uint32_t choice) {
    uint32_t *items = object->items;
    if (object->kind == MONITOR_FIFO_QUEUE)
        return items[object->head++];
    uint32_t size = --object->tail;
    if (object->kind != MONITOR_STACK)
        swap(&items[object->kind == MONITOR_UNORDERED_QUEUE ? choice : 0], &items[size]);
    for (uint32_t at = 0, child = 1; object->kind == MONITOR_PRIORITY_QUEUE && child < size;
         at = child, child = 2 * at + 1) {
        child += child + 1 < size && items[child + 1] < items[child];
        if (items[child] < items[at])
            swap(&items[child], &items[at]);
    }
    return items[size];
}

static uint32_t size_of(const Object *object) { return object->tail - object->head; }

/* `choice` is what a crashed removal takes from an unordered queue. */
static bool apply(Object *object, const Access *access, uint32_t choice) {
    switch (access->kind) {
    case ACCESS_READ:
        return object->value == access->value;
    case ACCESS_CAS:
    case ACCESS_WRITE:
        if (access->kind == ACCESS_CAS && object->value != access->expected)
            return false;
        object->value = access->value;
        return true;
    case ACCESS_ADD:
        put(object, access->value);
        return true;
    case ACCESS_EMPTY:
        return size_of(object) == 0;
    case ACCESS_PEEK:
        return size_of(object) > 0 && object->items[object->tail - 1] == access->value;
    default:
        if (size_of(object) == 0)
            return false;
        if (access->completion == TIME_NEVER)
            return take(object, choice), true;
        choice = 0;
        while (object->kind == MONITOR_UNORDERED_QUEUE && choice + 1 < object->tail &&
               object->items[choice] != access->value)
            choice++;
        return take(object, choice) == access->value;
    }
}

static void take_effect(Object *object, Access *access, uint64_t *random) {
    if (access->kind == ACCESS_READ)
        access->value = object->value;
    if (access->kind == ACCESS_CAS)
        access->expected = object->value;
    if ((access->kind == ACCESS_REMOVE || access->kind == ACCESS_PEEK) && size_of(object) == 0)
        access->kind = ACCESS_EMPTY;
    if (access->kind == ACCESS_PEEK)
        access->value = object->items[object->tail - 1];
    if (access->kind == ACCESS_REMOVE)
        access->value = take(object, pick(random, size_of(object)));
    else
        apply(object, access, 0);
}

static void crash(Access *access) {
    access->completion = TIME_NEVER;
    if (access->kind == ACCESS_EMPTY || access->kind == ACCESS_REMOVE)
        *access = (Access){access->call, TIME_NEVER, ACCESS_REMOVE, UINT32_MAX, UINT32_MAX};
}

Accesses cut_after(Accesses history, Time time, Access *accesses) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < history.count && history.accesses[i].call <= time; i++) {
        accesses[count] = history.accesses[i];
        if (accesses[count].completion > time)
            crash(&accesses[count]);
        count += (accesses[count].kind != ACCESS_READ && accesses[count].kind != ACCESS_PEEK) ||
                 accesses[count].completion != TIME_NEVER;
    }
    return (Accesses){accesses, count, history.value_count};
}

Accesses run_clients(Monitor monitor, Workload workload, uint64_t *random, Access *accesses) {
    Object object = {.kind = monitor, .items = zeroed(workload.operations, sizeof(uint32_t))};
    uint32_t *values = zeroed(workload.operations, sizeof *values);
    for (uint32_t i = 0; i < workload.operations; i++) {
        values[i] = i + (monitor == MONITOR_REGISTER);
        swap(&values[i], &values[pick(random, i + 1)]);
    }
    Access *open[MOST_CLIENTS] = {0};
    bool acted[MOST_CLIENTS] = {0};
    Time now = 0;
    for (uint32_t called = 0, ended = 0; ended < workload.operations; now += 1 + pick(random, 3)) {
        uint32_t client = pick(random, workload.clients);
        if (!open[client] && called < workload.operations) {
            uint32_t kind = pick(random, 100) < workload.adds ? ACCESS_ADD : ACCESS_REMOVE;
            if (monitor == MONITOR_STACK && pick(random, 100) < workload.peeks)
                kind = ACCESS_PEEK;
            accesses[called] = (Access){now, 0, monitor == MONITOR_REGISTER ? pick(random, 3) : kind,
                                        values[called], values[pick(random, called + 1)]};
            open[client] = &accesses[called++];
            acted[client] = false;
        } else if (open[client] && !acted[client]) {
            if (pick(random, 100) < workload.crashes)
                open[client]->completion = TIME_NEVER;
            if (open[client]->completion != TIME_NEVER || pick(random, 100) < workload.effective)
                take_effect(&object, open[client], random);
            acted[client] = true;
        } else if (open[client]) {
            open[client]->completion = MAX(open[client]->completion, now);
            open[client] = NULL;
            ended++;
        }
    }
    free(values);
    free(object.items);
    return cut_after((Accesses){accesses, workload.operations, workload.operations + 1}, now, accesses);
}

static bool has_result(const Access *access) {
    return access->completion != TIME_NEVER && access->kind != ACCESS_WRITE && access->kind != ACCESS_ADD;
}

void falsify(Monitor monitor, Accesses history, Access *accesses, uint32_t index, uint64_t *random) {
    while (index < history.count && !has_result(&accesses[index]))
        index++;
    if (index == history.count)
        return;
    Access *access = &accesses[index];
    Access *other = &accesses[pick(random, history.count)];
    bool gave_value = other->kind != ACCESS_EMPTY && other->value < history.value_count;
    if (monitor == MONITOR_REGISTER)
        *(access->kind == ACCESS_CAS ? &access->expected : &access->value) =
            pick(random, 8) ? other->value : 0;
    else if (has_result(other)) {
        swap(&access->kind, &other->kind);
        swap(&access->value, &other->value);
    } else if (gave_value && pick(random, 2))
        *access = (Access){access->call, access->completion, ACCESS_REMOVE, other->value, 0};
    else
        access->kind = ACCESS_EMPTY;
}

/* An item that no completed removal will want. */
static uint32_t unwanted_item(const Object *object, const bool *wanted) {
    uint32_t choice = 0;
    while (object->kind == MONITOR_UNORDERED_QUEUE && choice + 1 < object->tail &&
           wanted[object->items[choice]])
        choice++;
    return choice;
}

bool is_linearization(Monitor monitor, Accesses history, const Order *order) {
    Object object = {.kind = monitor, .items = zeroed(history.count, sizeof(uint32_t))};
    bool *done = zeroed(history.count, sizeof *done);
    bool *wanted = zeroed(history.value_count, sizeof *wanted);
    for (uint32_t i = 0; i < history.count; i++)
        if (history.accesses[i].kind == ACCESS_REMOVE && history.accesses[i].completion != TIME_NEVER)
            wanted[history.accesses[i].value] = true;
    bool legal = true;
    Time now = 0;
    for (size_t i = 0; legal && i < order->count; i++) {
        const Access *access = &history.accesses[order->items[i]];
        now = MAX(now, access->call);
        uint32_t choice = access->completion == TIME_NEVER ? unwanted_item(&object, wanted) : 0;
        legal = !done[order->items[i]] && access->completion > now && apply(&object, access, choice);
        done[order->items[i]] = true;
    }
    for (uint32_t i = 0; i < history.count; i++)
        legal &= done[i] || history.accesses[i].completion == TIME_NEVER;
    free(wanted);
    free(done);
    free(object.items);
    return legal;
}

static bool can_finish(Accesses history, uint32_t done, const Object *object) {
    Time horizon = TIME_NEVER;
    for (uint32_t i = 0; i < history.count; i++)
        if (!(done >> i & 1))
            horizon = MIN(horizon, history.accesses[i].completion);
    if (horizon == TIME_NEVER)
        return true;
    for (uint32_t i = 0; i < history.count && history.accesses[i].call < horizon; i++) {
        const Access *access = &history.accesses[i];
        bool chooses = object->kind == MONITOR_UNORDERED_QUEUE && access->kind == ACCESS_REMOVE &&
                       access->completion == TIME_NEVER;
        for (uint32_t choice = 0; !(done >> i & 1) && choice < (chooses ? size_of(object) : 1); choice++) {
            uint32_t items[MOST_SEARCHED];
            Object next = *object;
            next.items = memcpy(items, object->items, sizeof items);
            if (apply(&next, access, choice) && can_finish(history, done | 1U << i, &next))
                return true;
        }
    }
    return false;
}

bool has_linearization(Monitor monitor, Accesses history) {
    uint32_t items[MOST_SEARCHED] = {0};
    return can_finish(history, 0, &(Object){.kind = monitor, .items = items});
}
