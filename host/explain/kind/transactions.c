/* The anomalies of operations that both read and write. Each is a violation by itself, so one that involves
 * the failing operation is also put into words. */
#include "explain/kind/relations.h"

enum { FAILING = 0, MOST_READS_COMPARED = 256 };

static bool has_snapshots(const Classifier *classifier) {
    const Rules *rules = &classifier->rechecker->rules;
    return rules->model->has_substeps && !is_atomic(rules->condition);
}

static const ExcerptEntry *member_entry(const Classifier *classifier, size_t member) {
    return whole_entry(classifier, classifier->members.items[member]);
}

/* ---- One operation ---- */

/* Two reads of a cell, with no change of its own between them. */
static const Effect *find_other_read(const Effect *first, const Effect *end) {
    for (const Effect *later = first + 1; later < end && later < first + MOST_READS_COMPARED; later++)
        if (later->cell == first->cell && (!is_need(*later) || later->value != first->value))
            return is_need(*later) ? later : NULL;
    return NULL;
}

static FailureKind kind_of_rereading(Classifier *classifier, size_t member) {
    EffectRange range = effects_of(classifier->evidence.whole, classifier->members.items[member]);
    for (const Effect *first = range.first; first < range.end; first++) {
        const Effect *second = is_need(*first) ? find_other_read(first, range.end) : NULL;
        if (second && member == FAILING) {
            word_relation(classifier, "it read key # twice, and got ", first, member);
            quote_value(classifier->rechecker->values, first->value, &classifier->reason);
            text_add(&classifier->reason, " and then ");
            quote_value(classifier->rechecker->values, second->value, &classifier->reason);
        }
        if (second)
            return FAILURE_NON_REPEATABLE_READ;
    }
    return FAILURE_NONE;
}

/* ---- Two ---- */

typedef struct {
    Classifier *classifier;
    size_t reader, writer;
    const Relation *forth, *back; /* of the reader to the writer, and the reverse */
} Pair;

static void word(const Pair *pair, const char *pattern, const Effect *effect) {
    if (pair->reader == FAILING && pair->classifier->explainer->has_transactions)
        word_relation(pair->classifier, pattern, effect, pair->writer);
}

static FailureKind find_lost_update(const Pair *pair) {
    if (!pair->forth->shared)
        return FAILURE_NONE;
    word(pair, "it read $ and then wrote that key, and so did @", pair->forth->shared);
    return FAILURE_LOST_UPDATE;
}

static FailureKind find_fractured_read(const Pair *pair) {
    if (!pair->forth->seen || !pair->forth->missed)
        return FAILURE_NONE;
    word(pair, "it saw $, from @, ", pair->forth->seen);
    word(pair, "and missed that transaction's $", pair->forth->missed);
    return FAILURE_FRACTURED_READ;
}

/* Overwritten values are left to cells.c, which needs no proof of their source. */
static FailureKind find_missed_append(const Pair *pair) {
    const Classifier *classifier = pair->classifier;
    const Effect *missed = pair->forth->missed;
    if (!missed || missed->kind != EFFECT_APPENDS ||
        !precedes(member_entry(classifier, pair->writer), member_entry(classifier, pair->reader)))
        return FAILURE_NONE;
    return kind_of_missed_write(classifier, *missed, *pair->forth->missing);
}

FailureKind kind_of_pair(Classifier *classifier) {
    static FailureKind (*const rules[])(const Pair *) = {find_lost_update, find_fractured_read,
                                                         find_missed_append};
    bool has_transactions = classifier->explainer->has_transactions;
    FailureKind kind = FAILURE_NONE;
    for (size_t member = 0; has_transactions && !kind && member < classifier->members.count; member++)
        kind = kind_of_rereading(classifier, member);
    Relations relations = {0};
    size_t count = !kind && find_relations(classifier, &relations) ? relations.count : 0;
    for (size_t rule = 0; rule < LENGTH(rules); rule++)
        for (size_t i = 0; !kind && i < count * count; i++) {
            size_t reader = i / count, writer = i % count;
            kind = rules[rule](&(Pair){classifier, reader, writer, relation(&relations, reader, writer),
                                       relation(&relations, writer, reader)});
        }
    free(relations.pairs);
    return kind;
}

/* ---- Cycles ---- */

/* Why one member must come after another. The first that holds is taken. */
typedef enum { EDGE_NONE, EDGE_SEES, EDGE_FOLLOWS, EDGE_IS_MISSED, EDGE_COUNT } Edge;

static Edge edge_between(const Classifier *classifier, const Relations *relations, size_t later,
                         size_t earlier) {
    if (relation(relations, later, earlier)->seen)
        return EDGE_SEES;
    if (precedes(member_entry(classifier, earlier), member_entry(classifier, later)) &&
        !member_entry(classifier, earlier)->has_failed)
        return EDGE_FOLLOWS;
    return relation(relations, earlier, later)->missed ? EDGE_IS_MISSED : EDGE_NONE;
}

/* Each member must come after the next, and the last after the first. */
typedef struct {
    size_t members[MOST_MEMBERS], length;
    Edge edges[MOST_MEMBERS];
} MemberCycle;

/* Breadth first, so it is a shortest one through `start`. */
static MemberCycle find_cycle(const Classifier *classifier, const Relations *relations, size_t start) {
    size_t queue[MOST_MEMBERS] = {start}, queued = 1, parent[MOST_MEMBERS] = {0}, depth[MOST_MEMBERS] = {0};
    MemberCycle cycle = {0};
    for (size_t next = 0; next < queued; next++) {
        size_t member = queue[next];
        if (member != start && edge_between(classifier, relations, member, start)) {
            cycle.length = depth[member] + 1;
            for (size_t i = cycle.length, to = start; i-- > 0; to = member, member = parent[member]) {
                cycle.members[i] = member;
                cycle.edges[i] = edge_between(classifier, relations, member, to);
            }
            break;
        }
        for (size_t other = 0; other < relations->count; other++)
            if (other != start && !depth[other] && edge_between(classifier, relations, member, other)) {
                parent[other] = member;
                depth[other] = depth[member] + 1;
                queue[queued++] = other;
            }
    }
    return cycle;
}

/* Snapshot isolation allows a cycle in which two writes in a row are missed (Fekete et al., "Making Snapshot
 * Isolation Serializable", 2005), unless it is of two transactions that write one key. */
static FailureKind name_cycle(const Classifier *classifier, const Relations *relations,
                              const MemberCycle *cycle) {
    size_t counts[EDGE_COUNT] = {0};
    bool misses_twice_in_a_row = false;
    for (size_t i = 0; i < cycle->length; i++) {
        counts[cycle->edges[i]]++;
        misses_twice_in_a_row |=
            cycle->edges[i] == EDGE_IS_MISSED && cycle->edges[(i + 1) % cycle->length] == EDGE_IS_MISSED;
    }
    if (misses_twice_in_a_row && has_snapshots(classifier))
        return cycle->length == 2 && relation(relations, cycle->members[0], cycle->members[1])->conflict
                   ? FAILURE_WRITE_CONFLICT
                   : FAILURE_NONE;
    if (counts[EDGE_IS_MISSED] > 1)
        return misses_twice_in_a_row || counts[EDGE_FOLLOWS] ? FAILURE_WRITE_SKEW : FAILURE_LONG_FORK;
    if (counts[EDGE_IS_MISSED])
        return counts[EDGE_FOLLOWS] ? FAILURE_STALE_READ : FAILURE_READ_SKEW;
    return counts[EDGE_FOLLOWS] ? FAILURE_FUTURE_READ : FAILURE_CIRCULAR_FLOW;
}

/* It goes round from the failing operation, each time to a member that must come later. */
static void word_cycle(Classifier *classifier, const Relations *relations, const MemberCycle *cycle) {
    for (size_t i = cycle->length; i-- > 0;) {
        size_t later = cycle->members[i], earlier = cycle->members[(i + 1) % cycle->length];
        text_add(&classifier->reason, i + 1 == cycle->length ? "it " : ", which ");
        if (cycle->edges[i] == EDGE_IS_MISSED)
            word_relation(classifier, i ? "missed $, from @" : "missed its $",
                          relation(relations, earlier, later)->missed, later);
        else if (cycle->edges[i] == EDGE_SEES)
            word_relation(classifier, i ? "wrote the $ that was read by @" : "wrote the $ that it read",
                          relation(relations, later, earlier)->seen, later);
        else
            word_relation(classifier, i ? "came before @" : "came before it", NULL, later);
    }
}

FailureKind kind_of_cycle(Classifier *classifier) {
    Relations relations;
    FailureKind kind = FAILURE_NONE;
    size_t count = find_relations(classifier, &relations) ? relations.count : 0;
    for (size_t start = 0; !kind && start < count; start++) {
        MemberCycle cycle = find_cycle(classifier, &relations, start);
        kind = cycle.length ? name_cycle(classifier, &relations, &cycle) : FAILURE_NONE;
        if (kind && start == FAILING)
            word_cycle(classifier, &relations, &cycle);
        if (kind == FAILURE_WRITE_CONFLICT && start == FAILING)
            word_relation(classifier, ", and both wrote key #",
                          relation(&relations, start, cycle.members[1])->conflict, start);
    }
    free(relations.pairs);
    return kind;
}
