#include "device/memory.h"

#include "base/array.h"
#include "base/clock.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

enum { CPU_ALLOWANCE = 16 << 20, GPU_ALLOWANCE = 1 << 30, ALLOWANCES_IN_CAP = 8, HOLDINGS_IN_CAP = 4 };
static const double SECONDS_BETWEEN_CHECKS = 0.1;

static uint64_t resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *pages = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

void memory_open(MemoryBudget *memory, uint64_t cap, const atomic_bool *stop) {
    *memory = (MemoryBudget){.cap = cap, .resident_at_start = resident_bytes(), .stop = stop};
    pthread_mutex_init(&memory->lock, NULL);
    clock_init_condition(&memory->repaid);
}

void memory_close(MemoryBudget *memory) {
    assert(!memory->lent && !memory->held);
    pthread_mutex_destroy(&memory->lock);
    pthread_cond_destroy(&memory->repaid);
}

uint64_t memory_in_use(const MemoryBudget *memory) {
    uint64_t resident = resident_bytes();
    return resident - MIN(resident, memory->resident_at_start);
}

uint64_t memory_allowance(const MemoryBudget *memory, const DeviceTraits *traits, uint32_t users) {
    uint64_t part =
        MIN(MIN(memory->cap, traits->memory) / ALLOWANCES_IN_CAP / users, traits->largest_buffer / 2);
    return MIN(part, (uint64_t)(traits->is_parallel ? GPU_ALLOWANCE : CPU_ALLOWANCE));
}

/* The cap, less what histories and drivers have taken, and less the threads' allowances. A driver alone can
 * exceed a small cap, so a part of the cap is always lendable. */
static uint64_t measure_lendable(const MemoryBudget *memory, const DeviceTraits *traits) {
    uint64_t cap = MIN(memory->cap, traits->memory);
    uint64_t taken = memory_in_use(memory) + cap / ALLOWANCES_IN_CAP;
    return MAX(cap - MIN(cap, taken), cap / ALLOWANCES_IN_CAP);
}

uint64_t memory_borrow(MemoryBudget *memory, const DeviceTraits *traits, uint64_t bytes) {
    pthread_mutex_lock(&memory->lock);
    while (memory->lent && memory->lent + bytes > memory->lendable && !*memory->stop)
        clock_wait(&memory->repaid, &memory->lock, SECONDS_BETWEEN_CHECKS);
    if (!memory->lent)
        memory->lendable = measure_lendable(memory, traits);
    bytes = *memory->stop ? 0 : MIN(bytes, memory->lendable);
    memory->lent += bytes;
    pthread_mutex_unlock(&memory->lock);
    return bytes;
}

void memory_repay(MemoryBudget *memory, uint64_t bytes) {
    pthread_mutex_lock(&memory->lock);
    assert(bytes <= memory->lent);
    memory->lent -= bytes;
    pthread_cond_broadcast(&memory->repaid);
    pthread_mutex_unlock(&memory->lock);
}

bool memory_hold(MemoryBudget *memory, uint64_t *held, uint64_t bytes) {
    uint64_t change = bytes - *held; /* it wraps for a decrease */
    uint64_t total = atomic_fetch_add(&memory->held, change) + change;
    if (total > memory->cap / HOLDINGS_IN_CAP && bytes > *held) {
        atomic_fetch_sub(&memory->held, change);
        return false;
    }
    *held = bytes;
    return true;
}
