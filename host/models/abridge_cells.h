/* Abridging for a model whose state is cells, and whose operations each use one.
 *
 * Operations that were called before the cut lose their results: reads are dropped, and a change no longer
 * depends on what it finds. That only allows more. A cell's anchor is the last-called operation that
 * succeeded before the cut and shows all that the cell then held. It becomes a plain write of that. Every
 * result that is left comes after the anchor, so none can depend on what completed before the anchor was
 * called, and that is dropped too. Crashed changes stay, since they may yet take effect. */
#ifndef MODELS_ABRIDGE_CELLS_H
#define MODELS_ABRIDGE_CELLS_H

#include "models/summarizer.h"

/* What an operation that succeeded does. */
typedef struct {
    enum { CELL_UNUSED, CELL_SHOWN, CELL_OVERWRITTEN, CELL_APPENDED } kind;
    Value cell;
    /* The plain write or append that leaves the same: an index among the model's functions, and its value. */
    uint32_t function;
    Value value;
    bool leaves_initial; /* optional: it leaves the cell as the object starts */
} CellAccess;

typedef CellAccess DescribeCellAccess(const Summarizing *work, const LiveOperation *live);

/* As a summarizer's `abridge`. */
uint64_t abridge_cells(Summarizing *work, LiveOperations *operations, uint64_t cut,
                       DescribeCellAccess *describe);

#endif
