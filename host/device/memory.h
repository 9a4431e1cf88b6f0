/* How the threads of one checker share --memory for their workspaces. Each has a small allowance that it may
 * use without asking. A thread that needs more borrows it from what the cap has left, and repays it
 * afterwards. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    uint64_t cap;
    uint64_t resident_at_start; /* the process's size, which does not count towards the cap */
    const atomic_bool *stop;    /* ends any wait */

    _Atomic uint64_t held; /* see memory_hold */

    pthread_mutex_t lock; /* of what follows */
    pthread_cond_t repaid;
    uint64_t lendable; /* as measured when nothing was lent */
    uint64_t lent;
} MemoryBudget;

void memory_open(MemoryBudget *memory, uint64_t cap, const atomic_bool *stop);
void memory_close(MemoryBudget *memory);
/* By how much the process has grown since the budget was opened. */
uint64_t memory_in_use(const MemoryBudget *memory);

/* Bytes of workspace on a device that each of so many users may have without asking. */
uint64_t memory_allowance(const MemoryBudget *memory, const DeviceTraits *traits, uint32_t users);
/* Waits until so many bytes are free, or until nothing is lent. Returns how many it lends, which may be
 * fewer, and is 0 after `stop`. */
uint64_t memory_borrow(MemoryBudget *memory, const DeviceTraits *traits, uint64_t bytes);
void memory_repay(MemoryBudget *memory, uint64_t bytes);

/* For the searches on the host, which keep their memory while other work runs, and so can neither wait nor be
 * waited for. Together they may hold a part of the cap. Changes one's `*held` to so many bytes, unless that
 * would be too many. */
bool memory_hold(MemoryBudget *memory, uint64_t *held, uint64_t bytes);

#endif
