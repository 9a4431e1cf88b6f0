/* A register to which no value is written twice, and 0 never.
 *
 * A write heads a chain: itself, the reads of its value, the cas that replaced that, the reads of the new
 * value, and so on. A linearization runs whole chains one after another. A chain whose first completion
 * precedes its last call fills the time between the two; any other can run all at once, just after its last
 * call. So if any order of chains keeps real time, the order by the earlier of those two events does.
 *
 * This is the zone test of Gibbons and Korach (Testing Shared Memories, 1997), with chains for clusters. */
#include "monitors/register.h"

#include "monitors/keyed.h"

#include <assert.h>

typedef struct {
    Accesses object;
    /* By value. The consumer is the cas that must have replaced it. */
    uint32_t *writer, *consumer, *first_read;
    uint32_t *next_read; /* by access */
    uint32_t *chained;   /* accesses, chain by chain, with NO_INDEX after each chain */
    uint32_t chained_count;
    Keyed *chains; /* where each starts in `chained`, keyed by the time by which they are sorted */
    uint32_t chain_count;
} Chains;

static bool writes(const Access *access) { return access->kind != ACCESS_READ; }

/* False if a value is written twice, or 0 at all. */
static bool find_writers(Chains *chains) {
    for (uint32_t i = 0; i < chains->object.count; i++) {
        const Access *access = &chains->object.accesses[i];
        if (!writes(access))
            continue;
        if (access->value == 0 || chains->writer[access->value] != NO_INDEX)
            return false;
        chains->writer[access->value] = i;
    }
    return true;
}

/* The access at `index` took effect; if it is a cas, then so did the writer of what it expected. False if two
 * replaced the same value. */
static bool require(Chains *chains, uint32_t index) {
    while (index != NO_INDEX && chains->object.accesses[index].kind == ACCESS_CAS) {
        uint32_t expected = chains->object.accesses[index].expected;
        if (chains->consumer[expected] != NO_INDEX)
            return chains->consumer[expected] == index;
        chains->consumer[expected] = index;
        index = chains->writer[expected];
    }
    return true;
}

/* Lists the reads of each value in order of call, and finds the consumers. False if that shows a
 * violation. */
static bool link_accesses(Chains *chains) {
    for (uint32_t i = chains->object.count; i-- > 0;) {
        const Access *access = &chains->object.accesses[i];
        if (access->kind == ACCESS_READ) {
            chains->next_read[i] = chains->first_read[access->value];
            chains->first_read[access->value] = i;
        }
        if (access->completion != TIME_NEVER && !require(chains, chains->writer[access->value]))
            return false;
    }
    return true;
}

/* `head` is the write of `value`, or NO_INDEX for the initial value. */
static void build_chain(Chains *chains, uint32_t head, uint32_t value) {
    uint32_t start = chains->chained_count;
    uint32_t *next = chains->chained + start;
    if (head != NO_INDEX)
        *next++ = head;
    for (;;) {
        for (uint32_t read = chains->first_read[value]; read != NO_INDEX; read = chains->next_read[read])
            *next++ = read;
        uint32_t cas = chains->consumer[value];
        *next++ = cas;
        if (cas == NO_INDEX)
            break;
        value = chains->object.accesses[cas].value;
    }
    chains->chained_count = (uint32_t)(next - chains->chained);
    assert(chains->chained_count <= 2 * chains->object.count + 1);

    Time last_call = 0;
    Time first_completion = TIME_NEVER;
    for (const uint32_t *link = chains->chained + start; *link != NO_INDEX; link++) {
        last_call = MAX(last_call, chains->object.accesses[*link].call);
        first_completion = MIN(first_completion, chains->object.accesses[*link].completion);
    }
    /* A chain in which nothing completed need not have happened. */
    if (first_completion != TIME_NEVER)
        chains->chains[chains->chain_count++] =
            keyed(head == NO_INDEX ? 0 : MIN(last_call, first_completion), start);
}

/* Do the chains, in their order, keep real time and hold every completed access? */
static bool run_chains(const Chains *chains, Order *witness) {
    uint32_t missing = 0;
    for (uint32_t i = 0; i < chains->object.count; i++)
        missing += chains->object.accesses[i].completion != TIME_NEVER;
    Time now = 0;
    for (uint32_t i = 0; i < chains->chain_count; i++)
        for (const uint32_t *link = chains->chained + index_of(chains->chains[i]); *link != NO_INDEX;
             link++) {
            const Access *access = &chains->object.accesses[*link];
            now = MAX(now, access->call);
            if (access->completion < now)
                return false;
            missing -= access->completion != TIME_NEVER;
            if (witness)
                witness->items[witness->count++] = *link;
        }
    return missing == 0;
}

MonitorVerdict monitor_register(Arena *arena, Accesses accesses, Order *witness) {
    size_t values = MAX(accesses.value_count, 1);
    Chains chains = {.object = accesses, .writer = no_indices(arena, values)};
    if (!chains.writer || !find_writers(&chains))
        return MONITOR_UNDECIDED;
    chains.consumer = no_indices(arena, values);
    chains.first_read = no_indices(arena, values);
    chains.next_read = ALLOCATE(arena, uint32_t, accesses.count);
    chains.chained = ALLOCATE(arena, uint32_t, 2 * accesses.count + 1);
    chains.chains = ALLOCATE(arena, Keyed, accesses.count + 1);
    if (!chains.consumer || !chains.first_read || !chains.next_read || !chains.chained || !chains.chains)
        return MONITOR_UNDECIDED;
    if (!link_accesses(&chains))
        return MONITOR_INVALID;

    build_chain(&chains, NO_INDEX, 0);
    for (uint32_t i = 0; i < accesses.count; i++)
        if (accesses.accesses[i].kind == ACCESS_WRITE)
            build_chain(&chains, i, accesses.accesses[i].value);
    if (!keyed_sort(chains.chains, chains.chain_count))
        return MONITOR_UNDECIDED;
    return run_chains(&chains, witness) ? MONITOR_VALID : MONITOR_INVALID;
}
