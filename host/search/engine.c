#include "search/engine.h"

#include "base/status.h"
#include "search/selftest.h"

linsweep_status engine_refresh(Engine *engine) {
    if (engine->court->stop)
        return FAIL(engine->error, LINSWEEP_CANCELLED, "cancelled");
    engine_lap(engine, &engine->counts.encoding_seconds);
    court_add_totals(engine->court, &engine->counts);
    Device *device = court_device(engine->court, engine->seat);
    engine->lap_began = clock_seconds();
    if (device == engine->device)
        return LINSWEEP_OK;
    Queue *queue;
    linsweep_status status = queue_open(device, &queue, engine->error);
    if (status == LINSWEEP_OK) {
        queue_close(engine->queue);
        engine->queue = queue;
        engine->device = device;
    }
    engine_lap(engine, &engine->counts.startup_seconds);
    return status;
}

linsweep_status engine_load(Engine *engine, Program program) {
    engine_lap(engine, &engine->counts.encoding_seconds);
    linsweep_status status = queue_load(engine->queue, program, test_program, engine->error);
    engine_lap(engine, &engine->counts.startup_seconds);
    return status;
}
