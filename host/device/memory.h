/* The memory cap, as the threads of one checker share it for their workspaces. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    uint64_t cap, resident_at_start;
    const atomic_bool *stop;

    pthread_mutex_t lock; /* of what follows */
    pthread_cond_t repaid;
    uint64_t room, lent;
} MemoryBudget;

void memory_open(MemoryBudget *memory, uint64_t cap, const atomic_bool *stop);
void memory_close(MemoryBudget *memory);

/* Bytes of workspace on a device that each of so many users may have without asking. */
uint64_t memory_allowance(const MemoryBudget *memory, const DeviceTraits *traits, uint32_t users);
/* Waits until the bytes are free, or all that could ever be, and returns how many it lends: 0 on `stop`. */
uint64_t memory_borrow(MemoryBudget *memory, const DeviceTraits *traits, uint64_t bytes);
void memory_repay(MemoryBudget *memory, uint64_t bytes);

#endif
