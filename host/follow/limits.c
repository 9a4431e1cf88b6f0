#include "follow/limits.h"

#include "base/array.h"

/* An operation is two events, and takes about 200 bytes while it is kept, or several times that with large
 * values. */
enum { MOST_KEPT_EVENTS = 1 << 18, MEMORY_PER_KEPT_EVENT = 2048, TIDYINGS_IN_KEPT = 8 };
enum { MOST_SPARE_BYTES = 8 << 20, SPARES_IN_MEMORY = 32 };
static const double SWEEP_SHARE = 0.3, TINY_SWEEP_SHARE = 1e9;

FollowLimits follow_limits(const Options *options) {
    uint64_t kept = MIN((uint64_t)MOST_KEPT_EVENTS, options->memory / MEMORY_PER_KEPT_EVENT);
    FollowLimits limits = {.lag = 32,
                           .stride = 256,
                           .reach = 2048,
                           .round_events = MAX(kept / TIDYINGS_IN_KEPT, 1),
                           .kept_events = kept,
                           .tidying_events = kept / TIDYINGS_IN_KEPT,
                           .spare_bytes = MIN((uint64_t)MOST_SPARE_BYTES, options->memory / SPARES_IN_MEMORY),
                           .sweep_share = SWEEP_SHARE};
    if (tuned(options, TUNE_TINY)) {
        limits.lag = limits.stride = limits.reach = limits.spare_bytes = 0;
        limits.round_events = 1;
        limits.sweep_share = TINY_SWEEP_SHARE;
    }
    return limits;
}
