/* A problem of a queue or a stack, as single accesses to a container that starts empty.
 *
 * The initial items become additions that precede all else. A drain becomes a removal for each item and an
 * empty result. A crashed drain becomes as many crashed removals as there could be items. Times are
 * renumbered to make room for those. */
#ifndef SOLVE_CONTAINER_HISTORY_H
#define SOLVE_CONTAINER_HISTORY_H

#include "problem/stream.h"

typedef struct {
    ARRAY(Access) accesses; /* in order of call, and none is an ACCESS_DRAIN */
    Words entries;          /* by access: the index of its entry, or NONE for an initial item */
    uint32_t value_count;   /* values are less than this, and none is 0 */
} ContainerHistory;

static inline bool is_container(const Problem *problem) {
    return problem->monitor != MONITOR_NONE && problem->monitor != MONITOR_REGISTER;
}

/* Fills a zeroed history, which needs freeing even if this fails for want of memory. The problem's first
 * state must be a count, and then the items in an order in which they could have been added. */
bool container_history_fill(ContainerHistory *history, const Problem *problem);
void container_history_free(ContainerHistory *history);

/* Whether the next access must follow this one, though their times do not say so. That holds within a drain,
 * unless nothing else was called or completed during it. */
static inline bool precedes_next(const ContainerHistory *history, size_t index) {
    const Access *access = &history->accesses.items[index];
    return index + 1 < history->accesses.count && access->completion != TIME_NEVER &&
           access[1].call < access->completion &&
           history->entries.items[index + 1] == history->entries.items[index];
}

/* The problem's time for the completion of an access. */
Time container_history_time(const ContainerHistory *history, const Problem *problem, Time completion);

/* Turns an order of accesses into a path. In an unordered queue, each crashed removal must be able to take
 * the least item. False without memory. */
bool container_history_path(const ContainerHistory *history, const Problem *problem, const Order *order,
                            Path *path);

#endif
