/* The state has a cell for each key. */
#include "models/shapes.h"
#include "models/summarizer.h"
#include "models/transaction/transaction.h"

typedef struct {
    Value whole, key, value;
    bool writes;
} MicroOp;

static size_t count_micro_ops(const Summarizing *work, const LiveOperation *live) {
    return has_failed(live) ? 0 : value_count(work->values, value_used(&live->operation));
}

static MicroOp micro_op_at(const Summarizing *work, const LiveOperation *live, size_t index) {
    const Values *values = work->values;
    Value whole = value_item(values, value_used(&live->operation), index);
    return (MicroOp){whole, value_item(values, whole, 1), value_item(values, whole, 2),
                     micro_op_kind(values, value_item(values, whole, 0)) == MICRO_OP_WRITE};
}

/* A transaction's writes take effect with its last step. */
static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    for (const TakenStep *step = steps; step < steps + count; step++)
        for (size_t i = 0; step->is_last && i < count_micro_ops(work, &step->live); i++) {
            MicroOp op = micro_op_at(work, &step->live, i);
            if (!op.writes && (has_crashed(&step->live) || op.value == VALUE_NIL))
                continue;
            StateCell *cell = summary_cell(work, state, op.key);
            if (!cell)
                return;
            if (cell->changed_until != step->live.completion.event) /* else it has just written this key */
                (op.writes ? cell_overwrite : cell_observe)(cell, &step->live);
            cell->value = op.writes ? op.value : cell->value;
        }
}

/* Transactions that were called before the cut lose their reads. Then no result depends on a write that
 * completed before the call of another to the same key, if that succeeded before the cut. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut), kept = count;
    Index *keys = &work->indexes[0];
    ARRAY(uint64_t) overwritten_at = {0}; /* by key: the latest such call */
    index_clear(keys);
    for (size_t i = count; i-- > 0 && !work->no_memory;) {
        LiveOperation live = operations->items[i];
        size_t micro_ops = count_micro_ops(work, &live);
        work->items.count = 0;
        for (size_t j = 0; j < micro_ops; j++) {
            MicroOp op = micro_op_at(work, &live, j);
            if (!op.writes)
                continue;
            uint32_t key = index_find(keys, op.key);
            bool is_overwritten = key < overwritten_at.count;
            if (!is_overwritten || !succeeded_before(&live, overwritten_at.items[key]))
                summary_add_item(work, op.whole);
            if (!is_overwritten && succeeded_before(&live, cut)) {
                work->no_memory |= !ARRAY_PUSH(overwritten_at, live.call.event);
                index_add(keys, op.key);
                work->no_memory |= keys->failed;
            }
        }
        if (micro_ops && (work->items.count == micro_ops || rewrite_micro_ops(work, &live)))
            operations->items[--kept] = live;
    }
    remove_live_range(operations, 0, kept);
    ARRAY_FREE(overwritten_at);
    return cut;
}

const Summarizer transaction_summarizer = {.begin = begin_from_map,
                                           .advance = advance,
                                           .resume = resume_from_map,
                                           .abridge = abridge,
                                           .drop_unseen = drop_other_keys};
