/* With the order of each key's appends known (key_history.h), an order of the transactions gives every read
 * its result exactly if it keeps these edges:
 *
 *     ww   from each append that is read to the next in the list, and from the last to every unseen one
 *     wr   from the last append that a read has, apart from its own transaction's, to that read
 *     rw   from a read to the next append in the list, or if there is none to every unseen one
 *
 * An unseen append is in no read of its key, so it follows all of them, and among the unseen any order will
 * do. A crashed transaction took effect if one of its appends was read, and then all of them did. Otherwise
 * no result depends on it, and it has no edge out, so it is on no cycle. */
#include "models/list_append/key_history.h"
#include "models/list_append/list_append.h"

/* A micro-op, in a list of those on its key. */
typedef struct {
    Word transaction : 31, appends : 1;
    Value value;
    Word next; /* NONE for the last */
} LinkedOp;

typedef struct {
    Word first, last;
} LinkedKey;

/* An object's micro-ops, by key. */
typedef struct {
    Index keys;
    ARRAY(LinkedKey) ends;
    ARRAY(LinkedOp) ops;
} OpsByKey;

enum {
    BYTES_PER_OP = 20,
    BYTES_PER_ACCESS = 64
}; /* in the first with its key, in the second with its element */

static bool link_op(OpsByKey *by_key, Word transaction, ListOp op) {
    Word key = index_add(&by_key->keys, op.key), number = (Word)by_key->ops.count;
    if (by_key->keys.failed || number == NONE ||
        !ARRAY_PUSH(by_key->ops, (LinkedOp){transaction & INT32_MAX, op.appends, op.value, NONE}))
        return false;
    if (key == by_key->ends.count)
        return ARRAY_PUSH(by_key->ends, (LinkedKey){number, number});
    LinkedKey *ends = &by_key->ends.items[key];
    by_key->ops.items[ends->last].next = number;
    ends->last = number;
    return true;
}

/* Failed transactions are there to name a read of their appends. False if another is malformed. */
static bool link_ops(OpsByKey *by_key, const Rules *rules, const Operation *operations, Word count,
                     DependencyGraph *graph) {
    ListOpReader reader = {.values = rules->values};
    bool is_well_formed = true;
    for (Word i = 0; i < count && is_well_formed && graph_works(graph); i++) {
        const Operation *operation = &operations[i];
        is_well_formed = read_list_ops(&reader, operation) || operation->outcome == OUTCOME_FAIL;
        graph->warnings.changed_writes += reader.changes_append;
        for (size_t op = 0; op < reader.ops.count; op++)
            graph->no_memory |= !link_op(by_key, i, reader.ops.items[op]);
        graph->no_memory |= reader.no_memory;
        graph_spend(graph, 1 + reader.ops.count, by_key->ops.count * BYTES_PER_OP);
    }
    ARRAY_FREE(reader.ops);
    return is_well_formed;
}

static bool gather_accesses(KeyHistory *history, const OpsByKey *by_key, Word key) {
    history->key = (Value)by_key->keys.keys.items[key];
    history->accesses.count = 0;
    bool ok = true;
    for (Word i = by_key->ends.items[key].first; ok && i != NONE; i = by_key->ops.items[i].next) {
        LinkedOp op = by_key->ops.items[i];
        ok = ARRAY_PUSH(history->accesses, (ListAccess){.transaction = history->first + op.transaction,
                                                        .value = op.value,
                                                        .appends = op.appends});
    }
    history->graph->no_memory |= !ok;
    return graph_spend(history->graph, history->accesses.count,
                       by_key->ops.count * BYTES_PER_OP + history->accesses.count * BYTES_PER_ACCESS);
}

/* ---- Edges ---- */

static const ListAccess *append_at(const KeyHistory *history, size_t position) {
    return &history->accesses.items[history->versions.items[position].append];
}

static void add_ww(const KeyHistory *history, const ListAccess *from, const ListAccess *to, Word reader) {
    graph_add_dependency(history->graph, from->transaction, to->transaction, reader,
                         (DependencyReason){DEPENDENCY_WW, history->key, from->value, to->value});
}

/* Either end may be a junction. `later` is VALUE_ABSENT if the second is. */
static void add_rw(const KeyHistory *history, Word from, Word to, Value later) {
    graph_add_dependency(history->graph, from, to, from < history->graph->operation_count ? from : NONE,
                         (DependencyReason){DEPENDENCY_RW, history->key, VALUE_ABSENT, later});
}

static void add_seen_appends(const KeyHistory *history) {
    for (size_t i = history->initial_length; i < history->versions.count; i++) {
        const ListAccess *append = append_at(history, i);
        Word reader = history->versions.items[i].reader;
        if (i > history->initial_length)
            add_ww(history, append_at(history, i - 1), append, reader);
        if (operation_at(history, append->transaction)->outcome != OUTCOME_INFO)
            continue;
        Sighting *sighting = &history->graph->sightings.items[append->transaction];
        if (completes_before(history, reader, sighting->reader))
            *sighting = (Sighting){reader, history->key};
    }
}

static void add_reads(const KeyHistory *history) {
    const ListAccess *end = history->accesses.items + history->accesses.count;
    for (const ListAccess *read = history->accesses.items; read < end; read++) {
        if (read->appends)
            continue;
        if (read->place > history->initial_length) {
            const ListAccess *last = append_at(history, read->place - 1);
            graph_add_dependency(history->graph, last->transaction, read->transaction, read->transaction,
                                 (DependencyReason){DEPENDENCY_WR, history->key, last->value, VALUE_ABSENT});
        }
        if (read->place < history->versions.count) {
            const ListAccess *next = append_at(history, read->place);
            add_rw(history, read->transaction, next->transaction, next->value);
        }
    }
}

static bool is_unseen(const KeyHistory *history, const ListAccess *access) {
    return access->appends && access->place == NONE &&
           operation_at(history, access->transaction)->outcome != OUTCOME_FAIL;
}

static void add_rw_to_unseen(const KeyHistory *history, Word from) {
    const ListAccess *end = history->accesses.items + history->accesses.count;
    for (const ListAccess *append = history->accesses.items; append < end; append++)
        if (is_unseen(history, append))
            add_rw(history, from, append->transaction, append->value);
}

/* Reads of the whole list lead to the unseen appends through a junction. That would lead a transaction that
 * has both back to itself. So the first such has edges of its own. Any other has one to the first, which is
 * already a cycle. */
static void add_unseen_appends(const KeyHistory *history) {
    const ListAccess *accesses = history->accesses.items, *updater = NULL, *own = NULL;
    size_t length = history->versions.count;
    Word junction = NONE;
    for (size_t i = history->accesses.count; i-- > 0;) {
        const ListAccess *access = &accesses[i];
        if (is_unseen(history, access)) {
            own = access;
            if (length > history->initial_length)
                add_ww(history, append_at(history, length - 1), access,
                       history->versions.items[length - 1].reader);
        } else if (access->appends || access->place < length) {
            continue;
        } else if (!own || own->transaction != access->transaction) {
            junction = junction == NONE ? graph_add_nodes(history->graph, 1) : junction;
            add_rw(history, access->transaction, junction, VALUE_ABSENT);
        } else if (updater) {
            add_rw(history, access->transaction, updater->transaction, updater->value);
        } else {
            updater = own;
            add_rw_to_unseen(history, access->transaction);
        }
    }
    if (junction != NONE)
        add_rw_to_unseen(history, junction);
}

bool list_append_dependencies(const Rules *rules, const Operation *operations, Word count, Word first,
                              DependencyGraph *graph) {
    OpsByKey by_key = {0};
    KeyHistory history = {.rules = rules, .operations = operations, .first = first, .graph = graph};
    bool is_well_formed = link_ops(&by_key, rules, operations, count, graph);
    for (Word key = 0; is_well_formed && key < by_key.ends.count && graph_works(graph); key++)
        if (gather_accesses(&history, &by_key, key) && order_appends(&history) && !graph->anomaly.name) {
            add_seen_appends(&history);
            add_reads(&history);
            add_unseen_appends(&history);
        }
    index_free(&by_key.keys);
    ARRAY_FREE(by_key.ends);
    ARRAY_FREE(by_key.ops);
    ARRAY_FREE(history.accesses);
    index_free(&history.values);
    ARRAY_FREE(history.elements);
    ARRAY_FREE(history.versions);
    return is_well_formed;
}
