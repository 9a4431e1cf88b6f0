/* What all of a checker's threads share: the devices, the memory cap and the totals. */
#ifndef SEARCH_COURT_H
#define SEARCH_COURT_H

#include "base/options.h"
#include "base/text.h"
#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_COURT_DEVICES = 16 };

typedef struct Court {
    const Options *options;
    atomic_bool cancelled; /* for good */
    atomic_bool stop;      /* the call in progress */

    /* Under --device auto, work begins on the host, and moves once it is worth starting a driver. */
    pthread_mutex_t choosing;
    atomic_bool chosen;
    Device *devices[MOST_COURT_DEVICES];
    size_t device_count;
    Text device_names, notice;

    pthread_mutex_t lock; /* of what follows */
    pthread_cond_t repaid;
    uint64_t resident_at_start, room, lent;
    size_t seats;
    linsweep_stats totals;
} Court;

/* A court needs closing even if this fails. */
linsweep_status court_open(Court *court, const Options *options, bool needs_opencl, linsweep_error *error);
void court_close(Court *court);

void court_choose_devices(Court *court); /* ends the wait on the host */
size_t court_take_seat(Court *court);
Device *court_device(Court *court, size_t seat); /* seats take the devices in turn */

/* Bytes of workspace that each thread may use without asking. */
uint64_t court_allowance(const Court *court, const DeviceTraits *traits);
/* Waits until the bytes are free, or all that could ever be, and returns how many it lends: 0 on `stop`. */
uint64_t court_borrow(Court *court, uint64_t bytes);
void court_repay(Court *court, uint64_t bytes);

void court_add_totals(Court *court, linsweep_stats *counts); /* and zeroes them */
linsweep_stats court_totals(Court *court);

#endif
