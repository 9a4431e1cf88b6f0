/* One thread's way to its device, and its account of where the time goes. */
#ifndef SEARCH_ENGINE_H
#define SEARCH_ENGINE_H

#include "base/clock.h"
#include "search/court.h"

typedef struct {
    Court *court;
    const Options *options;
    size_t seat;
    Device *device;
    Queue *queue;
    linsweep_stats counts; /* not yet in the court's totals */
    double lap_began;
    linsweep_error *error; /* of the call in progress */
} Engine;

/* Moves to the device that the court now has for it, which loses the buffers. Fails once the run is stopped.
 */
linsweep_status engine_refresh(Engine *engine);
linsweep_status engine_load(Engine *engine, Program program);

static inline const DeviceTraits *engine_traits(const Engine *engine) {
    return device_traits(engine->device);
}

/* Adds the time since the last lap to one of the engine's counts, and returns it. */
static inline double engine_lap(Engine *engine, double *seconds) {
    double lap = clock_seconds() - engine->lap_began;
    engine->lap_began += lap;
    *seconds += lap;
    return lap;
}

#endif
