/* Every operation writes before it reads, so it sees nothing of what completed before its call, and there is
 * no state to keep. */
#include "models/summarizer.h"
#include "models/wr/wr.h"

/* An operation that is under way at the cut is made to return its own value, which it can in any order. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut), kept = 0;
    for (size_t i = 0; i < count; i++) {
        LiveOperation live = operations->items[i];
        if (has_failed(&live) || succeeded_before(&live, cut))
            continue;
        Value own[] = {live.operation.input, live.operation.input};
        if (has_succeeded(&live))
            live.operation.output =
                work->rules->model == &model_wr
                    ? own[0]
                    : summary_checked(work, value_of_items(work->values, KIND_VECTOR, own, LENGTH(own)));
        operations->items[kept++] = live;
    }
    remove_live_range(operations, kept, count);
    return cut;
}

const Summarizer wr_summarizer = {.abridge = abridge};
