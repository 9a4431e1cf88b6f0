/* Support where the state is cells: every write that a kept operation could have seen.
 *
 * That alone is sound, but would shrink a stale read to a read of a value that nobody wrote. So a shield that
 * hides a write stays too, and so does the last write that it hides, when no other could have been seen. */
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

static void keep_evidence(Support *support, uint32_t part) {
    support_keep(support, part);
    support->marks.items[part] |= MARK_TESTIFIES;
}

static void support_need(Support *support, Touch need) {
    const Footprints *footprint = &support->footprint;
    Lookup lookup = {.observer = need.part,
                     .shield = find_shield(&support->writers, need),
                     .visit = keep_source,
                     .context = support};
    support->need_count++;
    find_sources(&support->writers, need, &lookup);
    if (!lookup.plain_sources && lookup.origin != NONE)
        keep_evidence(support, lookup.origin);
    bool eclipsed = lookup.eclipsed || support->excerpt->items[need.part].eclipsed;
    while (support->chain.count) {
        Word link = support->chain.items[--support->chain.count];
        for (Word i = footprint->starts.items[link]; i < footprint->starts.items[link + 1]; i++)
            if (is_need(footprint->touches.items[i])) {
                find_sources(&support->writers, footprint->touches.items[i], &lookup);
                eclipsed |= lookup.eclipsed;
            }
    }
    if (eclipsed && lookup.shield != NONE && lookup.shield != need.part) {
        keep_evidence(support, lookup.shield);
        support->marks.items[need.part] |= MARK_ECLIPSED;
    }
}

void support_by_cells(Support *support) {
    const Footprints *footprint = &support->footprint;
    support->need_count = 0;
    for (Word i = 0; i < support->excerpt->count; i++) {
        support->spare_twin.items[i] = i;
        support->visits.items[i] = 0;
    }
    for (uint32_t part; support_next(support, &part);)
        for (Word i = footprint->starts.items[part]; i < footprint->starts.items[part + 1]; i++)
            if (is_need(footprint->touches.items[i]) && !is_crashed(&support->excerpt->items[part]))
                support_need(support, footprint->touches.items[i]);
}
