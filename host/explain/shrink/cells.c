/* Support where the state is cells: every write that a kept operation could have seen.
 *
 * That alone is sound, but it would shrink a stale read to a read of a value that nobody wrote, which hides
 * the bug. So the overwriter stays too, as evidence; and so does the stale write, if the read has no other
 * source. */
#include "explain/shrink/support.h"

/* A crashed source matters only if it took effect for this need, so its own needs are met within the same
 * bounds. Each need can use up one of its twins. */
static void keep_source(void *context, uint32_t source) {
    Support *support = context;
    if (!is_crashed(&support->excerpt->items[source])) {
        support_keep(support, source);
    } else if (support->visits.items[source] != support->need_count) {
        support->visits.items[source] = support->need_count;
        support->chain.items[support->chain.count++] = source;
        Word *spare = &support->spare_twin.items[source];
        if (*spare != NONE) {
            support_keep(support, *spare);
            *spare = support->next_twin.items[*spare];
        }
    }
}

static void keep_evidence(Support *support, uint32_t entry) {
    support_keep(support, entry);
    support->marks.items[entry] |= MARK_EVIDENCE;
}

static void support_need(Support *support, Effect need) {
    const Effects *effects = &support->effects;
    SourceQuery query = {.observer = need.entry,
                         .overwriter = find_overwriter(&support->writes, need),
                         .visit = keep_source,
                         .context = support};
    support->need_count++;
    find_sources(&support->writes, need, &query);
    if (!query.plain_sources && query.stale != NONE)
        keep_evidence(support, query.stale);
    bool misses_older_write =
        query.misses_older_write || support->excerpt->items[need.entry].misses_older_write;
    while (support->chain.count) {
        Word link = support->chain.items[--support->chain.count];
        for (Word i = effects->starts.items[link]; i < effects->starts.items[link + 1]; i++)
            if (is_need(effects->list.items[i])) {
                find_sources(&support->writes, effects->list.items[i], &query);
                misses_older_write |= query.misses_older_write;
            }
    }
    if (misses_older_write && query.overwriter != NONE && query.overwriter != need.entry) {
        keep_evidence(support, query.overwriter);
        support->marks.items[need.entry] |= MARK_MISSES_OLDER_WRITE;
    }
}

void support_by_cells(Support *support) {
    const Effects *effects = &support->effects;
    support->need_count = 0;
    for (Word i = 0; i < support->excerpt->count; i++) {
        support->spare_twin.items[i] = i;
        support->visits.items[i] = 0;
    }
    for (uint32_t entry; support_next(support, &entry);)
        for (Word i = effects->starts.items[entry]; i < effects->starts.items[entry + 1]; i++)
            if (is_need(effects->list.items[i]) && !is_crashed(&support->excerpt->items[entry]))
                support_need(support, effects->list.items[i]);
}
