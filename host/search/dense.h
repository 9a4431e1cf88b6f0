/* Problems that fit the dense kernel, gathered for one launch. */
#ifndef SEARCH_DENSE_H
#define SEARCH_DENSE_H

#include "device/device.h"
#include "search/timeline.h"

/* A zeroed batch is empty. */
typedef struct {
    ARRAY(Half) events;
    ARRAY(DenseObject) objects;
    Words results; /* by object: the index in its timeline of the return that nothing survives, or NONE */
    Timeline timeline;
    ARRAY(Half) codes; /* by moment, of the problem being added */
} DenseBatch;

extern const Program dense_program;

/* False if the problem does not suit the kernel, or there is no memory. */
bool dense_add(DenseBatch *batch, const DeviceTraits *traits, const Problem *problem);
linsweep_status dense_upload(DenseBatch *batch, Queue *queue, linsweep_error *error);
linsweep_status dense_launch(DenseBatch *batch, Queue *queue, linsweep_error *error);
void dense_clear(DenseBatch *batch);
void dense_free(DenseBatch *batch);

#endif
