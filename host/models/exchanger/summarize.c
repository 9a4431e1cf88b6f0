/* Partners overlap, and between exchanges there is no state to keep. */
#include "models/exchanger/exchanger.h"
#include "models/summarizer.h"

static bool needs_partner(const LiveOperation *live) {
    return has_succeeded(live) && live->operation.output != VALUE_NIL;
}

/* The last call in the later half at which none that needs a partner is under way; or else the cut. */
static uint64_t find_quiet_cut(const LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut);
    uint64_t quiet = cut, busy_until = 0;
    for (size_t i = 0; i < count; i++) {
        const LiveOperation *live = &operations->items[i];
        if (busy_until < live->call.event && 2 * i >= count)
            quiet = live->call.event;
        if (needs_partner(live))
            busy_until = MAX(busy_until, live->completion.event);
    }
    return busy_until < cut ? cut : quiet;
}

/* The calls that completed before the cut are dropped. One that is under way may have had such a partner, so
 * it counts as crashed, until a later cut is past its completion. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    (void)work;
    cut = find_quiet_cut(operations, cut);
    size_t count = count_called_before(operations, cut), kept = 0;
    for (size_t i = 0; i < count; i++) {
        LiveOperation live = operations->items[i];
        if (has_failed(&live) || ((has_succeeded(&live) || live.is_weakened) && live.completion.event < cut))
            continue;
        if (needs_partner(&live))
            weaken_live(&live, live.operation.input);
        operations->items[kept++] = live;
    }
    remove_live_range(operations, kept, count);
    return cut;
}

const Summarizer exchanger_summarizer = {.abridge = abridge};
